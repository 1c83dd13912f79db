"""Computes the exact probability distribution of an expression."""

from fractions import Fraction
from functools import lru_cache
from typing import Final, final

from fracas.dice.bounds import INFINITY_THRESHOLD, BoundsCalculator
from fracas.dice.distribution import (
    Distribution,
    OperationBudget,
    add_distributions,
    apply_operator_to_distributions,
    build_constant_distribution,
    negate_distribution,
)
from fracas.dice.expression import DiceExpression
from fracas.dice.modifiers import PoolScoring
from fracas.dice.order_statistics import compute_ranked_weights
from fracas.dice.pool_odds import compute_mean, compute_pool_distribution
from fracas.dice.scanner import truncate_text
from fracas.dice.tree import (
    AbsoluteValueNode,
    ExpressionNode,
    GroupNode,
    MixedPoolNode,
    NumberNode,
    PoolNode,
    ProductNode,
    SumNode,
    WrapperNode,
)
from fracas.errors import BadInput

# A node's distribution, and its exact mean if the distribution is truncated and the mean known.
_NodeResult = tuple[Distribution, Fraction | None]
# Distributions with a wider range use too much memory to cache.
_MAX_CACHED_RANGE: Final = 5_000


@final
class ExpressionOdds:
    """The distribution of an expression. `min` and `max` are None if explosions are unbounded.

    The probability of a total is its entry in `weights` over `denominator`. Unbounded explosions
    are truncated: `tail_probability` is the omitted probability, and otherwise 0.
    """

    def __init__(
        self, root: ExpressionNode, distribution: Distribution, mean: Fraction | None
    ) -> None:
        totals = sorted(distribution.weights)
        self.weights: Final = {total: distribution.weights[total] for total in totals}
        self.denominator: Final = distribution.denominator
        self._tail_weight: Final = distribution.denominator - distribution.sum_weights()
        low, high = (
            BoundsCalculator(ignore_depth_limit=True).compute_bounds(root)
            if self._tail_weight
            else (totals[0], totals[-1])
        )
        self.min: Final[int | None] = None if low < -INFINITY_THRESHOLD else low
        self.max: Final[int | None] = None if high > INFINITY_THRESHOLD else high
        self.is_mean_exact: Final = mean is not None or not self._tail_weight
        self._mean = mean
        self._distribution: dict[int, Fraction] = {}

    @property
    def tail_probability(self) -> Fraction:
        return Fraction(self._tail_weight, self.denominator)

    @property
    def mean(self) -> Fraction:
        if self._mean is None:
            self._mean = compute_mean(self.weights)
        return self._mean

    @property
    def distribution(self) -> dict[int, Fraction]:
        """The probability of each total, in ascending order of total."""
        # Computed lazily: reducing the fractions costs more than computing the weights.
        if not self._distribution:
            self._distribution = {
                total: Fraction(weight, self.denominator) for total, weight in self.weights.items()
            }
        return self._distribution


def compute_odds(expression: DiceExpression) -> ExpressionOdds:
    """Return the odds of `expression`, or raise `BadInput` if they are too expensive.

    The result may be cached, so callers must not mutate it.
    """
    if expression.max_total - expression.min_total <= _MAX_CACHED_RANGE:
        return _compute_odds_cached(expression)
    return _compute_odds_uncached(expression)


@lru_cache(maxsize=32)
def _compute_odds_cached(expression: DiceExpression) -> ExpressionOdds:
    return _compute_odds_uncached(expression)


def _compute_odds_uncached(expression: DiceExpression) -> ExpressionOdds:
    try:
        distribution, mean = _compute_budgeted_distribution(expression.root, OperationBudget())
    except BadInput as error:
        raise BadInput(f"no odds for '{truncate_text(expression.text)}': {error}") from None
    return ExpressionOdds(expression.root, distribution, mean)


