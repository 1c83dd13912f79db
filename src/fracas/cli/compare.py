"""The `fracas compare` command."""

from __future__ import annotations

from contextlib import ExitStack
from functools import cache
from pathlib import Path

import click

import fracas
from fracas.cli.output import json_option
from fracas.cli.progress import open_progress_bar
from fracas.cli.report_options import add_report_options, print_results_and_write_reports
from fracas.cli.simulation_options import (
    cluster_option,
    jobs_option,
    load_encounter,
    plan_option,
    seed_option,
)
from fracas.errors import BadInput

NO_HOUSE_RULES_KEYWORDS = ("none", "no", "off")


@click.command("compare")
@click.argument("encounters", metavar="ENCOUNTER...", nargs=-1, required=True)
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=A,B",
    help="Values for a creature's field, an option or the tactics. Several make a grid.",
)
@click.option(
    "--house-rules",
    multiple=True,
    metavar="FILE.py",
    help="Play without and with a Python file that subclasses the game.",
)
@click.option("-n", "--fights", type=int, help="How many for each row.  [default: 10,000]")
@seed_option
@plan_option
@jobs_option
@cluster_option
@add_report_options
@json_option
def compare_encounters(
    encounters: tuple[str, ...],
    assignments: tuple[str, ...],
    house_rules: tuple[str, ...],
    fights: int | None,
    seed: int | None,
    plan: bool | None,
    jobs: int | None,
    cluster: str | None,
    report: Path | None,
    csv: Path | None,
    as_json: bool,
) -> None:
    """Set encounters, rules or values side by side.

    \b
    For example:
      fracas compare easy.yaml hard.yaml
      fracas compare sample:ferry-raid --set Thief.count=2..8
      fracas compare sample:ferry-raid --set heroes.tactics=cautious,reckless
      fracas compare fight.yaml --house-rules my_rules.py
    """
    from fracas.cli.render.experiments import print_comparison_results
    from fracas.lab.experiments.comparison import DEFAULT_FIGHT_COUNT
    from fracas.lab.parallel.interrupts import SimulationInterrupt

    settings, house_rules_files = parse_setting_assignments(assignments)
    if house_rules and house_rules_files:
        raise BadInput("--house-rules cannot be combined with --set house_rules=...")
    sources = [load_encounter(file) for file in encounters]
    file_names = [Path(file).name for file in encounters]
    try:
        with ExitStack() as exit_stack:
            get_progress_bar = cache(
                lambda total: exit_stack.enter_context(open_progress_bar(total))
            )

            def report_progress(completed_count: int, total_count: int) -> None:
                if update := get_progress_bar(total_count):
                    update(completed_count)

            comparison = fracas.compare(
                sources,
                settings,
                house_rules=[None, *house_rules] if house_rules else house_rules_files,
                names=file_names if len(set(file_names)) == len(file_names) else encounters,
                fights=DEFAULT_FIGHT_COUNT if fights is None else fights,
                seed=seed,
                plan=plan,
                jobs=jobs,
                cluster=cluster,
                progress=report_progress,
            )
    except SimulationInterrupt as interrupt:
        comparison = interrupt.so_far
    print_results_and_write_reports(comparison, print_comparison_results, as_json, report, csv)


def parse_setting_assignments(
    assignments: tuple[str, ...],
) -> tuple[dict[str, str], list[str | None]]:
    """Return the settings and, separately, the house rules files, which are executable code."""
    from fracas.encounters.yaml_reader import normalize_field_name

    settings: dict[str, str] = {}
    house_rules_files: list[str | None] = []
    for assignment in assignments:
        name, separator, values = (part.strip() for part in assignment.rpartition("="))
        if not (separator and name):
            raise BadInput(
                f"--set takes NAME=A,B, such as Goblin.count=2,4; got '{assignment[:60]}'"
            )
        if normalize_field_name(name) == "house_rules":
            file_names = filter(None, map(str.strip, values.split(",")))
            house_rules_files += [
                None if file.casefold() in NO_HOUSE_RULES_KEYWORDS else file for file in file_names
            ]
        else:
            settings[name] = f"{settings[name]},{values}" if name in settings else values
    return settings, house_rules_files
