"""End-to-end tests of the CLI commands, their output and their exit codes."""

import json
import os

import pytest
from click.testing import CliRunner
from helpers import EXAMPLES_DIRECTORY, run_fracas

from fracas.cli.main import main

DUEL_PATH = EXAMPLES_DIRECTORY / "nimble-duel.yaml"


def invoke_cli(*arguments, expected_exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == expected_exit_code, result.output
    if expected_exit_code:
        assert result.stdout == ""
    return result.stderr if expected_exit_code else result.stdout


def test_start_do_show_undo_and_redo_share_fight_file(tmp_path):
    fight_path = tmp_path / "a.fight"
    assert "Ayla's turn" in invoke_cli("start", DUEL_PATH, fight_path, "--dice", "20")
    invoke_cli("do", fight_path, "end")
    output = invoke_cli("do", fight_path, "attack", "Ayla", "--dice", "5, 3")
    assert "still time for 'Ayla: defend'" in output
    view = json.loads(invoke_cli("show", fight_path, "--json"))
    assert (view["round"], view["acting"], view["over"]) == (1, ["Toll knight"], False)
    assert [(question["who"], question["options"]) for question in view["afterwards"]] == [
        ("Ayla", ["defend", "no"])
    ]
    invoke_cli("do", fight_path, "defend", "--as", "ayla")
    ayla = json.loads(invoke_cli("show", fight_path, "--json"))["combatants"][0]
    expected = {"name": "Ayla", "side": "heroes", "hp": 11, "max_hp": 17, "temp_hp": 0, "at": None}
    assert expected.items() <= ayla.items()
    assert (ayla["conditions"], ayla["budget"]["actions"]) == ([], 2)
    assert "11/17" in invoke_cli("show", fight_path)
    assert "Undone: defend" in invoke_cli("undo", fight_path)
    assert "Defends" not in invoke_cli("log", fight_path)
    invoke_cli("redo", fight_path)
    assert "Ayla takes 6 damage" in invoke_cli("log", fight_path, "--as", "Ayla")
    assert json.loads(invoke_cli("simulate", fight_path, "-n", 5, "--json"))["fights"] == 5


def test_simulate_outputs_json():
    results = json.loads(invoke_cli("simulate", DUEL_PATH, "-n", 200, "--seed", 1, "--json"))
    assert sum(results["wins"].values()) + results["draws"] == pytest.approx(1)
    assert results["fights"] == 200
    assert results["rounds"]["mean"] > 1
    assert results["fights_per_second"] > 0


def test_simulate_lists_non_default_options():
    output = invoke_cli("simulate", EXAMPLES_DIRECTORY / "passes-duel.yaml", "-n", 10)
    assert "death_saves: false" in output


def test_sample_can_be_copied_and_validated(tmp_path):
    assert "sample:ferry-raid" in invoke_cli("samples")
    copy_path = tmp_path / "copy.yaml"
    invoke_cli("samples", "ferry-raid", copy_path)
    assert "is fine" in invoke_cli("check", copy_path)
    assert "exists" in invoke_cli("samples", "ferry-raid", copy_path, expected_exit_code=2)


def test_check_of_valid_party_file_succeeds(tmp_path):
    party_path = tmp_path / "party.yaml"
    party_path.write_text("rules: nimble\nheroes: {name: Ayla, hp: 9}")
    output = invoke_cli("check", party_path)
    assert "is fine as a party: nimble, 1 combatant." in output
    assert "Ayla needs 'attacks'" in output
    assert "As a party it is valid" in invoke_cli("simulate", party_path, expected_exit_code=2)


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("heroes: {name: Ayla, hpp: 9}", "unknown field 'hpp'"),
        ("heroes: [{name: Ayla, id: a}, {name: Bram, id: a}]", "more than one hero"),
        ("heroes: []", "two sides"),
        ("heroes: {name: Ayla}\ntactics: plain", "two sides"),
    ],
)
def test_check_of_invalid_party_file_fails(tmp_path, text, expected_error):
    party_path = tmp_path / "party.yaml"
    party_path.write_text(f"rules: nimble\n{text}")
    output = invoke_cli("check", party_path, expected_exit_code=2)
    assert expected_error in output
    assert "s a party" not in output


def test_usage_names_the_fracas_command():
    assert run_fracas("--help").stdout.startswith("Usage: fracas ")


def test_rules_lists_games_and_options():
    assert "nimble" in invoke_cli("rules")
    assert "death_saves" in invoke_cli("rules", "passes")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("check", "nowhere.yaml"), "cannot read"),
        (("check", EXAMPLES_DIRECTORY), "cannot read"),
        (("show", "nowhere.fight"), "no fight"),
        (("show", DUEL_PATH), "not a saved fight; if it is an encounter, 'fracas play'"),
        (("start", DUEL_PATH, "no/such/directory/a.fight"), "cannot write"),
        (("start", DUEL_PATH, "a.fight", "--dice", "x"), "not a die's face"),
        (("simulate", DUEL_PATH, "-n", 0), "from 1 to"),
        (("simulate", DUEL_PATH, "--jobs", 0), "at least 1"),
        (("simulate", DUEL_PATH, "--seed", 10**30), "seed"),
        (("simulate", "sample:fery-raid"), "did you mean 'ferry-raid'?"),
        (("rules", "nimbel"), "did you mean 'nimble'?"),
        (("roll", "2d8r<2"), "rr<=2"),
    ],
)
def test_invalid_input_exits_with_code_2_and_message(arguments, expected):
    assert expected in invoke_cli(*arguments, expected_exit_code=2)


def test_names_are_printed_as_literal_utf8_in_any_console_encoding(tmp_path):
    name = "[red]Δράκος[/] :smile:"
    text = DUEL_PATH.read_text().replace("Toll knight", f"'{name}'")
    (tmp_path / "a.yaml").write_text(text, encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252", "COLUMNS": "120"}
    assert name in run_fracas("simulate", tmp_path / "a.yaml", "-n", 5, env=environment).stdout
