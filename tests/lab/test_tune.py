"""Tests of `tune`, its search and its command."""

import json
import random
from math import exp, log
from statistics import fmean

import pytest
from helpers import REPOSITORY_ROOT, force_worker_execution, run_fracas

import fracas
from fracas.lab.experiments.search import TargetRateSearcher
from fracas.lab.experiments.tuning import parse_rate
from fracas.lab.parallel.interrupts import SimulationInterrupt

# The hero wins only if its one dart, a d100, reaches the ogre's HP.
SINGLE_ROLL_YAML = """
    rules: nimble
    tactics: plain
    heroes: {name: Ayla, hp: 1, max_wounds: 1, initiative: 100, attacks: [],
             abilities: {name: Dart, when: fight start, damage: 1d100}}
    monsters: {name: Ogre, hp: HP, attacks: {name: Club, damage: 50}}
"""


def build_ogre_encounter(hp=50):
    return fracas.loads(SINGLE_ROLL_YAML.replace("HP", str(hp)))


def compute_logistic(x):
    return 1 / (1 + exp(max(-50, min(50, -x))))


@pytest.mark.parametrize("target", [0.1, 0.5, 0.85])
@pytest.mark.parametrize(
    ("values", "start_value", "rate_function"),
    [
        (range(1, 41), 4, lambda value: compute_logistic(7.3 - value)),
        (range(5, 1001), 100, lambda value: compute_logistic(-5 * log(value / 170))),
        (range(1, 2001), 100, lambda value: compute_logistic(1.5 * log(value / 60))),
        (range(1, 41), 3, lambda value: 0.99 * exp(-(((value - 15) / 8) ** 2))),
    ],
    ids=["step", "decreasing", "increasing", "peaked"],
)
def test_search_converges_for_monotonic_and_peaked_rates(
    values, start_value, rate_function, target
):
    rng = random.Random(1)

    def count_successes(value, fight_count):
        return sum(
            rng.random() < probability for probability in [rate_function(value)] * fight_count
        )

    errors = []
    for _ in range(10):
        search = TargetRateSearcher(values, start_value, target, 8000, count_successes)
        search.run_search()
        errors.append(abs(rate_function(search.list_candidate_values()[0]) - target))
        assert search.total_fight_count < 12_000
    # For a peaked rate, a crossing on either side of the peak is acceptable.
    assert fmean(errors) < min(abs(rate_function(value) - target) for value in values) + 0.02


def test_tune_finds_known_hp_for_win_rate():
    progress_counts = []
    tuning = fracas.tune(
        build_ogre_encounter(),
        "ogre.hp",
        win="85%",
        fights=2000,
        seed=1,
        progress=progress_counts.append,
    )
    assert (tuning.reached, tuning.vary, tuning.as_written) == (True, "Ogre.hp", "50")
    assert abs(tuning.value - 16) <= 2
    assert tuning.win_interval[0] < (101 - tuning.value) / 100 < tuning.win_interval[1]
    assert tuning.summary.startswith(f"Set Ogre.hp to {tuning.value}: the heroes win 8")
    assert progress_counts == sorted(progress_counts) and progress_counts[-1] == tuning.total_fights


def test_tune_finds_death_rate_from_dict_input():
    data = json.loads(json.dumps(build_ogre_encounter().data))
    tuning = fracas.tune(data, "Ayla.damage", death=0.2, fights=2000, seed=1)
    assert abs(tuning.value - 29) <= 3
    assert tuning.edits == [f"Ayla's Dart: damage 1d100+{tuning.value} (was 1d100)"]


def test_reported_odds_are_independent_of_search_samples():
    tuning = fracas.tune(build_ogre_encounter(), "Ogre.hp", win=0.3, fights=300, seed=5)
    expected = fracas.simulate(build_ogre_encounter(tuning.value), 300, seed=5)
    assert (tuning.win, tuning.win_interval) == (
        expected.wins["heroes"],
        expected.intervals["heroes"],
    )


def test_discontinuity_at_target_reports_both_adjacent_values():
    tuning = fracas.tune(build_ogre_encounter(), "Ogre.count", win=0.3, fights=400, seed=1)
    assert (tuning.reached, tuning.outcome) == (False, "jumps")
    first_sample, second_sample = tuning.readings
    assert (first_sample.value, second_sample.value) == (1, 2)
    assert second_sample.win_interval[1] < 0.3 < first_sample.win_interval[0]
    assert tuning.summary.startswith("No Ogre.count gives a win rate of 30%: it jumps from")


def test_unreachable_target_reports_out_of_range_or_no_effect():
    tuning = fracas.tune(
        build_ogre_encounter(), "Ogre.hp", win=0.9, between=(40, 60), fights=400, seed=1
    )
    assert (tuning.reached, tuning.outcome, tuning.value) == (False, "out of range", 40)
    assert tuning.summary.startswith("No Ogre.hp from 40 to 60 gives a win rate of 90%.")
    tuning = fracas.tune(
        build_ogre_encounter(), "Ogre.speed", win=0.9, between=(4, 8), fights=400, seed=1
    )
    assert (tuning.outcome, tuning.value) == ("no effect", 6)


