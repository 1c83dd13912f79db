"""Cleans pasted text line by line, and splits it into stat blocks."""

import re
from itertools import pairwise
from typing import NamedTuple

from fracas.contract.import_helpers import compile_ascii_pattern
from fracas.errors import BadInput
from fracas.importers.d20.common_fields import SIZE_REGEX
from fracas.importers.values import MAX_TEXT_LENGTH, strip_markup
from fracas.unicode_normalization import normalize_unicode

MAX_PASTED_LENGTH = 5_000_000
MAX_PASTED_LINE_COUNT = 200_000
# How many lines can lie between a block's AC and its type line or its HP.
SEARCH_LINE_COUNT = 5
PUNCTUATION_TABLE = str.maketrans("‘’“”\u2010\u2011\u2012−|\u2044", "''\"\"---- /")
ARMOR_CLASS_HINT_PATTERN = re.compile(r"\b(?:(?i:armou?r class)|AC)\b")
ARMOR_CLASS_PATTERN = compile_ascii_pattern(r"(?:armou?r class|ac)\b ?:? ?(?:[0-9]|$)")
HIT_POINTS_PATTERN = compile_ascii_pattern(r"\b(?:hit points|hp)\b ?:? ?[0-9]")
SPEED_PATTERN = compile_ascii_pattern(r"\bspeed\b[^0-9]{0,12}[0-9]{1,3} ?(?:ft|feet)")
TYPE_LINE_PATTERN = compile_ascii_pattern(rf"(?:{SIZE_REGEX}),? [a-z]")
# Quote marks, bullets and a heading's hashes. An asterisk is a bullet only before bold text.
LINE_PREFIX_PATTERN = re.compile(r"[> \t]*+(?:[-•+] ++(?![0-9d]++[) ])|\* ++(?=\*))?(#*+)")
BOLD_TITLE_PATTERN = re.compile(r"[*_]{2,3}+([^*_]{1,120}+)[*_]{1,3}+")
# Rules, table borders, code fences, and Homebrewery's page and block markers.
LAYOUT_PATTERN = re.compile(r"[-_=:*| ]*+|\\(?:page|column)\w*+|\{\{[^{}]*+|(?:```|~~~)\w*+")


class TextLine(NamedTuple):
    text: str
    # Counted from 1.
    number: int
    is_heading: bool
    # The bold text that starts the line, if any.
    bold_title: str
    follows_blank_line: bool


def clean_lines(text: str) -> list[TextLine]:
    """Return the lines of `text` that have content, without markup or typographic characters."""
    if len(text) > MAX_PASTED_LENGTH or text.count("\n") > MAX_PASTED_LINE_COUNT:
        raise BadInput(
            f"stat blocks as text can have at most {MAX_PASTED_LENGTH:,} characters "
            f"and {MAX_PASTED_LINE_COUNT:,} lines; import them in parts"
        )
    # NFKC splits ligatures, but would turn 2½ into 21/2.
    text = re.sub("([¼½¾])(?<=[0-9].)", r" \1", text.replace("\u00ad\n", "-\n"))
    text = normalize_unicode("NFKC", text)
    lines, follows_blank_line = [], True
    for number, raw_line in enumerate(text.split("\n"), 1):
        if len(raw_line) > MAX_TEXT_LENGTH:
            raise BadInput(f"line {number} has more than {MAX_TEXT_LENGTH:,} characters")
        prefix = LINE_PREFIX_PATTERN.match(raw_line)
        assert prefix is not None
        content = marked_up_content = raw_line[prefix.end() :].strip()
        if content == "}}":
            # The end of a Homebrewery block: any text that follows is not part of a feature.
            lines.append(TextLine("Description", number, True, "", True))
            continue
        is_layout = content not in ("-", "--") and LAYOUT_PATTERN.fullmatch(content)
        if is_layout or not (content := strip_markup(content.replace("::", " "))):
            follows_blank_line = True
            continue
        bold_match = BOLD_TITLE_PATTERN.match(marked_up_content)
        bold_title = normalize_punctuation(bold_match[1]) if bold_match else ""
        content = normalize_punctuation(content)
        lines.append(TextLine(content, number, bool(prefix[1]), bold_title, follows_blank_line))
        follows_blank_line = False
    return lines


def normalize_punctuation(text: str) -> str:
    if text.isascii() and "|" not in text and "\n" not in text:
        return text
    return " ".join(text.translate(PUNCTUATION_TABLE).split())


def split_stat_blocks(text: str) -> tuple[list[list[TextLine]], int]:
    """Return each stat block's lines, from its name on, and the count of lines before the first."""
    if not ARMOR_CLASS_HINT_PATTERN.search(text):
        return [], 0
    lines = clean_lines(text)
    start_indices: list[int] = []
    earliest_index = 0
    for index, line in enumerate(lines):
        if not ARMOR_CLASS_PATTERN.match(line.text):
            continue
        following_text = " ".join(
            line.text for line in lines[index : index + 2 * SEARCH_LINE_COUNT]
        )
        candidate_indices = range(index - 1, max(earliest_index, index - SEARCH_LINE_COUNT) - 1, -1)
        type_index = next(
            (candidate for candidate in candidate_indices if is_type_line(lines, candidate)), None
        )
        if HIT_POINTS_PATTERN.search(following_text) and (
            type_index is not None or SPEED_PATTERN.search(following_text)
        ):
            start_indices.append(
                max(earliest_index, (index if type_index is None else type_index) - 1)
            )
            earliest_index = index + 1
    blocks = [lines[start:end] for start, end in pairwise([*start_indices, len(lines)])]
    return blocks, start_indices[0] if blocks else 0


def is_type_line(lines: list[TextLine], index: int) -> bool:
    """Return whether line `index` gives a size and a type, and is not a name such as 'Tiny Imp'."""
    text = lines[index].text
    return (
        bool(TYPE_LINE_PATTERN.match(text))
        and (index > 0 or "," in text)
        and not lines[index].is_heading
    )


def join_wrapped_lines(texts: list[str]) -> str:
    """Join the lines of one paragraph, and rejoin words that were hyphenated at a line's end."""
    if len(texts) == 1:
        return texts[0].strip()
    parts = []
    for text, next_text in pairwise([*texts, ""]):
        last_word = text.rpartition(" ")[2]
        if not (next_text and last_word.endswith("-") and last_word[-2:-1].isalnum()):
            parts.append(f"{text} ")
        else:
            # Compounds such as "30-foot-long" and "5th-level" keep their hyphens.
            is_compound = not next_text[0].islower() or re.search(
                r"[0-9]$|[0-9](?:st|nd|rd|th)$|-foot$|^(?:half|two)$", last_word[:-1]
            )
            parts.append(text if is_compound else text[:-1])
    return "".join(parts).strip()
