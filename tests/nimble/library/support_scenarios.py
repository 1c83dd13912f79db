"""A scripted fight of one class hero (Ada), one plain ally (Bo) and two monsters."""

import json

from fracas.testing.scripted import Scripted

OGRE_ABILITIES = [
    {"name": "Trip", "save": "dex", "dc": 12, "condition": "prone"},
    {"name": "Venom", "save": "str", "dc": 12, "condition": "poisoned"},
]


def start_class_fight(
    class_name, level, *features, armor="none", squares=None, ally_tags=(), dice=(20, 20)
):
    """Ada has STR 2, DEX 2, INT 1, WIL 3, 30 HP, Armor 2 and a d8 Club. `squares` adds a map."""
    heroes = [
        {"name": "Ada", "class": class_name, "level": level, "features": ["class", *features]}
        | {"str": 2, "dex": 2, "int": 1, "wil": 3, "hp": 30, "armor": 2}
        | {"attacks": {"name": "Cudgel", "damage": "1d8"}},
        {"name": "Bo", "hp": 20, "armor": 0, "str": 0, "dex": 0, "tags": ally_tags}
        | {"attacks": {"name": "Stick", "damage": "1d6"}},
    ]
    monsters = [
        {"name": "Ogre", "hp": 100, "armor": armor, "abilities": OGRE_ABILITIES}
        | {"attacks": {"name": "Fist", "damage": "1d12"}},
        {
            "name": "Ghoul",
            "hp": 100,
            "tags": "undead",
            "attacks": {"name": "Bite", "damage": "1d4"},
        },
    ]
    encounter = {"rules": "nimble", "heroes": heroes, "monsters": monsters}
    if squares:
        encounter["map"] = "..............\n" * 4
        for creature, square in zip(heroes + monsters, squares.split(), strict=True):
            creature["at"] = square
    return Scripted(json.dumps(encounter), *dice)


def advance_to(table, name):
    while name not in table.acting:
        table.do("end")


def get_pool_count(table, pool_name):
    fighter = table.get_fighter("Ada")
    pool_names = [definition.name for definition in fighter.pool_definitions]
    return fighter.pool_counts[pool_names.index(pool_name)]


def list_effect_names(table, name):
    effects = [active.effect for active in table.get_fighter(name).effects]
    return {effect.name for effect in effects if not effect.is_passive}
