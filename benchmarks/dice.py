"""Compares dice performance with icepool, dyce and d20, installed in a temporary directory.

A cold measurement clears every library's caches before each call; a warm one clears none. Each
figure is the median of many interleaved calls, using the peer's fastest idiom.
"""

import gc
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from statistics import fmean, median, stdev
from time import perf_counter, process_time

from timing import format_minimum_warning

from fracas.dice.limits import TAIL_CUTOFF_DENOMINATOR
from fracas.dice.notation import parse_dice
from fracas.dice.odds import compute_odds
from fracas.dice.roller import Roller

PEER_REQUIREMENTS = ("icepool==2.1.3", "dyce==0.7.0", "d20==1.1.2")
SECONDS_PER_MEASUREMENT = 0.25
# Maps Fracas notation to the equivalent d20 notation.
ROLL_EXPRESSIONS = {
    "1d20": "1d20",
    "1d20+5": "1d20+5",
    "8d6": "8d6",
    "4d6kh3": "4d6kh3",
    "2d6!+3": "2d6e6+3",
    "1d20!": "1d20e20",
    "2d20kh1+1d4+7": "2d20kh1+1d4+7",
    "2d6ro<=2+4": "2d6ro<3+4",
    "(1d8+4)*2+3d6 [fire]": "(1d8+4)*2+3d6 [fire]",
    "100d6": "100d6",
}

TimedCall = Callable[[], object]


def measure_median_durations(calls: list[TimedCall], setup: TimedCall) -> list[float]:
    """Return the median microseconds of each call, using CPU time if it is below wall time."""
    samples_by_call: list[list[float]] = [[] for _ in calls]
    deadline = perf_counter() + SECONDS_PER_MEASUREMENT
    while perf_counter() < deadline or len(samples_by_call[0]) < 3:
        for samples, call in zip(samples_by_call, calls, strict=True):
            # The first of the two calls warms the CPU's instruction cache.
            for _ in range(2):
                setup()
                cpu_time, start_time = process_time(), perf_counter()
                call()
                seconds, cpu_time = perf_counter() - start_time, process_time() - cpu_time
            samples.append(min(seconds, cpu_time or seconds))
    return [median(samples) * 1e6 for samples in samples_by_call]


def build_clear_caches_callback() -> TimedCall:
    import d20
    import icepool

    cache_type = type(lru_cache(print))
    package_names = ("fracas", "icepool", "dyce")
    cached_functions = [obj for obj in gc.get_objects() if type(obj) is cache_type]
    clear_functions = [
        function.cache_clear
        for function in cached_functions
        if function.__module__.startswith(package_names)
    ]
    clear_functions += [icepool.math.comb_row_cache.clear, d20.roll.__self__._parse_cache.clear]
    evaluator = icepool.evaluator.sum_evaluator
    clear_functions.append(lambda: vars(evaluator).pop("_cache", None))
    return lambda: [clear() for clear in clear_functions]


def build_peer_library_calls() -> dict[str, tuple[list[TimedCall], list[TimedCall]]]:
    """Return, for each expression, the equivalent icepool calls and dyce calls."""
    from dyce import H, P, explode_n
    from icepool import d

    def build_sum_calls(count, sides):
        return [lambda: count @ d(sides)], [lambda: count @ H(sides)]

    def build_keep_highest_calls(count, sides, keep_count):
        return (
            [lambda: d(sides).highest(count, keep_count)],
            [
                lambda: (count @ P(sides)).at(slice(-keep_count, None)),
                lambda: H.from_counts(
                    (sum(roll), weight)
                    for roll, weight in (count @ P(sides)).rolls_with_counts(
                        slice(-keep_count, None)
                    )
                ),
            ],
        )

    def build_explosion_calls(count, sides):
        # Use the depth at which Fracas truncates the explosions of one die.
        depth = next(
            candidate
            for candidate in range(99)
            if sides ** (candidate + 1) >= count * TAIL_CUTOFF_DENOMINATOR
        )
        return (
            [lambda: count @ d(sides).explode(depth=depth)],
            [lambda: count @ explode_n(H(sides), n=depth)],
        )

    return {
        "4d6kh3": build_keep_highest_calls(4, 6, 3),
        "100d6": build_sum_calls(100, 6),
        "20d10kh5": build_keep_highest_calls(20, 10, 5),
        "2d6!": build_explosion_calls(2, 6),
        "3d6": build_sum_calls(3, 6),
        "2d20kh1": build_keep_highest_calls(2, 20, 1),
        "10d6kh7": build_keep_highest_calls(10, 6, 7),
        "6d10!": build_explosion_calls(6, 10),
        "2d8+3d6+4": ([lambda: 2 @ d(8) + 3 @ d(6) + 4], [lambda: 2 @ H(8) + 3 @ H(6) + 4]),
    }


