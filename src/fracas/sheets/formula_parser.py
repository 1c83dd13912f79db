"""Parses a formula or predicate into engine nodes, and folds whatever is constant for the sheet."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import TypeVar

from fracas.dice.expression import DiceExpression
from fracas.dice.notation import parse_dice
from fracas.engine import formula as nodes
from fracas.engine.context import ROLE_COUNTED, ROLE_SELF
from fracas.engine.formula import (
    BinaryOperation,
    Constant,
    FixedDiceRoll,
    Formula,
    FormulaTerm,
    Negation,
    VariableDiceRoll,
)
from fracas.engine.variables import (
    AbilityKeywordTest,
    CreatureCount,
    DistanceVariable,
    EventTopicTest,
    StateTest,
)
from fracas.errors import Refusal, format_suggestion
from fracas.sheets import formula_names
from fracas.sheets.formula_scope import FormulaScope
from fracas.sheets.mechanics import ROLES
from fracas.sheets.vocabulary import normalize_keyword_text

T = TypeVar("T")

MAX_FORMULA_LENGTH = 500
MAX_FORMULA_DEPTH = 20
# A chain of operators is as deep as it is long, and the tree is traversed recursively.
MAX_OPERATOR_COUNT = 50
MAX_NAME_LENGTH = 90
SYMBOL_TRANSLATION = str.maketrans(
    {"×": "*", "÷": "/", "−": "-", "–": "-", "≤": "<=", "≥": ">=", "≠": "!=", "“": '"', "”": '"'}
)
# From the lowest precedence to the highest. `not` binds just above `and`.
LOGICAL_LEVELS = ({"or": nodes.OR}, {"and": nodes.AND})
COMPARISON_OPERATORS = {
    "<=": nodes.LESS_OR_EQUAL,
    ">=": nodes.GREATER_OR_EQUAL,
    "!=": nodes.NOT_EQUAL,
    "==": nodes.EQUAL,
    "=": nodes.EQUAL,
    "<": nodes.LESS,
    ">": nodes.GREATER,
}
ARITHMETIC_LEVELS = (
    COMPARISON_OPERATORS,
    {"+": nodes.ADD, "-": nodes.SUBTRACT},
    {"*": nodes.MULTIPLY, "/": nodes.DIVIDE},
)
OPERATOR_LEVELS = (*LOGICAL_LEVELS, *ARITHMETIC_LEVELS)
FUNCTION_OPERATORS = {"min": nodes.MINIMUM, "max": nodes.MAXIMUM}
NUMBER_PATTERN = re.compile(r"[0-9]{1,12}")
DIE_MARKER_PATTERN = re.compile(r"d(?=[0-9(])|d (?=[\w(])")
DICE_MODIFIER_PATTERN = re.compile(r"[a-z!][a-z!0-9]*")
QUOTED_PATTERN = re.compile(r'"([^"]{1,90})"')
WORD_PATTERN = re.compile(r"[\w']+|\S")


class FormulaError(ValueError):
    """`is_formula` is True if the text used a known name, and so was meant as a formula."""

    def __init__(self, message: str, is_formula: bool) -> None:
        super().__init__(message)
        self.is_formula = is_formula


def is_word_boundary(text: str, position: int) -> bool:
    return not (text[position - 1].isalnum() and text[position : position + 1].isalnum())


@lru_cache(maxsize=4096)
def list_name_candidates(text: str, start: int) -> tuple[tuple[str, int], ...]:
    """Return each (name, end position) that can begin at `start`, the longest first."""
    return tuple(
        (text[start:end], end)
        for end in range(min(len(text), start + MAX_NAME_LENGTH), start, -1)
        if text[end - 1] != " " and is_word_boundary(text, end)
    )


class FormulaParser:
    """A recursive descent parser. A bare property or state refers to `default_role`.

    With `is_ability_filter`, a bare name is a keyword of an ability instead.
    """

    def __init__(
        self,
        text: str,
        scope: FormulaScope,
        default_role: int = ROLE_SELF,
        is_ability_filter: bool = False,
    ) -> None:
        self.raw_text = text
        self.text = normalize_keyword_text(text[: MAX_FORMULA_LENGTH + 1]).translate(
            SYMBOL_TRANSLATION
        )
        self.scope = scope
        self.default_role = default_role
        self.is_ability_filter = is_ability_filter
        self.position = 0
        self.depth = 0
        self.operator_count = 0
        self.has_known_name = False

    def create_error(self, reason: str) -> FormulaError:
        return FormulaError(f"{reason} in '{self.raw_text[:60]}'", self.has_known_name)

    def parse_formula(self) -> Formula:
        if len(self.raw_text) > MAX_FORMULA_LENGTH:
            raise self.create_error(f"more than {MAX_FORMULA_LENGTH} characters")
        formula = self.parse_operators(level=0)
        if self.position < len(self.text):
            raise self.create_error(f"unexpected '{self.peek_word()}'")
        return formula

    def peek_word(self) -> str:
        match = WORD_PATTERN.match(self.text, self.position)
        return match[0] if match else ""

    def advance_to(self, position: int) -> None:
        self.position = position + self.text.startswith(" ", position)

    def accept_token(self, token: str) -> bool:
        end = self.position + len(token)
        is_present = self.text.startswith(token, self.position) and is_word_boundary(self.text, end)
        if is_present:
            self.advance_to(end)
        return is_present

    def accept_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.position)
        if match:
            self.advance_to(match.end())
        return match

    def expect_token(self, token: str) -> None:
        if not self.accept_token(token):
            raise self.create_error(f"expected '{token}', got '{self.peek_word()}'")

    def accept_name(self, resolve: Callable[[str], T | None]) -> T | None:
        for name, end in list_name_candidates(self.text, self.position):
            value = resolve(name)
            if value is not None:
                self.advance_to(end)
                self.has_known_name = True
                return value
        return None

    def create_unknown_name_error(self, choices: Collection[str]) -> FormulaError:
        word = self.peek_word()
        if not word:
            return self.create_error("a value is missing")
        error = self.create_error(f"unknown name '{word}'")
        hint = format_suggestion(word, choices)
        hint = hint if "did you mean" in hint else ""
        return FormulaError(f"{error}{hint}", error.is_formula or (word.isalpha() and bool(hint)))

    def expect_keyword(self, choices: Collection[str]) -> str:
        """Parse one of `choices`, or any name in quotes."""
        if match := self.accept_pattern(QUOTED_PATTERN):
            return match[1].strip()
        known_names = set(choices)
        keyword = self.accept_name(lambda name: name if name in known_names else None)
        if keyword is None:
            raise self.create_unknown_name_error(choices)
        return keyword

    def parse_operators(self, level: int) -> Formula:
        if level == len(OPERATOR_LEVELS):
            return self.parse_dice_term()
        if level == len(LOGICAL_LEVELS) and self.accept_token("not"):
            return negate_formula(self.parse_nested(level))
        formula, operators = self.parse_operators(level + 1), OPERATOR_LEVELS[level]
        while token := self.accept_operator(operators):
            formula = self.build_operation(
                operators[token], formula, self.parse_operators(level + 1)
            )
            if operators is COMPARISON_OPERATORS and self.accept_operator(operators):
                raise self.create_error("comparisons cannot be chained, so join them with 'and'")
        return formula

    def build_operation(self, operator: int, left: Formula, right: Formula) -> Formula:
        self.operator_count += 1
        if self.operator_count > MAX_OPERATOR_COUNT:
            raise self.create_error(f"more than {MAX_OPERATOR_COUNT} operators")
        return combine_formulas(operator, left, right)

    def accept_operator(self, operators: Collection[str]) -> str | None:
        if not self.text.startswith(tuple(operators), self.position):
            return None
        return next((token for token in operators if self.accept_token(token)), None)

    def parse_nested(self, level: int) -> Formula:
        self.depth += 1
        if self.depth > MAX_FORMULA_DEPTH:
            raise self.create_error(f"more than {MAX_FORMULA_DEPTH} levels of nesting")
        formula = self.parse_operators(level)
        self.depth -= 1
        return formula

    def parse_dice_term(self) -> Formula:
        if self.accept_token("-"):
            operand = self.parse_nested(len(OPERATOR_LEVELS))
            return combine_formulas(nodes.SUBTRACT, Constant(0), operand)
        self.accept_token("+")
        has_count = not DIE_MARKER_PATTERN.match(self.text, self.position)
        count = self.parse_atom() if has_count else Constant(1)
        if not self.accept_pattern(DIE_MARKER_PATTERN):
            return count
        sides = self.parse_atom()
        is_attached = self.text[self.position - 1] != " "
        modifier_match = self.accept_pattern(DICE_MODIFIER_PATTERN) if is_attached else None
        if not (isinstance(count, Constant) and isinstance(sides, Constant)):
            if modifier_match:
                raise self.create_error(f"'{modifier_match[0]}' needs a fixed number of dice")
            return VariableDiceRoll(count, sides)
        if count.value <= 0:
            return Constant(0)
        notation = f"{count.value}d{sides.value}{modifier_match[0] if modifier_match else ''}"
        try:
            return FixedDiceRoll(parse_dice(notation, allow_comments=False))
        except Refusal as refusal:
            raise self.create_error(str(refusal)) from None

    def parse_atom(self) -> Formula:
        if self.accept_token("("):
            formula = self.parse_nested(level=0)
            self.expect_token(")")
            return formula
        if match := self.accept_pattern(NUMBER_PATTERN):
            return Constant(min(int(match[0]), nodes.MAX_FORMULA_VALUE))
        for name in (*FUNCTION_OPERATORS, "count", "distance"):
            if self.accept_token(f"{name}(") or self.accept_token(f"{name} ("):
                self.has_known_name = True
                formula = self.parse_function_arguments(name)
                self.expect_token(")")
                return formula
        if self.accept_token("about"):
            return EventTopicTest(self.expect_keyword(formula_names.list_event_topics(self.scope)))
        if not self.accept_token("using"):
            formula_or_none = self.accept_named_value()
            if formula_or_none is not None:
                return formula_or_none
            if not self.is_ability_filter:
                raise self.create_unknown_name_error(formula_names.list_formula_names(self.scope))
        keywords = formula_names.list_ability_keywords(self.scope)
        return AbilityKeywordTest(self.expect_keyword(keywords))

    def parse_function_arguments(self, name: str) -> Formula:
        if name == "distance":
            role = ROLES[self.expect_role_name()]
            self.expect_token(",")
            return DistanceVariable(role, ROLES[self.expect_role_name()])
        if name == "count":
            if self.default_role == ROLE_COUNTED:
                raise self.create_error("'count' inside 'count'")
            outer_role, self.default_role = self.default_role, ROLE_COUNTED
            predicate = self.parse_nested(level=0)
            self.default_role = outer_role
            return CreatureCount(predicate)
        formula = self.parse_nested(level=0)
        while self.accept_token(","):
            formula = self.build_operation(
                FUNCTION_OPERATORS[name], formula, self.parse_nested(level=0)
            )
        return formula

    def expect_role_name(self) -> str:
        role_name = next((name for name in ROLES if self.accept_token(name)), None)
        if role_name is None:
            raise self.create_unknown_name_error(ROLES)
        return role_name

    def accept_named_value(self) -> Formula | None:
        scope, start = self.scope, self.position
        if self.is_ability_filter:
            keywords = set(formula_names.list_ability_keywords(scope))
            return self.accept_name(
                lambda name: (
                    AbilityKeywordTest(name)
                    if name in keywords
                    else formula_names.find_value_formula(scope, name)
                )
            )
        role_name = next((name for name in ROLES if self.accept_token(name)), None)
        role = self.default_role if role_name is None else ROLES[role_name]
        self.accept_token("'s")
        is_statement = self.accept_token("is") or self.accept_token("has")
        if role_name or is_statement:
            is_negated = is_statement and (self.accept_token("not") or self.accept_token("no"))
            formula = self.accept_creature_value(role, is_statement)
            if formula is not None:
                return negate_formula(formula) if is_negated else formula
            if is_statement:
                self.has_known_name = True
                raise self.create_unknown_name_error(formula_names.list_formula_names(scope))
            self.position, role = start, self.default_role
        return self.accept_name(
            lambda name: (
                formula_names.find_value_formula(scope, name)
                or formula_names.find_creature_formula(scope, name, role, prefers_state=False)
            )
        ) or self.accept_creature_value(role, prefers_state=False)

    def accept_creature_value(self, role: int, prefers_state: bool) -> Formula | None:
        if match := self.accept_pattern(QUOTED_PATTERN):
            return StateTest(role, match[1].strip(), is_own=False)
        return self.accept_name(
            lambda name: formula_names.find_creature_formula(self.scope, name, role, prefers_state)
        )


def negate_formula(operand: Formula) -> Formula:
    return Constant(int(not operand.value)) if isinstance(operand, Constant) else Negation(operand)


def combine_formulas(operator: int, left: Formula, right: Formula) -> Formula:
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(nodes.apply_operator(operator, left.value, right.value))
    has_zero = any(isinstance(side, Constant) and side.value == 0 for side in (left, right))
    if has_zero and operator in (nodes.AND, nodes.MULTIPLY):
        return Constant(0)
    return BinaryOperation(operator, left, right)


def iter_formula_nodes(formula: Formula) -> Iterator[Formula]:
    yield formula
    for operand in formula.list_operands():
        yield from iter_formula_nodes(operand)


def has_dice(formula: Formula) -> bool:
    return any(
        isinstance(node, FixedDiceRoll | VariableDiceRoll) for node in iter_formula_nodes(formula)
    )


def attach_text(formula: Formula, text: str) -> Formula:
    """Return `formula` with its source text. A node that others share is wrapped first."""
    if not isinstance(formula, Constant | BinaryOperation | Negation | StateTest):
        formula = BinaryOperation(nodes.ADD, formula, Constant(0))
    formula.text = text
    return formula


def iter_signed_terms(formula: Formula, sign: int = 1) -> Iterator[tuple[int, Formula]]:
    if isinstance(formula, BinaryOperation) and formula.operator in (nodes.ADD, nodes.SUBTRACT):
        yield from iter_signed_terms(formula.left, sign)
        right_sign = sign if formula.operator == nodes.ADD else -sign
        yield from iter_signed_terms(formula.right, right_sign)
    else:
        yield sign, formula


def format_dice_notation(formula: Formula) -> str | None:
    """Return `formula` in dice notation, or None if it depends on the fight."""
    if isinstance(formula, Constant):
        return str(formula.value) if formula.value >= 0 else f"({formula.value})"
    if isinstance(formula, FixedDiceRoll):
        return formula.dice.text
    if not isinstance(formula, BinaryOperation) or formula.operator > nodes.DIVIDE:
        return None
    left, right = format_dice_notation(formula.left), format_dice_notation(formula.right)
    return left and right and f"({left}{'+-*/'[formula.operator]}{right})"


def convert_to_dice(formula: Formula, text: str) -> DiceExpression:
    """Return `formula` as dice, with the terms that depend on the fight as its variable term."""
    notation, constant = "", 0
    variable: Formula | None = None
    for sign, term in iter_signed_terms(formula):
        if isinstance(term, Constant):
            constant += sign * term.value
        elif term_notation := format_dice_notation(term):
            notation += f"{'+' if sign > 0 else '-'}{term_notation}"
        elif variable is None and sign > 0:
            variable = term
        else:
            operator = nodes.ADD if sign > 0 else nodes.SUBTRACT
            variable = BinaryOperation(operator, variable or Constant(0), term)
    notation += f"{constant:+}" if constant or not notation else ""
    dice = parse_dice(notation.removeprefix("+"), allow_comments=False)
    if variable is None:
        return dice
    return attach_variable_term(dice, attach_text(variable, text))


def attach_variable_term(dice: DiceExpression, formula: Formula) -> DiceExpression:
    return DiceExpression(dice.text, dice.root, "", FormulaTerm(formula, dice))
