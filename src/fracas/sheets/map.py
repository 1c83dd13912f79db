"""The sheet model of a map, and parsers for square names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from math import ceil
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, PlainValidator, model_validator

from fracas.engine.fight import MAX_COMBATANT_COUNT
from fracas.grid.board import Board
from fracas.grid.layout import MAX_SIDE_LENGTH, TERRAIN_BY_SYMBOL, MapLayout, Segment
from fracas.grid.lighting import (
    BRIGHT,
    DIM_RADIUS_FACTOR,
    LIGHT_LEVEL_NAMES,
    MAX_LIGHT_SOURCE_COUNT,
    LightSource,
    MapLighting,
    find_source_square,
)
from fracas.grid.squares import UNITS_PER_SQUARE, format_square, parse_square
from fracas.pictures.tiles import WHOLE_PICTURE, Rectangle
from fracas.sheets import fields
from fracas.sheets.fields import FreeText, Sheet
from fracas.sheets.map_segments import (
    MAX_DRAWN_PORTAL_COUNT,
    GridSheet,
    SegmentEndpoints,
    SegmentList,
    cut_portal_openings,
    format_segment,
    sort_endpoints,
)

Square = tuple[int, int]
WINDOW, CLOSED_DOOR, OPEN_DOOR = PORTAL_KINDS = ("window", "door", "open door")
PORTAL_KINDS_BY_FIELD = {"doors": CLOSED_DOOR, "open_doors": OPEN_DOOR, "windows": WINDOW}
RANGE_SEPARATOR_PATTERN = re.compile(r"(?:(?<! ) +)?[:_–-] *")
WALL = "wall"
LIGHT_FROM_FILE = "file"
# Undo editors' autocorrection of dots, and accept "O" and "0" for "o".
SYMBOL_REPLACEMENTS = str.maketrans({"…": "...", "·": ".", "O": "o", "0": "o"})


def parse_square_field(value: Any) -> Square:
    text = fields.parse_text(value)
    square = parse_square(text)
    if square is None:
        raise ValueError(f"'{text[:20]}' is not a square; give a column and a row, as in C5")
    return square


def parse_squares(value: Any, max_count: int = MAX_SIDE_LENGTH**2) -> tuple[Square, ...]:
    """Parse one square, a list of squares, or rectangles such as C5:D8."""
    squares: list[Square] = []
    for part in fields.ensure_list(value):
        for token in re.split(
            r"[\s,;]+", RANGE_SEPARATOR_PATTERN.sub(":", fields.parse_text(part))
        ):
            first, colon, last = token.partition(":")
            first_x, first_y = parse_square_field(first)
            last_x, last_y = parse_square_field(last if colon else first)
            left, right = sorted((first_x, last_x))
            top, bottom = sorted((first_y, last_y))
            if len(squares) + (right - left + 1) * (bottom - top + 1) > max_count:
                raise ValueError(f"'{token[:20]}' exceeds the limit of {max_count:,} squares")
            squares += [(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]
    return tuple(squares)


def format_square_range(squares: Sequence[Square]) -> str:
    """Return the first and last of `squares`, as in C5:D8, or the only one."""
    return ":".join(
        dict.fromkeys(format_square(*square) for square in (*squares[:1], *squares[-1:]))
    )


def validate_total_square_count(values_by_squares: Any) -> Any:
    square_count = 0
    for square_group in values_by_squares if isinstance(values_by_squares, Mapping) else ():
        with suppress(ValueError):
            square_count += len(parse_squares(square_group))
        if square_count > MAX_SIDE_LENGTH**2:
            raise ValueError(
                f"expected at most {MAX_SIDE_LENGTH**2:,} squares in total, got {square_count:,}"
            )
    return values_by_squares


def parse_rows(value: Any) -> tuple[str, ...]:
    """Parse the map's rows, whose symbols may be separated by spaces."""
    if not isinstance(value, str):
        raise ValueError("expected 'map: |', followed by one row per line, equally indented")
    lines = [line.split() for line in value.translate(SYMBOL_REPLACEMENTS).strip().splitlines()]
    if any(len(line) > 1 and max(map(len, line)) > 1 for line in lines):
        raise ValueError(
            "a row contains a space; write '|' before the rows, and '.' for open ground"
        )
    rows = tuple("".join(line) for line in lines if line)
    width, height = len(rows[0]) if rows else 0, len(rows)
    if not 1 <= max(width, height) <= MAX_SIDE_LENGTH:
        raise ValueError(
            f"a map needs from 1 to {MAX_SIDE_LENGTH} rows and columns, got {width}x{height}"
        )
    for y, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"row {y + 1} has {len(row)} squares, but row 1 has {width}")
        for symbol in sorted(set(row) - set(TERRAIN_BY_SYMBOL)):
            square_label = format_square(row.index(symbol), y)
            raise ValueError(
                f"{square_label} is {symbol!r}; the valid symbols are {' '.join(TERRAIN_BY_SYMBOL)}"
            )
    return rows


