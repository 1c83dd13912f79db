"""Removes the differences between source formats from a stat block."""

import re
from dataclasses import replace

from fracas.contract.outside import Feature, GradedBlock
from fracas.rules.nimble.checks import STATS
from fracas.rules.nimble.importer.phrases import DAMAGE_TYPE_REGEX, DICE_REGEX
from fracas.sheets.fields import normalize_keyword

PHASE_SECTIONS = ("bloodied", "last stand")
SECTION_ORDER = ("trait", "action", *PHASE_SECTIONS)
MINION_RULES_PATTERN = re.compile("follows minion rules", re.I)
LEADING_ROLL_PATTERN = re.compile(
    rf"({DICE_REGEX}|[0-9]{{1,3}})\.? "
    rf"(?=\(|(?!(?i:{DAMAGE_TYPE_REGEX}|damage(?! to)))[A-Z][a-z])"
)


def normalize_block(block: GradedBlock) -> GradedBlock:
    """Return `block` in the one form that the converter reads, whatever its source.

    Features are in `SECTION_ORDER`, with no final period in a name and no empty phase. `saves` has
    only non-zero values, under short stat names. A minion has at least 1 HP.
    """
    features = [
        feature
        for feature in map(normalize_feature, block.features)
        if feature.section not in PHASE_SECTIONS
        or feature.text
        or block.thresholds.get(feature.section)
    ]
    ranks, hp = list(dict.fromkeys(block.ranks)), block.hp
    if not (hp or ranks) and any(MINION_RULES_PATTERN.search(feature.text) for feature in features):
        ranks.append("minion")
    saves = {name[:3]: net_advantage for name, net_advantage in block.saves.items()}
    saves = {stat: saves.get(stat, saves.get("all", 0)) for stat in STATS}
    return replace(
        block,
        hp=1 if "minion" in ranks and not hp else hp,
        armor=normalize_keyword(block.armor).rstrip(".") or "none",
        saves={stat: net_advantage for stat, net_advantage in saves.items() if net_advantage},
        ranks=ranks,
        features=sorted(features, key=get_section_index),
    )


def normalize_feature(feature: Feature) -> Feature:
    name, text = feature.name.strip(" .:"), " ".join(feature.text.split())
    # A format without phases lists them among the traits or actions.
    section = name.casefold() if name.casefold() in PHASE_SECTIONS else feature.section
    return replace(
        feature,
        name=section.title() if section in PHASE_SECTIONS else name,
        text=punctuate_leading_roll(text) if section == "action" else text,
        section=section,
    )


def punctuate_leading_roll(text: str) -> str:
    """Put a period between a leading roll and a sentence, and none before a parenthesis."""
    if match := LEADING_ROLL_PATTERN.match(text):
        description = text[match.end() :]
        return f"{match[1]}{'' if description.startswith('(') else '.'} {description}"
    return text


def get_section_index(feature: Feature) -> int:
    return SECTION_ORDER.index(feature.section) if feature.section in SECTION_ORDER else 0
