"""Who plays the summons of a creature that is handed to the bots."""

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: flarefall
heroes: {name: Juno, speed: 0, hp: 20, threshold: 1, attacks: {name: Knife, damage: 1}}
monsters:
  - name: Witch
    speed: 3
    hp: 9
    attacks: {name: Hex, damage: 1}
    abilities: {name: Call, summons: {name: Imp, hp: 2, speed: 2, attacks: {name: Nip, damage: 2}}}
"""


def start_with_summon():
    table = Scripted(ENCOUNTER)
    table.do("use Call")
    return table


def test_bots_play_the_summon_of_a_creature_that_they_play_for_good():
    table = start_with_summon()
    table.do("bot Witch always")
    assert (table.acting, table["Juno"].hp) == (["Juno"], 18)


def test_summon_stays_with_the_gm_when_the_bots_play_one_turn():
    table = start_with_summon()
    table.do("bot")
    assert table.acting == ["Imp 1"]


def test_summon_can_be_taken_back_alone():
    table = start_with_summon()
    table.do("bot Witch always")
    table.do("bot Imp off")
    table.do("set Witch actions 0")
    table.do("skip Witch")
    table.do("end")
    assert (table.acting, table["Imp 1"].bot) == (["Imp 1"], False)
