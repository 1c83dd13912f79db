"""The `fracas suggest` and `fracas review` commands."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

import fracas
from fracas.cli.output import house_rules_option, json_option, player_option, print_json, wrap_text
from fracas.formatting import format_percent

if TYPE_CHECKING:
    from fracas.lab.suggestions.search import Suggestion
    from fracas.lab.suggestions.turning_points import TurningPoint

PLAYER_MODEL_NOTE = "From what the players know: monsters are given heroes' HP and attacks."


def add_analysis_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
        house_rules_option,
        player_option,
        click.option("--seed", type=int, help="With --rollouts, makes the result repeatable."),
        click.option("--rollouts", type=int, help="Play out about this many fights instead."),
        click.option("--seconds", type=float, help="How long to play out fights."),
    ):
        function = option(function)
    return function


@click.command("suggest")
@click.argument("fight")
@click.argument("name", required=False)
@add_analysis_options
def suggest_plays(
    fight: str,
    name: str | None,
    seconds: float | None,
    rollouts: int | None,
    seed: int | None,
    player: str | None,
    house_rules: str | None,
    as_json: bool,
) -> None:
    """List the best plays for whoever acts, each with its win chance."""
    table = fracas.resume(fight, house_rules)
    suggestions = fracas.suggest(table, player, name, seconds=seconds, rollouts=rollouts, seed=seed)
    if as_json:
        print_json([suggestion.to_json() for suggestion in suggestions])
    else:
        print_suggestions(suggestions, player)


@click.command("review")
@click.argument("fight")
@add_analysis_options
def review_fight(
    fight: str,
    seconds: float | None,
    rollouts: int | None,
    seed: int | None,
    player: str | None,
    house_rules: str | None,
    as_json: bool,
) -> None:
    """Show the turning points of a finished fight."""
    table = fracas.resume(fight, house_rules)
    points = fracas.find_turning_points(
        table, player, seconds=seconds, rollouts=rollouts, seed=seed
    )
    if as_json:
        print_json([point.to_json() for point in points])
    else:
        print_turning_points(points, player)


def print_suggestions(suggestions: list[Suggestion], player: str | None) -> None:
    from fracas.lab.headline import format_plan_sentence

    if not suggestions:
        click.echo("There is nothing to suggest now.")
        return
    click.secho(f"Chance to win: {suggestions[0].side}", bold=True)
    for number, suggestion in enumerate(suggestions, 1):
        click.echo(
            f"{number}. {suggestion.format_win():>4} {f'({suggestion.format_interval()})':9}  "
            f"{suggestion}"
        )
    note = f"Bots played on {suggestions[0].rollouts:,} times after each, on the same dice."
    if suggestions[0].plan:
        note += f" {format_plan_sentence(suggestions[0].plan)}"
    click.secho(wrap_text(f"{note} {PLAYER_MODEL_NOTE}" if player else note), dim=True)


def print_turning_points(points: list[TurningPoint], player: str | None) -> None:
    if not points:
        click.echo("No single step clearly changed the party's chance to win.")
        return
    click.secho("Turning points, by the party's chance to win", bold=True)
    for point in points:
        before, after = (format_percent(win, 0) for win in (point.win_before, point.win_after))
        click.echo(f"Round {point.round}: {before} to {after}")
        for text in point.events:
            click.echo(f"  {text}")
    if player:
        click.secho(PLAYER_MODEL_NOTE, dim=True)
