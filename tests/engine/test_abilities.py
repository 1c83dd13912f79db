"""Data-driven abilities, effects and triggers. The engine is shared, so one game covers all."""

import pytest

import fracas
from fracas.testing.scripted import Scripted

# These rolls give the turn order Ada, Bo, Orc, Imp in every round.
INITIATIVE_ROLLS = (18, 14, 10, 6)


def create_table(*abilities, orc_fields="", ada_fields=""):
    abilities_yaml = ", ".join(abilities)
    text = f"""
        rules: passes
        heroes:
          - {{name: Ada, hp: 40, ac: 10, mana: 5, {ada_fields} abilities: [{abilities_yaml}],
              attacks: {{name: Staff, bonus: 0, damage: 1d6}}}}
          - {{name: Bo, hp: 40, ac: 10, attacks: {{name: Pick, bonus: 0, damage: 1d8}}}}
        monsters:
          - {{name: Orc, hp: 30, ac: 10, {orc_fields}
              attacks: {{name: Axe, bonus: 0, damage: 1d12}}}}
          - {{name: Imp, hp: 20, ac: 10, attacks: {{name: Sting, bonus: 0, damage: 1d4}}}}
    """
    return Scripted(text, *INITIATIVE_ROLLS)


def finish_round(table, *dice):
    while table.acting != ["Imp"]:
        table.do("end")
    table.do("end", *INITIATIVE_ROLLS, *dice)


def test_area_damage_is_rolled_once_with_save_per_target():
    table = create_table(
        "{name: Blast, area: {shape: cube, size: 20}, damage: 2d6+1, save: dex, dc: 12, half: yes}"
    )
    table.do("use blast", 6, 4, 11, 12)
    assert (table["Orc"].hp, table["Imp"].hp) == (19, 15)


def test_successful_save_without_half_negates_damage_and_condition():
    table = create_table("{name: Jolt, damage: 1d6, save: con, dc: 10, condition: stunned}")
    table.do("use jolt on orc", 6, 10)
    assert (table["Orc"].hp, table["Orc"].conditions) == (30, [])


def test_exceeding_target_limit_is_rejected():
    table = create_table("{name: Darts, targets: 1, damage: 1d4}")
    assert "at most 1" in table.expect_refusal("use darts on orc and imp")


def test_healing_is_capped_at_max_hp():
    table = create_table("{name: Mend, heal: 2d8}")
    table.do("damage Bo 5")
    table.do("use mend on bo", 8, 8)
    assert table["Bo"].hp == 40


def test_temp_hp_absorb_damage_first_and_do_not_stack():
    table = create_table("{name: Brace, cost: free, temp_hp: 1d8}")
    table.do("use brace", 6)
    table.do("use brace", 3)
    table.do("damage Ada 8")
    assert (table["Ada"].hp, table["Ada"].temp_hp) == (38, 0)


def test_ability_is_rejected_with_insufficient_mana():
    table = create_table("{name: Spark, cost: free, mana: 3, heal: 1}")
    table.do("use spark")
    assert table["Ada"].budget["mana"] == 2
    assert "mana" in table.expect_refusal("use spark")


@pytest.mark.parametrize(
    ("limit", "resets_next_turn", "resets_next_round"),
    [("per_turn", True, True), ("per_round", False, True), ("per_encounter", False, False)],
)
def test_usage_limit_resets_at_its_interval(limit, resets_next_turn, resets_next_round):
    table = create_table(f"{{name: Glow, when: [turn start, damaged], temp_hp: 1, {limit}: 1}}")
    assert "Glow" not in table.do("damage Ada 1")
    table.do("end")
    assert ("Glow" in table.do("damage Ada 1")) == resets_next_turn
    table.do("damage Ada 1")
    finish_round(table)
    assert table["Ada"].temp_hp == resets_next_round


def test_recharge_is_rolled_each_round():
    table = create_table("{name: Breath, recharge: 5-6, damage: 1}")
    table.do("use breath on orc")
    finish_round(table, 4)
    assert "recharged" in table.expect_refusal("use breath on orc")
    finish_round(table, 5)
    table.do("use breath on orc")
    assert table["Orc"].hp == 28


@pytest.mark.parametrize(
    ("trigger", "dice", "should_fire"),
    [
        ("hit", (15, 1), True),
        ("hit", (20, 1, 1), True),
        ("hit", (2,), False),
        ("crit", (20, 1, 1), True),
        ("crit", (15, 1), False),
        ("miss", (2,), True),
        ("miss", (15, 1), False),
    ],
)
def test_attack_outcome_fires_matching_trigger(trigger, dice, should_fire):
    table = create_table(f"{{name: Glee, when: {trigger}, temp_hp: 3}}")
    table.do("attack orc", *dice)
    assert table["Ada"].temp_hp == (3 if should_fire else 0)


