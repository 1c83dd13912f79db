"""Tests of stopping a simulation in mid-fight: by deadline, Ctrl-C or the parent's death."""

import json
import signal
import subprocess
import sys
from dataclasses import replace
from itertools import count

import psutil
import pytest
from click.testing import CliRunner
from helpers import EXAMPLES_DIRECTORY
from slow_encounters import ENDLESS_ENCOUNTER_DATA, has_exited, wait_until

import fracas
from fracas.cancellation import (
    JobCancelledError,
    cancel_on_condition,
    defer_cancellation,
    raise_if_cancelled,
)
from fracas.checkpoints import reset_work_counter
from fracas.cli.main import main
from fracas.dice.notation import parse_dice
from fracas.dice.odds import compute_odds
from fracas.engine.roster import reset_and_start_fight
from fracas.grid.layout import MapLayout
from fracas.lab import simulating, time_limit
from fracas.lab.caveats import list_caveats
from fracas.lab.parallel.jobs import run_serialized_job
from fracas.lab.simulator import FightSimulator, create_fight_job
from fracas.live.positions import position_at

DUEL_PATH = EXAMPLES_DIRECTORY / "passes-duel.yaml"


@pytest.fixture(scope="module")
def endless_encounter():
    return fracas.Encounter(ENDLESS_ENCOUNTER_DATA)


def cancel_at_checkpoint(checkpoint_number):
    reset_work_counter()
    numbers = count(1)
    return cancel_on_condition(lambda: next(numbers) == checkpoint_number)


def test_cancellation_is_deferrable_raised_once_and_limited_to_its_block():
    with cancel_on_condition(lambda: True):
        with defer_cancellation():
            raise_if_cancelled()
        with pytest.raises(JobCancelledError):
            raise_if_cancelled()
        raise_if_cancelled()
    with cancel_on_condition(lambda: True):
        pass
    raise_if_cancelled()


def test_simulate_reports_that_no_fight_finished(tmp_path):
    path = tmp_path / "endless.json"
    path.write_text(json.dumps(ENDLESS_ENCOUNTER_DATA))
    result = CliRunner().invoke(main, ["simulate", str(path), "--seconds", "0.1"])
    assert result.exit_code == 2
    assert "no fight finished within the time limit of 0.1 s; raise it" in result.stderr


def test_day_reports_that_no_day_finished(endless_encounter):
    with pytest.raises(fracas.Refusal, match="no day finished"):
        fracas.day([endless_encounter], seconds=0.01)


def test_odds_at_reports_that_no_fight_finished(endless_encounter):
    position = position_at(fracas.start(endless_encounter, seed=1))
    with pytest.raises(fracas.Refusal, match="no fight finished"):
        simulating.odds_at(endless_encounter.data, position, 0.01, grace_seconds=0)


@pytest.mark.parametrize(
    "run_simulation",
    [
        lambda encounter: fracas.simulate(encounter, seed=1),
        lambda encounter: fracas.day([encounter], seed=1),
        lambda encounter: fracas.replay(encounter, 1, seed=1),
        lambda encounter: fracas.tune(encounter, "Raider.hp", win=0.5),
        lambda encounter: fracas.compare(encounter, {"Raider.ac": "10,11"}),
    ],
    ids=["simulate", "day", "replay", "tune", "compare"],
)
def test_one_sigint_stops_first_fight(run_simulation, endless_encounter):
    numbers = count(1)

    def raise_sigint_once():
        if next(numbers) == 12:
            signal.raise_signal(signal.SIGINT)
        return False

    with cancel_on_condition(raise_sigint_once), pytest.raises(KeyboardInterrupt) as error_info:
        run_simulation(endless_encounter)
    assert not hasattr(error_info.value, "so_far")


def test_map_construction_is_cancellable():
    with cancel_at_checkpoint(2), pytest.raises(JobCancelledError):
        MapLayout(["." * 90] * 90, [], [], {})


@pytest.mark.parametrize("notation", ["50d100kh25", "999d100", "150d100ro1"])
def test_dice_distribution_is_cancellable(notation):
    with cancel_at_checkpoint(2), pytest.raises(JobCancelledError):
        compute_odds(parse_dice(notation))


