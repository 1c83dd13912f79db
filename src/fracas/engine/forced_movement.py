"""Movement that costs nothing and provokes nobody: placing, teleporting and pushing."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.engine.adjustments import sum_adjustments
from fracas.engine.effect import IMMOVABLE
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.movement import log_position, release_out_of_reach_grapples
from fracas.engine.movement_events import (
    MODE_FORCED,
    MODE_TELEPORT,
    add_moved_distance,
    dispatch_moved_event,
    dispatch_step_events,
    has_step_listener,
)
from fracas.engine.occupancy import (
    compute_distance,
    find_occupant,
    get_square,
    move_to_free_square,
)
from fracas.grid.paths import (
    IMPASSABLE,
    MovementCosts,
    compute_step_cost,
)
from fracas.grid.squares import NO_SQUARE, encode_direction


def place_fighter(fight: Fight, fighter: Fighter, x: i64, y: i64, verb_phrase: str) -> None:
    """Move `fighter` directly to (`x`, `y`), without provoking opportunity attacks."""
    fighter.x, fighter.y = x, y
    move_to_free_square(fight, fighter)
    if fight.watched:
        log_position(fight, fighter, verb_phrase)
    fight.movement_rules.handle_square_entered(fighter)
    release_out_of_reach_grapples(fight, fighter)


def teleport_to_target_square(fight: Fight, user: Fighter) -> None:
    target_square, width = user.target_square, fight.get_board().layout.width
    user.target_square = NO_SQUARE
    if target_square != NO_SQUARE:
        jump_to_square(fight, user, target_square % width, target_square // width, MODE_TELEPORT)


def jump_to_square(fight: Fight, mover: Fighter, x: i64, y: i64, mode: str) -> None:
    """Leap or teleport `mover` to (`x`, `y`), without entering the squares in between."""
    origin_x, origin_y = mover.x, mover.y
    place_fighter(fight, mover, x, y, f"{mode}s to")
    dispatch_jump_events(fight, mover, origin_x, origin_y, mode)


def dispatch_jump_events(
    fight: Fight, mover: Fighter, origin_x: i64, origin_y: i64, mode: str
) -> None:
    square_count = max(abs(mover.x - origin_x), abs(mover.y - origin_y))
    distance = square_count * fight.movement_rules.square_size
    if mode != MODE_FORCED:
        add_moved_distance(fight, mover, origin_x, origin_y, distance)
    if has_step_listener(fight):
        dispatch_step_events(fight, mover, origin_x, origin_y, mode != MODE_FORCED)
    dispatch_moved_event(fight, mover, distance, mode)


def swap_positions(fight: Fight, first: Fighter, second: Fighter) -> None:
    """Exchange two fighters' squares, if the walls leave room for both."""
    first_x, first_y, second_x, second_y = first.x, first.y, second.x, second.y
    board = fight.get_board()
    if not (
        board.can_fit_footprint(first_x, first_y, second.size_in_squares)
        and board.can_fit_footprint(second_x, second_y, first.size_in_squares)
    ):
        if fight.watched:
            fight.log.tell(f"{first.name} and {second.name} have no room to swap", first, second)
        return
    second.x, second.y = first_x, first_y
    place_fighter(fight, first, second_x, second_y, "trades places to")
    place_fighter(fight, second, first_x, first_y, "trades places to")
    dispatch_jump_events(fight, first, first_x, first_y, MODE_FORCED)
    dispatch_jump_events(fight, second, second_x, second_y, MODE_FORCED)


def resists_forced_movement(fight: Fight, target: Fighter, source: Fighter) -> bool:
    is_immovable = sum_adjustments(fight, target, IMMOVABLE, source) > 0
    if is_immovable and fight.watched:
        fight.log.tell(f"{target.name} cannot be moved", target)
    return is_immovable


def push_from_source(fight: Fight, target: Fighter, source: Fighter, distance: i64) -> None:
    """Force `target` directly away from `source`, or towards it if `distance` is negative."""
    delta_x = 2 * (target.x - source.x) + target.size_in_squares - source.size_in_squares
    delta_y = 2 * (target.y - source.y) + target.size_in_squares - source.size_in_squares
    sign: i64 = 1 if distance > 0 else -1
    square_count = abs(distance) // fight.movement_rules.square_size
    if distance < 0:
        square_count = min(square_count, compute_distance(target, target.x, target.y, source) - 1)
    push_along_line(fight, target, delta_x * sign, delta_y * sign, square_count, source)


def push_along_line(
    fight: Fight,
    target: Fighter,
    delta_x: i64,
    delta_y: i64,
    square_count: i64,
    source: Fighter | None,
) -> None:
    """Force `target` up to `square_count` squares along (`delta_x`, `delta_y`) until blocked."""
    major_axis_length = max(abs(delta_x), abs(delta_y))
    if major_axis_length == 0 or square_count <= 0 or not target.is_in_fight():
        return
    if source is not None and resists_forced_movement(fight, target, source):
        return
    board = fight.get_board()
    costs = MovementCosts()
    costs.size = target.size_in_squares
    start_x, start_y = target.x, target.y
    obstacle: Fighter | None = None
    moved_count: i64 = 0
    while moved_count < square_count:
        x = start_x + compute_rounded_quotient(delta_x * (moved_count + 1), major_axis_length)
        y = start_y + compute_rounded_quotient(delta_y * (moved_count + 1), major_axis_length)
        direction = encode_direction(x - target.x, y - target.y)
        if compute_step_cost(board, costs, get_square(board, target), direction) == IMPASSABLE:
            break
        obstacle = find_occupant(fight, target, x, y)
        if obstacle is not None:
            break
        origin_x, origin_y = target.x, target.y
        target.x, target.y = x, y
        moved_count += 1
        fight.movement_rules.handle_square_entered(target)
        if has_step_listener(fight):
            dispatch_step_events(fight, target, origin_x, origin_y, is_voluntary=False)
            if target.x != x or target.y != y or not target.is_in_fight():
                square_count = moved_count
    if fight.watched:
        log_position(fight, target, "is forced to" if moved_count else "cannot be forced from")
    if moved_count:
        release_out_of_reach_grapples(fight, target)
        fight.movement_rules.handle_forced_move(target)
    if moved_count < square_count:
        fight.movement_rules.handle_collision(target, obstacle, square_count - moved_count, source)
    dispatch_moved_event(fight, target, moved_count * fight.movement_rules.square_size, MODE_FORCED)


def compute_rounded_quotient(numerator: i64, denominator: i64) -> i64:
    """Return `numerator / denominator`, rounded half away from zero."""
    magnitude = (2 * abs(numerator) + denominator) // (2 * denominator)
    return magnitude if numerator >= 0 else -magnitude
