"""The map as visible to one participant. Coordinates are zero-based; lengths are in squares."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache, partial
from typing import Any

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import format_distance, get_square_name
from fracas.engine.zones import list_zones
from fracas.grid.board import Board
from fracas.grid.layout import NO_DOOR, TERRAIN_WALL, MapLayout, Segment
from fracas.grid.paths import STEP_COST
from fracas.grid.squares import EAST, SOUTH, UNITS_PER_SQUARE, format_square
from fracas.live.fog.known_map import KNOWN_LAYOUT_CACHE_SIZE, replace_unexplored_symbols
from fracas.live.fog.masks import LAYOUT_CACHE_SIZE
from fracas.live.fog.state import Sighting
from fracas.live.fog.tracker import get_fog
from fracas.live.participants import Participant
from fracas.live.views.fog import UNEXPLORED, FogView, build_fog_view
from fracas.live.views.light import format_light_rows
from fracas.name_matching import remove_accents

Endpoints = tuple[float, float, float, float]


@dataclass(frozen=True)
class TokenView:
    name: str
    # A label of two or three characters, unique within this view.
    tag: str
    # Sides are numbered among the visible fighters, so that a hidden side leaves no gap.
    side: int
    x: int
    y: int
    size: int
    # Elevation, in the game's distance unit.
    height: int
    is_out: bool
    is_acting: bool
    hidden: bool
    # True if the fog covers it, which only the GM's tokens and `MapView.last_seen` can be.
    is_out_of_sight: bool = False


@dataclass(frozen=True)
class DoorView:
    at: str
    ends: Endpoints
    is_open: bool


@dataclass(frozen=True)
class EdgeView:
    """A thin wall, window or door between a square and the one to its right, or below it."""

    x: int
    y: int
    is_below: bool
    # "wall", "window", "closed" or "open".
    kind: str


@dataclass(frozen=True)
class DroppedWeaponView:
    name: str
    x: int
    y: int


@dataclass(frozen=True)
class ZoneView:
    name: str
    squares: list[tuple[int, int]]


@dataclass(frozen=True)
class MapView:
    width: int
    height: int
    # The length of one square, such as "5 ft".
    scale: str
    # Terrain symbols as in an encounter file, with each door's state. "?" is unexplored.
    rows: list[str]
    walls: list[Endpoints]
    doors: list[DoorView]
    windows: list[Endpoints]
    # The square boundaries that `walls`, `doors` and `windows` block.
    edges: list[EdgeView]
    tokens: list[TokenView]
    items: list[DroppedWeaponView]
    zones: list[ZoneView]
    # None if the players see the whole map.
    fog: FogView | None = None
    # For a player, the creatures out of sight, where they were last seen.
    last_seen: list[TokenView] = field(default_factory=list)
    # For each square: "0" if it is dark, "1" if dim and "2" if bright. Empty if all are bright.
    light: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def list_known_figures(fight: Fight, participant: Participant) -> list[Fighter | Sighting]:
    """Return those that get a tag and a side number, in an order that sight does not change."""
    figures: list[Fighter | Sighting] = [
        *participant.list_visible_fighters(fight),
        *participant.list_sightings(fight),
    ]
    return sorted(figures, key=lambda figure: figure.id)


def build_map_view(fight: Fight, participant: Participant, acting_names: list[str]) -> MapView:
    square_size, fog = fight.movement_rules.square_size, participant.get_fog(fight)
    figures = list_known_figures(fight, participant)
    sides = list(dict.fromkeys(figure.side for figure in figures))
    tokens, last_seen = [], []
    for figure, tag in zip(figures, create_token_tags([one.name for one in figures]), strict=True):
        create_token = partial(
            TokenView, figure.name, tag, sides.index(figure.side), figure.x, figure.y
        )
        height = figure.height * square_size
        if isinstance(figure, Sighting):
            token = create_token(
                figure.size,
                height,
                is_out=not figure.is_in_fight,
                is_acting=False,
                hidden=False,
                is_out_of_sight=True,
            )
            last_seen.append(token)
        elif participant.can_locate_fighter(fight, figure):
            token = create_token(
                figure.size_in_squares,
                height,
                is_out=not figure.is_in_fight(),
                is_acting=figure.name in acting_names,
                hidden=figure.is_hidden,
                is_out_of_sight=figure.is_out_of_sight(),
            )
            tokens.append(token)
    width = fight.get_board().layout.width
    return replace(
        get_known_terrain_view(fight, participant),
        scale=format_distance(fight, STEP_COST) if fight.uses_grid else "",
        tokens=tokens,
        items=[
            DroppedWeaponView(weapon.name, x, y)
            for weapon, x, y in fight.dropped_weapons
            if fog is None or fog.is_square_visible(y * width + x)
        ],
        zones=list_zone_views(fight, participant),
        fog=build_fog_view(get_fog(fight), is_overlay=participant.is_gm),
        last_seen=last_seen,
        light=format_light_rows(fight, fog),
    )


def list_zone_views(fight: Fight, participant: Participant) -> list[ZoneView]:
    """Return the zones, except what the fog covers or would locate a hidden fighter."""
    width, fog = int(fight.get_board().layout.width), participant.get_fog(fight)
    visible_fighters = participant.list_visible_fighters(fight)
    views = []
    for zone in list_zones(fight):
        owner, squares = zone.owner, sorted(zone.get_squares())
        known_squares = squares if fog is None else fog.filter_zone_squares(owner, squares)
        if (fog is None or known_squares) and (
            not zone.definition.follows_user
            or (owner in visible_fighters and participant.can_locate_fighter(fight, owner))
        ):
            positions = [(square % width, square // width) for square in known_squares]
            views.append(ZoneView(zone.definition.ability.name, positions))
    return views


def get_known_terrain_view(fight: Fight, participant: Participant) -> MapView:
    """Return the terrain that `participant` knows: the same object, for as long as that is."""
    fog, layout = participant.get_fog(fight), fight.get_board().layout
    if fog is None or fog.is_map_fully_known():
        return get_terrain_view(layout, fight.toggled_doors)
    return get_explored_terrain_view(fog.get_known_layout(), fog.state.explored_mask)


@lru_cache(maxsize=LAYOUT_CACHE_SIZE)
def get_terrain_view(layout: MapLayout, toggled_doors: tuple[int, ...]) -> MapView:
    board = Board(layout)
    board.set_toggled_doors(toggled_doors)
    return build_terrain_view(board)


@lru_cache(maxsize=KNOWN_LAYOUT_CACHE_SIZE)
def get_explored_terrain_view(known_layout: MapLayout, explored_mask: int) -> MapView:
    view = build_terrain_view(Board(known_layout))
    rows = replace_unexplored_symbols(known_layout, "".join(view.rows), explored_mask, UNEXPLORED)
    return replace(view, rows=rows)


def build_terrain_view(board: Board) -> MapView:
    layout = board.layout
    rows = [list(row) for row in layout.rows]
    for square, door in layout.door_by_square.items():
        rows[square // layout.width][square % layout.width] = (
            "+" if board.is_door_closed(door) else "/"
        )
    doors = [
        DoorView(
            get_square_name(board, door.squares[0]),
            compute_segment_endpoints(door.segment),
            not board.is_door_closed(door_index),
        )
        for door_index, door in enumerate(layout.doors)
        if door.segment is not None
    ]
    return MapView(
        width=layout.width,
        height=layout.height,
        scale="",
        rows=["".join(row) for row in rows],
        walls=[compute_segment_endpoints(wall) for wall in layout.walls],
        doors=doors,
        windows=[compute_segment_endpoints(window) for window in layout.windows],
        edges=list(iter_edge_views(board)),
        tokens=[],
        items=[],
        zones=[],
    )


def compute_segment_endpoints(segment: Segment) -> Endpoints:
    return (
        segment.x1 / UNITS_PER_SQUARE,
        segment.y1 / UNITS_PER_SQUARE,
        segment.x2 / UNITS_PER_SQUARE,
        segment.y2 / UNITS_PER_SQUARE,
    )


def iter_edge_views(board: Board) -> Iterator[EdgeView]:
    """Yield the edges that block movement, which for a diagonal wall form a stepped line."""
    layout = board.layout
    candidate_squares = {
        square - offset for square in layout.segments_by_square for offset in (0, 1, layout.width)
    }
    window_sides = {
        tuple(window.list_side_squares(layout.width, layout.height)) for window in layout.windows
    }
    for square in sorted(candidate for candidate in candidate_squares if candidate >= 0):
        y, x = divmod(square, int(layout.width))
        for direction, dx, dy in ((EAST, 1, 0), (SOUTH, 0, 1)):
            if not layout.is_in_bounds(x + dx, y + dy):
                continue
            neighbor = square + dx + dy * layout.width
            if (layout.terrain[square] | layout.terrain[neighbor]) & TERRAIN_WALL:
                continue
            door_indices = layout.doors_by_step.get(square * 9 + direction, ())
            if not layout.exit_masks[square] & (1 << direction):
                # A window that lies between two lines of square centers is drawn at its midpoint.
                is_window = ((x, y), (x + dx, y + dy)) in window_sides or is_blocked_by_window(
                    layout, square, neighbor
                )
                yield EdgeView(x, y, bool(dy), "window" if is_window else "wall")
            elif any(layout.doors[door_index].segment for door_index in door_indices):
                is_open = board.find_closed_door(square, direction) == NO_DOOR
                yield EdgeView(x, y, bool(dy), "open" if is_open else "closed")


def is_blocked_by_window(layout: MapLayout, square: int, neighbor: int) -> bool:
    """Return whether a window, and no other segment, crosses the step to `neighbor`."""
    if not layout.windows:
        return False
    step = (*layout.get_square_center(square), *layout.get_square_center(neighbor))
    return all(
        segment.is_window
        for end_square in (square, neighbor)
        for segment in layout.segments_by_square.get(end_square, ())
        if segment.intersects_segment(*step)
    )


def create_token_tags(names: list[str]) -> list[str]:
    """Return a unique tag for each of `names`: G2 for Goblin 2 and Ay for Ayla, where unused."""
    used_tags: set[str] = set()
    attempt_counts: Counter[str] = Counter()
    tags: list[str] = []
    for name in names:
        # Only ASCII characters are guaranteed to be one terminal column wide.
        letters = re.findall("[A-Za-z]", re.sub(r"(?i)^the\s+", "", remove_accents(name))) or ["X"]
        initial, number_match = letters[0].upper(), re.search(r"\d{1,2}$", name, re.ASCII)
        candidates = (
            [initial + number_match[0]]
            if number_match
            else [initial + letter.lower() for letter in letters[1:]]
        )
        if number_match:
            candidates += [letter.upper() + number_match[0] for letter in letters[1:]]
        tag = next((candidate for candidate in candidates if candidate not in used_tags), "")
        while not tag or tag in used_tags:
            attempt_counts[initial] += 1
            number = attempt_counts[initial]
            tag = f"{initial}{number}" if number < 100 else str(len(tags))
        used_tags.add(tag)
        tags.append(tag)
    return tags


def list_uncovered_last_seen(view: MapView) -> list[TokenView]:
    """Return the markers to draw: one for each square of `view.last_seen` that has no token."""
    markers = {(marker.x, marker.y): marker for marker in view.last_seen}
    for token in view.tokens:
        markers.pop((token.x, token.y), None)
    return list(markers.values())


def format_object_square(map_object: TokenView | DroppedWeaponView) -> str:
    return format_square(map_object.x, map_object.y)
