"""The Zephyr's features, with scripted dice."""

from nimble.library.martial_scenarios import (
    advance_to_monsters,
    decline_questions,
    get_action_count,
    get_pool_count,
    has_effect,
    start_fight,
)


def test_unarmed_strikes_are_not_rushed():
    table = start_fight("zephyr", 5)
    table.do("attack Ogre with Unarmed Strike", 2)
    table.do("attack Ogre with Unarmed Strike", 3)
    assert table["Ogre"].hp == 100 - 10 - 11
    assert table.get_fighter("Ada").armor == 5


def test_swiftstrike_is_free_once_a_turn():
    table = start_fight("zephyr", 2)
    table.do("attack Ogre with Staff", 2)
    table.do("attack Ogre with Staff swiftstrike", 3)
    assert (table["Ogre"].hp, get_action_count(table), get_pool_count(table, "bursts")) == (
        89,
        2,
        1,
    )
    table.expect_refusal("use Windstep")


def test_slipstream_makes_the_attack_miss():
    table = start_fight("zephyr", 2)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 8)
    table.do("Ada: yes")
    assert (table["Ada"].hp, get_action_count(table)) == (40, 3)
    table.do("end")
    table.do("Rat: attack Ada", 3)
    assert table["Ada"].hp == 37


def test_whirling_defense_applies_armor_to_every_attack():
    table = start_fight("zephyr", 2)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 8)
    table.do("Ada: no")
    table.do("Ada: yes")
    table.do("end")
    table.do("Rat: attack Ada", 3)
    assert (table["Ada"].hp, get_action_count(table)) == (33, 3)


def test_an_ignored_wound_still_triggers():
    table = start_fight("zephyr", 4, "Flame")
    table.do("use Suffer a Wound")
    decline_questions(table)
    assert (table.get_fighter("Ada").wounds, get_pool_count(table, "bursts"), table["Ogre"].hp) == (
        0,
        3,
        97,
    )
    assert has_effect(table, "Ogre", "smoldering")


def test_bring_the_pain_returns_half_of_a_crit():
    table = start_fight("zephyr", 3)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 4)
    table.do("Ada: yes", 2)
    decline_questions(table)
    assert (table["Ada"].hp, table["Ogre"].hp) == (35, 95)


def test_kinetic_barrage_accumulates():
    table = start_fight("zephyr", 4, "Kinetic Barrage")
    table.do("attack Ogre with Unarmed Strike", 1)
    table.do("attack Ogre with Unarmed Strike", 1)
    table.do("attack Ogre with Unarmed Strike", 2)
    assert table["Ogre"].hp == 100 - (5 + 6)


def test_quickstrike_precedes_the_interposed_hit():
    table = start_fight("zephyr", 4, "Quickstrike", has_ally=True)
    advance_to_monsters(table)
    table.do("Ogre: attack Bo", 4)
    table.do("Ada: interpose", 2)
    assert (table["Ogre"].hp, table["Ada"].hp) == (95, 32)


def test_bodily_discipline_ends_a_condition():
    table = start_fight("zephyr", 4, "Bodily Discipline")
    table.do("condition Ada poisoned")
    table.do("use Bodily Discipline")
    assert not has_effect(table, "Ada", "poisoned")


def test_vital_rejuvenation_heals_an_ally():
    table = start_fight("zephyr", 4, "Vital Rejuvenation", has_ally=True)
    table.do("set Bo hp 5")
    table.do("set Ada hp 5")
    table.do("use Healing Potion on Ada", 1, 1)
    assert table["Bo"].hp == 8


def test_enduring_soul_adds_hit_dice():
    table = start_fight("zephyr", 4, "Enduring Soul")
    assert table.get_fighter("Ada").hit_dice == 7


def test_blur_avoids_an_attack_that_is_out_of_reach():
    table = start_fight("zephyr", 4, "Flame", "Blur", squares="E2 F2 L5")
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 11)
    table.do("Ada: no")
    table.do("Ada: no")
    table.do("Ada: defend")
    table.do("Ada: yes")
    table.do("B2")
    assert table["Ada"].hp == 40


def test_a_rider_has_advantage_on_its_carrier():
    table = start_fight("zephyr", 4, "I Jump On His Back!", squares="A2 F2 L5")
    table.do("use Windstep")
    table.do("E2")
    table.do("use I Jump On His Back! on Ogre")
    table.do("attack Ogre with Unarmed Strike", 1, 3)
    assert table["Ogre"].hp == 94


def test_use_momentum_redirects_a_blocked_attack():
    table = start_fight("zephyr", 4, "Flame", "Use Momentum")
    advance_to_monsters(table)
    table.do("end")
    table.do("Rat: attack Ada", 3)
    decline_questions(table)
    table.do("Ada: defend")
    table.do("Ada: yes")
    assert (table["Ada"].hp, table["Ogre"].hp) == (40, 97)


def test_mighty_soul_adds_str_for_each_wound():
    table = start_fight("zephyr", 4, "Mighty Soul")
    table.do("Ada: save wil dc 15", 8)
    table.do("Ada: 2")
    assert table.get_fighter("Ada").wounds == 1


def test_airshift_prevents_grappled():
    table = start_fight("zephyr", 4, "Airshift")
    table.do("condition Ada grappled")
    assert not has_effect(table, "Ada", "grappled")


def test_share_my_pain_strikes_a_second_creature():
    table = start_fight("zephyr", 7)
    table.do("attack Ogre with Staff swiftstrike", 2)
    assert (table["Ogre"].hp, table["Rat"].hp) == (88, 0)


def test_exploding_soul_spares_the_chosen_enemies():
    table = start_fight("zephyr", 3, "Flame")
    table.do("use Suffer a Wound")
    table.do("Ada: Rat")
    table.do("Ada: no")
    assert (table["Ogre"].hp, table["Rat"].hp) == (96, 10)


def test_heal_command_triggers_vital_rejuvenation():
    table = start_fight("zephyr", 4, "Vital Rejuvenation", has_ally=True)
    table.do("damage Ada, Bo 9")
    table.do("heal Ada 1")
    assert table["Bo"].hp == 20 - 9 + 3
