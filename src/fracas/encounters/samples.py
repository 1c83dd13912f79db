"""Locates the sample encounters that are bundled with the games."""

from os import PathLike
from pathlib import Path

from fracas import rules
from fracas.errors import BadInput, format_suggestion

SAMPLE_PREFIX = "sample:"


def index_sample_files_by_name() -> dict[str, Path]:
    directories = [rules.find_game(game_id).folder for game_id in rules.list_game_ids()]
    files = (
        file
        for directory in directories
        if directory
        for file in sorted(directory.glob("samples/*.yaml"))
    )
    return {file.stem: file for file in files}


def resolve_encounter_path(name: str | PathLike[str]) -> Path:
    """Resolve `name`, which is a path or "sample:NAME"."""
    return find_sample_file(str(name)) if str(name).startswith(SAMPLE_PREFIX) else Path(name)


def find_sample_file(name: str) -> Path:
    name = name.casefold().removeprefix(SAMPLE_PREFIX)
    # Searching the built-in directories first avoids importing every game.
    for file in Path(rules.__file__).parent.glob("*/samples/*.yaml"):
        if file.stem == name:
            return file
    samples = index_sample_files_by_name()
    if name not in samples:
        raise BadInput(f"unknown sample '{name}'{format_suggestion(name, samples)}")
    return samples[name]
