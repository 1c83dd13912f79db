"""Empirical Bayes shrinkage of the noisy values that a regression gives to each channel's faces.

The prior is that a high face helps its roller about equally in all channels, linearly in the face.
The size and the sign of that effect are estimated, so a game that rolls under a number fits too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import sqrt
from operator import mul

from fracas.dice.roll_recorder import MAX_BIN_COUNT

# The prior standard deviation of a channel's slope, as a fraction of the typical slope.
SLOPE_PRIOR_SPREAD = 0.5
# The prior standard deviation of the nonlinear part of a channel, as a fraction of its slope.
NONLINEAR_PRIOR_SPREAD = 0.25


@dataclass(frozen=True)
class ChannelEstimate:
    """The least-squares values of a channel's bins, split into a linear and a nonlinear part."""

    # Per standard deviation of the face.
    slope: float
    slope_variance: float
    nonlinear_values: list[float]


def compute_dot_product(first: Sequence[float], second: Sequence[float]) -> float:
    return float(sum(map(mul, first, second)))


def get_side_sign(channel: int) -> int:
    """Return 1 for a channel of the party's dice, and -1 for one of its foes'."""
    return -1 if channel // (MAX_BIN_COUNT + 1) % 2 else 1


@cache
def list_standard_scores(bin_count: int) -> tuple[float, ...]:
    deviation = sqrt((bin_count**2 - 1) / 12)
    return tuple((index - (bin_count - 1) / 2) / deviation for index in range(bin_count))


def create_channel_estimate(values: list[float], value_variance: float) -> ChannelEstimate:
    """`values` are by bin, and each has the sampling variance `value_variance`."""
    bin_count, scores = len(values), list_standard_scores(len(values))
    mean, slope = sum(values) / bin_count, compute_dot_product(values, scores) / bin_count
    rest = [value - mean - slope * score for value, score in zip(values, scores, strict=True)]
    return ChannelEstimate(slope, value_variance / bin_count, rest)


def shrink_face_values(estimates: Mapping[int, ChannelEstimate]) -> dict[int, list[float]]:
    """Return the posterior mean of each channel's values, which sum to 0."""
    slopes = [get_side_sign(channel) * estimate.slope for channel, estimate in estimates.items()]
    variances = [estimate.slope_variance for estimate in estimates.values()]
    mean_square = estimate_mean_square(slopes, variances)
    if not mean_square:
        return {}
    prior_variance = SLOPE_PRIOR_SPREAD**2 * mean_square
    precisions = [1 / (variance + prior_variance) for variance in variances]
    shared_slope = compute_dot_product(precisions, slopes) / (sum(precisions) + 1 / mean_square)
    return {
        channel: shrink_channel(estimate, get_side_sign(channel) * shared_slope, prior_variance)
        for channel, estimate in estimates.items()
    }


def estimate_mean_square(slopes: list[float], variances: list[float]) -> float:
    """Return the mean square of the true slopes: that of `slopes` less their sampling variance."""
    if not slopes:
        return 0
    precisions = [1 / variance for variance in variances]
    mean = compute_dot_product(precisions, slopes) / sum(precisions)
    chi_square = compute_dot_product(precisions, [slope**2 for slope in slopes])
    return max(mean**2, (chi_square - len(slopes)) / sum(precisions))


def shrink_channel(
    estimate: ChannelEstimate, prior_slope: float, prior_variance: float
) -> list[float]:
    slope_factor = prior_variance / (prior_variance + estimate.slope_variance)
    slope = prior_slope + slope_factor * (estimate.slope - prior_slope)
    values = estimate.nonlinear_values
    nonlinear_factor = compute_nonlinear_factor(
        values,
        noise_variance=estimate.slope_variance * len(values),
        expected_slope_square=slope**2 + slope_factor * estimate.slope_variance,
    )
    return [
        slope * score + nonlinear_factor * value
        for score, value in zip(list_standard_scores(len(values)), values, strict=True)
    ]


def compute_nonlinear_factor(
    values: list[float], noise_variance: float, expected_slope_square: float
) -> float:
    """Return the fraction of `values` that is estimated to be signal."""
    freedom_count = len(values) - 2
    if not freedom_count:
        return 0
    prior = NONLINEAR_PRIOR_SPREAD**2 * expected_slope_square * len(values) / freedom_count
    observed = max(0, compute_dot_product(values, values) / freedom_count - noise_variance)
    observed_weight = prior**2 / (prior**2 + 2 * (noise_variance + prior) ** 2 / freedom_count)
    signal_variance = prior + observed_weight * (observed - prior)
    return signal_variance / (signal_variance + noise_variance)