@pytest.mark.parametrize(
    ("trigger", "dice", "expected_orc_hp"),
    [
        ("was hit", (15, 1), 27),
        ("was missed", (2,), 27),
        ("damaged", (15, 1), 27),
        ("was hit", (2,), 30),
    ],
)
def test_harmful_trigger_targets_the_attacker(trigger, dice, expected_orc_hp):
    table = create_table(f"{{name: Thorns, when: {trigger}, damage: 3}}")
    table.do("force Orc: attack Ada", *dice)
    assert table["Orc"].hp == expected_orc_hp


def test_bloodied_trigger_fires_once_at_half_hp():
    table = create_table("{name: Rage, when: bloodied, temp_hp: 2}")
    assert "Rage" not in table.do("damage Ada 19")
    assert "Rage" in table.do("damage Ada 1")
    assert "Rage" not in table.do("damage Ada 5")


def test_single_use_down_trigger_prevents_death_once():
    table = create_table(orc_fields="abilities: {name: Cling, when: down, heal: 1, uses: 1},")
    table.do("damage Orc 99")
    assert (table["Orc"].hp, table["Orc"].conditions) == (1, [])
    table.do("damage Orc 1")
    assert table["Orc"].conditions == ["dead"]


def test_ally_down_attack_prompts_for_target():
    table = create_table(
        orc_fields="abilities: {name: Fury, when: ally down, bonus: 0, damage: 1d6},"
    )
    table.do("damage Imp 20")
    assert table.open_questions == {"Orc": ["Ada", "Bo", "no"]}
    table.do("bo", 12, 4)
    assert table["Bo"].hp == 36


def test_turn_start_and_end_triggers_fire():
    table = create_table(
        "{name: Dawn, when: turn start, temp_hp: 1}", "{name: Dusk, when: turn end, temp_hp: 4}"
    )
    assert table["Ada"].temp_hp == 1
    table.do("end")
    assert table["Ada"].temp_hp == 4


def test_mutually_recursive_triggers_terminate():
    thorns = "{name: Thorns, when: damaged, damage: 1}"
    table = create_table(thorns, orc_fields=f"abilities: {thorns},")
    table.do("attack orc", 15, 2)
    assert (table["Ada"].hp, table["Orc"].hp) == (39, 27)


def test_trigger_chain_stops_at_limit():
    echo_ability = "{name: Echo, when: damaged, target: anyone, targets: all, damage: 1}"
    table = fracas.start(
        fracas.loads(f"""
            rules: passes
            heroes: {{name: Ada, hp: 900000}}
            monsters: {{name: Bell, count: 30, hp: 900000, abilities: {echo_ability}}}
        """)
    )
    assert any("cut off" in event.text for event in table.do("damage Bell 1 1"))


def test_on_hit_damage_is_added_to_attack_and_doubled_on_critical():
    table = create_table("{name: Sneak, when: hit, damage: 1d4, per_turn: 1}")
    assert table.do("attack orc", 20, 1, 2, 3, 4).count("takes") == 1
    assert table["Orc"].hp == 20


def test_effect_adds_flat_bonus_dice_and_advantage():
    table = create_table(
        "{name: Bless, cost: free, effect: {add: {attack: 1d4, damage: 2}, advantage: attack}}"
    )
    table.do("use bless")
    table.do("attack orc", 3, 7, 3, 5)
    assert table["Orc"].hp == 23


def test_one_shot_effect_is_consumed_by_matching_roll():
    table = create_table("{name: Aim, cost: free, effect: {advantage: dex saves, once: true}}")
    table.do("use aim")
    table.do("save con", 5)
    assert "is 17" in table.do("save dex", 5, 17)
    assert table["Ada"].conditions == []


def test_effects_change_defense_speed_initiative_and_actions():
    table = create_table(
        "{name: Haste, effect: {defense: 2, speed: 10, initiative: 15, actions: 1}}"
    )
    table.do("use haste on bo")
    table.do("end")
    assert (table["Bo"].budget["actions"], table["Bo"].budget["movement"]) == (2, 40)
    assert "misses" in table.do("force Orc: attack Bo", 11)
    finish_round(table)
    assert table.acting == ["Bo"]


def test_active_effect_grants_attack():
    table = create_table(
        "{name: Claws, cost: free, effect: {attacks: {name: Claw, bonus: 0, damage: 1d10}}}"
    )
    assert "unknown attack" in table.expect_refusal("attack orc with claw")
    table.do("use claws")
    table.do("attack orc with claw", 12, 10)
    assert table["Orc"].hp == 20


def test_ability_grants_immediate_attack():
    table = create_table("{name: Order, grants_attack: true}")
    table.do("use order on bo")
    table.do("imp", 12, 8)
    assert table["Imp"].hp == 12


