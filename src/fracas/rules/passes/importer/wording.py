"""Normalizes the text of a feature, so that one pattern matches its 2014 and 2024 spellings."""

import re
from collections.abc import Iterable
from functools import lru_cache

from fracas.rules.passes.conditions import SRD_CONDITIONS
from fracas.sheets.fields import FULL_STAT_NAMES

CACHE_SIZE = 8192
STAT_NAMES = {stat: FULL_STAT_NAMES[stat] for stat in ("str", "dex", "con", "int", "wis", "cha")}
CONDITION_NAMES = tuple(condition.name for condition in SRD_CONDITIONS)
CONDITION_REGEX = "|".join(name for name in CONDITION_NAMES if name != "exhaustion")
CONDITION_LIST_REGEX = rf"(?:{CONDITION_REGEX})(?:,? (?:and |or )?(?:{CONDITION_REGEX})){{0,6}}"
DICE_REGEX = r"[0-9]{0,3}d[1-9][0-9]{0,2}(?: ?(?:[+-]|plus) ?[0-9]{1,3}(?:d[1-9][0-9]{0,2})?){0,4}"
MEAN_AND_DICE_PATTERN = re.compile(
    # Starting with a character, rather than with \b, lets `re` skip to each candidate.
    rf"([0-9](?<!\w[0-9])[0-9]{{0,3}}) ?\(({DICE_REGEX}|[0-9]{{1,4}})\)"
)
SENTENCE_END_PATTERN = re.compile(r" (?<=[.!] )(?=[A-Z])")
MAGIC_PATTERN = re.compile(
    r"\b(?:magically|this magic|a magical|magical (?:energy|utterance))", re.I
)
CHARACTER_TRANSLATION = str.maketrans({"’": "'", "–": "-", "−": "-", "—": "--", "@": "at"})
# (marker, pattern, replacement). Every match contains its marker, which is much faster to find.
REPLACEMENTS = [
    (marker, re.compile(pattern), replacement)
    for marker, pattern, replacement in (
        ("(", MEAN_AND_DICE_PATTERN.pattern, r"\2"),
        ("(", rf"\(({DICE_REGEX})\)|({DICE_REGEX}) \([0-9]{{1,4}}\)", r"\1\2"),
        ("+", r"([0-9]) ?\+ ?(?=[0-9])", r"\1+"),
        ("-", r"([0-9]) ?- ?(?=[0-9])", r"\1-"),
        (" plus ", r"(d[0-9]{1,3}) plus (?=[0-9]{1,3} [a-z]+ damage)", r"\1+"),
        ("f", r"([0-9]\+?)[- ]?(?:feet|foot|ft\b ?\.?)-?(?: ?(radius|long|wide))?", r"\1 ft \2"),
        ("saving throw", r"saving throw", "save"),
        (" point", r"\bhit\.? points?\b", "hp"),
        *((name, rf"\b{name}\b", stat) for stat, name in STAT_NAMES.items()),
        ("must ", r"must (?:then )?(?:succeed on|make on|succeed|pass)", "must make"),
        (" condition", rf"\b(?:has|have) the ({CONDITION_LIST_REGEX}) conditions?", r"is \1"),
        (" not", r"\b(does|is|are) not\b", r"\1n't"),
        ("doesn't is", r"doesn't is\b", "isn't"),
        ("cannot", r"\bcannot\b", "can't"),
        ("", r"(?:h(?<!\wh)(?:e|(?:er|im)(?=[.,]|$))|s(?<!\ws)he)\b", "it"),
        ("", r"h(?<!\wh)(?:er|is)\b", "its"),
        ("magic", r"\bmagically | against this magic", ""),
        ("", r"  *(?=[ .,']|$)", ""),
    )
]  # fmt: skip


def translate_characters(text: str) -> str:
    return text if text.isascii() and "@" not in text else text.translate(CHARACTER_TRANSLATION)


@lru_cache(maxsize=CACHE_SIZE)
def split_sentences(text: str) -> tuple[str, ...]:
    return tuple(SENTENCE_END_PATTERN.split(text)) if text else ()


@lru_cache(maxsize=CACHE_SIZE)
def normalize_sentence(sentence: str) -> str:
    """Return `sentence` in lower case, with short forms of units and stats, and no full stop."""
    text = translate_characters(sentence.lower())
    for marker, pattern, replacement in REPLACEMENTS:
        if marker in text:
            text = pattern.sub(replacement, text)
    return text.strip(" .")


def select_self_nouns(text: str, nouns: Iterable[str]) -> tuple[str, ...]:
    """Return those of `nouns` that occur in `text`. Creatures then share cached results."""
    lowercase_text = text.lower()
    return tuple([noun for noun in nouns if noun in lowercase_text])


@lru_cache(maxsize=CACHE_SIZE)
def normalize_sentences(text: str, self_nouns: tuple[str, ...]) -> tuple[str, ...]:
    """Normalize each sentence of `text`. A reference to the creature itself becomes "@"."""
    sentences = tuple(map(normalize_sentence, split_sentences(text)))
    if not self_nouns:
        return sentences
    pattern = compile_self_pattern(self_nouns)
    return tuple([pattern.sub("@", sentence) for sentence in sentences])


@lru_cache(maxsize=CACHE_SIZE)
def compile_self_pattern(self_nouns: tuple[str, ...]) -> re.Pattern[str]:
    noun = "|".join(map(re.escape, self_nouns))
    return re.compile(
        rf"(?:\b(?:the|this) |^an? |^(?=\S+ (?:makes|can|has|uses)))"
        rf"(?:{noun})(?: (?:{noun})){{0,4}}(?![\w-])"
    )


@lru_cache(maxsize=CACHE_SIZE)
def list_mean_warnings(text: str) -> tuple[str, ...]:
    warnings = []
    for mean, dice_text in MEAN_AND_DICE_PATTERN.findall(translate_characters(text)):
        dice = dice_text.replace(" ", "")
        if match := re.fullmatch(r"([0-9]+)d([0-9]+)([+-][0-9]+)?", dice):
            die_count, sides, modifier = map(int, match.groups("0"))
            if abs(die_count * (sides + 1) / 2 + modifier - int(mean)) > 1:
                warnings.append(f"{dice} does not average the printed {mean}; the dice are used")
    return tuple(warnings)
