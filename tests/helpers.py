"""Paths, subprocess runners and fight builders shared by the tests."""

import json
import subprocess
import sys
from itertools import accumulate
from operator import mul
from pathlib import Path

import pytest

import fracas
from fracas.dice.roller import FaceSource, Roller
from fracas.testing.scripted import Scripted

REPOSITORY_ROOT = Path(__file__).resolve().parent.parent
EXAMPLES_DIRECTORY = REPOSITORY_ROOT / "examples"
FRACAS_COMMAND = [sys.executable, "-m", "fracas"]
# One encounter per game that exercises the game's sheet fields.
COVERAGE_FILES = sorted((REPOSITORY_ROOT / "tests/data").glob("*-menagerie.yaml"))


def run_fracas(*arguments, **options):
    command = [*FRACAS_COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def run_cli_commands(commands, **options):
    """Return (exit code, stderr) for each command. They share one process to save startup time."""
    script = """
import json, sys
from click.testing import CliRunner
from fracas.cli.main import main
for arguments in json.load(sys.stdin):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    print(json.dumps([result.exit_code, result.stderr]), flush=True)
"""
    commands_json = json.dumps([list(map(str, arguments)) for arguments in commands])
    process = subprocess.run(
        [sys.executable, "-c", script],
        input=commands_json,
        capture_output=True,
        text=True,
        **options,
    )
    results = [json.loads(line) for line in process.stdout.splitlines()]
    assert process.returncode == 0, f"{str(commands[len(results)])[:200]}: {process.stderr}"
    return results


def load_reference_win_rates():
    lines = (EXAMPLES_DIRECTORY / "known.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines[1:]]
    return {name: (float(rate), int(fight_count)) for name, rate, fight_count in rows}


def create_scripted_table(rules, heroes, monsters, *dice, options="", extra_yaml=""):
    """Start a live fight with scripted `dice`. Each sheet is the body of a YAML flow mapping."""
    sheets = [", ".join(f"{{{sheet}}}" for sheet in side) for side in (heroes, monsters)]
    text = f"rules: {rules}\noptions: {{{options}}}\nheroes: [{sheets[0]}]\nmonsters: [{sheets[1]}]"
    # Rule tests need a prompt for every reaction, and none for missing stats.
    default_settings = "table: {reactions: ask, missing_stats: usual}"
    table_settings = "" if "table:" in extra_yaml else default_settings
    return Scripted(f"{text}\n{table_settings}\n{extra_yaml}", *dice)


def create_map_table(rules, rows, heroes, monsters, *dice, options=""):
    """Like `create_scripted_table`, with a map: `rows` is "..# .#." or a YAML flow mapping."""
    map_yaml = rows if rows.startswith("{") else json.dumps(rows.replace(" ", "\n"))
    return create_scripted_table(
        rules, heroes, monsters, *dice, options=options, extra_yaml=f"map: {map_yaml}"
    )


def get_validation_errors(rules, hero, monster="name: Foe", options=""):
    with pytest.raises(fracas.BadInput) as refusal:
        create_scripted_table(rules, [hero], [monster], options=options)
    return str(refusal.value)


class FaceEnumerator(FaceSource):
    """A dice script that enumerates every sequence of faces, down to a minimum probability."""

    def __init__(self):
        super().__init__()
        self.path = []
        self.index = 0

    def get_next_face(self, sides):
        if self.index == len(self.path):
            self.path.append([1, sides])
        self.index += 1
        return self.path[self.index - 1][0]

    def enumerate_outcomes(self, roll, min_probability=1e-9):
        """Yield (probability, result of `roll`), truncating sequences below `min_probability`."""
        while True:
            self.index = 0
            result = roll(Roller(0, self))
            probabilities = list(accumulate((1 / sides for _, sides in self.path), mul, initial=1))
            prefix_count = sum(probability >= min_probability for probability in probabilities)
            depth = min(len(self.path), prefix_count)
            yield probabilities[depth], result
            del self.path[depth:]
            while self.path and self.path[-1][0] == self.path[-1][1]:
                self.path.pop()
            if not self.path:
                return
            self.path[-1][0] += 1


def force_worker_execution(monkeypatch):
    """Make a run with two jobs execute every fight after the first in a worker process."""
    monkeypatch.setattr("fracas.lab.parallel.scheduler.MIN_PARALLEL_SECONDS", 0)
    monkeypatch.setattr("fracas.lab.parallel.process_pool.ProcessPool.is_parent_a_worker", False)
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
