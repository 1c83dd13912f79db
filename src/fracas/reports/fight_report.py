"""The HTML report of one simulated encounter."""

from math import ceil

from fracas.formatting import format_percent, pluralize
from fracas.lab.result_groups import (
    CombatantGroup,
    compute_first_down_rate,
    format_group_name,
    group_party_members,
    list_resource_usage,
)
from fracas.lab.result_tables import (
    Polarity,
    ResultTable,
    TableCell,
    build_foe_table,
    build_odds_sample_table,
    build_outcome_table,
    build_party_table,
    create_amount_cell,
    create_rate_cell,
)
from fracas.lab.results import OddsSample, Results
from fracas.lab.summaries import EARLY_STOP_SUFFIXES, format_rounded_percent
from fracas.reports.charts import render_column_chart
from fracas.reports.page import (
    LOST_HERO_LABEL,
    HeadlineMetric,
    ReportChart,
    ReportPage,
    ReportSection,
    create_rate_metric,
    format_win_rate_precision,
    list_report_notes,
    select_plan_option,
)

# A larger party is grouped by kind.
MAX_INDIVIDUAL_ROW_COUNT = 12
# The length chart omits leading and trailing lengths that are rarer than this.
MIN_PLOTTED_FRACTION = 0.0005


def build_fight_page(results: Results) -> ReportPage:
    groups = group_party_members(results, MAX_INDIVIDUAL_ROW_COUNT)
    rounds, risks, risk_intervals = results.rounds, results.risks, results.risk_intervals
    notable = ", ".join(f"{name} {number}" for name, number in results.notable.items())
    replay_hint = f"With its seed, 'fracas replay' opens any of them by number: {notable}."
    run_summary = format_win_rate_precision(
        results.fights, "fight", results.margin, results.stopped
    )
    return ReportPage(
        report_type=f"Odds from round {results.from_round}" if results.from_round else "Odds",
        title=results.title or "An encounter",
        rules=results.rules,
        summary=results.summary,
        remarks=results.remarks,
        metrics=[
            create_rate_metric(
                "They win", results.wins[results.side], results.intervals[results.side]
            ),
            create_rate_metric("Someone goes down", risks["down"], risk_intervals["down"]),
            create_rate_metric(LOST_HERO_LABEL, risks["lost"], risk_intervals["lost"]),
            HeadlineMetric(
                "Rounds", f"{rounds['mean']:.1f}", f"mostly {format_typical_round_range(results)}"
            ),
        ],
        sections=[
            build_odds_samples_section("After each answer", "Answer", results.by_answer),
            build_outcomes_section(results),
            build_round_count_section(results),
            build_odds_samples_section("If they play otherwise", "Tactics", results.by_tactics),
            build_odds_samples_section(
                "If the GM picks targets otherwise", "Style", results.by_monster_tactics
            ),
            build_party_section(groups),
            build_foes_section(results),
            build_casualties_section(results),
            build_resources_section(groups),
        ],
        notes=list_report_notes(results),
        run_summary=f"{run_summary} {replay_hint}",
        seed=results.seed,
        rerun_plan_option=select_plan_option(results.fights, has_plan=bool(results.plan)),
        rerun_count=results.fights if results.stopped in EARLY_STOP_SUFFIXES else None,
    )


def format_typical_round_range(results: Results) -> str:
    return " to ".join(dict.fromkeys(str(results.rounds[quantile]) for quantile in ("p10", "p90")))


def build_outcomes_section(results: Results) -> ReportSection:
    hp_text = format_rounded_percent(results.hp_left)
    description = f"On average the party ends with {hp_text} of its HP."
    table = build_outcome_table(results)
    return ReportSection("How it ends", description, table=table, is_half_width=True)


def build_round_count_section(results: Results) -> ReportSection:
    plotted_lengths = [
        round_count
        for round_count, fraction in enumerate(results.lengths)
        if fraction >= MIN_PLOTTED_FRACTION
    ]
    fractions = {
        round_count: results.lengths[round_count]
        for round_count in range(plotted_lengths[0], plotted_lengths[-1] + 1)
    }
    max_length_text = pluralize(int(results.rounds["max"]), "round")
    typical_length = format_typical_round_range(results)
    description = f"Most fights end in round {typical_length}. The longest took {max_length_text}."
    rows = [
        [TableCell(str(round_count)), TableCell(format_percent(fraction))]
        for round_count, fraction in enumerate(results.lengths)
        if fraction
    ]
    chart = ReportChart("", render_column_chart(fractions, description), x_label="Rounds")
    data_table = ResultTable(("Rounds", "Share of fights"), rows)
    return ReportSection(
        "How long it lasts", description, [chart], data_table=data_table, is_half_width=True
    )


def build_odds_samples_section(
    title: str, heading: str, samples: list[OddsSample]
) -> ReportSection:
    bound_texts = [
        format_rounded_percent(extremum((sample.win for sample in samples), default=0))
        for extremum in (min, max)
    ]
    description = f"They win {' to '.join(dict.fromkeys(bound_texts))} of fights."
    return ReportSection(title, description, table=build_odds_sample_table(heading, samples))


def build_party_section(groups: list[CombatantGroup]) -> ReportSection:
    first_down_group = max(groups, key=compute_first_down_rate, default=[])
    description = ""
    if len(groups) > 1 and (rate := compute_first_down_rate(first_down_group)):
        name, rate_text = format_group_name(first_down_group), format_rounded_percent(rate)
        description = f"{name} is the likeliest to fall first, in {rate_text} of fights."
    return ReportSection("Who falls", description, table=build_party_table(groups))


def build_foes_section(results: Results) -> ReportSection:
    table = build_foe_table(results)
    return ReportSection("Who does the harm", "Damage is for one fight.", table=table)


def build_casualties_section(results: Results) -> ReportSection:
    party_size = len(results.deaths) - 1
    bin_width = ceil(party_size / MAX_INDIVIDUAL_ROW_COUNT) or 1
    bin_starts = range(1, party_size + 1, bin_width)
    bins = [(0, 0), *((low, min(low + bin_width - 1, party_size)) for low in bin_starts)]
    rows = []
    for low, high in bins if party_size > 1 else ():
        fractions = [
            min(1, sum(histogram[low : high + 1])) for histogram in (results.downs, results.deaths)
        ]
        name = f"{low} to {high}" if high > low else str(low or "None")
        if any(fractions):
            polarity: Polarity = "bad" if low else "good"
            cells = [create_rate_cell(fraction, polarity) for fraction in fractions]
            rows.append([TableCell(name), *cells])
    table = ResultTable(("Of the party", "Go down", "Die"), rows)
    return ReportSection(
        "How many fall", "As shares of all the fights.", table=table, is_half_width=True
    )


def build_resources_section(groups: list[CombatantGroup]) -> ReportSection:
    rows = [
        [
            TableCell(format_group_name(group), name),
            create_amount_cell(spent_amount, initial_amount, "neutral", decimal_places=1),
        ]
        for group in groups
        for name, spent_amount, initial_amount in list_resource_usage(group)
    ]
    table = ResultTable(("Resource", "Spent"), rows)
    description = "On average, in one fight. What is hardly touched is left out."
    return ReportSection("What they spend", description, table=table, is_half_width=True)
