"""Tests of Flare Fall's action points, attacks, checks and defeat against the published rules."""

from collections import Counter

import pytest
from helpers import FaceEnumerator, create_scripted_table

import fracas
from fracas.engine.roster import reset_and_start_fight
from fracas.engine.using import use_ability

SHOTGUN = "{name: Shotgun, damage: 2d4!, ap: 5, hands: 2, range: 8, type: piercing}"


def create_table(
    juno_fields="", hound_fields="", attacks=SHOTGUN, speed=3, options="", extra_heroes=()
):
    heroes = [
        f"name: Juno, vigor: 2, speed: {speed}, attacks: [{attacks}], {juno_fields}",
        *extra_heroes,
    ]
    monsters = [
        f"name: Hound, hp: 20, speed: 2, attacks: {{name: Bite, damage: 1d6}}, {hound_fields}"
    ]
    return create_scripted_table("flarefall", heroes, monsters, options=options)


def get_ap(table):
    return table["Juno"].budget["ap"]


def measure_damage(table, command, *dice):
    previous_damage = table.get_fighter("Hound").damage_taken
    table.do(command, *dice)
    return table.get_fighter("Hound").damage_taken - previous_damage


def test_ap_equal_ten_plus_speed_and_attacks_consume_ap():
    table = create_table()
    table.do("attack hound", 1, 1)
    table.do("attack hound", 1, 1)
    assert get_ap(table) == 3
    assert "too few AP" in table.expect_refusal("attack hound")


def test_ap_refill_at_end_of_turn_and_up_to_five_carry_over():
    table = create_table()
    table.do("end")
    assert (get_ap(table), table["Juno"].budget["bonus_ap"]) == (18, 5)


def test_bonus_ap_are_spent_first_and_expire():
    table = create_table(attacks="{name: Gun, damage: 1, ap: 2}, {name: Big, damage: 1, ap: 11}")
    table.do("attack hound with big")
    table.do("end")
    table.do("end")
    table.do("attack hound")
    assert (get_ap(table), table["Juno"].budget["bonus_ap"]) == (13, 0)
    table.do("attack hound with big")
    table.do("end")
    assert get_ap(table) == 15


def test_bonus_ap_are_capped_at_five():
    table = create_table("abilities: {name: Stim, ap: 0, effect: {actions: 9}, until: end of turn}")
    table.do("use stim")
    assert get_ap(table) == 18


def test_reaction_reduces_next_turn_ap():
    table = create_table("abilities: {name: Snap, when: was hit, reaction: true, ap: 7, damage: 1}")
    table.do("end")
    table.do("attack juno", 1)
    table.do("yes")
    table.do("end")
    assert get_ap(table) == 11


def test_monster_spends_actions_instead_of_ap():
    table = create_table(hound_fields="actions: 2")
    table.do("end")
    table.do("attack juno", 1)
    table.do("hack the door")
    assert "no actions left" in table.expect_refusal("attack juno")


@pytest.mark.parametrize(
    ("command", "expected_cost"),
    [("reload", 5), ("aim hound", 5), ("hack", 5), ("analyze", 3), ("improvise a jig", 3)],
)
def test_published_actions_cost_published_ap(command, expected_cost):
    table = create_table(options="usual_cost: 1")
    table.do(command)
    assert get_ap(table) == 13 - expected_cost


def test_unpublished_costs_default_to_three_and_are_configurable():
    table = create_table(options="costs: {shove: 6, lucky shot: 1}")
    table.do("brace")
    table.do("shove the hound")
    table.do("lucky shot")
    assert get_ap(table) == 3


def test_empty_two_handed_weapon_requires_and_allows_reload():
    table = create_table(attacks="{name: Musket, damage: 1, ap: 2, hands: 2, ammo: 1}")
    table.do("attack hound")
    assert "reloaded" in table.expect_refusal("attack hound")
    table.do("reload")
    table.do("attack hound")