def parse_dimensions(value: Any) -> tuple[int, int]:
    text = fields.normalize_keyword(value)
    width_text, separator, height_text = text.replace("×", "x").partition("x")
    if not separator:
        raise ValueError(f"expected columns and rows, as in 20x15, got '{text[:20]}'")
    width = fields.parse_integer(width_text, minimum=1, maximum=MAX_SIDE_LENGTH)
    height = fields.parse_integer(height_text, minimum=1, maximum=MAX_SIDE_LENGTH)
    return width, height


class MapFileData(BaseModel, defer_build=True):
    """The data read from a map file: its size, and its segments in sub-square units."""

    # Both are 0 for a picture file, which has `picture_size` in pixels and nothing else.
    width: int = 0
    height: int = 0
    picture_size: tuple[int, int] | None = None
    walls: list[SegmentEndpoints] = []
    # The last item is whether the door starts open.
    doors: list[tuple[int, int, int, int, bool]] = []
    windows: list[SegmentEndpoints] = []
    # The x, y and outer radius of each light.
    lights: list[tuple[int, int, int]] = []
    ambient_level: int = BRIGHT


def expand_grid_shorthand(value: Any) -> Any:
    return value if value is None or isinstance(value, Mapping) else {"square": value}


SquareList = Annotated[tuple[Square, ...], PlainValidator(lambda value: parse_squares(value))]
PositionList = Annotated[
    tuple[Square, ...], PlainValidator(lambda value: parse_squares(value, MAX_COMBATANT_COUNT))
]


