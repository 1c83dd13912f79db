"""Encounters share built sheets and the bots' estimates, which must never change a result."""

from copy import deepcopy

import pytest
from helpers import REPOSITORY_ROOT

import fracas
from fracas.contract.bot_forecaster import BotForecaster
from fracas.lab.simulator import FightSimulator
from fracas.lab.tactics_overrides import override_tactics
from fracas.live.live_fight import LiveFight
from fracas.live.positions import position_at

MENAGERIE_PATHS = sorted((REPOSITORY_ROOT / "tests/data").glob("*-menagerie.yaml"))
SWORD = {"name": "Sword", "bonus": 4, "damage": "1d8"}
HERO = {"name": "Ada", "hp": 20, "ac": 14, "attacks": [SWORD]}
ORC = {"name": "Orc", "hp": 15, "ac": 11, "attacks": [SWORD]}


def create_encounter(hero=HERO, monsters=(ORC,), **fields):
    return fracas.Encounter(
        {"rules": "passes", "heroes": [hero], "monsters": list(monsters), **fields}
    )


def estimate_first_attack(encounter, state=None):
    live_fight = LiveFight(encounter, state)
    hero, monster = live_fight.fight.fighters[:2]
    estimator = live_fight.bots.sensible_bot.belief.estimator
    return estimator.estimate_outcome(hero, hero.attacks[0], monster, 0, True)


def test_unchanged_sheet_is_reused_beside_new_monsters():
    wolf = {"name": "Wolf", "hp": 9, "attacks": {"name": "Bite", "damage": "1d6"}}
    first, second = create_encounter(), create_encounter(monsters=[ORC | {"count": 8}, wolf])
    assert first.entries[0].sheet is second.entries[0].sheet
    assert first.entries[0].template is not second.entries[0].template
    assert second.registry.definitions["heroes 1"] is second.entries[0].template


@pytest.mark.parametrize(
    ("ability_fields", "monster_fields"),
    [
        ({"if": "target is moon-touched"}, {"tags": "Moon-touched"}),
        ({"condition": "prone", "until": "end of Big Bad's turn"}, {"name": "The Big Bad"}),
    ],
)
def test_cached_sheet_is_rejected_once_a_name_that_it_uses_is_gone(ability_fields, monster_fields):
    hero = HERO | {"attacks": [SWORD | ability_fields]}
    create_encounter(hero, [ORC | monster_fields])
    with pytest.raises(fracas.BadInput):
        create_encounter(hero)


def test_modifying_the_data_of_one_encounter_does_not_affect_another():
    hero = deepcopy(HERO) | {"name": "Bea"}
    expected_fields = deepcopy(hero)
    create_encounter(hero)
    hero["attacks"][0]["bonus"] = 9
    assert create_encounter(expected_fields).entries[0].sheet.get_source_fields() == expected_fields


def test_estimate_is_reused_after_a_change_of_count_and_tactics(monkeypatch):
    expected_estimate = estimate_first_attack(create_encounter(monsters=[ORC | {"count": 2}]))
    monkeypatch.delattr(BotForecaster, "compute_forecast")
    variant = create_encounter(HERO | {"tactics": "reckless"}, [ORC | {"count": 3}])
    assert estimate_first_attack(variant) is expected_estimate


def test_estimate_follows_a_changed_sheet():
    assert estimate_first_attack(create_encounter()).chance == 700
    variant = create_encounter(monsters=[ORC | {"ac": 15}])
    assert estimate_first_attack(variant).chance == 500
    table = fracas.start(create_encounter(), seed=1)
    table.do("set Orc ac 19")
    assert estimate_first_attack(table.encounter, position_at(table)).chance == 300


def test_equal_effects_of_different_abilities_share_their_forecasts():
    spells = [
        {"name": name, "target": "ally", "effect": {"name": "Luck", "add": {"attack": dice}}}
        for name, dice in (("Charm", "1d4"), ("Rune", "1d4"), ("Boon", "1d8"))
    ]
    live_fight = LiveFight(create_encounter(HERO | {"abilities": spells}), state=None)
    hero, monster = live_fight.fight.fighters
    forecaster = live_fight.bots.sensible_bot.belief.estimator
    first, second, third = (
        forecaster.compute_exchange(hero, ability.effects[0], monster) for ability in hero.abilities
    )
    assert first is second
    assert third.dealt[0].chance > first.dealt[0].chance


@pytest.mark.parametrize("path", MENAGERIE_PATHS, ids=lambda path: path.stem)
def test_estimates_cached_by_a_variant_give_the_same_fights(path):
    override_tactics(FightSimulator(fracas.load(path)), "reckless", "ruthless").run_batch(9, 1)
    outcomes = []
    for uses_shared_caches in (True, False):
        encounter = fracas.load(path)
        encounter.uses_shared_caches = uses_shared_caches
        outcomes.append(FightSimulator(encounter).run_batch(0, 2, record_outcomes=True).outcomes)
    assert outcomes[0] == outcomes[1]
