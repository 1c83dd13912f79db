"""Line of sight and cover.

A wall square blocks a line that enters it. A thin wall blocks a line that touches it. A window
blocks none.

From the target's center, each obstacle shadows an interval of slopes. A slope is a single division
of integers, so equal slopes are equal floats, compiled or interpreted.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.grid.board import Board
from fracas.grid.layout import (
    NO_DOOR,
    TERRAIN_DOOR,
    TERRAIN_LOW_COVER,
    TERRAIN_OPEN_DOOR,
    TERRAIN_SEGMENT,
    TERRAIN_WALL,
    Segment,
)
from fracas.grid.squares import HALF_SQUARE, UNITS_PER_SQUARE

INFINITE_SLOPE: Final = 1e12
# Widens a thin wall's shadow, so that no line passes through the joint of two walls.
SHADOW_EPSILON: Final = 1e-9

# Cover levels of a square, as seen from the center of another.
COVER_NONE: Final = 0
COVER_LOW: Final = 1
COVER_WALL: Final = 2


@final
class Frustum:
    """The rays from an origin to an axis-aligned segment, and the shadows cast on them.

    The axial coordinate runs from the origin towards the segment, and the lateral one along it.
    """

    def __init__(
        self, x: i64, y: i64, is_vertical: bool, edge_coordinate: i64, start: i64, end: i64
    ) -> None:
        self.is_vertical = is_vertical
        self.lateral_origin = x if is_vertical else y
        self.axial_origin = y if is_vertical else x
        self.sign: i64 = 1 if edge_coordinate > self.axial_origin else -1
        self.depth = (edge_coordinate - self.axial_origin) * self.sign
        self.start = start - self.lateral_origin
        self.end = end - self.lateral_origin
        # Every ray with a lower slope is in shadow.
        self.first_clear_slope = compute_slope(self.start, self.depth)
        self.last_slope = compute_slope(self.end, self.depth)
        # The shadows that began beyond `first_clear_slope` when they were added.
        self.shadows: list[tuple[float, float]] = []

    def add_shadow(self, low: float, high: float) -> None:
        """Block the rays with slopes strictly between `low` and `high`."""
        if low < self.first_clear_slope:
            self.first_clear_slope = max(self.first_clear_slope, high)
        elif low < self.last_slope:
            self.shadows.append((low, high))

    def add_square_shadow(self, row: i64, column: i64) -> None:
        near = (row * UNITS_PER_SQUARE - self.axial_origin) * self.sign - (
            0 if self.sign > 0 else UNITS_PER_SQUARE
        )
        far = min(near + UNITS_PER_SQUARE, self.depth)
        left = column * UNITS_PER_SQUARE - self.lateral_origin
        right = left + UNITS_PER_SQUARE
        if near < self.depth and far > 0:
            low = compute_slope(left, far if left >= 0 else near)
            self.add_shadow(low, compute_slope(right, near if right > 0 else far))

    def compute_wall_shadow(self, wall: Segment) -> tuple[float, float]:
        """Return the inclusive slope interval of `wall`, inverted if it is out of depth range."""
        u1 = (wall.x1 if self.is_vertical else wall.y1) - self.lateral_origin
        u2 = (wall.x2 if self.is_vertical else wall.y2) - self.lateral_origin
        v1 = ((wall.y1 if self.is_vertical else wall.x1) - self.axial_origin) * self.sign
        v2 = ((wall.y2 if self.is_vertical else wall.x2) - self.axial_origin) * self.sign
        if v1 > v2:
            u1, v1, u2, v2 = u2, v2, u1, v1
        if v2 <= 0 or v1 > self.depth:
            return INFINITE_SLOPE, -INFINITE_SLOPE
        first_slope, second_slope = compute_slope(u1, v1), compute_slope(u2, v2)
        if v1 <= 0:
            cross_product = u1 * v2 - u2 * v1
            if cross_product == 0:
                return -INFINITE_SLOPE, INFINITE_SLOPE
            first_slope = INFINITE_SLOPE if cross_product > 0 else -INFINITE_SLOPE
        if v2 > self.depth:
            second_slope = compute_slope(
                u1 * (v2 - v1) + (u2 - u1) * (self.depth - v1), self.depth * (v2 - v1)
            )
        return min(first_slope, second_slope), max(first_slope, second_slope)

    def add_wall_shadow(self, low: float, high: float) -> None:
        if low <= high:
            self.add_shadow(low - SHADOW_EPSILON, high + SHADOW_EPSILON)

    def has_clear_ray(self) -> bool:
        first_clear_slope = self.first_clear_slope
        self.shadows.sort()
        for low, high in self.shadows:
            if low >= first_clear_slope:
                break
            first_clear_slope = max(first_clear_slope, high)
        return first_clear_slope <= self.last_slope


def compute_slope(lateral: i64, axial: i64) -> float:
    if axial <= 0:
        return INFINITE_SLOPE if lateral > 0 else -INFINITE_SLOPE
    return float(lateral) / float(axial)


def has_unobstructed_ray(board: Board, frustum: Frustum, opaque_mask: i64) -> bool:
    """Return whether any ray of `frustum` avoids the terrain in `opaque_mask` and thin walls.

    In `opaque_mask`, TERRAIN_DOOR selects closed doors, and TERRAIN_OPEN_DOOR adds the open ones.
    """
    layout = board.layout
    row_count, column_count = (
        (layout.height, layout.width) if frustum.is_vertical else (layout.width, layout.height)
    )
    record_work(16 + frustum.depth // HALF_SQUARE)
    row = frustum.axial_origin // UNITS_PER_SQUARE
    near: i64 = 0
    while near < frustum.depth and 0 <= row < row_count:
        far = min(
            frustum.depth,
            ((row + (1 if frustum.sign > 0 else 0)) * UNITS_PER_SQUARE - frustum.axial_origin)
            * frustum.sign,
        )
        left = (
            frustum.lateral_origin + min(frustum.start * near, frustum.start * far) // frustum.depth
        )
        right = frustum.lateral_origin + max(frustum.end * near, frustum.end * far) // frustum.depth
        for column in range(
            max(0, left // UNITS_PER_SQUARE), min(column_count - 1, right // UNITS_PER_SQUARE) + 1
        ):
            square = (
                row * column_count + column if frustum.is_vertical else column * row_count + row
            )
            terrain = layout.terrain[square]
            if terrain & opaque_mask and (
                not terrain & TERRAIN_DOOR
                or opaque_mask & TERRAIN_OPEN_DOOR
                or board.is_square_solid(square)
            ):
                frustum.add_square_shadow(row, column)
            if terrain & TERRAIN_SEGMENT:
                for wall in list_blocking_segments(board, square, opaque_mask):
                    low, high = frustum.compute_wall_shadow(wall)
                    frustum.add_wall_shadow(low, high)
        if frustum.first_clear_slope > frustum.last_slope:
            return False
        near = far
        row += frustum.sign
    return frustum.has_clear_ray()


def list_blocking_segments(board: Board, square: i64, opaque_mask: i64) -> list[Segment]:
    return [
        segment
        for segment in board.layout.segments_by_square[square]
        if is_segment_opaque(board, segment, opaque_mask)
    ]


def is_segment_opaque(board: Board, segment: Segment, opaque_mask: i64) -> bool:
    if segment.door_index == NO_DOOR:
        return not segment.is_window
    return opaque_mask & TERRAIN_DOOR != 0 and (
        opaque_mask & TERRAIN_OPEN_DOOR != 0 or board.is_door_closed(segment.door_index)
    )


def is_line_clear(
    board: Board, x1: i64, y1: i64, x2: i64, y2: i64, opaque_mask: i64 = TERRAIN_WALL | TERRAIN_DOOR
) -> bool:
    """Return whether the line from point (`x1`, `y1`) to point (`x2`, `y2`) is unobstructed."""
    if board.layout.is_rectangle_obstacle_free(
        x1 // UNITS_PER_SQUARE,
        y1 // UNITS_PER_SQUARE,
        x2 // UNITS_PER_SQUARE,
        y2 // UNITS_PER_SQUARE,
    ):
        return True
    if abs(y2 - y1) >= abs(x2 - x1):
        if y1 == y2:
            return True
        frustum = Frustum(x1, y1, is_vertical=True, edge_coordinate=y2, start=x2, end=x2)
    else:
        frustum = Frustum(x1, y1, is_vertical=False, edge_coordinate=x2, start=y2, end=y2)
    return has_unobstructed_ray(board, frustum, opaque_mask)


def is_visible_from_square(
    board: Board, x: i64, y: i64, target_x: i64, target_y: i64, opaque_mask: i64
) -> bool:
    """Return whether a clear line joins any point of square (`x`, `y`) to the target's center.

    `visibility.has_line_of_sight` caches this. `opaque_mask` is as in `has_unobstructed_ray`.
    """
    if board.layout.is_rectangle_obstacle_free(x, y, target_x, target_y):
        return True
    if y != target_y and is_visible_from_edge(
        board, x, y, target_x, target_y, is_vertical=True, opaque_mask=opaque_mask
    ):
        return True
    return x != target_x and is_visible_from_edge(
        board, x, y, target_x, target_y, is_vertical=False, opaque_mask=opaque_mask
    )


def is_visible_from_edge(
    board: Board, x: i64, y: i64, target_x: i64, target_y: i64, is_vertical: bool, opaque_mask: i64
) -> bool:
    """Return whether a clear line leaves the viewer's square by one edge that faces the target."""
    edge_coordinate = (
        y + (1 if target_y > y else 0) if is_vertical else x + (1 if target_x > x else 0)
    ) * UNITS_PER_SQUARE
    start = (x if is_vertical else y) * UNITS_PER_SQUARE
    end = start + UNITS_PER_SQUARE
    origin_x = target_x * UNITS_PER_SQUARE + HALF_SQUARE
    origin_y = target_y * UNITS_PER_SQUARE + HALF_SQUARE
    frustum = Frustum(origin_x, origin_y, is_vertical, edge_coordinate, start, end)
    square = y * board.layout.width + x
    if board.layout.terrain[square] & TERRAIN_SEGMENT:
        # Exclude the part of the viewer's square that a thin wall separates from its center.
        center_x, center_y = x * UNITS_PER_SQUARE + HALF_SQUARE, y * UNITS_PER_SQUARE + HALF_SQUARE
        viewer_frustum = Frustum(center_x, center_y, is_vertical, edge_coordinate, start, end)
        shift = float(viewer_frustum.lateral_origin - frustum.lateral_origin)
        depth = float(frustum.depth)
        for wall in list_blocking_segments(board, square, opaque_mask):
            low, high = viewer_frustum.compute_wall_shadow(wall)
            frustum.add_wall_shadow(
                (low * HALF_SQUARE + shift) / depth, (high * HALF_SQUARE + shift) / depth
            )
    return has_unobstructed_ray(board, frustum, opaque_mask)


