"""Compares the simulator's speed with that of limit.c, measured in the same run.

To reduce noise, each figure is the best of several interleaved trials.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import process_time

from fixtures import (
    EXAMPLES_DIRECTORY,
    LINE_ENCOUNTER_PATH,
    build_map_encounter_yaml,
    load_distant_encounter,
    load_large_encounter,
    load_map_encounter,
    read_known_win_rates,
)
from timing import FRACAS_COMMAND, run_timed_process

import fracas
from fracas.lab.pgo_training import list_workload_files
from fracas.lab.simulator import FightSimulator

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
GRID_ENCOUNTER_PATH = EXAMPLES_DIRECTORY / "passes-grid.yaml"
EFFECTIVE_RATE_FIGHT_COUNT = 100_000
TRIAL_COUNT = 3
SECONDS_PER_TRIAL = 0.5
WARM_UP_FIGHT_COUNT = 200


def compile_c_baseline(directory: Path) -> Path | None:
    compiler = shutil.which("cc")
    if compiler is None:
        return None
    subprocess.run(
        [compiler, "-O3", BENCHMARK_DIRECTORY / "limit.c", "-o", directory / "limit"], check=True
    )
    return directory / "limit"


def run_fixed_duration_simulation(encounter: fracas.Encounter) -> fracas.Results:
    rate = fracas.simulate(encounter, seconds=0.2, jobs=1, by_tactics=False).fights_per_second
    return fracas.simulate(
        encounter, max(20, int(rate * SECONDS_PER_TRIAL)), jobs=1, plan=False, by_tactics=False
    )


def measure_effective_rate(encounter: fracas.Encounter) -> float:
    """Return effective fights a second over a whole call, which includes fitting the luck."""
    start_time = process_time()
    results = fracas.simulate(encounter, EFFECTIVE_RATE_FIGHT_COUNT, jobs=1, by_tactics=False)
    return results.effective_fights / (process_time() - start_time)


def compare_with_c_baseline(baseline_path: Path | None) -> None:
    line_rates, effective_rates, grid_rates, baseline_rates = [], [], [], []
    for _ in range(TRIAL_COUNT):
        effective_rates.append(measure_effective_rate(fracas.load(LINE_ENCOUNTER_PATH)))
        line_rates.append(
            run_fixed_duration_simulation(fracas.load(LINE_ENCOUNTER_PATH)).fights_per_second
        )
        grid_rates.append(
            run_fixed_duration_simulation(fracas.load(GRID_ENCOUNTER_PATH)).fights_per_second
        )
        baseline_rates.append(
            json.loads(run_timed_process(baseline_path).output)["fights_per_second"]
            if baseline_path
            else 0
        )
    print(f"passes-line.yaml, one core  {max(line_rates):>9,.0f} fights a second")
    print(f"the same, effective         {max(effective_rates):>9,.0f} fights a second")
    print(f"passes-grid.yaml, one core  {max(grid_rates):>9,.0f} fights a second")
    if baseline_path:
        print(f"limit.c                     {max(baseline_rates):>9,.0f} fights a second")
        all_rates = line_rates, effective_rates, grid_rates
        ratios = (f"1/{max(baseline_rates) / max(rates):.1f}" for rates in all_rates)
        print(f"They reach {', '.join(ratios)} of the limit")
    else:
        print("limit.c was not measured: there is no C compiler")


def benchmark_class_parties(baseline_path: Path | None) -> None:
    """Time the default bots once their estimates are cached, as they are in a long simulation."""
    print("\nFour level 5 heroes against six monsters, default bots, one core")
    for encounter in map(fracas.load, list_workload_files()):
        simulator = FightSimulator(encounter)
        batch = simulator.run_batch(0, WARM_UP_FIGHT_COUNT)
        rates, baseline_rates = [], []
        for _ in range(TRIAL_COUNT):
            fight_count = int(SECONDS_PER_TRIAL * batch.fight_count / batch.elapsed_seconds)
            batch = simulator.run_batch(0, max(WARM_UP_FIGHT_COUNT, fight_count))
            rates.append(batch.fight_count / batch.elapsed_seconds)
            if baseline_path:
                output = run_timed_process(baseline_path).output
                baseline_rates.append(json.loads(output)["fights_per_second"])
        name = ", ".join(hero["class"] for hero in encounter.data["heroes"])
        ratio = f"  1/{max(baseline_rates) / max(rates):.0f} of the limit" if baseline_path else ""
        print(f"{name:<52}{max(rates):>7,.0f} fights a second{ratio}")


def benchmark_maps(baseline_path: Path | None) -> None:
    """Time the default bots on maps: in their first batch, and once the map's caches are filled."""
    print(f"\n{'Default bots, fights per CPU second':<44}{'first batch':>12}{'later':>8}")
    dungeon = fracas.load(BENCHMARK_DIRECTORY / "passes-dungeon.yaml")
    dark_map = {"squares": dungeon.data["map"], "light": "dark"}
    heroes = [{**hero, "torch": index == 0} for index, hero in enumerate(dungeon.data["heroes"])]
    dark_dungeon = fracas.Encounter({**dungeon.data, "map": dark_map, "heroes": heroes})
    for name, encounter, fight_count in (
        ("passes-dungeon.yaml", dungeon, 1000),
        ("passes-dungeon.yaml, dark, with a torch", dark_dungeon, 1000),
        ("20 against 20, walled 60x60", load_map_encounter(60, 20), 100),
        ("5 against 5, far apart, open 350x350", load_distant_encounter(350, 5), 20),
    ):
        simulator, rates = FightSimulator(encounter), []
        for trial_index in range(1 + TRIAL_COUNT):
            start_time = process_time()
            simulator.run_batch(trial_index * fight_count, fight_count)
            rates.append(fight_count / (process_time() - start_time))
        rate, ratio = max(rates[1:]), ""
        if baseline_path:
            limit = json.loads(run_timed_process(baseline_path).output)["fights_per_second"]
            ratio = f"  1/{limit / rate:,.0f} of the limit"
        print(f"{name:<44}{rates[0]:>12,.0f}{rate:>8,.0f}{ratio}")


