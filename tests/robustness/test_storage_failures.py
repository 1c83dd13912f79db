"""Tests that crashes, write failures and corruption are reported and lose no data."""

import ctypes
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from random import Random

import pytest
from crash_recovery import (
    ENCOUNTER_YAML,
    build_serve_arguments,
    create_client,
    read_damage_taken,
    run_cli_crash_trials,
    run_server_crash_trials,
)
from helpers import FRACAS_COMMAND, run_cli_commands

import fracas

requires_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="requires Linux resource limits"
)
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def test_killed_cli_loses_no_acknowledged_command(tmp_path):
    assert run_cli_crash_trials(tmp_path, 5)["acknowledged"] >= 5


def test_killed_server_loses_no_acknowledged_command(tmp_path):
    assert run_server_crash_trials(tmp_path, 2)["kills"] == 2


@pytest.fixture
def save_path(tmp_path):
    for directory in ("fights", "encounters"):
        (tmp_path / directory).mkdir()
    (tmp_path / "encounters/slog.yaml").write_text(ENCOUNTER_YAML)
    path = tmp_path / "fights/slog.fight"
    fracas.start(fracas.loads(ENCOUNTER_YAML), path, seed=1).do("damage A 1")
    yield path
    for directory in (tmp_path, *tmp_path.iterdir()):
        directory.chmod(0o700)


def read_all_files(directory):
    return {file: file.read_bytes() for file in directory.rglob("*") if file.is_file()}


def limit_file_size(max_bytes, pid=0):
    """Set RLIMIT_FSIZE, which simulates a disk that fills during a write."""
    import resource

    resource.prlimit(pid, resource.RLIMIT_FSIZE, (max_bytes, resource.RLIM_INFINITY))


def drop_dac_override_capability():
    """Drop CAP_DAC_OVERRIDE, so that file permissions apply to a child process of root."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0) == 0


@requires_linux
@pytest.mark.parametrize("failure_mode", ["full", "read-only"])
def test_cli_write_failure_changes_no_file(save_path, failure_mode):
    directory = save_path.parent
    (directory / "old.csv").write_text("an earlier export")
    original_files = read_all_files(directory)
    directory.chmod(0o500 if failure_mode == "read-only" else 0o700)
    apply_limit = (
        drop_dac_override_capability if failure_mode == "read-only" else lambda: limit_file_size(20)
    )
    commands = [
        ["show", save_path],
        ["do", save_path, "damage A 1"],
        ["start", "../encounters/slog.yaml", "new.fight"],
        ["export", "../encounters/slog.yaml", "--out", "old.csv", "--overwrite"],
    ]
    exit_codes, errors = zip(
        *run_cli_commands(commands, cwd=directory, preexec_fn=apply_limit), strict=True
    )
    assert (exit_codes, read_all_files(directory)) == ((0, 2, 2, 2), original_files)
    assert failure_mode in errors[1]
    assert all("nothing changed" in error for error in errors[1:])


@requires_linux
def test_full_disk_preserves_completed_commands(save_path):
    table, command_count = fracas.resume(save_path), 1
    limit_file_size(save_path.stat().st_size + 100)
    try:
        with pytest.raises(fracas.Refusal, match="disk is full"):
            while command_count < 100:
                original_files = read_all_files(save_path.parent)
                table.do("damage A 1")
                command_count += 1
    finally:
        limit_file_size(-1)
    assert read_all_files(save_path.parent) == original_files
    assert read_damage_taken(save_path) == command_count


@contextmanager
def run_server(data_directory):
    options = {"stdout": subprocess.PIPE, "text": True, "preexec_fn": drop_dac_override_capability}
    with subprocess.Popen(
        [*FRACAS_COMMAND, *build_serve_arguments(data_directory)], **options
    ) as process:
        try:
            with create_client(process.stdout.readline()) as gm_client:
                yield process, gm_client
        finally:
            process.kill()


def set_future_format_version(save_path):
    with closing(sqlite3.connect(save_path)) as database:
        database.execute("PRAGMA user_version = 999")


@requires_linux
def test_server_reports_storage_failures_and_recovers(save_path, tmp_path):
    command_request = ("POST", "/api/fights/slog/commands", {"command": "damage A 1"})
    write_requests = [
        command_request,
        ("POST", "/api/fights/slog/undo", {}),
        ("POST", "/api/fights/slog/post", {}),
        ("POST", "/api/fights", {"encounter": "slog.yaml"}),
        ("POST", "/api/library/fights/slog.fight/copy", None),
        ("POST", "/api/library/encounters/slog.yaml/rename", {"title": "Other"}),
        ("POST", "/api/keys/gm", None),
    ]

    def assert_refused(requests, *reasons):
        original_files = read_all_files(tmp_path)
        for method, url, body in requests:
            response = gm_client.request(method, url, json=body)
            assert response.status_code == 400, url
            assert any(reason in response.json()["error"] for reason in reasons)
        assert read_all_files(tmp_path) == original_files

    with run_server(tmp_path) as (process, gm_client):
        limit_file_size(20, process.pid)
        assert_refused(write_requests, "disk is full", "too large")
        limit_file_size(-1, process.pid)
        directories = (tmp_path, *(path for path in tmp_path.iterdir() if path.is_dir()))
        for directory in directories:
            directory.chmod(0o500)
        assert_refused(
            [*write_requests, ("DELETE", "/api/library/fights/slog.fight", None)], "only", "denied"
        )
        for directory in directories:
            directory.chmod(0o700)
        valid_content, read_request = save_path.read_bytes(), ("GET", "/api/fights/slog", None)
        set_future_format_version(save_path)
        assert_refused([command_request, read_request], "newer Fracas")
        save_path.write_bytes(valid_content[:5000])
        assert_refused([command_request, read_request], "damaged")
        assert "is damaged" in gm_client.get("/").text
        save_path.write_bytes(valid_content)
        assert gm_client.post(command_request[1], json=command_request[2]).status_code == 200
    assert read_damage_taken(save_path) == 2


def count_refused_corruptions(save_path, seeds):
    """Corrupt the save once per seed, and assert that it is refused or reads the same."""

    def collect_fight_outputs():
        table = fracas.resume(save_path)
        return table.show(), table.log(), table.undo(), table.show(), table.do("damage A 2")

    valid_content, expected, refusal_count = save_path.read_bytes(), collect_fight_outputs(), 0
    nonzero_offsets = [offset for offset, byte in enumerate(valid_content) if byte]
    for random in map(Random, seeds):
        offset, size = random.choice(nonzero_offsets), random.choice((1, 1, 1, 8, 512))
        corrupt_content = bytearray(valid_content)
        corrupt_content[offset : offset + size] = random.randbytes(size)
        save_path.write_bytes(corrupt_content[: len(valid_content)])
        try:
            assert collect_fight_outputs() == expected
        except fracas.Refusal:
            refusal_count += 1
    return refusal_count


def test_corrupt_save_is_refused_or_read_correctly(save_path):
    assert count_refused_corruptions(save_path, range(60)) >= 30


def test_new_fight_ignores_stale_journal(save_path):
    journal = save_path.with_name("slog.fight-journal")
    with closing(sqlite3.connect(save_path)) as database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("UPDATE fight SET posts = 1")
        stale_journal = journal.read_bytes()
    save_path.unlink()
    journal.write_bytes(stale_journal)
    fracas.start(fracas.loads(ENCOUNTER_YAML.replace("name: B", "name: C")), save_path)
    assert fracas.resume(save_path).show()["C 1"].hp == 9
