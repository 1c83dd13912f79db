"""A loopback server with the routes and reply shapes of Open5e and Nimble Nexus."""

import json
import socket
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from fracas.importers.remote import fetching

FAMILY_ID, COLLECTION_ID, ENCOUNTER_ID, PRIVATE_ID = (letter * 26 for letter in "fcep")
EEL_COUNT = 25
PARRY = {"name": "Parry", "description": "Treat attacks against you that roll 2 as a miss."}
FAMILY = {
    "type": "families",
    "id": FAMILY_ID,
    "attributes": {"name": "Eels", "abilities": [PARRY], "monsterCount": EEL_COUNT},
}


def build_nexus_monster(number, name, families):
    actions = [{"name": "Bite", "damage": {"roll": "1d6+2"}, "description": ""}]
    attributes = {"name": name, "hp": 12, "level": 1, "armor": "none", "actions": actions}
    links = [{"type": "families", "id": family["id"]} for family in families]
    return {
        "type": "monsters",
        "id": f"{number:026}",
        "attributes": attributes | {"movement": [{"speed": 6}]},
        "relationships": {"families": {"data": links}},
    }


def build_open5e_monster(name):
    bite = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) fire damage."
    stats = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
    return {
        "key": f"kiln_{name.lower().replace(' ', '-')}",
        "name": name,
        "document": {"name": "Kiln Bestiary", "key": "kiln"},
        "challenge_rating_decimal": "0.250",
        "armor_class": 12,
        "hit_points": 9,
        "ability_scores": dict.fromkeys(stats, 12),
        "speed": {"walk": 30, "unit": "feet"},
        "actions": [{"name": "Bite", "desc": bite, "action_type": "ACTION"}],
    }


NEXUS_MONSTERS = [
    *(build_nexus_monster(number, f"Crab {number}", []) for number in range(100, 190)),
    *(build_nexus_monster(number, f"Eel {number}", [FAMILY]) for number in range(EEL_COUNT)),
    *(build_nexus_monster(number, f"Gull {number}", []) for number in range(200, 300)),
]
OPEN5E_MONSTERS = [build_open5e_monster(f"Newt {number}") for number in range(120)]


def build_nexus_reply(path, query):
    resource_type, _, resource_id = path.removeprefix("/api/").partition("/")
    included = {"included": [FAMILY]} if query.get("include") == "families" else {}
    if path == "/api/monsters":
        name = query.get("search", "").lower()
        matches = [item for item in NEXUS_MONSTERS if name in item["attributes"]["name"].lower()]
        start = int(query.get("cursor", 0))
        end = start + int(query.get("limit", 100))
        links = {"links": {"next": f"{path}?{urlencode(query | {'cursor': end})}"}}
        return {"data": matches[start:end], **included, **(links if end < len(matches) else {})}
    if resource_type == "monsters":
        matches = (item for item in NEXUS_MONSTERS if item["id"] == resource_id)
        return next(({"data": item, **included} for item in matches), None)
    if resource_id == FAMILY_ID:
        return {"data": FAMILY}
    if resource_id not in (COLLECTION_ID, ENCOUNTER_ID):
        return None
    members = NEXUS_MONSTERS[89:91]
    if resource_type == "encounters":
        members = [item | {"attributes": {"name": "Summary", "hp": 12}} for item in members]
        members.append({"type": "monsters", "id": PRIVATE_ID})
    links = [{"type": "monsters", "id": item["id"]} for item in members]
    parent = {"attributes": {"name": "Weir folk"}, "relationships": {"monsters": {"data": links}}}
    return {"data": parent, "included": members if query.get("include") == "monsters" else []}


def build_open5e_reply(path, query, origin):
    if key := path.removeprefix("/v2/creatures/").rstrip("/"):
        return next((item for item in OPEN5E_MONSTERS if item["key"] == key), None)
    name = query.get("name__icontains", "").lower()
    matches = [item for item in OPEN5E_MONSTERS if name in item["name"].lower()]
    if "fields" in query:
        names = query["fields"].split(",")
        matches = [{key: item[key] for key in names if key in item} for item in matches]
    page, limit = int(query.get("page", 1)), int(query.get("limit", 50))
    next_url = f"{origin}{path}?{urlencode(query | {'page': page + 1})}"
    return {
        "count": len(matches),
        "next": next_url if page * limit < len(matches) else None,
        "results": matches[(page - 1) * limit : page * limit],
    }


class MockRequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.request_paths.append(self.path)
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        # The client closes the connection when it reaches a limit.
        with suppress(ConnectionError):
            if override := self.server.overrides_by_path.get(url.path):
                override(self)
            elif url.path.startswith("/api/"):
                self.send_json(build_nexus_reply(url.path, query))
            else:
                self.send_json(build_open5e_reply(url.path, query, self.server.url))

    def send_json(self, document):
        self.send_reply(404 if document is None else 200, json.dumps(document).encode())

    def send_reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"content-length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class MockServiceServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), MockRequestHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.request_paths = []
        # Each value takes the request handler, and writes the reply.
        self.overrides_by_path = {}
        self.stop_event = Event()

    def server_bind(self):
        # The base class would look up the host's name.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


def redirect_services(monkeypatch, api_url):
    for service_id, service in fetching.SERVICES_BY_ID.items():
        monkeypatch.setitem(fetching.SERVICES_BY_ID, service_id, type(service)(api_url))


@pytest.fixture
def mock_service(monkeypatch):
    """A server that replaces both services. Any other host fails the test before a connection."""
    foreign_hosts = []

    def guard_socket_function(function, get_host):
        def call_if_loopback(*arguments, **options):
            if (host := get_host(*arguments)) not in ("127.0.0.1", b"127.0.0.1"):
                foreign_hosts.append(host)
                raise OSError(f"a test tried to contact {host!r}")
            return function(*arguments, **options)

        return call_if_loopback

    guarded_lookup = guard_socket_function(socket.getaddrinfo, lambda host, *_: host)
    guarded_connect = guard_socket_function(socket.socket.connect, lambda _, address: address[0])
    monkeypatch.setattr(socket, "getaddrinfo", guarded_lookup)
    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    with MockServiceServer() as server:
        redirect_services(monkeypatch, server.url)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.stop_event.set()
        server.shutdown()
    assert foreign_hosts == []
