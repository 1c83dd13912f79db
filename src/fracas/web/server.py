"""The web server, and its lock on the data directory."""

import asyncio
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from fracas.errors import Refusal
from fracas.web.access_keys import AccessKeyStore
from fracas.web.app import create_app
from fracas.web.app_state import AppState
from fracas.web.listener import DEFAULT_PORTS, RebindableServer, create_listening_socket
from fracas.web.public_url import format_public_host, parse_public_url, parse_trusted_proxies

PORT_FILE_NAME = "serving.port"


class AlreadyServingError(Refusal):
    """Another server holds the lock on `data_directory`."""

    def __init__(self, data_directory: Path) -> None:
        reason = "Fracas is already serving it; use that one, or stop it"
        super().__init__(f"cannot use {data_directory}: {reason}")
        self.data_directory = data_directory

    def find_gm_link(self) -> str | None:
        """Return the GM's link to the other server, or None if it has not stored its port."""
        try:
            port = int((self.data_directory / PORT_FILE_NAME).read_bytes())
        except (OSError, ValueError):
            return None
        key_store = AccessKeyStore(self.data_directory / "keys.json")
        return format_local_url(port) + format_gm_path(key_store)


def format_local_url(port: int) -> str:
    return f"http://127.0.0.1:{port}"


def format_gm_path(key_store: AccessKeyStore) -> str:
    return f"/?key={key_store.get_or_create_key('gm').secret}"


def lock_data_directory(data_directory: Path) -> sqlite3.Connection:
    """Take an exclusive lock, since a second server would not see keys that the first one revokes.

    An SQLite lock is portable, and is released when its process exits.
    """
    try:
        lock = sqlite3.connect(data_directory / "serving.lock", timeout=0, check_same_thread=False)
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise AlreadyServingError(data_directory) from None
        raise Refusal(f"cannot use {data_directory}: {error}") from None
    return lock


class WebServer:
    """Listens from construction, so `gm_link` can be opened before `serve_requests` runs."""

    def __init__(
        self,
        data_directory: Path,
        port: int | None,
        is_shared: bool = False,
        public_url: str | None = None,
        trusted_proxies: Sequence[str] = (),
    ) -> None:
        parsed_url = None if public_url is None else parse_public_url(public_url)
        proxy_networks = parse_trusted_proxies(trusted_proxies, parsed_url)
        if parsed_url and port is None:
            # The proxy forwards to one port, so do not move to the next free one.
            port = DEFAULT_PORTS[0]
        self.listener = create_listening_socket(port, is_shared)
        port = self.listener.getsockname()[1]
        self.app_state = AppState(data_directory, port, is_shared, parsed_url)
        self.directory_lock = lock_data_directory(self.app_state.data_directory.root)
        self.app_state.key_store.bind_unbound_keys()
        self.url = format_local_url(port)
        gm_path = format_gm_path(self.app_state.key_store)
        # Only a second start reads the file, so a full disk must not prevent serving.
        with suppress(OSError):
            (self.app_state.data_directory.root / PORT_FILE_NAME).write_text(str(port))
        self.gm_link = self.url + gm_path
        self.public_gm_link = parsed_url and f"https://{format_public_host(parsed_url)}{gm_path}"
        self.app = create_app(self.app_state)
        self.app.state.server_controller = self
        self.sharing_lock = asyncio.Lock()
        config = uvicorn.Config(
            self.app,
            # An access log would contain the keys.
            log_level="warning",
            ws="websockets-sansio",
            ws_max_size=2000,
            ws_per_message_deflate=False,
            proxy_headers=bool(proxy_networks),
            forwarded_allow_ips=proxy_networks,
            server_header=False,
            # Exceeds the idle timeout of clients, so a connection is not closed during reuse.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        self.uvicorn_server = RebindableServer(config)
        self.app_state.is_stopping = lambda: self.uvicorn_server.should_exit

    def serve_requests(self) -> None:
        with closing(self.directory_lock), suppress(KeyboardInterrupt):
            self.uvicorn_server.run([self.listener])

    async def set_sharing(self, is_shared: bool) -> None:
        """Start or stop accepting other devices, on the same port."""
        async with self.sharing_lock:
            if is_shared != self.app_state.is_shared:
                await self.uvicorn_server.rebind_listener(self.app_state.port, is_shared)
                self.app_state.is_shared = is_shared

    def request_shutdown(self) -> None:
        self.uvicorn_server.should_exit = True
