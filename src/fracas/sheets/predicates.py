"""Combines and inspects parsed predicates."""

from __future__ import annotations

from functools import reduce

from fracas.engine.context import ROLE_TARGET
from fracas.engine.formula import AND, BinaryOperation, Formula
from fracas.sheets.formula_parser import attach_text, iter_formula_nodes


def conjoin_predicates(*predicates: Formula | None) -> Formula | None:
    given = [predicate for predicate in predicates if predicate is not None]
    if len(given) < 2:
        return next(iter(given), None)
    conjunction = reduce(lambda left, right: BinaryOperation(AND, left, right), given)
    return attach_text(conjunction, " and ".join(predicate.text for predicate in given))


def reads_target(predicate: Formula) -> bool:
    return any(
        ROLE_TARGET in (getattr(node, "role", 0), getattr(node, "other_role", 0))
        for node in iter_formula_nodes(predicate)
    )
