"""Prints a game's classes, spells, and the features of one class, for `fracas rules`."""

from collections.abc import Sequence
from itertools import groupby

import click

from fracas.cli.output import print_table, wrap_text
from fracas.contract.game import Game
from fracas.descriptions.creatures import format_stats_line
from fracas.encounters.sheet_descriptions import describe_library_features, describe_sheet_data
from fracas.errors import BadInput
from fracas.features.definitions import FeatureDefinition
from fracas.features.expansion import CLASS_KEYWORD, SheetExpansion
from fracas.features.library import Library
from fracas.features.summary import FeatureSummary, SlotSummary, summarize_expansion
from fracas.sheets.fields import parse_choice


def require_library(game: Game) -> Library:
    if game.library is None:
        raise BadInput(f"{game.id} has no library of classes or spells")
    return game.library


def format_status(feature: FeatureSummary, text: str = "") -> str:
    """Return `text`, which says what is played, and the status unless all of it is."""
    status = f"{feature.status}: {feature.note}" if feature.note else feature.status
    return text if text and feature.status == "played" else f"{text}\n{status}".strip()


def format_definition_status(feature: FeatureDefinition) -> str:
    return format_status(FeatureSummary.from_definition(feature))


def print_spells(game: Game) -> None:
    library = require_library(game)
    rows = [
        (school, str(spell.rank), spell.name, format_definition_status(spell))
        for school in library.list_schools()
        for spell in library.load_spells(1, [school])
    ]
    print_table(("School", library.spell_rank_field.title(), "Spell", "In Fracas"), rows)


def print_choices(slots: Sequence[SlotSummary]) -> None:
    rows = []
    for choice_name, group in groupby(slots, key=lambda slot: slot.choice):
        choice_slots = list(group)
        picks = [slot.pick + " (default)" * slot.is_default for slot in choice_slots if slot.pick]
        other_names = [
            option.name for option in choice_slots[0].options if option.name != choice_slots[0].pick
        ]
        rows.append((choice_name, "; ".join(picks) or "none", "; ".join(other_names)))
    print_table(("Choice", "Picked", "Other options"), rows)


def print_class_features(game: Game, class_name: str, level: int, names: Sequence[str]) -> None:
    """Print the hero that `features: [class, *names]` gives."""
    library = require_library(game)
    if not library.list_class_ids():
        raise BadInput(f"{game.id} has no library of classes")
    try:
        class_id = parse_choice(class_name, library.list_class_ids(), "class")
    except ValueError as error:
        raise BadInput(str(error)) from None
    sheet = {"class": class_id, "level": str(level), "features": [CLASS_KEYWORD, *names]}
    expansion = SheetExpansion(library, sheet)
    if expansion.errors:
        raise BadInput("; ".join(f"{field}: {reason}" for field, _, reason in expansion.errors))
    summary = summarize_expansion(expansion)
    click.secho(f"{library.load_class(class_id, level).name}, level {level}", bold=True)
    creature = describe_sheet_data(game, sheet | {"name": class_id}, is_hero=True)
    texts = describe_library_features(game, sheet, True, creature)
    stats = {"HP": summary.fields.get("hp"), **(creature.stats if creature else {})}
    click.echo(wrap_text(format_stats_line(stats)) + "\n")
    for heading, features in (("Feature", summary.features), ("Spell", summary.spells)):
        if features:
            rows = [
                (feature.name, format_status(feature, texts.get(feature.name, "")))
                for feature in features
            ]
            print_table((heading, "In Fracas"), rows)
            click.echo()
    print_choices(summary.slots)
    click.echo("\nChoose on a sheet with 'features: [class, NAME, ...]', or here with --pick NAME.")
