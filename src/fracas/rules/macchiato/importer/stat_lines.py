"""Parses a stat line: a name, then fields in any order, each labeled before or after its value."""

import re
from typing import Any

from fracas.contract.outside import Draft
from fracas.dice.expression import RISK_DIE_SIZES
from fracas.rules.macchiato.checks import STATS

RISK_DIE_REGEX = rf"(?:[Δ∆δ▲△]|dr|d|r|delta ?)? ?(?:{'|'.join(map(str, RISK_DIE_SIZES))})"
DICE_REGEX = r"(?:[0-9]{0,2}d[1-9][0-9]?(?: ?[+-] ?[0-9]{1,2})?|(?:[Δ∆δ]|dr)(?:4|6|8|10|12))"
NUMBER_REGEX = "[0-9]{1,4}"
# Field name -> (label regex, value regex).
REGEXES_BY_FIELD = {
    "hp": ("hp|hit points", rf"{NUMBER_REGEX}(?: ?/ ?{NUMBER_REGEX})?"),
    "hd": ("hd|hit dic?e", rf"{NUMBER_REGEX}(?:d{NUMBER_REGEX})?|d{NUMBER_REGEX}"),
    "level": ("level|lvl|lv", NUMBER_REGEX),
    "attacks_per_round": ("attacks?|atks?|att", NUMBER_REGEX),
    "armor": (r"(?:[a-z]+ )?armou?r", RISK_DIE_REGEX),
    "morale": ("morale|mr|ml", RISK_DIE_REGEX),
    "henchling": ("follower|henchling|henchman|hireling", RISK_DIE_REGEX),
    "reagent": ("reagents?", RISK_DIE_REGEX),
    "food": ("food|rations", RISK_DIE_REGEX),
    **{stat: (stat, NUMBER_REGEX) for stat in STATS},
}
# A label before its value is tried first, so that "STR 10 DEX 12" is not read as "10 DEX".
FIELD_PATTERNS = [
    (field, re.compile(rf"{regex}(?![\w/])[ ]?", re.I))
    for template in ("(?:{0}) ?[:=]? ?({1})", "({1}) ?(?:{0})")
    for field, (label_regex, value_regex) in REGEXES_BY_FIELD.items()
    for regex in [template.format(label_regex, value_regex)]
]
WEAPON_NAME_REGEX = r"[^\W\d][\w' -]{0,40}?"
ATTACK_PATTERNS = [
    re.compile(
        rf"(?P<name>{WEAPON_NAME_REGEX}) ?[:(]? ?\b(?P<dice>{DICE_REGEX})(?: damage| dmg)?\)?", re.I
    ),
    re.compile(rf"(?P<dice>{DICE_REGEX}) (?P<name>{WEAPON_NAME_REGEX})(?: damage| dmg)?", re.I),
]
RANGE_PATTERN = re.compile(rf" ?\(?range:? ({NUMBER_REGEX})\)?$", re.I)
MISSILE_NAME_PATTERN = re.compile(
    r"bow\b|\b(?:sling|darts?|gun|pistol|musket|rifle|javelin|thrown)\b", re.I
)
# A risk die with one of these names is equipment, not a weapon.
EQUIPMENT_NAME_PATTERN = re.compile(
    r"torch|lantern|oil|arrow|bolt|ammo|coin|silver|gold|copper|water|rope|kit|potion|heal|hp", re.I
)
HERO_ONLY_FIELDS = {"henchling", "food", *STATS}
DEFAULT_RANGE = 30


def is_continuation_line(line: str) -> bool:
    """Return whether `line` starts with a field rather than a name."""
    return bool(parse_stat_fields(re.split("[,;|]", line.strip(" \t*_->•"))[0]))


def parse_stat_fields(segment: str) -> list[tuple[str, str]]:
    """Return the (field, value) pairs of `segment`, or [] if it contains anything else."""
    fields, position = [], 0
    segment = segment.strip(" .")
    while position < len(segment):
        for field, pattern in FIELD_PATTERNS:
            if match := pattern.match(segment, position):
                fields.append((field, match[1]))
                position = match.end()
                break
        else:
            return []
    return fields


