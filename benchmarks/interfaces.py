"""Times random encounters through Python, the CLI and HTTP, at the usual size and ten times it.

python benchmarks/interfaces.py [SEED] [TEXT]

TEXT selects scenarios by label. A call that has a time limit is measured in wall-clock milliseconds
and in the fights that it plays. Any other is measured in CPU milliseconds.
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import httpx
from builder import open_gm_client
from interface_scenarios import SCENARIO_GENERATORS, EncounterData
from timing import FRACAS_COMMAND, measure_call_ms, measure_process_ms, run_timed_process

import fracas
from fracas.encounters.sheet_cache import BUILT_SHEETS
from fracas.web.data_directory import DataDirectory

PLAYER_NAME = "Hero 1"
SCALES = (1, 10)
Column = dict[str, str]


def measure_cold_call_ms(action: Callable[[], object]) -> float:
    BUILT_SHEETS.clear()
    return measure_call_ms(action, run_count=1)


def measure_timed_call(count_fights: Callable[[], int]) -> str:
    start_time = perf_counter()
    try:
        fight_count = f"{count_fights():,}"
    except (fracas.Refusal, CalledProcessError, httpx.HTTPStatusError):
        fight_count = "refused"
    return f"{1000 * (perf_counter() - start_time):,.0f} ({fight_count})"


def format_durations(durations: dict[str, float]) -> Column:
    return {name: f"{duration:,.0f}" for name, duration in durations.items()}


def count_rollouts(suggestions: list[dict[str, Any]]) -> int:
    return sum(suggestion["rollouts"] for suggestion in suggestions)


def advance_to_player_turn(table: fracas.Table) -> None:
    """End the turns before that of PLAYER_NAME, so that every creature is still unharmed."""
    while (view := table.show()).questions or PLAYER_NAME not in view.acting:
        if view.questions:
            table.do(f"{view.questions[0].who}: {view.questions[0].options[-1]}")
        else:
            table.do(f"jump {PLAYER_NAME}")


def measure_python(encounter_path: Path, fight_path: Path) -> Column:
    table = fracas.resume(fight_path)
    return format_durations(
        {
            "load": measure_cold_call_ms(lambda: fracas.load(encounter_path)),
            "resume": measure_cold_call_ms(lambda: fracas.resume(fight_path)),
            "do": measure_call_ms(lambda: table.do(f"heal {PLAYER_NAME} 1"), 3),
            "options": measure_call_ms(table.options, 3),
            "show, as a player": measure_call_ms(lambda: table.show(PLAYER_NAME), 3),
        }
    )


def measure_cli(encounter_path: Path, fight_path: Path) -> Column:
    def run_json_command(*arguments: object) -> Any:
        return json.loads(run_timed_process(*FRACAS_COMMAND, *arguments, "--json").output)

    commands = {
        "fracas do": ("do", fight_path, f"heal {PLAYER_NAME} 1"),
        "fracas show --as": ("show", fight_path, "--as", PLAYER_NAME),
    }
    durations = {
        name: measure_process_ms(*FRACAS_COMMAND, *arguments, run_count=1)
        for name, arguments in commands.items()
    }
    return format_durations(durations) | {
        "fracas suggest": measure_timed_call(
            lambda: count_rollouts(run_json_command("suggest", fight_path))
        ),
        "fracas simulate": measure_timed_call(
            lambda: run_json_command("simulate", encounter_path)["fights"]
        ),
    }


def measure_http(client: httpx.Client, draft: EncounterData, fight_name: str) -> Column:
    def send_request(url: str, **body: object) -> httpx.Response:
        return client.request("POST" if body else "GET", url, json=body or None).raise_for_status()

    def check_edited_draft() -> None:
        draft["monsters"][0]["hp"] = draft["monsters"][0].get("hp", 20) + 1
        send_request("/api/check/encounters", draft=draft)

    def count_quick_fights() -> int:
        return send_request("/api/odds", draft=draft, quick=True).json()["fights"]

    fight_url = f"/api/fights/{fight_name}"
    durations = {
        "opening the GM's page": measure_cold_call_ms(
            lambda: send_request(f"/fights/{fight_name}")
        ),
        "a command": measure_call_ms(
            lambda: send_request(f"{fight_url}/commands", command=f"heal {PLAYER_NAME} 1"), 3
        ),
        "checking an edit": measure_call_ms(check_edited_draft, 3),
    }
    column = format_durations(durations) | {
        "the first odds": measure_timed_call(count_quick_fights)
    }
    check_edited_draft()
    return column | {
        "odds after an edit": measure_timed_call(count_quick_fights),
        "suggestions": measure_timed_call(
            lambda: count_rollouts(send_request(f"{fight_url}/suggestions").json()["suggestions"])
        ),
    }


def measure_scenario(client: httpx.Client, directory: DataDirectory, data: EncounterData) -> Column:
    encounter_path = directory.encounters / "scenario.yaml"
    encounter_path.write_text(json.dumps(data), encoding="utf-8")
    fight_name = directory.start_fight(fracas.load(encounter_path), seed=1)
    fight_path = directory.fights / f"{fight_name}.fight"
    advance_to_player_turn(fracas.resume(fight_path))
    return (
        measure_python(encounter_path, fight_path)
        | measure_cli(encounter_path, fight_path)
        | measure_http(client, data, fight_name)
    )


def main(seed: str = "1", label_filter: str = "") -> None:
    columns = {}
    with TemporaryDirectory() as name, open_gm_client(Path(name, "data")) as client:
        # Keeps the plans of earlier runs from being reused.
        os.environ["XDG_CACHE_HOME"] = name
        for label, generate_data in SCENARIO_GENERATORS.items():
            for scale in SCALES:
                if label_filter in (heading := f"{label} x{scale}"):
                    data = generate_data(Random(f"{seed} {label}"), scale)
                    directory = DataDirectory(Path(name, "data"))
                    columns[heading] = measure_scenario(client, directory, data)
    print(f"{'In ms (fights)':<22}{''.join(f'{heading:>16}' for heading in columns)}")
    for row_name in next(iter(columns.values()), ()):
        print(f"{row_name:<22}{''.join(f'{column[row_name]:>16}' for column in columns.values())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
