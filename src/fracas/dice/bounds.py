"""Interval analysis of an expression, which rejects possible overflow and division by zero.

No roll falls outside the bounds. They are tight, except in cases such as `4d6!kl1` or a remainder.
"""

from typing import Final, final

from fracas.dice.limits import MAX_TOTAL
from fracas.dice.modifiers import (
    EXPLODE_COMPOUND,
    EXPLODE_ONCE,
    EXPLODE_ONE_DIE,
    UNBOUNDED,
    DieSpec,
    PoolScoring,
)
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
    apply_operator,
)
from fracas.errors import BadInput

# At an explosion depth of _INFINITE_DEPTH, a bound beyond INFINITY_THRESHOLD is infinite.
_INFINITE_DEPTH: Final = 10**400
INFINITY_THRESHOLD: Final = 10**200


@final
class BoundsCalculator:
    """Computes the bounds of a roll. If `ignore_depth_limit`, explosion chains are unlimited."""

    def __init__(self, ignore_depth_limit: bool = False) -> None:
        self.pool_multiplier = 1
        self.ignore_depth_limit: Final = ignore_depth_limit
        self.pool_bounds_cache: Final[dict[PoolNode, tuple[int, int]]] = {}

    def compute_doubled_bounds(self, node: ExpressionNode) -> tuple[int, int]:
        """Return the bounds of `node` with each pool rolled twice, as on a critical hit."""
        self.pool_multiplier = 2
        bounds = self.compute_bounds(node)
        self.pool_multiplier = 1
        return bounds

    def compute_bounds(self, node: ExpressionNode) -> tuple[int, int]:
        low, high = self._compute_node_bounds(node)
        return self._validate_bounds(low, high)

    def _validate_bounds(self, low: int, high: int) -> tuple[int, int]:
        if not self.ignore_depth_limit and (low < -MAX_TOTAL or high > MAX_TOTAL):
            message_suffix = " on a critical hit" if self.pool_multiplier == 2 else ""
            raise BadInput(f"the total could exceed {MAX_TOTAL:,}{message_suffix}")
        return low, high

    def _compute_node_bounds(self, node: ExpressionNode) -> tuple[int, int]:
        if isinstance(node, NumberNode):
            return node.value, node.value
        if isinstance(node, PoolNode):
            if node not in self.pool_bounds_cache:
                self.pool_bounds_cache[node] = self._compute_pool_bounds(
                    [node], bonus=0, scoring=node.scoring
                )
            low, high = self.pool_bounds_cache[node]
            return low * self.pool_multiplier, high * self.pool_multiplier
        if isinstance(node, SumNode):
            return self._compute_sum_bounds(node)
        if isinstance(node, WrapperNode):
            return self.compute_bounds(node.child)
        if isinstance(node, ProductNode):
            return self._compute_product_bounds(node)
        if isinstance(node, MixedPoolNode):
            low, high = self._compute_pool_bounds(node.pools, node.bonus, node.scoring)
            return low * self.pool_multiplier, high * self.pool_multiplier
        if isinstance(node, GroupNode):
            return _compute_kept_total_bounds(
                [self.compute_bounds(member) for member in node.members], node.scoring
            )
        assert isinstance(node, AbsoluteValueNode)
        low, high = self.compute_bounds(node.child)
        return max(low, -high, 0), max(high, -low)

    def _compute_sum_bounds(self, node: SumNode) -> tuple[int, int]:
        low = high = 0
        for index, term in enumerate(node.terms):
            term_low, term_high = self.compute_bounds(term)
            low += -term_high if node.negation_flags[index] else term_low
            high += -term_low if node.negation_flags[index] else term_high
        return low, high

    def _compute_product_bounds(self, node: ProductNode) -> tuple[int, int]:
        low, high = self.compute_bounds(node.factors[0])
        for index, operator in enumerate(node.operators):
            factor_low, factor_high = self.compute_bounds(node.factors[index + 1])
            if operator != "*" and factor_low <= 0 <= factor_high:
                message_suffix = " on a critical hit" if self.pool_multiplier == 2 else ""
                raise BadInput(f"the expression could divide by zero{message_suffix}")
            if operator == "%" and (low < 0 or factor_low < 0):
                raise BadInput("the operands of % must not be negative, because dialects differ")
            if operator != "%":
                extremes = [
                    apply_operator(operator, left, right)
                    for left in (low, high)
                    for right in (factor_low, factor_high)
                ]
                low, high = self._validate_bounds(min(extremes), max(extremes))
            elif factor_low == factor_high and low // factor_low == high // factor_low:
                low, high = low % factor_low, high % factor_low
            elif high >= factor_low:
                low, high = 0, min(high, factor_high - 1)
        return low, high

    def _compute_pool_bounds(
        self, pools: list[PoolNode], bonus: int, scoring: PoolScoring
    ) -> tuple[int, int]:
        low = high = 0
        if not scoring.rank_selectors:
            for pool in pools:
                part_low, part_high = self._compute_unranked_bounds(pool, bonus, scoring)
                low += part_low
                high += part_high
            return low, high
        intervals: list[tuple[int, int]] = []
        extra_intervals: list[tuple[int, int]] = []
        extra_die_count = 0
        for pool in pools:
            die_spec = pool.die_spec
            count: int = pool.count
            part_low, part_high = self._compute_die_bounds(die_spec)
            intervals += [(part_low + bonus, part_high + bonus)] * count
            if (
                count
                and die_spec.explosion_faces is not None
                and die_spec.explosion_mode != EXPLODE_COMPOUND
            ):
                extra_values = [
                    _compute_clamped_face_value(die_spec, face, is_extra_die=True) + bonus
                    for face in _list_extra_die_faces(die_spec)
                ]
                extra_intervals.append(_find_min_max(extra_values))
                extra_die_count += self._get_explosion_depth(die_spec) * (
                    1 if die_spec.explosion_mode == EXPLODE_ONE_DIE else count
                )
        if not extra_die_count:
            return _compute_kept_total_bounds(intervals, scoring)
        low, high = _find_min_max(
            [extreme for interval in intervals + extra_intervals for extreme in interval]
        )
        low, high = _compute_score_bounds(low, high, scoring)
        keep_ranges = [
            scoring.compute_keep_range(len(intervals)),
            scoring.compute_keep_range(len(intervals) + extra_die_count),
        ]
        return _find_min_max(
            [(stop - start) * extreme for start, stop in keep_ranges for extreme in (low, high)]
        )

    def _get_explosion_depth(self, die_spec: DieSpec) -> int:
        depth: int = die_spec.max_explosion_depth
        if not self.ignore_depth_limit:
            return depth
        if die_spec.explosion_mode in (EXPLODE_ONCE, EXPLODE_ONE_DIE):
            return depth
        return _INFINITE_DEPTH

    def _compute_die_bounds(self, die_spec: DieSpec) -> tuple[int, int]:
        """Return the bounds of one initial die, including the dice that compound into it."""
        low: int = die_spec.min_face
        high: int = die_spec.max_face
        if die_spec.explosion_faces is not None and die_spec.explosion_mode == EXPLODE_COMPOUND:
            initial_values = {
                face: face for face in die_spec.compute_face_weights(is_extra_die=False)
            }
            low, high = self._compute_chain_bounds(
                die_spec, initial_values, {face: face for face in _list_extra_die_faces(die_spec)}
            )
        elif die_spec.reroll_faces is not None:
            low, high = _find_min_max(list(die_spec.compute_face_weights(is_extra_die=False)))
        return _clamp_bound(die_spec, low), _clamp_bound(die_spec, high)

    def _compute_unranked_bounds(
        self, pool: PoolNode, bonus: int, scoring: PoolScoring
    ) -> tuple[int, int]:
        die_spec = pool.die_spec
        count: int = pool.count
        if (
            die_spec.explosion_faces is None
            or die_spec.explosion_mode == EXPLODE_COMPOUND
            or count == 0
        ):
            low, high = self._compute_die_bounds(die_spec)
            low, high = _compute_score_bounds(low + bonus, high + bonus, scoring)
            return count * low, count * high
        if (
            pool.is_simple_sum
            and die_spec.explodes_only_on_max_face()
            and scoring.is_value_sum()
            and not bonus
        ):
            max_face: int = die_spec.max_face
            return count, count * (max_face * (self._get_explosion_depth(die_spec) + 2) - 1)
        initial_values: dict[int, int] = {
            face: scoring.compute_score(
                _compute_clamped_face_value(die_spec, face, is_extra_die=False) + bonus
            )
            for face in die_spec.compute_face_weights(is_extra_die=False)
        }
        extra_values: dict[int, int] = {
            face: scoring.compute_score(
                _compute_clamped_face_value(die_spec, face, is_extra_die=True) + bonus
            )
            for face in _list_extra_die_faces(die_spec)
        }
        if die_spec.explosion_mode != EXPLODE_ONE_DIE:
            low, high = self._compute_chain_bounds(die_spec, initial_values, extra_values)
            return count * low, count * high
        extremes = [
            count * score
            for face, score in initial_values.items()
            if not die_spec.is_exploding_face(face)
        ]
        low, high = _find_min_max(list(initial_values.values()))
        extra_low, extra_high = _find_min_max(list(extra_values.values()))
        for face, score in initial_values.items():
            if die_spec.is_exploding_face(face):
                extremes += [
                    score + (count - 1) * low + extra_low,
                    score + (count - 1) * high + extra_high,
                ]
        return _find_min_max(extremes)

    def _compute_chain_bounds(
        self, die_spec: DieSpec, initial_values: dict[int, int], extra_values: dict[int, int]
    ) -> tuple[int, int]:
        """Return the bounds of one die and its explosion chain, given the value of each face."""
        is_repeated = die_spec.explosion_mode != EXPLODE_ONCE
        exploding_values = [
            value
            for face, value in extra_values.items()
            if is_repeated and die_spec.is_exploding_face(face)
        ]
        low, high = _find_min_max(
            [
                value
                for face, value in extra_values.items()
                if not (is_repeated and die_spec.is_exploding_face(face))
            ]
        )
        low += self._get_explosion_depth(die_spec) * min([0, *exploding_values])
        high += self._get_explosion_depth(die_spec) * max([0, *exploding_values])
        extremes: list[int] = []
        for face, value in initial_values.items():
            extremes += [value + low, value + high] if die_spec.is_exploding_face(face) else [value]
        return _find_min_max(extremes)


