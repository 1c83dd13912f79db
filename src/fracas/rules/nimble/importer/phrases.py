"""Regular expression macros for monster text, and `Grammar`, a table of clauses that use them."""

import re
from collections.abc import Callable, Collection
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from fracas.contract.import_helpers import COUNTS_BY_WORD, compile_ascii_pattern
from fracas.rules.nimble.conditions import CONDITIONS
from fracas.rules.nimble.tables import DAMAGE_TYPES

SheetFields = dict[str, Any]
Match = re.Match[str]
StateT = TypeVar("StateT")

# The reach of an ability whose text gives no limit. It exceeds the size of any usual map.
UNLIMITED_REACH = 99
CONDITION_NAMES = tuple(condition.name for condition in CONDITIONS)
DAMAGE_TYPE_REGEX = "|".join(DAMAGE_TYPES)
DIE_REGEX = r"(?:[1-9][0-9]?)?d(?:[1-9][0-9]{1,2}|[2-9])"
DICE_REGEX = rf"{DIE_REGEX}(?: ?\+ ?{DIE_REGEX}){{0,5}}(?: ?[+-] ?[0-9]{{1,3}})?"
TITLE_WORD_REGEX = r"(?-i:[A-Z])[\w'-]{0,30}!?"
MACROS = {
    "number": r"[1-9][0-9]?",
    "count": r"(?:[1-9][0-9]?|one|two|three|four|five|six|once|twice|thrice|an?)\b",
    "die": DIE_REGEX,
    "dice": f"(?:{DICE_REGEX})",
    # The lookahead leaves "+10 necrotic" after a typed roll, and "2 spaces", to other clauses.
    "amount": rf"(?>{DICE_REGEX}|[1-9][0-9]{{0,2}})(?! spaces?\b)",
    "type": f"(?:{DAMAGE_TYPE_REGEX})",
    "types": rf"(?:{DAMAGE_TYPE_REGEX})"
    rf"(?:(?:,? or |,? and |, | ?/ ?)(?:{DAMAGE_TYPE_REGEX})){{0,12}}",
    "stat": r"(?:str|dex|int|wil)",
    "condition": f"(?:{'|'.join(name for name in CONDITION_NAMES if 'cover' not in name)})",
    "title": rf"{TITLE_WORD_REGEX}(?: (?:(?:of|in|the|&) ){{0,2}}{TITLE_WORD_REGEX}){{0,4}}",
    # `Grammar` checks that the group `self_name` is a word of the monster's name.
    "self": r"(?:he|she|it|they|you|him|her|them|this(?: creature)?"
    r"|(?:the )?(?P<self_name>[\w'-]{2,30}))",
    "pronoun": r"(?:he|she|it|they|you|him|her|them)",
    "own": r"(?:his|her|its|their|your|the|(?:the )?(?P<self_name>[\w-]{2,30})'s)",
    "creature": r"(?:creature|target|enemy|enemies|hero(?:es)?|character)s?",
    "within": r"within (?:reach:? ?)?(?P<distance>[1-9][0-9]?)(?: spaces?)?",
    "cannot": r"(?:can't|cannot|can not)",
    "when": r"(?:when(?:ever)?|after|each time|every time)",
}
SUBJECT_REGEX = r"(?:(?:the|your) target |target |they |you )?"
QUALIFIER_REGEX = r"(?:if|unless|when(?:ever)?|while|except|only|until|as long as|against|for)\b"
MACRO_PATTERN = re.compile(r"%([a-z]+)")


class UnsupportedClauseError(Exception):
    """Raised by a clause handler, before it changes any state, to decline its match."""


def require(condition: object) -> None:
    if not condition:
        raise UnsupportedClauseError


def compile_phrase(regex: str) -> re.Pattern[str]:
    """Compile `regex` with each `%name` replaced from `MACROS`."""
    return compile_ascii_pattern(MACRO_PATTERN.sub(lambda match: MACROS[match[1]], regex))


class Grammar(Generic[StateT]):
    """Clause patterns with their handlers. They are tried in the order of registration."""

    def __init__(self, is_irreversible: bool = False) -> None:
        """With `is_irreversible`, handlers change the sheet, so a qualified clause is declined."""
        self.suffix_regex = rf"(?!,? \(?{QUALIFIER_REGEX})" if is_irreversible else ""
        self.rules: list[tuple[str, Callable[[StateT, Match], None]]] = []

    def register_clause(
        self, regex: str
    ) -> Callable[[Callable[[StateT, Match], None]], Callable[[StateT, Match], None]]:
        def register_handler(
            handler: Callable[[StateT, Match], None],
        ) -> Callable[[StateT, Match], None]:
            self.rules.append((regex, handler))
            return handler

        return register_handler

    @cached_property
    def compiled_rules(self) -> list[tuple[re.Pattern[str], Callable[[StateT, Match], None]]]:
        return [
            (compile_phrase(rf"(?:{regex})(?:(?<!\w)|(?!\w)){self.suffix_regex}"), handler)
            for regex, handler in self.rules
        ]

    def parse_clause(
        self, state: StateT, text: str, index: int, self_names: Collection[str]
    ) -> int | None:
        """Handle the clause of `text` that starts at `index`. Return its end, or None."""
        for pattern, handler in self.compiled_rules:
            if (match := pattern.match(text, index)) is None:
                continue
            self_name = match.groupdict().get("self_name")
            if self_name and normalize_noun(self_name) not in self_names:
                match = compile_without_self_name(pattern).match(text, index)
            if match is None:
                continue
            try:
                handler(state, match)
            except UnsupportedClauseError:
                continue
            return match.end()
        return None


@cache
def compile_without_self_name(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """Return `pattern` with its group `self_name` unable to match."""
    return compile_ascii_pattern(pattern.pattern.replace("(?P<self_name>", "(?P<self_name>(?!)"))


def normalize_noun(noun: str) -> str:
    """Return `noun` in lower case, without a possessive or a plural s."""
    return noun.casefold().removesuffix("'s").rstrip("'").removesuffix("s")


def normalize_dice(text: str) -> str | int:
    dice_text = text.replace(" ", "").lower()
    return int(dice_text) if dice_text.isdigit() else dice_text


def parse_count(text: str) -> int:
    return int(text) if text.isdigit() else COUNTS_BY_WORD.get(text.lower(), 1)


def quote_name(name: str) -> str:
    """Return `name` as a formula spells the name of an effect or an ability."""
    return '"' + name.casefold().replace('"', "") + '"'


def format_type_test(damage_types: str) -> str:
    """Return a test that a trigger's damage has one of the types named in `damage_types`."""
    names = re.findall(DAMAGE_TYPE_REGEX, damage_types.lower())
    return " or ".join(f"about {name}" for name in names)


def add_test(fields: SheetFields, key: str, test: str) -> None:
    """Conjoin `test` with `fields[key]`."""
    tests = [fields[key], test] if key in fields else [test]
    fields[key] = " and ".join(
        f"({part})" if " or " in part and len(tests) > 1 else part for part in tests
    )
