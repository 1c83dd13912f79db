"""Routes for the fight page and the invitation dialog."""

import segno
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool

from fracas.live.participants import SPECTATOR
from fracas.live.storage.save_file import SAVE_FILE_SUFFIX
from fracas.live.views.map_svg import MARGIN_PIXELS, SQUARE_PIXELS
from fracas.posts.markups import MARKUPS
from fracas.web.access_keys import AccessKey
from fracas.web.app_state import (
    AccessKeyDependency,
    AppState,
    AppStateDependency,
    require_gm,
)
from fracas.web.host_addresses import LOOPBACK_ADDRESS
from fracas.web.library.listing import list_fight_items
from fracas.web.server_routes import can_control_server
from fracas.web.table.channel import FightChannel, get_participant
from fracas.web.table.channel_registry import ChannelDependency
from fracas.web.table.fragment_cache import render_template
from fracas.web.table.invite_routes import build_access_links, list_host_addresses
from fracas.web.table.renderer import RegionRenderer
from fracas.web.table.selection import PageSelection
from fracas.web.table.step_tokens import create_step_token
from fracas.web.table.view_cache import ViewCache
from fracas.web.templating import render_page

MAX_RECENT_FIGHT_COUNT = 3

router = APIRouter(include_in_schema=False)


async def render_fight_page(
    app_state: AppState, channel: FightChannel, key: AccessKey, key_reference: str = ""
) -> Response:
    """Render the page of `key`. Its requests name the key by `key_reference`, unless the GM's."""
    secret = app_state.key_store.get_or_create_key("gm").secret
    is_preview = key.role != "gm" and key.secret == secret

    def build_response(view_cache: ViewCache) -> Response:
        renderer = RegionRenderer(view_cache, channel.fight_name, channel.win_tracker)
        regions = renderer.render_regions(get_participant(key), PageSelection())
        encounter = view_cache.table.encounter
        note = str(encounter.data.get("note") or "") if key.role == "gm" else ""
        return render_page(
            "table/table.html",
            notes=tuple(filter(str.strip, note.splitlines())),
            regions={name: Markup(html) for name, html in regions.items()},
            key=key,
            key_reference=key_reference,
            is_preview=is_preview,
            fight_name=channel.fight_name,
            title=encounter.title or "The fight",
            game=encounter.game,
            step_token=create_step_token(secret, *view_cache.version[:2]),
            map_view=view_cache.get_map_view(SPECTATOR),
            picture_id=view_cache.picture_id,
            square_pixels=SQUARE_PIXELS,
            margin_pixels=MARGIN_PIXELS,
            markups=MARKUPS,
            damage_types=encounter.vocabulary.damage_types if key.role == "gm" else (),
        )

    return await channel.run_job(build_response)


@router.get("/fights/{fight}", dependencies=[Depends(require_gm)])
async def render_gm_page(
    app_state: AppStateDependency, channel: ChannelDependency, key: AccessKeyDependency
) -> Response:
    return await render_fight_page(app_state, channel, key)


@router.get("/fights/{fight}/invite", dependencies=[Depends(require_gm)])
async def render_invite_dialog(
    request: Request, app_state: AppStateDependency, channel: ChannelDependency, address: str = ""
) -> Response:
    host_addresses = list_host_addresses(app_state)
    address = address if address in host_addresses else host_addresses[0]
    links = await build_access_links(app_state, channel, address)
    other_fights = await run_in_threadpool(
        list_fights_with_participants, app_state, channel.fight_name
    )
    html = render_template(
        "invite",
        links=links,
        build_qr_data_uri=build_qr_data_uri,
        recent_fights=other_fights,
        addresses=host_addresses,
        selected_address=address,
        is_shared=app_state.is_shared or bool(app_state.public_url),
        can_control_server=can_control_server(request),
        is_reachable=address != LOOPBACK_ADDRESS,
    )
    return HTMLResponse(html)


def list_fights_with_participants(app_state: AppState, excluded_name: str) -> list[tuple[str, str]]:
    """Return the name and title of the most recent fights that someone has joined."""
    key_store = app_state.key_store
    fights: list[tuple[str, str]] = []
    keys = [
        key
        for key in key_store.keys_by_secret.values()
        if key.is_taken and key.fight != excluded_name
    ]
    for item in list_fight_items(app_state.data_directory) if keys else ():
        name = item.name.removesuffix(SAVE_FILE_SUFFIX)
        if not item.problem and len(fights) < MAX_RECENT_FIGHT_COUNT:
            named_keys = (key for key in keys if key.fight == name)
            if any(
                key.belongs_to_fight(key_store.read_fight_reference(name)) for key in named_keys
            ):
                fights.append((name, item.title))
    return fights


def build_qr_data_uri(url: str) -> str:
    return segno.make(url, micro=False).svg_data_uri(light="#fff", border=3)
