"""Rasterizes spheres, cubes, cones and lines to the squares that they cover at least half of.

Coordinates are in squares from the map's top-left corner.
"""

from __future__ import annotations

from math import asin, ceil, floor, sqrt
from typing import Final, final

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.grid.board import Board
from fracas.grid.sight import is_line_clear
from fracas.grid.squares import HALF_SQUARE, UNITS_PER_SQUARE

# Coverage of exactly one half counts, regardless of floating-point rounding.
EPSILON: Final = 1e-7

Point = tuple[float, float]


class Shape:
    """A convex shape, which can cover half of a square only if it contains the square's center."""

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom

    def contains_point(self, x: float, y: float) -> bool:
        raise NotImplementedError

    def compute_coverage(self, x: float, y: float) -> float:
        """Return the covered fraction of the square whose top-left corner is (`x`, `y`)."""
        raise NotImplementedError

    def covers_square(self, x: float, y: float) -> bool:
        if not self.contains_point(x + 0.5, y + 0.5):
            return False
        contains_top_edge = self.contains_point(x, y) and self.contains_point(x + 1, y)
        is_fully_covered = (
            contains_top_edge
            and self.contains_point(x, y + 1)
            and self.contains_point(x + 1, y + 1)
        )
        return is_fully_covered or self.compute_coverage(x, y) >= 0.5 - EPSILON


@final
class Circle(Shape):
    def __init__(self, x: float, y: float, radius: float) -> None:
        super().__init__(x - radius, y - radius, x + radius, y + radius)
        self.x = x
        self.y = y
        self.radius = radius

    def contains_point(self, x: float, y: float) -> bool:
        dx, dy = x - self.x, y - self.y
        return dx * dx + dy * dy <= self.radius * self.radius + EPSILON

    def compute_coverage(self, x: float, y: float) -> float:
        x, y = x - self.x, y - self.y
        return (
            self.compute_quadrant_area(x + 1, y + 1)
            - self.compute_quadrant_area(x, y + 1)
            - self.compute_quadrant_area(x + 1, y)
            + self.compute_quadrant_area(x, y)
        )

    def compute_quadrant_area(self, x: float, y: float) -> float:
        """Return the circle's signed area in the rectangle from its center to offset `x`, `y`."""
        radius = self.radius
        width, height = min(abs(x), radius), min(abs(y), radius)
        full_height_width = min(width, sqrt(max(0.0, radius * radius - height * height)))
        area = (
            full_height_width * height
            + self.integrate_arc(width)
            - self.integrate_arc(full_height_width)
        )
        return area if (x < 0) == (y < 0) else -area

    def integrate_arc(self, x: float) -> float:
        radius_squared = self.radius * self.radius
        return (
            x * sqrt(max(0.0, radius_squared - x * x)) + radius_squared * asin(x / self.radius)
        ) / 2


@final
class Polygon(Shape):
    """A convex polygon with `vertices` in clockwise order, with y pointing down."""

    def __init__(self, vertices: list[Point]) -> None:
        x_values, y_values = [x for x, _ in vertices], [y for _, y in vertices]
        super().__init__(min(x_values), min(y_values), max(x_values), max(y_values))
        self.edges = [(vertices[index - 1], vertices[index]) for index in range(len(vertices))]

    def contains_point(self, x: float, y: float) -> bool:
        return all(
            compute_cross_product(start, end, (x, y)) >= -EPSILON for start, end in self.edges
        )

    def compute_coverage(self, x: float, y: float) -> float:
        clipped = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
        for start, end in self.edges:
            clipped = clip_polygon(clipped, start, end)
        doubled_areas = [
            compute_cross_product((x, y), clipped[index - 1], clipped[index])
            for index in range(len(clipped))
        ]
        return sum(doubled_areas, 0.0) / 2


