"""Tests that the fields which name a hero follow its rename."""

import json

import pytest

import fracas

ROBIN = {"name": "Robin", "id": "Bo"}


def load_sheets(rules, heroes, monster_fields):
    data = {"rules": rules, "heroes": heroes, "monsters": [{"name": "Rat"} | monster_fields]}
    return [entry.sheet for entry in fracas.loads(json.dumps(data)).entries]


@pytest.mark.parametrize(
    ("heroes", "goes_for", "expected_names"),
    [
        ([ROBIN], "weakest,  BO , nearest", ("weakest", "robin", "nearest")),
        ([ROBIN, "Bo Peep"], ["Bo Peep", "bo"], ("bo peep", "robin")),
        ([ROBIN, "Bo"], "Bo", ("bo",)),
        ([ROBIN, "Robin"], "Bo", ("robin 1",)),
        ([ROBIN | {"count": 2}], "Bo, Bo 2", ("robin", "robin 2")),
        ([ROBIN | {"id": "Random"}], "nearest, random", ("nearest", "random")),
        ([ROBIN | {"name": r"R\1"}], "Bo", (r"r\1",)),
    ],
)
def test_rename_updates_goes_for_reference(heroes, goes_for, expected_names):
    assert load_sheets("passes", heroes, {"goes_for": goes_for})[-1].goes_for == expected_names


@pytest.mark.parametrize(
    ("original_name", "until", "follows_rename"),
    [
        ("Bo", "until the end of Bo’s next turn", True),
        ("The Ross", "Start of the Ross' turn", True),
        ("Target", "end of the target's next turn", False),
    ],
)
def test_rename_updates_duration_reference(original_name, until, follows_rename):
    fields = {"attacks": {"name": "Bite", "condition": "prone", "until": until}}
    sheets = load_sheets("passes", [ROBIN | {"id": original_name}], fields)
    assert (sheets[-1].attacks[0].until.anchor_name == "Robin") == follows_rename


def test_rename_updates_turn_position_reference():
    assert load_sheets("nimble", [ROBIN], {"acts": "After bo"})[-1].acts == "Robin"


def test_rename_in_party_updates_serves_reference_and_preserves_other_text(tmp_path):
    (party_file := tmp_path / "us.yaml").write_text(json.dumps([ROBIN]))
    henchling = {"name": "Nib", "henchling": "Δ6", "serves": "Bo", "player": "Bo", "about": "Bo"}
    data = {"rules": "macchiato", "party": str(party_file), "heroes": henchling, "monsters": "Rat"}
    sheet = fracas.loads(json.dumps(data)).entries[1].sheet
    assert (sheet.serves, sheet.player, sheet.about) == ("Robin", "Bo", "Bo")
