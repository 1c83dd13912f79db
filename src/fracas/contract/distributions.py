"""Operations on probability distributions, within a work budget."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import lru_cache, partial
from typing import Any, TypeVar

from fracas.dice.expression import DiceExpression
from fracas.errors import BadInput

# Maps each value to its probability.
FloatDistribution = dict[int, float]

ZERO_DISTRIBUTION: FloatDistribution = {0: 1.0}
# The work budget of one forecast, in additions: about 0.1 seconds.
MAX_STEP_COUNT = 500_000
# The cost of one call into the rules, in additions.
STEPS_PER_RULE_CALL = 10
REMAINING_STEPS: ContextVar[int] = ContextVar("remaining_steps")
BUDGET_EXCEEDED_MESSAGE = f"computing the exact odds exceeds the limit of {MAX_STEP_COUNT} steps"

T = TypeVar("T")


def consume_work_budget(step_count: int) -> None:
    """Charge `step_count` to the work budget, and raise `BadInput` if that exceeds it.

    Work is counted rather than timed, so that every machine abandons the same forecasts.
    """
    remaining_count = REMAINING_STEPS.get(None)
    if step_count > (MAX_STEP_COUNT if remaining_count is None else remaining_count):
        raise BadInput(BUDGET_EXCEEDED_MESSAGE)
    if remaining_count is not None:
        REMAINING_STEPS.set(remaining_count - step_count)


def run_within_budget(function: Callable[..., T], *arguments: Any) -> T | None:
    """Call `function` with a new work budget. Return None if it raises `BadInput`."""
    token = REMAINING_STEPS.set(MAX_STEP_COUNT)
    try:
        return function(*arguments)
    except BadInput:
        return None
    finally:
        REMAINING_STEPS.reset(token)


def memoize_with_budget(function: Callable[..., T]) -> Callable[..., T]:
    """Cache `function` with a separate budget, so that cache hits cannot change a forecast."""
    cached_function = lru_cache(maxsize=256)(partial(run_within_budget, function))

    def call_cached_function(*arguments: Any) -> T:
        result = cached_function(*arguments)
        if result is None:
            raise BadInput(BUDGET_EXCEEDED_MESSAGE)
        return result

    return call_cached_function


def build_die_distribution(sides: int) -> FloatDistribution:
    consume_work_budget(sides)
    return dict.fromkeys(range(1, sides + 1), 1 / sides) if sides else ZERO_DISTRIBUTION


@memoize_with_budget
def compute_dice_distribution(dice: DiceExpression, is_doubled: bool = False) -> FloatDistribution:
    """Return the distribution of `dice`, excluding `dice.constant`."""
    from fracas.dice.odds import compute_odds

    if is_doubled:
        return convolve_distributions(
            compute_dice_distribution(dice), compute_dice_distribution(dice)
        )
    if dice.is_plain_sum:
        consume_work_budget(
            (dice.max_total - dice.min_total) * sum(abs(count) for count, _ in dice.pools)
        )
    distribution = compute_odds(dice)
    consume_work_budget(len(distribution.weights) * STEPS_PER_RULE_CALL)
    return {
        total - dice.constant: weight / distribution.denominator
        for total, weight in distribution.weights.items()
    }


def map_distribution(
    distribution: FloatDistribution, transform: Callable[[int], int]
) -> FloatDistribution:
    consume_work_budget(len(distribution) * STEPS_PER_RULE_CALL)
    result: FloatDistribution = defaultdict(float)
    for value, probability in distribution.items():
        result[transform(value)] += probability
    return dict(result)


def mix_distributions(cases: Iterable[tuple[float, FloatDistribution]]) -> FloatDistribution:
    mixture: FloatDistribution = defaultdict(float)
    for weight, distribution in cases:
        for value, probability in distribution.items():
            mixture[value] += weight * probability
    return dict(mixture)


def convolve_distributions(*terms: FloatDistribution | int) -> FloatDistribution:
    total = ZERO_DISTRIBUTION
    for term in terms:
        distribution = {term: 1.0} if isinstance(term, int) else term
        consume_work_budget(len(total) * len(distribution) + STEPS_PER_RULE_CALL)
        total = _convolve_distribution_pair(total, distribution)
    return total


def _convolve_distribution_pair(
    first: FloatDistribution, second: FloatDistribution
) -> FloatDistribution:
    if first == ZERO_DISTRIBUTION or second == ZERO_DISTRIBUTION:
        return second if first == ZERO_DISTRIBUTION else first
    if len(first) == 1 or len(second) == 1:
        return {
            first_value + second_value: first_probability * second_probability
            for first_value, first_probability in first.items()
            for second_value, second_probability in second.items()
        }
    sums: FloatDistribution = defaultdict(float)
    for value, probability in first.items():
        for other_value, other_probability in second.items():
            sums[value + other_value] += probability * other_probability
    return dict(sums)


def compute_advantage_distribution(
    distribution: FloatDistribution, net_advantage: int
) -> FloatDistribution:
    """Add a roll per point of `net_advantage`, keeping the highest (if negative, the lowest)."""
    consume_work_budget(len(distribution))
    result: FloatDistribution = {}
    roll_count, probability_before = abs(net_advantage) + 1, 0.0
    for value in sorted(distribution, reverse=net_advantage < 0):
        probability_after = probability_before + distribution[value]
        result[value] = probability_after**roll_count - probability_before**roll_count
        probability_before = probability_after
    return result


def compute_joint_probability(
    predicate: Callable[[int, int], bool], first: FloatDistribution, second: FloatDistribution
) -> float:
    consume_work_budget(len(first) * len(second))
    return sum(
        first_probability * second_probability
        for first_value, first_probability in first.items()
        for second_value, second_probability in second.items()
        if predicate(first_value, second_value)
    )


def compute_mean(distribution: FloatDistribution) -> float:
    return sum(value * probability for value, probability in distribution.items())
