"""Syntax tree of a dice expression. Each node rolls itself and can record a `RollTrace`."""

from typing import Final, final

from mypy_extensions import i64

from fracas.dice.modifiers import DieSpec, PoolScoring, RolledDie
from fracas.dice.roll_trace import PoolRoll, RollTrace
from fracas.dice.roller import Roller


class ExpressionNode:
    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        raise NotImplementedError

    def list_children(self) -> "list[ExpressionNode]":
        return []


@final
class NumberNode(ExpressionNode):
    def __init__(self, value: i64) -> None:
        self.value: Final = value

    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        if trace is not None:
            trace.append_text(f"{self.value}")
        return self.value


@final
class PoolNode(ExpressionNode):
    """Dice of one type with their modifiers, such as `4d6kh3`."""

    def __init__(
        self, text: str, count: i64, die_spec: DieSpec, scoring: PoolScoring, is_risk_die: bool
    ) -> None:
        self.text: Final = text
        self.count: Final = count
        self.die_spec: Final = die_spec
        self.scoring: Final = scoring
        self.is_risk_die: Final = is_risk_die
        self.is_unmodified: Final = die_spec.is_unmodified() and scoring.is_unmodified()
        self.is_simple_sum: Final = die_spec.is_simple_sum() and scoring.is_unmodified()

    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        if trace is not None:
            trace.append_text(f"{self.text} twice" if is_doubled else self.text)
        total = self._roll_pool_once(roller, trace)
        return total + self._roll_pool_once(roller, trace) if is_doubled else total

    def _roll_pool_once(self, roller: Roller, trace: RollTrace | None) -> i64:
        if self.is_simple_sum and trace is None:
            return self.die_spec.roll_sum(roller, self.count)
        dice = self.die_spec.roll_dice(roller, self.count)
        total = self.scoring.score_dice(dice)
        if trace is not None:
            trace.append_pool_roll(self.build_roll_record(dice))
        return total

    def build_roll_record(self, dice: list[RolledDie]) -> PoolRoll:
        return PoolRoll(self.text, self.die_spec.sides, self.is_risk_die, dice)


@final
class MixedPoolNode(ExpressionNode):
    """Dice of several types scored as one pool, such as `{4d6+3d8}kh1`."""

    def __init__(
        self, pools: list[PoolNode], bonus: i64, scoring: PoolScoring, suffix: str
    ) -> None:
        self.pools: Final = pools
        # Added to each die, as in Roll20's `{3d20+5}>21`.
        self.bonus: Final = bonus
        self.scoring: Final = scoring
        self.suffix: Final = suffix

    def list_children(self) -> list[ExpressionNode]:
        return list(self.pools)

    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        if not is_doubled:
            return self._roll_pools_once(roller, trace)
        _write_trace(trace, "(")
        total = self._roll_pools_once(roller, trace)
        _write_trace(trace, " + ")
        total += self._roll_pools_once(roller, trace)
        _write_trace(trace, ")")
        return total

    def _roll_pools_once(self, roller: Roller, trace: RollTrace | None) -> i64:
        dice_by_pool = [pool.die_spec.roll_dice(roller, pool.count) for pool in self.pools]
        all_dice = [die for dice in dice_by_pool for die in dice]
        for die in all_dice:
            if die.is_included_in_total():
                die.value += self.bonus
        total = self.scoring.score_dice(all_dice)
        if trace is not None:
            for index, pool in enumerate(self.pools):
                trace.append_text((" + " if index else "{") + pool.text)
                trace.append_pool_roll(pool.build_roll_record(dice_by_pool[index]))
            trace.append_text("}" + self.suffix)
        return total


@final
class GroupNode(ExpressionNode):
    """Subexpressions whose totals are scored like dice, such as `{4d6, 3d8}kh1`."""

    def __init__(
        self, members: list[ExpressionNode], scoring: PoolScoring, prefix: str, suffix: str
    ) -> None:
        self.members: Final = members
        self.scoring: Final = scoring
        self.prefix: Final = prefix
        self.suffix: Final = suffix

    def list_children(self) -> list[ExpressionNode]:
        return self.members

    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        totals: list[RolledDie] = []
        placeholder_indices: list[int] = []
        for member in self.members:
            _write_trace(trace, ", " if totals else self.prefix)
            totals.append(RolledDie(member.roll_total(roller, is_doubled, trace)))
            if trace is not None:
                # Reserve a part for the member's status, which is known only after scoring.
                placeholder_indices.append(len(trace.parts))
                trace.append_text("")
        total = self.scoring.score_dice(totals)
        if trace is not None:
            for index, placeholder_index in enumerate(placeholder_indices):
                trace.parts[placeholder_index] = totals[index].format_status()
            trace.append_text(self.suffix)
        return total


