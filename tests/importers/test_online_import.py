"""Importing from Open5e and Nimble Nexus, against a loopback mock."""

import asyncio
import gzip
import json
import socket

import pytest
from click.testing import CliRunner
from mock_services import (
    COLLECTION_ID,
    EEL_COUNT,
    ENCOUNTER_ID,
    FAMILY_ID,
    PRIVATE_ID,
    mock_service,  # noqa: F401
    redirect_services,
)

import fracas
from fracas.cli.import_export import import_bestiary
from fracas.importers.remote import client, fetching

pytestmark = pytest.mark.usefixtures("mock_service")

EEL_ID = "0" * 26
EEL_ADDRESS, EEL_PATH = f"https://nimble.nexus/monsters/{EEL_ID}", f"/api/monsters/{EEL_ID}"


@pytest.fixture
def service(request):
    return request.getfixturevalue("mock_service")


def fetch_addresses(*addresses):
    return asyncio.run(fetching.fetch_addresses(addresses))


def import_nexus_address(address):
    return fracas.import_creatures(*fetch_addresses(address).sources, rules="nimble")


def get_fetch_error(*addresses):
    with pytest.raises(fracas.BadInput) as raised:
        fetch_addresses(*addresses)
    return str(raised.value)


@pytest.mark.parametrize(
    "address",
    [
        f"https://nimble.nexus/monsters/toll-eel-{EEL_ID}?tab=json#actions",
        f"https://nimble.nexus/monsters/toll-eel-{EEL_ID}/edit",
        f" HTTP://Nimble.Monster/m/{EEL_ID}/ ",
        f"https://nimble.nexus{EEL_PATH}",
    ],
)
def test_nexus_monster_address_imports_family_traits(service, address):
    [sheet] = import_nexus_address(address).sheets
    assert (sheet["name"], sheet["parry"]) == ("Eel 0", True)
    assert service.request_paths == [f"{EEL_PATH}?include=families"]


@pytest.mark.parametrize(
    "path", [f"collections/weir-{COLLECTION_ID}", f"encounters/{ENCOUNTER_ID}"]
)
def test_nexus_group_imports_complete_monsters(path):
    fetched = fetch_addresses(f"https://nimble.nexus/{path}")
    sheets = fracas.import_creatures(*fetched.sources, rules="nimble").sheets
    assert fetched.title == "Weir folk"
    assert [(sheet["name"], "parry" in sheet, len(sheet["attacks"])) for sheet in sheets] == [
        ("Crab 189", False, 1),
        ("Eel 0", True, 1),
    ]
    assert (PRIVATE_ID in "".join(fetched.remarks)) == path.startswith("encounters")


def test_nexus_family_scan_stops_at_last_member(service):
    sheets = import_nexus_address(f"https://nimble.nexus/families/eels-{FAMILY_ID}").sheets
    assert [sheet["parry"] for sheet in sheets] == [True] * EEL_COUNT
    assert len(service.request_paths) == 3


def test_nexus_list_follows_every_page(service):
    imported = import_nexus_address("https://nimble.nexus/api/monsters?search=eel&limit=10")
    assert (len(imported.sheets), len(service.request_paths)) == (EEL_COUNT, 3)
    assert imported.remarks == []


@pytest.mark.parametrize(
    ("address", "expected_path"),
    [
        ("https://open5e.com/monsters/kiln_newt-1", "/v2/creatures/kiln_newt-1/"),
        (
            "https://api.open5e.com/v2/creatures/kiln_newt-1?format=api",
            "/v2/creatures/kiln_newt-1/",
        ),
        ("https://open5e.com/monsters/newt", "/v1/monsters/newt/"),
        ("https://api.open5e.com/monsters/newt/", "/v1/monsters/newt/"),
    ],
)
def test_open5e_address_selects_api_version(service, address, expected_path):
    service.overrides_by_path[expected_path] = lambda handler: handler.send_json({"name": "Newt"})
    assert fetch_addresses(address).title == "Newt"
    assert service.request_paths == [expected_path]


def test_open5e_list_merges_pages_with_all_fields():
    fetched = fetch_addresses("https://api.open5e.com/v2/creatures/?fields=name")
    imported = fracas.import_creatures(*fetched.sources)
    assert (imported.rules, imported.remarks) == ("passes", [])
    assert [sheet["hp"] for sheet in imported.sheets] == [9] * 120


@pytest.mark.parametrize(
    ("service_id", "name", "expected_counts", "expected_description"),
    [
        ("nexus", "EEL", [20, 5], "Level 1, 12 HP"),
        ("open5e", "newt 1", [20, 11], "CR 1/4, Kiln Bestiary"),
    ],
)
def test_search_pages_have_importable_addresses(
    service_id, name, expected_counts, expected_description
):
    first_page = asyncio.run(fetching.search_service(service_id, name))
    last_page = asyncio.run(fetching.search_service(service_id, name, first_page.next_cursor))
    assert [len(first_page.matches), len(last_page.matches)] == expected_counts
    match = last_page.matches[0]
    assert (last_page.next_cursor, match.description) == ("", expected_description)
    assert fetch_addresses(match.address).title == match.name


