"""Parsing of effect durations from the text in a sheet or a GM command."""

import re
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import PlainValidator

from fracas.engine import effect
from fracas.engine.effect import Duration
from fracas.errors import format_suggestion
from fracas.sheets.fields import get_vocabulary, normalize_keyword, parse_integer

FIXED_DURATIONS = {
    "removed": effect.UNTIL_REMOVED,
    "save": effect.UNTIL_SAVED,
    "escape": effect.UNTIL_ESCAPED,
    "end of turn": effect.UNTIL_CURRENT_TURN_END,
    "end of round": effect.UNTIL_ROUND_END,
    "end of fight": effect.UNTIL_FIGHT_END,
    "user falls": effect.UNTIL_USER_DOWN,
}
EXAMPLE_DURATIONS = (
    *FIXED_DURATIONS,
    "3 rounds",
    "2 turns",
    "start of user's next turn",
    "end of target's next turn",
)
ANCHORS_BY_PRONOUN = {
    **dict.fromkeys(("", "target", "its", "their"), effect.ANCHOR_TARGET),
    **dict.fromkeys(("user", "my", "your"), effect.ANCHOR_USER),
}
TURN_BOUNDARY_PATTERN = re.compile(
    r"(?:until )?(?:the )?(start|end) of (?:the )?(.*?)(?:'s?)? ?(?:next )?turn"
)

ANCHOR_NAME_PATTERN = (
    rf"\b(?:start|end) of (?!(?:the )?(?:{'|'.join(filter(None, ANCHORS_BY_PRONOUN))})\b)"
    r"(?P<name>.{1,90}?)(?:['’]s?)? ?(?:next )?turn\s*$"
)


def parse_duration(value: Any, names: Collection[str]) -> Duration:
    """Parse a duration such as "3 rounds". It may refer to the turn of a fighter in `names`."""
    phrase = re.sub(r"\b(until|the|this) ", "", normalize_keyword(value))
    if phrase in FIXED_DURATIONS:
        return Duration(FIXED_DURATIONS[phrase])
    if count_match := re.fullmatch(
        r"([1-9][0-9]{0,4} ?|\(.+\) ?|[a-z]+ )(rounds?|minutes?|turns|(?<=1 )turn)", phrase
    ):
        round_count = parse_integer(count_match[1], minimum=1, maximum=99_999)
        if count_match[2].startswith("turn"):
            return Duration(effect.UNTIL_TURN_END, rounds=round_count)
        round_count *= 10 if count_match[2].startswith("minute") else 1
        return Duration(effect.UNTIL_ROUNDS_ELAPSED, rounds=round_count)
    turn_match = TURN_BOUNDARY_PATTERN.fullmatch(normalize_keyword(value))
    if turn_match is None:
        raise ValueError(f"'{phrase[:60]}' is not a duration; try {', '.join(EXAMPLE_DURATIONS)}")
    until = effect.UNTIL_TURN_START if turn_match[1] == "start" else effect.UNTIL_TURN_END
    if turn_match[2] in ANCHORS_BY_PRONOUN:
        return Duration(until, ANCHORS_BY_PRONOUN[turn_match[2]])
    names_by_keyword = {normalize_keyword(name).removeprefix("the "): name for name in names}
    if turn_match[2] not in names_by_keyword:
        hint = format_suggestion(turn_match[2], ["user", "target", *names])
        raise ValueError(f"unknown creature '{turn_match[2][:60]}'{hint}")
    return Duration(until, names_by_keyword[turn_match[2]])


DurationText = Annotated[
    Duration, PlainValidator(lambda value, info: parse_duration(value, get_vocabulary(info).names))
]