def is_rectangle_hidden(
    board: Board,
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
    target_x: i64,
    target_y: i64,
    opaque_mask: i64,
) -> bool:
    """Return True only if no square of the inclusive rectangle has a line of sight to the target.

    Each such line would cross an edge of the rectangle that faces the target.
    """
    target_square = target_y * board.layout.width + target_x
    has_segment = board.layout.terrain[target_square] & TERRAIN_SEGMENT != 0
    if has_segment and board.is_center_on_wall(target_x, target_y, ignore_doors=False):
        # Such a wall hides an edge or not, depending on which way the edge runs.
        return False
    x, y = board.layout.get_square_center(target_square)
    x1, x2 = left * UNITS_PER_SQUARE, (right + 1) * UNITS_PER_SQUARE
    y1, y2 = top * UNITS_PER_SQUARE, (bottom + 1) * UNITS_PER_SQUARE
    is_beside, is_above_or_below = not x1 < x < x2, not y1 < y < y2
    if is_above_or_below and has_unobstructed_ray(
        board, Frustum(x, y, True, y1 if y < y1 else y2, x1, x2), opaque_mask
    ):
        return False
    if is_beside and has_unobstructed_ray(
        board, Frustum(x, y, False, x1 if x < x1 else x2, y1, y2), opaque_mask
    ):
        return False
    return is_beside or is_above_or_below


def compute_cover(board: Board, x: i64, y: i64, target_x: i64, target_y: i64) -> i64:
    """Return the cover level on the line between two centers. Low cover must adjoin the target."""
    x1, y1 = x * UNITS_PER_SQUARE + HALF_SQUARE, y * UNITS_PER_SQUARE + HALF_SQUARE
    x2, y2 = target_x * UNITS_PER_SQUARE + HALF_SQUARE, target_y * UNITS_PER_SQUARE + HALF_SQUARE
    if not is_line_clear(board, x1, y1, x2, y2):
        return COVER_WALL
    distance = max(abs(x - target_x), abs(y - target_y))
    if distance > 1:
        # The square one full step before the target along the line.
        adjacent_x = (x2 + (x1 - x2) // distance) // UNITS_PER_SQUARE
        adjacent_y = (y2 + (y1 - y2) // distance) // UNITS_PER_SQUARE
        if board.layout.terrain[adjacent_y * board.layout.width + adjacent_x] & TERRAIN_LOW_COVER:
            return COVER_LOW
    return COVER_NONE
