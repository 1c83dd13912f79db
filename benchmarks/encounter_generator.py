"""Generates seeded encounters from each game's bestiary, tuned to a close fight."""

from copy import deepcopy
from importlib.resources import files
from random import Random
from typing import Any

import yaml

import fracas
from fracas.grid.squares import format_square
from fracas.lab.simulator import FightSimulator

SheetData = dict[str, Any]

# Once results on this set have guided a change to the bots, replace it with a new name.
HELD_OUT_SET_NAME = "held-out-5"
MAP_WIDTH, MAP_HEIGHT = 16, 10
# One encounter in this many has a map.
MAP_INTERVAL = 3
MAX_COUNT_PER_KIND = 12
TUNING_FIGHT_COUNT = 300
# Narrower than 30% to 70%, to allow for the sampling error of `TUNING_FIGHT_COUNT` fights.
MIN_WIN_RATE, MAX_WIN_RATE = 0.38, 0.62
# The tuning fights share no seed with the measured ones.
FIRST_TUNING_SEED = 1 << 40
OPTIONAL_ABILITIES = (
    {"name": "Cheer", "target": "ally", "effect": {"add": {"damage": 2}}, "until": "2 rounds"},
    {"name": "Bandage", "heal": "1d4", "uses": 2},
    {"name": "Ward", "target": "self", "temp_hp": 3, "uses": 1},
    {"name": "Jeer", "effect": {"disadvantage": "attack"}, "until": "1 round", "uses": 1},
)


def run_party_wins(simulator: FightSimulator, first_seed: int, fight_count: int) -> list[int]:
    """Return 1 for each fight that the party wins, and 0 for each other one."""
    batch = simulator.run_batch(first_seed, fight_count, record_outcomes=True)
    return [int(winner == simulator.party_side) for winner in batch.outcomes["winner"]]


def select_optional_ability(game_id: str, index: int) -> SheetData:
    ability = OPTIONAL_ABILITIES[index % len(OPTIONAL_ABILITIES)]
    return ability | {"ap": 3} if game_id == "flarefall" else ability


def generate_map(random: Random) -> str:
    """Return open ground with obstacles between the two sides' starting columns."""
    rows = [["."] * MAP_WIDTH for _ in range(MAP_HEIGHT)]
    for symbol in random.choices("##:o", k=random.randint(0, 7)):
        x, y = random.randint(5, MAP_WIDTH - 7), random.randrange(MAP_HEIGHT - 1)
        rows[y][x] = rows[y + 1][x] = symbol
    return "\n".join(map("".join, rows))


def generate_untuned_data(game_id: str, random: Random, has_map: bool) -> SheetData:
    bestiary_file = files(f"fracas.rules.{game_id}") / "bestiary.yaml"
    bestiary = yaml.safe_load(bestiary_file.read_text(encoding="utf-8"))
    heroes = random.sample(bestiary["heroes"], random.randint(3, 4))
    monsters = random.sample(bestiary["monsters"], random.randint(1, 3))
    for monster in monsters:
        if "hp" in monster:
            monster["hp"] = max(1, round(monster["hp"] * random.uniform(0.6, 1.5)))
        # Creatures with abilities are leaders, and come singly unless they are alone.
        is_leader = "abilities" in monster and len(monsters) > 1
        monster["count"] = 1 if is_leader or monster.get("legendary") else random.randint(2, 5)
    data = {"rules": game_id, "heroes": heroes, "monsters": monsters}
    if has_map:
        data["map"] = generate_map(random)
        for index, hero in enumerate(heroes):
            hero["at"] = format_square(random.randint(0, 3), 2 + 2 * index)
        for index, monster in enumerate(monsters):
            monster["at"] = format_square(MAP_WIDTH - random.randint(2, 4), 1 + 3 * index)
    return data


def scale_monsters(data: SheetData, factor: float) -> SheetData:
    """Return `data` with each kind's total HP times `factor`, mostly by its count if above 1."""
    data = deepcopy(data)
    for monster in data["monsters"]:
        total = monster["count"] * factor
        if monster["count"] > 1:
            monster["count"] = max(1, min(MAX_COUNT_PER_KIND, round(total)))
        if "hp" in monster:
            monster["hp"] = max(1, round(monster["hp"] * total / monster["count"]))
    return data


def tune_to_close_fight(data: SheetData) -> SheetData | None:
    """Bisect the monsters' scale for a win rate in range. Return None if none is found."""
    low, high = 0.25, 6.0
    for _ in range(8):
        factor = (low * high) ** 0.5
        scaled_data = scale_monsters(data, factor)
        simulator = FightSimulator(fracas.Encounter(scaled_data))
        wins = run_party_wins(simulator, FIRST_TUNING_SEED, TUNING_FIGHT_COUNT // 10)
        if 0.15 < sum(wins) / len(wins) < 0.85:
            wins = run_party_wins(simulator, FIRST_TUNING_SEED, TUNING_FIGHT_COUNT)
        win_rate = sum(wins) / len(wins)
        if MIN_WIN_RATE <= win_rate <= MAX_WIN_RATE:
            return scaled_data
        low, high = (factor, high) if win_rate > MAX_WIN_RATE else (low, factor)
    return None


def generate_encounter(game_id: str, set_name: str, index: int) -> SheetData:
    """Return the data of encounter `index` of `set_name`. Different names give unrelated sets."""
    random = Random(f"{set_name}/{game_id}/{index}")
    has_map = index % MAP_INTERVAL == MAP_INTERVAL - 1
    while True:
        if data := tune_to_close_fight(generate_untuned_data(game_id, random, has_map)):
            return data
