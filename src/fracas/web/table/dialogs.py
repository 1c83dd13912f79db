"""Routes for the dialogs that list a game's verbs and render a form for each."""

import json
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse

from fracas.commands.ability_parameters import ADVANTAGE
from fracas.commands.command import Command, Verb
from fracas.commands.common_verbs import CAST_VERB, COMMON_VERBS, reject_unprompted_answer
from fracas.commands.grid_verbs import GRID_VERBS
from fracas.commands.manual_results import MANUAL_RESULT
from fracas.commands.movement_verbs import MOVEMENT_VERBS
from fracas.commands.references import CombatantListParameter, CombatantParameter
from fracas.engine.fighter import Fighter
from fracas.errors import BadInput
from fracas.live.commands.fog_verb import FOG_VERB
from fracas.live.commands.forms import build_form_fields
from fracas.live.commands.override_verbs import OVERRIDE_VERBS
from fracas.live.commands.parser import (
    create_command,
    find_default_actor,
    get_game_verbs,
    require_actor_permission,
)
from fracas.live.commands.roster_verbs import HIDE_VERB, ROSTER_VERBS
from fracas.live.commands.table_verbs import TABLE_VERBS
from fracas.live.commands.validator import index_verbs_by_name
from fracas.live.commands.waiting_verbs import WAITING_VERBS
from fracas.live.commands.walls_verb import WALLS_VERB
from fracas.live.participants import Participant
from fracas.web.app_state import AccessKeyDependency
from fracas.web.table.channel import get_participant
from fracas.web.table.channel_registry import ChannelDependency
from fracas.web.table.fragment_cache import render_template
from fracas.web.table.labels import get_verb_title
from fracas.web.table.query_routes import CommandText
from fracas.web.table.queue_builder import build_queue_choices
from fracas.web.table.view_cache import ViewCache

router = APIRouter(prefix="/fights/{fight}", include_in_schema=False)
# The forms that are not named for their verb. Only "paper" has the fields of a manual result.
VERBS_BY_FORM = {"paper": "attack", "away": "move"}


def index_fighters(view_cache: ViewCache, participant: Participant) -> dict[str, Fighter]:
    """Map both the id and the name of each visible fighter to it."""
    fighters, ids = view_cache.get_visible_fighters(participant), view_cache.table.ids
    return fighters | {ids.get_combatant_id(fighter): fighter for fighter in fighters.values()}


def resolve_actor(view_cache: ViewCache, participant: Participant, reference: str) -> Fighter:
    actor = index_fighters(view_cache, participant).get(reference)
    actor = actor or view_cache.resolve_fighter(participant, reference)
    require_actor_permission(participant, actor.alone, is_forced=False)
    return actor


def group_verb_descriptions(
    view_cache: ViewCache, is_for_creature: bool
) -> dict[str, dict[str, str]]:
    """Return verb descriptions by heading: a creature's if `is_for_creature`, else the GM's."""
    fight, game = view_cache.fight, view_cache.table.encounter.game
    map_verbs = (*MOVEMENT_VERBS, *GRID_VERBS)
    groups: dict[str, list[Verb]] = {
        "Health and conditions": [*OVERRIDE_VERBS],
        "Who is in the fight": [*ROSTER_VERBS],
        game.title: [verb for verb in game.verbs if verb not in map_verbs],
        "In any game": [verb for verb in COMMON_VERBS if verb not in map_verbs],
        "The map": [*MOVEMENT_VERBS, *GRID_VERBS * fight.uses_grid, FOG_VERB, WALLS_VERB]
        if fight.board
        else [],
        "Turns and the table": [*TABLE_VERBS],
        "Playing apart": [*WAITING_VERBS],
    }
    enabled_verbs = [HIDE_VERB, *get_game_verbs(game).values()]

    def should_list_verb(verb: Verb) -> bool:
        is_applicable = (
            not verb.is_gm_only if is_for_creature else verb.is_gm_only or verb.is_out_of_band
        )
        return (
            is_applicable
            and verb in enabled_verbs
            and verb.handler is not reject_unprompted_answer
            and verb is not CAST_VERB
        )

    descriptions = {
        heading: {verb.keyword: verb.description for verb in verbs if should_list_verb(verb)}
        for heading, verbs in groups.items()
    }
    if is_for_creature:
        descriptions["In any game"]["paper"] = "Say how an attack went that you rolled yourself"
    return descriptions


