"""Reads the native formats: a bestiary, a party or an encounter file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fracas.contract.game import Game
from fracas.contract.outside import Draft
from fracas.encounters.bestiary import SHEET_FILE_SUFFIXES, Bestiary, resolve_relative_path
from fracas.encounters.bestiary_index import BestiaryIndex, iter_sheets_with_roles
from fracas.encounters.fighter_labels import expand_name_shorthand
from fracas.encounters.loader import merge_party_file
from fracas.encounters.source_locations import (
    LocatedDict,
    SourceLocation,
    ValidationErrors,
    get_location,
)
from fracas.errors import BadInput
from fracas.importers.files import SourceFile
from fracas.importers.results import GameFormatter
from fracas.importers.values import SourceRecord, extract_name
from fracas.rules import list_game_ids
from fracas.sheets.fields import ensure_list, normalize_keyword


class UploadBestiary(Bestiary):
    """The bestiary of an uploaded file, which must not be able to reference files on disk."""

    upload: SourceFile

    def load_index(self, file: Path) -> BestiaryIndex:
        if file == Path(self.upload.name) and file not in self.indexes_by_file:
            self.indexes_by_file[file] = BestiaryIndex(
                self.upload.content, file, ValidationErrors()
            )
        return super().load_index(file)

    def resolve_reference(self, reference: str, name: Any, location: SourceLocation) -> LocatedDict:
        if reference.casefold().endswith(SHEET_FILE_SUFFIXES):
            raise BadInput(f"{reference[:80]} is another file, which cannot be read from here")
        return self.find_sheet_by_name(reference, self.files)


def create_bestiary(document: dict[str, Any], file: SourceFile, game: Game) -> Bestiary:
    """Return the bestiary that resolves `use`. It includes `file` unless that is an encounter."""
    self_paths = [] if "rules" in document else [file.path or Path(file.name)]
    if file.path is None:
        upload_bestiary = UploadBestiary(
            [*self_paths, *game.list_bestiary_files()], ValidationErrors()
        )
        upload_bestiary.upload = file
        return upload_bestiary
    bestiary_names = [
        name for name in ensure_list(document.get("bestiary")) if isinstance(name, str)
    ]
    bestiary_paths = [resolve_relative_path(file.path, name) for name in bestiary_names]
    return Bestiary([*self_paths, *bestiary_paths, *game.list_bestiary_files()], ValidationErrors())


def read_native_records(
    data: Any, file: SourceFile, game: Game, errors: ValidationErrors, format_game: GameFormatter
) -> Iterator[SourceRecord]:
    document: dict[str, Any] = data if isinstance(data, LocatedDict) else {}
    if (game_id := normalize_keyword(str(document.get("rules") or game.id))) != game.id:
        label = format_game(game_id) if game_id in list_game_ids() else repr(game_id[:40])
        raise BadInput(f"it is for {label}, not {format_game(game.id)}")
    if isinstance(data, LocatedDict) and "rules" in data and file.path is not None:
        merge_party_file(data, file.path, errors)
    elif document.get("party"):
        raise BadInput("its 'party' is another file, which cannot be read from here")
    errors.raise_collected_errors()
    bestiary = create_bestiary(document, file, game)
    for sheet, is_hero in iter_sheets_with_roles(data):
        source_location = get_location(sheet, [])
        location = f"{file.name}, line {source_location.line}" if source_location else file.name
        parse = partial(build_draft, expand_name_shorthand(sheet), bestiary, is_hero)
        yield SourceRecord(extract_name(expand_name_shorthand(sheet)), location, "sheets", parse)


def build_draft(sheet: Any, bestiary: Bestiary, is_hero: bool | None) -> Draft:
    if not isinstance(sheet, dict):
        raise ValueError("expected fields such as 'name: ...' here")
    bestiary.errors.entries.clear()
    bestiary.value_count = 0
    sheet = bestiary.expand_references(sheet) if has_use_reference(sheet) else sheet
    if bestiary.errors.entries:
        raise ValueError("; ".join(message for _, message in bestiary.errors.entries))
    return Draft(dict(sheet), is_hero)


def has_use_reference(data: Any) -> bool:
    if isinstance(data, dict):
        return "use" in data or any(map(has_use_reference, data.values()))
    return isinstance(data, list) and any(map(has_use_reference, data))
