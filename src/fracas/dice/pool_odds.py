"""Computes the distribution of dice pools with their modifiers."""

from fractions import Fraction
from math import comb, lcm
from typing import Final, final

from fracas.dice.distribution import (
    Distribution,
    OperationBudget,
    accumulate_weights,
    add_distributions,
    build_constant_distribution,
    build_distribution,
    convolve_weights,
    sum_independent_copies,
)
from fracas.dice.limits import MAX_OUTCOME_COUNT, TAIL_CUTOFF_DENOMINATOR
from fracas.dice.modifiers import (
    EXPLODE_COMPOUND,
    EXPLODE_ONCE,
    EXPLODE_ONE_DIE,
    UNBOUNDED,
    PoolScoring,
)
from fracas.dice.order_statistics import DieGroup, compute_ranked_weights
from fracas.dice.tree import PoolNode
from fracas.errors import BadInput

# One explosion outcome: the resulting dice, and the factor that converts their weights to a
# probability.
_ExplosionCase = tuple[list[DieGroup], Fraction]


def compute_pool_distribution(
    pools: list[PoolNode], bonus: int, scoring: PoolScoring, budget: OperationBudget
) -> tuple[Distribution, Fraction | None]:
    """Return the distribution, and the exact mean if it is truncated and the mean is known."""
    calculators = [
        _PoolDistributionCalculator(pool, bonus, scoring, budget)
        for pool in pools
        if pool.count > 0
    ]
    if scoring.rank_selectors:
        return _compute_ranked_distribution(calculators, scoring, budget), None
    pool_sums = [calculator.compute_sum_distribution() for calculator in calculators]
    distribution = pool_sums[0] if pool_sums else build_constant_distribution(0)
    for pool_sum in pool_sums[1:]:
        distribution = add_distributions(distribution, pool_sum, budget)
    if not distribution.is_truncated():
        return distribution, None
    mean: Fraction | None = Fraction(0)
    for index, pool_sum in enumerate(pool_sums):
        pool_mean = (
            calculators[index].compute_exact_mean()
            if pool_sum.is_truncated()
            else compute_mean(pool_sum.weights)
        )
        mean = None if mean is None or pool_mean is None else mean + pool_mean
    return distribution, mean


def compute_mean(weights: dict[int, int]) -> Fraction:
    return Fraction(_compute_first_moment(weights), sum(weights.values()))


def _compute_first_moment(weights: dict[int, int]) -> int:
    return sum([total * weight for total, weight in weights.items()])


