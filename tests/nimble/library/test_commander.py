"""The Commander's features, with scripted dice."""

import pytest
from nimble.library.martial_scenarios import (
    advance_to_monsters,
    decline_questions,
    get_action_count,
    get_column,
    get_pool_count,
    has_effect,
    start_fight,
)

import fracas


def test_coordinated_strike_grants_two_free_attacks():
    table = start_fight("commander", 1, "Hand Axe", "Mace", has_ally=True)
    table.do("use Coordinated Strike! on Bo")
    table.do("Bo: Ogre", 4)
    table.do("Ada: Mace")
    table.do("Ada: Ogre", 2)
    assert (
        table["Ogre"].hp,
        get_action_count(table),
        get_pool_count(table, "coordinated strikes"),
    ) == (91, 3, 1)
    table.expect_refusal("use Coordinated Strike! on Bo")


def test_withering_strike_adds_necrotic_damage():
    table = start_fight("commander", 1, "Spellblade", has_ally=True)
    table.do("use Coordinated Strike! on Bo")
    table.do("Bo: Ogre", 4)
    decline_questions(table)
    assert table["Ogre"].hp == 90
    assert has_effect(table, "Ogre", "undead")
    assert table.get_fighter("Ada").mana == 2


def test_hold_the_line_sets_hp():
    table = start_fight("commander", 2, has_ally=True)
    advance_to_monsters(table)
    table.do("set Bo hp 0")
    table.do("Ada: yes")
    assert (table["Bo"].hp, get_action_count(table)) == (6, 2)


def test_all_day_spends_hit_dice():
    table = start_fight("commander", 2)
    table.do("set Ada hp 1")
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 11)
    table.do("Ada: 2", 4, 5)
    assert (table["Ada"].hp, table.get_fighter("Ada").wounds) == (9, 0)


def test_rising_phoenix_burns_enemies():
    table = start_fight("commander", 2, "Spellblade")
    table.do("set Ada hp 1")
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 11)
    table.do("Ada: 2", 4, 5)
    assert (table["Ada"].hp, table["Ogre"].hp) == (9, 91)


def test_glimmering_decree_damages_and_taunts():
    table = start_fight("commander", 2, "Spellblade", "Face Me!", has_ally=True)
    advance_to_monsters(table)
    table.do("Ogre: attack Bo", 12, 1)
    table.do("Ada: yes", 1, 2, 3)
    assert table["Ogre"].hp == 94
    assert has_effect(table, "Ogre", "taunted")


def test_move_it_gives_initiative_advantage():
    table = start_fight("commander", 2, "Move it! Move it!", has_ally=True, dice=[1, 20, 1, 20])
    assert get_action_count(table, "Bo") == 3
    assert has_effect(table, "Bo", "move it! move it!")


def test_reposition_moves_an_ally():
    table = start_fight("commander", 2, "Reposition!", has_ally=True, squares="A1 L2 L3 A2")
    table.do("use Reposition! on Bo")
    table.do("G2")
    assert (get_column(table, "Bo"), get_action_count(table)) == ("G", 2)


def test_heavy_strike_pushes_and_adds_a_die():
    table = start_fight("commander", 4, "Heavy Strike", squares="A2 B2 L5")
    table.do("attack Ogre with Hand Axe", 3)
    table.do("Ada: yes", 5)
    assert (table["Ogre"].hp, get_column(table, "Ogre"), get_pool_count(table, "combat dice")) == (
        89,
        "E",
        2,
    )


def test_inerrant_strike_rerolls_a_miss():
    table = start_fight("commander", 4, "Inerrant Strike")
    table.do("attack Ogre with Hand Axe", 1)
    table.do("Ada: yes", 3, 5)
    assert table["Ogre"].hp == 100 - (4 + 3 + 5)


def test_lunging_strike_doubles_the_die():
    table = start_fight("commander", 4, "Lunging Strike", squares="A2 C2 L5")
    table.do("attack Ogre with Hand Axe lunging strike", 3, 4)
    assert table["Ogre"].hp == 100 - (3 + 3 + 8)


def test_commanding_presence_works_once_on_a_target():
    table = start_fight("commander", 4, "Commanding Presence")
    table.do("use Commanding Presence on Ogre", 12)
    assert has_effect(table, "Ogre", "obeying")
    table.expect_refusal("use Commanding Presence on Ogre")


