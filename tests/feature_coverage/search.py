"""`FeatureSearch`, which probes heroes and plays them until each ability has taken effect."""

import re
from collections import defaultdict

from feature_coverage.effect_probes import (
    EndProbe,
    PassiveEffectProbe,
    list_granted_abilities,
    list_variants,
)
from feature_coverage.random_driver import RandomDriver
from feature_coverage.sheets import build_encounter
from fracas.encounters.sheet_cache import BUILT_SHEETS
from fracas.features.merging import iter_feature_abilities
from fracas.sheets.fields import ensure_list

# A search ends as soon as everything has taken effect, so only a failing one reaches this limit.
MAX_FIGHT_COUNT = 3000


def list_played_abilities(feature):
    """Return the fields of each attack and ability of `feature` that is more than a note."""
    return [
        fields
        for _, fields in iter_feature_abilities(feature, "level")
        if fields.keys() - {"name", "note", "level"}
    ]


def normalize_option_name(label):
    return re.sub(r" \d+$", "", label.lower())


class FeatureSearch:
    """Plays fights until each label, which is "FEATURE: ABILITY", has taken effect."""

    def __init__(self, rules):
        self.rules = rules
        self.labels, self.pending_labels = set(), set()
        self.drivers = []
        # These describe the hero that `add_hero` is probing.
        self.feature_names, self.shared_option_labels, self.labels_by_ability = {}, {}, {}

    def add_hero(self, sheet, features):
        """Probe the abilities that the hero `sheet` has from `features`."""
        encounter = build_encounter(self.rules, sheet)
        # The probes modify the abilities, so no other encounter may share them.
        BUILT_SHEETS.clear()
        hero = encounter.entries[0].template
        self.feature_names, self.shared_option_labels = {}, {}
        for feature in features:
            for fields in list_played_abilities(feature):
                self.feature_names[fields["name"].lower()] = feature.name
                options = ensure_list(fields.get("options", [])) if "modifies" in fields else []
                for name in (option["name"].lower() for option in options):
                    self.shared_option_labels[name] = f"{feature.name}: option {name}"
        # An option that modifies no ability stays pending.
        self.register_labels(set(self.shared_option_labels.values()))
        self.labels_by_ability = defaultdict(set)
        hero_labels = set()
        for ability in (*hero.attacks, *hero.abilities):
            feature_name = self.feature_names.get(ability.name.lower())
            hero_labels |= self.probe_ability(ability, feature_name)
        driver = RandomDriver(encounter, self.labels_by_ability, self.pending_labels)
        self.drivers.append((driver, hero_labels))

    def register_labels(self, labels):
        self.pending_labels |= labels - self.labels
        self.labels |= labels

    def probe_ability(self, ability, feature_name):
        """Probe `ability`, its options and what it grants, and return their labels."""
        if ability.is_modifier or ability in self.labels_by_ability:
            return self.labels_by_ability[ability]
        label = f"{feature_name}: {ability.name}"
        for variant in list_variants(ability):
            labels = {label} if feature_name else set()
            for name in map(normalize_option_name, variant.option_labels):
                if name in self.shared_option_labels:
                    labels.add(self.shared_option_labels[name])
                elif feature_name:
                    labels.add(f"{label}, option {name}")
            if variant.is_passive:
                labels = self.probe_passive_effects(variant, label) if feature_name else set()
            elif labels:
                self.register_labels(labels)
                if not self.pending_labels.isdisjoint(labels):
                    EndProbe(variant, labels, self.pending_labels)
            self.labels_by_ability[variant] |= labels
            for granted_ability in list_granted_abilities(variant):
                self.labels_by_ability[variant] |= self.probe_ability(granted_ability, feature_name)
            for step in variant.list_nested_abilities()[1:]:
                for granted_ability in list_granted_abilities(step):
                    self.labels_by_ability[step] |= self.labels_by_ability[granted_ability]
            self.labels_by_ability[ability] |= self.labels_by_ability[variant]
        return self.labels_by_ability[ability]

    def probe_passive_effects(self, ability, label):
        labels = [f"{label}, effect {number}" for number in range(1, len(ability.effects) + 1)]
        self.register_labels(set(labels))
        for effect, effect_label in zip(ability.effects, labels, strict=True):
            PassiveEffectProbe(effect, effect_label, self.pending_labels)
        return set(labels)

    def run_fights(self, max_fight_count=MAX_FIGHT_COUNT):
        """Return the sorted labels that never take effect."""
        for seed in range(max_fight_count):
            for driver, hero_labels in self.drivers:
                if not self.pending_labels.isdisjoint(hero_labels):
                    driver.run_fight(seed)
        return sorted(self.pending_labels)
