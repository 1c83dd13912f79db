"""Terminal output of `Tuning` and `Comparison`."""

import sys
from shutil import get_terminal_size

import click

from fracas.cli.output import print_table, wrap_text
from fracas.cli.render.tables import print_result_table
from fracas.formatting import format_percent, pluralize
from fracas.lab.caveats import list_plan_notes
from fracas.lab.experiments.results import Comparison, ComparisonRow, Tuning
from fracas.lab.result_tables import build_tuning_table, get_difference_format

COLUMN_GAP_WIDTH = 3


def print_experiment_summary(title: str, rules: str, summary: str) -> None:
    if title:
        click.secho(f"{title} ({rules})\n" if rules else f"{title}\n", bold=True)
    for line in summary.splitlines():
        click.echo(wrap_text(line) if sys.stdout.isatty() else line)
    click.echo()


def print_tuning_results(tuning: Tuning) -> None:
    print_experiment_summary(tuning.title, tuning.rules, tuning.summary)
    print_result_table(build_tuning_table(tuning, tuning.readings))
    if tuning.edits:
        click.echo("\n  ".join(["\nOn the sheets:", *tuning.edits]))
    if tuning.outcome == "jumps" and not tuning.vary.endswith(".hp"):
        click.echo("\nFor finer steps, vary the hp of a creature or of a whole side.")
    click.secho(f"\n{pluralize(tuning.total_fights, 'fight')}, seed {tuning.seed}.", dim=True)


def print_comparison_results(comparison: Comparison) -> None:
    print_experiment_summary(comparison.title, comparison.rules, comparison.summary)
    setting_names = list(comparison.rows[-1].settings)
    setting_names = [
        name for name in setting_names if len({row.settings[name] for row in comparison.rows}) > 1
    ] or setting_names
    headings = [
        name.replace(".", "\n") if len(setting_names) > 1 else name for name in setting_names
    ]
    labels = [[row.settings[name] for name in setting_names] for row in comparison.rows]
    metric_cells = [
        [
            *(format_percent(row.win), format_row_difference(row, "win")),
            *(format_percent(row.lost), format_row_difference(row, "lost")),
            *(f"{row.rounds:.2f}", format_row_difference(row, "rounds")),
        ]
        for row in comparison.rows
    ]
    metric_headings = ["Wins", "change", "Hero lost", "change", "Rounds", "change"]
    rows = [label + cells for label, cells in zip(labels, metric_cells, strict=True)]
    table = [headings + metric_headings, *rows]
    if compute_table_width(table) > get_terminal_size().columns:
        # The table is too wide, so put each difference under its value.
        for row in table:
            row[-6:] = ["\n".join(row[-6:][offset : offset + 2]).strip() for offset in (0, 2, 4)]
    print_table(table[0], table[1:], numeric_columns=range(len(setting_names), len(table[0])))
    click.echo("\nChanges are from the first row, in points and rounds, ± their 95% margin.")
    for note in list_plan_notes(comparison):
        click.echo(wrap_text(note))
    run_summary = (
        f"{pluralize(comparison.fights, 'fight')} a row, on the same dice; seed {comparison.seed}."
    )
    click.secho("Stopped early, after " * comparison.interrupted + run_summary, dim=True)


def compute_table_width(table: list[list[str]]) -> int:
    columns = ("\n".join(column).splitlines() for column in zip(*table, strict=True))
    return sum(max(map(len, lines)) + COLUMN_GAP_WIDTH for lines in columns) - COLUMN_GAP_WIDTH


def format_row_difference(row: ComparisonRow, metric: str) -> str:
    if not row.differences:
        return ""
    if not row.fights_changed:
        return "none"
    difference = row.differences[metric]
    scale, decimal_places = get_difference_format(metric)
    half_width = max(abs(bound - difference.mean) for bound in difference.interval) * scale
    # A margin of ±0 would imply certainty, so round it up.
    margin = max(half_width, 0.1**decimal_places)
    return f"{difference.mean * scale:+z.{decimal_places}f} ±{margin:.{decimal_places}f}"
