"""Reads Universal VTT map files, as exported by Dungeondraft and DungeonFog."""

import json
from base64 import b64decode
from collections.abc import Iterator
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise
from math import ceil
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from fracas.encounters.yaml_reader import read_change_signature, read_limited_bytes
from fracas.errors import BadInput
from fracas.grid.layout import MAX_SIDE_LENGTH
from fracas.grid.lighting import LIGHT_LEVEL_NAMES, MAX_LIGHT_SOURCE_COUNT
from fracas.grid.squares import UNITS_PER_SQUARE
from fracas.sheets.map import MapFileData
from fracas.sheets.map_segments import SegmentEndpoints

T = TypeVar("T")

VTT_SUFFIXES = (".dd2vtt", ".df2vtt", ".uvtt")
MAX_VTT_BYTES = 200_000_000
MAX_VALUE_COUNT = 1_000_000
MAX_SEGMENT_COUNT = 100_000
MAX_TOTAL_WALL_LENGTH = 200_000


class VttPoint(BaseModel):
    x: Annotated[float, Field(ge=-1e6, le=1e6)]
    y: Annotated[float, Field(ge=-1e6, le=1e6)]


class VttResolution(BaseModel):
    map_origin: VttPoint = VttPoint(x=0, y=0)
    map_size: VttPoint


class VttPortal(BaseModel):
    bounds: tuple[VttPoint, VttPoint]
    # Dungeondraft exports a window as a portal that is not closed.
    closed: bool = True


class VttLight(BaseModel):
    position: VttPoint
    range: Annotated[float, Field(gt=0, le=1e6)]
    intensity: float = 1


class VttEnvironment(BaseModel):
    # AARRGGBB or RRGGBB.
    ambient_light: Annotated[str, Field(pattern="^#?([0-9a-fA-F]{2}){3,4}$")] = "ffffffff"


