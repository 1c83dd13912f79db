"""Takes formulas apart: their conjuncts, and the nodes that remain without identities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from fracas.engine import formula as nodes
from fracas.engine.formula import BinaryOperation, Constant, Formula, Negation
from fracas.engine.variables import AbilityKeywordTest, PropertyVariable, StateTest

# For each operator, the operand that changes nothing.
IDENTITY_OPERANDS = {nodes.ADD: 0, nodes.MULTIPLY: 1, nodes.OR: 0, nodes.AND: 1}


def get_constant(formula: Formula) -> int | None:
    return formula.value if isinstance(formula, Constant) else None


def simplify_formula(formula: Formula) -> Formula:
    """Return `formula` without the identities that folding leaves at its root, as in `x + 0`."""
    if isinstance(formula, BinaryOperation) and formula.operator in IDENTITY_OPERANDS:
        identity = IDENTITY_OPERANDS[formula.operator]
        for operand, other in ((formula.left, formula.right), (formula.right, formula.left)):
            if get_constant(operand) == identity:
                return simplify_formula(other)
    if isinstance(formula, Negation) and isinstance(formula.operand, Negation):
        return simplify_formula(formula.operand.operand)
    return formula


def iter_operands(formula: Formula, operator: int) -> Iterator[Formula]:
    """Yield the operands of a chain of `operator`, or else `formula` itself."""
    formula = simplify_formula(formula)
    if isinstance(formula, BinaryOperation) and formula.operator == operator:
        yield from iter_operands(formula.left, operator)
        yield from iter_operands(formula.right, operator)
    else:
        yield formula


def list_conjuncts(*predicates: Formula | None) -> list[Formula]:
    """Return the tests that must all pass, without those that always do."""
    return [
        conjunct
        for predicate in filter(None, predicates)
        for conjunct in iter_operands(predicate, nodes.AND)
        if not get_constant(conjunct)
    ]


def resolve_map_tests(formula: Formula) -> Formula:
    """Return the test `formula` as it is on a map."""
    formula = simplify_formula(formula)
    if getattr(formula, "name", "") == "on a map":
        return Constant(1)
    if isinstance(formula, Negation):
        operand = resolve_map_tests(formula.operand)
        return Constant(int(not operand.value)) if type(operand) is Constant else Negation(operand)
    if not (isinstance(formula, BinaryOperation) and formula.operator in (nodes.AND, nodes.OR)):
        return formula
    left, right = resolve_map_tests(formula.left), resolve_map_tests(formula.right)
    absorbing_value = 1 - IDENTITY_OPERANDS[formula.operator]
    if absorbing_value in (get_constant(left), get_constant(right)):
        return Constant(absorbing_value)
    return simplify_formula(BinaryOperation(formula.operator, left, right))


def get_property_name(formula: Formula) -> str:
    """Return the name of the pool or property that `formula` reads, or an empty text."""
    formula = simplify_formula(formula)
    return formula.creature_property.name if isinstance(formula, PropertyVariable) else ""


def match_comparison(formula: Formula, operator: int) -> tuple[Formula, int] | None:
    """Return the operands of `formula` if it compares something with a constant by `operator`."""
    if isinstance(formula, BinaryOperation) and formula.operator == operator:
        constant = get_constant(formula.right)
        return None if constant is None else (simplify_formula(formula.left), constant)
    return None


def is_reapplication_test(formula: Formula) -> bool:
    """Return whether `formula` has the form `not (using X and self is X)`."""
    operands = list_conjuncts(formula.operand) if isinstance(formula, Negation) else []
    states = [node.state for node in operands if isinstance(node, StateTest)]
    keywords = [node.keyword for node in operands if isinstance(node, AbilityKeywordTest)]
    return len(operands) == 2 and len(states) == 1 and states == keywords


def conjoin_formulas(conjuncts: list[Formula]) -> Formula:
    return reduce(lambda left, right: BinaryOperation(nodes.AND, left, right), conjuncts)


def has_only_operands_of_type(formula: Formula, node_class: type[Formula]) -> bool:
    """Return whether `formula` only joins nodes of `node_class` with `and`, `or` and `not`."""
    formula = simplify_formula(formula)
    is_logical = isinstance(formula, Negation) or (
        isinstance(formula, BinaryOperation) and formula.operator in (nodes.AND, nodes.OR)
    )
    if is_logical:
        return all(
            has_only_operands_of_type(operand, node_class) for operand in formula.list_operands()
        )
    return isinstance(formula, node_class)


def extract_conjuncts(conjuncts: list[Formula], node_class: type[Formula]) -> Formula | None:
    """Remove from `conjuncts` those that consist of `node_class`. Return their conjunction."""
    matches = [
        conjunct for conjunct in conjuncts if has_only_operands_of_type(conjunct, node_class)
    ]
    conjuncts[:] = [conjunct for conjunct in conjuncts if conjunct not in matches]
    return conjoin_formulas(matches) if matches else None
