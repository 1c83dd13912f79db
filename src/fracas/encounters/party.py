"""Party files: the ids of their heroes, and the merging of an encounter's overrides into them.

A hero's id is the name that it was created with. It is written only after the name changes.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from fracas.encounters.bestiary import resolve_relative_path
from fracas.encounters.source_locations import (
    LocatedDict,
    LocatedList,
    SourceLocation,
    ValidationErrors,
    get_location,
)
from fracas.encounters.yaml_reader import read_yaml_file
from fracas.errors import BadInput, format_suggestion
from fracas.sheets.fields import ensure_list, normalize_keyword

PARTY_FIELDS = ("rules", "title", "note", "table", "heroes")
# The fields by which an encounter's entry selects a party hero. They are never overrides.
REFERENCE_FIELDS = ("id", "name")
# Marks the id of a guest: a hero of an encounter who is not in that encounter's party.
GUEST_ID_PREFIX = "guest:"


def get_declared_name(sheet: Any) -> str:
    """Return the name of the unvalidated `sheet`, before its `use` is expanded."""
    return str(sheet.get("name") or sheet.get("use") or "") if isinstance(sheet, dict) else ""


def get_original_name(sheet: Any) -> str:
    """Return the name that the `id` of `sheet` records, or an empty string if it has no `id`."""
    hero_id = str(sheet.get("id") or "") if isinstance(sheet, dict) else ""
    return hero_id.removeprefix(GUEST_ID_PREFIX)


def get_party_member_id(sheet: Any) -> str:
    """Return the `id` of `sheet` within a party, which is empty for a guest."""
    original_name = get_original_name(sheet)
    return original_name if original_name and original_name == str(sheet["id"]) else ""


def list_hero_ids(heroes: Sequence[Any], reserved_ids: Sequence[str] = ()) -> list[str]:
    """Return the `id` of each of `heroes`, or else its name, numbered if that id is in use."""
    hero_ids = list(map(get_original_name, heroes))
    used_keys = set(map(normalize_keyword, [*hero_ids, *reserved_ids]))
    for index in (index for index, hero_id in enumerate(hero_ids) if not hero_id):
        name = get_declared_name(heroes[index]).strip() or "hero"
        candidates = (f"{name} {number}" if number > 1 else name for number in count(1))
        hero_ids[index] = next(
            candidate for candidate in candidates if normalize_keyword(candidate) not in used_keys
        )
        used_keys.add(normalize_keyword(hero_ids[index]))
    return hero_ids


class Party:
    """The unvalidated `heroes` of a party. `fields` has the other fields of its file."""

    def __init__(self, heroes: Sequence[Any] = (), fields: LocatedDict | None = None) -> None:
        self.heroes, self.fields = heroes, fields
        self.ids = list_hero_ids(heroes)
        self.names = list(map(get_declared_name, heroes))
        self.indices_by_id = {normalize_keyword(key): index for index, key in enumerate(self.ids)}
        self.indices_by_name = {
            normalize_keyword(name): index for index, name in enumerate(self.names) if name
        }

    def has_table_settings(self) -> bool:
        return self.fields is not None and "table" in self.fields

    def match_sheets_to_heroes(self, entries: Sequence[Any]) -> list[int | None]:
        """Return the index of the hero that each of an encounter's `entries` selects, or None.

        An `id` takes precedence over a current name, and that over a former name.
        """
        matches: list[int | None] = [None] * len(entries)
        matched_indices: set[int | None] = {None}
        for uses_id, indices in (
            (True, self.indices_by_id),
            (False, self.indices_by_name),
            (False, self.indices_by_id),
        ):
            for entry_index, entry in enumerate(entries):
                entry_id = get_party_member_id(entry)
                if matches[entry_index] is None and bool(entry_id) == uses_id:
                    hero_index = indices.get(
                        normalize_keyword(entry_id or get_declared_name(entry))
                    )
                    if hero_index not in matched_indices:
                        matches[entry_index] = hero_index
                        matched_indices.add(hero_index)
        return matches

    def merge_encounter_heroes(self, entries: LocatedList, errors: ValidationErrors) -> LocatedList:
        """Return the party's heroes with the overrides in `entries`, then the other entries."""
        heroes = LocatedList(entries.location)
        heroes.extend(self.heroes)
        heroes.locations += [
            get_location(self.heroes, [index]) or entries.location for index in range(len(heroes))
        ]
        matches = self.match_sheets_to_heroes(entries)
        for entry, location, hero_index in zip(entries, entries.locations, matches, strict=True):
            entry_id = get_party_member_id(entry)
            if hero_index is not None:
                heroes[hero_index] = merge_hero_overrides(self.heroes[hero_index], entry)
                heroes.locations[hero_index] = location
            elif not entry_id:
                heroes.append(entry)
                heroes.locations.append(location)
            elif normalize_keyword(entry_id) in self.indices_by_id:
                errors.add_field_error(location, "id", f"'{entry_id[:80]}' is listed twice")
            else:
                errors.warnings.append(
                    f"The party has no hero with the id '{entry_id[:80]}', so that entry of "
                    "'heroes' is ignored."
                )
        return heroes


