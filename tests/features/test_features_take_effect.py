"""Every shipped feature and spell that is played takes effect in a generated fight.

An ability, an option or a granted ability must change the state of a fight, or a roll. A passive
effect must apply when a rule consults it. A feature with none of these must change the built hero.
"""

from copy import copy

import pytest
from feature_coverage.hero_comparison import does_feature_change_hero, needs_comparison
from feature_coverage.search import FeatureSearch
from feature_coverage.sheets import (
    ATTACK_FIELDS,
    CASTER_FIELDS,
    LIBRARY,
    expand_hero,
    is_played,
    list_class_heroes,
    list_shared_options,
)

from fracas.features.definitions import FeatureDefinition
from fracas.rules import find_game

CLASS_IDS = LIBRARY.list_class_ids()
SPELLS_PER_CASTER = 30


def list_class_features(hero):
    shared_options = list_shared_options()
    return [feature for feature in hero.features if feature not in shared_options]


def create_class_search(class_id):
    search = FeatureSearch("nimble")
    for hero in list_class_heroes(class_id):
        class_spells = [spell for spell in hero.spells if spell.named_only]
        search.add_hero(hero.sheet, list_class_features(hero) + class_spells)
    return search


def create_spell_search(rules):
    search = FeatureSearch(rules)
    spells = list(filter(is_played, find_game(rules).library.load_spells(20)))
    if rules == "nimble":
        heroes = [hero for class_id in CLASS_IDS for hero in list_class_heroes(class_id)]
        class_spell_names = {
            spell.name for hero in heroes for spell in hero.spells if spell.named_only
        }
        spells = [spell for spell in spells if spell.name not in class_spell_names]
    weapon = {"name": "Club", "damage": "1d4", **ATTACK_FIELDS[rules]}
    for start in range(0, len(spells), SPELLS_PER_CASTER):
        own_spells = spells[start : start + SPELLS_PER_CASTER]
        names = [spell.name for spell in own_spells]
        search.add_hero({**CASTER_FIELDS[rules], "spells": names, "attacks": [weapon]}, own_spells)
    return search


def create_hero_with_features(features):
    """Return a level 2 Oathsworn, who has mana and a shield, with `features` added."""
    hero = copy(expand_hero("oathsworn", 2, ["class", "No Armor"]))
    hero.features = [*hero.features, *features]
    return hero


def create_feature_search(features):
    hero, search = create_hero_with_features(features), FeatureSearch("nimble")
    sheet = {**hero.sheet, **hero.build_fields(), "hp": 60, "mana": 20}
    del sheet["features"]
    search.add_hero(sheet, features)
    return search


@pytest.mark.parametrize("class_id", CLASS_IDS)
def test_every_class_ability_takes_effect(class_id):
    search = create_class_search(class_id)
    assert search.labels
    assert search.run_fights() == []


@pytest.mark.parametrize("rules", CASTER_FIELDS)
def test_every_spell_takes_effect(rules):
    search = create_spell_search(rules)
    assert search.labels
    assert search.run_fights() == []


def test_every_weapon_and_boon_takes_effect():
    search = create_feature_search(list_shared_options())
    assert search.labels
    assert search.run_fights() == []


@pytest.mark.parametrize("class_id", CLASS_IDS)
def test_every_class_feature_without_an_ability_changes_the_hero(class_id):
    results = {}
    for hero in reversed(list_class_heroes(class_id)):
        for feature in filter(is_played, list_class_features(hero)):
            if needs_comparison(feature) and not results.get(feature.name):
                results[feature.name] = does_feature_change_hero(hero, feature)
    assert [name for name, has_effect in results.items() if not has_effect] == []


def test_every_armor_and_boon_without_an_ability_changes_the_hero():
    ineffective_names = [
        option.name
        for option in filter(needs_comparison, list_shared_options())
        if not does_feature_change_hero(create_hero_with_features([option]), option)
    ]
    assert ineffective_names == []


@pytest.mark.parametrize(
    "ability",
    [
        {"when": "hit", "if": "round < 0", "damage": "1d6"},
        {"when": "about to take damage", "set_amount": "amount"},
        {"when": "always", "effect": {"if": "round < 0", "advantage": "attack"}},
        {"target": "self", "gain": {"actions": "0 * round"}},
        {"modifies": "ranged and weapon", "options": {"name": "Aimed", "change": {"cost": 2}}},
    ],
)
def test_search_reports_an_ability_that_does_nothing(ability):
    feature = FeatureDefinition.model_validate({"name": "Inert", "abilities": [ability]})
    assert len(create_feature_search([feature]).run_fights(max_fight_count=10)) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"values": {"unused": 1}},
        {"add": {"speed": 0}, "note": "It adds nothing."},
        {"abilities": [{"modifies": "ranged and weapon", "change": {"damage": "OLD + 1"}}]},
    ],
)
def test_comparison_reports_a_feature_that_changes_nothing(fields):
    feature = FeatureDefinition.model_validate({"name": "Inert", **fields})
    assert not does_feature_change_hero(create_hero_with_features([feature]), feature)
