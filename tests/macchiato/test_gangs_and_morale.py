"""Whose HD count in a gang, how often morale is rolled, and HP from Hit Dice."""

import shutil

import pytest
from helpers import REPOSITORY_ROOT, create_scripted_table

import fracas
from fracas.testing.scripted import Scripted

FAULTS_DIRECTORY = REPOSITORY_ROOT / "tests/data/faults"
HERO = "name: Pell, hp: 30, hd: 2, str: 13, attacks: {name: Axe, damage: 1}"
GOLEM = "name: Golem, hp: 30, hd: 2, attacks: {name: Fist, damage: 1}"


def create_morale_table():
    table = Scripted((FAULTS_DIRECTORY / "morale.yaml").read_text(encoding="utf-8"))
    table.do("declare")
    return table


def list_player_log_lines(table):
    return [event["for_players"] for event in table.table.read_last_step().events]


def test_flashy_powerful_blow_rolls_morale_once_for_each_foe():
    log = create_morale_table().do("Mage: cast bolt on orc 1", 5, 4, 4, 5, 5)
    assert (log.count("Orc 1 fights on"), log.count("Orc 2 fights on")) == (1, 1)


@pytest.mark.parametrize("command", ["Pal: end", "next"])
def test_ally_named_in_gang_attacks_when_its_turn_is_ended(command):
    table = create_morale_table()
    assert "against more HD" not in table.do("Mage: attack orc 1 alongside Pal", 5, 1)
    assert "Pal hits Orc 1 with Knife" in table.do(command, 5, 2)
    assert (table["Orc 1"].hp, table.view.round) == (9, 2)


def create_gang_with_ally_without_attacks():
    table = create_scripted_table("macchiato", [HERO, "name: Moth, hp: 6, hd: 3"], [GOLEM])
    table.do("Golem: declare nothing")
    table.do("next")
    table.do("Pell: attack Golem alongside Moth", 5)
    return table


@pytest.mark.parametrize("command", ["Moth: end", "next"])
def test_ally_without_listed_attacks_must_enter_manual_attack_result(command):
    table = create_gang_with_ally_without_attacks()
    assert "Moth cannot end the turn: it was named in the gang" in table.expect_refusal(command)
    table.do("Moth: attack Golem for 4")
    assert table["Golem"].hp == 30 - 1 - 4


@pytest.mark.parametrize("command", ["Moth: force end", "force next"])
def test_gm_can_waive_attack_of_ally_without_listed_attacks(command):
    table = create_gang_with_ally_without_attacks()
    assert "The GM waives a rule for Moth" in table.do(command)
    assert table.view.acting == ["Golem"]


def test_gang_attack_is_not_required_after_target_becomes_hidden():
    table = create_gang_with_ally_without_attacks()
    table.do("hide Golem")
    assert "Golem" not in str(table.table.do("end", player="Moth"))


def test_ally_without_melee_weapon_cannot_be_named_in_gang():
    slinger = "name: Moth, hp: 6, hd: 3, dex: 14, attacks: {name: Sling, damage: 1, range: 30}"
    table = create_scripted_table("macchiato", [HERO, slinger], [GOLEM])
    table.do("declare")
    assert "no melee weapon" in table.expect_refusal("Pell: attack Golem alongside Moth")


def test_gang_attack_is_not_required_after_target_is_defeated():
    table = create_morale_table()
    table.do("Mage: attack orc 1 alongside Pal", 5, 1)
    table.do("damage orc 1 11")
    assert "Pal hits" not in table.do("Pal: end")


def test_hidden_monster_adds_no_hd():
    lurker = "name: Lurker, hp: 30, hd: 6, hidden: true, attacks: {name: Claw, damage: 1}"
    logs = []
    for monsters in ([GOLEM], [GOLEM, lurker]):
        table = create_scripted_table("macchiato", [HERO], monsters)
        table.do("declare")
        table.do("Pell: attack Golem", 5)
        logs.append([line for line in list_player_log_lines(table) if line])
    assert logs[0] == logs[1]


def test_hidden_monster_is_not_given_as_reason_for_advantage():
    archer = "name: Archer, hp: 9, hidden: true, attacks: {name: Bow, damage: 1, range: 30}"
    table = create_scripted_table("macchiato", [f"{HERO}, shield: true"], [GOLEM, archer])
    table.do("Golem: declare nothing")
    table.do("declare")
    assert "missiles" in table.do("Pell: attack Golem", 5, 6)
    assert "missiles" not in "".join(list_player_log_lines(table))


@pytest.mark.parametrize(
    ("fields", "expected_dice"), [("hd: 2", "2d8"), ("hd: 3d6", "3d6"), ("hd: 2, hp: 7", "7")]
)
def test_monster_without_hp_rolls_hit_dice(fields, expected_dice):
    monster = f"name: Golem, {fields}, attacks: {{name: Fist, damage: 1}}"
    encounter = fracas.loads(f"rules: macchiato\nheroes: {{{HERO}}}\nmonsters: {{{monster}}}")
    assert encounter.entries[1].template.hp_dice.text == expected_dice
    assert fracas.simulate(encounter, fights=10, seed=1, jobs=1).fights == 10


def test_hp_remains_untracked_for_monster_saved_without_hp(tmp_path):
    table = fracas.resume(shutil.copy(FAULTS_DIRECTORY / "untracked-hit-dice.fight", tmp_path))
    table.do("set Golem attacks per round 2")
    table.do("damage Golem 50")
    assert table.show()["Golem"].hp is None and not table.show().over
    table.do("set Golem hp 12")
    assert table.show()["Golem"].hp == 12


def test_meal_without_food_logs_reason():
    table = create_scripted_table("macchiato", [HERO], [GOLEM]).table
    table.do("damage Pell 3")
    table.do("finish")
    events = fracas.start(table.encounter, after=table, rest="meal").read_last_step().events
    assert "Pell regains no HP: its sheet has no 'food' die" in [e["for_gm"] for e in events]
