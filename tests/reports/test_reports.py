"""Tests of the HTML and CSV reports, and of the options that write them."""

import csv
import io
import json
import re
import shlex
from html.parser import HTMLParser

import click
import pytest
from helpers import EXAMPLES_DIRECTORY, run_fracas

import fracas
from fracas.cli import report_options
from fracas.cli.tune import tune_encounter
from fracas.csv_format import serialize_csv
from fracas.reports.charts import (
    ChartCurve,
    compute_percent_ticks,
    render_column_chart,
    render_line_chart,
)

MARKUP_TITLE = "</title><script>alert(1)</script> $x^2$ {{ 7 * 7 }}"
HERO_NAME = '=Ада<img src=x>"侍'
FOE_NAME = "<b>غول"
BASE_SHEET = {"hp": 10, "ac": 10, "attacks": {"name": "Axe", "bonus": 3, "damage": "1d8"}}
ENCOUNTER_JSON = json.dumps(
    {
        "rules": "passes",
        "title": MARKUP_TITLE,
        "heroes": [
            {
                "name": HERO_NAME,
                **BASE_SHEET,
                "abilities": {"name": "Lore", "note": "Knows things."},
            }
        ],
        "monsters": [{"name": FOE_NAME, **BASE_SHEET, "hp": 4}],
    }
)


class ReportHtmlParser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def parse_csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.fixture(scope="module")
def results_by_command():
    encounter = fracas.loads(ENCOUNTER_JSON)
    settings = {f"{FOE_NAME}.hp": "2..6:2", f"{FOE_NAME}.ac": [9, 12]}
    return {
        "simulate": fracas.simulate(encounter, 60, seed=7, by_tactics=True),
        "tune": fracas.tune(encounter, f"{FOE_NAME}.hp", win=0.5, fights=60, seed=7),
        "compare": fracas.compare(encounter, settings, fights=30, seed=7),
        "day": fracas.day([encounter, "short", encounter], 40, seed=7),
    }


