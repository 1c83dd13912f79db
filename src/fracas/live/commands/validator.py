"""Validates an `Action` into commands for its verb's handler, and formats it for display."""

from dataclasses import replace

from fracas.commands.action import Action, FightIds
from fracas.commands.arguments import (
    attribute_errors_to_field,
    format_command,
    validate_and_store_arguments,
)
from fracas.commands.command import Verb
from fracas.commands.parameters import normalize_text
from fracas.commands.references import resolve_combatant_ids
from fracas.contract.game import Game
from fracas.engine.fighter import Fighter
from fracas.errors import BadInput, format_suggestion
from fracas.live.commands import parser
from fracas.live.commands.live_command import LiveCommand
from fracas.live.commands.roster_verbs import HIDE_VERB
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant


def index_verbs_by_name(game: Game) -> dict[str, Verb[LiveCommand]]:
    return {verb.name: verb for verb in (HIDE_VERB, *parser.get_game_verbs(game).values())}


def normalize_action(data: object) -> Action:
    """Return `data`, an `Action` or its JSON, with valid keys and types and plain roll text."""
    action = Action.from_json(data.to_json() if isinstance(data, Action) else data)
    with attribute_errors_to_field("rolled"):
        return replace(action, rolled=normalize_text(action.rolled))


def resolve_verb_and_actors(
    action: Action, live_fight: LiveFight, participant: Participant, ids: FightIds
) -> tuple[Verb[LiveCommand], tuple[Fighter, ...]]:
    """Return the verb of `action` and the actors that it names, which `participant` controls."""
    verbs = index_verbs_by_name(live_fight.encounter.game)
    if action.verb not in verbs:
        hint = format_suggestion(action.verb, verbs)
        raise BadInput(f"unknown verb {action.verb!r:.40}{hint}", field="verb")
    verb = verbs[action.verb]
    actor_ids = action.actor if isinstance(action.actor, list) else filter(None, [action.actor])
    with attribute_errors_to_field("actor"):
        command = parser.create_command(verb, None, live_fight, participant, ids)
        actors = resolve_combatant_ids(command, actor_ids)
    parser.require_actor_permission(participant, actors, action.forced)
    return verb, actors


def build_validated_commands(
    action: Action, live_fight: LiveFight, participant: Participant, ids: FightIds
) -> list[LiveCommand]:
    """Return a command with typed arguments for each actor of `action`. It changes no state."""
    verb, actors = resolve_verb_and_actors(action, live_fight, participant, ids)
    parser.require_permitted_verb(verb, live_fight.fight, participant, action.forced)
    if len(actors) > 1 and not verb.allows_multiple_actors:
        raise BadInput(f"'{verb.keyword}' takes one actor, got {len(actors)}", field="actor")
    commands = [
        parser.create_command(verb, actor, live_fight, participant, ids, is_forced=action.forced)
        for actor in actors or [parser.find_default_actor(live_fight.fight, participant)]
    ]
    for command in commands:
        validate_and_store_arguments(command, verb.parameters, action.arguments)
    return commands


def format_action(action: Action, commands: list[LiveCommand]) -> str:
    """Return `action` in the table language. `commands` are the result of its validation."""
    parts = [
        f"{', '.join(command.actor.name for command in commands)}:" if action.actor else "",
        "force" * action.forced,
        format_command(commands[0]),
        action.rolled and f"rolled {action.rolled}",
    ]
    return " ".join(filter(None, parts))
