"""Opens and saves drafts. An existing file is edited in place, so its other text is preserved."""

import json
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from fracas.encounters.name_references import replace_name_references
from fracas.encounters.party import Party, get_declared_name, get_party_member_id
from fracas.encounters.yaml_editor import build_edited_document
from fracas.errors import BadInput
from fracas.web.data_directory import DataDirectory
from fracas.web.library import files, hero_references
from fracas.web.library.dependents import DependentFile, find_dependents
from fracas.web.library.draft_validation import DraftValidator, read_draft_party
from fracas.web.library.drafts import (
    Draft,
    DraftCategory,
    FileConflictError,
    normalize_draft,
    parse_draft_fields,
    resolve_draft_game,
    serialize_draft,
    sort_draft_fields,
)


@dataclass(frozen=True)
class SavedDraft:
    """`hero_ids` has the id of each hero of a party, and is empty for an encounter."""

    file: Path
    content: bytes
    hero_ids: list[str]


def parse_draft(
    data_directory: DataDirectory, category: DraftCategory, content: bytes, file_name: str
) -> Draft:
    validator = DraftValidator(data_directory, category, parse_draft_fields(content, file_name))
    draft, has_party = validator.draft, validator.party is not None
    if "heroes" not in draft:
        return draft
    if category == "parties":
        draft["heroes"] = hero_references.assign_hero_ids(draft["heroes"])
    # If the party cannot be read, its heroes cannot be told from guests.
    elif has_party or not draft.get("party"):
        for index, hero in enumerate(draft["heroes"]):
            # A sheet can also inherit an id through `use`.
            if "id" not in hero | validator.sheets.get(("heroes", index), {}):
                draft["heroes"][index] = hero_references.assign_non_party_hero_id(
                    hero, is_guest=has_party
                )
    return draft


def convert_to_file_data(
    data_directory: DataDirectory, category: DraftCategory, draft: Draft, saved_data: Draft
) -> Draft:
    """Return `draft` without the ids and entries that its file does not need."""
    if "heroes" not in draft:
        return draft
    saved_heroes = saved_data.get("heroes", [])
    if category == "parties":
        heroes = hero_references.assign_hero_ids(draft["heroes"])
        heroes = hero_references.omit_default_ids(heroes, saved_heroes)
    elif not draft.get("party"):
        heroes = hero_references.omit_default_ids(draft["heroes"], saved_heroes)
    else:
        party = read_draft_party(data_directory, draft) or Party()
        heroes = hero_references.compact_party_references(
            party, draft["heroes"], saved_heroes, party
        )
    if heroes or category == "parties" or saved_data.get("heroes") == []:
        return draft | {"heroes": heroes}
    return hero_references.omit_fields(draft, ["heroes"])


def create_draft_file(
    data_directory: DataDirectory, category: DraftCategory, draft: Draft
) -> SavedDraft:
    draft = DraftValidator(data_directory, category, draft).draft
    content = serialize_draft(convert_to_file_data(data_directory, category, draft, {}), ".yaml")
    directory, title = data_directory.root / category, str(draft.get("title") or "")
    file = files.create_file(data_directory, directory, title, ".yaml", content)
    return SavedDraft(file, content, list_party_hero_ids(category, draft))


def list_party_hero_ids(category: DraftCategory, draft: Draft) -> list[str]:
    return Party(draft.get("heroes", [])).ids if category == "parties" else []


def update_draft_file(
    data_directory: DataDirectory,
    category: DraftCategory,
    file: Path,
    draft: Draft,
    version: str | None,
) -> SavedDraft:
    """Write `draft` to `file`. If `version` is None, first copy the old content to the trash."""
    draft = DraftValidator(data_directory, category, draft).draft
    # Reject a draft that no file can hold before any file is written.
    serialize_draft(draft, file.suffix)
    with data_directory.naming_lock:
        content = files.read_file_content(file)
        if version not in (None, files.hash_content(content)):
            raise FileConflictError(f"{file.name} has changed since it was opened here")
        saved_data: Draft = {}
        with suppress(BadInput):
            saved_data = normalize_draft(parse_draft_fields(content, file.name))
            # Opening adds ids and squares, which are not changes. Key order matters in `map.dc`.
            opened_draft = parse_draft(data_directory, category, content, file.name)
            if json.dumps(opened_draft) == json.dumps(draft):
                return SavedDraft(file, content, list_party_hero_ids(category, draft))
        if category == "parties":
            draft = propagate_party_edit(data_directory, file, saved_data, draft)
        data = sort_draft_fields(convert_to_file_data(data_directory, category, draft, saved_data))
        content = update_file_data(
            data_directory, file, content, data, normalize_draft, version is None
        )
    return SavedDraft(file, content, list_party_hero_ids(category, draft))