def compute_fracas_weights(text: str) -> dict[int, int]:
    return compute_odds(parse_dice(text)).weights


def verify_odds(text: str, weights: dict[int, int]) -> None:
    """Exit unless `weights` equal Fracas's distribution, except for the truncated tail."""
    odds, denominator = compute_odds(parse_dice(text)), sum(weights.values())
    total_difference = sum(
        abs(odds.distribution.get(total, 0) - Fraction(weights.get(total, 0), denominator))
        for total in {*weights, *odds.weights}
    )
    if total_difference != odds.tail_probability:
        sys.exit(f"The odds of {text} differ by {float(total_difference)}")


def benchmark_odds(clear_caches: TimedCall) -> None:
    print(f"{'Exact odds, in µs':<28}{'Fracas':>10}{'icepool':>10}{'dyce':>10}{'ratio':>12}")
    for text, (icepool_calls, dyce_calls) in build_peer_library_calls().items():
        for idiom in (*icepool_calls, *dyce_calls):
            verify_odds(text, dict(idiom().items()))
        for cache_state, setup in (("cold", clear_caches), ("warm", tuple)):
            fracas_time, *peer_times = measure_median_durations(
                [partial(compute_fracas_weights, text), *icepool_calls, *dyce_calls], setup
            )
            icepool_time = min(peer_times[: len(icepool_calls)])
            dyce_time = min(peer_times[len(icepool_calls) :])
            ratio = min(icepool_time, dyce_time) / fracas_time
            row = f"{text + ', ' + cache_state:<28}{fracas_time:>10,.1f}"
            row += f"{icepool_time:>10,.1f}{dyce_time:>10,.1f}"
            print(f"{row}{ratio:>12,.1f}{format_minimum_warning(ratio, 2)}", flush=True)


def verify_roll_mean(text: str, totals: list[int]) -> None:
    actual_mean, expected_mean = fmean(totals), compute_odds(parse_dice(text)).mean
    if abs(actual_mean - expected_mean) > 5 * stdev(totals) / len(totals) ** 0.5:
        sys.exit(f"The mean roll of {text} is {actual_mean}, expected {float(expected_mean)}")


def benchmark_rolls(clear_caches: TimedCall) -> None:
    import d20

    roller = Roller()
    print(
        f"\n{'Parsing and rolling, in µs':<28}{'Fracas':>10}{'d20':>10}{'ratio':>9}  with working"
    )
    for text, d20_text in ROLL_EXPRESSIONS.items():
        calls = [
            lambda text=text: parse_dice(text).roll_total(roller),
            lambda d20_text=d20_text: d20.roll(d20_text).total,
            lambda text=text: parse_dice(text).roll_with_text(roller),
            lambda d20_text=d20_text: str(d20.roll(d20_text)),
        ]
        for call in calls[:2]:
            verify_roll_mean(text, [call() for _ in range(500)])
        for cache_state, setup in (("cold", clear_caches), ("warm", tuple)):
            fracas_time, d20_time, fracas_traced_time, d20_traced_time = measure_median_durations(
                calls, setup
            )
            ratios = d20_time / fracas_time, d20_traced_time / fracas_traced_time
            row = f"{text + ', ' + cache_state:<28}{fracas_time:>10,.1f}{d20_time:>10,.1f}"
            print(
                f"{row}{ratios[0]:>9.1f}{ratios[1]:>14.1f}{format_minimum_warning(min(ratios), 5)}",
                flush=True,
            )


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        pip_arguments = ["install", "--quiet", "--disable-pip-version-check"]
        pip_arguments += ["--target", directory, *PEER_REQUIREMENTS]
        result = subprocess.run([sys.executable, "-m", "pip", *pip_arguments], capture_output=True)
        if result.returncode:
            sys.exit(f"The peers could not be installed:\n{result.stderr.decode()}")
        sys.path.insert(0, directory)
        warnings.simplefilter("ignore")
        print(", ".join(PEER_REQUIREMENTS))
        build_peer_library_calls()
        clear_caches = build_clear_caches_callback()
        benchmark_odds(clear_caches)
        benchmark_rolls(clear_caches)


if __name__ == "__main__":
    main()
