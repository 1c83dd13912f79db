"""Tests of Nimble's attacks, reactions, saves and Dying against the published rules."""

import pytest
from helpers import FaceEnumerator, create_scripted_table, get_validation_errors

import fracas
from fracas.engine.effects import apply_effect
from fracas.engine.roster import reset_and_start_fight
from fracas.engine.using import use_ability


def create_table(
    damage="1d6+2", ayla_fields="", orc_fields="", options="", weapon_fields="", claw_damage="1d8"
):
    """Start a fight in the order Ayla, Bo, Orc. Both heroes have three actions."""
    blade = f"{{name: Blade, damage: {damage}, {weapon_fields}}}"
    heroes = [
        f"name: Ayla, hp: 20, attacks: {blade}, {ayla_fields}",
        "name: Bo, hp: 20, armor: 3, attacks: {name: Axe, damage: 1d10}",
    ]
    monsters = [f"name: Orc, hp: 99, attacks: {{name: Claw, damage: {claw_damage}}}, {orc_fields}"]
    return create_scripted_table("nimble", heroes, monsters, 20, 20, options=options)


def measure_damage(table, command, *dice, target_name="Orc"):
    previous_damage = table.get_fighter(target_name).damage_taken
    table.do(command, *dice)
    return table.get_fighter(target_name).damage_taken - previous_damage


def advance_to_orc_turn(table):
    table.do("end")
    table.do("end")


@pytest.mark.parametrize(
    ("damage", "net_advantage", "armor", "miss_probability", "crit_probability", "expected_mean"),
    [
        ("1d6+2", 0, "none", 1 / 6, 1 / 6, 5.7),
        ("1d6+2", -1, "none", 11 / 36, 1 / 36, 3.7278),
        ("1d6+2", -2, "none", 91 / 216, 1 / 216, 2.7972),
        ("1d8+3", 0, "none", 1 / 8, 1 / 8, 7.6429),
        ("1d8+3", 0, "medium", 1 / 8, 1 / 8, 5.3929),
        ("1d8+3", 0, "heavy", 1 / 8, 1 / 8, 3.8929),
        ("2d6+2", 0, "none", 6 / 36, 6 / 36, 8.6167),
        ("2d6+2", 1, "none", 6 / 216, 56 / 216, 11.3667),
        ("2d6+2", -2, "none", 446 / 1296, 6 / 1296, 4.9091),
    ],
)
def test_attack_probabilities_and_mean_damage_are_exact(
    damage, net_advantage, armor, miss_probability, crit_probability, expected_mean
):
    encounter = fracas.loads(f"""
        rules: nimble
        heroes:
          - name: A
            attacks: {{name: Blade, damage: {damage}}}
            abilities: {{name: Mark, when: crit, temp_hp: 1}}
        monsters: [{{name: B, hp: 9999, armor: {armor}}}]
    """)
    fight = encounter.create_fight()
    hero, monster = fight.fighters

    def run_attack(roller):
        fight.roller = type(roller)(0)
        reset_and_start_fight(fight)
        hero.turn_attack_count = max(0, -net_advantage)
        if net_advantage > 0:
            apply_effect(fight, hero, encounter.game.conditions["invisible"], source=None)
        fight.roller = roller
        use_ability(fight, hero, hero.attacks[0], monster.alone)
        return monster.damage_taken, hero.temp_hp

    outcomes = list(FaceEnumerator().enumerate_outcomes(run_attack, min_probability=1e-10))
    actual_miss = sum(probability for probability, (amount, _) in outcomes if not amount)
    actual_crit = sum(probability for probability, (_, is_critical) in outcomes if is_critical)
    actual_mean = sum(probability * amount for probability, (amount, _) in outcomes)
    assert actual_miss == pytest.approx(miss_probability)
    assert actual_crit == pytest.approx(crit_probability)
    assert actual_mean == pytest.approx(expected_mean, abs=6e-5)


@pytest.mark.parametrize(
    ("damage", "modifier_text", "dice", "expected_damage"),
    [
        ("1d6+2", "", (6, 1), 9),
        ("1d6+2", "", (6, 6, 3), 17),
        ("2d6", "", (1, 6), 0),
        ("2d6", "", (2, 6), 8),
        ("2d6", "with advantage", (1, 2, 6), 8),
        ("2d6", "with disadvantage 2", (4, 1, 4, 4), 0),
        ("2d6", "with disadvantage", (6, 3, 6), 9),
        ("1d6", "with advantage 2 with disadvantage", (2, 5), 5),
        ("1d6+1d4", "", (3, 4), 7),
        ("d66", "", (1, 6), 16),
        ("d66", "with advantage", (3, 1, 6), 36),
    ],
)
def test_primary_die_determines_outcome(damage, modifier_text, dice, expected_damage):
    table = create_table(damage)
    assert measure_damage(table, f"attack orc {modifier_text}", *dice) == expected_damage


