"""Tests that one monster gives the same record and the same sheet in every 5e format."""

import pytest
from helpers import REPOSITORY_ROOT

import fracas
from fracas.contract.outside import Spell, Spellcasting, SpellGroup, WeaponDefense
from fracas.importers.d20.normalization import normalize_block
from fracas.importers.d20.spellcasting import parse_spellcasting
from fracas.importers.detection import FormatReader
from fracas.importers.files import read_sources
from fracas.rules import find_game

WARDEN_PATHS = sorted((REPOSITORY_ROOT / "tests/data/imports/warden").iterdir())
EXPECTED_SHEET = {
    **{"name": "Weir Warden", "hp": 85, "ac": 15, "size": "large", "speed": 30, "swim": 40},
    **{"str": 18, "dex": 8, "con": 16, "int": 10, "wis": 14, "cha": 11, "extra_attacks": 1},
    **{"saves": {"con": 6}, "skills": {"animal handling": 5}},
    **{"resist": ["cold"], "immune": ["poison", "prone"]},
    "attacks": [
        {"name": "Bite", "bonus": 7, "adds_bonus": False, "damage": "2d8+4", "type": "piercing"}
        | {"extra_damage": [{"damage": "1d6", "type": "cold"}], "reach": 10}
    ],
    **{"blindsight": 30, "tags": ["fey"]},
    "pools": [
        {"name": "legendary resistance", "max": 2},
        {"name": "legendary actions", "max": 2, "refill": "round"},
    ],
}
EXPECTED_ABILITY_NAMES = [
    *("Legendary Resistance", "Sleet Breath", "Dive", "Parry", "Lunge", "Nonmagical attacks"),
    "Legendary action",
]
EXPECTED_SPELLCASTING = Spellcasting(
    [
        SpellGroup([Spell("guidance"), Spell("ray of frost")], level=0),
        SpellGroup([Spell("fog cloud"), Spell("thunderwave")], level=1, slots=4),
        SpellGroup([Spell("hold person")], level=2, slots=2),
    ],
    ability="wis",
    dc=13,
    attack_bonus=5,
    caster_level=3,
)
for_each_format = pytest.mark.parametrize("path", WARDEN_PATHS, ids=lambda path: path.name)


@for_each_format
def test_format_gives_expected_sheet_without_rules_argument(path):
    result = fracas.import_creatures(path)
    [sheet], [creature] = result.sheets, result.creatures
    [reference_sheet] = fracas.import_creatures(path.with_name("database.json")).sheets
    assert sheet == reference_sheet | EXPECTED_SHEET | {"about": sheet["about"]}
    assert [ability["name"] for ability in sheet["abilities"]] == EXPECTED_ABILITY_NAMES
    assert (result.rules, result.remarks, creature.remarks) == ("passes", [], [])
    assert (sheet["dc"], sheet["slots"], len(sheet["spells"])) == (13, [4, 2], 5)
    assert creature.combat_notes == []
    assert creature.minor_notes == ["Amphibious"]


@for_each_format
def test_format_gives_expected_record(path):
    [record] = FormatReader(find_game("passes")).read_records(read_sources([path])[0])
    normalize_block(block := record.parse())
    assert (block.creature_type, block.challenge, block.senses) == ("fey", "5", {"blindsight": 30})
    assert (block.legendary_action_count, block.legendary_resistance_count) == (2, 2)
    assert block.weapon_defenses == [
        WeaponDefense("resist", ["bludgeoning", "piercing", "slashing"], ["silvered"])
    ]
    assert [
        (feature.section, feature.name, feature.usage, feature.cost, feature.spellcasting)
        for feature in block.features
    ] == [
        ("trait", "Amphibious", "", 1, None),
        ("trait", "Legendary Resistance", "2/Day", 1, None),
        ("trait", "Spellcasting", "", 1, EXPECTED_SPELLCASTING),
        ("action", "Multiattack", "", 1, None),
        ("action", "Bite", "", 1, None),
        ("action", "Sleet Breath", "Recharge 5-6", 1, None),
        ("bonus action", "Dive", "", 1, None),
        ("reaction", "Parry", "", 1, None),
        ("legendary action", "Lunge", "", 2, None),
    ]


def test_innate_spell_lists_keep_uses_and_qualifiers():
    text = (
        "It casts spells using Charisma as the spellcasting ability (spell save DC 15). It can "
        "cast detect evil and good and light at will, and: 2/day each: blur*, fireball (level 5 "
        "version, fire only) 1/Day: sleep, web\n* It casts this before combat."
    )
    assert parse_spellcasting("Innate Spellcasting", text) == Spellcasting(
        [
            SpellGroup([Spell("detect evil and good"), Spell("light")]),
            SpellGroup(
                [
                    Spell("blur", has_footnote=True),
                    Spell("fireball", "level 5 version, fire only", 5),
                ],
                uses=2,
                period="day",
            ),
            SpellGroup([Spell("sleep"), Spell("web")], uses=1, period="day", shares_uses=True),
        ],
        ability="cha",
        dc=15,
        is_innate=True,
    )


@pytest.mark.parametrize(
    ("text", "expected_names"),
    [
        (
            "It casts Blur or Shield in response to a hit, using its spellcasting ability.",
            ["blur", "shield"],
        ),
        ("It uses Spellcasting to cast Fog Cloud. It then moves.", ["fog cloud"]),
        ("When a foe casts a spell, it loses its spellcasting for a round.", []),
    ],
)
def test_spells_named_in_a_sentence_are_parsed(text, expected_names):
    spellcasting = parse_spellcasting("Ward", text) or Spellcasting([])
    assert [spell.name for group in spellcasting.groups for spell in group.spells] == expected_names
