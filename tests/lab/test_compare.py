"""Tests of `compare`, its paired intervals and its command."""

import json
import random

import pytest
from helpers import EXAMPLES_DIRECTORY, force_worker_execution, run_fracas

import fracas
from fracas.lab.experiments.comparison import parse_setting_values
from fracas.lab.experiments.paired_statistics import PairedDifferenceAccumulator
from fracas.lab.parallel.interrupts import SimulationInterrupt

DUEL_PATH = EXAMPLES_DIRECTORY / "passes-duel.yaml"
HOUSE_RULES_PATH = EXAMPLES_DIRECTORY / "house-rules/even_passes.py"
# The hero wins only if its one dart, a d100, reaches the ogre's HP.
SINGLE_ROLL_YAML = """
    rules: nimble
    tactics: plain
    heroes: {name: Ayla, hp: 1, max_wounds: 1, attacks: [],
             abilities: {name: Dart, when: fight start, damage: 1d100}}
    monsters: {name: Ogre, hp: 50, attacks: {name: Club, damage: 50}}
"""


@pytest.mark.parametrize(
    ("fight_count", "distribution"),
    [
        (200, {1: 0.25, -1: 0.2, 0: 0.55}),
        (200, {1: 0.01, 0: 0.99}),
        (30, {1: 0.3, -1: 0.05, 0: 0.65}),
        (200, {-3: 0.05, -1: 0.2, 0: 0.4, 1: 0.2, 2: 0.1, 8: 0.05}),
    ],
    ids=["common", "rare", "few fights", "rounds"],
)
def test_paired_intervals_cover_true_difference(fight_count, distribution):
    rng, covered_count = random.Random(1), 0
    true_mean = sum(difference * probability for difference, probability in distribution.items())
    for _ in range(1000):
        paired = PairedDifferenceAccumulator()
        paired.add_pairs(
            rng.choices(list(distribution), list(distribution.values()), k=fight_count),
            [0] * fight_count,
        )
        low, high = paired.estimate_difference().interval
        covered_count += low <= true_mean <= high
    # The interval is conservative when few pairs differ.
    assert covered_count >= 930 and (covered_count <= 970 or distribution[0] > 0.9)


def test_simulated_fights_are_paired_and_cover_known_difference():
    encounter = fracas.loads(SINGLE_ROLL_YAML)
    rows = [
        fracas.compare(encounter, {"Ogre.hp": [50, 60]}, fights=100, seed=seed, jobs=1).rows[1]
        for seed in range(60)
    ]
    intervals = [row.differences["win"].interval for row in rows]
    assert sum(low <= -0.1 <= high for low, high in intervals) >= 53
    # Unpaired intervals would be ±14 points.
    assert max(high - low for low, high in intervals) < 0.18


def test_rate_difference_is_clamped_to_100_points():
    row = fracas.compare(
        fracas.loads(SINGLE_ROLL_YAML), {"Ogre.hp": [1, 500]}, fights=30, seed=1
    ).rows[1]
    win, death = row.differences["win"], row.differences["death"]
    assert (win.mean, win.interval[0], death.mean, death.interval[1]) == (-1, -1, 1, 1)


def test_row_matches_simulate_with_same_seed():
    comparison = fracas.compare(
        fracas.load(DUEL_PATH), house_rules=[None, HOUSE_RULES_PATH], fights=450, seed=3
    )
    for row, file in zip(comparison.rows, (None, HOUSE_RULES_PATH), strict=True):
        expected = fracas.simulate(fracas.load(DUEL_PATH, file), 450, seed=3, by_tactics=False)
        assert (row.win, row.death) == (expected.wins["heroes"], expected.risks["dead"])
        assert row.rounds == expected.rounds["mean"]
    baseline, variant = comparison.rows
    assert variant.differences["rounds"].mean == pytest.approx(variant.rounds - baseline.rounds)
    assert (variant.name, variant.verdict) == ("with even_passes.py", "differs")
    assert "rounds shorter" in comparison.summary


