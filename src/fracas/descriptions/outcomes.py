"""Describes what an ability does to each target, apart from its damage and its steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from fracas.descriptions.ability_filters import describe_filter
from fracas.descriptions.effects import EffectDescriber, describe_duration
from fracas.descriptions.formula_terms import get_constant, simplify_formula
from fracas.descriptions.grammar import (
    IT,
    TARGET,
    Clause,
    Noun,
    add_article,
    format_frequency,
    join_clauses,
    join_parts,
    join_words,
)
from fracas.descriptions.narrator import RELATION_NOUNS, Narrator
from fracas.descriptions.positioning import iter_position_clauses, iter_summon_phrases
from fracas.descriptions.predicates import describe_predicates
from fracas.descriptions.quantities import (
    ROUNDING_SUFFIX,
    describe_amount,
    describe_counted_unit,
    describe_distance,
    describe_number,
    describe_quantity,
    join_terms,
    list_terms,
)
from fracas.engine.creature_operations import ANY_HARM
from fracas.engine.formula import MAX_FORMULA_VALUE, Formula
from fracas.engine.pools import Pool, PoolMaximumProperty
from fracas.engine.variables import PropertyVariable
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.fields import normalize_keyword

REROLL_SUFFIXES = {
    "new": "",
    "higher": ", keeping the higher result",
    "lower": ", keeping the lower result",
}
MIN_UNLIMITED_REPEAT_COUNT = 100
RECAST_TARGETS = {"another": "another target", "random": "a random creature"}
# What `cancel` prevents, by a word in the name of the event.
CANCELLED_NOUNS = {
    "use": "the ability",
    "effect": "the effect",
    "attack": "the attack",
    "hit": "the attack",
    "save": "the save",
}


def describe_pool_amount(narrator: Narrator, pool: Pool, amount: Formula, owner: str) -> str:
    singular, plural = narrator.get_pool_units(pool.name)
    amount = simplify_formula(amount)
    maximum = amount.creature_property if isinstance(amount, PropertyVariable) else None
    is_maximum = isinstance(maximum, PoolMaximumProperty) and maximum.pool.name == pool.name
    if get_constant(amount) == MAX_FORMULA_VALUE or (is_maximum and pool.name != "hp"):
        return f"all {owner} {plural}"
    return describe_quantity(narrator, amount, plural, singular)


def iter_pool_phrases(narrator: Narrator, sheet: AbilitySheet) -> Iterator[str]:
    for field_name in ("set", "lose", "gain", "maximize"):
        for pool, amount in getattr(sheet, field_name).items():
            if field_name == "gain" and (listener := narrator.find_signal_listener(pool.name)):
                yield f"triggers {listener.name}"
            elif field_name == "set" and narrator.is_die_size_pool(pool.name):
                die = f"d{describe_number(narrator, amount)}"
                yield f"has a {die} as <its> {narrator.format_name(pool.name)}"
            if narrator.is_hidden_pool(pool.name) or (
                field_name != "set" and get_constant(amount) == 0
            ):
                continue
            text = describe_pool_amount(narrator, pool, amount, "<its>")
            if field_name == "maximize":
                yield f"turns {text} to the highest face"
            elif (field_name, pool.name, get_constant(amount)) == ("set", "hp", 0):
                yield "drops to 0 HP"
            elif field_name == "lose" or (field_name == "set" and get_constant(amount) == 0):
                units = narrator.get_pool_units(pool.name)[1]
                yield f"loses {text if field_name == 'lose' else f'all <its> {units}'}"
            else:
                verb = "is brought to" if pool.name == "hp" else "now has"
                verb = "gains" if field_name == "gain" else verb
                remarks = ["even above the maximum"] * sheet.exceeds_max
                remarks += ["lost if unspent when the fight ends"] * sheet.expires
                if text.startswith("all "):
                    is_rolled = pool.name in narrator.pools and narrator.pools[pool.name].die
                    verb = "rolls" if is_rolled else "regains"
                yield join_parts(verb, text, f"({'; '.join(remarks)})" * bool(remarks))


def describe_change(narrator: Narrator, noun: str, formula: Formula) -> Clause:
    """Return the clause for a number, called `noun`, that becomes `formula`."""
    terms = list_terms(narrator, formula)
    other_terms = [term for term in terms if term.format_text() != noun or term.sign < 0]
    if len(other_terms) == len(terms) - 1 and other_terms:
        sign = other_terms[0].sign
        amount = join_terms([replace(term, sign=term.sign * sign) for term in other_terms])
        return Clause(narrator.user, f"{'increases' if sign > 0 else 'reduces'} {noun} by {amount}")
    text = join_terms(terms)
    verbs = {f"half {noun}": "halves", f"twice {noun}": "doubles"}
    if verb := verbs.get(text.removesuffix(ROUNDING_SUFFIX)):
        return Clause(narrator.user, f"{verb} {text.partition(' ')[2]}")
    return Clause(narrator.user, f"changes {noun} to {text}")


def iter_event_clauses(narrator: Narrator, sheet: AbilitySheet, target: Noun) -> Iterator[Clause]:
    amount_noun = describe_amount(narrator)
    nouns = {
        next((noun for word, noun in CANCELLED_NOUNS.items() if word in name), amount_noun)
        for name in narrator.event_names
    }
    event_noun = nouns.pop() if len(nouns) == 1 else "it"
    if sheet.redirect:
        yield Clause(target, f"takes {event_noun} instead")
    suffix = REROLL_SUFFIXES[sheet.reroll or "new"]
    if sheet.reroll_dice:
        dice = describe_quantity(narrator, sheet.reroll_dice, "dice", "die")
        yield Clause(narrator.user, f"rerolls {dice}{suffix}")
    elif sheet.reroll:
        is_roll = event_noun in ("the attack", "the save", "it")
        phrase = f"rerolls {event_noun}" if is_roll else "forces a reroll"
        yield Clause(narrator.user, phrase + suffix)
    if sheet.set_die:
        clause = describe_change(narrator, narrator.phrasebook.variable_nouns["die"], sheet.set_die)
        maximum = narrator.phrasebook.variable_nouns["sides"]
        yield replace(clause, phrase=clause.phrase.replace(maximum, "its maximum"))
    if sheet.set_amount:
        yield describe_change(narrator, amount_noun, sheet.set_amount)
    if sheet.set_outcome:
        yield Clause(narrator.user, f"turns the roll into {add_article(sheet.set_outcome)}")
    if sheet.cancel:
        yield Clause(narrator.user, f"negates {event_noun}")


def describe_grant(narrator: Narrator, sheet: AbilitySheet) -> str:
    if sheet.grants is None:
        text, preposition = "makes a free attack", "against"
    else:
        abilities = describe_filter(narrator, sheet.grants)
        is_attack = abilities.endswith(("attack", "weapon")) and " or " not in abilities
        text, preposition = f"uses {abilities} for free", "on"
        if is_attack:
            attack = abilities.partition(" ")[2].removesuffix("attack").strip()
            text, preposition = join_parts("makes a free", attack, "attack"), "against"
    victim = f"{preposition} {narrator.get_noun(sheet.against).text}" if sheet.against else ""
    victim = "on one of its allies, as the user chooses" if sheet.compelled else victim
    return join_parts(text, victim, "(ignoring its costs and limits)" * sheet.ignores_limits)


def iter_instant_clauses(narrator: Narrator, sheet: AbilitySheet, target: Noun) -> Iterator[Clause]:
    if sheet.move:
        # The event's result comes before the movement that follows from it.
        yield from iter_event_clauses(narrator, sheet, target)
    if sheet.heal:
        yield Clause(target, f"regains {describe_quantity(narrator, sheet.heal, 'HP')}")
    if sheet.temp_hp:
        yield Clause(target, f"gains {describe_quantity(narrator, sheet.temp_hp, 'temporary HP')}")
    if sheet.cures == (ANY_HARM,):
        yield Clause(target, "is cured of one harmful effect")
    elif sheet.cures:
        names = join_words(map(narrator.format_name, sheet.cures), "or")
        if all(map(narrator.is_adjective, sheet.cures)):
            yield Clause(target, f"is no longer {names}")
        elif set(sheet.cures) <= narrator.effect_groups:
            yield Clause(target, f"loses <its> {names}")
        else:
            yield Clause(target, f"loses {join_words(map(narrator.format_name, sheet.cures))}")
    yield from (Clause(target, phrase) for phrase in iter_pool_phrases(narrator, sheet))
    for verb, distance in (("pushed", sheet.push), ("pulled", sheet.pull)):
        if distance:
            yield Clause(target, f"is {verb} {describe_distance(narrator, distance)}")
    yield from iter_position_clauses(narrator, sheet, target)
    if sheet.recast:
        victim = RECAST_TARGETS.get(sheet.recast) or target.format_object(narrator.user)
        yield Clause(narrator.user, f"casts the spell again for free on {victim}")
    if sheet.grants or sheet.grants_attack:
        yield Clause(target, describe_grant(narrator, sheet))
    yield from narrator.phrasebook.list_outcome_clauses(narrator, sheet, target)
    if not sheet.move:
        yield from iter_event_clauses(narrator, sheet, target)


def iter_user_clauses(narrator: Narrator, sheet: AbilitySheet) -> Iterator[Clause]:
    if sheet.teleport:
        yield Clause(narrator.user, f"teleports up to {narrator.format_distance(sheet.teleport)}")
    yield from (Clause(narrator.user, phrase) for phrase in iter_summon_phrases(narrator, sheet))


def list_passive_sentences(narrator: Narrator, sheet: AbilitySheet) -> list[str]:
    """Return a sentence for each effect of `sheet`, which its user always has."""
    sentences = []
    for effect in sheet.effect:
        describer = EffectDescriber(narrator, effect, narrator.user)
        if len(sheet.effect) > 1:
            describer.generalize_die_size()
        clauses, lead = describer.list_clauses(), ""
        if len(clauses) > 1:
            # A condition after several clauses would seem to belong only to the last.
            lead, describer.conjuncts = describer.describe_tests(), []
            clauses = describer.list_clauses()
        if not (clauses or describer.is_never_active()):
            state_phrase = narrator.format_state_phrase(describer.get_keyword())
            clauses = [Clause(narrator.user, state_phrase).append_text(describer.describe_tests())]
        sentences += [", ".join(filter(None, [lead, join_clauses(clauses)]))]
        sentences += describer.iter_remarks()
    return list(dict.fromkeys(filter(None, sentences)))


def list_lasting_clauses(narrator: Narrator, sheet: AbilitySheet, target: Noun) -> list[Clause]:
    """Return the conditions and effects that `sheet` leaves on `target`, with their duration."""
    states = list(sheet.condition)
    clauses: list[Clause] = []
    for effect in sheet.effect:
        describer = EffectDescriber(narrator, effect, target)
        if describer.is_never_active():
            continue
        effect_clauses, keyword = describer.list_clauses(), describer.get_keyword()
        # The name of the ability refers to its effect without an introduction.
        is_implied = "always" in sheet.when or (
            keyword == normalize_keyword(sheet.name) and not narrator.is_adjective(keyword)
        )
        if not effect_clauses or (keyword in narrator.tested_states and not is_implied):
            states.append(keyword)
        clauses += effect_clauses
    phrases = [
        f"becomes {narrator.user.possessive} {narrator.format_name(state)}"
        if state.endswith(RELATION_NOUNS) and target != narrator.user
        else f"{'is' if narrator.is_adjective(state) else 'gains'} {narrator.format_name(state)}"
        for state in dict.fromkeys(states)
    ]
    clauses[:0] = [Clause(target, phrase) for phrase in phrases]
    if not clauses:
        return []
    duration = describe_duration(narrator, sheet.until, target, sheet.dc)
    if sheet.ends_on:
        bearer = Noun(target.pronoun, target.is_plural) if narrator.user != IT else target
        endings = [Clause(bearer, narrator.get_event_phrase(name)) for name in sheet.ends_on]
        duration = join_parts(duration and f"{duration} or", "until", join_clauses(endings, "or"))
    has_condition = any(word in clauses[-1].phrase for word in (" if ", " while "))
    if has_condition and duration and not duration.startswith("("):
        clauses[-1] = replace(clauses[-1], phrase=f"{clauses[-1].phrase},")
    return [*clauses[:-1], clauses[-1].append_text(duration)]


def iter_effect_remarks(narrator: Narrator, sheet: AbilitySheet, target: Noun) -> Iterator[str]:
    describers = (EffectDescriber(narrator, effect, target) for effect in sheet.effect)
    yield from dict.fromkeys(text for describer in describers for text in describer.iter_remarks())
    if sheet.ends_with:
        parent_name = narrator.format_name(sheet.ends_with)
        yield f"any other condition or effect from this needs {parent_name}, and ends with it"
    for predicate, phrase in (
        (sheet.save_advantage_if, "has advantage"),
        (sheet.save_disadvantage_if, "has disadvantage"),
        (sheet.save_fails_if, "fails"),
    ):
        if predicate is not None and get_constant(predicate) != 0:
            condition = describe_predicates(narrator.copy_with(target=TARGET), [predicate])
            yield join_parts("the save", phrase, f"if {condition}" * bool(condition)).replace(
                f"the save fails if the target is {narrator.user.text}",
                join_clauses([Clause(narrator.user, "fails the save")]),
            )
    if sheet.spares and get_constant(sheet.spares) != 0:
        spared = describe_quantity(narrator, sheet.spares, "targets", "target")
        if get_constant(sheet.spares) == MAX_FORMULA_VALUE:
            spared = "any of the targets"
        yield f"{narrator.user.text} may spare {spared}"
    if sheet.hp_budget:
        yield f"it affects creatures with {sheet.hp_budget.text} HP in total, the weakest first"
    if sheet.target_limit:
        limit = describe_quantity(narrator, sheet.target_limit, "targets", "target")
        yield f"this affects at most {limit}"
    if sheet.ignores_obstacles:
        yield "this ignores walls and cover"


def describe_temporary_effects(narrator: Narrator, sheet: AbilitySheet, lead: str) -> str:
    """Return `lead` and the effects under `during`, or an empty text if there are none."""
    clauses = [
        clause
        for effect in sheet.during
        for clause in EffectDescriber(narrator, effect, narrator.user).list_clauses()
    ]
    return lead + join_clauses(clauses) if clauses else ""


def describe_repetition(narrator: Narrator, count: Formula) -> str:
    constant = get_constant(simplify_formula(count))
    if constant is not None and constant >= MIN_UNLIMITED_REPEAT_COUNT:
        return "repeatedly"
    if constant is not None:
        return format_frequency(constant) if constant != 1 else ""
    if unit := describe_counted_unit(narrator, count):
        return f"once per {unit}"
    terms = list_terms(narrator, count)
    if len(terms) == 1 and not terms[0].qualifier:
        return f"{terms[0].number} times"
    return f"a number of times equal to {describe_number(narrator, count)}"
