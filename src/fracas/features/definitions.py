"""The models of library files. docs/extending.md describes the format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, Literal

from pydantic import Field

from fracas.sheets.fields import Few, Flag, FreeText, Many, Name, Sheet, normalize_keyword

FeatureStatus = Literal["played", "approximate", "not played", "non-combat"]
LEVEL_TABLE_KEY = "by_level"
CONTAINER_FIELDS = frozenset({"features", "choices"})
# The fields by which a feature changes a sheet.
MECHANIC_FIELDS = frozenset(
    {
        *("abilities", "attacks", "pools", "values", "additions", "settings"),
        *("spells", "schools", "removes_spells"),
        *CONTAINER_FIELDS,
    }
)


def get_name_key(name: Any) -> str:
    """Return `name` without case, spaces or punctuation, which users rarely reproduce."""
    return remove_punctuation(normalize_keyword(name))


@lru_cache(maxsize=4096)
def remove_punctuation(text: str) -> str:
    return re.sub(r"\W", "", text)


def resolve_level_tables(data: Any, level: int) -> Any:
    """Return a copy of `data` with each `by_level` table replaced by its value at `level`.

    A field or a list element whose table starts above `level` is omitted.
    """
    if isinstance(data, list):
        elements = (resolve_level_tables(element, level) for element in data)
        return [element for element in elements if element is not None]
    if not isinstance(data, dict):
        return data
    if list(data) == [LEVEL_TABLE_KEY]:
        rows = {int(key): value for key, value in data[LEVEL_TABLE_KEY].items()}
        row_level = max((key for key in rows if key <= level), default=0)
        return resolve_level_tables(rows.get(row_level), level)
    resolved_fields = {key: resolve_level_tables(value, level) for key, value in data.items()}
    return {key: value for key, value in resolved_fields.items() if value is not None}


class SpellFilter(Sheet):
    """The spells that a choice offers. Without `schools`, those of every school."""

    schools: Many[Name] = ()
    min_rank: Few = 0
    max_rank: Few = 100


class ChoiceDefinition(Sheet):
    """A group of options, of which a hero picks one at each of `levels`."""

    name: Name
    levels: Many[Few]
    # In order of preference, which determines the defaults unless `defaults` is set.
    options: Many[FeatureDefinition] = ()
    # Other choices of the class, or files in lists/, whose options this choice also offers.
    sources: Many[Name] = Field((), alias="from")
    spells: SpellFilter | None = None
    # The default of each pick. A pick beyond this list has no default.
    defaults: Many[Name] | None = None
    # A sheet field that, if set, suppresses the defaults.
    unless: Name = ""


class FeatureDefinition(Sheet):
    """A sheet fragment: a class, a subclass, a feature, an option or a spell."""

    name: Name
    aliases: Many[Name] = ()
    level: Few = 1
    rank: Few | None = None
    combat: Flag = True
    note: FreeText = ""
    requires: Many[Name] = ()
    replaces: Many[Name] = ()
    repeatable: Flag = False
    # Granted only by name: never as a default, nor with the rest of a spell school.
    named_only: Flag = False
    features: Many[FeatureDefinition] = ()
    choices: Many[ChoiceDefinition] = ()
    abilities: Many[dict[str, Any]] = ()
    attacks: Many[dict[str, Any]] = ()
    pools: Many[dict[str, Any]] = ()
    values: dict[str, Any] = Field({})
    additions: dict[str, Any] = Field({}, alias="add")
    settings: dict[str, Any] = Field({}, alias="set")
    spells: Many[Name] = ()
    schools: Many[Name] = ()
    removes_spells: Many[Name] = ()
    # If True, its `spells` and `schools` are gained even above the hero's highest rank.
    ignores_rank: Flag = False

    @cached_property
    def name_keys(self) -> frozenset[str]:
        return frozenset(map(get_name_key, (self.name, *self.aliases)))

    def has_mechanics(self) -> bool:
        return bool(MECHANIC_FIELDS & self.model_fields_set)

    def is_container(self) -> bool:
        """Return whether it only groups other features, as a subclass does."""
        mechanic_fields = MECHANIC_FIELDS & self.model_fields_set
        return bool(mechanic_fields) and mechanic_fields <= CONTAINER_FIELDS and not self.note

    def get_status(self) -> FeatureStatus:
        if not self.combat:
            return "non-combat"
        if not self.has_mechanics():
            return "not played"
        return "approximate" if self.note else "played"

    def iter_descendants(self) -> Iterator[FeatureDefinition]:
        """Yield the nested features and the choices' own options, at any level and depth."""
        options = (option for choice in self.choices for option in choice.options)
        for child in (*self.features, *options):
            yield child
            yield from child.iter_descendants()
