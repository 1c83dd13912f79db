"""Save files under concurrent access, invalid input and corruption."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import FRACAS_COMMAND, run_fracas

import fracas

LONG_FIGHT_YAML = (
    "{rules: nimble, heroes: {name: A, hp: 100000}, monsters: {name: B, count: 40, hp: 9}}"
)


@pytest.fixture
def save_path(tmp_path):
    file_path = tmp_path / "a fight #1?%.fight".replace("?", "" if sys.platform == "win32" else "?")
    fracas.start(fracas.loads(LONG_FIGHT_YAML), file_path)
    return file_path


def read_hp_lost(save_path):
    return 100_000 - fracas.resume(save_path).show()["A"].hp


def test_concurrent_commands_are_all_applied(save_path):
    amounts = (1, 2, 4, 8, 16, 32)
    processes = [
        subprocess.Popen([*FRACAS_COMMAND, "do", save_path, f"damage A {amount}"])
        for amount in amounts
    ]
    assert [process.wait() for process in processes] == [0] * len(amounts)
    assert read_hp_lost(save_path) == sum(amounts)


def test_command_on_locked_file_times_out(save_path, monkeypatch):
    monkeypatch.setattr("fracas.live.storage.connections.BUSY_TIMEOUT_SECONDS", 0.01)
    table = fracas.resume(save_path)
    with table.save_file.open_transaction(write=True), pytest.raises(fracas.Refusal, match="busy"):
        table.do("damage A 1")
    assert read_hp_lost(save_path) == 0


def test_start_rejects_existing_file(save_path):
    original_content = save_path.read_bytes()
    with pytest.raises(fracas.BadInput, match="never overwrites"):
        fracas.start(fracas.loads(LONG_FIGHT_YAML), save_path)
    assert save_path.read_bytes() == original_content


def test_rejected_start_creates_no_file(tmp_path):
    with pytest.raises(fracas.BadInput):
        fracas.start(fracas.loads(LONG_FIGHT_YAML), tmp_path / "a.fight", dice=[21])
    assert list(tmp_path.iterdir()) == []


def test_save_file_is_self_contained(tmp_path):
    (tmp_path / "rat.yaml").write_text("{name: Rat, hp: 3}")
    (tmp_path / "a.yaml").write_text("{rules: nimble, heroes: [A], monsters: {use: rat.yaml}}")
    fracas.start(fracas.load(tmp_path / "a.yaml"), tmp_path / "a.fight")
    for file in tmp_path.glob("*.yaml"):
        file.unlink()
    assert fracas.resume(tmp_path / "a.fight").show()["Rat"].hp == 3


def corrupt_file(save_path, corruption):
    if corruption == "newer":
        with closing(sqlite3.connect(save_path)) as connection:
            connection.execute("PRAGMA user_version = 999")
    else:
        save_path.write_bytes(
            b"rules: nimble" if corruption == "text" else save_path.read_bytes()[:5000]
        )


@pytest.mark.parametrize(
    ("corruption", "expected"),
    [("newer", "newer Fracas"), ("cut", "damaged"), ("text", "not a saved fight")],
)
def test_unusable_file_is_reported_and_unmodified(save_path, corruption, expected):
    corrupt_file(save_path, corruption)
    original_content = save_path.read_bytes()
    result = run_fracas("do", save_path, "end")
    assert (result.returncode, save_path.read_bytes()) == (2, original_content)
    assert expected in result.stderr
