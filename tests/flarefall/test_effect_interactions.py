"""Effects together with gained AP, and with the second roll for resistance."""

import pytest

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: flarefall
heroes:
  - name: Juno
    speed: 3
    vigor: 2
    attacks: {name: Knife, damage: 1d4, ap: 4}
    abilities:
      - {name: Surge, ap: 0, target: self, gain: {ap: 7}}
      - {name: Flare, damage: 1d6, type: fire, attack_roll: false}
      - {name: Fervor, when: always, effect: {add: {damage: 3}}}
monsters:
  - {name: Hound, hp: 30, threshold: 1, resist: fire}
  - {name: Weed, hp: 30, threshold: 1, vulnerable: fire}
"""


def get_ap_and_bonus_ap(table):
    budget = table["Juno"].budget
    return budget["ap"], budget["bonus_ap"]


def test_gained_ap_refill_the_maximum_first_and_survive_a_new_condition():
    table = Scripted(ENCOUNTER)
    table.do("attack Hound", 1)
    table.do("use Surge")
    table.do('condition Juno "marked"')
    assert get_ap_and_bonus_ap(table) == (16, 3)


def test_gained_ap_respect_the_cap_on_bonus_ap():
    table = Scripted(ENCOUNTER)
    table.do("use Surge")
    assert get_ap_and_bonus_ap(table) == (18, 5)


def test_ap_that_the_gm_sets_above_the_maximum_survive_a_new_condition():
    table = Scripted(ENCOUNTER)
    table.do("set Juno ap 17")
    table.do('condition Juno "marked"')
    assert get_ap_and_bonus_ap(table) == (17, 4)


@pytest.mark.parametrize(
    ("target", "dice", "expected_damage"), [("Hound", (5, 2), 2 + 3), ("Weed", (2, 4), 4 + 3)]
)
def test_damage_bonus_applies_when_the_second_roll_is_kept(target, dice, expected_damage):
    table = Scripted(ENCOUNTER)
    table.do(f"use Flare on {target}", *dice)
    assert table[target].hp == 30 - expected_damage


EFFECT_DICE_ENCOUNTER = """
rules: flarefall
heroes:
  - name: Juno
    speed: 3
    attacks: {name: Knife, damage: 1d4}
    abilities:
      - {name: Flare, damage: 1d6, type: fire, attack_roll: false, targets: 2}
      - {name: Stoke, ap: 0, target: self, effect: {add: {damage: 1d8}}}
      - {name: Oil, ap: 0, target: enemy, effect: {add: {damage taken: 1d8}}}
      - {name: Ignite, effect: {damage_each_round: 1d6 + 1}}
      - {name: Smoke, target: enemy, area: {shape: sphere, size: 1},
         zone: {effect: {damage_each_round: 1d6 + 1}}}
      - {name: Jab, damage: 1d4, during: {add: {damage: 1d8}}}
monsters:
  - {name: Hound, hp: 30, threshold: 1, resist: fire}
  - {name: Weed, hp: 30, threshold: 1, vulnerable: fire}
"""


@pytest.mark.parametrize(
    ("target", "dice", "expected_damage"),
    [("Hound", (5, 7, 2), 2 + 7), ("Hound", (1, 7, 4), 1 + 7), ("Weed", (1, 7, 4), 4 + 7)],
)
def test_damage_dice_of_an_effect_are_added_to_the_kept_roll(target, dice, expected_damage):
    table = Scripted(EFFECT_DICE_ENCOUNTER)
    table.do("use Stoke")
    table.do(f"use Flare on {target}", *dice)
    assert table[target].hp == 30 - expected_damage


def test_damage_taken_dice_are_added_to_the_kept_roll_of_one_of_several_targets():
    table = Scripted(EFFECT_DICE_ENCOUNTER)
    table.do("use Oil on Hound")
    table.do("use Flare on Hound, Weed", 5, 7, 2, 3)
    assert (table["Hound"].hp, table["Weed"].hp) == (30 - (2 + 7), 30 - 5)


@pytest.mark.parametrize("ability_name", ["Ignite", "Smoke"])
def test_periodic_damage_dice_explode(ability_name):
    table = Scripted(EFFECT_DICE_ENCOUNTER)
    table.do(f"use {ability_name} on Hound")
    table.do("end")
    table.do("Hound: end", 6, 2)
    assert table["Hound"].hp == 30 - (6 + 2 + 1)


@pytest.mark.parametrize(
    "commands",
    [("use Stoke", "attack Hound"), ("use Oil on Hound", "attack Hound"), ("use Jab on Hound",)],
)
def test_damage_dice_of_an_effect_explode(commands):
    table = Scripted(EFFECT_DICE_ENCOUNTER)
    for command in commands[:-1]:
        table.do(command)
    table.do(commands[-1], 1, 8, 3)
    assert table["Hound"].hp == 30 - (1 + 8 + 3)
