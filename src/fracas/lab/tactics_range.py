"""Secondary samples of a fight under other party tactics and monster targeting styles."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from fracas.cancellation import raise_if_cancelled
from fracas.lab.aggregation import build_odds_sample
from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.results import OddsSample
from fracas.lab.simulator import FightSimulator
from fracas.lab.stopping_rules import (
    StoppingRule,
    create_timeout_predicate,
    run_batches_until_stopped,
)
from fracas.lab.tactics_overrides import (
    get_effective_tactics,
    get_sheet_tactics,
    list_gm_fighters,
    override_sheet_field,
)
from fracas.lab.time_limit import TimeLimit, TimeLimitError
from fracas.tactics.presets import TARGETING_NAMES

TACTICS_PRESET_NAMES = ("reckless", "sensible", "cautious", "plain")
# Bounds on the fight count of each secondary sample.
MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE = 100, 2_000
# The main sample is this many times as large as a secondary one, within those bounds.
SAMPLE_SIZE_DIVISOR = 10
# With a smaller main sample, other tactics are sampled only on request.
MIN_FIGHT_COUNT_FOR_TACTICS_SAMPLES = 1_000

# Per secondary sample, a factory for its simulator; None if the main sample covers it.
SimulatorFactories = dict[str, Callable[[], FightSimulator] | None]


def compute_sample_size(main_count: int, divisor: int = SAMPLE_SIZE_DIVISOR) -> int:
    return min(max(main_count // divisor, MIN_SAMPLE_SIZE), MAX_SAMPLE_SIZE, main_count)


def build_tactics_factories(
    original_simulator: FightSimulator, simulator: FightSimulator
) -> SimulatorFactories:
    """Return a factory per preset. A hero whose sheet sets `tactics` keeps them."""
    variable_heroes = [
        simulator.initial_fight.fighters[hero.id]
        for hero in original_simulator.party
        if not get_sheet_tactics(original_simulator, hero)
    ]
    current_tactics = {get_effective_tactics(simulator, hero) for hero in variable_heroes}
    factories: SimulatorFactories = {}
    for name in TACTICS_PRESET_NAMES if variable_heroes else ():
        tactics_by_sheet = {hero.key: name for hero in variable_heroes}
        factory = partial(override_sheet_field, simulator, "tactics", tactics_by_sheet)
        factories[name] = None if current_tactics == {name} else factory
    return factories


def build_targeting_factories(
    original_simulator: FightSimulator, simulator: FightSimulator
) -> SimulatorFactories:
    """Return a factory per style. A monster whose sheet sets `targeting` keeps it."""
    variable_monsters = [
        monster
        for monster in list_gm_fighters(simulator)
        if not original_simulator.initial_fight.fighters[monster.id].targeting
        and get_effective_tactics(simulator, monster) != "plain"
    ]
    current_styles = {
        monster.targeting or simulator.encounter.targeting for monster in variable_monsters
    }
    factories: SimulatorFactories = {}
    for name in TARGETING_NAMES if variable_monsters else ():
        styles_by_sheet = {monster.key: name for monster in variable_monsters}
        factory = partial(override_sheet_field, simulator, "targeting", styles_by_sheet, name)
        factories[name] = None if current_styles == {name} else factory
    return factories


def build_range_factories(
    original_simulator: FightSimulator, simulator: FightSimulator
) -> SimulatorFactories:
    """`simulator` is `original_simulator` with the caller's overrides."""
    targeting_factories = build_targeting_factories(original_simulator, simulator)
    return targeting_factories | build_tactics_factories(original_simulator, simulator)


def build_range_fields(samples: Mapping[str, OddsSample]) -> dict[str, Any]:
    """Return the result fields `by_tactics` and `by_monster_tactics`."""
    return {
        "by_tactics": [samples[name] for name in TACTICS_PRESET_NAMES if name in samples],
        "by_monster_tactics": [samples[name] for name in TARGETING_NAMES if name in samples],
    }


def run_secondary_samples(
    factories: SimulatorFactories,
    build_main_sample: Callable[[str], OddsSample],
    scheduler: BatchScheduler,
    seed: int,
    fight_count: int,
    time_limit: TimeLimit,
) -> dict[str, OddsSample]:
    """Run every sample on the same seeds, which reduces the variance of their differences.

    `build_main_sample` returns the main sample under a given name. A sample in which no fight
    finishes within `time_limit` is omitted.
    """
    samples = {
        name: build_main_sample(name) for name, factory in factories.items() if factory is None
    }
    required_factories = {
        name: factory for name, factory in factories.items() if factory is not None
    }
    for index, (name, factory) in enumerate(required_factories.items()):
        timeout = time_limit.get_remaining_seconds() / (len(required_factories) - index)
        stopping_rule = StoppingRule(fight_count, create_timeout_predicate(timeout))
        with suppress(TimeLimitError), time_limit.enforce_deadline():
            raise_if_cancelled()
            simulator = factory()
            batch, _ = run_batches_until_stopped(stopping_rule, scheduler, simulator, seed)
            samples[name] = build_odds_sample(name, simulator, batch)
    return samples


def sample_tactics_range(
    original_simulator: FightSimulator,
    simulator: FightSimulator,
    build_main_sample: Callable[[str], OddsSample],
    scheduler: BatchScheduler,
    seed: int,
    main_count: int,
) -> dict[str, OddsSample]:
    """Sample the range with no time limit, unless `main_count` fights is too small a run."""
    if main_count < MIN_FIGHT_COUNT_FOR_TACTICS_SAMPLES or simulator.encounter.tactics == "plain":
        return {}
    factories = build_range_factories(original_simulator, simulator)
    sample_size = compute_sample_size(main_count)
    return run_secondary_samples(
        factories, build_main_sample, scheduler, seed, sample_size, TimeLimit(None)
    )
