"""Redirects the sheet fields that name a creature, such as `goes_for`, to a renamed hero."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from fracas.contract.game import Game
from fracas.encounters.encounter import ROSTER_FIELDS
from fracas.encounters.fighter_labels import generate_fighter_labels
from fracas.encounters.party import get_declared_name, get_original_name
from fracas.sheets.fields import ensure_list, normalize_keyword


def normalize_reference_name(name: str) -> str:
    return normalize_keyword(name).removeprefix("the ")


def replace_original_hero_names(data: dict[str, Any], game: Game) -> None:
    """Replace references to a hero's original name in `data`, unless a creature has that name."""
    heroes, monsters = (list(ensure_list(data.get(key) or [])) for key in ROSTER_FIELDS)
    if all(get_original_name(hero) in ("", get_declared_name(hero)) for hero in heroes):
        return
    sheets, new_names = heroes + monsters, {}
    labels = generate_fighter_labels(sheets)
    for hero, hero_labels in zip(heroes, labels, strict=False):
        if original_name := get_original_name(hero):
            is_group = len(hero_labels) > 1
            new_names[original_name] = get_declared_name(hero) if is_group else hero_labels[0]
            for number, label in enumerate(hero_labels if is_group else [], start=1):
                new_names[f"{original_name} {number}"] = label
    current_names = [*map(get_declared_name, sheets), *(name for row in labels for name in row)]
    replace_name_references(data, game, new_names, current_names)


def replace_name_references(
    data: dict[str, Any], game: Game, new_names: Mapping[str, str], kept_names: Sequence[str]
) -> None:
    """Apply `new_names` to the references in the encounter `data`, except to `kept_names`."""
    kept_keys = set(map(normalize_reference_name, kept_names))
    names_by_key = {
        key: new_name
        for name, new_name in new_names.items()
        if (key := normalize_reference_name(name)) not in kept_keys
    }
    patterns = game.hero_sheet.name_patterns | game.monster_sheet.name_patterns
    for key in (key for key in ROSTER_FIELDS if key in data and names_by_key):
        replace_names_in_value(data[key], None, patterns, names_by_key)


def replace_names_in_value(
    value: Any, pattern: str | None, patterns: Mapping[str, str], names_by_key: Mapping[str, str]
) -> Any:
    """Return `value`, whose field has `pattern`. Containers are changed in place."""
    if isinstance(value, str) and pattern:
        return re.sub(
            pattern, partial(replace_matched_name, names_by_key), value, flags=re.IGNORECASE
        )
    if isinstance(value, dict):
        for key, child in value.items():
            value[key] = replace_names_in_value(child, patterns.get(key), patterns, names_by_key)
    elif isinstance(value, list):
        value[:] = [replace_names_in_value(item, pattern, patterns, names_by_key) for item in value]
    return value


def replace_matched_name(names_by_key: Mapping[str, str], match: re.Match[str]) -> str:
    name = names_by_key.get(normalize_reference_name(match["name"]), match["name"])
    start, end = (index - match.start() for index in match.span("name"))
    return match[0][:start] + name + match[0][end:]
