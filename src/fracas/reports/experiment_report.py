"""The HTML reports of `tune` and `compare`."""

import re
from collections.abc import Sequence

from fracas.formatting import pluralize
from fracas.lab.experiments.results import (
    Comparison,
    ComparisonRow,
    MetricDifference,
    Tuning,
    TuningSample,
)
from fracas.lab.result_tables import (
    ODDS_HEADINGS,
    CellBar,
    Polarity,
    ResultTable,
    TableCell,
    build_tuning_table,
    create_odds_cells,
    get_difference_format,
)
from fracas.lab.summaries import EARLY_STOP_SUFFIXES, format_rounded_percent
from fracas.reports.charts import ChartCurve, render_line_chart
from fracas.reports.page import (
    LOST_HERO_LABEL,
    HeadlineMetric,
    ReportChart,
    ReportPage,
    ReportSection,
    create_rate_metric,
    list_report_notes,
    select_plan_option,
)

METRIC_LABELS = {"win": "They win", "lost": LOST_HERO_LABEL}
METRIC_CSS_CLASSES = {"win": "good", "lost": "bad"}
# For several curves on one chart. Each class has its own dash pattern.
SERIES_CSS_CLASSES = ("series-1", "series-2", "series-3", "series-4")
MAX_MARKER_COUNT = 25
NUMBER_PATTERN = re.compile(r"([+-]?[0-9]{1,9})(%?)")


def build_curve(
    css_class: str,
    metric: str,
    samples: Sequence[tuple[int, TuningSample | ComparisonRow]],
    has_line: bool = True,
) -> ChartCurve:
    samples = sorted(samples, key=lambda pair: pair[0])
    points = [(x, getattr(sample, metric)) for x, sample in samples]
    intervals = [getattr(sample, f"{metric}_interval") for _, sample in samples]
    return ChartCurve(
        css_class, points, intervals, has_line, has_markers=len(samples) <= MAX_MARKER_COUNT
    )


def build_metric_chart(
    metric: str,
    curves: dict[str, ChartCurve],
    parameter_name: str,
    unit: str,
    target: float | None = None,
) -> ReportChart:
    rates = [rate for curve in curves.values() for _, rate in curve.points]
    range_text = f"{format_rounded_percent(min(rates))} to {format_rounded_percent(max(rates))}"
    alt_text = f"{METRIC_LABELS[metric]} in {range_text} of fights. The table has each value."
    legend = {curve.css_class: name for name, curve in curves.items() if name}
    legend |= {} if target is None else {"target": f"the target, {target * 100:g}%"}
    return ReportChart(
        METRIC_LABELS[metric],
        render_line_chart(list(curves.values()), alt_text, target, unit),
        legend,
        parameter_name,
    )


def build_tuning_page(tuning: Tuning) -> ReportPage:
    best_sample = next(sample for sample in tuning.readings if sample.value == tuning.value)
    goal_text = "wins" if tuning.goal == "win" else "risk of losing a hero"
    target_text = f"for {tuning.target * 100:g}% {goal_text}"
    return ReportPage(
        report_type="Tuning",
        title=tuning.title or "An encounter",
        rules=tuning.rules,
        summary=tuning.summary,
        remarks=[f"On the sheets: {'; '.join(tuning.edits)}."] if tuning.edits else [],
        metrics=[
            HeadlineMetric(
                tuning.vary,
                best_sample.shown,
                target_text if tuning.reached else f"the nearest {target_text}",
            ),
            create_rate_metric(METRIC_LABELS["win"], tuning.win, tuning.win_interval),
            create_rate_metric(METRIC_LABELS["lost"], tuning.death, tuning.death_interval),
            HeadlineMetric("Rounds", f"{best_sample.rounds:.1f}", "on average"),
        ],
        sections=[
            build_search_section(tuning, "%" * best_sample.shown.endswith("%")),
            ReportSection(
                "The answer, measured",
                "Beside it are its neighbour or the ends of the range, and the fight as written.",
                table=build_tuning_table(tuning, tuning.readings),
            ),
        ],
        notes=list_report_notes(tuning),
        run_summary=f"The search and its check took {pluralize(tuning.total_fights, 'fight')}.",
        seed=tuning.seed,
    )


def build_search_section(tuning: Tuning, unit: str) -> ReportSection:
    search_points, verified_points = (
        [(sample.value, sample) for sample in samples if sample.value is not None]
        for samples in (tuning.tried, tuning.readings)
    )
    result_points = [pair for pair in verified_points if pair[0] == tuning.value]
    # A verification sample replaces the search's smaller sample of the same value.
    all_points = list((dict(search_points) | dict(verified_points)).items())
    goal_metric = "win" if tuning.goal == "win" else "lost"
    charts = [
        build_metric_chart(
            metric,
            {
                "values tried": build_curve(METRIC_CSS_CLASSES[metric], metric, all_points),
                "the answer": build_curve("result", metric, result_points, has_line=False),
            },
            tuning.vary,
            unit,
            tuning.target if metric == goal_metric else None,
        )
        for metric in sorted(METRIC_LABELS, key=lambda metric: metric != goal_metric)
        if metric == goal_metric or any(getattr(sample, metric) for _, sample in all_points)
    ]
    description = (
        "The band is the 95% interval. It is wider where few fights were needed to move on."
    )
    data_table = build_tuning_table(
        tuning, [sample for _, sample in sorted(all_points, key=lambda pair: pair[0])]
    )
    return ReportSection("How the odds move", description, charts, data_table=data_table)


