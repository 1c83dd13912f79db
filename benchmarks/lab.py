"""Times the simulation commands as whole processes, on each sample and at ten times the size."""

import json
import os
import tempfile
from pathlib import Path

from fixtures import LINE_ENCOUNTER_PATH, build_large_encounter_yaml
from timing import (
    FRACAS_COMMAND,
    format_maximum_warning,
    format_minimum_warning,
    measure_call_ms,
    print_row,
    run_timed_process,
)

import fracas
from fracas.encounters.samples import index_sample_files_by_name

MAX_TUNING_SECONDS = 6
MIN_TWO_CORE_SPEEDUP = 1.8


def benchmark_samples() -> None:
    print_row("In seconds", "simulate", "processor", "fights", "stopped on", "tune", "processor")
    for name, path in index_sample_files_by_name().items():
        if fracas.load(path).layout is not None:
            continue
        simulation = run_timed_process(*FRACAS_COMMAND, "simulate", f"sample:{name}", "--json")
        tuning = run_timed_process(
            *FRACAS_COMMAND, "tune", f"sample:{name}", "--vary", "monsters.hp", "--win", "60%"
        )
        results = json.loads(simulation.output)
        precision_warning = "" if results["stopped"] == "precision" else "  MISSES ±0.5 points"
        print_row(
            name,
            *(f"{simulation.wall_seconds:.2f}", f"{simulation.cpu_seconds:.2f}"),
            *(f"{results['fights']:,}", results["stopped"]),
            *(f"{tuning.wall_seconds:.2f}", f"{tuning.cpu_seconds:.2f}"),
            warning=precision_warning
            + format_maximum_warning(tuning.wall_seconds, MAX_TUNING_SECONDS),
        )


def benchmark_two_cores() -> None:
    """Print the speedup from a second core, including the start-up time of its worker."""
    if (os.cpu_count() or 1) < 2:
        return

    def measure_fight_rate(fight_count: int, job_count: int) -> float:
        command = (
            "simulate",
            LINE_ENCOUNTER_PATH,
            "-n",
            fight_count,
            "--jobs",
            job_count,
            "--json",
        )
        return json.loads(run_timed_process(*FRACAS_COMMAND, *command).output)["fights_per_second"]

    fight_count = int(measure_fight_rate(50_000, 1) * 5)
    trials = [
        (measure_fight_rate(fight_count // 2, 1), measure_fight_rate(fight_count, 2))
        for _ in range(2)
    ]
    one_core_rate, two_core_rate = map(max, zip(*trials, strict=True))
    speedup = two_core_rate / one_core_rate
    summary = f"Over {fight_count:,} fights, two cores play {speedup:.2f} times as many as one"
    print(f"\n{summary}{format_minimum_warning(speedup, MIN_TWO_CORE_SPEEDUP)}")


def measure_job_cpu_seconds(directory: Path, scale: int) -> dict[str, float]:
    """Return each job's CPU seconds, with `scale` times the creatures, values or encounters."""
    encounter_path, fight_path = directory / "crowd.yaml", directory / "crowd.fight"
    encounter_path.write_text(build_large_encounter_yaml(4 * scale, 6 * scale), encoding="utf-8")
    table = fracas.start(fracas.load(encounter_path), fight_path, seed=1)
    sample, common_options = "sample:ferry-raid", ("-n", 100, "--seed", 1)
    sweep = f"Thief.hp=10..{9 + 4 * scale}"
    simulate_arguments = ("simulate", encounter_path, *common_options)
    tune_options = ("--vary", "Raider.count", "--win", "60%", "-n", 300)
    commands = {
        "simulate 100 fights": simulate_arguments,
        "the same from a live fight": ("simulate", table.save_file.path, *common_options),
        "the same with a report": (*simulate_arguments, "--report", directory / "crowd.html"),
        "the same with replays": (*simulate_arguments, "--replay", directory / "replays"),
        "tune, by 300 fights": ("tune", encounter_path, *tune_options),
        "compare 4 values": ("compare", sample, "--set", sweep, "-n", 1000),
        "a day of 3 encounters": ("day", *[sample, "long rest"] * 3 * scale, sample, "-n", 300),
    }
    cpu_seconds = {
        name: run_timed_process(*FRACAS_COMMAND, *arguments).cpu_seconds
        for name, arguments in commands.items()
    }
    results = fracas.simulate(table.encounter, 100, seed=1)
    return cpu_seconds | {"to_html": measure_call_ms(lambda: fracas.to_html(results)) / 1000}


def benchmark_scaling() -> None:
    with (
        tempfile.TemporaryDirectory() as base_directory,
        tempfile.TemporaryDirectory() as scaled_directory,
    ):
        columns = [
            measure_job_cpu_seconds(Path(base_directory), scale=1),
            measure_job_cpu_seconds(Path(scaled_directory), scale=10),
        ]
    print()
    print_row("In processor seconds", "usual", "ten times")
    for name in columns[0]:
        print_row(name, *(f"{column[name]:.2f}" for column in columns))


if __name__ == "__main__":
    benchmark_samples()
    benchmark_two_cores()
    benchmark_scaling()
