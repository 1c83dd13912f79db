"""Determines a hero's features from a class, a level and the names in `features`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from fracas.errors import format_suggestion
from fracas.features.definitions import ChoiceDefinition, FeatureDefinition, get_name_key
from fracas.features.library import Library, find_definition
from fracas.formatting import pluralize
from fracas.sheets.fields import parse_integer

# A pick can open further choices. Each pass resolves one level of that nesting.
MAX_PASS_COUNT = 8


@dataclass
class ChoiceSlot:
    """One pick of `choice`, gained at `level`. `options` excludes those with unmet conditions."""

    choice: ChoiceDefinition
    index: int
    level: int
    options: list[FeatureDefinition]
    pick: FeatureDefinition | None = None
    # The index of the name that requested `pick`, or None for a default.
    request_index: int | None = None


def get_max_rank(
    library: Library, sheet: Mapping[str, Any], features: Sequence[FeatureDefinition]
) -> int | None:
    """Return the highest spell rank that `sheet`, or else its `features`, allow, if any is set."""
    for source in (sheet, *(feature.settings for feature in reversed(features))):
        # Validation reports an invalid value.
        with suppress(KeyError, ValueError):
            return parse_integer(source[library.max_rank_field])
    return None


class FeatureSelection:
    """The `features` and choice `slots` of a hero.

    `errors` maps the index of each rejected element of `names` to the reason.
    """

    def __init__(
        self,
        library: Library,
        class_id: str,
        level: int,
        names: Sequence[str],
        sheet: Mapping[str, Any],
    ) -> None:
        self.library, self.class_id, self.level = library, class_id, level
        self.names, self.sheet = names, sheet
        self.hero_class = library.load_class(class_id, level)
        self.choices = [
            choice
            for feature in (self.hero_class, *self.hero_class.iter_descendants())
            for choice in feature.choices
        ]
        self.features: list[FeatureDefinition] = []
        self.slots: list[ChoiceSlot] = []
        # Includes replaced features, which still satisfy `requires`.
        self.owned_keys: set[str] = set()
        self.replaced_keys: set[str] = set()
        self.errors: dict[int, str] = {}

    def select_class_features(self) -> None:
        """Select the class's progression, the named options, and defaults for the other picks."""
        previous_state = None
        for _ in range(MAX_PASS_COUNT):
            picks = [slot.pick for slot in self.slots if slot.pick]
            self.grant_features([self.hero_class, *picks])
            self.slots = list(self.iter_slots())
            for request_index in range(len(self.names)):
                self.assign_request(request_index, set())
            self.fill_default_picks()
            state = (self.owned_keys, [slot.pick and slot.pick.name for slot in self.slots])
            if state == previous_state:
                break
            previous_state = state
        assigned_indices = {slot.request_index for slot in self.slots}
        for index, name in enumerate(self.names):
            # Naming a feature that the hero has anyway is redundant, and not an error.
            if index not in assigned_indices and get_name_key(name) not in self.owned_keys:
                self.errors[index] = self.describe_rejection(name)

    def select_named_features(self) -> None:
        """Select only the named features of the class, without its progression or defaults."""
        features = []
        for index, name in enumerate(self.names):
            feature = find_definition(name, self.list_class_features())
            if feature is None or feature.level > self.level:
                self.errors[index] = self.describe_rejection(name)
            elif feature.repeatable or feature not in features:
                features.append(feature)
        self.owned_keys = {key for feature in features for key in feature.name_keys}
        self.grant_features(features)

    def list_unmet_requirements(self, feature: FeatureDefinition) -> list[str]:
        return [name for name in feature.requires if get_name_key(name) not in self.owned_keys]

    def is_available(self, feature: FeatureDefinition) -> bool:
        return feature.level <= self.level and not self.list_unmet_requirements(feature)

    def iter_granted_features(self, feature: FeatureDefinition) -> Iterator[FeatureDefinition]:
        yield feature
        for child in filter(self.is_available, feature.features):
            yield from self.iter_granted_features(child)

    def grant_features(self, roots: Sequence[FeatureDefinition]) -> None:
        features = [feature for root in roots for feature in self.iter_granted_features(root)]
        self.owned_keys = {key for feature in features for key in feature.name_keys}
        self.replaced_keys = {
            get_name_key(name) for feature in features for name in feature.replaces
        }
        self.features = [
            feature for feature in features if get_name_key(feature.name) not in self.replaced_keys
        ]

    def list_options(self, choice: ChoiceDefinition) -> list[FeatureDefinition]:
        options: list[FeatureDefinition] = []
        for name in choice.sources:
            source = next((other for other in self.choices if other.name == name), None)
            options += source.options if source else self.library.load_option_list(name, self.level)
        options += choice.options
        if spell_filter := choice.spells:
            options += [
                spell
                for spell in self.library.load_spells(self.level, spell_filter.schools)
                if spell_filter.min_rank <= (spell.rank or 0) <= spell_filter.max_rank
                and spell.combat
                and not spell.named_only
            ]
        return options

    def list_class_features(self) -> list[FeatureDefinition]:
        options = [option for choice in self.choices for option in self.list_options(choice)]
        return [*self.hero_class.iter_descendants(), *options]

    def iter_slots(self) -> Iterator[ChoiceSlot]:
        max_rank = get_max_rank(self.library, self.sheet, self.features) or 0
        for choice in (choice for feature in self.features for choice in feature.choices):
            levels = [level for level in choice.levels if level <= self.level]
            if levels and get_name_key(choice.name) not in self.replaced_keys:
                options = [
                    option
                    for option in self.list_options(choice)
                    if self.is_available(option) and (option.rank or 0) <= max_rank
                ]
                for index, level in enumerate(levels):
                    yield ChoiceSlot(choice, index, level, options)

    def is_already_picked(
        self, option: FeatureDefinition, request_index: int | None = None
    ) -> bool:
        """Return whether `option` is unrepeatable and picked, other than by `request_index`."""
        return not option.repeatable and any(
            slot.pick is option and (request_index is None or slot.request_index != request_index)
            for slot in self.slots
        )

    def assign_request(self, request_index: int, visited_slot_ids: set[int]) -> bool:
        """Assign a slot to a name, by an augmenting path where choices share options."""
        candidates = [
            (slot, option)
            for slot in self.slots
            if (option := find_definition(self.names[request_index], slot.options))
            and not self.is_already_picked(option, request_index)
        ]
        for slot, option in sorted(candidates, key=lambda candidate: bool(candidate[0].pick)):
            if id(slot) in visited_slot_ids:
                continue
            visited_slot_ids.add(id(slot))
            occupant_index = slot.request_index
            if occupant_index is None or self.assign_request(occupant_index, visited_slot_ids):
                slot.pick, slot.request_index = option, request_index
                return True
        return False

    def fill_default_picks(self) -> None:
        for slot in self.slots:
            if slot.pick or self.sheet.get(slot.choice.unless) is not None:
                continue
            candidates: list[FeatureDefinition | None]
            if slot.choice.defaults is None:
                candidates = [option for option in slot.options if not option.named_only]
            else:
                names = slot.choice.defaults[slot.index : slot.index + 1]
                candidates = [find_definition(name, slot.options) for name in names]
            slot.pick = next(
                (option for option in candidates if option and not self.is_already_picked(option)),
                None,
            )

    def describe_rejection(self, name: str) -> str:
        class_features = self.list_class_features()
        feature = find_definition(name, class_features)
        if feature is None:
            return self.describe_unknown_name(name, class_features)
        choices = [choice for choice in self.choices if feature in self.list_options(choice)]
        ancestors = [
            other
            for other in self.hero_class.iter_descendants()
            if feature in other.iter_descendants()
        ]
        min_level = max(
            min((min(choice.levels) for choice in choices), default=1),
            *(other.level for other in (feature, *ancestors)),
        )
        if min_level > self.level:
            return f"'{feature.name}' requires level {min_level}, but 'level' is {self.level}"
        unmet_names = self.list_unmet_requirements(feature) or [
            other.name for other in ancestors if get_name_key(other.name) not in self.owned_keys
        ]
        if unmet_names:
            return f"'{feature.name}' requires '{unmet_names[0]}'; add that to 'features'"
        if slots := [slot for slot in self.slots if feature in slot.options]:
            choice_names = " and ".join(dict.fromkeys(slot.choice.name for slot in slots))
            pick_names = ", ".join(slot.pick.name for slot in slots if slot.pick)
            return (
                f"'{feature.name}' is one pick too many: level {self.level} has "
                f"{pluralize(len(slots), 'pick')} of {choice_names} ({pick_names})"
            )
        return self.describe_closed_choice(feature, choices)

    def describe_closed_choice(
        self, option: FeatureDefinition, choices: Sequence[ChoiceDefinition]
    ) -> str:
        """Explain why no open slot offers `option`, which `choices` list."""
        for choice in choices:
            if any(slot.choice is choice for slot in self.slots):
                rank_text = f"{self.library.spell_rank_field} {option.rank}"
                return f"'{option.name}' is a {rank_text} spell, too high for level {self.level}"
            for feature in self.features:
                if choice.name in feature.replaces:
                    return f"'{option.name}' is a pick of {choice.name}, removed by {feature.name}"
        owners = [
            feature.name
            for feature in self.hero_class.iter_descendants()
            if any(choice in feature.choices for choice in choices)
        ]
        return f"'{option.name}' requires '{owners[0]}', which this hero does not have"

    def describe_unknown_name(self, name: str, class_features: list[FeatureDefinition]) -> str:
        for class_id in self.library.list_class_ids():
            other_class = self.library.load_class(class_id, self.level)
            if feature := find_definition(name, other_class.iter_descendants()):
                return f"'{feature.name}' belongs to the class {class_id}, not {self.class_id}"
        if spell := find_definition(name, self.library.load_spells(self.level)):
            return f"'{spell.name}' is a spell; list it under 'spells'"
        known_names = [
            name for feature in class_features for name in (feature.name, *feature.aliases)
        ]
        hint = format_suggestion(name, ["class", *known_names])
        return f"unknown feature '{name[:80]}' for the class {self.class_id}{hint}"