def test_damage_dice_explode_without_explicit_suffix():
    table = create_table(attacks="{name: Gun, damage: 2d4+1, ap: 1}")
    assert measure_damage(table, "attack hound", 4, 2, 4, 3) == 14


def test_only_melee_attack_adds_vigor():
    table = create_table(
        attacks="{name: Bayonet, damage: 1d4!, melee: true}, {name: Prod, damage: 1d4!}"
    )
    assert measure_damage(table, "attack hound", 1) == 3
    assert measure_damage(table, "attack hound with prod", 1) == 1


def test_thrown_melee_weapon_adds_no_vigor_and_is_removed_from_loadout():
    table = create_table(attacks="{name: Knife, damage: 1d4, melee: true, thrown: 5}")
    assert measure_damage(table, "attack hound thrown", 2) == 2
    assert table["Juno"].budget["holding"] == []


def test_threshold_matches_published_example():
    table = create_table(hound_fields="threshold: 10")
    for amount in (6, 10, 9):
        table.do(f"damage hound {amount}")
    assert (table["Hound"].hp, table["Hound"].budget["damage_counted"]) == (18, 5)
    table.do("end")
    table.do("damage hound 9")
    assert table["Hound"].hp == 18


def test_option_accumulates_damage_per_round():
    table = create_table(options="damage_adds_up_all_round: true")
    table.do("damage hound 3")
    table.do("end")
    table.do("damage hound 3")
    assert table["Hound"].hp == 19


def test_lose_command_removes_temporary_hp_first():
    table = create_table()
    table.do("temp hound 2")
    table.do("lose hound 3")
    assert (table["Hound"].hp, table["Hound"].temp_hp) == (19, 0)


@pytest.mark.parametrize(
    ("threshold", "expected_means"),
    [(5, (0.8744, 2.2640, 3.6020)), (10, (0.2, 0.8705, 1.5571)), (15, (0.0474, 0.3631, 0.8767))],
)
def test_mean_hp_loss_per_shotgun_attack_is_exact(threshold, expected_means):
    fight = fracas.loads(f"""
        rules: flarefall
        heroes: [{{name: Juno, vigor: 0, attacks: [{SHOTGUN}]}}]
        monsters: [{{name: Hound, hp: 999, threshold: {threshold}}}]
    """).create_fight()
    juno, hound = fight.fighters

    def fire_shotgun(roller):
        reset_and_start_fight(fight)
        fight.roller = roller
        hound.damage_period, hound.accumulated_damage = fight.turn, accumulated_damage
        use_ability(fight, juno, juno.attacks[0], hound.alone)
        return 999 - hound.hp, hound.accumulated_damage

    transitions = {}
    for accumulated_damage in range(threshold):
        transitions[accumulated_damage] = list(FaceEnumerator().enumerate_outcomes(fire_shotgun))
    distribution, mean_hp_loss = {0: 1.0}, 0.0
    for expected_mean in expected_means:
        next_distribution = Counter()
        for accumulated_damage, state_probability in distribution.items():
            for probability, (hp, remainder) in transitions[accumulated_damage]:
                mean_hp_loss += state_probability * probability * hp
                next_distribution[remainder] += state_probability * probability
        distribution = next_distribution
        assert mean_hp_loss == pytest.approx(expected_mean, abs=6e-5)


def test_advantage_keeps_highest_total_including_explosions():
    assert measure_damage(create_table(), "attack hound with advantage", 3, 3, 4, 1, 2) == 7


def test_three_advantages_and_two_disadvantages_keep_best_of_two():
    command = "attack hound with advantage 3 with disadvantage 2"
    assert measure_damage(create_table(), command, 1, 1, 2, 2) == 4


def test_advantage_is_capped_at_best_of_three():
    assert measure_damage(create_table(), "attack hound with advantage 5", 1, 1, 2, 2, 3, 3) == 6


