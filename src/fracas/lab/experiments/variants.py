"""`varied`, which copies an encounter with a sheet field, game option or tactics changed."""

import json
import re
from collections.abc import Mapping
from typing import Any

from fracas.encounters.encounter import ROSTER_FIELDS, Encounter, RosterEntry
from fracas.encounters.fighter_labels import expand_name_shorthand
from fracas.encounters.house_rules import HouseRules
from fracas.encounters.loader import loads
from fracas.encounters.source_locations import ValidationErrors
from fracas.encounters.yaml_reader import normalize_field_name
from fracas.errors import BadInput, format_suggestion
from fracas.lab.experiments.field_paths import FieldOwner
from fracas.lab.experiments.parameters import (
    CountParameter,
    DiceBonusParameter,
    ExperimentParameter,
    HitPointsParameter,
    SheetFieldParameter,
    TacticsParameter,
)
from fracas.name_matching import find_matching_names, resolve_name
from fracas.sheets import fields

EncounterSource = Encounter | Mapping[str, Any]
PARAMETER_EXAMPLES = "such as Goblin.count, Goblin.hp, Goblin.damage or monsters.hp"


def coerce_encounter(source: EncounterSource) -> Encounter:
    if isinstance(source, Mapping):
        return loads(json.dumps(source))
    if not isinstance(source, Encounter):
        raise BadInput(
            "encounter must be an Encounter from fracas.load or a dict of its fields, "
            f"got {type(source).__name__}"
        )
    return source


def varied(encounter: EncounterSource, changes: Mapping[str, Any]) -> Encounter:
    """Return a copy of `encounter` with `changes`, such as {"Goblin.count": 5}."""
    encounter = coerce_encounter(encounter)
    for name, value in changes.items():
        encounter = build_encounter_with_value(parse_parameter(encounter, name), value)
    return encounter


def build_encounter_with_value(parameter: ExperimentParameter, value: Any) -> Encounter:
    encounter = parameter.encounter
    data = copy_encounter_data(encounter)
    errors = ValidationErrors()
    try:
        parameter.write_value(data, fields.parse_text(value))
        return rebuild_encounter(encounter, data, encounter.house_rules, errors)
    except (ValueError, BadInput) as error:
        reason = next((message for _, message in errors.entries), error)
        raise BadInput(f"{parameter.name} cannot be {str(value)[:40]}: {reason}") from None


def rebuild_encounter(
    encounter: Encounter,
    data: Mapping[str, Any],
    house_rules: HouseRules | None,
    errors: ValidationErrors | None = None,
) -> Encounter:
    new_encounter = Encounter(data, errors, house_rules, encounter.pictures)
    new_encounter.bestiary_files = encounter.bestiary_files
    return new_encounter


def copy_encounter_data(encounter: Encounter) -> dict[str, Any]:
    """Return a mutable copy of `encounter.data`, with each side as a list of sheet dicts."""
    data = dict(encounter.data)
    for key in (*ROSTER_FIELDS, "options"):
        if data.get(key):
            data[key] = json.loads(json.dumps(data[key]))
    for key in ROSTER_FIELDS:
        data[key] = [
            expand_name_shorthand(sheet) for sheet in fields.ensure_list(data.get(key) or [])
        ]
    return data


def parse_parameter(encounter: Encounter, path: str) -> ExperimentParameter:
    """Parse a dotted `path`. Creature names may contain dots, so the longest match wins."""
    parts = [part.strip() for part in str(path).split(".")]
    keys = [normalize_field_name(part) for part in parts]
    option_names = encounter.game.options.list_field_names()
    if keys in (["tactics"], ["targeting"]):
        return TacticsParameter(encounter, keys[0], keys)
    if keys[0] == "options" and len(keys) > 1:
        keys = keys[1:]
        if keys[0] not in option_names:
            raise BadInput(f"unknown option '{parts[1]}'{format_suggestion(keys[0], option_names)}")
    entries_by_name = index_roster_by_name_and_side(encounter)
    if keys[0] in option_names and not (len(keys) > 1 and parts[0] in entries_by_name):
        return ExperimentParameter(encounter, ".".join(keys), ["options", *keys])
    if len(parts) == 1:
        hint = format_suggestion(keys[0], [*option_names, "tactics", "targeting"])
        hint = hint if "did you mean" in hint else ""
        raise BadInput(f"'{path}' is neither an option nor a field {PARAMETER_EXAMPLES}{hint}")
    parts = str(path).split(".")
    for split_index in range(len(parts) - 1, 0, -1):
        creature_name = re.sub(r"^['\"]|['\"]$", "", ".".join(parts[:split_index]).strip())
        if not find_matching_names(creature_name, entries_by_name):
            creature_name = re.sub(r"[_.-]", " ", creature_name)
        if find_matching_names(creature_name, entries_by_name) or split_index == 1:
            break
    name = resolve_name(creature_name, {name: name for name in entries_by_name}, "creature or side")
    is_side = name in encounter.sides and all(
        entry.sheet.name != name for entry in encounter.entries
    )
    return create_field_parameter(
        encounter, name, entries_by_name[name], is_side, parts[split_index:]
    )


