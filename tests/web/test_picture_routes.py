"""Uploads, archives, map tiles, token pictures, pings and the ruler, through the HTTP API."""

import json
import re
from io import BytesIO
from threading import Event, Thread
from zipfile import ZIP_DEFLATED, ZIP_LZMA, ZipFile

import pytest
from picture_fixtures import (
    BLUE,
    GREEN,
    RED,
    create_solid_picture,
    create_split_image,
    decode_picture,
    encode_picture,
    has_red_pixel,
    is_color_close,
)
from web.table_client import TableClient

import fracas
from fracas.web.table import tile_cache

CAVE_PICTURE = encode_picture(create_split_image((400, 200), 200))
CAVE_YAML = """
rules: nimble
title: Cave
map: {file: ../maps/cave 8x4.png, grid: 50, walls: E1 E5, doors: E2 E3}
heroes: {name: Ada, player: Sam, hp: 9, dex: 1, at: B2, picture: ../pictures/ada.webp}
monsters:
  - {name: Rat, hp: 5, at: G2, picture: ../pictures/rat.webp}
  - {name: Bat, hp: 5, at: C4, count: 2}
"""


def upload_file(server, path, name, content):
    return server.gm_client.post(f"/api/{path}", params={"name": name}, content=content)


def start_encounter(server, file_name, **fields):
    response = server.gm_client.post("/api/fights", json={"encounter": file_name, **fields})
    return response.raise_for_status().json()["name"]


@pytest.fixture
def cave_server(server):
    upload_file(server, "maps", "cave 8x4.png", CAVE_PICTURE).raise_for_status()
    for name, color in (("ada.png", BLUE), ("rat.png", RED)):
        upload_file(server, "token-pictures", name, create_solid_picture(color)).raise_for_status()
    upload_file(server, "library/encounters", "cave.yaml", CAVE_YAML.encode()).raise_for_status()
    return server


@pytest.fixture
def clients(cave_server):
    fight_name = start_encounter(cave_server, "cave.yaml", seed=1)
    return TableClient(cave_server, fight_name), TableClient(cave_server, fight_name, "Sam")


def read_regions(client):
    with client.open_websocket() as socket:
        return socket.regions


def get_tile_path(gm, client):
    page = gm.client.get(gm.api_url.removeprefix("/api")).text
    (tile_name,) = json.loads(read_regions(client)["tiles"])
    return f"/tiles/{re.search('data-picture-id=.([0-9a-f]+)', page)[1]}/{tile_name}"


def map_names_to_picture_paths(client):
    tokens = read_regions(client)["tokens"].split("<g data-id")
    matches = (re.search(r'(?s)data-name="([^"]+)".*#picture-(\w+)', token) for token in tokens)
    return {match[1]: f"/token-pictures/{match[2]}" for match in matches if match}


def test_map_upload_is_reencoded_once_and_has_a_grid(server):
    content = encode_picture(create_split_image((400, 200), 200), "WEBP") + b"trailing data"
    results = [upload_file(server, "maps", "C:\\a\\b 8x4.PNG", content).json() for _ in range(2)]
    assert results[0] == results[1]
    assert results[0] == {
        "file": "../maps/b 8x4.jpg",
        "width": 8,
        "height": 4,
        "grid": {"square": "50", "left": "0", "top": "0"},
        "is_grid_detected": True,
        "scale": 1,
    }
    assert b"trailing data" not in (server.data_directory.maps / "b 8x4.jpg").read_bytes()


@pytest.mark.parametrize("path", ["maps", "token-pictures"])
def test_invalid_upload_stores_nothing(server, path):
    response = upload_file(server, path, "a.png", CAVE_PICTURE[:200])
    assert response.json()["error"].startswith("a.png is truncated or corrupt")
    directories = (server.data_directory.maps, server.data_directory.pictures)
    assert not any(file for directory in directories for file in directory.iterdir())


def test_player_gets_only_explored_pixels(clients):
    gm, player = clients
    whole_path, explored_path = get_tile_path(gm, gm), get_tile_path(gm, player)
    assert has_red_pixel(decode_picture(gm.send_get_request(whole_path).content))
    assert player.send_get_request(whole_path).status_code == 404
    assert gm.send_get_request(whole_path, as_player="Sam").status_code == 404
    for path in (explored_path, "/picture"):
        image = decode_picture(player.send_get_request(path).content)
        assert is_color_close(image.getpixel((100, 100)), GREEN)
        assert not has_red_pixel(image)
    gm.run_commands("door D2")
    opened_path = get_tile_path(gm, player)
    assert has_red_pixel(decode_picture(player.send_get_request(opened_path).content))
    gm.client.post(f"{gm.api_url}/undo", json={})
    assert player.send_get_request(opened_path).status_code == 404


@pytest.mark.parametrize("name", ["1-1", "0-", "0-g", "0--1", "0-" + "f" * 2001])
def test_invalid_tile_name_is_not_found(clients, name):
    gm, _ = clients
    assert gm.send_get_request(f"{get_tile_path(gm, gm).rpartition('/')[0]}/{name}").is_client_error


def test_command_does_not_wait_for_tile_encoding(clients, monkeypatch):
    gm, player = clients
    path, has_started, can_finish = get_tile_path(gm, player), Event(), Event()

    def render_blocked_tile(*_):
        has_started.set()
        can_finish.wait(30)
        return b"tile"

    monkeypatch.setattr(tile_cache, "render_tile", render_blocked_tile)
    (request_thread := Thread(target=player.send_get_request, args=[path])).start()
    assert has_started.wait(30)
    gm.run_commands("place Ada A1")
    assert request_thread.is_alive()
    can_finish.set()
    request_thread.join()


