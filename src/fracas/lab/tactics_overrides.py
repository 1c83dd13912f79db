"""Copies of a simulator in which some combatants use other tactics."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from fracas.encounters.encounter import ROSTER_FIELDS, Encounter
from fracas.encounters.fighter_labels import expand_name_shorthand
from fracas.engine.fighter import Fighter
from fracas.lab.simulator import FightSimulator
from fracas.live.positions import PAUSED_KEY
from fracas.name_matching import resolve_name
from fracas.sheets import fields
from fracas.tactics.presets import TACTICS_NAMES, TARGETING_NAMES

# The key in `TacticsOverride` that applies to every side.
ALL_SIDES = ""

# One preset name for all combatants, or preset names by side.
TacticsOverride = str | Mapping[str, str] | None


def get_sheet_tactics(simulator: FightSimulator, fighter: Fighter) -> str | None:
    return simulator.initial_live_fight.sheet_overrides.get_sheet(fighter).tactics


def get_effective_tactics(simulator: FightSimulator, fighter: Fighter) -> str:
    return get_sheet_tactics(simulator, fighter) or simulator.encounter.tactics


def list_gm_fighters(simulator: FightSimulator) -> list[Fighter]:
    """Return the fighters on the sides that have no hero, to which a targeting style applies."""
    fighters = simulator.initial_fight.fighters
    hero_sides = {fighter.starting_side for fighter in fighters if fighter.is_hero}
    return [
        fighter
        for fighter in fighters
        if fighter.starting_side not in hero_sides and fighter.summoner is None
    ]


def override_tactics(
    simulator: FightSimulator, tactics: TacticsOverride, targeting: str | None = None
) -> FightSimulator:
    """Return a simulator in which `tactics` and `targeting` replace those on the sheets."""
    if targeting:
        style = resolve_name(targeting, {name: name for name in TARGETING_NAMES}, "targeting")
        styles_by_sheet = {monster.key: style for monster in list_gm_fighters(simulator)}
        simulator = override_sheet_field(simulator, "targeting", styles_by_sheet, style)
    if not tactics:
        return simulator
    side_indices = {side: index for index, side in enumerate(simulator.initial_fight.sides)}
    preset_names = {name: name for name in TACTICS_NAMES}
    tactics_by_side: dict[int | None, str] = {}
    for side, name in ({ALL_SIDES: tactics} if isinstance(tactics, str) else tactics).items():
        side_index = None if side == ALL_SIDES else resolve_name(side, side_indices, "side")
        tactics_by_side[side_index] = resolve_name(name, preset_names, "tactics")
    tactics_by_fighter = {
        fighter: tactics_by_side.get(fighter.side) or tactics_by_side.get(None)
        for fighter in simulator.initial_fight.fighters
    }
    tactics_by_sheet = {fighter.key: name for fighter, name in tactics_by_fighter.items() if name}
    return override_sheet_field(simulator, "tactics", tactics_by_sheet, tactics_by_side.get(None))


def override_sheet_field(
    simulator: FightSimulator,
    field_name: str,
    values_by_sheet: Mapping[str, str],
    default_value: str | None = None,
) -> FightSimulator:
    """`values_by_sheet` is keyed by sheet key; `default_value` is for sheets that set none."""
    fields_by_sheet = {key: {field_name: value} for key, value in values_by_sheet.items()}
    encounter_fields = {field_name: default_value} if default_value else {}
    return override_sheet_fields(simulator, fields_by_sheet, encounter_fields)


def override_sheet_fields(
    simulator: FightSimulator,
    fields_by_sheet: Mapping[str, Mapping[str, Any]],
    encounter_fields: Mapping[str, Any] | None = None,
) -> FightSimulator:
    """`fields_by_sheet` is keyed by sheet key, and also replaces a live fight's edits to them."""
    encounter, state = simulator.encounter, deepcopy(simulator.state)
    data = {**encounter.data, **(encounter_fields or {})}
    for key in ROSTER_FIELDS:
        data[key] = [
            dict(expand_name_shorthand(sheet)) for sheet in fields.ensure_list(data.get(key) or [])
        ]
    keys = (entry.template.key for entry in encounter.entries)
    sheets = list(zip(keys, (sheet for key in ROSTER_FIELDS for sheet in data[key]), strict=True))
    for saved_state in filter(None, [state, state and state.get(PAUSED_KEY, {}).get("base")]):
        sheets += [
            (key, added["data"]) for key, added in saved_state["sheets"].get("added", {}).items()
        ]
        for fighter_id, changes in saved_state["sheets"].get("changed", {}).items():
            new_fields = fields_by_sheet.get(saved_state["fighters"][int(fighter_id)]["sheet"], {})
            changes.update({name: new_fields[name] for name in changes if name in new_fields})
    for key, sheet in sheets:
        sheet.update(fields_by_sheet.get(key, {}))
    new_encounter = Encounter(data, house_rules=encounter.house_rules, pictures=encounter.pictures)
    new_encounter.bestiary_files = encounter.bestiary_files
    return FightSimulator(new_encounter, state)
