"""Tests of `BatchScheduler` and the local process pool."""

import os
import signal
import subprocess
import sys
from itertools import islice

import psutil
import pytest
from helpers import REPOSITORY_ROOT, force_worker_execution

import fracas
from fracas.lab.parallel.jobs import BatchJob
from fracas.lab.parallel.scheduler import BatchScheduler

posix_only = pytest.mark.skipif(os.name != "posix", reason="requires POSIX signals")


def create_job(result_expression="os.getpid(), list(range(seed, seed + count))"):
    """Use only the standard library, because worker processes cannot import the tests."""
    return BatchJob(eval, f"lambda seed, count, os=__import__('os'): ({result_expression})", {})


def collect_seeds(batches):
    return [seed for batch in batches for seed in batch.result[1]]


def test_short_run_starts_no_workers():
    with BatchScheduler() as scheduler:
        assert collect_seeds(scheduler.run_job(create_job(), range(5, 50))) == list(range(5, 50))
        assert scheduler.pool is None


def test_batches_are_ordered_and_end_at_checkpoints_after_early_stop(monkeypatch):
    force_worker_execution(monkeypatch)
    with BatchScheduler(jobs=2) as scheduler:
        abandoned_batches = scheduler.run_job(create_job(), range(10**9), checkpoint_interval=10)
        assert len(list(islice(abandoned_batches, 5))) == 5
        abandoned_batches.close()
        first_job, second_job = create_job(), create_job()
        workload = [(first_job, range(3, 250)), (second_job, range(95))]
        batches = list(scheduler.run_jobs(workload, checkpoint_interval=40))
    assert collect_seeds(batches) == [*range(3, 250), *range(95)]
    assert {batch.seeds.stop for batch in batches if batch.job is first_job} >= {43, 83, 243, 250}
    assert {batch.seeds.stop for batch in batches if batch.job is second_job} >= {40, 80, 95}
    (pid,) = {batch.result[0] for batch in batches}
    assert not psutil.pid_exists(pid)


def test_parent_reruns_tasks_of_dead_worker(monkeypatch):
    force_worker_execution(monkeypatch)
    batches = []
    with BatchScheduler(jobs=2) as scheduler:
        for batch in scheduler.run_job(create_job(), range(1000), checkpoint_interval=10):
            batches.append(batch)
            if len(batches) == 5:
                psutil.Process(batch.result[0]).kill()
                monkeypatch.setattr(scheduler.pool, "is_parent_a_worker", True)
    assert collect_seeds(batches) == list(range(1000))
    assert batches[-1].result[0] == os.getpid()


def test_worker_exception_is_raised_in_parent(monkeypatch):
    force_worker_execution(monkeypatch)
    with BatchScheduler(jobs=2) as scheduler, pytest.raises(ZeroDivisionError):
        list(scheduler.run_job(create_job(f"1 // (os.getpid() == {os.getpid()})"), range(100)))


def test_first_sigint_is_deferred_and_second_is_immediate():
    with BatchScheduler(jobs=1) as scheduler:
        batches = scheduler.run_job(create_job(), range(10**9))
        next(batches)
        signal.raise_signal(signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            next(batches)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


PARALLEL_SCRIPT = """
import signal, sys, threading, loky, fracas
from fracas.lab.simulator import FightSimulator, create_fight_job
from fracas.lab.parallel.scheduler import BatchScheduler

signal.signal(signal.SIGINT, signal.default_int_handler)
loky.cpu_count = lambda: 3
if sys.argv[1] == "threaded":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
job = create_fight_job(FightSimulator(fracas.load("examples/nimble-duel.yaml")))
try:
    with BatchScheduler(jobs=3) as scheduler:
        for batch in scheduler.run_job(job, range(10**9)):
            if scheduler.pool:
                print(scheduler.pool.workers[0].process.pid, flush=True)
except KeyboardInterrupt:
    print("stopped")
"""


@posix_only
@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("thread_mode", ["single-threaded", "threaded"])
def test_workers_exit_when_parent_is_stopped(thread_mode, is_killed, tmp_path):
    (tmp_path / "odds.py").write_text(PARALLEL_SCRIPT)
    pipe_options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, tmp_path / "odds.py", thread_mode]
    with subprocess.Popen(
        command, cwd=REPOSITORY_ROOT, start_new_session=True, **pipe_options
    ) as process:
        assert psutil.pid_exists(int(process.stdout.readline()))
        if is_killed:
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        # The pipes close only after every process that inherited them has exited.
        stdout, stderr = process.communicate(timeout=30)
    assert (stdout.endswith("stopped\n"), stderr) == (not is_killed, "")


def test_job_count_below_one_is_rejected():
    with pytest.raises(fracas.BadInput, match="jobs must be an integer of at least 1, got 0"):
        BatchScheduler(jobs=0)
