"""Open fights whose files are moved, replaced or deleted, and their bestiaries and map images."""

import base64
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from helpers import REPOSITORY_ROOT
from web.table_client import DUEL_YAML, TableClient

import fracas
from fracas.live.storage.bestiary_paths import locate_bestiary_files
from fracas.live.storage.connections import build_database_uri
from fracas.web.library import files

RELEASED_DATA_DIRECTORY = REPOSITORY_ROOT / "tests/data/released-data-directory"
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def add_creature_and_get_hp(client, name):
    client.run_commands(f"add {name}")
    combatants = client.get_state()["view"]["combatants"]
    return next(combatant["hp"] for combatant in combatants if combatant["name"] == name)


@pytest.mark.parametrize("transfer_directory", [shutil.copytree, shutil.move])
def test_add_uses_bestiary_of_relocated_data_directory(server, tmp_path, transfer_directory):
    root = server.data_directory.root
    (root / "bestiaries/wolves.yaml").write_text("- {name: Marsh wolf, hp: 17}")
    (root / "encounters/duel.yaml").write_text(DUEL_YAML + "bestiary: ../bestiaries/wolves.yaml")
    server.gm_client.post("/api/fights", json={"encounter": "duel.yaml"}).raise_for_status()
    server.stop_server()
    transfer_directory(root, new_root := tmp_path / "new root")
    server.__init__(new_root)
    (new_root / "bestiaries/wolves.yaml").write_text("- {name: Marsh wolf, hp: 18}")
    assert add_creature_and_get_hp(TableClient(server, "duel"), "Marsh wolf") == 18
    (new_root / "bestiaries/wolves.yaml").unlink()
    server.restart_server()
    TableClient(server, "duel").run_commands("add Newt hp 3")


def test_add_finds_bestiaries_of_moved_legacy_fight(server, tmp_path):
    server.stop_server()
    server.__init__(root := shutil.copytree(RELEASED_DATA_DIRECTORY, tmp_path / "released"))
    gm = TableClient(server, "mill")
    assert (add_creature_and_get_hp(gm, "Marsh wolf"), add_creature_and_get_hp(gm, "Bog toad")) == (
        17,
        13,
    )
    table = fracas.resume(root / "fights/bridge.fight")
    table.do("add Marsh wolf")
    assert table.show()["Marsh wolf"].hp == 17


def test_add_finds_bestiary_imported_during_fight(server):
    gm = TableClient(server, server.start_fight(DUEL_YAML))
    assert gm.send_command("add Bog toad").status_code == 400
    upload = {"name": "swamp.csv", "content": base64.b64encode(b"name,hp\nBog toad,13").decode()}
    body = {"rules": "nimble", "files": [upload]}
    server.gm_client.post("/api/import", json=body).raise_for_status()
    other_game_file = server.data_directory.bestiaries / "swamp.passes.yaml"
    other_game_file.write_text("- {name: Bog toad, hp: 99}")
    assert add_creature_and_get_hp(gm, "Bog toad") == 13


def test_fight_moved_without_its_bestiary_uses_original_path(tmp_path):
    (tmp_path / "wolves.yaml").write_text("- {name: Marsh wolf, hp: 17}")
    (tmp_path / "duel.yaml").write_text(DUEL_YAML + "bestiary: wolves.yaml")
    fracas.start(fracas.load(tmp_path / "duel.yaml"), tmp_path / "duel.fight")
    (tmp_path / "archive").mkdir()
    table = fracas.resume(shutil.move(tmp_path / "duel.fight", tmp_path / "archive"))
    table.do("add Marsh wolf")
    assert table.show()["Marsh wolf"].hp == 17


@pytest.mark.parametrize(
    ("stored_path", "original_directory"),
    [
        (r"C:\Users\Ann\fracas\encounters\..\bestiaries\wolves.yaml", ""),
        (r"\\nas\games\fracas\bestiaries\wolves.yaml", r"\\nas\games\fracas\fights"),
        ("/home/parties/fracas/bestiaries/wolves.yaml", ""),
    ],
)
def test_bestiary_path_from_another_system_is_relocated(tmp_path, stored_path, original_directory):
    (tmp_path / "bestiaries").mkdir()
    (expected_file := tmp_path / "bestiaries/wolves.yaml").touch()
    assert locate_bestiary_files(
        [stored_path], original_directory, tmp_path / "fights", "nimble"
    ) == [expected_file]


