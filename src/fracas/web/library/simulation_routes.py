"""Routes that simulate a draft, tune it and serve the resulting reports."""

import asyncio
import json
import secrets
from collections.abc import Callable, Coroutine
from functools import partial
from time import time
from typing import Any, TypeVar

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, StrictBool
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse

from fracas.dice.seeds import resolve_seed
from fracas.encounters.encounter import ROSTER_FIELDS
from fracas.errors import BadInput, Refusal
from fracas.lab.caveats import list_caveats
from fracas.lab.experiments.results import Tuning
from fracas.lab.experiments.tuning import DEFAULT_FIGHT_COUNT, MIN_FIGHT_COUNT
from fracas.lab.results import OddsSample, Results
from fracas.lab.summaries import format_rounded_percent
from fracas.web.app_state import AppState, AppStateDependency
from fracas.web.data_directory import NotFoundError
from fracas.web.library import quick_odds, simulation_jobs
from fracas.web.library.draft_validation import DraftValidator
from fracas.web.library.drafts import Draft, normalize_draft

T = TypeVar("T")
DISCONNECT_POLL_SECONDS = 0.03
# From the request's arrival to the last fight, which leaves 50 of the 300 ms for the results.
QUICK_SIMULATION_SECONDS = 0.25
LATE_SHARE_TIMEOUT_SECONDS = 0.015
MAX_CACHED_REPORT_COUNT = 40
MAX_CAVEAT_NAME_COUNT = 12
REPORT_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"
)

router = APIRouter(tags=["Builder"])


class SimulationState:
    """The cached reports and the job lock of one server."""

    def __init__(self) -> None:
        self.reports: dict[str, Results | Tuning] = {}
        # Running one long job at a time leaves a worker for short jobs, such as win estimates.
        self.long_job_lock = asyncio.Lock()

    def store_report(self, results: Results | Tuning) -> str:
        report_id = secrets.token_hex(6)
        self.reports = dict(
            [*self.reports.items(), (report_id, results)][-MAX_CACHED_REPORT_COUNT:]
        )
        return f"/reports/{report_id}"


def get_simulation_state(request: Request) -> SimulationState:
    if not hasattr(request.app.state, "simulation_state"):
        request.app.state.simulation_state = SimulationState()
    simulation_state: SimulationState = request.app.state.simulation_state
    return simulation_state


async def run_long_job(
    request: Request, app_state: AppState, job: Callable[..., T], *arguments: Any
) -> T:
    async with get_simulation_state(request).long_job_lock:
        return await app_state.worker_pool.run_job(job, *arguments)


async def run_quick_simulation(
    app_state: AppState, encounter_json: str, deadline: float
) -> Results:
    """Play fights in every idle worker until `deadline`, a `time.time`."""
    pool, seed = app_state.worker_pool, resolve_seed(None, bit_count=32)
    share_count = max(1, pool.count_idle_workers())
    first_task, *other_tasks = tasks = [
        asyncio.create_task(
            pool.run_job(
                quick_odds.run_quick_share,
                encounter_json,
                quick_odds.QuickShare(seed, deadline, index, share_count),
            )
        )
        for index in range(share_count)
    ]
    try:
        batches = [await first_task]
        if other_tasks:
            # A worker that is still starting is not waited for.
            timeout = max(0, deadline - time()) + LATE_SHARE_TIMEOUT_SECONDS
            await asyncio.wait(other_tasks, timeout=timeout)
            batches += [task.result() for task in other_tasks if task.done()]
    finally:
        for task in tasks:
            task.cancel()
    if not batches[0].fight_count:
        slow_job = partial(simulation_jobs.simulate_odds, is_detailed=False)
        return await pool.run_job(slow_job, encounter_json)
    return await pool.run_job(quick_odds.build_quick_results, encounter_json, seed, batches)


async def run_until_disconnect(
    request: Request, app_state: AppState, work: Coroutine[Any, Any, T]
) -> T:
    """Await `work`. Cancel it if the client disconnects or the server stops."""
    task = asyncio.create_task(work)
    try:
        while not await request.is_disconnected():
            if app_state.is_stopping():
                raise Refusal("simulation cancelled: the server is stopping")
            if (await asyncio.wait([task], timeout=DISCONNECT_POLL_SECONDS))[0]:
                return task.result()
    finally:
        task.cancel()
    raise Refusal("simulation cancelled: the client disconnected")


class OddsRequest(BaseModel):
    draft: Draft
    quick: StrictBool = False


class TacticsWinRate(BaseModel):
    """The win rate under the party tactics or monster targeting style `name`."""

    name: str
    win: float
    shown: str