@pytest.mark.parametrize("tactics", ["plain", "sensible"])
def test_single_turn_is_cancellable(tactics):
    sheet = {"hp": 5, "ac": 10, "attacks": {"name": "Club", "bonus": 0, "damage": 1}}
    data = {
        "rules": "passes",
        "tactics": tactics,
        # The wall makes the path search visit the whole map.
        "map": "\n".join([*["." * 90] * 88, "#" * 89 + ".", "." * 90]),
        "heroes": {"name": "Guard", "at": "A88", "initiative": 30, **sheet},
        "monsters": {"name": "Raider", "at": "A90", **sheet},
    }
    simulator = FightSimulator(fracas.Encounter(data))
    reset_and_start_fight(simulator.fight)
    with cancel_at_checkpoint(2), pytest.raises(JobCancelledError):
        simulator.bots.play_turn(simulator.fight)


def test_run_cancelled_at_deadline_equals_seeded_run_with_same_fight_count(monkeypatch):
    numbers, clock = count(1), [0]

    def advance_clock():
        clock[0] = 100 * (next(numbers) > 3)
        return False

    monkeypatch.setattr(time_limit, "perf_counter", lambda: clock[0])
    encounter = fracas.load(DUEL_PATH)
    with cancel_on_condition(advance_clock):
        results = fracas.simulate(encounter, jobs=1, by_tactics=True)
    expected = fracas.simulate(encounter, results.fights, results.seed)
    assert (results.stopped, results.combatants) == ("time", expected.combatants)
    # The main sample must not stand in for a sample that did not run.
    assert [sample.name for sample in results.by_tactics] == ["plain"]
    caveats = " ".join(list_caveats(results, 1))
    assert "No fight finished in time for: reckless, sensible, cautious." in caveats
    assert "long fights may be under-represented" in caveats
    assert list_caveats(expected, 1) == []


@pytest.mark.parametrize("sample_name", ["ferry-raid", "indexer"])
def test_cancelled_job_does_not_affect_later_runs(sample_name):
    encounter = fracas.load(f"sample:{sample_name}")
    expected = FightSimulator(encounter).run_batch(0, 10)
    job = create_fight_job(FightSimulator(encounter))
    for checkpoint_number in (1, 2, 3):
        for run_batch in (
            lambda seeds: run_serialized_job(job.serialized_factory, seeds)[0],
            lambda seeds: FightSimulator(encounter).run_batch(seeds.start, len(seeds)),
        ):
            with cancel_at_checkpoint(checkpoint_number), pytest.raises(JobCancelledError):
                run_batch(range(10**9))
            batch = run_batch(range(10))
            assert replace(batch, elapsed_seconds=expected.elapsed_seconds) == expected


BUSY_WORKER_SCRIPTS = {
    "lab": """
from fracas.lab.parallel.jobs import BatchTask
from fracas.lab.parallel.process_pool import ProcessPool
from fracas.lab.simulator import FightSimulator, create_fight_job
job = create_fight_job(FightSimulator(fracas.Encounter(json.loads(sys.argv[1]))))
pool = ProcessPool(1, job)
pool.collect_outcomes(timeout=60)
pool.submit_task(BatchTask(0, job, range(1)))
print(pool.workers[0].process.pid, flush=True)
sys.stdin.read()
""",
    "web": """
import asyncio, os
from fracas.web.worker_pool import BackgroundWorkerPool
pool = BackgroundWorkerPool(())
pool.priority = None
asyncio.run(pool.run_job(exec, "import fracas.lab.simulating, fracas.rules.passes"))
print(asyncio.run(pool.run_job(os.getpid)), flush=True)
code = f"import fracas; fracas.simulate(fracas.Encounter({sys.argv[1]}), 1, jobs=1)"
asyncio.run(pool.run_job(exec, code))
""",
}


@pytest.mark.parametrize("pool_name", BUSY_WORKER_SCRIPTS)
def test_worker_running_a_fight_exits_when_parent_is_killed(pool_name):
    script = f"import json, sys, fracas{BUSY_WORKER_SCRIPTS[pool_name]}"
    command = [sys.executable, "-c", script, json.dumps(ENDLESS_ENCOUNTER_DATA)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        try:
            initial_cpu_seconds = worker.cpu_times().user
            wait_until(lambda: worker.cpu_times().user > initial_cpu_seconds + 0.5)
            parent.kill()
            wait_until(lambda: has_exited(worker), timeout=30)
        finally:
            parent.kill()
            if not has_exited(worker):
                worker.kill()
