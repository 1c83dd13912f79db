"""Parsing and validation of a day plan: encounters for one party, and the rests between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from fracas.contract.game import Game, RestDefinition
from fracas.encounters.bestiary import resolve_relative_path
from fracas.encounters.encounter import Encounter
from fracas.encounters.loader import build_encounter, merge_party_file
from fracas.encounters.samples import SAMPLE_PREFIX, find_sample_file
from fracas.encounters.source_locations import (
    LocatedDict,
    LocatedList,
    SourceLocation,
    ValidationErrors,
    get_location,
)
from fracas.encounters.validation import validate_sheet
from fracas.encounters.yaml_reader import read_yaml_file
from fracas.errors import BadInput, Refusal
from fracas.lab.day.rests import parse_rest
from fracas.name_matching import tokenize_name
from fracas.sheets.fields import FreeText, Many, Sheet, ensure_list, normalize_keyword

MAX_STEP_COUNT = 100
FilePath = str | PathLike[str]
DayStep = Encounter | FilePath


class DaySheet(Sheet):
    title: FreeText = ""
    note: FreeText = ""
    party: FreeText = ""
    day: Many[FreeText]


@dataclass(frozen=True)
class PlannedEncounter:
    """One encounter of the day, and the rests that precede it."""

    title: str
    encounter: Encounter
    rests: tuple[RestDefinition, ...]
    # As in `FightSimulator`.
    plan_description: str = ""


@dataclass(frozen=True)
class DayPlan:
    title: str
    planned_encounters: list[PlannedEncounter]


@dataclass(frozen=True)
class LocatedDayStep:
    """One step of a day, as the user gave it."""

    step: DayStep
    # Set only for a step that comes from a day file.
    location: SourceLocation | None = None

    def resolve_file(self) -> Path | None:
        """Return the step's file, or None for a rest: any text that does not look like a path."""
        assert not isinstance(self.step, Encounter)
        text = str(self.step).strip()
        if text.startswith(SAMPLE_PREFIX):
            return find_sample_file(text)
        file = resolve_relative_path(self.location.file if self.location else Path("here"), text)
        is_file = isinstance(self.step, PathLike) or bool(re.search(r"[/\\]|\.\w", text))
        return file if is_file or file.is_file() else None

    def create_located_error(self, message: object) -> BadInput:
        prefix = f"{self.location.file}, line {self.location.line}: " if self.location else ""
        return BadInput(f"{prefix}{message}")


def build_day_plan(
    steps: DayStep | Sequence[DayStep],
    party: FilePath | None = None,
    house_rules: FilePath | None = None,
) -> DayPlan:
    """Build a plan from `steps`: a day file, or a sequence of encounters and rest names."""
    step_list: list[Any] = list(steps) if isinstance(steps, list | tuple) else [steps]
    for step in step_list:
        if not isinstance(step, Encounter | str | PathLike):
            raise BadInput(
                f"a step must be an Encounter, a file or a rest name, got {type(step).__name__}"
            )
    entries, title = [LocatedDayStep(step) for step in step_list], ""
    party_file = None if party is None else Path(party)
    is_single_path = len(step_list) == 1 and not isinstance(step_list[0], Encounter)
    if is_single_path and (file := entries[0].resolve_file()) is not None:
        errors = ValidationErrors(file)
        data = read_yaml_file(file, errors)
        if isinstance(data, LocatedDict) and ("day" in data or "rules" not in data):
            sheet = validate_sheet(DaySheet, data, None, errors, data.location)
            errors.raise_collected_errors()
            assert sheet is not None
            entries = [
                LocatedDayStep(step, get_location(data, ["day", index]))
                for index, step in enumerate(sheet.day)
            ]
            title = " ".join(sheet.title.split())
            party_file = party_file or (
                resolve_relative_path(file, sheet.party.strip()) if sheet.party else None
            )
    if party_file is not None:
        # Read it first, so that a read error is not attributed to the first encounter.
        read_yaml_file(party_file, ValidationErrors(party_file))
    if len(entries) > MAX_STEP_COUNT:
        raise BadInput(
            f"a day can have at most {MAX_STEP_COUNT} encounters and rests, got {len(entries)}"
        )
    return DayPlan(title, build_planned_encounters(entries, party_file, house_rules))


def build_planned_encounters(
    entries: list[LocatedDayStep], party: Path | None, house_rules: FilePath | None
) -> list[PlannedEncounter]:
    planned_encounters: list[PlannedEncounter] = []
    pending_rests: list[LocatedDayStep] = []
    for entry in entries:
        try:
            loaded = load_step_encounter(entry, party, house_rules)
        except Refusal as refusal:
            raise entry.create_located_error(refusal) from None
        if loaded is None:
            pending_rests.append(entry)
            continue
        encounter, name = loaded
        if pending_rests and not planned_encounters:
            raise pending_rests[0].create_located_error(
                format_misplaced_rest_error(pending_rests[0])
            )
        rests = [
            rest
            for rest_entry in pending_rests
            if (rest := resolve_rest(encounter.game, rest_entry))
        ]
        title = encounter.title or name or f"Fight {len(planned_encounters) + 1}"
        planned = PlannedEncounter(title, encounter, tuple(rests))
        first_planned = planned_encounters[0] if planned_encounters else planned
        if violation := find_plan_violation(planned, first_planned):
            raise entry.create_located_error(violation)
        planned_encounters.append(planned)
        pending_rests = []
    if pending_rests:
        raise pending_rests[-1].create_located_error(format_misplaced_rest_error(pending_rests[-1]))
    if not planned_encounters:
        raise BadInput("a day must have at least one encounter, got none")
    return planned_encounters


