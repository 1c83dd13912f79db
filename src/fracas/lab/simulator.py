"""`FightSimulator`, which runs batches of one fight in this process."""

import json
from functools import partial
from operator import attrgetter
from time import perf_counter

from fracas.checkpoints import record_work
from fracas.contract.game import Game, ResourceDefinition
from fracas.encounters.encounter import ROSTER_FIELDS, Encounter
from fracas.encounters.house_rules import HouseRules, translate_house_rule_errors
from fracas.engine import snapshot
from fracas.engine.ability import Ability
from fracas.engine.aftermath import AftermathResolver
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.engine.limits import find_ability_usage
from fracas.engine.pool_definition import REFILL_FIGHT
from fracas.engine.pools import DeclaredPool
from fracas.lab.accumulators import MAX_ROUND_COUNT, AccumulatorSchema, BatchAccumulator
from fracas.lab.batch import run_fight_to_completion, run_fights
from fracas.lab.batch_results import BatchResult, collect_batch_result
from fracas.lab.parallel.jobs import BatchJob, BatchRunner
from fracas.live.continuation import create_position_restorer, play_until_skips_expire
from fracas.live.live_fight import LiveFight
from fracas.live.positions import PAUSED_KEY, PausedCommand
from fracas.tactics.presets import PLAIN_TACTICS_ID

SETUP_WORK_UNITS_PER_FIGHTER = 500


class FightSimulator:
    """Runs one fight repeatedly, from its start or from a `state` that `position_at` returned."""

    def __init__(self, encounter: Encounter, state: snapshot.State | None = None) -> None:
        self.encounter = encounter
        self.state = state
        # What `apply_plan` added to the sheets of `encounter`, in the GM's words.
        self.plan_description = ""
        live_fight = LiveFight(encounter, state)
        self.fight = fight = live_fight.fight
        self.bots = encounter.create_bot_controller(fight)
        self.restore_state = (
            None if state is None else create_position_restorer(live_fight, self.bots, state)
        )
        self.paused_fight = (
            PausedCommand(encounter, state) if state and PAUSED_KEY in state else None
        )
        self.fighter_count = len(fight.fighters)
        record_work(SETUP_WORK_UNITS_PER_FIGHTER * self.fighter_count)
        # Never run, so it keeps the initial state for the results to compare with.
        self.initial_live_fight = create_initial_live_fight(encounter, state)
        self.initial_fight = initial_fight = self.initial_live_fight.fight
        self.party_side = find_party_side(initial_fight)
        side_members = [
            fighter
            for fighter in initial_fight.fighters
            if fighter.side == self.party_side and fighter.status < STATUS_DEAD
        ]
        # The fighters whose deaths the results count.
        self.party = [fighter for fighter in side_members if fighter.is_hero] or side_members
        self.aftermath = create_aftermath_resolver(encounter.game, fight, self.party_side)
        self.resources = [
            (hero, resource)
            for hero in self.party
            for resource in list_resources(encounter.game, hero)
        ]
        party_ids = {hero.id for hero in self.party}
        party_mask = [fighter.id in party_ids for fighter in initial_fight.fighters]
        self.schema = schema = AccumulatorSchema(
            len(initial_fight.sides), self.party_side, party_mask
        )
        schema.measure_count = len(encounter.game.measures)
        schema.ending_count = len(encounter.game.endings)
        schema.resource_owner_ids = [hero.id for hero, _ in self.resources]
        schema.resource_readers = [resource.get_remaining for _, resource in self.resources]
        schema.round_offset = max(0, initial_fight.round - 1)

    def run_batch(
        self,
        first_seed: int,
        fight_count: int,
        *,
        record_outcomes: bool = False,
        trace_end: int = 0,
    ) -> BatchResult:
        """Run `fight_count` fights. With `record_outcomes`, also return each fight's outcome.

        The dice of each fight whose seed is below `trace_end` are returned too.
        """
        start_time = perf_counter()
        accumulator = BatchAccumulator(self.schema, record_outcomes, trace_end)
        with translate_house_rule_errors(self.encounter.house_rules):
            if self.paused_fight is None:
                run_fights(
                    self.fight,
                    self.bots,
                    accumulator,
                    self.restore_state,
                    first_seed,
                    fight_count,
                    self.aftermath,
                )
            else:
                last_round = self.schema.round_offset + MAX_ROUND_COUNT
                for seed in range(first_seed, first_seed + fight_count):
                    fight = self.paused_fight.complete_paused_command(seed)
                    fight.roller.recorder = accumulator.recorder
                    play_until_skips_expire(self.paused_fight.live_fight, self.paused_fight.bots)
                    run_fight_to_completion(fight, self.paused_fight.bots, last_round)
                    resolve_aftermath(self.encounter.game, fight, self.party_side)
                    accumulator.record_fight(fight, seed)
        return collect_batch_result(accumulator, fight_count, perf_counter() - start_time)


