"""The immutable layout of a map: terrain, thin walls, windows and doors."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.grid.distance_fields import DistanceField
from fracas.grid.squares import (
    EAST,
    HALF_SQUARE,
    NO_DIRECTION,
    SOUTH,
    UNITS_PER_SQUARE,
    format_square,
    get_direction_dx,
    get_direction_dy,
)

# Terrain bit flags.
TERRAIN_DIFFICULT: Final = 1
TERRAIN_WATER: Final = 2
TERRAIN_CLIMB: Final = 4
TERRAIN_LOW_COVER: Final = 8
TERRAIN_FOG: Final = 16
TERRAIN_WALL: Final = 32
TERRAIN_DOOR: Final = 64
TERRAIN_OPEN_DOOR: Final = 128
# A thin wall, window or door touches the square.
TERRAIN_SEGMENT: Final = 256
# Entering the square requires a check.
TERRAIN_HAZARD: Final = 512

NO_DOOR: Final = -1
MAX_SIDE_LENGTH: Final = 500

TERRAIN_BY_SYMBOL: Final = {
    ".": 0,
    "#": TERRAIN_WALL,
    ":": TERRAIN_DIFFICULT,
    "~": TERRAIN_WATER,
    "=": TERRAIN_WATER | TERRAIN_DIFFICULT,
    "^": TERRAIN_CLIMB,
    "%": TERRAIN_CLIMB | TERRAIN_DIFFICULT,
    "o": TERRAIN_LOW_COVER | TERRAIN_DIFFICULT,
    "*": TERRAIN_FOG,
    "+": TERRAIN_DOOR,
    "/": TERRAIN_DOOR | TERRAIN_OPEN_DOOR,
}


@final
class Segment:
    """A wall, window or door of zero thickness, in units of `UNITS_PER_SQUARE` per square."""

    def __init__(self, x1: i64, y1: i64, x2: i64, y2: i64) -> None:
        self.x1: Final = x1
        self.y1: Final = y1
        self.x2: Final = x2
        self.y2: Final = y2
        self.door_index: i64 = NO_DOOR
        # A window blocks movement, but not sight.
        self.is_window = False

    def overlaps_box(self, x1: i64, y1: i64, x2: i64, y2: i64) -> bool:
        """Return whether its bounding box touches that of (`x1`, `y1`) and (`x2`, `y2`)."""
        if max(x1, x2) < min(self.x1, self.x2) or min(x1, x2) > max(self.x1, self.x2):
            return False
        return max(y1, y2) >= min(self.y1, self.y2) and min(y1, y2) <= max(self.y1, self.y2)

    def intersects_segment(self, x1: i64, y1: i64, x2: i64, y2: i64) -> bool:
        """Return whether the segment (`x1`, `y1`) to (`x2`, `y2`) crosses or touches this one."""
        if not self.overlaps_box(x1, y1, x2, y2):
            return False
        if not straddles_line(self.x1, self.y1, self.x2, self.y2, x1, y1, x2, y2):
            return False
        return straddles_line(x1, y1, x2, y2, self.x1, self.y1, self.x2, self.y2)

    def list_side_squares(self, width: i64, height: i64) -> list[tuple[int, int]]:
        """Return the (x, y) of the squares on both sides of the midpoint, if they are in bounds."""
        middle_x, middle_y = (self.x1 + self.x2) // 2, (self.y1 + self.y2) // 2
        is_vertical = abs(self.y2 - self.y1) >= abs(self.x2 - self.x1)
        dx: i64 = 1 if is_vertical else 0
        dy = 1 - dx
        x = (middle_x - HALF_SQUARE if is_vertical else max(0, middle_x - 1)) // UNITS_PER_SQUARE
        y = (max(0, middle_y - 1) if is_vertical else middle_y - HALF_SQUARE) // UNITS_PER_SQUARE
        squares: list[tuple[int, int]] = []
        for side in range(i64(2)):
            side_x, side_y = x + side * dx, y + side * dy
            if 0 <= side_x < width and 0 <= side_y < height:
                squares.append((side_x, side_y))
        return squares


def straddles_line(x1: i64, y1: i64, x2: i64, y2: i64, ax: i64, ay: i64, bx: i64, by: i64) -> bool:
    """Return whether points a and b are not strictly on one side of the line through 1 and 2."""
    cross_a = (x2 - x1) * (ay - y1) - (y2 - y1) * (ax - x1)
    cross_b = (x2 - x1) * (by - y1) - (y2 - y1) * (bx - x1)
    return not ((cross_a > 0 and cross_b > 0) or (cross_a < 0 and cross_b < 0))


@final
class Door:
    """A door that fills a square or lies along `segment`. Commands name it by one of `squares`."""

    def __init__(
        self, squares: list[int], segment: Segment | None, is_initially_open: bool
    ) -> None:
        self.squares: Final = squares
        self.segment: Final = segment
        self.is_initially_open: Final = is_initially_open


@final
class MapLayout:
    """A square's index is `y * width + x`. `rows` are equal-length strings of terrain symbols."""

    def __init__(
        self,
        rows: list[str],
        walls: list[Segment],
        thin_doors: list[tuple[Segment, bool]],
        dc_by_square: dict[int, int],
        windows: list[Segment] | None = None,
    ) -> None:
        self.rows: Final = rows
        self.walls: Final = walls
        self.windows: Final[list[Segment]] = windows or []
        self.dc_by_square: Final = dc_by_square
        self.width: Final[i64] = len(rows[0])
        self.height: Final[i64] = len(rows)
        self.terrain: Final = vec[i64](
            [TERRAIN_BY_SYMBOL[symbol] for row in rows for symbol in row]
        )
        # The change in square index for a step in each direction.
        self.direction_offsets: Final = vec[i64](
            [
                get_direction_dy(direction) * self.width + get_direction_dx(direction)
                for direction in range(9)
            ]
        )
        # Per square, a bit for each direction that is passable with all doors open, and a bit for
        # each of those steps that crosses a door.
        self.exit_masks: Final = vec[i64]([0] * len(self.terrain))
        self.door_exit_masks: Final = vec[i64]([0] * len(self.terrain))
        self.doors_by_step: Final[dict[int, tuple[int, ...]]] = {}
        self.doors: Final[list[Door]] = []
        self.door_by_square: Final[dict[int, int]] = {}
        self.segments_by_square: Final[dict[int, list[Segment]]] = {}
        # Summed-area table of the squares that can affect sight or cover.
        self.obstacle_prefix_sums: Final = vec[i64]([0] * ((self.width + 1) * (self.height + 1)))
        # Cache for `field_of_view.get_field_of_view`.
        self.field_of_view_cache: Final[
            dict[tuple[int, bool, tuple[int, ...]], frozenset[int]]
        ] = {}
        self.cached_view_square_count: i64 = 0
        # Cache for `distance_fields.get_distance_field`.
        self.distance_fields = vec[DistanceField]()
        self.has_fog: Final = any("*" in row for row in rows)

        for square in dc_by_square:
            self.terrain[square] |= TERRAIN_HAZARD
        self.register_square_doors()
        self.initialize_exit_masks()
        for wall in walls:
            self.add_segment(wall)
        for window in self.windows:
            window.is_window = True
            self.add_segment(window)
        for segment, is_initially_open in thin_doors:
            segment.door_index = len(self.doors)
            self.doors.append(Door([], segment, is_initially_open))
            self.add_segment(segment)
        for segment, _ in thin_doors:
            self.align_doorway(segment)
        self.initialize_obstacle_prefix_sums()
        self.is_obstacle_free: Final = (
            self.obstacle_prefix_sums[len(self.obstacle_prefix_sums) - 1] == 0
        )

    def is_in_bounds(self, x: i64, y: i64) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def format_bounds_error(self, x: i64, y: i64) -> str:
        last_square = format_square(self.width - 1, self.height - 1)
        return f"{format_square(x, y)} is off the map, which ends at {last_square}"

    def is_rectangle_obstacle_free(self, x1: i64, y1: i64, x2: i64, y2: i64) -> bool:
        """Return whether nothing affects sight or cover in the rectangle that two squares span."""
        left, right = min(x1, x2), max(x1, x2) + 1
        top, bottom = min(y1, y2) * (self.width + 1), (max(y1, y2) + 1) * (self.width + 1)
        sums = self.obstacle_prefix_sums
        return sums[bottom + right] - sums[bottom + left] == sums[top + right] - sums[top + left]

    def is_door_near_rectangle(
        self, door: i64, left: i64, top: i64, right: i64, bottom: i64
    ) -> bool:
        """Return False only if `door` does not touch the inclusive rectangle of squares."""
        segment = self.doors[door].segment
        if segment is None:
            square: i64 = self.doors[door].squares[0]
            x, y = square % self.width, square // self.width
            return left - 1 <= x <= right + 1 and top - 1 <= y <= bottom + 1
        return segment.overlaps_box(
            left * UNITS_PER_SQUARE,
            top * UNITS_PER_SQUARE,
            (right + 1) * UNITS_PER_SQUARE,
            (bottom + 1) * UNITS_PER_SQUARE,
        )

    def register_square_doors(self) -> None:
        for square in range(len(self.terrain)):
            if self.terrain[square] & TERRAIN_DOOR:
                self.door_by_square[square] = len(self.doors)
                is_open = self.terrain[square] & TERRAIN_OPEN_DOOR != 0
                self.doors.append(Door([square], segment=None, is_initially_open=is_open))

    def initialize_exit_masks(self) -> None:
        """Fill `exit_masks`. A diagonal step cannot cut the corner of a wall or a closed door."""
        width = self.width
        for square in range(len(self.terrain)):
            record_work(16)
            x, y = square % width, square // width
            for direction in range(i64(9)):
                dx, dy = get_direction_dx(direction), get_direction_dy(direction)
                if direction == NO_DIRECTION or not self.is_in_bounds(x + dx, y + dy):
                    continue
                crossed_terrain = self.terrain[square] | self.terrain[square + dy * width + dx]
                crossed_terrain |= self.terrain[square + dx] | self.terrain[square + dy * width]
                if not crossed_terrain & TERRAIN_WALL:
                    self.exit_masks[square] |= 1 << direction
                    if crossed_terrain & TERRAIN_DOOR:
                        for offset in {dx, dy * width, dy * width + dx} - {0}:
                            self.register_door_step(
                                self.door_by_square.get(square + offset, NO_DOOR), square, direction
                            )

    def register_door_step(self, door: i64, square: i64, direction: i64) -> None:
        registered_doors = self.doors_by_step.get(square * 9 + direction, ())
        if door != NO_DOOR and door not in registered_doors:
            self.doors_by_step[square * 9 + direction] = (*registered_doors, door)
            self.door_exit_masks[square] |= 1 << direction

    def add_segment(self, segment: Segment) -> None:
        """Block each center-to-center step that `segment` intersects."""
        for square in self.list_squares_near_segment(segment):
            record_work(64)
            self.terrain[square] |= TERRAIN_SEGMENT
            self.segments_by_square.setdefault(square, []).append(segment)
            x: i64 = square % self.width
            y: i64 = square // self.width
            for direction in range(i64(9)):
                dx, dy = get_direction_dx(direction), get_direction_dy(direction)
                from_x = x * UNITS_PER_SQUARE + HALF_SQUARE
                from_y = y * UNITS_PER_SQUARE + HALF_SQUARE
                if not segment.intersects_segment(
                    from_x, from_y, from_x + dx * UNITS_PER_SQUARE, from_y + dy * UNITS_PER_SQUARE
                ):
                    continue
                if segment.door_index != NO_DOOR and direction % 2:
                    self.add_door_square(self.doors[segment.door_index], square)
                if direction != NO_DIRECTION and self.is_in_bounds(x + dx, y + dy):
                    neighbor = square + dy * self.width + dx
                    self.register_step_obstacle(segment, square, direction)
                    self.register_step_obstacle(segment, neighbor, 8 - direction)
                    if segment.door_index != NO_DOOR and direction % 2:
                        self.add_door_square(self.doors[segment.door_index], neighbor)
        if segment.door_index != NO_DOOR and not self.doors[segment.door_index].squares:
            self.doors[segment.door_index].squares.extend(self.list_squares_near_segment(segment))

    def align_doorway(self, segment: Segment) -> None:
        """Give the door along `segment` one orthogonal step for each square of its width.

        A door that is offset from the grid can lie between two lines of square centers, so that the
        walls beside it block every step. The steps nearest to its ends then pass through it.
        """
        dx, dy = segment.x2 - segment.x1, segment.y2 - segment.y1
        length = max(1, max(abs(dx), abs(dy)))
        missing_count = max(1, (length + HALF_SQUARE - 1) // UNITS_PER_SQUARE)
        for square in self.doors[segment.door_index].squares:
            for direction in (EAST, SOUTH):
                missing_count -= 1 if self.is_doorway_step(segment, square, direction) else 0
        inset = min(HALF_SQUARE, length // 2)
        inset_x, inset_y = dx * inset // length, dy * inset // length
        points = [
            (segment.x1 + inset_x, segment.y1 + inset_y),
            (segment.x2 - inset_x, segment.y2 - inset_y),
        ]
        for x, y in sorted(points):
            if missing_count > 0 and self.add_doorway_step(segment, x, y):
                missing_count -= 1

    def is_doorway_step(self, segment: Segment, square: i64, direction: i64) -> bool:
        """Return whether the door along `segment` is the only obstacle to a step."""
        doors = self.doors_by_step.get(square * 9 + direction, ())
        is_passable = self.exit_masks[square] & (1 << direction) != 0
        return is_passable and len(doors) == 1 and doors[0] == segment.door_index

    def add_doorway_step(self, segment: Segment, x: i64, y: i64) -> bool:
        """Route the nearest possible step through the door's point (`x`, `y`), if there is one."""
        left, top = (x - HALF_SQUARE) // UNITS_PER_SQUARE, (y - HALF_SQUARE) // UNITS_PER_SQUARE
        block: list[int] = []
        for index in range(i64(4)):
            if self.is_in_bounds(left + index % 2, top + index // 2):
                block.append((top + index // 2) * self.width + left + index % 2)
        # (squared distance from the point, square, direction, neighbor)
        steps: list[tuple[int, int, int, int]] = []
        for square in block:
            for direction in (EAST, SOUTH):
                neighbor = square + self.direction_offsets[direction]
                x1, y1 = self.get_square_center(square)
                x2 = x1 + get_direction_dx(direction) * UNITS_PER_SQUARE
                y2 = y1 + get_direction_dy(direction) * UNITS_PER_SQUARE
                if (
                    neighbor in block
                    and x2 < self.width * UNITS_PER_SQUARE
                    and straddles_line(
                        segment.x1, segment.y1, segment.x2, segment.y2, x1, y1, x2, y2
                    )
                    and not self.is_doorway_step(segment, square, direction)
                    and self.can_reach_door(square, segment, x, y, block)
                    and self.can_reach_door(neighbor, segment, x, y, block)
                ):
                    offset_x, offset_y = (x1 + x2) // 2 - x, (y1 + y2) // 2 - y
                    distance = offset_x * offset_x + offset_y * offset_y
                    steps.append((distance, square, direction, neighbor))
        if not steps:
            return False
        _, first_square, step_direction, second_square = min(steps)
        self.set_doorway_exit(segment.door_index, first_square, step_direction)
        self.set_doorway_exit(segment.door_index, second_square, 8 - step_direction)
        return True

    def get_square_center(self, square: i64) -> tuple[i64, i64]:
        x, y = square % self.width, square // self.width
        return x * UNITS_PER_SQUARE + HALF_SQUARE, y * UNITS_PER_SQUARE + HALF_SQUARE

    def can_reach_door(self, square: i64, door: Segment, x: i64, y: i64, block: list[int]) -> bool:
        """Return whether no obstacle in `block` separates `square` from (`x`, `y`) on `door`."""
        center_x, center_y = self.get_square_center(square)
        if self.terrain[square] & (TERRAIN_WALL | TERRAIN_DOOR):
            return False
        for block_square in block:
            for segment in self.segments_by_square.get(block_square, []):
                if segment is not door and segment.intersects_segment(center_x, center_y, x, y):
                    return False
        return True

    def set_doorway_exit(self, door: i64, square: i64, direction: i64) -> None:
        self.exit_masks[square] |= 1 << direction
        self.doors_by_step.pop(square * 9 + direction, None)
        self.register_door_step(door, square, direction)
        self.add_door_square(self.doors[door], square)

    def add_door_square(self, door: Door, square: int) -> None:
        if square not in door.squares:
            door.squares.append(square)

    def register_step_obstacle(self, segment: Segment, square: i64, direction: i64) -> None:
        if segment.door_index == NO_DOOR:
            self.exit_masks[square] &= ~(1 << direction)
        else:
            self.register_door_step(segment.door_index, square, direction)

    def list_squares_near_segment(self, segment: Segment) -> list[int]:
        """Return each square that `segment` touches, and possibly a few that it narrowly misses."""
        x1, y1, x2, y2 = segment.x1, segment.y1, segment.x2, segment.y2
        if x1 > x2:
            x1, y1, x2, y2 = x2, y2, x1, y1
        squares: list[int] = []
        for x in range(
            max(0, (x1 - 1) // UNITS_PER_SQUARE), min(self.width - 1, x2 // UNITS_PER_SQUARE) + 1
        ):
            entry_y, exit_y = y1, y2
            if x1 != x2:
                entry_y = y1 + (y2 - y1) * (max(x1, x * UNITS_PER_SQUARE) - x1) // (x2 - x1)
                exit_y = y1 + (y2 - y1) * (min(x2, (x + 1) * UNITS_PER_SQUARE) - x1) // (x2 - x1)
            top = max(0, (min(entry_y, exit_y) - 1) // UNITS_PER_SQUARE)
            for y in range(
                top, min(self.height - 1, (max(entry_y, exit_y) + 1) // UNITS_PER_SQUARE) + 1
            ):
                squares.append(y * self.width + x)
        return squares

    def initialize_obstacle_prefix_sums(self) -> None:
        for y in range(self.height):
            row_obstacle_count: i64 = 0
            for x in range(self.width):
                is_obstacle = self.terrain[y * self.width + x] & (
                    TERRAIN_WALL | TERRAIN_DOOR | TERRAIN_FOG | TERRAIN_SEGMENT | TERRAIN_LOW_COVER
                )
                row_obstacle_count += 1 if is_obstacle else 0
                corner = y * (self.width + 1) + x + 1
                self.obstacle_prefix_sums[corner + self.width + 1] = (
                    self.obstacle_prefix_sums[corner] + row_obstacle_count
                )
