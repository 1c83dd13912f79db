"""The GM's verb that draws and erases thin walls, doors and windows."""

from typing import Any

from fracas.commands.command import Command, Verb
from fracas.commands.parameters import ChoiceParameter, TextParameter
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.errors import BadInput
from fracas.grid.layout import MapLayout
from fracas.grid.squares import UNITS_PER_SQUARE, format_square
from fracas.live.commands.live_command import LiveCommand
from fracas.live.wall_edits import ERASE, apply_line, compute_wall_edits, list_map_segments
from fracas.sheets.map import CLOSED_DOOR, WALL, WINDOW
from fracas.sheets.map_segments import SegmentEndpoints, format_segment, parse_polylines

KINDS_BY_MODE = {"add": WALL, "door": CLOSED_DOOR, "window": WINDOW, "erase": ERASE}
MAX_LINE_SEGMENT_COUNT = 20
MAX_EDITED_SEGMENT_COUNT = 1000


def split_walls_arguments(command: Command, text: str) -> dict[str, Any]:
    mode, _, line = text.partition(" ")
    return {"mode": mode, "line": line}


def parse_line(command: LiveCommand, layout: MapLayout) -> tuple[SegmentEndpoints, ...]:
    line = command.call_field_parser(parse_polylines, command["line"], field="line")
    if len(line) > MAX_LINE_SEGMENT_COUNT:
        message = f"a line has at most {MAX_LINE_SEGMENT_COUNT} segments, got {len(line)}"
        raise BadInput(message, field="line")
    for segment in line:
        if (
            max(segment[0::2]) > layout.width * UNITS_PER_SQUARE
            or max(segment[1::2]) > layout.height * UNITS_PER_SQUARE
        ):
            corner = f"{layout.width},{layout.height}"
            message = f"{format_segment(segment)} is off the map, whose far corner is {corner}"
            raise BadInput(message, field="line")
    return line


def format_point(x: int, y: int) -> str:
    """Return the square whose top left corner is the point, or else its coordinates in squares."""
    if x % UNITS_PER_SQUARE or y % UNITS_PER_SQUARE:
        return f"{x / UNITS_PER_SQUARE:g},{y / UNITS_PER_SQUARE:g}"
    return format_square(x // UNITS_PER_SQUARE, y // UNITS_PER_SQUARE)


def list_obstructed_fighters(fight: Fight) -> list[Fighter]:
    board = fight.get_board()
    return [
        fighter
        for fighter in fight.fighters
        if fighter.is_in_fight()
        and not board.can_fit_footprint(fighter.x, fighter.y, fighter.size_in_squares)
    ]


def run_walls_command(command: LiveCommand) -> None:
    live_fight, fight, kind = command.live_fight, command.fight, KINDS_BY_MODE[command["mode"]]
    layout, original_layout = command.require_board().layout, live_fight.encounter.layout
    assert original_layout is not None
    line, segments = parse_line(command, layout), list_map_segments(layout)
    for segment in line:
        segments = apply_line(segments, kind, segment)
    edits = compute_wall_edits(original_layout, segments)
    if kind == ERASE and edits == live_fight.wall_edits:
        raise BadInput("no thin wall, door or window is on that line", field="line")
    if (segment_count := sum(map(len, edits))) > MAX_EDITED_SEGMENT_COUNT:
        raise BadInput(
            f"a fight allows at most {MAX_EDITED_SEGMENT_COUNT:,} added and erased segments, "
            f"got {segment_count:,}"
        )
    obstructed_fighters = list_obstructed_fighters(fight)
    live_fight.apply_wall_edits(edits)
    for fighter in list_obstructed_fighters(fight):
        if fighter not in obstructed_fighters:
            raise BadInput(f"the {kind} would pass through {fighter.name}", field="line")
    text = "Walls are erased" if kind == ERASE else f"A {kind} is added"
    points = " to ".join(format_point(*point) for point in (line[0][:2], line[-1][2:]))
    fight.log.log_standalone_event(f"{text} from {points}", is_secret=True)
    fight.movement_rules.handle_door_toggled()


WALLS_VERB: Verb[LiveCommand] = Verb(
    "walls",
    "Add a thin wall, a door or a window along a line, or erase what is there",
    run_walls_command,
    (
        ChoiceParameter("mode", label="Change", choices=tuple(KINDS_BY_MODE)),
        TextParameter(
            "line",
            placeholder="POINTS",
            label="Line",
            hint="the top left corners of squares, such as E3 E6",
            list_suggestions=lambda command: ("B1 B2", "A2 C2"),
        ),
    ),
    is_gm_only=True,
    # A paused move holds its route, so the map must not change under it.
    changes_turn=True,
    split_text=split_walls_arguments,
    title="Walls, doors and windows",
)