def test_wide_interval_does_not_meet_unreachable_target():
    tuning = fracas.tune(
        build_ogre_encounter(), "Ogre.speed", win=0.7, between=(4, 8), fights=30, seed=1
    )
    assert tuning.win_interval[0] < 0.7 < tuning.win_interval[1]
    assert (tuning.reached, tuning.outcome) == (False, "no effect")


def test_verified_neighbor_replaces_search_result(monkeypatch):
    # Simulate sampling noise that made the search prefer two ogres.
    monkeypatch.setattr(TargetRateSearcher, "list_candidate_values", lambda _: [2, 1])
    tuning = fracas.tune(
        build_ogre_encounter(), "Ogre.count", win=0.51, between=(1, 2), fights=300, seed=1
    )
    assert (tuning.outcome, tuning.value, tuning.fights) == ("reached", 1, 300)
    assert tuning.win != fracas.simulate(build_ogre_encounter(), 300, seed=1).wins["heroes"]


def test_seeded_tuning_is_independent_of_job_count(monkeypatch):
    serial = fracas.tune(build_ogre_encounter(), "monsters.hp", win=0.7, fights=300, seed=2, jobs=1)
    force_worker_execution(monkeypatch)
    assert (
        fracas.tune(build_ogre_encounter(), "monsters.hp", win=0.7, fights=300, seed=2, jobs=2)
        == serial
    )


@pytest.mark.parametrize("interrupt_threshold", [150, 700])
def test_interrupt_returns_nearest_value(interrupt_threshold):
    def interrupt_run(completed_count):
        if completed_count > interrupt_threshold:
            raise KeyboardInterrupt

    with pytest.raises(SimulationInterrupt) as exc_info:
        fracas.tune(
            build_ogre_encounter(), "Ogre.hp", win=0.85, seed=1, jobs=1, progress=interrupt_run
        )
    tuning = exc_info.value.so_far
    assert (tuning.outcome, tuning.reached) == ("interrupted", False)
    assert tuning.summary.startswith("Stopped early") and tuning.total_fights > interrupt_threshold


def test_parse_rate_accepts_only_unambiguous_forms():
    assert {
        parse_rate(raw_value) for raw_value in ("85%", "85", 85, 0.85, ".85", "0,85", " 85 % ")
    } == {0.85}
    assert (parse_rate("1%"), parse_rate("0.5%")) == (0.01, 0.005)
    for raw_value in (1, "0", "100%", "101", "-5", "nan", "most", ""):
        with pytest.raises(fracas.Refusal):
            parse_rate(raw_value)


def test_tune_command_prints_json_and_writes_new_file(tmp_path):
    (tmp_path / "fight.json").write_text(json.dumps(build_ogre_encounter().data))
    command = ("tune", "fight.json", "--vary", "Ogre.hp", "-n", 200, "--seed", 1, "-o", "new.yaml")
    tuning = json.loads(run_fracas(*command, "--win", "85", "--json", cwd=tmp_path).stdout)
    tuned_encounter = fracas.load(tmp_path / "new.yaml")
    assert tuned_encounter.entries[1].template.hp_dice.constant == tuning["value"]
    assert fracas.simulate(tuned_encounter, 200, seed=1).wins["heroes"] == tuning["win"]
    second_result = run_fracas(*command, "--win", "85", cwd=tmp_path)
    assert (second_result.returncode, "new.yaml exists" in second_result.stderr) == (2, True)
    output = run_fracas(*command[:-2], "--win", "85", cwd=tmp_path).stdout
    assert output.startswith(tuning["summary"]) and "50 (as written)" in output


@pytest.mark.parametrize(
    ("parameter_path", "options", "message"),
    [
        ("Ogre.hp", {}, "exactly one target is required"),
        ("Ogre.hp", {"win": 0.5, "death": 0.5}, "exactly one target is required"),
        ("tactics", {"win": 0.5}, "not a number"),
        ("Ogre.size", {"win": 0.5}, "not a number"),
        ("Ogre.hp", {"win": 0.5, "between": (-5, 0)}, "cannot be 0"),
        ("Ogre.hp", {"win": 0.5, "fights": 0}, "from 30"),
    ],
)
def test_invalid_tune_arguments_are_rejected(parameter_path, options, message):
    with pytest.raises(fracas.BadInput, match=message):
        fracas.tune(build_ogre_encounter(), parameter_path, **options)


def test_documented_example_runs(capsys):
    page = (REPOSITORY_ROOT / "docs/tuning.md").read_text(encoding="utf-8")
    exec(page.partition("```python\n")[2].partition("```")[0], {})
    assert "Thief.count" in capsys.readouterr().out
