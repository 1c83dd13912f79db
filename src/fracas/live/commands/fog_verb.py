"""The GM's verb that turns the fog of war on and off, and overrides it for a region."""

from typing import Any

from fracas.commands.command import NO_MAP_MESSAGE, Command, Verb
from fracas.commands.parameters import ChoiceParameter, TextParameter
from fracas.commands.references import has_map
from fracas.errors import BadInput
from fracas.live.commands.live_command import LiveCommand
from fracas.live.fog.masks import create_mask, get_full_mask
from fracas.live.fog.tracker import FogTracker
from fracas.sheets.map import parse_squares

WHOLE_MAP = "all"
REGION_RESULTS = {
    "reveal": "Players now see {}, and whoever is there",
    "explore": "Players now know the ground of {}",
    "cover": "The fog now covers {}, even in plain sight",
    "reset": "Players now know only what they see of {}",
}
UNAWARE_TURN_RESULTS = {
    "skip": "Unseen creatures now skip their turns until they notice the fight",
    "wait": "The table now waits for the turn of every unseen creature",
}


def split_fog_arguments(command: Command, text: str) -> dict[str, Any]:
    mode, _, region = text.partition(" ")
    return {"mode": mode, "region": region or None}


def parse_region(command: LiveCommand, fog: FogTracker) -> int:
    text, layout = command["region"], fog.layout
    if not text:
        hint = f"name squares, as in 'fog {command['mode']} C4:F8', or say '{WHOLE_MAP}'"
        raise BadInput("the region is missing", field="region", syntax_hint=hint)
    if text.casefold() == WHOLE_MAP:
        return get_full_mask(layout)
    try:
        squares = parse_squares(text)
    except ValueError as error:
        raise BadInput(str(error), field="region") from None
    for x, y in reversed(squares):
        if not layout.is_in_bounds(x, y):
            raise BadInput(layout.format_bounds_error(x, y), field="region")
    return create_mask(layout, (y * layout.width + x for x, y in squares))


def run_fog_command(command: LiveCommand) -> None:
    fog = command.live_fight.fog
    if fog is None:
        raise BadInput(NO_MAP_MESSAGE)
    if command["mode"] in REGION_RESULTS:
        override_region(command, fog)
    elif command["region"]:
        message = f"'fog {command['mode']}' takes no region; 'fog reveal' and 'fog cover' do"
        raise BadInput(message, field="region")
    elif command["mode"] in UNAWARE_TURN_RESULTS:
        fog.state.skips_unaware = command["mode"] == "skip"
        command.fight.log.log_standalone_event(
            UNAWARE_TURN_RESULTS[command["mode"]], is_secret=True
        )
    else:
        switch_fog(command, fog, is_enabled=command["mode"] == "on")


def switch_fog(command: LiveCommand, fog: FogTracker, is_enabled: bool) -> None:
    if fog.state.is_enabled != is_enabled:
        fog.state.known_ids.update(
            fighter.id for fighter in command.fight.fighters if not fighter.is_secret()
        )
        fog.state.is_enabled = is_enabled
        fog.restart_tracking()
    text = "only what their side sees" if is_enabled else "the whole map"
    command.fight.log.log_standalone_event(f"Players now see {text}", is_secret=False)


def override_region(command: LiveCommand, fog: FogTracker) -> None:
    mode, state, mask = command["mode"], fog.state, parse_region(command, fog)
    if not state.is_enabled:
        raise BadInput("the fog is off", syntax_hint="say 'fog on' first")
    state.covered_mask = state.covered_mask & ~mask | (mask if mode == "cover" else 0)
    state.revealed_mask = state.revealed_mask & ~mask | (mask if mode == "reveal" else 0)
    if mode == "explore":
        state.explored_mask |= mask
    name = "the whole map" if mask == get_full_mask(fog.layout) else command["region"].upper()
    command.fight.log.log_standalone_event(REGION_RESULTS[mode].format(name), is_secret=True)
    if mode in ("cover", "reset"):
        fog.forget_region(mask)


FOG_VERB: Verb[LiveCommand] = Verb(
    "fog",
    "Turn the fog of war on or off, or override it for a region",
    run_fog_command,
    (
        ChoiceParameter(
            "mode",
            label="Fog of war",
            choices=("on", "off", *REGION_RESULTS, *UNAWARE_TURN_RESULTS),
        ),
        TextParameter(
            "region",
            placeholder="REGION",
            label="Region",
            hint=f"such as C4:F8, or {WHOLE_MAP}",
            is_optional=True,
            is_offered=has_map,
            list_suggestions=lambda command: ("A1:C3", WHOLE_MAP),
        ),
    ),
    is_gm_only=True,
    split_text=split_fog_arguments,
)
