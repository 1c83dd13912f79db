"""Links follow their fight and their seat, and never open another."""

import json
import shutil

import pytest
from helpers import REPOSITORY_ROOT
from web.table_client import TableClient

import fracas

# Written by version 0.1.0 at another path. It represents users' files: never regenerate it.
RELEASED_DATA_DIRECTORY = REPOSITORY_ROOT / "tests/data/released-data-directory"
RELEASED_KEYS = json.loads((RELEASED_DATA_DIRECTORY / "keys.json").read_bytes())
AMBUSH_YAML = """
rules: nimble
title: Ambush
heroes:
  - {name: Al, hp: 50, armor: 3, dex: 20, attacks: {name: Axe, damage: 1d6}}
  - {name: Alice, hp: 40, armor: 3, dex: 20, attacks: {name: Bow, damage: 1d6}}
  - {name: Cy, player: Sam, hp: 30, dex: 20, attacks: {name: Bow, damage: 1d6}}
monsters:
  - {name: Orc, hp: 90, attacks: {name: Club, damage: 1d8}}
"""


def get_links_by_player_or_role(server, fight_name="ambush"):
    response = server.gm_client.get(f"/api/fights/{fight_name}/links").raise_for_status()
    return {link["player"] or link["role"]: link for link in response.json()}


def request_seat(device, invitation_key, player):
    return device.post(f"/join/{invitation_key}/seat", params={"player": player})


def claim_seat(server, player, fight_name="ambush", device=None):
    """Take the seat `player` at the invitation, and return its key."""
    invitation_key = get_links_by_player_or_role(server, fight_name)["invitation"]["key"]
    response = request_seat(device or server.create_client(), invitation_key, player)
    return response.raise_for_status().json()["url"].split("/")[-1]


def get_linked_fight_name_or_status(server, key):
    """Return the name of the fight that `key` opens, or the status code of the refusal."""
    response = server.create_client().get(f"/join/{key}")
    if response.status_code != 200:
        return response.status_code
    return response.text.partition('data-fight="')[2].partition('"')[0]


def list_controlled_names(server, key, fight_name="ambush"):
    client, api_url = server.create_client(key), f"/api/fights/{fight_name}"
    combatants = client.get(api_url).raise_for_status().json()["view"]["combatants"]
    return [
        combatant["name"]
        for combatant in combatants
        if client.get(f"{api_url}/options", params={"name": combatant["name"]}).is_success
    ]


def delete_fight(server, fight_name="ambush"):
    return server.gm_client.delete(f"/api/library/fights/{fight_name}.fight").json()["name"]


def restore_fight(server, trash_name):
    response = server.gm_client.post(f"/api/deleted/{trash_name}/restore")
    return response.json()["name"].removesuffix(".fight")


def start_next_fight(server, encounter_yaml, previous_name="ambush"):
    (server.data_directory.encounters / "next.yaml").write_text(
        encounter_yaml.replace("Ambush", "Next")
    )
    TableClient(server, previous_name).run_commands("finish heroes")
    body = {"encounter": "next.yaml", "after": previous_name}
    return server.gm_client.post("/api/fights", json=body).raise_for_status().json()["name"]


def switch_data_directory(server, root):
    server.stop_server()
    server.__init__(root)


@pytest.fixture
def gm(server):
    return TableClient(server, server.start_fight(AMBUSH_YAML))


@pytest.fixture
def released_root(tmp_path):
    return shutil.copytree(RELEASED_DATA_DIRECTORY, tmp_path / "released")


def get_legacy_key(fight_name, player):
    (key,) = (key for key in RELEASED_KEYS if (key["fight"], key["player"]) == (fight_name, player))
    return key["secret"]


def test_links_are_reactivated_when_deleted_fight_is_restored(server, gm):
    key = claim_seat(server, "Al")
    trash_name = delete_fight(server)
    assert get_linked_fight_name_or_status(server, key) == 401
    server.restart_server()
    assert (
        restore_fight(server, trash_name)
        == get_linked_fight_name_or_status(server, key)
        == "ambush"
    )
    assert list_controlled_names(server, key) == ["Al"]


