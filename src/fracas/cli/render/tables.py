"""Terminal rendering of a `ResultTable`."""

import click

from fracas.cli.output import print_table
from fracas.formatting import pluralize
from fracas.lab.result_tables import ResultTable, TableCell

MAX_ROW_COUNT = 8


def has_interval(cell: TableCell) -> bool:
    return cell.bar is not None and cell.bar.interval is not None


def format_cell(cell: TableCell) -> str:
    """Format `cell` without its interval, as in "5 of 12" or "Orc (raiders)"."""
    if not cell.note or has_interval(cell):
        return cell.text
    return f"{cell.text} {cell.note}" if cell.bar else f"{cell.text} ({cell.note})"


def print_result_table(table: ResultTable, max_row_count: int | None = None) -> None:
    """Print `table`, with each column's confidence intervals in a column of their own."""
    headings, columns = [], []
    for index, heading in enumerate(table.headings):
        cells = [row[index] for row in table.rows[:max_row_count]]
        headings.append(heading)
        columns.append([format_cell(cell) for cell in cells])
        if any(map(has_interval, cells)):
            headings.append("95% interval")
            columns.append([cell.note for cell in cells])
    print_table(headings, zip(*columns, strict=True), numeric_columns=range(1, len(headings)))


def print_omitted_count(row_count: int, noun: str) -> None:
    if (omitted_count := row_count - MAX_ROW_COUNT) > 0:
        click.echo(f"... and {pluralize(omitted_count, f'more {noun}')}; --json has all.")
