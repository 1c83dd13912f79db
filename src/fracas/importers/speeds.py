"""Parses a printed speed line, such as '40 ft., fly 80 ft. (hover)'."""

import re

SPEED_PATTERN = re.compile(
    r"(?:(walk|fly|swim|climb|burrow)(?:m?ing)?(?: speed)?:? ?)?"
    r"([0-9]{1,5})(?:\.0+)? ?(?:ft|feet)? ?\.?",
    re.I,
)


def parse_speeds(line: str) -> tuple[dict[str, int], str]:
    """Return the speeds in `line` by movement mode, and the text that was not parsed."""
    speeds: dict[str, int] = {}
    unparsed_parts = []
    main_text, *parentheticals = line.split("(")
    for parenthetical in parentheticals:
        enclosed_text, _, trailing_text = parenthetical.partition(")")
        unparsed_parts.append(enclosed_text)
        main_text += trailing_text
    for part in filter(None, map(str.strip, re.split("[,;]", main_text))):
        match = SPEED_PATTERN.fullmatch(part)
        if match and (mode := (match[1] or "walk").lower()) not in speeds:
            speeds[mode] = int(match[2])
        else:
            unparsed_parts.append(part)
    return speeds, ", ".join(unparsed_parts)
