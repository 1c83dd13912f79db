"""Tests of importing 5e stat blocks for `passes`."""

import json

import pytest

import fracas
from fracas.testing.scripted import Scripted

ATTACK_TEXT = (
    "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage"
)
EXPECTED_ATTACK = {
    "name": "Jab",
    "bonus": 4,
    "adds_bonus": False,
    "damage": "1d6+2",
    "type": "piercing",
    "throwable": False,
}
SAVE_TEXT = "must succeed on a DC 12 Constitution saving throw"
REPEAT_SAVE_TEXT = (
    "The target can repeat the saving throw at the end of each of its turns, "
    "ending the effect on itself on a success."
)
EXPECTED_NEWT_FIELDS = {
    **{"name": "Kiln Newt", "hp": 85, "ac": 16, "size": "large", "speed": 30, "swim": 40},
    **{"str": 18, "dex": 12, "con": 16, "int": 6, "wis": 11, "cha": 8},
    **{"saves": {"con": 6}, "skills": {"stealth": 4}, "extra_attacks": 2},
    **{"resist": ["cold"], "immune": ["fire", "prone"]},
    "note": "Glow: The newt sheds dim light for 10 feet.",
}


@pytest.fixture
def monster_factory(importer):
    def import_monster(actions, **extra_fields):
        action_entries = [{"name": name, "desc": text} for name, text in actions.items()]
        data = {"name": "Beast", "hit_points": 9, "armor_class": 12, "actions": action_entries}
        return importer([data | extra_fields], "passes").sheets[0]

    return import_monster


@pytest.mark.parametrize("file_name", ["database.json", "initiative.json", "statblock.md"])
def test_all_formats_produce_same_sheet(fixture_directory, file_name):
    [sheet] = fracas.import_creatures(fixture_directory / file_name, rules="passes").sheets
    assert {key: sheet[key] for key in EXPECTED_NEWT_FIELDS} == EXPECTED_NEWT_FIELDS
    assert [
        (attack["name"], attack["bonus"], attack["damage"], attack.get("per_turn"))
        for attack in sheet["attacks"]
    ] == [
        ("Claw", 6, "1d6+4", 2),
        ("Bite", 6, "2d8+4", 1),
        ("Tail", 6, "1d8+4", None),
    ]
    assert sheet["abilities"][:1] == [
        {"name": "Cinders", "area": {"shape": "cone", "size": 30}, "save": "dex", "dc": 13}
        | {"damage": "6d6", "type": "fire", "half": True, "recharge": 5}
    ]
    assert "Challenge: 5" in sheet["about"]


def test_imported_creature_follows_stat_block_and_hides_notes_from_players(fixture_directory):
    newt = fracas.import_creatures(fixture_directory / "database.json", rules="passes")
    assert newt.creatures[0].remarks == ["Claw: its text says +6 and its data +5; the text is used"]
    hero = {"name": "Wren", "hp": 99, "ac": 10, "attacks": []}
    text = json.dumps({"rules": "passes", "heroes": [hero], "monsters": newt.sheets})
    table = Scripted(text, 1, 10)
    table.do("attack wren with bite", 10, 1, 1, 2)
    assert table["Wren"].hp == 99 - (1 + 1 + 4 + 2)
    assert "uses for this turn" in table.expect_refusal("attack wren with bite")
    assert "no action left" in table.expect_refusal("attack wren with tail")
    table.do("attack wren with claw", 1)
    table.do("attack wren with claw", 1)
    table.expect_refusal("attack wren with claw")
    table.do("end")
    table.do("end", 1, 10)
    table.do("attack wren with tail", 1)
    assert "no action left" in table.expect_refusal("attack wren with claw")
    assert table["Kiln Newt"].notes == EXPECTED_NEWT_FIELDS["note"].splitlines()
    player_view = table.table.show("Wren")["Kiln Newt"]
    assert (player_view.notes, player_view.about) == ([], "")
    results = fracas.simulate(fracas.loads(text), fights=2, seed=1, jobs=1)
    assert results.left_out == {"notes": ["Kiln Newt's Glow"]}


