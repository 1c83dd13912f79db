"""Finds the sentences of an imported character's item that its sheet does not play."""

import re
from collections.abc import Collection

from fracas.contract.character_block import CharacterItem
from fracas.rules.nimble.checks import STATS, STATS_BY_SKILL

SENTENCE_END_PATTERN = re.compile(r"(?<=[.!?])\s+|\n")
BONUS_PATTERN = re.compile(r"[-+–−][0-9]+ (?:to )?(?:max(?:imum)? )?(.+)")
IMMUNITY_PATTERN = re.compile(r"you are immune to (?:the )?(\w+)(?: condition)?")
# A language, or the line of a magic item that gives its rarity or price.
INERT_PATTERN = re.compile(r"you know \w+ if your int .*|(?:rarity|cost) ?:.*")
COMBAT_WORD_PATTERN = re.compile(
    rf"\b(?:{'|'.join(STATS)}|hp|mana|armor|speed|initiative|round|turn|reach|range|adjacent"
    r"|(?:damag|attack|crit|wound|sav|action|reaction|defend|interpos|encounter|heal|spell|cast"
    r"|mov|teleport|reroll|miss|enem|all[yi]|immun|resist|vulnerab|condition|dying|poison)\w*)\b"
)


def is_sentence_played(sentence: str, item: CharacterItem, fields: Collection[str]) -> bool:
    """Return whether `sentence` only states bonuses to `fields`, or a trait that `item` gives."""
    if match := BONUS_PATTERN.fullmatch(sentence):
        names = {field.removeprefix("max_") for field in fields}
        names |= {"all skills"} if names >= set(STATS_BY_SKILL) else set()
        return names >= set(re.split(", and |, | and ", match[1]))
    if match := IMMUNITY_PATTERN.fullmatch(sentence):
        return match[1] in item.immunities
    return sentence.removeprefix("advantage on ") in item.advantages


def list_unplayed_sentences(item: CharacterItem, counted_fields: Collection[str]) -> list[str]:
    sentences = []
    for sentence in SENTENCE_END_PATTERN.split(item.text):
        key = sentence.casefold().strip(" .")
        is_inert = key in ("", item.name.casefold()) or INERT_PATTERN.fullmatch(key)
        if not is_inert and not is_sentence_played(key, item, counted_fields):
            sentence = sentence.strip()
            sentences.append(sentence if sentence[-1] in ".!?:" else f"{sentence}.")
    return sentences


def has_combat_words(text: str) -> bool:
    return COMBAT_WORD_PATTERN.search(text.casefold()) is not None


def is_magic_item(item: CharacterItem) -> bool:
    return item.text.casefold().startswith("rarity")
