"""Describes an ability's costs and limits, and a creature's pools."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from fracas.descriptions.formula_terms import get_constant, get_property_name, simplify_formula
from fracas.descriptions.grammar import (
    Clause,
    format_frequency,
    join_clauses,
    join_parts,
    join_sentences,
    join_words,
    merge_phrases,
)
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.quantities import describe_number, describe_quantity
from fracas.engine import formula as nodes
from fracas.engine.formula import BinaryOperation
from fracas.engine.pools import Pool
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.fields import normalize_keyword
from fracas.sheets.formula_fields import CostRange
from fracas.sheets.pool import PoolSheet

DESCRIBED_POOL_FIELDS = frozenset(
    {"name", "max", "start", "refill", "die", "min_face", "advantage", "hidden"}
)
# A maximum of at least this, in a pool that does not start full, stands for none.
MIN_UNLIMITED_POOL_SIZE = 99
LIMIT_PERIODS = {"per_turn": "turn", "per_round": "round", "per_encounter": "fight"}


def get_refill_period(pool: PoolSheet) -> str:
    return pool.refill or ("long rest" if pool.build_definition().starting_count else "fight")


def describe_payment(narrator: Narrator, pool: Pool, cost: CostRange) -> str:
    singular, plural = narrator.get_pool_units(pool.name)
    if cost.text == "all":
        return f"all {narrator.user.possessive} {plural}"
    if cost.text == "any":
        return f"1 or more {plural}"
    bound = simplify_formula(cost.min_count)
    if isinstance(bound, BinaryOperation) and bound.operator == nodes.MINIMUM:
        operands = {get_constant(node) or get_property_name(node) for node in bound.list_operands()}
        if operands == {1, pool.name}:
            return f"1 {singular} if {join_clauses([Clause(narrator.user, 'has any')])}"
    if cost.max_count is None:
        return describe_quantity(narrator, cost.min_count, plural, singular)
    bounds = [describe_number(narrator, bound) for bound in (cost.min_count, cost.max_count)]
    if bounds[0] == bounds[1]:
        return describe_quantity(narrator, cost.min_count, plural, singular)
    if get_constant(cost.max_count) is None:
        return f"{bounds[0]} or more {plural} (up to {bounds[1]})"
    return f"up to {bounds[1]} {plural}" if bounds[0] in "01" else f"{' to '.join(bounds)} {plural}"


def describe_payments(narrator: Narrator, sheet: AbilitySheet) -> str:
    """Return what `sheet` spends from the pools that are shown."""
    payments = [
        describe_payment(narrator, pool, cost)
        for pool, cost in sheet.spend.items()
        if not narrator.is_hidden_pool(pool.name)
        and (cost.max_count or get_constant(cost.min_count) != 0)
    ]
    return join_parts(
        join_words(payments), "(highest first)" * bool(payments and sheet.highest_first)
    )


def iter_limits(narrator: Narrator, sheet: AbilitySheet) -> Iterator[str]:
    if sheet.mana:
        yield f"{sheet.mana} mana"
    yield from narrator.phrasebook.list_requirements(sheet)
    for field_name, period in LIMIT_PERIODS.items():
        count = getattr(sheet, field_name)
        if count and not narrator.phrasebook.is_limit_implied(sheet, field_name):
            yield f"{format_frequency(count)} per {narrator.phrasebook.format_period(period)}"
    if sheet.uses:
        yield f"{format_frequency(sheet.uses)} per {narrator.phrasebook.format_period('long rest')}"
    # A hidden pool that starts full is a limit that several abilities share.
    for name in (pool.name for pool in sheet.spend if narrator.is_hidden_pool(pool.name)):
        pool = narrator.pools[name]
        if count := pool.build_definition().starting_count:
            period = narrator.phrasebook.format_period(get_refill_period(pool))
            yield join_parts(format_frequency(count), f"per {period}" * (period != "never"))
        elif clause := narrator.describe_counter_test(name, nodes.GREATER, 0):
            yield f"if {join_clauses([clause])}"
        else:
            yield f"uses up {narrator.format_name(name)}"
    if sheet.recharge:
        yield f"recharge {sheet.recharge}{'–6' * (sheet.recharge < 6)}"
    if sheet.concentration:
        yield "concentration"


def describe_action(
    narrator: Narrator, sheet: AbilitySheet, clauses: list[Clause], has_sequel: bool
) -> str:
    """Return the main `clauses` of `sheet`, with its payment and whether they are optional."""
    user, text = narrator.user, join_clauses(clauses)
    payments = describe_payments(narrator, sheet) if sheet.when else ""
    is_automatic = "optional" in sheet.model_fields_set and not sheet.optional
    is_optional = bool(sheet.when) and (sheet.optional or (bool(sheet.spend) and not is_automatic))
    actions = []
    for subject, group in groupby(clauses, key=lambda clause: clause.subject):
        phrases = [clause.phrase for clause in group]
        if subject == user:
            actions += [user.format_infinitive(phrase) for phrase in merge_phrases(phrases, "and")]
        else:
            actions.append(subject.format_causative(phrases) if subject else "")
    # A modal verb has no infinitive.
    has_infinitive = all(actions) and not any(clause.phrase.startswith("can") for clause in clauses)
    action = join_words(actions) if has_infinitive else ""
    if payments:
        verb = "may spend" if is_optional else user.conjugate_phrase("spends")
        lead = f"{user.text} {verb} {payments}"
        return f"{lead} to {action}" if action else ": ".join(filter(None, [lead, text]))
    if not is_optional or not (clauses or has_sequel):
        return text
    if action:
        return f"{user.text} may {action}"
    return ", ".join(filter(None, [f"if {user.text} {user.conjugate_phrase('chooses')}", text]))


def describe_pool(narrator: Narrator, pool: PoolSheet) -> str:
    starting_count, period = pool.build_definition().starting_count, get_refill_period(pool)
    if starting_count == pool.max and not pool.die and period != "never":
        unit = narrator.get_pool_units(normalize_keyword(pool.name))[pool.max != 1]
        noun = unit.partition(" ")[0] if unit.startswith(("use of", "uses of")) else ""
        return join_parts(str(pool.max), noun, f"per {narrator.phrasebook.format_period(period)}.")
    size = f"{pool.max}d{pool.die}" if pool.die else str(pool.max)
    capacity = (
        f"holds up to {size}"
        if pool.max < MIN_UNLIMITED_POOL_SIZE or starting_count == pool.max
        else "no maximum"
    )
    sentences = [capacity]
    if 0 < starting_count < pool.max:
        sentences.append(f"starts at {starting_count}")
    if pool.advantage:
        sentences.append(
            join_parts("rolled with advantage", str(pool.advantage) * (pool.advantage > 1))
        )
    if pool.min_face:
        sentences.append(f"a die shows at least {pool.min_face}")
    verb = "refills" if starting_count == pool.max else "resets" if starting_count else "empties"
    if period != "never":
        preposition = "each" if period in ("turn", "round") else "after each"
        sentences.append(f"{verb} {preposition} {narrator.phrasebook.format_period(period)}")
    return join_sentences(["; ".join(sentences)])
