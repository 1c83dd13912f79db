"""Tests of duplicate, stale and concurrent commands, and of updates to connected pages."""

import re
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest
from web.table_client import DUEL_YAML, TableClient

import fracas

MACCHIATO_YAML = """
rules: macchiato
heroes:
  - {name: Ada, player: Sam, hp: 30, str: 12, dex: 12, attacks: {name: Axe, damage: d6}}
  - {name: Bo, player: Kim, hp: 30, str: 12, dex: 12, attacks: {name: Axe, damage: d6}}
monsters: {name: Orc, hp: 90, hd: 1, attacks: {name: Club, damage: d4}}
"""


def create_clients(server, encounter_yaml=DUEL_YAML):
    fight_name = server.start_fight(encounter_yaml)
    return (
        TableClient(server, fight_name),
        TableClient(server, fight_name, "Sam"),
        TableClient(server, fight_name, "Kim"),
    )


def test_duplicate_request_is_applied_once_across_restart(server):
    gm, *_ = create_clients(server)
    with ThreadPoolExecutor(4) as pool:
        responses = list(pool.map(lambda _: gm.run_commands("damage Orc 5", id="a"), range(4)))
    assert sorted(response["repeated"] for response in responses) == [False, True, True, True]
    server.restart_server()
    gm = TableClient(server, "duel")
    assert gm.run_commands("damage Orc 5", id="a")["repeated"]
    assert gm.get_state()["view"]["combatants"][2]["hp"] == 85


def test_refused_request_id_can_be_reused(server):
    gm, _, kim = create_clients(server)
    gm.run_commands("attack Orc")
    assert kim.send_command("attack Orc", id="a").status_code == 400
    gm.run_commands("end")
    assert not kim.run_commands("attack Orc", id="a")["repeated"]


def test_command_for_ended_turn_is_rejected(server):
    gm, sam, _ = create_clients(server)
    gm_token, player_token = gm.get_state()["seen"], sam.get_state()["seen"]
    gm.run_commands("attack Orc", "note still the same turn", seen=gm_token)
    sam.run_commands("end", seen=player_token)
    for stale_command in ("end", "bot", "attack Orc", "force Ada: attack Orc"):
        assert gm.send_command(stale_command, seen=gm_token).status_code == 409
    assert gm.client.post(f"{gm.api_url}/undo", json={"seen": gm_token}).status_code == 409
    gm.run_commands("heal Ada 1", seen=gm_token)
    gm.run_commands("end", "end")
    assert sam.get_state()["view"]["acting"] == ["Ada"]
    assert sam.send_command("end", seen=player_token).status_code == 409


def test_command_for_undone_step_is_rejected(server):
    gm, _, kim = create_clients(server)
    gm.run_commands("end")
    step_token = kim.get_state()["seen"]
    gm.client.post(f"{gm.api_url}/undo", json={})
    gm.run_commands("attack Orc", "end")
    assert kim.send_command("end", seen=step_token).status_code == 409


def test_stale_answer_is_not_applied_to_later_question(server):
    gm, sam, _ = create_clients(server)
    gm.run_commands("order Bo never", "end", "end")
    gm.run_commands("attack Ada", dice=[4])
    step_token = sam.get_state()["seen"]
    gm.run_commands("no")
    gm.run_commands("force attack Ada", dice=[5])
    assert sam.get_state()["view"]["questions"][0]["who"] == "Ada"
    assert (
        sam.send_command("Ada: defend", seen=step_token).json()["error"]
        == "that question has closed"
    )
    sam.run_commands("Ada: defend", seen=sam.get_state()["seen"])


def test_concurrent_manual_rolls_are_all_applied(server):
    _, *players = create_clients(server, DUEL_YAML.replace("reactions: ask", "dice: faces"))
    step_tokens = [player.get_state()["seen"] for player in players]
    with ThreadPoolExecutor(2) as pool:
        futures = [
            pool.submit(player.run_commands, face, seen=step_token)
            for player, face, step_token in zip(players, "37", step_tokens, strict=True)
        ]
    for future in futures:
        future.result()
    assert players[0].get_log_lines() == players[1].get_log_lines()
    assert re.findall(r"d20 \[(\d)\]", "".join(players[0].get_log_lines())) == ["3", "7"]


def test_other_hero_command_does_not_invalidate_token_in_shared_phase(server):
    gm, sam, kim = create_clients(server, MACCHIATO_YAML)
    gm.run_commands("declare")
    step_token = kim.get_state()["seen"]
    sam.run_commands("attack Orc")
    kim.run_commands("Bo: attack Orc", seen=step_token)
    gm.run_commands("declare")
    assert kim.send_command("Bo: attack Orc", seen=step_token).status_code == 409


