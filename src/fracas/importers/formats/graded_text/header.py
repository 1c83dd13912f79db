"""Parses the level, size, armor, speeds, HP and saves at the top of a printed stat block."""

import re

from fracas.contract.outside import Feature, GradedBlock
from fracas.importers.formats.nexus import add_hp_per_hero

# Printed blocks omit this speed.
UNPRINTED_SPEED = 6
MAX_STAT_LINE_LENGTH = 200
LEVEL_PATTERN = re.compile(r"\b(?:Level|LEVEL|(?i:lvl))\b[.:]? ?([0-9]{1,2}(?: ?/ ?[2-8])?)\b")
ARMOR_BY_INITIAL = {"m": "medium", "h": "heavy", "n": "none", "u": "none"}
SIZE_REGEX = "tiny|small|medium|large|huge|gargantuan"
PER_HERO_REGEX = r" ?(?:/ ?|per )hero"
# Alternatives are tried in order, so a labelled value precedes a bare one.
STAT_PATTERN = re.compile(
    r"\b(?:armou?r:? (?P<armor>none|medium|heavy|[mh])\b"
    r"|(?P<armor_prefix>medium|heavy|no|un) ?armou?r(?:ed)?\b(?!:)"
    rf"|(?:size:? )?(?P<size>{SIZE_REGEX})\b"
    rf"|(?:hp:? )?(?P<hp_per_hero>[0-9]{{1,4}})(?: hp)?{PER_HERO_REGEX}\b"
    r"|hp:? (?P<hp>[0-9]{1,5})\b"
    r"|(?P<hp_prefix>[0-9]{1,5}) ?hp\b(?!:| [0-9])"
    r"|(?P<mode>speed|fly|swim|climb|burrow|teleport):? (?P<speed>[0-9]{1,3})\b"
    r"|(?:hp:? )?(?P<rank>solo|legendary|minion|flunky)\b"
    r"|(?P<stats>(?:(?:str|dex|int|wil|all)/?){1,4}) ?(?P<signs>[+–-]{1,4})"
    r"|(?P<label>saves?|stats|speed|hp)\b:?"
    r"|(?:group|family): (?P<family>[^|]+)"
    r"|(?-i:(?P<armor_initial>[MH]))(?![A-Za-z'])"
    r"|(?P<number>[0-9]{1,5})\b)",
    re.I | re.A,
)
SEPARATORS = " ,;|()·•-–—"


def is_stat_line(text: str) -> bool:
    """Return whether `text` consists of stats alone."""
    return len(text) <= MAX_STAT_LINE_LENGTH and not STAT_PATTERN.sub("", text).strip(SEPARATORS)


def parse_header(block: GradedBlock, level_text: str, stat_lines: list[str]) -> None:
    """Set the stats of `block`. The words that remain in `level_text` are its type."""
    level_match = LEVEL_PATTERN.search(level_text)
    assert level_match is not None
    block.level = level_match[1].replace(" ", "")
    level_text = level_text[level_match.end() :]
    bare_numbers: list[int] = []
    for text in (level_text, *stat_lines):
        for match in STAT_PATTERN.finditer(text):
            if match["number"]:
                bare_numbers.append(int(match["number"]))
            else:
                apply_stat(block, match)
    if kind := " ".join(STAT_PATTERN.sub("", level_text).split()).strip(SEPARATORS):
        block.about.insert(0, f"Type: {kind}")
    apply_bare_numbers(block, bare_numbers)
    block.speeds = {"walk": UNPRINTED_SPEED} | block.speeds


def apply_stat(block: GradedBlock, match: re.Match[str]) -> None:
    if armor := match["armor"] or match["armor_prefix"] or match["armor_initial"]:
        block.armor = ARMOR_BY_INITIAL[armor[0].lower()]
    elif match["size"]:
        block.size = match["size"]
    elif hp := match["hp"] or match["hp_prefix"]:
        block.hp = int(hp)
    elif match["hp_per_hero"]:
        add_hp_per_hero(block, int(match["hp_per_hero"]))
    elif match["mode"]:
        block.speeds[match["mode"].lower().replace("speed", "walk")] = int(match["speed"])
    elif match["rank"]:
        block.ranks.append(match["rank"].lower().replace("solo", "legendary"))
    elif match["stats"]:
        advantage_count = 2 * match["signs"].count("+") - len(match["signs"])
        block.saves |= dict.fromkeys(re.findall(r"\w{3}", match["stats"].lower()), advantage_count)
    elif match["family"]:
        block.about.append(f"Family: {match['family'].strip()}")


def apply_bare_numbers(block: GradedBlock, numbers: list[int]) -> None:
    """Assign the numbers that were labelled by icons, which copying omits. HP is printed last."""
    if numbers and block.hp is None and "minion" not in block.ranks:
        block.hp = numbers.pop()
    if len(numbers) == 1 and "walk" not in block.speeds:
        block.speeds["walk"] = numbers[0]
        block.remarks.append(
            f"the unlabelled {numbers[0]} is read as its speed; if it flies or swims, "
            f"write 'Fly {numbers[0]}' or 'Swim {numbers[0]}'"
        )
    elif numbers:
        text = f"{', '.join(map(str, numbers))}, printed without labels such as Speed or Fly"
        block.features.append(Feature("Speed", text))
