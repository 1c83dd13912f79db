"""The summary sentences of `Tuning` and `Comparison`."""

from collections import defaultdict
from collections.abc import Callable

from fracas.formatting import format_percent
from fracas.lab.experiments.reliability import REPORTED_METRICS, is_difference_established
from fracas.lab.experiments.results import ComparisonRow, MetricDifference, Tuning, TuningSample
from fracas.lab.headline import OutcomeRates, format_outcome
from fracas.lab.summaries import format_rounded_percent, format_truncated_list

MAX_DESCRIBED_ROW_COUNT = 4


def format_odds(odds: TuningSample | ComparisonRow, side: str, fight_count: int) -> str:
    death_rate = odds.dead if isinstance(odds, TuningSample) else odds.death
    return format_outcome(
        OutcomeRates(side, fight_count, odds.win, odds.defeat, odds.lost, death_rate)
    )


def format_tuning_summary(
    tuning: Tuning, candidates: list[TuningSample], format_value: Callable[[int], str]
) -> str:
    """`candidates` holds the best sample and its neighbour across the target, if any."""
    best_sample, name, is_win = candidates[0], tuning.vary, tuning.goal == "win"
    target_text = (
        f"a {'win rate' if is_win else 'risk of losing a hero'} of {tuning.target * 100:g}%"
    )

    def format_metric(sample: TuningSample) -> str:
        return format_rounded_percent(sample.win if is_win else sample.death)

    odds_text = format_odds(best_sample, tuning.side, best_sample.fights)
    if tuning.outcome == "reached":
        instruction = (
            f"Leave {name} at" if best_sample.shown == tuning.as_written else f"Set {name} to"
        )
        return f"{instruction} {best_sample.shown}: {odds_text}."
    nearest_text = f"The nearest is {best_sample.shown}: {odds_text}."
    if tuning.outcome == "jumps":
        low, high = sorted(candidates, key=lambda sample: sample.value or 0)
        jump_text = (
            f"from {format_metric(low)} at {low.shown} to {format_metric(high)} at {high.shown}"
        )
        return f"No {name} gives {target_text}: it jumps {jump_text}. {nearest_text}"
    minimum, maximum = map(format_value, tuning.between)
    failure_text = f"No {name} from {minimum} to {maximum} gives {target_text}"
    if tuning.outcome == "out of range":
        return f"{failure_text}. {nearest_text}"
    if tuning.outcome == "no effect":
        return f"{failure_text}: it makes no clear difference. At {best_sample.shown}, {odds_text}."
    if tuning.outcome == "near":
        return (
            f"No {name} was found that gives just {target_text}; more fights may find one. "
            f"{nearest_text}"
        )
    return (
        "Stopped early, so this is rough. "
        f"The nearest {name} so far is {best_sample.shown}: {odds_text}."
    )


def format_difference(metric: str, difference: MetricDifference) -> str:
    magnitude = abs(difference.mean) * (1 if metric == "rounds" else 100)
    amount = f"{magnitude:.1f}" if magnitude >= 0.095 else f"{magnitude:.1g}"
    is_increase = difference.mean > 0
    if metric == "rounds":
        return f"fights are {amount} rounds {'longer' if is_increase else 'shorter'}"
    subject = "wins" if metric == "win" else "the risk of losing a hero"
    verb = ("rise" if is_increase else "fall") + ("" if metric == "win" else "s")
    return f"{subject} {verb} by {amount} points"


