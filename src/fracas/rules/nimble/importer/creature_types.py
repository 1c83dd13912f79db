"""A monster's creature types, which features such as Rebuke test as `tags`."""

import re

from fracas.contract.outside import GradedBlock
from fracas.rules.nimble.importer.phrases import normalize_noun
from fracas.sheets.mechanics import COMMON_MECHANICS

NOUNS_BY_TYPE = {
    "undead": "ghast ghost ghoul lich lichling mummy revenant skeleton specter spectre vampire "
    "wight wraith zombie",
    "fiend": "balor demon devil glabrezu imp incubus succubus",
    "dragon": "drake wyrm wyrmling wyvern",
    "plant": "briarbane flytrap treant",
    "construct": "automaton golem",
}
TYPES_BY_NOUN = {name: name for name in COMMON_MECHANICS.creature_tags} | {
    normalize_noun(noun): name for name, nouns in NOUNS_BY_TYPE.items() for noun in nouns.split()
}


def list_creature_types(block: GradedBlock) -> list[str]:
    """Return the types named by the monster's kind, its families, or the last word of its name."""
    kinds = [line.partition(":")[2] for line in block.about if line.startswith("Type:")]
    words = [word for kind in (*kinds, *block.families) for word in re.findall(r"\w+", kind)]
    name_words = [
        word
        for word in re.findall(r"\w+", block.name.partition(",")[0])
        if word.lower() != "minion"
    ]
    # "Giant" before another noun is a size, and a legend's last word may follow "of".
    words = [word for word in words if word.lower() != "giant"] + name_words[-1:]
    return sorted(
        {TYPES_BY_NOUN[noun] for word in words if (noun := normalize_noun(word)) in TYPES_BY_NOUN}
    )