def _list_extra_die_faces(die_spec: DieSpec) -> list[int]:
    """Return the faces that a die added by an explosion can have after rerolls."""
    return list(die_spec.compute_face_weights(is_extra_die=True))


def _compute_clamped_face_value(die_spec: DieSpec, face: int, is_extra_die: bool) -> int:
    return die_spec.clamp_value(die_spec.get_extra_die_value(face) if is_extra_die else face)


def _clamp_bound(die_spec: DieSpec, value: int) -> int:
    # An infinite bound does not fit the i64 parameter of `DieSpec.clamp_value`.
    saturated = min(max(value, -UNBOUNDED), UNBOUNDED)
    clamped: int = die_spec.clamp_value(saturated)
    return value if clamped == saturated else clamped


def _find_min_max(values: list[int]) -> tuple[int, int]:
    # When compiled, this loop is several times faster than `min` and `max` of a list.
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
    return low, high


def _compute_score_bounds(low: int, high: int, scoring: PoolScoring) -> tuple[int, int]:
    """Return the minimum and maximum score of one value from `low` to `high`."""
    if scoring.is_value_sum():
        return low, high
    scores: list[int] = []
    for boundary in [low, high, *scoring.list_boundaries()]:
        for value in range(max(low, boundary - 1), min(high, boundary + 1) + 1):
            saturated = (
                value
                if abs(value) < UNBOUNDED
                else (UNBOUNDED - 2 - value % 2) * (1 if value > 0 else -1)
            )
            score: int = scoring.compute_score(saturated)
            scores.append(value if score == saturated else score)
    return _find_min_max(scores)


def _compute_kept_total_bounds(
    intervals: list[tuple[int, int]], scoring: PoolScoring
) -> tuple[int, int]:
    start, stop = scoring.compute_keep_range(len(intervals))
    if scoring.rank_selectors:
        lower_bounds = sorted([interval[0] for interval in intervals])
        upper_bounds = sorted([interval[1] for interval in intervals])
        intervals = [(lower_bounds[rank], upper_bounds[rank]) for rank in range(start, stop)]
    score_bounds = {
        interval: _compute_score_bounds(interval[0], interval[1], scoring)
        for interval in set(intervals)
    }
    low = sum([score_bounds[interval][0] for interval in intervals])
    high = sum([score_bounds[interval][1] for interval in intervals])
    return low, high
