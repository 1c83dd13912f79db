"""The Shadowmancer's features, for a hero with INT 3 and DEX 1."""

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: nimble
{map}
heroes:
  - {{name: Ada, class: shadowmancer, level: {level}, int: 3, dex: 1, str: 0, hp: 40,
     features: [class, {features}] {at[0]}}}
monsters:
  - {{name: Ogre, hp: 200, vulnerable: fire, attacks: {{name: Fist, damage: 1d12}} {at[1]}}}
"""


def start_fight(features, level=4, squares=""):
    positions = [f", at: {square}" for square in squares.split()] or [""] * 2
    grid = "map: {size: 20x5}" if squares else ""
    return Scripted(ENCOUNTER.format(features=features, level=level, map=grid, at=positions), 20)


def summon_and_command(table, *dice):
    table.do("use Summon Shadow")
    return table.do("use Command Shadows on Ogre", *dice)


def list_effects(table, name):
    return [active.effect.name for active in table.get_fighter(name).effects]


def test_pilfered_power_casts_at_the_highest_tier_and_then_costs_half_the_hp():
    table = start_fight("Abyssal Depths", level=7)
    table.do("set Ada actions 4")
    table.do("use Shatter on Ogre", 2, 2, 2)
    assert (table["Ogre"].hp, table["Ada"].hp) == (193, 40)
    table.do("use Shatter on Ogre", 2, 2, 2, 2)
    assert table["Ada"].hp == 20


def test_greedy_pact_limits_the_damage_on_a_save():
    table = start_fight("Abyssal Depths", level=12)
    table.do("set Ada actions 4")
    table.do("use Shadow Trap")
    table.do("use Shadow Trap", 12)
    assert table["Ada"].hp == 30


def test_crimson_shadows_deal_fire_and_smolder_on_their_highest_face():
    table = start_fight("Red Dragon", level=3)
    table.do("use Fire Shadows")
    summon_and_command(table, 12)
    assert (table["Ogre"].hp, list_effects(table, "Ogre")) == (176, ["smoldering"])


def test_a_nightfrost_crit_gives_temp_hp():
    table = start_fight("Abyssal Depths", level=3)
    table.do("use Shadow Blast on Ogre cold", 12, 1)
    assert (table["Ogre"].hp, table.get_fighter("Ada").temp_hp) == (184, 6)


def test_armor_of_shadows_subtracts_the_minion_count():
    table = start_fight("Armor of Shadows")
    for command in ("use Summon Shadow", "use Summon Shadow", "end"):
        table.do(command)
    table.do("damage Ada 7")
    assert table["Ada"].hp == 35


def test_swarming_shadows_adds_a_minion():
    assert "Shadow 2 joins" in summon_and_command(start_fight("Swarming Shadows"), 12)


def test_hungering_shadows_spares_a_use_of_pilfered_power():
    table = start_fight("Hungering Shadows")
    summon_and_command(table, 12)
    table.do("set Ada actions 4")
    table.do("use Shadow Trap")
    table.do("use Shadow Trap")
    assert table["Ada"].hp == 40
    table.do("set Ada actions 2")
    table.do("use Shadow Trap")
    assert table["Ada"].hp == 20


def test_shadow_magus_minions_roll_a_d10():
    table = start_fight("Shadow Magus")
    table.do("use Summon Shadow")
    claw = table.get_fighter("Shadow 1").attacks[-1]
    assert (claw.dice_sides, claw.reach) == (10, 5)


def test_shadow_rush_deals_the_maximum_and_kills_the_minion():
    table = start_fight("Shadow Rush")
    table.do("set Ada actions 4")
    for _ in range(3):
        table.do("use Summon Shadow")
    table.do("use Command Shadows on Ogre rush x2", 1, 2, 3)
    assert table["Ogre"].hp == 200 - 12 - 12 - 3
    survivors = [table.get_fighter(f"Shadow {number}").is_in_fight() for number in (1, 2, 3)]
    assert survivors == [False, False, True]


def test_vengeful_blast_answers_a_minions_death():
    table = start_fight("Vengeful Blast")
    table.do("use Summon Shadow")
    table.do("end")
    table.do("Ogre: attack Shadow 1", 5)
    table.do("Ada: yes", 6)
    assert table["Ogre"].hp == 191


def test_shadow_spear_has_range_16_and_advantage_on_a_prone_target():
    table = start_fight("Shadow Spear", squares="a1 q1")
    table.do("condition Ogre prone")
    table.do("use Shadow Blast on Ogre", 2, 7)
    assert table["Ogre"].hp == 190


def test_repelling_blast_pushes():
    table = start_fight("Repelling Blast", squares="a1 d1")
    table.do("use Shadow Blast on Ogre", 7)
    table.do("Ada: 2 spaces")
    assert table.get_fighter("Ogre").x == 5


def test_shadow_warp_needs_necrotic_damage_this_turn():
    table = start_fight("Shadow Warp", squares="a1 d1")
    table.expect_refusal("use Shadow Warp on Ogre", player="Ada")
    table.do("use Shadow Blast on Ogre", 7)
    table.do("use Shadow Warp on Ogre")
    assert (table.get_fighter("Ada").x, table.get_fighter("Ogre").x) == (3, 0)


def test_one_with_shadows_ends_with_an_attack():
    table = start_fight("One with Shadows")
    table.do("use One with Shadows")
    table.do("use Shadow Blast on Ogre", 2, 7)
    assert (table["Ogre"].hp, list_effects(table, "Ada")) == (190, [])


def test_fiendish_boon_costs_a_hit_die():
    assert start_fight("Fiendish Boon").get_fighter("Ada").max_hit_dice == 3


def test_bonescythe_adds_dex_to_each_die_and_shatters():
    table = start_fight("Reaver", level=1)
    table.do("use Bonescythe")
    table.do("attack Ogre with Scythe", 12, 2, 3)
    assert (table["Ogre"].hp, list_effects(table, "Ada")) == (200 - 17 - 3, [])


def test_shadow_exploit_costs_one_more_minion_each_time():
    table = start_fight("Reaver", level=3)
    table.do("set Ada actions 6")
    for command in ("use Summon Shadow", "use Summon Shadow", "use Shadow Trap"):
        table.do(command)
    assert "too little summons" in table.expect_refusal("use Shadow Trap", player="Ada")


def test_martyr_spawn_prevents_all_damage():
    table = start_fight("Reaver", level=3)
    table.do("use Summon Shadow")
    table.do("end")
    table.do("Ogre: attack Ada", 11)
    table.do("Ada: defend")
    table.do("Ada: yes")
    assert (table["Ada"].hp, table.get_fighter("Shadow 1").is_in_fight()) == (40, False)


def test_pyroclasm_before_its_tier_includes_its_caster():
    table = start_fight("Red Dragon", level=7)
    table.do("use Pyroclasm on Ogre", 5, 5, 2, 2, 19)
    assert (table["Ogre"].hp, table["Ada"].hp) == (160, 30)


def test_reap_summons_a_minion_on_a_crit():
    table = start_fight("Reaver", level=7)
    table.do("use Bonescythe")
    assert "Shadow 1 joins" in table.do("attack Ogre with Scythe", 12, 2, 2, 3)


def test_glacial_resilience_gives_temp_hp_when_attacked():
    table = start_fight("Abyssal Depths", level=11)
    table.do("end")
    table.do("Ogre: attack Ada", 8)
    table.do("Ada: Glacial Resilience")
    assert table.get_fighter("Ada").temp_hp == 102


def test_level_20_minions_come_in_pairs_and_survive_less_than_12_damage():
    table = start_fight("Abyssal Depths", level=20)
    table.do("use Summon Shadow")
    table.do("end")
    table.do("Ogre: attack Shadow 2", 12, 11)
    assert table.get_fighter("Shadow 2").is_in_fight()
