"""Prints a creature's stat block at the terminal."""

import click

from fracas.cli.output import wrap_text
from fracas.descriptions.creatures import format_stats_line
from fracas.descriptions.grammar import add_full_stop
from fracas.errors import AgainstTheRules
from fracas.live.live_fight import LiveFight
from fracas.live.participants import resolve_participant
from fracas.live.table import Table
from fracas.live.views.action_options import list_default_actors
from fracas.live.views.stat_block import StatBlockView, build_stat_block
from fracas.name_matching import resolve_name


def print_stat_block(name: str, stat_block: StatBlockView) -> None:
    click.secho(name, bold=True)
    if stat_block.stats:
        click.echo(wrap_text(format_stats_line(stat_block.stats)))
    for feature in (*stat_block.pools, *stat_block.attacks, *stat_block.abilities):
        title = add_full_stop(f"{feature.name} ({feature.left})" if feature.left else feature.name)
        line = wrap_text(" ".join(filter(None, [title, feature.details, feature.note])))
        click.echo(line.replace(title, click.style(title, bold=True), 1))
        for option in feature.options:
            click.echo(wrap_text(f"{option.name}: {option.text}", indent="  "))
    for line in stat_block.note.splitlines():
        click.secho(wrap_text(line), dim=True)


def print_requested_stat_blocks(table: Table, player: str | None, name: str) -> None:
    """Print the stat block of the creature `name`, or else of whoever `player` can act for."""
    live_fight = LiveFight(table.encounter, table.read_last_step().state)
    participant = resolve_participant(player, live_fight.fight)
    fighters = list_default_actors(live_fight, participant)
    if name or not fighters:
        visible_fighters = participant.list_visible_fighters(live_fight.fight)
        fighters_by_name = {fighter.name: fighter for fighter in visible_fighters}
        fighters = [resolve_name(name, fighters_by_name, "combatant")]
    for fighter in fighters:
        stat_block = build_stat_block(live_fight, fighter, participant)
        if stat_block is None:
            raise AgainstTheRules(f"{participant.player} does not run {fighter.name}")
        print_stat_block(fighter.name, stat_block)
