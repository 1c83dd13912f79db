"""Tests of `replay`, and of simulation from the current position of a live fight."""

import json

import pytest
from click.testing import CliRunner
from helpers import REPOSITORY_ROOT, create_scripted_table

import fracas
from fracas.cli.main import main
from fracas.encounters.encounter import ROSTER_FIELDS
from fracas.encounters.samples import index_sample_files_by_name
from fracas.engine import snapshot
from fracas.lab.aggregation import derive_first_seed
from fracas.lab.simulating import create_simulator, odds_at
from fracas.live.positions import position_at

MENAGERIE_PATHS = sorted((REPOSITORY_ROOT / "tests/data").glob("*-menagerie.yaml"))
CLAW_ATTACK = "attacks: {name: Claw, damage: 1d8}"


def invoke_cli(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def assert_replay_matches_simulation(source, fight_number):
    """Assert that the replay of `fight_number` ends in the same state as the simulated fight."""
    simulator = create_simulator(source)
    simulator.run_batch(derive_first_seed(1), fight_number)
    simulated_state = snapshot.serialize_fight(
        simulator.paused_fight.live_fight.fight if simulator.paused_fight else simulator.fight
    )
    replayed_state = fracas.replay(source, fight_number, seed=1).read_last_step().state
    assert json.loads(json.dumps(simulated_state)) == {
        key: replayed_state[key] for key in simulated_state
    }


def test_large_replay_groups_turns_into_steps():
    attack = "attacks: {name: Claw, bonus: 0, damage: 1d8}"
    sides = (
        f"{side}: {{name: {side}, count: 23, hp: 5, ac: 10, {attack}}}" for side in ROSTER_FIELDS
    )
    encounter = fracas.loads("\n".join(["rules: passes", *sides]))
    assert_replay_matches_simulation(encounter, 1)
    table = fracas.replay(encounter, 1, seed=1)
    table.undo()
    assert len(table.undo().split(", ")) == 3


def start_fight_with_lethal_attack(table_settings=""):
    """The orc's 7 damage kills Ayla unless she defends, in which case her next attack kills it."""
    ayla = "name: Ayla, hp: 5, wounds: 5, armor: 3, attacks: {name: Jab, damage: 9}"
    scripted_table = create_scripted_table(
        "nimble", [ayla], [f"name: Orc, hp: 9, {CLAW_ATTACK}"], 20, extra_yaml=table_settings
    )
    scripted_table.do("end")
    scripted_table.do("attack ayla", 7)
    return scripted_table.table


@pytest.mark.parametrize(
    "file",
    [*MENAGERIE_PATHS, index_sample_files_by_name()["flooded-vault"]],
    ids=lambda file: file.stem,
)
def test_replay_final_state_matches_simulation(file):
    encounter = fracas.load(file)
    assert_replay_matches_simulation(encounter, 3)
    table = fracas.start(encounter, seed=2)
    while not table.show().questions and table.show().round < 2 and not table.show().over:
        table.do("end")
    assert_replay_matches_simulation(table, 3)


def test_saved_replay_supports_undo_redo_and_commands(tmp_path):
    path = tmp_path / "one.fight"
    output = invoke_cli("replay", "sample:ferry-raid", 4, path, "--seed", 1).stdout
    assert "Simulated fight 4" in output and "The fight is over" in output
    table = fracas.resume(path)
    final_view = table.show()
    table.undo()
    assert not table.show().over
    table.redo()
    assert table.show() == final_view
    while table.read_last_step().number:
        table.undo()
    assert table.show().round == 1 and table.do("attack thief 1")
    second_result = invoke_cli("replay", "sample:ferry-raid", "worst", path)
    assert second_result.exit_code == 2 and "never overwrites" in second_result.stderr


def test_notable_replays_have_expected_winners(tmp_path):
    duel_path = REPOSITORY_ROOT / "examples/nimble-duel.yaml"
    result = invoke_cli(
        "simulate", duel_path, "-n", 200, "--seed", 1, "--json", "--replay", tmp_path / "new"
    )
    results = json.loads(result.stdout)
    winners = [
        fracas.resume(tmp_path / f"new/{name}.fight").show().winner for name in results["notable"]
    ]
    assert winners == ["monsters", "monsters", "heroes"]
    assert invoke_cli("simulate", duel_path, "--replay", tmp_path / "new").exit_code == 2
    best_replay = fracas.replay(fracas.load(duel_path), "best", seed=1, fights=200)
    assert best_replay.log() == fracas.resume(tmp_path / "new/best.fight").log()


@pytest.mark.parametrize(
    ("selector", "expected_message"), [("0", "from 1"), ("7", "seed"), ("wurst", "worst")]
)
def test_invalid_fight_selector_is_rejected(selector, expected_message):
    result = invoke_cli("replay", "sample:ferry-raid", selector)
    assert result.exit_code == 2 and expected_message in result.stderr


def test_pending_question_has_odds_per_answer():
    table = start_fight_with_lethal_attack()
    original_step = table.read_last_step()
    results = fracas.simulate(table, 20, tactics="plain")
    assert results.wins["heroes"] == 0
    assert {sample.name: sample.win for sample in results.by_answer} == {
        "Ayla: defend": 1,
        "Ayla: no": 0,
    }
    assert table.read_last_step() == original_step


def test_retroactive_reaction_has_odds_sample():
    results = fracas.simulate(start_fight_with_lethal_attack("table: {}"), 20, tactics="plain")
    assert (results.wins["heroes"], [sample.win for sample in results.by_answer]) == (0, [1])


def test_gm_overrides_during_open_question_apply_to_every_fight():
    table = start_fight_with_lethal_attack()
    table.do("set orc armor heavy")
    table.do("set ayla wounds 0")
    assert table.show().questions
    assert_replay_matches_simulation(table, 3)
    # Heavy armor halves Ayla's 9 damage, so she needs two attacks.
    ayla = fracas.simulate(table, 10, tactics="plain").combatants[0]
    assert ayla.damage_taken > 7 and ayla.damage_dealt == 10


def test_entered_dice_are_fixed_and_pending_dice_are_random():
    sheet_fields = (
        "hp: 1, ac: 1, initiative: 0, attacks: {name: Jab, damage: 1, attack_roll: false}"
    )
    text = f"""
        rules: passes
        tactics: plain
        options: {{death_saves: false}}
        table: {{dice: faces}}
        heroes: [{{name: A, {sheet_fields}}}, {{name: B, side: rivals, {sheet_fields}}}]
    """
    tables = [fracas.start(fracas.loads(text), seed=seed) for seed in (1, 2)]
    for table in tables:
        table.do("B: 5")
    first_results, second_results = (fracas.simulate(table, 300, seed=1) for table in tables)
    # A goes first on 6 to 20, and on half of the ties.
    assert first_results.wins["heroes"] == pytest.approx(15.5 / 20, abs=0.07)
    assert first_results.wins == second_results.wins


def test_statistics_count_from_current_position():
    heroes = ["name: A, hp: 9, attacks: {name: Jab, damage: 5}", "name: B, hp: 9, attacks: []"]
    scripted_table = create_scripted_table(
        "nimble", heroes, [f"name: Orc, hp: 10, {CLAW_ATTACK}"], 20, 20
    )
    for command in ("attack orc", "damage A 9", "heal A 9", "remove B"):
        scripted_table.do(command)
    results = fracas.simulate(scripted_table.table, 5, tactics="plain")
    assert results.summary == "The heroes win all 5 fights; A never goes down; about 1 round."
    assert (results.combatants[0].damage_dealt, results.combatants[0].damage_taken) == (5, 0)


def test_odds_at_accepts_json_position_of_any_step():
    table = start_fight_with_lethal_attack()
    table.do("no")
    data, *positions = json.loads(
        json.dumps([table.encounter.data, position_at(table, 0), position_at(table)])
    )
    assert [odds_at(data, position, 0.01).wins["heroes"] for position in positions] == [1, 0]


def test_odds_prompt_command_does_not_modify_save_file(tmp_path):
    fracas.start(fracas.load("sample:ferry-raid"), tmp_path / "f", seed=1)
    original_bytes = (tmp_path / "f").read_bytes()
    assert "The heroes win" in invoke_cli("play", tmp_path / "f", input="odds\n").stdout
    assert (tmp_path / "f").read_bytes() == original_bytes
