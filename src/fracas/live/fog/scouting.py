"""Plays a bot on the players' side by what that side sees, so its route reveals nobody."""

from collections import deque
from itertools import pairwise

from librt.vecs import vec
from mypy_extensions import i64

from fracas.engine import movement, occupancy
from fracas.engine.doors import is_door_in_reach
from fracas.engine.fight import NO_INDEX, Fight
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.violations import find_use_violation
from fracas.grid.layout import NO_DOOR
from fracas.grid.paths import PathGoal, find_blocking_door, find_path, reconstruct_path
from fracas.grid.squares import NO_SQUARE
from fracas.live.fog.masks import format_mask_bits
from fracas.live.fog.sight import list_observers
from fracas.live.fog.tracker import FogTracker, get_fog
from fracas.tactics.approach import STEP_OPEN_DOOR, STEP_UNREACHABLE, ApproachPlanner
from fracas.tactics.bots import BotController

# Each walk ends at the edge of what was explored, or at a door.
MAX_WALKS_PER_TURN = 12
# A large creature does not fit through to every square that it could explore.
MAX_TRIED_GOAL_COUNT = 8


def take_bot_actions(bots: BotController, fighter: Fighter, turn: int) -> None:
    fight, fog = bots.fight, get_fog(bots.fight)
    if (
        fog is None
        or not fight.uses_grid
        or bots.has_plain_tactics(fighter)
        or fighter not in list_observers(fight)
    ):
        return bots.take_actions(fighter, turn)
    is_search_over = False
    for _ in range(MAX_WALKS_PER_TURN):
        fog.refresh_sight()
        if fight.over or fight.turn != turn or not should_search(fight, fighter):
            break
        route = plan_search_route(fog, fighter)
        is_search_over = not route
        if not (route and try_follow_route(fog, fighter, route)):
            break
    fog.limited_side = fighter.side
    try:
        bots.take_actions(fighter, turn)
    finally:
        fog.limited_side = NO_INDEX
    if fight.is_stalemate or (is_search_over and not fight.over):
        # The bot's own test for a stalemate left out the enemies that it does not see.
        fight.over = fight.is_stalemate = False
        ApproachPlanner().execute_step(fight, fighter, STEP_UNREACHABLE)
    return None


def should_search(fight: Fight, fighter: Fighter) -> bool:
    """Return whether `fighter` is free to move, and its side sees no enemy that is standing."""
    return (
        fighter.can_act()
        and fight.movement_rules.find_move_violation(fighter) is None
        and not any(
            enemy.status == STATUS_UP and not enemy.is_secret()
            for enemy in fight.list_enemies(fighter)
        )
    )


def plan_search_route(fog: FogTracker, fighter: Fighter) -> list[int]:
    """Return a route on the known map, through doors, to the first reachable search goal."""
    fight = fog.fight
    with fog.restrict_to_known_map():
        board = occupancy.rebuild_board_occupancy(fight, fighter, skips_unknown=True)
        costs, start = (
            movement.get_movement_costs(fight, fighter),
            occupancy.get_square(board, fighter),
        )
        costs.can_wait = True
        for square in list_search_goals(fog, fighter, start):
            y, x = divmod(square, int(board.layout.width))
            margin = fighter.size_in_squares - 1
            goal = PathGoal(max(0, x - margin), max(0, y - margin), x, y)
            if (end := find_path(board, costs, start, goal)) not in (NO_SQUARE, start):
                return list(reconstruct_path(board, end))
    return []


def list_search_goals(fog: FogTracker, fighter: Fighter, start: int) -> list[int]:
    """Return the nearest squares out of sight: where an enemy was last seen, else unexplored."""
    layout = fog.get_known_layout()
    last_seen_squares = {
        sighting.y * layout.width + sighting.x
        for sighting in fog.state.sightings.values()
        if sighting.is_in_fight and sighting.side != fighter.side
    }
    explored_bits = format_mask_bits(layout, fog.state.explored_mask)
    last_seen_goals: list[int] = []
    unexplored_goals: list[int] = []
    queue, visited_squares = deque([start]), {start}
    while queue and (last_seen_squares or len(unexplored_goals) < MAX_TRIED_GOAL_COUNT):
        square = queue.popleft()
        if explored_bits[square] == "0":
            unexplored_goals.append(square)
            continue
        if square in last_seen_squares and not fog.is_square_visible(square):
            last_seen_goals.append(square)
        for direction, offset in enumerate(layout.direction_offsets):
            if (
                layout.exit_masks[square] >> direction & 1
                and square + offset not in visited_squares
            ):
                visited_squares.add(square + offset)
                queue.append(square + offset)
    return last_seen_goals[:MAX_TRIED_GOAL_COUNT] + unexplored_goals[:MAX_TRIED_GOAL_COUNT]


def try_follow_route(fog: FogTracker, fighter: Fighter, squares: list[int]) -> bool:
    """Stand up, walk along `squares`, or open the door on them. Return whether it did any."""
    fight, route = fog.fight, vec[i64](squares)
    if movement.can_stand_up(fight, fighter):
        movement.stand_up(fight, fighter)
        return True
    start = occupancy.get_square(fight.get_board(), fighter)
    with fog.restrict_to_known_map():
        occupancy.rebuild_board_occupancy(fight, fighter, skips_unknown=True)
        costs = movement.get_movement_costs(fight, fighter)
        step_count, _ = movement.count_affordable_steps(fight, fighter, costs, route)
    board = occupancy.rebuild_board_occupancy(fight, fighter)
    if step_count:
        with fog.stop_on_new_enemy(fighter):
            movement.walk_route(fight, fighter, route, step_count)
        return occupancy.get_square(board, fighter) != start
    for square, next_square in pairwise([start, *squares]):
        direction = movement.get_step_direction(board, square, next_square)
        door_index = find_blocking_door(board, fighter.size_in_squares, square, direction)
        if door_index != NO_DOOR:
            action = fight.movement_rules.get_interaction_action()
            if not is_door_in_reach(fight, fighter, door_index) or (
                action and find_use_violation(fight, fighter, action)
            ):
                return False
            planner = ApproachPlanner()
            planner.door_index = door_index
            return planner.execute_step(fight, fighter, STEP_OPEN_DOOR)
    return False