def build_comparison_page(comparison: Comparison) -> ReportPage:
    rows = [
        [TableCell(row.name), *create_odds_cells(row), TableCell(f"{row.rounds:.1f}")]
        for row in comparison.rows
    ]
    fight_count_text = pluralize(comparison.fights, "fight")
    stop_suffix = EARLY_STOP_SUFFIXES["interrupted"] if comparison.interrupted else ""
    return ReportPage(
        report_type="A comparison",
        title=comparison.title or "Encounters side by side",
        rules=comparison.rules,
        summary=comparison.summary,
        metrics=[],
        sections=[
            build_sweep_section(comparison.rows),
            ReportSection(
                "Side by side",
                table=ResultTable(("Version", *ODDS_HEADINGS, "Rounds"), rows),
            ),
            build_differences_section(comparison),
        ],
        notes=list_report_notes(comparison),
        run_summary=f"Each row played {fight_count_text} on the same seeds{stop_suffix}.",
        seed=comparison.seed,
        rerun_plan_option=select_plan_option(
            comparison.fights, has_plan=any(row.plan for row in comparison.rows)
        ),
        rerun_count=comparison.fights if comparison.interrupted else None,
    )


def build_sweep_section(rows: list[ComparisonRow]) -> ReportSection:
    """Chart the numeric setting with the most values, with a curve per combination of the rest."""
    values_by_setting = {
        name: {row.settings.get(name, "") for row in rows} for name in rows[0].settings
    }
    numeric_settings = [
        name
        for name in values_by_setting
        if all(map(NUMBER_PATTERN.fullmatch, values_by_setting[name]))
    ]
    x_setting = max(numeric_settings, key=lambda name: len(values_by_setting[name]), default="")
    percent_flags = {value.endswith("%") for value in values_by_setting.get(x_setting, ())}
    if len(values_by_setting.get(x_setting, ())) < 3 or len(percent_flags) > 1:
        return ReportSection("")
    series: dict[str, list[tuple[int, TuningSample | ComparisonRow]]] = {}
    for row in rows:
        other_settings = (
            f"{name}={value}" for name, value in row.settings.items() if name != x_setting
        )
        name = ", ".join(label.removeprefix("encounter=") for label in other_settings)
        series.setdefault(name, []).append((int(row.settings[x_setting].rstrip("%")), row))
    names, charts = list(series), []
    for offset in range(0, len(names), len(SERIES_CSS_CLASSES)):
        for metric in METRIC_LABELS if any(row.lost for row in rows) else ("win",):
            css_classes = SERIES_CSS_CLASSES if len(names) > 1 else (METRIC_CSS_CLASSES[metric],)
            styled_names = zip(names[offset:], css_classes, strict=False)
            curves = {
                name: build_curve(css_class, metric, series[name])
                for name, css_class in styled_names
            }
            charts.append(
                build_metric_chart(metric, curves, x_setting, "%" * (percent_flags == {True}))
            )
    return ReportSection("How the odds move", "The band round a line is its 95% interval.", charts)


def build_differences_section(comparison: Comparison) -> ReportSection:
    baseline, *other_rows = comparison.rows

    def create_difference_cell(row: ComparisonRow, metric: str, axis_limit: float) -> TableCell:
        difference: MetricDifference = row.differences[metric]
        scale, decimal_places = get_difference_format(metric)
        mean, low, high = (difference.mean, *difference.interval)
        texts = [
            f"{value * scale:+z.{decimal_places}f}".replace("-", "−") for value in (mean, low, high)
        ]
        polarity: Polarity = "good" if (mean > 0) == (metric == "win") else "bad"
        if metric == "rounds" or not difference.clear:
            polarity = "neutral"
        mean, low, high = (0.5 + value / axis_limit / 2 for value in (mean, low, high))
        note = f"{texts[1]} to {texts[2]}" + ("" if difference.clear else ", unclear")
        return TableCell(texts[0], note, CellBar(mean, polarity, (low, high), start=0.5))

    metrics = ("win", "lost", "rounds")
    # A minimum axis limit keeps tiny differences from looking large.
    min_limits = {"win": 0.05, "lost": 0.05, "rounds": 0.5}
    axis_limits = {
        metric: max(
            min_limits[metric],
            *(abs(bound) for row in other_rows for bound in row.differences[metric].interval),
        )
        for metric in metrics
    }
    rows = []
    for row in other_rows:
        changed_percent = format_rounded_percent(row.fights_changed / comparison.fights)
        changed_text = f"{changed_percent} of fights went otherwise"
        notes = {"never came up": "the change never came up", "no clear difference": changed_text}
        label_cell = TableCell(row.name, notes.get(row.verdict, ""))
        cells = [create_difference_cell(row, metric, axis_limits[metric]) for metric in metrics]
        rows.append([label_cell, *cells])
    table = ResultTable(("Version", "Wins, in points", "A hero lost, in points", "Rounds"), rows)
    description = (
        f"From the first row, {baseline.name}. A difference is unclear if its interval holds 0."
    )
    return ReportSection("What changes", description, table=table)
