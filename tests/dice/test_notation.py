"""Tests of the dice parser: equivalent forms, comments, errors, limits and ambiguity."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.dice.notation import parse_dice
from fracas.dice.odds import compute_odds
from fracas.dice.roller import Roller
from fracas.errors import Ambiguous, BadInput, Refusal


@pytest.mark.parametrize(
    ("text", "canonical_text"),
    [
        ("2D6KH1", "2d6kh1"),
        ("1d6 + -1", "1d6-1"),
        ("1d6 - -1", "1d6+1"),
        ("1d6\u00a0−\u202f1", "1d6-1"),
        ("1d6 – 1", "1d6-1"),
        ("2d6 × 10", "2d6*10"),
        ("\ufeff1d6\n+\t2", "1d6+2"),
        ("!ROLL 1d4", "1d4"),
        ("/r 1d4", "1d4"),
        ("[[1d4+1]]", "1d4+1"),
        ("1d(2*3)", "1d6"),
        ("1d6+6/2", "1d6+3"),
        ("3d6sd", "3d6"),
        ("10d6<=4", "10d6cs<=4"),
        ("3d6=6", "3d6cs==6"),
        ("1d20 stealth dis", "2d20kl1"),
        ("1d20 # no adv", "1d20"),
    ],
)
def test_equivalent_notations_have_equal_distributions(text, canonical_text):
    assert (
        compute_odds(parse_dice(text)).distribution
        == compute_odds(parse_dice(canonical_text)).distribution
    )


@pytest.mark.parametrize(
    ("text", "comment"),
    [
        ("1d20+5 Roll for Initiative", "Roll for Initiative"),
        ("1d20+5 to hit Goblin 2, AC 15", "to hit Goblin 2, AC 15"),
        ("1d20+5 (two-handed)", "(two-handed)"),
        ("1d20+5 damage", "damage"),
        ("1d20+5 # then 2d6 + 3", "then 2d6 + 3"),
    ],
)
def test_trailing_text_is_comment_only_if_comments_are_allowed(text, comment):
    expression = parse_dice(text)
    assert (expression.comment, expression.min_total, expression.max_total) == (comment, 6, 25)
    with pytest.raises(BadInput, match="not part of a roll"):
        parse_dice(text, allow_comments=False)


@pytest.mark.parametrize(
    "text",
    [
        *("", "d", "2d", "fire", "1d6+", "1d20 + str", "(1d6", "1d6)", "1d6[fire", "1d6fire"),
        *("2d6 3", "2 d6", "1 d 6", "1d6 d8", "1d6 dF", "1d6d8", "1d8 x2", "1d8 x 2", "2d6 kh1"),
        *("2d6 kh", "2d6 !", "1d6 (+2)", "1d6 (2)", "1d6 fire + 2", "1d6 fire -2", "1d6 plus 2"),
        *("1d6 and 1d4", "1d6 fire plus 2", "1d6 fire - 2", "1d20 attack + str", "4d6 drop lowest"),
        *("1.5", "1d6*.5", "1,000", "(1,000)", "1e3", "2–12", "2d6x10", "2**3", "2^3", "2(3)"),
        *("1d6²", "1d\u0666", "1d6 ½", "1d6\x1b[0m", "1d20+5>15", "1d20 >= 15", "(1d20)>=10+5"),
        *("2d6 adv", "1d20 adv dis", "1d20 with advantage", "1d20 @str", "Δ7", "2dR8", "Δ8!"),
        *("4d6kh3kl1", "4d6kh3e6", "2d6e6ro1", "5d10x2=10", "3d6f1", "3d6>3f>5", "(2d6)kh1"),
        *("1d6min5max2", "(1d4)d6", "{2d6+1}kh1", "(1d6-3)%2"),
    ],
)
def test_malformed_notation_is_rejected(text):
    with pytest.raises(BadInput):
        parse_dice(text)


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("1d1!", "every face explodes"),
        ("1d6!>1", "every face explodes"),
        ("1d2rr1!", "every face explodes"),
        ("1d6rr<7", "every face is rerolled"),
        ("1d2rr1rr2", "every face is rerolled"),
        ("6/0", "divide by zero"),
        ("6//(1d6-1)", "divide by zero"),
        ("6//(1d6-7)", "divide by zero on a critical"),
        ("1d0", "sides must be from 1 to 1,000,000, got 0"),
        ("1d1000001", "sides"),
        ("1d1001!", "sides"),
        ("10001d6", "number of dice"),
        ("(0-1)d6", "number of dice"),
        ("1000d1000rr<1000", "100,000 dice"),
        ("9" * 30, "1,000,000,000"),
        ("1000000000+1", "1,000,000,000"),
        ("1000000000*1000000000*1000000000*0", "1,000,000,000"),
        ("1d6!*100000000", "1,000,000,000"),
        ("2d6min1000000000", "1,000,000,000"),
        ("(" * 21 + "1" + ")" * 21, "nest"),
        ("1d6" + "ro1" * 21, "modifiers"),
        ("1+" * 500 + "1", "characters"),
    ],
    ids=lambda value: value[:30],
)
def test_exceeded_limit_is_named_in_error(text, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        parse_dice(text)


def test_expression_at_limit_is_accepted():
    assert parse_dice("(" * 20 + "1" + ")" * 20).roll_total(Roller()) == 1
    assert parse_dice("1+" * 499 + "1").roll_total(Roller()) == 500
    assert parse_dice("-" * 999 + "1").roll_total(Roller()) == -1
    assert parse_dice("10000d1").roll_total(Roller(), is_doubled=True) == 20_000
    assert parse_dice("-1000000000").roll_total(Roller()) == -1_000_000_000


def parse_suggestions(error):
    return re.findall(r"'([^']+)' \(", str(error))


@pytest.mark.parametrize(
    ("text", "expected_suggestions"),
    [
        ("2d6r1", ["2d6rr1", "2d6ro1"]),
        ("2d6r<3 + 1d8r1 axe", ["2d6rr<=3 + 1d8rr1 axe", "2d6ro<=2 + 1d8ro1 axe"]),
        ("1d20cs20", ["1d20", "1d20cs==20"]),
        ("1d20cs>19cf<2", ["1d20"]),
        ("2d6>=7", ["2d6cs>=7", "(2d6)>=7"]),
        ("2d20kh1>15", ["2d20kh1cs>=15", "(2d20kh1)>=16"]),
        ("1d20+1d4>3", ["1d20+1d4cs>=3", "(1d20+1d4)>=4"]),
        ("8d6/2+1", ["8d6//2+1", "ceil(8d6/2)+1"]),
    ],
)
def test_ambiguous_notation_suggests_both_rewrites(text, expected_suggestions):
    with pytest.raises(Ambiguous) as error:
        parse_dice(text)
    assert parse_suggestions(error.value) == expected_suggestions


NOTATION_TOKENS = [
    *("1d6", "2d4", "3dF", "d20", "Δ8", "0", "1", "2", "6", "999999999", " ", "+", "-", "*", "/"),
    *("//", "%", "(", ")", "{", "}", ",", "[a]", "#", " adv", "floor(", "<", ">", "=", "<=", "!"),
    *("!!", "k", "kl", "d", "r", "rr", "ro", "ra", "x", "xo", "min", "max", "cs", "f", "ms", "p"),
]


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(
    st.sampled_from(["", "2d6", "(3d4", "{2d6"]),
    st.lists(st.sampled_from(NOTATION_TOKENS), max_size=6),
)
def test_arbitrary_text_is_rejected_or_rolls_within_bounds(prefix, tokens):
    try:
        expression = parse_dice(prefix + "".join(tokens))
    except Ambiguous as error:
        assert [parse_dice(suggestion).text for suggestion in parse_suggestions(error)]
    except Refusal as error:
        assert str(error)
    else:
        assert expression.min_total <= expression.roll_total(Roller(1)) <= expression.max_total
        traced_total, _ = expression.roll_with_text(Roller(2), is_doubled=True)
        assert expression.roll_total(Roller(2), is_doubled=True) == traced_total
