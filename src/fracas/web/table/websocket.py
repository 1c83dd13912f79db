"""The WebSocket endpoint, which receives selection updates and sends changed page regions."""

import asyncio
from contextlib import suppress
from functools import partial

from fastapi import APIRouter, HTTPException, WebSocket, WebSocketDisconnect
from pydantic import ValidationError
from pydantic_core import to_json

from fracas.errors import Refusal
from fracas.web.app_state import AppState, AppStateDependency, get_access_key
from fracas.web.middleware import MAX_REQUESTS_PER_SECOND
from fracas.web.table.channel import FightChannel, Subscriber
from fracas.web.table.channel_registry import ChannelRegistryDependency, get_authorized_channel
from fracas.web.table.selection import SelectionUpdate
from fracas.web.table.step_tokens import create_step_token
from fracas.web.table.view_cache import ViewCache

MAX_CONNECTIONS_PER_KEY = 30
HEARTBEAT_INTERVAL_SECONDS = 2

router = APIRouter()


@router.websocket("/api/fights/{fight}/live")
async def serve_websocket(
    socket: WebSocket,
    fight: str,
    app_state: AppStateDependency,
    channels: ChannelRegistryDependency,
    heartbeat: bool = False,
    selection: str = "{}",
) -> None:
    """Serve one page, whose `selection` is restored after a reconnect.

    A script cannot observe WebSocket pings, so `heartbeat` requests a message at regular intervals.
    """
    try:
        key = await get_access_key(socket)
        channel = await get_authorized_channel(fight, key, channels)
    except (Refusal, HTTPException):
        return await socket.close()
    connection_count = sum(other.key.secret == key.secret for other in channel.subscribers)
    if connection_count >= MAX_CONNECTIONS_PER_KEY:
        return await socket.close()
    subscriber = Subscriber(key)
    with suppress(ValidationError):
        subscriber.selection.apply_update(SelectionUpdate.model_validate_json(selection))
    channel.add_subscriber(subscriber)
    tasks = []
    try:
        await socket.accept()
        tasks = [
            asyncio.create_task(receive_selections(socket, channel, subscriber)),
            asyncio.create_task(send_updates(socket, app_state, channel, subscriber, heartbeat)),
        ]
        for finished_task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            with suppress(WebSocketDisconnect, ValidationError, Refusal):
                finished_task.result()
    finally:
        channel.remove_subscriber(subscriber)
        for task in tasks:
            task.cancel()


async def receive_selections(
    socket: WebSocket, channel: FightChannel, subscriber: Subscriber
) -> None:
    update = SelectionUpdate()
    while True:
        await channel.run_job(partial(update_selection, subscriber, update), {subscriber})
        if subscriber.key.role != "gm":
            await asyncio.sleep(1 / MAX_REQUESTS_PER_SECOND)
        message = await socket.receive()
        if message["type"] == "websocket.disconnect":
            return
        update = SelectionUpdate.model_validate_json(message.get("text") or "")


def update_selection(subscriber: Subscriber, update: SelectionUpdate, _: ViewCache) -> None:
    subscriber.selection.apply_update(update)


async def send_updates(
    socket: WebSocket,
    app_state: AppState,
    channel: FightChannel,
    subscriber: Subscriber,
    has_heartbeat: bool,
) -> None:
    while True:
        try:
            async with asyncio.timeout(HEARTBEAT_INTERVAL_SECONDS if has_heartbeat else None):
                await subscriber.update_event.wait()
        except TimeoutError:
            await socket.send_json({"heartbeat": True})
            continue
        if subscriber.needs_reload or not channel.view_cache:
            break
        subscriber.update_event.clear()
        regions, subscriber.pending_regions = subscriber.pending_regions, {}
        step_token = create_step_token(
            app_state.key_store.get_or_create_key("gm").secret,
            channel.view_cache.version.seed,
            subscriber.step_digest,
        )
        # `send_json` would use the standard library's encoder, which is several times slower.
        await socket.send_text(to_json({"seen": step_token, "regions": regions}).decode())
    await socket.send_json({"reload": True})
    await socket.close()
