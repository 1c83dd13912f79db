"""Formatting of values, counts and percentages for the terminal and reports."""

import re
from typing import Any

DEFAULT_NOTE_TITLE = "note"
NON_COMBAT_SUFFIX = " (non-combat)"
# The complement of the `Char` production of XML 1.0. Not even a character reference may name these.
INVALID_XML_PATTERN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def format_value(value: Any) -> str:
    """Format `value` in YAML flow style."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {format_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_value, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def replace_invalid_xml_characters(text: str) -> str:
    """Replace each character of `text` that XML forbids with U+FFFD."""
    return INVALID_XML_PATTERN.sub("\ufffd", text)


def pluralize(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_percent(fraction: float, decimal_places: int = 1) -> str:
    """Format `fraction` as a percentage, never rounding an uncertain value to 0% or 100%."""
    resolution = 0.1**decimal_places / 100
    if 0 < fraction < resolution / 2:
        return f"<{resolution:.{decimal_places}%}"
    if 1 - resolution / 2 <= fraction < 1:
        return f">{1 - resolution:.{decimal_places}%}"
    return f"{fraction:.{decimal_places}%}"


def parse_note_titles(note: str) -> list[str]:
    """Return the distinct titles of the 'Title: text' lines of `note`.

    Any other line has the title `DEFAULT_NOTE_TITLE`.
    """
    parts = (line.partition(":") for line in note.splitlines() if line.strip())
    titles = (
        title.strip() if colon and len(title) <= 80 else DEFAULT_NOTE_TITLE
        for title, colon, _ in parts
    )
    return list(dict.fromkeys(titles))


def parse_combat_note_titles(note: str) -> list[str]:
    """Return the titles of `note`, except those of rules that cannot change a fight."""
    return [title for title in parse_note_titles(note) if not title.endswith(NON_COMBAT_SUFFIX)]


def split_trailing_parentheses(text: str) -> tuple[str, str]:
    """Split the text of an event into its description and its parenthesized roll trace."""
    depth = 0
    for index in range(len(text) - 1, 0, -1) if text.endswith(")") else ():
        depth += (text[index] == ")") - (text[index] == "(")
        if depth == 0:
            has_trace = text[index - 1] == " "
            return (text[: index - 1], text[index + 1 : -1]) if has_trace else (text, "")
    return text, ""
