"""The `fracas play` command: an interactive prompt for a live fight."""

from __future__ import annotations

import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

import fracas
from fracas.cli.output import house_rules_option, player_option, print_table, wrap_text
from fracas.cli.render.fight import (
    print_action_options,
    print_events,
    print_fight_view,
    print_table_prompt,
)
from fracas.cli.suggest import print_suggestions, print_turning_points
from fracas.errors import AgainstTheRules, BadInput, Refusal, StaleCommandError

if TYPE_CHECKING:
    from fracas.lab.suggestions.search import Suggestion
    from fracas.live.storage.save_file import SaveTransaction
    from fracas.live.table import Table
    from fracas.live.views.fight import Event

LOG_TAIL_LINE_COUNT = 20
ODDS_TIME_LIMIT_SECONDS = 1.0
BUILTIN_COMMAND_HELP = {
    "show": "The order, health, budgets and map",
    "options": "What can be done now, with its cost and odds; or 'options NAME'",
    "sheet": "The stat block of whoever acts; or 'sheet NAME'",
    "log": "The last lines of the log; 'log all' for all of it",
    "undo": "Take back the last command",
    "redo": "Put it back",
    "tick": "Play for whoever has missed a deadline",
    "odds": "The GM's odds from here, and after each open answer; or 'odds all'",
    "suggest": "The best plays now, with their win chances; 'suggest 1' plays the first",
    "review": "The turning points of a finished fight",
    "post": "Write an update for a forum; or 'post bbcode' and the like",
    "help": "This; 'help all' for every command, or 'help COMMAND'",
    "quit": "Leave; the fight is already saved",
}


