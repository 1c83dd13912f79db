"""Describes a test of a hidden pool by the events that the pool counts."""

from __future__ import annotations

from collections.abc import Iterator

from fracas.descriptions.formula_terms import get_constant, list_conjuncts
from fracas.descriptions.grammar import (
    Clause,
    convert_to_perfect,
    format_frequency,
    join_parts,
    join_words,
)
from fracas.descriptions.narrator import Narrator, iter_sheets
from fracas.descriptions.predicates import COMPARISONS, describe_predicate_node
from fracas.descriptions.triggers import list_event_phrases
from fracas.engine import formula as nodes
from fracas.engine.formula import Formula
from fracas.engine.variables import StateTest
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.combatant import CombatantSheet

NEVER_COMPARISONS = ((nodes.EQUAL, 0), (nodes.LESS_OR_EQUAL, 0), (nodes.LESS, 1))
EVER_COMPARISONS = ((nodes.NOT_EQUAL, 0), (nodes.GREATER, 0), (nodes.GREATER_OR_EQUAL, 1))
# The start of the counted period, by the event that resets the pool.
RESET_PHRASES = {
    "turn start": "since the start of <its> turn",
    "turn end": "since <its> last turn",
}


def iter_abilities(owner: CombatantSheet) -> Iterator[AbilitySheet]:
    """Yield the abilities of `owner`, those that its effects grant, and all their steps."""
    return (sheet for sheet in iter_sheets(owner) if isinstance(sheet, AbilitySheet))


def describe_counted_event(narrator: Narrator, sheet: AbilitySheet, amount: Formula) -> str:
    """Return the event on which `sheet` adds `amount`, as in "used a wind spell", or else ""."""
    if sheet.is_step():
        return ""
    if not sheet.when:
        return f"used {sheet.name}" if get_constant(amount) == 1 else ""
    conjuncts = list_conjuncts(sheet.predicate, amount)
    event_names = ["used" if name == "about to use" else name for name in sheet.when]
    phrases = list_event_phrases(narrator, event_names, conjuncts)
    # A state only says when the count matters.
    is_complete = all(isinstance(conjunct, StateTest) for conjunct in conjuncts)
    if sheet.who or not is_complete or (get_constant(amount) or 1) != 1:
        return ""
    return join_words((convert_to_perfect(text).removeprefix("has ") for text in phrases), "or")


def describe_counter_test(
    narrator: Narrator, name: str, operator: int, value: int
) -> Clause | None:
    """Return a clause such as "you have not Defended this round", or None if `name` is no count."""
    pool = narrator.pools[name]
    start = pool.build_definition().starting_count
    if start:
        operator, value = COMPARISONS[operator][2], start - value
    is_never, is_ever = (
        (operator, value) in pairs for pairs in (NEVER_COMPARISONS, EVER_COMPARISONS)
    )
    period = pool.refill and f"this {narrator.phrasebook.format_period(pool.refill)}"
    events = []
    for sheet in iter_abilities(narrator.owner):
        for field_name in ("set", "lose" if start else "gain"):
            amounts = {key.name: amount for key, amount in getattr(sheet, field_name).items()}
            if (amount := amounts.get(name)) is None:
                continue
            if field_name == "set" and narrator.is_predicate(amount) and (is_never or is_ever):
                # The pool stores the latest result of a test.
                return describe_predicate_node(narrator, amount, is_never)
            if field_name == "set" and get_constant(amount) == start:
                period = RESET_PHRASES.get(sheet.when[0] if sheet.when else "")
            else:
                events.append(describe_counted_event(narrator, sheet, amount))
    if not (period and events and all(events)):
        return None
    frequency = (
        "" if is_never or is_ever else f"{COMPARISONS[operator][0]} {format_frequency(value)}"
    )
    phrase = join_parts("has", "not" * is_never, join_words(events, "or"), frequency, period)
    return Clause(narrator.user, phrase)
