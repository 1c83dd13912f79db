"""Formula nodes: arithmetic, comparisons and dice. A predicate is a formula, true if nonzero.

`sheets.formula_parser` builds them at load, with every sheet constant already folded.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.checkpoints import record_work
from fracas.dice.expression import DiceExpression, VariableTerm

if TYPE_CHECKING:
    from fracas.engine.context import AbilityContext

# Every intermediate result is clamped, so that a product of two cannot overflow an i64.
MAX_FORMULA_VALUE: Final = 1_000_000_000
MAX_VARIABLE_DIE_COUNT: Final = 1000

# Values of `BinaryOperation.operator`.
ADD: Final = 0
SUBTRACT: Final = 1
MULTIPLY: Final = 2
DIVIDE: Final = 3
MINIMUM: Final = 4
MAXIMUM: Final = 5
EQUAL: Final = 6
NOT_EQUAL: Final = 7
LESS: Final = 8
LESS_OR_EQUAL: Final = 9
GREATER: Final = 10
GREATER_OR_EQUAL: Final = 11
AND: Final = 12
OR: Final = 13
# Indexed by operator.
ARITHMETIC_SYMBOLS: Final = "+-×/"


@mypyc_attr(allow_interpreted_subclasses=True)
class Formula:
    """An integer expression over the state of a fight."""

    def __init__(self) -> None:
        # The source text. Only the root of a parsed formula has one.
        self.text = ""
        self.requirement = ""

    def evaluate(self, context: AbilityContext) -> i64:
        raise NotImplementedError

    def list_operands(self) -> tuple[Formula, ...]:
        return ()

    @final
    def get_requirement(self, prefix: str) -> str:
        """Return `format_requirement`, cached since bots test predicates in their inner loop."""
        if not self.requirement:
            self.requirement = self.format_requirement(prefix)
        return self.requirement

    @final
    def format_requirement(self, prefix: str) -> str:
        """Return why this predicate refuses a use. `prefix` precedes a state such as "prone"."""
        is_clause = any(marker in f" {self.text}" for marker in (" is ", " has ", "<", ">", "="))
        return f"this must be true: {self.text}" if is_clause else f"{prefix} {self.text}"

    def format_working(self, context: AbilityContext) -> str:
        """Return it with current values, as in "2 × 3 wounds", or "" if it has no such form.

        This rolls no dice.
        """
        return "" if self.list_operands() else str(self.evaluate(context))


@final
class Constant(Formula):
    def __init__(self, value: i64) -> None:
        super().__init__()
        self.value = value

    def evaluate(self, context: AbilityContext) -> i64:
        return self.value


@final
class Negation(Formula):
    """Logical `not`."""

    def __init__(self, operand: Formula) -> None:
        super().__init__()
        self.operand: Final = operand

    def evaluate(self, context: AbilityContext) -> i64:
        return i64(self.operand.evaluate(context) == 0)

    def list_operands(self) -> tuple[Formula, ...]:
        return (self.operand,)


@final
class BinaryOperation(Formula):
    def __init__(self, operator: i64, left: Formula, right: Formula) -> None:
        super().__init__()
        self.operator = operator
        self.left: Final = left
        self.right: Final = right

    def evaluate(self, context: AbilityContext) -> i64:
        left = self.left.evaluate(context)
        if self.operator == (AND if left == 0 else OR):
            return i64(left != 0)
        return apply_operator(self.operator, left, self.right.evaluate(context))

    def list_operands(self) -> tuple[Formula, ...]:
        return (self.left, self.right)

    def format_working(self, context: AbilityContext) -> str:
        operator = self.operator
        left, right = self.left.format_working(context), self.right.format_working(context)
        if operator > DIVIDE or not (left and right):
            return ""
        identity_text = "0" if operator <= SUBTRACT else "1"
        if right == identity_text:
            return left
        if left == identity_text and operator in (ADD, MULTIPLY):
            return right
        if operator > SUBTRACT:
            left = parenthesize_terms(left)
        if operator > ADD:
            right = parenthesize_terms(right)
        return f"{left} {ARITHMETIC_SYMBOLS[operator]} {right}"


def has_operator(working: str) -> bool:
    return any(f" {symbol} " in working for symbol in ARITHMETIC_SYMBOLS)


def parenthesize_terms(working: str) -> str:
    return f"({working})" if has_operator(working) else working


def apply_operator(operator: i64, left: i64, right: i64) -> i64:
    """Return the clamped result. Division rounds down, and gives 0 for a divisor of 0."""
    if operator >= EQUAL:
        return i64(compare_operands(operator, left, right))
    result: i64 = 0
    if operator == ADD:
        result = left + right
    elif operator == SUBTRACT:
        result = left - right
    elif operator == MULTIPLY:
        result = left * right
    elif operator == MINIMUM:
        result = min(left, right)
    elif operator == MAXIMUM:
        result = max(left, right)
    elif right != 0:
        result = left // right
    return max(-MAX_FORMULA_VALUE, min(MAX_FORMULA_VALUE, result))


def compare_operands(operator: i64, left: i64, right: i64) -> bool:
    if operator == AND:
        return left != 0 and right != 0
    if operator == OR:
        return left != 0 or right != 0
    if left == right:
        return operator in (EQUAL, LESS_OR_EQUAL, GREATER_OR_EQUAL)
    if left < right:
        return operator in (NOT_EQUAL, LESS, LESS_OR_EQUAL)
    return operator in (NOT_EQUAL, GREATER, GREATER_OR_EQUAL)


@final
class FixedDiceRoll(Formula):
    """Dice whose count and sides are known at load."""

    def __init__(self, dice: DiceExpression) -> None:
        super().__init__()
        self.dice = dice

    def evaluate(self, context: AbilityContext) -> i64:
        dice = self.dice
        if context.is_maximized:
            return dice.max_total
        if context.is_estimate:
            return (dice.min_total + dice.max_total) // 2
        total = context.fight.roll(context.user, context.get_label(), dice, context.is_doubled)
        return max(-MAX_FORMULA_VALUE, min(MAX_FORMULA_VALUE, total))

    def format_working(self, context: AbilityContext) -> str:
        return self.dice.text


@final
class VariableDiceRoll(Formula):
    def __init__(self, count: Formula, sides: Formula) -> None:
        super().__init__()
        self.count = count
        self.sides = sides

    def evaluate(self, context: AbilityContext) -> i64:
        count = max(0, min(MAX_VARIABLE_DIE_COUNT, self.count.evaluate(context)))
        sides = max(1, min(MAX_VARIABLE_DIE_COUNT, self.sides.evaluate(context)))
        if context.is_doubled:
            count *= 2
        if context.is_maximized:
            return count * sides
        if context.is_estimate:
            return count * (sides + 1) // 2
        record_work(count)
        total: i64 = 0
        for _ in range(count):
            total += context.fight.die(context.user, context.get_label(), sides)
        return total

    def list_operands(self) -> tuple[Formula, ...]:
        return (self.count, self.sides)


@final
class FormulaTerm(VariableTerm):
    """The part of a dice field that depends on the fight, such as `wounds` in `1d6 + wounds`."""

    def __init__(self, formula: Formula, fixed_dice: DiceExpression) -> None:
        self.formula = formula
        # The rest of the field.
        self.fixed_dice = fixed_dice

    def format_value(self, context: AbilityContext, value: i64, source_name: str) -> str:
        """Return a log detail such as "+2 wounds", "+6 from 2 × 3 spent" or "+4 Rage"."""
        working = self.formula.format_working(context)
        number_text, _, name = working.partition(" ")
        if has_operator(working):
            return f"{value:+} from {working}"
        return f"{value:+} {name if name and number_text == str(value) else source_name}"

    def is_dice_only(self) -> bool:
        """Return whether it is a roll with no arithmetic, which logs its own dice."""
        return (
            all(
                isinstance(operand, VariableDiceRoll)
                or (isinstance(operand, Constant) and operand.value == 0)
                for operand in self.formula.list_operands()
            )
            and isinstance(self.formula, BinaryOperation)
            and self.formula.operator == ADD
        )


def get_formula_term(dice: DiceExpression) -> FormulaTerm | None:
    term = dice.variable_term
    return term if isinstance(term, FormulaTerm) else None