def index_roster_by_name_and_side(encounter: Encounter) -> dict[str, list[RosterEntry]]:
    """Index the entries by sheet name, by side, and by label where several share a name."""
    entries_by_name: dict[str, list[RosterEntry]] = {}
    canonical_names: dict[str, str] = {}
    for entry in encounter.entries:
        name = canonical_names.setdefault(entry.sheet.name.casefold(), entry.sheet.name)
        entries_by_name.setdefault(name, []).append(entry)
    for entry in encounter.entries:
        if len(entry.labels) == 1:
            entries_by_name.setdefault(entry.labels[0], [entry])
    for side_index, side in enumerate(encounter.sides):
        if side.casefold() not in canonical_names:
            entries_by_name[side] = [
                entry for entry in encounter.entries if entry.template.starting_side == side_index
            ]
    return entries_by_name


def create_field_parameter(
    encounter: Encounter,
    owner_name: str,
    entries: list[RosterEntry],
    is_side: bool,
    path_parts: list[str],
) -> ExperimentParameter:
    keys = [normalize_field_name(part) for part in path_parts]
    sheet_field_names = list(
        dict.fromkeys(name for entry in entries for name in entry.sheet.list_field_names())
    )
    attack_field_names = encounter.game.attack_sheet.list_field_names()
    if keys == ["count"]:
        if len({entry.sheet.name.casefold() for entry in entries}) > 1:
            alternatives = " or ".join(
                dict.fromkeys(f"{entry.sheet.name}.count" for entry in entries)
            )
            raise BadInput(f"{owner_name}.count is ambiguous; use {alternatives}")
        return CountParameter(
            encounter, f"{owner_name}.count", [FieldOwner(entry) for entry in entries], keys
        )
    if keys[0] in sheet_field_names and keys[0] not in ("attacks", "abilities"):
        owners = [
            FieldOwner(entry) for entry in entries if keys[0] in entry.sheet.list_field_names()
        ]
    elif len(keys) == 1:
        if keys[0] in sheet_field_names:
            raise BadInput(
                f"{owner_name}.{keys[0]} is a list; name one entry and its field, "
                f"as in {owner_name}.Sword.damage"
            )
        if keys[0] not in attack_field_names:
            hint = (
                format_suggestion(keys[0], [*sheet_field_names, *attack_field_names])
                or f"; try one {PARAMETER_EXAMPLES}"
            )
            raise BadInput(f"{owner_name} has no field '{path_parts[0].strip()}'{hint}")
        owners = [
            owner for entry in entries for owner in FieldOwner(entry).list_attack_field_owners()
        ]
        if not owners:
            raise BadInput(f"{owner_name} has no attacks")
    else:
        path_parts = path_parts[1:] if keys[0] in ("attacks", "abilities") else path_parts
        abilities = [
            owner for entry in entries for owner in FieldOwner(entry).list_ability_field_owners()
        ]
        ability_name = resolve_name(
            ".".join(path_parts[:-1]),
            {owner.name: owner.name for owner in abilities},
            "attack or ability",
        )
        owners = [owner for owner in abilities if owner.name == ability_name]
        keys, owner_name = keys[-1:], f"{owner_name}.{ability_name}"
        if keys[0] not in attack_field_names:
            hint = format_suggestion(keys[0], attack_field_names)
            raise BadInput(f"{owner_name} has no field '{path_parts[-1]}'{hint}")
    name = ".".join([owner_name, *keys])
    if keys == ["hp"]:
        return HitPointsParameter(encounter, name, owners, keys, is_side)
    if keys == ["damage"] or any(owner.get_dice(keys[0]) for owner in owners):
        return DiceBonusParameter(encounter, name, owners, keys)
    return SheetFieldParameter(encounter, name, owners, keys, is_side)
