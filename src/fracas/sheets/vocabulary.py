"""`SheetVocabulary`, and the names that an encounter's own sheets add to it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from fracas.sheets.mechanics import COMMON_MECHANICS, Mechanics
from fracas.unicode_normalization import normalize_unicode

if TYPE_CHECKING:
    from fracas.sheets.fields import Sheet

ABILITY_LIST_FIELDS = ("attacks", "abilities", "options")


@dataclass(frozen=True)
class SheetVocabulary:
    """The keywords valid in one encounter's sheets. Validators receive it as their context."""

    stats: Collection[str]
    skills: Collection[str]
    damage_types: Collection[str]
    conditions: Collection[str]
    # Conditions, the game's derived conditions, and the effects that the sheets define.
    states: Collection[str]
    names: Collection[str]
    attack_sheet: type[Sheet]
    monster_sheet: type[Sheet]
    mechanics: Mechanics = COMMON_MECHANICS
    effect_fields: Sequence[str] = ("effect",)
    # What the sheets declare: pools, tags, and the names of abilities and options.
    pools: Collection[str] = field(default_factory=dict)
    tags: Collection[str] = field(default_factory=dict)
    ability_names: Collection[str] = field(default_factory=dict)

    def extend_with_declared_names(self, data: Any) -> SheetVocabulary:
        """Return a copy with the names that the unvalidated `data` declares, at any depth."""
        names_by_category = {
            category: dict.fromkeys(getattr(self, category))
            for category in ("states", "pools", "tags", "ability_names")
        }
        for category, name in iter_declared_names(data, self.effect_fields, owner_name=None):
            if isinstance(name, str | int):
                names_by_category[category][normalize_keyword_text(str(name))] = None
        changes: dict[str, Any] = names_by_category
        return replace(self, **changes)


@lru_cache(maxsize=4096)
def normalize_keyword_text(raw_text: str) -> str:
    normalized = normalize_unicode("NFKC", raw_text)
    return " ".join(normalized.casefold().replace("_", " ").replace("’", "'").split())


def iter_declared_names(
    data: Any, effect_fields: Sequence[str], owner_name: Any
) -> Iterator[tuple[str, Any]]:
    """Yield (attribute of `SheetVocabulary`, raw name). An unnamed effect takes `owner_name`."""
    if isinstance(data, list | tuple):
        for element in data:
            yield from iter_declared_names(element, effect_fields, owner_name)
    if not isinstance(data, Mapping) or "tracing" in data:
        return
    owner_name = data.get("name") or owner_name
    for key, value in data.items():
        if key == "tags":
            tags = value.split(",") if isinstance(value, str) else value
            yield from (("tags", tag) for tag in (tags if isinstance(tags, list | tuple) else ()))
        elif isinstance(value, Mapping | list | tuple):
            for element in [value] if isinstance(value, Mapping) else value:
                if not isinstance(element, Mapping):
                    continue
                if key in effect_fields or key == "zone":
                    yield "states", element.get("name") or owner_name
                    yield "states", element.get("group")
                elif key == "pools" or key in ABILITY_LIST_FIELDS:
                    yield "pools" if key == "pools" else "ability_names", element.get("name")
            yield from iter_declared_names(value, effect_fields, owner_name)
