"""Measures what each class feature that needs a decision adds to the party's win rate.

python benchmarks/feature_value.py [LEVEL...]

Each party plays a close fight as it is, and again on the same seeds with one name in `never_uses`.
"""

import sys
from copy import deepcopy
from statistics import fmean, pstdev

from bot_quality import MAX_UPGRADE_COST, Difference, build_variant
from encounter_generator import SheetData, run_party_wins

import fracas
from fracas.lab.pgo_training import list_workload_files
from fracas.lab.simulator import FightSimulator
from fracas.tactics.bots import needs_decision

FIGHT_COUNT = 1000
CALIBRATION_FIGHT_COUNT = 100
CALIBRATION_STEP_COUNT = 6


def build_close_fight(heroes: list[SheetData], level: int) -> SheetData:
    """Bisect the monsters' HP and damage until the party wins about half of the time."""
    low, high = 0.5, 3.5
    for _ in range(CALIBRATION_STEP_COUNT):
        scale = (low + high) / 2 * (level + 1)
        attack = {"name": "Club", "damage": f"2d8+{round(scale)}"}
        brute = {"name": "Brute", "count": 3, "hp": round(8 * scale), "armor": "medium"}
        archer = {"name": "Archer", "count": 3, "hp": round(5 * scale)}
        monsters = [brute | {"attacks": [attack]}, archer | {"attacks": [attack | {"range": 8}]}]
        data = {"rules": "nimble", "heroes": heroes, "monsters": monsters}
        wins = run_party_wins(FightSimulator(fracas.Encounter(data)), 0, CALIBRATION_FIGHT_COUNT)
        low, high = ((low + high) / 2, high) if fmean(wins) > 0.5 else (low, (low + high) / 2)
    return data


def measure_features(data: SheetData) -> list[Difference]:
    """Return the change in win rate from giving up each feature. A gain means a bot misuses it."""
    simulator = FightSimulator(fracas.Encounter(data))
    wins = run_party_wins(simulator, 0, FIGHT_COUNT)
    differences = []
    for hero in simulator.party:
        abilities = [*hero.attacks, *hero.abilities]
        names = [ability.name for ability in hero.abilities if needs_decision(ability)]
        for ability in abilities:
            names += [label for form in ability.variants.values() for label in form.option_labels]
        for name in dict.fromkeys(names):
            variant = build_variant(data, [hero.name], {"never_uses": [name]})
            variant_wins = run_party_wins(FightSimulator(variant), 0, FIGHT_COUNT)
            changes = [100 * (new - old) for old, new in zip(wins, variant_wins, strict=True)]
            error = pstdev(changes) / FIGHT_COUNT**0.5
            differences.append(Difference(fmean(changes), error, f"{hero.name} without {name}"))
            print(differences[-1], flush=True)
    return differences


def main() -> None:
    differences = []
    for level in map(int, sys.argv[1:] or ["5"]):
        for file in list_workload_files():
            heroes = [
                hero | {"level": level} for hero in deepcopy(fracas.load(file).data["heroes"])
            ]
            differences += measure_features(build_close_fight(heroes, level))
    misused = [difference for difference in differences if difference.points >= MAX_UPGRADE_COST]
    print(f"\n{len(misused)} of {len(differences)} features cost {MAX_UPGRADE_COST} points or more")
    for difference in sorted(misused, reverse=True):
        print(difference)


if __name__ == "__main__":
    main()
