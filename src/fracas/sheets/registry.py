"""The registry of creatures, abilities and effects, under the keys that saved fights refer to."""

from collections.abc import Iterable, Mapping
from typing import Any

from fracas.engine.ability import Ability
from fracas.engine.effect import Effect
from fracas.engine.fighter import Fighter
from fracas.errors import BadInput

# A spell and its summons are built once per level, so nested summons grow exponentially.
MAX_DEFINITION_COUNT = 20_000


class DefinitionRegistry:
    """The definitions built from one encounter's sheets, and the game's own, by key."""

    def __init__(
        self, conditions: Mapping[str, Effect], built_ins: Iterable[Ability | Effect]
    ) -> None:
        self.conditions = conditions
        self.definitions: dict[str, object] = {}
        # The sheet of each creature, by its key.
        self.sheets: dict[str, Any] = {}
        for definition in (*conditions.values(), *built_ins):
            self.definitions[definition.key] = definition
            if isinstance(definition, Ability):
                for variant in definition.variants.values():
                    self.definitions[variant.key] = variant

    def register_definition(self, key: str, definition: Fighter | Ability | Effect) -> None:
        if len(self.definitions) >= MAX_DEFINITION_COUNT:
            raise BadInput(
                f"a fight's sheets can define at most {MAX_DEFINITION_COUNT:,} creatures, effects "
                "and abilities, counting each variant and spell level"
            )
        definition.key = key
        self.definitions[key] = definition

    def merge_registry(self, other: "DefinitionRegistry") -> None:
        """Add the sheets of `other`, and their definitions."""
        for key, definition in other.definitions.items():
            if key not in self.definitions:
                assert isinstance(definition, Fighter | Ability | Effect)
                self.register_definition(key, definition)
        self.sheets |= other.sheets
