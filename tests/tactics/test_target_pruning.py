"""The bounds that spare a bot from evaluating every target agree with the full evaluation."""

from random import Random

import pytest

import fracas
from fracas.engine.movement import get_movement_costs
from fracas.engine.roster import reset_and_start_fight
from fracas.grid.squares import format_square
from fracas.lab.simulator import FightSimulator
from fracas.tactics.approach import ApproachPlanner
from fracas.tactics.move_range import MoveRange

SIDE_LENGTH = 14


def start_fight(encounter):
    simulator = FightSimulator(encounter)
    simulator.fight.answerer = simulator.bots
    reset_and_start_fight(simulator.fight)
    return simulator.fight, simulator.bots.sensible_bot


def create_random_map_encounter(random, mover_size):
    """Return a mover with a blade and a bow, and foes of two sizes, among walls and doors."""
    rows = [random.choices(".#:+", [12, 4, 1, 1], k=SIDE_LENGTH) for _ in range(SIDE_LENGTH)]
    corners = random.sample([(x, y) for x in range(0, 13, 3) for y in range(0, 13, 3)], 9)
    for x, y in corners:
        rows[y][x : x + 2] = rows[y + 1][x : x + 2] = ".."
    squares = [format_square(*corner) for corner in corners]
    attacks = [{"name": "Blade", "damage": "1d6"}, {"name": "Bow", "damage": "1d6", "range": 6}]
    sheet = {"hp": 9, "attacks": attacks}
    return fracas.Encounter(
        {
            "rules": "nimble",
            "map": "\n".join(map("".join, rows)),
            "heroes": {"name": "Wren", "size": mover_size, "at": squares[0], **sheet},
            "monsters": [
                {"name": "Rat", "count": 6, "at": squares[1:7], **sheet},
                {"name": "Ogre", "count": 2, "size": "large", "at": squares[7:], **sheet},
            ],
        }
    )


@pytest.mark.parametrize("mover_size", ["medium", "large"])
def test_move_range_agrees_with_a_search_for_each_target(mover_size):
    random, results = Random(1), set()
    for _ in range(8):
        fight, _ = start_fight(create_random_map_encounter(random, mover_size))
        mover, planner, budget = fight.fighters[0], ApproachPlanner(), random.choice([4, 8, 12])
        move_range = MoveRange(fight, mover, budget)
        for weapon in mover.attacks:
            for target in list(fight.fighters)[1:]:
                goal = planner.prepare_goal(fight, mover, weapon)
                goal.set_target(target)
                costs = get_movement_costs(fight, mover)
                expected = planner.find_goal_square(fight, mover, costs, goal, budget) >= 0
                assert move_range.can_reach_target(target, goal.reach, budget) == expected
                assert not (expected and move_range.excludes_target(target, goal.reach, budget))
                results.add(expected)
    assert results == {False, True}


@pytest.mark.parametrize(("square", "expected"), [("H1", True), ("I1", False)])
def test_attack_is_feasible_only_if_a_move_can_reach_an_enemy(square, expected):
    sheet = "hp: 9, ac: 10, attacks: {name: Club, bonus: 2}"
    fight, bot = start_fight(
        fracas.loads(f"""
            rules: passes
            map: {{size: 12x1}}
            heroes: {{name: Wren, at: A1, {sheet}}}
            monsters: {{name: Rat, at: {square}, {sheet}}}
        """)
    )
    actor = bot.belief.get_fighter_info(fight.rules.acting()[0])
    assert bot.selector.is_candidate_feasible(actor, actor.profile.default_attack) == expected
    assert bot.selector.select_action(actor) == expected


def start_crowded_fight():
    return start_fight(
        fracas.loads("""
            rules: nimble
            heroes: {name: Wren, count: 10, hp: 20, attacks: {name: Blade, damage: 1d6}}
            monsters: {name: Rat, count: 10, hp: 20, attacks: {name: Bite, damage: 1d6}}
        """)
    )


def test_shortlist_keeps_each_distinct_enemy_and_the_extreme_allies():
    fight, bot = start_crowded_fight()
    for fighter_id, hp in ((1, 15), (3, 9), (4, 4), (7, 0), (14, 3)):
        fight.set_hp(fight.fighters[fighter_id], hp)
    actor, shortlist = bot.belief.update_view(fight.fighters[0]), bot.selector.shortlist
    assert [info.fighter.id for info in shortlist.get_enemies()] == [10, 14, 15]
    assert sorted(info.fighter.id for info in shortlist.get_allies(actor)) == [0, 2, 4, 7]


def test_bot_attacks_the_weakest_of_a_crowd():
    fight, bot = start_crowded_fight()
    while not fight.rules.acting()[0].is_hero:
        fight.rules.end_turn(fight.rules.acting()[0])
    hero = fight.rules.acting()[0]
    fight.rules.claim_turn(hero)
    fight.set_hp(fight.fighters[16], 3)
    assert bot.selector.select_action(bot.belief.get_fighter_info(hero))
    assert bot.selector.best_target.fighter.id == 16
