"""Prints the stat blocks of imported creatures."""

import click

from fracas.cli.render.stat_block import print_stat_block
from fracas.descriptions.creatures import AbilityDescription
from fracas.encounters.sheet_descriptions import describe_sheet_data
from fracas.importers.results import Imported
from fracas.live.views.stat_block import FeatureView, StatBlockView
from fracas.rules import find_game


def build_feature_views(parts: list[AbilityDescription]) -> list[FeatureView]:
    return [
        FeatureView(
            part.name, part.text, part.note and f"Left to the GM: {part.note}", "", part.options
        )
        for part in parts
        if part.is_shown()
    ]


def print_imported_stat_blocks(imported: Imported) -> None:
    game = find_game(imported.rules)
    for creature in imported.creatures:
        if (sheet := creature.sheet) is None:
            continue
        description = describe_sheet_data(game, sheet, creature.is_hero)
        if description is None:
            click.echo(f"{creature.name} cannot be described apart from its encounter.\n")
            continue
        stat_block = StatBlockView(
            stats=({"HP": str(sheet["hp"])} if "hp" in sheet else {}) | description.stats,
            pools=build_feature_views(description.pools),
            attacks=build_feature_views(description.attacks),
            abilities=build_feature_views(description.abilities),
            note=sheet.get("note", ""),
        )
        print_stat_block(creature.name, stat_block)
        click.echo()
