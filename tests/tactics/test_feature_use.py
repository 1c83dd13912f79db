"""The default bots use each kind of mechanism when it helps, and leave it when it hurts."""

from copy import deepcopy
from importlib import import_module

import pytest

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.engine.operation import Operation
from fracas.lab.pgo_training import list_workload_files
from fracas.lab.simulator import FightSimulator
from fracas.rules import list_built_in_game_ids

NIMBLE_ENCOUNTER = """
rules: nimble
heroes:
  - name: Ada
    level: 5
    str: 3
    hp: 45
    armor: {armor}
    pools: [{{name: fury, max: 3, die: d6}}, {{name: grit, max: 20}}]
    attacks: {{name: Axe, damage: 1d8+3}}
    abilities: [{abilities}]
  - {{name: Bo, hp: 45, armor: 0, attacks: {{name: Club, damage: 2d8+3}}}}
monsters:
  - {{name: Ogre, count: 2, hp: 90, attacks: {{name: Fist, damage: 2d6+6}}}}
"""
FURY_BONUS = "{name: Fury, when: always, effect: {add: {damage: fury total}}}"
MARK_BONUS = "{name: Hunt, when: always, effect: {if: target is my prey, add: {damage: 8}}}"
IMP = "{name: Imp, hp: 5, attacks: {name: Claw, damage: 2d6}}"
DRAGON_ENCOUNTER = """
rules: passes
heroes:
  - name: Una
    count: 3
    hp: 70
    ac: 12
    attacks: {name: Staff, bonus: 5, damage: 1d8+3}
    abilities: {name: Hold, save: wis, dc: 30, condition: paralyzed, until: save, uses: 1}
monsters:
  - name: Wyrm
    hp: 150
    ac: 14
    pools: [{name: resistance, max: 3}, {name: legendary actions, max: 3, refill: round}]
    attacks: {name: Bite, bonus: 8, damage: 2d8+4}
    abilities:
      - {name: Resist, when: save roll, if: failure, spend: resistance, set_outcome: success}
      - {name: Act, when: turn end, who: enemy, target: self, grants: legendary action}
      - {name: Hiss, cost: legendary action, spend: {legendary actions: 1},
         damage: 1, attack_roll: false}
      - {name: Tail, cost: legendary action, spend: {legendary actions: 1},
         damage: 3d6, attack_roll: false}
"""


def load_nimble_encounter(abilities, armor=0):
    return fracas.loads(NIMBLE_ENCOUNTER.format(abilities=abilities, armor=armor))


def join_replay_logs(encounter, fight_count=2):
    tables = (fracas.replay(encounter, number, seed=1) for number in range(1, fight_count + 1))
    return "\n".join(event.text for table in tables for event in table.log())


@pytest.mark.parametrize(
    ("fields", "other_ability", "is_expected"),
    [
        ("gain: {fury: 2}, per_turn: 1", FURY_BONUS, True),
        ("gain: {fury: 2}, per_turn: 1", "", False),
        ("target: enemy, effect: {name: prey, unique: true}", MARK_BONUS, True),
        ("target: enemy, effect: {name: prey, unique: true}", "", False),
        ("damage: 1d4, on_hit: {damage: 4d6}", "", True),
        ("damage: 1d4, on_hit: {if: round > 99, damage: 4d6}", "", False),
        ("damage: 1d8+4, on_miss: {target: self, damage: 40}", "", False),
        ("damage: 1d8+3, during: {add: {damage: 5}}", "", True),
        ("damage: grit, attack_roll: false", "", True),
        ("damage: fury, attack_roll: false", "", False),
        ("spend: {grit: any}, heal: spent", "", True),
        ("cost: free, per_round: 1, target: ally, grants: weapon", "", True),
        ("cost: free, spend: wounds, gain: {grit: 1}", "", False),
        ("target: self, effect: {attacks: {name: Maul, damage: 6d8}}", "", True),
        ("target: self, effect: {forbids: weapon}", "", False),
        ("target: self, effect: {abilities: {name: Burn, when: hit, damage: 3d6}}", "", True),
        ("area: {shape: sphere, size: 4}, range: 8, target: enemy, per_encounter: 1,"
         " zone: {on_turn_start: {damage: 3d6}}", "", True),
        ("when: about to take damage, spend: {grit: any}, set_amount: amount - spent", "", True),
        ("when: about to take damage, optional: true, set_amount: amount + 5", "", False),
        ("when: attack roll, optional: true, set_die: sides", "", True),
        ("when: attack roll, if: hit, optional: true, set_die: 1", "", False),
        ("when: attack roll, if: miss, spend: grit, reroll: new", "", True),
        ("when: attack roll against, if: miss, optional: true, reroll: higher", "", False),
        ("when: about to be hit, spend: grit, cancel: true", "", True),
        ("when: turn start, optional: true, target: self, damage: 5", "", False),
    ],
)  # fmt: skip
def test_bot_uses_ability_only_if_it_helps(fields, other_ability, is_expected):
    encounter = load_nimble_encounter(f"{{name: Trick, {fields}}}, {other_ability}")
    log_text = join_replay_logs(encounter)
    is_used = any(text in log_text for text in ("uses Trick", "with Trick"))
    assert is_used == is_expected


