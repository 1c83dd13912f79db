"""Describes a library feature by what it gives a creature."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from fracas.descriptions.creatures import CreatureDescription
from fracas.descriptions.grammar import capitalize_text, format_title, join_sentences, join_words
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.unlisted_fields import format_field_value
from fracas.features.constants import evaluate_constant
from fracas.features.definitions import FeatureDefinition, get_name_key
from fracas.sheets.fields import ensure_list


def iter_field_change_texts(
    narrator: Narrator, changes: Mapping[str, Any], is_addition: bool
) -> Iterator[str]:
    """Yield a text such as "Speed +2" for each of the unvalidated `changes` to a sheet."""
    phrasebook = narrator.phrasebook
    for key, value in changes.items():
        label = phrasebook.stat_labels.get(key) or (
            "HP" if key == "hp" else capitalize_text(key.replace("_", " "))
        )
        if isinstance(value, Mapping):
            amounts = {
                f"{label}: {phrasebook.format_stat_name(name)}": value[name] for name in value
            }
            yield from iter_field_change_texts(narrator, amounts, is_addition)
            continue
        is_formula = isinstance(value, str) and not (value.isalpha() and value.islower())
        number = evaluate_constant(value, narrator.scope.constants) if is_formula else None
        if number is not None:
            yield from [f"{label} {number:{'+' * is_addition}}"] * bool(number or not is_addition)
        elif str(value).casefold() == "true":
            yield label
        else:
            yield f"{label} {'+' * (is_addition and is_formula)}{format_field_value(value)}"


def list_names_reading_values(
    feature: FeatureDefinition, creature: CreatureDescription
) -> list[str]:
    """Return the pools, attacks and abilities of `creature` that read a value of `feature`."""
    if not feature.values:
        return []
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, feature.values))})\b", re.IGNORECASE)
    data = creature.narrator.owner.get_source_fields()
    names = [
        format_title(str(entry["name"]))
        for key in ("pools", "attacks", "abilities")
        for entry in ensure_list(data.get(key) or [])
        if isinstance(entry, Mapping) and "name" in entry and pattern.search(repr(entry))
    ]
    return list(dict.fromkeys(names))


def describe_feature(feature: FeatureDefinition, creature: CreatureDescription) -> str:
    """Return what `feature` gives `creature`, a line for each part, without nested features."""
    names = [
        data.get("name", feature.name)
        for data in (*feature.pools, *feature.attacks, *feature.abilities)
    ]
    keys = set(map(get_name_key, names))
    parts = [
        part
        for part in (*creature.pools, *creature.attacks, *creature.abilities)
        if get_name_key(part.name) in keys and part.text and part.is_shown()
    ]
    changes = [
        *iter_field_change_texts(creature.narrator, feature.settings, is_addition=False),
        *iter_field_change_texts(creature.narrator, feature.additions, is_addition=True),
    ]
    if not (changes or parts) and (reader_names := list_names_reading_values(feature, creature)):
        # Values are already part of the numbers of the abilities that read them.
        changes.append(f"it is already counted in {join_words(reader_names)}")
    spell_texts = {
        "learn the spells of": map(format_title, feature.schools),
        "learn": feature.spells,
        "cannot cast": feature.removes_spells,
    }
    summary = join_sentences(
        [
            ", ".join(changes),
            *(
                f"you {verb} {text}"
                for verb, words in spell_texts.items()
                if (text := ", ".join(words))
            ),
        ]
    )
    paragraphs = [summary]
    for part in parts:
        paragraphs.append(part.text if part.name == feature.name else f"{part.name}: {part.text}")
        paragraphs += [f"{option.name}: {option.text}" for option in part.options]
    return "\n".join(filter(None, paragraphs))
