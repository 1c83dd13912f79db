"""Finds the encounters and parties that refer to a file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fracas.encounters.bestiary import SHEET_FILE_SUFFIXES, resolve_relative_path
from fracas.encounters.yaml_reader import MAX_FILE_BYTES, read_limited_bytes
from fracas.errors import BadInput
from fracas.sheets.fields import ensure_list
from fracas.web.data_directory import DataDirectory, list_files
from fracas.web.library.drafts import Draft, parse_draft_fields

REFERENCE_KEYS = ("party", "bestiary", "use")


@dataclass(frozen=True)
class DependentFile:
    """A file that refers to another. `keys` are the fields in which it does."""

    file: Path
    content: bytes
    data: Draft
    keys: set[str]
    is_deleted: bool


def iter_references(data: Any) -> Iterator[tuple[str, str]]:
    """Yield (key, path) for each value in `data` that may be the path of a file."""
    if isinstance(data, dict):
        for key in REFERENCE_KEYS:
            paths = ensure_list(data.get(key) or [])
            yield from ((key, path.strip()) for path in paths if isinstance(path, str))
        data = list(data.values())
    for item in data if isinstance(data, list) else ():
        yield from iter_references(item)


def find_dependents(data_directory: DataDirectory, target: Path) -> list[DependentFile]:
    """Return the readable encounters and parties that refer to `target`, deleted ones included."""
    directories = (data_directory.encounters, data_directory.parties)
    original_paths = {
        file: file
        for directory in directories
        for file in list_files(directory, SHEET_FILE_SUFFIXES)
    }
    original_paths |= {
        deleted.file: deleted.original_path
        for deleted in data_directory.list_deleted_files()
        if deleted.original_path.parent in directories
    }
    dependents, target_path = [], os.path.realpath(target)
    for file, original_path in original_paths.items():
        with suppress(BadInput, ValueError):
            content = read_limited_bytes(file, MAX_FILE_BYTES)
            data = parse_draft_fields(content, file.name)
            keys = {
                key
                for key, path in set(iter_references(data))
                if os.path.realpath(resolve_relative_path(original_path, path)) == target_path
            }
            if keys and original_path != target:
                dependents.append(DependentFile(file, content, data, keys, file != original_path))
    return dependents