@router.get("/verbs")
async def render_verb_dialog(
    channel: ChannelDependency, key: AccessKeyDependency, actor: CommandText = ""
) -> Response:
    if not actor and key.role != "gm":
        raise HTTPException(403, "'actor' is required, except for the GM")

    def render_dialog(view_cache: ViewCache) -> str:
        fighter = resolve_actor(view_cache, get_participant(key), actor) if actor else None
        descriptions = group_verb_descriptions(view_cache, is_for_creature=bool(actor))
        verbs = get_game_verbs(view_cache.table.encounter.game)
        return render_template(
            "verbs",
            descriptions_by_heading=descriptions,
            verbs=verbs,
            actor=fighter and fighter.name,
            actor_id=view_cache.table.ids.get_combatant_id(fighter) if fighter else "",
        )

    return HTMLResponse(await channel.run_job(render_dialog))


@router.get("/form")
async def render_form_dialog(
    channel: ChannelDependency,
    key: AccessKeyDependency,
    verb: CommandText,
    actor: CommandText = "",
    names: str = "",
    arguments: CommandText = "{}",
) -> Response:
    """`names` lists the combatants to preselect, one per line, and `arguments` presets fields."""
    participant, selected_names = get_participant(key), names.splitlines()
    try:
        values = json.loads(arguments)
        # A lone surrogate raises `UnicodeEncodeError` here, rather than in the response.
        json.dumps(values, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise BadInput(f"'arguments' must be a JSON object, got {arguments!r:.40}")

    def render_dialog(view_cache: ViewCache) -> str:
        return render_verb_form(view_cache, participant, verb, actor, selected_names, values)

    return HTMLResponse(await channel.run_job(render_dialog))


def build_preselected_arguments(command: Command, fighters: list[Fighter]) -> dict[str, Any]:
    """Return `fighters` as the value of the first parameter, if it names the verb's subjects."""
    verb = command.verb
    parameter = next(
        (parameter for parameter in verb.parameters if isinstance(parameter, CombatantParameter)),
        None,
    )
    if parameter is None or not (verb.is_gm_only or verb.is_out_of_band):
        return {}
    candidates = set(parameter.list_candidates(command))
    fighters = [fighter for fighter in fighters if fighter in candidates]
    combatant_ids = list(map(command.ids.get_combatant_id, fighters))
    if isinstance(parameter, CombatantListParameter):
        # The options of later parameters depend on it.
        command.arguments[parameter.name] = tuple(fighters)
        return {parameter.name: combatant_ids}
    return {parameter.name: combatant_ids[0]} if len(fighters) == 1 else {}


def render_verb_form(
    view_cache: ViewCache,
    participant: Participant,
    form_name: str,
    actor_reference: str,
    selected_references: list[str],
    values: dict[str, Any],
) -> str:
    verbs, ids = index_verbs_by_name(view_cache.table.encounter.game), view_cache.table.ids
    verb = verbs.get(VERBS_BY_FORM.get(form_name, form_name))
    if form_name == HIDE_VERB.keyword and (verb is None or not actor_reference):
        verb = HIDE_VERB
    if verb is None or (verb.is_gm_only and not participant.is_gm):
        raise BadInput(f"command '{form_name[:80]}' is unknown, or is not available to you")
    # A manual result already includes any advantage.
    omitted = ADVANTAGE if form_name == "paper" else MANUAL_RESULT
    parameters = tuple(parameter for parameter in verb.parameters if parameter is not omitted)
    verb = replace(verb, parameters=parameters)
    actor = resolve_actor(view_cache, participant, actor_reference) if actor_reference else None
    default_actor = actor or find_default_actor(view_cache.fight, participant)
    command = create_command(verb, default_actor, view_cache.live_fight, participant, ids)
    fighters = index_fighters(view_cache, participant)
    selected_fighters = [
        fighters[reference] for reference in selected_references if reference in fighters
    ]
    values = build_preselected_arguments(command, selected_fighters) | values
    # An added creature is placed near the last listed combatant, and can then be dragged.
    squares = [
        combatant.at for combatant in view_cache.get_view(participant).combatants if combatant.at
    ]
    if verb.name == "add" and squares:
        values.setdefault("square", squares[-1])
    return render_template(
        "form",
        title=get_verb_title(form_name, verbs),
        description="" if form_name in VERBS_BY_FORM else verb.description.partition(";")[0],
        actor=actor and actor.name,
        action={"verb": verb.name, "actor": actor and ids.get_combatant_id(actor)},
        fields=build_form_fields(command, verb.parameters, values),
        queue_choices=build_queue_choices(command),
    )