def test_rush_penalty_applies_to_heroes_only():
    table = create_table(orc_fields="actions: 2")
    assert measure_damage(table, "attack orc", 5) == 7
    assert measure_damage(table, "attack orc", 5, 4) == 6
    assert measure_damage(table, "attack orc", 5, 4, 3) == 5
    advance_to_orc_turn(table)
    table.do("attack ayla", 1)
    table.do("attack ayla", 1)


def test_rushed_save_attack_gives_target_advantage():
    table = create_table(ayla_fields="dc: 12, abilities: {name: Hex, save: wil, condition: slowed}")
    table.do("attack orc", 1)
    table.do("use hex on orc", 2, 12)
    assert table["Orc"].conditions == []


def test_multi_target_attack_rolls_once_without_miss_crit_or_target_modifiers():
    table = create_table(
        ayla_fields="abilities: {name: Wave, targets: all, damage: 2d6}", orc_fields="count: 2"
    )
    table.do("condition Orc 1 restrained")
    table.do("use wave", 1, 6)
    assert (table["Orc 1"].hp, table["Orc 2"].hp) == (92, 92)


def test_vicious_crit_adds_non_exploding_die():
    assert measure_damage(create_table(weapon_fields="vicious: true"), "attack orc", 6, 2, 6) == 16


def test_unproficient_attack_cannot_crit():
    assert measure_damage(create_table(weapon_fields="proficient: false"), "attack orc", 6) == 8


def test_dual_wielding_gives_advantage_once_per_round():
    table = create_table(ayla_fields="dual_wield: true")
    assert measure_damage(table, "attack orc dual wielding", 1, 5) == 7
    assert "one attack a round" in table.expect_refusal("attack orc dual wielding")


@pytest.mark.parametrize(
    ("damage", "orc_fields", "dice", "expected_damage"),
    [
        ("1d8+3", "armor: medium", (5,), 5),
        ("1d8+3", "armor: heavy", (5,), 3),
        ("1d8-2", "armor: heavy", (5,), 1),
        ("1d8+3", "armor: heavy", (8, 1), 12),
        ("1d8+3", "vulnerable: fire", (5,), 16),
        ("1d8+3", "vulnerable: fire, armor: heavy", (5,), 8),
        ("1d8+3", "resist: fire", (4,), 4),
        ("7", "armor: medium", (), 7),
        ("7", "armor: heavy", (), 4),
        ("1d8+3", "parry: true", (2,), 0),
    ],
)
def test_armor_and_type_defenses_modify_damage(damage, orc_fields, dice, expected_damage):
    table = create_table(damage, orc_fields=orc_fields, weapon_fields="type: fire")
    assert measure_damage(table, "attack orc", *dice) == expected_damage


def test_save_halves_before_heavy_armor_and_both_round_up():
    blast_fields = "dc: 10, abilities: {name: Blast, damage: 2d6+4, save: dex, half: true}"
    table = create_table(ayla_fields=blast_fields, orc_fields="armor: heavy")
    assert measure_damage(table, "use blast on orc", 4, 5, 10) == 3


def test_melee_hit_on_incapacitated_target_crits_and_ignores_armor():
    table = create_table(orc_fields="armor: heavy, conditions: stunned")
    assert measure_damage(table, "attack orc", 2, 3, 4) == 9


def test_hero_armor_applies_only_with_defend():
    table = create_table(orc_fields="actions: 2")
    advance_to_orc_turn(table)
    table.do("attack Bo", 7)
    assert measure_damage(table, "no", target_name="Bo") == 7
    table.do("attack Bo", 7)
    assert measure_damage(table, "defend", target_name="Bo") == 4


def test_armor_defaults_to_dex_and_unproficient_defend_costs_two_actions():
    table = create_table(ayla_fields="dex: 2, armor_proficient: false")
    advance_to_orc_turn(table)
    table.do("attack Ayla", 7)
    assert measure_damage(table, "Ayla: defend", target_name="Ayla") == 5
    assert table["Ayla"].budget["actions"] == 1


def test_option_disables_defend_against_areas():
    blast_fields = "abilities: {name: Blast, area: {shape: cone, size: 3}, damage: 5}"
    table = create_table(orc_fields=blast_fields, options="defend_against_areas: no")
    advance_to_orc_turn(table)
    assert measure_damage(table, "use blast", target_name="Bo") == 5


def test_interpose_redirects_attack_and_combines_with_defend():
    table = create_table()
    advance_to_orc_turn(table)
    table.do("attack Ayla", 7)
    assert table.open_questions == {"Bo": ["interpose", "interpose and defend", "no"]}
    table.do("interpose and defend")
    assert (table["Ayla"].hp, table["Bo"].hp, table["Bo"].budget["actions"]) == (20, 16, 1)


