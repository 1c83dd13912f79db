"""The verbs of flight and forced movement, for games whose rules use the grid."""

import re
from dataclasses import replace
from typing import Any

from fracas.commands.command import Command, Verb
from fracas.commands.parameters import ChoiceParameter, DistanceParameter
from fracas.commands.references import (
    SUBJECT,
    CombatantParameter,
    PathParameter,
)
from fracas.commands.routes import (
    claim_turn_for_movement,
    move_through_waypoints,
)
from fracas.engine import adjustments, flight, forced_movement, occupancy
from fracas.errors import AgainstTheRules, BadInput
from fracas.grid.paths import (
    STEP_COST,
)
from fracas.sheets import fields

OFFSETS_BY_DIRECTION = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
OFFSETS_BY_DIRECTION |= {
    vertical + horizontal: (OFFSETS_BY_DIRECTION[horizontal][0], OFFSETS_BY_DIRECTION[vertical][1])
    for vertical in ("north", "south")
    for horizontal in ("east", "west")
}

DISTANCE_PATTERN = rf"[0-9]+(?: ?(?:{fields.DISTANCE_UNIT_PATTERN}))?"


def require_fly_speed(command: Command) -> None:
    command.require_board()
    if not command.actor.get_fly_speed():
        raise AgainstTheRules(f"{command.actor.name} cannot fly: its sheet has no 'fly' speed")


def split_fly_arguments(command: Command, text: str) -> dict[str, Any]:
    require_fly_speed(command)
    direction, _, distance_text = text.partition(" ")
    if direction.casefold() in ("up", "down"):
        return {"direction": direction, "distance": distance_text}
    return {"path": text}


def run_fly_command(command: Command) -> None:
    fight, actor = command.fight, command.actor
    require_fly_speed(command)
    if command["direction"]:
        square_count = command["distance"] // fight.movement_rules.square_size
        sign = 1 if command["direction"] == "up" else -1
        change_flight_height(command, max(0, actor.height + sign * square_count))
        return
    if actor.height == 0:
        change_flight_height(command, 1)
    if actor.height:
        move_through_waypoints(command, command["path"])


def run_land_command(command: Command) -> None:
    change_flight_height(command, 0)


def change_flight_height(command: Command, height: int) -> None:
    fight, actor = command.fight, command.actor
    if height == actor.height:
        raise BadInput(f"{actor.name} is already at that height")
    claim_turn_for_movement(command)
    cost = abs(height - actor.height) * STEP_COST
    remaining_movement = fight.movement_rules.get_movement_budget(
        actor, adjustments.get_effective_speed(actor, actor.get_fly_speed()), None
    )
    if cost > remaining_movement:
        cost_text = occupancy.format_distance(fight, cost)
        remaining_text = occupancy.format_distance(fight, remaining_movement)
        raise AgainstTheRules(f"{actor.name} cannot fly {cost_text}: it has {remaining_text}")
    if not flight.can_change_height(fight, actor, 1 if height > actor.height else -1):
        raise AgainstTheRules(f"{actor.name} cannot fly: it is prone, or someone is in the way")
    flight.fly_to_height(fight, actor, height)


def split_push_arguments(command: Command, text: str) -> dict[str, Any]:
    command.require_board()
    pattern = rf"(?i)(.+?) ({DISTANCE_PATTERN}) (?:(?:away )?(from|towards?) |(?=[^0-9]+$))(.+)"
    match = re.fullmatch(pattern, text)
    if match is None:
        raise command.create_usage_error()
    name = (match[3] or "direction").casefold().removesuffix("s")
    return {"target": match[1], "distance": match[2], name: match[4]}


def parse_direction(text: str) -> str:
    return fields.parse_choice(re.sub(r"[ -]", "", text), OFFSETS_BY_DIRECTION, "direction")


def run_push_command(command: Command) -> None:
    fight, target, distance = command.fight, command["target"], command["distance"]
    command.require_board()
    if command["direction"]:
        dx, dy = OFFSETS_BY_DIRECTION[command["direction"]]
        square_count = distance // fight.movement_rules.square_size
        forced_movement.push_along_line(fight, target, dx, dy, square_count, source=None)
    elif command["from"]:
        forced_movement.push_from_source(fight, target, command["from"], distance)
    else:
        forced_movement.push_from_source(fight, target, command["toward"], -distance)


def split_fall_arguments(command: Command, text: str) -> dict[str, Any]:
    match = re.fullmatch(rf"(?i)(.+) ({DISTANCE_PATTERN})", text)
    if match and not command.is_full_fighter_name(text):
        return {"target": match[1], "distance": match[2]}
    return {"target": text}


def run_fall_command(command: Command) -> None:
    """Apply a fall of the given distance, or else from the fighter's current height."""
    target = command["target"]
    if command["distance"] is not None:
        command.fight.movement_rules.handle_fall(target, command["distance"])
    elif target.height:
        flight.fall_to_ground(command.fight, target)
    else:
        message = f"{target.name} is on the ground, so its fall needs a distance"
        raise command.create_input_error(message, "distance")


GRID_VERBS: tuple[Verb[Command], ...] = (
    Verb(
        "fly",
        "Take off and fly there, or change height",
        run_fly_command,
        (
            PathParameter("path"),
            ChoiceParameter(
                "direction",
                label="Or go",
                choices=("up", "down"),
                replaces="path",
                requires=("distance",),
            ),
            DistanceParameter("distance", is_optional=True, requires=("direction",)),
        ),
        split_text=split_fly_arguments,
    ),
    Verb("land", "Fly down to the ground", run_land_command),
    Verb(
        "push",
        "Force a move; or give a compass direction",
        run_push_command,
        (
            CombatantParameter("target"),
            DistanceParameter("distance"),
            replace(SUBJECT, name="from", keyword="from", label="Away from"),
            replace(SUBJECT, name="toward", keyword="toward", label="Or toward", replaces="from"),
            ChoiceParameter(
                "direction",
                label="Or in a direction",
                placeholder="DIRECTION",
                choices=tuple(OFFSETS_BY_DIRECTION),
                convert=parse_direction,
                replaces="from",
            ),
        ),
        is_gm_only=True,
        split_text=split_push_arguments,
    ),
    Verb(
        "fall",
        "Drop a flier, or deal the damage of a fall",
        run_fall_command,
        (SUBJECT, DistanceParameter("distance", is_optional=True)),
        is_gm_only=True,
        split_text=split_fall_arguments,
    ),
)
