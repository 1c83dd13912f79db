"""Describes when a triggered ability is used, as in "when an ally takes fire damage"."""

from __future__ import annotations

import re

from fracas.descriptions.ability_filters import describe_filter
from fracas.descriptions.formula_terms import extract_conjuncts, iter_operands, match_comparison
from fracas.descriptions.grammar import (
    Clause,
    Noun,
    add_article,
    join_clauses,
    join_parts,
    join_words,
)
from fracas.descriptions.narrator import ACTIVE_EVENTS, Narrator
from fracas.descriptions.predicates import format_topic
from fracas.engine import formula as nodes
from fracas.engine.context import ROLE_ATTACKER, ROLE_SELF
from fracas.engine.formula import Formula
from fracas.engine.variables import AbilityKeywordTest, EventTopicTest, IdentityTest
from fracas.sheets.ability import AbilitySheet

# Events that are a point in time. {} is "your turn" or the like.
TIME_PHRASES = {
    "fight start": "at the start of the fight",
    "round start": "at the start of each round",
    "turn start": "at the start of {}",
    "turn end": "at the end of {}",
}
# How a word in an event's phrase takes the topic that `about` names.
TOPIC_TEMPLATES = {
    "damage": "{} damage",
    "an effect": "{}",
    "adds to a pool": "gains {}",
    "spends from a pool": "spends {}",
    "a save": "a {} save",
}
# How the start of an event's phrase takes an outcome that the test requires.
OUTCOME_PHRASES = {
    "rolls an attack": {"hit": "rolls a hit", "crit": "rolls a crit", "miss": "rolls a miss"},
    "is the target of an attack roll": {
        "hit": "would be hit",
        "crit": "would be crit",
        "miss": "would be missed",
    },
    "rolls a save": {"success": "passes a save", "failure": "fails a save"},
    "rolls a check": {"success": "passes a check", "failure": "fails a check"},
}
# The phrase of an event when its other party is the grammatical subject.
ACTIVE_VOICE_PHRASES = {
    "attack roll against": "rolls an attack against",
    "about to be hit": "is about to hit",
    "healed": "heals",
}


def list_subject_keywords(sheet: AbilitySheet) -> tuple[str, ...]:
    return sheet.who or (("ally",) if sheet.when == ("ally down",) else ("self",))


def get_subject_noun(sheet: AbilitySheet) -> Noun | None:
    """Return how later clauses refer to whom the trigger happened to, or None for the user."""
    keywords = list_subject_keywords(sheet)
    if keywords == ("self",):
        return None
    return Noun(f"that {keywords[0]}" if keywords in (("ally",), ("enemy",)) else "that creature")


def describe_subject(narrator: Narrator, keywords: tuple[str, ...], within: int) -> Noun:
    if keywords == ("self",):
        return narrator.user
    summon = f"one of {narrator.user.possessive} summoned creatures"
    texts = [
        {"self": narrator.user.text, "summon": summon}.get(keyword) or add_article(keyword)
        for keyword in sorted(keywords, key=lambda keyword: keyword != "self")
    ]
    distance = f"within {narrator.format_distance(within)}" if within else ""
    return Noun(join_parts(join_words(texts, "or"), distance))


def insert_topics(narrator: Narrator, phrases: list[str], conjuncts: list[Formula]) -> list[str]:
    """Return `phrases` with the topics that `conjuncts` require, and remove those conjuncts."""
    words = [next((word for word in TOPIC_TEMPLATES if word in text), "") for text in phrases]
    for conjunct in conjuncts if all(words) else ():
        tests = list(iter_operands(conjunct, nodes.OR))
        topics = [test.topic for test in tests if isinstance(test, EventTopicTest)]
        if len(topics) == len(tests):
            conjuncts.remove(conjunct)
            text = join_words((format_topic(narrator, topic) for topic in topics), "or")
            if all(map(narrator.is_adjective, topics)):
                phrases = [re.sub(r"gain(s?) (?=an effect)", r"become\1 ", old) for old in phrases]
            return [
                phrase.replace(word, TOPIC_TEMPLATES[word].format(text))
                for phrase, word in zip(phrases, words, strict=True)
            ]
    return phrases


def insert_outcome(phrase: str, conjuncts: list[Formula]) -> str:
    """Return `phrase` with the outcome that a conjunct requires, and remove that conjunct."""
    prefix = next((prefix for prefix in OUTCOME_PHRASES if phrase.startswith(prefix)), "")
    for conjunct in conjuncts if prefix else ():
        if replacement := OUTCOME_PHRASES[prefix].get(getattr(conjunct, "name", "")):
            conjuncts.remove(conjunct)
            return phrase.replace(prefix, replacement, 1)
    return phrase


