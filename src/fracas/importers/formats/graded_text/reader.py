"""Finds the printed stat blocks in a text, and parses each into a `GradedBlock`."""

import re
from dataclasses import replace
from functools import partial
from itertools import takewhile

from fracas.contract.outside import Feature, GradedBlock
from fracas.errors import BadInput
from fracas.importers.formats.graded_text.features import (
    ABOUT_SECTION,
    INSTRUCTIONS_SECTION,
    SECTION_BY_HEADING,
    UNTITLED_NAME,
    parse_features,
    parse_titled_line,
)
from fracas.importers.formats.graded_text.header import LEVEL_PATTERN, is_stat_line, parse_header
from fracas.importers.formats.graded_text.lines import (
    BlockLines,
    TextLine,
    is_title,
    split_blocks,
    split_lines,
)
from fracas.importers.formats.spreadsheet_files import MAX_ROW_COUNT
from fracas.importers.values import MAX_FEATURE_COUNT, SourceRecord, convert_to_single_line

DETECTION_LENGTH = 20_000
# The stats of other games, whose blocks can have a level too.
FOREIGN_STAT_PATTERN = re.compile(r"\b(?:Armou?r Class|AC:? [0-9]|HD:? [0-9]|[0-9] HD\b)")


def is_graded_text(text: str) -> bool:
    """Return whether the start of `text` has a name, a level and a titled rule."""
    sample = text[:DETECTION_LENGTH]
    if not LEVEL_PATTERN.search(sample.replace("*", "")) or FOREIGN_STAT_PATTERN.search(sample):
        return False
    _, blocks = split_blocks(split_lines(sample))
    return any(parse_titled_line(line) for block in blocks for line in block.lines)


def read_text_records(text: str, file_name: str, remarks: list[str]) -> list[SourceRecord]:
    if text.count("\n") >= MAX_ROW_COUNT:
        raise BadInput(f"it has more than {MAX_ROW_COUNT:,} lines")
    preamble, blocks = split_blocks(split_lines(text))
    try:
        # The books print a family's traits once, above its monsters.
        family_traits = [
            replace(feature, section="trait")
            for feature in parse_features(preamble)
            if feature.name not in ("", UNTITLED_NAME)
        ]
    except ValueError as error:
        raise BadInput(str(error)) from None
    if family_traits:
        names = ", ".join(trait.name.rstrip(".:") for trait in family_traits[:10])
        remarks.append(f"{file_name}: each monster is given the traits above the first: {names}")
    elif preamble:
        remarks.append(f"{file_name}: the text above line {blocks[0].line_number} is not read.")
    return [
        SourceRecord(
            block.name,
            f"{file_name}, line {block.line_number}",
            "a stat block with a level",
            partial(parse_stat_block, block, family_traits),
        )
        for block in blocks
    ]


def parse_stat_block(source: BlockLines, family_traits: list[Feature]) -> GradedBlock:
    block = GradedBlock(source.name.title() if source.name.isupper() else source.name)
    header_lines = list(takewhile(is_header_line, source.lines))
    stat_lines = [line.text for line in header_lines if is_stat_line(line.text)]
    block.about += [f"Family: {line.text}" for line in header_lines if is_title(line.text)]
    parse_header(block, source.level_text, stat_lines)
    features = parse_features(source.lines[len(header_lines) :])
    if len(family_traits) + len(features) > MAX_FEATURE_COUNT:
        raise ValueError(f"it has more than {MAX_FEATURE_COUNT} traits and actions")
    for feature in (*family_traits, *features):
        text = convert_to_single_line(feature.text)
        if feature.section == ABOUT_SECTION:
            block.about.append(text)
        elif feature.section == INSTRUCTIONS_SECTION:
            block.instructions = f"{block.instructions} {text}".strip()
        else:
            block.features.append(replace(feature, text=text))
    return block


def is_header_line(line: TextLine) -> bool:
    """Return whether `line` holds stats, or the name of a family."""
    is_family_name = (
        is_title(line.text)
        and line.text.istitle()
        and line.text.casefold() not in SECTION_BY_HEADING
        and parse_titled_line(line) is None
    )
    return is_family_name or is_stat_line(line.text)
