"""The caches of sight and distance, and the default bots' approach that uses them."""

from random import Random

import pytest

import fracas
from fracas.engine.roster import reset_and_start_fight
from fracas.grid.board import Board
from fracas.grid.distance_fields import MAX_FIELD_DISTANCE, get_distance_field
from fracas.grid.layout import TERRAIN_DOOR, TERRAIN_FOG, TERRAIN_WALL, MapLayout, Segment
from fracas.grid.sight import is_visible_from_square
from fracas.grid.square_set import SquareSet
from fracas.grid.visibility import has_line_of_sight, is_visible_from_any_square
from fracas.lab.simulator import FightSimulator
from fracas.tactics.approach import ApproachPlanner

SIDE_LENGTH = 11


def create_random_board(random):
    rows = [
        "".join(random.choices(".#*+/", [20, 2, 1, 2, 2], k=SIDE_LENGTH))
        for _ in range(SIDE_LENGTH)
    ]
    return Board(MapLayout(rows, [], [(Segment(8000, 1000, 8000, 6000), True)], {}))


@pytest.mark.parametrize(("seed", "toggled_count"), [(0, 1), (1, 3), (2, 14)])
def test_cached_sight_equals_uncached_sight_in_every_door_state(seed, toggled_count):
    random = Random(seed)
    board = create_random_board(random)
    door_indices = range(len(board.layout.doors))
    door_states = [tuple(sorted(random.sample(door_indices, toggled_count))) for _ in range(4)]
    door_states.append((door_indices[-1],))
    pairs = [random.sample(range(SIDE_LENGTH**2), 2) for _ in range(150)]
    for _ in range(1500):
        board.set_toggled_doors(random.choice(door_states))
        coordinates = [n for square in random.choice(pairs) for n in divmod(square, SIDE_LENGTH)]
        ignores_fog = random.random() < 0.5
        opaque_mask = TERRAIN_WALL | TERRAIN_DOOR | (0 if ignores_fog else TERRAIN_FOG)
        expected = is_visible_from_square(board, *coordinates, opaque_mask)
        assert has_line_of_sight(board, *coordinates, ignores_fog) == expected


@pytest.mark.parametrize("seed", range(3))
def test_set_sees_a_target_if_one_of_its_squares_in_range_does(seed):
    random = Random(seed)
    board, results = create_random_board(random), set()
    for _ in range(300):
        board.set_toggled_doors(tuple(sorted(random.sample(range(len(board.layout.doors)), 2))))
        left, top = random.randrange(7), random.randrange(7)
        viewers = [(left + random.randrange(5), top + random.randrange(5)) for _ in range(4)]
        squares = SquareSet(left, top, left + 4, top + 4)
        for viewer in viewers:
            squares.add_square(*viewer)
        x, y, max_distance = (random.randrange(SIDE_LENGTH) for _ in range(3))
        expected = any(
            max(abs(viewer[0] - x), abs(viewer[1] - y)) <= max_distance
            and (
                viewer == (x, y)
                or is_visible_from_square(board, *viewer, x, y, TERRAIN_WALL | TERRAIN_DOOR)
            )
            for viewer in viewers
        )
        assert is_visible_from_any_square(board, squares, x, y, max_distance) == expected
        results.add(expected)
    assert results == {False, True}


def test_distance_field_passes_doors_and_saturates_behind_walls():
    layout = MapLayout(["..+.#.", "..#.#."], [], [], {})
    unreachable = [MAX_FIELD_DISTANCE] * 2
    for allows_diagonals, diagonal_distance in ((False, 2), (True, 1)):
        assert list(get_distance_field(layout, 0, allows_diagonals).distances) == [
            *(0, 1, 2, 3, *unreachable),
            *(1, diagonal_distance, MAX_FIELD_DISTANCE, 4, *unreachable),
        ]


def load_encounter(map_text, monster_squares, allies=""):
    sheet = "hp: 9, ac: 10, attacks: {name: Club, bonus: 2}"
    return fracas.loads(f"""
        rules: passes
        map: {map_text}
        heroes: {{name: Wren, count: {1 + bool(allies)}, at: [A1, {allies}], {sheet}}}
        monsters: {{name: Rat, count: {len(monster_squares)}, at: {monster_squares}, {sheet}}}
    """)


def plan_route(encounter):
    fight = encounter.create_fight()
    reset_and_start_fight(fight)
    planner, bot = ApproachPlanner(is_selective=True), fight.fighters[0]
    assert planner.plan_route_to_any_enemy(
        fight, bot, planner.prepare_goal(fight, bot, bot.attacks[0])
    )
    return list(planner.route), fight.get_board()


def test_bot_approaches_the_enemy_that_is_nearest_on_foot():
    route, _ = plan_route(load_encounter(r'"...........\n##########.\n..........."', ["A3", "K2"]))
    assert route == list(range(1, 10))


def test_bot_goes_around_an_ally_that_blocks_the_direct_way():
    rows = r"\n".join(["." * 12, *["." + "#" * 10 + "."] * 7, "." * 12])
    route, _ = plan_route(load_encounter(f'"{rows}"', ["L1"], allies="B1"))
    assert route[0] == 12


def test_planner_continues_its_route_until_it_is_discarded():
    fight = load_encounter("{size: 30x1}", ["AD1"]).create_fight()
    reset_and_start_fight(fight)
    planner, bot, board = ApproachPlanner(is_selective=True), fight.fighters[0], fight.get_board()
    search_generations = []
    for x, is_discarded in ((0, False), (6, False), (12, True)):
        bot.x = x
        if is_discarded:
            planner.discard_remaining_route()
        planner.plan_approach(fight, bot, planner.prepare_goal(fight, bot, bot.attacks[0]), True)
        assert list(planner.route) == list(range(x + 1, 29))
        search_generations.append(board.visit_generation)
    assert search_generations[0] == search_generations[1] < search_generations[2]


def test_search_across_a_large_open_map_expands_few_squares():
    route, board = plan_route(load_encounter("{size: 100x100}", ["CV100", "CV1", "A100"]))
    expanded_count = sum(state > board.visit_generation for state in board.visit_states)
    assert len(route) == 98 and expanded_count < 200


def test_fight_does_not_depend_on_the_fights_before_it():
    encounter = load_encounter(
        r'"...+.......\n.#.#.#...#.\n...+......."', ["K1", "K3"], allies="A3"
    )
    cold_batch = FightSimulator(encounter).run_batch(20, 5)
    simulator = FightSimulator(encounter)
    simulator.run_batch(0, 20)
    warm_batch = simulator.run_batch(20, 5)
    assert vars(warm_batch) | {"elapsed_seconds": 0} == vars(cold_batch) | {"elapsed_seconds": 0}