class OddsResponse(BaseModel):
    """`figures` are formatted for display, and never round to 0% or 100%."""

    summary: str
    win: float
    win_interval: tuple[float, float]
    figures: dict[str, str]
    fights: int
    by_tactics: list[TacticsWinRate]
    by_monster_tactics: list[TacticsWinRate]
    # The targeting style of the monsters, and whether every combat rule was played.
    targeting: str
    complete: bool
    small_print: list[str]
    report: str


def build_tactics_win_rate(sample: OddsSample) -> TacticsWinRate:
    return TacticsWinRate(
        name=sample.name, win=sample.win, shown=format_rounded_percent(sample.win)
    )


@router.post("/api/odds")
async def simulate_draft(
    body: OddsRequest, request: Request, app_state: AppStateDependency
) -> OddsResponse:
    """Simulate a draft for up to 0.3 seconds if `quick`, and otherwise for a few seconds."""
    quick_deadline = time() + QUICK_SIMULATION_SECONDS
    validator = await run_in_threadpool(
        DraftValidator, app_state.data_directory, "encounters", body.draft
    )
    simulation_state = get_simulation_state(request)
    encounter = validator.require_encounter()
    encounter_json = json.dumps(encounter.data)
    work = (
        run_quick_simulation(app_state, encounter_json, quick_deadline)
        if body.quick
        else run_long_job(request, app_state, simulation_jobs.simulate_odds, encounter_json)
    )
    results = await run_until_disconnect(request, app_state, work)
    rates = {"win": results.wins[results.side], **results.risks, "hp_left": results.hp_left}
    figures = {name: format_rounded_percent(rate) for name, rate in rates.items()}
    return OddsResponse(
        summary=results.summary,
        win=rates["win"],
        win_interval=results.intervals[results.side],
        figures=figures | {"rounds": f"{results.rounds['mean']:.1f}"},
        fights=results.fights,
        by_tactics=list(map(build_tactics_win_rate, results.by_tactics)),
        by_monster_tactics=list(map(build_tactics_win_rate, results.by_monster_tactics)),
        targeting=encounter.targeting,
        complete=results.complete,
        small_print=list_caveats(results, MAX_CAVEAT_NAME_COUNT),
        report=simulation_state.store_report(results),
    )


class TuningRequest(BaseModel):
    """`vary` is as for `fracas tune`, such as "Goblin.count". Give `win` or `death`, as "85%"."""

    draft: Draft
    vary: str
    win: str | None = None
    death: str | None = None
    # The number of fights that measure the result; by default, a few seconds' worth.
    fights: int | None = Field(None, ge=MIN_FIGHT_COUNT, le=DEFAULT_FIGHT_COUNT)


class TuningResponse(BaseModel):
    """`draft` contains the nearest value, whether or not that value `reached` the target."""

    summary: str
    vary: str
    reached: bool
    changes_it: bool
    edits: list[str]
    draft: Draft
    report: str


@router.post("/api/tune")
async def tune_draft(
    body: TuningRequest, request: Request, app_state: AppStateDependency
) -> TuningResponse:
    """Find the count, HP or damage that gives a win rate or a risk of death."""
    validator = await run_in_threadpool(
        DraftValidator, app_state.data_directory, "encounters", body.draft
    )
    encounter, draft = validator.require_encounter(), validator.draft
    simulation_state = get_simulation_state(request)
    if len(validator.sheets) != len(encounter.entries):
        raise BadInput("two heroes of the party have the same name; rename one, and tune again")
    arguments = json.dumps(encounter.data), body.vary, body.win, body.death, body.fights
    work = run_long_job(request, app_state, simulation_jobs.tune_encounter, *arguments)
    tuning, changes, options = await run_until_disconnect(request, app_state, work)
    for (key, index), change in zip(validator.sheets, changes, strict=True):
        draft[key][index] = None if change is None else draft[key][index] | change
    draft |= {
        key: [sheet for sheet in draft[key] if sheet] for key in ROSTER_FIELDS if key in draft
    }
    chosen_labels = [sample.shown for sample in tuning.readings if sample.value == tuning.value]
    return TuningResponse(
        summary=tuning.summary,
        vary=tuning.vary,
        reached=tuning.reached,
        changes_it=tuning.as_written not in chosen_labels,
        edits=tuning.edits,
        draft=normalize_draft(draft | {"options": options} if options else draft),
        report=simulation_state.store_report(tuning),
    )


@router.get("/reports/{report_id}", include_in_schema=False)
def render_report(report_id: str, request: Request) -> HTMLResponse:
    from fracas.reports.renderer import to_html

    results = get_simulation_state(request).reports.get(report_id)
    if results is None:
        raise NotFoundError("this report is no longer cached; open the encounter for a new one")
    return HTMLResponse(
        to_html(results), headers={"content-security-policy": REPORT_CONTENT_SECURITY_POLICY}
    )
