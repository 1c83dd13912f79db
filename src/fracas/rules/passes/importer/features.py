"""Parses the text of one trait or action. Each sentence is played, or returned as a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain

from pydantic_core import from_json, to_json

from fracas.rules.passes.importer.attack_headers import parse_attack_header
from fracas.rules.passes.importer.clause_rules import (
    Fields,
    RuleIndex,
    create_effect_name,
    expand_macros,
    load_rules,
)
from fracas.rules.passes.importer.forms import build_shapechange_fields, try_extend_forms
from fracas.rules.passes.importer.outcomes import FeatureBuilder, has_lasting_condition
from fracas.rules.passes.importer.relevance import is_non_combat_sentence
from fracas.rules.passes.importer.targets import parse_targeting_fields
from fracas.rules.passes.importer.wording import CACHE_SIZE

MAX_TEXT_LENGTH = 3000
MAX_SENTENCE_COUNT = 20
# In order of precedence.
RULE_FILE_STEMS = ("revised", "control", "bodies", "movement", "outcomes", "actions", "traits")
SAVE_PATTERNS = [
    re.compile(expand_macros(pattern))
    for pattern in (
        r"<stat> save: dc <dc>[,.] ?(?P<targets>.{0,300}?)(?=\.? (?:first )?failure:)",
        r"(?:must make|makes?) <save>(?P<targets>)",
        r"dc <dc> <stat> save[,.] (?P<targets>.{0,300}?)(?=\.? failure:)",
    )
]
END_CONDITION_PATTERN = re.compile(r"\b(?:ends?|ending|wakes?|repeats?|until|lasts?)\b")
HALF_DAMAGE_PATTERN = re.compile(r"\bhalf (?:as much|(?:the )?(?:\w+ )?damage)")


@dataclass(frozen=True)
class ParsedFeature:
    """The cached result. `load_fields` returns a copy that the caller may change."""

    fields_json: bytes
    # The indexes of the sentences that are left to the GM, and of those that are outside combat.
    note_indexes: tuple[int, ...]
    non_combat_indexes: tuple[int, ...]

    def load_fields(self) -> tuple[Fields, Fields, Fields]:
        """Return the fields of (the feature's own ability, the sheet, every attack)."""
        ability, sheet, attack_fields = from_json(self.fields_json)
        return ability, sheet, attack_fields


@dataclass
class ParseAttempt:
    builder: FeatureBuilder
    # The offset up to which the text was consumed, and the bounds of each non-combat clause.
    end: int
    non_combat_spans: list[tuple[int, int]]
    is_inexact: bool = False


@lru_cache(maxsize=CACHE_SIZE)
def parse_feature(
    name: str, sentences: tuple[str, ...], is_action: bool, action_names: tuple[str, ...]
) -> ParsedFeature:
    """Parse the longest prefix of the normalized `sentences` that the rules cover completely."""
    full_text = ". ".join(sentences)
    is_too_long = len(full_text) > MAX_TEXT_LENGTH or len(sentences) > MAX_SENTENCE_COUNT
    count, allows_lasting = 0 if is_too_long else len(sentences), True
    while count:
        text = ". ".join(sentences[:count])
        attempt = consume_text(text, name, is_action, action_names, allows_lasting)
        if attempt.end < len(text):
            count = min(count - 1, get_sentence_index(sentences, attempt.end + 2))
        elif not attempt.builder.finish():
            count -= 1
        elif (
            has_lasting_condition(attempt.builder.root)
            and allows_lasting
            and (END_CONDITION_PATTERN.search(full_text, len(text)))
        ):
            # The condition ends in a way that the sheet cannot say.
            allows_lasting = False
        else:
            return create_result(attempt, sentences, count)
    return parse_damage_only(full_text[:MAX_TEXT_LENGTH], sentences, name, is_action, action_names)


def get_sentence_index(sentences: Sequence[str], offset: int) -> int:
    for index, sentence in enumerate(sentences):
        offset -= len(sentence) + len(". ")
        if offset < 0:
            return index
    return len(sentences)


def create_result(attempt: ParseAttempt, sentences: Sequence[str], count: int) -> ParsedFeature:
    builder = attempt.builder
    non_combat_indexes = {
        index
        for start, end in attempt.non_combat_spans
        for index in range(
            get_sentence_index(sentences, start), get_sentence_index(sentences, end) + 1
        )
    }
    note_indexes = range(0 if attempt.is_inexact else count, len(sentences))
    if all(is_non_combat_sentence(sentences[index]) for index in note_indexes):
        non_combat_indexes, note_indexes = {*non_combat_indexes, *note_indexes}, range(0)
    return ParsedFeature(
        to_json([builder.root, builder.sheet, builder.attack_fields]),
        tuple(note_indexes),
        tuple(sorted(non_combat_indexes - set(note_indexes))),
    )


def parse_damage_only(
    text: str, sentences: Sequence[str], name: str, is_action: bool, action_names: Sequence[str]
) -> ParsedFeature:
    """Keep the first damage of an attack or a save whose sentence has an unknown clause."""
    attempt = consume_text(text, name, is_action, action_names, allows_lasting=False)
    root = attempt.builder.root
    has_damage = is_action and "damage" in root and root.keys() & {"bonus", "save"}
    kept_fields = root.keys() - {"on_hit", "on_miss", "lasting", "do"} if has_damage else set()
    builder = FeatureBuilder({key: root[key] for key in root if key in kept_fields}, False)
    if "save" in builder.root and HALF_DAMAGE_PATTERN.search(text):
        builder.root["half"] = True
    first_index = get_sentence_index(sentences, text.find("hit:")) if builder.is_attack else 0
    has_header_note = attempt.is_inexact
    return create_result(ParseAttempt(builder, 0, [], has_header_note), sentences, first_index)


def consume_text(
    text: str, name: str, is_action: bool, action_names: Sequence[str], allows_lasting: bool
) -> ParseAttempt:
    """Start with an attack's header, or else with the rules, or else with a save's targets."""
    if is_action and (header := parse_attack_header(text)):
        attempt = ParseAttempt(FeatureBuilder(header.fields, allows_lasting), header.end, [])
        attempt.is_inexact = not header.is_exact
        return consume_clauses(attempt, text, name, action_names)
    attempt = ParseAttempt(FeatureBuilder({}, allows_lasting), 0, [])
    consume_clauses(attempt, text, name, action_names)
    if attempt.end == len(text) or not (is_action or attempt.builder.root.keys() == {"when"}):
        return attempt
    if attempt.builder.root.keys() - {"when"}:
        return attempt
    start = attempt.end if attempt.builder.root else 0
    match = next(filter(None, (pattern.search(text, start) for pattern in SAVE_PATTERNS)), None)
    if match is None:
        return attempt
    targeting_text = f"{text[start : match.start()]} {match['targets']}"
    fields, is_exact = parse_targeting_fields(targeting_text)
    if fields is None:
        return attempt
    fields |= attempt.builder.root | {"save": match["stat"], "dc": int(match["dc"])}
    attempt = ParseAttempt(FeatureBuilder(fields, allows_lasting), match.end(), [], not is_exact)
    return consume_clauses(attempt, text, name, action_names)


def consume_clauses(
    attempt: ParseAttempt, text: str, name: str, action_names: Sequence[str]
) -> ParseAttempt:
    while attempt.end < len(text) and try_consume_clause(attempt, text, name, action_names):
        pass
    return attempt


@cache
def index_candidate_rules(has_ability: bool) -> RuleIndex:
    """Return the rules that can follow the start of an ability, or else those that can start it."""
    stems = [stem for stem in RULE_FILE_STEMS if has_ability or stem != "outcomes"]
    rules = [
        rule
        for rule in chain.from_iterable(map(load_rules, stems))
        if not rule.required_states or (rule.required_states != ("start",)) == has_ability
    ]
    return RuleIndex(rules)


def try_consume_clause(
    attempt: ParseAttempt, text: str, name: str, action_names: Sequence[str]
) -> bool:
    builder, start = attempt.builder, attempt.end
    if text.startswith(".", start):
        builder.open_group = None
    for rule, match in index_candidate_rules(bool(builder.root)).iter_matches(text, start):
        if match.end() == start or not all(map(builder.has_state, rule.required_states)):
            continue
        values = {
            "name": name[:50],
            "keyword": name.lower(),
            "key": create_effect_name(name),
            **builder.get_known_values(),
        }
        operations = rule.build_operations(match, values, action_names)
        if operations is None or not builder.try_apply(operations):
            continue
        if "forms" in operations:
            builder.root |= build_shapechange_fields(operations["forms"])
        if "form" in operations and not try_extend_forms(builder.root, operations["form"]):
            continue
        if operations.get("combat") is False:
            attempt.non_combat_spans.append((start + len(". "), match.end() - 1))
        attempt.is_inexact = attempt.is_inexact or operations.get("exact") is False
        attempt.end = match.end()
        return True
    return False