@final
class WrapperNode(ExpressionNode):
    """Parentheses or a label, which affect only the trace."""

    def __init__(self, prefix: str, child: ExpressionNode, suffix: str) -> None:
        self.prefix: Final = prefix
        self.child: Final = child
        self.suffix: Final = suffix

    def list_children(self) -> list[ExpressionNode]:
        return [self.child]

    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        _write_trace(trace, self.prefix)
        total = self.child.roll_total(roller, is_doubled, trace)
        _write_trace(trace, self.suffix)
        return total


@final
class SumNode(ExpressionNode):
    """Terms added or subtracted. `-1d4` alone is a sum of one negated term."""

    def __init__(self, terms: list[ExpressionNode], negation_flags: list[bool]) -> None:
        self.terms: Final = terms
        self.negation_flags: Final = negation_flags

    def list_children(self) -> list[ExpressionNode]:
        return self.terms

    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        total: i64 = 0
        for index, term in enumerate(self.terms):
            if self.negation_flags[index]:
                _write_trace(trace, " - " if index else "-")
                total -= term.roll_total(roller, is_doubled, trace)
            else:
                _write_trace(trace, " + " if index else "")
                total += term.roll_total(roller, is_doubled, trace)
        return total


@final
class ProductNode(ExpressionNode):
    """Factors combined from left to right by `apply_operator`."""

    def __init__(self, factors: list[ExpressionNode], operators: list[str]) -> None:
        self.factors: Final = factors
        self.operators: Final = operators

    def list_children(self) -> list[ExpressionNode]:
        return self.factors

    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        total = self.factors[0].roll_total(roller, is_doubled, trace)
        for index, operator in enumerate(self.operators):
            if trace is not None:
                trace.append_text(" / " if operator.isalpha() else f" {operator} ")
            total = apply_operator(
                operator, total, self.factors[index + 1].roll_total(roller, is_doubled, trace)
            )
        return total


@final
class AbsoluteValueNode(ExpressionNode):
    def __init__(self, child: ExpressionNode) -> None:
        self.child: Final = child

    def list_children(self) -> list[ExpressionNode]:
        return [self.child]

    def roll_total(self, roller: Roller, is_doubled: bool, trace: RollTrace | None) -> i64:
        total = self.child.roll_total(roller, is_doubled, trace)
        return -total if total < 0 else total


def apply_operator(operator: str, left: int, right: int) -> int:
    """Apply `*`, `%` or a division: `ceil` and `round` round as named, and the others floor."""
    if operator == "*":
        return left * right
    if right == 0:
        # Reachable only with supplied faces that explode to the maximum depth.
        return 0
    if operator == "%":
        return left % right
    if operator == "ceil":
        return -(-left // right)
    if operator == "round":
        return (2 * left + right) // (2 * right)
    return left // right


def list_pools(node: ExpressionNode) -> list[PoolNode]:
    if isinstance(node, PoolNode):
        return [node]
    return [pool for child in node.list_children() for pool in list_pools(child)]


def list_terms(
    node: ExpressionNode, is_negative: bool = False
) -> list[tuple[ExpressionNode, bool]]:
    """Return the top-level terms of `node`, ignoring parentheses, as (term, is_negative) pairs."""
    if isinstance(node, WrapperNode):
        return list_terms(node.child, is_negative)
    if not isinstance(node, SumNode):
        return [(node, is_negative)]
    terms: list[tuple[ExpressionNode, bool]] = []
    for index, term in enumerate(node.terms):
        terms += list_terms(term, is_negative != node.negation_flags[index])
    return terms


def _write_trace(trace: RollTrace | None, text: str) -> None:
    if trace is not None:
        trace.append_text(text)
