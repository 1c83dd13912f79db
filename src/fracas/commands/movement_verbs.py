"""The movement verbs common to all games."""

import re
from dataclasses import replace
from typing import Any

from fracas.commands.command import NO_MAP_MESSAGE, Command, Verb
from fracas.commands.light_verbs import LIGHT_VERBS
from fracas.commands.map_interactions import run_door_command
from fracas.commands.parameters import FlagParameter
from fracas.commands.references import (
    SUBJECT,
    CombatantListParameter,
    CombatantParameter,
    PathParameter,
    SquareParameter,
    has_map,
    has_no_map,
    list_enemies,
    list_other_fighters,
)
from fracas.commands.routes import (
    claim_turn_for_movement,
    move_through_waypoints,
    walk_towards_goal,
)
from fracas.engine import forced_movement, movement, occupancy
from fracas.engine.fighter import Fighter
from fracas.engine.reach import AdjacencyGoal
from fracas.errors import AgainstTheRules, BadInput
from fracas.grid.paths import (
    PathGoal,
)
from fracas.grid.squares import format_square


def split_move_arguments(command: Command, text: str) -> dict[str, Any]:
    if has_map(command):
        return {"path": text}
    require_opportunity_attacks(command)
    match = re.fullmatch(r"(?i)away(?: from\b ?(.*))?", text)
    if match is None:
        raise BadInput(
            f"{NO_MAP_MESSAGE}; to leave someone's side, say 'move away [from NAME, ...]'"
        )
    return {"away": True, "enemies": match[1]}


def require_opportunity_attacks(command: Command) -> None:
    if not command.fight.movement_rules.has_opportunity_attacks:
        raise BadInput(f"{NO_MAP_MESSAGE} without moving")


def run_move_command(command: Command) -> None:
    fight = command.fight
    if command["away"]:
        if has_map(command):
            raise BadInput("this fight has a map, so a move needs a square", field="path")
        require_opportunity_attacks(command)
        enemies = command["enemies"] or fight.list_enemies(command.actor)
        claim_turn_for_movement(command)
        movement.move_away_without_grid(fight, command.actor, enemies)
    elif fight.uses_grid:
        move_through_waypoints(command, command["path"])
    else:
        x, y = command["path"][-1]
        if command.fog and not command.fog.is_square_explored(
            y * fight.get_board().layout.width + x
        ):
            walk_towards_goal(command, PathGoal(x, y, x, y))
        else:
            place_fighter(command, command.actor, x, y, "moves to")


def run_approach_command(command: Command) -> None:
    """Move as far as possible along the cheapest path to a square, or to beside a fighter."""
    fight, actor = command.fight, command.actor
    command.require_board()
    target = command["target"]
    if target is not None and fight.movement_rules.is_hidden_from_observer(actor, target):
        raise AgainstTheRules(f"{actor.name} does not know where {target.name} is")
    if fight.uses_grid:
        claim_turn_for_movement(command)
    x, y = (target.x, target.y) if target else command["square"]
    walk_towards_goal(
        command, AdjacencyGoal(fight, actor, target) if target else PathGoal(x, y, x, y)
    )


def run_stand_command(command: Command) -> None:
    fight, actor = command.fight, command.actor
    if movement.find_removable_prone(actor) is None:
        raise BadInput(f"{actor.name} is not prone, or is kept so by something else")
    claim_turn_for_movement(command)
    if fight.uses_grid and not movement.can_stand_up(fight, actor):
        command.enforce_rule("it has too little movement left", "stand")
    movement.stand_up(fight, actor)


def place_fighter(command: Command, fighter: Fighter, x: int, y: int, action_text: str) -> None:
    if not command.require_board().can_fit_footprint(x, y, fighter.size_in_squares):
        raise BadInput(
            f"{fighter.name} cannot stand on {format_square(x, y)}: a wall is in the way",
            field="square",
        )
    other = occupancy.find_occupant(command.fight, fighter, x, y)
    if other is not None and other in command.visible_fighters:
        raise BadInput(f"{other.name} is on {format_square(x, y)}", field="square")
    forced_movement.place_fighter(command.fight, fighter, x, y, action_text)


def split_place_arguments(command: Command, text: str) -> dict[str, Any]:
    command.require_board()
    match = re.fullmatch(r"(?i)(.+?) (?:(?:at|on|to) )?(\S+)", text)
    if match is None:
        raise command.create_usage_error()
    return {"target": match[1], "square": match[2]}


def run_place_command(command: Command) -> None:
    x, y = command["square"]
    place_fighter(command, command["target"], x, y, "is put on")


DOOR_FILLER = r"\b(the|door|at)\b"
DOOR_SQUARE = SquareParameter("square", is_optional=True)
MOVEMENT_VERBS: tuple[Verb[Command], ...] = (
    Verb(
        "move",
        "Move there the cheapest way, or by waypoints; with no map, 'away'",
        run_move_command,
        (
            PathParameter("path"),
            FlagParameter("away", keyword="away", replaces="path", is_offered=has_no_map),
            CombatantListParameter(
                "enemies",
                keyword="from",
                placeholder="ENEMY",
                label="From",
                list_candidates=list_enemies,
                is_optional=True,
                requires=("away",),
                is_offered=has_no_map,
            ),
        ),
        split_text=split_move_arguments,
    ),
    Verb(
        "approach",
        "Go as near as movement allows",
        run_approach_command,
        (
            CombatantParameter("target", list_candidates=list_other_fighters),
            SquareParameter("square", label="Or a square", replaces="target"),
        ),
    ),
    Verb("stand", "Get up from prone", run_stand_command, filler_pattern="^up$"),
    Verb(
        "open",
        "Open a door that is at hand",
        run_door_command,
        (DOOR_SQUARE,),
        filler_pattern=DOOR_FILLER,
    ),
    Verb(
        "close",
        "Close a door that is at hand",
        run_door_command,
        (DOOR_SQUARE,),
        filler_pattern=DOOR_FILLER,
    ),
    Verb(
        "place",
        "Put a creature anywhere, provoking nobody",
        run_place_command,
        (SUBJECT, SquareParameter("square")),
        is_gm_only=True,
        split_text=split_place_arguments,
    ),
    Verb(
        "door",
        "Open or close a door",
        run_door_command,
        (replace(DOOR_SQUARE, is_prominent=True),),
        is_gm_only=True,
        filler_pattern=DOOR_FILLER,
    ),
    *LIGHT_VERBS,
)
