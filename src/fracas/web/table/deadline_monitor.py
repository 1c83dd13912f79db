"""Applies the expired deadlines of every fight in the data directory, with no page open."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path

from fracas.errors import Refusal
from fracas.live.storage.save_file import SaveFile
from fracas.live.waiting.timers import read_next_due_time
from fracas.web.fight_identity import get_change_signature
from fracas.web.table.channel_registry import ChannelRegistry

POLL_INTERVAL_SECONDS = 2
RETRY_INTERVAL_SECONDS = 60
# A file that is newer than this may change again without changing its timestamp.
TIMESTAMP_RESOLUTION_SECONDS = 3

logger = logging.getLogger(__name__)


class DeadlineMonitor:
    def __init__(self, channels: ChannelRegistry) -> None:
        self.channels = channels
        self.app_state = channels.app_state
        # The change signature and the next deadline of each file, so that a poll opens few.
        self.due_times: dict[Path, tuple[tuple[int, ...], float | None]] = {}
        self.retry_times: dict[Path, float] = {}

    async def poll_fights(self) -> None:
        while True:
            await asyncio.sleep(POLL_INTERVAL_SECONDS)
            with suppress(Refusal, OSError):
                await self.apply_expired_deadlines()

    async def apply_expired_deadlines(self) -> None:
        for path in await asyncio.to_thread(self.list_overdue_files):
            try:
                await self.channels.open_channel(path.stem).run_job(
                    lambda view_cache: view_cache.table.apply_due_actions()
                )
                await self.channels.refresh_channel(path.stem)
            except Exception as error:
                # One fight, such as one that needs its house rules, must not stop the others.
                if path not in self.retry_times:
                    logger.warning("Cannot apply the deadline of %s: %s", path.name, error)
                self.retry_times[path] = self.app_state.clock() + RETRY_INTERVAL_SECONDS

    def list_overdue_files(self) -> list[Path]:
        now, overdue_files = self.app_state.clock(), []
        for path in self.app_state.data_directory.list_fight_files():
            with suppress(Refusal, OSError):
                due_time = self.get_due_time(path)
                if due_time is not None and max(due_time, self.retry_times.get(path, 0)) <= now:
                    overdue_files.append(path)
        return overdue_files

    def get_due_time(self, path: Path) -> float | None:
        channel = self.channels.open_channels.get(path.stem)
        view_cache = channel.view_cache if channel else None
        if channel and view_cache and not (view_cache.timers or channel.loader.is_refresh_due()):
            return None
        signature = get_change_signature(path)
        cached_signature, due_time = self.due_times.get(path, ((), None))
        if signature != cached_signature:
            with SaveFile(path).open_transaction() as transaction:
                due_time = read_next_due_time(transaction)
            if abs(time.time() - path.stat().st_mtime) > TIMESTAMP_RESOLUTION_SECONDS:
                self.due_times[path] = signature, due_time
        return due_time
