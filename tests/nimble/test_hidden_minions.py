"""A hidden minion takes no part in what its visible kin do or suffer."""

from helpers import create_scripted_table

HERO = "name: Ayla, hp: 30, armor: 0, attacks: {name: Maul, damage: 1d20}"
MINIONS = "name: Rat, count: 3, minion: true, acts: first, attacks: {name: Bite, damage: 1d4}"


def create_table(*hidden_names, options=""):
    table = create_scripted_table("nimble", [HERO], [MINIONS], 10, options=options)
    for name in hidden_names:
        table.do(f"hide {name}")
    return table


def test_hidden_minion_does_not_join_visible_attack():
    table = create_table("Rat 3")
    assert "Rat 3" not in table.do("Rat 1: attack Ayla", 2, 3)
    assert table["Rat 3"].hidden and table["Rat 3"].budget["actions"] == 1


def test_hidden_minion_joins_when_named():
    table = create_table("Rat 3")
    assert "Rat 3 appears" in table.do("Rat 1: attack Ayla alongside Rat 3", 2, 3)
    assert table["Ayla"].hp == 25


def test_hidden_minions_ambush_together():
    table = create_table("Rat 1", "Rat 2", "Rat 3")
    assert "Rat 1, Rat 2, Rat 3: Bite" in table.do("Rat 1: attack Ayla", 2, 3, 2)


def test_overkill_excludes_hidden_minion():
    table = create_table("Rat 2", options="minion_overkill: true")
    table.do("Rat 1: end")
    table.do("Ayla: attack Rat 1", 19)
    assert [table.get_fighter(f"Rat {n}").is_in_fight() for n in (1, 2, 3)] == [False, True, False]
