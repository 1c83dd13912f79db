"""Compares a built hero with the same hero without one feature."""

from copy import copy
from functools import cache

from librt.vecs import vec

from feature_coverage.search import list_played_abilities
from fracas import BadInput
from fracas.encounters.encounter import Encounter
from fracas.engine.introspection import list_assigned_attributes

# These differ whenever a feature is removed, even one that does nothing.
IGNORED_ATTRIBUTES = frozenset({"key", "usage_key", "note", "about"})
# Spells are slow to build, so they are added only while no difference is found.
MAX_SPELL_RANKS = (-1, 1, 3, 9)
ATTRIBUTES_BY_CLASS = {}


def are_structurally_equal(first, second, visited_ids):
    if first is second or (id(first), id(second)) in visited_ids:
        return True
    if type(first) is not type(second):
        return False
    if isinstance(first, int | str | set | frozenset):
        return first == second
    if isinstance(first, dict):
        first, second = list(first.items()), list(second.items())
    if isinstance(first, tuple | list | vec):
        return len(first) == len(second) and all(
            are_structurally_equal(*pair, visited_ids) for pair in zip(first, second, strict=True)
        )
    visited_ids.add((id(first), id(second)))
    if type(first) not in ATTRIBUTES_BY_CLASS:
        ATTRIBUTES_BY_CLASS[type(first)] = set(list_assigned_attributes(first)) - IGNORED_ATTRIBUTES
    return all(
        are_structurally_equal(getattr(first, name), getattr(second, name), visited_ids)
        for name in ATTRIBUTES_BY_CLASS[type(first)]
    )


def build_fighter(hero, features, max_spell_rank):
    """Return the fighter of the expansion `hero` with `features`, without modifiers and notes."""
    hero = copy(hero)
    hero.features = features
    required_names = {name for feature in hero.selection.features for name in feature.spells}
    hero.spells = [
        spell
        for spell in hero.spells
        if spell.rank <= max_spell_rank or spell.named_only or spell.name in required_names
    ]
    sheet = {**hero.sheet, **hero.build_fields(), "name": "Ayla"}
    del sheet["features"]
    sheet["abilities"] = [
        fields for fields in sheet.get("abilities", []) if fields.keys() - {"name", "note"}
    ]
    encounter = Encounter({"rules": "nimble", "heroes": [sheet], "monsters": [{"name": "Ogre"}]})
    fighter = encounter.entries[0].template
    fighter.abilities = tuple(ability for ability in fighter.abilities if not ability.is_modifier)
    return fighter


@cache
def build_complete_fighter(hero, max_spell_rank):
    return build_fighter(hero, hero.features, max_spell_rank)


def needs_comparison(feature):
    """Return whether `feature` has a permanent change to abilities, or nothing that is probed."""
    abilities = list_played_abilities(feature)
    return not abilities or any("change" in fields for fields in abilities)


def does_feature_change_hero(hero, feature):
    """Return whether `hero` differs without `feature`, or else without its changes to abilities."""
    features = list(hero.features)
    index = features.index(feature)
    if list_played_abilities(feature):
        abilities = [fields for fields in feature.abilities if "change" not in fields]
        features[index] = feature.model_copy(update={"abilities": abilities})
    else:
        del features[index]
    if hero.list_granted_spells(features) != hero.list_granted_spells(hero.features):
        return True
    for max_spell_rank in MAX_SPELL_RANKS:
        complete_fighter = build_complete_fighter(hero, max_spell_rank)
        try:
            reduced_fighter = build_fighter(hero, features, max_spell_rank)
        except BadInput:
            # Another feature reads a value or a pool that `feature` defines.
            return True
        if not are_structurally_equal(complete_fighter, reduced_fighter, set()):
            return True
    return False