def _compute_budgeted_distribution(node: ExpressionNode, budget: OperationBudget) -> _NodeResult:
    distribution, mean = _compute_node_distribution(node, budget)
    budget.charge_operations(len(distribution.weights), distribution.get_denominator_bit_length())
    return distribution, mean


def _compute_exact_mean(result: _NodeResult) -> Fraction | None:
    distribution, mean = result
    return mean if distribution.is_truncated() else compute_mean(distribution.weights)


def _compute_node_distribution(node: ExpressionNode, budget: OperationBudget) -> _NodeResult:
    if isinstance(node, NumberNode):
        return build_constant_distribution(node.value), None
    if isinstance(node, PoolNode):
        return compute_pool_distribution([node], bonus=0, scoring=node.scoring, budget=budget)
    if isinstance(node, MixedPoolNode):
        return compute_pool_distribution(node.pools, node.bonus, node.scoring, budget)
    if isinstance(node, WrapperNode):
        return _compute_node_distribution(node.child, budget)
    child_results = [
        _compute_budgeted_distribution(child, budget) for child in node.list_children()
    ]
    if isinstance(node, SumNode):
        return _compute_sum_distribution(child_results, node.negation_flags, budget)
    if isinstance(node, ProductNode):
        return _compute_product_distribution(child_results, node.operators, budget)
    if isinstance(node, GroupNode):
        return _compute_group_distribution(child_results, node.scoring, budget)
    assert isinstance(node, AbsoluteValueNode)
    distribution = child_results[0][0]
    weights: dict[int, int] = {}
    for total, weight in distribution.weights.items():
        weights[abs(total)] = weights.get(abs(total), 0) + weight
    return Distribution(weights, distribution.denominator), None


def _compute_sum_distribution(
    child_results: list[_NodeResult], negation_flags: list[bool], budget: OperationBudget
) -> _NodeResult:
    total = build_constant_distribution(0)
    for index, child_result in enumerate(child_results):
        term = negate_distribution(child_result[0]) if negation_flags[index] else child_result[0]
        total = add_distributions(total, term, budget)
    if not total.is_truncated():
        return total, None
    mean = Fraction(0)
    for index, child_result in enumerate(child_results):
        term_mean = _compute_exact_mean(child_result)
        if term_mean is None:
            return total, None
        mean += -term_mean if negation_flags[index] else term_mean
    return total, mean


def _compute_product_distribution(
    child_results: list[_NodeResult], operators: list[str], budget: OperationBudget
) -> _NodeResult:
    result = child_results[0]
    for index, operator in enumerate(operators):
        factor = child_results[index + 1]
        total = apply_operator_to_distributions(operator, result[0], factor[0], budget)
        mean: Fraction | None = None
        if operator == "*" and total.is_truncated():
            left_mean, right_mean = _compute_exact_mean(result), _compute_exact_mean(factor)
            mean = None if left_mean is None or right_mean is None else left_mean * right_mean
        result = total, mean
    return result


def _compute_group_distribution(
    child_results: list[_NodeResult], scoring: PoolScoring, budget: OperationBudget
) -> _NodeResult:
    if scoring.rank_selectors:
        denominator = 1
        for distribution, _ in child_results:
            denominator *= distribution.denominator
        die_groups = [(child_result[0].weights, 1) for child_result in child_results]
        return Distribution(compute_ranked_weights(die_groups, scoring, budget), denominator), None
    if not scoring.is_value_sum():
        child_results = [
            (_apply_scoring(child_result[0], scoring), None) for child_result in child_results
        ]
    return _compute_sum_distribution(child_results, [False] * len(child_results), budget)


def _apply_scoring(distribution: Distribution, scoring: PoolScoring) -> Distribution:
    weights: dict[int, int] = {}
    for total, weight in distribution.weights.items():
        score: int = scoring.compute_score(total)
        weights[score] = weights.get(score, 0) + weight
    return Distribution(weights, distribution.denominator)