def compute_cross_product(start: Point, end: Point, point: Point) -> float:
    """Return a value that is positive if `point` is inside the clockwise edge `start` to `end`."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


def clip_polygon(vertices: list[Point], start: Point, end: Point) -> list[Point]:
    """Return the part of a polygon inside the edge from `start` to `end` (Sutherland-Hodgman)."""
    clipped: list[Point] = []
    for index in range(len(vertices)):
        previous, point = vertices[index - 1], vertices[index]
        previous_side = compute_cross_product(start, end, previous)
        current_side = compute_cross_product(start, end, point)
        if (previous_side < 0) != (current_side < 0):
            fraction = previous_side / (previous_side - current_side)
            crossing_x = previous[0] + fraction * (point[0] - previous[0])
            crossing_y = previous[1] + fraction * (point[1] - previous[1])
            clipped.append((crossing_x, crossing_y))
        if current_side >= 0:
            clipped.append(point)
    return clipped


def list_burst_squares(
    board: Board, shape_name: str, width: float, x: int, y: int, source_size: int = 0
) -> list[int]:
    """Return the squares of a sphere or cube at square (`x`, `y`).

    It is centered on the square's center, or on its top-left corner if `width` is even. With a
    `source_size`, it extends from the edges of a block of that size instead.
    """
    center_offset = source_size / 2 if source_size else 0.5 if floor(width + 0.5) % 2 else 0.0
    center_x, center_y, radius = x + center_offset, y + center_offset, (width + source_size) / 2
    left, right = center_x - radius, center_x + radius
    top, bottom = center_y - radius, center_y + radius
    shape: Shape = Circle(center_x, center_y, radius)
    if shape_name == "cube":
        shape = Polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
    # Move the origin just inside the square, so that it is on one side of a wall on the edge.
    origin_offset: int = 1 if center_offset == 0 else 0
    origin_x = int(center_x * UNITS_PER_SQUARE) + origin_offset
    origin_y = int(center_y * UNITS_PER_SQUARE) + origin_offset
    return list_affected_squares(board, shape, origin_x, origin_y)


def list_adjacent_cube_squares(
    board: Board, width: float, x: int, y: int, size: int, target_x: int, target_y: int
) -> list[int]:
    """Return the squares of a grid-aligned cube that touches the block of `size` at (`x`, `y`).

    Its center is as near as possible to the ray from the block's center to the target square's.
    """
    side_length = max(1, floor(width + 0.5))
    # In half squares, so that every center has integer coordinates.
    dx, dy = 2 * (target_x - x) + 1 - size, 2 * (target_y - y) + 1 - size
    distance = max(abs(dx), abs(dy))
    if distance == 0:
        return []
    left = float(x + compute_cube_offset(dx, distance, size, side_length))
    top = float(y + compute_cube_offset(dy, distance, size, side_length))
    right, bottom = left + side_length, top + side_length
    shape = Polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
    origin_x = x * UNITS_PER_SQUARE + size * HALF_SQUARE
    origin_y = y * UNITS_PER_SQUARE + size * HALF_SQUARE
    return list_affected_squares(board, shape, origin_x, origin_y)


def compute_cube_offset(delta: int, distance: int, size: int, side_length: int) -> int:
    """Return the offset on one axis from a block's first square to an adjacent cube's.

    `delta / distance` is the aim on that axis, from -1 to 1. Ties round away from the block.
    """
    numerator = (size - side_length + 1) * distance + abs(delta) * (size + side_length)
    offset = numerator // (2 * distance)
    return offset if delta > 0 else size - side_length - offset


def list_directed_squares(
    board: Board,
    shape_name: str,
    length: float,
    x: int,
    y: int,
    size: int,
    target_x: int,
    target_y: int,
    is_euclidean: bool,
    line_width: int = 1,
) -> list[int]:
    """Return the squares of a cone, whose end width equals `length`, or of a line.

    It starts at the edge of the block at (`x`, `y`) and points at the target square's center.
    """
    center_x, center_y = x + size / 2, y + size / 2
    dx, dy = target_x + 0.5 - center_x, target_y + 0.5 - center_y
    chebyshev_distance = max(abs(dx), abs(dy))
    if chebyshev_distance == 0:
        return []
    start_x = center_x + dx / chebyshev_distance * size / 2
    start_y = center_y + dy / chebyshev_distance * size / 2
    distance = sqrt(dx * dx + dy * dy)
    length_scale = length / (distance if is_euclidean else chebyshev_distance)
    end_x, end_y = start_x + dx * length_scale, start_y + dy * length_scale
    width_scale = (0.5 if shape_name == "line" else length / 2) / distance
    normal_x, normal_y = dy * width_scale, -dx * width_scale
    # A line of even width has its extra square on the right, so that its edges follow the grid.
    left_scale, right_scale = (line_width - 1) // 2 * 2 + 1, line_width // 2 * 2 + 1
    far_vertices = [
        (end_x + normal_x * left_scale, end_y + normal_y * left_scale),
        (end_x - normal_x * right_scale, end_y - normal_y * right_scale),
    ]
    near_vertices = [
        (start_x - normal_x * right_scale, start_y - normal_y * right_scale),
        (start_x + normal_x * left_scale, start_y + normal_y * left_scale),
    ]
    shape = Polygon(
        far_vertices + near_vertices
        if shape_name == "line"
        else [*far_vertices, (start_x, start_y)]
    )
    origin_x = x * UNITS_PER_SQUARE + size * HALF_SQUARE
    origin_y = y * UNITS_PER_SQUARE + size * HALF_SQUARE
    squares = list_affected_squares(board, shape, origin_x, origin_y)
    is_adjacent = x - 1 <= target_x <= x + size and y - 1 <= target_y <= y + size
    is_outside = not (x <= target_x < x + size and y <= target_y < y + size)
    if is_adjacent and is_outside and target_y * board.layout.width + target_x not in squares:
        # A cone's tip covers less than half of a square that it enters at an angle.
        left, top = float(target_x), float(target_y)
        aim_shape = Polygon([(left, top), (left + 1, top), (left + 1, top + 1), (left, top + 1)])
        squares = sorted(squares + list_affected_squares(board, aim_shape, origin_x, origin_y))
    return squares


def list_affected_squares(board: Board, shape: Shape, origin_x: i64, origin_y: i64) -> list[int]:
    """Return the squares that `shape` covers and that have a clear line from the origin."""
    layout = board.layout
    squares: list[int] = []
    left: i64 = max(0, floor(shape.left))
    right: i64 = min(layout.width, ceil(shape.right))
    top: i64 = max(0, floor(shape.top))
    bottom: i64 = min(layout.height, ceil(shape.bottom))
    for y in range(top, bottom):
        for x in range(left, right):
            record_work(16)
            square = y * layout.width + x
            if not shape.covers_square(float(x), float(y)) or board.is_square_solid(square):
                continue
            center_x = x * UNITS_PER_SQUARE + HALF_SQUARE
            center_y = y * UNITS_PER_SQUARE + HALF_SQUARE
            if is_line_clear(board, origin_x, origin_y, center_x, center_y):
                squares.append(square)
    return squares
