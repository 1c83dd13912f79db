"""Tests of importing Foundry and Nexus monsters for `nimble`."""

import pytest

import fracas

EXPECTED_EEL_SHEET = {
    **{"name": "Toll Eel", "hp": 90, "size": "large", "speed": 4, "swim": 8, "armor": "medium"},
    **{"level": 3, "legendary": True, "saves": {"str": 2, "wil": -1}, "parry": True},
    **{"bloodied_at": 40, "last_stand": 25, "note": "Bloodied: At 40 HP, the sluices open."},
    "attacks": [
        {"name": "Hook", "damage": "1d8+3", "type": "piercing", "reach": 2, "times": 2}
        | {"condition": ["grappled"], "dc": 12, "until": "escape"}
    ],
    "abilities": [
        {"name": "Surge", "damage": "3d6", "type": "cold", "save": "dex", "dc": 13, "half": True}
        | {"area": {"shape": "cone", "size": 4}, "per_encounter": 1},
        {"name": "Bloodied", "when": ["bloodied"], "announce": "At 40 HP, the sluices open."},
    ],
}


@pytest.fixture
def monster_factory(importer):
    def import_monster(*actions, **extra_fields):
        action_entries = [
            {"name": f"A{index}", "description": text, "damage": {"roll": roll}}
            for index, (roll, text) in enumerate(actions)
        ]
        return importer(
            {"name": "Beast", "hp": 9, "actions": action_entries} | extra_fields, "nimble"
        ).sheets[0]

    return import_monster


@pytest.mark.parametrize("file_name", ["foundry.json", "nexus.json", "schemas.json"])
def test_all_formats_produce_same_sheet(fixture_directory, file_name):
    result = fracas.import_creatures(fixture_directory / file_name, rules="nimble")
    assert result.sheets == [EXPECTED_EEL_SHEET]


@pytest.mark.parametrize(
    ("roll", "text", "expected_fields"),
    [
        ("", "(Range 8) 2d6+1.", {"damage": "2d6+1", "range": 8}),
        (
            "2d6",
            "2d6 slashing +4 cold.",
            {"type": "slashing", "extra_damage": [{"damage": 4, "type": "cold"}]},
        ),
        ("2d6", "(A Prone creature)", {"if_target": "prone"}),
        (
            "2d6",
            "On hit: DC 14 WIL save or Dazed.",
            {"save": "wil", "dc": 14, "condition": ["dazed"]},
        ),
        (
            "2d6 (3x)",
            "Can't crit. On hit: Knockback 2.",
            {"times": 3, "proficient": False, "push": 2},
        ),
        (
            "2d6",
            "(Reach 3) To all enemies within reach.",
            {"area": {"shape": "cube", "radius": 3}, "target": "enemy"},
        ),
        ("2d6x", "", {"note": "2d6. Rolled as 2d6x."}),
        (
            "2d6",
            "Then allies nearby deal 1d4 more.",
            {"note": "2d6. Then allies nearby deal 1d4 more."},
        ),
    ],
)
def test_attack_fields_are_parsed_from_description(monster_factory, roll, text, expected_fields):
    assert monster_factory((roll, text))["attacks"] == [
        {"name": "A0", "damage": "2d6"} | expected_fields
    ]


@pytest.mark.parametrize(
    ("roll", "text"),
    [
        ("4d6", "Climb 8 spaces, then let go (4d6 fall damage)."),
        ("40", "(A creature held by both claws) It is torn."),
    ],
)
def test_non_attack_dice_become_notes(monster_factory, roll, text):
    sheet = monster_factory((roll, text))
    assert sheet["attacks"] == []
    assert "damage" not in sheet["abilities"][0]
    assert text in sheet["abilities"][0]["note"]


def test_save_clause_after_damage_applies_to_damage(monster_factory):
    text = "Creatures in a 3×3 area take 20 damage on a failed DC 15 DEX save."
    [ability] = monster_factory(("", text))["abilities"]
    assert (ability["damage"], ability["save"], ability["attack_roll"]) == (20, "dex", False)
    assert ability["area"] == {"shape": "cube", "size": 3}


def test_action_choices_and_sequences_set_counts_and_costs(monster_factory):
    sheet = monster_factory(("1d6", ""), ("1d8", ""), actionsInstructions="Choose twice:")
    assert sheet["actions"] == 2
    sheet = monster_factory(("", "Summon 2 gnat minions (d4). Then:"), ("1d8", "On crit: Prone."))
    [summon], [rider] = sheet["abilities"], sheet["attacks"][0]["on_hit"]
    assert (summon["cost"], summon["summons"][0]["count"]) == ("free", 2)
    assert rider == {"if": "crit", "condition": ["prone"]}
    attacks = monster_factory(("1d6", ""), ("1d8", ""), actionsPerTurn="all")["attacks"]
    assert [attack.get("cost") for attack in attacks] == [None, "free"]


def test_trait_is_recognized_by_description_not_name(monster_factory):
    traits = {"Parry": "It sings.", "Nyah": "When an attack misses you, deal 2 cold damage back."}
    sheet = monster_factory(
        abilities=[{"name": name, "description": text} for name, text in traits.items()]
    )
    assert ("parry" in sheet, sheet["note"]) == (False, "Parry: It sings.")
    assert sheet["abilities"] == [
        {"name": "Nyah", "when": ["was missed"], "damage": 2, "type": "cold", "target": "attacker"}
    ]


def test_minions_and_teams_import_and_hazards_fail(importer):
    members = [
        {"name": "Pod", "hp": 0, "hpPerHero": 10},
        {"name": "Pea", "hp": 30, "armor": "heavy"},
    ]
    monsters = [
        {"name": "Gnat", "minion": True, "actions": []},
        {"name": "Pair", "hp": 0, "subtype": "team", "members": members},
        {"name": "Pit", "hazard": True, "actions": [{"name": "Fall", "damage": "2d6"}]},
    ]
    result = importer(
        {"data": [{"type": "monsters", "attributes": monster} for monster in monsters]}, "nimble"
    )
    assert [
        (sheet["name"], sheet["hp"], sheet["armor"], "legendary" in sheet)
        for sheet in result.sheets
    ] == [
        ("Gnat", 1, "none", False),
        ("Pod", 10, "none", True),
        ("Pea", 30, "heavy", True),
    ]
    assert result.sheets[1]["hp_per_hero"]
    assert "Pit (upload.json, record 3): not imported: it is a hazard" in result.report()


def test_error_for_format_of_other_game_names_that_game(fixture_directory):
    with pytest.raises(fracas.BadInput, match="a Foundry actor is for nimble, not passes"):
        fracas.import_creatures(fixture_directory / "foundry.json", rules="passes")
