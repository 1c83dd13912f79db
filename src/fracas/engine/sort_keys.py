"""Sort keys that pack a score and a fighter id into one i64, which compiled code sorts fastest."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.engine.fighter import Fighter

# Enough bits for MAX_COMBATANT_COUNT ids.
ID_BITS: Final = 10
MAX_SORT_KEY: Final = 1 << 62


def build_sort_key(fighter: Fighter, score: i64) -> i64:
    """Return a key that sorts by descending `score`, then by ascending fighter id."""
    return (-score << ID_BITS) + fighter.id


def extract_fighter_id(sort_key: i64) -> i64:
    return sort_key & ((1 << ID_BITS) - 1)


def have_equal_scores(first_key: i64, second_key: i64) -> bool:
    return first_key >> ID_BITS == second_key >> ID_BITS


def insert_sort_key(sort_keys: vec[i64], sort_key: i64) -> None:
    """Insert `sort_key` in the ascending `sort_keys`, and drop the greatest key."""
    index = len(sort_keys) - 1
    if sort_key < sort_keys[index]:
        while index > 0 and sort_keys[index - 1] > sort_key:
            sort_keys[index] = sort_keys[index - 1]
            index -= 1
        sort_keys[index] = sort_key


def shellsort_keys(sort_keys: vec[i64], start: i64, end: i64) -> None:
    """Shellsort `sort_keys[start:end]` in place. `sorted` would box every element."""
    gap: i64 = 1
    while gap * 12 < end - start:
        gap = gap * 3 + 1
    while gap:
        for index in range(start + gap, end):
            sort_key, slot = sort_keys[index], index
            while slot >= start + gap and sort_keys[slot - gap] > sort_key:
                sort_keys[slot] = sort_keys[slot - gap]
                slot -= gap
            sort_keys[slot] = sort_key
        gap //= 3
