"""Renders a map view as SVG, for web pages and posts."""

from base64 import b64encode
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import NamedTuple

from fracas.formatting import replace_invalid_xml_characters
from fracas.grid.squares import format_column
from fracas.live.views.fog import EXPLORED, UNEXPLORED
from fracas.live.views.light import DARK_SYMBOL, DIM_SYMBOL
from fracas.live.views.map import (
    Endpoints,
    MapView,
    TokenView,
    format_object_square,
    list_uncovered_last_seen,
)
from fracas.pictures.fight_pictures import MapPictures
from fracas.pictures.formats import detect_image_format

SQUARE_PIXELS = 40
MARGIN_PIXELS = 24

BACKGROUND_COLOR, FOREGROUND_COLOR, DOOR_COLOR = "#f4efe4", "#2e2b28", "#a8662a"
WINDOW_COLOR, FOG_COLOR = "#2b8fc4", "#6b7280"
DARKNESS_COLOR = "#060a2e"
TERRAIN_COLORS = {
    "#": FOREGROUND_COLOR,
    ":": "#cdbb8e",
    "~": "#9cc7e6",
    "=": "#5f9fcf",
    "^": "#b9c99a",
    "%": "#8aa363",
    "o": "#a59c90",
    "*": "#d5d2e0",
    "+": DOOR_COLOR,
    "/": "#ecd3b3",
    UNEXPLORED: FOG_COLOR,
}
# Distinguishable with the common types of color blindness, and dark enough for white text.
SIDE_COLORS = ("#0b62a4", "#b8420f", "#0a7a5a", "#8a3f86", "#6d5f00", "#444444")
FONT_FAMILY = "Arial, Helvetica, DejaVu Sans, Liberation Sans, Noto Sans, sans-serif"
TOKEN_CLIP_PATH = (
    '<clipPath id="token" clipPathUnits="objectBoundingBox">'
    '<circle cx=".5" cy=".5" r=".5"/></clipPath>'
)


NO_PICTURES = MapPictures()


class MapBounds(NamedTuple):
    columns: range
    rows: range


def get_whole_map_bounds(view: MapView) -> MapBounds:
    return MapBounds(range(view.width), range(view.height))


def compute_known_bounds(view: MapView) -> MapBounds:
    """Return the bounds of the explored squares and the tokens, with a border of one square."""
    if view.fog is None or view.fog.is_overlay:
        return get_whole_map_bounds(view)
    squares = [
        (x, y)
        for y, row in enumerate(view.fog.rows)
        for x, symbol in enumerate(row)
        if symbol != UNEXPLORED
    ]
    for token in (*view.tokens, *view.last_seen):
        squares += [(token.x, token.y), (token.x + token.size - 1, token.y + token.size - 1)]
    if not squares:
        return get_whole_map_bounds(view)
    x_values, y_values = zip(*squares, strict=True)
    return MapBounds(
        range(max(0, min(x_values) - 1), min(view.width, max(x_values) + 2)),
        range(max(0, min(y_values) - 1), min(view.height, max(y_values) + 2)),
    )


def render_map_svg(
    view: MapView, pictures: MapPictures = NO_PICTURES, bounds: MapBounds | None = None
) -> str:
    """Return SVG with no scripts or external references, cropped to `bounds` if given.

    Tokens have a `data-name` attribute.
    """
    width, height = view.width * SQUARE_PIXELS, view.height * SQUARE_PIXELS
    bounds = bounds or get_whole_map_bounds(view)
    left, top = (indices.start * SQUARE_PIXELS - MARGIN_PIXELS for indices in bounds)
    outer_width, outer_height = (len(indices) * SQUARE_PIXELS + MARGIN_PIXELS for indices in bounds)
    tokens = sorted(view.tokens, key=lambda token: (not token.is_out, token.height))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{outer_width}" height="{outer_height}" '
        f'viewBox="{left} {top} {outer_width} {outer_height}" role="img" '
        f'aria-label="Battle map" font-family="{FONT_FAMILY}" text-anchor="middle">',
        f'<rect x="{left}" y="{top}" width="100%" height="100%" fill="{BACKGROUND_COLOR}"/>',
        TOKEN_CLIP_PATH if pictures.tokens else "",
        render_image(pictures.background, f'width="{width}" height="{height}"'),
        *render_static_layers(view, is_overlay=bool(pictures.background)),
        *render_darkness(view),
        *render_zones(view),
        *(() if view.fog and view.fog.is_overlay else render_fog(view)),
        *render_dropped_weapons(view),
        *(render_token(token, pictures.tokens.get(token.name, b"")) for token in tokens),
        *(render_cropped_margins(bounds) if bounds.columns.start or bounds.rows.start else ()),
        "</svg>",
    ]
    return "\n".join(filter(None, parts)) + "\n"


def escape_xml_text(text: str) -> str:
    return escape(replace_invalid_xml_characters(text))