def merge_hero_overrides(hero: Any, entry: LocatedDict) -> Any:
    if not isinstance(hero, LocatedDict):
        return hero
    merged_sheet = LocatedDict(entry.location)
    for key in (key for key in entry if key not in REFERENCE_FIELDS):
        merged_sheet.set_located_value(key, entry[key], entry.locations[key])
    merged_sheet.merge_defaults(hero)
    return merged_sheet


def list_located_sheets(sheets: Any, default_location: SourceLocation) -> LocatedList:
    """Return `sheets` as a list in which each bare name is expanded to a sheet."""
    located_sheets = LocatedList(default_location)
    for index, sheet in enumerate(ensure_list(sheets or [])):
        location = get_location(sheets, [index]) or default_location
        if isinstance(sheet, str) and ":" not in sheet:
            name, sheet = sheet, LocatedDict(location)
            sheet.set_located_value("name", name, location)
        located_sheets.append(sheet)
        located_sheets.locations.append(location)
    return located_sheets


def has_only_party_fields(data: Mapping[str, Any]) -> bool:
    return all(key in PARTY_FIELDS for key in data)


def build_party(document: Any, location: SourceLocation) -> Party:
    """Return the party in `document`: the fields of a party file, or only its sheets."""
    # A file with `rules` and no `heroes` is an empty party, and not a sheet.
    if isinstance(document, LocatedDict) and ("heroes" in document or "rules" in document):
        heroes_location = document.locations.get("heroes", location)
        return Party(list_located_sheets(document.get("heroes"), heroes_location), document)
    return Party(list_located_sheets(document, location))


def read_party(data: LocatedDict, file: Path, errors: ValidationErrors) -> Party | None:
    """Return the party that the encounter `data` in `file` refers to, if any."""
    if not isinstance(data.get("party"), str):
        return None
    location = data.locations["party"]
    try:
        document = read_yaml_file(resolve_relative_path(file, data["party"].strip()), errors)
    except BadInput as error:
        errors.add_field_error(location, "party", str(error))
        errors.raise_collected_errors()
    party = build_party(document, location)
    if party.fields is not None:
        party_rules = str(party.fields.get("rules") or data["rules"])
        if normalize_keyword(party_rules) != normalize_keyword(data["rules"]):
            reason = f"it is for {party_rules}, not {data['rules']}"
            errors.add_field_error(location, "party", reason)
            errors.raise_collected_errors()
        for key in (key for key in party.fields if key not in PARTY_FIELDS):
            hint = format_suggestion(key, PARTY_FIELDS)
            errors.add_error(party.fields.locations[key], f"unknown field {key!r}{hint}")
    validate_unique_ids(party, errors)
    return party


def validate_unique_ids(party: Party, errors: ValidationErrors) -> None:
    id_counts = Counter(map(normalize_keyword, party.ids))
    for hero, hero_id in zip(party.heroes, party.ids, strict=True):
        if id_counts[normalize_keyword(hero_id)] > 1:
            reason = f"'{hero_id[:80]}' is the id of more than one hero"
            errors.add_field_error(get_location(hero, ["id"]), "id", reason)
