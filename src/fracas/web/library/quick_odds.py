"""The worker jobs of the builder's quick odds, in which several workers share one deadline."""

from contextlib import suppress
from dataclasses import dataclass, replace
from time import time

from fracas.lab.aggregation import build_simulation_results, derive_first_seed
from fracas.lab.batch_results import BatchResult, merge_batches
from fracas.lab.results import Results
from fracas.lab.simulating import create_simulator, load_cached_encounter
from fracas.lab.time_limit import TimeLimit, TimeLimitError

# Gives ±2 points at any win rate.
MAX_FIGHT_COUNT = 2_400
# A smaller sample would be misleading, so a share plays on past the deadline to reach it.
MIN_FIGHT_COUNT = 20
MAX_OVERRUN_SECONDS = 0.6
# A batch has at most this fraction of the remaining time, and this multiple of the earlier fights.
BATCH_TIME_FRACTION, MAX_GROWTH_FACTOR = 0.8, 8
# With less time left, another batch would mostly add its fixed cost.
MIN_BATCH_SECONDS = 0.008


@dataclass(frozen=True)
class QuickShare:
    """One worker's part of the fights: number `index` of `share_count` equal ranges."""

    seed: int
    # A `time.time`, which all processes share.
    deadline: float
    index: int = 0
    share_count: int = 1


def run_quick_share(encounter_json: str, share: QuickShare) -> BatchResult:
    """Return the fights of `share` that finish in time, which may be none."""
    simulator = create_simulator(load_cached_encounter(encounter_json, None))
    max_count = MAX_FIGHT_COUNT // share.share_count
    first_seed = derive_first_seed(share.seed) + share.index * max_count
    time_limit = TimeLimit(max(0, share.deadline - time()) + MAX_OVERRUN_SECONDS)
    batches: list[BatchResult] = []
    fight_count, batch_size = 0, 1
    with suppress(TimeLimitError), time_limit.enforce_deadline():
        while batch_size > 0 and time_limit.get_remaining_seconds() > 0:
            batches.append(simulator.run_batch(first_seed + fight_count, batch_size))
            fight_count += batch_size
            batch_size = min(
                choose_batch_size(batches[-1], fight_count, share.deadline - time()),
                MAX_GROWTH_FACTOR * fight_count,
                max_count - fight_count,
            )
    return merge_batches(*batches)


def choose_batch_size(last_batch: BatchResult, fight_count: int, remaining_seconds: float) -> int:
    """Return 0 once the time is up and `fight_count` is large enough."""
    if remaining_seconds < MIN_BATCH_SECONDS:
        return int(fight_count < MIN_FIGHT_COUNT)
    seconds_per_fight = max(last_batch.elapsed_seconds, 1e-9) / last_batch.fight_count
    return max(1, int(BATCH_TIME_FRACTION * remaining_seconds / seconds_per_fight))


def build_quick_results(encounter_json: str, seed: int, batches: list[BatchResult]) -> Results:
    simulator = create_simulator(load_cached_encounter(encounter_json, None))
    batch = replace(
        merge_batches(*batches), elapsed_seconds=max(batch.elapsed_seconds for batch in batches)
    )
    stop_reason = "count" if batch.fight_count == MAX_FIGHT_COUNT else "time"
    return replace(build_simulation_results(simulator, batch, seed), stopped=stop_reason)