@click.command("play")
@click.argument("source", metavar="ENCOUNTER_OR_FIGHT")
@click.option("--save", "path", metavar="FIGHT", help="The file for a new fight.")
@click.option("--seed", type=int, help="Makes a new fight's dice repeatable.")
@player_option
@house_rules_option
def play_fight(
    source: str, path: str | None, seed: int | None, player: str | None, house_rules: str | None
) -> None:
    """Play at the terminal. An encounter starts a new fight, saved in this folder."""
    from fracas.live.storage.save_file import is_save_file

    if is_save_file(source):
        if path or seed is not None:
            raise BadInput(
                f"--save and --seed apply only to a new fight, but {source} is a saved one"
            )
        table = fracas.resume(source, house_rules)
        table.require_house_rules()
        print_events(table.log(player)[-LOG_TAIL_LINE_COUNT // 2 :])
    else:
        encounter = fracas.load(source, house_rules)
        table = fracas.start(encounter, path or find_unused_save_path(source), seed)
        print_events(table.log(player))
    click.echo()
    shell = FightShell(table, player)
    shell.handle_show_command("")
    click.secho("Type 'options', 'help' or a command. Tab completes.", dim=True)
    shell.run_command_loop()
    click.echo(f"Saved as {table.save_file.path}; 'fracas play' with that file goes on from here.")


def find_unused_save_path(source: str) -> Path:
    stem = Path(source.removeprefix("sample:")).stem
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}.fight") for number in count(1))
    return next(path for path in paths if not path.exists())


def read_head_step_identity(transaction: SaveTransaction) -> tuple[int, str]:
    step_number = transaction.read_head_step_number()
    return step_number, transaction.hash_step(step_number)


class FightShell:
    """The read-eval-print loop. The method `handle_NAME_command` implements each built-in one."""

    def __init__(self, table: Table, player: str | None) -> None:
        self.table = table
        self.player = player
        # The suggestions listed last, and the number and digest of the step that they are for.
        self.suggestions: list[Suggestion] = []
        self.suggested_step = (0, "")

    def run_command_loop(self) -> None:
        read_line: Callable[[], str] = input
        if sys.stdin.isatty() and sys.stdout.isatty():
            from fracas.cli.prompt import create_line_reader

            read_line = create_line_reader(self.table, self.player, list(BUILTIN_COMMAND_HELP))
        while True:
            try:
                line = read_line().strip()
                if line.casefold() in ("quit", "exit", "q"):
                    return
                self.execute_line(line)
            except EOFError:
                return
            except KeyboardInterrupt:
                click.secho("'quit' or Ctrl-D leaves.", dim=True)
            except Refusal as refusal:
                click.secho("\n".join(map(wrap_text, str(refusal).splitlines())), fg="red")

    def execute_line(self, line: str) -> None:
        from fracas.live.commands.parser import get_game_verbs

        keyword, _, argument = line.partition(" ")
        keyword = {"?": "help", "map": "show", "": "show"}.get(
            keyword.casefold(), keyword.casefold()
        )
        # A game may define its own verb 'help ALLY'.
        verbs = get_game_verbs(self.table.encounter.game)
        is_game_verb = (
            keyword in verbs
            and argument
            and argument.casefold() not in ("all", *verbs, *BUILTIN_COMMAND_HELP)
        )
        if keyword in BUILTIN_COMMAND_HELP and not is_game_verb:
            getattr(self, f"handle_{keyword}_command")(argument.strip())
            return
        self.apply_and_print_input(lambda: self.table.do(line, player=self.player))

    def apply_and_print_input(self, apply_input: Callable[[], list[Event]]) -> None:
        old_view = self.table.show(self.player)
        print_events(apply_input())
        new_view = self.table.show(self.player)
        if new_view.round != old_view.round or (new_view.over and not old_view.over):
            click.echo()
            print_fight_view(new_view, self.table.map(self.player))
        elif [combatant.at for combatant in new_view.combatants] != [
            combatant.at for combatant in old_view.combatants
        ]:
            self.print_map()
        print_table_prompt(self.table, self.player)
        if new_view.over and not old_view.over and self.player is None:
            click.secho("'review' shows the fight's turning points.", dim=True)

    def print_map(self) -> None:
        from fracas.cli.maps import print_focused_viewport

        if map_view := self.table.map(self.player):
            click.echo()
            print_focused_viewport(map_view)

    def require_gm(self, keyword: str) -> None:
        if self.player is not None:
            raise AgainstTheRules(f"only the GM can say '{keyword}'")

    def handle_show_command(self, _: str) -> None:
        view = self.table.show(self.player)
        print_fight_view(view, self.table.map(self.player))
        print_table_prompt(self.table, self.player)

    def handle_options_command(self, name: str) -> None:
        print_action_options(self.table.options(self.player, name or None))

    def handle_sheet_command(self, name: str) -> None:
        from fracas.cli.render.stat_block import print_requested_stat_blocks

        print_requested_stat_blocks(self.table, self.player, name)

    def handle_log_command(self, argument: str) -> None:
        print_events(self.table.log(self.player)[0 if argument else -LOG_TAIL_LINE_COUNT :])

    def handle_undo_command(self, _: str) -> None:
        self.require_gm("undo")
        click.echo(f"Undone: {self.table.undo()}")
        print_table_prompt(self.table)

    def handle_redo_command(self, _: str) -> None:
        self.require_gm("redo")
        click.echo(f"Redone: {self.table.redo()}")
        print_table_prompt(self.table)

    def handle_tick_command(self, _: str) -> None:
        self.apply_and_print_input(lambda: self.table.apply_due_actions(self.player))

    def handle_odds_command(self, argument: str) -> None:
        from fracas.cli.render.simulation import print_simulation_results, print_simulation_summary
        from fracas.lab.planning.api import MAX_LIVE_PILOT_SECONDS

        self.require_gm("odds")
        if argument:
            print_simulation_results(fracas.simulate(self.table))
            return
        results = fracas.simulate(
            self.table, jobs=1, seconds=ODDS_TIME_LIMIT_SECONDS, plan_seconds=MAX_LIVE_PILOT_SECONDS
        )
        print_simulation_summary(results)
        margin = f"±{results.margin * 100:.1f} points"
        click.secho(f"From here, played by bots; {margin}. 'odds all' says more.", dim=True)

    def handle_suggest_command(self, argument: str) -> None:
        if argument.isdecimal():
            self.play_listed_suggestion(argument)
            return
        with self.table.save_file.open_transaction() as transaction:
            step_identity = read_head_step_identity(transaction)
        self.suggestions = fracas.suggest(self.table, self.player, argument or None)
        self.suggested_step = step_identity
        print_suggestions(self.suggestions, self.player)
        click.secho("'suggest 1' plays the first.", dim=True)

    def play_listed_suggestion(self, number_text: str) -> None:
        from fracas.lab.suggestions.api import (
            STALE_MESSAGE,
            play_suggestion,
            require_current_suggestion,
        )

        suggestions = {str(number): play for number, play in enumerate(self.suggestions, 1)}
        if number_text not in suggestions:
            raise BadInput(f"no suggestion has the number {number_text:.20}; 'suggest' lists them")
        step_number, digest = self.suggested_step

        def require_same_step(transaction: SaveTransaction) -> None:
            is_undone = step_number > transaction.read_head_step_number()
            if is_undone or transaction.hash_step(step_number) != digest:
                raise StaleCommandError(STALE_MESSAGE)
            require_current_suggestion(transaction, step_number, self.player)

        commands = suggestions[number_text].commands
        self.apply_and_print_input(
            lambda: play_suggestion(self.table, commands, self.player, require_same_step)
        )

    def handle_review_command(self, _: str) -> None:
        print_turning_points(fracas.find_turning_points(self.table, self.player), self.player)

    def handle_post_command(self, markup: str) -> None:
        self.require_gm("post")
        click.echo(fracas.post(self.table, markup or "text"))

    def handle_help_command(self, topic: str) -> None:
        from fracas.cli.info import print_command_reference
        from fracas.live.commands.parser import get_game_verbs
        from fracas.name_matching import resolve_name

        game = self.table.encounter.game
        verbs = get_game_verbs(game)
        if topic.casefold() == "all":
            print_command_reference(game, include_gm_verbs=self.player is None)
        elif topic.casefold() in BUILTIN_COMMAND_HELP:
            click.echo(BUILTIN_COMMAND_HELP[topic.casefold()])
        elif topic:
            verb = resolve_name(topic, verbs, "command")
            click.echo(f"{verb.usage}\n  {verb.description}")
        else:
            click.echo(f"{game.turns}\nA command is '[NAME:] verb ...', as in 'attack goblin 1'.\n")
            print_table(("At this prompt", "Does"), BUILTIN_COMMAND_HELP.items())
            for audience, is_gm_only in (("Anyone", False), ("The GM", True)):
                keywords = [
                    keyword for keyword, verb in verbs.items() if verb.is_gm_only == is_gm_only
                ]
                click.echo("\n" + wrap_text(f"{audience}: {', '.join(sorted(keywords))}."))
