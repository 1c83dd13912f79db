"""Entry point of the parser: Roll20, Foundry or Avrae notation to a `DiceExpression`."""

from functools import lru_cache
from typing import Final

from fracas.dice.comments import parse_comment_and_advantage
from fracas.dice.expression import DiceExpression
from fracas.dice.grammar import ExpressionParser
from fracas.dice.limits import MAX_EXPRESSION_LENGTH
from fracas.dice.scanner import NotationScanner, truncate_text
from fracas.dice.tree import ExpressionNode, PoolNode, list_pools, list_terms
from fracas.errors import Ambiguous, BadInput, Refusal

_ROLL_COMMAND_PREFIXES: Final = ("/roll", "/r", "!roll", "!r")
# Pasted text often contains zero-width spaces and byte order marks.
_ZERO_WIDTH_TRANSLATION: Final = str.maketrans("\u200b\u2060\ufeff", "   ")


def parse_dice(text: str, allow_comments: bool = True) -> DiceExpression:
    """Parse `text`, raising `BadInput` or `Ambiguous`.

    Text after the expression is a comment if `allow_comments` is true, and otherwise an error.
    """
    return _parse_dice_cached(text.strip(), allow_comments)


# Expressions repeat often, and `DiceExpression` is immutable.
@lru_cache(maxsize=512)
def _parse_dice_cached(text: str, allow_comments: bool) -> DiceExpression:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise BadInput(
            f"a dice expression can have at most {MAX_EXPRESSION_LENGTH:,} characters, "
            f"got {len(text):,}"
        )
    source = (
        text if text.isprintable() else " ".join(text.translate(_ZERO_WIDTH_TRANSLATION).split())
    )
    if not source:
        raise BadInput("the dice expression is empty; try 2d6+3")
    if not source.replace("\u200d", "").isprintable():
        raise BadInput(f"invalid dice {truncate_text(source)!a}: unprintable character")
    try:
        return _parse_normalized_source(text, source, allow_comments, suggest_rewrites=True)
    except BadInput as error:
        raise BadInput(f"invalid dice '{truncate_text(source)}': {error}") from None


def _parse_normalized_source(
    text: str, source: str, allow_comments: bool, suggest_rewrites: bool
) -> DiceExpression:
    scanner = NotationScanner(source)
    if (
        scanner.accept_any_token(_ROLL_COMMAND_PREFIXES)
        and scanner.peek_char() != " "
        and not scanner.is_at_digit()
    ):
        scanner.position = 0
    start = scanner.position
    low, dash, high = source[start:].strip().partition("\u2013")
    if dash and low.isdigit() and high.isdigit():
        raise BadInput("expected dice, got a range; write the dice that give that range")
    root = ExpressionParser(scanner).parse_expression()
    end = scanner.position
    comment, advantage_keyword = parse_comment_and_advantage(scanner, allow_comments)
    if scanner.first_interpretation.edits:
        if suggest_rewrites:
            raise _build_ambiguity_error(scanner, allow_comments)
        raise BadInput("the expression has more than two interpretations")
    if advantage_keyword:
        return _apply_advantage_keyword(text, scanner, start, end, root, advantage_keyword, comment)
    if comment and _starts_with_d20(root):
        for word in scanner.text[end:].partition("#")[0].split():
            if word.strip("().,!") in ("advantage", "disadvantage"):
                raise BadInput("to roll two dice write adv or dis, or put # before a comment")
    return DiceExpression(text, root, comment)


def _build_ambiguity_error(scanner: NotationScanner, allow_comments: bool) -> Refusal:
    """Return the error for text with two interpretations, suggesting only rewrites that parse."""
    suggestions: list[str] = []
    failure: Refusal = BadInput("the expression has no valid interpretation")
    for interpretation in (scanner.first_interpretation, scanner.second_interpretation):
        rewritten = interpretation.apply_edits(scanner.source)
        try:
            _parse_normalized_source(rewritten, rewritten, allow_comments, suggest_rewrites=False)
        except BadInput as error:
            failure = error
        else:
            suggestions.append(f"'{rewritten}' ({'; '.join(interpretation.descriptions)})")
    if not suggestions:
        return failure
    return Ambiguous(
        f"'{truncate_text(scanner.source)}' means different things in different tools;"
        f" write {' or '.join(suggestions)}"
    )


def _starts_with_d20(root: ExpressionNode) -> bool:
    first_term, is_negative = list_terms(root)[0]
    if is_negative or not isinstance(first_term, PoolNode):
        return False
    return (
        first_term.count == 1
        and first_term.die_spec.sides == 20
        and first_term.scoring.is_unmodified()
    )


def _apply_advantage_keyword(
    text: str,
    scanner: NotationScanner,
    start: int,
    end: int,
    root: ExpressionNode,
    advantage_keyword: str,
    comment: str,
) -> DiceExpression:
    """Apply Avrae's `adv` or `dis`: rewrite the leading 1d20 as 2d20kh1 or 2d20kl1."""
    if not _starts_with_d20(root):
        raise BadInput(f"'{advantage_keyword}' needs a roll that starts with 1d20")
    old_pool_text = list_pools(root)[0].text
    die_text = old_pool_text[old_pool_text.lower().index("d") :]
    new_pool_text = "2" + die_text + ("kh1" if advantage_keyword == "adv" else "kl1")
    rewritten = scanner.source[start:end].replace(old_pool_text, new_pool_text, 1)
    return DiceExpression(
        text, ExpressionParser(NotationScanner(rewritten)).parse_expression(), comment
    )
