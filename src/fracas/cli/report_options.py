"""Output of the simulation commands' results as text, JSON, HTML and CSV."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import fracas
from fracas.cli.output import print_json, validate_and_write_file, validate_file_writable

if TYPE_CHECKING:
    from fracas.reports.renderer import LabResults

CommandT = TypeVar("CommandT", bound=Callable[..., Any])
ResultsT = TypeVar("ResultsT", bound="LabResults")

SIGINT_EXIT_CODE = 130
SUFFIX_BY_OPTION = {"report": ".html", "csv": ".csv"}
# Output paths and execution options, which the rerun command in a report does not need. The report
# adds the seed itself.
OPTIONS_OMITTED_FROM_RERUN = {"--report", "--csv", "--replay", "--output", "-o"}
OPTIONS_OMITTED_FROM_RERUN |= {"--seed", "--seconds", "--jobs", "--cluster", "--json"}
COUNT_OPTIONS = {"-n", "--fights", "--days"}


def parse_output_path(
    _: click.Context, option: click.Parameter, raw_path: str | None
) -> Path | None:
    if raw_path is None:
        return None
    suffix, file = SUFFIX_BY_OPTION[str(option.name)], Path(raw_path)
    validate_file_writable(file, suffix)
    return file


def add_report_options(command: CommandT) -> CommandT:
    report_option = click.option(
        "--report",
        metavar="FILE.html",
        callback=parse_output_path,
        help="Write a page with charts.",
    )
    csv_option = click.option(
        "--csv",
        metavar="FILE.csv",
        callback=parse_output_path,
        help="Write a table for a spreadsheet.",
    )
    return report_option(csv_option(command))


def print_results_and_write_reports(
    results: ResultsT,
    print_text: Callable[[ResultsT], None],
    as_json: bool,
    report_path: Path | None,
    csv_path: Path | None,
) -> None:
    """Print `results` and write the reports. If the run was interrupted, exit with status 130."""
    # Write the files on close, so that a full disk loses no printed output and a closed pipe loses
    # no file.
    click.get_current_context().call_on_close(lambda: write_reports(results, report_path, csv_path))
    if as_json:
        print_json(results.to_json())
    else:
        print_text(results)
    if results.interrupted:
        sys.exit(SIGINT_EXIT_CODE)


def write_reports(results: LabResults, report_path: Path | None, csv_path: Path | None) -> None:
    if report_path is not None:
        # After an interrupt, the report supplies the actual count in place of the requested one.
        omitted_options = (
            OPTIONS_OMITTED_FROM_RERUN | COUNT_OPTIONS
            if results.interrupted
            else OPTIONS_OMITTED_FROM_RERUN
        )
        html = fracas.to_html(results, format_rerun_command_line(omitted_options))
        validate_and_write_file(
            report_path, html.encode(errors="backslashreplace"), SUFFIX_BY_OPTION["report"]
        )
        click.echo(f"The report is in {report_path}.", err=True)
    if csv_path is not None:
        validate_and_write_file(csv_path, fracas.to_csv(results), SUFFIX_BY_OPTION["csv"])
        click.echo(f"The table is in {csv_path}.", err=True)


def format_rerun_command_line(omitted_options: set[str]) -> str:
    from subprocess import list2cmdline

    value_options = {
        name
        for parameter in click.get_current_context().command.params
        if isinstance(parameter, click.Option) and not parameter.is_flag
        for name in parameter.opts
    }
    retained, arguments = ["fracas"], iter(sys.argv[1:])
    for argument in arguments:
        if argument == "--":
            # The report appends options, which `--` would turn into file names.
            retained += [f"./{path}" if path.startswith("-") else path for path in arguments]
            break
        # A value can be attached, as in --fights=100 and -n100, or be the next argument.
        name = argument.partition("=")[0] if argument.startswith("--") else argument[:2]
        tokens = [argument, *islice(arguments, int(argument in value_options))]
        if name not in omitted_options:
            retained += tokens
    return list2cmdline(retained) if sys.platform == "win32" else shlex.join(retained)