def describe_comparison_row(row: ComparisonRow, fight_count: int, is_rule_change: bool) -> str:
    if row.verdict == "no clear difference":
        changed_percent = format_rounded_percent(row.fights_changed / fight_count)
        prefix = (
            f"the change came up in {changed_percent} of fights, but made "
            if is_rule_change
            else ""
        )
        return f"{row.name}: {prefix}no clear difference to wins, heroes lost or length."
    parts = []
    for metric in REPORTED_METRICS:
        if (difference := row.differences[metric]).clear:
            suffix = "" if metric == "rounds" else f" (to {format_percent(getattr(row, metric))})"
            parts.append(format_difference(metric, difference) + suffix)
    if not row.differences["win"].clear:
        parts.insert(0, "no clear change in wins")
    defeat_text = "Defeat is likely." if row.defeat > 0.5 else ""
    return " ".join(filter(None, [f"{row.name}: {'; '.join(parts)}.", defeat_text, row.warning]))


def format_comparison_summary(
    rows: list[ComparisonRow],
    fight_count: int,
    rule_setting_names: set[str],
    qualifications: list[str],
) -> str:
    """`rule_setting_names` holds the settings that are game options or house rules.

    `qualifications` are the sentences that qualify the odds of the first row.
    """
    baseline, *other_rows = rows

    def is_rule_change(row: ComparisonRow, other: ComparisonRow) -> bool:
        return all(
            key in rule_setting_names
            for key in row.settings
            if row.settings[key] != other.settings[key]
        )

    def describe_identical_row(row: ComparisonRow) -> str:
        identical_row = rows[row.same_as or 0]
        prefix = (
            "the change never came up"
            if is_rule_change(row, identical_row)
            else "no difference at all"
        )
        suffix = "the same way" if len(rows) == 2 else f"as in '{identical_row.name}'"
        return f"{row.name}: {prefix}; all {fight_count:,} fights went exactly {suffix}."

    if len(rows) <= MAX_DESCRIBED_ROW_COUNT:
        lines = [
            describe_comparison_row(row, fight_count, is_rule_change(row, baseline))
            if row.same_as is None
            else describe_identical_row(row)
            for row in other_rows
        ]
        baseline_text = f"{baseline.name}: {format_odds(baseline, baseline.side, fight_count)}."
        return "\n".join([" ".join([baseline_text, *qualifications]), *lines])
    lines = []
    if defeat_names := [row.name for row in rows if row.defeat > 0.5]:
        is_universal = len(defeat_names) == len(rows)
        scope = "every row" if is_universal else f"{len(defeat_names)} of the {len(rows)} rows"
        lines.append(f"Defeat is likely in {scope}.")
    test_count = len(REPORTED_METRICS) * len(other_rows)
    for key, subject in (("win", "The win rate"), ("lost", "The risk of losing a hero")):
        low, high = (extremum(rows, key=lambda row: getattr(row, key)) for extremum in (min, max))
        minimum, maximum = (format_rounded_percent(getattr(row, key)) for row in (low, high))
        if any(is_difference_established(row.differences[key], test_count) for row in other_rows):
            lines.append(f"{subject} runs from {minimum} ({low.name}) to {maximum} ({high.name}).")
        else:
            baseline_text = format_rounded_percent(getattr(baseline, key))
            lines.append(f"{subject} stays about {baseline_text} throughout.")
    for key in (key for key in baseline.settings if key in rule_setting_names):
        # Group the rows that differ only in `key`. Rows with identical fights add the same index.
        groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, row in enumerate(rows):
            other_values = tuple(value for other, value in row.settings.items() if other != key)
            groups[other_values].append(index if row.same_as is None else row.same_as)
        is_varied = len({row.settings[key] for row in rows}) > 1
        if is_varied and all(len(set(group)) == 1 for group in groups.values()):
            lines.append(f"The change to {key} never came up: it altered none of the fights.")
    names_by_warning = defaultdict(list)
    for row in (row for row in other_rows if row.warning):
        names_by_warning[row.warning].append(f"'{row.name}'")
    for warning, names in names_by_warning.items():
        lines.append(f"{format_truncated_list(names, MAX_DESCRIBED_ROW_COUNT)}: {warning}")
    if qualifications:
        lines.append(" ".join([f"The first row is {baseline.name}.", *qualifications]))
    return "\n".join(lines)
