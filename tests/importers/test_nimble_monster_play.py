"""Imported Nimble monsters in play, with scripted dice."""

import json

import pytest
from helpers import REPOSITORY_ROOT

import fracas
from fracas.rules.nimble.importer import special_rules
from fracas.testing.scripted import Scripted

DYING_TEXT = "Mire Hag is dying! 20 more damage and she dies. Until then, "
HERO = {"hp": 50, "armor": 0, "str": 0, "dex": 0, "int": 0, "wil": 0}
HERO["attacks"] = [
    {"name": "Axe", "damage": "1d20", "type": "slashing"},
    {"name": "Torch", "damage": "1d20", "type": "fire"},
]


def import_monster(actions=None, traits=None, **attributes):
    """Import the Mire Hag, whose `actions` and `traits` are texts by name."""

    def build_features(texts):
        return [{"name": name, "description": text} for name, text in texts.items()]

    monster = {"name": "Mire Hag", "hp": 30, "actions": build_features(actions or {"Rake": "1d6"})}
    monster |= {"abilities": build_features(traits or {}), **attributes}
    content = json.dumps(monster).encode()
    [creature] = fracas.import_creatures(("hag.json", content), rules="nimble").creatures
    return creature


def start_fight(actions=None, traits=None, hero_count=2, allies=(), hero=HERO, **attributes):
    creature = import_monster(actions, traits, **attributes)
    assert creature.notes == []
    heroes = [hero | {"name": name} for name in ("Ada", "Bo", "Cy")[:hero_count]]
    monsters = [creature.sheet | {"name": "Hag"}, *allies]
    encounter = {"rules": "nimble", "heroes": heroes, "monsters": monsters}
    return Scripted(json.dumps(encounter), *[20] * hero_count)


def advance_to_monster(table):
    while "Hag" not in table.acting:
        table.do("end")
    return table


def list_effect_names(table, name):
    return [active.effect.name for active in table.get_fighter(name).effects]


@pytest.mark.parametrize(
    ("text", "dice", "expected_hp", "expected_effects"),
    [
        ("1d6+1. On hit: DC 12 STR save or Prone and Dazed.", [3, 11], 46, ["prone", "dazed"]),
        ("1d6+1. On hit: DC 12 STR save or Prone and Dazed.", [3, 12], 46, []),
        ("1d6-2. On damage: Slowed.", [2], 50, []),
        ("1d6-2. On damage: Slowed.", [3], 49, ["slowed"]),
        ("1d6. On crit: +5 damage & Prone.", [6, 2], 37, ["prone"]),
        ("1d6. On crit: +5 damage & Prone.", [5], 45, []),
        ("DC 12 DEX save or 2d6 fire and 1d4 cold damage. Half on save.", [4, 4, 2, 15], 45, []),
        ("1d6. On damage: set HP to 0.", [2], 0, []),
        ("2d6, the highest die is the primary die.", [1, 6, 3], 40, []),
        ("3d4, every die can crit.", [2, 4, 4, 1, 3], 36, []),
        ("1d6. On hit: Poisoned if the target is Bloodied.", [4], 46, []),
        ("1d6+30. If the target is Bloodied, Poisoned.", [4], 16, ["poisoned"]),
        ("Contested DEX or STR check, on success: Grappled and 1d8.", [5, 6, 7], 43, ["grappled"]),
        ("Contested DEX or STR check, on success: Grappled and 1d8.", [6, 6], 50, []),
        ("1d6. On hit: Sodden. (Sodden. Vulnerable to cold. Healing ends.)", [2], 48, ["sodden"]),
    ],
)
def test_action_applies_its_clauses(text, dice, expected_hp, expected_effects):
    table = advance_to_monster(start_fight({"Rake": text}, hero_count=1))
    table.do("use Rake on Ada", *dice)
    assert (table["Ada"].hp, list_effect_names(table, "Ada")) == (expected_hp, expected_effects)


