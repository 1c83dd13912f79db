"""The order in which `JobQueue` starts jobs."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from fracas.web.table import job_queue
from fracas.web.table.job_queue import JobQueue


def run_concurrently(*functions):
    async def gather_results():
        queue = JobQueue()
        return await asyncio.gather(*map(queue.run_in_thread, functions), return_exceptions=True)

    # The browser tests leave an event loop running in the main thread.
    with ThreadPoolExecutor(1) as executor:
        return executor.submit(asyncio.run, gather_results()).result()


def test_job_waits_for_the_previous_job(monkeypatch):
    monkeypatch.setattr(job_queue, "MAX_WAIT_SECONDS", 60)
    second_started = Event()
    assert run_concurrently(lambda: second_started.wait(0.1), second_started.set) == [False, None]


def test_blocked_job_delays_the_next_only_until_the_timeout():
    second_started = Event()
    assert run_concurrently(lambda: second_started.wait(60), second_started.set) == [True, None]


def test_failed_job_does_not_affect_the_next():
    error, result = run_concurrently(lambda: int("x"), lambda: 7)
    assert isinstance(error, ValueError)
    assert result == 7
