"""Fuzz tests: any input raises `BadInput` or produces sheets that import again."""

import json
import re

import pytest
from fuzz_settings import (
    EDGE_CASE_STRINGS,
    EDGE_CASE_VALUES,
    create_fuzz_settings,
    iter_container_key_pairs,
)
from helpers import REPOSITORY_ROOT
from hypothesis import given
from hypothesis import strategies as st

import fracas

FIXTURE_DIRECTORY = REPOSITORY_ROOT / "tests/data/imports"
GAME_BY_FILE = {"database.json": "passes", "initiative.json": "passes", "statblock.md": "passes"}
GAME_BY_FILE |= dict.fromkeys(
    ("foundry.json", "nexus.json", "schemas.json", "monsters.csv"), "nimble"
)
GAME_BY_FILE |= dict.fromkeys(("eels.txt", "owlbear.json"), "nimble")
GAME_BY_FILE["lines.txt"] = "macchiato"
GAME_BY_FILE |= {
    f"warden/{file_name}": "passes"
    for file_name in ("open5e-v2.json", "5etools.json", "foundry.json", "book-2014.txt")
}
TEXT_BY_FILE = {
    file_name: (FIXTURE_DIRECTORY / file_name).read_text(encoding="utf-8")
    for file_name in GAME_BY_FILE
}
TOKENS_BY_FILE = {
    file_name: re.findall(r"\w+|\W", text) for file_name, text in TEXT_BY_FILE.items()
}
FUZZ_SETTINGS = create_fuzz_settings(40)


def assert_rejected_or_round_trips(file_name, text):
    try:
        result = fracas.import_creatures((file_name, text.encode()), rules=GAME_BY_FILE[file_name])
    except fracas.BadInput:
        return
    reimported = fracas.import_creatures(
        ("out.yaml", result.to_yaml().encode()), rules=GAME_BY_FILE[file_name]
    )
    assert [sheet["name"] for sheet in reimported.sheets] == [
        sheet["name"] for sheet in result.sheets
    ]
    assert result.report().replace("\n", "").isprintable()


@pytest.mark.parametrize("file_name", GAME_BY_FILE)
@FUZZ_SETTINGS
@given(data=st.data())
def test_replaced_tokens_are_rejected_or_round_trip(file_name, data):
    tokens = list(TOKENS_BY_FILE[file_name])
    word_indices = [index for index, token in enumerate(tokens) if token.isalnum()]
    replacements = st.sampled_from(EDGE_CASE_STRINGS) | st.sampled_from(
        [tokens[index] for index in word_indices]
    )
    for index, replacement in data.draw(
        st.lists(st.tuples(st.sampled_from(word_indices), replacements), max_size=4)
    ):
        tokens[index] = replacement
    assert_rejected_or_round_trips(file_name, "".join(tokens))


@pytest.mark.parametrize(
    "file_name", [file_name for file_name in GAME_BY_FILE if file_name.endswith(".json")]
)
@FUZZ_SETTINGS
@given(data=st.data())
def test_mistyped_values_are_rejected_or_round_trip(file_name, data):
    document = json.loads(TEXT_BY_FILE[file_name])
    value_slots = list(iter_container_key_pairs(document))
    changes = st.lists(
        st.tuples(st.integers(0, len(value_slots) - 1), st.sampled_from(EDGE_CASE_VALUES)),
        max_size=3,
    )
    for index, value in data.draw(changes):
        value_slots[index][0][value_slots[index][1]] = value
    assert_rejected_or_round_trips(file_name, json.dumps(document))
