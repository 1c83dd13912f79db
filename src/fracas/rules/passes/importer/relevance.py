"""Decides whether a sentence that is not played can change a fight."""

import re

# Breathing, communication, tracking, disguise, and events that take hours or days.
NON_COMBAT_TOPIC_PATTERN = re.compile(
    r"\bbreathe\b|hold its breath|\btelepath|\bcommunicate|\bmimic|\bimitations\b"
    r"|\brecall any path|\bindistinguishable from"
    r"|\bin [0-9d]{1,5} (?:hours|days)\b|\bnew body\b|doesn't require (?:air|food)"
    r"|\bknows the (?:direction|distance|location)|carrying capacity|\bhears a lie"
    r"|pinpoint, by scent|\bis awake\b"
)
COMBAT_TERM_PATTERN = re.compile(
    r"\b(?:attack|damage|sav(?:e|ing)|(?:re)?actions?\b|initiative|speed|turns?\b|round|ac\b|spell"
    r"|cast|condition|surprise|immun|resist|disadvantage|invisib|command|control|hid(?:e|ing)"
    r"|charm|frighten|poison|stun|blind|restrain|grappl|paraly|prone|unconscious)"
)


def is_non_combat_sentence(sentence: str) -> bool:
    """Return True only if the normalized `sentence` is known to have no part in a fight."""
    return bool(NON_COMBAT_TOPIC_PATTERN.search(sentence)) and not COMBAT_TERM_PATTERN.search(
        sentence
    )
