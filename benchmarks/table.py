"""Times live fights (typical, long, crowded and on a large map) through the API and the CLI."""

import sys
import tempfile
from pathlib import Path

from fixtures import build_large_encounter_yaml, build_map_encounter_yaml
from timing import FRACAS_COMMAND, measure_call_ms, measure_process_ms, print_row

import fracas

# Maps each label to its encounter YAML and the number of steps played before timing.
SCENARIOS = {
    "4 v 6": (build_large_encounter_yaml(4, 6), 100),
    "5,000 steps": (build_large_encounter_yaml(4, 6), 5_000),
    "20 v 200": (build_large_encounter_yaml(20, 200), 100),
    "200x200 map": (build_map_encounter_yaml(200, 20), 100),
}


def start_fight_with_steps(encounter_path: Path, step_count: int) -> fracas.Table:
    """Play `step_count` steps. Without a map, each turn heals and then attacks an enemy."""
    table = fracas.start(fracas.load(encounter_path), seed=1)
    while table.read_last_step().number < step_count:
        if table.encounter.layout is None:
            view = table.show()
            side = view[view.acting[0]].side
            enemy = next(combatant.name for combatant in view.combatants if combatant.side != side)
            table.do(f"heal {enemy} 99")
            table.do(f"attack {enemy} for 3")
        table.do("end")
    # The fight is played in memory, because syncing each step to disk would take minutes.
    table.save_file.memory_connection.execute(
        "VACUUM INTO ?", (str(encounter_path.with_suffix(".fight")),)
    )
    return fracas.resume(encounter_path.with_suffix(".fight"))


def measure_api_calls(encounter_path: Path, table: fracas.Table) -> dict[str, float]:
    def undo_and_redo_step() -> None:
        table.undo()
        table.redo()

    actions = {
        "load": lambda: fracas.load(encounter_path),
        "resume": lambda: fracas.resume(table.save_file.path),
        "do": lambda: table.do("end"),
        "undo and redo": undo_and_redo_step,
        "show": table.show,
        "options": table.options,
        "log": table.log,
        "the first post": lambda: fracas.post(table, preview=True),
    }
    durations = {name: measure_call_ms(action) for name, action in actions.items()}
    fracas.post(table)
    return durations | {"a later post": measure_call_ms(lambda: fracas.post(table))}


def measure_cli_commands(encounter_path: Path, fight_path: Path) -> dict[str, float]:
    commands = [("check", encounter_path), ("do", fight_path, "end")]
    commands += [(name, fight_path) for name in ("undo", "show", "options", "log", "post")]
    return {
        f"fracas {arguments[0]}": measure_process_ms(*FRACAS_COMMAND, *arguments)
        for arguments in commands
    }


def main() -> None:
    columns = []
    with tempfile.TemporaryDirectory() as directory:
        for index, (text, step_count) in enumerate(SCENARIOS.values()):
            encounter_path = Path(directory, f"{index}.yaml")
            encounter_path.write_text(text, encoding="utf-8")
            table = start_fight_with_steps(encounter_path, step_count)
            size = {
                "the file, in kB a step": table.save_file.path.stat().st_size / step_count / 1000
            }
            columns.append(
                measure_api_calls(encounter_path, table)
                | measure_cli_commands(encounter_path, table.save_file.path)
                | size
            )
    print_row("In ms", *SCENARIOS)
    for name in columns[0]:
        print_row(name, *(f"{column[name]:,.1f}" for column in columns))
    print()
    print_row("python -c pass", f"{measure_process_ms(sys.executable, '-c', 'pass'):.1f}")
    for arguments in (("roll", "4d6kh3"), ("odds", "4d6kh3"), ("samples",), ("rules", "nimble")):
        print_row(
            f"fracas {' '.join(arguments)}",
            f"{measure_process_ms(*FRACAS_COMMAND, *arguments):.1f}",
        )


if __name__ == "__main__":
    main()