@pytest.mark.parametrize(
    ("defense_field", "dice", "expected_damage"),
    [("resist", (3, 3, 1, 1), 2), ("vulnerable", (1, 1, 3, 3), 6), ("immune", (3, 3), 0)],
)
def test_damage_type_defense_modifies_roll(defense_field, dice, expected_damage):
    table = create_table(hound_fields=f"{defense_field}: piercing")
    assert measure_damage(table, "attack hound", *dice) == expected_damage


def test_resistance_applies_to_recurring_damage():
    burn_fields = "abilities: {name: Burn, effect: {damage_each_round: 1d6, type: fire}}"
    table = create_table(burn_fields, "resist: fire")
    table.do("use burn on hound")
    assert measure_damage(table, "end", 5, 2) == 2


def test_long_range_shot_has_disadvantage():
    assert measure_damage(create_table(), "attack hound at long range", 3, 3, 1, 2) == 3


def test_area_attack_shares_rolls_among_targets():
    bomb = "{name: Bomb, damage: 1d6, type: fire, area: {shape: sphere, radius: 3}}"
    table = create_table(attacks=bomb, extra_heroes=["name: Bo, vigor: 0, resist: fire"])
    table.do("attack hound, Bo", 5, 2)
    assert (table.get_fighter("Hound").damage_taken, table.get_fighter("Bo").damage_taken) == (5, 2)


@pytest.mark.parametrize(("cover", "expected_damage"), [("light", 4), ("heavy", 1)])
def test_cover_absorbs_first_damage_of_ranged_attacks_only(cover, expected_damage):
    table = create_table(hound_fields=f"conditions: {cover} cover")
    assert measure_damage(table, "attack hound with unarmed", 1) == 3
    assert measure_damage(table, "attack hound", 3, 3) == expected_damage
    assert measure_damage(table, "attack hound", 3, 3) == 6


def test_aim_gives_advantage_on_target_while_concentrating():
    table = create_table(extra_heroes=["name: Bo, vigor: 0"])
    table.do("aim hound")
    assert measure_damage(table, "attack hound", 1, 1, 2, 3) == 5
    table.do("attack Bo with unarmed", 1)
    table.do("lose Juno 5")
    assert "aiming" not in table["Juno"].conditions


def test_called_shot_requires_successful_technique_check():
    table = create_table("technique: 4")
    assert measure_damage(table, "attack hound at legs", 3) == 0
    assert measure_damage(table, "attack hound at legs", 4, 1, 1) == 2
    assert (get_ap(table), table["Hound"].conditions) == (3, ["hit in the legs"])


def test_failed_called_shot_names_its_target_and_weapon():
    assert "Juno misses Hound with " in create_table("technique: 4").do("attack hound at legs", 3)


def test_arm_shot_gives_disadvantage_and_head_shot_adds_critical():
    table = create_table("technique: 4")
    assert measure_damage(table, "attack hound at head", 8, 1, 1) == 6
    table.do("attack hound at arms", 6, 1, 1)
    table.do("end")
    assert "for 2" in table.do("attack juno", 5, 2)


def test_unmet_requirement_gives_disadvantage_on_rolled_action():
    assert measure_damage(create_table("technique: 3"), "attack hound at legs", 12, 4) == 0


def test_unmet_requirement_forces_check_and_failure_spends_ap():
    table = create_table(
        "technique: 1, abilities: {name: Patch, heal: 1, ap: 2, needs: {technique: 3}}"
    )
    table.do("lose Juno 2")
    table.do("use patch", 8)
    assert (table["Juno"].hp, get_ap(table)) == (3, 11)
    table.do("use patch", 9)
    assert table["Juno"].hp == 4


def test_successful_sidestep_gives_attack_disadvantage():
    table = create_table(speed=5)
    table.do("end")
    table.do("attack juno")
    assert "for 1" in table.do("sidestep", 3, 5, 1)
    assert get_ap(table) == 17


