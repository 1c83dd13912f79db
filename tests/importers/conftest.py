"""Fixtures of the importer tests."""

import json

import pytest
from helpers import REPOSITORY_ROOT

import fracas


@pytest.fixture
def fixture_directory():
    return REPOSITORY_ROOT / "tests/data/imports"


@pytest.fixture
def importer():
    """A function that imports text, bytes or a JSON value under a file name."""

    def import_content(content, rules, name="upload.json"):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        content = content.encode() if isinstance(content, str) else content
        return fracas.import_creatures((name, content), rules=rules)

    return import_content
