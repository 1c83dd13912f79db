"""Conversion of traits. They are matched by text, because printings reuse trait names."""

from collections.abc import Sequence

from fracas.rules.nimble.importer.ability_parser import (
    CONNECTOR_PATTERN,
    SENTENCE_END_PATTERN,
    AbilityParser,
)
from fracas.rules.nimble.importer.actions import (
    ACTION_GRAMMARS,
    add_companions,
    has_outcome,
    remove_empty_saves,
)
from fracas.rules.nimble.importer.builder import MonsterBuilder
from fracas.rules.nimble.importer.passive_clauses import PASSIVE_GRAMMAR
from fracas.rules.nimble.importer.phrases import Grammar, add_test, compile_phrase
from fracas.rules.nimble.importer.special_rules import apply_special_rule
from fracas.rules.nimble.importer.trigger_clauses import (
    EVENT_GRAMMAR,
    RESPONSE_GRAMMAR,
    TRAILING_EVENT_PATTERN,
)

RESPONSE_GRAMMARS = (RESPONSE_GRAMMAR, *ACTION_GRAMMARS)
FLAGS_BY_TITLE = {"parry": "parry", "pack tactics": "pack_tactics", "flunky": "flunky"}
# The title of a further rule, such as "Flammable Webs."
SUBTITLE_PATTERN = compile_phrase(r"(?!%condition)%title(?:\.|(?<=!)) (?=\w)")
LEADING_LIMIT_PATTERN = compile_phrase(r"(\((?:[1-9]|once)[^()]{1,20}\)) (.*?)\.?$")


def add_trait(builder: MonsterBuilder, title: str, text: str) -> None:
    if not text and title.casefold() in FLAGS_BY_TITLE:
        builder.sheet[FLAGS_BY_TITLE[title.casefold()]] = True
        return
    name = title[:70] or "Trait"
    if apply_special_rule(builder, name, text):
        return
    # "On Death. Deal 1d12 damage back": the title is the event.
    rule_text = f"{title}: {text}" if title.lower().startswith(("on ", "when ")) else text
    if (title or text) and not (text and parse_trait_text(builder, name, rule_text)):
        builder.draft.note(name, text)


def parse_trait_text(builder: MonsterBuilder, title: str, text: str, phase: str = "") -> bool:
    """Add each rule of `text` that is known, to hold in `phase`. Return whether all of them are."""
    is_whole = True
    if limit_match := LEADING_LIMIT_PATTERN.fullmatch(text):
        text = f"{limit_match[2]} {limit_match[1]}"
    while text := skip_connectors(text):
        remainder = parse_passive_rules(builder, title, text, phase, [PASSIVE_GRAMMAR])
        if remainder == text:
            remainder = parse_triggered_rule(builder, title, text, phase)
        if remainder == text and (subtitle := SUBTITLE_PATTERN.match(text)):
            remainder = text[subtitle.end() :]
        if remainder == text:
            is_whole, remainder = False, skip_sentence(text)
        text = remainder
    return is_whole


def skip_connectors(text: str) -> str:
    connector = CONNECTOR_PATTERN.match(text)
    return text[connector.end() :] if connector else text


def skip_sentence(text: str) -> str:
    sentence_end = SENTENCE_END_PATTERN.search(text)
    return text[sentence_end.end() :] if sentence_end else ""


def parse_passive_rules(
    builder: MonsterBuilder,
    title: str,
    text: str,
    phase: str,
    grammars: Sequence[Grammar[AbilityParser]],
) -> str:
    """Parse the clauses at the start of `text`, and return the rest."""
    parser = AbilityParser(builder, title, {})
    parser.phase = phase
    return text[parser.parse_clauses(grammars, text) :]


def move_event_to_front(text: str) -> str:
    """Return `text` with the event of its first sentence at the start."""
    first_sentence_end = len(text) - len(skip_sentence(text))
    match = TRAILING_EVENT_PATTERN.search(text, 0, first_sentence_end)
    return f"{match[1]}, {text[: match.start()]}{text[match.end() :]}" if match else text


def parse_triggered_rule(builder: MonsterBuilder, title: str, text: str, phase: str) -> str:
    """Add the trigger that starts `text`, if its first sentence is known. Return the rest."""
    parser = AbilityParser(builder, title, {"name": title})
    for rule_text in dict.fromkeys((text, move_event_to_front(text))):
        if (
            index := EVENT_GRAMMAR.parse_clause(parser, rule_text, 0, builder.self_names)
        ) is not None:
            break
    else:
        return text
    parser.is_new_sentence = False
    end = parser.parse_clauses(RESPONSE_GRAMMARS, rule_text, index)
    is_partial = end < len(rule_text) and not parser.is_new_sentence
    if is_partial or not remove_empty_saves(parser.root) or "note" in parser.root:
        return text
    if (
        parser.default_target == "self"
        and parser.root.keys() & {"damage", "save", "on_hit"}
        and "target" not in parser.root
    ):
        return text
    ability = parser.build_ability()
    if not has_outcome(ability):
        return text
    if phase:
        add_test(ability, "requires", phase)
    # A stat block may repeat its turn's instructions as a trait.
    if all(other | {"name": ""} != ability | {"name": ""} for other in builder.list_abilities()):
        builder.add_ability(title, ability)
        add_companions(parser, ability["name"])
    abilities = builder.sheet["abilities"]
    abilities.sort(key=lambda other: any(other is follower for follower in parser.followers))
    return rule_text[end:]
