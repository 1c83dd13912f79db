"""Builds the search index of the creatures in a file."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fracas.encounters.bestiary import Bestiary
from fracas.encounters.bestiary_index import (
    MAX_BESTIARY_BYTES,
    iter_sheets_with_roles,
    parse_sheet_file,
)
from fracas.encounters.fighter_labels import expand_name_shorthand
from fracas.encounters.source_locations import ValidationErrors
from fracas.encounters.yaml_reader import read_limited_bytes
from fracas.encounters.yaml_writer import normalize_sheet_data
from fracas.errors import BadInput
from fracas.name_matching import remove_accents, tokenize_name
from fracas.rules import find_game
from fracas.web.library.drafts import PER_FIGHT_FIELDS

MAX_HEADING_LENGTH = 50


@dataclass(frozen=True)
class CreatureSearchRecord:
    name: str
    heading: str
    # The results of `normalize_search_text` for the name, and for the name and heading.
    search_name: str
    search_text: str
    # None if the file does not distinguish heroes from monsters.
    is_hero: bool | None
    # JSON text uses a tenth of the memory of a dict.
    sheet_json: str
    is_stub: bool


@dataclass(frozen=True)
class SearchIndex:
    """`game_id` is empty if the file declares no game."""

    game_id: str
    entries: list[CreatureSearchRecord]
    error_message: str = ""
    title: str = ""


def normalize_search_text(text: str) -> str:
    """Return the tokens of `text` without case or accents, each preceded by a space."""
    return remove_accents(" ".join(["", *tokenize_name(text)]))


def build_search_index(file: Path, game_id: str) -> SearchIndex:
    errors = ValidationErrors(file)
    try:
        data = parse_sheet_file(read_limited_bytes(file, MAX_BESTIARY_BYTES), file, errors)
        header = data if isinstance(data, dict) else {}
        game_id = find_game(str(header["rules"])).id if header.get("rules") else game_id
    except BadInput as refusal:
        return SearchIndex(game_id, [], str(refusal).replace(f"{file.parent}{os.sep}", ""))
    bestiary = Bestiary(
        [file, *(find_game(game_id).list_bestiary_files() if game_id else [])], errors
    )
    entries = []
    for sheet, is_hero in iter_sheets_with_roles(data):
        bestiary.value_count, sheet = 0, expand_name_shorthand(sheet)
        with suppress(BadInput):
            expanded_sheet = (
                bestiary.expand_references(sheet) if '"use"' in json.dumps(sheet) else sheet
            )
            sheet = sheet if errors.entries else normalize_sheet_data(expanded_sheet)
        errors.entries.clear()
        # A sheet with neither field overrides a party's hero.
        if isinstance(sheet, dict) and (sheet.get("name") or sheet.get("use")):
            entries.append(build_search_record(sheet, is_hero))
    error_message = "" if entries else "the file contains no creatures"
    return SearchIndex(game_id, entries, error_message, str(header.get("title") or ""))


def build_search_record(sheet: dict[str, Any], is_hero: bool | None) -> CreatureSearchRecord:
    name = str(sheet.get("name") or sheet.get("use"))
    reusable_fields = {
        key: sheet[key] for key in sheet if key not in (*PER_FIGHT_FIELDS, "count", "id")
    }
    # The first two lines of a description give the creature's type and difficulty, if known.
    lines = str(sheet.get("about") or "").split("\n")[:2]
    heading = " · ".join(line for line in lines if len(line) <= MAX_HEADING_LENGTH)
    search_name = normalize_search_text(name)
    search_text = search_name + normalize_search_text(heading)
    if is_hero is None and (sheet.get("player") or sheet.get("features")):
        is_hero = True
    is_stub = "use" in reusable_fields or len(reusable_fields) < 2
    return CreatureSearchRecord(
        name, heading, search_name, search_text, is_hero, json.dumps(reusable_fields), is_stub
    )
