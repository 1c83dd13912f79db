"""Tests that every source field is played, descriptive, or reported as left out."""

import json

import pytest
from helpers import REPOSITORY_ROOT

import fracas

FIXTURE_DIRECTORY = REPOSITORY_ROOT / "tests/data/imports"
# For each file, the paths of the mappings that receive an unknown field.
PATHS_BY_FILE = {
    "warden/database.json": [(), ("actions", 1), ("armor_class", 0)],
    "warden/open5e-v1.json": [(), ("reactions", 0)],
    "warden/open5e-v2.json": [(), ("actions", 0), ("resistances_and_immunities",)],
    "warden/initiative.json": [(), ("Actions", 1), ("HP",)],
    "warden/statblocks.json": [(), ("actions", 1)],
    "warden/5etools.json": [(), ("action", 1), ("spellcasting", 0)],
    "warden/foundry.json": [
        (),
        ("system", "traits"),
        ("system", "abilities", "str"),
        ("items", 4, "system"),
    ],
    "warden/foundry-old.json": [("data",), ("items", 4, "data")],
    "schemas.json": [("monsters", 0)],
    "nexus.json": [("data", 0, "attributes")],
    "foundry.json": [(), ("system", "attributes"), ("items", 0, "system")],
}


def read_fixture(file_name):
    return json.loads((FIXTURE_DIRECTORY / file_name).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("file_name", "path"),
    [(file_name, path) for file_name, paths in PATHS_BY_FILE.items() for path in paths],
)
def test_unknown_field_is_reported(importer, file_name, path):
    mapping = document = read_fixture(file_name)
    for key in path:
        mapping = mapping[key]
    mapping |= {"thorns": "3 per hit", "vacant": {"value": ""}}
    creature = importer(document, None).creatures[0]
    assert any(title.lower().endswith("thorns") for title in creature.combat_notes)
    assert "3 per hit" in creature.sheet["note"]
    assert "vacant" not in creature.sheet["note"].lower()


@pytest.mark.parametrize(
    ("file_name", "next_line", "unknown_line"),
    [
        ("warden/book-2014.txt", "Condition Immunities", "Damage Threshold 10"),
        ("warden/book-2014.txt", "Saving Throws", "Damage Threshold 10"),
        ("warden/book-2024.txt", "Languages", "Damage Threshold 10"),
        ("warden/web-page.txt", "Damage Resistances", "Damage Threshold: 10"),
        ("warden/homebrewery.md", "**Senses", "**Damage threshold** :: 10"),
        ("statblock.md", "cr:", "damage_threshold: 10"),
    ],
)
def test_unknown_line_is_reported(importer, file_name, next_line, unknown_line):
    text = (FIXTURE_DIRECTORY / file_name).read_text(encoding="utf-8")
    [sheet] = importer(text.replace(next_line, f"{unknown_line}\n{next_line}"), None, "a").sheets
    assert "threshold: 10" in sheet["note"].lower()


def test_rule_in_description_becomes_note(importer):
    rule = "In its lair, each intruder makes a DC 12 Wisdom save."
    document = read_fixture("warden/open5e-v1.json") | {"desc": f"It keeps the weir.\n{rule}"}
    rows = f'name,hp,ac,description\nEel,9,12,"It keeps the weir.\n{rule}"'
    for [sheet] in (importer(document, None).sheets, importer(rows, "passes", "a.csv").sheets):
        assert f"Description: {rule}" in sheet["note"]
        assert sheet["about"].endswith("It keeps the weir.")


@pytest.mark.parametrize(
    ("text", "expected_status"),
    [
        (
            "It can breathe air and water.",
            "imported whole\n  noted, with no effect on a fight: Gills",
        ),
        ("It can breathe water, and its attacks there have advantage.", "left to the GM: Gills"),
        ("It can breathe water. Anyone next to it drowns.", "left to the GM: Gills"),
    ],
)
def test_report_ranks_notes_by_effect_on_combat(importer, text, expected_status):
    traits = [{"name": "Gills", "desc": text}]
    result = importer({"name": "Eel", "hit_points": 9, "armor_class": 12, "traits": traits}, None)
    assert result.report().startswith(f"Eel: {expected_status}\n")
    assert text in result.sheets[0]["note"]


@pytest.mark.parametrize(
    ("document", "expected_message"),
    [
        (
            {"name": "Eel", "hit_points": 9, "armor_class": 12, "scores": {"str": 3}},
            "unknown fields: scores",
        ),
        ({"name": "Eel", "ac": {"std": 15}, "perception": 4, "defenses": [1]}, "does not read"),
        (read_fixture("warden/foundry.json") | {"_stats": {"systemId": "sw5e"}}, "system 'sw5e'"),
        ("Eel\nSmall animal\nAC 15, touch 12\nhp 6\nSpeed 30 ft.", "not a 5e stat block"),
    ],
)
def test_similar_format_is_refused(importer, document, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        importer(document, "passes", "upload")