@pytest.mark.parametrize(
    ("text", "command", "dice", "expected_hag_hp", "expected_hero_hp"),
    [
        ("Melee attackers take 2 damage.", "attack Hag", [5], 25, 48),
        ("When dealt fire damage, deal 4 damage in return.", "attack Hag", [5], 25, 50),
        ("When dealt fire damage, deal 4 damage in return.", "attack Hag with Torch", [5], 25, 46),
        ("Deal 1d4 cold damage whenever you are hit.", "attack Hag", [5, 3], 25, 47),
        ("Attacks against the Hag have disadvantage 2.", "attack Hag", [9, 4, 8], 26, 50),
        ("Always attacks with disadvantage.", "attack Hag", [9], 21, 50),
        ("Adjacent enemies take 3 cold damage at the end of their turns.", "end", [], 30, 47),
        ("On death: 1d6 acid damage to all adjacent enemies.", "attack Hag", [20, 15, 4], 0, 46),
    ],
)
def test_trait_responds_to_hero(text, command, dice, expected_hag_hp, expected_hero_hp):
    table = start_fight(traits={"Bog": text})
    table.do(command, *dice)
    assert (table["Hag"].hp, table["Ada"].hp) == (expected_hag_hp, expected_hero_hp)


def test_harmful_passive_trait_applies_to_monster():
    table = advance_to_monster(start_fight(traits={"Dim": "Always attacks with disadvantage."}))
    table.do("attack Ada", 5, 2)
    assert table["Ada"].hp == 48


def test_suppressed_aura_returns_after_next_hero_turn():
    traits = {
        "Reek": "Enemies within 2 spaces take 3 damage at the end of their turns.",
        "Dry": "Fire damage suppresses Reek until the end of the next hero's turn.",
    }
    table = start_fight(traits=traits, hero_count=3)
    table.do("attack Hag with Torch", 5)
    advance_to_monster(table)
    assert [table[name].hp for name in ("Ada", "Bo", "Cy")] == [50, 50, 47]


def test_bloodied_phase_is_announced_without_numbers_for_players():
    text = "At 15 HP, her damage increases to 1d12+2."
    table = start_fight(bloodied={"description": text})
    events = table.table.do("attack Hag", [16])
    assert f"For the GM: {text}" in [str(event).strip() for event in events]
    player_log = "\n".join(event["for_players"] for event in table.table.read_last_step().events)
    assert "Hag's Bloodied begins" in player_log
    assert "1d12" not in player_log
    advance_to_monster(table).do("attack Ada", 10)
    assert table["Ada"].hp == 38


def test_bloodied_phase_recharges_action():
    actions = {"Howl (1 use)": "1d6 damage to all enemies within Reach 4."}
    table = start_fight(
        actions, legendary=True, bloodied={"description": "At 15 HP, Howl recharges."}
    )
    advance_to_monster(table).do("use Howl on Ada", 3)
    table.do("end")
    assert table.get_fighter("Hag").pool_counts == (0,)
    table.do("attack Hag", 16)
    advance_to_monster(table).do("use Howl on Ada", 3)
    assert table["Ada"].hp == 44


@pytest.mark.parametrize(
    ("text", "dice_by_attack", "expected_hp"),
    [
        ("her attacks use d12s instead of d6s.", [11], 39),
        ("she chooses twice each turn.", [2, 3], 45),
        ("she can use Rake twice each turn.", [2, 3], 45),
        ("the damage of her Rake is doubled.", [(2, 3)], 45),
    ],
)
def test_last_stand_changes_actions(text, dice_by_attack, expected_hp):
    table = start_fight(legendary=True, lastStand={"description": DYING_TEXT + text})
    table.do("attack Hag", 20, 15)
    advance_to_monster(table)
    for dice in dice_by_attack:
        table.do("attack Ada", *(dice if isinstance(dice, tuple) else [dice]))
    assert table["Ada"].hp == expected_hp


