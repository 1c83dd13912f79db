"""Selects the best few rollout functions by successive halving, then measures them afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil, log2, sqrt
from statistics import NormalDist, fmean, stdev

from fracas.lab.results import compute_wilson_interval
from fracas.lab.suggestions.rollouts import Rollout, RolloutOutcome
from fracas.lab.suggestions.win_sample import WinSample
from fracas.lab.time_limit import TimeLimit

FINALIST_COUNT = 4
# The part of the budget after which selection ends and measurement begins.
SELECTION_BUDGET_FRACTION = 0.55
# The most of a time limit that is written off as spent before the budget starts.
MAX_SETUP_FRACTION = 0.9
ERROR_RATE = 0.05
# A score that trails by this many standard errors of the paired difference is clearly worse.
SIGNIFICANT_Z_SCORE = 2


class RolloutBudget:
    """Allows `rollout_count` rollouts or, if that is None, what remains of `time_limit`."""

    def __init__(self, time_limit: TimeLimit, rollout_count: int | None) -> None:
        self.time_limit = time_limit
        self.rollout_count = rollout_count
        self.spent_count = 0
        self.start_seconds = min(
            time_limit.get_elapsed_seconds(), MAX_SETUP_FRACTION * time_limit.seconds
        )

    def get_spent_fraction(self) -> float:
        if self.rollout_count is None:
            spent_seconds = self.time_limit.get_elapsed_seconds() - self.start_seconds
            return spent_seconds / (self.time_limit.seconds - self.start_seconds)
        return self.spent_count / self.rollout_count

    def run_rollout(self, rollout: Rollout, seed: int) -> RolloutOutcome:
        self.spent_count += 1
        return rollout(seed)


@dataclass(frozen=True)
class RolloutEstimate:
    # The index of the rollout function.
    index: int
    win: float
    win_interval: tuple[float, float]
    rollout_count: int


def rank_rollouts(
    rollouts: Sequence[Rollout], budget: RolloutBudget, first_seed: int
) -> list[RolloutEstimate]:
    """Return estimates for the best of `rollouts`, best first.

    `rollouts[0]` is the default choice: it is always a finalist, and wins ties that are not clear.

    The estimates use no seed that selection used. Their intervals hold simultaneously (Bonferroni),
    so sorting by the estimates does not weaken the interval of the one that comes first.
    """
    seeds = count(first_seed)
    scores: list[list[float]] = [[] for _ in rollouts]
    finalists = select_finalists(rollouts, scores, budget, seeds)
    samples = {index: WinSample() for index in finalists}
    while not samples[0].rollout_count or budget.get_spent_fraction() < 1:
        seed = next(seeds)
        for index, sample in samples.items():
            outcome = budget.run_rollout(rollouts[index], seed)
            sample.add_outcome(outcome, seed)
            scores[index].append(outcome.score)
    finalists.sort(key=lambda index: -fmean(scores[index]))
    if not is_clearly_worse(scores[0], scores[finalists[0]]):
        finalists.sort(key=lambda index: index != 0)
    z_score = NormalDist().inv_cdf(1 - ERROR_RATE / 2 / len(finalists))
    estimates = [build_estimate(index, samples[index], z_score) for index in finalists]
    leader = estimates[0]
    # Wins are noisier than scores: omit a clearly worse play that luck would sort first.
    estimates = [
        estimate
        for estimate in estimates
        if estimate.win <= leader.win
        or not is_clearly_worse(scores[estimate.index], scores[leader.index])
    ]
    return sorted(estimates, key=lambda estimate: -estimate.win)


def build_estimate(index: int, sample: WinSample, z_score: float) -> RolloutEstimate:
    win, effective_count = sample.estimate_win_chance()
    interval = compute_wilson_interval(win * effective_count, effective_count, z_score)
    return RolloutEstimate(index, win, interval, sample.rollout_count)


def select_finalists(
    rollouts: Sequence[Rollout],
    scores: list[list[float]],
    budget: RolloutBudget,
    seeds: Iterator[int],
) -> list[int]:
    """Return at most `FINALIST_COUNT` indices, including 0, and append to their `scores`."""
    survivors = list(range(len(rollouts)))
    halving_count = ceil(log2(len(rollouts) / FINALIST_COUNT))
    for remaining_count in range(halving_count, 0, -1):
        spent_fraction = budget.get_spent_fraction()
        end_fraction = (
            spent_fraction + (SELECTION_BUDGET_FRACTION - spent_fraction) / remaining_count
        )
        while budget.get_spent_fraction() < end_fraction:
            seed = next(seeds)
            outcomes = []
            for index in survivors:
                if budget.get_spent_fraction() >= SELECTION_BUDGET_FRACTION:
                    break
                outcomes.append(budget.run_rollout(rollouts[index], seed))
            # Scores are comparable only on the same seeds.
            if len(outcomes) < len(survivors) and scores[0]:
                break
            survivors = survivors[: max(len(outcomes), FINALIST_COUNT)]
            if len(outcomes) == len(survivors):
                for index, outcome in zip(survivors, outcomes, strict=True):
                    scores[index].append(outcome.score)
        survivors.sort(key=lambda index: (index != 0, -sum(scores[index])))
        survivors = survivors[: max(FINALIST_COUNT, ceil(len(survivors) / 2))]
    return survivors


def is_clearly_worse(scores: list[float], other_scores: list[float]) -> bool:
    differences = [other - score for score, other in zip(scores, other_scores, strict=True)]
    if len(differences) < 2:
        return False
    return fmean(differences) > SIGNIFICANT_Z_SCORE * stdev(differences) / sqrt(len(differences))
