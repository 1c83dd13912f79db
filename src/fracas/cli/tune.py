"""The `fracas tune` command."""

from __future__ import annotations

import re
from pathlib import Path

import click

import fracas
from fracas.cli.output import house_rules_option, json_option
from fracas.cli.progress import open_progress_bar
from fracas.cli.report_options import add_report_options, print_results_and_write_reports
from fracas.cli.simulation_options import (
    cluster_option,
    jobs_option,
    load_encounter,
    plan_option,
    seed_option,
    tactics_option,
    targeting_option,
)


def parse_integer_bounds(
    _: click.Context, __: click.Parameter, raw_text: str | None
) -> tuple[int, int] | None:
    if raw_text is None:
        return None
    number_pattern = r" *([+-]?[0-9]{1,12}) *%? *"
    match = re.fullmatch(rf"{number_pattern}(?:\.\.+|…|,|-|to){number_pattern}", raw_text)
    if match is None:
        raise click.BadParameter(f"expected two integers, as in 2..8, got '{raw_text[:40]}'")
    return int(match[1]), int(match[2])


@click.command("tune")
@click.argument("encounter")
@click.option("--vary", required=True, metavar="NAME.FIELD", help="What to change.")
@click.option("--win", metavar="RATE", help="The heroes' win rate to aim for, as 85% or 0.85.")
@click.option(
    "--death",
    metavar="RATE",
    help="Or the share of fights in which a hero dies or is left down in a defeat.",
)
@click.option(
    "--between", metavar="LOW..HIGH", callback=parse_integer_bounds, help="The values to try."
)
@click.option("-o", "--output", metavar="FILE", help="Write the tuned encounter to a new file.")
@click.option("-n", "--fights", type=int, help="How many measure the answer.  [default: 8,000]")
@seed_option
@tactics_option
@targeting_option
@plan_option
@jobs_option
@cluster_option
@house_rules_option
@add_report_options
@json_option
def tune_encounter(
    encounter: str,
    vary: str,
    win: str | None,
    death: str | None,
    between: tuple[int, int] | None,
    output: str | None,
    fights: int | None,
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
    """Find the count, HP or bonus that gives a win rate or a risk of death.

    \b
    For example:
      fracas tune sample:ferry-raid --vary Thief.count --win 85%
      fracas tune sample:ferry-raid --vary Captain.damage --death 10%
      fracas tune sample:ferry-raid --vary monsters.hp --win 70% -o harder.yaml
    """
    from fracas.cli.render.experiments import print_tuning_results
    from fracas.encounters.samples import resolve_encounter_path
    from fracas.encounters.yaml_writer import validate_output_path, write_encounter
    from fracas.lab.experiments.tuning import DEFAULT_FIGHT_COUNT
    from fracas.lab.parallel.interrupts import SimulationInterrupt

    source = load_encounter(encounter, house_rules)
    if output is not None:
        validate_output_path(Path(output))
    fights = DEFAULT_FIGHT_COUNT if fights is None else fights
    try:
        with open_progress_bar(fights * 5 // 2, qualifier="about ") as progress:
            tuning = fracas.tune(
                *(source, vary, win, death),
                between=between,
                fights=fights,
                seed=seed,
                tactics=tactics,
                targeting=targeting,
                plan=plan,
                jobs=jobs,
                cluster=cluster,
                progress=progress,
            )
    except SimulationInterrupt as interrupt:
        tuning = interrupt.so_far
    print_results_and_write_reports(tuning, print_tuning_results, as_json, report, csv)
    if output is not None:
        tuned_encounter = fracas.varied(source, {tuning.vary: tuning.value})
        write_encounter(tuned_encounter, output, resolve_encounter_path(encounter))
        description = "tuned encounter" if tuning.reached else "encounter with the nearest value"
        click.echo(f"The {description} is saved as {output}.", err=as_json)