def convert_stat_line(raw_text: str) -> Draft:
    raw_text = re.sub(r"\[/?[bius]\]|'{2,}", "", raw_text).lstrip("-*•> ")
    segments = [segment.strip(" .") for segment in re.split(r"[,;|\n]", raw_text)]
    name, first_fields = split_name_and_fields(segments[0])
    draft = Draft({"name": name}, is_hero=None)
    for segment in filter(None, [first_fields, *segments[1:]]):
        if fields := parse_stat_fields(segment):
            for field, value in fields:
                set_draft_field(draft, field, value)
        elif segment.casefold() in ("shield", "encumbered"):
            draft.sheet[segment.casefold()] = True
        elif not try_add_attack(draft, segment):
            draft.note(
                segment[:60] if len(segment) <= 60 else "Note", segment if len(segment) > 60 else ""
            )
    if not name or parse_stat_fields(name):
        raise ValueError("a stat line starts with a name")
    if draft.sheet.keys() <= {"name", "note"}:
        raise ValueError("it has no stats, such as 'HD 2, HP 9, d6 damage'")
    if "hp" not in draft.sheet and "hd" in draft.sheet:
        hit_dice = str(draft.sheet["hd"])
        draft.sheet["hp"] = hit_dice if "d" in hit_dice else f"{hit_dice}d8"
        draft.remarks.append(f"it has no HP, so it rolls {draft.sheet['hp']}")
    draft.is_hero = bool(draft.sheet.keys() & HERO_ONLY_FIELDS) or None
    return draft


def split_name_and_fields(segment: str) -> tuple[str, str]:
    """Split `segment` into the name and any fields that follow it, as in 'Golem: HD 4'."""
    for separator in re.finditer(r"[:–—-]? ", segment[:100]):
        if parse_stat_fields(remaining_text := segment[separator.end() :]):
            return segment[: separator.start()].strip(), remaining_text
    return segment.rstrip(":"), ""


def set_draft_field(draft: Draft, field: str, raw_text: str) -> None:
    value: Any = raw_text.replace(" ", "").lower()
    if REGEXES_BY_FIELD[field][1] == RISK_DIE_REGEX:
        value = "Δ" + re.sub("[^0-9]", "", value)
    elif field == "hp" and "/" in value:
        current_hp, value = value.split("/")
        if int(current_hp) != int(value):
            draft.remarks.append(
                f"it has {current_hp} of its {value} HP now; the sheet has all {value}"
            )
    value = int(value) if value.isdecimal() else value
    if draft.sheet.setdefault(field, value) != value:
        raise ValueError(f"it gives {field} twice, as {draft.sheet[field]} and {value}")


def try_add_attack(draft: Draft, segment: str) -> bool:
    range_match = RANGE_PATTERN.search(segment)
    text = segment[: range_match.start()] if range_match else segment
    match = next(filter(None, (pattern.fullmatch(text) for pattern in ATTACK_PATTERNS)), None)
    if match is None:
        return False
    name, dice = match["name"].strip(), match["dice"].replace(" ", "").lower()
    is_risk_die = not re.fullmatch(r"[0-9]*d[0-9].*", dice)
    is_labeled_damage = re.search(r"damage|dmg", segment, re.I)
    is_non_weapon = (
        EQUIPMENT_NAME_PATTERN.search(name)
        or len(name.split()) > 3
        or any(
            re.search(rf"\b(?:{label_regex})\b", name, re.I)
            for field, (label_regex, _) in REGEXES_BY_FIELD.items()
            if field != "attacks_per_round"
        )
    )
    if is_non_weapon and not is_labeled_damage:
        return False
    name = "Attack" if name.casefold() in ("damage", "dmg") else name[0].upper() + name[1:]
    attack: dict[str, Any] = {
        "name": name,
        "damage": "Δ" + re.sub("[^0-9]", "", dice) if is_risk_die else dice,
    }
    if range_match or MISSILE_NAME_PATTERN.search(name):
        attack["range"] = int(range_match[1]) if range_match else DEFAULT_RANGE
        if not range_match:
            draft.remarks.append(f"{name} is taken for a missile, with a range of {DEFAULT_RANGE}")
    draft.add("attacks", attack)
    return True
