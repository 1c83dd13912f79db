"""Every feature and spell of the shipped libraries expands to a valid sheet."""

import pytest

from fracas.encounters.encounter import Encounter
from fracas.features.definitions import get_name_key
from fracas.features.expansion import SheetExpansion
from fracas.rules import find_game
from fracas.rules.nimble.tables import WEAPON_TAGS, WEAPONS

LIBRARY = find_game("nimble").library
CLASS_IDS = LIBRARY.list_class_ids()
MONSTER = {"name": "Ogre", "hp": 30, "attacks": [{"name": "Club", "damage": "1d8"}]}


def build_hero_encounter(rules="nimble", **sheet):
    return Encounter({"rules": rules, "heroes": [{"name": "Ayla", **sheet}], "monsters": [MONSTER]})


def select_features(class_id, level, names):
    sheet = {"class": class_id, "level": level, "features": ["class", *names]}
    return SheetExpansion(LIBRARY, sheet).selection


def iter_option_combinations(class_id, level):
    """Yield lists of names that together pick every option of the class, spells and gear aside."""
    pending, seen_names = [[]], set()
    while pending:
        names = pending.pop()
        selection = select_features(class_id, level, names)
        # An option and its requirement can need more picks than the level has.
        if selection.errors and level < LIBRARY.max_level:
            continue
        yield names
        for slot in selection.slots:
            for option in slot.options:
                if option in slot.choice.options and option.name not in seen_names:
                    seen_names.add(option.name)
                    new_names = [name for name in option.requires if name not in names]
                    pending.append([*names, *new_names, option.name])


def test_library_has_11_classes_and_26_subclasses():
    subclass_choices = [LIBRARY.load_class(class_id, 20).choices[0] for class_id in CLASS_IDS]
    assert len(CLASS_IDS) == 11
    assert sum(len(choice.options) for choice in subclass_choices) == 26


@pytest.mark.parametrize("class_id", CLASS_IDS)
def test_default_hero_can_be_simulated_at_every_level(class_id):
    for level in range(1, 21):
        encounter = build_hero_encounter(**{"class": class_id}, level=level, features="class")
        assert encounter.list_simulation_errors() == []
        assert encounter.entries[0].template.attacks


@pytest.mark.parametrize("class_id", CLASS_IDS)
@pytest.mark.parametrize("level", [5, 20])
def test_every_option_is_valid(class_id, level):
    for names in iter_option_combinations(class_id, level):
        try:
            build_hero_encounter(**{"class": class_id}, level=level, features=["class", *names])
        except Exception as error:
            pytest.fail(f"features {names}: {error}")


@pytest.mark.parametrize("class_id", CLASS_IDS)
def test_references_between_definitions_resolve(class_id):
    spell_names = {spell.name for spell in LIBRARY.load_spells(20)}
    for level in (1, 5, 10, 16, 20):
        hero_class = LIBRARY.load_class(class_id, level)
        features = [hero_class, *hero_class.iter_descendants()]
        choices = [choice for feature in features for choice in feature.choices]
        keys = {get_name_key(definition.name) for definition in (*features, *choices)}
        for feature in features:
            assert set(map(get_name_key, (*feature.requires, *feature.replaces))) <= keys
            assert {*feature.spells, *feature.removes_spells} <= spell_names
            assert set(feature.schools) <= set(LIBRARY.list_schools())
        for slot in select_features(class_id, level, []).slots:
            if slot.index < len(slot.choice.defaults or ()):
                assert slot.pick.name == slot.choice.defaults[slot.index]


@pytest.mark.parametrize(
    ("rules", "caster_fields"),
    [("nimble", {"tier": 9, "mana": 60, "level": 20}), ("passes", {"slots": [1] * 9, "dc": 15})],
)
def test_every_spell_is_valid_by_itself(rules, caster_fields):
    for spell in find_game(rules).library.load_spells(20):
        try:
            build_hero_encounter(rules, spells=[spell.name], **caster_fields)
        except Exception as error:
            pytest.fail(f"spell {spell.name}: {error}")


@pytest.mark.parametrize(
    ("names", "expected_armor", "expected_values"),
    [
        (["Rusty Mail", "Iron Shield"], 6 + 2 + 4, {"body_armor": 6, "shield": 4}),
        (["No Armor", "No Shield"], 3, {"body_armor": 0, "shield": 0}),
    ],
)
def test_armor_is_that_of_the_gear(names, expected_armor, expected_values):
    encounter = build_hero_encounter(**{"class": "shepherd"}, dex=3, features=["class", *names])
    sheet = encounter.entries[0].sheet
    assert sheet.armor == expected_armor
    assert sheet.values.items() >= expected_values.items()


def test_weapons_match_the_name_shorthand_and_have_only_known_tags():
    weapons = {weapon.name.lower(): weapon for weapon in LIBRARY.load_option_list("weapons", 1)}
    tags = {tag for weapon in weapons.values() for tag in weapon.attacks[0]["tags"]}
    assert tags == set(WEAPON_TAGS)
    for name, (dice, stat, range_in_spaces) in WEAPONS.items():
        attack = weapons[name].attacks[0]
        assert attack["damage"] == f"{dice}+{stat.upper()}"
        assert int(attack.get("range", 0)) == range_in_spaces
