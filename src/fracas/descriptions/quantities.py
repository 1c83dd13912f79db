"""Describes the numeric value of a formula, or of dice that have a variable term."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

from fracas.descriptions.formula_terms import (
    get_constant,
    get_property_name,
    iter_operands,
    simplify_formula,
)
from fracas.descriptions.grammar import join_parts, join_words
from fracas.descriptions.narrator import Narrator
from fracas.dice.expression import DiceExpression
from fracas.engine import formula as nodes
from fracas.engine.formula import (
    BinaryOperation,
    Constant,
    FixedDiceRoll,
    Formula,
    VariableDiceRoll,
    get_formula_term,
)
from fracas.engine.pools import BankedTotalProperty, Pool, PoolMaximumProperty
from fracas.engine.variables import (
    ContextVariable,
    CreatureCount,
    DistanceVariable,
    PropertyVariable,
)
from fracas.sheets.formula_parser import format_dice_notation, iter_signed_terms

ROUNDING_SUFFIX = " (rounded up)"
MULTIPLES = {2: "twice"}
FRACTIONS = {2: "half", 3: "a third of", 4: "a quarter of"}
# What `amount` is, by a word in the name of the event.
AMOUNT_NOUNS = {
    "heal": "the healing",
    "roll": "the roll",
    "move": "the distance",
    "damage": "the damage",
    "hit": "the damage",
    "crit": "the damage",
}
TRIGGER_AMOUNTS = ("the damage", "the healing", "the amount")


@dataclass(frozen=True)
class Term:
    """One summand: a `number` with an optional `qualifier`, or else a noun in `qualifier`."""

    sign: int
    number: str
    qualifier: str = ""

    def format_text(self) -> str:
        return join_parts(self.number, self.qualifier)


def describe_counted_unit(narrator: Narrator, formula: Formula) -> str:
    """Return what `formula` counts, as in "die spent", or an empty text if it is no count."""
    formula = simplify_formula(formula)
    if isinstance(formula, CreatureCount):
        return narrator.describe_counted_creatures(formula, is_plural=False)
    if isinstance(formula, ContextVariable) and formula.name == "spent" and narrator.spent_pool:
        return f"{narrator.get_pool_units(narrator.spent_pool)[0]} spent"
    if isinstance(formula, PropertyVariable) and isinstance(formula.creature_property, Pool):
        noun, name = narrator.get_noun(formula.role), formula.creature_property.name
        return f"{narrator.get_pool_units(name)[0]} {noun.text} {noun.conjugate_phrase('has')}"
    return ""


def format_variable_dice(narrator: Narrator, pool_name: str, count: int, bonus: int = 0) -> str:
    """Return a text such as "2 Spirit Dice + 4", for dice whose size a pool holds."""
    text = f"{count} {narrator.get_pool_units(pool_name)[count != 1]}"
    return f"{text} {'+' if bonus > 0 else '-'} {abs(bonus)}" if bonus else text


def describe_pool_dice(narrator: Narrator, dice: DiceExpression) -> str:
    """Return `dice` if they are a constant plus dice whose size a pool holds, or else ""."""
    if (variable_term := get_formula_term(dice)) is None:
        match = re.fullmatch(r"([0-9]+)d([0-9]+)([-+][0-9]+)*", format_dice_text(dice.text))
        if match and narrator.variable_die and narrator.variable_die[0] == int(match[2]):
            pool_name = narrator.variable_die[1]
            return format_variable_dice(narrator, pool_name, int(match[1]), dice.constant)
        return ""
    roll = simplify_formula(variable_term.formula)
    if isinstance(roll, VariableDiceRoll) and "d" not in dice.text:
        count, pool_name = get_constant(roll.count), get_property_name(roll.sides)
        if count and narrator.is_die_size_pool(pool_name):
            return format_variable_dice(narrator, pool_name, count, dice.constant)
    return ""


def describe_term(narrator: Narrator, sign: int, formula: Formula) -> Term:
    formula = simplify_formula(formula)
    if isinstance(formula, Constant):
        return Term(sign if formula.value >= 0 else -sign, str(abs(formula.value)))
    if notation := format_dice_notation(formula):
        return Term(sign, format_dice_text(notation))
    if isinstance(formula, VariableDiceRoll):
        sides = get_constant(formula.sides)
        factors = list(iter_operands(formula.count, nodes.MULTIPLY))
        if sides is not None and (term := describe_product(narrator, sign, factors, f"d{sides}")):
            return term
    factors = list(iter_operands(formula, nodes.MULTIPLY))
    if len(factors) > 1 and (term := describe_product(narrator, sign, factors, "")):
        return term
    if narrator.is_predicate(formula):
        return Term(sign, "1", f"if {narrator.describe_predicates([formula])}")
    return Term(sign, "", describe_node(narrator, formula))


def describe_product(
    narrator: Narrator, sign: int, factors: list[Formula], die: str
) -> Term | None:
    """Return a term such as "2d6 per Wound" or "3 if it is a crit", if `factors` allow one."""
    tests = [factor for factor in factors if narrator.is_predicate(factor)]
    numbers = [text for factor in factors if (text := format_dice_notation(factor))]
    counts = [node for node in factors if node not in tests and not format_dice_notation(node)]
    units = [describe_counted_unit(narrator, count) for count in counts]
    condition = f"if {narrator.describe_predicates(tests)}" if tests else ""
    if len(numbers) > 1 or len(units) > 1 or not all(units):
        if die or not tests:
            return None
        others = (factor for factor in factors if factor not in tests)
        product = reduce(lambda left, right: BinaryOperation(nodes.MULTIPLY, left, right), others)
        return Term(sign, "", f"{describe_operand(narrator, product)} {condition}")
    number = numbers[0] if numbers else "1"
    if number.startswith("(-"):
        sign, number = -sign, number[2:-1]
    return Term(sign, number + die, join_parts(*(f"per {unit}" for unit in units), condition))


def format_dice_text(text: str) -> str:
    text = re.sub(r" *([-+*]) *", r"\1", text).removeprefix("+").replace("*", "×")
    return re.sub(r"(?<=[0-9])ro([0-9]+)\b", r" (reroll \1s once)", text)


def list_terms(narrator: Narrator, value: Formula | DiceExpression) -> list[Term]:
    terms, formula = [], value
    if isinstance(value, DiceExpression):
        if text := describe_pool_dice(narrator, value):
            return [Term(1, text)]
        variable_term = get_formula_term(value)
        if variable_term is None and value.min_total == value.max_total and "d" not in value.text:
            return [describe_term(narrator, 1, Constant(value.min_total))]
        is_negative = value.max_total < 0 and (not value.has_dice or value.text.count("d") == 1)
        if is_negative and value.text[1:].isalnum():
            terms.append(Term(-1, value.text[1:]))
        elif variable_term is None or value.text != "0":
            terms.append(Term(1, format_dice_text(value.text)))
        if variable_term is None:
            return terms
        formula = variable_term.formula
    assert isinstance(formula, Formula)
    summands = [pair for pair in iter_signed_terms(formula) if get_constant(pair[1]) != 0]
    for sign, summand in summands:
        term, unit = (
            describe_term(narrator, sign, summand),
            describe_counted_unit(narrator, summand),
        )
        if unit and terms and terms[0].number:
            term = Term(sign, "1", f"per {unit}")
        previous = terms[-1] if terms else Term(0, "")
        is_mergeable = previous.sign > 0 and previous.number and term.number
        if is_mergeable and term.qualifier and term.qualifier == previous.qualifier:
            terms[-1] = Term(
                1, f"{previous.number}{'+' if sign > 0 else '-'}{term.number}", term.qualifier
            )
        else:
            terms.append(term)
    return terms or [Term(1, "0")]


def join_terms(terms: list[Term], first_text: str = "") -> str:
    text = first_text or ("-" if terms[0].sign < 0 else "") + terms[0].format_text()
    for previous, term in pairwise(terms):
        is_qualified = (previous.number and previous.qualifier) or " if " in previous.qualifier
        separator = "," if is_qualified else ""
        text += f"{separator} {'plus' if term.sign > 0 else 'minus'} {term.format_text()}"
    return text


def describe_number(narrator: Narrator, value: Formula | DiceExpression) -> str:
    return join_terms(list_terms(narrator, value))


def describe_quantity(
    narrator: Narrator, value: Formula | DiceExpression, unit: str, singular_unit: str = ""
) -> str:
    """Return a phrase such as "2d6 fire damage", or "damage equal to your Armor"."""
    terms = list_terms(narrator, value)
    is_count = singular_unit and isinstance(value, ContextVariable | BinaryOperation)
    if is_count and isinstance(value, Formula) and (noun := describe_counted_unit(narrator, value)):
        terms = [Term(1, "1", f"per {noun}")]
    return join_terms_with_unit(terms, unit, singular_unit)


def join_terms_with_unit(terms: list[Term], unit: str, singular_unit: str = "") -> str:
    first = terms[0]
    if len(terms) == 1 and first.sign > 0 and first.format_text() in TRIGGER_AMOUNTS:
        is_countable = singular_unit not in ("", unit)
        return f"that {'many' if is_countable else 'much'} {unit}"
    if not first.number or first.sign < 0:
        return f"{unit} equal to {join_terms(terms)}"
    unit = singular_unit if first.number == "1" and singular_unit else unit
    last = terms[-1]
    is_discount = len(terms) == 2 and last.sign < 0 and last.qualifier.startswith("if ")
    if is_discount and not first.qualifier and first.number.isdigit() and last.number.isdigit():
        return f"{first.number} {unit} ({int(first.number) - int(last.number)} {last.qualifier})"
    return join_terms(terms, join_parts(first.number, unit, first.qualifier))


def describe_distance(narrator: Narrator, value: Formula | DiceExpression) -> str:
    terms = list_terms(narrator, value)
    if not terms[0].number:
        text = join_terms(terms)
        return text if re.search("speed|distance", text) else f"a distance equal to {text}"
    if terms[0].number.isdigit() and int(terms[0].number) >= narrator.phrasebook.unlimited_distance:
        return "any distance"
    return join_terms(
        terms, join_parts(narrator.format_distance(terms[0].number), terms[0].qualifier)
    )


def describe_operand(narrator: Narrator, formula: Formula) -> str:
    terms = list_terms(narrator, formula)
    is_compound = len(terms) > 1 or (terms[0].number and terms[0].qualifier)
    return f"({join_terms(terms)})" if is_compound else join_terms(terms)


def describe_operation(narrator: Narrator, operation: BinaryOperation) -> str:
    left, right, operator = operation.left, operation.right, operation.operator
    if operator in (nodes.ADD, nodes.SUBTRACT):
        return describe_operand(narrator, operation)
    if operator != nodes.DIVIDE and isinstance(left, Constant):
        left, right = right, left
    constant = get_constant(right)
    if operator in (nodes.MINIMUM, nodes.MAXIMUM):
        is_minimum = operator == nodes.MINIMUM
        if constant is not None:
            bound = "at most" if is_minimum else "at least"
            return f"{describe_number(narrator, left)} ({bound} {constant})"
        operands = [describe_operand(narrator, node) for node in iter_operands(operation, operator)]
        return f"the {'lower' if is_minimum else 'higher'} of {join_words(operands)}"
    summands = list(iter_operands(left, nodes.ADD))
    if (
        operator == nodes.DIVIDE
        and constant == 2
        and list(map(get_constant, summands)) == [None, 1]
    ):
        return f"half {describe_operand(narrator, summands[0])}{ROUNDING_SUFFIX}"
    left_text, right_text = describe_operand(narrator, left), describe_operand(narrator, right)
    if operator == nodes.MULTIPLY:
        return f"{MULTIPLES.get(constant or 0, f'{right_text} times')} {left_text}"
    if constant in FRACTIONS:
        return f"{FRACTIONS[constant]} {left_text}"
    return f"{left_text} divided by {right_text}"


def describe_variable_dice(narrator: Narrator, roll: VariableDiceRoll) -> str:
    count, sides = describe_operand(narrator, roll.count), describe_operand(narrator, roll.sides)
    if isinstance(roll.sides, Constant):
        return f"a number of d{sides}s equal to {count}"
    return f"{count} {'die' if count == '1' else 'dice'} with sides equal to {sides}"


def describe_property(narrator: Narrator, variable: PropertyVariable) -> str:
    noun, creature_property = narrator.get_noun(variable.role), variable.creature_property
    name = creature_property.name
    if isinstance(creature_property, BankedTotalProperty):
        dice = narrator.get_pool_units(creature_property.pool.name)[1]
        return f"the total of {noun.format_attribute(dice)}"
    if isinstance(creature_property, PoolMaximumProperty):
        units = narrator.get_pool_units(creature_property.pool.name)[1]
        return noun.format_attribute(f"maximum {units}")
    if isinstance(creature_property, Pool) or name in narrator.phrasebook.pool_units:
        singular, plural = narrator.get_pool_units(name)
        return f"{'the number of ' * (singular != plural)}{noun.format_attribute(plural)}"
    if name == "distance":
        return f"the distance to {noun.text}"
    if name in ("distance moved", "distance closed"):
        mover = noun if name == "distance moved" else narrator.user
        direction = "" if name == "distance moved" else f"toward {noun.text}"
        return join_parts("the distance", mover.text, "moved", direction, "this turn")
    return noun.format_attribute(narrator.phrasebook.property_nouns.get(name, name))


def describe_amount(narrator: Narrator) -> str:
    """Return the noun for the `amount` of the current trigger."""
    nouns = narrator.phrasebook.amount_nouns
    for event_name in narrator.event_names:
        for word, noun in (*nouns.items(), *AMOUNT_NOUNS.items()):
            if word in event_name:
                return noun
    return narrator.phrasebook.variable_nouns["amount"]


def describe_variable(narrator: Narrator, variable: ContextVariable) -> str:
    if variable.name == "amount":
        return describe_amount(narrator)
    if variable.name == "die" and narrator.event_names in (("save roll",), ("check roll",)):
        return "the die"
    if variable.name in ("spent", "spent total") and narrator.spent_pool:
        units, pool = narrator.get_pool_units(narrator.spent_pool)[1], narrator.spent_pool
        if variable.name == "spent total" and pool in narrator.pools and narrator.pools[pool].die:
            return "the total of the dice spent"
        return f"the {'number of ' * units.endswith(('s', 'Dice'))}{units} spent"
    return narrator.phrasebook.variable_nouns.get(variable.name, f"the {variable.name}")


def describe_creature_count(narrator: Narrator, count: CreatureCount) -> str:
    return f"the number of {narrator.describe_counted_creatures(count, is_plural=True)}"


def describe_separation(narrator: Narrator, distance: DistanceVariable) -> str:
    first, second = narrator.get_noun(distance.role), narrator.get_noun(distance.other_role)
    return f"the distance from {first.text} to {second.text}"


NUMBER_DESCRIBERS: dict[type[Formula], Callable[[Narrator, Any], str]] = {
    Constant: lambda _, constant: str(constant.value),
    FixedDiceRoll: lambda _, roll: format_dice_text(roll.dice.text),
    VariableDiceRoll: describe_variable_dice,
    BinaryOperation: describe_operation,
    PropertyVariable: describe_property,
    ContextVariable: describe_variable,
    CreatureCount: describe_creature_count,
    DistanceVariable: describe_separation,
}


def describe_node(narrator: Narrator, formula: Formula) -> str:
    if describe := NUMBER_DESCRIBERS.get(type(formula)):
        return describe(narrator, formula)
    # A game's own node.
    names = (name for name, node in narrator.mechanics.variables.items() if node is formula)
    name = next(names, formula.text or "value")
    return narrator.phrasebook.variable_nouns.get(name, f"the {name}")
