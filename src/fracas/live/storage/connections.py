"""SQLite connections to save files."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from pathlib import Path, PurePath
from urllib.parse import quote

BUSY_TIMEOUT_SECONDS = 15
# Set within `reuse_connections`: the connections that are open and not in use, by path.
IDLE_CONNECTIONS: ContextVar[dict[Path, sqlite3.Connection]] = ContextVar("idle_connections")


@contextmanager
def reuse_connections() -> Iterator[None]:
    """Within the context, consecutive transactions share a connection and its parsed schema.

    Keep it short: Windows cannot move a file that is open.
    """
    idle_connections: dict[Path, sqlite3.Connection] = {}
    token = IDLE_CONNECTIONS.set(idle_connections)
    try:
        yield
    finally:
        IDLE_CONNECTIONS.reset(token)
        for connection in idle_connections.values():
            connection.close()


@contextmanager
def open_file_connection(path: Path) -> Iterator[sqlite3.Connection]:
    idle_connections = IDLE_CONNECTIONS.get(None)
    connection = idle_connections.pop(path, None) if idle_connections else None
    connection = connection or connect_database(build_database_uri(path.absolute()))
    with ExitStack() as stack:
        stack.enter_context(closing(connection))
        yield connection
        if idle_connections is not None and path not in idle_connections:
            idle_connections[path] = connection
            stack.pop_all()


def commit_concurrently(connection: sqlite3.Connection, work: Callable[[], None]) -> None:
    """Commit on another thread while `work` runs. Return only when both have finished."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as executor:
        commit = executor.submit(connection.commit)
        work()
    commit.result()


def build_database_uri(absolute_path: PurePath) -> str:
    """Return a URI with an empty authority: SQLite rejects the host in `as_uri` of a UNC path."""
    path_text = quote(os.fsencode(absolute_path.as_posix()), safe="/:")
    return f"file://{'' if path_text.startswith('/') else '/'}{path_text}?mode=rw"


def connect_database(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, timeout=BUSY_TIMEOUT_SECONDS, isolation_level=None, uri=True, check_same_thread=False
    )
