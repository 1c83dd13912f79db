"""Builds an ability with its variants: one for each option, upcast level and game variant."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fracas.engine.ability import Ability
from fracas.sheets import ability_changes
from fracas.sheets.registry import DefinitionRegistry

if TYPE_CHECKING:
    from fracas.sheets.ability import AbilitySheet

# Each change validates and builds the whole ability again.
MAX_MODIFIER_COUNT = 30


class VariantBuilder:
    """`owner` is the sheet of the abilities' user."""

    def __init__(self, registry: DefinitionRegistry, owner: Any, is_listed_as_attack: bool) -> None:
        self.registry = registry
        self.owner = owner
        self.is_listed_as_attack = is_listed_as_attack

    def build_ability(self, sheet: AbilitySheet, key: str) -> Ability:
        sheet = sheet.fill_defaults(self.owner, self.is_listed_as_attack)
        ability = self.build_variant(sheet, key)
        options = [] if sheet.modifies else list(sheet.options)
        for modifier in self.list_modifiers(sheet, ability):
            sheet.inherit_scope(modifier)
            options += modifier.options if sheet.spell or not sheet.when else ()
            if modifier.change:
                sheet, ability = self.apply_changes(sheet, ability, [modifier.change], key)
        sheets_by_labels: dict[tuple[str, ...], AbilitySheet] = {(): sheet}
        for labels, changes in ability_changes.list_option_combinations(options, sheet.name):
            label = " and ".join(labels)
            option_sheet, variant = self.apply_changes(sheet, ability, changes, f"{key}/{label}")
            sheets_by_labels[labels], variant.option_labels = option_sheet, labels
            if not option_sheet.is_never_usable():
                ability.variants[label] = variant
        for labels, option_sheet in sheets_by_labels.items():
            self.add_game_variants(ability, option_sheet, labels, key)
        if ability.requires_confirmation:
            ability.trigger_variants = {
                label: variant
                for label, variant in ability.variants.items()
                if options or variant.mana > ability.mana or variant.level > ability.level
            }
        return ability

    def build_variant(self, sheet: AbilitySheet, key: str) -> Ability:
        return sheet.build_variant(self.registry, self.owner, key, self.is_listed_as_attack)

    def list_modifiers(self, sheet: AbilitySheet, ability: Ability) -> list[AbilitySheet]:
        """Return the owner's abilities whose `modifies` matches `ability`."""
        modifiers = [other for other in self.owner.abilities if other.modifies]
        if sheet.modifies or not modifiers:
            return []
        matches = ability_changes.list_matching_modifiers(ability, modifiers)
        if len(matches) > MAX_MODIFIER_COUNT:
            raise ValueError(
                f"at most {MAX_MODIFIER_COUNT} abilities can have a 'modifies' that matches "
                f"{sheet.name}, got {len(matches)}"
            )
        return matches

    def apply_changes(
        self, sheet: AbilitySheet, ability: Ability, changes: Sequence[Mapping[str, Any]], key: str
    ) -> tuple[AbilitySheet, Ability]:
        """Apply `changes` in order to `sheet`, from which `ability` was built."""
        for change in changes:
            sheet = ability_changes.apply_change(sheet, ability, change)
            sheet = sheet.fill_defaults(self.owner, self.is_listed_as_attack)
            ability = self.build_variant(sheet, key)
        return sheet, ability

    def add_game_variants(
        self, ability: Ability, sheet: AbilitySheet, option_labels: tuple[str, ...], key: str
    ) -> None:
        """Add the game's variants of `sheet`, which has the options `option_labels` applied."""
        variant_sheets = sheet.create_variants(self.owner, self.is_listed_as_attack)
        for game_label, variant_sheet in variant_sheets.items():
            label = f"{' and '.join(option_labels)} {game_label}".strip()
            variant = ability.variants[label] = self.build_variant(variant_sheet, f"{key}/{label}")
            variant.option_labels = option_labels
            variant.game_label = game_label
            variant.is_distinct_variant = sheet.gains_from_upcast()
