"""`SquareSet`: a bitset of squares, with one mask for each tile of 8 by 4 squares."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

# Base 2 logarithms of a tile's dimensions.
TILE_WIDTH_BITS: Final = 3
TILE_HEIGHT_BITS: Final = 2
TILE_WIDTH: Final = 1 << TILE_WIDTH_BITS
TILE_HEIGHT: Final = 1 << TILE_HEIGHT_BITS
FIRST_COLUMN_MASK: Final = 0x01010101
FULL_TILE_MASK: Final = 0xFFFFFFFF


def get_square_bit(x: i64, y: i64) -> i64:
    """Return the bit of the square (`x`, `y`) in the mask of its tile."""
    return i64(1) << ((y & TILE_HEIGHT - 1) * TILE_WIDTH + (x & TILE_WIDTH - 1))


def compute_rectangle_mask(left: i64, top: i64, right: i64, bottom: i64) -> i64:
    """Return the bits of a tile in an inclusive rectangle that overlaps it, relative to it."""
    row_mask = (i64(2) << min(right, TILE_WIDTH - 1)) - (i64(1) << max(left, 0))
    end_bit = i64(1) << (min(bottom, TILE_HEIGHT - 1) + 1) * TILE_WIDTH
    return row_mask * FIRST_COLUMN_MASK & end_bit - (i64(1) << max(top, 0) * TILE_WIDTH)


@final
class SquareSet:
    """A set of squares within an inclusive rectangle, whose coordinates are not negative."""

    def __init__(self, left: i64, top: i64, right: i64, bottom: i64) -> None:
        # The bounds, in tiles.
        self.first_column: Final = left >> TILE_WIDTH_BITS
        self.first_row: Final = top >> TILE_HEIGHT_BITS
        self.column_count: Final = (right >> TILE_WIDTH_BITS) - (left >> TILE_WIDTH_BITS) + 1
        self.row_count: Final = (bottom >> TILE_HEIGHT_BITS) - (top >> TILE_HEIGHT_BITS) + 1
        self.masks: Final = vec[i64]([0] * (self.column_count * self.row_count))

    def get_tile_index(self, column: i64, row: i64) -> i64:
        return (row - self.first_row) * self.column_count + column - self.first_column

    def add_square(self, x: i64, y: i64) -> None:
        index = self.get_tile_index(x >> TILE_WIDTH_BITS, y >> TILE_HEIGHT_BITS)
        self.masks[index] |= get_square_bit(x, y)
