"""The selection of compiled modules in setup.py, and its patches to the generated C."""

import runpy
import subprocess
import sys
import tomllib
from contextlib import suppress
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import PackageNotFoundError, packages_distributions, requires
from pathlib import Path
from typing import Any

import pytest
import setuptools
from helpers import REPOSITORY_ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from fracas.dice.roller import Roller
from fracas.engine.build_info import is_compiled
from fracas.engine.fight import Fight
from fracas.grid.board import Board
from fracas.lab.accumulators import FightAccumulator
from fracas.lab.batch import run_fights
from fracas.lab.day.batch import run_days
from fracas.rules import find_game, list_built_in_game_ids
from fracas.tactics.bots import BotController

# Runs a short training workload, in which the modules named by the arguments cannot be imported.
TRAINING_SCRIPT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))
from fracas.lab import pgo_training
pgo_training.FIGHT_COUNT_BY_TACTICS.update(plain=1, sensible=1)
pgo_training.DICE_TEMPLATES = "{}d4"
pgo_training.run_training_workload()
"""


@pytest.fixture
def setup_script(monkeypatch: pytest.MonkeyPatch) -> dict[str, Any]:
    """Return the globals of setup.py, executed without building anything."""
    monkeypatch.chdir(REPOSITORY_ROOT)
    monkeypatch.setenv("FRACAS_COMPILE", "never")
    monkeypatch.setattr(setuptools, "setup", lambda **arguments: None)
    return runpy.run_path("setup.py")


def list_compiled_modules(setup_script: dict[str, Any]) -> set[str]:
    return {
        ".".join(path.with_suffix("").parts[1:]) for path in setup_script["list_compiled_paths"]()
    }


def test_hot_modules_are_selected_for_compilation(setup_script: dict[str, Any]) -> None:
    hot_objects: list[Any] = [Roller, Board, Fight, BotController]
    hot_objects += [FightAccumulator, run_fights, run_days]
    for game in map(find_game, list_built_in_game_ids()):
        hot_objects += [game.ruleset, game.advice, game.hero_sheet.fighter_class]
    hot_modules = {hot_object.__module__ for hot_object in hot_objects}
    assert hot_modules - list_compiled_modules(setup_script) == set()


@pytest.mark.skipif(not is_compiled(), reason="this build is interpreted")
def test_selected_modules_are_native(setup_script: dict[str, Any]) -> None:
    paths = [str(import_module(name).__file__) for name in list_compiled_modules(setup_script)]
    assert [path for path in paths if not path.endswith(tuple(EXTENSION_SUFFIXES))] == []


def test_unmatched_compiled_pattern_is_an_error(setup_script: dict[str, Any]) -> None:
    setup_script["COMPILED_PATTERNS"].append("lab/absent*.py")
    with pytest.raises(RuntimeError, match="COMPILED_PATTERNS entry 'lab/absent"):
        setup_script["list_compiled_paths"]()


def test_unmatched_interpreted_name_is_an_error(setup_script: dict[str, Any]) -> None:
    setup_script["INTERPRETED_NAMES"].add("absent.py")
    with pytest.raises(RuntimeError, match=r"INTERPRETED_NAMES entries \['absent\.py'\]"):
        setup_script["list_compiled_paths"]()


def test_unmatched_c_patch_is_an_error(setup_script: dict[str, Any], tmp_path: Path) -> None:
    source_path = tmp_path / "native.c"
    source_path.write_text("int before;")
    extension = setuptools.Extension("native", [str(source_path)])
    patch = setup_script["SourcePatch"]("before", "after")
    setup_script["patch_sources"](extension, patch)
    assert source_path.read_text() == "int after;"
    with pytest.raises(RuntimeError, match="pattern 'before' matches nothing"):
        setup_script["patch_sources"](extension, patch)


def list_required_distributions(requirements: list[str]) -> set[str]:
    """Return the names in `requirements` and, recursively, those of their dependencies."""
    names = set()
    for requirement in map(Requirement, requirements):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            names.add(canonicalize_name(requirement.name))
            with suppress(PackageNotFoundError):
                names |= list_required_distributions(requires(requirement.name) or [])
    return names


def test_training_workload_imports_only_build_requirements() -> None:
    pyproject = tomllib.loads((REPOSITORY_ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    # mypy, which the tests do not install, depends on mypy-extensions.
    build_requirements = [*pyproject["build-system"]["requires"], "mypy-extensions"]
    available_names = list_required_distributions(build_requirements) | {"fracas"}
    unavailable_modules = [
        module
        for module, names in packages_distributions().items()
        if available_names.isdisjoint(map(canonicalize_name, names))
    ]
    subprocess.run([sys.executable, "-c", TRAINING_SCRIPT, *unavailable_modules], check=True)
