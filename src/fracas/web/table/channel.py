"""Channels, which serialize access to an open fight and push updates to its subscribers."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from fracas.errors import Refusal
from fracas.live.participants import SPECTATOR, Participant
from fracas.live.storage.connections import reuse_connections
from fracas.live.storage.save_file import SaveTransaction
from fracas.web.access_keys import AccessKey
from fracas.web.app_state import AppState
from fracas.web.fight_identity import FightReference
from fracas.web.table.fight_loader import FightLoader
from fracas.web.table.job_queue import JobQueue
from fracas.web.table.renderer import RegionRenderer
from fracas.web.table.selection import PageSelection
from fracas.web.table.view_cache import GM_PARTICIPANT, ViewCache
from fracas.web.table.win_probability import WinProbabilityTracker

# The maximum delay before a change made by the command line is detected.
POLL_INTERVAL_SECONDS = 0.4
MAX_PENDING_PING_COUNT = 8

Result = TypeVar("Result")


def get_participant(key: AccessKey) -> Participant:
    if key.role == "gm":
        return GM_PARTICIPANT
    return Participant(key.player) if key.player else SPECTATOR


@dataclass(eq=False)
class Subscriber:
    """One connected page. Pending updates are coalesced, so a slow client blocks no other."""

    key: AccessKey
    selection: PageSelection = field(default_factory=PageSelection)
    rendered_regions: dict[str, str] = field(default_factory=dict)
    pending_regions: dict[str, str] = field(default_factory=dict)
    step_digest: str = ""
    needs_reload: bool = False
    update_event: asyncio.Event = field(default_factory=asyncio.Event)

    def queue_update(self, regions: dict[str, str], step_digest: str) -> None:
        """Queue the changed `regions`. A change to hidden state alone sends nothing to a player."""
        changed_regions = {
            name: html for name, html in regions.items() if self.rendered_regions.get(name) != html
        }
        if changed_regions or (self.key.role == "gm" and step_digest != self.step_digest):
            self.rendered_regions |= changed_regions
            self.pending_regions |= changed_regions
            self.step_digest = step_digest
            self.update_event.set()

    def request_reload(self) -> None:
        self.needs_reload = True
        self.update_event.set()


class FightChannel:
    is_win_probability_enabled = True

    def __init__(
        self,
        path: Path,
        app_state: AppState,
        job_queue: JobQueue,
        create_win_tracker: Callable[[], WinProbabilityTracker],
    ) -> None:
        self.path = path
        self.fight_name = path.stem
        self.key_store = app_state.key_store
        self.loader = FightLoader(path, app_state)
        self.job_queue = job_queue
        self.create_win_tracker = create_win_tracker
        self.win_tracker = create_win_tracker()
        self.lock = asyncio.Lock()
        # By player name, which is empty for the GM.
        self.analysis_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.subscribers: set[Subscriber] = set()
        # Set when a job ends, so that other threads never see the loader's intermediate states.
        self.view_cache: ViewCache | None = None
        # The updated selection and the regions of each subscriber, by the inputs of the render.
        self.early_renders: dict[tuple[object, ...], tuple[PageSelection, dict[str, str]]] = {}
        self.background_tasks: list[asyncio.Task[None]] = []

    def get_fight_reference(self, view_cache: ViewCache) -> FightReference:
        return FightReference(self.fight_name, view_cache.fight_id)

    async def run_job(
        self, job: Callable[[ViewCache], Result], forced_subscribers: set[Subscriber] | None = None
    ) -> Result:
        """Run `job` in a thread on the current state, then push changed regions to the subscribers.

        `forced_subscribers` are rendered again even if the fight has not changed.
        """
        return await asyncio.shield(self.run_job_locked(job, forced_subscribers or set()))

    async def run_job_locked(
        self, job: Callable[[ViewCache], Result], forced_subscribers: set[Subscriber]
    ) -> Result:
        async with self.lock:
            subscribers, previous_cache = set(self.subscribers), self.view_cache
            regions_by_subscriber: dict[Subscriber, dict[str, str]] = {}

            @reuse_connections()
            def run_job_and_render_regions() -> Result:
                try:
                    return job(self.refresh_view_cache())
                finally:
                    self.loader.refresh_seats()
                    if view_cache := self.loader.view_cache:
                        is_unchanged = view_cache is previous_cache
                        for subscriber in forced_subscribers if is_unchanged else subscribers:
                            regions_by_subscriber[subscriber] = self.render_regions(
                                view_cache, subscriber
                            )

            try:
                return await self.job_queue.run_in_thread(run_job_and_render_regions)
            finally:
                self.loader.uncommitted_cache, self.early_renders = None, {}
                current_cache = self.view_cache = self.loader.view_cache
                for subscriber in subscribers:
                    if (
                        current_cache is None
                        or (previous_cache and previous_cache.table is not current_cache.table)
                        or not self.is_subscriber_authorized(subscriber, current_cache)
                    ):
                        subscriber.request_reload()
                    elif subscriber in regions_by_subscriber:
                        subscriber.queue_update(
                            regions_by_subscriber[subscriber], current_cache.version.step_digest
                        )

    def render_regions(self, view_cache: ViewCache, subscriber: Subscriber) -> dict[str, str]:
        # The name of the key's seat changes with that of its hero.
        stored_key = self.key_store.find_key(subscriber.key.secret)
        if stored_key is not None and stored_key.role == subscriber.key.role:
            subscriber.key = stored_key
        participant = get_participant(subscriber.key)
        inputs = (subscriber, participant, view_cache, self.win_tracker)
        if inputs in self.early_renders:
            subscriber.selection, regions = self.early_renders[inputs]
            return regions
        renderer = RegionRenderer(view_cache, self.fight_name, self.win_tracker)
        return renderer.render_regions(participant, subscriber.selection)

    @contextmanager
    def render_during_commit(self, view_cache: ViewCache) -> Iterator[None]:
        """Within a job, render the new step while the disk syncs. It is sent only once saved."""
        table = view_cache.table

        def prepare_render(transaction: SaveTransaction) -> Callable[[], None]:
            self.loader.uncommitted_cache = ViewCache(table, transaction, view_cache)
            return partial(self.render_early, self.loader.uncommitted_cache)

        table.save_file.prepare_concurrent_work = prepare_render if self.subscribers else None
        try:
            yield
        finally:
            table.save_file.prepare_concurrent_work = None

    def render_early(self, view_cache: ViewCache) -> None:
        """Fill `early_renders`. The file is being written, so only `view_cache` can be read."""
        renderer = RegionRenderer(view_cache, self.fight_name, self.win_tracker)
        for subscriber in tuple(self.subscribers):
            participant, selection = get_participant(subscriber.key), copy(subscriber.selection)
            inputs = (subscriber, participant, view_cache, self.win_tracker)
            self.early_renders[inputs] = selection, renderer.render_regions(participant, selection)

    def is_subscriber_authorized(self, subscriber: Subscriber, view_cache: ViewCache) -> bool:
        key = self.key_store.find_key(subscriber.key.secret)
        return key is not None and (
            key.role == "gm" or key.belongs_to_fight(self.get_fight_reference(view_cache))
        )

    def refresh_view_cache(self) -> ViewCache:
        """Return the view cache of the latest saved step. Call it after modifying the fight."""
        previous_cache = self.loader.view_cache
        view_cache = self.loader.refresh_view_cache()
        if view_cache is not previous_cache and (
            previous_cache is None
            or previous_cache.table is not view_cache.table
            or view_cache.has_diverged_from(previous_cache)
        ):
            # Estimates are cached by serial.
            self.win_tracker = self.create_win_tracker()
        return view_cache

    def broadcast_ping(self, ping: dict[str, object]) -> None:
        """Send `ping` once, as a line of the region "ping", to each page that is connected."""
        for subscriber in self.subscribers:
            if subscriber.rendered_regions:
                lines = subscriber.pending_regions.get("ping", "").splitlines()
                lines = [*lines, json.dumps(ping)][-MAX_PENDING_PING_COUNT:]
                subscriber.pending_regions["ping"] = "\n".join(lines)
                subscriber.update_event.set()

    def add_subscriber(self, subscriber: Subscriber) -> None:
        if not self.subscribers:
            self.background_tasks = [
                asyncio.create_task(coroutine)
                for coroutine in (self.poll_save_file(), self.run_win_probability_loop())
            ]
        self.subscribers.add(subscriber)

    def remove_subscriber(self, subscriber: Subscriber) -> None:
        self.subscribers.discard(subscriber)
        for task in () if self.subscribers else self.background_tasks:
            task.cancel()

    async def poll_save_file(self) -> None:
        while True:
            await asyncio.sleep(POLL_INTERVAL_SECONDS)
            if not self.lock.locked() and self.loader.is_refresh_due():
                with suppress(Refusal, OSError):
                    await self.run_job(lambda view_cache: None)

    async def run_win_probability_loop(self) -> None:
        """While a GM is subscribed, estimate the latest step, and then the earlier ones."""
        while self.is_win_probability_enabled:
            await asyncio.sleep(POLL_INTERVAL_SECONDS)
            with suppress(Refusal):
                while (
                    self.list_gm_subscribers()
                    and await self.win_tracker.refine_next_estimate(self.view_cache)
                    and self.view_cache
                ):
                    renderer = RegionRenderer(self.view_cache, self.fight_name, self.win_tracker)
                    html = renderer.render_win_probability()
                    for subscriber in self.list_gm_subscribers():
                        subscriber.queue_update({"chances": html}, subscriber.step_digest)

    def list_gm_subscribers(self) -> list[Subscriber]:
        """Return the GM subscribers that have had their first render."""
        return [
            subscriber
            for subscriber in self.subscribers
            if subscriber.key.role == "gm" and subscriber.rendered_regions
        ]
