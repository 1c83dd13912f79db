"""Describes the `change` of an option, or of an ability that modifies others."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError, create_model

from fracas.descriptions import costs, outcomes, targets
from fracas.descriptions.effects import describe_duration
from fracas.descriptions.formula_terms import get_constant, is_reapplication_test, list_conjuncts
from fracas.descriptions.grammar import (
    TARGET,
    format_frequency,
    join_clauses,
    join_parts,
    join_words,
)
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.predicates import describe_predicates
from fracas.descriptions.quantities import join_terms, list_terms
from fracas.descriptions.unlisted_fields import format_field_value
from fracas.engine.variables import AbilityKeywordTest, ContextVariable
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.ability_changes import OptionSheet, substitute_symbol
from fracas.sheets.fields import Sheet
from fracas.sheets.formula_parser import FormulaError, FormulaParser
from fracas.sheets.formula_scope import FormulaScope, use_scope

if TYPE_CHECKING:
    from fracas.descriptions.abilities import AbilityDescriber

DESCRIBED_OPTION_FIELDS = frozenset({"name", "change", "up_to", "combines"})
OLD_VARIABLE = ContextVariable("usual value", -1)
OLD_NOUN = f"the {OLD_VARIABLE.name}"


@cache
def create_change_model(model: type[AbilitySheet]) -> type[Sheet]:
    """Return a model with the fields of `model`, which does not check their combinations."""
    model.model_rebuild()
    definitions: dict[str, Any] = {
        name: (field.annotation, field) for name, field in model.model_fields.items()
    }
    return create_model("ChangeSheet", __base__=Sheet, **definitions)


def describe_relative_change(narrator: Narrator, scope: FormulaScope, key: str, text: str) -> str:
    """Return a text such as "+2 damage" for the formula `text`, which has OLD."""
    mechanics = scope.vocabulary.mechanics.extend(variables={"old": OLD_VARIABLE})
    old_scope = scope.create_child({})
    old_scope.vocabulary = replace(scope.vocabulary, mechanics=mechanics)
    singular, plural = narrator.phrasebook.change_units.get(key) or [key.replace("_", " ")] * 2
    try:
        terms = list_terms(narrator, FormulaParser(text, old_scope).parse_formula())
    except FormulaError:
        return f"{plural}: {text.replace('OLD', OLD_NOUN)}"
    other_terms = [term for term in terms if term.format_text() != OLD_NOUN]
    if not other_terms:
        return ""
    first = other_terms[0]
    if len(other_terms) == len(terms):
        return join_terms(terms).replace(OLD_NOUN, f"the usual {plural}")
    if not first.number:
        magnitude = join_terms([replace(term, sign=term.sign * first.sign) for term in other_terms])
        return f"{plural} {'increased' if first.sign > 0 else 'reduced'} by {magnitude}"
    amount = f"{'+' if first.sign > 0 else '-'}{first.number}"
    unit = singular if first.number == "1" else plural
    return join_terms(other_terms, join_parts(amount, unit, first.qualifier))


def iter_cost_texts(narrator: Narrator, sheet: AbilitySheet) -> Iterator[str]:
    """Yield each cost among the changed fields of `sheet`, as in "2 actions" or "no mana"."""
    if not sheet.model_fields_set.isdisjoint(narrator.phrasebook.cost_fields):
        text = narrator.phrasebook.format_action_cost(sheet, True)
        yield {"free action": "no action", "reaction": "a reaction"}.get(text, text)
    if "mana" in sheet.model_fields_set:
        yield f"{sheet.mana or 'no'} mana"
    yield costs.describe_payments(narrator, sheet)
    for pool, cost in sheet.spend.items():
        if cost.max_count is None and get_constant(cost.min_count) == 0:
            yield f"no {narrator.get_pool_units(pool.name)[1]}"


def iter_replaced_field_texts(describer: AbilityDescriber, holder: AbilitySheet) -> Iterator[str]:
    """Yield each part of a change that `holder` has. `describer` has only the changed fields."""
    sheet, narrator, given_fields = (
        describer.sheet,
        describer.narrator,
        describer.sheet.model_fields_set,
    )
    is_on_user = not holder.modifies and holder.get_target_keyword(False) == "self"
    target = narrator.user if is_on_user else TARGET
    narrator = describer.narrator = describer.outer_narrator.copy_with(
        target=TARGET, step_target=target
    )
    yield from (text for text in costs.iter_limits(narrator, sheet) if not text.endswith(" mana"))
    yield narrator.phrasebook.format_spell_rank(sheet)
    if "highest_first" in given_fields and not sheet.spend:
        yield f"spend the {'highest' if sheet.highest_first else 'lowest'} dice first"
    if sheet.area or sheet.targets or sheet.target:
        is_bounded = describer.target.text.startswith("all ") and not sheet.reach
        yield join_parts("targets", describer.target.text, "in reach" * is_bounded)
    else:
        yield targets.describe_range(narrator, sheet)
    if damage := describer.describe_damage():
        yield f"{damage} instead" if sheet.damage else f"+{damage}"
    elif sheet.type:
        yield f"deals {sheet.type} damage"
    if sheet.save:
        yield narrator.phrasebook.format_save(sheet) + " for half damage" * sheet.half
    elif sheet.dc:
        yield f"DC {sheet.dc}"
    yield from describer.list_remarks()
    yield join_clauses(
        [*describer.list_rider_clauses(target), *outcomes.iter_user_clauses(narrator, sheet)]
    )
    if sheet.until and not sheet.has_lasting_effects():
        yield f"lasts {describe_duration(narrator, sheet.until, target, sheet.dc)}"
    yield from outcomes.iter_effect_remarks(narrator, sheet, target)
    yield outcomes.describe_temporary_effects(narrator, sheet, lead="")
    for lead, steps in (("on a hit", sheet.on_hit), ("on a miss", sheet.on_miss)):
        if text := narrator.describe_steps(steps):
            yield f"{lead}, {text}"
    yield from describer.iter_step_sentences(has_main_sentence=False)
    conjuncts = list_conjuncts(sheet.requires, sheet.predicate, sheet.if_target)
    conjuncts = [test for test in conjuncts if not is_reapplication_test(test)]
    if condition := describe_predicates(narrator, conjuncts):
        yield f"only if {condition}"
    yield from describer.iter_closing_sentences()


def iter_change_texts(
    narrator: Narrator, sheet: AbilitySheet, change: Mapping[str, Any]
) -> Iterator[str]:
    # What a change gains by upcasting is shown for one level.
    scope = narrator.scope.create_child({"upcast": 1})
    if "UPCAST" in repr(change):
        yield f"upcast by 1 {narrator.phrasebook.upcast_unit}"
    # A change to one ability is read in that ability's context.
    modified_sheets = [
        modified
        for test in list_conjuncts(sheet.modifies)
        if isinstance(test, AbilityKeywordTest)
        for modified in narrator.list_tagged_abilities(test.keyword)
    ]
    if modified_sheets:
        sheet = modified_sheets[0]
        narrator = narrator.create_ability_describer(sheet).narrator
    replaced_fields, cost_texts, relative_texts = {}, list[str](), list[str]()
    for key, value in change.items():
        if isinstance(value, str) and key != "note" and re.search(r"\bOLD\b", value):
            is_cost = key in ("mana", *narrator.phrasebook.cost_fields)
            texts = cost_texts if is_cost else relative_texts
            texts.append(describe_relative_change(narrator, scope, key, value))
        elif value is None:
            relative_texts.append(f"no {key.replace('_', ' ')}")
        else:
            replaced_fields[key] = value
    try:
        with use_scope(scope):
            values = create_change_model(type(sheet)).model_validate(
                {**replaced_fields, "name": sheet.name}, context=scope.vocabulary
            )
    except ValidationError:
        # A change is validated only on the abilities that it applies to, and there may be none.
        yield from (*cost_texts, *relative_texts, format_field_value(replaced_fields))
        return
    partial_sheet = type(sheet).model_construct(
        **{name: getattr(values, name) for name in values.model_fields_set}
    )
    # A change that says how many targets does not say which side they are on.
    side = "enemy" if sheet.modifies else sheet.get_target_keyword(sheet.has_attack_roll(False))
    describer = narrator.create_ability_describer(partial_sheet, default_side=side)
    if cost_text := join_words([*cost_texts, *iter_cost_texts(narrator, partial_sheet)]):
        yield f"costs {cost_text}"
    yield from relative_texts
    yield from iter_replaced_field_texts(describer, sheet)


def describe_change(narrator: Narrator, sheet: AbilitySheet, change: Mapping[str, Any]) -> str:
    """Return `change`, which `sheet` holds, as clauses that semicolons separate."""
    return "; ".join(filter(None, iter_change_texts(narrator, sheet, change))) or "no change"


def describe_option(narrator: Narrator, sheet: AbilitySheet, option: OptionSheet) -> str:
    """Return the text of `option`, or an empty one if the creature cannot take it."""
    if option.up_to == 0:
        return ""
    remarks = [f"can be taken up to {format_frequency(option.up_to or 1)}"] * (
        (option.up_to or 1) > 1
    )
    remarks += ["combines with other options"] * option.combines
    text = describe_change(narrator, sheet, substitute_symbol(option.change, "N", "1"))
    return join_parts(text, f"({'; '.join(remarks)})" * bool(remarks))
