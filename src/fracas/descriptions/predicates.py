"""Describes a test as clauses, such as "the target is Bloodied and has no Wounds"."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from fracas.descriptions.ability_filters import describe_filter, format_option
from fracas.descriptions.formula_terms import (
    extract_conjuncts,
    get_constant,
    get_property_name,
    has_only_operands_of_type,
    iter_operands,
    list_conjuncts,
    simplify_formula,
)
from fracas.descriptions.grammar import (
    Clause,
    Noun,
    add_article,
    join_clauses,
    join_parts,
    join_words,
    negate_phrase,
    pluralize_noun,
)
from fracas.descriptions.narrator import COUNTED_NOUN, RELATION_NOUNS, Narrator
from fracas.descriptions.quantities import describe_number
from fracas.engine import formula as nodes
from fracas.engine.companions import CommandableSummonTest
from fracas.engine.context import ROLE_ATTACKER, ROLE_COUNTED, ROLE_DEFENDER, ROLE_OTHER, ROLE_SELF
from fracas.engine.formula import BinaryOperation, Constant, Formula, Negation
from fracas.engine.movement_events import MODE_FORCED, MOVE_MODES
from fracas.engine.movement_variables import RangeEntryTest
from fracas.engine.pools import Pool, PoolMaximumProperty
from fracas.engine.variables import (
    AbilityKeywordTest,
    ContextVariable,
    CreatureCount,
    DistanceVariable,
    EventTopicTest,
    IdentityTest,
    PropertyVariable,
    StateTest,
)
from fracas.sheets.formula_names import SIZE_NAMES
from fracas.sheets.formula_parser import iter_signed_terms

# For each comparison: its words, its negation, and its equivalent with the operands swapped.
COMPARISONS = {
    nodes.EQUAL: ("exactly", nodes.NOT_EQUAL, nodes.EQUAL),
    nodes.NOT_EQUAL: ("other than", nodes.EQUAL, nodes.NOT_EQUAL),
    nodes.LESS: ("less than", nodes.GREATER_OR_EQUAL, nodes.GREATER),
    nodes.LESS_OR_EQUAL: ("at most", nodes.GREATER, nodes.GREATER_OR_EQUAL),
    nodes.GREATER: ("more than", nodes.LESS_OR_EQUAL, nodes.LESS),
    nodes.GREATER_OR_EQUAL: ("at least", nodes.LESS, nodes.LESS_OR_EQUAL),
}
LETHAL_DAMAGE_PREFIX = "it would drop"
SIZE_COMPARISONS = {
    nodes.EQUAL: ("is {}", "is the same size as {}"),
    nodes.NOT_EQUAL: ("is not {}", "is not the same size as {}"),
    nodes.LESS: ("is smaller than {}", "is smaller than {}"),
    nodes.LESS_OR_EQUAL: ("is {} or smaller", "is no larger than {}"),
    nodes.GREATER: ("is larger than {}", "is larger than {}"),
    nodes.GREATER_OR_EQUAL: ("is {} or larger", "is no smaller than {}"),
}


def is_predicate(narrator: Narrator, formula: Formula) -> bool:
    formula = simplify_formula(formula)
    if isinstance(formula, BinaryOperation):
        return formula.operator >= nodes.EQUAL
    if isinstance(formula, PropertyVariable):
        return formula.creature_property.name in narrator.phrasebook.property_phrases
    if isinstance(formula, ContextVariable):
        return formula.name in narrator.phrasebook.variable_clauses
    return type(formula) in TEST_DESCRIBERS and not isinstance(formula, Constant)


def describe_predicates(narrator: Narrator, predicates: Sequence[Formula | None]) -> str:
    """Return the conjunction of `predicates`, or an empty text if it always holds."""
    return join_clauses(list_clauses(narrator, list_conjuncts(*predicates)))


def list_clauses(narrator: Narrator, conjuncts: list[Formula]) -> list[Clause]:
    conjuncts = list(conjuncts)
    ability_filter = extract_conjuncts(conjuncts, AbilityKeywordTest)
    topic_test = extract_conjuncts(conjuncts, EventTopicTest)
    clauses = [describe_predicate_node(narrator, conjunct, False) for conjunct in conjuncts]
    if any(clause.phrase.startswith(LETHAL_DAMAGE_PREFIX) for clause in clauses):
        clauses = [clause for clause in clauses if clause.phrase != "has at least 1 HP"]
    # A disjunction is read last, so that its scope is clear.
    clauses.sort(key=lambda clause: clause.phrase.startswith("either ") or "(or " in clause.phrase)
    if topic_test is not None:
        clauses.insert(0, describe_predicate_node(narrator, topic_test, False))
    if ability_filter is None:
        return clauses
    return [describe_keyword_test(narrator, ability_filter, False), *clauses]


def create_clause(subject: Noun, phrase: str, is_negated: bool) -> Clause:
    return Clause(subject, negate_phrase(phrase) if is_negated else phrase)


def describe_predicate_node(narrator: Narrator, formula: Formula, is_negated: bool) -> Clause:
    formula = simplify_formula(formula)
    if has_only_operands_of_type(formula, AbilityKeywordTest):
        return describe_keyword_test(narrator, formula, is_negated)
    if isinstance(formula, Constant) or is_predicate(narrator, formula):
        return TEST_DESCRIBERS[type(formula)](narrator, formula, is_negated)
    operator = nodes.EQUAL if is_negated else nodes.GREATER
    return describe_comparison(narrator, operator, formula, Constant(0))


def describe_keyword_test(narrator: Narrator, formula: Formula, is_negated: bool) -> Clause:
    if isinstance(formula, Negation):
        return describe_keyword_test(narrator, simplify_formula(formula.operand), not is_negated)
    if option := format_option(narrator, formula):
        return create_clause(narrator.user, f"takes {option}", is_negated)
    noun = "attack" if narrator.event_names in (("hit",), ("attack roll",)) else "ability"
    text = describe_filter(narrator, formula, default_noun=noun)
    return Clause(None, f"it is {'not ' * is_negated}{text}")


def describe_operation(narrator: Narrator, operation: BinaryOperation, is_negated: bool) -> Clause:
    operator = operation.operator
    if operator in COMPARISONS:
        operator = COMPARISONS[operator][1] if is_negated else operator
        left, right = simplify_formula(operation.left), simplify_formula(operation.right)
        if isinstance(left, Constant):
            return describe_comparison(narrator, COMPARISONS[operator][2], right, left)
        return describe_comparison(narrator, operator, left, right)
    conjunction = "and" if (operator == nodes.AND) != is_negated else "or"
    operands = list(iter_operands(operation, operator))
    clauses = [describe_predicate_node(narrator, operand, is_negated) for operand in operands]
    if len(clauses) == 2 and conjunction == "or" and clauses[0].subject:
        is_compound = getattr(operands[1], "operator", None) in (nodes.AND, nodes.OR)
        if is_compound:
            return clauses[0].append_text(f"(or {join_clauses(clauses[1:])})")
    for prefix, word in (("it involves ", conjunction), ("it does not involve ", "or")):
        is_uniform = all(clause.phrase.startswith(prefix) for clause in clauses)
        if is_uniform and (word == conjunction) == (prefix == "it involves "):
            topics = (clause.phrase.removeprefix(prefix) for clause in clauses)
            return Clause(None, prefix + join_words(topics, word))
    subjects = {clause.subject for clause in clauses}
    if len(subjects) == 1 and all(clause.phrase.startswith("is ") for clause in clauses):
        complements = [clause.phrase.removeprefix("is ") for clause in clauses]
        if conjunction == "and" or not any(text.startswith("not ") for text in complements):
            return Clause(clauses[0].subject, f"is {join_words(complements, conjunction)}")
    prefix = "either " if conjunction == "or" and len(subjects) > 1 else ""
    return Clause(None, prefix + join_clauses(clauses, conjunction))


def describe_bound(operator: int, count: int, singular: str, plural: str) -> str:
    """Return a phrase such as "at least 2 Wounds" or "no Wounds"."""
    if (operator, count) in ((nodes.EQUAL, 0), (nodes.LESS_OR_EQUAL, 0), (nodes.LESS, 1)):
        return f"{'0' if plural == 'HP' else 'no'} {plural}"
    if (operator, count) in ((nodes.GREATER, 0), (nodes.NOT_EQUAL, 0)):
        operator, count = nodes.GREATER_OR_EQUAL, 1
    words = (
        "fewer than" if operator == nodes.LESS and singular != plural else COMPARISONS[operator][0]
    )
    return f"{words} {count} {singular if count == 1 else plural}"


def describe_comparison(narrator: Narrator, operator: int, left: Formula, right: Formula) -> Clause:
    constant, words = get_constant(right), COMPARISONS[operator][0]
    summands = list(iter_signed_terms(left))
    variables = [pair for pair in summands if get_constant(pair[1]) is None]
    if constant is not None and len(summands) > 1 and [sign for sign, _ in variables] == [1]:
        constant -= sum(sign * (get_constant(summand) or 0) for sign, summand in summands)
        left, right = simplify_formula(variables[0][1]), Constant(constant)
    variable_names = [(sign, getattr(node, "name", "")) for sign, node in summands]
    if variable_names == [(1, "amount"), (-1, "margin")]:
        return Clause(None, f"the DC is {words} {describe_number(narrator, right)}")
    if getattr(right, "name", "") == "sides" and operator in (nodes.EQUAL, nodes.LESS):
        die = Noun(describe_number(narrator, left))
        return create_clause(die, "shows its highest face", operator == nodes.LESS)
    pool_terms = list(iter_operands(right, nodes.ADD))
    if (getattr(left, "name", ""), operator) == ("amount", nodes.GREATER_OR_EQUAL) and [
        get_property_name(term) for term in pool_terms
    ] == ["hp", "temp hp"]:
        victim = narrator.get_noun(getattr(pool_terms[0], "role", ROLE_SELF))
        return Clause(None, f"{LETHAL_DAMAGE_PREFIX} {victim.text} to 0 HP")
    if isinstance(left, PropertyVariable):
        if clause := describe_property_comparison(narrator, operator, left, right):
            return clause
    elif isinstance(left, DistanceVariable) and constant is not None:
        first, second = sorted((left.role, left.other_role), key=lambda role: role == ROLE_SELF)
        if second == ROLE_COUNTED:
            first, second = second, first
        phrase = describe_proximity(narrator, operator, constant, narrator.get_noun(second).text)
        return Clause(narrator.get_noun(first), phrase)
    elif isinstance(left, CreatureCount) and constant is not None:
        singular, plural = (
            describe_counted_creatures(narrator, left, is_plural) for is_plural in (False, True)
        )
        bound = describe_bound(operator, constant, singular, plural)
        if singular.endswith(suffix := f" of {narrator.user.possessive} own"):
            return Clause(narrator.user, f"has {bound.removesuffix(suffix)}")
        if bound == f"at least 1 {singular}" and re.match("creature that is [a-z]", singular):
            creature = singular.removeprefix("creature that is ")
            subject = Noun(creature, is_plural=creature == "you")
            return Clause(subject, "is in the fight")
        if bound == f"at least 1 {singular}":
            return Clause(None, f"there is {add_article(singular)}")
        return Clause(None, f"there {'is' if bound.endswith(singular) else 'are'} {bound}")
    elif isinstance(left, ContextVariable) and left.name == "margin" and (constant or 0) < 0:
        shortfalls = {nodes.LESS_OR_EQUAL: "at least", nodes.GREATER: "less than"}
        if constant is not None and operator in shortfalls:
            return Clause(None, f"the roll falls short by {shortfalls[operator]} {-constant}")
    elif isinstance(left, ContextVariable) and left.name == "round" and constant is not None:
        suffixes = {nodes.LESS_OR_EQUAL: " or earlier", nodes.GREATER_OR_EQUAL: " or later"}
        if operator in (nodes.EQUAL, *suffixes):
            return Clause(None, f"it is round {constant}{suffixes.get(operator, '')}")
    words = {nodes.EQUAL: "", nodes.NOT_EQUAL: "not"}.get(operator, words)
    texts = (describe_number(narrator, left), "is", words, describe_number(narrator, right))
    return Clause(None, join_parts(*texts))


def describe_proximity(narrator: Narrator, operator: int, distance: int, origin: str) -> str:
    distance_text, origin = narrator.format_distance(distance), re.sub("^they$", "them", origin)
    if operator == nodes.LESS_OR_EQUAL:
        return f"is within {distance_text} of {origin}"
    return f"is {COMPARISONS[operator][0]} {distance_text} from {origin}"


def describe_property_comparison(
    narrator: Narrator, operator: int, left: PropertyVariable, right: Formula
) -> Clause | None:
    noun, name = narrator.get_noun(left.role), left.creature_property.name
    constant = get_constant(right)
    other_property = right.creature_property if isinstance(right, PropertyVariable) else None
    if constant is not None:
        if narrator.is_hidden_pool(name) and left.role == ROLE_SELF:
            if clause := narrator.describe_counter_test(name, operator, constant):
                return clause
        elif phrase := narrator.phrasebook.format_comparison(narrator, left, operator, constant):
            return Clause(noun, phrase)
    if name == "size" and constant is not None and 0 <= constant < len(SIZE_NAMES):
        return Clause(noun, SIZE_COMPARISONS[operator][0].format(SIZE_NAMES[constant].title()))
    if isinstance(right, PropertyVariable) and name == right.creature_property.name == "size":
        other_text = narrator.get_noun(right.role).text
        return Clause(noun, SIZE_COMPARISONS[operator][1].format(other_text))
    if name in ("distance moved", "distance closed") and constant is not None:
        mover = noun if name == "distance moved" else narrator.user
        direction = "" if name == "distance moved" else f"toward {noun.text}"
        motion = f"has moved {COMPARISONS[operator][0]} {narrator.format_distance(constant)}"
        if constant == 0 and operator in (nodes.EQUAL, nodes.GREATER):
            motion = "has moved" if operator == nodes.GREATER else "has not moved"
        return Clause(mover, join_parts(motion, direction, "this turn"))
    if name == "distance" and constant is not None:
        return Clause(noun, describe_proximity(narrator, operator, constant, narrator.user.text))
    if not (isinstance(left.creature_property, Pool) or name in narrator.phrasebook.pool_units):
        return None
    singular, plural = narrator.get_pool_units(name)
    if constant is not None:
        return Clause(noun, f"has {describe_bound(operator, constant, singular, plural)}")
    is_own_maximum = (
        isinstance(other_property, PoolMaximumProperty)
        and other_property.pool.name == name
        and getattr(right, "role", None) == left.role
    )
    if is_own_maximum and operator != nodes.LESS_OR_EQUAL:
        positions = {nodes.GREATER: "above", nodes.LESS: "below", nodes.NOT_EQUAL: "below"}
        return Clause(noun, f"is {positions.get(operator, 'at')} maximum {plural}")
    return None


def describe_counted_creatures(narrator: Narrator, count: CreatureCount, is_plural: bool) -> str:
    return describe_creatures(narrator, list_conjuncts(count.predicate), COUNTED_NOUN, is_plural)


def describe_creatures(
    narrator: Narrator,
    conjuncts: list[Formula],
    tested_noun: Noun,
    is_plural: bool,
    head: str = "creature",
) -> str:
    """Return a phrase such as "Prone enemy within 2 spaces", from tests on `tested_noun`."""
    adjectives, locations, relatives = (list[str]() for _ in range(3))
    conditions: list[Clause] = []
    for clause in list_clauses(narrator, conjuncts):
        complement = clause.phrase.removeprefix("is ")
        if clause.subject is not tested_noun:
            conditions.append(clause)
        elif clause.phrase == f"is not {narrator.user.text}" or (
            head == "ally" and clause.phrase == "is an ally"
        ):
            adjectives.insert(0, "other")
        elif complement == f"{narrator.user.possessive} summoned creature":
            adjectives.append("summoned")
            locations.append(f"of {narrator.user.possessive} own")
        elif (match := re.fullmatch(r"is an? (\w+)", clause.phrase)) and head == "creature":
            head = match[1]
        elif re.fullmatch(r"is (?!you$|it$)\w+", clause.phrase):
            adjectives.append(complement)
        elif re.match(r"is (within|in|above|at|below|behind|still) ", clause.phrase):
            locations.append(complement)
        elif re.fullmatch(r"is not (you|it|(the|that) \w+)", clause.phrase):
            locations.append(f"other than {complement.removeprefix('not ')}")
        elif is_plural and (match := re.fullmatch(r"is an? (\w+)", clause.phrase)):
            relatives.append(f"are {pluralize_noun(match[1])}")
        else:
            relatives.append(Noun("that", is_plural).conjugate_phrase(clause.phrase))
    return join_parts(
        *dict.fromkeys(adjectives),
        pluralize_noun(head) if is_plural else head,
        join_words(locations),
        f"that {join_words(relatives)}" if relatives else "",
        f"(if {join_clauses(conditions)})" if conditions else "",
    )


def describe_state_test(narrator: Narrator, test: StateTest, is_negated: bool) -> Clause:
    phrase, name = narrator.format_state_phrase(test.state), narrator.format_name(test.state)
    if test.is_own and test.state.endswith("ed"):
        phrase = f"is {name} by {narrator.user.text}"
    elif test.is_own and not narrator.is_adjective(test.state):
        verb = "is" if test.state.endswith(RELATION_NOUNS) else "has"
        phrase = f"{verb} {narrator.user.possessive} {name}"
    return create_clause(narrator.get_noun(test.role), phrase, is_negated)


def describe_property_test(narrator: Narrator, test: PropertyVariable, is_negated: bool) -> Clause:
    template = narrator.phrasebook.property_phrases[test.creature_property.name]
    phrase = template.format(user=narrator.user.text, users=narrator.user.possessive)
    noun = narrator.get_noun(test.role)
    if test.creature_property.name == "acting" and test.role != ROLE_COUNTED:
        return Clause(None, f"it is {'not ' * is_negated}{noun.format_attribute('turn')}")
    return create_clause(noun, phrase, is_negated)


def describe_identity_test(narrator: Narrator, test: IdentityTest, is_negated: bool) -> Clause:
    role, other_role = test.role, test.other_role
    if other_role == ROLE_SELF and role in (ROLE_ATTACKER, ROLE_DEFENDER, ROLE_OTHER):
        role, other_role = other_role, role
    phrase = f"is {narrator.get_noun(other_role).text}"
    return create_clause(narrator.get_noun(role), phrase, is_negated)


def format_topic(narrator: Narrator, topic: str) -> str:
    """Return the damage type, stat, pool or effect that `about` names."""
    if topic in MOVE_MODES:
        return "forced movement" if topic == MODE_FORCED else add_article(topic)
    if topic in narrator.vocabulary.stats:
        return narrator.phrasebook.format_stat_name(topic)
    if topic in narrator.pools or topic in narrator.phrasebook.pool_units:
        return narrator.get_pool_units(topic)[1]
    return narrator.format_name(topic) if topic in narrator.vocabulary.states else topic


def describe_topic_test(narrator: Narrator, test: EventTopicTest, is_negated: bool) -> Clause:
    is_damage = test.topic in narrator.vocabulary.damage_types
    topic = format_topic(narrator, test.topic) + " damage" * is_damage
    return Clause(None, f"it {'does not involve' if is_negated else 'involves'} {topic}")


TEST_DESCRIBERS: dict[type[Formula], Callable[[Narrator, Any, bool], Clause]] = {
    Constant: lambda _, constant, is_negated: Clause(
        None, "always" if bool(constant.value) != is_negated else "never"
    ),
    Negation: lambda narrator, test, is_negated: describe_predicate_node(
        narrator, test.operand, not is_negated
    ),
    BinaryOperation: describe_operation,
    PropertyVariable: describe_property_test,
    ContextVariable: lambda narrator, variable, is_negated: Clause(
        None, narrator.phrasebook.variable_clauses[variable.name][is_negated]
    ),
    StateTest: describe_state_test,
    IdentityTest: describe_identity_test,
    AbilityKeywordTest: describe_keyword_test,
    EventTopicTest: describe_topic_test,
    CommandableSummonTest: lambda narrator, _, is_negated: create_clause(
        narrator.get_noun(ROLE_SELF), "is in command of a summoned creature", is_negated
    ),
    RangeEntryTest: lambda _, __, is_negated: Clause(
        None, f"the move {'does not start' if is_negated else 'starts'} out of range"
    ),
}
