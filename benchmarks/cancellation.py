"""Measures how soon simulations stop, on encounters in which one fight takes seconds or more."""

import json
import signal
import subprocess
import tempfile
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from time import perf_counter, process_time, sleep

import psutil
from fixtures import generate_dungeon, generate_maze, list_open_squares
from timing import FRACAS_COMMAND, format_maximum_warning, print_row

import fracas
from fracas.cancellation import cancel_on_condition
from fracas.grid.squares import format_square

MAX_LATENCY_MS = 1000
MAP_SIZE = 500
SHEET = {"hp": 1_000_000, "ac": 10, "attacks": {"name": "Longsword", "bonus": 4}}


def build_encounter_data(sheet: dict, count: int, rows: list[str] | None = None) -> dict:
    data = {"rules": "passes"} | ({"map": "\n".join(rows)} if rows else {})
    for key, direction in (("heroes", 1), ("monsters", -1)):
        data[key] = {"name": key, "count": count, **sheet}
        if rows:
            squares = list_open_squares(rows)[::direction][:count]
            data[key]["at"] = [format_square(*square) for square in squares]
    return data


def build_scenarios() -> dict[str, dict]:
    heavy_attack = {"name": "Club", "bonus": 0, "damage": "100d2"}
    archer_sheet = SHEET | {"attacks": {"name": "Longbow", "bonus": 4}}
    return {
        "empty map of 500 by 500": build_encounter_data(SHEET, 5, ["." * MAP_SIZE] * MAP_SIZE),
        "maze of 500 by 500": build_encounter_data(SHEET, 5, generate_maze(MAP_SIZE)),
        "1,000 archers in a dungeon": build_encounter_data(
            archer_sheet, 500, generate_dungeon(MAP_SIZE, seed=1)
        ),
        "1,000 with 21 attacks each": build_encounter_data(
            SHEET | {"extra_attacks": 20, "attacks": heavy_attack}, 500
        ),
    }


def measure_checkpoint_gap_and_overrun(data: dict) -> tuple[float, float]:
    """Return the longest CPU time between checkpoints, and the overrun of a 1 s time limit."""
    encounter, cpu_times = fracas.Encounter(data), [process_time()]
    deadline = perf_counter() + 1
    with (
        suppress(fracas.Refusal),
        cancel_on_condition(lambda: bool(cpu_times.append(process_time()))),
    ):
        fracas.simulate(encounter, seconds=1)
    overrun_seconds = perf_counter() - deadline
    return max(end - start for start, end in pairwise(cpu_times)), overrun_seconds


def measure_signal_exit_time(path: Path, signal_number: int) -> float:
    """Return the time from `signal_number` until the command and its workers have exited."""
    # The short first row starts the workers, which then receive fights of `path`.
    short_path = path.with_stem("short")
    short_path.write_text(json.dumps(build_encounter_data(SHEET, 10)))
    command = [*FRACAS_COMMAND, "compare", str(short_path), str(path)]
    pipe_options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with psutil.Popen(command, **pipe_options) as process:
        deadline = perf_counter() + 20
        while not process.children() and perf_counter() < deadline:
            sleep(0.05)
        sleep(2)
        start_time = perf_counter()
        process.send_signal(signal_number)
        # The pipe closes only after every process that inherited it has exited.
        process.communicate()
    return perf_counter() - start_time


def main() -> None:
    print_row("In milliseconds", "longest gap", "deadline", "Ctrl-C", "SIGKILL")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "encounter.json")
        for title, data in build_scenarios().items():
            path.write_text(json.dumps(data))
            latencies = list(measure_checkpoint_gap_and_overrun(data))
            if psutil.POSIX:
                latencies += [measure_signal_exit_time(path, signal.SIGINT)]
                latencies += [measure_signal_exit_time(path, signal.SIGKILL)]
            print_row(
                title,
                *(f"{seconds * 1000:.0f}" for seconds in latencies),
                warning=format_maximum_warning(max(latencies) * 1000, MAX_LATENCY_MS),
            )


if __name__ == "__main__":
    main()
