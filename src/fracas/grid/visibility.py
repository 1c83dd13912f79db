"""Cached line of sight, from one square or from any square of a set."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.grid.board import Board
from fracas.grid.layout import TERRAIN_DOOR, TERRAIN_FOG, TERRAIN_OPEN_DOOR, TERRAIN_WALL
from fracas.grid.sight import is_rectangle_hidden, is_visible_from_square
from fracas.grid.sight_cache import HIDDEN_MASK_OFFSET, VISIBLE_MASK_OFFSET
from fracas.grid.square_set import (
    FULL_TILE_MASK,
    TILE_HEIGHT,
    TILE_HEIGHT_BITS,
    TILE_WIDTH,
    TILE_WIDTH_BITS,
    SquareSet,
    compute_rectangle_mask,
    get_square_bit,
)

# The door key of the slots that hold in every door state. A square that is in both of their masks
# depends on the doors.
ANY_DOOR_STATE: Final = 0


def has_line_of_sight(
    board: Board, x: i64, y: i64, target_x: i64, target_y: i64, ignores_fog: bool = False
) -> bool:
    """Return whether a clear line joins any point of square (`x`, `y`) to the target's center."""
    layout = board.layout
    if layout.is_obstacle_free or layout.is_rectangle_obstacle_free(x, y, target_x, target_y):
        return True
    column, row, mask = x >> TILE_WIDTH_BITS, y >> TILE_HEIGHT_BITS, get_square_bit(x, y)
    includes_fog = layout.has_fog and not ignores_fog
    return is_visible_from_tile(board, column, row, mask, target_x, target_y, includes_fog)


def is_visible_from_any_square(
    board: Board, squares: SquareSet, target_x: i64, target_y: i64, max_distance: i64
) -> bool:
    """Return whether one of `squares` within `max_distance` of the target sees it, ignoring fog."""
    left, right = target_x - max_distance, target_x + max_distance
    top, bottom = target_y - max_distance, target_y + max_distance
    end_column = min(squares.first_column + squares.column_count, (right >> TILE_WIDTH_BITS) + 1)
    end_row = min(squares.first_row + squares.row_count, (bottom >> TILE_HEIGHT_BITS) + 1)
    for row in range(max(squares.first_row, top >> TILE_HEIGHT_BITS), end_row):
        for column in range(max(squares.first_column, left >> TILE_WIDTH_BITS), end_column):
            mask = squares.masks[squares.get_tile_index(column, row)]
            if not mask:
                continue
            x, y = column * TILE_WIDTH, row * TILE_HEIGHT
            mask &= compute_rectangle_mask(left - x, top - y, right - x, bottom - y)
            if mask and is_visible_from_tile(board, column, row, mask, target_x, target_y, False):
                return True
    return False


def is_visible_from_tile(
    board: Board, column: i64, row: i64, mask: i64, target_x: i64, target_y: i64, includes_fog: bool
) -> bool:
    """Return whether a square in `mask`, of the tile at `column` and `row`, sees the target."""
    layout, cache = board.layout, board.sight_cache
    target_key = (target_y + (layout.height if includes_fog else i64(0))) * layout.width + target_x
    row_key = target_key * ((layout.height >> TILE_HEIGHT_BITS) + 1) + row
    sight_key = row_key * ((layout.width >> TILE_WIDTH_BITS) + 1) + column
    opaque_mask: i64 = TERRAIN_WALL | TERRAIN_FOG if includes_fog else TERRAIN_WALL
    left, top = column * TILE_WIDTH, row * TILE_HEIGHT
    door_key: i64 = ANY_DOOR_STATE
    while True:
        slot = cache.reserve_slot(sight_key, door_key)
        visible_mask = cache.fields[slot + VISIBLE_MASK_OFFSET]
        hidden_mask = cache.fields[slot + HIDDEN_MASK_OFFSET]
        if mask & visible_mask & ~hidden_mask:
            return True
        untested_mask = mask & ~(visible_mask | hidden_mask)
        if untested_mask and cache_until_visible(
            board, slot, left, top, untested_mask, target_x, target_y, opaque_mask
        ):
            return True
        mask &= cache.fields[slot + VISIBLE_MASK_OFFSET]
        if not mask:
            return False
        # The remaining squares depend on the doors. The second iteration decides each of them.
        opaque_mask |= TERRAIN_DOOR
        door_key = board.compute_door_key(
            min(left, target_x),
            min(top, target_y),
            max(left + TILE_WIDTH - 1, target_x),
            max(top + TILE_HEIGHT - 1, target_y),
        )


def cache_until_visible(
    board: Board,
    slot: i64,
    left: i64,
    top: i64,
    mask: i64,
    target_x: i64,
    target_y: i64,
    opaque_mask: i64,
) -> bool:
    """Add the squares in `mask` to the cache's `slot`, and return True once one sees the target.

    Without TERRAIN_DOOR in `opaque_mask`, it must do so in every door state.
    """
    fields = board.sight_cache.fields
    if not fields[slot + VISIBLE_MASK_OFFSET] | fields[slot + HIDDEN_MASK_OFFSET]:
        right = min(left + TILE_WIDTH, board.layout.width) - 1
        bottom = min(top + TILE_HEIGHT, board.layout.height) - 1
        if is_rectangle_hidden(board, left, top, right, bottom, target_x, target_y, opaque_mask):
            fields[slot + HIDDEN_MASK_OFFSET] = FULL_TILE_MASK
            return False
    needs_door_test = len(board.layout.doors) > 0 and not opaque_mask & TERRAIN_DOOR
    for index in range(i64(TILE_WIDTH * TILE_HEIGHT)):
        bit = i64(1) << index
        if not mask & bit:
            continue
        x, y = left + (index & TILE_WIDTH - 1), top + (index >> TILE_WIDTH_BITS)
        is_target = x == target_x and y == target_y
        if not (is_target or is_visible_from_square(board, x, y, target_x, target_y, opaque_mask)):
            fields[slot + HIDDEN_MASK_OFFSET] |= bit
            continue
        depends_on_doors = (
            needs_door_test
            and not is_target
            and not is_visible_from_square(
                board, x, y, target_x, target_y, opaque_mask | TERRAIN_DOOR | TERRAIN_OPEN_DOOR
            )
        )
        fields[slot + VISIBLE_MASK_OFFSET] |= bit
        if not depends_on_doors:
            return True
        fields[slot + HIDDEN_MASK_OFFSET] |= bit
    return False
