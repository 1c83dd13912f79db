"""Detection of overrides that override nothing, in house rules and in installed games.

A misspelled or obsolete method is never called, so without this check it is silently ignored.
"""

import re
import sys
from collections.abc import Iterable
from functools import cache
from inspect import isfunction
from pathlib import Path

from fracas.contract.game import Game
from fracas.engine.introspection import STORAGE_DECLARATIONS
from fracas.engine.movement_rules import Footwork
from fracas.errors import BadInput, format_suggestion

# Captures the literal prefix in a dynamic lookup such as `getattr(self, f"on_{event}")`.
GETATTR_PREFIX_PATTERN = re.compile(rb"""getattr\([^,()]+,\s*f?["'](\w+)""")


def validate_overrides(
    cls: type, base: type, member_names: Iterable[str], source: bytes, origin: str
) -> None:
    """Raise `BadInput` for a public member of `cls` that `base` lacks and `source` never uses.

    `origin` names the file or plug-in in the error message.
    """
    base_names = [name for name in dir(base) if not name.startswith("_")]
    for name in member_names:
        is_known = name in base_names or name in STORAGE_DECLARATIONS or name.startswith("_")
        if not (is_known or is_member_referenced(cls, name, source)):
            hint = format_suggestion(name, base_names)
            raise BadInput(f"{origin}: {base.__name__} has no rule called '{name}'{hint}")


def is_member_referenced(cls: type, name: str, source: bytes) -> bool:
    """Return whether `source` accesses the member `name` of `cls`, directly or with `getattr`."""
    encoded_name = name.encode()
    # Only a subclass can reach the member through `super()`.
    super_exclusion = b"" if cls.__subclasses__() else rb"(?<!super\(\))"
    if re.search(rb"%s\.%s\b" % (super_exclusion, re.escape(encoded_name)), source):
        return True
    return encoded_name.startswith(tuple(GETATTR_PREFIX_PATTERN.findall(source)))


def validate_installed_game(game: Game) -> None:
    """Validate the methods of the ruleset, bot policy and movement rules of a plug-in's `game`."""
    package_name = get_top_level_package(game.ruleset)
    if package_name == "fracas":
        return
    for cls in (*game.ruleset.__mro__, *game.advice.__mro__, *Footwork.__subclasses__()):
        if get_top_level_package(cls) == package_name:
            validate_plug_in_class(cls)


@cache
def validate_plug_in_class(cls: type) -> None:
    """Validate the methods of `cls` against its nearest Fracas base class, if it has one."""
    base = next((base for base in cls.__mro__ if get_top_level_package(base) == "fracas"), None)
    source = read_package_source(get_top_level_package(cls))
    if base is not None and source:
        method_names = [name for name, member in vars(cls).items() if isfunction(member)]
        validate_overrides(cls, base, method_names, source, f"{cls.__module__}.{cls.__name__}")


def get_top_level_package(cls: type) -> str:
    """Return the first component of the name of the module that defines `cls`."""
    return cls.__module__.partition(".")[0]


def read_package_source(package_name: str) -> bytes:
    """Return the concatenated Python files of an imported package or module; empty if none."""
    package = sys.modules.get(package_name)
    paths = [Path(getattr(package, "__file__", None) or "")]
    for directory in getattr(package, "__path__", ()):
        paths += Path(directory).rglob("*.py")
    return b"\n".join(
        path.read_bytes() for path in paths if path.suffix == ".py" and path.is_file()
    )
