"""Simulation and tuning jobs for the builder, which run in a worker process."""

import json
from time import perf_counter, time
from typing import Any

from fracas.cancellation import cancel_on_condition
from fracas.encounters.encounter import ROSTER_FIELDS, Encounter
from fracas.errors import Refusal
from fracas.lab.experiments.results import Tuning
from fracas.lab.experiments.tuning import DEFAULT_FIGHT_COUNT, tune
from fracas.lab.experiments.variants import copy_encounter_data, parse_parameter
from fracas.lab.parallel.interrupts import SimulationInterrupt
from fracas.lab.results import Results
from fracas.lab.simulating import load_cached_encounter, simulate
from fracas.lab.time_limit import TimeLimitError
from fracas.web.library.quick_odds import QuickShare, run_quick_share

THROUGHPUT_SAMPLE_SECONDS, FULL_SIMULATION_SECONDS = 0.12, 2.5
# On one core, the pilot would not fit in `FULL_SIMULATION_SECONDS`, so it has its own limit.
PLAN_SECONDS = 4
TARGET_TUNING_SECONDS, MAX_TUNING_SECONDS = 4, 25
# Tuning simulates about this multiple of the requested fight count.
TUNING_FIGHT_MULTIPLIER = 2.5
MIN_AUTO_TUNING_FIGHT_COUNT = 300

# For each sheet in fight order, the fields to set, or None to remove the sheet.
SheetChanges = list[dict[str, Any] | None]


def simulate_odds(encounter_json: str, is_detailed: bool = True) -> Results:
    """`is_detailed` adds the party's plan and the range across tactics."""
    try:
        return simulate(
            load_cached_encounter(encounter_json, None),
            jobs=1,
            seconds=FULL_SIMULATION_SECONDS,
            plan=None if is_detailed else False,
            plan_seconds=PLAN_SECONDS,
            by_tactics=is_detailed,
        )
    except TimeLimitError:
        raise TimeLimitError(
            f"no fight finished within {FULL_SIMULATION_SECONDS:g} seconds; use fewer creatures or "
            "a smaller map, or save the encounter and run 'fracas simulate FILE --seconds 60'"
        ) from None


def measure_throughput(encounter_json: str) -> float:
    """Return the fights that one core plays in a second."""
    share = QuickShare(seed=0, deadline=time() + THROUGHPUT_SAMPLE_SECONDS)
    batch = run_quick_share(encounter_json, share)
    if not batch.fight_count:
        return simulate_odds(encounter_json, is_detailed=False).fights_per_second
    return batch.fight_count / batch.elapsed_seconds


def tune_encounter(
    encounter_json: str,
    vary: str,
    win: str | None,
    death: str | None,
    fight_count: int | None,
) -> tuple[Tuning, SheetChanges, Any]:
    """Return the tuning result, the changes to the sheets, and the resulting options."""
    deadline = perf_counter() + MAX_TUNING_SECONDS
    encounter = Encounter(json.loads(encounter_json))
    parameter = parse_parameter(encounter, vary)
    if fight_count is None:
        throughput = measure_throughput(encounter_json)
        fight_count = round(throughput * TARGET_TUNING_SECONDS / TUNING_FIGHT_MULTIPLIER)
        fight_count = min(max(fight_count, MIN_AUTO_TUNING_FIGHT_COUNT), DEFAULT_FIGHT_COUNT)
    try:
        # As after Ctrl-C, `tune` then reports the nearest value so far.
        with cancel_on_condition(lambda: perf_counter() > deadline, KeyboardInterrupt):
            tuning = tune(encounter, vary, win, death, fights=fight_count, jobs=1)
    except SimulationInterrupt as interrupt:
        tuning = interrupt.so_far
    except KeyboardInterrupt:
        raise Refusal(
            f"tuning timed out after {MAX_TUNING_SECONDS} seconds; try 'fracas tune'"
        ) from None
    original_data, tuned_data = copy_encounter_data(encounter), copy_encounter_data(encounter)
    sheet_pairs = [
        pair
        for key in ROSTER_FIELDS
        for pair in zip(original_data[key], tuned_data[key], strict=True)
    ]
    parameter.write_value(tuned_data, str(tuning.value))
    retained_ids = {id(sheet) for key in ROSTER_FIELDS for sheet in tuned_data[key]}
    changes: SheetChanges = [
        {key: new_sheet[key] for key in new_sheet if new_sheet[key] != old_sheet.get(key)}
        if id(new_sheet) in retained_ids
        else None
        for old_sheet, new_sheet in sheet_pairs
    ]
    return tuning, changes, tuned_data.get("options")
