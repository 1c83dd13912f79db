"""Any ability is refused with a reason, or else is described, played, saved and reopened."""

import json
from contextlib import suppress
from copy import deepcopy

import pytest
import yaml
from ability_model_sheets import HERO_FIELDS, build_encounter_yaml
from boundary_values import GAME_IDS
from formula_generator import FormulaGenerator
from fuzz_settings import create_fuzz_settings, fuzz_and_serialize_json, random_generators
from hypothesis import given
from hypothesis import strategies as st

import fracas
from fracas.encounters.sheet_descriptions import describe_sheet_data
from fracas.rules import find_game
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.formula_parser import MAX_OPERATOR_COUNT

ENCOUNTER_DATA = {game_id: yaml.safe_load(build_encounter_yaml(game_id)) for game_id in GAME_IDS}


def build_encounter_data(abilities, game_id="nimble"):
    data = ENCOUNTER_DATA[game_id]
    return data | {"heroes": [hero | {"abilities": abilities} for hero in data["heroes"]]}


def assert_is_playable(data, directory):
    assert describe_sheet_data(find_game(data["rules"]), data["heroes"][0], is_hero=True)
    path = directory / "a.fight"
    path.unlink(missing_ok=True)
    table = fracas.start(fracas.Encounter(data), path, seed=1)
    for command in ("Ayla: force use Zap on Orc 1", "bot", "bot"):
        with suppress(fracas.Refusal):
            table.do(command)
    assert fracas.resume(path).show() == table.show()


def assert_is_refused_or_playable(data, directory):
    try:
        fracas.Encounter(data)
    except fracas.BadInput:
        return
    assert_is_playable(data, directory)


@pytest.fixture(scope="module")
def fight_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("fights")


@create_fuzz_settings(50)
@given(random=random_generators, game_id=st.sampled_from(GAME_IDS))
def test_random_formulas_play_or_are_refused(fight_directory, random, game_id):
    ability = FormulaGenerator(random, game_id).generate_ability()
    assert_is_refused_or_playable(build_encounter_data([ability], game_id), fight_directory)


@create_fuzz_settings(30)
@given(random=random_generators, game_id=st.sampled_from(GAME_IDS))
def test_mutated_abilities_play_or_are_refused(fight_directory, random, game_id):
    ability = deepcopy(random.choice(HERO_FIELDS["abilities"]))
    ability = json.loads(fuzz_and_serialize_json(random, ability)) | {"name": "Zap"}
    assert_is_refused_or_playable(build_encounter_data([ability], game_id), fight_directory)


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ({"damage": 1, "if": "1 < round < 3"}, "comparisons cannot be chained"),
        ({"damage": "/".join(["hp"] * 52)}, "more than 50 operators"),
        ({"damage": f"max({','.join(['hp'] * 52)})"}, "more than 50 operators"),
        ({"modifies": "round > 1", "change": {"damage": 2}}, "'round > 1' depends on the fight"),
        ({"modifies": "weapon and crit", "change": {"damage": 2}}, "depends on the fight"),
    ],
)
def test_invalid_formula_is_refused(fields, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        fracas.Encounter(build_encounter_data([{"name": "Zap", **fields}]))


@pytest.mark.parametrize(
    "fields",
    [
        {"damage": 1, "if": "(1 < round) = (round < 3)"},
        {"damage": "/".join(["hp"] * (MAX_OPERATOR_COUNT + 1))},
        {"modifies": "weapon and mana cost = 0", "change": {"damage": 2}},
    ],
)
def test_formula_at_the_limit_plays(tmp_path, fields):
    assert_is_playable(build_encounter_data([{"name": "Zap", **fields}]), tmp_path)


def test_target_inference_is_polynomial_in_step_depth(monkeypatch):
    def count_calls(depth):
        call_count, iter_steps = 0, AbilitySheet.iter_steps

        def iter_counted_steps(sheet):
            nonlocal call_count
            call_count += 1
            return iter_steps(sheet)

        step = {"note": "a"}
        for _ in range(depth):
            step = {"do": step}
        with monkeypatch.context() as patch:
            patch.setattr(AbilitySheet, "iter_steps", iter_counted_steps)
            fracas.Encounter(build_encounter_data([{"name": "Zap", **step}]))
        return call_count

    assert count_calls(10) < 8 * count_calls(5)


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_fight_start_ability_can_ask_attack_and_summon(tmp_path, game_id):
    """These run before the game's `begin`."""
    monster = ENCOUNTER_DATA[game_id]["monsters"][0]
    uses = {
        "Zap": {"target": "enemy", "damage": 1, "optional": True},
        "Call": {"summons": monster | {"name": "Pet", "count": 1}},
        "Volley": {"target": "self", "grants": "weapon"},
    }
    abilities = [{"name": name, "when": "fight start", **fields} for name, fields in uses.items()]
    data = build_encounter_data(abilities, game_id)
    assert_is_playable(data, tmp_path)
    table = fracas.start(fracas.Encounter(data), seed=1)
    while (view := table.show()).questions and not view.acting:
        table.do(f"{view.questions[0].who}: {view.questions[0].options[0]}")
    assert "Pet 1" in [combatant.name for combatant in view.combatants]
