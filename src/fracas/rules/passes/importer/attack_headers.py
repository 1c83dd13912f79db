"""Parses an attack's bonus, reach, range and target, and builds its melee and ranged forms."""

import re
from dataclasses import dataclass

from fracas.rules.passes.importer.clause_rules import Fields, expand_macros
from fracas.rules.passes.importer.outcomes import merge_fields
from fracas.rules.passes.sheet import NATURAL_WEAPON_NAMES

HEADER_PATTERN = re.compile(
    r"(?:(?:(?P<attack_type>melee or ranged|melee|ranged) )?(?:(?P<source>weapon|spell|magical) )?"
    r"attack(?: roll)? ?[:.]? ?)?(?P<bonus>[+-] ?[0-9]{1,2}|[0-9]{1,2}(?= to hit))(?: to hit)?"
    r"(?P<targeting>.{0,300}?)(?:\bhit ?[:.] ?"
    # Some transcriptions of the 2024 wording omit "Hit:".
    r"|(?<=ft)\.? (?=[0-9][0-9d+-]{0,12} [a-z]+ damage))"
)
REACH_PATTERN = re.compile(r"reach ([0-9]{1,3})(?: ft)?")
RANGE_PATTERN = re.compile(r"ranged? ([0-9]{1,4})(?: ft)?(?: ?/ ?([0-9]{1,4}))?(?: ft)?")
# Each phrase of a header, and the field that it sets.
HEADER_PHRASES = [
    (re.compile(expand_macros(pattern)), key, value)
    for pattern, key, value in (
        (
            r"one willing creature, or a creature that is grappled by @, incapacitated, or "
            r"restrained",
            "if_target",
            "my grappled or my charmed or not able to act or restrained",
        ),
        (r"not grappled by (?:@|it)", "if_target", "not my grappled"),
        (r"(?:that is )?grappled by (?:@|it)(?!\))", "if_target", "my grappled"),
        (
            r"(?<=one )(prone|grappled|restrained|incapacitated|charmed|unconscious)",
            "if_target",
            r"\1",
        ),
        (r"<size> or smaller", "if_target", r"size <= \1"),
        (
            r"\(with advantage if the target is grappled by @\)",
            "advantage",
            "target is my grappled",
        ),
        (
            r"\(with advantage if the target doesn't have all its hp\)",
            "advantage",
            "target hp < target max hp",
        ),
        (r"\(\+([0-9]{1,2}) to hit with shillelagh\)", "shillelagh", r"\1"),
    )
]
IGNORED_WORDS = {"one", "1", "target", "creature", "or", "in", "s", "space"}
WEAPON_NAME_PATTERN = re.compile(
    "sword|axe|hammer|dagger|spear|club|mace|staff|scimitar|rapier|javelin|trident|pick|sickle"
    "|star|flail|maul|knife|blade"
)


@dataclass
class AttackHeader:
    # With both `reach` and `range`, the attack has two forms.
    fields: Fields
    end: int
    is_exact: bool


def parse_attack_header(text: str) -> AttackHeader | None:
    match = HEADER_PATTERN.match(text)
    if match is None:
        return None
    fields: Fields = {"bonus": int(match["bonus"].replace(" ", "")), "adds_bonus": False}
    if match["source"] in ("spell", "magical"):
        fields["tags"] = ["magical"]
    targeting = match["targeting"]
    reach_match, range_match = REACH_PATTERN.search(targeting), RANGE_PATTERN.search(targeting)
    reach = int(reach_match[1]) if reach_match else 0
    if range_match or match["attack_type"] == "ranged":
        normal, long = map(int, range_match.groups("0")) if range_match else (reach or 30, 0)
        fields["range"] = f"{normal}/{long}" if long > normal else normal
    if match["attack_type"] != "ranged" and (reach_match or not range_match):
        fields["reach"] = reach
    targeting = RANGE_PATTERN.sub("", REACH_PATTERN.sub("", targeting))
    for pattern, key, value in HEADER_PHRASES:
        if phrase_match := pattern.search(targeting):
            field = phrase_match.expand(value)
            if key == "advantage":
                merge_fields(fields, {"during": [{"if": field, "advantage": "attack"}]})
            else:
                merge_fields(fields, {key: field})
            targeting = pattern.sub("", targeting)
    return AttackHeader(fields, match.end(), set(re.findall(r"\w+", targeting)) <= IGNORED_WORDS)


def build_attack_forms(attack: Fields) -> list[Fields]:
    """Return the melee form of the parsed `attack`, its ranged form, or both."""
    reach, ranged_fields = attack.pop("reach", None), attack.pop("at_range", {})
    if bonus := attack.pop("shillelagh", None):
        for option in attack.get("options", ()):
            option["change"] |= {"bonus": int(bonus)} if option["name"] == "shillelagh" else {}
    if reach is None:
        return [attack]
    melee_attack = {key: value for key, value in attack.items() if key != "range"}
    melee_attack |= {"reach": reach} if reach > 5 else {}
    name = attack["name"].lower()
    # Melee attacks are throwable by default: exclude non-weapons, and weapons with a listed range.
    if name.removesuffix("s") not in NATURAL_WEAPON_NAMES and (
        "range" in attack or not WEAPON_NAME_PATTERN.search(name)
    ):
        melee_attack["throwable"] = False
    if "range" not in attack:
        return [melee_attack]
    ranged_attack = attack | ranged_fields | {"name": f"{attack['name'][:60]} (ranged)"}
    ranged_attack.pop("options", None)
    if attack.keys() & {"uses", "recharge", "per_encounter"}:
        ranged_attack["shares_limits_with"] = attack["name"]
    return [melee_attack, ranged_attack]