def ignore_invalid_value(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
    """Return None for invalid lighting data, without which the map is still usable."""
    try:
        return handler(value)
    except ValidationError:
        return None


IGNORE_INVALID = WrapValidator(ignore_invalid_value)
# Only the first error is reported, and each takes kilobytes.
FailFastList = Annotated[list[T], Field(fail_fast=True)]


class VttExport(BaseModel):
    resolution: VttResolution
    line_of_sight: FailFastList[FailFastList[VttPoint]] | None = None
    objects_line_of_sight: FailFastList[FailFastList[VttPoint]] | None = None
    portals: FailFastList[VttPortal] | None = None
    lights: Annotated[list[Annotated[VttLight | None, IGNORE_INVALID]] | None, IGNORE_INVALID] = (
        None
    )
    environment: Annotated[VttEnvironment | None, IGNORE_INVALID] = None
    image: str | None = None


def has_vtt_suffix(name: str) -> bool:
    return name.strip().casefold().endswith(VTT_SUFFIXES)


def read_vtt_file(path: Path) -> tuple[MapFileData, bytes]:
    """Return the walls, doors, windows and lights of the map at `path`, and its image."""
    return parse_vtt_file(path, *read_change_signature(path))


# The builder reloads the map on every edit, and a large file takes most of a second to parse.
@lru_cache(maxsize=1)
def parse_vtt_file(path: Path, *cache_key: int) -> tuple[MapFileData, bytes]:
    return parse_vtt_content(read_limited_bytes(path, MAX_VTT_BYTES), str(path))


def parse_vtt_content(content: bytes, name: str) -> tuple[MapFileData, bytes]:
    # Commas separate JSON values, and the image, which is most of a large file, has none.
    if (value_count := content.count(b",")) > MAX_VALUE_COUNT:
        raise BadInput(
            f"{name}: a map allows at most {MAX_VALUE_COUNT:,} JSON values, got {value_count:,}"
        )
    try:
        export = VttExport.model_validate(json.loads(content))
        image = b64decode((export.image or "").rpartition(",")[2])
    except ValidationError as validation_error:
        first_error = validation_error.errors()[0]
        field_path = ".".join(map(str, first_error["loc"]))
        message = f"{field_path}: {first_error['msg']}".removeprefix(": ")
        raise BadInput(f"{name} is not a Universal VTT map ({message})") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not a Universal VTT map, or is corrupt ({error})") from None
    size = export.resolution.map_size
    if not (0 < size.x <= MAX_SIDE_LENGTH and 0 < size.y <= MAX_SIDE_LENGTH):
        raise BadInput(
            f"{name}: a map needs from 1 to {MAX_SIDE_LENGTH} rows and columns, "
            f"got a map_size of {size.x:g} by {size.y:g}"
        )
    polylines = [*(export.line_of_sight or []), *(export.objects_line_of_sight or [])]
    walls = [
        endpoints
        for polyline in polylines
        for pair in pairwise(polyline)
        for endpoints in clip_segment(export, *pair)
    ]
    doors, windows = (
        list_clipped_portal_segments(export, is_closed=True),
        list_clipped_portal_segments(export, is_closed=False),
    )
    segments = [*walls, *doors, *windows]
    total_length = sum(abs(x2 - x1) + abs(y2 - y1) for x1, y1, x2, y2 in segments)
    segment_count = len(segments)
    if segment_count > MAX_SEGMENT_COUNT or total_length > MAX_TOTAL_WALL_LENGTH * UNITS_PER_SQUARE:
        raise BadInput(
            f"{name}: a map allows at most {MAX_SEGMENT_COUNT:,} wall segments with a total "
            f"length of {MAX_TOTAL_WALL_LENGTH:,} squares, got {segment_count:,} with a total "
            f"length of {ceil(total_length / UNITS_PER_SQUARE):,}"
        )
    geometry = MapFileData(
        width=ceil(size.x),
        height=ceil(size.y),
        walls=walls,
        doors=[(*endpoints, False) for endpoints in doors],
        windows=windows,
        lights=list_lights(export),
        ambient_level=classify_ambient_light(export.environment or VttEnvironment()),
    )
    return geometry, image


def list_lights(export: VttExport) -> list[tuple[int, int, int]]:
    """Return `MapFileData.lights` for the lights inside the image. Past the limit, the widest."""
    origin, size = export.resolution.map_origin, export.resolution.map_size
    lights = [
        (light.position.x - origin.x, light.position.y - origin.y, light.range)
        for light in export.lights or ()
        if light is not None and light.intensity > 0
    ]
    scaled_lights = [
        (round(x * UNITS_PER_SQUARE), round(y * UNITS_PER_SQUARE), round(radius * UNITS_PER_SQUARE))
        for x, y, radius in lights
        if 0 <= x <= size.x and 0 <= y <= size.y
    ]
    return nlargest(MAX_LIGHT_SOURCE_COUNT, scaled_lights, key=itemgetter(2))


def classify_ambient_light(environment: VttEnvironment) -> int:
    """Return the light level for the third of the range that the brightest channel is in."""
    return max(bytes.fromhex(environment.ambient_light[-6:])) * len(LIGHT_LEVEL_NAMES) // 256


def list_clipped_portal_segments(export: VttExport, is_closed: bool) -> list[SegmentEndpoints]:
    return [
        endpoints
        for portal in export.portals or []
        if portal.closed == is_closed
        for endpoints in clip_segment(export, *portal.bounds)
    ]


def clip_segment(export: VttExport, start: VttPoint, end: VttPoint) -> Iterator[SegmentEndpoints]:
    """Yield the part of the segment inside the image, if any. Exports keep walls outside it."""
    origin, size = export.resolution.map_origin, export.resolution.map_size
    x, y, dx, dy = start.x - origin.x, start.y - origin.y, end.x - start.x, end.y - start.y
    t_min, t_max = 0.0, 1.0
    for coordinate, delta, axis_length in ((x, dx, ceil(size.x)), (y, dy, ceil(size.y))):
        if delta:
            t_enter, t_exit = sorted((-coordinate / delta, (axis_length - coordinate) / delta))
            t_min, t_max = max(t_min, t_enter), min(t_max, t_exit)
        elif not 0 <= coordinate <= axis_length:
            return
    if t_min >= t_max:
        return
    # Use an unclipped endpoint as is, so that rounding does not separate walls that meet.
    endpoints = [
        (point.x - origin.x, point.y - origin.y)
        if t_clipped == t_original
        else (x + dx * t_clipped, y + dy * t_clipped)
        for point, t_clipped, t_original in ((start, t_min, 0), (end, t_max, 1))
    ]
    x1, y1, x2, y2 = (
        round(coordinate * UNITS_PER_SQUARE) for point in endpoints for coordinate in point
    )
    if (x1, y1) != (x2, y2):
        yield x1, y1, x2, y2
