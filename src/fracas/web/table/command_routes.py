"""Routes that modify a fight: actions, commands, undo and redo."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from fracas.commands.action import Action
from fracas.errors import StaleCommandError
from fracas.live.commands.parser import normalize_command_text
from fracas.live.commands.validator import normalize_action
from fracas.live.execution.staleness import reject_stale_input
from fracas.live.storage.save_file import SaveTransaction
from fracas.live.table import Precondition
from fracas.live.views.fight import Event
from fracas.live.views.prompts import IdDirectory, build_id_directory
from fracas.web.access_keys import AccessKey
from fracas.web.app_state import AccessKeyDependency, AppState, AppStateDependency, require_gm
from fracas.web.table.channel import FightChannel, get_participant
from fracas.web.table.channel_registry import ChannelDependency
from fracas.web.table.step_tokens import resolve_step_token
from fracas.web.table.view_cache import ViewCache

router = APIRouter(prefix="/api/fights/{fight}", tags=["Playing"])
TokenText = Annotated[str, Field(max_length=64, pattern=r"^[\w.-]*$")]


class MutationRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: TokenText = Field("", description="An idempotency key: a repeated request is skipped.")
    seen: TokenText = Field(
        "",
        description="From the fight's state. Refused with 409 if that turn or question has closed.",
    )


class InputRequest(MutationRequest):
    dice: list[StrictInt] = Field([], description="Faces rolled at the table. GM only.")

    def get_command_or_action(self) -> str | Action:
        raise NotImplementedError


class CommandRequest(InputRequest):
    command: str = Field(description="In the table language, such as `attack goblin 1`.")
    forced: StrictBool = Field(False, description="As if the command began with `force`.")

    def get_command_or_action(self) -> str:
        return normalize_command_text(f"force {self.command}" if self.forced else self.command)


class ActionRequest(InputRequest):
    action: dict[str, Any] = Field(
        description="Has `verb`, and optionally `actor`, `arguments`, `forced` and `rolled`.",
        examples=[{"verb": "end"}],
    )

    def get_command_or_action(self) -> Action:
        return normalize_action(self.action)


@dataclass
class MutationResponse:
    events: list[Event]
    # True if a request with this `id` was already applied, so this one was skipped.
    repeated: bool = False


class DuplicateRequestError(Exception):
    pass


def require_player_name(view_cache: ViewCache, key: AccessKey) -> str | None:
    """Return the player name of `key`, or None for the GM.

    Require an exact match, since `Table` would resolve a prefix to another player's name.
    """
    if key.role == "gm":
        return None
    if not view_cache.get_owned_fighters(get_participant(key)):
        raise HTTPException(403, "your link controls no combatant in this fight")
    return key.player


async def apply_mutation(
    app_state: AppState,
    channel: FightChannel,
    key: AccessKey,
    request: MutationRequest,
    mutate: Callable[[ViewCache, Precondition], list[Event]],
) -> MutationResponse:
    secret = app_state.key_store.get_or_create_key("gm").secret

    def run_mutation(view_cache: ViewCache) -> MutationResponse:
        def register_and_validate_request(transaction: SaveTransaction) -> None:
            if request.id and not transaction.register_request(f"{key.player}\t{request.id}"):
                raise DuplicateRequestError
            head_number = transaction.read_head_step_number()
            seen_number = (
                resolve_step_token(secret, view_cache.version.seed, request.seen, transaction)
                if request.seen
                else head_number
            )
            if seen_number == head_number:
                return
            if not isinstance(request, InputRequest):
                raise StaleCommandError("the fight has changed since it was last displayed")
            steps = (transaction.read_step(seen_number), transaction.read_step(head_number))
            table = view_cache.table
            reject_stale_input(
                table.encounter,
                *steps,
                request.get_command_or_action(),
                get_participant(key),
                table.ids,
            )

        try:
            with channel.render_during_commit(view_cache):
                events = mutate(view_cache, register_and_validate_request)
        except DuplicateRequestError:
            return MutationResponse([], repeated=True)
        channel.refresh_view_cache()
        return MutationResponse(events)

    return await channel.run_job(run_mutation)


async def apply_input(
    body: InputRequest, app_state: AppState, channel: FightChannel, key: AccessKey
) -> MutationResponse:
    # `dice` applies to the next roll, which may be a monster's. Players use 'rolled' instead.
    if body.dice and key.role != "gm":
        raise HTTPException(403, "'dice' is GM-only; end the command with 'rolled' and your dice")

    def execute_input(view_cache: ViewCache, precondition: Precondition) -> list[Event]:
        entry, table = body.get_command_or_action(), view_cache.table
        player = require_player_name(view_cache, key)
        if isinstance(entry, Action):
            return table.perform(entry, body.dice, player, precondition)
        return table.do(entry, body.dice, player, precondition)

    return await apply_mutation(app_state, channel, key, body, execute_input)


@router.post("/commands")
async def execute_command(
    body: CommandRequest,
    app_state: AppStateDependency,
    channel: ChannelDependency,
    key: AccessKeyDependency,
) -> MutationResponse:
    """Execute one command, or answer a question. A refused command changes nothing."""
    return await apply_input(body, app_state, channel, key)


@router.post("/actions")
async def perform_action(
    body: ActionRequest,
    app_state: AppStateDependency,
    channel: ChannelDependency,
    key: AccessKeyDependency,
) -> MutationResponse:
    """Perform one action. A refusal names the argument in `field`, and changes nothing."""
    return await apply_input(body, app_state, channel, key)


@router.get("/ids")
async def list_ids(channel: ChannelDependency, key: AccessKeyDependency) -> IdDirectory:
    """The ids by which an action names combatants, abilities and questions."""
    return await channel.run_job(
        lambda view_cache: build_id_directory(
            view_cache.live_fight, view_cache.step, get_participant(key), view_cache.table.ids
        )
    )


@router.post("/undo", dependencies=[Depends(require_gm)])
async def undo_step(
    body: MutationRequest,
    app_state: AppStateDependency,
    channel: ChannelDependency,
    key: AccessKeyDependency,
) -> MutationResponse:
    """Undo the last input. GM only."""

    def undo_last_input(view_cache: ViewCache, precondition: Precondition) -> list[Event]:
        return [Event(f"Undone: {view_cache.table.undo(precondition)}", is_heading=False)]

    return await apply_mutation(app_state, channel, key, body, undo_last_input)


@router.post("/redo", dependencies=[Depends(require_gm)])
async def redo_step(
    body: MutationRequest,
    app_state: AppStateDependency,
    channel: ChannelDependency,
    key: AccessKeyDependency,
) -> MutationResponse:
    """Redo the last undone input. GM only."""

    def redo_undone_input(view_cache: ViewCache, precondition: Precondition) -> list[Event]:
        return [Event(f"Redone: {view_cache.table.redo(precondition)}", is_heading=False)]

    return await apply_mutation(app_state, channel, key, body, redo_undone_input)
