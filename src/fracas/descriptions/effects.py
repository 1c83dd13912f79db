"""Describes what an effect does to its bearer, and how long it lasts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from fracas.descriptions.ability_filters import describe_filter
from fracas.descriptions.formula_terms import (
    extract_conjuncts,
    get_constant,
    get_property_name,
    list_conjuncts,
    match_comparison,
)
from fracas.descriptions.grammar import (
    IT,
    TARGET,
    Clause,
    Noun,
    add_article,
    format_count,
    format_frequency,
    insert_pronoun_placeholders,
    join_clauses,
    join_parts,
    join_words,
    pluralize_noun,
)
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.predicates import describe_predicates
from fracas.descriptions.quantities import (
    describe_number,
    describe_quantity,
    join_terms,
    join_terms_with_unit,
    list_terms,
)
from fracas.descriptions.targets import reads_other_party
from fracas.descriptions.unlisted_fields import list_unlisted_field_texts
from fracas.engine import effect as engine_effect
from fracas.engine import formula as nodes
from fracas.engine.effect import Duration
from fracas.engine.variables import AbilityKeywordTest
from fracas.sheets.effect import ROLL_MASKS, EffectSheet
from fracas.sheets.fields import normalize_keyword

# A change of speed that leaves no creature any.
STOPPING_SPEED = -100
DESCRIBED_EFFECT_FIELDS = frozenset(
    {
        *("name", "add", "advantage", "disadvantage", "once", "stacks", "only_with_user"),
        *("defense", "speed", "initiative", "actions", "extra_attacks", "attacks", "abilities"),
        *("resist", "immune", "vulnerable", "damage_each_round", "type", "heal_each_round"),
        *("adjust", "predicate", "within", "group", "unique", "on_end", "on_expiry"),
        *("speed_multiplier", "fly", "size", "ends_with", "forbids", "one_weapon", "hidden"),
    }
)
ROLL_NAMES = {mask: name for name, mask in ROLL_MASKS.items()}
DURATION_PHRASES = {
    engine_effect.UNTIL_REMOVED: "",
    engine_effect.UNTIL_CURRENT_TURN_END: "until the end of the turn",
    engine_effect.UNTIL_ROUND_END: "until the end of the round",
    engine_effect.UNTIL_FIGHT_END: "until the end of the fight",
    engine_effect.UNTIL_SAVED: "(save ends)",
}
# As in "on attacks with melee attacks".
REPEATED_ATTACK_PATTERN = re.compile(r"(?<=on |to )attacks with ((?:[\w-]+ ){1,3}attacks)")
ROUNDS_PER_MINUTE = 10


def describe_duration(narrator: Narrator, duration: Duration | None, bearer: Noun, dc: int) -> str:
    if duration is None or duration.until in DURATION_PHRASES:
        return DURATION_PHRASES[duration.until] if duration else ""
    if duration.rounds and duration.until == engine_effect.UNTIL_TURN_END:
        return f"for {format_count(duration.rounds, 'turn')}"
    if duration.rounds:
        minute_count, remainder = divmod(duration.rounds, ROUNDS_PER_MINUTE)
        count, unit = (duration.rounds, "round") if remainder else (minute_count, "minute")
        return f"for {format_count(count, unit)}"
    if duration.until == engine_effect.UNTIL_ESCAPED:
        return f"(escape DC {dc})" if dc > 1 else "(escape ends)"
    if duration.until == engine_effect.UNTIL_USER_DOWN:
        return f"until {join_clauses([Clause(narrator.user, 'falls')])}"
    is_ambiguous = narrator.user == IT and bearer != IT
    possessives = {
        engine_effect.ANCHOR_USER: narrator.user.possessive,
        engine_effect.ANCHOR_TARGET: "the target's" if is_ambiguous else bearer.possessive_pronoun,
    }
    possessive = possessives.get(duration.anchor_name) or Noun(duration.anchor_name).possessive
    boundary = "start" if duration.until == engine_effect.UNTIL_TURN_START else "end"
    return f"until the {boundary} of {possessive} next turn"


class EffectDescriber:
    """`narrator` is that of the ability that applies `effect` to `bearer`."""

    def __init__(self, narrator: Narrator, effect: EffectSheet, bearer: Noun) -> None:
        self.effect, self.bearer, self.applier = effect, bearer, narrator.user
        is_own = bearer == narrator.user
        self.narrator = narrator.copy_with(
            user=bearer if is_own else Noun(bearer.pronoun, bearer.is_plural),
            target=find_opponent_noun(effect, is_own),
            source=narrator.user,
            subject=None,
            event_names=(),
            is_in_effect=True,
        )
        self.conjuncts = list_conjuncts(effect.predicate)
        self.ability_filter = extract_conjuncts(self.conjuncts, AbilityKeywordTest)

    def generalize_die_size(self) -> None:
        """If the effect is the case for one size of a pool's die, describe it for any size."""
        for conjunct in list(self.conjuncts):
            match = match_comparison(conjunct, nodes.EQUAL)
            if match and self.narrator.is_die_size_pool(name := get_property_name(match[0])):
                self.conjuncts.remove(conjunct)
                self.narrator = self.narrator.copy_with(variable_die=(match[1], name))

    def is_never_active(self) -> bool:
        return any(get_constant(conjunct) == 0 for conjunct in self.conjuncts)

    def describe_rolls(self, rolls: list[tuple[int, str]]) -> str:
        names = []
        for mask, stat in rolls:
            name = ROLL_NAMES[mask].removesuffix(" against")
            name = join_parts(stat and self.narrator.phrasebook.format_stat_name(stat), name)
            if name in ("damage", "initiative"):
                names.append(f"{name} roll" if self.effect.once else name)
            else:
                names.append(name if self.effect.once else pluralize_noun(name))
        return join_words(names, "or" if self.effect.once else "and")

    def describe_own_rolls(self, rolls: list[tuple[int, str]]) -> str:
        return join_parts("<its> next" * self.effect.once, self.describe_rolls(rolls))

    def describe_rolls_against(self, rolls: list[tuple[int, str]]) -> Noun:
        is_once, bearer = self.effect.once, self.bearer
        text = join_parts("the next" * is_once, self.describe_rolls(rolls), "against", bearer.text)
        return Noun(text, is_plural=not is_once)

    def iter_addition_clauses(self) -> Iterator[Clause]:
        narrator, bearer = self.narrator, self.bearer
        additions = [(roll, list_terms(narrator, dice)) for roll, dice in self.effect.add.items()]
        for (terms, kind), group in groupby(
            additions, key=lambda pair: (pair[1], classify_roll(pair[0]))
        ):
            rolls, is_negative = [roll for roll, _ in group], terms[0].sign < 0
            if is_negative:
                terms = [replace(term, sign=-term.sign) for term in terms]
            if kind == "damage taken":
                unit = "less damage" if is_negative else "extra damage"
                suffix = " from the next hit" * self.effect.once
                yield Clause(bearer, f"takes {join_terms_with_unit(terms, unit)}{suffix}")
            elif kind == "against":
                unit = "penalty" if is_negative else "bonus"
                phrase = f"has {add_article(unit)} of {join_terms(terms)}"
                yield Clause(self.describe_rolls_against(rolls), phrase)
            elif rolls == [(engine_effect.DAMAGE, "")] and terms[0].number:
                unit = "less damage" if is_negative else "extra damage"
                suffix = " on <its> next hit" * self.effect.once
                yield Clause(bearer, f"deals {join_terms_with_unit(terms, unit)}{suffix}")
            else:
                verb, preposition = ("subtracts", "from") if is_negative else ("adds", "to")
                rolls_text = self.describe_own_rolls(rolls)
                yield Clause(bearer, f"{verb} {join_terms(terms)} {preposition} {rolls_text}")

    def iter_advantage_clauses(self) -> Iterator[Clause]:
        for word in ("advantage", "disadvantage"):
            counts = getattr(self.effect, word)
            for (count, kind), group in groupby(
                counts, key=lambda roll: (counts[roll], classify_roll(roll))
            ):
                phrase, rolls = join_parts("has", word, str(count) * (count > 1)), list(group)
                if kind == "own":
                    yield Clause(self.bearer, f"{phrase} on {self.describe_own_rolls(rolls)}")
                else:
                    yield Clause(self.describe_rolls_against(rolls), phrase)

    def describe_types(self, keywords: tuple[str, ...]) -> str:
        vocabulary = self.narrator.vocabulary
        damage_types = [word for word in keywords if word in (*vocabulary.damage_types, "all")]
        states = [self.narrator.format_name(word) for word in keywords if word not in damage_types]
        return join_words([f"{join_words(damage_types)} damage" if damage_types else "", *states])

    def iter_stat_phrases(self) -> Iterator[str]:
        effect, narrator, phrasebook = self.effect, self.narrator, self.narrator.phrasebook
        if effect.defense:
            is_monster = self.bearer == IT or (self.bearer == TARGET and effect.defense < 0)
            yield phrasebook.format_defense_change(effect.defense, is_monster)
        if effect.speed:
            yield (
                "has a speed of 0"
                if effect.speed <= STOPPING_SPEED
                else f"has {effect.speed:+} speed"
            )
        if effect.speed_multiplier > 1:
            yield f"has {format_frequency(effect.speed_multiplier)} <its> speed"
        if effect.fly:
            speed = f"at {narrator.format_distance(effect.fly)} a move" if effect.fly > 0 else ""
            yield join_parts("can fly", speed)
        if effect.size:
            yield f"is {effect.size.title()}"
        if effect.initiative:
            yield f"has {effect.initiative:+} initiative"
        if effect.actions:
            yield phrasebook.format_action_change(effect.actions)
        if effect.extra_attacks:
            noun = "extra attack" if effect.extra_attacks > 0 else "fewer attack"
            yield f"makes {format_count(abs(effect.extra_attacks), noun)}"
        if effect.resist:
            yield f"resists {self.describe_types(effect.resist)}"
        if effect.immune:
            yield f"is immune to {self.describe_types(effect.immune)}"
        if effect.vulnerable:
            yield f"is vulnerable to {self.describe_types(effect.vulnerable)}"
        if effect.damage_each_round:
            unit = join_parts(effect.type, "damage")
            yield f"takes {describe_quantity(narrator, effect.damage_each_round, unit)} each round"
        if effect.heal_each_round:
            yield f"regains {describe_quantity(narrator, effect.heal_each_round, 'HP')} each round"
        if effect.forbids is not None:
            abilities = describe_filter(narrator, effect.forbids, is_plural=True)
            yield f"cannot use {abilities.replace(' and ', ' or ')}"
        for rule, amount in effect.adjust.items():
            if "{}" not in rule.phrase and narrator.is_predicate(amount):
                condition = describe_predicates(narrator, [amount])
                yield f"{format_adjustment(rule.phrase, '')} if {condition}"
            elif get_constant(amount) != 0:
                yield format_adjustment(rule.phrase, describe_number(narrator, amount))

    def iter_granted_phrases(self) -> Iterator[str]:
        narrator, texts = self.narrator, []
        for is_attack, sheets in ((True, self.effect.attacks), (False, self.effect.abilities)):
            for sheet in sheets:
                describe = partial(narrator.describe_nested_ability, sheet, is_attack)
                texts.append(narrator.add_subsection(sheet.name, describe))
        yield from (f"gains {text}" for text in texts if text)

    def list_clauses(self) -> list[Clause]:
        """Return what the effect does, with its conditions. It is empty for a mere marker."""
        if self.is_never_active():
            return []
        clauses = [
            *(Clause(self.bearer, phrase) for phrase in self.iter_stat_phrases()),
            *self.iter_addition_clauses(),
            *self.iter_advantage_clauses(),
        ]
        clauses.sort(key=lambda clause: clause.subject != self.bearer)
        granted_clauses = [Clause(self.bearer, phrase) for phrase in self.iter_granted_phrases()]
        if conditional_clauses := clauses or granted_clauses:
            conditional_clauses[-1] = conditional_clauses[-1].append_text(
                self.describe_conditions()
            )
        return [
            replace(clause, phrase=REPEATED_ATTACK_PATTERN.sub(r"\1", clause.phrase))
            for clause in (*clauses, *granted_clauses)
        ]

    def describe_conditions(self) -> str:
        effect, narrator, parts = self.effect, self.narrator, []
        if self.ability_filter is not None:
            rolls = [*effect.add, *effect.advantage, *effect.disadvantage]
            is_defensive = True in list_roll_sides(effect)
            abilities = describe_filter(narrator, self.ability_filter, not effect.once)
            is_save = any(mask == engine_effect.SAVE for mask, _ in rolls)
            preposition = "against" if is_save else "from" if is_defensive else "with"
            parts.append(
                re.sub(r"^\w+ (an ability|abilities) (?=with)", "", f"{preposition} {abilities}")
            )
        if effect.one_weapon:
            parts.append("(with one chosen weapon)")
        if effect.only_with_user:
            parts.append(f"against {self.applier.text}")
        if effect.within:
            parts.append(
                f"while within {narrator.format_distance(effect.within)} of {self.applier.text}"
            )
        return join_parts(*parts, self.describe_tests())

    def describe_tests(self) -> str:
        if not self.conjuncts:
            return ""
        conjunction = "if" if any(map(reads_other_party, self.conjuncts)) else "while"
        return f"{conjunction} {describe_predicates(self.narrator, self.conjuncts)}"

    def get_keyword(self) -> str:
        return normalize_keyword(self.effect.name or self.narrator.ability_name)

    def iter_remarks(self) -> Iterator[str]:
        """Yield the sentences that follow the one that applies the effect."""
        effect, narrator = self.effect, self.narrator
        if steps := narrator.copy_with(
            target=narrator.user, step_target=narrator.user
        ).describe_steps(effect.on_end or effect.on_expiry):
            yield f"when this {'expires' if effect.on_expiry else 'ends'}, {steps}"
        if effect.ends_with:
            name = narrator.format_name(effect.ends_with)
            is_group = normalize_keyword(effect.ends_with) in narrator.effect_groups
            yield join_parts("this ends with", narrator.user.possessive * is_group, name)
        if effect.stacks:
            yield "this stacks"
        if effect.unique:
            yield f"only one creature at a time can have this from {self.applier.text}"
        if effect.group:
            yield f"this replaces any other {narrator.format_name(effect.group)}"
        yield from list_unlisted_field_texts(effect, DESCRIBED_EFFECT_FIELDS)


