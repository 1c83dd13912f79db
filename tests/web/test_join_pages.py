"""Joining, leaving and reconnecting, in a phone's browser."""

import socket
from contextlib import suppress
from threading import Event, Thread

import pytest
from playwright.sync_api import expect
from web.table_client import DUEL_YAML, TableClient


class FaultInjectionProxy:
    """A loopback TCP proxy. `cut` discards all traffic, but leaves the sockets open."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.sockets = [self.listener]
        self.cut_event = Event()
        Thread(target=self.accept_connections, daemon=True).start()

    def accept_connections(self):
        with suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                upstream = socket.create_connection(("127.0.0.1", self.target_port))
                self.sockets += [client, upstream]
                for pair in ((client, upstream), (upstream, client)):
                    Thread(target=self.forward_data, args=pair, daemon=True).start()

    def forward_data(self, source, destination):
        with suppress(OSError):
            while data := source.recv(65536):
                # A stream that has lost data stays dead, as after a change of network.
                if self.cut_event.is_set():
                    return
                destination.sendall(data)
            destination.shutdown(socket.SHUT_WR)

    def close_sockets(self):
        for open_socket in self.sockets:
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
            open_socket.close()


@pytest.fixture
def proxy(server):
    cuttable_proxy = FaultInjectionProxy(server.app_state.port)
    yield cuttable_proxy
    cuttable_proxy.close_sockets()


@pytest.fixture
def invitation_url(server):
    invitation = TableClient(server, server.start_fight(DUEL_YAML), role="invitation")
    return f"{server.url}/join/{invitation.key}"


def claim_seat(page, player):
    page.tap(f'[data-seat="{player}"]')
    page.wait_for_selector("body[data-live]")


def test_player_can_release_claimed_seat(open_page, invitation_url):
    phone = open_page(invitation_url, is_phone=True)
    claim_seat(phone, "Kim")
    phone.tap("[data-leave-seat]")
    phone.get_by_role("button", name="Leave the seat").click()
    expect(phone.locator('[data-seat="Kim"]')).to_be_enabled(timeout=30_000)
    claim_seat(phone, "Sam")
    seat_url = phone.url
    phone.goto(invitation_url)
    assert phone.url == seat_url


def test_revoked_device_cannot_rejoin(server, open_page, invitation_url):
    phone = open_page(invitation_url, is_phone=True, allowed_errors=["401", "403"])
    claim_seat(phone, "Sam")
    server.gm_client.delete(f"/api/keys/{phone.url.split('/')[-1]}").raise_for_status()
    phone.wait_for_selector("text=This link is not valid")
    phone.goto(invitation_url)
    assert "revoked" in phone.inner_text("main")
    assert phone.locator("[data-seat]").count() == 0


def test_seat_in_legacy_local_storage_is_reopened(server, open_page, invitation_url):
    seat_path = f"/join/{TableClient(server, 'duel', 'Sam').key}"
    phone = open_page(invitation_url, is_phone=True)
    phone.evaluate("(url) => localStorage.setItem(location.pathname, url)", seat_path)
    phone.reload(wait_until="commit")
    phone.wait_for_url(server.url + seat_path)


def test_player_page_reconnects_when_deleted_fight_is_restored(server, open_page, invitation_url):
    phone = open_page(invitation_url, is_phone=True, allowed_errors=["401"])
    claim_seat(phone, "Sam")
    trash_name = server.gm_client.delete("/api/library/fights/duel.fight").json()["name"]
    phone.wait_for_selector("text=has been deleted")
    server.gm_client.post(f"/api/deleted/{trash_name}/restore").raise_for_status()
    phone.wait_for_selector("body.player[data-live]")


def test_network_outage_is_reported_and_page_resynchronizes(server, open_page, proxy):
    gm = TableClient(server, server.start_fight(DUEL_YAML))
    phone = open_page(f"{proxy.url}/join/{TableClient(server, 'duel', 'Sam').key}", is_phone=True)
    phone.wait_for_selector("body[data-live]")
    proxy.cut_event.set()
    gm.run_commands("damage Ada 13")
    phone.wait_for_selector("#offline")
    assert "37" not in phone.inner_text("#order")
    proxy.cut_event.clear()
    phone.wait_for_selector("#order:has-text('37')")
    assert phone.is_hidden("#offline")


def test_idle_socket_receives_heartbeats(server, open_page, monkeypatch):
    monkeypatch.setattr("fracas.web.table.websocket.HEARTBEAT_INTERVAL_SECONDS", 0.05)
    key = TableClient(server, server.start_fight(DUEL_YAML), "Sam").key
    phone = open_page("about:blank", is_phone=True)
    with phone.expect_websocket() as websocket_info:
        phone.goto(f"{server.url}/join/{key}")
    websocket_info.value.wait_for_event("framereceived", lambda frame: '"heartbeat"' in frame)
