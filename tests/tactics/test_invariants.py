"""Invariants of bot-played fights: determinism, cache consistency and termination."""

from random import Random

import pytest
from helpers import COVERAGE_FILES

import fracas
from fracas.dice.roller import Roller
from fracas.encounters.samples import index_sample_files_by_name
from fracas.engine import snapshot
from fracas.engine.fight import NO_INDEX
from fracas.engine.fighter import STATUS_OUT, STATUS_UP
from fracas.engine.roster import reset_and_start_fight
from fracas.lab.batch import run_fight_to_completion
from fracas.lab.simulator import FightSimulator
from fracas.lab.tactics_overrides import override_tactics
from fracas.rules import list_game_ids

ENCOUNTER_FILES = [*index_sample_files_by_name().values(), *COVERAGE_FILES]
parametrize_files = pytest.mark.parametrize("file", ENCOUNTER_FILES, ids=lambda file: file.stem)


@parametrize_files
@pytest.mark.parametrize("tactics", ["sensible", "reckless", "cautious"])
def test_fight_result_is_independent_of_earlier_fights(file, tactics):
    encounter = fracas.load(file)

    def compute_fingerprints(first_seed, fight_count):
        simulator = override_tactics(FightSimulator(encounter, state=None), tactics)
        batch = simulator.run_batch(first_seed, fight_count, record_outcomes=True)
        return batch.outcomes["fingerprint"]

    fingerprints = compute_fingerprints(first_seed=0, fight_count=12)
    assert fingerprints[9:] == compute_fingerprints(first_seed=9, fight_count=3)


@parametrize_files
def test_logging_does_not_change_final_state(file):
    encounter = fracas.load(file)

    def run_fight(seed, is_logging):
        fight = encounter.create_fight()
        fight.answerer = bots = encounter.create_bot_controller(fight)
        fight.roller, fight.watched = Roller(seed), is_logging
        reset_and_start_fight(fight)
        run_fight_to_completion(fight, bots, last_round=20)
        return snapshot.serialize_fight(fight)

    for seed in range(3):
        assert run_fight(seed, is_logging=True) == run_fight(seed, is_logging=False)


@parametrize_files
def test_weakest_enemy_cache_matches_full_scan(file):
    encounter = fracas.load(file)
    fight = encounter.create_fight()
    fight.answerer = bots = encounter.create_bot_controller(fight)
    for seed in range(4):
        fight.roller = Roller(seed)
        reset_and_start_fight(fight)
        while not fight.over and fight.round < 20:
            for fighter in fight.fighters:
                enemies = fight.list_enemies(fighter)
                expected = min(enemies, key=lambda enemy: enemy.hp, default=None)
                assert fight.find_weakest_enemy(fighter) is expected
            bots.play_turn(fight)


@parametrize_files
def test_fight_is_over_exactly_when_no_opposed_sides_remain(file):
    encounter = fracas.load(file)
    fight, random = encounter.create_fight(), Random(1)
    fight.answerer = encounter.create_bot_controller(fight)
    reset_and_start_fight(fight)
    for _ in range(300):
        fighter = random.choice(list(fight.fighters))
        fighter.status = random.choice((STATUS_UP, STATUS_OUT, STATUS_OUT, STATUS_OUT))
        fighter.side = random.randrange(2)
        fight.update_winner()
        sides = {other.side for other in fight.fighters if other.status == STATUS_UP}
        assert fight.over == (len(sides) < 2)
        assert fight.winner == (sides.pop() if len(sides) == 1 else NO_INDEX)


def test_cached_hd_deficit_matches_uncached():
    base_sheet = {"hp": 20, "attacks": {"name": "Axe", "damage": "d6"}}
    monsters = [
        base_sheet | {"name": "Guard", "count": 3, "hd": 2, "formation": "wall"},
        base_sheet | {"name": "Rat", "count": 4, "hd": 1},
        base_sheet | {"name": "Ogre", "count": 2, "hd": 4, "formation": "pair"},
    ]
    heroes = [base_sheet | {"name": "Pike", "count": 5, "hd": 2}]
    encounter = fracas.Encounter({"rules": "macchiato", "heroes": heroes, "monsters": monsters})
    fight = encounter.create_fight()
    fight.answerer = bots = encounter.create_bot_controller(fight)
    cached_policy, uncached_policy = bots.sensible_bot.policy, encounter.game.advice(fight)
    seen_values = set()
    for seed in range(4):
        fight.roller = Roller(seed)
        reset_and_start_fight(fight)
        while not fight.over and fight.round < 20:
            cached_policy.handle_belief_update(bots.sensible_bot.belief)
            for hero in (fighter for fighter in fight.fighters if fighter.is_hero):
                for enemy in fight.list_enemies(hero):
                    deficit = cached_policy.compute_hd_deficit(hero, enemy)
                    assert deficit == uncached_policy.compute_hd_deficit(hero, enemy)
                    seen_values.add(deficit)
            bots.play_turn(fight)
    assert len(seen_values) > 5


@parametrize_files
def test_bots_finish_live_fight(file):
    table = fracas.start(fracas.load(file), seed=3)
    for _ in range(20):
        while questions := table.show().questions:
            table.do(f"{questions[0].who}: {questions[0].options[0]}")
        view = table.show()
        manual_names = [combatant.name for combatant in view.combatants if not combatant.bot]
        if view.over or not manual_names:
            break
        table.do(f"bot {', '.join(manual_names)} always")
    assert table.show().over or table.show().round > 100


@pytest.mark.parametrize("game", list_game_ids())
def test_every_game_has_at_least_three_samples(game):
    assert (
        len(
            [
                file
                for file in index_sample_files_by_name().values()
                if file.parent.parent.name == game
            ]
        )
        >= 3
    )
