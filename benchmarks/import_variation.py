"""Varies the numbers in a creature's record, so that no two creatures share cached results."""

import random
import re

# A printed mean and its dice, a save DC, an attack bonus, and a JSON field that holds one of them.
AMOUNT_PATTERN = re.compile(r"\b\d+ \((\{@(?:damage|dice) )?\d+d(\d+)(?: ?[+-] ?\d+)?(\}?)\)")
DC_PATTERN = re.compile(r"(DC |\{@dc |\"dc(?:_value)?\": )\d+")
BONUS_PATTERN = re.compile(r"(\{@hit |Attack(?: Roll)?:[*_]* \+)\d+")
DIE_COUNT_PATTERN = re.compile(r"(\"number\": )\d+")


def vary_numbers(text: str, generator: random.Random) -> str:
    """Return `text` with new dice, DCs and attack bonuses."""

    def format_amount(match: re.Match[str]) -> str:
        count, sides, constant = generator.randint(1, 12), int(match[2]), generator.randint(1, 9)
        mean = count * (sides + 1) // 2 + constant
        return f"{mean} ({match[1] or ''}{count}d{sides} + {constant}{match[3]})"

    text = AMOUNT_PATTERN.sub(format_amount, text)
    text = DC_PATTERN.sub(lambda match: f"{match[1]}{generator.randint(10, 24)}", text)
    for pattern in (BONUS_PATTERN, DIE_COUNT_PATTERN):
        text = pattern.sub(lambda match: f"{match[1]}{generator.randint(2, 14)}", text)
    return text
