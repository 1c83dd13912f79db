"""The registry of open fights, and the dependency that authorizes access to one."""

import asyncio
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException
from starlette.requests import HTTPConnection

from fracas.errors import Refusal
from fracas.live.storage.save_file import SAVE_FILE_SUFFIX
from fracas.web.access_keys import AccessKey
from fracas.web.app_state import AccessKeyDependency, AppState
from fracas.web.library import files
from fracas.web.middleware import INVALID_KEY_MESSAGE
from fracas.web.table.channel import FightChannel
from fracas.web.table.job_queue import JobQueue
from fracas.web.table.win_probability import WinProbabilityTracker

MAX_OPEN_CHANNEL_COUNT = 32
# The `winerror` with which Windows refuses to move a file that is open.
ERROR_SHARING_VIOLATION = 32
MAX_MOVE_RETRY_COUNT, MOVE_RETRY_INTERVAL_SECONDS = 100, 0.05
SUSPENDED_KEY_MESSAGE = (
    "This link's fight has been deleted or moved. It reopens here if it is restored."
)


class ChannelRegistry:
    def __init__(self, app_state: AppState) -> None:
        self.app_state = app_state
        self.open_channels: dict[str, FightChannel] = {}
        self.job_queue = JobQueue()
        # Win estimates of all fights share one worker, which leaves the other for the builder.
        self.simulation_semaphore = asyncio.Semaphore(1)

    def open_channel(self, fight_name: str) -> FightChannel:
        if fight_name not in self.open_channels:
            path = self.app_state.data_directory.find_fight_file(fight_name)
            idle_channels = [
                channel
                for channel in self.open_channels.values()
                if not (channel.subscribers or channel.lock.locked())
            ]
            excess_count = max(0, len(self.open_channels) + 1 - MAX_OPEN_CHANNEL_COUNT)
            for channel in idle_channels[:excess_count]:
                del self.open_channels[channel.fight_name]
            self.open_channels[fight_name] = FightChannel(
                path,
                self.app_state,
                self.job_queue,
                lambda: WinProbabilityTracker(
                    self.app_state.worker_pool, self.simulation_semaphore
                ),
            )
        return self.open_channels[fight_name]

    async def refresh_channel(self, fight_name: str) -> None:
        """Apply a change of keys to the fight `fight_name`, unless it cannot be opened."""
        with suppress(Refusal):
            await self.open_channel(fight_name).run_job(lambda view_cache: None)

    async def refresh_key(self, key: AccessKey) -> AccessKey:
        """Return `key` with the current names of its fight and its seat."""
        if key.role == "gm":
            return key
        key_store = self.app_state.key_store
        fight_name = await asyncio.to_thread(key_store.resolve_fight_name, key)
        if fight_name is None:
            raise HTTPException(401, SUSPENDED_KEY_MESSAGE, headers={"refresh": "3"})
        await self.open_channel(fight_name).run_job(lambda view_cache: None)
        if current_key := key_store.find_key(key.secret):
            return current_key
        raise HTTPException(401, INVALID_KEY_MESSAGE)

    def close_channel(self, fight_name: str) -> None:
        """Close the channel of a renamed or deleted fight, and reload its pages."""
        channel = self.open_channels.pop(fight_name, None)
        for subscriber in channel.subscribers if channel else ():
            subscriber.request_reload()

    async def delete_fight(self, file_name: str) -> str:
        """Move the save file `file_name` to the trash, and close its channel.

        Wait for the jobs that are queued on the channel. Return the file's name in the trash.
        """
        fight_name = file_name.removesuffix(SAVE_FILE_SUFFIX)
        channel = self.open_channels.get(fight_name)
        async with channel.lock if channel else nullcontext():
            file = files.find_library_file(self.app_state.data_directory, "fights", file_name)
            trash_name = await self.move_to_trash_with_retry(file)
            self.close_channel(fight_name)
        return trash_name

    async def move_to_trash_with_retry(self, file: Path) -> str:
        """Move `file` to the trash. Win estimates, listings and other processes open it briefly."""
        for _ in range(MAX_MOVE_RETRY_COUNT):
            try:
                return files.move_to_trash(self.app_state.data_directory, file)
            except PermissionError as error:
                if getattr(error, "winerror", None) != ERROR_SHARING_VIOLATION:
                    raise
            await asyncio.sleep(MOVE_RETRY_INTERVAL_SECONDS)
        return files.move_to_trash(self.app_state.data_directory, file)

    def reload_stale_subscribers(self) -> None:
        """Reload each page whose key was revoked or transferred to another fight."""
        for channel in self.open_channels.values():
            for subscriber in channel.subscribers:
                key = self.app_state.key_store.find_key(subscriber.key.secret)
                if key is None or (key.role != "gm" and key.fight != channel.fight_name):
                    subscriber.request_reload()


async def get_channel_registry(connection: HTTPConnection) -> ChannelRegistry:
    channels: ChannelRegistry = connection.app.state.channels
    return channels


ChannelRegistryDependency = Annotated[ChannelRegistry, Depends(get_channel_registry)]


async def get_authorized_channel(
    fight: str, key: AccessKeyDependency, channels: ChannelRegistryDependency
) -> FightChannel:
    if key.role != "gm" and (key.fight != fight or key.role == "invitation"):
        raise HTTPException(403, f"your link does not grant access to fight '{fight[:80]}'")
    return channels.open_channel(fight)


ChannelDependency = Annotated[FightChannel, Depends(get_authorized_channel)]
