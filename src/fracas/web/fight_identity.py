"""Identifies a fight by its stored id and its file name, and finds it again after a move."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fracas.errors import Refusal
from fracas.live.storage.save_file import SAVE_FILE_SUFFIX, SaveFile


class FightReference(NamedTuple):
    """A name can be reused by another fight, and an id is shared by the copies of a file."""

    name: str
    id: str


def get_change_signature(file: Path) -> tuple[int, ...]:
    """Return values that change with `file`, even if a sync tool preserves its mtime."""
    stat_result = file.stat()
    return stat_result.st_ino, stat_result.st_size, stat_result.st_mtime_ns, stat_result.st_ctime_ns


def read_fight_id(file: Path) -> str:
    """Return the id of the fight in `file`, or "" if there is no such file."""
    if not file.is_file():
        return ""
    with SaveFile(file).open_transaction() as transaction:
        return transaction.read_fight_id()


@lru_cache(maxsize=5000)
def read_cached_fight_id(file: Path, cache_key: object) -> str:
    return read_fight_id(file)


def find_moved_fight(data_root: Path, fight_id: str) -> str | None:
    """Return the name of the only fight with `fight_id`, or None.

    Deleted files count as candidates, so that the links of a deleted fight never open its copy.
    """
    matching_files = []
    for directory_name in ("fights", "deleted"):
        for file in (data_root / directory_name).glob(f"*{SAVE_FILE_SUFFIX}"):
            with suppress(Refusal, OSError):
                if read_cached_fight_id(file, get_change_signature(file)) == fight_id:
                    matching_files.append(file)
    is_unique = len(matching_files) == 1 and matching_files[0].parent.name == "fights"
    return matching_files[0].stem if is_unique else None
