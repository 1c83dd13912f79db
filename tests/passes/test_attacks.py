"""Attacks and related actions in `passes`, and the rules that it takes from the 5e SRD."""

import pytest
from helpers import create_scripted_table

SWORD = "{name: Sword, bonus: 4, damage: 1d8+1, type: slashing}"
LIGHT_WEAPONS = "{name: Dagger, bonus: 4}, {name: Sickle, bonus: 4}"


def create_table(ada_fields="", orc_fields="", weapons=SWORD, options="", ada_initiative=15):
    """Create a fight whose turn order is Ada, Bo, Orc."""
    club = "attacks: {name: Club, bonus: 0, damage: 1d6}"
    heroes = [
        f"name: Ada, hp: 30, ac: 10, attacks: [{weapons}], {ada_fields}",
        f"name: Bo, hp: 10, ac: 10, {club}",
    ]
    monsters = [f"name: Orc, hp: 40, ac: 14, {club}, {orc_fields}"]
    return create_scripted_table("passes", heroes, monsters, ada_initiative, 10, 5, options=options)


def advance_to_orc_turn(table):
    table.do("end")
    table.do("end")


def test_total_equal_to_ac_hits_and_damage_adds_both_modifiers():
    table = create_table("extra_attacks: 1")
    table.do("attack orc", 9)
    table.do("attack orc", 10, 3)
    assert table["Orc"].hp == 32
    assert "no action left" in table.expect_refusal("attack orc")


def test_bonus_to_damage_option_excludes_attack_bonus():
    table = create_table(options="bonus_to_damage: no")
    table.do("attack orc", 10, 3)
    assert table["Orc"].hp == 36


def test_spell_attack_adds_no_modifier_to_damage():
    table = create_table(weapons="{name: Ray, spell: true, bonus: 4, damage: 1d8}")
    table.do("attack orc", 10, 3)
    assert table["Orc"].hp == 37


def test_natural_1_misses_and_damage_is_clamped_to_zero():
    table = create_table("extra_attacks: 1", weapons="{name: Pin, bonus: 14, damage: 1d4 + -30}")
    assert "misses" in table.do("attack orc", 1)
    table.do("attack orc", 2, 4)
    assert table["Orc"].hp == 40


@pytest.mark.parametrize(
    ("options", "dice", "expected_hp"), [("", (3, 4), 28), ("criticals: no", (3,), 32)]
)
def test_natural_20_doubles_dice_but_not_modifiers(options, dice, expected_hp):
    table = create_table(options=options)
    table.do("attack orc", 20, *dice)
    assert table["Orc"].hp == expected_hp


@pytest.mark.parametrize(
    ("sheet", "expected_damage"),
    [("resist: slashing", 3), ("vulnerable: slashing", 14), ("resist: all, vulnerable: all", 6)],
)
def test_resistance_halves_before_vulnerability_doubles(sheet, expected_damage):
    table = create_table(orc_fields=sheet)
    table.do("attack orc", 10, 2)
    assert table["Orc"].hp == 40 - expected_damage


def test_unarmed_strike_deals_1_plus_strength():
    table = create_table("str: 16")
    table.do("attack orc with unarmed", 11)
    assert table["Orc"].hp == 36


def test_long_range_attack_has_disadvantage():
    table = create_table(weapons="{name: Shortbow, bonus: 4}")
    assert "misses" in table.do("attack orc at long range", 19, 2)


def test_dodge_imposes_disadvantage_on_visible_attackers():
    table = create_table()
    table.do("dodge")
    advance_to_orc_turn(table)
    assert "misses" in table.do("attack ada", 19, 2)
    table.table.undo()
    table.do("condition Orc invisible")
    assert "hits" in table.do("attack ada", 2, 19, 1)


def test_dodge_grants_advantage_only_on_dexterity_saves_against_damage():
    blast_ability = "{name: Blast, cost: free, damage: 4, save: dex, dc: 12}"
    trip_ability = "{name: Trip, save: dex, dc: 12, condition: prone}"
    table = create_table(orc_fields=f"abilities: [{blast_ability}, {trip_ability}]")
    table.do("dodge")
    advance_to_orc_turn(table)
    table.do("use blast on ada", 2, 12)
    table.do("use trip on ada", 2)
    assert (table["Ada"].hp, table["Ada"].conditions) == (30, ["dodging", "prone"])