def test_token_picture_is_served_only_while_its_creature_is_seen(clients):
    gm, player = clients
    paths = map_names_to_picture_paths(gm)
    assert player.send_get_request(paths["Ada"]).headers["cache-control"].endswith("immutable")
    for command, is_seen in (("heal Ada 1", False), ("door D2", True), ("hide Rat", False)):
        gm.run_commands(command)
        assert player.send_get_request(paths["Rat"]).status_code == (200 if is_seen else 404)
        assert (paths["Rat"].rpartition("/")[2] in str(read_regions(player))) == is_seen


def test_picture_set_at_the_table_applies_to_the_kind_and_to_the_next_fight(clients):
    gm, player = clients
    url, content = f"{gm.api_url}/token-picture?name=Bat 1", create_solid_picture(GREEN)
    assert player.client.put(url, content=content).status_code == 403
    with player.open_websocket() as socket:
        gm.client.put(url, content=content).raise_for_status()
        assert socket.receive_message()["regions"]["tokens"].count("#picture-") == 3
    gm.client.delete(f"{gm.api_url}/token-picture?name=Ada").raise_for_status()
    assert list(map_names_to_picture_paths(player)) == ["Bat 1", "Bat 2"]
    gm.run_commands("finish")
    next_name = start_encounter(gm.server, "cave.yaml", after="cave")
    assert len(map_names_to_picture_paths(TableClient(gm.server, next_name))) == 4


def test_archive_round_trip_keeps_every_picture(cave_server):
    client, directory = cave_server.gm_client, cave_server.data_directory
    archive = client.get("/api/library/encounters/cave.yaml/zip").content
    files = [*directory.maps.iterdir(), *directory.pictures.iterdir()]
    expected_contents = [file.read_bytes() for file in files]
    for file in files:
        file.unlink()
    name = upload_file(cave_server, "library/encounters", "cave.zip", archive).json()["name"]
    assert [file.read_bytes() for file in files] == expected_contents
    gm = TableClient(cave_server, start_encounter(cave_server, name))
    assert list(map_names_to_picture_paths(gm)) == ["Ada", "Rat"]
    assert len(gm.get_state()["map"]["doors"]) == 1


def test_unpacked_archive_loads_outside_the_data_directory(cave_server, tmp_path):
    archive = cave_server.gm_client.get("/api/library/encounters/cave.yaml/zip").content
    ZipFile(BytesIO(archive)).extractall(tmp_path / "unpacked")
    assert fracas.start(fracas.load(tmp_path / "unpacked/cave.yaml")).svg().count("<image") == 3


def test_party_archive_has_its_heroes_pictures(cave_server):
    party = b"{rules: nimble, heroes: {name: Ada, hp: 9, picture: ../pictures/ada.webp}}"
    upload_file(cave_server, "library/parties", "crew.yaml", party)
    archive = cave_server.gm_client.get("/api/library/parties/crew.yaml/zip").content
    assert ZipFile(BytesIO(archive)).namelist() == ["pictures/ada.webp", "crew.yaml"]
    assert upload_file(cave_server, "library/parties", "crew.zip", archive).status_code == 201


def build_zip(compression=ZIP_DEFLATED, **contents_by_name):
    with ZipFile(buffer := BytesIO(), "w", compression) as archive:
        for name, content in contents_by_name.items():
            archive.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b"PK", "is not a ZIP archive"),
        (build_zip(a_txt=""), "must have one YAML or JSON file, got 0"),
        (build_zip(a_yaml=CAVE_YAML), "lacks the file '../maps/cave 8x4.png'"),
        (build_zip(a_yaml="{rules: nimble, map: a.png}", a_png="x"), "a.png is not a PNG"),
        (build_zip(a_yaml=" " * 2000), "unpacks to 2,000 bytes"),
        (build_zip(ZIP_LZMA, a_yaml=CAVE_YAML), "a.zip has an unsupported compression method"),
    ],
    ids=range(6),
)
def test_invalid_archive_is_refused(server, monkeypatch, content, expected_message):
    monkeypatch.setattr("fracas.web.library.archives.MAX_UNPACKED_BYTES", 1000)
    response = upload_file(server, "library/encounters", "a.zip", content)
    assert expected_message in response.json()["error"]


def test_ping_reaches_every_page_and_adds_no_step(clients):
    gm, player = clients
    screen, url = TableClient(gm.server, "cave", role="screen"), f"{gm.api_url}/pings"
    expected_log = gm.get_log_lines()
    with gm.open_websocket() as gm_socket, screen.open_websocket() as screen_socket:
        player.client.post(url, json={"square": "h4"}).raise_for_status()
        for socket in (gm_socket, screen_socket):
            ping = json.loads(socket.receive_message()["regions"]["ping"])
            assert ping == {"x": 7, "y": 3, "sender": "Sam", "is_gm": False}
    assert gm.get_log_lines() == expected_log
    assert screen.client.post(url, json={"square": "A1"}).status_code == 403
    assert "off the map" in player.client.post(url, json={"square": "I1"}).json()["error"]


def test_ruler_does_not_depend_on_walls_or_fog(clients):
    responses = [client.send_get_request("/distance", start="A4", end="H4") for client in clients]
    assert [response.json() for response in responses] == [
        {"range": "7 spaces", "move": "7 spaces"}
    ] * 2
