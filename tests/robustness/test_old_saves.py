"""Tests of fights saved by earlier versions.

The fixtures represent users' files: never regenerate them.
A JSON file next to each records its state when saved. A new format adds files, and keeps these.
"""

import json
import shutil

import pytest
from helpers import REPOSITORY_ROOT

import fracas
from fracas.rules import list_built_in_game_ids

SAVE_PATHS = sorted((REPOSITORY_ROOT / "tests/data/saves").glob("*.fight"))
parametrize_saves = pytest.mark.parametrize(
    "save_path", SAVE_PATHS, ids=lambda save_path: save_path.stem
)
COMBATANT_KEYS = ("name", "side", "hp", "max_hp", "temp_hp", "conditions", "at", "budget")


def resume_save_copy(save_path, tmp_path):
    return fracas.resume(shutil.copy(save_path, tmp_path))


def load_expected_state(save_path):
    return json.loads(save_path.with_suffix(".json").read_text(encoding="utf-8"))


def summarize_state(table):
    view = table.show().to_json()
    return {
        "round": view["round"],
        "acting": view["acting"],
        "questions": [
            [question["who"], question["text"], question["options"]]
            for question in view["questions"]
        ],
        "combatants": [
            [combatant[key] for key in COMBATANT_KEYS] for combatant in view["combatants"]
        ],
    }


def test_each_game_has_running_and_paused_fixture():
    states = map(load_expected_state, SAVE_PATHS)
    covered_cases = {(state["rules"], bool(state["now"]["questions"])) for state in states}
    assert covered_cases == {
        (game, is_paused) for game in list_built_in_game_ids() for is_paused in (False, True)
    }


@parametrize_saves
def test_legacy_save_restores_state_and_supports_undo_redo(save_path, tmp_path):
    table, expected = resume_save_copy(save_path, tmp_path), load_expected_state(save_path)
    assert summarize_state(table) == expected["now"]
    assert [event.text for event in table.log()] == expected["log"]
    assert (tmp_path / save_path.name).read_bytes() == save_path.read_bytes()
    assert [table.undo() for _ in expected["commands"]] == expected["commands"][::-1]
    assert summarize_state(table) == expected["start"]
    assert [table.redo() for _ in expected["commands"]] == expected["commands"]
    assert summarize_state(table) == expected["now"]


@parametrize_saves
def test_legacy_save_plays_to_completion(save_path, tmp_path):
    table = resume_save_copy(save_path, tmp_path)
    assert fracas.simulate(table, 1, seed=1, jobs=1).fights == 1
    while questions := table.show().questions:
        table.do(f"{questions[0].who}: {questions[0].options[0]}")
    table.do("bot all always")
    assert fracas.resume(tmp_path / save_path.name).show().over