def test_links_resolve_to_fight_restored_under_another_name(server, gm):
    key = claim_seat(server, "Al")
    server.gm_client.post("/api/library/fights/ambush.fight/copy").raise_for_status()
    trash_name = delete_fight(server)
    assert server.start_fight(AMBUSH_YAML) == "ambush"
    new_key = claim_seat(server, "Al")
    assert get_linked_fight_name_or_status(server, key) == 401
    restored_name = restore_fight(server, trash_name)
    assert get_links_by_player_or_role(server, restored_name)["Al"]["key"] == key
    assert get_linked_fight_name_or_status(server, key) == restored_name != "ambush"
    assert get_linked_fight_name_or_status(server, new_key) == "ambush"


def test_old_link_does_not_open_new_fight_with_same_name_and_seed(server, gm, tmp_path):
    key, old_player = claim_seat(server, "Al"), TableClient(server, "ambush", "Al")
    with old_player.open_websocket() as websocket:
        save_path = server.data_directory.find_fight_file("ambush")
        shutil.copy(save_path, tmp_path / "away.fight")
        fracas.start(fracas.loads(AMBUSH_YAML), tmp_path / "new.fight", 1)
        (tmp_path / "new.fight").replace(save_path)
        assert websocket.receive_message() == {"reload": True}
    assert (
        get_linked_fight_name_or_status(server, key)
        == old_player.send_command("end").status_code
        == 401
    )
    assert claim_seat(server, "Al") != key
    shutil.move(tmp_path / "away.fight", save_path.with_stem("old ambush"))
    assert get_linked_fight_name_or_status(server, key) == "old ambush"


def test_link_does_not_open_manual_copy_of_its_fight(server, gm):
    key, save_path = claim_seat(server, "Al"), server.data_directory.find_fight_file("ambush")
    shutil.copy(save_path, save_path.with_stem("backup"))
    assert get_links_by_player_or_role(server, "backup")["Al"]["key"] != key
    assert server.create_client(key).get("/api/fights/backup").status_code == 403
    delete_fight(server)
    assert get_linked_fight_name_or_status(server, key) == 401


def test_links_remain_valid_after_title_change_and_data_directory_move(server, gm, tmp_path):
    key = claim_seat(server, "Al")
    server.gm_client.post("/api/library/fights/ambush.fight/rename", json={"title": "Cellar"})
    switch_data_directory(server, shutil.copytree(server.data_directory.root, tmp_path / "copy"))
    assert list_controlled_names(server, key) == ["Al"]


def test_legacy_links_resolve_to_their_fights_before_and_after_changes(server, released_root):
    switch_data_directory(server, released_root)
    assert server.gm_link.endswith(RELEASED_KEYS[0]["secret"])
    for key in RELEASED_KEYS[1:]:
        expected_name = "" if key["role"] == "invitation" else key["fight"]
        assert get_linked_fight_name_or_status(server, key["secret"]) == expected_name
    assert list_controlled_names(server, get_legacy_key("mill", "Sam"), "mill") == ["Ada"]
    assert list_controlled_names(server, get_legacy_key("bridge", "Bo"), "bridge") == ["Bruno"]
    key = get_legacy_key("mill", "Bo")
    TableClient(server, "mill").run_commands("rename Bo to Bea")
    server.gm_client.post("/api/library/fights/mill.fight/rename", json={"title": "Cellar"})
    trash_name = delete_fight(server, "mill")
    assert server.start_fight(AMBUSH_YAML.replace("Ambush", "Mill")) == "mill"
    assert get_linked_fight_name_or_status(server, key) == 401
    assert list_controlled_names(server, key, restore_fight(server, trash_name)) == ["Bea"]


def test_legacy_link_to_missing_file_does_not_open_new_fight(server, released_root, tmp_path):
    save_path, key = released_root / "fights/mill.fight", get_legacy_key("mill", "Sam")
    save_path.rename(tmp_path / "away.fight")
    switch_data_directory(server, released_root)
    assert server.start_fight(AMBUSH_YAML.replace("Ambush", "Mill")) == "mill"
    server.restart_server()
    assert get_linked_fight_name_or_status(server, key) == 401
    (tmp_path / "away.fight").replace(save_path)
    assert list_controlled_names(server, key, "mill") == ["Ada"]


