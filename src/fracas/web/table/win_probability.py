"""The party's win probability at the steps of a fight, estimated in worker processes."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from fracas.engine.snapshot import State
from fracas.errors import Refusal
from fracas.lab.headline import format_pooled_summary
from fracas.lab.results import Results, compute_margin_of_error, pool_rates
from fracas.lab.simulating import odds_at
from fracas.lab.suggestions.turning_points import (
    TurningPoint,
    WinChancePoint,
    read_event_texts,
    select_turning_points,
)
from fracas.lab.time_limit import TimeLimitError
from fracas.live.participants import Participant
from fracas.live.positions import PAUSED_KEY, position_at
from fracas.web.worker_pool import BackgroundWorkerPool

if TYPE_CHECKING:
    # Workers import this module, and must not load the templates.
    from fracas.web.table.view_cache import ViewCache

SIMULATION_SECONDS = 0.3
# Runs are pooled, so routinely cutting off their last fight would bias the total to short fights.
MAX_SIMULATION_SECONDS = 5
TIMEOUT_MESSAGE = (
    f"no simulated fight finished within {MAX_SIMULATION_SECONDS} seconds; "
    "run 'fracas simulate FILE --seconds 60' on the saved fight"
)
MAX_CHART_POINT_COUNT = 48
# An estimate is refined until it reaches the target margin or the maximum run count.
TARGET_MARGIN, MAX_LATEST_STEP_RUN_COUNT, MAX_EARLIER_STEP_RUN_COUNT = 0.025, 30, 6


@dataclass(frozen=True)
class WinEstimate:
    step: int
    round: int
    side: str
    # None if the position cannot be simulated; `problem` then gives the reason.
    win: float | None
    # Half-width of the 95% confidence interval.
    margin: float
    fights: int
    problem: str = ""
    # The headline of the odds, if the step was estimated while it was the latest.
    summary: str = ""
    # The party's plan that the fights followed, if any.
    plan: str = ""

    @property
    def display_probability(self) -> float:
        """`win`, clamped away from 0 and 1 unless it is exact: sampling cannot prove either."""
        epsilon = min(self.margin, 0.001)
        return min(max(self.win or 0, epsilon), 1 - epsilon)

    def merge_estimate(self, other: WinEstimate) -> WinEstimate:
        win, trial_count = pool_rates(
            [self.win or 0, other.win or 0],
            [self.margin, other.margin],
            [self.fights, other.fights],
        )
        return replace(
            self,
            win=win,
            margin=compute_margin_of_error(win * trial_count, trial_count),
            fights=self.fights + other.fights,
            summary=self.summary or other.summary,
        )


def estimate_win_probability(
    encounter_data: Mapping[str, Any], position: State, step_number: int, needs_summary: bool
) -> tuple[WinEstimate, Results | None]:
    """Return the estimate and, with `needs_summary`, the results of an undecided fight."""
    round_number = position["fight"]["round"]
    is_decided = position["fight"]["over"] and PAUSED_KEY not in position
    needs_summary = needs_summary and not is_decided
    try:
        odds = odds_at(
            encounter_data,
            position,
            SIMULATION_SECONDS,
            grace_seconds=MAX_SIMULATION_SECONDS - SIMULATION_SECONDS,
            by_tactics=needs_summary,
        )
    except Refusal as refusal:
        problem = TIMEOUT_MESSAGE if isinstance(refusal, TimeLimitError) else str(refusal)
        failure = WinEstimate(
            step_number, round_number, side="", win=None, margin=0, fights=0, problem=problem
        )
        return failure, None
    win, margin = odds.wins[odds.side], 0 if is_decided else odds.margin
    estimate = WinEstimate(
        step_number, round_number, odds.side, win, margin, odds.fights, plan=odds.plan
    )
    return estimate, odds if needs_summary else None


class WinProbabilityTracker:
    def __init__(self, worker_pool: BackgroundWorkerPool, semaphore: asyncio.Semaphore) -> None:
        self.worker_pool = worker_pool
        self.semaphore = semaphore
        # Keyed by the fight's seed and the step's serial.
        self.estimates: dict[tuple[str, int], WinEstimate] = {}
        self.run_counts: Counter[tuple[str, int]] = Counter()
        # The runs that the summary of the latest step pools, under its key.
        self.summary_runs: dict[tuple[str, int], list[Results]] = {}
        self.plan = ""
        self.serials_by_step: dict[int, int] = {}
        self.view_cache: ViewCache | None = None
        # By step number. Empty until the fight is over.
        self.event_texts: dict[int, list[str]] = {}

    def list_estimates(self, view_cache: ViewCache) -> list[WinEstimate]:
        keys = (
            (view_cache.version.seed, serial) for serial in reversed(self.serials_by_step.values())
        )
        estimates = (self.estimates[key] for key in keys if key in self.estimates)
        return [estimate for estimate in estimates if estimate.step <= view_cache.step.number]

    def list_turning_points(self, view_cache: ViewCache) -> list[TurningPoint]:
        points = [
            WinChancePoint(estimate.step, estimate.round, estimate.win, estimate.margin)
            for estimate in self.list_estimates(view_cache)
            if estimate.win is not None
        ]
        is_current = view_cache is self.view_cache
        return select_turning_points(points, self.event_texts) if is_current else []

    async def refine_next_estimate(self, view_cache: ViewCache | None) -> bool:
        """Simulate the latest step without an estimate, or else one with an imprecise estimate.

        Return False if there is no such step.
        """
        if view_cache is None:
            return False
        if view_cache is not self.view_cache:
            self.serials_by_step = {
                number: serial
                for number, (serial, _) in reversed(list(enumerate(view_cache.history_checksums)))
            }
            self.event_texts = (
                await asyncio.to_thread(read_event_texts, view_cache.table, Participant())
                if view_cache.fight.over
                else {}
            )
            self.view_cache = view_cache
        # A power of two, so that the plotted steps stay the same as the fight grows.
        stride = 1 << (view_cache.step.number // MAX_CHART_POINT_COUNT).bit_length()
        step_numbers = {
            (view_cache.version.seed, serial): step_number
            for step_number, serial in self.serials_by_step.items()
            if step_number == view_cache.step.number or step_number % stride == 0
        }
        imprecise_keys = [
            key
            for key in step_numbers
            if self.needs_refinement(key, step_numbers[key] == view_cache.step.number)
        ]
        if not imprecise_keys:
            return False
        key = min(imprecise_keys, key=lambda candidate_key: candidate_key in self.estimates)
        async with self.semaphore:
            position = await asyncio.to_thread(position_at, view_cache.table, step_numbers[key])
            estimate, results = await self.worker_pool.run_job(
                estimate_win_probability,
                view_cache.table.encounter.data,
                position,
                step_numbers[key],
                step_numbers[key] == view_cache.step.number,
            )
        if estimate.plan and estimate.plan != self.plan:
            # Earlier runs began before the pilot had selected a plan, so they cannot be pooled.
            self.plan, self.estimates, self.summary_runs = estimate.plan, {}, {}
            self.run_counts.clear()
        if results is not None:
            self.summary_runs = {key: [*self.summary_runs.get(key, []), results]}
            estimate = replace(estimate, summary=format_pooled_summary(self.summary_runs[key]))
        if key not in self.estimates:
            self.estimates[key] = estimate
        elif estimate.fights:
            self.estimates[key] = estimate.merge_estimate(self.estimates[key])
        else:
            # Keep the estimate, and do not repeat a run that timed out.
            self.run_counts[key] = MAX_LATEST_STEP_RUN_COUNT
        self.run_counts[key] += 1
        return True

    def needs_refinement(self, key: tuple[str, int], is_latest: bool) -> bool:
        max_run_count = MAX_LATEST_STEP_RUN_COUNT if is_latest else MAX_EARLIER_STEP_RUN_COUNT
        return key not in self.estimates or (
            self.estimates[key].margin > TARGET_MARGIN and self.run_counts[key] < max_run_count
        )
