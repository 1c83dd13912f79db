"""The informational commands `fracas check`, `fracas rules` and `fracas samples`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fracas.atomic_write import write_file_atomically
from fracas.cli.output import house_rules_option, print_table
from fracas.errors import BadInput
from fracas.formatting import format_value, pluralize

if TYPE_CHECKING:
    from fracas.contract.game import Game


@click.command("check")
@click.argument("file")
@house_rules_option
def validate_encounter_file(file: str, house_rules: str | None) -> None:
    """List every mistake in an encounter or party file."""
    from fracas.encounters.loader import load_encounter_or_party

    encounter = load_encounter_or_party(file, house_rules)
    combatant_count = sum(len(entry.labels) for entry in encounter.entries)
    summary = f"{encounter.game.id}, {pluralize(combatant_count, 'combatant')}"
    is_party = len(encounter.sides) == 1
    if is_party:
        click.echo(f"{file} is fine as a party: {summary}. A fight also needs 'monsters'.")
    else:
        click.echo(f"{file} is fine: {summary}, {' against '.join(encounter.sides)}.")
    for warning in encounter.loader_warnings if is_party else encounter.list_warnings():
        click.echo(warning)
    if missing_fields := encounter.list_simulation_errors():
        heading = "It can be played live. " * (not is_party) + "To be simulated, it needs more:"
        click.echo("\n  ".join([heading, *missing_fields]))


@click.command("rules")
@click.argument("game_id", metavar="[ID]", required=False)
@click.option("--class", "class_name", metavar="NAME", help="List a class's features and choices.")
@click.option("--level", type=int, help="The level for --class.  [default: 1]")
@click.option("--pick", "picks", metavar="NAME", multiple=True, help="An option for --class.")
@click.option("--spells", "lists_spells", is_flag=True, help="List the game's spells.")
def show_rules(
    game_id: str | None,
    class_name: str | None,
    level: int | None,
    picks: tuple[str, ...],
    lists_spells: bool,
) -> None:
    """List the games, or one game's options and commands, classes or spells."""
    from fracas.cli.library_listing import print_class_features, print_spells
    from fracas.rules import find_game, list_game_ids

    if class_name is None and (picks or level is not None):
        raise BadInput("--level and --pick require --class")
    if game_id is None and (class_name is not None or lists_spells):
        raise BadInput("--class and --spells require the ID of a game")
    if game_id is None:
        games = map(find_game, list_game_ids())
        print_table(("ID", "Game", "Turns"), [(game.id, game.title, game.turns) for game in games])
        return
    game = find_game(game_id)
    if class_name is not None:
        print_class_features(game, class_name, 1 if level is None else level, picks)
    if lists_spells:
        print_spells(game)
    if class_name is None and not lists_spells:
        print_game_reference(game)


def print_game_reference(game: Game) -> None:
    click.secho(f"{game.title} ({game.id})", bold=True)
    click.echo(f"{game.turns}\n")
    options = game.options.model_fields.items()
    if rows := [
        (name, format_value(field.default), field.description or "") for name, field in options
    ]:
        print_table(("Option", "Default", "Meaning"), rows)
        click.echo()
    print_command_reference(game, include_gm_verbs=True)
    click.echo()
    names = (f"{rest.name} (or {rest.alias})" if rest.alias else rest.name for rest in game.rests)
    print_table(
        ("Rest", "Does"), zip(names, (rest.description for rest in game.rests), strict=True)
    )
    if game.library and (class_ids := game.library.list_class_ids()):
        click.echo(f"\nClasses, for --class: {', '.join(class_ids)}.")


def print_command_reference(game: Game, include_gm_verbs: bool) -> None:
    from fracas.live.commands.parser import get_game_verbs

    verbs = get_game_verbs(game).values()
    print_table(
        ("[NAME:] command", "Does"),
        [(verb.usage, verb.description) for verb in verbs if not verb.is_gm_only],
    )
    if include_gm_verbs:
        click.echo()
        rows = [(verb.usage, verb.description) for verb in verbs if verb.is_gm_only]
        print_table(("For the GM", "Does"), [*rows, ("force COMMAND", "Waive the rule against it")])
    click.echo("\nEnd an attack that you rolled with 'for 9', 'for 9 crit' or 'miss'.")
    click.echo("End any command with your own dice: 'rolled 15 4' or 'rolled attack 17, damage 9'.")
    click.echo(f"Conditions: {', '.join(game.conditions)}.")


@click.command("samples")
@click.argument("name", required=False)
@click.argument("file", required=False, type=click.Path(path_type=Path))
def show_or_copy_samples(name: str | None, file: Path | None) -> None:
    """List the sample encounters, show one, or copy one to a new FILE to edit."""
    from fracas.encounters.samples import (
        SAMPLE_PREFIX,
        find_sample_file,
        index_sample_files_by_name,
    )
    from fracas.encounters.source_locations import ValidationErrors
    from fracas.encounters.yaml_reader import read_yaml_file

    if name is None:
        data_by_name = {
            name: read_yaml_file(path, ValidationErrors())
            for name, path in index_sample_files_by_name().items()
        }
        rows = [
            (SAMPLE_PREFIX + name, data["rules"], data.get("title", ""))
            for name, data in data_by_name.items()
        ]
        print_table(("Encounter", "Game", "Title"), rows)
        return
    text = find_sample_file(name).read_text(encoding="utf-8")
    if file is None:
        click.echo(text, nl=False)
        return
    write_file_atomically(file, text.encode(), replace=False)
    click.echo(f"Wrote {file}.")


COMMANDS = (validate_encounter_file, show_rules, show_or_copy_samples)