def test_only_heroes_make_opportunity_attacks_with_disadvantage():
    table = create_table()
    table.do("move away")
    assert not table.open_questions
    advance_to_orc_turn(table)
    table.do("move away from Ayla")
    assert measure_damage(table, "attack", 5, 3) == 5
    assert table["Ayla"].budget["actions"] == 2


def test_help_is_limited_to_one_per_roll():
    table = create_table()
    table.do("Bo: help Ayla")
    assert "only one Help" in table.expect_refusal("Bo: help Ayla")
    assert measure_damage(table, "attack orc", 1, 5) == 7
    assert table["Bo"].budget["actions"] == 2


def test_assess_opening_shifts_primary_die_once_per_skill():
    table = create_table()
    table.do("assess insight on orc", 12)
    assert "only once" in table.expect_refusal("assess insight on orc")
    assert measure_damage(table, "attack orc", 5, 1) == 9


def test_assess_anticipation_applies_to_every_attack_in_round():
    table = create_table(orc_fields="actions: 2")
    table.do("assess might on self", 12)
    advance_to_orc_turn(table)
    assert "misses" in table.do("attack ayla", 2)
    assert "hits Ayla with Claw for 7" in table.do("attack ayla", 8)


def test_hide_requires_cover_and_gives_advantage_on_one_attack():
    table = create_table()
    assert "needs cover" in table.expect_refusal("hide")
    table.do("condition Ayla cover")
    table.do("hide", 15)
    assert measure_damage(table, "attack orc", 1, 5) == 7
    assert table["Ayla"].conditions == ["cover"]


def test_cover_gives_disadvantage_and_full_cover_prevents_targeting():
    assert measure_damage(create_table(orc_fields="conditions: cover"), "attack orc", 5, 1) == 0
    table = create_table(orc_fields="conditions: full cover")
    assert "cannot be reached" in table.expect_refusal("attack orc")


def test_grapple_forces_save_and_escape_costs_action_and_save():
    table = create_table(ayla_fields="str: 3")
    table.do("grapple orc", 12)
    advance_to_orc_turn(table)
    assert "cannot move" in table.expect_refusal("move away")
    table.do("escape", 13)
    assert (table["Orc"].conditions, table["Orc"].budget["actions"]) == ([], 1)


def test_grappling_larger_target_rides_it_and_misses_hit_carrier():
    table = create_table(orc_fields="size: large")
    table.do("grapple orc", 2)
    assert table["Ayla"].conditions == ["riding"]
    table.do("end")
    assert measure_damage(table, "attack Ayla", 1) == 1


@pytest.mark.parametrize(
    ("command", "dice", "expected_text"),
    [
        ("save str dc 5", (1,), "failure"),
        ("save int dc 30", (20,), "success"),
        ("save wil dc 12", (12, 3), "failure"),
        ("check might dc 12", (3,), "success"),
        ("Orc: save dex dc 12", (2, 3, 12), "success"),
    ],
)
def test_saves_and_checks_report_expected_result(command, dice, expected_text):
    table = create_table(
        ayla_fields="str: 9, saves: {wil: disadvantage}", orc_fields="dex: -5, saves: {dex: ++}"
    )
    assert expected_text in table.do(command, *dice)


def test_yield_fails_next_save():
    table = create_table()
    table.do("yield")
    assert "on purpose" in table.do("save str dc 1")


def test_spell_costs_tier_in_mana_and_upcasts_to_max_tier():
    table = create_table(
        ayla_fields="mana: 3, tier: 2, abilities: {name: Mend, tier: 1, heal: 1, upcast: {heal: 2}}"
    )
    table.do("damage Ayla 9")
    table.do("cast mend at tier 2")
    assert (table["Ayla"].hp, table["Ayla"].budget["mana"]) == (14, 1)
    assert "not enough mana" in table.expect_refusal("cast mend at tier 2")


def test_taunt_gives_disadvantage_except_against_latest_source():
    table = create_table(orc_fields="actions: 2")
    table.do("condition Orc taunted from Bo")
    table.do("condition Orc taunted from Ayla")
    advance_to_orc_turn(table)
    assert "misses" in table.do("attack Bo", 5, 1)
    assert "misses" in table.do("attack Ayla", 1)


def test_zero_hp_adds_wound_and_limits_actions_until_healed():
    table = create_table()
    table.do("damage Ayla 50")
    assert table["Ayla"].budget == {"actions": 1, "wounds": 1}
    table.do("end")
    assert table["Ayla"].budget["actions"] == 1
    table.do("heal Ayla 1")
    assert "dying" not in table["Ayla"].conditions


