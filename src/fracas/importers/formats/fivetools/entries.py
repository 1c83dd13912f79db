"""Renders 5etools entries and their {@tags} as the text that a book would print."""

import re
from typing import Any

from fracas.importers.values import (
    convert_to_single_line,
    convert_to_text,
    ensure_list,
    strip_markup,
)
from fracas.sheets.fields import FULL_STAT_NAMES

TAG_PATTERN = re.compile(r"\{@(\w++) ?([^{}]*+)\}")
MAX_TAG_DEPTH = 5
TEXT_BY_TAG = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
    "hitYourSpellAttack": "your spell attack modifier",
    "dcYourSpellSave": "your spell save DC",
}
FAILURE_LABELS = {"1": "First Failure:", "2": "Second Failure:", "3": "Third Failure:"}
# The index of a tag's optional display text among its arguments. For a link it is 2.
DISPLAY_INDEX_BY_TAG = dict.fromkeys(("dice", "damage", "chance", "d20", "hit", "dc"), 1)
DISPLAY_INDEX_BY_TAG |= dict.fromkeys(("filter", "book", "adventure", "link", "footnote"), 0)
DISPLAY_INDEX_BY_TAG |= {"quickref": 4, "deity": 3, "card": 3, "classFeature": 5}
CONTENT_KEYS = ("entry", "entries", "items", "colLabels", "rows", "row")


def render_entries(entries: Any) -> str:
    """Return `entries` as plain text, with one line for each paragraph or list item."""
    text = convert_to_text(flatten_entries(entries))
    for _ in range(MAX_TAG_DEPTH):
        if "{@" in text:
            text = TAG_PATTERN.sub(render_tag, text)
    return strip_markup(text)


def flatten_entries(entries: Any) -> str:
    if isinstance(entries, list):
        return "\n".join(map(flatten_entries, entries))
    if not isinstance(entries, dict):
        return convert_to_text(entries)
    content = [entries[key] for key in CONTENT_KEYS if key in entries]
    title = convert_to_single_line(entries.get("name") or entries.get("caption"))
    text = flatten_entries(content) if content else convert_to_text(entries)
    return f"{title}{'' if title.endswith((':', '.')) else '.'} {text}" if title else text


def render_tag(match: re.Match[str]) -> str:
    tag, arguments = match[1], match[2].split("|")
    value = arguments[0].strip()
    display_index = DISPLAY_INDEX_BY_TAG.get(tag, 2)
    if tag in TEXT_BY_TAG:
        return TEXT_BY_TAG[tag]
    if tag in ("atk", "atkr"):
        return format_attack_type(value) + (" Roll:" if tag == "atkr" else ":")
    if tag == "recharge":
        return f"(Recharge {value or 6})"
    if tag == "actSave":
        return f"{FULL_STAT_NAMES.get(value, value).capitalize()} Saving Throw:"
    if tag == "actSaveFail":
        return FAILURE_LABELS.get(value, "Failure:")
    if tag == "actSaveFailBy":
        return f"Failure by {value} or More:"
    if tag in ("skillCheck", "savingThrow"):
        return format_bonus(value.rpartition(" ")[2])
    text = "".join(ensure_list(arguments[display_index : display_index + 1])) or value
    if tag in ("hit", "d20"):
        return format_bonus(text)
    if tag == "chance" and text == value:
        return f"{value} percent"
    return f"DC {text}" if tag == "dc" else text


def format_bonus(text: str) -> str:
    return f"+{text}" if text.isdecimal() else text


def format_attack_type(codes: str) -> str:
    """Convert codes such as 'mw,rw' to 'Melee or Ranged Weapon Attack'."""
    ranges = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in codes)
    kind = "Weapon" if "w" in codes else "Spell" if "s" in codes else ""
    return " ".join(filter(None, (ranges, kind, "Attack")))
