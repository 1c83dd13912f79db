"""The data model of an HTML report. All text is unescaped; the template escapes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fracas.formatting import format_percent
from fracas.lab.caveats import list_result_notes
from fracas.lab.planning.api import is_pilot_enabled
from fracas.lab.result_tables import Interval, ResultTable
from fracas.lab.summaries import format_interval, format_precision_summary

MAX_NAME_COUNT = 30
LOST_HERO_LABEL = "A hero is lost"


@dataclass(frozen=True)
class ReportChart:
    title: str
    # Serialized by `charts`, so the template does not escape it.
    svg: str
    # Each curve's label, by its CSS class.
    legend: Mapping[str, str] = field(default_factory=dict)
    x_label: str = ""


@dataclass(frozen=True)
class ReportSection:
    title: str
    description: str = ""
    charts: Sequence[ReportChart] = ()
    table: ResultTable | None = None
    # The charts' data, if `table` does not contain it.
    data_table: ResultTable | None = None
    is_half_width: bool = False


@dataclass(frozen=True)
class HeadlineMetric:
    name: str
    value: str
    note: str = ""


@dataclass(frozen=True)
class ReportPage:
    report_type: str
    title: str
    rules: str
    summary: str
    metrics: Sequence[HeadlineMetric]
    sections: Sequence[ReportSection]
    # The assumptions and omissions of the run.
    notes: Sequence[str]
    run_summary: str
    seed: int
    # The `-n` value that reproduces a run which stopped early; None if the seed is enough.
    rerun_count: int | None = None
    # `--plan` or `--no-plan`, if a rerun's default could differ from what this run did.
    rerun_plan_option: str = ""
    remarks: Sequence[str] = ()


def select_plan_option(count: int, *, has_plan: bool) -> str:
    """Return the option with which `count` fights follow the pilot's plan only if `has_plan`."""
    if has_plan == is_pilot_enabled(None, count):
        return ""
    return "--plan" if has_plan else "--no-plan"


def create_rate_metric(name: str, fraction: float, interval: Interval) -> HeadlineMetric:
    return HeadlineMetric(name, format_percent(fraction), format_interval(interval))


def list_report_notes(results: Any) -> list[str]:
    return list_result_notes(results, MAX_NAME_COUNT)


def format_win_rate_precision(count: int, noun: str, margin: float, stop_reason: str) -> str:
    precision_text = format_precision_summary(margin, count, noun, stop_reason)
    return f"The chance to win was known to {precision_text}"
