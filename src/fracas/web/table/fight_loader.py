"""Keeps the cached state of an open fight in step with its file, its bestiaries and its seats."""

import time
from contextlib import suppress
from pathlib import Path

from fracas.encounters.yaml_reader import require_allowed_path
from fracas.errors import Refusal
from fracas.live.storage.bestiary_paths import list_bestiary_files
from fracas.live.storage.save_file import SaveTransaction, hash_row
from fracas.live.table import Table, resume
from fracas.web.app_state import AppState
from fracas.web.data_directory import NotFoundError
from fracas.web.fight_identity import FightReference, get_change_signature
from fracas.web.table.seats import synchronize_seats
from fracas.web.table.view_cache import ViewCache, read_fight_version

# A file's signature can miss a write, so even an unchanged one is read again after this long.
MAX_UNVERIFIED_SECONDS = 3


class FightLoader:
    """Not thread-safe: its channel serializes the calls."""

    def __init__(self, path: Path, app_state: AppState) -> None:
        self.path = path
        self.app_state = app_state
        self.view_cache: ViewCache | None = None
        # Built before a commit. It becomes `view_cache` only if the file then matches it.
        self.uncommitted_cache: ViewCache | None = None
        self.file_signature: tuple[int, ...] = ()
        self.verified_at = 0.0
        self.opening_digest = ""
        self.seated_ids: list[int] = []
        # The inputs of the last `refresh_seats`.
        self.seat_inputs: tuple[object, ...] = ()

    def is_refresh_due(self) -> bool:
        """Return whether the file or the keys may have changed. It does not open the file."""
        try:
            is_file_unchanged = get_change_signature(self.path) == self.file_signature
        except OSError:
            return True
        return not (
            is_file_unchanged
            and self.get_seat_inputs() == self.seat_inputs
            and time.monotonic() - self.verified_at < MAX_UNVERIFIED_SECONDS
        )

    def refresh_view_cache(self) -> ViewCache:
        """Return the view cache of the latest saved step."""
        try:
            file_signature = get_change_signature(self.path)
        except FileNotFoundError:
            self.view_cache = None
            raise NotFoundError(f"fight '{self.path.stem}' has been deleted") from None
        view_cache = self.view_cache
        table = (
            view_cache.table
            if view_cache
            else resume(self.path, clock=lambda: self.app_state.clock())
        )
        with table.save_file.open_transaction() as transaction:
            # The signature alone can miss a write, since timestamps have a coarse resolution.
            if (
                view_cache is None
                or file_signature != self.file_signature
                or view_cache.version != read_fight_version(transaction)
            ):
                view_cache = self.read_view_cache(table, transaction)
        is_first_load = self.view_cache is None
        self.view_cache, self.file_signature = view_cache, file_signature
        self.verified_at = time.monotonic()
        if view_cache is None:
            return self.refresh_view_cache()
        if is_first_load:
            reference = FightReference(self.path.stem, view_cache.fight_id)
            self.app_state.key_store.update_moved_fight_keys(reference)
        self.refresh_bestiary_files(table)
        self.refresh_seats()
        return view_cache

    def invalidate_file_signature(self) -> None:
        """Make the next refresh detect a write that added no step."""
        self.file_signature = ()

    def read_view_cache(self, table: Table, transaction: SaveTransaction) -> ViewCache | None:
        """Return the current view cache, or None if the file no longer matches `table`."""
        previous_cache = self.view_cache
        opening = transaction.fetch_row("SELECT opening FROM fight")
        opening_digest = hash_row((transaction.read_fight_id(), *opening))
        if previous_cache and opening_digest != self.opening_digest:
            return None
        self.opening_digest, self.seated_ids = opening_digest, transaction.read_seated_fighter_ids()
        for cache in (self.uncommitted_cache, previous_cache):
            if (
                cache
                and cache.version == read_fight_version(transaction)
                and cache.history_checksums == transaction.read_history_checksums()
                and cache.token_digests == transaction.read_token_digests()
            ):
                return cache
        return ViewCache(table, transaction, previous_cache)

    def refresh_bestiary_files(self, table: Table) -> None:
        """Add bestiaries imported since the fight was opened, and drop disallowed paths."""
        encounter, allowed_files = table.encounter, []
        directory = self.app_state.data_directory.bestiaries
        for file in (*encounter.bestiary_files, *list_bestiary_files(directory, encounter.game.id)):
            with suppress(Refusal):
                if file not in allowed_files:
                    require_allowed_path(file)
                    allowed_files.append(file)
        encounter.bestiary_files = allowed_files

    def get_seat_inputs(self) -> tuple[object, ...]:
        return self.view_cache, self.app_state.key_store.keys_by_secret, self.seated_ids

    def refresh_seats(self) -> None:
        """Record in the file who is seated, so that commands from any process wait for them."""
        view_cache, key_store = self.view_cache, self.app_state.key_store
        seat_inputs = self.get_seat_inputs()
        if view_cache is None or seat_inputs == self.seat_inputs:
            return
        self.seat_inputs = seat_inputs
        reference = FightReference(self.path.stem, view_cache.fight_id)
        seated_ids = synchronize_seats(key_store, reference, view_cache.fight)
        if seated_ids != self.seated_ids:
            # A read-only file can still be displayed.
            with (
                suppress(Refusal),
                view_cache.table.save_file.open_transaction(write=True) as transaction,
            ):
                transaction.write_seated_fighter_ids(seated_ids)
                self.seated_ids = seated_ids
