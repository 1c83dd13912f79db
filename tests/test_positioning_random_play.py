"""Random play with free moves, commanded summons and zones, in every game."""

import pytest
import yaml
from boundary_values import load_coverage_encounter

import fracas
from fracas.rules import list_built_in_game_ids
from fracas.testing.random_play import check_random_play

SEED = 1
ABILITIES = """
- {{name: Dodge, when: was missed, move: {{distance: {near}, away_from: attacker}}}}
- {{name: Pounce, when: turn start, per_round: 1, move: {{distance: {near}, mode: leap}}}}
- {{name: Drag, when: hit, target: enemy, move: {near}}}
- {{name: Trade, when: was hit, target: attacker, swap: self}}
- {{name: Repel, when: approached, target: attacker, push: {near}}}
- {{name: Grow, when: damaged, effect: {{size: large, fly: true}}, until: 1 round}}
- name: Call
  when: round start
  summons: {{name: Imp, hp: 3, attacks: {{name: Sting, damage: 1d4}}}}
  summoning: {{max: 2, commanded: true}}
  until: 2 rounds
- {{name: Command, when: turn end, per_round: 1, commands: true}}
- name: Thorns
  when: fight start
  area: {{shape: sphere, radius: {near}}}
  zone: {{follows: true, difficult: true, on_enter: {{damage: 1}}, on_turn_end: {{damage: 1}}}}
"""


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
@pytest.mark.parametrize("has_map", [True, False])
def test_random_commands_preserve_invariants(game_id, has_map, tmp_path):
    data = load_coverage_encounter(game_id, has_map=has_map)
    abilities = yaml.safe_load(ABILITIES.format(near=10 if game_id == "passes" else 2))
    hero = data["heroes"][0]
    used_names = {ability["name"] for ability in hero["abilities"]}
    hero["abilities"] += [ability for ability in abilities if ability["name"] not in used_names]
    encounter = fracas.loads(yaml.safe_dump(data))
    assert check_random_play(encounter, SEED, tmp_path / "random.fight", inputs=25)
    assert fracas.simulate(encounter, 3, seed=SEED).fights == 3
