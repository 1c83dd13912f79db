"""A use outside its user's turn sees what it spent."""

import pytest

from fracas.testing.scripted import Scripted

DICEMOB_ENCOUNTER = """
rules: dicemob
heroes:
  - name: Odo
    hp: 20
    initiative: 9
    pools: {name: ki, max: 4}
    abilities: {name: Blast, spend: {ki: 1 to 3}, damage: spent * 2}
monsters: {name: Ogre, hp: 40, initiative: 5, attacks: {name: Club, damage: 1}}
"""
PASSES_ENCOUNTER = """
rules: passes
heroes:
  - name: Odo
    hp: 20
    ac: 10
    pools: {name: ki, max: 4}
    attacks: {name: Palm, bonus: 0, spend: {ki: 3}, damage: spent * 2}
    abilities:
      - {name: Bolt, spell: true, spend: {ki: 3}, damage: spent * 2}
      - {name: Surge, spell: true, spend: {ki: 1 to 3}, damage: spent * 2}
monsters: {name: Ogre, hp: 40, ac: 10, attacks: {name: Club, bonus: 0}}
"""


def test_deferred_action():
    table = Scripted(DICEMOB_ENCOUNTER)
    table.do("defer use Blast on Ogre when Ogre attacks")
    table.do("end")
    table.do("attack Odo")
    table.do("release")
    table.do("3")
    assert table["Ogre"].hp == 40 - 3 * 2


def test_amount_is_not_read_as_the_trigger_of_a_deferred_action():
    table = Scripted(DICEMOB_ENCOUNTER)
    assert "'for 3'" in table.expect_refusal("defer use Blast on Ogre for 3 when Ogre attacks")


def test_readied_attack():
    table = Scripted(PASSES_ENCOUNTER, 15, 5)
    table.do("ready attack Ogre when Ogre attacks")
    table.do("end")
    table.do("attack Odo", 2)
    table.do("release", 15)
    assert table["Ogre"].hp == 40 - 3 * 2


@pytest.mark.parametrize(("spell_name", "answers"), [("Bolt", []), ("Surge", ["3"])])
def test_readied_spell_is_paid_for_once(spell_name, answers):
    table = Scripted(PASSES_ENCOUNTER, 15, 5)
    for command in (f"ready use {spell_name} on Ogre when Ogre attacks", *answers, "end"):
        table.do(command)
    table.do("attack Odo", 2)
    table.do("release")
    assert table["Ogre"].hp == 40 - 3 * 2
    assert list(table.get_fighter("Odo").pool_counts) == [1]


def test_opportunity_attack():
    table = Scripted(PASSES_ENCOUNTER, 15, 5)
    table.do("end")
    table.do("move away")
    table.do("attack", 15)
    assert table["Ogre"].hp == 40 - 3 * 2
