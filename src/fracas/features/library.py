"""`Library`, which loads a game's class, spell and option files on demand."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from fracas.errors import BadInput
from fracas.features.definitions import FeatureDefinition, get_name_key, resolve_level_tables


@cache
def read_library_file(path: Path) -> Any:
    # Imported lazily: PyYAML is slow to import, and a saved fight does not need it.
    import yaml

    with path.open("rb") as file:
        # As in a user's sheet, every scalar stays a string until its field converts it.
        return yaml.load(file, yaml.CBaseLoader)


@lru_cache(maxsize=512)
def load_definition(path: Path, level: int) -> FeatureDefinition:
    """Return the contents of the library file `path` for a creature of `level`."""
    try:
        return FeatureDefinition.model_validate(
            resolve_level_tables(read_library_file(path), level)
        )
    except ValidationError as error:
        raise BadInput(f"the library file {path} is invalid: {error}") from None


@cache
def index_library_files(directory: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(directory.glob("*.yaml"))}


def find_definition(
    name: Any, definitions: Iterable[FeatureDefinition]
) -> FeatureDefinition | None:
    key = get_name_key(name)
    return next((feature for feature in definitions if key in feature.name_keys), None)


@lru_cache(maxsize=64)
def index_spells(library: Library, level: int) -> dict[str, FeatureDefinition]:
    return {key: spell for spell in library.load_spells(level) for key in spell.name_keys}


class Library:
    """The files under `directory`. A game subclasses it to derive a hero's base fields."""

    max_level = 20
    # The ability field that receives a spell's `rank`.
    spell_rank_field = "level"
    # The creature field that limits the rank of its spells, if the game has one.
    max_rank_field = ""

    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def list_class_ids(self) -> list[str]:
        return list(index_library_files(self.directory / "classes"))

    def list_schools(self) -> list[str]:
        return list(index_library_files(self.directory / "spells"))

    def load_class(self, class_id: str, level: int) -> FeatureDefinition:
        return load_definition(index_library_files(self.directory / "classes")[class_id], level)

    def load_option_list(self, name: str, level: int) -> tuple[FeatureDefinition, ...]:
        return load_definition(index_library_files(self.directory / "lists")[name], level).features

    def load_spells(self, level: int, schools: Iterable[str] = ()) -> list[FeatureDefinition]:
        """Return the spells of `schools`, or of every school if it is empty."""
        paths = index_library_files(self.directory / "spells")
        return [
            spell
            for school in schools or paths
            for spell in load_definition(paths[school], level).features
        ]

    def find_spell(self, name: str, level: int = 1) -> FeatureDefinition | None:
        return index_spells(self, level).get(get_name_key(name))

    def adapt_spell(
        self, spell: FeatureDefinition, qualifiers: Sequence[str], sheet: Mapping[str, Any]
    ) -> FeatureDefinition:
        """Return `spell` as the caster `sheet` has it, or raise ValueError if it cannot cast it.

        `qualifiers` are the terms in parentheses after its name in `spells`.
        """
        if qualifiers:
            raise ValueError(f"'{spell.name}' takes no terms in parentheses in this game")
        return spell

    def derive_caster_fields(self, sheet: Mapping[str, Any]) -> dict[str, Any]:
        """Return the fields that `sheet` omits and that its `spells` need."""
        return {}

    def create_stats(self, class_id: str, level: int) -> dict[str, int]:
        """Return the default stats of a hero, before features add to them."""
        return {}

    def get_constants(self, class_id: str, level: int, stats: Mapping[str, int]) -> dict[str, int]:
        """Return the numbers that the formulas of `set` and `add` can name, in lower case."""
        return {**stats, "lvl": level}

    def derive_fields(self, class_id: str, level: int, stats: Mapping[str, int]) -> dict[str, Any]:
        """Return the other default fields of a hero with the final `stats`."""
        return {}

    def derive_attack_fields(
        self, attack: Mapping[str, Any], level: int, stats: Mapping[str, int]
    ) -> dict[str, Any]:
        """Return the default fields, which features rely on, of an `attack` on a hero's sheet."""
        return {}
