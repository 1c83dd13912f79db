"""The options and argument loaders that the simulation commands share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import fracas
from fracas.errors import BadInput

if TYPE_CHECKING:
    from fracas.encounters.encounter import Encounter
    from fracas.live.table import Table


def parse_tactics(
    _: click.Context, __: click.Parameter, raw_values: tuple[str, ...]
) -> dict[str, str]:
    """Return preset names by side. The key "" applies to all sides."""
    parts = (raw_value.rpartition("=") for raw_value in raw_values)
    return {side.strip(): name for side, _, name in parts}


tactics_option = click.option(
    "--tactics",
    multiple=True,
    metavar="[SIDE=]NAME",
    callback=parse_tactics,
    help="sensible, reckless, cautious or plain, for everyone or for one side.",
)
targeting_option = click.option(
    "--targeting",
    metavar="STYLE",
    help="How the monsters pick targets: gentle, natural or ruthless.",
)
plan_option = click.option(
    "--plan/--no-plan",
    default=None,
    help="First try some plans for the party, such as whom to kill first.  "
    "[default: in all but small runs]",
)
seconds_option = click.option("--seconds", type=float, help="The most time to take.  [default: 3]")
seed_option = click.option(
    "--seed", type=int, help="The same seed gives the same result, however long it takes."
)
jobs_option = click.option("--jobs", type=int, help="How many cores to use.  [default: all]")
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the Dask cluster at this address."
)


def load_encounter_or_fight(source: str, house_rules: str | None) -> Encounter | Table:
    from fracas.live.storage.save_file import is_save_file

    return (fracas.resume if is_save_file(source) else fracas.load)(source, house_rules)


def load_encounter(file: str, house_rules: str | None = None) -> Encounter:
    from fracas.live.storage.save_file import is_save_file

    if is_save_file(file):
        raise BadInput(f"{file} is a saved fight; give the encounter that it was started from")
    return fracas.load(file, house_rules)
