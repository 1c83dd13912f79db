"""Suggestions and turning points over HTTP and on the fight page."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from web.table_client import TableClient
from web.table_driver import get_button, get_log_text, start_table, wait_for_log_text

ENCOUNTER_YAML = """
rules: passes
map: {size: 8x3}
heroes:
  - {name: Ada, player: Sam, at: A1, hp: 9, ac: 10, dex: 30,
     attacks: {name: Axe, bonus: 9, damage: 30, adds_bonus: false}}
monsters:
  - {name: <b>Orc, at: E1, hp: 9, ac: 10, attacks: {name: Club, bonus: 9, damage: 30}}
"""


@pytest.fixture(autouse=True)
def shorten_analyses(monkeypatch):
    monkeypatch.setattr("fracas.lab.suggestions.api.DEFAULT_SECONDS", 0.5)
    monkeypatch.setattr("fracas.lab.suggestions.turning_points.DEFAULT_SECONDS", 0.3)


def post_suggestion(client, commands, token):
    body = {"commands": commands, "suggested_at": token}
    return client.client.post(f"{client.api_url}/suggestions", json=body)


def test_suggestion_is_refused_after_any_change_and_played_after_its_undo(server):
    fight_name, table = start_table(server, ENCOUNTER_YAML, "jump Ada")
    gm = TableClient(server, fight_name)
    response = gm.send_get_request("/suggestions").json()
    assert {"command", "win", "win_interval"} <= response["suggestions"][0].keys()
    commands = ["Ada: move D1", "Ada: dodge", "Ada: dash"]
    gm.run_commands("damage Ada 1")
    assert post_suggestion(gm, commands, response["seen"]).status_code == 409
    table.undo()
    events = post_suggestion(gm, commands, response["seen"]).json()["events"]
    assert table.read_last_step().command == "Ada: dodge"
    assert events[-1]["text"].startswith("Not played: 'Ada: dash'")


def test_players_need_permission_and_secret_steps_do_not_make_their_suggestion_stale(server):
    fight_name, table = start_table(server, ENCOUNTER_YAML, "jump Ada")
    sam, screen = (
        TableClient(server, fight_name, "Sam"),
        TableClient(server, fight_name, role="screen"),
    )
    for path in ("/suggestions", "/turning-points"):
        assert "the coach is off" in sam.send_get_request(path).text
    assert sam.send_command("coach on").status_code != 200
    table.do("coach on")
    assert screen.send_get_request("/suggestions").status_code == 403
    token = sam.send_get_request("/suggestions").json()["seen"]
    table.do("secret a trap")
    assert post_suggestion(sam, ["Ada: move B1"], token).status_code == 200
    assert post_suggestion(sam, ["Ada: move C1"], token).status_code == 409


def test_table_accepts_commands_while_suggestions_are_computed(server, monkeypatch):
    fight_name, _ = start_table(server, ENCOUNTER_YAML, "jump Ada")
    started_event, released_event = Event(), Event()

    async def run_blocked_job(*_):
        started_event.set()
        await asyncio.to_thread(released_event.wait, 60)
        return []

    monkeypatch.setattr(server.app_state.worker_pool, "run_job", run_blocked_job)
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(TableClient(server, fight_name).send_get_request, "/suggestions")
        assert started_event.wait(30)
        TableClient(server, fight_name).run_commands("Ada: move B1")
        assert not future.done()
        released_event.set()


def test_page_plays_suggestion_with_one_click_and_refuses_stale_one(server, open_gm_page):
    fight_name, table = start_table(server, ENCOUNTER_YAML, "jump Ada")
    page = open_gm_page(fight_name, allowed_errors=("409",))
    get_button(page, "Suggest plays for Ada").click()
    attack_button = page.locator(".suggestion", has_text="then attack <b>Orc with Axe").first
    attack_button.wait_for()
    table.do("note wait")
    attack_button.click()
    page.get_by_text("The fight has changed since that suggestion").wait_for()
    get_button(page, "Suggest again").click()
    attack_button.click()
    wait_for_log_text(page, "with Axe")
    assert "Ada moves" in get_log_text(table)


def test_player_page_offers_coach_only_when_allowed(server, open_player_page):
    fight_name, table = start_table(server, ENCOUNTER_YAML, "jump Ada")
    page = open_player_page(fight_name)
    assert page.locator("[data-coach]").count() == 0
    table.do("coach on")
    get_button(page, "Suggest plays for Ada").wait_for()
    table.do("finish heroes")
    get_button(page, "Turning points").click()
    page.get_by_text("This uses only what you know").wait_for()


def test_gm_receives_turning_points_of_win_chance_line(server, monkeypatch):
    monkeypatch.setattr("fracas.web.table.channel.FightChannel.is_win_probability_enabled", True)
    fight_name, _ = start_table(server, ENCOUNTER_YAML, "damage Ada 100")
    with TableClient(server, fight_name).open_websocket() as websocket:
        websocket.wait_for_text('turning-point"')
    assert "→ 0%" in websocket.regions["chances"]


def test_win_chance_of_latest_step_has_headline_and_finished_fight_has_no_margin(server):
    fight_name, table = start_table(server, ENCOUNTER_YAML, "set Ada ac 1", "skip Ada")
    gm = TableClient(server, fight_name)
    assert "lose" in gm.send_get_request("/chances").json()[-1]["summary"]
    table.do("finish monsters")
    estimate = gm.send_get_request("/chances").json()[-1]
    assert (estimate["summary"], estimate["margin"]) == ("", 0)