def test_external_save_changes_are_pushed_to_subscribers(server):
    _, sam, _ = create_clients(server)
    table = fracas.resume(server.data_directory.find_fight_file("duel"))
    with sam.open_websocket() as websocket:
        table.do("note from elsewhere")
        websocket.wait_for_text("from elsewhere")
        table.undo()
        table.do("note something else")
        websocket.wait_for_text("something else")
        assert "from elsewhere" not in websocket.regions["log"]
        table.save_file.path.unlink()
        assert websocket.receive_message() == {"reload": True}


def test_amended_hit_is_logged_once(server):
    gm, *_ = create_clients(server, DUEL_YAML.replace("reactions: ask", "reactions: afterwards"))
    gm.run_commands("end", "end", "attack Ada rolled 6", "Ada: defend")
    table = fracas.resume(server.data_directory.find_fight_file("duel"))
    assert gm.get_log_lines() == [event.text for event in table.log()]


def test_player_keys_transfer_to_next_fight(server):
    gm, sam, _ = create_clients(server)
    (server.data_directory.encounters / "later.yaml").write_text(DUEL_YAML.replace("Duel", "Later"))
    gm.run_commands("finish heroes")
    with sam.open_websocket() as websocket:
        server.gm_client.post(
            "/api/fights", json={"encounter": "later.yaml", "after": "duel"}
        ).raise_for_status()
        assert websocket.receive_message() == {"reload": True}
    assert "Later" in sam.client.get(f"/join/{sam.key}").text
    assert sam.send_get_request("").status_code == 403


def test_gm_page_shows_encounter_note_and_other_fight_titles(server):
    earlier_fight_name = server.start_fight(DUEL_YAML.replace("title: Duel", "title: The old mill"))
    server.create_client().get(f"/join/{TableClient(server, earlier_fight_name, 'Sam').key}")
    server.start_fight(DUEL_YAML + "note: The orc will parley.")
    assert "The orc will parley." in server.gm_client.get("/fights/duel").text
    assert (
        f'"{earlier_fight_name}">The old mill<' in server.gm_client.get("/fights/duel/invite").text
    )


@pytest.mark.parametrize(
    ("url", "expected_status"), [("/api/fights/duel", 204), ("/api/library/fights/duel.fight", 200)]
)
def test_deletion_waits_for_running_command_and_closes_channel(
    server, monkeypatch, url, expected_status
):
    gm, sam, _ = create_clients(server)
    save_path = server.data_directory.find_fight_file("duel")
    command_started, command_released, original_do = Event(), Event(), fracas.Table.do

    def execute_command_after_release(*arguments):
        command_started.set()
        assert command_released.wait(timeout=30)
        return original_do(*arguments)

    monkeypatch.setattr(fracas.Table, "do", execute_command_after_release)
    with sam.open_websocket() as websocket, ThreadPoolExecutor(2) as pool:
        command_future = pool.submit(gm.run_commands, "damage Orc 5")
        assert command_started.wait(timeout=30)
        deletion_future = pool.submit(server.gm_client.delete, url)
        wait([deletion_future], timeout=0.5)
        existed_during_command = save_path.exists()
        command_released.set()
        assert existed_during_command
        assert command_future.result()["events"]
        assert deletion_future.result().status_code == expected_status
        while websocket.receive_message() != {"reload": True}:
            pass
    assert not server.server.uvicorn_server.config.app.state.channels.open_channels
    assert (gm.send_get_request("").status_code, sam.send_get_request("").status_code) == (404, 401)
    assert server.gm_client.delete(url).status_code == 404
    (trash_file,) = (server.data_directory.root / "deleted").iterdir()
    assert fracas.resume(trash_file).show()["Orc"].hp == 85


def test_gm_receives_win_probability_which_is_exact_after_fight(server, monkeypatch):
    monkeypatch.setattr("fracas.web.table.channel.FightChannel.is_win_probability_enabled", True)
    gm, *_ = create_clients(server)
    with gm.open_websocket() as websocket:
        websocket.wait_for_text("Chance to win: heroes")
    gm.run_commands("finish monsters")
    assert gm.send_get_request("/chances").json()[-1]["win"] == 0


@pytest.mark.parametrize("path", ["/api/docs", "/fights/duel"])
def test_pages_reference_no_external_resources(server, path):
    server.start_fight(DUEL_YAML)
    response = server.gm_client.get(path)
    assert "default-src 'self'" in response.headers["content-security-policy"]
    for url in re.findall(r'(?:src|href)="([^"#]+)', response.text):
        assert url.startswith("/")
    assert "/api/fights/{fight}/commands" in server.gm_client.get("/api/docs").text
