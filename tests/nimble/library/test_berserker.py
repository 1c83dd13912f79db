"""The Berserker's features, with scripted dice."""

import pytest
from nimble.library.martial_scenarios import (
    advance_to_ada,
    advance_to_monsters,
    decline_questions,
    get_action_count,
    get_column,
    get_pool_count,
    has_effect,
    start_fight,
)


def test_rage_adds_fury_and_ends_after_an_idle_turn():
    table = start_fight("berserker", 1)
    table.do("use Rage", 3)
    table.expect_refusal("use Rage")
    table.do("attack Ogre", 5)
    assert table["Ogre"].hp == 100 - (5 + 3 + 3)
    advance_to_ada(table)
    assert get_pool_count(table, "fury") == 1
    table.do("end")
    assert get_pool_count(table, "fury") == 0


def test_fury_above_the_maximum_keeps_the_highest_dice():
    table = start_fight("berserker", 5)
    table.do("use Rage", 1, 2)
    advance_to_monsters(table)
    table.do("end")
    table.do("end", 3)
    table.do("use Rage", 4, 1)
    table.do("attack Ogre", 2)
    assert table["Ogre"].hp == 100 - (2 + 3 + 2 + 3 + 4)


def test_fury_reduces_damage_with_stones_resilience():
    table = start_fight("berserker", 3)
    table.do("use Rage", 4)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 8)
    table.do("Ada: yes")
    assert table["Ada"].hp == 40 - (12 - 5 - 4)


def test_dying_ends_rage_and_enduring_rage_restarts_it():
    table = start_fight("berserker", 4)
    table.do("use Rage", 4)
    table.do("set Ada hp 0")
    assert get_pool_count(table, "fury") == 0
    advance_to_monsters(table)
    table.do("end")
    table.do("end", 2)
    assert get_action_count(table) == 2
    table.do("attack Ogre", 5)
    assert table["Ogre"].hp == 90


def test_blood_frenzy_and_death_blow_follow_a_crit():
    table = start_fight("berserker", 4, "Red Mist", "Death Blow")
    table.do("use Rage", 1)
    table.do("attack Ogre", 10, 2)
    table.do("Ada: yes")
    assert table["Ogre"].hp == 100 - (12 + 3 + 1) - 2 * 4


def test_savage_awareness_ignores_blinded():
    table = start_fight("berserker", 3, "Red Mist")
    table.do("use Rage", 1)
    table.do("condition Ada blinded")
    table.do("attack Ogre", 5)
    assert table["Ogre"].hp == 91


def test_whirlwind_hits_all_in_reach():
    table = start_fight("berserker", 4, "Whirlwind", squares="B2 C2 A2")
    table.do("attack Ogre, Rat with Battleaxe whirlwind", 1)
    assert (table["Ogre"].hp, table["Rat"].hp, get_action_count(table)) == (96, 6, 1)


def test_rampage_repeats_the_roll():
    table = start_fight("berserker", 4, "Rampage")
    table.do("attack Ogre", 9)
    table.do("attack Ogre")
    table.do("Ada: yes", 1, 1)
    assert table["Ogre"].hp == 100 - 2 * 12


def test_rampage_repeats_a_crit():
    table = start_fight("berserker", 4, "Rampage")
    table.do("attack Ogre", 10, 7)
    table.do("attack Ogre")
    table.do("Ada: yes", 1, 1, 2)
    assert table["Ogre"].hp == 100 - 2 * 20


def test_deathless_rage_trades_a_wound_for_an_action():
    table = start_fight("berserker", 4, "Deathless Rage")
    table.do("set Ada hp 0")
    table.do("use Deathless Rage")
    assert (table.get_fighter("Ada").wounds, get_action_count(table)) == (2, 3)


def test_unstoppable_force_reduces_wounds():
    table = start_fight("berserker", 4, "Unstoppable Force")
    table.do("set Ada hp 0")
    table.do("use Rage", 1)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 8)
    decline_questions(table)
    assert table.get_fighter("Ada").wounds == 2


def test_more_blood_gains_fury_when_crit():
    table = start_fight("berserker", 4, "MORE BLOOD!")
    table.do("use Rage", 1)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 12, 1)
    table.do("Ada: no", 3)
    assert get_pool_count(table, "fury") == 2


def test_youre_next_makes_the_target_flee():
    table = start_fight("berserker", 4, "You're Next!")
    table.do("use Rage", 1)
    table.do("use You're Next! on Rat", 3)
    assert table.get_fighter("Rat").is_in_fight()
    table.do("use You're Next! on Rat", 4)
    assert not table.get_fighter("Rat").is_in_fight()


def test_into_the_fray_attacks_beside_two_enemies():
    table = start_fight("berserker", 4, "Into the Fray", squares="A2 F2 F3")
    table.do("use Into the Fray")
    table.do("E2")
    table.do("Ogre", 5)
    assert (table["Ogre"].hp, get_action_count(table)) == (92, 2)


def test_bloodlust_moves_dex_for_each_die():
    table = start_fight("berserker", 3, squares="A2 L2 L3")
    table.do("use Rage", 1)
    table.do("use Bloodlust")
    table.expect_refusal("D2")
    table.do("C2")
    assert (get_column(table, "Ada"), get_pool_count(table, "fury")) == ("C", 0)


def test_swift_fury_moves_after_gaining_fury():
    table = start_fight("berserker", 4, "Swift Fury", squares="A2 L2 L3")
    table.do("use Rage", 1)
    table.do("C2")
    assert get_column(table, "Ada") == "C"


def test_thunderous_steps_damages_adjacent_creatures():
    table = start_fight("berserker", 4, "Thunderous Steps", squares="A2 F2 L3")
    table.do("use Rage", 1)
    table.do("move E2")
    table.do("Ada: yes")
    assert (table["Ogre"].hp, table["Rat"].hp) == (97, 10)


def test_eager_for_battle_moves_on_the_first_turn():
    table = start_fight("berserker", 4, "Eager for Battle", squares="A2 L2 L3", dice=[1, 20])
    table.do("use Eager Advance")
    table.do("E2")
    assert (get_column(table, "Ada"), get_action_count(table)) == ("E", 3)


def test_unbreakable_prevents_one_condition():
    table = start_fight("berserker", 7)
    table.do("use Rage", 1, 2)
    table.do("condition Ada prone")
    table.do("Ada: yes")
    assert not has_effect(table, "Ada", "prone")
    table.do("condition Ada prone")
    assert has_effect(table, "Ada", "prone")


def test_titans_fury_rages_after_a_miss():
    table = start_fight("berserker", 11)
    table.do("attack Ogre", 1, 3, 4)
    assert (get_pool_count(table, "fury"), get_action_count(table)) == (2, 2)


@pytest.mark.parametrize(("answer", "spent_face"), [("yes", 1), ("highest dice", 4)])
def test_stones_resilience_spends_the_chosen_dice(answer, spent_face):
    table = start_fight("berserker", 5, "Mountainheart")
    table.do("use Rage", 4, 1)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 11)
    table.do(f"Ada: {answer}")
    table.do("Ada: 1")
    assert table["Ada"].hp == 40 - (15 - 5 - spent_face)


def test_death_blow_can_spend_the_lowest_dice():
    table = start_fight("berserker", 5, "Death Blow")
    table.do("use Rage", 4, 1)
    table.do("attack Ogre", 10, 2)
    table.do("Ada: lowest dice")
    table.do("Ada: 1")
    assert table["Ogre"].hp == 100 - 20 - 2 * 1
