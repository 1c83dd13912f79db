"""The assumptions behind a run's results, and the sheet content that it does not simulate."""

from collections import defaultdict
from typing import Any

from fracas.formatting import format_percent, format_value, pluralize
from fracas.lab.simulator import FightSimulator
from fracas.lab.summaries import EARLY_STOP_SUFFIXES, format_truncated_list
from fracas.lab.tactics_overrides import get_effective_tactics, list_gm_fighters
from fracas.lab.unplayed_rules import build_unplayed_rule_fields

# Omitting the unfinished fight shifts a rate by about 1/n, which is negligible from this count on.
MIN_UNBIASED_COUNT = 100
MAX_PLAN_LABEL_COUNT = 4


def build_tactics_and_caveat_fields(simulators: list[FightSimulator]) -> dict[str, Any]:
    """Return the result fields that state assumptions and omissions, combined over `simulators`."""
    encounters = [simulator.encounter for simulator in simulators]
    caveats = [
        line
        for encounter in encounters
        for line in encounter.game.list_caveats(encounter.create_fight().rules)
    ]
    return {
        "tactics": "; ".join(dict.fromkeys(map(describe_tactics, simulators))),
        "targeting": describe_targeting(simulators),
        **build_unplayed_rule_fields(simulators),
        "caveats": list(dict.fromkeys(caveats)),
    }


def describe_tactics(simulator: FightSimulator) -> str:
    tactics_by_side: dict[str, dict[str, None]] = defaultdict(dict)
    fight = simulator.initial_fight
    for fighter in fight.fighters:
        if fighter.summoner is None:
            preset_name = get_effective_tactics(simulator, fighter)
            tactics_by_side[fight.sides[fighter.side]][preset_name] = None
    names = {side: " and ".join(tactics) for side, tactics in tactics_by_side.items()}
    if len(set(names.values())) == 1:
        return next(iter(names.values()))
    return ", ".join(f"{side} {tactics}" for side, tactics in names.items())


def describe_targeting(simulators: list[FightSimulator]) -> str:
    """Return the monsters' targeting styles, or "" if they all use `plain`, which has none."""
    names = [
        monster.targeting or simulator.encounter.targeting
        for simulator in simulators
        for monster in list_gm_fighters(simulator)
        if get_effective_tactics(simulator, monster) != "plain"
    ]
    return " and ".join(dict.fromkeys(names))


def list_plan_notes(results: Any) -> list[str]:
    """List the plans of a day's encounters or a comparison's rows. Other headlines state theirs."""
    labeled_plans = [(stage.title, stage.plan) for stage in getattr(results, "encounters", ())]
    labeled_plans += [(row.name, row.plan) for row in getattr(results, "rows", ())]
    labels_by_plan: dict[str, list[str]] = defaultdict(list)
    for label, plan in labeled_plans:
        labels_by_plan[plan].append(label)
    notes = []
    for plan in filter(None, labels_by_plan):
        labels = format_truncated_list(labels_by_plan[plan], MAX_PLAN_LABEL_COUNT)
        heading = f"Plan for {labels}" if len(labels_by_plan) > 1 else "Plan"
        notes.append(f"{heading}: the party {plan}.")
    return notes


def list_settings_notes(results: Any) -> list[str]:
    """List the tactics, rests, options and house rules of `results`, of any result type."""
    plain_description = ": everyone uses their first attack on the weakest enemy"
    notes = [f"Tactics: {results.tactics}{plain_description * (results.tactics == 'plain')}."]
    if results.targeting:
        notes[0] += f" The GM's choice of targets: {results.targeting}."
    notes += list_plan_notes(results)
    for name, description in getattr(results, "rests", {}).items():
        notes.append(f"Rest, {name}: {description}.")
    stages = getattr(results, "encounters", ())
    stage_options = [(f" of {stage.title}", stage.options) for stage in stages]
    for suffix, changed_options in stage_options or [("", getattr(results, "options", {}))]:
        if changed_options:
            notes.append(f"Options{suffix}: {format_value(changed_options)[1:-1]}.")
    if house_rules := getattr(results, "house_rules", None):
        notes.append(f"House rules: {house_rules}.")
    return notes


def list_caveats(results: Any, max_name_count: int) -> list[str]:
    """List the limitations of `results`, of any result type, for the terminal, reports and web."""
    caveats = []
    if getattr(results, "stopped", None) in EARLY_STOP_SUFFIXES:
        noun = "day" if hasattr(results, "days") else "fight"
        if (count := getattr(results, f"{noun}s")) < MIN_UNBIASED_COUNT:
            caveats.append(
                f"Only {pluralize(count, noun)} finished. An unfinished {noun} is not counted, "
                f"so long {noun}s may be under-represented."
            )
    if stalemate_rate := getattr(results, "stalemates", 0):
        caveats.append(
            f"In {format_percent(stalemate_rate)} of fights the sides could never meet: "
            "nobody left had a way across the map to any enemy."
        )
    if unused_names := getattr(results, "unused", None):
        caveats.append(f"Never used: {format_truncated_list(unused_names, max_name_count)}.")
    for category, names in results.left_out.items():
        caveats.append(f"Left out, {category}: {format_truncated_list(names, max_name_count)}.")
    return [*caveats, *results.caveats]


def list_result_notes(results: Any, max_name_count: int) -> list[str]:
    return list_settings_notes(results) + list_caveats(results, max_name_count)
