"""`on_expiry` runs only when the duration of an effect elapses, and `on_end` on any removal."""

import pytest
from helpers import create_scripted_table, get_validation_errors

HERO = """name: Ada, hp: 30, initiative: 9, abilities: [
  {name: Fuse, target: enemy, until: %s, effect: {%s: {target: self, damage: 7}}},
  {name: Douse, cost: 0, target: enemy, cures: fuse}]"""


def start_fight_with_effect(field_name, until="end of target's next turn"):
    hero = HERO % (until, field_name)
    table = create_scripted_table("dicemob", [hero], ["name: Ogre, hp: 40, initiative: 5"])
    table.do("use Fuse on Ogre")
    return table


@pytest.mark.parametrize(
    "until",
    ["end of target's next turn", "start of target's next turn", "end of round", "1 round"],
)
def test_on_expiry_runs_when_the_duration_elapses(until):
    table = start_fight_with_effect("on_expiry", until)
    assert table["Ogre"].hp == 40
    for _ in range(4):
        table.do("end")
    assert table["Ogre"].hp == 40 - 7


@pytest.mark.parametrize("command", ["cure Ogre fuse", "force use Douse on Ogre"])
@pytest.mark.parametrize(("field_name", "expected_hp"), [("on_expiry", 40), ("on_end", 33)])
def test_cure_runs_only_on_end(command, field_name, expected_hp):
    table = start_fight_with_effect(field_name)
    table.do(command)
    assert (table["Ogre"].hp, table["Ogre"].conditions) == (expected_hp, [])


@pytest.mark.parametrize(("command", "expected_hp"), [("end", 33), ("cure Ogre lit", 40)])
def test_dependent_effect_expires_only_if_its_parent_does(command, expected_hp):
    hero = """name: Ada, hp: 30, initiative: 9, abilities: {
      name: Fuse, target: enemy, until: start of target's next turn,
      effect: [{name: lit}, {ends_with: lit, on_expiry: {target: self, damage: 7}}]}"""
    table = create_scripted_table("dicemob", [hero], ["name: Ogre, hp: 40, initiative: 5"])
    table.do("use Fuse on Ogre")
    table.do(command)
    assert (table["Ogre"].hp, table["Ogre"].conditions) == (expected_hp, [])


def test_effect_with_both_step_lists_is_rejected():
    hero = "name: Ada, abilities: {name: Fuse, effect: {on_end: {heal: 1}, on_expiry: {heal: 2}}}"
    assert "both 'on_end' and 'on_expiry'" in get_validation_errors("dicemob", hero)
