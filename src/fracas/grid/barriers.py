"""Rasterizes walls and rings, and the bands of squares beside them."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.grid.board import Board
from fracas.grid.visibility import has_line_of_sight

BARRIER_SHAPES: Final = ("wall", "ring")
BARRIER_HEIGHT_IN_SQUARES: Final = 4


def list_barrier_squares(
    board: Board, shape: str, size: i64, x: i64, y: i64, aim_square: i64, depth: i64 = 0
) -> list[int]:
    """Return the squares of a barrier that is centered on `aim_square`, seen from (`x`, `y`).

    `size` is a wall's length or a ring's diameter. A nonzero `depth` adds that many rows: behind a
    wall or inside a ring if it is positive, and on the other side if it is negative.
    """
    width, height = board.layout.width, board.layout.height
    aim_x, aim_y = aim_square % width, aim_square // width
    is_vertical = abs(aim_x - x) >= abs(aim_y - y)
    sign: i64 = 1 if (aim_x - x if is_vertical else aim_y - y) >= 0 else -1
    min_depth, max_depth = min(0, depth), max(0, depth)
    extent = size // 2 + abs(depth) + 1
    squares: list[int] = []
    for row in range(max(0, aim_y - extent), min(height, aim_y + extent + 1)):
        record_work(2 * extent)
        for column in range(max(0, aim_x - extent), min(width, aim_x + extent + 1)):
            delta_x, delta_y = column - aim_x, row - aim_y
            if shape == "ring":
                # In half squares, so that the bounds are integers.
                squared_distance = 4 * (delta_x * delta_x + delta_y * delta_y)
                inner, outer = max(0, size - 1 - 2 * max_depth), size + 1 - 2 * min_depth
                is_covered = inner * inner <= squared_distance < outer * outer
            else:
                across, along = (delta_x, delta_y) if is_vertical else (delta_y, delta_x)
                is_covered = min_depth <= across * sign <= max_depth and -size <= 2 * along < size
            if (
                is_covered
                and not board.is_square_solid(row * width + column)
                and has_line_of_sight(board, aim_x, aim_y, column, row, ignores_fog=True)
            ):
                squares.append(row * width + column)
    return squares
