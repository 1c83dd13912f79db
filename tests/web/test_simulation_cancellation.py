"""Tests of the server's simulations when a fight is too slow or the client leaves."""

import asyncio
import json
from contextlib import closing
from http.client import HTTPConnection

import pytest
from slow_encounters import ENDLESS_ENCOUNTER_DATA, wait_until

import fracas
from fracas.live.positions import position_at
from fracas.web.library import simulation_jobs
from fracas.web.table import win_probability


@pytest.fixture
def short_time_limits(monkeypatch):
    monkeypatch.setattr(simulation_jobs, "FULL_SIMULATION_SECONDS", 0.01)
    monkeypatch.setattr(simulation_jobs, "MAX_TUNING_SECONDS", 0.3)
    monkeypatch.setattr(win_probability, "MAX_SIMULATION_SECONDS", 0.3)


def start_long_running_odds_requests(server, request_count):
    """Return the connections of `request_count` requests, once the first job is running."""
    pool = server.app_state.worker_pool
    # Without a time limit, only the cancellation can end the job.
    code = f"import {simulation_jobs.__name__} as jobs; jobs.FULL_SIMULATION_SECONDS = 1e6"
    asyncio.run(pool.run_job(exec, code))
    body = json.dumps({"draft": ENDLESS_ENCOUNTER_DATA})
    headers = {**server.gm_client.headers, "content-type": "application/json"}
    connections = [HTTPConnection("127.0.0.1", server.app_state.port) for _ in range(request_count)]
    for connection in connections:
        connection.request("POST", "/api/odds", body, headers)
    wait_until(lambda: pool.workers[0].current_job)
    return connections


def test_server_responds_to_running_odds_request_on_shutdown(server):
    (connection,) = start_long_running_odds_requests(server, request_count=1)
    server.server.request_shutdown()
    with closing(connection):
        assert b"the server is stopping" in connection.getresponse().read()


def test_disconnects_cancel_running_and_queued_odds(server):
    pool = server.app_state.worker_pool
    for connection in start_long_running_odds_requests(server, request_count=2):
        connection.close()
    wait_until(
        lambda: not any(worker.current_job or worker.pending_job_count for worker in pool.workers)
    )


def test_builder_odds_report_that_no_fight_finished(short_time_limits):
    with pytest.raises(fracas.Refusal, match=r"no fight finished.*fracas simulate FILE --seconds"):
        simulation_jobs.simulate_odds(json.dumps(ENDLESS_ENCOUNTER_DATA))


def test_builder_tuning_times_out_during_fight(short_time_limits):
    with pytest.raises(fracas.Refusal, match="tuning timed out"):
        simulation_jobs.tune_encounter(
            json.dumps(ENDLESS_ENCOUNTER_DATA), "Raider.hp", "50%", death=None, fight_count=30
        )


def test_win_estimate_reports_that_no_fight_finished(short_time_limits):
    table = fracas.start(fracas.Encounter(ENDLESS_ENCOUNTER_DATA), seed=1)
    estimate, _ = win_probability.estimate_win_probability(
        table.encounter.data, position_at(table), 0, needs_summary=True
    )
    assert (estimate.win, estimate.problem) == (None, win_probability.TIMEOUT_MESSAGE)
