"""Summaries of the files in the data directory and of the samples. Errors are isolated per file."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from fracas.encounters.bestiary import SHEET_FILE_SUFFIXES
from fracas.encounters.encounter import ROSTER_FIELDS
from fracas.encounters.hero_matching import HeroIdentity, list_hero_identities
from fracas.encounters.samples import index_sample_files_by_name
from fracas.encounters.yaml_reader import MAX_FILE_BYTES, read_limited_bytes, require_allowed_path
from fracas.errors import Refusal
from fracas.formatting import pluralize
from fracas.lab.summaries import format_truncated_list
from fracas.live.table import resume
from fracas.sheets.fields import parse_free_text
from fracas.web.app_state import AppState
from fracas.web.data_directory import (
    DataDirectory,
    DeletedFile,
    get_modified_time,
    is_broken_link,
    list_files,
)
from fracas.web.fight_identity import get_change_signature
from fracas.web.library import files
from fracas.web.library.bestiary_search import (
    get_search_index,
    parse_bestiary_filename,
)
from fracas.web.library.draft_validation import DraftValidator
from fracas.web.library.drafts import DraftCategory, parse_draft_fields

MAX_LISTED_NAME_COUNT = 4


class LibraryItem(BaseModel):
    """`name` is the file name or the sample name. An item with a `problem` cannot be opened."""

    name: str
    title: str
    rules: str = ""
    changed: datetime | None = None
    # A summary of the combatants.
    cast: str = ""
    note: str = ""
    has_map: bool = False
    # The status of a fight, or what an encounter still needs.
    standing: str = ""
    # True if a fight can continue, or an encounter can start.
    is_ready: bool = False
    problem: str = ""
    heroes: list[HeroIdentity] = Field(default=[], exclude=True)


class LibraryListing(BaseModel):
    fights: list[LibraryItem]
    encounters: list[LibraryItem]
    parties: list[LibraryItem]
    bestiaries: list[LibraryItem]
    samples: list[LibraryItem]
    deleted: list[LibraryItem]


def build_library_item_or_error(file: Path, build_item: Callable[[], LibraryItem]) -> LibraryItem:
    try:
        if is_broken_link(file):
            raise Refusal(f"it is a link to {file.readlink()}, which does not exist")
        item = build_item()
    except Refusal as refusal:
        error_message = str(refusal).replace(f"{file.parent}{os.sep}", "")
        item = LibraryItem(name="", title="", problem=parse_free_text(error_message))
    except (LookupError, TypeError, ValueError, AttributeError, AssertionError):
        item = LibraryItem(name="", title="", problem=f"{file.name} is damaged")
    modified_time = datetime.fromtimestamp(get_modified_time(file), UTC)
    file_fields = {
        "name": parse_free_text(file.name),
        "title": item.title or parse_free_text(file.stem),
        "changed": modified_time,
    }
    return item.model_copy(update=file_fields)


def format_roster_summary(heroes: list[tuple[str, int]], monsters: list[tuple[str, int]]) -> str:
    def format_side(side: Iterable[tuple[str, int]]) -> str:
        counts: Counter[str] = Counter()
        for name, count in side:
            counts[name] += count
        labels = [f"{name} ×{count}" if count > 1 else name for name, count in counts.items()]
        return format_truncated_list(labels, MAX_LISTED_NAME_COUNT)

    # Abbreviate the party, since the monsters identify a fight better.
    is_abbreviated = len(heroes) > 2 and monsters
    party_text = (
        f"{sum(count for _, count in heroes)} heroes" if is_abbreviated else format_side(heroes)
    )
    return " against ".join(filter(None, [party_text, format_side(monsters)]))


def summarize_fight(file: Path) -> LibraryItem:
    require_allowed_path(file)
    table = resume(file)
    view, entries = table.show(), table.encounter.entries
    if view.over:
        status = f"Won by the {view.winner}" if view.winner else "Over"
    elif view.questions:
        round_text = f"Round {view.round}" if view.round else "Before round 1"
        status = f"{round_text}: waiting for {view.questions[0].who}"
    else:
        status = ": ".join(
            filter(None, [f"Round {view.round}", format_truncated_list(view.acting, 2)])
        )
        status += " to act" * bool(view.acting)
    sides = (
        [
            (entry.sheet.name, len(entry.labels))
            for entry in entries
            if entry.template.is_hero == is_hero
        ]
        for is_hero in (True, False)
    )
    return LibraryItem(
        name="",
        title=view.title,
        rules=view.rules,
        cast=format_roster_summary(*sides),
        has_map=table.encounter.layout is not None,
        standing=status,
        is_ready=not view.over,
        heroes=list_hero_identities(table.encounter),
    )


def summarize_draft(
    data_directory: DataDirectory, category: DraftCategory, file: Path
) -> LibraryItem:
    validator = DraftValidator(
        data_directory,
        category,
        parse_draft_fields(read_limited_bytes(file, MAX_FILE_BYTES), file.name),
    )
    sides = (
        [
            (str(validator.sheets[sheet_key].get("name")), len(group.labels))
            for sheet_key, group in validator.groups.items()
            if sheet_key[0] == key and sheet_key[1] < len(validator.draft.get(key, ()))
        ]
        for key in ROSTER_FIELDS
    )
    error_count = len(validator.list_errors())
    is_ready = category == "encounters" and validator.encounter is not None
    status = "Unfinished" if category == "encounters" and not is_ready else ""
    if error_count:
        status = f"{pluralize(error_count, 'mistake')} to fix"
    return LibraryItem(
        name=file.stem,
        title=" ".join(str(validator.draft.get("title") or "").split()),
        rules=validator.draft["rules"],
        cast=format_roster_summary(*sides),
        note=str(validator.draft.get("note") or ""),
        has_map=bool(validator.draft.get("map")),
        standing=status,
        is_ready=is_ready,
        heroes=list_hero_identities(validator.encounter) if validator.encounter else [],
    )


@lru_cache(maxsize=5000)
def get_cached_file_summary(
    data_directory: DataDirectory, category: files.FileCategory, file: Path, *cache_keys: object
) -> LibraryItem:
    if category == "fights":
        return build_library_item_or_error(file, lambda: summarize_fight(file))
    assert category != "bestiaries"
    return build_library_item_or_error(
        file, lambda: summarize_draft(data_directory, category, file)
    )


def get_cache_key(file: Path) -> object:
    return file.readlink() if is_broken_link(file) else get_change_signature(file)


def list_fight_items(data_directory: DataDirectory) -> list[LibraryItem]:
    return [
        get_cached_file_summary(data_directory, "fights", file, get_cache_key(file))
        for file in data_directory.list_fight_files()
    ]


@lru_cache(maxsize=5000)
def references_other_files(file: Path, cache_key: object) -> bool:
    """Return whether the summary of `file` may depend on another file."""
    with suppress(Refusal):
        return bool(
            re.search(
                rb"(?i)\.(ya?ml|json|\w+vtt|png|jpe?g|jfif|webp)|\0",
                read_limited_bytes(file, MAX_FILE_BYTES),
            )
        )
    return False


def list_draft_items(data_directory: DataDirectory, category: DraftCategory) -> list[LibraryItem]:
    dependency_directories = (
        data_directory.parties,
        data_directory.bestiaries,
        data_directory.maps,
    )
    dependency_hash = hash(
        tuple(
            (file, get_change_signature(file))
            for directory in dependency_directories
            for file in directory.iterdir()
            if not is_broken_link(file)
        )
    )
    signatures = {
        file: get_cache_key(file)
        for file in list_files(data_directory.root / category, SHEET_FILE_SUFFIXES)
    }
    return [
        get_cached_file_summary(
            data_directory,
            category,
            file,
            signature,
            references_other_files(file, signature) and dependency_hash,
        )
        for file, signature in signatures.items()
    ]


@cache
def list_sample_items(data_directory: DataDirectory) -> list[LibraryItem]:
    return [
        summarize_draft(data_directory, "encounters", file)
        for file in index_sample_files_by_name().values()
    ]


def get_bestiary_title(data_directory: DataDirectory, file: Path) -> str:
    return parse_free_text(
        data_directory.read_stored_title(file) or parse_bestiary_filename(file)[0]
    )


@lru_cache(maxsize=5000)
def read_deleted_title(file: Path, category: str) -> str:
    """Return the title in the deleted `file`, or an empty string if it has no readable one."""
    if category == "fights":
        item = build_library_item_or_error(file, lambda: summarize_fight(file))
        return "" if item.title == file.stem else item.title
    with suppress(Refusal):
        title = parse_draft_fields(read_limited_bytes(file, MAX_FILE_BYTES), file.name).get("title")
        return " ".join(str(title or "").split())
    return ""


def summarize_deleted_file(data_directory: DataDirectory, deleted: DeletedFile) -> LibraryItem:
    category = deleted.original_path.parent.name
    if category == "bestiaries":
        title = get_bestiary_title(data_directory, deleted.original_path)
    else:
        title = read_deleted_title(deleted.file, category) or deleted.original_path.stem
    return LibraryItem(
        name=parse_free_text(deleted.file.name),
        title=parse_free_text(title),
        standing=f"From your {category}",
        changed=datetime.fromtimestamp(deleted.deletion_time_ns / 1e9, UTC),
    )


async def summarize_bestiary(app_state: AppState, file: Path) -> LibraryItem:
    if is_broken_link(file):
        return build_library_item_or_error(file, lambda: LibraryItem(name="", title=""))
    index = await get_search_index(app_state, file)
    names = [entry.name for entry in index.entries]
    item = LibraryItem(
        name="",
        title=get_bestiary_title(app_state.data_directory, file),
        rules=index.game_id,
        cast=format_truncated_list(names, MAX_LISTED_NAME_COUNT),
        standing=pluralize(len(names), "creature"),
        problem=index.error_message,
    )
    return build_library_item_or_error(file, lambda: item)


async def build_library_listing(app_state: AppState) -> LibraryListing:
    data_directory = app_state.data_directory
    bestiaries = [
        await summarize_bestiary(app_state, file)
        for file in list_files(data_directory.bestiaries, SHEET_FILE_SUFFIXES)
    ]
    return await run_in_threadpool(
        lambda: LibraryListing(
            fights=list_fight_items(data_directory),
            encounters=list_draft_items(data_directory, "encounters"),
            parties=list_draft_items(data_directory, "parties"),
            bestiaries=bestiaries,
            samples=list_sample_items(data_directory),
            deleted=[
                summarize_deleted_file(data_directory, deleted)
                for deleted in data_directory.list_deleted_files()
            ],
        )
    )
