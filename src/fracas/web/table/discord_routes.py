"""Routes of the GM's Discord dialog, which guides the setup of the bot and binds a fight."""

from fastapi import APIRouter, Depends, Response
from fastapi.responses import HTMLResponse

from fracas.web.app_state import AppStateDependency, require_gm
from fracas.web.table.channel_registry import ChannelDependency
from fracas.web.table.fragment_cache import render_template

router = APIRouter(dependencies=[Depends(require_gm)], include_in_schema=False)


@router.get("/fights/{fight}/discord")
async def render_discord_dialog(
    app_state: AppStateDependency, channel: ChannelDependency
) -> Response:
    fight, state = await channel.run_job(channel.get_fight_reference), app_state.discord_state
    binding = state and state.find_fight_binding(fight)
    bind_code = state.issue_bind_code(fight) if state and not binding else ""
    return HTMLResponse(
        render_template("discord", state=state, binding=binding, bind_code=bind_code)
    )


@router.delete("/api/fights/{fight}/discord", status_code=204)
async def unbind_fight(app_state: AppStateDependency, channel: ChannelDependency) -> None:
    fight, state = await channel.run_job(channel.get_fight_reference), app_state.discord_state
    if state and (binding := state.find_fight_binding(fight)):
        state.remove_binding(binding)
