"""Parses whom a saving throw is for: an area, or creatures within a range."""

import re

from fracas.contract.import_helpers import COUNTS_BY_WORD
from fracas.rules.passes.importer.clause_rules import Fields, expand_macros
from fracas.rules.passes.importer.outcomes import merge_fields

DISTANCE_REGEX = r"\b([1-9][0-9]{0,3}) ft"
PATTERNS_BY_SHAPE = {
    "cone": re.compile(rf"{DISTANCE_REGEX} cone"),
    "line": re.compile(
        rf"{DISTANCE_REGEX}(?: long, [0-9]{{1,3}} ft wide)? line"
        rf"|line (?:of \w+ )?that is {DISTANCE_REGEX} long"
    ),
    "cube": re.compile(rf"{DISTANCE_REGEX} cube"),
    "sphere": re.compile(rf"{DISTANCE_REGEX} (?:radius|emanation)"),
}
WIDTH_PATTERN = re.compile(r"([1-9][0-9]{1,2}) ft wide")
WITHIN_DISTANCE_PATTERN = re.compile(rf"(?:within|point up to) {DISTANCE_REGEX}")
ALL_TARGETS_PATTERN = re.compile(r"\b(?:each|every|all|any|one or more)\b(?! of which| target\b)")
TARGET_COUNT_PATTERN = re.compile(
    r"\b(?:up to )?(one|two|three|four|five|a) (?:[\w-]+ ){0,3}?(?:creature|target|humanoid|bolts)"
)
ENEMIES_ONLY_PATTERN = re.compile(r"of (?:its|@'s) choice|\benem(?:y|ies)\b|one or more")
KIND_REGEX = "humanoid|beast|giant|undead|construct|aberration|demon|fiend|fey|celestial"
# Each restriction on a target, and its predicate.
RESTRICTIONS = [
    (re.compile(expand_macros(pattern)), predicate)
    for pattern, predicate in (
        (r"(?:that is )?(charmed|grappled) or (charmed|grappled) by (?:@|it)", r"my \1 or my \2"),
        (r"(?:that is )?(charmed|grappled) by (?:@|it)(?: or a willing creature)?", r"my \1"),
        (r"(frightened|prone|incapacitated|restrained)(?= (?:creature|target))", r"\1"),
        (r"that is (frightened|prone|incapacitated|restrained)\b(?! by| or)", r"\1"),
        (r"that isn't currently affected by this breath", 'not "weakened"'),
        (rf"\(({KIND_REGEX})s succeed automatically\)", r'not "\1"'),
        (r"(?:that is )?<size> or smaller", r"size <= \1"),
        (rf"(?:non-|(?:and )?that isn't an? )({KIND_REGEX})", r'not "\1"'),
        (r"living(?= creature)", "not (undead or construct)"),
        (rf"\b({KIND_REGEX}) (?:or|and) ({KIND_REGEX})\b", r"\1 or \2"),
        (r"(?:(?<=creature )|(?<=target )|(?<=humanoid ))(?:that )?(?:it|@) can see", "visible"),
        (r"\b(humanoid)\b", r"\1"),
        (r"if the target can hear (?:@|it),", "not deafened"),
        (r"if the target can see (?:@|it),|that can see (?:it|@|the light)", "not blinded"),
        (r"(?:that can|and able to) hear (?:it\b|(?:its|the) (?:magical )?\w+)", "not deafened"),
    )
]
GRAPPLE_PROVISO_PATTERN = re.compile(", provided that it has no creature grappled")
SWALLOW_LIMIT_PATTERN = re.compile(
    expand_macros(r"\((?:@|it) can have (?:only|up to) <count> creatures? swallowed at a time\)")
)
# These words restrict the ability to certain times, or to targets in a certain state.
CONDITIONAL_PATTERN = re.compile(
    r"\b(?:if|when|whenever|while|until|after|enters?|starts?|ends?|sleeping|surprised|moves?"
    r"|grappl\w*|incapacitated|prone|restrained|charmed|frightened|swallow\w*|engulf\w*|random\w*"
    r"|wall|hp|attached|cursed|poisoned|unconscious|paralyzed)\b"
)
# A sentence that starts with one of these verbs, and has no number, only describes the action.
DESCRIPTION_PATTERN = re.compile(
    r"@ (?:beats|emits|utters|unleashes|sings|lets out|roars|howls) [a-z ,]{1,50}\."
    r"|[a-z ]{1,30} swirls around @\."
    r"|the \w+ (?:spreads? around corners|explodes in [a-z ]{1,50})\."
    r"|(?:exhales|spits|breathes|hurls) [a-z -]{1,60}? (?:in|at) an? |(?<=cone) of [a-z ]{1,30}\."
    r"|(?:line|cloud|bolts) of [a-z ]{1,25}?(?= that| extends|,)|fixes its gaze on|the flash"
    r"|into each other or a solid surface|each of which can strike|^(?:@|the \w+) head"
)
IGNORED_WORD_TEXT = (
    "a aims an and any are area at aware can centered choice cone creates creature creatures "
    "cube cylinder each emanation enemy every exhales extends from ft high in is it its kisses "
    "line long more of on one or originating out point radius s see slams space sphere target "
    "targets that the three to two four five up wide within "
)
IGNORED_WORDS = set(IGNORED_WORD_TEXT.split())


