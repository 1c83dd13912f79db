"""Tests against a real Dask cluster whose workers are local processes."""

import logging
import socket
import sys

import psutil
import pytest
from helpers import EXAMPLES_DIRECTORY
from slow_encounters import ENDLESS_ENCOUNTER_DATA, wait_until

import fracas
from fracas.lab.parallel import dask_pool

distributed = pytest.importorskip("distributed")

DUEL_PATH = EXAMPLES_DIRECTORY / "passes-duel.yaml"
HOUSE_RULES_PATH = EXAMPLES_DIRECTORY / "house-rules/even_passes.py"
LOOPBACK_OPTIONS = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "worker_dashboard_address": None,
    "silence_logs": logging.CRITICAL,
    # The scheduler's health endpoints would otherwise bind a fixed port.
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK_OPTIONS) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_cluster_tune_and_compare_match_local_results(client):
    def run_experiments(**pool_options):
        encounter, options = fracas.load(DUEL_PATH), {"fights": 100, "seed": 1, **pool_options}
        return (
            fracas.tune(encounter, "monsters.damage", win=0.3, between=(0, 1), **options),
            fracas.compare(encounter, house_rules=[None, HOUSE_RULES_PATH], **options),
        )

    assert run_experiments(cluster=client.scheduler.address) == run_experiments(jobs=1)


@pytest.mark.parametrize(
    ("patch_code", "message"),
    [
        ("fracas.__version__ = '0.0.9'", "has Fracas 0.0.9; install Fracas"),
        ("sys.modules['fracas'] = None", "does not have Fracas; install Fracas"),
    ],
)
def test_worker_version_mismatch_is_rejected(client, patch_code, message):
    worker = [next(iter(client.nthreads()))]
    client.run(
        exec, f"import sys, fracas; sys.original_module = fracas; {patch_code}", {}, workers=worker
    )
    try:
        with pytest.raises(fracas.BadInput, match=f"the worker at {worker[0]} {message}"):
            fracas.simulate(fracas.load(DUEL_PATH), 10, cluster=client.scheduler.address)
    finally:
        restore_code = (
            "sys.modules['fracas'] = sys.original_module; "
            f"sys.original_module.__version__ = '{fracas.__version__}'"
        )
        client.run(exec, f"import sys; {restore_code}", {}, workers=worker)


def test_killed_worker_does_not_change_results(client, monkeypatch):
    monkeypatch.setattr(dask_pool.DaskPool, "batch_seconds", 0.02)
    pids = client.run(eval, "__import__('os').getpid()")
    killed_processes = []

    def kill_busy_worker(completed_count, total_count):
        busy_workers = [worker for worker, tasks in client.processing().items() if tasks]
        if completed_count > total_count / 5 and busy_workers and not killed_processes:
            killed_processes.append(psutil.Process(pids[busy_workers[0]]))
            killed_processes[0].kill()

    arguments = fracas.load(DUEL_PATH), {"criticals": "yes,no"}
    options = {"fights": 1000, "seed": 1}
    cluster_results = fracas.compare(
        *arguments, **options, cluster=client.scheduler.address, progress=kill_busy_worker
    )
    assert killed_processes and cluster_results == fracas.compare(*arguments, **options, jobs=1)


def test_empty_cluster_and_unresponsive_address_are_rejected(monkeypatch):
    monkeypatch.setattr(dask_pool, "CONNECT_TIMEOUT_SECONDS", 0.5)
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK_OPTIONS) as empty_cluster,
        pytest.raises(fracas.BadInput, match="has no workers"),
    ):
        fracas.simulate(fracas.load(DUEL_PATH), 10, cluster=empty_cluster.scheduler_address)
    with socket.create_server(("127.0.0.1", 0)) as server_socket:
        address = f"tcp://127.0.0.1:{server_socket.getsockname()[1]}"
        with pytest.raises(fracas.BadInput, match=f"no Dask scheduler responded at {address}"):
            fracas.simulate(fracas.load(DUEL_PATH), 10, cluster=address)


@pytest.mark.parametrize("address", [" ", "127.0.0.1:x", "127.0.0.1"])
def test_malformed_address_is_rejected(address):
    with pytest.raises(fracas.BadInput, match="like tcp://HOST:8786"):
        fracas.simulate(fracas.load(DUEL_PATH), 10, cluster=address)


def test_missing_dask_error_names_package_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(fracas.BadInput, match=r"\.\[cluster\]"):
        fracas.simulate(fracas.load(DUEL_PATH), 10, cluster=" ")


def test_cluster_workers_cancel_fights_at_deadline(client):
    def is_any_worker_lock_held():
        expression = "__import__('pkgutil').resolve_name('fracas.lab.parallel.jobs:RUNNER_LOCK')"
        return any(client.run(eval, f"{expression}.locked()").values())

    encounter = fracas.Encounter(ENDLESS_ENCOUNTER_DATA)
    with pytest.raises(fracas.Refusal, match="no fight finished"):
        fracas.simulate(encounter, seconds=1, cluster=client.scheduler.address)
    wait_until(lambda: not is_any_worker_lock_held())
    results = fracas.simulate(fracas.load(DUEL_PATH), 10, cluster=client.scheduler.address)
    assert results.fights == 10
