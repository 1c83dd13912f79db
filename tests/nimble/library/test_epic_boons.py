"""The epic boons, with scripted dice."""

from nimble.library.support_scenarios import start_class_fight


def start_fight(boon_name):
    return start_class_fight("shepherd", 19, "Malice", boon_name)


def test_epic_agility_gives_one_action_in_a_fight():
    table = start_fight("Epic Agility")
    table.do("use Epic Agility")
    table.expect_refusal("use Epic Agility")
    assert table.get_fighter("Ada").actions == 4


def test_epic_resistance_cancels_damage_once():
    table = start_fight("Epic Resistance")
    table.do("damage Ada 9")
    table.do("Ada: yes")
    table.do("damage Ada 4")
    assert table["Ada"].hp == 26


def test_epic_foresight_gives_advantage_on_the_first_attack():
    table = start_fight("Epic Foresight")
    table.do("attack Ogre", 1, 5)
    assert table["Ogre"].hp == 95


def test_epic_mana_turns_healing_into_mana():
    table = start_fight("Epic Mana")
    table.do("set Ada hp 5")
    table.do("set Ada mana 1")
    table.do("cast Lifebinding Spirit")
    table.do("Ada: no")
    table.do("use Spirit Heal on Ada", 4)
    table.do("Ada: yes")
    assert (table["Ada"].hp, table.get_fighter("Ada").mana) == (5, 1)