def test_shield_expert_defends_twice_and_strikes_back():
    table = start_fight("commander", 3)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 2)
    table.do("Ada: defend")
    table.do("Ada: yes", 5, 3)
    assert table["Ogre"].hp == 94
    table.do("end")
    table.do("Rat: attack Ada", 3)
    table.do("Ada: yes")
    assert (table["Ada"].hp, get_action_count(table)) == (40, 1)


def test_advance_gives_advantage_after_moving():
    table = start_fight("commander", 3, "Vanguard", squares="A2 D2 L5")
    table.do("move C2")
    table.do("attack Ogre with Hand Axe", 2, 5)
    assert table["Ogre"].hp == 92


def test_piercing_mastery_ignores_medium_armor():
    table = start_fight("commander", 6, "Piercing", armor="medium")
    table.do("attack Ogre with Javelins", 4)
    decline_questions(table)
    assert table["Ogre"].hp == 93


def test_field_medic_adds_a_die_to_a_potion():
    table = start_fight("commander", 2)
    table.do("set Ada hp 5")
    table.do("use Healing Potion on Ada", 1, 2, 3)
    assert table["Ada"].hp == 5 + 6 + 4


def test_firebrand_casts_enchant_weapon_for_free():
    table = start_fight("commander", 3, "Spellblade", dice=[])
    table.do("Ada: Hand Axe", 20)
    assert has_effect(table, "Ada", "enchant weapon")
    assert table.get_fighter("Ada").mana == 2


def test_face_me_taunts_after_a_crit():
    table = start_fight("commander", 2, "Face Me!", has_ally=True)
    advance_to_monsters(table)
    table.do("Ogre: attack Bo", 12, 1)
    table.do("Ada: yes")
    assert has_effect(table, "Ogre", "taunted")


def test_crystalline_armor_slows_a_melee_attacker():
    table = start_fight("commander", 2, "Spellblade", has_ally=True)
    advance_to_monsters(table)
    table.do("set Bo hp 0")
    table.do("Ada: yes")
    table.do("Ogre: attack Bo", 3)
    assert (table["Bo"].hp, has_effect(table, "Ogre", "slowed")) == (5, True)


def test_flashstep_exchanges_places():
    table = start_fight(
        "commander", 2, "Spellblade", "Reposition!", has_ally=True, squares="A1 L2 L3 A2"
    )
    table.do("use Flashstep on Bo")
    table.do("G2")
    table.do("Ada: yes")
    assert (get_column(table, "Ada"), get_column(table, "Bo")) == ("G", "A")


def test_sweeping_strike_does_not_miss():
    table = start_fight("commander", 4, "Sweeping Strike", squares="B2 C2 A2")
    table.do("attack Ogre, Rat with Hand Axe sweeping strike", 1)
    assert (table["Ogre"].hp, table["Rat"].hp, get_pool_count(table, "combat dice")) == (96, 6, 2)


def test_juggernaut_adds_armor_to_its_own_strike():
    table = start_fight("commander", 7, has_ally=True)
    table.do("use Coordinated Strike! on Bo")
    table.do("Bo: Ogre", 4)
    table.do("Ada: Hand Axe")
    table.do("Ada: Ogre", 2)
    decline_questions(table)
    assert table["Ogre"].hp == 100 - 4 - (3 + 3 + 14 + 4)


@pytest.mark.parametrize(("level", "has_bonus"), [(1, False), (2, True)])
def test_field_medic_adds_examination_to_a_field_rest(level, has_bonus):
    table = start_fight("commander", level)
    table.do("damage Ada 39")
    table.do("finish")
    bonus = table.get_fighter("Ada").modifiers["examination"] * has_bonus
    next_table = fracas.start(table.table.encounter, after=table.table, rest="camp")
    assert next_table.show()["Ada"].hp == 1 + level * (10 + 3) + bonus


def test_survey_the_battlefield_keeps_its_use_after_the_fight():
    table = start_fight("commander", 11, "Vanguard")
    table.do("set Ada coordinated strikes 0")
    table.do("finish")
    next_table = fracas.start(table.table.encounter, after=table.table, rest="none")
    assert next_table.show()["Ada"].pools[0].count == 2
    next_table.do("finish")
    last_table = fracas.start(table.table.encounter, after=next_table, rest="none")
    assert last_table.show()["Ada"].pools[0].count == 3
