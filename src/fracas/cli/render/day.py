"""Terminal output of `DayResults`."""

from shutil import get_terminal_size

import click

from fracas.cli.output import print_table
from fracas.cli.render.simulation import print_run_notes_and_statistics
from fracas.cli.render.tables import (
    MAX_ROW_COUNT,
    format_cell,
    print_omitted_count,
    print_result_table,
)
from fracas.formatting import format_percent
from fracas.lab.day.results import DayResults, HeroState, StageResult
from fracas.lab.result_tables import (
    build_day_outcome_table,
    build_stage_table,
    format_mean_amount,
    has_reportable_change,
)


def print_day_results(results: DayResults) -> None:
    click.secho(f"{results.title or 'An adventuring day'} ({results.rules})\n", dim=True)
    click.secho(click.wrap_text(results.summary, get_terminal_size().columns - 1), bold=True)
    click.echo()
    print_result_table(build_day_outcome_table(results))
    click.echo()
    print_stage_table(results.encounters)
    for number, stage in enumerate(results.encounters, 1):
        print_stage_hero_table(number, stage)
    click.echo()
    print_run_notes_and_statistics(results, results.days, "day", results.days_per_second)


def print_stage_table(stages: list[StageResult]) -> None:
    """Print the table without its intervals, which do not fit, and with a row per rest."""
    table = build_stage_table(stages, include_party_hp=True)
    rows = []
    for stage, cells in zip(stages, table.rows, strict=True):
        rows += [[f"({rest} rest)"] for rest in stage.rests]
        rows.append([format_cell(cell) for cell in cells])
    print_table(table.headings, rows, numeric_columns=range(1, len(table.headings)))


def format_whole_percent(fraction: float) -> str:
    return format_percent(fraction, decimal_places=0)


def format_changed_resources(hero: HeroState) -> str:
    texts = []
    for resource in filter(has_reportable_change, hero.supplies if hero.alive else []):
        maximum_suffix = "" if resource.full is None else f"/{resource.full}"
        texts.append(f"{resource.name} {format_mean_amount(resource.mean)}{maximum_suffix}")
    return ", ".join(texts)


def print_stage_hero_table(number: int, stage: StageResult) -> None:
    if stage.entering is None or stage.odds is None:
        return
    heroes = stage.entering.heroes
    columns = {
        f"Into fight {number}": [hero.name for hero in heroes],
        "Alive": [format_whole_percent(hero.alive) for hero in heroes],
        "HP": [f"{hero.hp:.0f} of {hero.full_hp:.0f}" if hero.alive else "" for hero in heroes],
        "Goes down": [format_whole_percent(stage.odds.down[hero.name]) for hero in heroes],
        "Dies": [format_whole_percent(stage.odds.dead[hero.name]) for hero in heroes],
    }
    if any(resource_texts := [format_changed_resources(hero) for hero in heroes]):
        columns["Worn down"] = resource_texts
    click.echo()
    rows = list(zip(*columns.values(), strict=True))
    print_table(list(columns), rows[:MAX_ROW_COUNT], numeric_columns=range(1, 5))
    print_omitted_count(len(rows), "combatant")
