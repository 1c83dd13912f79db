"""Describes a whole creature: its stats, pools, attacks and abilities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from fracas.descriptions.abilities import AbilityDescriber, describe_nested_ability
from fracas.descriptions.changes import describe_option
from fracas.descriptions.costs import describe_pool
from fracas.descriptions.counters import describe_counter_test
from fracas.descriptions.grammar import IT, YOU, capitalize_text, format_title, join_sentences
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.phrasebook import Phrasebook
from fracas.descriptions.predicates import (
    describe_counted_creatures,
    describe_predicates,
    is_predicate,
)
from fracas.descriptions.steps import describe_steps
from fracas.descriptions.unlisted_fields import format_field_value
from fracas.descriptions.upcasting import describe_upcast
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.vocabulary import SheetVocabulary

# Fields that have a section of their own, that the table shows, or that concern only one fight.
OMITTED_STATS = frozenset(
    {
        *("name", "id", "use", "count", "hp", "note", "about", "picture"),
        *("attacks", "abilities", "pools", "values", "features", "spells"),
        *("side", "player", "hidden", "surprised", "at", "height", "conditions"),
        *("tactics", "targeting", "line", "goes_for", "prefers", "never_uses", "dice", "reactions"),
    }
)


@dataclass(frozen=True)
class OptionDescription:
    """A paragraph under an ability: an option, a granted ability, a summons or a table's row."""

    name: str
    text: str


@dataclass(frozen=True)
class AbilityDescription:
    """`text` is empty for an ability that only has a `note`, or only keeps count of something."""

    name: str
    text: str
    note: str = ""
    options: tuple[OptionDescription, ...] = ()
    is_pool_maintenance: bool = False

    def is_shown(self) -> bool:
        return bool(self.note or (self.text and not self.is_pool_maintenance))

    def format_text(self) -> str:
        """Return `text` followed by the options."""
        return " ".join([self.text, *(f"{option.name}: {option.text}" for option in self.options)])


@dataclass(frozen=True)
class CreatureDescription:
    """Each list has one description for each element of the sheet's list, in order."""

    stats: dict[str, str]
    pools: list[AbilityDescription]
    attacks: list[AbilityDescription]
    abilities: list[AbilityDescription]
    narrator: Narrator = field(compare=False, repr=False)


def describe_ability(
    narrator: Narrator, sheet: AbilitySheet, is_attack: bool
) -> AbilityDescription:
    narrator = narrator.copy_with(subsections={})
    describer = AbilityDescriber(
        narrator, sheet.fill_defaults(narrator.owner, is_attack), is_attack
    )
    sentences = describer.list_sentences()
    label = "" if sheet.modifies else describer.describe_label()
    if sentences and label:
        sentences[0] = f"{label}: {sentences[0]}"
    sentences.append(describe_upcast(narrator, describer.sheet, is_attack))
    options = tuple(
        OptionDescription(capitalize_text(format_title(option.name)), join_sentences([text]))
        for option in sheet.options
        if (text := describe_option(describer.narrator, sheet, option))
    )
    if sheet.modifies and not sheet.change and [option.name for option in options] == [sheet.name]:
        sentences, options = (
            [f"{sentences[0]}: {describe_option(describer.narrator, sheet, sheet.options[0])}"],
            (),
        )
    options += tuple(
        OptionDescription(heading, text) for heading, text in narrator.subsections.items() if text
    )
    return AbilityDescription(
        sheet.name, join_sentences(sentences), sheet.note, options, describer.is_pool_maintenance()
    )


def format_stats_line(stats: Mapping[str, object], separator: str = "; ") -> str:
    return separator.join(
        label if text == "yes" else f"{label} {text}" for label, text in stats.items()
    )


def format_stat(narrator: Narrator, key: str, value: Any) -> str:
    phrasebook = narrator.phrasebook
    if (text := phrasebook.format_stat_value(narrator.owner, key)) is not None:
        return text
    is_signed = key in phrasebook.signed_stats
    if isinstance(value, Mapping):
        return ", ".join(
            f"{phrasebook.format_stat_name(name)} {f'{element:+}' if is_signed else element}"
            for name, element in value.items()
        )
    if type(value) is int and key in phrasebook.distance_stats:
        return narrator.format_distance(value)
    if type(value) is int and is_signed:
        return f"{value:+}"
    return capitalize_text(value) if key == "size" else format_field_value(value)


def iter_stats(narrator: Narrator) -> Iterator[tuple[str, str]]:
    sheet, phrasebook = narrator.owner, narrator.phrasebook
    fields_by_key = {
        info.alias or name: (name, info) for name, info in type(sheet).model_fields.items()
    }
    for key in dict.fromkeys([*phrasebook.stat_labels, *fields_by_key]):
        if key not in fields_by_key or key in OMITTED_STATS or key in phrasebook.omitted_stats:
            continue
        name, info = fields_by_key[key]
        value = getattr(sheet, name)
        is_telling = key in (*narrator.vocabulary.stats, "speed") or value != info.default
        if (
            name in sheet.model_fields_set
            and is_telling
            and (text := format_stat(narrator, key, value))
        ):
            yield phrasebook.stat_labels.get(key) or capitalize_text(key.replace("_", " ")), text


def describe_creature(
    phrasebook: Phrasebook,
    sheet: CombatantSheet,
    vocabulary: SheetVocabulary,
    is_hero: bool,
    damage_bonuses: Mapping[str, int],
) -> CreatureDescription:
    """Describe `sheet`. A hero is addressed as "you", and any other creature is "it"."""
    narrator = CreatureNarrator.from_sheet(
        phrasebook, sheet, vocabulary, user=YOU if is_hero else IT, damage_bonuses=damage_bonuses
    )
    owner = narrator.owner
    return CreatureDescription(
        narrator=narrator,
        stats=dict(iter_stats(narrator)),
        pools=[
            AbilityDescription(
                format_title(pool.name), "" if pool.hidden else describe_pool(narrator, pool)
            )
            for pool in owner.pools
        ],
        attacks=[describe_ability(narrator, attack, True) for attack in owner.attacks],
        abilities=[describe_ability(narrator, ability, False) for ability in owner.abilities],
    )


def describe_summoned_creature(summoner_narrator: Narrator, sheet: CombatantSheet) -> str:
    narrator = CreatureNarrator.from_sheet(
        summoner_narrator.phrasebook, sheet, summoner_narrator.vocabulary, user=IT
    )
    display_names = {**summoner_narrator.display_names, **narrator.display_names}
    narrator, owner = narrator.copy_with(display_names=display_names), narrator.owner
    stats = [f"{owner.hp.text} HP"] if owner.hp else []
    stats += filter(None, [format_stats_line(dict(iter_stats(narrator)), ", ")])
    abilities = [
        f"{ability.name}: {text}"
        for is_attack, abilities in ((True, owner.attacks), (False, owner.abilities))
        for ability in abilities
        if (text := describe_nested_ability(narrator, ability, is_attack))
    ]
    subsections = [f"{heading}: {text}" for heading, text in narrator.subsections.items() if text]
    return join_sentences([", ".join(stats), *abilities, *subsections])


class CreatureNarrator(Narrator):
    is_predicate = is_predicate
    describe_predicates = describe_predicates
    describe_counted_creatures = describe_counted_creatures
    describe_counter_test = describe_counter_test
    describe_steps = describe_steps
    describe_nested_ability = describe_nested_ability
    describe_summoned_creature = describe_summoned_creature

    def create_ability_describer(
        self, sheet: AbilitySheet, default_side: str = ""
    ) -> AbilityDescriber:
        return AbilityDescriber(self, sheet, default_side=default_side)
