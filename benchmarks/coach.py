"""How much a party gains over the default bots by always following `suggest`.

The party plays whole live fights by the first suggestion. Counting their wins would take thousands
of fights. Instead, each decision's advantage over the bot's own is measured on fresh common dice.
By the performance difference lemma, the sum over a fight is an unbiased estimate of the gain.

The lemma needs the positions that following `suggest` leads to, so no search can be omitted by
sampling decisions. Time is saved in three other ways, none of which adds bias: a forced play is not
searched, and Russian roulette cuts short both evaluations that show no difference and fights that
are all but decided.
"""

import argparse
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from math import sqrt
from random import Random
from statistics import fmean, stdev
from time import process_time, time
from typing import NamedTuple

from encounter_generator import HELD_OUT_SET_NAME, generate_encounter
from timing import format_maximum_warning

import fracas
from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.planning.api import create_planned_simulator
from fracas.lab.simulator import FightSimulator, find_party_side
from fracas.lab.suggestions.api import build_suggestion_request, play_suggestion
from fracas.lab.suggestions.bot_observation import observe_bot
from fracas.lab.suggestions.rollouts import Rollout, RolloutPosition, run_paused_rollout
from fracas.lab.suggestions.screening import try_play
from fracas.lab.suggestions.search import Suggestion, SuggestionRequest, search_suggestions
from fracas.live.positions import PausedCommand, position_at
from fracas.rules import list_built_in_game_ids

MAX_GAIN_POINTS = 6
MAX_DECISION_COUNT = 500
# Beyond every seed that a search uses.
FIRST_EVALUATION_SEED = 1 << 62
# Russian roulette continues 1 time in this many, and then multiplies the weight by it.
ROULETTE_WEIGHT = 4
# An evaluation meets the roulette if the scores are equal on this many seeds.
PROBE_SEED_COUNT = 20
# A fight meets the roulette, once, when the win chance is this close to 0 or 1.
DECIDED_MARGIN = 0.03


class Decision(NamedTuple):
    # In percentage points, and weighted for the roulette.
    advantage: float
    suggestion: str
    bot_play: str


class FightResult(NamedTuple):
    game_id: str
    encounter_index: int
    decisions: list[Decision]
    cpu_seconds: float

    def compute_gain(self) -> float:
        return sum(decision.advantage for decision in self.decisions)


@cache
def load_encounter(game_id: str, set_name: str, index: int) -> fracas.Encounter:
    """The party's plan is on its sheets, so it applies whatever the number of rollouts."""
    data = generate_encounter(game_id, set_name, index)
    encounter = fracas.Encounter(data | {"table": {"reactions": "ask", "missing_stats": "usual"}})
    return create_planned_simulator(FightSimulator(encounter), BatchScheduler(jobs=1)).encounter


def create_rollout_pair(
    table: fracas.Table, request: SuggestionRequest, suggestion: Suggestion
) -> tuple[Rollout, Rollout, str]:
    """Return rollouts of `suggestion` and of the bot's own decision, and the latter's log text."""
    encounter, side = table.encounter, request.side
    if table.read_last_step().questions:
        states = request.answer_positions[suggestion.command], position_at(table)
        first, second = (
            partial(run_paused_rollout, PausedCommand(encounter, state), side) for state in states
        )
        return first, second, "another answer"
    position = RolloutPosition(encounter, request.state, request.settings.participant)
    actors = {fighter.name: fighter for fighter in position.fight.fighters}
    actor = actors[suggestion.command.partition(": ")[0]]
    bot_play = "; ".join(observe_bot(position, actor).event_texts)
    play = try_play(position, actor, tuple(suggestion.commands), [])
    assert play is not None, f"suggestion {suggestion} is refused"
    return (
        partial(position.run_rollout, play.commands, side),
        partial(position.run_rollout, (), side),
        bot_play,
    )


def measure_advantage(coached: Rollout, uncoached: Rollout, seeds: range, random: Random) -> float:
    """Return the win chance of `coached` minus that of `uncoached`, in percentage points."""
    weight = 1
    if all(coached(seed).score == uncoached(seed).score for seed in seeds[:PROBE_SEED_COUNT]):
        if random.randrange(ROULETTE_WEIGHT):
            return 0
        weight = ROULETTE_WEIGHT
    differences = (
        coached(seed).is_win - uncoached(seed).is_win for seed in seeds[PROBE_SEED_COUNT:]
    )
    return 100 * weight * fmean(differences)