class MapSheet(Sheet):
    """The fields of a map. Its size is given by `squares`, `size`, `file` or `grid`."""

    squares: Annotated[tuple[str, ...], PlainValidator(parse_rows)] = ()
    size: Annotated[tuple[int, int], PlainValidator(parse_dimensions)] | None = None
    dc: Annotated[
        dict[SquareList, Annotated[int, fields.create_range_validator(1, 100)]],
        BeforeValidator(validate_total_square_count),
    ] = {}
    file: FreeText = ""
    grid: Annotated[GridSheet | None, BeforeValidator(expand_grid_shorthand)] = None
    walls: SegmentList = ()
    doors: SegmentList = ()
    open_doors: SegmentList = ()
    windows: SegmentList = ()
    # The segments of `file` to omit.
    erased: SegmentList = ()
    # Overrides the kind of the file's doors and windows, each named by the squares beside it.
    portals: Annotated[
        dict[SquareList, Annotated[str, fields.create_choice_validator("portal", *PORTAL_KINDS)]],
        BeforeValidator(validate_total_square_count),
    ] = {}
    light: Annotated[
        str, fields.create_choice_validator("light", *LIGHT_LEVEL_NAMES[::-1], LIGHT_FROM_FILE)
    ] = "bright"
    light_regions: Annotated[
        dict[
            SquareList, Annotated[str, fields.create_choice_validator("light", *LIGHT_LEVEL_NAMES)]
        ],
        BeforeValidator(validate_total_square_count),
    ] = {}
    # The radius of bright light, in game units.
    light_sources: Annotated[
        dict[SquareList, fields.Distance], BeforeValidator(validate_total_square_count)
    ] = {}
    # Loaded from `file` before validation.
    tracing: MapFileData | None = None

    @model_validator(mode="after")
    def validate_geometry(self) -> Self:
        sizes = self.collect_declared_sizes()
        if not sizes and self.get_picture_size():
            raise ValueError(
                "a picture needs its 'size' in squares, as in 30x20, or a 'grid' with the pixels "
                "of one square, as in 70"
            )
        if not sizes:
            raise ValueError("a map needs 'squares' or 'size'")
        if len(sizes) > 1:
            sizes_text = " and ".join(sorted(f"{width}x{height}" for width, height in sizes))
            source = "grid" if self.grid else "file"
            raise ValueError(
                f"'squares', 'size' and '{source}' must agree in size, got {sizes_text}"
            )
        self.validate_drawn_segments()
        width, height = self.get_dimensions()
        for field_name in ("dc", "light_regions", "light_sources"):
            for x, y in chain.from_iterable(getattr(self, field_name)):
                if x >= width or y >= height:
                    raise ValueError(f"{field_name}: {format_square(x, y)} is off the map")
        if self.light == LIGHT_FROM_FILE and (self.tracing is None or self.get_picture_size()):
            raise ValueError("'light: file' requires a Universal VTT 'file'")
        if (source_count := sum(map(len, self.light_sources))) > MAX_LIGHT_SOURCE_COUNT:
            raise ValueError(
                f"light_sources: expected at most {MAX_LIGHT_SOURCE_COUNT:,}, got {source_count:,}"
            )
        if self.portals:
            if self.tracing is None:
                raise ValueError("'portals' requires a 'file'; in 'squares', a door is + or /")
            self.resolve_portals()
        return self

    def get_picture_size(self) -> tuple[int, int] | None:
        """Return the size in pixels of `file`, or None unless that is a picture file."""
        return self.tracing.picture_size if self.tracing else None

    def collect_declared_sizes(self) -> set[tuple[int, int]]:
        sizes = {self.size} if self.size else set()
        sizes |= {(len(self.squares[0]), len(self.squares))} if self.squares else set()
        picture_size = self.get_picture_size()
        if self.tracing and not picture_size:
            sizes.add((self.tracing.width, self.tracing.height))
        if self.grid:
            if not picture_size:
                raise ValueError("'grid' requires a PNG, JPEG or WebP 'file'")
            width, height = self.grid.count_squares(picture_size)
            if min(width, height) < 1 or max(width, height) > MAX_SIDE_LENGTH:
                raise ValueError(
                    f"grid: a map needs from 1 to {MAX_SIDE_LENGTH} rows and columns, but squares "
                    f"of {self.grid.square:g} pixels give {width}x{height}"
                )
            sizes.add((width, height))
        return sizes

    def validate_drawn_segments(self) -> None:
        width, height = self.get_dimensions()
        for field_name in ("walls", *PORTAL_KINDS_BY_FIELD):
            for segment in getattr(self, field_name):
                if (
                    max(segment[0::2]) > width * UNITS_PER_SQUARE
                    or max(segment[1::2]) > height * UNITS_PER_SQUARE
                ):
                    raise ValueError(
                        f"{field_name}: {format_segment(segment)} is off the map, whose far "
                        f"corner is {width},{height}"
                    )
        if (portal_count := len(self.list_drawn_portals())) > MAX_DRAWN_PORTAL_COUNT:
            raise ValueError(
                f"expected at most {MAX_DRAWN_PORTAL_COUNT} doors and windows, got {portal_count:,}"
            )
        if self.erased:
            file_segments = {sort_endpoints(segment) for segment, _ in self.list_file_segments()}
            for segment in self.erased:
                if sort_endpoints(segment) not in file_segments:
                    raise ValueError(f"erased: the file has no segment {format_segment(segment)}")

    def list_drawn_portals(self) -> list[tuple[SegmentEndpoints, str]]:
        return [
            (segment, kind)
            for field_name, kind in PORTAL_KINDS_BY_FIELD.items()
            for segment in getattr(self, field_name)
        ]

    def list_file_segments(self) -> list[tuple[SegmentEndpoints, str]]:
        """Return the endpoints and kind of each segment of `file`, erased ones included."""
        walls = self.tracing.walls if self.tracing else []
        return [*((segment, WALL) for segment in walls), *self.resolve_portals()]

    def get_grid_area(self) -> Rectangle | None:
        """Return the part of a picture file that the squares cover, in fractions of its size."""
        picture_size, grid = self.get_picture_size(), self.grid
        if picture_size is None:
            return None
        if grid is None:
            return WHOLE_PICTURE
        (width, height), (column_count, row_count) = picture_size, self.get_dimensions()
        right, bottom = grid.left + column_count * grid.square, grid.top + row_count * grid.square
        return Rectangle(grid.left / width, grid.top / height, right / width, bottom / height)

    def resolve_portals(self) -> list[tuple[SegmentEndpoints, str]]:
        """Return the endpoints and kind of the file's doors and windows, after `portals`.

        A key selects the portals exactly between its squares, or else all that are beside one.
        """
        if self.tracing is None:
            return []
        portals = [
            ((x1, y1, x2, y2), OPEN_DOOR if is_open else CLOSED_DOOR)
            for x1, y1, x2, y2, is_open in self.tracing.doors
        ]
        portals += [(endpoints, WINDOW) for endpoints in self.tracing.windows]
        indices_by_sides: dict[frozenset[Square], list[int]] = defaultdict(list)
        indices_by_square: dict[Square, list[int]] = defaultdict(list)
        for index, (endpoints, _) in enumerate(portals if self.portals else ()):
            side_squares = Segment(*endpoints).list_side_squares(*self.get_dimensions())
            indices_by_sides[frozenset(side_squares)].append(index)
            for square in side_squares:
                indices_by_square[square].append(index)
        for squares, kind in self.portals.items():
            indices = indices_by_sides[frozenset(squares)] or [
                index for square in squares for index in indices_by_square[square]
            ]
            if not indices:
                key_text = format_square_range(squares)
                raise ValueError(f"portals: the file has no door or window at {key_text}")
            for index in indices:
                portals[index] = portals[index][0], kind
        return portals

    def get_dimensions(self) -> tuple[int, int]:
        return self.collect_declared_sizes().pop()

    def build_layout(self) -> MapLayout:
        width, height = self.get_dimensions()
        segments = self.list_file_segments()
        if erased := set(map(sort_endpoints, self.erased)):
            segments = [pair for pair in segments if sort_endpoints(pair[0]) not in erased]
        walls = (*(segment for segment, kind in segments if kind == WALL), *self.walls)
        portals = tuple(pair for pair in segments if pair[1] != WALL)
        dcs = ((y * width + x, dc) for square_group, dc in self.dc.items() for x, y in square_group)
        rows = self.squares or ("." * width,) * height
        return get_cached_layout(rows, walls, portals, tuple(self.list_drawn_portals()), tuple(dcs))

    def build_lighting(self, layout: MapLayout, square_size: int) -> MapLighting:
        """`square_size` is the length of a square in game units."""
        sources = [
            LightSource(x, y, radius, radius * DIM_RADIUS_FACTOR)
            for squares, distance in self.light_sources.items()
            if (radius := ceil(distance / square_size))
            for x, y in squares
        ]
        board = Board(layout)
        for point_x, point_y, length in self.tracing.lights if self.tracing else ():
            dim_radius = max(1, round(length / UNITS_PER_SQUARE))
            x, y = find_source_square(board, point_x, point_y)
            sources.append(LightSource(x, y, dim_radius // DIM_RADIUS_FACTOR, dim_radius))
        levels_by_square = {
            y * layout.width + x: LIGHT_LEVEL_NAMES.index(name)
            for squares, name in self.light_regions.items()
            for x, y in squares
        }
        if self.tracing and self.light == LIGHT_FROM_FILE:
            ambient_level = self.tracing.ambient_level
        else:
            ambient_level = LIGHT_LEVEL_NAMES.index(self.light)
        return MapLighting(layout, ambient_level, levels_by_square, sources)


# An encounter is rebuilt on every sheet change, and a layout is immutable.
@lru_cache(maxsize=2)
def get_cached_layout(
    rows: tuple[str, ...],
    walls: tuple[SegmentEndpoints, ...],
    file_portals: tuple[tuple[SegmentEndpoints, str], ...],
    drawn_portals: tuple[tuple[SegmentEndpoints, str], ...],
    dcs: tuple[tuple[int, int], ...],
) -> MapLayout:
    portals = file_portals + drawn_portals
    cut_walls = cut_portal_openings(walls, [endpoints for endpoints, _ in drawn_portals])
    return MapLayout(
        list(rows),
        [Segment(*endpoints) for endpoints in cut_walls],
        [(Segment(*endpoints), kind == OPEN_DOOR) for endpoints, kind in portals if kind != WINDOW],
        dict(dcs),
        [Segment(*endpoints) for endpoints, kind in portals if kind == WINDOW],
    )
