"""Each encounter's plan, cached on disk, so that all analyses of a live fight share one pilot."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from fracas.atomic_write import write_file_atomically
from fracas.encounters.encounter import Encounter
from fracas.errors import BadInput
from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.planning.pilot import PilotTimeoutError, PlanPilot
from fracas.lab.planning.plans import PartyPlan
from fracas.lab.simulator import FightSimulator
from fracas.lab.time_limit import DeadlineInterrupt
from fracas.version import VERSION

PLAN_ADAPTER = TypeAdapter(PartyPlan)
# A pilot that timed out is retried only with a timeout that is this many times as long.
RETRY_TIMEOUT_FACTOR = 1.5

# By cache path: this process's plans, in case the cache is not writable, and its expired timeouts.
selected_plans: dict[Path, PartyPlan] = {}
expired_timeouts: dict[Path, float] = {}


def build_cache_path(encounter: Encounter) -> Path:
    digest = sha256(json.dumps([VERSION, encounter.data]).encode())
    digest.update(encounter.house_rules.source if encounter.house_rules else b"")
    return user_cache_path("fracas", appauthor=False) / "plans" / f"{digest.hexdigest()[:32]}.json"


def load_or_select_plan(
    encounter: Encounter, scheduler: BatchScheduler, timeout_seconds: float
) -> PartyPlan:
    """Return the plan for the start of `encounter`, or raise `PilotTimeoutError`."""
    path = build_cache_path(encounter)
    if path in selected_plans:
        return selected_plans[path]
    with suppress(OSError, ValidationError):
        return PLAN_ADAPTER.validate_json(path.read_bytes())
    if encounter.list_simulation_errors():
        return ()
    if timeout_seconds < RETRY_TIMEOUT_FACTOR * expired_timeouts.get(path, 0):
        raise PilotTimeoutError
    try:
        plan = PlanPilot(FightSimulator(encounter), scheduler, timeout_seconds).select_plan()
    except (PilotTimeoutError, DeadlineInterrupt):
        expired_timeouts[path] = timeout_seconds
        raise
    selected_plans[path] = plan
    with suppress(OSError, BadInput):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file_atomically(path, PLAN_ADAPTER.dump_json(plan), replace=True)
    return plan
