"""`day`, which simulates an adventuring day."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf

from fracas.dice.seeds import resolve_seed
from fracas.lab.day.aggregation import build_day_results
from fracas.lab.day.plan import DayStep, FilePath, build_day_plan
from fracas.lab.day.results import DayResults
from fracas.lab.day.simulator import DaySimulator
from fracas.lab.day.tactics_range import sample_day_range
from fracas.lab.parallel.interrupts import SimulationInterrupt
from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.planning.api import is_pilot_enabled, plan_encounters
from fracas.lab.simulating import create_time_limit, validate_run_limits
from fracas.lab.simulator import FightSimulator
from fracas.lab.stopping_rules import (
    StoppingRule,
    create_timeout_predicate,
    run_batches_until_stopped,
)
from fracas.lab.tactics_overrides import TacticsOverride, override_tactics
from fracas.lab.tactics_range import MIN_FIGHT_COUNT_FOR_TACTICS_SAMPLES, build_range_factories

# The fraction of the time limit that is reserved for the range across tactics.
RANGE_TIME_FRACTION = 0.25


def day(
    steps: DayStep | Sequence[DayStep],
    days: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
    *,
    party: FilePath | None = None,
    tactics: TacticsOverride = None,
    targeting: str | None = None,
    plan: bool | None = None,
    seconds: float | None = None,
    cluster: str | None = None,
    house_rules: FilePath | None = None,
) -> DayResults:
    """Simulate one party through several encounters, carrying its state from each to the next.

    `steps` is a day file, or a sequence of encounters (or their files) and rest names. A `party`
    file replaces their heroes. The other parameters are as for `simulate`, with `days` in place of
    `fights`.
    """
    validate_run_limits(days, seed, seconds, count_name="days")
    time_limit = create_time_limit(days, seed, seconds, noun="day")
    seed = resolve_seed(seed, bit_count=32)
    with time_limit.enforce_deadline():
        day_plan = build_day_plan(steps, party, house_rules)
        originals = [FightSimulator(planned.encounter) for planned in day_plan.planned_encounters]
        stages = [override_tactics(original, tactics, targeting) for original in originals]
    range_samples = {}
    pilot_caveats: list[str] = []
    with BatchScheduler(jobs, cluster) as scheduler:
        if is_pilot_enabled(plan, days, seconds):
            stages, pilot_caveats = plan_encounters(
                stages, scheduler, time_limit, extra_seconds=inf if plan else None
            )
        planned_encounters = [
            replace(planned, encounter=stage.encounter, plan_description=stage.plan_description)
            for planned, stage in zip(day_plan.planned_encounters, stages, strict=True)
        ]
        factories_by_stage = [
            {} if stage.encounter.tactics == "plain" else build_range_factories(original, stage)
            for original, stage in zip(originals, stages, strict=True)
        ]
        with time_limit.enforce_deadline():
            simulator = DaySimulator(planned_encounters)
        has_range = any(factories_by_stage) and (
            days is None or days >= MIN_FIGHT_COUNT_FOR_TACTICS_SAMPLES
        )
        main_seconds = time_limit.get_remaining_seconds() * (1 - RANGE_TIME_FRACTION * has_range)
        stopping_rule = StoppingRule(days, create_timeout_predicate(main_seconds))
        try:
            with time_limit.enforce_deadline():
                batch, stop_reason = run_batches_until_stopped(
                    stopping_rule, scheduler, simulator.create_job(), seed, progress
                )
        except SimulationInterrupt as interrupt:
            if not interrupt.so_far.fight_count:
                raise KeyboardInterrupt from None
            batch, stop_reason = interrupt.so_far, "interrupted"
        if has_range and stop_reason != "interrupted":
            # After a timeout, the workers are still running tasks of the main sample.
            range_scheduler = BatchScheduler(jobs=1) if stop_reason == "time" else scheduler
            try:
                range_samples = sample_day_range(
                    planned_encounters, factories_by_stage, batch, range_scheduler, seed, time_limit
                )
            except KeyboardInterrupt:
                stop_reason = "interrupted"
    results = build_day_results(day_plan.title, simulator, batch, seed, stop_reason, range_samples)
    results.caveats.extend(pilot_caveats)
    if results.interrupted:
        raise SimulationInterrupt(results)
    return results
