"""The `fracas replay` command."""

import re

import click

import fracas
from fracas.cli.output import house_rules_option
from fracas.cli.render.fight import print_events
from fracas.cli.simulation_options import (
    load_encounter_or_fight,
    plan_option,
    tactics_option,
    targeting_option,
)


@click.command("replay")
@click.argument("encounter", metavar="ENCOUNTER_OR_FIGHT")
@click.argument("raw_selector", metavar="typical|worst|best|NUMBER")
@click.argument("path", metavar="[NEW_FIGHT]", required=False)
@click.option("--seed", type=int, help="The simulation's seed. A fight's number needs it.")
@click.option("-n", "--fights", type=int, help="How many fights to choose among.")
@tactics_option
@targeting_option
@plan_option
@house_rules_option
def replay_fight(
    encounter: str,
    raw_selector: str,
    path: str | None,
    seed: int | None,
    fights: int | None,
    tactics: dict[str, str],
    targeting: str | None,
    plan: bool | None,
    house_rules: str | None,
) -> None:
    """Read one simulated fight, turn by turn, and save it as NEW_FIGHT if that is given."""
    is_number = re.fullmatch(r"[0-9][0-9,]{0,30}", raw_selector)
    selector = int(raw_selector.replace(",", "")) if is_number else raw_selector
    source = load_encounter_or_fight(encounter, house_rules)
    print_events(
        fracas.replay(
            source, selector, path, seed, fights, tactics=tactics, targeting=targeting, plan=plan
        ).log()
    )
    if path is not None:
        click.secho(f"Saved as {path}; in 'fracas play', 'undo' goes back a turn.", dim=True)