def test_last_stand_changes_armor():
    table = start_fight(
        legendary=True, lastStand={"description": DYING_TEXT + "she has Heavy armor."}
    )
    table.do("attack Hag", 20, 15)
    table.do("attack Hag", 8, 8)
    assert table.get_fighter("Hag").last_stand_hp == 16


def test_minions_per_hero_attack_only_on_command():
    actions = {
        "Spawn": "Summon leech minions (1/hero, size:d4); they act only when commanded. Then:",
        "Feed": "Command all of your leech minions to attack once each.",
    }
    table = advance_to_monster(start_fight(actions, hero_count=3))
    table.do("use Spawn")
    table.do("use Feed on Ada", 2, 3, 4)
    table.do("end")
    assert (table["Ada"].hp, table.acting) == (41, ["Ada"])


def test_half_of_heroes_rounds_up():
    actions = {"Mire": "Choose half of the heroes to suffer 1d6 damage."}
    table = advance_to_monster(start_fight(actions, hero_count=3))
    table.do("use Mire on Ada, Bo, Cy", 4)
    assert [table[name].hp for name in ("Ada", "Bo", "Cy")] == [46, 46, 50]


def test_hp_per_hero_scales_with_party():
    assert start_fight(traits={"Big": "HP scales as 12 per hero."}, hero_count=3)["Hag"].hp == 36


def test_trap_works_once():
    actions = {"Rake": "1d6", "Trap: Spikes": "Deal 1d4 damage (doesn't miss)."}
    text = "When an enemy moves adjacent to you, they trigger one of your traps! (1/encounter each)"
    table = start_fight(actions, {"Snares": text})
    table.do("attack Hag", 3, 5)
    table.do("end")
    table.do("attack Hag", 5)
    assert [table[name].hp for name in ("Ada", "Bo", "Hag")] == [47, 50, 20]


def test_compelled_hero_spends_action_on_ally():
    text = (
        "Enemies make a DC 12 WIL save at the start of their turns or Addled this turn. "
        "(Addled. The GM spends your next action)"
    )
    sheet = import_monster(traits={"Fumes": text}).sheet
    heroes = [HERO | {"name": name, "attacks": HERO["attacks"][:1]} for name in ("Ada", "Bo")]
    encounter = {"rules": "nimble", "heroes": heroes, "monsters": sheet | {"name": "Hag"}}
    table = Scripted(json.dumps(encounter), 20, 20, 20)
    table.do("end", 3)
    table.do("Hag: Attack an ally", 7)
    assert (table["Ada"].hp, table.get_fighter("Bo").actions) == (43, 2)


def test_named_ally_interposes():
    toad = {"name": "Bog Toad", "hp": 20, "attacks": []}
    table = start_fight(traits={"Guard": "Toads can Interpose for her."}, allies=[toad])
    table.do("attack Hag")
    table.do("Hag: yes", 6)
    assert (table["Hag"].hp, table["Bog Toad"].hp) == (30, 14)


def test_aura_adds_die_to_attack_of_ally():
    toad = {"name": "Toad", "hp": 20, "group": "bog", "attacks": {"name": "Bite", "damage": "1d8"}}
    text = "Allies who hear you roll 1 additional die whenever they attack."
    table = advance_to_monster(start_fight(traits={"Drum": text}, allies=[toad]))
    table.do("end")
    table.do("attack Ada", 2, 7)
    assert table["Ada"].hp == 41


@pytest.mark.parametrize(
    ("text", "expected_reactions"),
    [
        ("1d6.", {"Ada", "Bo"}),
        ("1d6 (ignores metal armor).", {"Bo"}),
        ("1d6. Cannot be Interposed against.", {"Ada"}),
    ],
)
def test_action_forbids_reactions(text, expected_reactions):
    hero = HERO | {"armor": 3, "tags": "metal", "reactions": {"defend": "ask", "interpose": "ask"}}
    table = advance_to_monster(start_fight({"Rake": text}, hero=hero))
    table.do("attack Ada", 4)
    assert set(table.open_questions) == expected_reactions


