"""The `fracas` command group. Each subcommand imports its dependencies lazily."""

import atexit
import gc
import io
import sys
from typing import Any

import click

from fracas import __version__
from fracas.cli import (
    compare,
    day,
    dice,
    fights,
    import_export,
    info,
    replay,
    serve,
    simulate,
    suggest,
    tune,
)
from fracas.errors import Refusal, wrap_os_error


class CommandLineError(click.ClickException):
    exit_code = 2


class FracasCommandGroup(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # Imports allocate many objects and little garbage, so collect rarely to start faster.
        gc.set_threshold(50_000)
        # Skip collecting those objects at exit too.
        atexit.register(gc.freeze)
        # On Windows, click would otherwise expand '2d6*2' as a glob pattern.
        return super().main(*args, windows_expand_args=False, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise CommandLineError(str(refusal)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandLineError(str(wrap_os_error(error))) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List each command with its full first sentence, which click would truncate."""
        rows = [
            (name, command.get_short_help_str(limit=200)) for name, command in self.commands.items()
        ]
        with formatter.section("Commands"):
            formatter.write_dl(rows)


def print_version(context: click.Context, _: click.Parameter, is_requested: bool) -> None:
    if is_requested:
        from fracas.engine.build_info import is_compiled

        click.echo(f"fracas {__version__} ({'compiled' if is_compiled() else 'interpreted'})")
        context.exit()


@click.group(
    cls=FracasCommandGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        serve.serve_web_table,
        simulate.simulate_encounter,
        tune.tune_encounter,
        compare.compare_encounters,
        day.simulate_day,
        replay.replay_fight,
        *fights.COMMANDS,
        suggest.suggest_plays,
        suggest.review_fight,
        *import_export.COMMANDS,
        *info.COMMANDS,
        dice.roll_dice,
        dice.show_odds,
    ],
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=print_version,
    help="Show the version, and whether the engine is compiled.",
)
def main() -> None:
    """Run a tabletop fight, or learn its odds.

    \b
    New here? Try:
      fracas serve
      fracas samples
      fracas simulate sample:ferry-raid
      fracas play sample:ferry-raid
    """
