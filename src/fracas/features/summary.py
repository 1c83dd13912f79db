"""What the library gives one sheet, as plain data for the builder and the command line."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fracas.errors import BadInput
from fracas.features.definitions import FeatureDefinition, FeatureStatus
from fracas.features.expansion import CLASS_KEYWORD, SheetExpansion
from fracas.features.library import Library, find_definition
from fracas.features.merging import get_definition_name_key
from fracas.features.selection import ChoiceSlot, FeatureSelection
from fracas.sheets.fields import ensure_list


@dataclass(frozen=True)
class FeatureSummary:
    name: str
    status: FeatureStatus
    note: str

    @classmethod
    def from_definition(cls, feature: FeatureDefinition) -> FeatureSummary:
        return cls(feature.name, feature.get_status(), feature.note)


@dataclass(frozen=True)
class SlotSummary:
    """One pick of a choice. `options` has `pick`, and those that no other slot has picked."""

    choice: str
    level: int
    pick: str
    is_default: bool
    options: list[FeatureSummary]


@dataclass(frozen=True)
class ExpansionSummary:
    # The scalar fields and the attacks that the library supplies.
    fields: dict[str, Any]
    slots: list[SlotSummary]
    # Without those that an ability on the sheet replaces.
    features: list[FeatureSummary]
    spells: list[FeatureSummary]
    # The sheet's `features` without the rejected names, or None if there are none.
    valid_features: list[str] | None


def summarize_slot(selection: FeatureSelection, slot: ChoiceSlot) -> SlotSummary:
    options = [
        FeatureSummary.from_definition(option)
        for option in slot.options
        if option is slot.pick or not selection.is_already_picked(option)
    ]
    pick_name = slot.pick.name if slot.pick else ""
    return SlotSummary(slot.choice.name, slot.level, pick_name, slot.request_index is None, options)


def summarize_expansion(expansion: SheetExpansion) -> ExpansionSummary:
    selection, sheet = expansion.selection, expansion.sheet
    own_keys = {
        get_definition_name_key(data)
        for key in ("attacks", "abilities")
        for data in ensure_list(sheet.get(key) or [])
    }

    def summarize_features(features: list[FeatureDefinition]) -> list[FeatureSummary]:
        return [
            FeatureSummary.from_definition(feature)
            for feature in {feature.name: feature for feature in features}.values()
            if own_keys.isdisjoint(feature.name_keys) and not feature.is_container()
        ]

    return ExpansionSummary(
        fields={
            key: value
            for key, value in expansion.build_fields().items()
            if key == "attacks" or not isinstance(value, list | dict)
        },
        slots=[summarize_slot(selection, slot) for slot in selection.slots] if selection else [],
        features=summarize_features(expansion.features),
        spells=summarize_features(expansion.spells),
        valid_features=list_valid_features(expansion) if selection and selection.errors else None,
    )


def list_valid_features(expansion: SheetExpansion) -> list[str]:
    assert expansion.selection is not None
    names, errors = expansion.selection.names, expansion.selection.errors
    valid_names = [name for index, name in enumerate(names) if index not in errors]
    return [CLASS_KEYWORD] * expansion.has_whole_class + valid_names


def change_pick(
    library: Library, sheet: Mapping[str, Any], slot_index: int, option_name: str
) -> list[str]:
    """Return the `features` of `sheet` with `option_name`, or else the default, in one slot.

    Picks that depended on the former option are removed.
    """
    selection = SheetExpansion(library, sheet, ["features"]).selection
    if selection is None or not 0 <= slot_index < len(selection.slots):
        raise BadInput(f"the sheet has no choice with the index {slot_index}")
    changed_slot = selection.slots[slot_index]
    option = find_definition(option_name, changed_slot.options)
    if option_name and option is None:
        raise BadInput(f"'{option_name[:80]}' is not an option of {changed_slot.choice.name}")
    names = []
    for index, slot in enumerate(selection.slots):
        # Name the defaults that would otherwise shift, or whose slot the new name would take.
        is_pinned = option is not None and (
            slot.choice is changed_slot.choice or (index < slot_index and option in slot.options)
        )
        if slot is changed_slot:
            names += [option.name] if option else []
        elif slot.pick and (slot.request_index is not None or is_pinned):
            names.append(slot.pick.name)
    changed_sheet = {**sheet, "features": [CLASS_KEYWORD, *names]}
    return list_valid_features(SheetExpansion(library, changed_sheet, ["features"]))