@pytest.mark.parametrize(
    "text",
    [
        "Attacks with advantage, when flying.",
        "Resistant to slashing from nonmagical weapons.",
        "When damaged, teleport up to 3 spaces unless Grappled.",
        "Attacks against the Toad have disadvantage.",
    ],
)
def test_trait_with_unknown_qualifier_is_only_a_note(text):
    sheet = import_monster(traits={"Bog": text}).sheet
    assert (sheet["note"], sheet.keys() & {"abilities", "resist"}) == (f"Bog: {text}", set())


def test_special_rule_takes_numbers_from_text_and_falls_back_to_note(monkeypatch):
    digest = special_rules.compute_text_digest("Mud mends 4 wounds in 1 hour.")
    rule = {"fixed": {2: 1}, "abilities": [{"when": ["turn start"], "heal": "$1"}]}
    monkeypatch.setitem(special_rules.load_special_rules(), digest, rule)
    sheet = import_monster(traits={"Mud": "Mud mends 7 wounds, in 1 hour"}).sheet
    assert sheet["abilities"] == [{"name": "Mud", "when": ["turn start"], "heal": 7}]
    for text in ("Mud mends 7 wounds in 2 hour.", "Mud never mends 7 wounds in 1 hour."):
        assert import_monster(traits={"Mud": text}).notes == ["Mud"]


def test_feature_that_makes_sheet_invalid_becomes_note(monkeypatch):
    rule = {"abilities": [{"when": ["turn start"], "cures": ["no such effect"]}]}
    monkeypatch.setitem(
        special_rules.load_special_rules(), special_rules.compute_text_digest("Mud."), rule
    )
    creature = import_monster(traits={"Mud": "Mud."})
    assert (creature.notes, creature.problem, len(creature.sheet["attacks"])) == (["Mud"], "", 1)


@pytest.mark.parametrize("attributes", [{"kind": "Undead Witch"}, {"name": "Bog Wraith"}])
def test_creature_type_becomes_tag(attributes):
    assert import_monster(**attributes).sheet["tags"] == ["undead"]


def test_dice_of_forced_move_are_not_damage():
    path = REPOSITORY_ROOT / "tests/data/faults/nexus-gust.json"
    [creature] = fracas.import_creatures(path, rules="nimble").creatures
    puff, storm = creature.sheet["abilities"]
    assert puff == {"name": "Puff", "reach": 8, "push": "1d10"}
    assert (storm["save"], storm["dc"], storm["half"], creature.notes) == ("dex", 13, True, [])


def test_farthest_hero_is_pulled_adjacent():
    text = "The furthest hero makes a DC 12 STR save or is moved adjacent to the Hag."
    heroes = [HERO | {"name": "Ada", "at": "C1"}, HERO | {"name": "Bo", "at": "H3"}]
    monster = import_monster({"Call": text}).sheet | {"name": "Hag", "at": "A3"}
    encounter = {"rules": "nimble", "map": "........\n" * 3, "heroes": heroes, "monsters": monster}
    table = advance_to_monster(Scripted(json.dumps(encounter), 20, 20))
    table.do("use Call", 5)
    assert [table.get_fighter(name).x for name in ("Ada", "Bo")] == [2, 1]


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ({"announce": "Boo"}, "'announce' needs a 'when'"),
        ({"target_limit": 2}, "'target_limit' needs an 'area'"),
        ({"compelled": True}, "'compelled' needs 'grants'"),
    ],
)
def test_ignored_field_combination_is_refused(fields, expected_message):
    monster = {"name": "Hag", "hp": 9, "abilities": {"name": "Boo", "damage": 1, **fields}}
    with pytest.raises(fracas.BadInput, match=expected_message):
        fracas.loads(
            json.dumps({"rules": "nimble", "heroes": {"name": "Ada"}, "monsters": monster})
        )
