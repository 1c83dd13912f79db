"""Tests that extreme numbers neither break a fight nor differ between the two builds."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import boundary_values
import pytest
import yaml
from helpers import create_scripted_table

import fracas
from fracas.engine.build_info import is_compiled
from fracas.rules import list_built_in_game_ids

SEEDS = range(10, 15)


@pytest.mark.skipif(not is_compiled(), reason="there is no compiled build to compare")
def test_compiled_and_interpreted_builds_produce_equal_output(tmp_path):
    ignore_extensions = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(fracas.__file__).parent, tmp_path / "fracas", ignore=ignore_extensions)
    command = [sys.executable, boundary_values.__file__, str(SEEDS[0]), str(SEEDS[-1])]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    interpreted_lines = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert interpreted_lines == ["interpreted", *map(boundary_values.format_digest_line, SEEDS)]


def test_effect_stacks_and_damage_are_capped():
    rage = "{name: Rage, when: turn start, effect: {stacks: true, add: {damage: 1000000000}}}"
    hero = f"name: A, hp: 9, ac: 9, attacks: {{name: Club, bonus: 99}}, abilities: {rage}"
    table = create_scripted_table("passes", [hero], ["name: B, hp: 9, ac: 9"], 18, 2)
    for _ in range(101):
        table.do("force use Rage")
    assert len(table.get_fighter("A").effects) == 100
    assert "B takes 1000000000 damage" in table.do("attack B", 10, 1)


@pytest.mark.parametrize("game", list_built_in_game_ids())
def test_intractable_odds_are_omitted_and_bots_still_play(game):
    boost = "{name: Boost, when: always, effect: {add: {attack: 1d1000000, damage: 1d1000000}}}"
    data = boundary_values.load_coverage_encounter(game, has_map=False)
    for sheet in (*data["heroes"], *data["monsters"]):
        sheet["abilities"] = [yaml.safe_load(boost)]
        for key in ("prefers", "never_uses", "reactions", "defers"):
            sheet.pop(key, None)
    encounter = fracas.Encounter(data)
    assert fracas.simulate(encounter, 1, seed=1, jobs=1).rounds["mean"] < 100
    table = fracas.start(encounter, seed=1)
    while not any(choice.targets for choice in table.options()):
        questions = table.show().questions
        table.do(f"{questions[0].who}: {questions[0].options[0]}" if questions else "end")
    assert {choice.damage for choice in table.options()} == {None}