@pytest.mark.parametrize("command_name", ["simulate", "tune", "compare", "day"])
def test_html_is_self_contained_and_escaped_with_summary_first(results_by_command, command_name):
    html = fracas.to_html(results_by_command[command_name], f"fracas {FOE_NAME}")
    page = ReportHtmlParser(html)
    assert not {"script", "img", "link"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert not re.search(r"url\(|@import|https?:", html)
    assert "<b>غ" not in html
    summary = results_by_command[command_name].summary.splitlines()[0]
    assert page.text.index(MARKUP_TITLE) < page.text.index(summary) < page.text.index("leaves out")
    assert f"{HERO_NAME}'s Lore" in page.text
    assert f"fracas {FOE_NAME} --seed 7" in page.text
    assert html.count('role="img" aria-label="') == page.tags.count("figure") > 0
    assert len(html) < 60_000


def test_bar_and_whisker_widths_match_rate_and_interval(results_by_command):
    results = results_by_command["simulate"]
    win_rate, (low, high) = results.wins["heroes"], results.intervals["heroes"]
    row = re.search(r"Won by heroes.*?</tr>", fracas.to_html(results))[0]
    assert (
        f'left:0.0%;width:{win_rate:.1%}"></i><u style="left:{low:.1%};width:{high - low:.1%}"'
        in row
    )
    assert f"{low:.1%} to {high:.1%}" in row


def extract_y_coordinates(svg, css_class):
    paths = re.findall(rf'class="{css_class}" d="M(.*?)"', svg)
    return [[float(point.split()[1]) for point in path.split("L")] for path in paths]


def test_chart_coordinates_are_proportional_to_values():
    short_column, tall_column = extract_y_coordinates(
        render_column_chart({1: 0.2, 2: 0.8}, ""), "column"
    )
    assert tall_column[0] - tall_column[1] == pytest.approx(
        4 * (short_column[0] - short_column[1]), abs=0.5
    )
    svg = render_line_chart(
        [ChartCurve("good", [(1, 0), (2, 0.5), (9, 1)], [(0, 0.5)] * 3)], "", target=0.5
    )
    target, (bottom, middle, top) = extract_y_coordinates(svg, "line")
    assert target == [middle] * 2 == pytest.approx([(bottom + top) / 2] * 2, abs=0.1)
    assert extract_y_coordinates(svg, "band") == [[bottom] * 3 + [middle] * 3]


def test_percent_axis_covers_data_with_few_ticks():
    for permille in range(1001):
        ticks = compute_percent_ticks(permille / 1000)
        assert ticks[0] == 0 and permille <= 10 * ticks[-1] <= 1000
        assert 4 <= len(ticks) <= 7


def test_large_fight_is_grouped_by_creature_type_without_omitting_rows():
    foes = [{"name": f"Foe {index}x", "count": 2, **BASE_SHEET} for index in range(50)]
    data = {"rules": "passes", "heroes": [{"name": "Levy", "count": 100, **BASE_SHEET}]}
    results = fracas.simulate(fracas.loads(json.dumps(data | {"monsters": foes})), 1, seed=1)
    text = ReportHtmlParser(fracas.to_html(results)).text
    assert "Levy ×100" in text
    assert all(f"Foe {index}x ×2" in text for index in range(50))
    assert len(parse_csv_rows(fracas.to_csv(results))) == 200


def test_unreached_fight_is_reported_with_empty_odds():
    unwinnable = fracas.loads(ENCOUNTER_JSON.replace('"hp": 4', '"hp": 4000'))
    results = fracas.day([unwinnable, unwinnable], 1, seed=1)
    assert "Fight 2" in ReportHtmlParser(fracas.to_html(results)).text
    assert [(row["reached"], row["win"]) for row in parse_csv_rows(fracas.to_csv(results))] == [
        ("1.0", "0.0"),
        ("0.0", ""),
    ]


def test_csv_values_match_results(results_by_command):
    def read_column(command_name, name):
        return [
            float(row[name] or "nan")
            for row in parse_csv_rows(fracas.to_csv(results_by_command[command_name]))
        ]

    assert read_column("simulate", "down") == pytest.approx(
        [combatant.down for combatant in results_by_command["simulate"].combatants]
    )
    assert read_column("compare", "win") == pytest.approx(
        [row.win for row in results_by_command["compare"].rows]
    )
    assert read_column("compare", f"set {FOE_NAME}.hp") == [2, 2, 4, 4, 6, 6]
    assert read_column("day", "reached") == pytest.approx(
        [stage.reached for stage in results_by_command["day"].encounters]
    )
    result_row = next(
        row
        for row in parse_csv_rows(fracas.to_csv(results_by_command["tune"]))
        if row["is_answer"] == "yes"
    )
    assert float(result_row["win"]) == pytest.approx(results_by_command["tune"].win)
    fight_rows = parse_csv_rows(fracas.to_csv(results_by_command["simulate"]))
    assert [row["name"] for row in fight_rows] == [f"'{HERO_NAME}", FOE_NAME]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@A1", " =A1", "\t1", "\r1", "\uff1dA1"])
def test_csv_escapes_formulas_in_cells_and_headings(text):
    assert parse_csv_rows(serialize_csv([{text: text}])) == [{f"'{text}": f"'{text}"}]


def test_csv_has_unquoted_numbers_and_byte_order_mark():
    content = serialize_csv([{"a": -1.5, "b": 'é;=1,"'}, {"c": True, "a": None}])
    assert content.decode() == '\ufeff"a","b","c"\r\n-1.5,"é;=1,""",""\r\n"","","yes"\r\n'


DUEL_PATH = EXAMPLES_DIRECTORY / "passes-duel.yaml"
COMMANDS = [
    ("simulate", DUEL_PATH),
    ("day", DUEL_PATH, "long rest", DUEL_PATH),
    ("tune", DUEL_PATH, "--vary", "monsters.hp", "--win", "50%"),
    ("compare", DUEL_PATH, "--set", "monsters.hp=50%,100%"),
]


@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_command_writes_html_and_csv_with_rerun_command(arguments, tmp_path):
    output_options = ("--report", "r.html", "--csv=r.csv")
    result = run_fracas(*arguments, "-n", 30, *output_options, "--json", cwd=tmp_path)
    seed = json.loads(result.stdout)["seed"]
    page_text = ReportHtmlParser((tmp_path / "r.html").read_text(encoding="utf-8")).text
    rerun_arguments = shlex.split(re.search(r"^fracas .*", page_text, re.M)[0].replace("\\", "/"))
    assert rerun_arguments[-4:] == ["-n", "30", "--seed", str(seed)]
    assert parse_csv_rows((tmp_path / "r.csv").read_bytes())[0]["seed"] == str(seed)


@pytest.mark.parametrize(
    ("command_line", "expected_command_line"),
    [
        ("a.yaml -n100 -oout.yaml --json --seed=1", "a.yaml"),
        ("-n 100 a.yaml --fights=9 -o out.yaml --win 5%", "a.yaml --win 5%"),
        ("--vary -name.hp --vary -n a.yaml", "--vary -name.hp --vary -n a.yaml"),
        ("-n1 -- -n.yaml", "./-n.yaml"),
    ],
)
def test_rerun_command_omits_options_in_any_spelling(
    command_line, expected_command_line, monkeypatch
):
    monkeypatch.setattr("sys.argv", ["fracas", "tune", *command_line.split()])
    omitted_options = report_options.OPTIONS_OMITTED_FROM_RERUN | report_options.COUNT_OPTIONS
    with click.Context(tune_encounter):
        rerun_command = report_options.format_rerun_command_line(omitted_options)
    assert rerun_command == f"fracas tune {expected_command_line}"


@pytest.mark.parametrize(
    ("option", "path", "message"),
    [
        ("--report", "nowhere/r.html", "cannot write"),
        ("--csv", "directory.csv", "cannot write"),
        ("--report", "existing.yaml", "only a file ending in .html can be overwritten"),
    ],
)
def test_invalid_output_path_is_rejected_before_run(option, path, message, tmp_path):
    (tmp_path / "directory.csv").mkdir()
    (tmp_path / "existing.yaml").write_text("original")
    result = run_fracas("simulate", DUEL_PATH, "-n", 10**9, option, path, cwd=tmp_path, timeout=60)
    assert (result.returncode, message in result.stderr) == (2, True)
    assert (tmp_path / "existing.yaml").read_text() == "original"


def test_rejected_run_leaves_output_files_unchanged(tmp_path):
    (tmp_path / "old.csv").write_text("original")
    run_fracas("simulate", "missing.yaml", "--report", "new.html", "--csv", "old.csv", cwd=tmp_path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("old.csv", "original")
    ]
