"""Regression tests for game-specific bugs that have been reported in other combat trackers."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import create_scripted_table

import fracas

CLAW_ATTACK = "attacks: {name: Claw, damage: 1d6}"


def test_resistance_halves_before_vulnerability_doubles():
    table = create_scripted_table(
        "passes", ["name: A"], ["name: B, hp: 20, resist: fire, vulnerable: fire"], 9, 5
    )
    table.do("damage B 7 fire")
    assert table["B"].hp == 14


@pytest.mark.parametrize(
    ("damage", "monster", "command_suffix", "dice", "expected_damage"),
    [
        ("1d6+2", "", "", (6, 1), 9),
        ("2d6", "", "with disadvantage", (6, 3, 6), 9),
        ("1d8+3", "vulnerable: fire", "", (5,), 16),
        ("1d8+3", "vulnerable: fire, armor: medium", "", (5,), 8),
        ("1d6", "parry: true", "", (2,), 0),
    ],
)
def test_primary_die_determines_damage(damage, monster, command_suffix, dice, expected_damage):
    hero = f"name: A, attacks: {{name: Brand, damage: {damage}, type: fire}}"
    table = create_scripted_table("nimble", [hero], [f"name: B, hp: 30, {monster}"], 20)
    table.do(f"attack B {command_suffix}", *dice)
    assert table["B"].hp == 30 - expected_damage


@pytest.mark.parametrize(
    ("monster", "dice", "expected_damage"),
    [("count: 3, minion: true", (1, 4, 6), 10), ("flunky: true", (6,), 6)],
)
def test_minions_and_flunkies_never_crit(monster, dice, expected_damage):
    table = create_scripted_table(
        "nimble", ["name: A, hp: 30"], [f"name: B, {CLAW_ATTACK}, {monster}"], 20
    )
    table.do("end")
    assert table.do("attack A", *dice).count("takes") == 1
    assert table["A"].hp == 30 - expected_damage


def test_legendary_acts_after_each_hero_and_actions_refresh_at_turn_end():
    heroes = [f"name: {name}, hp: 30, armor: 2" for name in "AB"]
    table = create_scripted_table(
        "nimble", heroes, [f"name: Boss, legendary: true, {CLAW_ATTACK}"], 1, 1
    )
    turn_states = []
    for command in ("end", "end", "end", "attack A", "A: defend", "end", "end"):
        table.do(command, *[4] * command.startswith("attack"))
        turn_states.append(
            (*table.acting, table["A"].budget["actions"], table["B"].budget["actions"])
        )
    assert turn_states[:3] == [("Boss", 3, 1), ("B", 3, 1), ("Boss", 3, 3)]
    assert turn_states[-2:] == [("A", 2, 3), ("Boss", 3, 3)]


def test_last_stand_begins_at_zero_hp():
    table = create_scripted_table(
        "nimble", ["name: A"], ["name: B, legendary: true, hp: 75, last_stand: 20"], 20
    )
    table.do("damage B 74")
    assert "last stand" not in table["B"].conditions
    table.do("damage B 1")
    table.do("damage B 19")
    assert "last stand" in table["B"].conditions
    table.do("damage B 1")
    assert table["B"].conditions == ["dead"]


def test_concurrent_initiative_rolls_are_all_applied(tmp_path):
    heroes = "{name: H, count: 6, attacks: []}"
    text = f"{{rules: passes, table: {{dice: totals}}, heroes: {heroes}, monsters: Orc}}"
    fracas.start(fracas.loads(text), tmp_path / "f", seed=1)
    totals = {f"H {number}": number + 1 for number in range(1, 7)}

    def enter_total(hero_name):
        fracas.resume(tmp_path / "f").do(str(totals[hero_name]), player=hero_name)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(enter_total, totals))
    for player in totals:
        view = fracas.resume(tmp_path / "f").show(player)
        assert {name: view[name].initiative for name in totals} == totals


def test_hidden_fighter_extra_pass_is_invisible_to_players():
    monsters = "{name: Lurker, hidden: true, initiative: 20}"
    text = f"{{rules: passes, heroes: {{name: A, attacks: []}}, monsters: {monsters}}}"
    table = fracas.start(fracas.loads(text), dice=[5, 5])
    table.do("end")
    table.do("end")
    player_view = table.show("A")
    assert table.show().phase == "pass 2"
    assert (player_view.phase, player_view["A"].initiative) == ("pass 1", 5)