@pytest.mark.parametrize("condition", ["incapacitated", "restrained"])
def test_dodge_ends_when_incapacitated_or_immobilized(condition):
    table = create_table()
    table.do("dodge")
    table.do(f"condition Ada {condition}")
    assert table["Ada"].conditions == [condition]


@pytest.mark.parametrize(
    ("options", "expected_condition_count"), [("", 0), ("dodge_and_help_last_a_round: yes", 1)]
)
def test_dodge_ends_at_next_pass_turn_by_default(options, expected_condition_count):
    table = create_table("initiative: 5", options=options, ada_initiative=20)
    table.do("dodge")
    advance_to_orc_turn(table)
    table.do("end")
    assert len(table["Ada"].conditions) == expected_condition_count


def test_help_grants_advantage_on_next_check_except_initiative():
    table = create_table()
    table.do("help Bo")
    advance_to_orc_turn(table)
    table.do("end", 5, 15, 1)
    assert "is 17" in table.do("Bo: check str", 3, 17)
    table.do("Bo: check str", 3)


def test_help_against_enemy_applies_to_first_attack_before_helper_turn():
    table = create_table()
    table.do("help Bo against orc")
    table.do("end")
    assert "hits" in table.do("attack orc", 2, 19, 1)
    assert table["Bo"].conditions == []
    table.table.undo()
    table.do("end")
    table.do("end", 15, 10, 5)
    assert table["Bo"].conditions == []


def test_hide_is_opposed_by_intelligence_and_observer_wins_tie():
    table = create_table("dex: 14", "int: 12, wis: 20")
    table.do("hide", 10, 11)
    assert table["Ada"].conditions == []
    table.table.undo()
    table.do("hide", 10, 10)
    assert table["Ada"].conditions == ["hiding"]


def test_search_costs_action_and_reveals_hidden_creature():
    table = create_table()
    table.do("hide", 10, 2)
    advance_to_orc_turn(table)
    assert "spots Ada" in table.do("search", 10)
    assert table["Orc"].budget["actions"] == 0


def test_hiding_imposes_disadvantage_and_grants_advantage_once():
    table = create_table("extra_attacks: 1")
    table.do("hide", 10, 2)
    advance_to_orc_turn(table)
    assert "misses" in table.do("attack ada", 19, 2)
    table.do("end", 15, 10, 5)
    assert "misses" in table.do("attack orc", 2, 3)
    table.do("attack orc", 2)


@pytest.mark.parametrize("command", ["cast glow", "reveal Ada"])
def test_casting_or_reveal_ends_hiding(command):
    table = create_table("abilities: {name: Glow, spell: true, cost: bonus action, temp_hp: 1}")
    table.do("hide", 10, 2)
    table.do(command)
    assert table["Ada"].conditions == []


def test_mutual_invisibility_cancels_advantage():
    create_table("conditions: invisible", "conditions: invisible").do("attack orc", 2)


def test_off_hand_attack_is_bonus_action_without_modifier_after_main_hand():
    table = create_table(weapons=LIGHT_WEAPONS)
    assert "follows an attack" in table.expect_refusal("offhand orc")
    table.do("attack orc", 10, 1)
    assert "misses" in table.do("offhand orc", 13)
    table.table.undo()
    table.do("offhand Bo", 10, 3)
    assert (table["Bo"].hp, table["Ada"].budget["bonus_action"]) == (7, False)


def test_dual_wielding_requires_two_light_weapons():
    table = create_table(weapons=f"{{name: Dagger, bonus: 4}}, {SWORD}")
    table.do("attack orc", 2)
    assert "two light weapons" in table.expect_refusal("offhand orc")
    assert "light melee weapon" in table.expect_refusal("offhand orc with sword")


def test_off_hand_bonus_to_hit_option_keeps_attack_bonus():
    table = create_table(weapons=LIGHT_WEAPONS, options="off_hand_bonus_to_hit: yes")
    table.do("attack orc", 2)
    table.do("offhand orc", 10, 3)
    assert table["Orc"].hp == 37


def test_grapple_attack_total_is_escape_dc():
    table = create_table(orc_fields="str: 14, dex: 8")
    table.do("grapple orc", 12)
    assert (table["Orc"].hp, table["Orc"].conditions) == (40, ["grappled"])
    advance_to_orc_turn(table)
    assert "only try to break free" in table.expect_refusal("attack ada")
    assert "speed is 0" in table.expect_refusal("move away")
    table.do("escape", 13)
    assert table["Orc"].conditions == ["grappled"]
    table.table.undo()
    table.do("escape", 14)
    assert table["Orc"].conditions == []