def test_seat_controls_renamed_hero_across_undo_and_other_processes(server, gm):
    key = claim_seat(server, "Al")
    with TableClient(server, "ambush", "Al").open_websocket() as websocket:
        gm.run_commands("rename Al to Bert")
        websocket.wait_for_text("Bert")
        assert "run nobody" not in websocket.regions["turn"]
    assert list_controlled_names(server, key) == ["Bert"]
    assert get_links_by_player_or_role(server)["Bert"]["key"] == key
    assert "Al" not in get_links_by_player_or_role(server)
    table = fracas.resume(server.data_directory.find_fight_file("ambush"))
    table.undo()
    table.do("rename Alice to Bert")
    assert list_controlled_names(server, key) == ["Al"]
    table.do("rename Al to Dirk")
    assert list_controlled_names(server, key) == ["Dirk"]
    assert list_controlled_names(server, key, start_next_fight(server, AMBUSH_YAML)) == ["Al"]


def test_seat_controls_hero_renamed_in_party_between_fights(server):
    server.start_fight(AMBUSH_YAML.replace("name: Al,", "id: al, name: Al,"))
    key = claim_seat(server, "Al")
    next_name = start_next_fight(server, AMBUSH_YAML.replace("name: Al,", "id: al, name: Bert,"))
    assert list_controlled_names(server, key, next_name) == ["Bert"]


def test_seat_does_not_gain_fighters_of_another_player(server, gm):
    key = claim_seat(server, "Al")
    gm.run_commands("rename Al to Sam")
    assert "Cy" not in list_controlled_names(server, key)
    gm.run_commands("rename Sam to Bert")
    assert list_controlled_names(server, key) == ["Bert"]


def test_undone_rename_restores_shared_seat_of_hero_and_assigned_fighter(server, gm):
    gm.run_commands("add Hound hp 5 player Al")
    key = claim_seat(server, "Al")
    gm.run_commands("rename Al to Bert")
    assert "Bert" in list_controlled_names(server, key)
    gm.client.post(f"{gm.api_url}/undo", json={}).raise_for_status()
    assert sorted(list_controlled_names(server, key)) == ["Al", "Hound"]


def test_seat_does_not_transfer_to_hero_added_after_undo(server, gm):
    gm.run_commands("add hero Kit hp 5")
    key = claim_seat(server, "Kit")
    gm.client.post(f"{gm.api_url}/undo", json={}).raise_for_status()
    gm.run_commands("add hero Spy hp 5")
    assert list_controlled_names(server, key) == []


def test_transfer_keeps_links_of_players_who_already_joined(server, gm):
    old_keys = [claim_seat(server, player) for player in ("Al", "Sam", "")]
    old_invitation = get_links_by_player_or_role(server)["invitation"]["key"]
    server.start_fight(AMBUSH_YAML.replace("Ambush", "Later"))
    new_keys = [claim_seat(server, player, "later") for player in ("Al", "Alice", "")]
    new_invitation = get_links_by_player_or_role(server, "later")["invitation"]["key"]
    assert 'data-bring="ambush"' in server.gm_client.get("/fights/later/invite").text
    server.gm_client.post("/api/fights/later/links", json={"fight": "ambush"}).raise_for_status()
    assert {get_linked_fight_name_or_status(server, key) for key in old_keys + new_keys} == {
        "later"
    }
    for invitation in (old_invitation, new_invitation):
        assert "taken" in request_seat(server.create_client(), invitation, "Sam").json()["error"]
    links = server.gm_client.get("/api/fights/later/links").json()
    assert [link["player"] for link in links] == ["", "", "Al", "Alice", "Sam"]
    assert links[0]["key"] == new_invitation
    server.gm_client.delete(f"/api/keys/{links[2]['key']}")
    assert [get_linked_fight_name_or_status(server, keys[0]) for keys in (old_keys, new_keys)] == [
        401,
        401,
    ]


