"""Mutable map state: door positions, occupancy marks, the sight cache and search buffers."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.grid.layout import NO_DOOR, TERRAIN_DOOR, TERRAIN_SEGMENT, TERRAIN_WALL, MapLayout
from fracas.grid.sight_cache import SightCache
from fracas.grid.squares import EAST, HALF_SQUARE, SOUTH, UNITS_PER_SQUARE

# Occupancy of a square for the current mover, in ascending order of obstruction. A move can end
# only on an EMPTY square.
EMPTY: Final = 0
SHARED: Final = 1
CROWDED: Final = 2
BLOCKED: Final = 3
# Blocked by an immobile occupant.
PERMANENTLY_BLOCKED: Final = 4

# Leaves room in an i64 for the index of one more door.
MAX_DOOR_KEY: Final = 1 << 42


@final
class Board:
    def __init__(self, layout: MapLayout) -> None:
        self.layout: Final = layout
        # The doors that differ from their initial state, and how often they have been set.
        self.toggled_doors: tuple[int, ...] = ()
        self.door_change_count: i64 = 0
        # Per door, 1 if it is closed.
        self.closed_door_flags: Final = vec[i64](
            [0 if door.is_initially_open else 1 for door in layout.doors]
        )
        self.sight_cache: Final = SightCache()

        # Entries from an earlier generation count as empty, so the buffers are never cleared.
        self.occupancy = vec[i64]()
        self.occupancy_generation: i64 = 0
        self.path_costs = vec[i64]()
        self.predecessors = vec[i64]()
        self.visit_states = vec[i64]()
        self.visit_generation: i64 = 0
        self.heap = vec[i64]()
        self.heap_size: i64 = 0

    def set_toggled_doors(self, doors: tuple[int, ...]) -> None:
        for door in self.toggled_doors + doors:
            self.closed_door_flags[door] ^= 1
        self.toggled_doors = doors
        self.door_change_count += 1

    def compute_door_key(self, left: i64, top: i64, right: i64, bottom: i64) -> i64:
        """Return a nonzero key that determines the state of each door in the rectangle."""
        key: i64 = 1
        for door in self.toggled_doors:
            if self.layout.is_door_near_rectangle(door, left, top, right, bottom):
                if key > MAX_DOOR_KEY:
                    return -self.door_change_count
                key = key * (len(self.closed_door_flags) + 1) + door
        return key

    def is_door_closed(self, door: i64) -> bool:
        return self.closed_door_flags[door] != 0

    def find_closed_door(self, square: i64, direction: i64) -> i64:
        if self.layout.door_exit_masks[square] & (1 << direction):
            for door in self.layout.doors_by_step[square * 9 + direction]:
                if self.is_door_closed(door):
                    return door
        return NO_DOOR

    def is_square_solid(self, square: i64) -> bool:
        terrain = self.layout.terrain[square]
        return terrain & TERRAIN_WALL != 0 or (
            terrain & TERRAIN_DOOR != 0 and self.is_door_closed(self.layout.door_by_square[square])
        )

    def can_fit_footprint(self, x: i64, y: i64, size: i64, ignore_doors: bool = False) -> bool:
        """Return whether the block of `size` at (`x`, `y`) is in bounds and free of walls."""
        layout = self.layout
        if not (layout.is_in_bounds(x, y) and layout.is_in_bounds(x + size - 1, y + size - 1)):
            return False
        for row in range(y, y + size):
            for column in range(x, x + size):
                square = row * layout.width + column
                interior_directions: i64 = 1 << EAST if column < x + size - 1 else 0
                interior_directions |= 1 << SOUTH if row < y + size - 1 else 0
                if (
                    layout.terrain[square] & TERRAIN_WALL
                    or layout.exit_masks[square] & interior_directions != interior_directions
                ):
                    return False
                if not ignore_doors and self.is_blocked_by_door(square, interior_directions):
                    return False
                if layout.terrain[square] & TERRAIN_SEGMENT and self.is_center_on_wall(
                    column, row, ignore_doors
                ):
                    return False
        return True

    def is_blocked_by_door(self, square: i64, directions: i64) -> bool:
        for direction in (EAST, SOUTH):
            is_selected = directions & (1 << direction) != 0
            if is_selected and self.find_closed_door(square, direction) != NO_DOOR:
                return True
        return self.is_square_solid(square)

    def is_center_on_wall(self, x: i64, y: i64, ignore_doors: bool) -> bool:
        """Return whether a thin wall passes through the exact center of square (`x`, `y`)."""
        center_x, center_y = x * UNITS_PER_SQUARE + HALF_SQUARE, y * UNITS_PER_SQUARE + HALF_SQUARE
        for segment in self.layout.segments_by_square[y * self.layout.width + x]:
            is_blocking = segment.door_index == NO_DOOR or (
                not ignore_doors and self.is_door_closed(segment.door_index)
            )
            if is_blocking and segment.intersects_segment(center_x, center_y, center_x, center_y):
                return True
        return False

    def clear_occupancy(self) -> None:
        if len(self.occupancy) == 0:
            self.occupancy = vec[i64]([0] * len(self.layout.terrain))
        self.occupancy_generation += 8

    def add_footprint_occupancy(
        self, x: i64, y: i64, size: i64, mover_size: i64, level: i64
    ) -> None:
        """Raise to `level` each top-left square where the mover overlaps the block of `size`."""
        width = self.layout.width
        entry = self.occupancy_generation + level
        if size + mover_size == 2:
            self.occupancy[y * width + x] = max(entry, self.occupancy[y * width + x])
            return
        for row in range(max(0, y - mover_size + 1), y + size):
            for column in range(max(0, x - mover_size + 1), x + size):
                if self.occupancy[row * width + column] < entry:
                    self.occupancy[row * width + column] = entry

    def get_occupancy(self, square: i64) -> i64:
        return max(EMPTY, self.occupancy[square] - self.occupancy_generation)