@pytest.mark.parametrize(
    ("rider_text", "expected_fields"),
    [
        (".", {}),
        (
            f". The target {SAVE_TEXT} or be poisoned for 1 minute. {REPEAT_SAVE_TEXT}",
            {"save": "con", "dc": 12, "condition": ["poisoned"], "until": "save"},
        ),
        (
            f", and the target {SAVE_TEXT} or be stunned until the end of the beast's next turn.",
            {"save": "con", "dc": 12, "condition": ["stunned"], "until": "end of user's next turn"},
        ),
        (
            ", and the target is grappled (escape DC 13). Until this grapple ends, the "
            "target is restrained.",
            {"dc": 13, "condition": ["grappled", "restrained"], "until": "escape"},
        ),
        (
            ", or 6 (1d8 + 2) piercing damage if used with two hands, plus 3 (1d6) cold damage.",
            {
                "extra_damage": [{"damage": "1d6", "type": "cold"}],
                "options": [{"name": "two-handed", "change": {"damage": "1d8+2"}}],
            },
        ),
        (
            " plus 7 (2d6) cold damage if it is wet.",
            {"note": "Hit: 5 (1d6 + 2) piercing damage plus 7 (2d6) cold damage if it is wet."},
        ),
        (
            f". The target {SAVE_TEXT} or fall unconscious for 1 hour. It wakes if hurt.",
            {"note": f"The target {SAVE_TEXT} or fall unconscious for 1 hour. It wakes if hurt."},
        ),
        (
            ". If the target is Tiny, it is grappled (escape DC 9).",
            {"note": "If the target is Tiny, it is grappled (escape DC 9)."},
        ),
    ],
)
def test_hit_rider_is_automated_or_becomes_note(monster_factory, rider_text, expected_fields):
    assert monster_factory({"Jab": ATTACK_TEXT + rider_text})["attacks"] == [
        EXPECTED_ATTACK | expected_fields
    ]


def test_poison_rider_becomes_step_with_save(monster_factory):
    description = (
        f"{ATTACK_TEXT}, and the target must make a DC 11 Constitution saving throw, "
        "taking 7 (2d6) poison damage on a failed save, or half as much damage on a successful one."
    )
    assert monster_factory({"Jab": description})["attacks"][0]["on_hit"] == [
        {"save": "con", "dc": 11, "damage": "2d6", "type": "poison", "half": True}
    ]


def test_thrown_weapon_becomes_melee_and_ranged_attacks(monster_factory):
    text = (
        "Melee or Ranged Weapon Attack: +4 to hit, reach 5 ft. or range 30/120 ft., one target. "
        "Hit: 9 (2d6 + 2) piercing damage in melee or 5 (1d6 + 2) piercing damage at range."
    )
    actual = [
        (attack["name"], attack["damage"], attack.get("range"))
        for attack in monster_factory({"Dart": text})["attacks"]
    ]
    assert actual == [("Dart", "2d6+2", None), ("Dart (ranged)", "1d6+2", "30/120")]


@pytest.mark.parametrize(
    ("target_text", "expected_condition"),
    [("one prone creature", "prone"), ("one target not grappled by it", "not my grappled")],
)
def test_attack_target_condition_is_parsed(monster_factory, target_text, expected_condition):
    sheet = monster_factory({"Jab": ATTACK_TEXT.replace("one target", target_text)})
    assert sheet["attacks"][0].get("if_target") == expected_condition


@pytest.mark.parametrize(
    ("target_text", "expected_fields"),
    [
        ("Each creature within 20 feet of the beast", {"area": {"shape": "sphere", "radius": 20}}),
        ("It aims at up to two creatures within 60 feet. Each target", {"range": 60, "targets": 2}),
        (
            "It spits at a point within 90 feet. Each creature within 10 feet of it",
            {"area": {"shape": "sphere", "radius": 10}, "range": 90},
        ),
        ("Each sleeping creature within 10 feet", {}),
    ],
)
def test_save_area_and_targets_are_parsed(monster_factory, target_text, expected_fields):
    [ability] = monster_factory(
        {"Din": f"{target_text} {SAVE_TEXT} or take 7 (2d6) thunder damage."}
    )["abilities"]
    assert ("damage" in ability) == bool(expected_fields)
    assert {
        key: ability[key] for key in ability.keys() & {"area", "range", "targets"}
    } == expected_fields


def test_2024_stat_block_format_is_parsed(monster_factory):
    save_text = (
        "Dexterity Saving Throw: DC 14, each creature in a 30-foot-long, 5-foot-wide Line. "
        "Failure: 9 (2d8) Acid damage. Success: Half damage."
    )
    attack_text = "Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Piercing damage."
    sheet = monster_factory({"Jab": attack_text, "Spray (2/Day)": save_text})
    assert sheet["attacks"] == [EXPECTED_ATTACK]
    assert sheet["abilities"] == [
        {"name": "Spray", "area": {"shape": "line", "size": 30}, "save": "dex", "dc": 14}
        | {"damage": "2d8", "type": "acid", "half": True, "uses": 2}
    ]


