"""The log names what happened, and to whom."""

import pytest
from helpers import create_scripted_table

RALLY = "abilities: {name: Rally, cost: 0, target: ally, targets: all, temp_hp: 2}"


@pytest.mark.parametrize(
    ("ally_fields", "expected_line"),
    [("", "Corin uses Rally on Corin, Odo"), (", hidden: true", "Corin uses Rally")],
)
def test_user_is_listed_among_other_visible_targets(ally_fields, expected_line):
    heroes = [
        f"name: Corin, hp: 9, initiative: 9, {RALLY}",
        f"name: Odo, initiative: 2{ally_fields}",
    ]
    table = create_scripted_table("dicemob", heroes, ["name: Imp, initiative: 1"])
    assert expected_line in table.do("use rally").splitlines()


@pytest.mark.parametrize(("game_id", "dice"), [("passes", (10, 1)), ("nimble", (20,))])
def test_opportunity_attack_is_named(game_id, dice):
    hero = "name: Wren, hp: 20, attacks: {name: Mace, damage: 1d6}"
    table = create_scripted_table(game_id, [hero], ["name: Orc, hp: 50"], *dice)
    table.do("Wren: end")
    table.do("Orc: move away")
    assert "Wren makes an opportunity attack on Orc" in map(str, table.table.do("Wren: attack"))


@pytest.mark.parametrize(
    ("command", "expected_line"),
    [("attack Imp", "Pell misses Imp with Axe"), ("cast Mend on Odo", "Pell's Mend on Odo fails")],
)
def test_failed_macchiato_check_logs_attempted_action(command, expected_line):
    abilities = "attacks: {name: Axe, damage: d6}, abilities: {name: Mend, spell: true, heal: 1}"
    hero = f"name: Pell, hp: 9, str: 10, int: 10, {abilities}"
    table = create_scripted_table(
        "macchiato", [hero, "name: Odo, hp: 9"], ["name: Imp, hp: 5, hd: 1"]
    )
    table.do("end")
    assert expected_line in table.do(f"Pell: {command}", 17).splitlines()
