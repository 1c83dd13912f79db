"""Routes for suggestions and turning points, which worker processes compute."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from fracas.errors import StaleCommandError
from fracas.lab.suggestions import api
from fracas.lab.suggestions.search import Suggestion, search_suggestions
from fracas.lab.suggestions.turning_points import (
    TurningPoint,
    build_turning_point_request,
    search_turning_points,
)
from fracas.live.storage.save_file import SaveTransaction
from fracas.live.table import Precondition, Table
from fracas.live.views.fight import Event
from fracas.web.app_state import AccessKeyDependency, AppStateDependency
from fracas.web.table.channel_registry import ChannelDependency
from fracas.web.table.command_routes import (
    MutationRequest,
    MutationResponse,
    TokenText,
    apply_mutation,
    require_player_name,
)
from fracas.web.table.fragment_cache import render_template
from fracas.web.table.query_routes import CommandText
from fracas.web.table.step_tokens import create_step_token, resolve_step_token
from fracas.web.table.view_cache import ViewCache

MAX_PLAY_COMMAND_COUNT = 4

Request = TypeVar("Request")
Result = TypeVar("Result")


async def require_coach_access(channel: ChannelDependency, key: AccessKeyDependency) -> None:
    if key.role != "gm" and not await channel.run_job(
        lambda view_cache: view_cache.live_fight.can_coach_players()
    ):
        raise HTTPException(403, api.COACH_OFF_MESSAGE)


router = APIRouter(tags=["Coaching"], dependencies=[Depends(require_coach_access)])


@dataclass
class SuggestionsResponse:
    suggestions: list[Suggestion]
    seen: str


class PlayRequest(MutationRequest):
    commands: list[str] = Field(
        min_length=1,
        max_length=MAX_PLAY_COMMAND_COUNT,
        description="A suggestion's `command`, followed by its `then`.",
    )
    suggested_at: TokenText = Field(
        min_length=1,
        description="The `seen` that came with it. Refused with 409 if the fight has changed.",
    )


@dataclass
class AnalysisRunner:
    app_state: AppStateDependency
    channel: ChannelDependency
    key: AccessKeyDependency

    async def run_analysis(
        self,
        build_request: Callable[[Table, str | None], Request],
        search: Callable[[Request], Result],
    ) -> tuple[Result, str]:
        """Return the result of `search` in a worker, and the token of the step that it is for.

        The channel is locked only during `build_request`, so the table plays on meanwhile.
        """
        secret = self.app_state.key_store.get_or_create_key("gm").secret

        def build_request_and_token(view_cache: ViewCache) -> tuple[Request, str]:
            request = build_request(view_cache.table, require_player_name(view_cache, self.key))
            return request, create_step_token(secret, *view_cache.version[:2])

        # Each participant waits for the shared worker at most once, so none can starve another.
        async with self.channel.analysis_locks[self.key.player]:
            request, token = await self.channel.run_job(build_request_and_token)
            async with self.channel.win_tracker.semaphore:
                return await self.app_state.worker_pool.run_job(search, request), token


AnalysisRunnerDependency = Annotated[AnalysisRunner, Depends()]


@router.get("/api/fights/{fight}/suggestions")
async def list_suggestions(
    runner: AnalysisRunnerDependency, name: CommandText = ""
) -> SuggestionsResponse:
    """List the best plays of `name`, or of whoever acts, as `fracas suggest --json` does."""
    return SuggestionsResponse(
        *await runner.run_analysis(
            lambda table, player: api.build_suggestion_request(table, player, name),
            search_suggestions,
        )
    )


@router.post("/api/fights/{fight}/suggestions")
async def play_suggestion(
    body: PlayRequest,
    app_state: AppStateDependency,
    channel: ChannelDependency,
    key: AccessKeyDependency,
) -> MutationResponse:
    """Play a suggestion's commands, until one opens a question or is no longer legal."""
    secret = app_state.key_store.get_or_create_key("gm").secret

    def run_commands(view_cache: ViewCache, precondition: Precondition) -> list[Event]:
        player, seed = require_player_name(view_cache, key), view_cache.version.seed

        def require_current_step(transaction: SaveTransaction) -> None:
            precondition(transaction)
            try:
                step_number = resolve_step_token(secret, seed, body.suggested_at, transaction)
            except StaleCommandError:
                raise StaleCommandError(api.STALE_MESSAGE) from None
            api.require_current_suggestion(transaction, step_number, player)

        return api.play_suggestion(view_cache.table, body.commands, player, require_current_step)

    return await apply_mutation(app_state, channel, key, body, run_commands)


@router.get("/api/fights/{fight}/turning-points")
async def list_turning_points(runner: AnalysisRunnerDependency) -> list[TurningPoint]:
    """List the largest changes of the party's win chance in a finished fight."""
    points, _ = await runner.run_analysis(build_turning_point_request, search_turning_points)
    return points


@router.get("/fights/{fight}/suggestions", include_in_schema=False)
async def render_suggestions(runner: AnalysisRunnerDependency, name: CommandText = "") -> Response:
    response = await list_suggestions(runner, name)
    is_gm = runner.key.role == "gm"
    return HTMLResponse(render_template("suggestions", **vars(response), is_gm=is_gm))


@router.get("/fights/{fight}/turning-points", include_in_schema=False)
async def render_turning_points(runner: AnalysisRunnerDependency) -> Response:
    points, is_gm = await list_turning_points(runner), runner.key.role == "gm"
    return HTMLResponse(render_template("turning_points", turning_points=points, is_gm=is_gm))