def render_static_layers(view: MapView, is_overlay: bool) -> Iterator[str]:
    """Yield the terrain, grid, walls, windows and doors, with CSS classes for pages to restyle."""
    yield from render_terrain(view, is_overlay)
    yield from render_grid(view)
    yield render_segments(
        view.walls,
        f'class="walls" stroke="{FOREGROUND_COLOR}" stroke-width="4" stroke-linecap="round"',
    )
    # A window is a double line, so that it differs from a door in more than color.
    yield render_segments(view.windows, f'class="windows" stroke="{WINDOW_COLOR}" stroke-width="7"')
    yield render_segments(view.windows, 'stroke="#fff" stroke-width="2.5"')
    for door in view.doors:
        yield render_segments(
            [door.ends],
            f'class="thin-door" stroke="{DOOR_COLOR}" stroke-width="7"'
            f"{format_dash_attribute(door.is_open)}",
        )


def render_zones(view: MapView) -> Iterator[str]:
    size = SQUARE_PIXELS
    for zone in filter(lambda zone: zone.squares, view.zones):
        outline = "".join(f"M{x * size} {y * size}h{size}v{size}h-{size}z" for x, y in zone.squares)
        (x, y), name = zone.squares[0], escape_xml_text(zone.name)
        yield (
            f'<g class="zone" fill="#8a4fd3"><path d="{outline}" fill-opacity=".3">'
            f'<title>{name}</title></path><text x="{x * size + 3}" y="{y * size + 11}" '
            f'font-size="10" text-anchor="start">{name}</text></g>'
        )


def render_dropped_weapons(view: MapView) -> Iterator[str]:
    for item in view.items:
        x, y = (item.x + 0.85) * SQUARE_PIXELS, (item.y + 0.85) * SQUARE_PIXELS
        yield (
            f'<circle cx="{x:g}" cy="{y:g}" r="5" fill="#e3b505" stroke="{FOREGROUND_COLOR}">'
            f"<title>{escape_xml_text(item.name)}</title></circle>"
        )


def render_image(image: bytes, attributes: str) -> str:
    if (image_format := detect_image_format(image)) is None:
        return ""
    return (
        f'<image {attributes} preserveAspectRatio="none" '
        f'href="data:image/{image_format};base64,{b64encode(image).decode()}"/>'
    )


# Every page of a fight draws the same fog and light.
@lru_cache(maxsize=16)
def trace_symbol_paths(rows: tuple[str, ...]) -> dict[str, str]:
    """Return, for each symbol in `rows`, the path data that fills its squares."""
    subpaths_by_symbol: dict[str, list[str]] = {}
    for y, row in enumerate(rows):
        x = 0
        for symbol, run in groupby(row):
            width = len(list(run)) * SQUARE_PIXELS
            subpaths_by_symbol.setdefault(symbol, []).append(
                f"M{x} {y * SQUARE_PIXELS}h{width}v{SQUARE_PIXELS}h-{width}z"
            )
            x += width
    return {symbol: "".join(subpaths) for symbol, subpaths in subpaths_by_symbol.items()}


def render_terrain(view: MapView, is_overlay: bool) -> Iterator[str]:
    paths = trace_symbol_paths(tuple(view.rows))
    for symbol, color in TERRAIN_COLORS.items():
        # A picture's unexplored squares are already black.
        if symbol in paths and not (is_overlay and symbol == UNEXPLORED):
            opacity = ' opacity=".55"' if is_overlay else ""
            yield f'<path data-ground="{symbol}" d="{paths[symbol]}" fill="{color}"{opacity}/>'


def render_darkness(view: MapView) -> Iterator[str]:
    paths = trace_symbol_paths(tuple(view.light))
    for symbol, name, opacity in ((DIM_SYMBOL, "dim", ".2"), (DARK_SYMBOL, "dark", ".45")):
        if symbol in paths:
            yield (
                f'<path class="unlit {name}" d="{paths[symbol]}" fill="{DARKNESS_COLOR}" '
                f'fill-opacity="{opacity}"/>'
            )


def render_fog(view: MapView) -> Iterator[str]:
    """Shade the ground out of sight. A player's unexplored squares are terrain, below the walls."""
    if view.fog is not None:
        paths = trace_symbol_paths(tuple(view.fog.rows))
        for symbol, name in ((EXPLORED, "explored"), (UNEXPLORED, "unexplored")):
            if symbol in paths and (symbol == EXPLORED or view.fog.is_overlay):
                yield (
                    f'<path class="fog {name}" d="{paths[symbol]}" fill="{FOG_COLOR}" '
                    'fill-opacity=".45"/>'
                )
    yield from map(render_last_seen_marker, list_uncovered_last_seen(view))


