"""The GM's changes to a map's thin walls, doors and windows during a fight."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Self

from fracas.engine import snapshot
from fracas.grid.layout import MapLayout, Segment
from fracas.sheets.map import CLOSED_DOOR, OPEN_DOOR, WALL, WINDOW
from fracas.sheets.map_segments import SegmentEndpoints, cut_wall

# The key of the record in a step's state, which has none until the first change.
WALL_EDITS_KEY = "wall_edits"
ERASE = "erase"
# The kind of a segment, and its ends.
MapSegment = tuple[str, SegmentEndpoints]


class WallEdits(NamedTuple):
    """The difference from the encounter's map."""

    removed: tuple[MapSegment, ...] = ()
    added: tuple[MapSegment, ...] = ()

    def to_record(self) -> dict[str, Any]:
        return {
            name: [[kind, *ends] for kind, ends in segments]
            for name, segments in self._asdict().items()
        }

    @classmethod
    def from_record(cls, record: dict[str, Any] | None) -> Self:
        if record is None:
            return cls()
        snapshot.validate_record_keys(cls, record, cls._fields)
        return cls(
            *(tuple((kind, tuple(ends)) for kind, *ends in record[name]) for name in cls._fields)
        )


def get_endpoints(segment: Segment) -> SegmentEndpoints:
    return segment.x1, segment.y1, segment.x2, segment.y2


def list_map_segments(layout: MapLayout) -> list[MapSegment]:
    return [
        *((WALL, get_endpoints(wall)) for wall in layout.walls),
        *((WINDOW, get_endpoints(window)) for window in layout.windows),
        *(
            (OPEN_DOOR if door.is_initially_open else CLOSED_DOOR, get_endpoints(door.segment))
            for door in layout.doors
            if door.segment is not None
        ),
    ]


def get_edited_layout(layout: MapLayout, edits: WallEdits) -> MapLayout:
    return build_edited_layout(layout, edits) if any(edits) else layout


# Every restore of a step needs its layout, and other caches are keyed by that object.
@lru_cache(maxsize=16)
def build_edited_layout(layout: MapLayout, edits: WallEdits) -> MapLayout:
    removed = set(edits.removed)
    segments = [segment for segment in list_map_segments(layout) if segment not in removed]
    segments += edits.added
    return MapLayout(
        layout.rows,
        [Segment(*ends) for kind, ends in segments if kind == WALL],
        [
            (Segment(*ends), kind == OPEN_DOOR)
            for kind, ends in segments
            if kind in (CLOSED_DOOR, OPEN_DOOR)
        ],
        layout.dc_by_square,
        [Segment(*ends) for kind, ends in segments if kind == WINDOW],
    )


def compute_wall_edits(layout: MapLayout, segments: list[MapSegment]) -> WallEdits:
    """Return the edits that give `layout` exactly `segments`."""
    old_segments, new_segments = dict.fromkeys(list_map_segments(layout)), dict.fromkeys(segments)
    return WallEdits(
        tuple(segment for segment in old_segments if segment not in new_segments),
        tuple(segment for segment in new_segments if segment not in old_segments),
    )


def apply_line(segments: list[MapSegment], kind: str, line: SegmentEndpoints) -> list[MapSegment]:
    """Return `segments` with `kind` in place of what runs along `line`.

    `ERASE` adds nothing, and also removes each segment that `line` crosses.
    """
    result: list[MapSegment] = []
    for old_kind, ends in segments:
        remainders, connectors = cut_wall(ends, line)
        if kind != ERASE or remainders != [ends] or not is_crossing(ends, line):
            result += [(old_kind, remainder) for remainder in remainders]
            result += [(WALL, connector) for connector in connectors if kind != ERASE]
    return result if kind == ERASE else [*result, (kind, line)]


def is_crossing(first: SegmentEndpoints, second: SegmentEndpoints) -> bool:
    """Return whether the segments intersect at a point that is an end of neither."""

    def separates_ends(line: SegmentEndpoints, other: SegmentEndpoints) -> bool:
        x1, y1, x2, y2 = line
        start_side, end_side = (
            (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) for x, y in (other[:2], other[2:])
        )
        return start_side * end_side < 0

    return separates_ends(first, second) and separates_ends(second, first)


def map_door_indices(
    door_indices: Iterable[int], old_layout: MapLayout, new_layout: MapLayout
) -> tuple[int, ...]:
    """Return the indices in `new_layout` of those doors of `old_layout` that remain."""
    old_keys, new_keys = (
        [
            (
                get_endpoints(door.segment) if door.segment else door.squares[0],
                door.is_initially_open,
            )
            for door in layout.doors
        ]
        for layout in (old_layout, new_layout)
    )
    keys = {old_keys[index] for index in door_indices}
    return tuple(index for index, key in enumerate(new_keys) if key in keys)
