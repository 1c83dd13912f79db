"""Conversion of results to CSV rows, with one column per statistic."""

import re
from dataclasses import asdict
from typing import Any

from fracas.csv_format import Cell
from fracas.lab.day.results import DayResults, StageResult
from fracas.lab.experiments.results import Comparison, Tuning
from fracas.lab.results import Results

CsvRow = dict[str, Any]


def build_interval_columns(name: str, value: float, interval: tuple[float, float]) -> CsvRow:
    return {name: value, f"{name}_low": interval[0], f"{name}_high": interval[1]}


def build_odds_columns(odds: Any) -> CsvRow:
    win_columns = build_interval_columns("win", odds.win, odds.win_interval)
    return (
        win_columns
        | build_interval_columns("death", odds.death, odds.death_interval)
        | build_interval_columns("lost", odds.lost, odds.lost_interval)
        | {"rounds": odds.rounds}
    )


def extract_scalar_fields(instance: Any) -> CsvRow:
    return {name: value for name, value in asdict(instance).items() if isinstance(value, Cell)}


def build_combatant_csv_rows(results: Results) -> list[CsvRow]:
    """Return one row per combatant."""
    return [
        {"encounter": results.title, "fights": results.fights, "seed": results.seed}
        | extract_scalar_fields(combatant)
        | build_interval_columns(
            "side_win", results.wins[combatant.side], results.intervals[combatant.side]
        )
        | build_interval_columns(
            "party_death", results.risks["dead"], results.risk_intervals["dead"]
        )
        | build_interval_columns(
            "party_lost", results.risks["lost"], results.risk_intervals["lost"]
        )
        | {"rounds": results.rounds["mean"], **combatant.shares, **combatant.means}
        | {f"spent {resource.name}": resource.spent for resource in combatant.resources}
        for combatant in results.combatants
    ]


def build_tuning_sample_rows(tuning: Tuning) -> list[CsvRow]:
    """Return one row per sample."""
    return [
        {"encounter": tuning.title, "seed": tuning.seed, "vary": tuning.vary}
        | {"goal": tuning.goal, "target": tuning.target, "stage": stage, "value": sample.value}
        | {
            "is_answer": sample.value == tuning.value,
            "as_written": sample.shown == tuning.as_written,
        }
        | {"fights": sample.fights, **build_odds_columns(sample)}
        for stage, samples in (("measured", tuning.readings), ("search", tuning.tried))
        for sample in samples
    ]


def build_comparison_rows(comparison: Comparison) -> list[CsvRow]:
    csv_rows = []
    for row in comparison.rows:
        csv_row: CsvRow = {"name": row.name}
        csv_row |= {f"set {name}": coerce_integer(value) for name, value in row.settings.items()}
        csv_row |= {"fights": comparison.fights, "seed": comparison.seed, **build_odds_columns(row)}
        csv_row |= {"verdict": row.verdict, "fights_changed": row.fights_changed}
        csv_row["warning"] = row.warning
        for metric, difference in row.differences.items():
            csv_row |= build_interval_columns(
                f"{metric}_change", difference.mean, difference.interval
            )
        csv_rows.append(csv_row)
    return csv_rows


def coerce_integer(text: str) -> Cell:
    """Convert text such as "+2" to an integer, so that it is not escaped as a formula."""
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,9}", text) else text


def build_day_hero_rows(results: DayResults) -> list[CsvRow]:
    """Return one row per hero per encounter."""
    day_columns = build_interval_columns("day_through", results.through, results.through_interval)
    day_columns |= build_interval_columns("day_death", results.death, results.death_interval)
    day_columns |= build_interval_columns("day_lost", results.lost, results.lost_interval)
    return [
        {"day": results.title, "days": results.days, "seed": results.seed}
        | day_columns
        | {"number": number, "encounter": stage.title, "rests_before": ", ".join(stage.rests)}
        | {"reached": stage.reached, "ends_day": stage.ends_day}
        | (build_odds_columns(stage.odds) if stage.odds else {})
        | ({"fresh_win": stage.fresh.win, "fresh_death": stage.fresh.death} if stage.fresh else {})
        | ({"fresh_lost": stage.fresh.lost} if stage.fresh else {})
        | hero_columns
        for number, stage in enumerate(results.encounters, 1)
        for hero_columns in build_stage_hero_rows(stage)
    ]


def build_stage_hero_rows(stage: StageResult) -> list[CsvRow]:
    if stage.entering is None or stage.odds is None:
        return [{}]
    return [
        {"hero": hero.name, "alive": hero.alive, "hp": hero.hp, "full_hp": hero.full_hp}
        | {"down": stage.odds.down[hero.name], "dead": stage.odds.dead[hero.name]}
        | {f"has {resource.name}": resource.mean for resource in hero.supplies}
        for hero in stage.entering.heroes
    ]