def render_last_seen_marker(token: TokenView) -> str:
    radius = token.size * SQUARE_PIXELS / 2
    center = f"{token.x * SQUARE_PIXELS + radius:g} {token.y * SQUARE_PIXELS + radius:g}"
    color, name = SIDE_COLORS[token.side % len(SIDE_COLORS)], escape_xml_text(token.name)
    return (
        f'<g class="last-seen side-{token.side % len(SIDE_COLORS)}" fill="{color}" '
        f'transform="translate({center})" opacity="{".4" if token.is_out else ".85"}">'
        f"<title>{name}, last seen at {format_object_square(token)}</title>"
        f'<circle r="{radius - 4:g}" fill="{BACKGROUND_COLOR}" stroke="{color}" stroke-width="2" '
        f'stroke-dasharray="3 4"/><text y="4" font-size="12" font-weight="bold">'
        f"{escape_xml_text(token.tag)}?</text></g>"
    )


def render_grid(view: MapView) -> Iterator[str]:
    lines: list[Endpoints] = [(x, 0, x, view.height) for x in range(view.width + 1)]
    lines += [(0, y, view.width, y) for y in range(view.height + 1)]
    yield render_segments(lines, 'class="lines" stroke="#000" stroke-opacity=".2"')
    yield from render_axis_labels(get_whole_map_bounds(view))


def render_axis_labels(bounds: MapBounds) -> Iterator[str]:
    left, top = (indices.start * SQUARE_PIXELS for indices in bounds)
    label_x, label_y = left - MARGIN_PIXELS // 2, top - 8
    yield f'<g class="ruler" font-size="12" fill="{FOREGROUND_COLOR}">'
    for x in bounds.columns:
        yield f'<text x="{(x + 0.5) * SQUARE_PIXELS:g}" y="{label_y}">{format_column(x)}</text>'
    for y in bounds.rows:
        yield f'<text x="{label_x}" y="{(y + 0.6) * SQUARE_PIXELS:g}">{y + 1}</text>'
    yield "</g>"


def render_cropped_margins(bounds: MapBounds) -> Iterator[str]:
    """Yield the top and left margins with their labels, over the map outside `bounds`."""
    left, top = (indices.start * SQUARE_PIXELS - MARGIN_PIXELS for indices in bounds)
    for width, height in (("100%", MARGIN_PIXELS), (MARGIN_PIXELS, "100%")):
        yield (
            f'<rect x="{left}" y="{top}" width="{width}" height="{height}" '
            f'fill="{BACKGROUND_COLOR}"/>'
        )
    yield from render_axis_labels(bounds)


def render_segments(segments: list[Endpoints], attributes: str) -> str:
    subpaths = (
        "M{:g} {:g}L{:g} {:g}".format(*(coordinate * SQUARE_PIXELS for coordinate in endpoints))
        for endpoints in segments
    )
    return f'<path d="{"".join(subpaths)}" {attributes}/>' if segments else ""


def format_dash_attribute(is_dashed: bool) -> str:
    return ' stroke-dasharray="4 5"' if is_dashed else ""


def render_token_face(token: TokenView, picture: bytes) -> str:
    """Render the tag, or else `picture` with the tag below it, by which a post names the token."""
    tag = escape_xml_text(token.tag)
    if not picture:
        return f'<text y="5" font-size="14" font-weight="bold">{tag}</text>'
    radius = token.size * SQUARE_PIXELS / 2 - 5
    bounds = f'x="{-radius:g}" y="{-radius:g}" width="{2 * radius:g}" height="{2 * radius:g}"'
    return render_image(picture, f'{bounds} clip-path="url(#token)"') + (
        f'<text y="{radius + 3:g}" font-size="11" font-weight="bold" stroke="#000" '
        f'stroke-width="3" stroke-linejoin="round" paint-order="stroke">{tag}</text>'
    )


def render_token(token: TokenView, picture: bytes) -> str:
    radius = token.size * SQUARE_PIXELS / 2
    center = f"{token.x * SQUARE_PIXELS + radius:g} {token.y * SQUARE_PIXELS + radius:g}"
    color = SIDE_COLORS[token.side % len(SIDE_COLORS)]
    opacity = ".35" if token.is_out else ".65" if token.hidden else "1"
    stroke_color = "#f5c518" if token.is_acting else "#fff"
    name = escape_xml_text(token.name)
    height_label = (
        f'<text y="{radius - 7:g}" font-size="9">↑{token.height}</text>' if token.height else ""
    )
    return (
        f'<g data-name="{name}" transform="translate({center})" fill="#fff" '
        f'opacity="{opacity}"><title>{name}, {format_object_square(token)}</title>'
        f'<circle r="{radius - 3:g}" fill="{color}" stroke="{stroke_color}" '
        f'stroke-width="{4 if token.is_acting else 2}"{format_dash_attribute(token.hidden)}/>'
        f"{render_token_face(token, picture)}{height_label}</g>"
    )