def propagate_party_edit(
    data_directory: DataDirectory, file: Path, saved_data: Draft, draft: Draft
) -> Draft:
    """Keep the references to the party in `file` valid, and return `draft` with all hero ids."""
    saved_party, heroes = Party(saved_data.get("heroes", [])), draft.get("heroes", [])
    edited_party = Party(heroes)
    if (saved_party.ids, saved_party.names) == (edited_party.ids, edited_party.names):
        return draft
    encounters = [
        dependent
        for dependent in find_dependents(data_directory, file)
        if "party" in dependent.keys
    ]
    # A new hero must not inherit the overrides of one who left.
    referenced_ids = [
        get_party_member_id(entry)
        for encounter in encounters
        for entry in list_declared_heroes(encounter)
    ]
    heroes = hero_references.assign_hero_ids(heroes, saved_party, saved_party.ids + referenced_ids)
    for encounter in encounters:
        update_hero_references(data_directory, encounter, saved_party, Party(heroes))
    return draft | {"heroes": heroes}


def list_declared_heroes(encounter: DependentFile) -> list[hero_references.HeroSheet]:
    with suppress(BadInput):
        return list(normalize_draft(encounter.data).get("heroes", []))
    return []


def update_hero_references(
    data_directory: DataDirectory, encounter: DependentFile, saved_party: Party, party: Party
) -> None:
    """Replace each name in `encounter` that would no longer select the same hero in `party`."""
    try:
        saved_data = normalize_draft(encounter.data)
    except BadInput:
        return
    data, saved_entries = deepcopy(saved_data), saved_data.get("heroes", [])
    linked_entries = hero_references.expand_party_references(saved_party, saved_entries)
    entries = hero_references.compact_party_references(
        party, linked_entries, saved_entries, saved_party
    )
    if any(entry not in saved_entries for entry in entries):
        data["heroes"] = deepcopy(entries)
    own_sheets = [entry for entry in linked_entries if not get_party_member_id(entry)]
    own_names = list(map(get_declared_name, own_sheets + data.get("monsters", [])))
    new_names = hero_references.map_outdated_names(saved_party, party)
    replace_name_references(data, resolve_draft_game(data), new_names, own_names)
    if data != saved_data:
        update_file_data(data_directory, encounter.file, encounter.content, data, normalize_draft)


def update_file_data(
    data_directory: DataDirectory,
    file: Path,
    content: bytes,
    data: Draft,
    normalize: Callable[[Draft], Draft] | None = None,
    needs_backup: bool = False,
) -> bytes:
    """Edit `file`, which holds `content`, so that it holds `data`. Return the new content."""
    try:
        new_content = build_edited_document(content, data, file.name, normalize)
    except BadInput:
        # The file is invalid, or has syntax that cannot be edited in place.
        new_content, needs_backup = serialize_draft(data, file.suffix), True
    if new_content != content:
        if needs_backup and file.parent != data_directory.trash:
            files.write_file(files.build_trash_path(data_directory, file), content)
        files.write_file(file, new_content)
    return new_content


def copy_draft_with_title(data: Draft, title: str) -> Draft:
    return sort_draft_fields(data | {"title": title})


def set_draft_title(data_directory: DataDirectory, file: Path, title: str) -> None:
    with data_directory.naming_lock:
        content = files.read_file_content(file)
        data = copy_draft_with_title(parse_draft_fields(content, file.name), title)
        update_file_data(data_directory, file, content, data)


def copy_draft_file(data_directory: DataDirectory, file: Path) -> Path:
    content = files.read_file_content(file)
    data = parse_draft_fields(content, file.name)
    title = f"{data.get('title') or file.stem} (copy)"
    new_file = files.create_file(data_directory, file.parent, title, file.suffix, content)
    set_draft_title(data_directory, new_file, title)
    return new_file
