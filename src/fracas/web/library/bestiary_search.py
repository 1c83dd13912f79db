"""Creature search across the user's files and the built-in bestiaries."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from fracas.encounters.bestiary import SHEET_FILE_SUFFIXES
from fracas.rules import find_game
from fracas.web.app_state import AppState
from fracas.web.data_directory import is_broken_link, list_files
from fracas.web.fight_identity import get_change_signature
from fracas.web.library.files import split_file_name
from fracas.web.library.forms import get_form_registry
from fracas.web.library.search_index import (
    CreatureSearchRecord,
    SearchIndex,
    build_search_index,
    normalize_search_text,
)

# A larger file is indexed in a worker process, so that it does not delay live fights.
MAX_IN_PROCESS_INDEX_BYTES = 100_000


class CreatureMatch(BaseModel):
    name: str
    heading: str
    source: str
    sheet: dict[str, Any]


class CreatureSearchResponse(BaseModel):
    total: int
    creatures: list[CreatureMatch]


def list_sheet_files(directory: Path) -> list[Path]:
    """Return the YAML and JSON files in `directory`, most recently modified first."""
    return [file for file in list_files(directory, SHEET_FILE_SUFFIXES) if not is_broken_link(file)]


@lru_cache(maxsize=10_000)
def parse_bestiary_filename(file: Path) -> tuple[str, str]:
    """Return the name and game ID in "NAME.GAME.yaml", since a list of sheets declares no game."""
    stem, suffix = split_file_name(file.name)
    return stem, suffix.removesuffix(file.suffix).removeprefix(".")


INDEX_CACHE: dict[Path, tuple[tuple[int, ...], SearchIndex]] = {}


async def get_search_index(app_state: AppState, file: Path, game_id: str = "") -> SearchIndex:
    signature = get_change_signature(file)
    if INDEX_CACHE.get(file, (None,))[0] != signature:
        is_large = file.stat().st_size > MAX_IN_PROCESS_INDEX_BYTES
        run_job = app_state.worker_pool.run_job if is_large else run_in_threadpool
        game_id = game_id or parse_bestiary_filename(file)[1]
        INDEX_CACHE[file] = signature, await run_job(build_search_index, file, game_id)
        for deleted_file in [path for path in INDEX_CACHE if not path.exists()]:
            del INDEX_CACHE[deleted_file]
    return INDEX_CACHE[file][1]


def list_game_bestiaries(directory: Path, game_id: str) -> list[Path]:
    return [
        file
        for file in list_sheet_files(directory)
        if parse_bestiary_filename(file)[1] in ("", game_id)
    ]


async def search_creatures(
    app_state: AppState, game_id: str, query: str, is_hero: bool, max_count: int
) -> CreatureSearchResponse:
    """Return creatures whose name or heading contains every token of `query`, best match first."""
    game = find_game(game_id)
    data_directory, query_phrase = app_state.data_directory, normalize_search_text(query)
    query_tokens = query_phrase.split()
    matches: list[tuple[CreatureSearchRecord, str]] = []
    built_in_files = game.list_bestiary_files()
    user_files = [
        *list_game_bestiaries(data_directory.bestiaries, game.id),
        *list_sheet_files(data_directory.parties),
    ]
    matched_names: set[str] = set()
    for file in (*user_files, *built_in_files, *list_sheet_files(data_directory.encounters)):
        index = await get_search_index(app_state, file, game.id if file in built_in_files else "")
        if file in built_in_files:
            source = "Fracas"
        else:
            stored_title = data_directory.read_stored_title(file)
            source = stored_title or index.title or parse_bestiary_filename(file)[0]
        # Most creatures in an encounter are copies, so skip duplicates and bare references.
        is_encounter_file = file.parent == data_directory.encounters
        for entry in index.entries if index.game_id in ("", game.id) else ():
            if entry.is_hero is not None:
                has_role = entry.is_hero == is_hero
            elif file.parent == data_directory.parties:
                has_role = is_hero
            else:
                # A bestiary without roles holds monsters, but one can be recruited by full name.
                has_role = not is_hero or entry.search_name == query_phrase
            is_match = has_role and all(token in entry.search_text for token in query_tokens)
            if is_match and not (
                is_encounter_file and (entry.name in matched_names or entry.is_stub)
            ):
                matches.append((entry, source))
                matched_names.add(entry.name)

    def get_sort_key(match: tuple[CreatureSearchRecord, str]) -> tuple[bool | str, ...]:
        entry = match[0]
        return (
            entry.search_name != query_phrase,
            not f"{entry.search_name} ".startswith(f"{query_phrase} "),
            not entry.search_name.startswith(query_phrase),
            query_phrase not in entry.search_name,
            query_phrase not in entry.search_text,
            is_hero and entry.is_hero is None,
            entry.search_name,
        )

    forms, form_name = get_form_registry(game.id), "hero" if is_hero else "monster"
    return CreatureSearchResponse(
        total=len(matches),
        creatures=[
            CreatureMatch(
                name=entry.name,
                heading=entry.heading,
                source=source,
                sheet=forms.expand_shorthand(form_name, json.loads(entry.sheet_json)),
            )
            for entry, source in sorted(matches, key=get_sort_key)[:max_count]
        ],
    )
