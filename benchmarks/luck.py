"""Measures the bias, gain and coverage of the adjustment for luck, over many short runs.

python benchmarks/luck.py [RUNS]

The reference rate of a case is the plain count over all of its runs.
"""

import sys
from math import sqrt
from operator import sub
from statistics import fmean, median, stdev, variance
from typing import NamedTuple

from fixtures import LINE_ENCOUNTER_PATH, read_known_win_rates
from timing import format_minimum_warning, print_row

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.lab.aggregation import build_odds_sample
from fracas.lab.luck.table import LOST_HERO, WON
from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.simulator import FightSimulator
from fracas.lab.stopping_rules import StoppingRule, run_batches_until_stopped

FIGHT_COUNTS = (300, 2_000)
COMPARED_FIGHT_COUNT = 1_000
TARGET_SAMPLE_GAIN = 3


class RateEstimate(NamedTuple):
    plain_rate: float
    adjusted_rate: float
    interval: tuple[float, float]


def vary_line_encounter(field_name: str, value: int) -> fracas.Encounter:
    encounter = fracas.load(LINE_ENCOUNTER_PATH)
    foe_name = encounter.entries[-1].template.creature_type
    return fracas.varied(encounter, {f"{foe_name}.{field_name}": value})


def measure_rates(name: str, encounter: fracas.Encounter, fight_count: int, run_count: int) -> None:
    simulator = FightSimulator(encounter)
    runs: dict[str, list[RateEstimate]] = {"wins": [], "lost": []}
    for index in range(run_count):
        batch = simulator.run_batch((fight_count << 32) + index * fight_count, fight_count)
        sample = build_odds_sample(name, simulator, batch)
        plain_win, plain_lost = (batch.totals[key][0] / fight_count for key in runs)
        runs["wins"].append(RateEstimate(plain_win, sample.win, sample.win_interval))
        runs["lost"].append(RateEstimate(plain_lost, sample.lost, sample.lost_interval))
    for key, estimates in runs.items():
        print(f"{name:<24}{fight_count:>6,} fights, {key} {format_statistics(estimates)}")


def format_statistics(estimates: list[RateEstimate]) -> str:
    plain_rates, rates, intervals = zip(*estimates, strict=True)
    reference = fmean(plain_rates)
    errors = list(map(sub, rates, plain_rates))
    gain = variance(plain_rates) / variance(rates) if variance(rates) else 1
    return (
        f"{reference:6.1%}, "
        f"bias {100 * fmean(errors):+.2f} ± {100 * stdev(errors) / sqrt(len(errors)):.2f} points, "
        f"gain {gain:.2f}, "
        f"coverage {fmean(low <= reference <= high for low, high in intervals):.1%}"
    )


def print_sample_gains() -> None:
    """Print the gains that each sample's intervals report, in a run that stops by precision."""
    print_row("Default bots", "fights", "wins", "gain", "lost", "gain")
    all_gains = []
    for name, file in index_sample_files_by_name().items():
        simulator = FightSimulator(fracas.load(file))
        batch, _ = run_batches_until_stopped(StoppingRule(), BatchScheduler(1), simulator, seed=1)
        estimates = [batch.luck_adjustment.estimates[bit] for bit in (WON, LOST_HERO)]
        gains = [estimate.effective_count / batch.fight_count for estimate in estimates]
        cells = [f"{batch.fight_count:,}"]
        for estimate, gain in zip(estimates, gains, strict=True):
            cells += [f"{estimate.count / batch.fight_count:.1%}", f"{gain:.2f}"]
        print_row(name, *cells)
        all_gains.append(gains)
    win_gain, lost_gain = map(median, zip(*all_gains, strict=True))
    warning = format_minimum_warning(win_gain, TARGET_SAMPLE_GAIN)
    print_row("the median", "", "", f"{win_gain:.2f}", "", f"{lost_gain:.2f}", warning=warning)


def measure_difference(name: str, variant: fracas.Encounter, run_count: int) -> None:
    encounters = [fracas.load(LINE_ENCOUNTER_PATH), variant]
    differences = [
        fracas.compare(encounters, fights=COMPARED_FIGHT_COUNT, seed=seed, jobs=1)
        .rows[1]
        .differences["win"]
        for seed in range(run_count)
    ]
    reference = fmean(difference.mean for difference in differences)
    coverage = fmean(low <= reference <= high for low, high in (d.interval for d in differences))
    print(f"compare, {name:<15} difference {reference:+.1%}, coverage {coverage:.1%}")


def main(run_count: int) -> None:
    print_sample_gains()
    print()
    encounters = {path.stem: fracas.load(path) for path in read_known_win_rates()}
    for count in (5, 8, 10):
        encounters[f"passes-line, {count} foes"] = vary_line_encounter("count", count)
    for name, encounter in encounters.items():
        for fight_count in FIGHT_COUNTS:
            measure_rates(name, encounter, fight_count, run_count)
    measure_difference("one more foe", vary_line_encounter("count", 7), run_count)
    measure_difference("+3 initiative", vary_line_encounter("initiative", 3), run_count)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
