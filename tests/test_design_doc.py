"""Every `module:name` reference in docs/design.md exists."""

import re
from pkgutil import resolve_name

import pytest
from helpers import REPOSITORY_ROOT

DESIGN_PAGE = (REPOSITORY_ROOT / "docs/design.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("reference", sorted(set(re.findall(r"`([\w.]+:[\w.]+)`", DESIGN_PAGE))))
def test_reference_resolves_in_its_module(reference):
    module_name, _, qualified_name = f"fracas.{reference}".partition(":")
    assert callable(resolve_name(f"{module_name}:{qualified_name}"))
    # Compiled methods have no `__module__`, so check the class.
    assert resolve_name(f"{module_name}:{qualified_name.split('.')[0]}").__module__ == module_name