@pytest.mark.parametrize("command", ["let go", "move away", "condition Ada stunned"])
def test_grapple_ends_when_grappler_releases_moves_or_is_stunned(command):
    table = create_table()
    table.do("grapple orc", 12)
    table.do(command)
    assert table["Orc"].conditions == []


def test_grappled_may_act_option_allows_attack():
    table = create_table(options="grappled_may_act: yes")
    table.do("grapple orc", 12)
    advance_to_orc_turn(table)
    table.do("attack ada", 2)


@pytest.mark.parametrize(
    ("weapons", "min_successful_roll", "expected_damage"), [(SWORD, 12, 8), (LIGHT_WEAPONS, 10, 7)]
)
def test_throw_targets_ac_plus_2_unless_light_and_deals_normal_damage(
    weapons, min_successful_roll, expected_damage
):
    table = create_table(weapons=weapons)
    assert "misses" in table.do("throw orc", min_successful_roll - 1)
    table.table.undo()
    table.do("throw orc", min_successful_roll, 3)
    assert table["Orc"].hp == 40 - expected_damage


def test_any_creature_can_pick_up_thrown_weapon():
    table = create_table("extra_attacks: 1")
    table.do("throw orc", 2)
    assert "must be picked up" in table.expect_refusal("attack orc")
    advance_to_orc_turn(table)
    table.do("pick up sword")
    table.do("attack ada with sword", 10, 8)
    assert table["Ada"].hp == 21
    assert "no thrown weapon" in table.expect_refusal("Ada: pick up sword")


def test_melee_hit_on_helpless_target_is_critical():
    table = create_table(orc_fields="conditions: paralyzed")
    assert "critically" in table.do("attack orc", 2, 10, 1, 1)


def test_dying_hero_rolls_death_saves_until_stable():
    table = create_table()
    table.do("damage Bo 10")
    table.do("end", 10)
    for _ in range(2):
        table.do("end", 15, 10, 5)
        table.do("end", 19)
    assert "stable" in table["Bo"].conditions


def test_death_save_1_fails_twice_damage_fails_once_and_20_revives():
    table = create_table()
    table.do("damage Bo 10")
    table.do("end", 20)
    assert (table["Bo"].hp, table.acting) == (1, ["Bo"])
    table.table.undo()
    table.do("end", 1)
    table.do("damage Bo 1")
    assert table["Bo"].conditions == ["dead"]


def test_death_save_is_rolled_once_per_round():
    table = create_table("initiative: 5", ada_initiative=20)
    table.do("damage Ada 30")
    table.do("end")
    table.do("end", 5, 1, 10, 15)
    assert table["Ada"].budget["death_saves_failed"] == 1


@pytest.mark.parametrize(("options", "damage"), [("", 20), ("death_saves: no", 10)])
def test_massive_damage_or_disabled_death_saves_kill_instantly(options, damage):
    table = create_table(options=options)
    table.do(f"damage Bo {damage}")
    assert table["Bo"].conditions == ["dead"]


def test_first_aid_stabilises_with_medicine_check():
    table = create_table()
    table.do("damage Bo 10")
    table.do("stabilise Bo", 10)
    assert "stable" in table["Bo"].conditions


@pytest.mark.parametrize(("damage", "min_successful_roll"), [(4, 10), (26, 13)])
def test_damage_triggers_concentration_save(damage, min_successful_roll):
    table = create_table("abilities: {name: Ward, concentration: true, effect: {defense: 1}}")
    table.do("use ward")
    table.do(f"damage Ada {damage}", min_successful_roll)
    table.table.undo()
    table.do(f"damage Ada {damage}", min_successful_roll - 1)
    assert table["Ada"].conditions == []


def test_fall_deals_d6_per_10_feet_up_to_20_dice():
    table = create_table()
    table.do("fall Ada 25", 3, 4)
    table.do("fall Orc 500", *[1] * 20)
    assert (table["Ada"].hp, table["Ada"].conditions, table["Orc"].hp) == (23, ["prone"], 20)


def test_exhaustion_penalties_accumulate_by_level():
    table = create_table()
    table.do("condition Ada exhaustion")
    table.do("check str", 19, 2)
    for _ in range(3):
        table.do("condition Ada exhaustion")
    assert (table["Ada"].max_hp, table["Ada"].budget["movement"]) == (15, 15)
    table.do("condition Ada exhaustion")
    table.do("condition Ada exhaustion")
    assert table["Ada"].conditions == ["dead"]
