"""Seeded random encounters of the kinds that cost the most to load and to play."""

from collections.abc import Callable
from importlib.resources import files
from math import sqrt
from random import Random
from typing import Any

import yaml
from fixtures import generate_dungeon, list_open_squares
from imports import FIXTURE_DIRECTORY

import fracas
from fracas.grid.squares import format_square

EncounterData = dict[str, Any]
NIMBLE_DIRECTORY = files("fracas.rules.nimble")
PARTY_SIZE = 4
SPELLS = ("Fire Bolt", "Shield", "Fireball", "Magic Missile", "Bless", "Cure Wounds", "Hold Person")


def generate_class_heroes(random: Random, hero_count: int, level: int) -> list[EncounterData]:
    paths = (NIMBLE_DIRECTORY / "library/classes").iterdir()
    class_names = sorted(path.name.removesuffix(".yaml") for path in paths)
    return [
        {"name": f"Hero {number}", "class": name, "level": level, "features": "class"}
        for number, name in enumerate(random.choices(class_names, k=hero_count), 1)
    ]


def select_bestiary_monsters(random: Random, count_per_kind: int) -> list[EncounterData]:
    bestiary = yaml.safe_load((NIMBLE_DIRECTORY / "bestiary.yaml").read_text("utf-8"))
    kinds = [monster for monster in bestiary["monsters"] if not monster.get("legendary")]
    return [{"use": kind["name"], "count": count_per_kind} for kind in random.sample(kinds, 3)]


def add_dungeon(data: EncounterData, random: Random, side_length: int) -> EncounterData:
    """Place the party in the middle of a dungeon, and each group of monsters within 15 squares."""
    rows = generate_dungeon(side_length, random.randrange(1000))
    center = side_length // 2
    squares = sorted(
        list_open_squares(rows), key=lambda square: max(abs(axis - center) for axis in square)
    )
    leader, *followers = data["heroes"]
    monster_squares = random.sample(squares[150:600], len(data["monsters"]))
    return data | {
        "map": "\n".join(rows),
        "heroes": [leader | {"at": format_square(*squares[0])}, *followers],
        "monsters": [
            monster | {"at": format_square(*square)}
            for monster, square in zip(data["monsters"], monster_squares, strict=True)
        ],
    }


def generate_class_party(random: Random, scale: int) -> EncounterData:
    return {
        "rules": "nimble",
        "heroes": generate_class_heroes(random, PARTY_SIZE * scale, level=5),
        "monsters": select_bestiary_monsters(random, 3 * scale),
    }


def generate_level_20_party(random: Random, scale: int) -> EncounterData:
    """Return a party with a mage. `scale` applies to the monsters only."""
    first_hero, *other_heroes = generate_class_heroes(random, PARTY_SIZE, level=20)
    return {
        "rules": "nimble",
        "heroes": [first_hero | {"class": "mage"}, *other_heroes],
        "monsters": select_bestiary_monsters(random, 3 * scale),
    }


def generate_imported_bosses(random: Random, scale: int) -> EncounterData:
    """Return casters against legendary spellcasters that are imported from a stat block."""
    [boss] = fracas.import_creatures(FIXTURE_DIRECTORY / "warden/book-2014.txt").sheets
    hero = {"level": 5, "ac": 15, "int": 18, "attacks": {"name": "Longsword", "bonus": 6}}
    return {
        "rules": "passes",
        "heroes": [
            hero
            | {"name": f"Hero {number}", "hp": random.randint(20, 45)}
            | {"spells": random.sample(SPELLS, 3)}
            for number in range(1, PARTY_SIZE * scale + 1)
        ],
        "monsters": [
            boss | {"name": f"Warden {number}", "hp": random.randint(100, 200)}
            for number in range(1, scale + 1)
        ],
    }


def generate_fogged_dungeon(random: Random, scale: int) -> EncounterData:
    """Return a class party with `scale` times the monsters, on `scale` times the area."""
    data = generate_class_party(random, 1) | {"table": {"fog": True}}
    data["monsters"] = select_bestiary_monsters(random, 3 * scale)
    return add_dungeon(data, random, side_length=round(3 * sqrt(scale)) * 10)


SCENARIO_GENERATORS: dict[str, Callable[[Random, int], EncounterData]] = {
    "classes": generate_class_party,
    "level 20": generate_level_20_party,
    "bosses": generate_imported_bosses,
    "fog": generate_fogged_dungeon,
}
