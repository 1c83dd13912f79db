"""The model of luck: a die adds its bucket's weight times the value of its face.

The values of a die's faces sum to 0, so luck has mean 0 whatever the model. A poor model can cost
precision, but cannot bias an estimate, provided that it was fitted on other fights.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from math import sqrt
from operator import add

from fracas.dice.roll_recorder import CELL_INDEX_BITS, get_bin_count
from fracas.lab.luck.buckets import BALANCE_LEVEL_COUNT, BUCKET_COUNT, PROGRESS_LEVEL_COUNT
from fracas.lab.luck.face_values import (
    compute_dot_product,
    create_channel_estimate,
    shrink_face_values,
)
from fracas.lab.luck.table import FIGHT_COUNTS_KEY, LuckRows, split_row_key

# A bucket's rate is smoothed with the dice of this many fights at the overall rate.
PRIOR_FIGHT_COUNT = 0.5
# The standard deviation of a bucket's weight around its prior, as a fraction of that prior.
WEIGHT_PRIOR_SPREAD = 0.3
# A model is scaled by 1 - this / n, if the rarer outcome occurred in n of its fights.
RARE_COUNT_DISCOUNT = 3
# By bucket: the fraction of the sides' strength that remains.
REMAINING_FRACTIONS = [1.0] + [
    (index // BALANCE_LEVEL_COUNT + 0.5) / PROGRESS_LEVEL_COUNT for index in range(BUCKET_COUNT - 1)
]


@dataclass(frozen=True)
class DiceCounts:
    """The dice of one channel in one bucket, by bin: in all fights, and in those with the event."""

    channel: int
    bucket: int
    counts: list[int]
    event_counts: list[int]
    # The expected count of each bin.
    mean_count: float

    def compute_residuals(self, event_rate: float) -> list[float]:
        return [
            event_count - event_rate * count
            for event_count, count in zip(self.event_counts, self.counts, strict=True)
        ]


@dataclass(frozen=True)
class LuckSums:
    """Sums over fights: of luck, of its product with the centered event, and of its square."""

    luck: float
    covariance: float
    variance: float


@dataclass(frozen=True)
class LuckModel:
    # By bucket.
    event_rates: list[float]
    weights: list[float]
    # By channel, then by bin.
    face_values: Mapping[int, list[float]]

    @cached_property
    def cell_values(self) -> dict[int, float]:
        return {
            (channel << CELL_INDEX_BITS) + bucket * len(values) + index: weight * value
            for channel, values in self.face_values.items()
            for bucket, weight in enumerate(self.weights)
            for index, value in enumerate(values)
        }

    def create_complement(self) -> "LuckModel":
        """Return the model of the event's absence."""
        return replace(
            self,
            event_rates=[1 - rate for rate in self.event_rates],
            weights=[-weight for weight in self.weights],
        )

    def compute_fight_luck(self, cells: Iterable[int]) -> float:
        return sum(map(self.cell_values.get, cells, repeat(0.0)))

    def sum_luck(self, groups: Iterable[DiceCounts]) -> LuckSums:
        luck = covariance = variance = 0.0
        for group in groups:
            values, weight = self.face_values.get(group.channel), self.weights[group.bucket]
            if values:
                group_luck = weight * compute_dot_product(values, group.counts)
                event_luck = weight * compute_dot_product(values, group.event_counts)
                luck += group_luck
                covariance += event_luck - self.event_rates[group.bucket] * group_luck
                variance += weight**2 * group.mean_count * compute_dot_product(values, values)
        return LuckSums(luck, covariance, variance)


def list_dice_counts(rows: LuckRows, fold: int, event_bit: int) -> list[DiceCounts]:
    """Return the nonempty groups of `fold`. The event is that a stratum has `event_bit`."""
    all_rows: dict[int, list[int]] = {}
    event_rows: dict[int, list[int]] = {}
    for key, row in sorted(rows.items()):
        row_fold, stratum, channel = split_row_key(key)
        if row_fold == fold and key != FIGHT_COUNTS_KEY:
            for sums in (all_rows, event_rows) if stratum & event_bit else (all_rows,):
                sums[channel] = list(map(add, sums[channel], row)) if channel in sums else row
    groups = []
    for channel, row in all_rows.items():
        bin_count = get_bin_count(channel)
        event_row = event_rows.get(channel) or [0] * len(row)
        for bucket in range(BUCKET_COUNT):
            bins = slice(bucket * bin_count, (bucket + 1) * bin_count)
            if die_count := sum(row[bins]):
                groups.append(
                    DiceCounts(channel, bucket, row[bins], event_row[bins], die_count / bin_count)
                )
    return groups


