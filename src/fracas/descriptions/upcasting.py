"""Describes what a spell gains when it is upcast."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from fracas.descriptions.abilities import AbilityDescriber
from fracas.descriptions.grammar import format_count, join_sentences, join_words
from fracas.descriptions.narrator import Narrator
from fracas.sheets.ability import AbilitySheet

# The most levels to try when looking for one at which a formula's value changes.
MAX_PROBED_LEVEL_COUNT = 3
PHRASE_ENDINGS = (",", ".", ":", ";", ")")
PHRASE_CONNECTORS = (
    "and",
    "at",
    "ignores",
    "that",
    "of",
    "or",
    "on",
    "with",
    "to",
    "for",
    "until",
    "within",
    "in",
    "if",
    "plus",
    "while",
    *("makes", "is", "regains", "gain", "can", "takes", "regain", "beside", "acting", "as"),
)
MAX_CONTEXT_WORD_COUNT = 3
COMPARISON_PATTERN = re.compile(
    r".*\b(?:[Ii]f|and|or) ([^,.;:]+) is (?:at most|at least|more than|less than)$"
)


def list_words(narrator: Narrator, sheet: AbilitySheet, is_attack: bool) -> list[str]:
    narrator = narrator.copy_with(subsections={})
    sentences = AbilityDescriber(narrator, sheet, is_attack).list_sentences()
    return " ".join([join_sentences(sentences), *narrator.subsections.values()]).split()


def iter_changed_phrases(old_words: list[str], new_words: list[str]) -> Iterator[str]:
    """Yield each run of `new_words` that differs, with enough of its neighbors to identify it."""
    spans: list[list[int]] = []
    old_tokens, new_tokens = (
        [word.strip(",.:;()") for word in words] for words in (old_words, new_words)
    )
    opcodes = SequenceMatcher(None, old_tokens, new_tokens, autojunk=False).get_opcodes()
    changes = [opcode[3:] for opcode in opcodes if opcode[0] in ("replace", "insert")]
    # Changes without a digit are mostly words that agree with a new number.
    numeric_changes = [
        (start, end) for start, end in changes if re.search("[0-9]", "".join(new_words[start:end]))
    ]
    for start, end in numeric_changes or changes:
        if comparison := COMPARISON_PATTERN.search(" ".join(new_words[:start])[-200:]):
            yield f"the threshold for {comparison[1]} is {new_tokens[start]}"
            continue
        limit = min(len(new_words), end + MAX_CONTEXT_WORD_COUNT)
        while end < limit and not (
            new_words[end - 1].endswith(PHRASE_ENDINGS)
            or new_words[end].lstrip("(") in PHRASE_CONNECTORS
        ):
            end += 1
        has_noun = any(word.startswith(("damage", "HP")) for word in new_words[start:end])
        if start and not has_noun and not new_words[start - 1].endswith(PHRASE_ENDINGS):
            start -= 2 if new_words[start - 1] in ("to", "of", "by", "most") and start > 1 else 1
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    for start, end in spans:
        text = " ".join(new_words[start:end]).rstrip(",.:;")
        text = re.sub(r"^(?:[Tt]hen |(?:you )?(?:have|has) (?=[-+]))| and$", "", text)
        text = re.sub("^[A-Z](?=[a-z]* )", lambda match: match[0].lower(), text)
        yield text if text.count("(") == text.count(")") else text.replace("(", "").replace(")", "")


def describe_upcast(narrator: Narrator, sheet: AbilitySheet, is_attack: bool) -> str:
    """Return a sentence on upcasting `sheet`, or an empty text if that gains nothing."""
    unit = narrator.phrasebook.upcast_unit
    if (
        sheet.modifies
        or narrator.phrasebook.count_extra_ranks(sheet)
        or not sheet.gains_from_upcast()
    ):
        return ""
    if "UPCAST" not in repr(sheet.source_fields) and (upcast := sheet.upcast):
        gains = [
            f"+{upcast.damage.text} damage" if upcast.damage else "",
            f"+{upcast.heal.text} healing" if upcast.heal else "",
            f"+{format_count(upcast.targets, 'target')}" if upcast.targets else "",
        ]
        return f"upcast: {join_words(gains)} per {unit}"
    # Formulas are folded for one level, so compare the description with that of a higher one.
    base_words = list_words(narrator, sheet, is_attack)
    for count in range(1, MAX_PROBED_LEVEL_COUNT + 1):
        try:
            words = list_words(narrator, sheet.create_upcast_sheet(count), is_attack)
        except ValueError:
            # The caster cannot reach this level, or the sheet would not have loaded.
            break
        if changes := "; ".join(dict.fromkeys(iter_changed_phrases(base_words, words))):
            return f"upcast by {format_count(count, unit)}: {changes}"
    return ""
