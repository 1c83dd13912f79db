"""The example plug-in, installed as a package and discovered through its entry point."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers import EXAMPLES_DIRECTORY, run_fracas

import fracas
from fracas.testing.random_play import check_random_play, check_simulator_agrees
from fracas.testing.scripted import Scripted

SKIRMISH_PATH = EXAMPLES_DIRECTORY / "plug-in/skirmish.yaml"


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("plug-in")
    shutil.copytree(SKIRMISH_PATH.parent, directory / "source")
    install_command = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation"]
    subprocess.run(
        [*install_command, "--target", directory / "site", directory / "source"], check=True
    )
    return directory / "site"


@pytest.fixture
def installed_plug_in(site_directory, monkeypatch):
    monkeypatch.syspath_prepend(site_directory)
    monkeypatch.setenv("PYTHONPATH", str(site_directory), prepend=os.pathsep)


def test_plug_in_is_unknown_until_installed():
    with pytest.raises(fracas.BadInput, match="unknown game 'd20'"):
        fracas.load(SKIRMISH_PATH)


def test_cli_lists_and_simulates_plug_in(installed_plug_in):
    assert "A plain d20 game" in run_fracas("rules").stdout
    results = json.loads(run_fracas("simulate", SKIRMISH_PATH, "-n", 300, "--json").stdout)
    assert 0 < results["wins"]["heroes"] < 1


def test_plug_in_keeps_initiative_order_in_live_fight(installed_plug_in):
    table = Scripted(SKIRMISH_PATH.read_text(), *[4] * 6, 18, 1, 10, 9, 8)
    expected_order = ["Wren", "Bandit 1", "Bandit 2", "Bandit 3", "Tam"]
    table.do("attack bandit 1", 7, 2)
    assert table["Bandit 1"].hp == 5
    assert "action is spent" in table.expect_refusal("attack bandit 1")
    table.table.undo()
    table.do("attack bandit 1", 6)
    assert table["Bandit 1"].hp == 10
    for name in expected_order * 2:
        assert table.acting == [name]
        table.do("end")


@pytest.mark.parametrize("seed", range(3))
def test_plug_in_passes_conformance_suite(installed_plug_in, seed, tmp_path):
    encounter = fracas.load(SKIRMISH_PATH)
    assert len(check_random_play(encounter, seed, tmp_path / "random.fight")) >= 5
    check_simulator_agrees(encounter, seed)