def test_only_with_user_effect_ignores_other_attackers():
    table = create_table(
        "{name: Mark, cost: free, target: enemy, "
        "effect: {add: {damage taken: 1d6}, only_with_user: true}}"
    )
    table.do("use mark on orc")
    table.do("attack orc", 12, 1, 5)
    table.do("end")
    table.do("attack orc", 12, 1)
    assert table["Orc"].hp == 23


def test_duplicate_effect_does_not_stack():
    table = create_table("{name: Guard, cost: free, effect: {defense: 3}}")
    table.do("use guard")
    table.do("use guard")
    assert "hits" in table.do("force Orc: attack Ada", 13, 1)


def count_turns_until_expiry(until):
    """Return the number of turns, starting with Ada's, that end before the Orc's Hex expires."""
    table = create_table(f'{{name: Hex, target: enemy, effect: {{}}, until: "{until}"}}')
    table.do("use hex on orc")
    for turn_count in range(1, 14):
        table.do("end", *(INITIATIVE_ROLLS if table.acting == ["Imp"] else ()))
        if not table["Orc"].conditions:
            return turn_count
    return None


@pytest.mark.parametrize(
    ("until", "expected_turn_count"),
    [
        ("end of turn", 1),
        ("start of Bo's next turn", 1),
        ("the start of its next turn", 2),
        ("end of target's next turn", 3),
        ("end of round", 4),
        ("start of my next turn", 4),
        ("end of user's next turn", 5),
        ("2 rounds", 8),
        ("removed", None),
    ],
)
def test_effect_expires_after_expected_turn_count(until, expected_turn_count):
    assert count_turns_until_expiry(until) == expected_turn_count


def test_effect_ends_on_successful_end_of_turn_save():
    table = create_table(
        "{name: Hold, save: wis, dc: 12, condition: [blinded, deafened], until: save}"
    )
    table.do("use hold on orc", 11)
    table.do("end")
    table.do("end")
    table.do("end", 11)
    assert table["Orc"].conditions == ["blinded", "deafened"]
    finish_round(table)
    table.do("end")
    table.do("end")
    table.do("end", 12)
    assert table["Orc"].conditions == []


def test_effect_expires_at_skipped_turn_of_removed_anchor():
    table = create_table()
    table.do("condition Ada blinded until start of Orc's next turn")
    table.do("remove Orc")
    table.do("end")
    assert table["Ada"].conditions == ["blinded"]
    table.do("end")
    assert (table.acting, table["Ada"].conditions) == (["Imp"], [])


def test_periodic_damage_applies_at_owner_turn_start():
    table = create_table(
        "{name: Burn, target: enemy, effect: {damage_each_round: 1d6, type: fire}}",
        orc_fields="resist: fire,",
    )
    table.do("use burn on orc")
    table.do("end")
    table.do("end", 5)
    assert table["Orc"].hp == 28


def test_new_concentration_replaces_previous():
    concentration_fields = "cost: free, concentration: true, effect: {}"
    table = create_table(
        f"{{name: One, {concentration_fields}}}", f"{{name: Two, {concentration_fields}}}"
    )
    table.do("use one on bo")
    table.do("use two on bo")
    assert table["Bo"].conditions == ["two"]
    table.do("condition Ada stunned")
    assert table["Bo"].conditions == []


def test_summons_get_unique_labels_and_end_with_concentration():
    table = create_table(
        "{name: Call, cost: free, concentration: true, summons: {name: Wolf, count: 1d2, hp: 5}}"
    )
    table.do("use call", 2)
    table.do("use call", 1)
    summons = table.view.combatants[4:]
    assert [(summon.name, summon.side) for summon in summons] == [("Wolf 3", "heroes")]


def test_aura_ends_when_source_is_downed():
    table = create_table(
        orc_fields="abilities: {name: Drums, when: always, targets: all, effect: {defense: 1}},"
    )
    assert table["Imp"].conditions == ["drums"]
    table.do("damage Orc 30")
    assert table["Imp"].conditions == []


def test_requires_and_if_target_conditions_are_enforced():
    table = create_table("{name: Finish, damage: 5, requires: bloodied, if_target: prone}")
    assert "only if Ada is Bloodied" in table.expect_refusal("use finish on orc")
    table.do("damage Ada 20")
    assert "must be prone" in table.expect_refusal("use finish on orc")
    table.do("condition Orc prone")
    table.do("use finish on orc")
    assert table["Orc"].hp == 25


def test_absorbed_damage_heals_and_undo_restores_hp():
    table = create_table(orc_fields="absorb: fire,")
    table.do("damage Orc 3")
    table.do("damage Orc 10 fire")
    assert table["Orc"].hp == 30
    table.table.undo()
    assert table["Orc"].hp == 27


def test_negative_damage_does_not_heal():
    table = create_table("{name: Tap, damage: 1d6 + -3}")
    table.do("damage Orc 5")
    table.do("use tap on orc", 1)
    assert table["Orc"].hp == 25
