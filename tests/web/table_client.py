"""Test clients for the HTTP API and the WebSocket of a fight."""

import json

from websockets.sync.client import connect

DUEL_YAML = """
rules: nimble
title: Duel
table: {reactions: ask}
heroes:
  - {name: Ada, player: Sam, hp: 50, armor: 3, dex: 20, attacks: {name: Axe, damage: 1d6+2}}
  - {name: Bo, player: Kim, hp: 50, dex: 20, attacks: {name: Bow, damage: 1d6}}
monsters:
  - {name: Orc, hp: 90, attacks: {name: Club, damage: 1d8}}
"""
MACCHIATO_YAML = """
rules: macchiato
title: Library
heroes:
  - {name: Pell, player: Sam, hd: 2, hp: 30, str: 13, attacks: {name: Sabre, damage: d8}}
  - name: Moth
    player: Kim
    hd: 2
    hp: 30
    str: 10
    dex: 13
    attacks: [{name: Knife, damage: d4}, {name: Sling, damage: d6, range: 30}]
monsters:
  - {name: Shelver, hd: 2, hp: 50, attacks: {name: Ladder, damage: d8}}
  - {name: Lurker, hd: 1, hp: 50, attacks: {name: Fang, damage: d4}}
"""


class TableClient:
    def __init__(self, server, fight_name, player="", role="gm"):
        role = "player" if player else role
        self.key = server.app_state.key_store.get_or_create_key(
            role, "" if role == "gm" else fight_name, player
        ).secret
        self.server = server
        self.client = server.create_client(self.key)
        self.api_url = f"/api/fights/{fight_name}"

    def send_get_request(self, path, **query):
        return self.client.get(self.api_url + path, params=query)

    def get_state(self):
        return self.send_get_request("").json()

    def get_log_lines(self):
        return [event["text"] for event in self.send_get_request("/log").json()]

    def send_command(self, command, **fields):
        return self.client.post(f"{self.api_url}/commands", json={"command": command, **fields})

    def run_commands(self, *commands, **fields):
        for command in commands:
            response = self.send_command(command, **fields)
            assert response.status_code == 200, response.text
        return response.json()

    def open_websocket(self, **options):
        url = f"ws://127.0.0.1:{self.server.app_state.port}{self.api_url}/live?key={self.key}"
        return WebSocketClient(connect(url, proxy=None, **options))


class WebSocketClient:
    def __init__(self, socket):
        self.socket, self.regions, self.messages = socket.__enter__(), {}, []
        self.receive_message()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def receive_message(self):
        self.messages.append(json.loads(self.socket.recv(timeout=30)))
        self.regions |= self.messages[-1].get("regions", {})
        return self.messages[-1]

    def wait_for_text(self, text):
        while text not in "".join(self.regions.values()):
            self.receive_message()

    def send_selection(self, **selection):
        self.socket.send(json.dumps(selection))
        self.receive_message()
