"""Plans the route of a commanded move from what its player knows, and walks it."""

from librt.vecs import extend, vec
from mypy_extensions import i64

from fracas.commands.command import Command
from fracas.engine import movement, occupancy
from fracas.errors import AgainstTheRules, BadInput
from fracas.grid.board import BLOCKED, EMPTY, Board
from fracas.grid.layout import NO_DOOR
from fracas.grid.paths import (
    IMPASSABLE,
    MovementCosts,
    PathGoal,
    compute_step_cost,
    find_blocking_door,
    find_path,
    reconstruct_path,
)
from fracas.grid.squares import NO_SQUARE, format_square


def claim_turn_for_movement(command: Command) -> None:
    command.rules.claim_turn(command.actor)
    command.enforce_rule(command.fight.movement_rules.find_move_violation(command.actor), "move")


def move_through_waypoints(command: Command, waypoints: list[tuple[int, int]]) -> None:
    claim_turn_for_movement(command)
    with command.restrict_to_known_map():
        route, is_affordable = plan_route(command, waypoints)
    walk_planned_route(command, route, len(route), is_forced=not is_affordable)


def plan_route(command: Command, waypoints: list[tuple[int, int]]) -> tuple[vec[i64], bool]:
    """Return the route, and whether the actor can afford it. Only a forced move may not."""
    fight, actor = command.fight, command.actor
    board = occupancy.rebuild_board_occupancy(fight, actor, skips_unknown=True)
    movement_costs = movement.get_movement_costs(fight, actor)
    route = vec[i64]()
    position = occupancy.get_square(board, actor)
    for x, y in waypoints:
        route = extend(route, find_route_segment(command, movement_costs, position, x, y))
        position = y * board.layout.width + x
    action_text = f"move to {occupancy.get_square_name(board, position)}"
    if not route:
        raise BadInput(f"{actor.name} is already there")
    if board.get_occupancy(position) != EMPTY:
        raise AgainstTheRules(f"{actor.name} cannot {action_text}: someone else is there")
    step_count, cost = movement.count_affordable_steps(fight, actor, movement_costs, route)
    if step_count < len(route):
        remaining_movement = fight.movement_rules.get_movement_budget(
            actor, movement.get_max_speed(actor), None
        )
        cost_text = occupancy.format_distance(fight, cost)
        remaining_text = occupancy.format_distance(fight, remaining_movement)
        if cost <= remaining_movement:
            remaining_text = "too little at its speed on that ground"
        command.enforce_rule(f"the way costs {cost_text}, and it has {remaining_text}", action_text)
    return route, step_count == len(route)


def walk_planned_route(
    command: Command, route: vec[i64], step_count: int, is_forced: bool = False
) -> None:
    """Walk the first `step_count` steps. Under fog, a player's creature stops for a new enemy."""
    fight, actor = command.fight, command.actor
    board, fog = occupancy.rebuild_board_occupancy(fight, actor), fight.log.fog
    if fog is None or command.is_forced or not actor.get_controller():
        movement.walk_route(fight, actor, route, step_count, is_forced)
        return
    is_guess = command.fog is not None and not all(
        fog.is_square_explored(square) for square in route[:step_count]
    )
    with fog.stop_on_new_enemy(actor) as new_enemies:
        movement.walk_route(fight, actor, route, step_count, is_forced)
    has_arrived = occupancy.get_square(board, actor) == route[step_count - 1]
    if not has_arrived and actor.is_in_fight() and (new_enemies or is_guess):
        reason = "an enemy has come into view" if new_enemies else "it can go no farther that way"
        fight.log.tell(f"{actor.name} stops: {reason}", actor)


def find_route_segment(
    command: Command, movement_costs: MovementCosts, start: int, x: int, y: int
) -> vec[i64]:
    """Return the route from `start` to (`x`, `y`): one step if adjacent, else the cheapest path."""
    board, actor = command.fight.get_board(), command.actor
    width = board.layout.width
    end = y * width + x
    is_adjacent = max(abs(x - start % width), abs(y - start // width)) == 1
    direction = movement.get_step_direction(board, start, end) if is_adjacent else 0
    is_unblocked = board.get_occupancy(end) < BLOCKED
    if (
        is_adjacent
        and is_unblocked
        and compute_step_cost(board, movement_costs, start, direction) != IMPASSABLE
    ):
        return vec[i64]([end])
    goal = PathGoal(x, y, x, y)
    goal.is_waypoint = True
    if find_path(board, movement_costs, start, goal) != NO_SQUARE:
        return reconstruct_path(board, end)
    reason = (
        explain_unreachable_goal(board, movement_costs, start, goal)
        if is_unblocked
        else "someone else is there"
    )
    raise AgainstTheRules(f"{actor.name} cannot move to {format_square(x, y)}: {reason}")


def explain_unreachable_goal(
    board: Board, movement_costs: MovementCosts, start: int, goal: PathGoal
) -> str:
    is_frightened = movement_costs.feared_square != NO_SQUARE and not movement_costs.fear_multiplier
    movement_costs.can_wait, movement_costs.feared_square = True, NO_SQUARE
    end = find_path(board, movement_costs, start, goal)
    if end == NO_SQUARE:
        return "there is no way there that it fits through"
    for square in reconstruct_path(board, end):
        door = find_blocking_door(
            board, movement_costs.size, start, movement.get_step_direction(board, start, square)
        )
        if door != NO_DOOR:
            square_label = occupancy.get_square_name(board, board.layout.doors[door].squares[0])
            return f"the door at {square_label} is closed"
        if board.get_occupancy(square) >= BLOCKED:
            return f"someone at {occupancy.get_square_name(board, square)} is in the way"
        start = square
    return "it will not go nearer to what frightens it" if is_frightened else "a door is in the way"


def walk_towards_goal(command: Command, goal: PathGoal) -> None:
    fight, actor = command.fight, command.actor
    with command.restrict_to_known_map():
        board = occupancy.rebuild_board_occupancy(fight, actor, skips_unknown=True)
        movement_costs = movement.get_movement_costs(fight, actor)
        movement_costs.can_wait = True
        end = find_path(board, movement_costs, occupancy.get_square(board, actor), goal)
        route = reconstruct_path(board, end) if end != NO_SQUARE else vec[i64]()
        step_count, _ = movement.count_affordable_steps(
            fight, actor, movement.get_movement_costs(fight, actor), route
        )
    if not step_count:
        raise AgainstTheRules(f"{actor.name} can get no nearer")
    walk_planned_route(command, route, step_count)
