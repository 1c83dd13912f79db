"""Resolves user input to a name: case-insensitive, and accepting any unambiguous prefix."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from itertools import filterfalse
from typing import TypeVar

from fracas.errors import Ambiguous, BadInput, format_suggestion
from fracas.unicode_normalization import normalize_unicode

T = TypeVar("T")

# Letters that Unicode does not decompose into a base letter and an accent.
LETTER_REPLACEMENTS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})  # noqa: RUF001


def remove_accents(text: str) -> str:
    """Return `text` case-folded, with each accented letter replaced by its base letter."""
    characters = normalize_unicode("NFD", text.casefold())
    base_text = "".join(filterfalse(unicodedata.combining, characters))
    return base_text.translate(LETTER_REPLACEMENTS)


def split_tokens(text: str) -> list[str]:
    return re.findall(r"[,:]|[^\s,:]+", normalize_unicode("NFKC", text).replace("’", "'"))


def tokenize_name(text: str) -> list[str]:
    return list(tokenize_name_cached(text))


# Cached because every command is compared with every combatant's name.
@lru_cache(maxsize=4096)
def tokenize_name_cached(text: str) -> tuple[str, ...]:
    return tuple(token.casefold() for token in split_tokens(text))


def extract_quoted_text(text: str) -> str:
    """Return the user-defined name inside quotes, or "" if `text` is unquoted."""
    match = re.fullmatch(r"[\"'“‘](.+)[\"'”’]", text)
    return match[1] if match else ""


def list_quoted_phrases(text: str) -> list[str]:
    """Return the runs of whole tokens in `text` that are in quotes, with their quotes."""
    return re.findall(r"""(?<![^\s,])(?:["“][^"“”]+["”]|['‘].+?['’])(?![^\s,])""", text)


def find_matching_names(query: str, names: Mapping[str, T]) -> list[str]:
    """Return the best matches of `query`. If there is none, ignore the accents in `names`."""
    query_tokens = tokenize_name(query)
    if not query_tokens:
        return []
    return match_tokens(
        query_tokens, {name: tokenize_name(name) for name in names}
    ) or match_tokens(
        query_tokens,
        {name: tokenize_name(remove_accents(name)) for name in names if not name.isascii()},
    )


def match_tokens(query_tokens: list[str], tokens_by_name: dict[str, list[str]]) -> list[str]:
    """Return the names that match exactly, else by name prefix, else by word prefixes."""
    normalized_query = " ".join(query_tokens)

    def has_prefixes_at_index(tokens: list[str], index: int) -> bool:
        # A number must match exactly: "gob 1" does not match Goblin 12.
        return all(
            token == prefix if prefix.isdigit() else token.startswith(prefix)
            for prefix, token in zip(query_tokens, tokens[index:], strict=False)
        )

    def has_prefixes_at_any_index(tokens: list[str]) -> bool:
        last_index = len(tokens) - len(query_tokens)
        return any(has_prefixes_at_index(tokens, index) for index in range(last_index + 1))

    return (
        [name for name, tokens in tokens_by_name.items() if tokens == query_tokens]
        or [
            name
            for name, tokens in tokens_by_name.items()
            if " ".join(tokens).startswith(normalized_query) and has_prefixes_at_index(tokens, 0)
        ]
        or [name for name, tokens in tokens_by_name.items() if has_prefixes_at_any_index(tokens)]
    )


def resolve_name(query: str, names: Mapping[str, T], noun: str) -> T:
    """Return the value of the one name that matches `query`. `noun` is for error messages."""
    matches = find_matching_names(query, names)
    if len(matches) == 1:
        return names[matches[0]]
    if matches:
        ellipsis = ", ..." if len(matches) > 8 else ""
        raise Ambiguous(f"'{query}' could be {' or '.join(matches[:8])}{ellipsis}")
    if not query.strip():
        raise BadInput(f"name the {noun}{format_suggestion('', names)}")
    raise BadInput(f"unknown {noun} '{query}'{format_suggestion(query, names)}")