def test_dying_hero_gains_wounds_from_attacking_and_damage_and_dies_at_six():
    table = create_table()
    table.do("damage Ayla 20")
    assert measure_damage(table, "attack orc", 3, 9) == 5
    table.do("damage Ayla 1")
    assert table["Ayla"].budget["wounds"] == 4
    advance_to_orc_turn(table)
    table.do("attack Ayla", 8, 1)
    table.do("no")
    assert table["Ayla"].conditions == ["dead"]


def test_fully_absorbed_damage_adds_no_wounds():
    table = create_table()
    table.do("damage Ayla 20")
    table.do("temp Ayla 5")
    table.do("damage Ayla 5")
    assert table["Ayla"].budget["wounds"] == 1


@pytest.mark.parametrize(("options", "is_over"), [("", False), ("dying_heroes_hold_out: no", True)])
def test_dying_heroes_continue_unless_option_is_disabled(options, is_over):
    table = create_table(options=options)
    table.do("damage Ayla, Bo 20")
    assert table.view.over is is_over


def test_fight_is_draw_when_dying_hero_dies_from_final_attack():
    table = create_table(ayla_fields="wounds: 4")
    table.do("remove Bo")
    table.do("damage Orc 98")
    table.do("damage Ayla 20")
    table.do("attack orc", 3, 2)
    assert (table.view.over, table.view.winner) == (True, None)


def test_minion_attack_combines_dice_without_ones_or_crits():
    table = create_table(orc_fields="count: 3, minion: true", claw_damage="1d6")
    advance_to_orc_turn(table)
    table.do("attack Bo", 1, 4, 6)
    assert measure_damage(table, "defend", target_name="Bo") == 7


def test_minions_can_split_attacks():
    table = create_table(orc_fields="count: 3, minion: true", claw_damage="1d6")
    advance_to_orc_turn(table)
    table.do("Orc 1: attack Bo alongside Orc 3", 1, 1)
    table.do("Orc 2: attack Ayla", 1)


@pytest.mark.parametrize(("options", "expected_kill_count"), [("", 1), ("minion_overkill: yes", 5)])
def test_any_damage_kills_minion_and_overkill_kills_more(options, expected_kill_count):
    table = create_table(
        "20", orc_fields="count: 7, minion: true", claw_damage="1d4", options=options
    )
    table.do("attack orc 1")
    health_labels = [combatant.health for combatant in table.view.combatants]
    assert health_labels.count("dead") == expected_kill_count


def test_flunky_cannot_crit_and_pack_tactics_gives_advantage():
    table = create_table(orc_fields="count: 2, flunky: true, pack_tactics: true")
    advance_to_orc_turn(table)
    assert "hits Ayla with Claw for 8" in table.do("attack Ayla", 1, 8)


def test_fall_deals_d6_per_two_spaces():
    assert measure_damage(create_table(), "fall Orc 5", 3, 4) == 7


def test_published_tables_set_stats_and_difficulty():
    encounter = fracas.loads("""
        rules: nimble
        heroes: [{name: Mage, count: 4, class: mage, level: 1, int: 3}]
        monsters:
          - {name: Brute, level: 3, armor: medium, by_the_book: true}
          - {name: Wyrm, level: 4, armor: heavy, legendary: true, by_the_book: true, side: heroes}
    """)
    mage, brute, wyrm = (entry.template for entry in encounter.entries)
    assert (mage.hp_dice.constant, mage.max_mana, mage.saves) == (10, 10, {"int": 1, "str": -1})
    assert (brute.hp_dice.constant, brute.attacks[0].damage.text) == (33, "2d8+6")
    assert (wyrm.hp_dice.constant, wyrm.last_stand) == (95, 40)
    assert "Medium" in encounter.list_warnings()[0]


@pytest.mark.parametrize(
    ("hero_fields", "monster_fields", "expected_error"),
    [
        ("wounds: 6", "", "'wounds' must be less than 'max_wounds' (6), got 6"),
        ("attacks: {name: Blade, damage: 2d6kh1}", "", "such as 2d6+3, got '2d6kh1'"),
        ("", "by_the_book: true", "'level' from 1/4 to 20, got none"),
        ("", "by_the_book: true, level: 21", "'level' from 1/4 to 20, got 21"),
        ("", "by_the_book: true, level: 3, legendary: true", "'armor' must be medium or heavy"),
        ("", "abilities: {name: Snap, cost: reaction, damage: 1}", "'cost' cannot be 'reaction'"),
        ("", "acts: after Orc", "'after' must name a hero, got 'Orc'"),
    ],
)
def test_invalid_sheet_error_names_field(hero_fields, monster_fields, expected_error):
    hero, monster = f"name: Ayla, {hero_fields}", f"name: Orc, {monster_fields}"
    assert expected_error in get_validation_errors("nimble", hero, monster)