def create_fight_job(
    simulator: FightSimulator, *, record_outcomes: bool = False, trace_end: int = 0
) -> BatchJob[BatchResult]:
    """Return a job in which each seed is one fight. The options are as for `run_batch`."""
    plan_json = json.dumps([simulator.encounter.data, simulator.state])
    arguments = plan_json, simulator.encounter.house_rules, record_outcomes, trace_end
    local_runner = partial(
        simulator.run_batch, record_outcomes=record_outcomes, trace_end=trace_end
    )
    return BatchJob(create_fight_runner, *arguments, local_runner=local_runner)


def create_fight_runner(
    plan_json: str, house_rules: HouseRules | None, record_outcomes: bool, trace_end: int
) -> BatchRunner[BatchResult]:
    """Rebuild the simulator of a `create_fight_job` job in a worker process."""
    data, state = json.loads(plan_json)
    simulator = FightSimulator(Encounter(data, house_rules=house_rules), state)
    return partial(simulator.run_batch, record_outcomes=record_outcomes, trace_end=trace_end)


def create_initial_live_fight(
    encounter: Encounter, state: snapshot.State | None = None
) -> LiveFight:
    live_fight = LiveFight(encounter, state)
    fight = live_fight.fight
    if state is None:
        fight.reset()
        fight.rules.reset()
        for fighter in fight.fighters:
            fighter.reset()
    return live_fight


def create_aftermath_resolver(game: Game, fight: Fight, side: int) -> AftermathResolver | None:
    """Return None if `game` has no resolver, or `side` plays the `plain` baseline."""
    is_plain = all(
        (fighter.tactics or fight.default_tactics) == PLAIN_TACTICS_ID
        for fighter in fight.fighters
        if fighter.starting_side == side and fighter.is_hero
    )
    return None if is_plain or game.aftermath is None else game.aftermath(fight, side)


def resolve_aftermath(game: Game, fight: Fight, side: int) -> None:
    if resolver := create_aftermath_resolver(game, fight, side):
        resolver.resolve_victory()


def find_party_side(fight: Fight) -> int:
    """Return the index of the side `heroes`, else of the first hero's side, else 0."""
    if ROSTER_FIELDS[0] in fight.sides:
        return fight.sides.index(ROSTER_FIELDS[0])
    return next((fighter.side for fighter in fight.fighters if fighter.is_hero), 0)


def list_resources(game: Game, hero: Fighter) -> list[ResourceDefinition]:
    limited_abilities = [ability for ability in (*hero.attacks, *hero.abilities) if ability.uses]
    resources = [
        ResourceDefinition("mana", attrgetter("mana")),
        *game.resources(hero),
        *(
            ResourceDefinition(definition.name, DeclaredPool(definition.name).get_count)
            for definition in hero.pool_definitions
            if definition.refill_period >= REFILL_FIGHT and not definition.is_hidden
        ),
        *map(create_ability_uses_resource, limited_abilities),
    ]
    return [resource for resource in resources if resource.get_remaining(hero)]


def create_ability_uses_resource(ability: Ability) -> ResourceDefinition:
    def count_remaining_uses(user: Fighter) -> int:
        usage = find_ability_usage(user, ability)
        return ability.uses if usage is None else ability.uses - usage.use_count

    return ResourceDefinition(ability.name, count_remaining_uses)
