"""Tests of Dice Mob's conversions and deferred actions, and of the attack rules Fracas supplies."""

import pytest
from helpers import EXAMPLES_DIRECTORY, create_scripted_table, get_validation_errors, run_fracas

BASE_FIELDS = (
    "hp: 30, initiative: 1d6, defense: 1d8, attacks: {name: Hit, to_hit: 1d10, damage: 1d4}"
)


def create_table(odo_fields="", spider_fields="", options=""):
    """Start a fight in the order Odo, Bo, Spider."""
    heroes = [f"name: Odo, {BASE_FIELDS}, {odo_fields}", "name: Bo, initiative: 1d6"]
    monsters = [f"name: Spider, {BASE_FIELDS}, {spider_fields}"]
    return create_scripted_table("dicemob", heroes, monsters, 5, 4, 2, options=options)


def advance_to_spider_turn(table):
    table.do("end")
    table.do("end")


def test_equal_or_higher_defense_blocks_attack():
    table = create_table("actions: {attack: 2}", "actions: {defense: 2}")
    table.do("attack spider")
    assert table.open_questions == {"Spider": ["defend", "no"]}
    table.do("defend", 6, 6)
    assert table["Spider"].hp == 30
    table.do("attack spider")
    table.do("defend", 6, 7, 3)
    assert table["Spider"].hp == 27


def test_undefended_attack_hits_without_roll():
    table = create_table("actions: {attack: 3}")
    table.do("attack spider")
    table.do("no", 1)
    table.do("attack spider")
    table.do("defend", 8, 1)
    table.do("attack spider", 2)
    assert table["Spider"].hp == 27


def test_option_disables_defense_before_first_turn():
    table = create_table(options="defend_before_turn: false")
    table.do("attack spider", 2)
    assert table["Spider"].hp == 28


def test_converted_defense_lasts_until_end_of_round():
    table = create_table()
    table.do("convert attack to defence")
    assert "no action of that type" in table.expect_refusal("attack spider")
    advance_to_spider_turn(table)
    assert table["Odo"].budget["defense"] == 2
    table.do("end", 5, 4, 2)
    assert table["Odo"].budget["defense"] == 1


def test_conversion_is_one_way_on_turn_and_not_chainable():
    table = create_table()
    assert "do not convert" in table.expect_refusal("convert defense to attack")
    assert "its own turn" in table.expect_refusal("Bo: convert attack to move")
    table.do("convert attack move")
    table.do("convert move to free")
    assert "converted again" in table.expect_refusal("convert move to free")


def test_options_replace_action_types_and_conversions():
    options = (
        "action_types: {major: 1, minor: 2, guard: 0}, conversions: {minor: guard}, "
        "attack_action: major, defense_action: guard"
    )
    table = create_table(options=options)
    table.do("convert minor to guard")
    table.do("attack spider", 1)
    assert table["Odo"].budget == {"major": 0, "minor": 1, "guard": 1}


@pytest.mark.parametrize(
    "sheet_fields",
    [
        "actions: {atack: 2}",
        "abilities: {name: Jab, cost: atack}",
        "residuals: {name: chill, actions: {atack: -1}}",
    ],
)
def test_unknown_action_type_is_rejected_with_suggestion(sheet_fields):
    assert "did you mean 'attack'" in get_validation_errors("dicemob", f"name: Odo, {sheet_fields}")


def test_conversion_to_unknown_type_is_rejected():
    assert "'dodge' is not among" in get_validation_errors(
        "dicemob", "name: Odo", options="conversions: {attack: dodge}"
    )


def test_deferred_action_requires_trigger_and_is_usable_off_turn():
    table = create_table(spider_fields="actions: {defense: 0}")
    assert "what the action waits for" in table.expect_refusal("defer attack")
    table.do("defer attack until the door opens")
    table.do("end")
    assert table["Odo"].plans == ["attack when the door opens"]
    table.do("Odo: attack spider", 4)
    assert "deferred no such action" in table.expect_refusal("Odo: attack spider")


def test_deferred_action_is_offered_after_trigger():
    table = create_table("actions: {defense: 0}", "actions: {defense: 0}")
    table.do("defer attack spider when the spider attacks")
    advance_to_spider_turn(table)
    assert "waits for its trigger" in table.expect_refusal("Odo: attack spider")
    table.do("attack odo", 3)
    assert (table["Odo"].hp, table.open_questions) == (27, {"Odo": ["release", "no"]})
    table.do("release", 4)
    assert table["Spider"].hp == 26


def test_deferred_action_expires_with_round():
    table = create_table()
    table.do("defer move when Bo shouts")
    advance_to_spider_turn(table)
    assert "loses what it deferred" in table.do("end", 1, 4, 2)


def test_gm_fighter_defers_only_on_declared_trigger():
    table = create_table(spider_fields="defers: the web shakes")
    advance_to_spider_turn(table)
    assert "'the web shakes'" in table.expect_refusal("defer attack when Odo blinks")
    table.do("defer attack when the web shakes")


def test_knockout_discards_deferred_action():
    table = create_table("actions: {defense: 0}")
    table.do("defer attack spider when spider attacks")
    advance_to_spider_turn(table)
    table.do("damage Odo 29")
    table.do("attack odo", 1)
    table.do("heal Odo 5")
    assert not table.open_questions
    assert "loses all the round's actions" in table.expect_refusal("Odo: attack spider")


@pytest.mark.parametrize(
    ("options", "is_retained"), [("", True), ("changes_hit_deferred: yes", False)]
)
def test_action_loss_keeps_deferred_action_unless_option_is_set(options, is_retained):
    table = create_table(
        spider_fields="abilities: {name: Chill, residual: {name: cold, actions: -1}}",
        options=options,
    )
    table.do("defer attack when the door opens")
    advance_to_spider_turn(table)
    table.do("use chill on odo")
    assert bool(table["Odo"].plans) is is_retained
    if is_retained:
        table.do("cancel Odo")
        assert table["Odo"].plans == []


def test_check_accepts_dice_expression_or_stat():
    table = create_table()
    assert "success" in table.do("check 2d6 dc 7", 3, 4)
    assert "failure" in table.do("check defense dc 7", 6)


def test_simulation_output_includes_attack_rules_caveat():
    output = run_fracas("simulate", EXAMPLES_DIRECTORY / "dicemob-duel.yaml", "-n", 10).stdout
    assert "rest on Fracas's own rules for attacks" in output
