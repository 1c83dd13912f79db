"""Compares the default bots with `plain` bots by win rate and speed.

Each matchup is played twice, with the tactics swapped. The figure is the fraction of decided fights
that the default bots won.

python benchmarks/tactics.py [FIGHTS [TACTICS [PART OF A NAME]]]
"""

import sys

from fixtures import EXAMPLES_DIRECTORY

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.grid.squares import format_square

FIGHT_COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
TACTICS_NAME = sys.argv[2] if len(sys.argv) > 2 else "sensible"


def build_mirror_match(encounter: fracas.Encounter, key: str) -> fracas.Encounter:
    """Return the side at `key` against a copy of itself, placed on its original foes' squares."""
    data = dict(encounter.data)
    originals = [dict(sheet) for sheet in data[key]]
    copies = [sheet | {"name": "Twin " + sheet["name"], "side": "twins"} for sheet in originals]
    for copy in copies:
        if "serves" in copy:
            copy["serves"] = "Twin " + copy["serves"]
    if encounter.layout is not None:
        is_hero = key == "heroes"
        foes = [entry for entry in encounter.entries if entry.template.is_hero != is_hero]
        free_squares = [format_square(x, y) for entry in foes for x, y in entry.squares]
        for copy in copies:
            copy["at"] = free_squares.pop(0)
    data.pop("monsters" if key == "heroes" else "heroes")
    return fracas.Encounter(data | {key: originals + copies})


def measure_win_rate_against_baseline(encounter: fracas.Encounter) -> float:
    win_total = loss_total = 0.0
    for tested_side, baseline_side in (encounter.sides, encounter.sides[::-1]):
        tactics = {tested_side: TACTICS_NAME, baseline_side: "plain"}
        wins = fracas.simulate(
            encounter, FIGHT_COUNT, seed=1, tactics=tactics, by_tactics=False
        ).wins
        win_total, loss_total = win_total + wins[tested_side], loss_total + wins[baseline_side]
    return win_total / (win_total + loss_total)


def format_mirror_win_rate(encounter: fracas.Encounter, key: str) -> str:
    try:
        return f"{measure_win_rate_against_baseline(build_mirror_match(encounter, key)):.1%}"
    except fracas.Refusal:
        return "-"


def measure_simulation_rates(encounter: fracas.Encounter) -> list[float]:
    best_rates = [0.0, 0.0]
    for _ in range(2):
        for index, tactics in enumerate((TACTICS_NAME, "plain")):
            results = fracas.simulate(
                encounter, FIGHT_COUNT, jobs=1, tactics=tactics, by_tactics=False
            )
            best_rates[index] = max(best_rates[index], results.fights_per_second)
    return best_rates


def main() -> None:
    paths = [*index_sample_files_by_name().values(), *sorted(EXAMPLES_DIRECTORY.glob("*.yaml"))]
    paths = [path for path in paths if all(substring in str(path) for substring in sys.argv[3:])]
    print(f"{'':<18}{'party':>8}{'monsters':>10}{'as written':>12}{'fights/s':>10}{'of plain':>10}")
    for path in paths:
        encounter = fracas.load(path)
        party_cell = format_mirror_win_rate(encounter, "heroes")
        monsters_cell = format_mirror_win_rate(encounter, "monsters")
        tested_rate, plain_rate = measure_simulation_rates(encounter)
        print(
            f"{path.stem:<18}{party_cell:>8}{monsters_cell:>10}{measure_win_rate_against_baseline(encounter):>12.1%}"
            f"{tested_rate:>10,.0f}{tested_rate / plain_rate:>10.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
