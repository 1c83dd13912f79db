"""Square coordinates in A1 notation, and the encoding of step directions."""

import re
from typing import Final

from mypy_extensions import i64

NO_SQUARE: Final = -1
# Points use fixed-point integer coordinates, so that geometry is exact.
UNITS_PER_SQUARE: Final = 1000
HALF_SQUARE: Final = 500

# Directions index a 3 by 3 block in row-major order, so the odd ones are orthogonal.
NO_DIRECTION: Final = 4
EAST: Final = 5
SOUTH: Final = 7
# Exit masks, which have the bit `1 << direction` for each direction.
ALL_EXITS: Final = 0b111_101_111
ORTHOGONAL_EXITS: Final = 0b010_101_010
WEST_EXITS: Final = 0b001_001_001
EAST_EXITS: Final = 0b100_100_100
NORTH_EXITS: Final = 0b000_000_111
SOUTH_EXITS: Final = 0b111_000_000


def encode_direction(dx: i64, dy: i64) -> i64:
    return (dy + 1) * 3 + dx + 1


def get_direction_dx(direction: i64) -> i64:
    return direction % 3 - 1


def get_direction_dy(direction: i64) -> i64:
    return direction // 3 - 1


def get_exit_dx(exit_bit: i64) -> i64:
    return i64(exit_bit & EAST_EXITS != 0) - i64(exit_bit & WEST_EXITS != 0)


def get_exit_dy(exit_bit: i64) -> i64:
    return i64(exit_bit & SOUTH_EXITS != 0) - i64(exit_bit & NORTH_EXITS != 0)


def format_column(x: int) -> str:
    return (format_column(x // 26 - 1) if x >= 26 else "") + chr(ord("A") + x % 26)


def format_square(x: int, y: int) -> str:
    return f"{format_column(x)}{y + 1}"


def parse_square(text: str) -> tuple[int, int] | None:
    """Return the zero-based (x, y) of the square named by `text`, or None if it names none."""
    match = re.fullmatch(r"([A-Z]{1,2})([1-9][0-9]{0,3})", text.strip().upper())
    if match is None:
        return None
    x = 0
    for letter in match[1]:
        x = x * 26 + ord(letter) - ord("A") + 1
    return x - 1, int(match[2]) - 1