def test_comparison_distinguishes_unused_rule_from_insignificant_rule():
    unused = fracas.compare(
        fracas.load(DUEL_PATH), {"grappled_may_act": "no,yes"}, fights=50, seed=1
    )
    assert (unused.rows[1].verdict, unused.rows[1].fights_changed) == ("never came up", 0)
    assert "the change never came up; all 50 fights went exactly the same way" in unused.summary
    # Criticals only increase the damage of the final hit.
    text = """
        rules: passes
        heroes: {name: A, hp: 1, ac: 1, attacks: {name: Jab, bonus: 9, damage: 1d4}}
        monsters: {name: B, hp: 1, ac: 1, attacks: []}
    """
    insignificant = fracas.compare(fracas.loads(text), {"criticals": "yes,no"}, fights=200, seed=1)
    assert insignificant.rows[1].verdict == "no clear difference"
    assert insignificant.rows[1].fights_changed > 0
    assert "but made no clear difference" in insignificant.summary


def test_multiple_settings_form_cartesian_product():
    settings = {"Ogre.count": "1..2", "ogre.HP": [10, 90], "minion_overkill": "no,yes"}
    comparison = fracas.compare(fracas.loads(SINGLE_ROLL_YAML), settings, fights=30, seed=1)
    assert comparison.rows[2].settings == {
        "Ogre.count": "1",
        "Ogre.hp": "90",
        "minion_overkill": "no",
    }
    assert [row.same_as for row in comparison.rows[:4]] == [None, 0, None, 2]
    assert len(comparison.rows) == 8
    assert "The change to minion_overkill never came up" in comparison.summary


def test_single_value_is_compared_with_baseline():
    comparison = fracas.compare(fracas.loads(SINGLE_ROLL_YAML), {"Ogre.hp": 1}, fights=50, seed=1)
    assert [(row.name, row.win == 1) for row in comparison.rows] == [
        ("As written", False),
        ("Ogre.hp=1", True),
    ]


def test_parse_values_expands_lists_and_ranges():
    assert parse_setting_values("2..4, 9,") == ["2", "3", "4", "9"]
    assert parse_setting_values("+1 .. -1") == ["1", "0", "-1"]
    assert (
        parse_setting_values("50%..100% by 25")
        == parse_setting_values("50..100%:25")
        == ["50%", "75%", "100%"]
    )
    assert parse_setting_values("2d6+1,plain") == ["2d6+1", "plain"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "nothing to compare"),
        ({"Ogre.hp": "1..9999999"}, "at most 250 rows"),
        ({"Ogre.hp": "1..16", "Ogre.count": "1..16"}, "at most 250 rows"),
        ({"Ogre.hp": "1..5:0"}, "the range '1..5:0' must be at least 1, got 0"),
        ({"Ogre.hp": ""}, "Ogre.hp has no values"),
        ({"Ogre.hp": "1,2", "ogre.hp": "3"}, "Ogre.hp is set twice"),
    ],
)
def test_invalid_settings_are_rejected(settings, message):
    with pytest.raises(fracas.BadInput, match=message):
        fracas.compare(fracas.loads(SINGLE_ROLL_YAML), settings)


def test_seeded_comparison_is_independent_of_job_count(monkeypatch):
    def run_comparison(job_count):
        rules = [None, HOUSE_RULES_PATH]
        return fracas.compare(
            fracas.load(DUEL_PATH), house_rules=rules, fights=250, seed=1, jobs=job_count
        )

    serial = run_comparison(1)
    force_worker_execution(monkeypatch)
    assert run_comparison(2) == serial


def test_interrupt_returns_all_rows_with_equal_fight_counts():
    def interrupt_run(completed_count, total_count):
        if completed_count > 1000:
            raise KeyboardInterrupt

    arguments = fracas.loads(SINGLE_ROLL_YAML), {"Ogre.hp": "40,60"}
    with pytest.raises(SimulationInterrupt) as exc_info:
        fracas.compare(*arguments, seed=1, jobs=1, progress=interrupt_run)
    comparison = exc_info.value.so_far
    assert comparison.interrupted and comparison.fights in (400, 600)
    assert comparison.rows == fracas.compare(*arguments, fights=comparison.fights, seed=1).rows


def test_compare_command_combines_files_and_house_rules():
    files = (DUEL_PATH, EXAMPLES_DIRECTORY / "passes-line.yaml")
    command = ("compare", *files, "-n", 30, "--seed", 1)
    comparison = json.loads(
        run_fracas(*command, "--house-rules", HOUSE_RULES_PATH, "--json").stdout
    )
    assert comparison["rows"][3]["name"] == "passes-line.yaml, with even_passes.py"
    output = run_fracas(*command, "--set", f"house rules=none,{HOUSE_RULES_PATH}").stdout
    assert output.startswith(comparison["summary"]) and "±" in output