def iter_decisions(
    table: fracas.Table, fight_number: int, options: argparse.Namespace
) -> Iterator[Decision]:
    """Play `table` by the first suggestion, and yield each decision that had an alternative."""
    party_side = find_party_side(table.restore_fight(table.read_last_step()))
    table.do("bot monsters always")
    random, weight = Random(fight_number), 1
    seed_count = PROBE_SEED_COUNT + options.evaluations
    for seed in range(fight_number * MAX_DECISION_COUNT, (fight_number + 1) * MAX_DECISION_COUNT):
        view = table.show()
        if view.over and not view.questions:
            return
        request = build_suggestion_request(table, rollout_count=1, seed=seed)
        if request.side != party_side:
            # A summoned monster.
            table.do(f"bot {(view.questions[0].who if view.questions else view.acting[0])} always")
            continue
        suggestion, *alternatives = search_suggestions(request)
        if alternatives:
            request = build_suggestion_request(table, rollout_count=options.rollouts, seed=seed)
            suggestion = search_suggestions(request)[0]
        coached, uncoached, bot_play = create_rollout_pair(table, request, suggestion)
        first_seed = FIRST_EVALUATION_SEED + seed * seed_count
        seeds = range(first_seed, first_seed + seed_count)
        advantage = measure_advantage(coached, uncoached, seeds, random)
        yield Decision(weight * advantage, str(suggestion), bot_play)
        if alternatives and weight == 1 and abs(suggestion.win - 0.5) > 0.5 - DECIDED_MARGIN:
            if random.randrange(ROULETTE_WEIGHT):
                return
            weight = ROULETTE_WEIGHT
        play_suggestion(table, suggestion.commands)
    raise AssertionError(f"fight {fight_number} exceeds {MAX_DECISION_COUNT} decisions")


def play_fight(fight_number: int, options: argparse.Namespace) -> FightResult | None:
    """Return None if the deadline has passed. A fight in progress is always finished."""
    if time() > options.deadline:
        return None
    start_time = process_time()
    repetition, game_index = divmod(fight_number, len(options.games))
    game_id, index = options.games[game_index], repetition % options.encounters
    table = fracas.start(load_encounter(game_id, options.set, index), seed=fight_number)
    decisions = list(iter_decisions(table, fight_number, options))
    return FightResult(game_id, index, decisions, process_time() - start_time)


def print_gain(title: str, results: list[FightResult]) -> None:
    gains = [result.compute_gain() for result in results]
    margin = f"{1.96 * stdev(gains) / sqrt(len(gains)):.1f}" if len(gains) > 1 else "?"
    print(
        f"{title:<10} gains {fmean(gains):+5.1f} ± {margin} points in {len(results)} fights, of "
        f"{fmean(len(result.decisions) for result in results):.0f} decisions each; "
        f"{sum(result.cpu_seconds for result in results):.0f} CPU seconds"
        + (format_maximum_warning(fmean(gains), MAX_GAIN_POINTS) if title == "all" else "")
    )


def print_largest_advantages(results: list[FightResult], decision_count: int) -> None:
    decisions = [
        (decision, result.encounter_index) for result in results for decision in result.decisions
    ]
    for (advantage, suggestion, bot_play), index in sorted(decisions)[::-1][:decision_count]:
        print(f"    {advantage:+.0f} in encounter {index}: {suggestion} (bot: {bot_play})")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default=HELD_OUT_SET_NAME, help="the name of the encounter set")
    parser.add_argument("--seconds", type=float, default=1800, help="start no fight after this")
    parser.add_argument("--fights", type=int, default=40, help="or after this many")
    parser.add_argument("--rollouts", type=int, default=2000, help="for each suggestion")
    parser.add_argument("--evaluations", type=int, default=300, help="pairs for each advantage")
    parser.add_argument("--encounters", type=int, default=8, help="for each game")
    parser.add_argument("--list", type=int, default=0, help="largest advantages for each game")
    parser.add_argument("--games", nargs="+", default=list(list_built_in_game_ids()))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.deadline = time() + options.seconds
    return options


def main() -> None:
    options = parse_options()
    with ProcessPoolExecutor(options.jobs) as executor:
        outcomes = executor.map(partial(play_fight, options=options), range(options.fights))
        results = [result for result in outcomes if result is not None]
    print(f"{options.rollouts} rollouts for each suggestion")
    for game_id in dict.fromkeys(result.game_id for result in results):
        game_results = [result for result in results if result.game_id == game_id]
        print_gain(game_id, game_results)
        print_largest_advantages(game_results, options.list)
    print_gain("all", results)


if __name__ == "__main__":
    main()