def format_misplaced_rest_error(entry: LocatedDayStep) -> str:
    return f"'{entry.step}' is not an encounter file, and a rest must be between two encounters"


def resolve_rest(game: Game, entry: LocatedDayStep) -> RestDefinition | None:
    try:
        return parse_rest(game, str(entry.step))
    except Refusal as refusal:
        raise entry.create_located_error(refusal) from None


def load_step_encounter(
    entry: LocatedDayStep, party: Path | None, house_rules: FilePath | None
) -> tuple[Encounter, str] | None:
    if isinstance(entry.step, Encounter):
        if party is not None or house_rules is not None:
            raise BadInput("party and house_rules apply only to files, got a loaded Encounter")
        return entry.step, ""
    if (file := entry.resolve_file()) is None:
        return None
    errors = ValidationErrors(file)
    data = read_yaml_file(file, errors)
    if isinstance(data, LocatedDict) and "day" in data:
        raise BadInput(f"{file} is a day file, so it must be the only step")
    if party is not None and isinstance(data, LocatedDict) and isinstance(data.get("rules"), str):
        replace_heroes(data, party.absolute(), file, errors)
    return build_encounter(data, file, errors, house_rules), file.stem


def replace_heroes(data: LocatedDict, party: Path, file: Path, errors: ValidationErrors) -> None:
    """Replace the heroes in `data` with those of `party`, who inherit their map positions."""
    merge_party_file(data, file, errors)
    original_sheets = [
        sheet for sheet in ensure_list(data.get("heroes") or []) if isinstance(sheet, LocatedDict)
    ]
    data.set_located_value("party", str(party), data.location)
    data.set_located_value("heroes", [], data.location)
    merge_party_file(data, file, errors)
    del data["party"]
    heroes: LocatedList = data["heroes"]
    names = {get_sheet_name(hero) for hero in heroes}
    unmatched_sheets = (sheet for sheet in original_sheets if get_sheet_name(sheet) not in names)
    sheets_by_name = {get_sheet_name(sheet): sheet for sheet in original_sheets}
    for hero in (hero for hero in heroes if isinstance(hero, LocatedDict)):
        original = sheets_by_name.get(get_sheet_name(hero)) or next(unmatched_sheets, None)
        for key in ("at", "height", "surprised"):
            if original is not None and key in original:
                hero.set_located_value(key, original[key], original.locations[key])


def get_sheet_name(sheet: Any) -> str:
    return (
        normalize_keyword(str(sheet.get("name") or sheet.get("use")))
        if isinstance(sheet, LocatedDict)
        else ""
    )


def index_hero_labels_by_tokens(encounter: Encounter) -> dict[tuple[str, ...], str]:
    heroes = (entry for entry in encounter.entries if entry.template.is_hero)
    return {tuple(tokenize_name(label)): label for entry in heroes for label in entry.labels}


def find_plan_violation(planned: PlannedEncounter, first_planned: PlannedEncounter) -> str:
    encounter = planned.encounter
    if encounter.game.id != first_planned.encounter.game.id:
        return (
            f"all encounters must have the same 'rules', but {planned.title} has "
            f"{encounter.game.id} and {first_planned.title} has {first_planned.encounter.game.id}"
        )
    if encounter.house_rules != first_planned.encounter.house_rules:
        return f"{planned.title} and {first_planned.title} have different house rules"
    sides = {entry.template.starting_side for entry in encounter.entries if entry.template.is_hero}
    if len(sides) != 1:
        return f"'heroes' of {planned.title} must be on exactly one side, got {len(sides)} sides"
    heroes, party = (
        index_hero_labels_by_tokens(encounter),
        index_hero_labels_by_tokens(first_planned.encounter),
    )
    if heroes.keys() != party.keys():
        missing_names = [name for key, name in party.items() if key not in heroes]
        extra_names = [name for key, name in heroes.items() if key not in party]
        differences = [
            f"{verb} {', '.join(names[:8])}"
            for verb, names in (("lacks", missing_names), ("adds", extra_names))
            if names
        ]
        return (
            f"all encounters must have the same heroes, but compared with {first_planned.title}, "
            f"{planned.title} {' and '.join(differences)}. Give the day a party, or list an ally "
            "for a single fight under 'monsters', with 'side: heroes'"
        )
    if missing_fields := encounter.list_simulation_errors():
        return "\n  ".join(
            [
                f"the sheets of {planned.title} lack fields that simulation requires:",
                *missing_fields,
            ]
        )
    return ""