def list_roll_sides(effect: EffectSheet) -> set[bool]:
    """Return whether each part of `effect` concerns the rolls that others make at its bearer."""
    rolls = [*effect.add, *effect.advantage, *effect.disadvantage]
    has_defense = effect.defense or effect.resist or effect.immune or effect.vulnerable
    return {classify_roll(roll) != "own" for roll in rolls} | ({True} if has_defense else set())


def find_opponent_noun(effect: EffectSheet, is_own: bool) -> Noun:
    sides = list_roll_sides(effect)
    if sides == {True}:
        return Noun("the attacker")
    return TARGET if is_own and True not in sides else Noun("the opponent")


def classify_roll(roll: tuple[int, str]) -> str:
    name = ROLL_NAMES[roll[0]]
    return name if name == "damage taken" else "against" if name.endswith("against") else "own"


def format_adjustment(phrase: str, amount: str) -> str:
    """Return `phrase` with `amount`, and the noun that it counts in the right number."""
    head, placeholder, tail = insert_pronoun_placeholders(phrase).partition("{}")
    words = tail.split(" ")
    index = 2 if words[1:2] in (["more"], ["fewer"], ["extra"]) else 1
    if amount == "1" and len(words) > index and not words[index].endswith("ss"):
        words[index] = words[index].removesuffix("s")
    elif words[index : index + 1] == ["action"]:
        words[index] = "actions"
    return head + amount * bool(placeholder) + " ".join(words)
