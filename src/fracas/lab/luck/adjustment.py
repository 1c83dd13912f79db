"""Rates with their luck removed, and totals that agree with those rates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt

from fracas.lab.luck.model import RARE_COUNT_DISCOUNT, LuckModel, fit_luck_model, list_dice_counts
from fracas.lab.luck.table import (
    FIGHT_COUNTS_KEY,
    FOLD_COUNT,
    LOST_HERO,
    STRATUM_COUNT,
    WON,
    LuckRows,
)

# The residual variance is a difference of sums, so this many of its standard errors are added.
VARIANCE_MARGIN = 0.5
RAKING_STEP_COUNT = 30
# An adjusted count stays this far from 0 and from the fight count, since both outcomes occurred.
MIN_ADJUSTED_COUNT = 0.5


@dataclass(frozen=True)
class EventEstimate:
    # The fights with the event, less their luck.
    count: float
    # How many unadjusted fights would give the same precision.
    effective_count: float
    # By the fold that each adjusts.
    models: dict[int, LuckModel] = field(default_factory=dict)

    def create_complement(self, fight_count: int) -> "EventEstimate":
        """Return the estimate of the event's absence."""
        models = {fold: model.create_complement() for fold, model in self.models.items()}
        return EventEstimate(fight_count - self.count, self.effective_count, models)


@dataclass(frozen=True)
class LuckAdjustment:
    # By stratum: what one of its fights counts as. The weighted counts sum to the fight count.
    stratum_weights: list[float]
    # By WON and LOST_HERO.
    estimates: dict[int, EventEstimate]

    def list_fight_luck(self, traces: Mapping[int, Sequence[int]], event_bit: int) -> list[float]:
        """Return the luck of each fight of `traces`, in the order of their seeds."""
        models = self.estimates[event_bit].models
        return [
            models[seed & 1].compute_fight_luck(cells) if seed & 1 in models else 0
            for seed, cells in sorted(traces.items())
        ]


def compute_luck_adjustment(rows: LuckRows) -> LuckAdjustment:
    fight_counts = rows[FIGHT_COUNTS_KEY]
    fold_counts = [
        fight_counts[fold * STRATUM_COUNT : (fold + 1) * STRATUM_COUNT]
        for fold in range(FOLD_COUNT)
    ]
    stratum_counts = list(map(sum, zip(*fold_counts, strict=True)))
    won = estimate_event_count(rows, fold_counts, WON)
    if stratum_counts[0] or stratum_counts[WON | LOST_HERO]:
        lost = estimate_event_count(rows, fold_counts, LOST_HERO)
    else:
        # A hero was lost in exactly the fights that were not won, so a fit would give the same.
        lost = won.create_complement(sum(stratum_counts))
    # WON is last, so that it is met exactly even if the two estimates conflict.
    estimates = {LOST_HERO: lost, WON: won}
    event_counts = {bit: estimate.count for bit, estimate in estimates.items()}
    return LuckAdjustment(compute_stratum_weights(stratum_counts, event_counts), estimates)


def count_events(stratum_counts: list[int], event_bit: int) -> int:
    return sum(count for stratum, count in enumerate(stratum_counts) if stratum & event_bit)


def estimate_event_count(
    rows: LuckRows, fold_counts: list[list[int]], event_bit: int
) -> EventEstimate:
    fight_count = sum(map(sum, fold_counts))
    event_count = sum(count_events(counts, event_bit) for counts in fold_counts)
    rare_count = min(event_count, fight_count - event_count)
    if rare_count <= RARE_COUNT_DISCOUNT:
        return EventEstimate(event_count, fight_count)
    groups = [list_dice_counts(rows, fold, event_bit) for fold in range(FOLD_COUNT)]
    luck = covariance = luck_variance = 0.0
    models: dict[int, LuckModel] = {}
    for fold, counts in enumerate(fold_counts):
        if model := fit_luck_model(groups[fold], count_events(counts, event_bit), sum(counts)):
            models[1 - fold] = model
            sums = model.sum_luck(groups[1 - fold])
            luck += sums.luck
            covariance += sums.covariance
            luck_variance += sums.variance
    variance = event_count * (fight_count - event_count) / fight_count
    margin = luck_variance / sqrt(rare_count)
    residual_variance = variance - 2 * covariance + luck_variance + VARIANCE_MARGIN * margin
    gain = max(1.0, variance / max(residual_variance, margin)) if luck_variance else 1.0
    adjusted_count = min(
        max(event_count - luck, MIN_ADJUSTED_COUNT), fight_count - MIN_ADJUSTED_COUNT
    )
    return EventEstimate(adjusted_count, fight_count * gain, models)


def compute_stratum_weights(
    stratum_counts: list[int], event_counts: Mapping[int, float]
) -> list[float]:
    """Scale the strata, by iterative proportional fitting, until they have `event_counts`."""
    weights, fight_count = [1.0] * STRATUM_COUNT, sum(stratum_counts)
    for _ in range(RAKING_STEP_COUNT):
        for bit, target in event_counts.items():
            current = sum(
                weights[stratum] * count
                for stratum, count in enumerate(stratum_counts)
                if stratum & bit
            )
            if 0 < target < fight_count:
                factors = (fight_count - target) / (fight_count - current), target / current
                weights = [
                    weight * factors[bool(stratum & bit)] for stratum, weight in enumerate(weights)
                ]
    return weights
