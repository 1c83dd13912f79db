"""Matches an imported character's features, spells and armor with those of the library."""

from collections.abc import Iterator
from typing import Any

from fracas.contract.character_block import CharacterItem
from fracas.features.definitions import FeatureDefinition, get_name_key
from fracas.features.expansion import CLASS_KEYWORD, SheetExpansion
from fracas.features.library import find_definition
from fracas.features.selection import ChoiceSlot, FeatureSelection
from fracas.rules.nimble.library.heroes import LIBRARY

# Foundry has a feature for each of these choices or tables, besides the features that they give.
HEADING_KEYS = frozenset(
    map(
        get_name_key,
        (
            *("A People Person", "Combat Tactics", "Commander's Orders", "Direbeast Form"),
            *("Gift from the Master", "Lyrical Weaponry", "Martial Arts Ability", "Sacred Decree"),
            *("Sacred Graces", "Savage Arsenal", "Spellshaper", "The Pact is Sealed"),
            *("Underhanded Abilities", "Weapon Mastery"),
        ),
    )
)
# The option for a character who wears nothing of that kind.
EMPTY_OPTIONS_BY_KIND = {"armor": "No Armor", "shield": "No Shield"}


class PickMatcher:
    """Builds the `features` and `spells` of `sheet`, which has a `class` and a `level`."""

    def __init__(self, sheet: dict[str, Any]) -> None:
        self.sheet = sheet
        self.names: list[str] = []
        self.class_features = self.select_features().list_class_features()

    def expand_sheet(self) -> SheetExpansion:
        return SheetExpansion(LIBRARY, {**self.sheet, "features": [CLASS_KEYWORD, *self.names]})

    def select_features(self) -> FeatureSelection:
        selection = self.expand_sheet().selection
        assert selection is not None
        return selection

    def iter_prerequisites(self, feature: FeatureDefinition) -> Iterator[str]:
        """Yield the names of the features that contain `feature`, or that it requires."""
        for other in self.class_features:
            is_ancestor = any(child is feature for child in other.iter_descendants())
            if is_ancestor or other.name in feature.requires:
                yield from self.iter_prerequisites(other)
                yield other.name

    def add_features(self, items: list[CharacterItem]) -> list[CharacterItem]:
        """Pick the features in `items`, and return those that the hero does not get."""
        features = [find_definition(item.name, self.class_features) for item in items]
        for feature in filter(None, features):
            names = [*self.iter_prerequisites(feature), feature.name]
            self.names += [name for name in names if feature.repeatable or name not in self.names]
        selection = self.select_features()
        self.retain_picks(selection)
        return [
            item
            for item in items
            if get_name_key(item.name) not in selection.owned_keys | HEADING_KEYS
        ]

    def retain_picks(self, selection: FeatureSelection) -> None:
        """Remove the names that are rejected, or that the class has without a choice."""
        self.names = [
            slot.pick.name
            for slot in selection.slots
            if slot.pick and slot.request_index is not None
        ]

    def list_open_slots(self) -> list[ChoiceSlot]:
        return [slot for slot in self.select_features().slots if slot.request_index is None]

    def add_spells(self, items: list[CharacterItem]) -> list[CharacterItem]:
        """Pick the schools and spells that `items` imply, and return the spells not given."""
        all_spells = LIBRARY.load_spells(int(self.sheet["level"]))
        spells = [find_definition(item.name, all_spells) for item in items]
        known_names = {spell.name for spell in spells if spell and spell.combat}

        def count_known_spells(option: FeatureDefinition) -> int:
            given_spells = LIBRARY.load_spells(1, option.schools) if option.schools else [option]
            return sum(
                spell.rank is not None and spell.name in known_names for spell in given_spells
            )

        for slot in self.list_open_slots():
            options = [option for option in slot.options if option.name not in self.names]
            options.sort(key=lambda option: (count_known_spells(option), option.rank or 0))
            if options and count_known_spells(options[-1]):
                self.names.append(options[-1].name)
        expansion = self.expand_sheet()
        granted_names = {spell.name for spell in expansion.spells}
        unmatched_items = []
        for item, spell in zip(items, spells, strict=True):
            rank_limit = expansion.max_rank
            if spell is None or (rank_limit is not None and (spell.rank or 0) > rank_limit):
                unmatched_items.append(item)
            elif spell.combat and spell.name not in granted_names:
                granted_names.add(spell.name)
                self.sheet.setdefault("spells", []).append(spell.name)
        return unmatched_items

    def add_gear_option(self, name: str) -> bool:
        """Pick the armor or shield `name`, and return whether the class is offered it."""
        for slot in self.list_open_slots():
            if option := find_definition(name, slot.options):
                self.names.append(option.name)
                return True
        return False

    def list_defaulted_picks(self) -> list[str]:
        """Return the combat options that the character has not chosen, but gets by default."""
        return [slot.pick.name for slot in self.list_open_slots() if slot.pick and slot.pick.combat]