def insert_ability(narrator: Narrator, event_name: str, phrase: str, test: Formula) -> str:
    if "an ability" in phrase:
        return phrase.replace("an ability", describe_filter(narrator, test))
    attack = describe_filter(narrator, test, default_noun="attack")
    is_modified = attack.endswith("attack") or phrase.endswith(" an attack")
    if " an attack" in phrase and " attack" in attack and is_modified and "several" not in phrase:
        return phrase.replace("an attack", attack)
    is_active = event_name in ACTIVE_EVENTS or re.match("rolls an? (attack|hit|crit|miss)", phrase)
    is_passive_voice = phrase.startswith(("is ", "would be "))
    is_against = re.search(" save$|^Defends$", phrase)
    preposition = "with" if is_active else "by" if is_passive_voice else "from"
    return f"{phrase} {'against' if is_against else preposition} {describe_filter(narrator, test)}"


def list_event_phrases(
    narrator: Narrator, event_names: list[str], conjuncts: list[Formula], active_phrase: str = ""
) -> list[str]:
    """Return a verb phrase for each event. The `conjuncts` that they express are removed."""
    phrases = [active_phrase or narrator.get_event_phrase(name) for name in event_names]
    if len(phrases) == 1:
        phrases = [insert_outcome(phrases[0], conjuncts)]
    phrases = insert_topics(narrator, phrases, conjuncts)
    if ability_filter := extract_conjuncts(conjuncts, AbilityKeywordTest):
        phrases[-1] = insert_ability(narrator, event_names[-1], phrases[-1], ability_filter)
    return phrases


def extract_active_phrase(event_name: str, object_text: str, conjuncts: list[Formula]) -> str:
    """If a conjunct makes the user the attacker, remove it and return the user's verb phrase."""
    for conjunct in conjuncts if event_name in ACTIVE_VOICE_PHRASES else ():
        roles = {conjunct.role, conjunct.other_role} if type(conjunct) is IdentityTest else set()
        if roles == {ROLE_ATTACKER, ROLE_SELF}:
            conjuncts.remove(conjunct)
            return f"{ACTIVE_VOICE_PHRASES[event_name]} {object_text}"
    return ""


def describe_trigger(narrator: Narrator, sheet: AbilitySheet, conjuncts: list[Formula]) -> str:
    """Return the trigger of `sheet`. The `conjuncts` that it expresses are removed."""
    subject = describe_subject(narrator, list_subject_keywords(sheet), sheet.within)
    for conjunct in conjuncts:
        if listener := narrator.find_signal_listener(getattr(conjunct, "topic", "")):
            conjuncts.remove(conjunct)
            name = "this" if listener.name == sheet.name else listener.name
            return f"when {join_clauses([Clause(subject, f'triggers {name}')])}"
        match = match_comparison(conjunct, nodes.EQUAL) if sheet.when == ("round start",) else None
        if match and getattr(match[0], "name", "") == "round":
            conjuncts.remove(conjunct)
            return f"at the start of round {match[1]}"
    texts = [
        TIME_PHRASES[name].format(subject.format_attribute("turn"))
        for name in sheet.when
        if name in TIME_PHRASES
    ]
    event_names = [name for name in sheet.when if name not in (*TIME_PHRASES, "always")]
    phrases = [narrator.get_event_phrase(name) for name in event_names]
    # "Rolls an attack" covers "rolls an attack on several targets".
    event_names = [
        name
        for name, phrase in zip(event_names, phrases, strict=True)
        if not any(phrase.startswith(f"{other} on ") for other in phrases)
    ]
    if not event_names:
        return join_words(texts)
    active_phrase = ""
    if len(event_names) == 1:
        active_phrase = extract_active_phrase(
            event_names[0], subject.format_object(narrator.user), conjuncts
        )
    phrases = list_event_phrases(narrator, event_names, conjuncts, active_phrase)
    subject = narrator.user if active_phrase else subject
    clauses = [
        Clause(Noun("an ally") if name == "ally down" and not sheet.within else subject, phrase)
        for name, phrase in zip(event_names, phrases, strict=True)
    ]
    conjunction = "after" if event_names == ["used"] else "when"
    return join_words([*texts, f"{conjunction} {join_clauses(clauses, 'or')}"])
