"""`to_html` and `to_csv`, which render any of the lab's results."""

from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from fracas.csv_format import serialize_csv
from fracas.errors import BadInput
from fracas.formatting import replace_invalid_xml_characters
from fracas.lab.day.results import DayResults
from fracas.lab.experiments.results import Comparison, Tuning
from fracas.lab.results import Results
from fracas.reports import csv_rows, day_report, experiment_report, fight_report
from fracas.reports.page import ReportPage
from fracas.version import VERSION

LabResults = Results | Tuning | Comparison | DayResults
ReportBuilders = tuple[Callable[[Any], ReportPage], Callable[[Any], list[csv_rows.CsvRow]]]

BUILDERS_BY_RESULT_TYPE: dict[type, ReportBuilders] = {
    Results: (fight_report.build_fight_page, csv_rows.build_combatant_csv_rows),
    Tuning: (experiment_report.build_tuning_page, csv_rows.build_tuning_sample_rows),
    Comparison: (experiment_report.build_comparison_page, csv_rows.build_comparison_rows),
    DayResults: (day_report.build_day_page, csv_rows.build_day_hero_rows),
}


def get_report_builders(results: LabResults) -> ReportBuilders:
    if type(results) not in BUILDERS_BY_RESULT_TYPE:
        raise BadInput(
            f"results must come from simulate, tune, compare or day, got {type(results).__name__}"
        )
    return BUILDERS_BY_RESULT_TYPE[type(results)]


def to_html(results: LabResults, command: str = "") -> str:
    """Render `results` as a self-contained page, which shows `command` and the seed for a rerun."""
    environment = Environment(
        loader=PackageLoader("fracas.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["css_percent"] = lambda fraction: f"{min(1, max(0, fraction)):.1%}"
    page = get_report_builders(results)[0](results)
    template = environment.get_template("report.html")
    return replace_invalid_xml_characters(
        template.render(page=page, command=command, version=VERSION)
    )


def to_csv(results: LabResults) -> bytes:
    """Render `results` as CSV that Excel and other spreadsheets open without an import step."""
    rows = get_report_builders(results)[1](results)
    headline_columns: csv_rows.CsvRow = {
        "complete": results.complete,
        "summary": results.summary.replace("\n", " "),
    }
    return serialize_csv([row | headline_columns for row in rows])