def parse_targeting_fields(text: str) -> tuple[Fields | None, bool]:
    """Return the fields for the normalized `text`, or None, and whether they cover all of it."""
    fields: Fields = {}
    remaining_text, proviso_count = GRAPPLE_PROVISO_PATTERN.subn("", text)
    if limit_match := SWALLOW_LIMIT_PATTERN.search(remaining_text):
        fields["requires"] = f"count(my swallowed) < {COUNTS_BY_WORD[limit_match['count']]}"
        remaining_text = SWALLOW_LIMIT_PATTERN.sub("", remaining_text)
    for pattern, predicate in RESTRICTIONS:
        if match := pattern.search(remaining_text):
            merge_fields(fields, {"if_target": match.expand(predicate)})
            remaining_text = pattern.sub(" ", remaining_text)
    if proviso_count:
        fields["requires"] = "count(my grappled) = 0"
    selection = parse_selection(text, fields.get("if_target", ""))
    if selection is None or CONDITIONAL_PATTERN.search(remaining_text):
        return None, False
    remaining_words = re.findall("[a-z]+", DESCRIPTION_PATTERN.sub(" ", remaining_text))
    is_exact = set(remaining_words) <= IGNORED_WORDS and (
        "width" in selection.get("area", ()) or not WIDTH_PATTERN.search(text)
    )
    return selection | fields, is_exact


def parse_selection(text: str, predicate: str) -> Fields | None:
    fields: Fields = {}
    distances = [int(distance) for distance in WITHIN_DISTANCE_PATTERN.findall(text)]
    matches = ((shape, pattern.search(text)) for shape, pattern in PATTERNS_BY_SHAPE.items())
    shape, match = next((pair for pair in matches if pair[1]), ("", None))
    is_plural = ALL_TARGETS_PATTERN.search(text)
    if match:
        size = int(next(filter(None, match.groups())))
        fields["area"] = {"shape": shape, "radius" if shape == "sphere" else "size": size}
        if shape == "line" and (width_match := WIDTH_PATTERN.search(text)):
            fields["area"]["width"] = int(width_match[1])
        fields |= {"range": distances[0]} if distances and shape in ("sphere", "cube") else {}
    elif not distances and "@'s space" in text:
        return {"target": "enemy"} | ({"targets": 2} if is_plural else {})
    elif not distances and "my " in predicate:
        return (
            {"targets": "all", "reach": 30}
            if is_plural
            else {"reach": 30}
            if "kiss" not in text
            else {}
        )
    elif not 0 < len(distances) <= 2:
        return None
    elif is_plural:
        fields["area"] = {"shape": "sphere", "radius": distances[-1]}
        fields |= {"range": distances[0]} if len(distances) == 2 else {}
    elif (count_match := TARGET_COUNT_PATTERN.search(text)) and len(distances) == 1:
        fields |= {"range": distances[0]} if distances[0] > 5 else {}
        target_count = COUNTS_BY_WORD.get(count_match[1], 1)
        fields |= {"targets": target_count} if target_count > 1 else {}
    else:
        return None
    if "area" in fields and ENEMIES_ONLY_PATTERN.search(text):
        fields["target"] = "enemy"
    return fields
