"""The SQLite save file of a live fight. Each step is committed atomically."""

import json
import os
import secrets
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from fracas.atomic_write import write_file_atomically
from fracas.encounters.bestiary import SHEET_FILE_SUFFIXES
from fracas.errors import BadInput, Refusal
from fracas.live.storage.bestiary_paths import locate_bestiary_files
from fracas.live.storage.connections import (
    commit_concurrently,
    connect_database,
    open_file_connection,
)
from fracas.live.storage.records import NO_STEP, EventRecord, Step
from fracas.pictures.fight_pictures import FightPictures
from fracas.pictures.formats import detect_image_format
from fracas.sheets.fields import parse_free_text

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Frcs", "big")
SAVE_FILE_SUFFIX = ".fight"
# Every BLOB except a picture comes from `compress_json`, so it has a zlib checksum.
SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    # `head` is the current step. Later steps were undone and can be redone. Only the file name of
    # house rules is stored, so that opening a save never runs code.
    """CREATE TABLE fight (
        seed TEXT NOT NULL, opening BLOB NOT NULL, head INTEGER NOT NULL DEFAULT 0,
        posts INTEGER NOT NULL DEFAULT 0, sending TEXT NOT NULL DEFAULT '')""",
    # A separate table, so that only map rendering reads the image.
    "CREATE TABLE picture (content BLOB NOT NULL)",
    # `serial` is never reused, so it distinguishes a step from its replacement after an undo.
    """CREATE TABLE steps (
        serial INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER NOT NULL UNIQUE,
        command TEXT NOT NULL, amends INTEGER NOT NULL, events BLOB NOT NULL,
        rest BLOB NOT NULL)""",
    "CREATE TABLE posted (serial INTEGER PRIMARY KEY, post INTEGER NOT NULL, events BLOB NOT NULL)",
    # The ids of completed requests, which make a retried request idempotent.
    "CREATE TABLE receipts (request TEXT PRIMARY KEY) WITHOUT ROWID",
)
# Optional JSON values that are independent of the step. The first write creates the table.
PROPERTIES_SCHEMA = "CREATE TABLE IF NOT EXISTS properties (name TEXT PRIMARY KEY, value BLOB)"
# The first write creates this table too. Empty content means that a picture was removed.
TOKENS_SCHEMA = """CREATE TABLE IF NOT EXISTS token_pictures (
    key TEXT PRIMARY KEY, digest TEXT NOT NULL, content BLOB NOT NULL)"""
# The prefix of the id of a fight that has no stored id.
DERIVED_ID_PREFIX = "derived-"
# Keyed by the prefix of `sqlite_errorname`.
SQLITE_ERROR_MESSAGES = {
    "SQLITE_BUSY": "it is busy with another command, so try again",
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR": "the disk is full, or failing",
    "SQLITE_READONLY": "it or its directory is read-only",
    "SQLITE_CANTOPEN": "it is missing, or it or its directory is inaccessible or read-only",
}


class FightMetadata(NamedTuple):
    """The data that a fight started with. The field order is part of the save format."""

    encounter: Mapping[str, Any]
    house_rules: str
    seed: int
    bestiary_files: list[str]
    # The rosters as written, if the game's library expanded them in `encounter`.
    source_rosters: Mapping[str, Any] | None = None


def is_save_file(path: str | Path) -> bool:
    """Return whether `path` has an SQLite header or, as that may be corrupt, the save suffix."""
    with suppress(OSError), Path(path).open("rb") as file:
        return file.read(16) == b"SQLite format 3\0" or Path(path).suffix == SAVE_FILE_SUFFIX
    return False


def compress_json(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 1)


def decompress_json(record: bytes) -> Any:
    try:
        return json.loads(zlib.decompress(record))
    except (zlib.error, TypeError, ValueError):
        raise sqlite3.DatabaseError("a record is not valid compressed JSON") from None


def hash_row(row: Iterable[object]) -> str:
    digests = (
        sha256(value if isinstance(value, bytes) else repr(value).encode()).digest()
        for value in row
    )
    return sha256(b"".join(digests)).hexdigest()[:32]