def test_bot_chooses_best_step():
    steps = "[{name: Tap, damage: 1}, {name: Smash, damage: 9}]"
    log_text = join_replay_logs(
        load_nimble_encounter(f"{{name: Trick, damage: 1d8+3, one_of: {steps}}}")
    )
    assert "uses Smash" in log_text and "uses Tap" not in log_text


def test_bot_spends_no_more_than_cancels_the_damage():
    ability = (
        "{name: Shrug, when: about to take damage, spend: {grit: 1 to 9},"
        " set_amount: amount - 50*spent}"
    )
    assert "Ada's grit: 19" in join_replay_logs(load_nimble_encounter(ability), fight_count=1)


def test_bot_grants_attack_to_strongest_ally():
    ability = "{name: Order, when: turn end, target: self, do: {target: ally, grants: weapon}}"
    lines = join_replay_logs(load_nimble_encounter(ability), fight_count=1).splitlines()
    assert "with Club" in lines[lines.index("Ada uses Order") + 1]


def test_bot_commands_summons_and_stops_at_their_limit():
    summon = f"{{name: Call, summons: {IMP}, summoning: {{max: 2, commanded: true}}}}"
    encounter = load_nimble_encounter(
        f"{summon}, {{name: Urge, commands: true, cost: free, per_turn: 1}}"
    )
    log_text = join_replay_logs(encounter, fight_count=1)
    assert "with Claw" in log_text
    assert (
        1
        <= log_text.count("uses Call")
        <= 2 + sum(line.startswith("Imp") and "dies" in line for line in log_text.splitlines())
    )


def test_bot_aims_multi_target_command_at_an_enemy():
    summon = f"{{name: Call, summons: {IMP}, summoning: {{max: 2, commanded: true}}}}"
    command = "{name: Urge, commands: true, targets: all, cost: free, per_turn: 1}"
    log_text = join_replay_logs(load_nimble_encounter(f"{summon}, {command}"), fight_count=1)
    claw_lines = [line for line in log_text.splitlines() if "with Claw" in line]
    assert claw_lines
    assert all("Ogre" in line for line in claw_lines)


def test_monster_resists_a_disabling_save_and_takes_its_best_legendary_action():
    log_text = join_replay_logs(fracas.loads(DRAGON_ENCOUNTER))
    assert "uses Resist" in log_text and "uses Tail" in log_text
    assert "uses Hiss" not in log_text


def test_free_ability_with_a_gain_is_used_once_in_a_turn():
    encounter = load_nimble_encounter(
        f"{{name: Trick, cost: free, gain: {{fury: 1}}}}, {FURY_BONUS}"
    )
    events = fracas.start(encounter, seed=1).do("bot Ada")
    assert sum("uses Trick" in event.text for event in events) == 1


def test_unknown_operation_gets_a_default_value():
    targets = []

    class RecordTargetOperation(Operation):
        def apply(self, context, ability, target):
            targets.append(target.name)

    simulator = FightSimulator(load_nimble_encounter("{name: Trick, cost: free, gain: {fury: 0}}"))
    simulator.fight.fighters[0].abilities[0].operations = (RecordTargetOperation(),)
    simulator.run_batch(first_seed=0, fight_count=1)
    assert set(targets) == {"Ada"}


def test_never_used_report_names_ability_that_needs_a_map():
    abilities = (
        "{name: Dart, move: 3}, {name: Rage, gain: {fury: 1}},"
        " {name: Keen, modifies: weapon, change: {type: fire}}"
    )
    results = fracas.simulate(load_nimble_encounter(abilities), 1, jobs=1, by_tactics=False)
    assert results.unused == ["Ada's Dart"]


@pytest.mark.parametrize("file", list_workload_files(), ids=lambda file: file.stem)
def test_fight_does_not_depend_on_cached_estimates(file):
    def run_last_fight(first_seed):
        simulator = FightSimulator(fracas.load(file))
        batch = simulator.run_batch(first_seed, 4 - first_seed, record_outcomes=True)
        return batch.outcomes["fingerprint"][-1]

    assert run_last_fight(0) == run_last_fight(3)


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
def test_estimates_can_read_every_property_of_the_game(game_id):
    """The cached estimates evaluate formulas in a scratch fight, which has no roster."""
    names = import_module(f"fracas.rules.{game_id}.mechanics").MECHANICS.properties
    effects = [
        {"name": f"bonus {index} {role}", "if": f"{role} {name} >= 0", "add": {"damage": 1}}
        for index, name in enumerate(names)
        for role in ("self", "target")
    ]
    sample = next(file for file in index_sample_files_by_name().values() if game_id in file.parts)
    data = deepcopy(fracas.load(sample).data)
    data["heroes"][0]["abilities"] = [
        {"name": f"Trait {index}", "when": "always", "effect": effect}
        for index, effect in enumerate(effects)
    ]
    assert FightSimulator(fracas.Encounter(data)).run_batch(0, 1).fight_count == 1