def test_announced_attack_has_advantage_on_next_turn_only():
    table = create_table(hound_fields="count: 2")
    table.do("end")
    table.do("announce bite")
    table.do("attack juno", 1)
    table.do("end")
    assert "one enemy at a time" in table.expect_refusal("announce bite")
    assert table.table.show("Juno")["Hound 1"].plans == ["Bite, on its next turn"]
    table.do("end")
    table.do("end")
    assert "for 3" in table.do("attack juno", 1, 3)


@pytest.mark.parametrize(("difficulty", "min_face"), [("easy", 6), ("medium", 8), ("hard", 10)])
def test_check_adds_attribute_to_d12(difficulty, min_face):
    table = create_table()
    assert "success" in table.do(f"check vigor {difficulty}", min_face)
    assert "failure" in table.do(f"check vigor {difficulty}", min_face - 1)


def test_only_hero_rolls_in_contest():
    table = create_table(hound_fields="vigor: 3")
    assert "Juno wins" in table.do("contest vigor against hound", 7)
    assert "Hound wins" in table.do("Hound: contest vigor against juno", 6)


def test_low_roll_offers_luck_coin_flip():
    table = create_table("luck: 3")
    table.do("check vigor easy", 4)
    assert not table.open_questions
    table.do("check vigor easy", 3)
    assert "barely succeeds" in table.do("push", 2)
    table.do("check vigor easy", 1)
    assert "fumbles" in table.do("push", 1)


def test_dazed_halves_ap_and_stunned_removes_all():
    table = create_table()
    table.do("condition Juno dazed")
    assert get_ap(table) == 6
    table.do("condition Juno stunned")
    assert get_ap(table) == 0


def test_hero_hp_equal_three_plus_vigor_minus_wounds():
    assert create_table("wounds: 1")["Juno"].max_hp == 4


def test_downed_hero_has_one_action_per_turn_until_healed():
    table = create_table(extra_heroes=["name: Bo, vigor: 0"])
    table.do("lose Juno 5")
    table.do("attack hound", 1, 1)
    assert "one action a turn" in table.expect_refusal("attack hound")
    table.do("heal Juno 1")
    table.do("attack hound", 1, 1)


def test_hp_loss_below_zero_adds_wounds_and_lowers_max_hp():
    table = create_table(extra_heroes=["name: Bo, vigor: 0"])
    table.do("lose Juno 6")
    table.do("damage Juno 12")
    assert (table["Juno"].budget["wounds"], table["Juno"].max_hp) == (3, 2)


def test_side_loses_when_all_are_downed_unless_option_is_set():
    for options, is_over in (("", True), ("downed_heroes_hold_out: true", False)):
        table = create_table(options=options)
        table.do("lose Juno 5")
        assert table.view.over is is_over


def test_hero_with_zero_max_hp_chooses_fate_once():
    table = create_table(extra_heroes=["name: Bo, vigor: 0", "name: Cy, vigor: 0"])
    assert "wounds took it out" in table.expect_refusal("fate death")
    table.do("lose Juno, Bo 10")
    assert measure_damage(table, "Juno: fate death hound", 3, 3) == 6
    assert "chosen once" in table.expect_refusal("Juno: fate death hound")
    assert "away for 3 complete rests" in table.do("Bo: fate absence", 3)


def test_simulation_reports_wounds_and_bots_equip_weapons():
    results = fracas.simulate(
        fracas.loads(f"""
            rules: flarefall
            heroes: [{{name: Juno, vigor: 0, surprised: true, attacks: [{SHOTGUN}]}}]
            monsters: [{{name: Hound, hp: 99, attacks: {{name: Bite, damage: 10}}}}]
        """),
        fights=20,
    )
    juno = results.combatants[0]
    assert (juno.means, results.attacks_per_fight) == ({"wounds": 1}, 5)