def _compute_ranked_distribution(
    calculators: "list[_PoolDistributionCalculator]", scoring: PoolScoring, budget: OperationBudget
) -> Distribution:
    if not any(calculator.can_explode_into_extra_dice() for calculator in calculators):
        die_distributions = [
            (calculator.compute_die_distribution(), calculator.count) for calculator in calculators
        ]
        outcome_count = 1
        for die_distribution, count in die_distributions:
            outcome_count *= die_distribution.denominator**count
        ranked_groups = [(die.weights, die_count) for die, die_count in die_distributions]
        return Distribution(compute_ranked_weights(ranked_groups, scoring, budget), outcome_count)
    cases: list[_ExplosionCase] = [([], Fraction(1))]
    for calculator in calculators:
        pool_cases = calculator.list_explosion_cases()
        budget.charge_operations(100 * len(cases) * len(pool_cases))
        cases = [
            (groups + pool_groups, factor * pool_factor)
            for groups, factor in cases
            for pool_groups, pool_factor in pool_cases
        ]
    denominator = 1
    for _, factor in cases:
        denominator = lcm(denominator, factor.denominator)
    weights: dict[int, int] = {}
    for die_groups, factor in cases:
        scale = factor.numerator * (denominator // factor.denominator)
        case_weights = compute_ranked_weights(die_groups, scoring, budget)
        accumulate_weights(weights, case_weights, shift=0, scale=scale)
    return Distribution(weights, denominator)


@final
class _DieWeights:
    """The weight of each value of a die, partitioned by whether its face explodes."""

    def __init__(self) -> None:
        self.stopping: Final[dict[int, int]] = {}
        self.exploding: Final[dict[int, int]] = {}
        self.combined: Final[dict[int, int]] = {}
        self.denominator = 0

    def add_weight(self, value: int, weight: int, is_exploding: bool) -> None:
        partition = self.exploding if is_exploding else self.stopping
        partition[value] = partition.get(value, 0) + weight
        self.combined[value] = self.combined.get(value, 0) + weight
        self.denominator += weight

    def sum_exploding_weights(self) -> int:
        return sum(self.exploding.values())


@final
class _PoolDistributionCalculator:
    def __init__(
        self, pool: PoolNode, bonus: int, scoring: PoolScoring, budget: OperationBudget
    ) -> None:
        if pool.die_spec.sides > MAX_OUTCOME_COUNT:
            raise BadInput(
                f"a die can have at most {MAX_OUTCOME_COUNT:,} sides, got {pool.die_spec.sides}"
            )
        budget.charge_operations(4 * int(pool.die_spec.sides))
        self.die_spec: Final = pool.die_spec
        self.count: Final[int] = pool.count
        self.bonus: Final = bonus
        self.scoring: Final = scoring
        self.budget: Final = budget
        self.is_compounding: Final = pool.die_spec.explosion_mode == EXPLODE_COMPOUND
        self.initial_weights: Final = self._build_die_weights(is_extra_die=False)
        self.extra_weights: Final = (
            self._build_die_weights(is_extra_die=True)
            if self.initial_weights.exploding
            else self.initial_weights
        )

    def _build_die_weights(self, is_extra_die: bool) -> _DieWeights:
        die_spec = self.die_spec
        die_weights = _DieWeights()
        for face, weight in die_spec.compute_face_weights(is_extra_die).items():
            value: int = die_spec.get_extra_die_value(face) if is_extra_die else face
            die_weights.add_weight(
                value if self.is_compounding else self._compute_die_contribution(value),
                weight,
                die_spec.is_exploding_face(face),
            )
        return die_weights

    def _compute_die_contribution(self, value: int) -> int:
        """Return the score of a die with `value`, or its adjusted value if dice are ranked."""
        contribution: int = self.die_spec.clamp_value(value) + self.bonus
        if not self.scoring.rank_selectors:
            contribution = self.scoring.compute_score(contribution)
        return contribution

    def compute_sum_distribution(self) -> Distribution:
        initial_weights, extra_weights = self.initial_weights, self.extra_weights
        budget = self.budget
        if self.die_spec.explosion_mode != EXPLODE_ONE_DIE or not initial_weights.exploding:
            return sum_independent_copies(self.compute_die_distribution(), self.count, budget)
        unconditional = sum_independent_copies(
            build_distribution(initial_weights.combined), self.count, budget
        )
        without_explosion = sum_independent_copies(
            build_distribution(initial_weights.stopping), self.count, budget
        ).weights
        accumulate_weights(unconditional.weights, without_explosion, shift=0, scale=-1)
        with_explosion = {
            total: weight for total, weight in unconditional.weights.items() if weight
        }
        weights = convolve_weights(with_explosion, extra_weights.combined, budget)
        accumulate_weights(weights, without_explosion, shift=0, scale=extra_weights.denominator)
        return Distribution(weights, unconditional.denominator * extra_weights.denominator)

    def compute_die_distribution(self) -> Distribution:
        """Return the distribution of one initial die with its explosion chain."""
        initial_weights, extra_weights = self.initial_weights, self.extra_weights
        weights = dict(initial_weights.stopping)
        open_chains, denominator = initial_weights.exploding, initial_weights.denominator
        terminal_weights = (
            extra_weights.combined
            if self.die_spec.explosion_mode == EXPLODE_ONCE
            else extra_weights.stopping
        )
        saturation_value = self._find_saturation_value()
        while (
            open_chains
            and sum(open_chains.values()) * TAIL_CUTOFF_DENOMINATOR * self.count > denominator
        ):
            if saturation_value is not None and min(open_chains) >= saturation_value:
                saturated_weights = {saturation_value: sum(open_chains.values())}
                accumulate_weights(weights, saturated_weights, shift=0, scale=1)
                break
            self.budget.charge_operations(len(weights), denominator.bit_length())
            extended_weights = convolve_weights(open_chains, terminal_weights, self.budget)
            accumulate_weights(extended_weights, weights, shift=0, scale=extra_weights.denominator)
            weights, denominator = extended_weights, denominator * extra_weights.denominator
            if self.die_spec.explosion_mode == EXPLODE_ONCE:
                break
            open_chains = convolve_weights(open_chains, extra_weights.exploding, self.budget)
        if not self.is_compounding:
            return Distribution(weights, denominator)
        contribution_weights: dict[int, int] = {}
        for value, weight in weights.items():
            contribution = self._compute_die_contribution(value)
            contribution_weights[contribution] = contribution_weights.get(contribution, 0) + weight
        return Distribution(contribution_weights, denominator)

    def _find_saturation_value(self) -> int | None:
        """Return the value above which compounding has no effect, which avoids truncation."""
        if not self.is_compounding or self.die_spec.min_face < 1:
            return None
        if self.die_spec.max_value < UNBOUNDED:
            return int(self.die_spec.max_value)
        success_faces = self.scoring.success_faces
        if success_faces is None or success_faces.step != 1:
            return None
        return max(self.scoring.list_boundaries()) + 1 - self.bonus

    def compute_exact_mean(self) -> Fraction | None:
        """Return the mean under unbounded explosions, as a geometric series, or None if unknown."""
        initial_weights, extra_weights = self.initial_weights, self.extra_weights
        is_adjusted = (
            self.die_spec.min_value > -UNBOUNDED
            or self.die_spec.max_value < UNBOUNDED
            or self.bonus != 0
        )
        if self.is_compounding and (is_adjusted or not self.scoring.is_value_sum()):
            return None
        chain_mean = Fraction(
            _compute_first_moment(extra_weights.combined),
            extra_weights.denominator - extra_weights.sum_exploding_weights(),
        )
        chain_moment = chain_mean * initial_weights.sum_exploding_weights()
        die_moment = chain_moment + _compute_first_moment(initial_weights.combined)
        return die_moment * self.count / initial_weights.denominator

    def can_explode_into_extra_dice(self) -> bool:
        return bool(self.initial_weights.exploding) and not self.is_compounding

    def list_explosion_cases(self) -> list[_ExplosionCase]:
        initial_weights, count = self.initial_weights, self.count
        if not self.can_explode_into_extra_dice():
            die_distribution = self.compute_die_distribution()
            factor = Fraction(1, die_distribution.denominator**count)
            return [([(die_distribution.weights, count)], factor)]
        self.budget.charge_operations(100 * count, count * initial_weights.denominator.bit_length())
        cases: list[_ExplosionCase] = []
        for exploded_count in range(0 if initial_weights.stopping else count, count + 1):
            initial_groups = [
                (initial_weights.stopping, count - exploded_count),
                (initial_weights.exploding, exploded_count),
            ]
            factor = Fraction(comb(count, exploded_count), initial_weights.denominator**count)
            for extra_groups, extra_factor in self._list_extra_dice_cases(exploded_count):
                cases.append((initial_groups + extra_groups, factor * extra_factor))
        return cases

    def _list_extra_dice_cases(self, chain_count: int) -> list[_ExplosionCase]:
        """Return the cases of extra dice when `chain_count` initial dice explode."""
        extra_weights = self.extra_weights
        if chain_count == 0 or self.die_spec.explosion_mode in (EXPLODE_ONCE, EXPLODE_ONE_DIE):
            count = (
                min(chain_count, 1)
                if self.die_spec.explosion_mode == EXPLODE_ONE_DIE
                else chain_count
            )
            return [
                ([(extra_weights.combined, count)], Fraction(1, extra_weights.denominator**count))
            ]
        # Each chain is any number of exploding dice followed by one that does not explode.
        exploding_weight = extra_weights.sum_exploding_weights()
        stopping_weight: int = (extra_weights.denominator - exploding_weight) ** chain_count
        saturation_count = self._find_saturation_count()
        cases: list[_ExplosionCase] = []
        remaining_probability = Fraction(1)
        while remaining_probability * TAIL_CUTOFF_DENOMINATOR > 1:
            repeat_count = len(cases)
            self.budget.charge_operations(
                200, (chain_count + repeat_count) * extra_weights.denominator.bit_length()
            )
            die_groups = [
                (extra_weights.stopping, chain_count),
                (extra_weights.exploding, repeat_count),
            ]
            weight: int = stopping_weight * exploding_weight**repeat_count
            factor = Fraction(
                comb(chain_count + repeat_count - 1, repeat_count),
                extra_weights.denominator ** (chain_count + repeat_count),
            )
            if repeat_count == saturation_count:
                factor = remaining_probability / weight
            cases.append((die_groups, factor))
            remaining_probability -= factor * weight
        return cases

    def _find_saturation_count(self) -> int:
        """Return how many dice of the only exploding value fill all kept ranks, or -1."""
        selectors = self.scoring.rank_selectors
        if (
            len(self.extra_weights.exploding) != 1
            or len(selectors) != 1
            or not selectors[0][0].startswith("k")
        ):
            return -1
        return selectors[0][1]
