"""The `fracas simulate` command."""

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
    load_encounter_or_fight,
    plan_option,
    seconds_option,
    seed_option,
    tactics_option,
    targeting_option,
)
from fracas.errors import BadInput


@click.command("simulate")
@click.argument("encounter", metavar="ENCOUNTER_OR_FIGHT")
@click.option(
    "-n", "--fights", type=int, help="How many to play.  [default: enough for ±0.5 points]"
)
@seconds_option
@seed_option
@tactics_option
@targeting_option
@plan_option
@click.option(
    "--range/--no-range",
    "by_tactics",
    default=None,
    help="Try each of the heroes' tactics, and each of the monsters' targeting styles.",
)
@click.option(
    "--replay",
    "replay_directory",
    metavar="FOLDER",
    help="Save a typical, the worst and the best fight.",
)
@jobs_option
@cluster_option
@house_rules_option
@add_report_options
@json_option
def simulate_encounter(
    encounter: str,
    fights: int | None,
    seconds: float | None,
    seed: int | None,
    tactics: dict[str, str],
    targeting: str | None,
    plan: bool | None,
    by_tactics: bool | None,
    replay_directory: str | None,
    jobs: int | None,
    cluster: str | None,
    house_rules: str | None,
    report: Path | None,
    csv: Path | None,
    as_json: bool,
) -> None:
    """Learn the odds of an encounter, or of a saved fight from where it stands."""
    from fracas.cli.render.simulation import print_simulation_results
    from fracas.lab.parallel.interrupts import SimulationInterrupt
    from fracas.lab.stopping_rules import WORST_CASE_FIGHT_COUNT

    source = load_encounter_or_fight(encounter, house_rules)
    replay_paths = (
        {} if replay_directory is None else prepare_replay_directory(Path(replay_directory))
    )
    qualifier = "up to " if fights is None else ""
    try:
        with open_progress_bar(fights or WORST_CASE_FIGHT_COUNT, qualifier) as progress:
            results = fracas.simulate(
                *(source, fights, seed, jobs, progress),
                tactics=tactics,
                targeting=targeting,
                plan=plan,
                by_tactics=by_tactics,
                seconds=seconds,
                cluster=cluster,
            )
    except SimulationInterrupt as interrupt:
        results = interrupt.so_far
    print_results_and_write_reports(results, print_simulation_results, as_json, report, csv)
    for name, path in replay_paths.items():
        fracas.replay(
            source, results.notable[name], path, results.seed, tactics=tactics, targeting=targeting
        )
        click.echo(f"The {name} fight is saved as {path}.", err=as_json)
    if not (replay_paths or as_json):
        notable_text = ", ".join(f"{name} {number}" for name, number in results.notable.items())
        click.secho(f"For 'fracas replay', with that seed: {notable_text}.", dim=True)


def prepare_replay_directory(output_directory: Path) -> dict[str, Path]:
    from fracas.lab.replay import NOTABLE_FIGHT_NAMES
    from fracas.live.storage.save_file import require_unused_path

    paths = {name: output_directory / f"{name}.fight" for name in NOTABLE_FIGHT_NAMES}
    for path in paths.values():
        require_unused_path(path)
    try:
        output_directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(
            f"cannot create the --replay directory {output_directory}: {error.strerror}"
        ) from None
    return paths
