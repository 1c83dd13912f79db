"""Describes the steps of an ability: sequences, choices and tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from fracas.descriptions.formula_terms import conjoin_formulas, list_conjuncts, match_comparison
from fracas.descriptions.grammar import format_frequency, format_title, join_sentences, join_words
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.quantities import describe_number
from fracas.engine import formula as nodes
from fracas.engine.formula import Constant
from fracas.sheets.ability import AbilitySheet

# A choice with a longer text gets a paragraph of its own.
MAX_INLINE_CHOICE_LENGTH = 70
MIN_TABLE_ROW_COUNT = 4


def list_step_sentences(narrator: Narrator, step: AbilitySheet) -> list[str]:
    describer = narrator.create_ability_describer(step.fill_defaults(narrator.owner, False))
    sentences, label = describer.list_sentences(), describer.describe_label()
    if sentences and label:
        sentences[0] += f" ({label})"
    return sentences


def describe_steps(narrator: Narrator, steps: Sequence[AbilitySheet]) -> str:
    texts = ["; ".join(list_step_sentences(narrator, step)) for step in steps]
    runs = [(text, len(list(run))) for text, run in groupby(filter(None, texts))]
    return "; ".join(
        f"{format_frequency(count)}, {text}" if count > 1 else text for text, count in runs
    )


def describe_paragraph(narrator: Narrator, steps: Sequence[AbilitySheet]) -> str:
    return join_sentences([text for step in steps for text in list_step_sentences(narrator, step)])


def describe_choice(narrator: Narrator, sheet: AbilitySheet) -> str:
    """Return the sentence for the `one_of` of `sheet`, or an empty text."""
    probe = narrator.copy_with(subsections={})
    pairs = [
        (step, text or "nothing happens")
        for step in sheet.one_of
        if (text := describe_steps(probe, [step])) or sheet.at_random
    ]
    if len(pairs) < 2:
        steps = [step.model_copy(update={"optional": not sheet.at_random}) for step, _ in pairs]
        return describe_steps(narrator, steps)
    lead = "one of these happens at random" if sheet.at_random else "choose one"
    is_named = all(step.name != sheet.name for step, _ in pairs)
    if is_named and any(len(text) > MAX_INLINE_CHOICE_LENGTH for _, text in pairs):
        headings = [
            narrator.add_subsection(step.name, partial(describe_paragraph, narrator, [step]))
            or "nothing"
            for step, _ in pairs
        ]
        return f"{lead}: {join_words(headings, 'or')}"
    narrator.subsections.update(probe.subsections)
    texts = [
        text if step.name == sheet.name or step.name in text else f"{step.name} ({text})"
        for step, text in pairs
    ]
    return f"{lead}: {'; '.join(texts[:-1])}; or {texts[-1]}"


def describe_table(narrator: Narrator, sheet: AbilitySheet) -> str:
    """If each step under `do` tests one number for equality, add a subsection for each value."""
    rows: dict[int, list[AbilitySheet]] = {}
    nouns = set()
    for step in sheet.do:
        first_test, *other_tests = list_conjuncts(step.predicate) or [Constant(1)]
        if (match := match_comparison(first_test, nodes.EQUAL)) is None:
            return ""
        nouns.add(describe_number(narrator, match[0]))
        predicate = conjoin_formulas(other_tests) if other_tests else None
        rows.setdefault(match[1], []).append(step.model_copy(update={"predicate": predicate}))
    if len(nouns) > 1 or len(rows) < MIN_TABLE_ROW_COUNT:
        return ""
    for value, steps in sorted(rows.items()):
        names = [steps[0].name, *(effect.name for effect in steps[0].effect)]
        name = next((format_title(name) for name in names if name and name != sheet.name), "")
        heading = f"{value} ({name})" if name else str(value)
        narrator.add_subsection(heading, partial(describe_paragraph, narrator, steps))
    return f"{nouns.pop()} decides what happens"


def iter_step_sentences(
    narrator: Narrator, sheet: AbilitySheet, has_previous_sentence: bool
) -> Iterator[str]:
    """Yield the sentences for the `one_of` and the `do` of `sheet`."""
    if choice := describe_choice(narrator, sheet):
        has_previous_sentence = True
        yield choice
    if table := describe_table(narrator, sheet):
        yield table
        return
    for step in sheet.do:
        sentences = list_step_sentences(narrator, step)
        if sentences and has_previous_sentence and not sentences[0].startswith("if "):
            sentences[0] = f"then {sentences[0]}"
        has_previous_sentence = has_previous_sentence or bool(sentences)
        yield from sentences
