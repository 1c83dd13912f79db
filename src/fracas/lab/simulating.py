"""`simulate` and `odds_at`, which estimate the odds of an encounter or a live fight."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from math import inf
from typing import Any

from fracas.cancellation import defer_cancellation, raise_if_cancelled
from fracas.dice.seeds import resolve_seed
from fracas.encounters.encounter import Encounter
from fracas.encounters.house_rules import HouseRules
from fracas.engine.fighter import STATUS_DEAD
from fracas.engine.snapshot import State
from fracas.errors import BadInput
from fracas.lab.aggregation import build_odds_sample, build_simulation_results
from fracas.lab.headline import format_pooled_summary
from fracas.lab.parallel.interrupts import SimulationInterrupt
from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.planning.api import (
    MAX_LIVE_PILOT_SECONDS,
    PILOT_TIME_FRACTION,
    is_pilot_enabled,
    plan_encounters,
)
from fracas.lab.results import OddsSample, Results
from fracas.lab.simulator import FightSimulator
from fracas.lab.stopping_rules import StoppingRule, run_batches_until_stopped
from fracas.lab.tactics_overrides import TacticsOverride, override_tactics
from fracas.lab.tactics_range import (
    MAX_SAMPLE_SIZE,
    MIN_FIGHT_COUNT_FOR_TACTICS_SAMPLES,
    SAMPLE_SIZE_DIVISOR,
    SimulatorFactories,
    build_range_factories,
    build_range_fields,
    compute_sample_size,
    run_secondary_samples,
)
from fracas.lab.time_limit import GRACE_SECONDS, TimeLimit
from fracas.live.live_fight import LiveFight
from fracas.live.positions import build_answer_positions, position_at
from fracas.live.table import Table

MAX_FIGHT_COUNT = 1_000_000_000
MAX_TIME_LIMIT_SECONDS = 1_000_000
DEFAULT_TIME_LIMIT_SECONDS = 3.0
MAX_ANSWER_COUNT = 8
# The pilot of `odds_at` may take this many times as long as its fights.
PILOT_SECONDS_FACTOR = 10
# With at least this much time left, the secondary samples also run in parallel.
MIN_PARALLEL_SAMPLING_SECONDS = 0.6


def simulate(
    encounter: Encounter | Table,
    fights: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
    *,
    tactics: TacticsOverride = None,
    targeting: str | None = None,
    plan: bool | None = None,
    by_tactics: bool | None = None,
    seconds: float | None = None,
    plan_seconds: float | None = None,
    cluster: str | None = None,
) -> Results:
    """Simulate an encounter with bots, or a live fight from its current position.

    Without `fights`, run until each win rate is known to ±0.5 points or, unless there is a `seed`,
    for `seconds` (3 by default). A seed gives the same results for any `jobs` or `cluster`.
    `tactics` is one preset name, or names by side. `targeting` is the monsters' style of
    selecting targets. `plan` selects whether a pilot first chooses the party's plan; by default it
    does, except in a small run. Its time counts in `seconds`, unless `plan` is true
    or it has its own limit, `plan_seconds`. `by_tactics` selects whether to also sample each
    preset and each style. `progress` is called with the completed fight count. Ctrl-C raises a
    `KeyboardInterrupt` with partial results in `so_far`, if there are any. A fight that is cut off
    is not counted; if none finishes in time, a `Refusal` is raised.
    """
    validate_run_limits(fights, seed, seconds)
    time_limit = create_time_limit(fights, seed, seconds)
    # A live fight's plan is cached, so even a short run can follow it.
    has_pilot = is_pilot_enabled(plan, fights, None if isinstance(encounter, Table) else seconds)
    # 32 bits, because users retype the printed seed.
    seed = resolve_seed(seed, bit_count=32)
    with time_limit.enforce_deadline():
        original_simulator = create_simulator(encounter)
        simulator = override_tactics(original_simulator, tactics, targeting)
        answer_positions = build_answer_positions(encounter) if isinstance(encounter, Table) else {}
    is_plain_fixed_run = fights is not None and simulator.encounter.tactics == "plain"
    has_tactics_samples = (
        not (is_plain_fixed_run or answer_positions) if by_tactics is None else by_tactics
    )
    min_fight_count = 0 if by_tactics else MIN_FIGHT_COUNT_FOR_TACTICS_SAMPLES

    with BatchScheduler(jobs, cluster) as scheduler:
        pilot_caveats: list[str] = []
        if has_pilot:
            [simulator], pilot_caveats = plan_encounters(
                [simulator], scheduler, time_limit, extra_seconds=inf if plan else plan_seconds
            )
        answer_factories: SimulatorFactories = {
            name: partial(create_answer_simulator, simulator, position, tactics, targeting)
            for name, position in islice(answer_positions.items(), MAX_ANSWER_COUNT)
        }
        tactics_factories = (
            build_range_factories(original_simulator, simulator) if has_tactics_samples else {}
        )
        # The samples divide the time that the pilot has left.
        start_seconds = min(
            time_limit.get_elapsed_seconds(), PILOT_TIME_FRACTION * time_limit.seconds
        )

        def is_timed_out(completed_count: int) -> bool:
            elapsed_fraction = (time_limit.get_elapsed_seconds() - start_seconds) / (
                time_limit.seconds - start_seconds
            )
            if elapsed_fraction == 0:
                return False
            projected_count = completed_count / elapsed_fraction
            # Reserve more time for other tactics only if the target margin is unreachable anyway.
            tactics_fraction = 0.25 if projected_count < 20_000 else 0.08
            if not tactics_factories or projected_count < min_fight_count:
                tactics_fraction = 0
            return elapsed_fraction >= 1 - (0.6 if answer_factories else tactics_fraction)

        try:
            with time_limit.enforce_deadline():
                batch, stop_reason = run_batches_until_stopped(
                    StoppingRule(fights, is_timed_out), scheduler, simulator, seed, progress
                )
        except SimulationInterrupt as interrupt:
            if not interrupt.so_far.fight_count:
                raise KeyboardInterrupt from None
            batch, stop_reason = interrupt.so_far, "interrupted"
        with defer_cancellation():
            results = replace(build_simulation_results(simulator, batch, seed), stopped=stop_reason)
        results.caveats.extend(pilot_caveats)
        if results.interrupted:
            raise SimulationInterrupt(results)
        remaining_seconds = time_limit.get_remaining_seconds()
        can_sample_tactics = (
            batch.fight_count >= min_fight_count or remaining_seconds > 0.1 * time_limit.seconds
        )
        factories = answer_factories | (tactics_factories if can_sample_tactics else {})
        sample_size, sample_scheduler = MAX_SAMPLE_SIZE, scheduler
        if remaining_seconds == inf:
            divisor = len(answer_factories) or SAMPLE_SIZE_DIVISOR
            sample_size = compute_sample_size(batch.fight_count, divisor)
        elif remaining_seconds <= MIN_PARALLEL_SAMPLING_SECONDS or cluster is not None:
            # The workers are still running tasks left over from the main sample.
            sample_scheduler = BatchScheduler(jobs=1)
        try:
            raise_if_cancelled()
            samples = run_secondary_samples(
                factories,
                partial(build_odds_sample, simulator=simulator, batch=batch),
                sample_scheduler,
                seed,
                sample_size,
                time_limit,
            )
        except KeyboardInterrupt:
            raise SimulationInterrupt(replace(results, stopped="interrupted")) from None
    if missing_names := [name for name in factories if name not in samples]:
        results.caveats.append(f"No fight finished in time for: {', '.join(missing_names)}.")
    by_answer = [samples[name] for name in answer_factories if name in samples]
    range_samples = {name: samples[name] for name in tactics_factories if name in samples}
    return add_range_samples(replace(results, by_answer=by_answer), range_samples)


def add_range_samples(results: Results, samples: Mapping[str, OddsSample]) -> Results:
    results = replace(results, **build_range_fields(samples))
    return replace(results, summary=format_pooled_summary([results]))


def create_time_limit(
    count: int | None, seed: int | None, seconds: float | None, noun: str = "fight"
) -> TimeLimit:
    """A `count` or a `seed` disables the limit, so that the results are reproducible."""
    is_limited = count is None and seed is None
    return TimeLimit((seconds or DEFAULT_TIME_LIMIT_SECONDS) if is_limited else None, noun)


def validate_run_limits(
    count: int | None, seed: int | None, seconds: float | None, count_name: str = "fights"
) -> None:
    if count is not None and (not isinstance(count, int) or not 1 <= count <= MAX_FIGHT_COUNT):
        raise BadInput(
            f"{count_name} must be an integer from 1 to {MAX_FIGHT_COUNT:,}, got {count!r}"
        )
    if seconds is not None and not 0 < seconds <= MAX_TIME_LIMIT_SECONDS:
        raise BadInput(
            f"seconds must be more than 0 and at most {MAX_TIME_LIMIT_SECONDS:,}, got {seconds!r}"
        )
    if seconds is not None and (count is not None or seed is not None):
        raise BadInput(
            f"seconds cannot be combined with seed or {count_name}, which disable the time limit; "
            "omit seconds"
        )


def create_answer_simulator(
    simulator: FightSimulator, position: State, tactics: TacticsOverride, targeting: str | None
) -> FightSimulator:
    """The encounter of `simulator` has its plan. The overrides also apply to added sheets."""
    return override_tactics(FightSimulator(simulator.encounter, position), tactics, targeting)


def create_simulator(source: Encounter | Table) -> FightSimulator:
    if isinstance(source, Table):
        return create_validated_simulator(source.encounter, position_at(source))
    if not isinstance(source, Encounter):
        raise BadInput(
            "encounter must be an Encounter from fracas.load or a live Table, "
            f"got {type(source).__name__}"
        )
    return create_validated_simulator(source, state=None)


def create_validated_simulator(encounter: Encounter, state: State | None) -> FightSimulator:
    if state is None:
        errors = encounter.list_simulation_errors()
    else:
        errors = list_missing_field_errors(LiveFight(encounter, state))
    if errors:
        raise BadInput("\n  ".join(["the sheets lack fields that simulation requires:", *errors]))
    return FightSimulator(encounter, state)


def list_missing_field_errors(live_fight: LiveFight) -> list[str]:
    active_fighters = [
        fighter for fighter in live_fight.fight.fighters if fighter.status < STATUS_DEAD
    ]
    get_sheet = live_fight.sheet_overrides.get_sheet
    missing_by_kind = {
        fighter.creature_type: get_sheet(fighter).list_missing_fields(fighter)
        for fighter in active_fighters
    }
    return [
        f"{name} needs {', '.join(map(repr, field_names))}"
        for name, field_names in missing_by_kind.items()
        if field_names
    ]


def odds_at(
    data: Mapping[str, Any],
    position: State,
    seconds: float = 0.25,
    house_rules: HouseRules | None = None,
    *,
    grace_seconds: float = GRACE_SECONDS,
    by_tactics: bool = False,
) -> Results:
    """Estimate a live fight's odds on one core. The arguments are picklable, for a worker process.

    `data` is the table's `encounter.data`, and `position` is from `position_at`. A fight in
    progress after `seconds` is cut off `grace_seconds` later, as in `simulate`. With `by_tactics`,
    half of the time goes to the range across tactics. The first call for an encounter also waits
    for the pilot of the party's plan, up to `MAX_LIVE_PILOT_SECONDS`.
    """
    time_limit = TimeLimit(seconds, grace_seconds=grace_seconds)
    main_seconds = seconds / 2 if by_tactics else seconds
    stopping_rule = StoppingRule(
        is_timed_out=lambda _: time_limit.get_elapsed_seconds() >= main_seconds
    )
    seed, scheduler = resolve_seed(None, bit_count=32), BatchScheduler(jobs=1)
    with time_limit.enforce_deadline():
        encounter = load_cached_encounter(json.dumps(data), house_rules)
        original_simulator = create_validated_simulator(encounter, position)
    pilot_seconds = min(MAX_LIVE_PILOT_SECONDS, PILOT_SECONDS_FACTOR * seconds)
    [simulator], _ = plan_encounters([original_simulator], scheduler, time_limit, pilot_seconds)
    with time_limit.enforce_deadline():
        batch, stop_reason = run_batches_until_stopped(stopping_rule, scheduler, simulator, seed)
    results = replace(build_simulation_results(simulator, batch, seed), stopped=stop_reason)
    if not by_tactics:
        return results
    factories = build_range_factories(original_simulator, simulator)
    build_main_sample = partial(build_odds_sample, simulator=simulator, batch=batch)
    samples = run_secondary_samples(
        factories, build_main_sample, scheduler, seed, MAX_SAMPLE_SIZE, time_limit
    )
    return add_range_samples(results, samples)


@lru_cache(maxsize=4)
def load_cached_encounter(data_json: str, house_rules: HouseRules | None) -> Encounter:
    return Encounter(json.loads(data_json), house_rules=house_rules)
