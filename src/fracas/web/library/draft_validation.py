"""Validates a draft with the encounter loader, and maps each error to the path of its field."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import BaseModel

from fracas.encounters.encounter import ROSTER_FIELDS, Encounter
from fracas.encounters.fighter_labels import generate_fighter_labels
from fracas.encounters.loader import resolve_external_files
from fracas.encounters.party import (
    PARTY_FIELDS,
    Party,
    get_party_member_id,
    read_party,
    validate_unique_ids,
)
from fracas.encounters.source_locations import (
    ErrorDetails,
    LocatedDict,
    LocatedList,
    SourceLocation,
    ValidationErrors,
)
from fracas.encounters.validation import validate_sheet
from fracas.encounters.yaml_reader import parse_yaml
from fracas.errors import BadInput
from fracas.grid.layout import MapLayout
from fracas.grid.squares import format_square
from fracas.sheets.map import MapSheet
from fracas.web.data_directory import DataDirectory
from fracas.web.library.drafts import (
    Draft,
    DraftCategory,
    normalize_draft,
)
from fracas.web.library.forms import get_form_registry
from fracas.web.library.hero_references import expand_party_references
from fracas.web.library.placement import PlacementGroup, assign_group_squares

FieldPath = list[str | int]
# Supplies the opposing side while a party is validated.
PLACEHOLDER_MONSTER = {"name": "\N{EMPTY SET}"}


class FieldErrorDetail(BaseModel):
    """`path` locates the invalid field, as in ["monsters", 0, "hp"]. Empty means the draft."""

    path: FieldPath
    message: str


def iter_field_paths(data: Any, path: FieldPath) -> Iterator[tuple[SourceLocation, FieldPath]]:
    if isinstance(data, LocatedDict | LocatedList):
        for key in data if isinstance(data, LocatedDict) else range(len(data)):
            yield data.locations[key], [*path, key]  # type: ignore[index]
            yield from iter_field_paths(data[key], [*path, key])  # type: ignore[index]


def read_draft_party(data_directory: DataDirectory, draft: Draft) -> Party | None:
    """Return the party of the encounter `draft`, or None if it has none or that is unreadable."""
    file = data_directory.get_draft_path("encounters")
    data = LocatedDict(SourceLocation(file, 1))
    for key in ("rules", "party"):
        data.set_located_value(key, draft.get(key), data.location)
    with suppress(BadInput):
        return read_party(data, file, ValidationErrors())
    return None


class DraftValidator:
    def __init__(
        self, data_directory: DataDirectory, category: DraftCategory, draft: Draft
    ) -> None:
        self.is_party = category == "parties"
        self.file = data_directory.get_draft_path(category)
        self.original_draft = draft
        self.draft = normalize_draft(draft)
        self.encounter: Encounter | None = None
        self.map_sheet: MapSheet | None = None
        self.map_layout: MapLayout | None = None
        self.party = None if self.is_party else read_draft_party(data_directory, self.draft)
        if self.party is not None:
            self.draft["heroes"] = expand_party_references(self.party, self.draft.get("heroes", []))
        self.load_draft()
        if self.assign_squares():
            self.load_draft()
        if self.data is not None:
            self.build_encounter(self.data)
        self.assign_party_hero_names()

    def load_draft(self) -> None:
        draft = self.draft | {"monsters": [PLACEHOLDER_MONSTER]} if self.is_party else self.draft
        self.errors = ValidationErrors(self.file)
        # Serialize one value per line, so that the line of an error identifies its field.
        data = parse_yaml(json.dumps(draft, indent=0).encode(), self.file, self.errors)
        self.paths_by_location = dict(iter_field_paths(data, []))
        self.data: LocatedDict | None = None
        # The resolved sheet of each draft entry, keyed by list name and index, in fight order.
        self.sheets: dict[tuple[str, int], LocatedDict] = {}
        for key in (key for key in self.draft if self.is_party and key not in PARTY_FIELDS):
            self.errors.add_error(
                data.locations.get(key), f"field '{key}' is not allowed in a party"
            )
        if self.is_party:
            validate_unique_ids(Party(data.get("heroes") or []), self.errors)
        with self.capture_bad_input():
            self.data, self.pictures, self.bestiary_files = resolve_external_files(
                data, self.file, self.errors
            )
        for key in ["heroes"] if self.is_party else ROSTER_FIELDS:
            for sheet in (self.data or data).get(key) or []:
                if isinstance(sheet, LocatedDict) and sheet.location in self.paths_by_location:
                    self.sheets[key, int(self.paths_by_location[sheet.location][-1])] = sheet

    @contextmanager
    def capture_bad_input(self) -> Iterator[None]:
        """Record a `BadInput` as an error, unless it only summarizes the recorded errors."""
        try:
            yield
        except BadInput as refusal:
            if refusal is not self.errors.summary_error:
                self.errors.add_error(location=None, message=str(refusal))

    def is_party_hero_reference(self, key: str, index: int) -> bool:
        has_party = key == "heroes" and bool(self.draft.get("party"))
        return has_party and bool(get_party_member_id(self.draft[key][index]))

    def assign_party_hero_names(self) -> None:
        """Give each entry that selects a party hero a name to display."""
        for index, entry in enumerate(self.draft.get("heroes", [])):
            if self.is_party_hero_reference("heroes", index):
                sheet = self.sheets.get(("heroes", index), entry)
                name = sheet.get("name") or entry["id"]
                self.draft["heroes"][index] = (
                    {"id": entry["id"], "name": name} | entry | {"name": name}
                )

    def assign_squares(self) -> bool:
        self.groups: dict[tuple[str, int], PlacementGroup] = {}
        with suppress(BadInput):
            labels = generate_fighter_labels(list(self.sheets.values()))
            for (sheet_key, sheet), sheet_labels in zip(self.sheets.items(), labels, strict=True):
                self.groups[sheet_key] = PlacementGroup.from_sheet(
                    sheet, sheet_labels, is_hero=sheet_key[0] == "heroes"
                )
        map_data = self.data.get("map") if self.data else None
        if map_data is None:
            return False
        map_sheet = validate_sheet(
            MapSheet, map_data, vocabulary=None, errors=ValidationErrors(), default_location=None
        )
        if not map_sheet:
            return False
        self.map_sheet, self.map_layout = map_sheet, map_sheet.build_layout()
        assign_group_squares(self.map_layout, list(self.groups.values()))
        changed_groups = {
            sheet_key: group
            for sheet_key, group in self.groups.items()
            if group.needs_sheet_update()
        }
        for (key, index), group in changed_groups.items():
            self.draft[key][index]["at"] = ", ".join(
                format_square(*square) for square in group.squares
            )
        return bool(changed_groups)

    def build_encounter(self, data: LocatedDict) -> None:
        with self.capture_bad_input():
            self.encounter = Encounter(data, self.errors, pictures=self.pictures)
            self.encounter.bestiary_files = self.bestiary_files

    def require_encounter(self) -> Encounter:
        """Return the encounter, or raise `BadInput` with the validation errors."""
        if self.encounter is None or self.is_party:
            raise BadInput(self.format_errors() or "expected an encounter, got a party")
        return self.encounter

    def format_errors(self) -> str:
        errors = list(self.errors.entries.items())[:10]
        return "\n".join(
            self.build_error_detail(*error, details).message for error, details in errors
        )

    def build_error_detail(
        self, location: SourceLocation | None, message: str, details: ErrorDetails
    ) -> FieldErrorDetail:
        path = self.paths_by_location.get(location, []) if location else []
        if location is not None and location.file != self.file:
            message = f"{location.file.name}, line {location.line}: {message}"
        elif details.field in path[-2:]:
            message = details.reason
        elif details.field in get_form_registry(self.draft["rules"]).field_names:
            # The location is that of the sheet, which may not have the field.
            path, message = [*path, details.field], details.reason
        return FieldErrorDetail(
            path=path, message=message.replace(f"{self.file.parent}{os.sep}", "")
        )

    def list_errors(self) -> list[tuple[SourceLocation | None, str, ErrorDetails]]:
        """Return the errors, except for an empty side, which only makes the draft incomplete."""
        is_incomplete = self.is_party or not all(self.draft.get(key) for key in ROSTER_FIELDS)
        return [
            (*error, details)
            for error, details in self.errors.entries.items()
            if not (is_incomplete and details.is_missing_side)
        ]
