"""Splits pasted text into lines, and the lines into stat blocks."""

import re
from dataclasses import dataclass
from itertools import pairwise

from fracas.importers.formats.graded_text.header import LEVEL_PATTERN, is_stat_line
from fracas.importers.values import MAX_TEXT_LENGTH, strip_markup
from fracas.unicode_normalization import normalize_unicode

MAX_TITLE_LENGTH = 80
# The stats that precede a level on its line are short.
MAX_LEVEL_LINE_LENGTH = 200
FRONT_MATTER_PATTERN = re.compile(r"^---\n(?:\w+: .*\n){1,30}---$", re.M)
BULLET_PATTERN = re.compile(r"[•●▪◦‣·] ?|[*+–-] ")
BOLD_TITLE_PATTERN = re.compile(r"\*\*([^*]{1,100})\*\*")
FRACTION_PATTERN = re.compile(r"[¼⅓½]")
LIGATURE_PATTERN = re.compile("[\ufb00-\ufb06]")


@dataclass(frozen=True)
class TextLine:
    number: int
    # Without Markdown or a bullet.
    text: str
    has_bullet: bool
    bold_title: str
    heading_depth: int
    starts_paragraph: bool


@dataclass(frozen=True)
class BlockLines:
    name: str
    # The level line without the name, and then every other line of the block.
    level_text: str
    lines: list[TextLine]
    line_number: int


def split_lines(text: str) -> list[TextLine]:
    """Return the non-empty lines of `text`. Front matter is omitted: the body repeats it."""
    text = FRONT_MATTER_PATTERN.sub(lambda match: "\n" * match[0].count("\n"), text)
    for pattern in (FRACTION_PATTERN, LIGATURE_PATTERN):
        text = pattern.sub(lambda match: normalize_unicode("NFKC", match[0]), text)
    lines, starts_paragraph = [], True
    for number, raw_line in enumerate(text.replace("\u2044", "/").split("\n"), 1):
        quoted_text = raw_line.strip().lstrip("> ")
        content = quoted_text.lstrip("#").lstrip()
        if bullet_match := BULLET_PATTERN.match(content):
            content = content[bullet_match.end() :].lstrip()
        # An overlong line is kept, so that its block is refused when it is parsed.
        plain_text = strip_markup(content) if len(content) <= MAX_TEXT_LENGTH else content
        if not plain_text.strip("-_*= "):
            starts_paragraph = True
            continue
        bold_match = BOLD_TITLE_PATTERN.match(content)
        lines.append(
            TextLine(
                number,
                plain_text,
                has_bullet=bool(bullet_match),
                bold_title=strip_markup(bold_match[1]) if bold_match else "",
                heading_depth=len(quoted_text) - len(quoted_text.lstrip("#")),
                starts_paragraph=starts_paragraph,
            )
        )
        starts_paragraph = False
    return lines


def is_title(text: str) -> bool:
    """Return whether `text` can be a name or a heading, as opposed to a sentence or a stat."""
    return (
        0 < len(text) <= MAX_TITLE_LENGTH
        and not text[0].islower()
        and not re.search(r"[:=]|[.,]$|\w{4}\. |\bd[0-9]|[0-9]d[0-9]|\bOR$", text)
        and not is_stat_line(text)
    )


def split_blocks(lines: list[TextLine]) -> tuple[list[TextLine], list[BlockLines]]:
    """Return the lines that precede the first stat block, and the blocks."""
    # (first index, index of the first body line, name, level text)
    headers: list[tuple[int, int, str, str]] = []
    for index, line in enumerate(lines):
        match = len(line.text) <= MAX_LEVEL_LINE_LENGTH and LEVEL_PATTERN.search(line.text)
        if not match or line.has_bullet or line.text.endswith("."):
            continue
        name, level_text = line.text[: match.start()].strip(" ,(|-–—"), line.text[match.start() :]
        is_previous_unused = index > (headers[-1][1] if headers else 0)
        if name:
            if is_title(name):
                headers.append((index, index + 1, name, level_text))
        elif is_previous_unused and is_title(lines[index - 1].text):
            headers.append((index - 1, index + 1, lines[index - 1].text, level_text))
        elif index + 1 < len(lines) and is_title(lines[index + 1].text):
            # The books print a legendary monster's level above its name.
            headers.append((index, index + 2, lines[index + 1].text, level_text))
    end_marker = (len(lines), 0, "", "")
    blocks = [
        BlockLines(name, level_text, lines[body_index : following[0]], lines[start].number)
        for (start, body_index, name, level_text), following in pairwise([*headers, end_marker])
    ]
    return lines[: headers[0][0]] if headers else lines, blocks