@pytest.mark.parametrize(
    "address",
    [
        "https://example.invalid/monsters/eel",
        "https://nimble.nexus.invalid/monsters/eel",
        "https://nimble.nexus@example.invalid/monsters/eel",
        "https://nimble.nexus:8443/monsters/eel",
        "ftp://nimble.nexus/monsters/eel",
        "https://[/",
        "https://xn--/",
    ],
)
def test_other_host_is_refused_before_any_request(service, address):
    assert "fetches only from Open5e" in get_fetch_error(EEL_ADDRESS, address)
    assert service.request_paths == []


@pytest.mark.parametrize(
    "address", ["https://nimble.nexus/items/lamp", "https://open5e.com/spells/light"]
)
def test_page_without_monsters_is_refused_before_any_request(service, address):
    assert "is not a monster" in get_fetch_error(address)
    assert service.request_paths == []


@pytest.mark.parametrize("link", ["https://example.invalid/a", "//example.invalid/a", "file:///a"])
def test_redirect_and_paging_link_cannot_leave_the_service(service, link):
    service.overrides_by_path = {
        EEL_PATH: lambda handler: handler.send_reply(302, headers={"location": link}),
        "/v2/creatures/": lambda handler: handler.send_json({"results": [], "next": link}),
    }
    for address in (EEL_ADDRESS, "https://api.open5e.com/v2/creatures/"):
        assert "outside that service" in get_fetch_error(address)
    assert len(service.request_paths) == 2


@pytest.mark.parametrize("origin", ["", "http://nimble.monster"])
def test_redirect_within_service_is_followed(service, origin):
    headers = {"location": origin + EEL_PATH}
    service.overrides_by_path["/api/monsters/old"] = lambda handler: handler.send_reply(
        308, headers=headers
    )
    assert import_nexus_address("https://nimble.nexus/monsters/old").sheets[0]["parry"]


@pytest.mark.parametrize(
    ("status", "body", "headers", "expected_text"),
    [
        (404, b"", {}, "nothing public"),
        (429, b"", {}, "429 Too Many Requests; try again later"),
        (200, b"<html>Sign in</html>", {}, "not a JSON object"),
        (200, b"{", {"content-length": 9}, "cut short"),
        (200, b"{}", {"content-encoding": "gzip"}, "damaged"),
        (200, b"{}", {"content-encoding": "gzip, gzip"}, "unsupported content encoding"),
        (200, b" " * 1_000_001, {}, "limit of 1 MB"),
        (200, gzip.compress(b" " * 1_000_001), {"content-encoding": "gzip"}, "limit of 1 MB"),
        (302, b"", {"location": "/api/monsters"}, "redirected more than 5 times"),
        (200, b'{"links": {"next": "/api/monsters"}}', {}, "link in a loop"),
        (200, b'{"data": [3], "included": 4}', {}, "no public monsters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_reply_names_its_cause(service, monkeypatch, status, body, headers, expected_text):
    monkeypatch.setattr(client, "MAX_IMPORT_BYTES", 1_000_000)
    service.overrides_by_path["/api/monsters"] = lambda handler: handler.send_reply(
        status, body, headers
    )
    assert expected_text in get_fetch_error("https://nimble.nexus/api/monsters")


def test_request_count_is_limited(service, monkeypatch):
    monkeypatch.setattr(client, "MAX_REQUEST_COUNT", 4)
    assert "at most 4 requests" in get_fetch_error("https://nimble.nexus/api/monsters?limit=1")
    assert len(service.request_paths) == 4


def test_silent_server_reaches_read_timeout(service, monkeypatch):
    monkeypatch.setattr(client, "READ_TIMEOUT_SECONDS", 0.05)
    service.overrides_by_path[EEL_PATH] = lambda _: service.stop_event.wait()
    assert "sent nothing for 0.05 seconds" in get_fetch_error(EEL_ADDRESS)


def test_slow_body_reaches_total_timeout(service, monkeypatch):
    def send_bytes_slowly(handler):
        handler.send_reply(200, headers={"content-length": 10**6})
        while not service.stop_event.wait(0.01):
            handler.wfile.write(b" ")

    monkeypatch.setattr(fetching, "TOTAL_TIMEOUT_SECONDS", 0.3)
    service.overrides_by_path[EEL_PATH] = send_bytes_slowly
    assert "took more than 0.3 seconds" in get_fetch_error(EEL_ADDRESS)


def test_refused_connection_gives_offline_message(monkeypatch):
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        redirect_services(monkeypatch, f"http://127.0.0.1:{unlistening_socket.getsockname()[1]}")
        assert "Check that this computer is online" in get_fetch_error(EEL_ADDRESS)


def test_import_command_combines_address_and_standard_input(tmp_path):
    arguments = [EEL_ADDRESS, "-", "--rules", "nimble", "--out", str(tmp_path / "weir.json")]
    result = CliRunner().invoke(import_bestiary, arguments, input="Rat Lvl 1 9\nBite. 1d4.\n")
    assert result.exit_code == 0, result.exception
    sheets = json.loads((tmp_path / "weir.json").read_text())
    assert [sheet["name"] for sheet in sheets] == ["Rat", "Eel 0"]
