"""Tests of the `fracas roll` and `fracas odds` commands."""

import json

import pytest
from click.testing import CliRunner

from fracas.cli.main import main
from fracas.errors import Ambiguous, BadInput


def invoke_command(name, *arguments):
    result = CliRunner().invoke(main.commands[name], arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_seeded_roll_text_matches_json_output():
    result = json.loads(invoke_command("roll", "4d6kh3", "--seed", "5", "--json"))
    dice = result["pools"][0]["dice"]
    assert [die["dropped"] for die in dice].count(True) == 1
    assert result["total"] == sum(sorted(die["face"] for die in dice)[1:])
    assert (
        invoke_command("roll", "--seed=5", "4d6kh3") == f"{result['working']} = {result['total']}\n"
    )


@pytest.mark.parametrize("arguments", [["-1d1+5"], ["-d1", "+", "5"], ["5", "-", "1"], ["5", "-1"]])
def test_expression_accepts_leading_minus_and_spaces(arguments):
    assert invoke_command("roll", *arguments).endswith("= 4\n")
    assert json.loads(invoke_command("odds", *arguments, "--json"))["distribution"] == {"4": 1}


def test_labels_and_comments_are_not_parsed_as_markup():
    text = "1d1[/bold] [red] # :fire: [/x]"
    assert invoke_command("roll", text) == ":fire: [/x]: 1d1 [1] [/bold] [red] = 1\n"
    assert invoke_command("odds", text).startswith(text)


@pytest.mark.parametrize(
    ("die", "expected_message"), [("Δ8", "steps down to Δ6"), ("dR4", "is gone")]
)
def test_risk_die_output_reports_step_down(die, expected_message):
    observed_outcomes = set()
    for seed in map(str, range(20)):
        is_low = json.loads(invoke_command("roll", die, "--seed", seed, "--json"))["total"] <= 3
        assert (expected_message if is_low else "holds") in invoke_command(
            "roll", die, "--seed", seed
        )
        observed_outcomes.add(is_low)
    assert observed_outcomes == {True, False}


def test_odds_json_contains_range_mean_and_distribution():
    result = json.loads(invoke_command("odds", "2d6!", "--json"))
    assert (result["min"], result["max"], result["mean"]) == (2, None, 8.4)
    assert result["distribution"]["2"] == 1 / 36
    assert sum(result["distribution"].values()) == pytest.approx(1)
    assert 0 < result["tail"] < 1e-14


def test_chart_shows_exact_and_cumulative_probabilities():
    lines = invoke_command("odds", "2d6").splitlines()
    assert lines[0] == "2d6: min 2, max 12, mean 7"
    assert lines[7].split()[:3] == ["7", "16.67%", "58.33%"]
    assert lines[7].count("█") > lines[6].count("█") > 0


@pytest.mark.parametrize("text", ["100d6", "d%", "3d6!", "-1d6!", "1d1000*1000"])
def test_wide_chart_limits_row_count_and_preserves_probability(text):
    rows = [line for line in invoke_command("odds", text).splitlines()[2:] if "%" in line]
    percentages = [line.split("%")[0].split()[-1] for line in rows]
    assert 10 < len(rows) < 45
    assert sum(float(percentage.lstrip("<")) for percentage in percentages) == pytest.approx(
        100, abs=0.2
    )


def test_chart_reports_truncated_tail():
    assert "Left out" in invoke_command("odds", "1d6!")
    assert "Left out" not in invoke_command("odds", "1d6xo")


def test_parse_errors_propagate_to_main_command():
    with pytest.raises(BadInput):
        invoke_command("roll", "2d6", "3")
    with pytest.raises(Ambiguous):
        invoke_command("odds", "2d8r<2")


def test_unknown_option_is_not_parsed_as_dice():
    result = CliRunner().invoke(main.commands["roll"], ["1d6", "--jsno"])
    assert result.exit_code == 2
    assert "--json" in result.output
