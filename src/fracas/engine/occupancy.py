"""Fighter positions: distances between fighters, and square occupancy."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_FALLEN, Fighter
from fracas.grid.board import BLOCKED, EMPTY, PERMANENTLY_BLOCKED, SHARED, Board
from fracas.grid.paths import STEP_COST, UNLIMITED_BUDGET, find_nearest_free_square
from fracas.grid.squares import NO_SQUARE, format_square


def compute_axis_gap(start: i64, size: i64, other_start: i64, other_size: i64) -> i64:
    """Return the distance on one axis between the nearest squares of two intervals."""
    return max(0, max(other_start - (start + size - 1), start - (other_start + other_size - 1)))


def compute_axis_gaps(fighter: Fighter, x: i64, y: i64, other: Fighter) -> tuple[i64, i64, i64]:
    """Return the (x, y, height) gaps between `other` and `fighter` placed at (`x`, `y`)."""
    size, other_size = fighter.size_in_squares, other.size_in_squares
    return (
        compute_axis_gap(x, size, other.x, other_size),
        compute_axis_gap(y, size, other.y, other_size),
        compute_axis_gap(fighter.height, size, other.height, other_size),
    )


def compute_distance(fighter: Fighter, x: i64, y: i64, other: Fighter) -> i64:
    """Return the Chebyshev distance in squares from `fighter` at (`x`, `y`) to `other`.

    Adjacent fighters are at distance 1.
    """
    size, other_size = fighter.size_in_squares, other.size_in_squares
    horizontal_gap = max(
        compute_axis_gap(x, size, other.x, other_size),
        compute_axis_gap(y, size, other.y, other_size),
    )
    return max(horizontal_gap, compute_axis_gap(fighter.height, size, other.height, other_size))


def is_gap_within_distance(fight: Fight, gap_x: i64, gap_y: i64, gap_z: i64, distance: i64) -> bool:
    """Return whether a gap in squares is within `distance` game units. Adjacent always is."""
    square_size = fight.movement_rules.square_size
    if fight.movement_rules.uses_euclidean_range and max(gap_x, max(gap_y, gap_z)) > 1:
        squared_gap = gap_x * gap_x + gap_y * gap_y + gap_z * gap_z
        return squared_gap * square_size * square_size <= distance * distance
    return max(gap_x, max(gap_y, gap_z)) * square_size <= max(distance, square_size)


def are_adjacent(first: Fighter, second: Fighter) -> bool:
    return (
        -first.size_in_squares <= first.x - second.x <= second.size_in_squares
        and -first.size_in_squares <= first.y - second.y <= second.size_in_squares
        and -first.size_in_squares <= first.height - second.height <= second.size_in_squares
    )


def get_square(board: Board, fighter: Fighter) -> i64:
    return fighter.y * board.layout.width + fighter.x


def get_square_name(board: Board, square: i64) -> str:
    return format_square(square % board.layout.width, square // board.layout.width)


def format_distance(fight: Fight, cost: i64) -> str:
    """Format `cost`, given in half squares, in the game's distance unit."""
    half_units = cost * fight.movement_rules.square_size
    unit = fight.movement_rules.distance_unit
    if half_units == STEP_COST:
        unit = unit.removesuffix("s")
    return f"{half_units // STEP_COST}{'½' if half_units % STEP_COST else ''} {unit}"


def is_unknown_to_mover(mover: Fighter, other: Fighter, fight: Fight) -> bool:
    is_secret = (
        other.is_hidden and not mover.is_hidden and (other.side != mover.side or mover.is_hero)
    )
    return is_secret or fight.movement_rules.is_hidden_from_observer(mover, other)


def rebuild_board_occupancy(
    fight: Fight,
    mover: Fighter,
    skips_unknown: bool = False,
    observer: Fighter | None = None,
    budget: i64 = UNLIMITED_BUDGET,
) -> Board:
    """Mark the squares of every other fighter at the height of `mover`, and return the board.

    With `skips_unknown`, omit those that `observer`, or else `mover`, does not know of. It may
    also omit those that no move within `budget` can meet.
    """
    board = fight.get_board()
    movement_rules = fight.movement_rules
    board.clear_occupancy()
    size, x, max_gap = mover.size_in_squares, mover.x, budget // STEP_COST + 1
    for other in fight.fighters:
        if other is mover or other.status > STATUS_FALLEN:
            continue
        if compute_axis_gap(x, size, other.x, other.size_in_squares) > max_gap:
            continue
        if compute_axis_gap(mover.y, size, other.y, other.size_in_squares) > max_gap:
            continue
        if compute_axis_gap(mover.height, size, other.height, other.size_in_squares) == 0:
            mark = movement_rules.get_occupancy_state(mover, other)
            if mark == BLOCKED and len(other.attacks) == 0:
                mark = PERMANENTLY_BLOCKED
            if mark != EMPTY and not (
                skips_unknown and is_unknown_to_mover(observer or mover, other, fight)
            ):
                board.add_footprint_occupancy(other.x, other.y, other.size_in_squares, size, mark)
    return board


def find_occupant(fight: Fight, mover: Fighter, x: i64, y: i64) -> Fighter | None:
    """Return a fighter that prevents `mover` from stopping at (`x`, `y`), or None."""
    for other in fight.fighters:
        is_overlapping = other is not mover and compute_distance(mover, x, y, other) == 0
        if is_overlapping and fight.movement_rules.get_occupancy_state(mover, other) != EMPTY:
            return other
    return None


def move_to_free_square(fight: Fight, fighter: Fighter) -> None:
    """Move `fighter` to the nearest free square, possibly its own. If there is none, it stays."""
    board = fight.get_board()
    board.clear_occupancy()
    size = fighter.size_in_squares
    for other in fight.fighters:
        height_gap = compute_axis_gap(fighter.height, size, other.height, other.size_in_squares)
        is_same_height = other is not fighter and height_gap == 0
        if is_same_height and fight.movement_rules.get_occupancy_state(fighter, other) != EMPTY:
            board.add_footprint_occupancy(other.x, other.y, other.size_in_squares, size, SHARED)
    square = find_nearest_free_square(board, get_square(board, fighter), size)
    if square != NO_SQUARE:
        fighter.x, fighter.y = square % board.layout.width, square // board.layout.width
