"""Runs frozen copies of the snippets, house rule and plug-in that version 0.1.0 published.

The files in this directory stand for users' programs. Do not edit them: if a test here fails, the
change that caused the failure is incompatible. They use only published names and no test helper.
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import fracas

RELEASED_DIRECTORY = Path(__file__).resolve().parent
PLUG_IN_DIRECTORY = RELEASED_DIRECTORY / "plug-in"
PASSES_ENCOUNTER = "rules: passes\nheroes: {name: Ada, hp: 9}\nmonsters: {name: Orc, hp: 9}"
D20_ENCOUNTER = """
rules: d20
heroes: {name: Ada, hp: 9, attacks: {name: Sword, damage: 1d8}}
monsters: {name: Orc, hp: 12}
"""


def read_snippet(name: str) -> str:
    return (RELEASED_DIRECTORY / "snippets" / f"{name}.txt").read_text(encoding="utf-8")


def test_python_snippet_simulates_and_plays(capsys: pytest.CaptureFixture[str]) -> None:
    exec(read_snippet("python-1"), {})
    assert "it is not its turn" in capsys.readouterr().out


def test_simulation_snippet_computes_odds_of_live_fight() -> None:
    table = fracas.start(fracas.load("sample:ferry-raid"), seed=1)
    assertion = "assert 0 <= odds_at(data, position, seconds=0.01).wins['heroes'] <= 1"
    exec(read_snippet("simulation-1") + assertion, {"table": table})


def test_tuning_snippet_tunes_and_compares() -> None:
    exec(read_snippet("tuning-1") + "assert found.summary and compared.summary", {})


def test_importing_snippet_imports_csv() -> None:
    exec(read_snippet("importing-1"), {})


@pytest.mark.parametrize(
    ("house_rules_path", "expected_round"),
    [(None, 2), ("even_passes.py", 1), ("snippets/extending-1.txt", 1)],
)
def test_house_rule_changes_pass_cost(house_rules_path: str | None, expected_round: int) -> None:
    house_rules = house_rules_path and RELEASED_DIRECTORY / house_rules_path
    table = fracas.start(fracas.loads(PASSES_ENCOUNTER, house_rules=house_rules), dice=[11, 10])
    table.do("end")
    table.do("end")
    assert table.show().round == expected_round


def test_plug_in_passes_testing_snippet_and_simulates(tmp_path: Path) -> None:
    project = tomllib.loads((PLUG_IN_DIRECTORY / "pyproject.toml").read_text())["project"]
    metadata_directory = tmp_path / "fracas_d20-1.0.dist-info"
    metadata_directory.mkdir()
    (metadata_directory / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    entry_point = project["entry-points"]["fracas.games"]["d20"]
    (metadata_directory / "entry_points.txt").write_text(f"[fracas.games]\nd20 = {entry_point}\n")
    script = f"""{read_snippet("extending-2")}
import pathlib
import fracas

encounter = fracas.load({str(PLUG_IN_DIRECTORY / "skirmish.yaml")!r})
test_random_play(encounter, pathlib.Path())
test_a_hit({D20_ENCOUNTER!r})
assert fracas.resume("random.fight").log()
assert 0 < fracas.simulate(encounter, fights=200, seed=1, jobs=1).wins["heroes"] < 1
"""
    # A subprocess keeps this copy of the module apart from the one in examples/.
    import_paths = [str(tmp_path), str(PLUG_IN_DIRECTORY), os.environ.get("PYTHONPATH", "")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, import_paths))}
    process = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
