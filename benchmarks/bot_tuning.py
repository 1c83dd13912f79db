"""Tunes the party's `EvaluationWeights` for one game, on the `tuning` set of encounters.

python benchmarks/bot_tuning.py GAME [ROUNDS [FIGHTS PER ROUND [WEIGHT=VALUE...]]]

Each round plays with every weight at random below, at or above its value, and moves a weight whose
mean score is clearly better at another level. The monsters keep the weights in the source.
"""

import sys
from random import Random

from encounter_generator import generate_encounter, scale_monsters, select_optional_ability

import fracas
from fracas.engine.introspection import list_assigned_attributes
from fracas.lab.simulator import FightSimulator
from fracas.tactics.weights import EvaluationWeights

ENCOUNTER_COUNT = 18
# Easier copies of some encounters, in which deaths decide the score.
EASY_ENCOUNTER_COUNT = 6
EASY_SCALE = 0.7
# The score of a fight is 1 for a win, less this if a hero dies.
DEATH_PENALTY = 0.5
FIGHTS_PER_BATCH = 4
LEVEL_RATIO = 1.5
MIN_LEVEL_STEP = 15
MIN_Z = 2.0
# Weights that are parts of a whole.
FRACTION_NAMES = ("enemy_threat", "ally_threat", "secondary_target", "concentration")


def create_simulators(game_id: str, weights: EvaluationWeights) -> list[FightSimulator]:
    """Return simulators whose parties read `weights`."""
    close_fights = [
        generate_encounter(game_id, "tuning", index) for index in range(ENCOUNTER_COUNT)
    ]
    for index, data in enumerate(close_fights[::2]):
        for position, hero in enumerate(data["heroes"][:2]):
            ability = select_optional_ability(game_id, index + position)
            hero["abilities"] = [*hero.get("abilities", []), ability]
    easy_fights = [scale_monsters(data, EASY_SCALE) for data in close_fights[:EASY_ENCOUNTER_COUNT]]
    simulators = [FightSimulator(fracas.Encounter(data)) for data in close_fights + easy_fights]
    for simulator in simulators:
        simulator.run_batch(first_seed=0, fight_count=1)
        belief = simulator.bots.sensible_bot.belief
        for hero in simulator.party:
            belief.get_fighter_info(simulator.fight.fighters[hero.id]).weights = weights
    return simulators


def measure_score(simulator: FightSimulator, first_seed: int) -> float:
    outcomes = simulator.run_batch(first_seed, FIGHTS_PER_BATCH, record_outcomes=True).outcomes
    win_count = outcomes["winner"].count(simulator.party_side)
    return (win_count - DEATH_PENALTY * sum(map(bool, outcomes["dead"]))) / FIGHTS_PER_BATCH


def list_levels(name: str, value: int) -> list[int]:
    lower = max(0, min(round(value / LEVEL_RATIO), value - MIN_LEVEL_STEP))
    higher = max(round(value * LEVEL_RATIO), value + MIN_LEVEL_STEP)
    return [lower, value, min(100, higher) if name in FRACTION_NAMES else higher]


def run_tuning_round(
    simulators: list[FightSimulator],
    weights: EvaluationWeights,
    values: dict[str, int],
    fight_count: int,
    random: Random,
) -> dict[str, int]:
    """Return `values` after one round, and print each change."""
    levels = {name: list_levels(name, value) for name, value in values.items()}
    score_sums = {name: [0.0] * 3 for name in values}
    squared_sum = 0.0
    group_count = fight_count // (3 * FIGHTS_PER_BATCH)
    for group in range(group_count):
        # A group plays the same seeds three times, with each level of each weight once.
        simulator, first_seed = simulators[group % len(simulators)], random.getrandbits(40)
        orders = {name: random.sample(range(3), 3) for name in values}
        scores = []
        for run in range(3):
            for name, order in orders.items():
                setattr(weights, name, levels[name][order[run]])
            scores.append(measure_score(simulator, first_seed))
        for run, score in enumerate(scores):
            squared_sum += (score - sum(scores) / 3) ** 2
            for name, order in orders.items():
                score_sums[name][order[run]] += score
    standard_error = squared_sum**0.5 / group_count
    new_values = dict(values)
    for name, sums in score_sums.items():
        best = max(range(3), key=sums.__getitem__)
        # Against the opposite level too, which detects a slope with twice the power.
        gain, slope = (sums[best] - sums[1]) / group_count, abs(sums[2] - sums[0]) / group_count
        is_clear = max(gain, slope / 1.25) > MIN_Z * standard_error
        if is_clear and gain > 1.3 * standard_error:
            new_values[name] = levels[name][best]
            print(f"  {name}: {values[name]} to {new_values[name]}, {100 * gain:+.1f} points")
    mean_score = sum(sums) / (3 * group_count)
    print(f"score {100 * mean_score:.1f} ±{100 * standard_error:.2f}", flush=True)
    return new_values


def main(game_id: str, round_count: str = "4", fight_count: str = "100000", *starts: str) -> None:
    weights = EvaluationWeights()
    simulators = create_simulators(game_id, weights)
    source_weights = simulators[0].bots.sensible_bot.policy.weights
    initial = {name: getattr(source_weights, name) for name in list_assigned_attributes(weights)}
    values = initial | {name: int(value) for name, value in (text.split("=") for text in starts)}
    random = Random(str(values))
    for _ in range(int(round_count)):
        values = run_tuning_round(simulators, weights, values, int(fight_count), random)
    print(game_id, *(f"{name}={value}" for name, value in values.items() if value != initial[name]))


if __name__ == "__main__":
    main(*sys.argv[1:])
