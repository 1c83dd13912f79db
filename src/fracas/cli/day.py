"""The `fracas day` command."""

from __future__ import annotations

from pathlib import Path

import click

import fracas
from fracas.cli.output import house_rules_option, json_option
from fracas.cli.progress import open_progress_bar
from fracas.cli.report_options import add_report_options, print_results_and_write_reports
from fracas.cli.simulation_options import (
    cluster_option,
    jobs_option,
    plan_option,
    seconds_option,
    seed_option,
    tactics_option,
    targeting_option,
)


@click.command("day")
@click.argument("steps", nargs=-1, required=True, metavar="DAY_FILE | ENCOUNTER [REST]...")
@click.option("--party", metavar="FILE", help="Heroes to take the place of the encounters' own.")
@click.option("-n", "--days", type=int, help="How many to play.  [default: enough for ±0.5 points]")
@seconds_option
@seed_option
@tactics_option
@targeting_option
@plan_option
@jobs_option
@cluster_option
@house_rules_option
@add_report_options
@json_option
def simulate_day(
    steps: tuple[str, ...],
    party: str | None,
    days: int | None,
    seconds: float | None,
    seed: int | None,
    tactics: dict[str, str],
    targeting: str | None,
    plan: bool | None,
    jobs: int | None,
    cluster: str | None,
    house_rules: str | None,
    report: Path | None,
    csv: Path | None,
    as_json: bool,
) -> None:
    """Learn how a party fares through several encounters, and the rests between.

    \b
    For example:
      fracas day sample:lock-gate "short rest" sample:weir-mother
    """
    from fracas.cli.render.day import print_day_results
    from fracas.lab.parallel.interrupts import SimulationInterrupt
    from fracas.lab.stopping_rules import WORST_CASE_FIGHT_COUNT

    qualifier = "up to " if days is None else ""
    try:
        with open_progress_bar(days or WORST_CASE_FIGHT_COUNT, qualifier, noun="day") as progress:
            results = fracas.day(
                *(steps, days, seed, jobs, progress),
                party=party,
                tactics=tactics,
                targeting=targeting,
                plan=plan,
                seconds=seconds,
                cluster=cluster,
                house_rules=house_rules,
            )
    except SimulationInterrupt as interrupt:
        results = interrupt.so_far
    print_results_and_write_reports(results, print_day_results, as_json, report, csv)
