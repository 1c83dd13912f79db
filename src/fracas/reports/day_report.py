"""The HTML report of an adventuring day."""

from dataclasses import replace

from fracas.formatting import format_percent
from fracas.lab.day.results import DayResults, StageOdds, StageResult
from fracas.lab.result_tables import (
    EMPTY_CELL,
    ResultTable,
    TableCell,
    build_day_outcome_table,
    build_stage_table,
    create_amount_cell,
    create_rate_cell,
    create_stage_label_cell,
    format_mean_amount,
    has_reportable_change,
)
from fracas.lab.summaries import EARLY_STOP_SUFFIXES, format_rounded_percent
from fracas.reports.charts import ChartCurve, render_line_chart
from fracas.reports.page import (
    HeadlineMetric,
    ReportChart,
    ReportPage,
    ReportSection,
    format_win_rate_precision,
    list_report_notes,
    select_plan_option,
)

# On the x axis, a fight extends this far to each side of its number.
FIGHT_HALF_WIDTH = 0.3


def build_day_page(results: DayResults) -> ReportPage:
    stages, outcome_rows = results.encounters, build_day_outcome_table(results).rows
    notes = list_report_notes(results)
    notes += [f"{stage.title}: {remark}" for stage in stages for remark in stage.remarks]
    return ReportPage(
        report_type="An adventuring day",
        title=results.title or f"A day that begins with {stages[0].title}",
        rules=results.rules,
        summary=results.summary,
        metrics=[HeadlineMetric(label.text, rate.text, rate.note) for label, rate in outcome_rows],
        sections=[
            build_fight_odds_section(stages),
            build_attrition_section(stages),
            build_hero_state_section(stages),
            build_casualties_section(stages),
        ],
        notes=notes,
        run_summary=format_win_rate_precision(results.days, "day", results.margin, results.stopped),
        seed=results.seed,
        rerun_plan_option=select_plan_option(
            results.days, has_plan=any(stage.plan for stage in results.encounters)
        ),
        rerun_count=results.days if results.stopped in EARLY_STOP_SUFFIXES else None,
    )


def build_fight_odds_section(stages: list[StageResult]) -> ReportSection:
    description = (
        "Each fight's odds are for the days that reach it. "
        "Beside them are those of a fresh party, with no other fight to save anything for."
    )
    # The attrition section charts the party's HP.
    table = build_stage_table(stages, include_party_hp=False)
    return ReportSection("Fight by fight", description, table=table)


def build_attrition_section(stages: list[StageResult]) -> ReportSection:
    hp_points, survival_points, rows = [], [], []
    for number, stage in enumerate(stages, 1):
        party_states = [
            (number - FIGHT_HALF_WIDTH, stage.entering),
            (number + FIGHT_HALF_WIDTH, stage.leaving),
        ]
        hp_points += [(x, party.health) for x, party in party_states if party]
        remaining_rate = max(0, stage.reached - stage.ends_day)
        survival_points += [
            (number - FIGHT_HALF_WIDTH, stage.reached),
            (number + FIGHT_HALF_WIDTH, remaining_rate),
        ]
        cells = [
            TableCell(format_percent(party.health)) if party else EMPTY_CELL
            for _, party in party_states
        ]
        rows.append(
            [
                create_stage_label_cell(number, stage),
                *cells,
                TableCell(format_percent(stage.ends_day)),
            ]
        )

    def build_attrition_chart(title: str, points: list[tuple[float, float]]) -> ReportChart:
        fight_curves = [
            ChartCurve("good", points[index : index + 2]) for index in range(0, len(points), 2)
        ]
        connecting_curve = ChartCurve("connector", points, has_markers=False)
        endpoint_texts = (format_rounded_percent(points[index][1]) for index in (0, -1))
        svg = render_line_chart(
            [connecting_curve, *fight_curves],
            f"{title}: from {' to '.join(endpoint_texts)}.",
            min_y_limit=1,
        )
        return ReportChart(
            title, svg, {"good": "in a fight", "connector": "between fights"}, "Fight"
        )

    return ReportSection(
        "How the day wears them down",
        "HP are for the parties that are still going, in which the dead have none.",
        [
            build_attrition_chart("The party's HP", hp_points),
            build_attrition_chart("Parties still going", survival_points),
        ],
        data_table=ResultTable(
            ("Fight", "HP going in", "HP after a win", "Days that end here"), rows
        ),
    )


def list_fight_headings(stages: list[StageResult]) -> list[str]:
    return [f"Fight {number}" for number in range(1, len(stages) + 1)]


def build_hero_state_section(stages: list[StageResult]) -> ReportSection:
    party_states = [*(stage.entering for stage in stages), stages[-1].leaving]
    heroes = [hero for party in party_states if party for hero in party.heroes]
    names_with_deaths = {hero.name for hero in heroes if hero.alive < 1}
    changed_resources = {
        (hero.name, resource.name)
        for hero in heroes
        for resource in hero.supplies
        if hero.alive and has_reportable_change(resource)
    }
    cells_by_hero: dict[str, dict[str, dict[int, TableCell]]] = {}
    for index, party in enumerate(party_states):
        for hero in party.heroes if party else ():
            hero_cells = cells_by_hero.setdefault(hero.name, {})
            if hero.name in names_with_deaths:
                hero_cells.setdefault("alive", {})[index] = create_rate_cell(hero.alive, "good")
            if not hero.alive:
                continue
            hero_cells.setdefault("HP", {})[index] = create_amount_cell(
                hero.hp, hero.full_hp, "good"
            )
            for resource in hero.supplies:
                if (hero.name, resource.name) not in changed_resources:
                    continue
                cell = (
                    create_amount_cell(resource.mean, resource.full, "neutral", decimal_places=1)
                    if resource.full
                    else TableCell(format_mean_amount(resource.mean))
                )
                hero_cells.setdefault(resource.name, {})[index] = cell
    rows = [
        [
            TableCell(name, row_label),
            *(cells.get(index, EMPTY_CELL) for index in range(len(party_states))),
        ]
        for name, hero_cells in cells_by_hero.items()
        for row_label, cells in hero_cells.items()
    ]
    table = ResultTable(("Hero", *list_fight_headings(stages), "At the end"), rows)
    return ReportSection(
        "What they go in with",
        "After any rest. Amounts are means for the living. What is hardly touched is left out.",
        table=table,
    )


def build_casualties_section(stages: list[StageResult]) -> ReportSection:
    def create_casualty_cell(odds: StageOdds | None, name: str) -> TableCell:
        if odds is None:
            return EMPTY_CELL
        death_note = f"dies in {format_percent(odds.dead[name], 0)}" if odds.dead[name] else ""
        return replace(create_rate_cell(odds.down[name], "bad"), note=death_note)

    names = stages[0].odds.down if stages[0].odds else {}
    rows = [
        [TableCell(name), *(create_casualty_cell(stage.odds, name) for stage in stages)]
        for name in names
    ]
    description = "The chance to go down in each fight, on the days that reach it."
    return ReportSection(
        "Who falls", description, table=ResultTable(("Hero", *list_fight_headings(stages)), rows)
    )
