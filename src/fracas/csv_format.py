"""CSV serialization that spreadsheet programs open unchanged, with formulas escaped."""

import csv
import io
from collections.abc import Iterable, Mapping

from fracas.unicode_normalization import normalize_unicode

Cell = str | float | bool | None
FORMULA_PREFIXES = ("=", "+", "-", "@")
# Resolves a probability of one in a billion.
DECIMAL_PLACES = 9


def serialize_csv(rows: Iterable[Mapping[str, Cell]]) -> bytes:
    """Return `rows` as CSV with their keys as headers, in UTF-8 with the BOM that Excel needs."""
    row_list = list(rows)
    headers = list(dict.fromkeys(header for row in row_list for header in row))
    buffer = io.StringIO()
    # Quote text so that Excel does not split it in locales that use semicolons or tabs.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(serialize_cell, headers))
    writer.writerows([serialize_cell(row.get(header)) for header in headers] for row in row_list)
    return buffer.getvalue().encode("utf-8-sig", "backslashreplace")


def serialize_cell(cell: Cell) -> str | float:
    """Return `cell` as written to CSV, with an apostrophe before text that is a formula."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, int | float):
        return round(cell, DECIMAL_PLACES)
    text = cell or ""
    return f"'{text}" if is_formula(text) else text


def unescape_formula_cell(cell: str) -> str:
    """Remove the apostrophe that `serialize_cell` added to `cell`."""
    return cell[1:] if cell.startswith("'") and is_formula(cell[1:]) else cell


def is_formula(text: str) -> bool:
    # Some spreadsheets strip whitespace first, and some treat full-width signs as ASCII.
    normalized = normalize_unicode("NFKC", text)
    has_control_prefix = normalized.startswith(("\t", "\r", "\n"))
    return has_control_prefix or normalized.lstrip().startswith(FORMULA_PREFIXES)
