"""Tests of `plain` bots on a map. Only the hero deals damage, so the outcome is deterministic."""

import json

import pytest

import fracas
from fracas.engine.roster import reset_and_start_fight

MELEE_HERO = "at: A1, hp: 9, attacks: {name: Club, damage: 1d6+20}"


def simulate_on_map(rows, hero, *monsters):
    monster_entries = [f"{{name: Post {index}, {sheet}}}" for index, sheet in enumerate(monsters)]
    map_yaml = json.dumps(rows.replace(" ", "\n"))
    text = f"rules: nimble\nmap: {map_yaml}\nheroes: {{name: Ada, {hero}}}\n"
    encounter = fracas.loads(f"{text}monsters: [{', '.join(monster_entries)}]")
    return fracas.simulate(encounter, fights=40, seed=1, jobs=1)


def format_stationary_monster_sheet(square, extra_fields="hp: 1"):
    return f"at: {square}, speed: 0, attacks: {{name: Tap, damage: 0}}, {extra_fields}"


@pytest.mark.parametrize(
    "rows", [".#... .#.#. ...#.", ".#... .+.#. .#.#.", "..... ####+ ..... +#### ....."]
)
def test_bot_finds_path_around_walls_and_through_doors(rows):
    assert (
        simulate_on_map(rows, MELEE_HERO, format_stationary_monster_sheet("E3")).wins["heroes"] == 1
    )


def test_disconnected_sides_reach_stalemate_in_first_round():
    results = simulate_on_map("..#..", MELEE_HERO, format_stationary_monster_sheet("E1"))
    assert (results.draws, results.stalemates, results.rounds["max"]) == (1, 1, 1)


def test_stalemate_occurs_after_reachable_enemies_die():
    results = simulate_on_map(
        "..#..",
        MELEE_HERO,
        format_stationary_monster_sheet("B1"),
        format_stationary_monster_sheet("E1"),
    )
    assert (results.stalemates, results.combatants[1].dead) == (1, 1)


def test_hovering_enemy_causes_stalemate_unless_hero_can_fly():
    hovering_monster = format_stationary_monster_sheet("E1", "hp: 1, hover: true, height: 4")
    assert simulate_on_map(".....", MELEE_HERO, hovering_monster).stalemates == 1
    assert simulate_on_map(".....", f"{MELEE_HERO}, fly: 6", hovering_monster).wins["heroes"] == 1


def test_ranged_bot_moves_to_gain_line_of_sight():
    ranged_hero = "at: A1, hp: 9, attacks: {name: Bow, damage: 1d6+20, range: 12}"
    results = simulate_on_map(
        "..#.. ..#.. .....", ranged_hero, format_stationary_monster_sheet("E1")
    )
    assert results.wins["heroes"] == 1


def test_bot_targets_weakest_enemy_reachable_this_turn():
    shared_fields = "ac: 0, initiative: -30"
    encounter = fracas.loads(f"""
        rules: passes
        tactics: plain
        map: {{size: 12x3}}
        heroes: {{name: Ada, at: A2, hp: 9, attacks: {{name: Club, bonus: 0, damage: 1}}}}
        monsters:
          - {{name: Near, at: B1, hp: 30, {shared_fields}}}
          - {{name: Weaker, at: G3, hp: 20, {shared_fields}}}
          - {{name: Weakest, at: L2, hp: 10, {shared_fields}}}
    """)
    fight = encounter.create_fight()
    fight.answerer = bot = encounter.create_bot_controller(fight)
    reset_and_start_fight(fight)
    bot.play_turn(fight)
    assert (fight.fighters[0].x, fight.fighters[0].y, fight.attack_count) == (5, 1, 1)
