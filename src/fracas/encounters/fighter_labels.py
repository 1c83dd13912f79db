"""Derives the fighters' labels from the names and counts of unvalidated sheets."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from fracas.engine.fight import MAX_COMBATANT_COUNT
from fracas.errors import BadInput
from fracas.name_matching import tokenize_name
from fracas.sheets import fields


def expand_name_shorthand(data: Any) -> Any:
    """Convert a bare name to a sheet, and return any other `data` unchanged."""
    return {"name": data} if isinstance(data, str) and ":" not in data else data


def generate_fighter_labels(sheets: list[Any]) -> list[list[str]]:
    """Return the fighter labels of each of `sheets`. Fighters that share a name are numbered.

    Hidden fighters are numbered last, so that the visible labels do not reveal them.
    """
    names_and_counts = [parse_name_and_count(expand_name_shorthand(sheet)) for sheet in sheets]
    total_count = sum(count for _, count in names_and_counts)
    if total_count > MAX_COMBATANT_COUNT:
        raise BadInput(
            f"a fight allows at most {MAX_COMBATANT_COUNT} combatants, got {total_count}"
        )
    labels: list[list[str]] = [[] for _ in sheets]
    used_keys: set[tuple[str, ...]] = set()
    last_numbers: Counter[tuple[str, ...]] = Counter()
    for is_hidden_pass in (False, True):
        indices = [
            index for index, sheet in enumerate(sheets) if is_sheet_hidden(sheet) == is_hidden_pass
        ]
        keys = {index: tuple(tokenize_name(names_and_counts[index][0])) for index in indices}
        counts_by_key = Counter(
            keys[index] for index in indices for _ in range(names_and_counts[index][1])
        )
        unique_keys = {
            key
            for key in counts_by_key
            if counts_by_key[key] == 1 and key not in used_keys and not last_numbers[key]
        }
        used_keys |= unique_keys
        for index, key in keys.items():
            name, count = names_and_counts[index]
            if key in unique_keys:
                labels[index], last_numbers[key] = [name], 1
            while len(labels[index]) < count:
                last_numbers[key] += 1
                if (*key, str(last_numbers[key])) not in used_keys:
                    used_keys.add((*key, str(last_numbers[key])))
                    labels[index].append(f"{name} {last_numbers[key]}")
    return labels


def is_sheet_hidden(sheet: Any) -> bool:
    return (
        isinstance(sheet, Mapping)
        and str(sheet.get("hidden")).strip().casefold() in fields.TRUE_KEYWORDS
    )


def parse_name_and_count(sheet: Any) -> tuple[str, int]:
    """Return (name, count) of the unvalidated `sheet`, or ("?", 1) if either is invalid."""
    try:
        name = fields.parse_name(sheet["name"])
        return name, fields.parse_integer(sheet.get("count") or 1, 1, MAX_COMBATANT_COUNT)
    except (ValueError, KeyError, TypeError):
        return "?", 1
