"""The Oathsworn's features, with scripted dice."""

from functools import partial

from nimble.library.support_scenarios import (
    advance_to,
    get_pool_count,
    list_effect_names,
    start_class_fight,
)

start_fight = partial(start_class_fight, "oathsworn")


def test_judgment_dice_are_rolled_when_attacked_and_added_to_the_next_hit():
    table = start_fight(1)
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 4, 5, 1)
    advance_to(table, "Ada")
    table.do("attack Ogre", 3)
    assert (table["Ogre"].hp, get_pool_count(table, "judgment")) == (100 - 3 - 9, 0)


def test_judgment_dice_are_lost_on_a_miss():
    table = start_fight(1)
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 4, 5, 1)
    advance_to(table, "Ada")
    table.do("attack Ogre", 1)
    assert (table["Ogre"].hp, get_pool_count(table, "judgment")) == (100, 0)


def test_lay_on_hands_heals_the_chosen_amount():
    table = start_fight(2)
    table.do("set Bo hp 3")
    table.do("use Lay on Hands on Bo")
    table.do("Ada: 7")
    assert (table["Bo"].hp, get_pool_count(table, "healing power")) == (10, 3)


def test_zealot_splits_mana_between_damage_and_armor_up_to_the_tier():
    table = start_fight(4, armor="medium")
    table.expect_refusal("attack Ogre with Cudgel condemning strike x2 and blessed aim")
    table.do("attack Ogre with Cudgel condemning strike and blessed aim", 4)
    assert (table["Ogre"].hp, table.get_fighter("Ada").mana) == (100 - 9, 7 - 2)


def test_aura_of_zeal_and_reliable_justice_roll_more_dice_for_a_near_ally():
    table = start_fight(3, "Vengeance", "Reliable Justice", squares="A1 E1 F1 N4")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Bo", 1, 8, 3, 5, 1)
    assert table.get_fighter("Ada").pool_faces[0] == (3, 5, 8)


def test_refuge_interposes_for_free_across_the_aura_with_temp_hp_and_a_taunt():
    table = start_fight(7, "Refuge", "Well Armored", "Improved Aura", squares="A1 G1 H1 N4")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Bo", 7)
    table.do("Ada: interpose", 1, 1)
    assert (table["Ada"].hp, table["Bo"].hp, table.get_fighter("Ada").actions) == (25, 20, 3)
    assert "taunted" in list_effect_names(table, "Ogre")


def test_courage_keeps_an_ally_at_one_hp():
    table = start_fight(3, "Refuge", "Courage!")
    table.do("damage Bo 25")
    table.do("Ada: yes")
    assert (table["Bo"].hp, table.get_fighter("Bo").wounds) == (1, 0)


def test_explosive_judgment_damages_the_enemies_in_the_aura():
    table = start_fight(3, "Refuge", "Explosive Judgment", squares="A1 A4 B1 E4")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 4, 5, 1)
    advance_to(table, "Ada")
    table.do("use Explosive Judgment")
    assert (table["Ogre"].hp, table["Ghoul"].hp) == (91, 91)


def test_blinding_aura_spares_enemies_beyond_the_aura():
    table = start_fight(3, "Refuge", "Blinding Aura", squares="A1 A4 E4 F1")
    table.do("use Blinding Aura")
    assert [list_effect_names(table, name) for name in ("Ogre", "Ghoul")] == [{"blinded"}, set()]


def test_radiant_aura_ends_one_chosen_condition():
    table = start_fight(3, "Refuge", "Radiant Aura")
    table.do("condition Bo poisoned")
    table.do("condition Bo blinded")
    table.do("use Radiant Aura on Bo")
    table.do("Ada: blinded")
    assert list_effect_names(table, "Bo") == {"poisoned"}


def test_stand_fast_gives_temp_hp_and_advantage_only_against_its_conditions():
    table = start_fight(3, "Refuge", "Stand Fast, Friends!", squares="A1 E1 F1 N4")
    assert table.get_fighter("Bo").temp_hp == 5
    advance_to(table, "Ogre")
    table.do("Ogre: use Trip on Bo", 2, 15)
    table.do("end")
    advance_to(table, "Ogre")
    table.do("Ogre: use Venom on Bo", 2)
    assert list_effect_names(table, "Bo") & {"prone", "poisoned"} == {"poisoned"}


def test_shining_mandate_needs_dice_from_an_earlier_attack():
    table = start_fight(3, "Refuge", "Shining Mandate")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 4, 5, 1)
    assert not list_effect_names(table, "Bo")
    advance_to(table, "Ghoul")
    table.do("Ghoul: attack Ada", 1)
    advance_to(table, "Bo")
    table.do("attack Ogre", 3, 7)
    assert (table["Ogre"].hp, list_effect_names(table, "Bo")) == (90, set())


def test_unstoppable_protector_interposes_while_stunned():
    table = start_fight(4, "Refuge", "Unstoppable Protector")
    advance_to(table, "Ogre")
    table.do("condition Ada stunned")
    table.do("Ogre: attack Bo", 7)
    table.do("Ada: interpose", 1, 1)
    assert (table["Ada"].hp, table["Bo"].hp) == (23, 20)


def test_oathbreaker_gains_judgment_only_by_declining_to_interpose():
    table = start_fight(1, "Oathbreaker")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 1)
    advance_to(table, "Ghoul")
    table.do("Ghoul: attack Bo", 2, 3, 4)
    assert get_pool_count(table, "judgment") == 2


def test_we_all_suffer_takes_the_effect_of_a_failed_save():
    table = start_fight(3, "Oathbreaker", "Well Armored")
    advance_to(table, "Ogre")
    table.do("Ogre: use Venom on Bo", 2)
    table.do("Ada: yes", 3, 4)
    assert [list_effect_names(table, name) for name in ("Ada", "Bo")] == [{"poisoned"}, set()]


def test_bring_me_your_pain_switches_hp_and_takes_the_wound():
    table = start_fight(3, "Oathbreaker", "Well Armored")
    advance_to(table, "Ogre")
    table.do("damage Bo 25")
    table.do("Ada: yes")
    ada, bo = table.get_fighter("Ada"), table.get_fighter("Bo")
    assert (ada.hp, ada.wounds, bo.hp, bo.temp_hp, bo.wounds) == (0, 1, 20, 10, 0)


def test_unstoppable_protector_keeps_its_interpose_after_protecting_a_noncombatant():
    table = start_fight(4, "Refuge", "Unstoppable Protector", ally_tags=["noncombatant"])
    advance_to(table, "Ogre")
    table.do("Ogre: attack Bo", 7)
    table.do("Ada: yes", 1, 1)
    advance_to(table, "Ghoul")
    table.do("Ghoul: attack Bo", 2)
    table.do("Ada: yes")
    assert (table["Ada"].hp, table["Bo"].hp) == (21, 20)
