"""Joins the wrapped lines of a printed stat block into traits, actions and phases."""

import re
from dataclasses import replace

from fracas.contract.outside import Feature
from fracas.importers.formats.graded_text.lines import TextLine, is_title
from fracas.importers.values import MAX_TEXT_LENGTH

# Besides the sections of `Feature`: the rule for choosing actions, and descriptive text.
INSTRUCTIONS_SECTION, ABOUT_SECTION = "instructions", "about"
SECTION_BY_HEADING = {
    "passive": "trait",
    "abilities": "trait",
    "traits": "trait",
    "actions": "action",
    "more info": ABOUT_SECTION,
}
UNTITLED_NAME = "Other text"
UPPERCASE_LABELS = ("ACTIONS:", "BLOODIED:", "LAST STAND:")
PHASE_PATTERN = re.compile(r"(bloodied|last stand)(?: ?[:.]|$) ?", re.I | re.A)
INSTRUCTIONS_PATTERN = re.compile(
    r"actions?: ?|(?=after each hero|choose (?:once|twice|one|two|three|[1-9])\b[^.]*$)", re.I
)
CREDIT_PATTERN = re.compile(r"Created by |(?:Source|Remixed from|Awards): ")
TITLE_PATTERN = re.compile(
    r"(?P<title>[^\W\d_a-z](?:[^\W\d]|[ ,'&/-]){0,50}?(?: ?\([^()]{1,30}\))?(?:\.|!+|(?=:)))"
    r":?(?: (?P<text>.*))?"
)
BULLETED_TITLE_PATTERN = re.compile(r"(?P<title>.{3,60}?[.!:])(?: (?P<text>.*))?")
# A wrapped line that starts with one of these continues the previous rule.
CONTINUATION_PATTERN = re.compile(
    r"(?:On (?:an? )?(?:hit|crit|damage|miss|fail\w*|save|success)|Then|OR|Until then|Half)\b"
    r"(?:[:,]| on | use )"
)
RULE_END_PATTERN = re.compile(r"(?:[.!?)\"”]|\bOR:?|\b[Tt]hen:|d[0-9]+(?: ?[+-] ?[0-9]+)?)$")
ACTION_TEXT_PATTERN = re.compile(
    r"(?:\([^()]*\),? ?)?(?:[0-9]*d[0-9]|DC ?[0-9]|(?:Move|Fly) [0-9]|Summon |Call |Attack for )"
    r"|\([^()]*\b(?:[Rr]ange|[Rr]each|[Cc]one|[Ll]ine):? [0-9]"
)
REPEAT_COUNT_PATTERN = re.compile(r"\([0-9] ?[x×]\)")
MAX_TITLE_WORD_COUNT = 6
# A longer lowercase word marks a sentence, as opposed to a title.
MAX_MINOR_WORD_LENGTH = 4


def parse_features(lines: list[TextLine]) -> list[Feature]:
    """Return the rules in `lines`, in order."""
    has_action_heading = any(line.text.casefold().partition(":")[0] == "actions" for line in lines)
    features: list[Feature] = []
    # "" until a heading or an action sets it. `open_feature` receives the wrapped lines.
    section, open_feature = "trait" if has_action_heading else "", None
    for line in lines:
        if (heading := line.text.casefold().rstrip(":")) in SECTION_BY_HEADING:
            section, open_feature = SECTION_BY_HEADING[heading], None
            continue
        if open_feature is None:
            line = replace(line, starts_paragraph=True)
        previous_text = open_feature.text if open_feature else ""
        can_start_rule = (
            line.has_bullet
            or line.starts_paragraph
            or open_feature is None
            or line.text.startswith(UPPERCASE_LABELS)
            or open_feature.section == INSTRUCTIONS_SECTION
            or (open_feature.name == UNTITLED_NAME and is_title(previous_text))
            or RULE_END_PATTERN.search(previous_text[-30:])
        )
        phase_match = PHASE_PATTERN.match(line.text)
        if section == ABOUT_SECTION or CREDIT_PATTERN.match(line.text):
            feature = Feature("", line.text, ABOUT_SECTION)
        elif phase_match and can_start_rule:
            feature = Feature("", line.text[phase_match.end() :], phase_match[1].lower())
        elif can_start_rule and (match := INSTRUCTIONS_PATTERN.match(line.text)):
            section = "action"
            feature = Feature("", line.text[match.end() :], INSTRUCTIONS_SECTION)
        elif (can_start_rule or line.bold_title) and (titled_feature := parse_titled_line(line)):
            feature = titled_feature
            if not section and (line.has_bullet or is_action(feature)):
                section = "action"
            feature.section = section or "trait"
        elif line.heading_depth:
            feature = Feature("", f"Family: {line.text}", ABOUT_SECTION)
        elif open_feature and not (line.has_bullet or (line.starts_paragraph and previous_text)):
            open_feature.text = join_wrapped_text(previous_text, line.text)
            continue
        elif section == "action" and open_feature is None:
            feature = Feature("", line.text, INSTRUCTIONS_SECTION)
        else:
            feature = Feature(UNTITLED_NAME, line.text)
        features.append(feature)
        open_feature = None if feature.section == ABOUT_SECTION else feature
    return features


def parse_titled_line(line: TextLine) -> Feature | None:
    """Return the feature that `line` starts, or None if it starts with no title."""
    if line.bold_title:
        text = line.text.removeprefix(line.bold_title).strip()
        # Nexus's long Markdown writes "**Bite** (1d6, Range 4): text".
        if match := re.fullmatch(r"\(([0-9]*d[0-9][^(),]*)(?:, ([^()]*))?\)(?::(.*))?", text):
            text = f"{match[1]}{f' ({match[2]})' if match[2] else ''}.{match[3] or ''}"
        return Feature(line.bold_title, text.lstrip(":. "))
    match = (BULLETED_TITLE_PATTERN if line.has_bullet else TITLE_PATTERN).fullmatch(line.text)
    if match is None:
        return None
    feature = Feature(match["title"], match["text"] or "")
    if line.has_bullet:
        return feature
    words = feature.name.partition("(")[0].strip(" .!").split()
    is_title_case = all(len(word) <= MAX_MINOR_WORD_LENGTH or word[0].isupper() for word in words)
    is_short_opening = line.starts_paragraph and feature.text and len(words) <= 2
    is_titled = (
        len(words) <= MAX_TITLE_WORD_COUNT
        and (is_title_case or is_short_opening or is_action(feature))
        and (feature.text or line.starts_paragraph)
        and not CONTINUATION_PATTERN.match(line.text)
    )
    return feature if is_titled else None


def is_action(feature: Feature) -> bool:
    return bool(
        ACTION_TEXT_PATTERN.match(feature.text) or REPEAT_COUNT_PATTERN.search(feature.name)
    )


def join_wrapped_text(text: str, continuation: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"it has a text of more than {MAX_TEXT_LENGTH:,} characters")
    is_hyphenated = re.fullmatch(r"[a-z]-[a-z]", text[-2:] + continuation[0])
    return text[:-1] + continuation if is_hyphenated else f"{text} {continuation}".lstrip()
