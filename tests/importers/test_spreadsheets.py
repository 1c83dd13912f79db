"""Tests of spreadsheet import and export for every game."""

import csv
import io
from datetime import date

import openpyxl
import pytest
from helpers import REPOSITORY_ROOT

import fracas
from fracas.rules import list_built_in_game_ids

CANONICAL_CSV = "Name,Level,HP,Armor,Attack,Damage\nŽabí král,1/4,1200,medium,Tongue,1d6+1\n"
EXPECTED_FROG_SHEET = {"name": "Žabí král", "level": "1/4", "hp": 1200, "armor": "medium"}
EXPECTED_FROG_SHEET["attacks"] = [{"name": "Tongue", "damage": "1d6+1"}]


def build_workbook(*rows):
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CANONICAL_CSV,
        "\ufeff" + CANONICAL_CSV.replace("\n", ",\r\n").replace(",", ";"),
        CANONICAL_CSV.replace(",", "\t").encode("utf-16"),
        CANONICAL_CSV.encode("cp1252"),
        "Monster\nMy swamp, part 2\n\n"
        + CANONICAL_CSV.replace("\n", "\n,,,,,\n\n")
        + "Total,,1200",
        " NAME , level,Hit Points,Armour,Attack_1,attack 1 damage\n"
        'Žabí král ,4-Jan,"1,200",medium,Tongue,1d6+1',
        "```\nName,Level,HP,Armor,Attacks\nŽabí král,1/4,1200.0,medium,Tongue (1d6+1)\n```",
        build_workbook(
            ["Swamp"],
            [],
            CANONICAL_CSV.splitlines()[0].split(","),
            ["Žabí král", date(2026, 4, 1), 1200.0, "medium", "Tongue", "1d6+1"],
        ),
    ],
    ids=range(8),
)
def test_spreadsheet_variants_produce_same_sheet(importer, content):
    assert importer(content, "nimble", "swamp").sheets == [EXPECTED_FROG_SHEET]


def test_invalid_row_is_reported_without_affecting_others(importer):
    text = (
        CANONICAL_CSV
        + "Newt,1,lots,none,Bite,1d4\nEel,1,5,none,Bite,1d4,oops\nŽabí král,1,7,none,,\n"
    )
    result = importer(text, "nimble", "swamp.csv")
    assert [sheet["name"] for sheet in result.sheets] == ["Žabí král", "Žabí král (2)"]
    assert "Newt (swamp.csv, row 3): not imported: hp: " in result.report()
    assert "Eel (swamp.csv, row 4): not imported: it has more cells" in result.report()
    assert "to be simulated, it needs 'attacks'" in result.creatures[-1].remarks


def test_unmapped_cells_are_preserved_in_note_and_about(importer):
    text = (
        "name,cr,ac,hp,init,lair?,speed,resist,attack,to hit,damage\n"
        'Imp,1/4,13 (hide),10, -2,yes,"20 ft., fly 40 ft.",silver,Sting,+5,1d4+3\n'
    )
    result = importer(text, "passes", "imps.csv")
    assert result.sheets == [
        {"name": "Imp", "ac": 13, "hp": 10, "initiative": -2, "speed": 20, "fly": 40}
        | {"attacks": [{"name": "Sting", "bonus": 5, "damage": "1d4+3", "adds_bonus": False}]}
        | {"note": "lair?: yes\nResist: silver", "about": "cr: 1/4\nac: 13 (hide)"}
    ]
    assert "the column 'lair?' is not a known field" in result.report()
    assert "attacks deal their damage as written" in result.report()


@pytest.mark.parametrize("game", list_built_in_game_ids())
def test_export_round_trips_through_import(importer, game):
    for path in (f"tests/data/{game}-menagerie.yaml", f"src/fracas/rules/{game}/bestiary.yaml"):
        original = fracas.import_creatures(REPOSITORY_ROOT / path, rules=game)
        reimported = importer(original.to_csv(), game, "out.csv")
        assert original.failures == []
        assert reimported.sheets == original.sheets
        assert [creature.is_hero for creature in reimported.creatures] == [
            creature.is_hero for creature in original.creatures
        ]
        assert importer(original.to_yaml(), game, "out.yaml").sheets == original.sheets


def test_export_escapes_formula_cells(importer):
    sheets = [{"name": "=1+1", "hp": 3, "str": "+3", "note": "@SUM(A1)\n-2", "player": "[x]"}]
    text = importer(sheets, "passes").to_csv()
    [row] = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    assert (row["name"], row["str"], row["note"]) == ("'=1+1", "'+3", "'@SUM(A1)\n-2")
    assert importer(text, "passes", "out.csv").sheets == sheets


@pytest.mark.parametrize(
    ("name", "build_content", "expected_message"),
    [
        ("a.xlsx", lambda: build_workbook(["name"])[:200], "damaged"),
        ("a.xls", lambda: b"\xd0\xcf\x11\xe0", "old or locked"),
        ("a.csv", lambda: "name,hp,Hit points\na,1,2", "'hp' and 'Hit points' are one field"),
        ("a.csv", lambda: 'name,hp\n"a,1\nb,2\n', "quote"),
        ("a.csv", lambda: "who,hp\na,1", "the heading 'name'"),
        ("a.json", lambda: '[\n{"name": "a",}]', "line 2"),
        ("a.yaml", lambda: "- use: party.yaml", "cannot be read from here"),
        ("a.yaml", lambda: "rules: nimble\nparty: party.yaml", "cannot be read from here"),
    ],
)
def test_invalid_file_error_names_cause(importer, name, build_content, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        importer(build_content(), "nimble", name)