def fit_luck_model(
    groups: list[DiceCounts], event_count: int, fight_count: int
) -> LuckModel | None:
    """Fit by alternating least squares. Dice are uncorrelated, so no matrix needs inverting.

    Return None if there are no dice, or too few fights with the event or without it.
    """
    rare_count = min(event_count, fight_count - event_count)
    if rare_count <= RARE_COUNT_DISCOUNT or not groups:
        return None
    die_counts, event_counts = [0] * BUCKET_COUNT, [0] * BUCKET_COUNT
    for group in groups:
        die_counts[group.bucket] += sum(group.counts)
        event_counts[group.bucket] += sum(group.event_counts)
    prior_die_count = PRIOR_FIGHT_COUNT * sum(die_counts) / fight_count
    rates = [
        (count + prior_die_count * event_count / fight_count) / (die_count + prior_die_count)
        for count, die_count in zip(event_counts, die_counts, strict=True)
    ]
    noises = [rate * (1 - rate) for rate in rates]
    # A die matters most where the event is least certain, and where few dice are left to roll.
    prior_weights = [
        sqrt(noise * sqrt(noise / fraction))
        for noise, fraction in zip(noises, REMAINING_FRACTIONS, strict=True)
    ]
    residuals = [group.compute_residuals(rates[group.bucket]) for group in groups]
    face_values = fit_face_values(groups, residuals, prior_weights, noises)
    weights = fit_weights(groups, residuals, face_values, prior_weights, noises)
    face_values = fit_face_values(groups, residuals, weights, noises)
    confidence = 1 - RARE_COUNT_DISCOUNT / rare_count
    return LuckModel(rates, [confidence * weight for weight in weights], face_values)


def fit_face_values(
    groups: list[DiceCounts],
    residuals: list[list[float]],
    weights: list[float],
    noises: list[float],
) -> dict[int, list[float]]:
    sums: dict[int, list[float]] = {}
    scales: dict[int, float] = {}
    noise_sums: dict[int, float] = {}
    for group, group_residuals in zip(groups, residuals, strict=True):
        channel, weight = group.channel, weights[group.bucket]
        previous = sums.get(channel) or [0.0] * len(group_residuals)
        sums[channel] = [
            total + weight * residual
            for total, residual in zip(previous, group_residuals, strict=True)
        ]
        scale = weight**2 * group.mean_count
        scales[channel] = scales.get(channel, 0) + scale
        noise_sums[channel] = noise_sums.get(channel, 0) + scale * noises[group.bucket]
    return shrink_face_values(
        {
            channel: create_channel_estimate(
                [total / scales[channel] for total in totals],
                noise_sums[channel] / scales[channel] ** 2,
            )
            for channel, totals in sums.items()
            if len(totals) > 1 and scales[channel]
        }
    )


def fit_weights(
    groups: list[DiceCounts],
    residuals: list[list[float]],
    face_values: Mapping[int, list[float]],
    prior_weights: list[float],
    noises: list[float],
) -> list[float]:
    sums, scales = [0.0] * BUCKET_COUNT, [0.0] * BUCKET_COUNT
    for group, group_residuals in zip(groups, residuals, strict=True):
        if values := face_values.get(group.channel):
            sums[group.bucket] += compute_dot_product(values, group_residuals)
            scales[group.bucket] += group.mean_count * compute_dot_product(values, values)
    weights = []
    for total, scale, prior, noise in zip(sums, scales, prior_weights, noises, strict=True):
        prior_scale = noise / (WEIGHT_PRIOR_SPREAD * prior) ** 2
        weights.append(max(0.0, (total + prior_scale * prior) / (scale + prior_scale)))
    return weights
