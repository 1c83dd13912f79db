"""Distance fields: the number of steps from one square to every other, with all doors open."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, u8

from fracas.checkpoints import record_work

if TYPE_CHECKING:
    from fracas.grid.layout import MapLayout

# The value for a square that is unreachable, or at least this many steps away.
MAX_FIELD_DISTANCE: Final = 255
# The fields of all squares take the square of this in bytes.
MAX_FIELD_SQUARE_COUNT: Final = 6400


@final
class DistanceField:
    def __init__(self, distances: vec[u8]) -> None:
        self.distances: Final = distances


EMPTY_FIELD: Final = DistanceField(vec[u8]())


def uses_distance_fields(layout: MapLayout) -> bool:
    return not layout.is_obstacle_free and len(layout.terrain) <= MAX_FIELD_SQUARE_COUNT


def get_distance_field(layout: MapLayout, origin: i64, allows_diagonals: bool) -> DistanceField:
    """Return the field of `origin` from the layout's cache."""
    if len(layout.distance_fields) == 0:
        layout.distance_fields = vec[DistanceField]([EMPTY_FIELD] * (2 * len(layout.terrain)))
    index = 2 * origin + i64(allows_diagonals)
    if layout.distance_fields[index] is EMPTY_FIELD:
        distances = compute_distances(layout, origin, allows_diagonals)
        layout.distance_fields[index] = DistanceField(distances)
    return layout.distance_fields[index]


def compute_distances(layout: MapLayout, origin: i64, allows_diagonals: bool) -> vec[u8]:
    """Return the steps from `origin` to each square, by breadth-first search."""
    record_work(len(layout.terrain))
    distances = vec[u8]([MAX_FIELD_DISTANCE] * len(layout.terrain))
    exit_masks, offsets = layout.exit_masks, layout.direction_offsets
    stride: i64 = 1 if allows_diagonals else 2
    queue = append(vec[i64](capacity=len(distances)), origin)
    distances[origin] = 0
    queue_index: i64 = 0
    while queue_index < len(queue):
        square = queue[queue_index]
        queue_index += 1
        next_distance = distances[square] + 1
        if next_distance == MAX_FIELD_DISTANCE:
            break
        exit_mask, direction = exit_masks[square], stride - 1
        while direction < 9:
            neighbor = square + offsets[direction]
            if exit_mask >> direction & 1 and distances[neighbor] == MAX_FIELD_DISTANCE:
                distances[neighbor] = next_distance
                queue = append(queue, neighbor)
            direction += stride
    return distances
