"""The library's spells, cast by a level 6 hero whose KEY is 3, DC 13 and Armor 2."""

import pytest

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: nimble
{map}
heroes:
  - {{name: Ada, level: {level}, int: 3, hp: 40, armor: 2, mana: 20, tier: {tier},
     spells: [{spells}], attacks: {{name: Staff, damage: 1d8}} {at[0]}}}
  - {{name: Bo, hp: 30, armor: 0, attacks: {{name: Club, damage: 1d6}} {at[1]}}}
monsters:
  - {{name: Ogre, hp: 200, size: large, attacks: [{{name: Fist, damage: 1d12}},
     {{name: Rock, range: 12, damage: 1d12}}] {at[2]}}}
  - {{name: Knight, hp: 200, armor: medium, tags: metal,
     attacks: {{name: Sword, damage: 1d8}} {at[3]}}}
"""


def start_fight(spells, tier=3, level=6, squares=""):
    """`squares` lists those of Ada, Bo, Ogre and Knight. Without it there is no map."""
    positions = [f", at: {square}" for square in squares.split()] or [""] * 4
    grid = "map: {size: 12x12}" if squares else ""
    text = ENCOUNTER.format(spells=spells, tier=tier, level=level, map=grid, at=positions)
    return Scripted(text, 20, 20)


def advance_to_ogre(table):
    table.do("end")
    table.do("end")


def advance_from_ogre_to_ada(table):
    while table.acting != ["Ada"]:
        table.do("end")


def list_effects(table, name):
    return [active.effect.name for active in table.get_fighter(name).effects]


def cast_reaction(table, face, answer="yes"):
    advance_to_ogre(table)
    table.do("Ogre: attack Ada", face)
    return table.do(f"Ada: {answer}")


@pytest.mark.parametrize(
    ("spell", "dice", "expected_damage", "expected_effects"),
    [
        ("Flame Dart", [4], 9, []),
        ("Flame Dart", [10, 2], 17, ["smoldering"]),
        ("Ice Lance", [4], 7, ["slowed"]),
        ("Snowblind", [4], 7, ["blinded"]),
        ("Zap", [4, 5], 15, []),
        ("Withering Touch", [4], 10, ["undead"]),
        ("Entice", [6, 1], 7, []),
        ("Shadow Blast", [4, 5], 12, []),
        ("Rebuke", [1], 3, []),
        ("Vicious Mockery", [2], 7, ["taunted"]),
        ("Shatter", [2, 6, 3], 11, []),
        ("Shatter", [6, 2, 3, 1], 32, []),
    ],
)
def test_single_target_damage(spell, dice, expected_damage, expected_effects):
    table = start_fight(spell)
    table.do(f"use {spell} on Ogre", *dice)
    assert 200 - table["Ogre"].hp == expected_damage
    assert list_effects(table, "Ogre") == expected_effects


def test_hearts_fire_gives_an_action_and_costs_mana_off_turn():
    table = start_fight("Heart's Fire")
    table.do("end")
    table.do("Ada: use Heart's Fire on Bo off turn")
    ada = table.get_fighter("Ada")
    assert (table.get_fighter("Bo").actions, ada.actions, ada.mana) == (4, 2, 19)


def test_ignite_needs_and_ends_smoldering():
    table = start_fight("Ignite")
    assert "smoldering" in table.expect_refusal("use Ignite on Ogre", player="Ada")
    table.do("condition Ogre smoldering")
    table.do("use Ignite on Ogre at tier 2", 2, 2, 2, 2)
    assert (table["Ogre"].hp, list_effects(table, "Ogre")) == (182, [])


def test_enchant_weapon_adds_key_and_smoldering_on_a_crit():
    table = start_fight("Enchant Weapon")
    table.do("use Enchant Weapon on Bo at tier 3")
    table.do("end")
    table.do("attack Ogre", 6, 1)
    assert (table["Ogre"].hp, list_effects(table, "Ogre")) == (187, ["smoldering"])


def test_enchant_weapon_affects_only_the_chosen_weapon():
    table = start_fight("Enchant Weapon")
    table.do("use Enchant Weapon on Ogre")
    table.do("Ada: Rock")
    advance_to_ogre(table)
    table.do("Ogre: attack Knight with Fist", 12, 1)
    assert (table["Knight"].hp, list_effects(table, "Knight")) == (187, [])


def test_electrickery_redirects_an_attack_on_a_failed_save():
    table = start_fight("Electrickery", tier=4)
    advance_to_ogre(table)
    table.do("Ogre: attack Bo")
    table.do("Ada: yes", 2, 7)
    assert (table["Bo"].hp, table["Knight"].hp, table.get_fighter("Ada").actions) == (30, 193, 0)


def test_ride_the_lightning_strikes_around_the_destination():
    table = start_fight("Ride the Lightning", tier=6, squares="a1 a2 j9 f6")
    table.do("use Ride the Lightning")
    table.do("Ada: e5", 3, 4, 20)
    assert (table["Bo"].hp, table["Knight"].hp) == (30, 166)


def test_flame_barrier_defends_and_burns_the_triggering_attacker():
    table = start_fight("Flame Barrier")
    cast_reaction(table, 9)
    assert (table["Ada"].hp, table["Ogre"].hp) == (33, 197)
    assert (list_effects(table, "Ogre"), table.get_fighter("Ada").actions) == (["smoldering"], 2)


def test_frost_shield_melts_at_the_next_turn():
    table = start_fight("Frost Shield")
    cast_reaction(table, 9, "at tier 2")
    assert (table["Ada"].hp, table.get_fighter("Ada").temp_hp) == (40, 5)
    advance_from_ogre_to_ada(table)
    assert table.get_fighter("Ada").temp_hp == 0


def test_upcast_shatter_raises_any_die_to_crit_a_hampered_target():
    table = start_fight("Shatter")
    table.do("condition Ogre slowed")
    table.do("use Shatter on Ogre at tier 3", 1, 5, 2, 3)
    assert table["Ogre"].hp == 200 - (1 + 6 + 2 + 3 + 25)


def test_cryosleep_dazes_on_a_save_and_an_ally_rouses_a_sleeper():
    table = start_fight("Cryosleep")
    table.do("use Cryosleep on Ogre, Knight", 15, 5)
    assert list_effects(table, "Ogre") == ["dazed"]
    assert "incapacitated" in list_effects(table, "Knight")
    table.do("cure Ogre dazed")
    advance_to_ogre(table)
    table.do("Ogre: use Rouse on Knight")
    assert list_effects(table, "Knight") == []


def test_a_missed_zap_charges_its_caster_for_overload():
    table = start_fight("Zap, Overload", squares="c3 a9 e5 j9")
    table.do("use Zap on Ogre", 1, 5)
    assert (table["Ada"].hp, list_effects(table, "Ada")) == (28, ["charged"])
    table.do("use Overload", 2, 3, 8)
    assert (table["Ogre"].hp, table["Knight"].hp, list_effects(table, "Ada")) == (191, 200, [])


def test_arc_lightning_jumps_to_the_nearest_creature():
    table = start_fight("Arc Lightning", squares="a1 d3 e5 k11")
    table.do("use Arc Lightning on Ogre at tier 2", 2, 3, 4)
    assert (table["Ogre"].hp, table["Bo"].hp, table["Knight"].hp) == (187, 17, 200)


def test_alacrity_charges_and_teleports_after_the_damage():
    table = start_fight("Alacrity", squares="d5 a1 e5 k11")
    cast_reaction(table, 9)
    assert (table["Ada"].hp, list_effects(table, "Ada")) == (33, ["charged"])
    table.do("Ada: d9")
    assert table.get_fighter("Ada").y == 8


def test_stormlash_depends_on_the_margin_and_on_metal():
    table = start_fight("Stormlash")
    table.do("use Stormlash on Ogre, Knight", 2, 3, 4, 9, 18, 8)
    assert (table["Ogre"].hp, table["Knight"].hp) == (187, 187)
    assert list_effects(table, "Ogre") + list_effects(table, "Knight") == ["dazed", "incapacitated"]


def test_shadow_trap_restrains_by_size_and_damages_on_escape():
    table = start_fight("Shadow Trap", squares="c3 a9 j9 f3")
    table.do("use Shadow Trap at tier 3")
    advance_to_ogre(table)
    table.do("end")
    table.do("Knight: move d3", 2, 3, 4)
    assert table["Knight"].hp == 191
    table.do("Knight: escape", 20, 5, 5)
    assert (table["Knight"].hp, list_effects(table, "Knight")) == (181, [])
    assert list_effects(table, "Ada") == []


def test_dread_visage_is_free_while_dying():
    table = start_fight("Dread Visage")
    table.do("set Ada hp 0")
    advance_to_ogre(table)
    table.do("Ogre: attack Ada", 2)
    table.do("Ada: yes", 15, 7)
    assert (table.get_fighter("Ada").mana, table["Ogre"].hp) == (20, 193)
    assert list_effects(table, "Ogre") == ["frightened"]


def test_vampiric_greed_heals_and_wounds_for_each_save():
    table = start_fight("Vampiric Greed")
    table.do("set Ada hp 5")
    table.do("use Vampiric Greed on Ogre, Knight", 1, 2, 3, 4, 15, 5)
    assert (table["Ada"].hp, table.get_fighter("Ada").wounds) == (25, 2)


def test_summoned_shadows_attack_together_on_command():
    table = start_fight("Summon Shadow", level=2)
    table.do("use Summon Shadow")
    table.do("use Summon Shadow")
    assert "fewer than 2 summoned shadow" in table.expect_refusal("use Summon Shadow", player="Ada")
    table.do("use Command Shadows on Ogre", 12, 5)
    assert table["Ogre"].hp == 183


def test_a_greater_shadow_bursts_into_five_shadows():
    table = start_fight("Greater Shadow", tier=4)
    table.do("use Greater Shadow")
    assert table.do("damage Greater Shadow 1 1").count("joins the fight") == 5


def test_rebuke_doubles_against_a_target_considered_undead():
    table = start_fight("Rebuke, Withering Touch")
    table.do("use Withering Touch on Knight", 2)
    table.do("use Rebuke on Knight", 3, 5)
    assert table["Knight"].hp == 200 - 2 - 10


def test_true_strike_gives_advantage_once():
    table = start_fight("True Strike")
    table.do("use True Strike on Bo")
    table.do("end")
    table.do("attack Ogre", 1, 4)
    assert (table["Ogre"].hp, list_effects(table, "Bo")) == (196, [])


def test_heal_upcasts_for_dice_or_targets():
    table = start_fight("Heal")
    table.do("set Bo hp 1")
    table.do("use Heal on Bo at tier 2", 2, 3)
    assert table["Bo"].hp == 9
    table.do("use Heal on Bo, Ada more targets at tier 2", 2, 3)
    assert table["Bo"].hp == 14


def test_heal_cures_a_condition_at_tier_5():
    table = start_fight("Heal", tier=5, level=10)
    table.do("condition Bo poisoned")
    table.do("use Heal on Bo at tier 5", 1, 1, 1, 1, 1)
    assert list_effects(table, "Bo") == []


def test_warding_bond_splits_an_attack():
    table = start_fight("Warding Bond")
    table.do("use Warding Bond on Bo")
    advance_to_ogre(table)
    table.do("Ogre: attack Bo", 10)
    table.do("Ada: defend")
    assert (table["Bo"].hp, table["Ada"].hp) == (25, 37)


def test_shield_of_justice_reflects_what_armor_blocks():
    table = start_fight("Shield of Justice", tier=4)
    cast_reaction(table, 9, "at tier 4")
    assert (table["Ada"].hp, table["Ogre"].hp, list_effects(table, "Ada")) == (38, 193, [])


def test_razor_wind_is_vicious_and_hits_an_adjacent_enemy():
    table = start_fight("Razor Wind")
    table.do("use Razor Wind on Ogre", 4, 1, 2)
    assert (table["Ogre"].hp, table["Knight"].hp) == (191, 191)


def test_breath_of_life_heals_a_dying_creature():
    table = start_fight("Breath of Life")
    table.do("set Bo hp 0")
    table.do("use Breath of Life on Bo")
    assert table["Bo"].hp == 1


def test_blustery_gale_deals_5_for_each_blocked_space():
    table = start_fight("Blustery Gale", squares="f3 a9 a11 k3")
    table.do("use Blustery Gale on Knight at tier 2", 2, 2, 2)
    assert (table["Knight"].hp, table.get_fighter("Knight").x) == (200 - 6 - 10, 11)


def test_barrier_of_wind_hinders_the_triggering_attack():
    table = start_fight("Barrier of Wind")
    advance_to_ogre(table)
    table.do("Ogre: attack Ada with Rock")
    table.do("Ada: at tier 3", 11, 8)
    assert table["Ada"].hp == 37


def test_fly_lets_its_target_climb():
    table = start_fight("Fly", squares="a1 a2 e5 k11")
    table.do("use Fly on Ada")
    table.do("fly up 8")
    assert table.get_fighter("Ada").height == 8


def test_pyroclasm_gives_a_smoldering_target_no_save():
    table = start_fight("Pyroclasm", tier=4)
    table.do("condition Knight smoldering")
    table.do("use Pyroclasm on Ogre, Knight", 5, 5, 20)
    assert (table["Ogre"].hp, table["Knight"].hp) == (190, 180)


def test_gangrenous_burst_skips_undamaged_creatures():
    table = start_fight("Gangrenous Burst", tier=5, squares="a1 a2 e5 f2")
    table.do("damage Knight 10")
    table.do("use Gangrenous Burst", 5, 5, 5, 2)
    assert (table["Bo"].hp, table["Ogre"].hp, table["Knight"].hp) == (30, 200, 175)


def test_updraft_repeats_the_save_until_it_succeeds():
    table = start_fight("Updraft", tier=5)
    table.do("use Updraft on Ogre", 3, 2, 4, 2, 5, 20)
    assert (table["Ogre"].hp, list_effects(table, "Ogre")) == (193, ["prone"])


def test_condemn_needs_a_crit_since_the_last_turn():
    table = start_fight("Condemn", tier=4)
    advance_to_ogre(table)
    table.do("Ogre: attack Bo", 12, 1)
    advance_from_ogre_to_ada(table)
    table.expect_refusal("use Condemn on Knight", player="Ada")
    table.do("use Condemn on Ogre")
    assert table["Ogre"].hp == 170


def test_vengeance_needs_an_ally_dropped_since_the_last_turn():
    table = start_fight("Vengeance", tier=6)
    table.do("set Bo hp 1")
    advance_to_ogre(table)
    table.do("Ogre: attack Bo", 5)
    advance_from_ogre_to_ada(table)
    table.expect_refusal("use Vengeance on Knight", player="Ada")
    table.do("use Vengeance on Ogre at tier 6", 10, 60)
    assert table["Ogre"].hp == 140
