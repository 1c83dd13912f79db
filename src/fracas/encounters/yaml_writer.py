"""Writes an encounter as a self-contained file, with its party and `use` references inlined."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import yaml

from fracas.atomic_write import write_file_atomically
from fracas.encounters.bestiary import resolve_relative_path
from fracas.encounters.encounter import ROSTER_FIELDS, Encounter
from fracas.encounters.fighter_labels import expand_name_shorthand
from fracas.encounters.loader import is_map_file_name
from fracas.encounters.pictures import format_relative_path, iter_sheets_with_pictures
from fracas.encounters.source_locations import get_location
from fracas.encounters.yaml_editor import build_edited_document
from fracas.encounters.yaml_reader import MAX_FILE_BYTES, read_limited_bytes
from fracas.errors import BadInput
from fracas.sheets.fields import ensure_list


class EncounterDumper(yaml.SafeDumper):
    """Quotes only strings that would parse as null, since the reader keeps scalars as strings."""

    yaml_implicit_resolvers: ClassVar[Any] = {  # type: ignore[misc]
        first_character: [resolver for resolver in resolvers if resolver[0].endswith(":null")]
        for first_character, resolvers in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }

    def represent_styled_string(self, text: str) -> yaml.Node:
        # Unquoted, a literal backslash-u sequence could be parsed as a surrogate escape.
        style = '"' if "\\u" in text else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


EncounterDumper.add_representer(str, EncounterDumper.represent_styled_string)


def normalize_sheet_data(data: Any) -> Any:
    if isinstance(data, Mapping):
        keys = [key for key in data if key not in ("use", "tracing") and data[key] is not None]
        keys.sort(key=lambda key: key != "name")
        return {key: normalize_sheet_data(data[key]) for key in keys}
    return [normalize_sheet_data(item) for item in data] if isinstance(data, list) else str(data)


def is_json_suffix(suffix: str) -> bool:
    return suffix.casefold() == ".json"


def serialize_encounter(data: Any, suffix: str) -> str:
    if is_json_suffix(suffix):
        return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
    return yaml.dump(data, Dumper=EncounterDumper, sort_keys=False, allow_unicode=True, width=100)


def validate_output_path(file: Path) -> None:
    if file.exists():
        raise BadInput(f"{file} exists; choose a new file name for the tuned encounter")
    if not file.parent.is_dir():
        raise BadInput(f"cannot write {file}: the directory {file.parent} does not exist")


def expand_top_level_shorthand(data: Any) -> Any:
    """Return `data` in the shape that `write_encounter` receives from a loaded encounter."""
    if not isinstance(data, dict):
        return data
    expanded_data = data | {
        key: [expand_name_shorthand(item) for item in ensure_list(data.get(key) or [])]
        for key in ROSTER_FIELDS
    }
    if is_map_file_name(data.get("map")):
        expanded_data["map"] = {"file": data["map"]}
    return expanded_data | {"bestiary": ensure_list(data.get("bestiary") or [])}


def write_encounter(
    encounter: Encounter, path: str | os.PathLike[str], source_file: Path | None = None
) -> None:
    """Write `encounter` to the new file `path`, with the paths in it relative to that file.

    The comments and layout of `source_file` are kept, if it has the same format.
    """
    file = Path(path)
    validate_output_path(file)
    data = normalize_sheet_data(encounter.data)
    data.pop("party", None)
    if data.pop("bestiary", None):
        data["bestiary"] = [
            format_relative_path(bestiary_file, file.parent)
            for bestiary_file in encounter.bestiary_files
        ]
    raw_map = encounter.data.get("map")
    if (
        isinstance(raw_map, Mapping)
        and raw_map.get("file")
        and (location := get_location(raw_map, ["file"]))
    ):
        map_file = resolve_relative_path(location.file, raw_map["file"].strip())
        data["map"]["file"] = format_relative_path(map_file, file.parent)
    for sheet in iter_sheets_with_pictures(data):
        if picture_file := encounter.pictures.token_files.get(sheet["picture"]):
            sheet["picture"] = format_relative_path(picture_file, file.parent)
    content = serialize_encounter(data, file.suffix).encode()
    if source_file and is_json_suffix(source_file.suffix) == is_json_suffix(file.suffix):
        # The source may have been changed or deleted since it was loaded.
        with suppress(BadInput):
            original = read_limited_bytes(source_file, MAX_FILE_BYTES)
            content = build_edited_document(original, data, file.name, expand_top_level_shorthand)
    write_file_atomically(file, content, replace=False)
