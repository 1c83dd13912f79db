"""Reads the rows of a CSV file or an Excel workbook as text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import Any

from fracas.errors import BadInput
from fracas.importers.values import normalize_key
from fracas.importers.zip_archives import compute_unpacked_size

MAX_ROW_COUNT = 100_000
MAX_COLUMN_COUNT = 1000
MAX_CELL_COUNT = 5_000_000
MAX_UNCOMPRESSED_BYTES = 50_000_000
HEADER_SEARCH_ROW_COUNT = 30
NAME_HEADERS = {"name", "creature", "monster", "character", "hero"}
NAME_HEADERS |= {f"{word}name" for word in NAME_HEADERS}

Rows = list[list[str]]


def find_header_index(rows: Iterable[list[str]]) -> int | None:
    """Return the index of the first row with a name column, or None.

    A title row can also say 'Monster', so a row with several cells is preferred.
    """
    cell_counts = {
        index: sum(bool(cell.strip()) for cell in row)
        for index, row in enumerate(islice(rows, HEADER_SEARCH_ROW_COUNT))
        if any(normalize_key(cell[:40]).strip(":*#") in NAME_HEADERS for cell in row)
    }
    return max(cell_counts, key=lambda index: min(2, cell_counts[index]), default=None)


def read_csv_rows(text: str) -> Rows | None:
    """Return the rows of `text`, or None if no delimiter produces a header row."""
    first_lines = text[:100_000].split("\n")[:HEADER_SEARCH_ROW_COUNT]
    column_counts = {}
    for delimiter in ",;\t|":
        rows: Rows = [next(create_csv_reader([line], delimiter), []) for line in first_lines]
        if (header_index := find_header_index(rows)) is not None:
            column_counts[delimiter] = len(rows[header_index])
    if not column_counts:
        return None
    delimiter = max(column_counts, key=column_counts.__getitem__)
    try:
        # Append a sentinel row: an unclosed quote would absorb it.
        rows = collect_rows_within_limits(create_csv_reader(io.StringIO(f"{text}\nend"), delimiter))
    except csv.Error as error:
        raise BadInput(f"{error}; is a quote left open?") from None
    if rows[-1] != ["end"]:
        raise BadInput(f"row {len(rows)} opens a quote that is never closed")
    return rows[:-1]


def create_csv_reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def collect_rows_within_limits(rows: Iterable[list[str]]) -> Rows:
    collected: Rows = []
    cell_count = 0
    for row in rows:
        collected.append(row)
        cell_count += len(row)
        if (
            len(collected) > MAX_ROW_COUNT
            or len(row) > MAX_COLUMN_COUNT
            or cell_count > MAX_CELL_COUNT
        ):
            raise BadInput(
                f"a spreadsheet has at most {MAX_ROW_COUNT:,} rows, {MAX_COLUMN_COUNT:,} columns "
                f"and {MAX_CELL_COUNT:,} cells"
            )
    return collected


def read_workbook_rows(content: bytes) -> dict[str, Rows]:
    """Return the rows of each worksheet, keyed by its title."""
    import openpyxl

    try:
        uncompressed_bytes = compute_unpacked_size(zipfile.ZipFile(io.BytesIO(content)), "it")
        if uncompressed_bytes > MAX_UNCOMPRESSED_BYTES:
            raise BadInput(f"it unpacks to more than {MAX_UNCOMPRESSED_BYTES // 1_000_000} MB")
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            rows_by_title: dict[str, Rows] = {}

            def record_and_yield_rows() -> Iterator[list[str]]:
                for worksheet in workbook.worksheets:
                    worksheet.reset_dimensions()
                    for row in worksheet.iter_rows(values_only=True):
                        rows_by_title.setdefault(worksheet.title, []).append(
                            list(map(format_cell_value, row))
                        )
                        yield rows_by_title[worksheet.title][-1]

            collect_rows_within_limits(record_and_yield_rows())
            return rows_by_title
    except BadInput:
        raise
    # A damaged workbook can fail anywhere in the zip, XML and Excel readers.
    except Exception:
        raise BadInput("it is damaged, or not an .xlsx workbook; save it as .xlsx or CSV") from None


def format_cell_value(value: Any) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def recover_numbers_from_date(cell: str) -> tuple[int, int] | None:
    """Return the two numbers, ascending, of a value such as 1/4 or 5-6 that Excel made a date."""
    months = "jan|feb|mar|apr|may|jun|jul|aug"
    if date_match := re.fullmatch(
        r"20[0-9]{2}-0([1-9])-0([1-9])|0?([1-9])[/.]0?([1-9])[/.]20[0-9]{2}", cell
    ):
        pair = [int(digit) for digit in date_match.groups() if digit]
    elif re.fullmatch(rf"0?[1-9][-. ]+(?:{months})|(?:{months})[- ]0?[1-9]", cell, re.I):
        month = re.sub("[^a-z]", "", cell.lower())
        pair = [months.split("|").index(month) + 1, int(re.sub("[^0-9]", "", cell))]
    else:
        return None
    return min(pair), max(pair)
