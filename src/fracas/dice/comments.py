"""Parses the comment after an expression, and rejects one that looks like mistyped notation."""

import re
from typing import Final

from fracas.dice.modifier_parser import MODIFIER_KEYWORDS
from fracas.dice.scanner import DELTA, NotationScanner, truncate_text
from fracas.errors import BadInput

_OPERATION_WORDS: Final = frozenset(
    [
        *("plus", "minus", "times", "divided", "multiplied", "add", "subtract", "less"),
        *("half", "halved", "double", "doubled", "twice", "squared"),
        *("keep", "drop", "reroll", "explode", "exploding", "highest", "lowest"),
    ]
)
_PUNCTUATION: Final = "()\"'.,:;!?\u2018\u2019\u201c\u201d"
_OPERATOR_PATTERN: Final = rf"[-+*/%<>=^]+|.*[+*].*|[-/].*|\d*d[f%]|{DELTA}\d.*"


def parse_comment_and_advantage(scanner: NotationScanner, allow_comments: bool) -> tuple[str, str]:
    """Return the comment in the remaining text, and Avrae's `adv` or `dis` keyword or ""."""
    if scanner.peek_char() == "":
        return "", ""
    is_separated = scanner.peek_char() in " #" or scanner.text[scanner.position - 1] == "]"
    scanner.skip_spaces()
    if scanner.peek_char() in "<>=":
        raise BadInput("to compare a total, put it in brackets with no spaces: (1d20+5)>=15")
    if not is_separated:
        raise scanner.build_syntax_error("+, -, * or the end")
    unmarked_text, marker, marked_text = scanner.source[scanner.position :].partition("#")
    source_words = unmarked_text.split()
    unmarked_end = scanner.position + len(unmarked_text)
    normalized_words = scanner.text[scanner.position : unmarked_end].split()
    advantage_keywords = {word for word in normalized_words if word in ("adv", "dis")}
    if len(advantage_keywords) > 1:
        raise BadInput("'adv' and 'dis' cannot be combined; choose one")
    comment_indices = [
        index for index, word in enumerate(normalized_words) if word not in advantage_keywords
    ]
    source_words = [source_words[index] for index in comment_indices]
    normalized_words = [normalized_words[index] for index in comment_indices]
    comment = " ".join(source_words + marked_text.split())
    if not allow_comments and (comment or marker):
        raise BadInput(f"'{truncate_text(comment or marker)}' is not part of a roll")
    for index, word in enumerate(source_words):
        if _resembles_dice_notation(source_words, normalized_words, index):
            raise BadInput(
                f"'{truncate_text(word)}' looks like part of the roll; join it to the dice"
                " (2d6+3, 2d6*2, 2d6kh1), or put # before a comment"
            )
    return comment, advantage_keywords.pop() if advantage_keywords else ""


def _resembles_dice_notation(
    source_words: list[str], normalized_words: list[str], index: int
) -> bool:
    word = normalized_words[index].strip(_PUNCTUATION)
    if index == 0 and (
        not word[:1].isalpha() or normalized_words[0][0] == "!" or _is_operation_word(word)
    ):
        return True
    if re.fullmatch(_OPERATOR_PATTERN, word):
        # A dash between words is punctuation.
        return word != "-"
    if not any(char.isnumeric() for char in word):
        return False
    if index == 0 or not word.isdigit():
        return True
    # In "Goblin 2" and "DC 15" the number is part of a name; in "and 2" it may be a term.
    previous_word = normalized_words[index - 1].strip(_PUNCTUATION)
    is_capitalized = source_words[index - 1].lstrip(_PUNCTUATION)[:1].isupper()
    is_name = is_capitalized or previous_word in ("ac", "dc")
    return not is_name or _is_operation_word(previous_word)


def _is_operation_word(word: str) -> bool:
    return word in MODIFIER_KEYWORDS or word in _OPERATION_WORDS