def benchmark_encounters() -> None:
    encounters = {path.stem: fracas.load(path) for path in read_known_win_rates()}
    encounters["passes, 20 against 200"] = load_large_encounter(20, 200)
    encounters["passes, 40 against 60"] = load_large_encounter(40, 60)
    encounters["passes, 400 against 600"] = load_large_encounter(400, 600)
    encounters["passes-grid"] = fracas.load(GRID_ENCOUNTER_PATH)
    for path in (LINE_ENCOUNTER_PATH, GRID_ENCOUNTER_PATH):
        data = {key: value for key, value in fracas.load(path).data.items() if key != "tactics"}
        encounters[f"{path.stem}, default bots"] = fracas.Encounter(data)
    best_rates = dict.fromkeys(encounters, (0.0, 0.0))
    for _ in range(TRIAL_COUNT):
        for name, encounter in encounters.items():
            results = run_fixed_duration_simulation(encounter)
            attack_rate = results.fights_per_second * results.attacks_per_fight
            best_rates[name] = max(best_rates[name], (attack_rate, results.fights_per_second))
    print(f"\n{'One core':<28}{'fights/s':>10}{'attacks/s':>12}  share of passes-line's")
    for name, (attack_rate, fight_rate) in best_rates.items():
        relative_rate = attack_rate / best_rates[LINE_ENCOUNTER_PATH.stem][0]
        print(f"{name:<28}{fight_rate:>10,.0f}{attack_rate:>12,.0f}  {relative_rate:.2f}")


def scale_encounter(encounter: fracas.Encounter, scale: int) -> fracas.Encounter:
    """Multiply each count by `scale`, omitting henchlings, which reference one hero by name."""
    data = dict(encounter.data)
    for key in ("heroes", "monsters"):
        sheets = [sheet for sheet in data[key] if "serves" not in sheet]
        data[key] = [{**sheet, "count": int(sheet.get("count", 1)) * scale} for sheet in sheets]
    return fracas.Encounter(data)


def benchmark_scaling() -> None:
    print(f"\n{'Default bots, fights/s':<28}{'usual':>10}{'ten times':>12}  a fight takes")
    for name in ("crypt-door", "ferry-raid", "pump-house", "cold-kiln", "lower-stacks"):
        encounters = [scale_encounter(fracas.load(f"sample:{name}"), scale) for scale in (1, 10)]
        trials = [
            [run_fixed_duration_simulation(encounter).fights_per_second for encounter in encounters]
            for _ in range(TRIAL_COUNT)
        ]
        base_rate, scaled_rate = map(max, zip(*trials, strict=True))
        slowdown = f"{base_rate / scaled_rate:.0f} times as long"
        print(f"{name:<28}{base_rate:>10,.0f}{scaled_rate:>12,.0f}  {slowdown}")


def benchmark_memory(directory: Path) -> None:
    if not hasattr(os, "wait4"):
        return
    large_map_path = directory / "200x200.yaml"
    large_map_path.write_text(build_map_encounter_yaml(200, 20), encoding="utf-8")
    for path, fight_count in (
        (LINE_ENCOUNTER_PATH, 10_000),
        (LINE_ENCOUNTER_PATH, 1_000_000),
        (large_map_path, 20),
    ):
        command = [*FRACAS_COMMAND, "simulate", str(path), "-n", str(fight_count), "--jobs", "1"]
        usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)[2]
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"Peak memory for {fight_count:,} fights of {path.name}: {megabytes:.0f} MB")
    print()


def main() -> None:
    with tempfile.TemporaryDirectory() as directory_name:
        # A child's peak RSS includes its parent's, so measure it while the parent is small.
        benchmark_memory(Path(directory_name))
        baseline_path = compile_c_baseline(Path(directory_name))
        compare_with_c_baseline(baseline_path)
        benchmark_class_parties(baseline_path)
        benchmark_maps(baseline_path)
    benchmark_encounters()
    benchmark_scaling()


if __name__ == "__main__":
    main()
