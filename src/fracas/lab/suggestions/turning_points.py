"""The steps of a finished fight at which the party's win chance changed the most."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import pairwise
from math import ceil, hypot
from typing import Any, NamedTuple

from fracas.engine.snapshot import State
from fracas.errors import BadInput
from fracas.formatting import split_trailing_parentheses
from fracas.lab.results import compute_margin_of_error
from fracas.lab.simulating import validate_run_limits
from fracas.lab.simulator import find_party_side
from fracas.lab.suggestions.api import build_analysis_settings
from fracas.lab.suggestions.rollouts import RolloutPosition
from fracas.lab.suggestions.search import AnalysisSettings
from fracas.lab.suggestions.win_sample import WinSample
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.table import Table
from fracas.live.views.fight import filter_visible_events

DEFAULT_SECONDS = 3.0
MAX_POINT_COUNT = 48
MAX_TURNING_POINT_COUNT = 3
MIN_SWING = 0.05


class WinChancePoint(NamedTuple):
    step: int
    round: int
    win: float
    # Half-width of the 95% confidence interval.
    margin: float


@dataclass(frozen=True)
class TurningPoint:
    round: int
    # The party's win chance on either side of `events`.
    win_before: float
    win_after: float
    events: list[str]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class TurningPointRequest:
    settings: AnalysisSettings
    side: int
    # Both by step number.
    states: dict[int, State]
    event_texts: dict[int, list[str]]


def find_turning_points(
    table: Table,
    player: str | None = None,
    *,
    seconds: float | None = None,
    rollouts: int | None = None,
    seed: int | None = None,
) -> list[TurningPoint]:
    """Return the largest swings of a finished fight, in order. Parameters are as in `suggest`."""
    return search_turning_points(
        build_turning_point_request(table, player, seconds, rollouts, seed)
    )


def build_turning_point_request(
    table: Table,
    player: str | None = None,
    seconds: float | None = None,
    rollout_count: int | None = None,
    seed: int | None = None,
) -> TurningPointRequest:
    validate_run_limits(rollout_count, None, seconds, count_name="rollouts")
    table.require_house_rules()
    last_step = table.read_last_step()
    live_fight = LiveFight(table.encounter, last_step.state)
    settings = build_analysis_settings(
        table, live_fight, player, seconds or DEFAULT_SECONDS, rollout_count, seed
    )
    if last_step.questions or not live_fight.fight.over:
        raise BadInput("the fight is not over, so it has no turning points yet")
    event_texts = read_event_texts(table, settings.participant)
    # A step that shows the participant nothing must not be a point of their line.
    numbers = sorted({0, *(number for number, texts in event_texts.items() if texts)})
    stride = ceil(len(numbers) / MAX_POINT_COUNT)
    with table.save_file.open_transaction() as transaction:
        steps = [transaction.read_step(number) for number in numbers[:-1:stride]]
    states = {step.number: step.state for step in (*steps, last_step) if not step.questions}
    return TurningPointRequest(settings, find_party_side(live_fight.fight), states, event_texts)


def read_event_texts(table: Table, participant: Participant) -> dict[int, list[str]]:
    """Return the events without headings and roll traces, by the number of each unamended step."""
    with table.save_file.open_transaction() as transaction:
        records_by_serial = dict(transaction.read_step_events())
        serials = transaction.read_serials_by_step_number()
    return {
        number: [
            split_trailing_parentheses(event.text)[0]
            for event in filter_visible_events(participant, records_by_serial[serial])
            if not event.is_heading
        ]
        for number, serial in sorted(serials.items())
        if serial in records_by_serial
    }


def search_turning_points(request: TurningPointRequest) -> list[TurningPoint]:
    return select_turning_points(estimate_win_chance_line(request), request.event_texts)


def estimate_win_chance_line(request: TurningPointRequest) -> list[WinChancePoint]:
    """Give each state an equal part of the budget, and the same seeds."""
    settings, points = request.settings, []
    last_state = request.states[max(request.states)]
    with settings.begin_analysis(last_state) as (encounter, _, budget):
        for point_count, (number, state) in enumerate(request.states.items(), 1):
            position = RolloutPosition(encounter, state, settings.participant)
            rollout, is_exact = partial(position.run_rollout, (), request.side), position.fight.over
            sample = WinSample()
            while not sample.rollout_count or (
                not is_exact and budget.get_spent_fraction() < point_count / len(request.states)
            ):
                seed = settings.seed + sample.rollout_count
                sample.add_outcome(budget.run_rollout(rollout, seed), seed)
            win, trial_count = sample.estimate_win_chance()
            margin = 0 if is_exact else compute_margin_of_error(win * trial_count, trial_count)
            points.append(WinChancePoint(number, state["fight"]["round"], win, margin))
    return points


def select_turning_points(
    points: Sequence[WinChancePoint], event_texts: Mapping[int, list[str]]
) -> list[TurningPoint]:
    """Return the largest changes between consecutive `points` that exceed the sampling error."""
    swings = []
    # An amended step is no longer part of the fight.
    for before, after in pairwise(point for point in points if point.step in event_texts):
        texts = [
            text
            for number in range(before.step + 1, after.step + 1)
            for text in event_texts.get(number, ())
        ]
        min_swing = max(MIN_SWING, hypot(before.margin, after.margin))
        if texts and abs(after.win - before.win) > min_swing:
            swings.append(TurningPoint(max(1, before.round), before.win, after.win, texts))
    largest_indices = sorted(
        range(len(swings)),
        key=lambda index: -abs(swings[index].win_after - swings[index].win_before),
    )[:MAX_TURNING_POINT_COUNT]
    return [swings[index] for index in sorted(largest_indices)]
