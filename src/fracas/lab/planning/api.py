"""When a run has a pilot, and the simulator that results from it."""

from math import inf
from time import perf_counter

from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.planning.pilot import PilotTimeoutError, PlanPilot
from fracas.lab.planning.plan_cache import load_or_select_plan
from fracas.lab.planning.plans import PartyPlan, apply_plan, exclude_edited_sheets
from fracas.lab.simulator import FightSimulator
from fracas.lab.time_limit import TimeLimit, TimeLimitError

# By default, a smaller run has no pilot, which would cost more than the run itself.
MIN_PILOTED_FIGHT_COUNT, MIN_PILOTED_SECONDS = 5_000, 2
# The part of a run's time limit that its pilots may use.
PILOT_TIME_FRACTION = 0.75
# The most that a live fight's first quick odds wait for the pilot.
MAX_LIVE_PILOT_SECONDS = 2.5
PILOT_TIMEOUT_CAVEAT = (
    "There was no time to try plans for the party, so it may do better than this; "
    "give --plan or more --seconds."
)


def is_pilot_enabled(plan: bool | None, count: int | None, seconds: float | None = None) -> bool:
    """Return `plan`, or if it is None, whether a run of `count` or `seconds` is large enough."""
    if plan is not None:
        return plan
    return (count or inf) >= MIN_PILOTED_FIGHT_COUNT and (seconds or inf) >= MIN_PILOTED_SECONDS


def select_party_plan(
    simulator: FightSimulator,
    scheduler: BatchScheduler,
    timeout_seconds: float = inf,
    *,
    is_kill_order_only: bool = False,
) -> PartyPlan:
    """A live fight keeps the plan of its encounter's start, so that their odds agree."""
    if simulator.state is None:
        pilot = PlanPilot(simulator, scheduler, timeout_seconds)
        return pilot.select_plan(is_kill_order_only=is_kill_order_only)
    plan = load_or_select_plan(simulator.encounter, scheduler, timeout_seconds)
    return exclude_edited_sheets(plan, simulator.state)


def create_planned_simulator(
    simulator: FightSimulator, scheduler: BatchScheduler
) -> FightSimulator:
    """Return a simulator whose party follows the pilot's plan, with no time limit."""
    return apply_plan(simulator, select_party_plan(simulator, scheduler))


def plan_encounters(
    simulators: list[FightSimulator],
    scheduler: BatchScheduler,
    time_limit: TimeLimit,
    extra_seconds: float | None,
) -> tuple[list[FightSimulator], list[str]]:
    """Return planned copies of the consecutive fights in `simulators`, and any caveats.

    Only the last may plan more than its kill order, since a pilot saves nothing for later fights.
    The pilots may take part of `time_limit`, or else extend it by up to `extra_seconds`. If they
    are too slow for that, they are abandoned and `simulators` is returned.
    """
    start_time, planned_simulators = perf_counter(), []
    pilot_limit = time_limit if extra_seconds is None else TimeLimit(extra_seconds)
    deadline = start_time + (extra_seconds or PILOT_TIME_FRACTION * time_limit.seconds)
    try:
        with pilot_limit.enforce_deadline():
            for simulator in simulators:
                plan = select_party_plan(
                    simulator,
                    scheduler,
                    timeout_seconds=deadline - perf_counter(),
                    is_kill_order_only=simulator is not simulators[-1],
                )
                planned_simulators.append(apply_plan(simulator, plan))
    except (PilotTimeoutError, TimeLimitError):
        return simulators, [PILOT_TIMEOUT_CAVEAT]
    finally:
        if extra_seconds is not None:
            time_limit.start_time += perf_counter() - start_time
    return planned_simulators, []
