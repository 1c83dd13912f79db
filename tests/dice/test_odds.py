"""Tests of exact distributions against icepool and against exhaustive enumeration."""

from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fracas.dice.notation import parse_dice
from fracas.dice.odds import compute_odds
from fracas.dice.roller import FaceSource, Roller
from fracas.errors import BadInput, Refusal

HYPOTHESIS_SETTINGS = settings(derandomize=True, max_examples=120, deadline=None, database=None)
d = icepool.d


def get_probabilities(die):
    return {total: Fraction(weight, die.denominator()) for total, weight in die.items() if weight}


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("100d6", lambda: 100 @ d(6)),
        ("20d10kh5", lambda: d(10).highest(20, 5)),
        ("9d8ro<=2", lambda: 9 @ d(8).reroll([1, 2], depth=1)),
        ("5d100min90", lambda: 5 @ d(100).map(lambda face: max(face, 90))),
        ("6d10-5d12", lambda: 6 @ d(10) - 5 @ d(12)),
        ("2d50ro<=9", lambda: 2 @ d(50).reroll(range(1, 10), depth=1)),
        ("{3d6+2d8}kl1", lambda: icepool.lowest(*[d(6)] * 3, *[d(8)] * 2)),
        ("7d6xo", lambda: 7 @ d(6).explode(depth=1)),
        ("{2d6,1d12,3d4}kl2", lambda: icepool.lowest(2 @ d(6), d(12), 3 @ d(4), keep=2)),
        ("3d6*1d4-2d8//1d3", lambda: (3 @ d(6)) * d(4) - (2 @ d(8)) // d(3)),
    ],
)
def test_odds_match_icepool(text, oracle):
    assert compute_odds(parse_dice(text)).distribution == get_probabilities(oracle())


@HYPOTHESIS_SETTINGS
@given(st.integers(1, 9), st.integers(1, 12), st.integers(0, 4), st.integers(0, 4))
def test_drop_lowest_and_highest_matches_icepool(
    count, sides, drop_lowest_count, drop_highest_count
):
    assume(drop_lowest_count + drop_highest_count < count)
    oracle = d(sides).pool(count)[drop_lowest_count : count - drop_highest_count].sum()
    expression = parse_dice(f"{count}d{sides}dl{drop_lowest_count}dh{drop_highest_count}")
    assert compute_odds(expression).distribution == get_probabilities(oracle)


def test_explosion_odds_are_exact_except_for_reported_tail():
    odds = compute_odds(parse_dice("2d6!"))
    oracle = get_probabilities(2 @ d(6).explode(depth=30))
    assert (odds.min, odds.max, odds.mean) == (2, None, Fraction(42, 5))
    assert 0 < odds.tail_probability < 1e-14
    assert sum(odds.distribution.values()) + odds.tail_probability == 1
    assert all(odds.distribution[total] == oracle[total] for total in range(2, 60))


@pytest.mark.parametrize(
    ("text", "expected_min", "expected_max", "is_exact"),
    [
        ("10-1d6!", None, 9, True),
        ("1d6!*1d4!", 1, None, True),
        ("4d6!kh3", 3, 18, True),
        ("1d6!!max20", 1, 20, True),
        ("{1d8!,1d6!}kh1", 1, None, False),
        ("60//1d6!", 0, 60, False),
    ],
)
def test_exploding_dice_report_range_and_mean_exactness(text, expected_min, expected_max, is_exact):
    odds = compute_odds(parse_dice(text))
    assert (odds.min, odds.max, odds.is_mean_exact) == (expected_min, expected_max, is_exact)


@pytest.mark.parametrize(
    "text", ["10000d1000", "1d1000000", "1000d100kh500", "10000d6!", "1d9999*1d9999"]
)
def test_odds_exceeding_operation_limit_are_rejected(text):
    with pytest.raises(BadInput, match="no odds for"):
        compute_odds(parse_dice(text))


class PrefixFaceSource(FaceSource):
    """Returns `faces` in order, then raises `LookupError` with the sides of the next die."""

    def __init__(self, faces):
        self.faces = faces
        self.requested_sides = []

    def get_next_face(self, sides):
        if len(self.requested_sides) == len(self.faces):
            raise LookupError(sides)
        self.requested_sides.append(sides)
        return self.faces[len(self.requested_sides) - 1]


def enumerate_outcomes(expression, max_denominator):
    """Return the probability of each total, and of sequences rarer than 1 / `max_denominator`."""
    probabilities, skipped_probability = Counter(), Fraction(0)
    pending_prefixes = [((), 1)]
    while pending_prefixes:
        faces, denominator = pending_prefixes.pop()
        try:
            total = expression.roll_total(Roller(face_source=PrefixFaceSource(faces)))
            probabilities[total] += Fraction(1, denominator)
        except LookupError as error:
            sides = error.args[0]
            if denominator * sides > max_denominator:
                skipped_probability += Fraction(1, denominator)
            else:
                pending_prefixes += [
                    ((*faces, face), denominator * sides) for face in range(1, sides + 1)
                ]
    return probabilities, skipped_probability


def build_optional_strategy(*choices):
    return st.sampled_from(["", *choices])


POOL_STRATEGY = st.tuples(
    st.sampled_from(["1d4", "2d3", "3d3", "2d4", "2dF"]),
    build_optional_strategy("", "ro1", "rr1", "ro>=2"),
    build_optional_strategy("", "!", "!!", "!p", "x1", "e3", "xo", "xo<=2", "ra3", "!!1", "!>3"),
    build_optional_strategy("", "min2", "max2", "max5"),
    build_optional_strategy("kh1", "kl2", "dl1", "dh1", "k>1", "p2"),
    build_optional_strategy("", "cs>=3", "cs<=1", "even", "cs>=3df<=1"),
).map("".join)
EXPRESSION_TEMPLATES = [
    *("@", "@", "@", "2-@", "abs(@-3)", "ceil(@/2)*1d2", "{@,1d3}kh1", "(@,2)cs>=2"),
    *("{@+1d2}kl1", "{@+1}>3"),
]


@HYPOTHESIS_SETTINGS
@given(st.sampled_from(EXPRESSION_TEMPLATES), POOL_STRATEGY)
def test_odds_match_exhaustive_enumeration(template, pool):
    try:
        expression = parse_dice(template.replace("@", pool))
    except Refusal:
        assume(False)
    odds = compute_odds(expression)
    enumerated, skipped_probability = enumerate_outcomes(expression, max_denominator=7_000)
    for total in {*enumerated, *odds.distribution}:
        difference = odds.distribution.get(total, 0) - enumerated[total]
        assert -odds.tail_probability <= difference <= skipped_probability
    assert expression.min_total <= min(enumerated) <= max(enumerated) <= expression.max_total
    assert odds.min is None or odds.min <= min(enumerated)
    assert odds.max is None or odds.max >= max(enumerated)
    assert 0 <= odds.tail_probability < 1e-12
    weighted_mean = sum(total * probability for total, probability in odds.distribution.items())
    assert float(odds.mean) == pytest.approx(float(weighted_mean), abs=1e-9)