@pytest.mark.parametrize(
    ("commands", "copy_commands", "expected_text"),
    [
        (["damage Orc 5"], ["damage Orc 7"], "83"),
        (["note one", "damage Orc 5"], ["note other", "damage Orc 5"], "other"),
        (["note one"], ["note other", "damage Orc 5"], "other"),
    ],
)
def test_pages_show_diverged_copy_that_replaces_open_fight(
    server, tmp_path, commands, copy_commands, expected_text
):
    gm = TableClient(server, server.start_fight(DUEL_YAML))
    save_path = server.data_directory.find_fight_file("duel")
    copy = fracas.resume(copy_path := shutil.copy(save_path, tmp_path))
    for command in copy_commands:
        copy.do(command)
    expected_log, expected_hp = [event.text for event in copy.log()], copy.show()["Orc"].hp
    gm.run_commands(*commands)
    step_token = gm.get_state()["seen"]
    with gm.open_websocket() as websocket:
        modified_time = save_path.stat().st_mtime_ns
        os.utime(copy_path, ns=(modified_time, modified_time))
        Path(copy_path).replace(save_path)
        assert expected_text in websocket.receive_message()["regions"]["log"]
    assert gm.get_log_lines() == expected_log
    assert gm.get_state()["view"]["combatants"][-1]["hp"] == expected_hp
    if len(commands) == 1:
        assert gm.client.post(f"{gm.api_url}/undo", json={"seen": step_token}).status_code == 409


def start_fight_with_image(server, image):
    map_data = {
        "resolution": {"map_size": {"x": 4, "y": 4}, "pixels_per_grid": 10},
        "image": base64.b64encode(image).decode(),
    }
    (server.data_directory.maps / "cave.uvtt").write_text(json.dumps(map_data))
    (encounter_file := server.data_directory.encounters / "cave.yaml").write_text(
        "{rules: nimble, title: Cave, map: {file: ../maps/cave.uvtt},"
        " heroes: {name: Ada, at: A1}, monsters: {name: Orc, at: C3}}"
    )
    return server.data_directory.start_fight(fracas.load(encounter_file), 1)


def test_map_image_is_cached_privately_and_never_across_fights(server):
    player = TableClient(server, start_fight_with_image(server, PNG_SIGNATURE + b"one"), "Ada")
    url, response = "/api/fights/cave/picture", player.send_get_request("/picture")
    assert response.headers["cache-control"] == "private, no-cache"
    headers = {"if-none-match": response.headers["etag"]}
    cached_response = player.client.get(url, headers=headers)
    assert (cached_response.status_code, cached_response.content) == (304, b"")
    assert cached_response.headers["cache-control"] == "private, no-cache"
    server.gm_client.delete("/api/fights/cave")
    assert start_fight_with_image(server, PNG_SIGNATURE + b"two") == "cave"
    assert player.client.get(url, headers=headers).status_code == 401
    assert server.gm_client.get(url, headers=headers).content.endswith(b"two")


@pytest.mark.parametrize(
    ("path", "expected_uri"),
    [
        (PureWindowsPath(r"\\nas\my games\a.fight"), "file:////nas/my%20games/a.fight?mode=rw"),
        (PureWindowsPath(r"C:\Brín\a#1.fight"), "file:///C:/Br%C3%ADn/a%231.fight?mode=rw"),
        (PurePosixPath("/a?b/100%.fight"), "file:///a%3Fb/100%25.fight?mode=rw"),
    ],
)
def test_database_uri_has_empty_authority(path, expected_uri):
    assert build_database_uri(path) == expected_uri


@pytest.mark.skipif(os.name == "nt", reason="relies on POSIX resolving '//tmp' as '/tmp'")
def test_sqlite_accepts_uri_of_unc_path(tmp_path):
    fracas.start(fracas.loads(DUEL_YAML), save_path := tmp_path / "why? 100%.fight")
    unc_path = PureWindowsPath(f"/{save_path}")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(f"file:{unc_path.as_posix()}", uri=True)
    with closing(sqlite3.connect(build_database_uri(unc_path), uri=True)) as connection:
        assert connection.execute("SELECT head FROM fight").fetchone() == (0,)


def test_deletion_retries_after_windows_sharing_violation(server, monkeypatch):
    gm = TableClient(server, server.start_fight(DUEL_YAML))
    sharing_violation = PermissionError(13, "The file is being used by another process")
    sharing_violation.winerror = 32
    pending_errors, move_to_trash = [sharing_violation] * 3, files.move_to_trash

    def move_file_unless_open(*arguments):
        if pending_errors:
            raise pending_errors.pop()
        return move_to_trash(*arguments)

    monkeypatch.setattr(files, "move_to_trash", move_file_unless_open)
    with gm.open_websocket() as websocket:
        assert gm.client.delete(gm.api_url).status_code == 204
        assert websocket.receive_message() == {"reload": True}
    assert (pending_errors, gm.send_get_request("").status_code) == ([], 404)
