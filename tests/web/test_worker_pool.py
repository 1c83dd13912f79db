"""Tests of the server's background worker pool."""

import asyncio
import os
import sys

import psutil
import pytest
from slow_encounters import has_exited, wait_until

from fracas.errors import Refusal
from fracas.web.worker_pool import BackgroundWorkerPool


@pytest.fixture
def worker_pool():
    worker_pool = BackgroundWorkerPool(())
    worker_pool.priority = None
    yield worker_pool
    worker_pool.shut_down_workers()


@pytest.fixture
def run_job(worker_pool):
    return lambda *job: asyncio.run(worker_pool.run_job(*job))


def test_job_modules_do_not_import_web_framework(run_job):
    for module_name in (
        "table.win_probability",
        "library.simulation_jobs",
        "library.import_jobs",
        "library.search_index",
    ):
        run_job(exec, f"import fracas.web.{module_name}")
    run_job(exec, "import fracas.lab.suggestions.turning_points")
    loaded_modules = run_job(eval, "set(__import__('sys').modules)")
    assert "fracas.lab.simulating" in loaded_modules
    assert not loaded_modules & {"fastapi", "starlette", "jinja2", "uvicorn"}


def test_worker_is_reused_until_memory_growth_limit(run_job):
    first_pid = run_job(os.getpid)
    run_job(print, "output that must not reach the result stream")
    with pytest.raises(ValueError, match="ten"):
        run_job(int, "ten")
    assert run_job(os.getpid) == first_pid
    run_job(exec, "import sys; sys.retained_bytes = b'x' * 40_000_000")
    assert not psutil.pid_exists(first_pid)
    assert run_job(abs, -1) == 1


def test_worker_crash_fails_only_current_job(run_job):
    with pytest.raises(Refusal, match="try again"):
        run_job(os._exit, 1)
    assert run_job(abs, -1) == 1


@pytest.mark.skipif(os.name != "posix", reason="the launcher is a shell script")
def test_memory_limit_and_priority_apply_to_worker_behind_launcher(
    worker_pool, run_job, tmp_path, monkeypatch
):
    launcher_path = tmp_path / "python"
    launcher_path.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher_path.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher_path))
    worker_pool.priority = expected_priority = min(os.nice(0) + 1, 19)
    worker = psutil.Process(run_job(os.getpid))
    assert worker.ppid() != os.getpid() and worker.nice() == expected_priority
    run_job(exec, "import sys; sys.retained_bytes = b'x' * 40_000_000")
    wait_until(lambda: has_exited(worker))


@pytest.mark.parametrize("has_checkpoints", [True, False])
def test_cancelled_job_stops_and_worker_is_killed_only_without_checkpoints(
    worker_pool, run_job, has_checkpoints, tmp_path, monkeypatch
):
    if has_checkpoints:
        monkeypatch.setattr("fracas.web.worker_pool.CANCELLATION_TIMEOUT_SECONDS", 60)
    marker_path, first_pid = tmp_path / "started", run_job(os.getpid)
    code = (
        f"from fracas.checkpoints import record_work; open({str(marker_path)!r}, 'w').close()\n"
        f"while True: record_work({int(has_checkpoints)})"
    )

    async def start_and_cancel_job():
        task = asyncio.create_task(worker_pool.run_job(exec, code))
        await asyncio.to_thread(wait_until, marker_path.exists)
        task.cancel()

    asyncio.run(start_and_cancel_job())
    assert (run_job(os.getpid) == first_pid) == has_checkpoints
