"""Finds the best plays in a position that is given as plain data, so a worker process can do it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from math import ceil, floor
from typing import Any, NamedTuple

from fracas.encounters.encounter import Encounter
from fracas.encounters.house_rules import HouseRules, translate_house_rule_errors
from fracas.engine.snapshot import State
from fracas.errors import BadInput
from fracas.formatting import format_percent
from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.planning.api import is_pilot_enabled, plan_encounters
from fracas.lab.simulating import load_cached_encounter
from fracas.lab.simulator import FightSimulator
from fracas.lab.suggestions.candidates import Play
from fracas.lab.suggestions.rollouts import Rollout, RolloutPosition, run_paused_rollout
from fracas.lab.suggestions.screening import list_legal_plays
from fracas.lab.suggestions.selection import RolloutBudget, rank_rollouts
from fracas.lab.time_limit import TimeLimit, TimeLimitError
from fracas.live.participants import Participant
from fracas.live.positions import PausedCommand

# With the start of a process, an answer then takes less than 2 seconds.
DEFAULT_SECONDS = 1.3
# A slow fight may overrun its time by this much, to give every finalist one rollout.
GRACE_SECONDS = 8
SCREENING_BUDGET_FRACTION = 0.4
# The part of an analysis's time that the pilot may take, if the party's plan is not yet cached.
PILOT_BUDGET_FRACTION = 0.55


@dataclass(frozen=True)
class Suggestion:
    """A play: `command`, and then each of `then`, such as the attack that follows a move."""

    command: str
    then: list[str]
    # The side whose win chance `win` is: that of the fighter who acts.
    side: str
    win: float
    win_interval: tuple[float, float]
    rollouts: int
    # What the party is assumed to do afterwards, such as "kills every Archer first"; or empty.
    plan: str = ""

    @property
    def commands(self) -> list[str]:
        return [self.command, *self.then]

    def format_win(self) -> str:
        """Sampling proves neither 0% nor 100%, so those read as a bound, such as ">99%"."""
        resolution_percent = ceil(100 / (self.rollouts + 1))
        bounds = {0.0: f"<{resolution_percent}%", 1.0: f">{100 - resolution_percent}%"}
        return bounds.get(self.win) or format_percent(self.win, 0)

    def format_interval(self) -> str:
        low, high = self.win_interval
        return f"{floor(100 * low)}–{ceil(100 * high)}%"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        actor_prefix = self.command.partition(": ")[0] + ": "
        later_commands = (command.removeprefix(actor_prefix) for command in self.then)
        return ", then ".join([self.command, *later_commands])


class AnalysisContext(NamedTuple):
    # Its heroes' sheets include the plan.
    encounter: Encounter
    plan_description: str
    budget: RolloutBudget


@dataclass(frozen=True)
class AnalysisSettings:
    encounter_data: Mapping[str, Any]
    house_rules: HouseRules | None
    participant: Participant
    seed: int
    seconds: float
    # If given, it replaces `seconds`.
    rollout_count: int | None

    @contextmanager
    def begin_analysis(self, state: State) -> Iterator[AnalysisContext]:
        seconds = None if self.rollout_count else self.seconds
        time_limit = TimeLimit(seconds, grace_seconds=GRACE_SECONDS)
        try:
            with time_limit.enforce_deadline(), translate_house_rule_errors(self.house_rules):
                encounter = load_cached_encounter(json.dumps(self.encounter_data), self.house_rules)
                encounter, plan_description = self.apply_party_plan(encounter, state, time_limit)
                budget = RolloutBudget(time_limit, self.rollout_count)
                yield AnalysisContext(encounter, plan_description, budget)
        except TimeLimitError:
            raise TimeLimitError(
                f"this fight is too slow to play out within {self.seconds + GRACE_SECONDS:g} s; "
                "allow more with --seconds, in the terminal"
            ) from None

    def apply_party_plan(
        self, encounter: Encounter, state: State, time_limit: TimeLimit
    ) -> tuple[Encounter, str]:
        """Players get no plan, since the pilot selects it against the monsters' secret sheets."""
        if not (self.participant.is_gm and is_pilot_enabled(None, self.rollout_count)):
            return encounter, ""
        [simulator], _ = plan_encounters(
            [FightSimulator(encounter, state)],
            BatchScheduler(jobs=1),
            TimeLimit(None),
            extra_seconds=PILOT_BUDGET_FRACTION * time_limit.seconds,
        )
        return simulator.encounter, simulator.plan_description


@dataclass(frozen=True)
class SuggestionRequest:
    settings: AnalysisSettings
    state: State
    side: int
    # The fighters whose actions are candidates; none while a question is open.
    actor_ids: list[int]
    # The position after each candidate answer, by its command.
    answer_positions: dict[str, State]


def search_suggestions(request: SuggestionRequest) -> list[Suggestion]:
    settings, side = request.settings, request.side
    with settings.begin_analysis(request.state) as (encounter, plan_description, budget):
        position = RolloutPosition(encounter, request.state, settings.participant)
        rollouts: dict[Play, Rollout] = {}
        if request.actor_ids:
            if position.fight.over:
                raise BadInput("no enemy is in sight, so there is nothing to suggest")
            plays = list_legal_plays(
                position,
                [position.fight.fighters[actor_id] for actor_id in request.actor_ids],
                lambda: budget.get_spent_fraction() > SCREENING_BUDGET_FRACTION,
            )
            for play in plays:
                rollouts[play.texts] = partial(position.run_rollout, play.commands, side)
        for command, state in request.answer_positions.items():
            rollouts[command,] = partial(run_paused_rollout, PausedCommand(encounter, state), side)
        if not rollouts:
            return []
        estimates = rank_rollouts(list(rollouts.values()), budget, settings.seed)
    texts, side_name = list(rollouts), request.state["sides"][side]
    return [
        Suggestion(
            command=texts[estimate.index][0],
            then=list(texts[estimate.index][1:]),
            side=side_name,
            win=estimate.win,
            win_interval=estimate.win_interval,
            rollouts=estimate.rollout_count,
            plan=plan_description,
        )
        for estimate in estimates
    ]
