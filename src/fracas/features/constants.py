"""Evaluates a formula outside a sheet, from named constants such as a hero's stats."""

from collections.abc import Mapping
from typing import Any

from fracas.dice.expression import DiceExpression
from fracas.engine.formula import get_formula_term
from fracas.sheets.fields import Sheet, parse_dice_field
from fracas.sheets.formula_scope import FormulaScope, use_scope
from fracas.sheets.vocabulary import SheetVocabulary

EMPTY_VOCABULARY = SheetVocabulary((), (), (), (), (), (), attack_sheet=Sheet, monster_sheet=Sheet)


def fold_formula(formula: Any, constants: Mapping[str, int]) -> DiceExpression | None:
    """Return `formula` as dice, or None if it is invalid or has a name outside `constants`."""
    with use_scope(FormulaScope(EMPTY_VOCABULARY, None, lambda: constants)):
        try:
            dice = parse_dice_field(formula)
        except ValueError:
            return None
    return None if get_formula_term(dice) else dice


def evaluate_constant(formula: Any, constants: Mapping[str, int]) -> int | None:
    dice = fold_formula(formula, constants)
    return dice.constant if dice and not dice.has_dice else None


def is_dice_formula(formula: Any, constants: Mapping[str, int]) -> bool:
    """Return whether `formula` is a sum of plain dice and a constant."""
    dice = fold_formula(formula, constants)
    return bool(dice and dice.is_plain_sum)
