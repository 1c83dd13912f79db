"""Stochastic root finding: the parameter value at which a measured rate crosses a target.

The rate need not be monotonic. The search expands from the start in growing steps until two
adjacent probes bracket the target, then narrows the bracket. If more fights show that a bracket was
sampling noise, the expansion resumes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log, sqrt

INITIAL_PROBE_FIGHT_COUNT = 100
# The most fights that a probe may use to find its side of the target, unless it is a candidate.
MAX_SCREENING_FIGHT_COUNT = 400
# The number of standard errors at which a difference is significant.
Z_THRESHOLD = 2.5


@dataclass
class SearchProbe:
    success_count: int = 0
    fight_count: int = 0

    @property
    def rate(self) -> float:
        return self.success_count / self.fight_count

    @property
    def variance(self) -> float:
        return (
            (self.success_count + 1)
            * (self.fight_count - self.success_count + 1)
            / (self.fight_count + 2) ** 3
        )

    @property
    def log_odds(self) -> float:
        return log((self.success_count + 0.5) / (self.fight_count - self.success_count + 0.5))


class TargetRateSearcher:
    """`count_successes(value, fight_count)` runs that many new fights, and counts the successes."""

    def __init__(
        self,
        values: Sequence[int],
        start_value: int,
        target: float,
        fight_budget: int,
        count_successes: Callable[[int, int], int],
    ) -> None:
        self.values = values
        self.target = target
        self.fight_budget = fight_budget
        self.count_successes = count_successes
        # Probes are keyed by their index in `values`.
        self.start_index = min(
            range(len(values)), key=lambda index: abs(values[index] - start_value)
        )
        self.initial_step_size = max(1, abs(start_value) // 4)
        self.probes: dict[int, SearchProbe] = {}
        self.total_fight_count = 0

    def run_search(self) -> None:
        self.run_screening_samples(self.start_index)
        while self.run_iteration():
            pass

    def run_iteration(self) -> bool:
        """Take one more sample, or return False if the search has finished."""
        bracket = self.find_bracket()
        if bracket is None:
            for next_index in (self.find_expansion_index(), self.find_index_near_peak()):
                if next_index is not None:
                    self.run_screening_samples(next_index)
                    return True
            candidates = [min(self.probes, key=self.compute_rate_error)]
            is_converged = self.is_target_rate_rejected(candidates[0])
            # No value reaches the target, so sample enough to identify the nearest.
            for index in (*candidates, *self.get_reference_indices()):
                if self.probes[index].fight_count < MAX_SCREENING_FIGHT_COUNT:
                    self.sample_probe(index, MAX_SCREENING_FIGHT_COUNT)
                    return True
        elif bracket[1] - bracket[0] > 1 and (
            self.total_fight_count < self.fight_budget or not self.are_rates_similar(*bracket)
        ):
            self.run_screening_samples(self.interpolate_index(*bracket))
            return True
        else:
            candidates = list(bracket)
            low, high = (self.probes[index] for index in bracket)
            # The nearer probe is the one on the opposite side of the target from their mean rate.
            midpoint_error = abs((low.rate + high.rate) / 2 - self.target)
            is_converged = midpoint_error > Z_THRESHOLD * sqrt(low.variance + high.variance) / 2
            # Noise may have put the nearer probe on the wrong side, hiding a still nearer value.
            nearest_index = min(bracket, key=self.compute_rate_error)
            is_steep = not self.are_rates_similar(*bracket, tolerance_factor=3)
            is_converged &= self.is_target_rate_rejected(nearest_index) or is_steep
        if is_converged or self.total_fight_count >= self.fight_budget:
            return False
        least_sampled = min(candidates, key=lambda index: self.probes[index].fight_count)
        self.sample_probe(
            least_sampled,
            max(MAX_SCREENING_FIGHT_COUNT, self.probes[least_sampled].fight_count // 2),
        )
        return True

    def sample_probe(self, index: int, fight_count: int) -> None:
        success_count = self.count_successes(self.values[index], fight_count)
        probe = self.probes.setdefault(index, SearchProbe())
        probe.success_count += success_count
        probe.fight_count += fight_count
        self.total_fight_count += fight_count

    def run_screening_samples(self, index: int) -> None:
        self.sample_probe(index, INITIAL_PROBE_FIGHT_COUNT)
        while (
            not self.is_target_rate_rejected(index)
            and self.probes[index].fight_count < MAX_SCREENING_FIGHT_COUNT
        ):
            self.sample_probe(index, self.probes[index].fight_count)

    def compute_rate_error(self, index: int) -> float:
        return abs(self.probes[index].rate - self.target)

    def is_target_rate_rejected(self, index: int) -> bool:
        """Return whether the rate at `index` differs significantly from the target."""
        standard_error = sqrt(self.target * (1 - self.target) / self.probes[index].fight_count)
        return self.compute_rate_error(index) > Z_THRESHOLD * standard_error

    def are_rates_similar(
        self, first_index: int, second_index: int, tolerance_factor: int = 1
    ) -> bool:
        first_probe, second_probe = self.probes[first_index], self.probes[second_index]
        standard_error = sqrt(first_probe.variance + second_probe.variance)
        tolerance = tolerance_factor * Z_THRESHOLD * standard_error
        return abs(first_probe.rate - second_probe.rate) <= tolerance

    def find_bracket(self) -> tuple[int, int] | None:
        """Return the adjacent probes that bracket the target and are nearest to `start_index`."""
        brackets = [
            (low, high)
            for low, high in pairwise(sorted(self.probes))
            if (self.probes[low].rate < self.target) != (self.probes[high].rate < self.target)
        ]
        return min(
            brackets, key=lambda bracket: abs(sum(bracket) - 2 * self.start_index), default=None
        )

    def find_expansion_index(self) -> int | None:
        """Step beyond the end nearer to the target or, if their rates are similar, to the start."""
        low, high, last_index = min(self.probes), max(self.probes), len(self.values) - 1
        expansions = [
            (high, min(last_index, high + max(self.initial_step_size, high - self.start_index))),
            (low, max(0, low - max(self.initial_step_size, self.start_index - low))),
        ]
        possible_expansions = [
            (end_index, next_index)
            for end_index, next_index in expansions
            if next_index != end_index
        ]
        if not possible_expansions:
            return None
        if self.are_rates_similar(low, high):
            return min(
                possible_expansions, key=lambda expansion: abs(expansion[0] - self.start_index)
            )[1]
        return min(
            possible_expansions, key=lambda expansion: self.compute_rate_error(expansion[0])
        )[1]

    def find_index_near_peak(self) -> int | None:
        """Bisect beside an interior extremum, where the rate may reach the target unsampled."""
        indices, peak_index = sorted(self.probes), min(self.probes, key=self.compute_rate_error)
        if self.total_fight_count >= self.fight_budget or any(
            self.are_rates_similar(peak_index, indices[end]) for end in (0, -1)
        ):
            return None
        peak_position = indices.index(peak_index)
        neighbor_index = max(
            indices[peak_position - 1],
            indices[peak_position + 1],
            key=lambda neighbor_index: abs(neighbor_index - peak_index),
        )
        return (peak_index + neighbor_index) // 2 if abs(neighbor_index - peak_index) > 1 else None

    def interpolate_index(self, low: int, high: int) -> int:
        low_log_odds, high_log_odds = self.probes[low].log_odds, self.probes[high].log_odds
        fraction = (
            (log(self.target / (1 - self.target)) - low_log_odds) / (high_log_odds - low_log_odds)
            if low_log_odds != high_log_odds
            else 0.5
        )
        return min(
            high - 1, max(low + 1, round(low + (high - low) * min(0.75, max(0.25, fraction))))
        )

    def list_candidate_values(self) -> list[int]:
        """Return the nearest value so far, then the other end of its bracket, if there is one."""
        if bracket := self.find_bracket():
            return [self.values[index] for index in sorted(bracket, key=self.compute_rate_error)]
        nearest_index = min(self.probes, key=self.compute_rate_error)
        if self.is_rate_constant():
            nearest_index = self.start_index
        # Among equal rates, prefer the smallest change.
        tied_indices = [
            index
            for index in self.probes
            if self.probes[index].rate == self.probes[nearest_index].rate
        ]
        return [self.values[min(tied_indices, key=lambda index: abs(index - self.start_index))]]

    def get_reference_indices(self) -> tuple[int, int, int]:
        return min(self.probes), self.start_index, max(self.probes)

    def is_rate_constant(self) -> bool:
        indices = (*self.get_reference_indices(), min(self.probes, key=self.compute_rate_error))
        return len(self.probes) > 1 and all(
            self.are_rates_similar(self.start_index, index) for index in indices
        )
