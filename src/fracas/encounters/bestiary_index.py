"""Indexes the sheets of a bestiary file by name. In a large file, sheets are parsed on demand."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from fracas.encounters.source_locations import (
    LocatedDict,
    LocatedList,
    SourceLocation,
    ValidationErrors,
)
from fracas.encounters.yaml_reader import parse_yaml
from fracas.errors import BadInput
from fracas.sheets.fields import ensure_list, normalize_keyword

MAX_BESTIARY_BYTES = 100_000_000
MAX_ENTRY_COUNT = 100_000
MIN_INDEXED_BYTES = 50_000
UNINDENTED_LINE_PATTERN = re.compile(rb"\n[^ #\r\n]")
# The first line of a sheet as `fracas import` writes it, in YAML and in JSON.
SHEET_START_PATTERN = re.compile(
    rb'- name: +(?:([\w\x80-\xff][^\r\n#:]*+)|("[^\r\n]*"))[ \r]*\n(?!   )'
    rb'|\{"name": ("(?:[^"\\\n]|\\.)*+")[^\n]*\}[, \r]*\n'
)


class BestiaryIndex:
    """The sheets of one file, by normalized name. The first of two equal names wins."""

    def __init__(self, content: bytes, file: Path, errors: ValidationErrors) -> None:
        self.content, self.file, self.errors = content, file, errors
        # Normalized name -> (original name, parsed sheet or its byte range in `content`).
        self.entries_by_name: dict[str, tuple[str, LocatedDict | slice]] = {}
        self.heroes: list[Any] = []
        self.sheets_by_id: dict[str, LocatedDict] = {}
        if spans := find_sheet_spans(content):
            self.entries_by_name = {
                normalize_keyword(name): (name, span) for name, span in reversed(spans)
            }
            return
        data = parse_yaml(content, file, errors)
        self.heroes = ensure_list(data.get("heroes")) if isinstance(data, LocatedDict) else []
        for sheet in reversed(list_sheets(data)):
            if isinstance(sheet, LocatedDict):
                name = str(sheet.get("name", ""))
                self.entries_by_name[normalize_keyword(name)] = name, sheet
                if sheet.get("id"):
                    self.sheets_by_id[normalize_keyword(str(sheet["id"]))] = sheet

    def list_sheet_names(self) -> list[str]:
        return [name for name, _ in self.entries_by_name.values()]

    def find_sheet(self, sheet_name: str) -> LocatedDict | None:
        """Return the sheet that has `sheet_name` as its name or, if it was renamed, as its id."""
        name, sheet = self.entries_by_name.get(normalize_keyword(sheet_name), ("", None))
        if isinstance(sheet, slice):
            line_offset = self.content.count(b"\n", 0, sheet.start)
            sheet = parse_sheet_span(self.content[sheet], self.file, self.errors, line_offset)
            self.entries_by_name[normalize_keyword(sheet_name)] = name, sheet
        return sheet or self.sheets_by_id.get(normalize_keyword(sheet_name))


def find_sheet_spans(content: bytes) -> list[tuple[str, slice]]:
    """Return each sheet's name and byte range if `content` is a long list without anchors."""
    if len(content) < MIN_INDEXED_BYTES or has_yaml_anchor(content):
        return []
    text = b"\n" + content.removeprefix(b"\xef\xbb\xbf") + b"\n"
    byte_offset = len(content) + 2 - len(text) - 1
    line_starts = []
    for match in UNINDENTED_LINE_PATTERN.finditer(text):
        line_starts.append(match.start() + 1)
        if len(line_starts) > MAX_ENTRY_COUNT:
            return []
    spans = []
    for start, end in pairwise([*line_starts, len(text)]):
        if start_match := SHEET_START_PATTERN.match(text, start):
            try:
                name = (
                    start_match[1].decode().strip()
                    if start_match[1]
                    else from_json(start_match[2] or start_match[3])
                )
            except ValueError:
                return []
            spans.append((name, slice(start + byte_offset, end + byte_offset)))
        elif text[start:end].strip() not in (b"[", b"]", b"---"):
            return []
    return spans


def has_yaml_anchor(content: bytes) -> bool:
    """Return whether any `&name` in `content` is in the position of a YAML anchor."""
    return any(
        content[max(0, match.start() - 2) : match.start()] in (b": ", b"- ")
        for match in re.finditer(rb"&[\w-]", content)
    )


def parse_sheet_span(
    content: bytes, file: Path, errors: ValidationErrors, line_offset: int
) -> LocatedDict:
    document = content.rstrip(b", \r\n") if content.startswith(b"{") else content
    sheet = ensure_list(parse_yaml(document, file, errors, line_offset))[0]
    if not isinstance(sheet, LocatedDict):
        raise BadInput(f"{file}, line {line_offset + 1}: expected a sheet here")
    return sheet


def parse_sheet_file(content: bytes, file: Path, errors: ValidationErrors) -> Any:
    """Parse all of `content`. An indexable bestiary may exceed the size limit of other files."""
    if not (spans := find_sheet_spans(content)):
        return parse_yaml(content, file, errors)
    sheets, line_offset, byte_offset = LocatedList(SourceLocation(file, 1)), 0, 0
    for _, span in spans:
        line_offset += content.count(b"\n", byte_offset, span.start)
        byte_offset = span.start
        sheets.append(parse_sheet_span(content[span], file, errors, line_offset))
        sheets.locations.append(sheets[-1].location)
    return sheets


def list_sheets(data: Any) -> list[Any]:
    """Return the sheets of `data`: one sheet, a list, or lists under `heroes` and `monsters`."""
    if isinstance(data, LocatedDict) and ("heroes" in data or "monsters" in data):
        return [*ensure_list(data.get("heroes")), *ensure_list(data.get("monsters"))]
    return list(ensure_list(data))


def iter_sheets_with_roles(data: Any) -> Iterator[tuple[Any, bool | None]]:
    """Yield (sheet, is_hero), where is_hero is None if `data` does not specify roles."""
    top_level_fields = data if isinstance(data, LocatedDict) else {}
    hero_count = len(ensure_list(top_level_fields.get("heroes") or []))
    has_roles = "heroes" in top_level_fields or "monsters" in top_level_fields
    for index, sheet in enumerate(item for item in list_sheets(data) if item is not None):
        yield sheet, index < hero_count if has_roles else None
