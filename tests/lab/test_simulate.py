"""Tests of `simulate`: accuracy, determinism, memory use and statistics."""

import gc
import json
import os
import subprocess
import sys
from math import sqrt

import pytest
from helpers import EXAMPLES_DIRECTORY, REPOSITORY_ROOT, load_reference_win_rates

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.engine.build_info import is_compiled
from fracas.lab.parallel import scheduler
from fracas.lab.results import compute_round_statistics, compute_wilson_interval
from fracas.lab.simulator import FightSimulator

MENAGERIE_PATHS = sorted((REPOSITORY_ROOT / "tests/data").glob("*-menagerie.yaml"))


def extract_deterministic_fields(results):
    fields = json.loads(json.dumps(results.to_json()))
    del fields["fights_per_second"], fields["compiled"]
    return fields


@pytest.mark.parametrize("name", load_reference_win_rates())
def test_example_win_rates_match_reference_implementation(name):
    expected_rate, reference_count = load_reference_win_rates()[name]
    fight_count = 100_000 if is_compiled() else 3_000
    standard_error = sqrt(
        expected_rate * (1 - expected_rate) * (1 / fight_count + 1 / reference_count)
    )
    results = fracas.simulate(fracas.load(EXAMPLES_DIRECTORY / name), fight_count, seed=1, jobs=1)
    assert results.wins["heroes"] == pytest.approx(expected_rate, abs=3.5 * standard_error)


@pytest.mark.parametrize("file", MENAGERIE_PATHS, ids=lambda file: file.stem)
def test_seeded_results_are_independent_of_job_count(file, monkeypatch):
    encounter = fracas.load(file)
    serial = extract_deterministic_fields(fracas.simulate(encounter, 150, seed=7, jobs=1))
    monkeypatch.setattr(scheduler, "MIN_PARALLEL_SECONDS", 0)
    monkeypatch.setattr(scheduler, "BATCH_SECONDS", 0)
    assert extract_deterministic_fields(fracas.simulate(encounter, 150, seed=7, jobs=2)) == serial
    other = fracas.simulate(encounter, 150, seed=8, jobs=1)
    assert (other.rounds, other.attacks_per_fight) != (
        serial["rounds"],
        serial["attacks_per_fight"],
    )


def test_build_is_compiled_when_required():
    if os.environ.get("FRACAS_COMPILE") != "always":
        pytest.skip("FRACAS_COMPILE is not 'always'")
    assert is_compiled()


@pytest.mark.skipif(not is_compiled(), reason="this build is interpreted")
@pytest.mark.parametrize(
    "file", [*index_sample_files_by_name().values(), *MENAGERIE_PATHS], ids=lambda file: file.stem
)
def test_compiled_and_interpreted_results_are_equal(file):
    command = [sys.executable, "-m", "fracas", "simulate", file, "-n100", "--seed=3", "--json"]
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY_ROOT / "src")}
    interpreted = json.loads(subprocess.check_output(command, env=environment))
    assert interpreted.pop("compiled") is False
    del interpreted["fights_per_second"]
    assert (
        extract_deterministic_fields(fracas.simulate(fracas.load(file), 100, seed=3)) == interpreted
    )


@pytest.mark.parametrize("file", MENAGERIE_PATHS, ids=lambda file: file.stem)
def test_repeated_fights_do_not_leak_memory(file):
    simulator = FightSimulator(fracas.load(file))

    def count_allocated_blocks_after_fights(fight_count):
        simulator.run_batch(0, fight_count)
        simulator.run_batch(0, 1)
        gc.collect()
        return sys.getallocatedblocks()

    fight_count = 2000 if is_compiled() else 150
    initial_block_count = count_allocated_blocks_after_fights(fight_count)
    assert count_allocated_blocks_after_fights(fight_count) - initial_block_count < fight_count / 2


def test_parallel_run_works_without_main_guard(tmp_path):
    script = tmp_path / "odds.py"
    script.write_text(
        "import fracas\n"
        "from fracas.lab.parallel import scheduler\n"
        "scheduler.MIN_PARALLEL_SECONDS = scheduler.BATCH_SECONDS = 0\n"
        "print(fracas.simulate(fracas.load('sample:ferry-raid'), 20, jobs=2).fights)"
    )
    assert subprocess.check_output([sys.executable, script], text=True).split() == ["20"]


def test_unwinnable_fight_is_draw_after_100_rounds():
    unarmed_sheet = "{name: X, hp: 5, attacks: []}"
    results = fracas.simulate(
        fracas.loads(f"{{rules: nimble, heroes: {unarmed_sheet}, monsters: {unarmed_sheet}}}"), 5
    )
    assert (results.draws, results.rounds["mean"]) == (1, 100)


def test_combatant_statistics_are_exact():
    text = """
        rules: nimble
        tactics: plain
        heroes: {name: A, hp: 10, attacks: {name: Jab, damage: 4, per_turn: 1}}
        monsters: {name: B, hp: 10, attacks: [{name: Bite, damage: 3}, {name: Kick, damage: 1}]}
    """
    results = fracas.simulate(fracas.loads(text), 10)
    actual = [
        (combatant.down, combatant.dead, combatant.damage_dealt, combatant.damage_taken)
        for combatant in results.combatants
    ]
    assert actual == [(0, 0, 12, 6), (1, 1, 6, 12)]
    assert (results.wins, results.unused) == ({"heroes": 1, "monsters": 0}, ["B's Kick"])


def test_live_fight_is_simulated_from_current_position():
    fight = fracas.start(fracas.load(EXAMPLES_DIRECTORY / "nimble-duel.yaml"), dice=[20])
    fight.do("damage knight 45")
    original_view = fight.show()
    results = fracas.simulate(fight, 300, seed=1)
    assert results.wins["heroes"] > 0.97
    assert fight.show() == original_view


def test_wilson_interval_matches_reference_values():
    assert compute_wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert compute_wilson_interval(0, 100) == pytest.approx((0, 0.0370), abs=1e-4)


def test_round_statistics_match_histogram():
    expected = {"mean": 2.9, "min": 1, "p10": 1, "median": 3, "p90": 3, "max": 4}
    assert compute_round_statistics([0, 1, 0, 8, 1, 0]) == expected
