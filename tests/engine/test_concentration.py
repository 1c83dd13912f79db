"""Concentration lasts only while a living target or a summoned creature depends on it."""

import pytest
from helpers import create_map_table, create_scripted_table

CASTER = "name: Una, hp: 30, ac: 12, initiative: 30, abilities: {name: Hold, concentration: true, "
ORCS = "name: Orc, count: 3, hp: 5, ac: 10, initiative: -30"
INITIATIVE_DICE = (9, 3, 2, 1)


@pytest.mark.parametrize("command", ["damage Orc {} 5", "remove Orc {}"])
def test_concentration_ends_with_last_target(command):
    caster = CASTER + "targets: 2, condition: paralyzed}"
    table = create_scripted_table("passes", [caster], [ORCS], *INITIATIVE_DICE)
    table.do("use hold on Orc 1, Orc 2")
    table.do(command.format(1))
    assert table.get_fighter("Una").concentration_ability is not None
    table.do(command.format(2))
    assert table.get_fighter("Una").concentration_ability is None
    assert "save" not in table.do("damage Una 4")


def test_concentration_ends_with_last_summoned_creature():
    caster = CASTER + "summons: {name: Wolf, count: 2, hp: 3}}"
    table = create_scripted_table("passes", [caster], [ORCS], *INITIATIVE_DICE)
    table.table.do("use hold")
    table.do("damage Wolf 1 3")
    assert table.get_fighter("Una").concentration_ability is not None
    table.do("damage Wolf 2 3")
    assert table.get_fighter("Una").concentration_ability is None


def test_fatal_push_of_first_target_preserves_effect_on_second():
    caster = "name: Una, hp: 9, at: B1, abilities: {name: Gust, concentration: true, targets: 2, "
    caster += "range: 9, push: 2, target: enemy, condition: slowed}"
    monsters = ["name: Rat, hp: 1, at: A1", "name: Orc, hp: 50, at: C1"]
    table = create_map_table("nimble", "." * 8, [caster], monsters, 20)
    table.table.do("use gust on Rat, Orc")
    assert table["Rat"].hp == 0
    assert table.get_fighter("Orc").find_effect("slowed") is not None