@pytest.mark.parametrize(
    ("text", "expected_total", "expected_limits", "is_noted"),
    [
        ("The beast makes two melee attacks.", 2, (2, 2, 0), False),
        ("The beast makes one Horn attack and three Jab attacks.", 4, (3, 1, 0), False),
        ("It makes two attacks, only one of which can be with its horn.", 2, (2, 1, 2), False),
        ("It makes three melee attacks or two ranged attacks.", 3, (3, 3, 2), False),
        ("It makes two Jab attacks, two Sling attacks, or a mix.", 2, (2, 0, 2), False),
        ("It attacks three times: twice with its jab and once with its horn.", 3, (2, 1, 0), False),
        ("It makes as many jab attacks as it has arms.", 1, (1, 1, 1), True),
    ],
)
def test_multiattack_sets_total_and_per_attack_limits(
    monster_factory, text, expected_total, expected_limits, is_noted
):
    ranged_text = ATTACK_TEXT.replace("Melee", "Ranged").replace("reach 5", "range 30/120")
    sheet = monster_factory(
        {"Multiattack": text, "Jab": ATTACK_TEXT, "Horn": ATTACK_TEXT, "Sling": ranged_text}
    )
    limit_by_name = {
        attack["name"]: 0 if "alone" in attack else attack.get("per_turn", expected_total)
        for attack in sheet["attacks"]
    }
    assert sheet.get("extra_attacks", 0) + 1 == expected_total
    assert (limit_by_name["Jab"], limit_by_name["Horn"], limit_by_name["Sling"]) == expected_limits
    assert (text in sheet.get("note", "")) == is_noted


def test_backup_accepts_legacy_and_current_keys(fixture_directory, importer):
    [newt] = json.loads((fixture_directory / "initiative.json").read_text())
    fight = {"Combatants": [{"StatBlock": newt}, {"StatBlock": newt | {"Name": "Eft"}}]}
    backup = {
        "ImprovedInitiative.AutoSavedEncounters.default": json.dumps(fight),
        "ImprovedInitiative.User.Settings": json.dumps(newt | {"Name": "No"}),
        "ImprovedInitiative.Creatures": '["a.b"]',
        "ImprovedInitiative.Creatures.a.b": json.dumps(newt),
        "Creatures.torn": '{"Name": "Torn',
        "PersistentCharacters.p": {
            "Name": "Wren",
            "StatBlock": newt | {"InitiativeModifier": "2"},
        },
    }
    result = importer(backup, "passes")
    actual = [(sheet["name"], sheet.get("initiative")) for sheet in result.sheets]
    assert actual == [("Kiln Newt", None), ("Wren", 3), ("Eft", None)]
    assert [creature.name for creature in result.creatures if creature.is_hero] == ["Wren"]
    assert [creature.source for creature in result.failures] == ["upload.json, Creatures.torn"]


def test_note_inherits_from_other_note_in_vault(fixture_directory, tmp_path):
    (tmp_path / "z.md").write_bytes((fixture_directory / "statblock.md").read_bytes())
    (tmp_path / "diary.md").write_text("Nothing happened.")
    (tmp_path / "Eft.md").write_text(
        "---\nstatblock: true\nextends: kiln newt\nhp: 20\nactions-: [{name: Tail}]\n"
        "traits+: [{name: Shy, desc: It hides.}]\n---\n"
    )
    (tmp_path / "lost.md").write_text("> ```statblock\n> monster: Yeti\n> name: Lost\n> ```")
    result = fracas.import_creatures(tmp_path, rules="passes")
    eft = result.sheets[0]
    assert (eft["name"], eft["hp"], eft["ac"]) == ("Eft", 20, 16)
    assert [attack["name"] for attack in eft["attacks"]] == ["Claw", "Bite"]
    assert {"Glow", "Shy"} <= set(result.creatures[0].notes)
    assert "builds on 'Yeti'" in result.failures[0].problem
    assert "diary.md" in result.remarks[0]


def test_wiki_links_and_dice_buttons_are_parsed_as_text(monster_factory):
    text = ATTACK_TEXT.replace("+4", "`dice:1d20+4|noform|text(+4)`").replace(
        "1d6 + 2", "`1d6 + 2`"
    )
    sheet = monster_factory({"Jab": text.replace("piercing", "[[damage#P|piercing]]")})
    assert sheet["attacks"] == [EXPECTED_ATTACK]
