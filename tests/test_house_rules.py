"""House rules: a Python file that subclasses a game's ruleset."""

import json

import pytest
from helpers import EXAMPLES_DIRECTORY, force_worker_execution, run_fracas

import fracas
from fracas.testing.random_play import check_random_play

DUEL_PATH = EXAMPLES_DIRECTORY / "passes-duel.yaml"
EVEN_PASSES_PATH = EXAMPLES_DIRECTORY / "house-rules/even_passes.py"
SUBCLASS_HEADER = "from fracas.rules.passes.game import Passes\nclass CustomPasses(Passes):\n"
MINIMAL_ENCOUNTER = """
    rules: passes
    heroes: {name: Ada, hp: 9}
    monsters: {name: Orc, hp: 9}
"""


def write_house_rules(tmp_path, source):
    file = tmp_path / "custom.py"
    file.write_text(source)
    return file


@pytest.mark.parametrize(("house_rules", "expected_round"), [(None, 2), (EVEN_PASSES_PATH, 1)])
def test_override_applies_in_live_fight(house_rules, expected_round):
    table = fracas.start(fracas.loads(MINIMAL_ENCOUNTER, house_rules), dice=[11, 10])
    table.do("end")
    table.do("end")
    assert table.show().round == expected_round


def test_override_applies_in_worker_processes(monkeypatch):
    encounter = fracas.load(DUEL_PATH, EVEN_PASSES_PATH)
    serial_results = fracas.simulate(encounter, fights=200, seed=1, jobs=1)
    baseline_results = fracas.simulate(fracas.load(DUEL_PATH), fights=200, seed=1)
    assert serial_results.rounds["mean"] < baseline_results.rounds["mean"]
    force_worker_execution(monkeypatch)
    parallel_results = fracas.simulate(encounter, fights=200, seed=1, jobs=2)
    assert parallel_results.combatants == serial_results.combatants


def test_results_include_house_rules_file_name():
    output = run_fracas("simulate", DUEL_PATH, "-n", 10, "--house-rules", EVEN_PASSES_PATH).stdout
    assert "House rules: even_passes.py." in output


def test_saved_fight_executes_no_code_and_requires_its_house_rules(tmp_path):
    marker_path = tmp_path / "marker"
    source = f"open({str(marker_path)!r}, 'w').close()\n{SUBCLASS_HEADER}"
    source += "    def reset(self):\n        super().reset()\n        self.luck = 0\n"
    file, fight_path = write_house_rules(tmp_path, source), tmp_path / "a.fight"
    assert run_fracas("start", DUEL_PATH, fight_path, "--house-rules", file).returncode == 0
    marker_path.unlink()
    assert json.loads(run_fracas("show", fight_path, "--json").stdout)["round"] == 1
    for command in (("do", fight_path, "end"), ("simulate", fight_path)):
        process = run_fracas(*command)
        assert (process.returncode, "'custom.py'" in process.stderr) == (2, True)
    assert not marker_path.exists()
    process = run_fracas("do", fight_path, "end", "--house-rules", EVEN_PASSES_PATH)
    assert "'custom.py'" in process.stderr
    assert run_fracas("do", fight_path, "end", "--house-rules", file).returncode == 0


def test_encounter_file_cannot_reference_code():
    with pytest.raises(fracas.BadInput, match="unknown field 'house_rules'"):
        fracas.loads(f"{MINIMAL_ENCOUNTER}    house_rules: {EVEN_PASSES_PATH}")
    with pytest.raises(fracas.BadInput, match="unknown game"):
        fracas.loads(MINIMAL_ENCOUNTER.replace("passes", str(EVEN_PASSES_PATH)))


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("x = 1", "must define one subclass of fracas.rules.passes.game.Passes, not 0"),
        ("def (", "SyntaxError.*line 1"),
        (SUBCLASS_HEADER + "    def pass_costs(self): return 5", "did you mean 'pass_cost'"),
        (SUBCLASS_HEADER + "    def pass_cost(self): return 1 // 0", "line 3: ZeroDivisionError"),
    ],
)
def test_invalid_house_rules_file_reports_error(tmp_path, source, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        fracas.simulate(fracas.load(DUEL_PATH, write_house_rules(tmp_path, source)), fights=10)


def test_house_rules_state_is_saved_and_undone(tmp_path):
    source = SUBCLASS_HEADER + (
        "    def reset(self):\n        super().reset()\n        self.passes = 0\n"
        "    def pass_cost(self):\n        self.passes += 1\n        return 5 * self.passes\n"
    )
    encounter = fracas.load(DUEL_PATH, write_house_rules(tmp_path, source))
    check_random_play(encounter, seed=1, path=tmp_path / "a.fight")
    table = fracas.resume(tmp_path / "a.fight", tmp_path / "custom.py")
    assert table.restore_fight(table.read_last_step()).rules.passes > 0