def test_player_of_removed_or_absent_hero_transfers_to_next_fight(server, gm):
    keys = [claim_seat(server, player) for player in ("Al", "Sam")]
    gm.run_commands("remove Al")
    next_name = start_next_fight(server, AMBUSH_YAML.replace("Cy, player: Sam", "Di"))
    assert [get_linked_fight_name_or_status(server, key) for key in keys] == [next_name, next_name]
    assert list_controlled_names(server, keys[1], next_name) == []


@pytest.mark.parametrize("player", ["Al", ""])
def test_revoked_device_is_refused_at_invitation(server, gm, player):
    device = server.create_client()
    key = claim_seat(server, player, device=device)
    server.gm_client.delete(f"/api/keys/{key}").raise_for_status()
    next_name = start_next_fight(server, AMBUSH_YAML)
    invitation = get_links_by_player_or_role(server, next_name)["invitation"]["key"]
    assert "revoked" in device.get(f"/join/{invitation}").json()["error"]
    for seat in ("Al", "Alice", ""):
        assert "revoked" in request_seat(device, invitation, seat).json()["error"]
    assert request_seat(server.create_client(), invitation, "Alice").is_success


def test_revoked_seat_opens_only_with_its_new_link(server, gm):
    device = server.create_client()
    server.gm_client.delete(f"/api/keys/{claim_seat(server, 'Al', device=device)}")
    links = get_links_by_player_or_role(server)
    invitation = links["invitation"]["key"]
    assert "taken" in request_seat(server.create_client(), invitation, "Al").json()["error"]
    assert device.get(f"/join/{links['Al']['key']}").is_success
    assert device.get(f"/join/{invitation}").headers["location"] == f"/join/{links['Al']['key']}"


def test_vacated_seat_is_available_and_discloses_no_new_invitation(server, gm):
    device, invitation = (
        server.create_client(),
        get_links_by_player_or_role(server)["invitation"]["key"],
    )
    assert device.post(f"/join/{invitation}/leave").status_code == 403
    key = claim_seat(server, "Al", device=device)
    server.gm_client.delete(f"/api/keys/{invitation}")
    assert device.post(f"/join/{key}/leave").json() == {"url": f"/join/{invitation}"}
    assert (
        get_linked_fight_name_or_status(server, key)
        == get_linked_fight_name_or_status(server, invitation)
        == 401
    )
    assert list_controlled_names(server, claim_seat(server, "Al")) == ["Al"]


def list_prompted_names_after_hit(table, target_name):
    """Hit `target_name` as the GM, undo that, and return whom the table waited for."""
    table.do("jump Orc")
    table.do(f"Orc: attack {target_name} rolled 6")
    asked_names = [question.who for question in table.show().questions]
    table.undo()
    table.undo()
    return asked_names


def test_table_waits_for_defend_of_seated_player_only(server, gm):
    table = fracas.resume(server.data_directory.find_fight_file("ambush"))
    gm.run_commands("order all interpose never")
    assert list_prompted_names_after_hit(table, "Al") == []
    key = claim_seat(server, "Al")
    assert (
        list_prompted_names_after_hit(table, "Al"),
        list_prompted_names_after_hit(table, "Alice"),
    ) == (["Al"], [])
    next_name = start_next_fight(server, AMBUSH_YAML)
    table = fracas.resume(server.data_directory.find_fight_file(next_name))
    assert list_prompted_names_after_hit(table, "Al") == ["Al"]
    server.create_client().post(f"/join/{key}/leave").raise_for_status()
    assert list_prompted_names_after_hit(table, "Al") == []


def test_pending_question_persists_after_seat_change(server, gm):
    key = claim_seat(server, "Al")
    gm.run_commands("order all interpose never", "jump Orc", "Orc: attack Al rolled 6")
    assert [question["who"] for question in gm.get_state()["view"]["questions"]] == ["Al"]
    server.gm_client.delete(f"/api/keys/{key}")
    gm.run_commands("Al: defend")
    table = fracas.resume(server.data_directory.find_fight_file("ambush"))
    assert table.show()["Al"].hp == 47
    assert not any("starts again" in text for text in gm.get_log_lines())
