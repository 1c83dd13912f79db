"""Locates the bestiaries of a saved fight, which may have been moved or copied with it."""

import ntpath
import os
import posixpath
from contextlib import suppress
from pathlib import Path, PureWindowsPath

# The subdirectories of a data directory.
FIGHTS_DIRECTORY_NAME, BESTIARIES_DIRECTORY_NAME = "fights", "bestiaries"
SHEET_DIRECTORY_NAMES = (BESTIARIES_DIRECTORY_NAME, "encounters", "parties")


def locate_bestiary_files(
    stored_paths: list[str], original_directory: str, save_directory: Path, game_id: str
) -> list[Path]:
    """Return the current paths of `stored_paths`, then the data directory's other bestiaries.

    The save file was created in `original_directory`, which is empty if it was not recorded, and
    is now in `save_directory`. A file that moved with it takes precedence over the stored path.
    """
    files = []
    for stored_path in stored_paths:
        relative_path = compute_relative_path(stored_path, original_directory)
        moved_path = os.path.normpath(save_directory / relative_path)
        # Unlike `Path.is_file`, this returns False for an inaccessible path.
        is_moved = os.path.isfile(moved_path)  # noqa: PTH113
        files.append(Path(moved_path if is_moved else stored_path))
    if save_directory.name == FIGHTS_DIRECTORY_NAME:
        files += list_bestiary_files(save_directory.parent / BESTIARIES_DIRECTORY_NAME, game_id)
    return list(dict.fromkeys(files))


def compute_relative_path(stored_path: str, original_directory: str) -> str:
    """Return `stored_path` relative to `original_directory`, or "" if that is not determinable.

    Both paths may come from another operating system.
    """
    path_module = ntpath if PureWindowsPath(stored_path).drive else posixpath
    if original_directory:
        # `relpath` raises if the paths are on different drives.
        with suppress(ValueError):
            relative_path: str = path_module.relpath(stored_path, original_directory)
            return relative_path.replace(path_module.sep, "/")
        return ""
    parts = path_module.normpath(stored_path).split(path_module.sep)
    for index in reversed(range(len(parts) - 1)):
        if parts[index] in SHEET_DIRECTORY_NAMES:
            return "/".join(["..", *parts[index:]])
    return ""


def list_bestiary_files(directory: Path, game_id: str) -> list[Path]:
    """Return the files "NAME.GAME.yaml" of `game_id` in `directory`, most recent first."""
    suffixes = tuple(f".{game_id}.{extension}" for extension in ("yaml", "yml", "json"))
    with suppress(OSError):
        files = [
            file
            for file in directory.iterdir()
            if file.name.casefold().endswith(suffixes) and file.is_file()
        ]
        return sorted(files, key=lambda file: -file.stat().st_mtime_ns)
    return []