def require_unused_path(path: Path) -> None:
    if os.path.lexists(path):
        raise BadInput(f"{path} exists, and a fight never overwrites a file")


def write_save_file(path: Path, content: bytes) -> None:
    require_unused_path(path)
    # SQLite would apply a deleted fight's stale journal to a new file of the same name.
    with suppress(OSError):
        Path(f"{path}-journal").unlink()
    write_file_atomically(path, content, replace=False)


class SaveFile:
    """A save file, or an in-memory database if `path` is None. Each transaction opens the file."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.memory_connection = None if path else connect_database(":memory:")
        # Reads a write transaction before its commit, and returns work to do while the disk syncs.
        self.prepare_concurrent_work: Callable[[SaveTransaction], Callable[[], None]] | None = None

    @contextmanager
    def open_transaction(self, write: bool = False) -> Iterator["SaveTransaction"]:
        """Open a transaction. `write` locks before reading, to serialize concurrent commands."""
        try:
            with self.open_connection() as connection, connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                transaction = SaveTransaction(connection)
                if self.path is not None:
                    self.validate_format(transaction)
                yield transaction
                if write and self.prepare_concurrent_work is not None:
                    commit_concurrently(connection, self.prepare_concurrent_work(transaction))
        except sqlite3.Error as error:
            raise self.translate_sqlite_error(error) from None

    @contextmanager
    def open_connection(self) -> Iterator[sqlite3.Connection]:
        if self.path is None:
            assert self.memory_connection is not None
            yield self.memory_connection
        else:
            with open_file_connection(self.path) as connection:
                yield connection

    def validate_format(self, transaction: "SaveTransaction") -> None:
        if transaction.fetch_row("PRAGMA application_id") != (APPLICATION_ID,):
            raise self.create_format_error()
        if transaction.fetch_row("PRAGMA user_version")[0] > FORMAT_VERSION:
            raise BadInput(f"{self.path} was saved by a newer Fracas; upgrade to open it")

    def create_format_error(self) -> Refusal:
        if self.path is not None and self.path.suffix.casefold() in SHEET_FILE_SUFFIXES:
            return BadInput(
                f"{self.path} is not a saved fight; if it is an encounter, "
                "'fracas play' or 'fracas start' makes a fight from it"
            )
        return BadInput(f"{self.path} is not a saved fight, or is damaged; it was left as it is")

    def translate_sqlite_error(self, error: sqlite3.Error) -> Refusal:
        error_name = getattr(error, "sqlite_errorname", None) or ""
        for prefix, reason in SQLITE_ERROR_MESSAGES.items():
            if error_name.startswith(prefix):
                return Refusal(f"cannot use {self.path}: {reason}; nothing changed")
        if error_name == "SQLITE_NOTADB":
            return self.create_format_error()
        return BadInput(
            f"{self.path} is damaged ({parse_free_text(str(error))[:80]}); it was left as it is"
        )

    def create_database(
        self, metadata: FightMetadata, pictures: FightPictures, steps: Iterable[Step]
    ) -> None:
        """Build the database in memory and write it atomically, so that no partial file exists."""
        memory_file = SaveFile(path=None) if self.path else self
        with memory_file.open_transaction(write=True) as transaction:
            for statement in SCHEMA:
                transaction.connection.execute(statement)
            row = (str(metadata.seed), compress_json(metadata))
            transaction.connection.execute("INSERT INTO fight (seed, opening) VALUES (?, ?)", row)
            transaction.connection.execute("INSERT INTO picture VALUES (?)", (pictures.map_image,))
            transaction.write_token_pictures(pictures.tokens)
            transaction.assign_new_fight_id()
            if self.path is not None and metadata.bestiary_files:
                transaction.write_property("directory", str(self.path.absolute().parent))
            for step in steps:
                transaction.append_step(step)
        if self.path is not None:
            with closing(transaction.connection):
                write_save_file(self.path, transaction.connection.serialize())

    def verify_and_read_metadata(self) -> FightMetadata:
        """Return the metadata, with `bestiary_files` set to the files that are available now."""
        # Only SQLite may open the file: closing another descriptor releases all POSIX locks.
        if self.path is None or not os.path.isfile(self.path):  # noqa: PTH113
            raise BadInput(f"there is no fight at {self.path}; 'fracas start' makes one")
        with self.open_transaction() as transaction:
            if transaction.fetch_row("PRAGMA quick_check(1)") != ("ok",):
                raise sqlite3.DatabaseError("it fails the SQLite integrity check")
            metadata = transaction.read_metadata()
            original_directory = transaction.read_property("directory", "")
        bestiary_files = locate_bestiary_files(
            metadata.bestiary_files,
            original_directory,
            self.path.absolute().parent,
            str(metadata.encounter.get("rules")).strip().casefold(),
        )
        return metadata._replace(bestiary_files=[str(file) for file in bestiary_files])


class SaveTransaction:
    """The queries on a save file within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def fetch_row(self, query: str, *parameters: Any) -> tuple[Any, ...]:
        try:
            row: tuple[Any, ...] | None = self.connection.execute(query, parameters).fetchone()
        except UnicodeDecodeError:
            # SQLite's error message quotes the damaged bytes of the schema.
            raise sqlite3.DatabaseError("malformed database schema") from None
        if row is None:
            raise sqlite3.DatabaseError("a record is missing")
        return row

    def read_head_step_number(self) -> int:
        return int(self.fetch_row("SELECT head FROM fight")[0])

    def write_head_step_number(self, step_number: int) -> None:
        self.connection.execute("UPDATE fight SET head = ?", (step_number,))

    def read_metadata(self) -> FightMetadata:
        return FightMetadata(*decompress_json(self.fetch_row("SELECT opening FROM fight")[0]))

    def set_title(self, title: str) -> None:
        metadata = self.read_metadata()
        metadata = metadata._replace(encounter={**metadata.encounter, "title": title})
        self.connection.execute("UPDATE fight SET opening = ?", (compress_json(metadata),))

    def has_table(self, name: str) -> bool:
        return bool(self.fetch_row("SELECT count(*) FROM sqlite_master WHERE name = ?", name)[0])

    def read_property(self, name: str, default: Any) -> Any:
        if not self.has_table("properties"):
            return default
        query = "SELECT value FROM properties WHERE name = ?"
        row = self.connection.execute(query, (name,)).fetchone()
        value = decompress_json(row[0]) if row else default
        if not isinstance(value, type(default)):
            raise sqlite3.DatabaseError(f"property '{name}' has the wrong type")
        return value

    def write_property(self, name: str, value: Any) -> None:
        self.connection.execute(PROPERTIES_SCHEMA)
        self.connection.execute(
            "REPLACE INTO properties VALUES (?, ?)", (name, compress_json(value))
        )

    def read_fight_id(self) -> str:
        """Return an id that is independent of the file's path, the title and later steps."""
        query = "SELECT seed, rest FROM fight, steps WHERE number = 0"
        stored_id: str = self.read_property("id", "")
        return stored_id or DERIVED_ID_PREFIX + hash_row(self.fetch_row(query))

    def assign_new_fight_id(self) -> None:
        self.write_property("id", secrets.token_hex(16))

    def read_seated_fighter_ids(self) -> list[int]:
        """Return the ids of the fighters whose players have taken their seats at the web table."""
        return list(self.read_property("seated", []))

    def write_seated_fighter_ids(self, fighter_ids: list[int]) -> None:
        self.write_property("seated", fighter_ids)

    def read_map_image(self) -> bytes:
        return bytes(self.fetch_row("SELECT content FROM picture")[0])

    def read_map_image_id(self) -> str:
        """Return an id of the map's picture that does not depend on its pixels, or "" if none."""
        with self.connection.blobopen("picture", "content", 1, readonly=True) as blob:
            has_picture = detect_image_format(blob.read(16)) is not None
        return hash_row([self.read_fight_id()])[:16] if has_picture else ""

    def read_pictures(self) -> FightPictures:
        return FightPictures(self.read_map_image(), self.read_token_pictures())

    def read_token_pictures(self) -> dict[str, bytes]:
        query = "SELECT key, content FROM token_pictures"
        return dict(self.connection.execute(query)) if self.has_table("token_pictures") else {}

    def read_token_digests(self) -> dict[str, str]:
        """Return the digest of each token picture by key. That of a removed one is empty."""
        query = "SELECT key, digest FROM token_pictures"
        return dict(self.connection.execute(query)) if self.has_table("token_pictures") else {}

    def read_token_picture(self, digest: str) -> bytes:
        query = "SELECT content FROM token_pictures WHERE digest = ?"
        return bytes(self.fetch_row(query, digest)[0])

    def write_token_pictures(self, contents_by_key: Mapping[str, bytes]) -> None:
        for key, content in contents_by_key.items():
            self.connection.execute(TOKENS_SCHEMA)
            row = (key, hash_row([content]) if content else "", content)
            self.connection.execute("REPLACE INTO token_pictures VALUES (?, ?, ?)", row)

    def hash_step(self, step_number: int) -> str:
        """Return a digest of the step. Diverged copies of a file can share a serial, but not it."""
        query = "SELECT serial, events, rest FROM steps WHERE number = ?"
        return hash_row(self.fetch_row(query, step_number))

    def read_history_checksums(self) -> list[tuple[int, int]]:
        """Return (serial, checksum of command and events) of each step up to the head."""
        query = """SELECT serial, CAST(command || events AS BLOB) FROM steps
            WHERE number <= ? ORDER BY number"""
        rows = self.connection.execute(query, (self.read_head_step_number(),))
        return [(serial, zlib.crc32(content)) for serial, content in rows]

    def has_step(self, step_number: int) -> bool:
        return bool(self.fetch_row("SELECT count(*) FROM steps WHERE number = ?", step_number)[0])

    def read_step(self, step_number: int) -> Step:
        events, record = self.fetch_row(
            "SELECT events, rest FROM steps WHERE number = ?", step_number
        )
        return Step.from_record(decompress_json(record), decompress_json(events))

    def append_step(self, step: Step) -> None:
        self.connection.execute("DELETE FROM steps WHERE number >= ?", (step.number,))
        record = step.to_record()
        row = (
            step.number,
            step.command,
            step.first_amended_number,
            compress_json(step.events),
            compress_json(record),
        )
        self.connection.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?)", row)
        self.write_head_step_number(step.number)

    def read_step_events(self, first_number: int = 0) -> list[tuple[int, list[EventRecord]]]:
        """Return (serial, events) of each unamended step from `first_number` to the head."""
        query = """SELECT number, serial, amends, events FROM steps
            WHERE number BETWEEN ? AND ? ORDER BY number"""
        retained_rows: list[tuple[int, int, bytes]] = []
        for step_number, serial, first_amended_number, events in self.connection.execute(
            query, (first_number, self.read_head_step_number())
        ):
            while (
                first_amended_number != NO_STEP
                and retained_rows
                and retained_rows[-1][0] >= first_amended_number
            ):
                retained_rows.pop()
            retained_rows.append((step_number, serial, events))
        return [(serial, decompress_json(events)) for _, serial, events in retained_rows]

    def read_serials_by_step_number(self, max_count: int = -1) -> dict[int, int]:
        """Map the numbers of up to `max_count` steps, from the head backward, to their serials."""
        query = "SELECT number, serial FROM steps WHERE number <= ? ORDER BY number DESC LIMIT ?"
        return dict(self.connection.execute(query, (self.read_head_step_number(), max_count)))

    def register_request(self, request_id: str) -> bool:
        """Record `request_id`, and return whether it was new. A rollback removes the record."""
        query = "INSERT OR IGNORE INTO receipts VALUES (?)"
        return self.connection.execute(query, (request_id,)).rowcount == 1

    def read_recent_commands(self, max_count: int) -> list[str]:
        query = "SELECT command FROM steps WHERE number BETWEEN ? AND ? ORDER BY number"
        rows = self.connection.execute(
            query, (max(1, self.read_head_step_number() - max_count), self.read_head_step_number())
        )
        return [command for (command,) in rows]
