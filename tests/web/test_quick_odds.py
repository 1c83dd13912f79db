"""The builder's quick odds, which the idle workers share."""

import asyncio
import json
from time import time

import pytest
from slow_encounters import ENDLESS_ENCOUNTER_DATA

import fracas
from fracas.web.library import quick_odds, simulation_jobs, simulation_routes

SHEET = {"hp": 6, "attacks": {"name": "Club", "damage": "1d8"}}
DRAFT = {
    "rules": "nimble",
    "tactics": "plain",
    "heroes": [{"name": "Ayla", **SHEET}],
    "monsters": [{"name": "Orc", **SHEET}],
}


@pytest.fixture(autouse=True)
def limit_fight_count(monkeypatch):
    monkeypatch.setattr(quick_odds, "MAX_FIGHT_COUNT", 60)
    monkeypatch.setattr(quick_odds, "MAX_OVERRUN_SECONDS", 60)


def request_quick_odds(server, draft):
    return server.gm_client.post("/api/odds", json={"draft": draft, "quick": True})


def test_shares_add_up_to_the_simulation_of_their_seed():
    encounter_json = json.dumps(DRAFT)
    shares = [quick_odds.QuickShare(7, time() + 60, index, share_count=2) for index in range(2)]
    batches = [quick_odds.run_quick_share(encounter_json, share) for share in shares]
    results = quick_odds.build_quick_results(encounter_json, 7, batches)
    expected = fracas.simulate(fracas.Encounter(DRAFT), 60, seed=7)
    assert (results.fights, results.wins, results.notable) == (60, expected.wins, expected.notable)


def test_share_that_starts_late_plays_the_minimum_fight_count():
    batch = quick_odds.run_quick_share(json.dumps(DRAFT), quick_odds.QuickShare(7, deadline=0))
    assert batch.fight_count == quick_odds.MIN_FIGHT_COUNT


def test_both_idle_workers_contribute(server, monkeypatch):
    monkeypatch.setattr(server.app_state.worker_pool, "run_job", asyncio.to_thread)
    monkeypatch.setattr(simulation_routes, "QUICK_SIMULATION_SECONDS", 60)
    assert request_quick_odds(server, DRAFT).json()["fights"] == 60


def test_unresponsive_second_worker_is_not_awaited(server, monkeypatch):
    async def run_job(function, *arguments):
        if function is quick_odds.run_quick_share and arguments[1].index:
            await asyncio.Event().wait()
        return function(*arguments)

    monkeypatch.setattr(server.app_state.worker_pool, "run_job", run_job)
    monkeypatch.setattr(simulation_routes, "QUICK_SIMULATION_SECONDS", 0)
    assert request_quick_odds(server, DRAFT).json()["fights"] == quick_odds.MIN_FIGHT_COUNT


def test_fight_that_never_finishes_is_reported(server, monkeypatch):
    monkeypatch.setattr(server.app_state.worker_pool, "run_job", asyncio.to_thread)
    monkeypatch.setattr(quick_odds, "MAX_OVERRUN_SECONDS", 0)
    monkeypatch.setattr(simulation_routes, "QUICK_SIMULATION_SECONDS", 0)
    monkeypatch.setattr(simulation_jobs, "FULL_SIMULATION_SECONDS", 0.01)
    assert "no fight finished" in request_quick_odds(server, ENDLESS_ENCOUNTER_DATA).text
