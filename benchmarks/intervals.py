"""Measures how often the interval of an adaptive `simulate` covers the rate in examples/known.tsv.

python benchmarks/intervals.py [RUNS]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from fixtures import read_known_win_rates

import fracas
from fracas.lab.results import compute_wilson_interval


def run_interval_coverage_trial(path: Path, known_rate: float, seed: int) -> tuple[bool, int]:
    results = fracas.simulate(fracas.load(path), seed=seed, jobs=1, by_tactics=False)
    low, high = results.intervals["heroes"]
    return low <= known_rate <= high, results.fights


def main(run_count: int) -> None:
    rates, total_covered_count = read_known_win_rates(), 0
    with ProcessPoolExecutor() as pool:
        for index, (path, rate) in enumerate(rates.items()):
            seeds = range(index * run_count, (index + 1) * run_count)
            trials = pool.map(partial(run_interval_coverage_trial, path, rate), seeds)
            covered_count, fight_count = map(sum, zip(*trials, strict=True))
            mean_text = f"in {fight_count / run_count:,.0f} fights a run"
            print(f"{path.name:<22}{covered_count:>5} of {run_count}, {mean_text}")
            total_covered_count += covered_count
    run_count *= len(rates)
    low, high = compute_wilson_interval(total_covered_count, run_count)
    coverage = f"{total_covered_count / run_count:.1%} ({low:.1%} to {high:.1%})"
    print(f"{'In all':<22}{total_covered_count:>5} of {run_count}: {coverage}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
