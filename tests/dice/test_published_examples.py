"""Tests of each published Roll20, Foundry and Avrae example in `data/dice.tsv`."""

import csv
import re
from fractions import Fraction
from pathlib import Path

import pytest

from fracas.dice.notation import parse_dice
from fracas.dice.odds import compute_odds
from fracas.errors import Ambiguous

with (Path(__file__).parents[1] / "data" / "dice.tsv").open(encoding="utf-8") as examples_file:
    EXAMPLE_ROWS = list(csv.DictReader(examples_file, delimiter="\t"))
AMBIGUOUS_ROWS = [
    row for row in EXAMPLE_ROWS if "CLASH" in row["note"] and row["dialect"] != "common"
]


def get_test_id(row):
    return row["expression"]


def get_published_statistics(row):
    maximum = None if row["max"] == "inf" else int(row["max"])
    return int(row["min"]), maximum, Fraction(row["exact_mean"])


def compute_statistics(text):
    odds = compute_odds(parse_dice(text))
    return odds.min, odds.max, odds.mean


@pytest.mark.parametrize(
    "row", [row for row in EXAMPLE_ROWS if row not in AMBIGUOUS_ROWS], ids=get_test_id
)
def test_example_matches_published_statistics(row):
    expression = parse_dice(row["expression"])
    assert compute_statistics(row["expression"]) == get_published_statistics(row)
    expected_min, expected_max, _ = get_published_statistics(row)
    assert expression.min_total == expected_min and expected_max in (None, expression.max_total)


@pytest.mark.parametrize("row", AMBIGUOUS_ROWS, ids=get_test_id)
def test_ambiguous_example_suggests_rewrite_for_each_dialect(row):
    with pytest.raises(Ambiguous) as error:
        parse_dice(row["expression"])
    suggestions = dict(re.findall(r"'([^']+)' \((\w+)", str(error.value)))
    statistics_by_dialect = {
        dialect.lower(): compute_statistics(suggestion)
        for suggestion, dialect in suggestions.items()
    }
    assert len(set(statistics_by_dialect.values())) == 2
    assert statistics_by_dialect[row["dialect"]] == get_published_statistics(row)
