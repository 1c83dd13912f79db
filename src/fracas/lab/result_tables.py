"""The result tables that both the terminal and the HTML report render, as unescaped data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fracas.formatting import format_percent, pluralize
from fracas.lab.day.results import DayResults, ResourceLevel, StageResult
from fracas.lab.experiments.results import Tuning, TuningSample
from fracas.lab.result_groups import (
    MIN_REPORTED_AMOUNT,
    CombatantGroup,
    compute_first_down_rate,
    compute_group_mean,
    compute_measure_columns,
    format_group_name,
    list_foe_groups_with_damage,
)
from fracas.lab.results import OddsSample, Results
from fracas.lab.summaries import format_interval

Interval = tuple[float, float]
# Whether a larger value is better or worse for the party.
Polarity = Literal["good", "bad", "neutral"]
ODDS_HEADINGS = ("Wins", "Hero lost")


@dataclass(frozen=True)
class CellBar:
    """A cell's value as a bar from `start` to `end`. All numbers are fractions of its scale."""

    end: float
    polarity: Polarity
    interval: Interval | None = None
    start: float = 0


@dataclass(frozen=True)
class TableCell:
    text: str
    # Qualifies `text`: a confidence interval, a maximum or a remark.
    note: str = ""
    bar: CellBar | None = None
    # A further remark, which the terminal omits for lack of width.
    detail: str = ""


@dataclass(frozen=True)
class ResultTable:
    """The first cell of each row is its label."""

    headings: Sequence[str]
    rows: Sequence[Sequence[TableCell]]


EMPTY_CELL = TableCell("–")


def create_rate_cell(
    rate: float, polarity: Polarity, interval: Interval | None = None
) -> TableCell:
    bar = CellBar(rate, polarity, interval)
    if interval is None:
        return TableCell(format_percent(rate, decimal_places=0), bar=bar)
    return TableCell(format_percent(rate), format_interval(interval), bar)


def create_amount_cell(
    amount: float, maximum: float, polarity: Polarity, decimal_places: int = 0
) -> TableCell:
    bar = CellBar(amount / maximum if maximum else 0, polarity)
    return TableCell(f"{amount:,.{decimal_places}f}", f"of {maximum:,.0f}", bar)


def create_odds_cells(odds: Any) -> list[TableCell]:
    """Return the `ODDS_HEADINGS` cells. `odds` has `win` and `lost`, each with an interval."""
    win_cell = create_rate_cell(odds.win, "good", odds.win_interval)
    return [win_cell, create_rate_cell(odds.lost, "bad", odds.lost_interval)]


def build_outcome_table(results: Results, max_side_count: int | None = None) -> ResultTable:
    """Return a row per side, starting with the party's, then draws and the party's risks."""
    sides = sorted(results.wins, key=lambda side: (side != results.side, -results.wins[side]))
    rows = []
    for side in sides[:max_side_count]:
        endings = results.endings[side].items()
        note = ", ".join(f"{format_percent(rate)} {ending}" for ending, rate in endings if rate)
        polarity: Polarity = "good" if side == results.side else "bad"
        win_cell = create_rate_cell(results.wins[side], polarity, results.intervals[side])
        rows.append([TableCell(f"Won by {side}", note), win_cell])
    if results.draws:
        draw_cell = TableCell(format_percent(results.draws), bar=CellBar(results.draws, "neutral"))
        rows.append([TableCell("A draw"), draw_cell])
    for risk, label in build_risk_labels(results).items():
        risk_cell = create_rate_cell(results.risks[risk], "bad", results.risk_intervals[risk])
        rows.append([TableCell(label), risk_cell])
    return ResultTable(("Outcome", "Chance"), rows)


def build_risk_labels(results: Results) -> dict[str, str]:
    names = [combatant.name for combatant in results.combatants if combatant.in_party]
    if not names:
        return {}
    group_subject = "A hero" if results.side == "heroes" else f"One of {results.side}"
    subject = names[0] if len(names) == 1 else group_subject
    labels = {"down": f"{subject} goes down", "dead": f"{subject} dies"}
    if results.risks["lost"] != results.risks["dead"]:
        labels["lost"] = "... or is left down in a defeat"
    return labels | ({"all_dead": "The whole party dies"} if len(names) > 1 else {})


def build_measure_columns(groups: list[CombatantGroup]) -> dict[str, list[TableCell]]:
    """Return the columns of the game's own measures by heading, with a cell per group."""
    columns = {}
    for heading, rates in compute_measure_columns(groups, "shares").items():
        columns[heading] = [create_rate_cell(rate, "neutral") for rate in rates]
    for heading, means in compute_measure_columns(groups, "means").items():
        columns[heading] = [TableCell(f"{mean:.1f}") for mean in means]
    return columns


def build_party_table(groups: list[CombatantGroup]) -> ResultTable:
    measure_columns = build_measure_columns(groups)
    rows = []
    for index, group in enumerate(groups):
        hp, max_hp = compute_group_mean(group, "hp_left"), compute_group_mean(group, "max_hp")
        cells = [
            TableCell(format_group_name(group)),
            create_rate_cell(compute_first_down_rate(group), "bad"),
            create_rate_cell(compute_group_mean(group, "down"), "bad"),
            create_rate_cell(compute_group_mean(group, "dead"), "bad"),
            create_amount_cell(hp, max_hp, "good"),
            TableCell(f"{sum(combatant.damage_dealt for combatant in group):,.0f}"),
        ]
        rows.append(cells + [column[index] for column in measure_columns.values()])
    headings = ("Party", "Falls first", "Goes down", "Dies", "HP left", "Deals", *measure_columns)
    return ResultTable(headings, rows)


def build_foe_table(results: Results) -> ResultTable:
    foes = list_foe_groups_with_damage(results)
    measure_columns = build_measure_columns([group for _, group in foes])
    rows = []
    for index, (foe, group) in enumerate(foes):
        individual_damage = f"{foe.damage / foe.count:,.1f} each" if foe.count > 1 else ""
        cells = [
            TableCell(format_group_name(group), foe.side if len(results.wins) > 2 else ""),
            create_rate_cell(foe.share, "bad"),
            TableCell(f"{foe.damage:,.1f}", detail=individual_damage),
            TableCell(format_percent(compute_group_mean(group, "down"), decimal_places=0)),
        ]
        rows.append(cells + [column[index] for column in measure_columns.values()])
    return ResultTable(("Foes", "Share of the harm", "Deals", "Goes down", *measure_columns), rows)


def build_odds_sample_table(label_heading: str, samples: list[OddsSample]) -> ResultTable:
    rows = [
        [TableCell(sample.name, pluralize(sample.fights, "fight")), *create_odds_cells(sample)]
        for sample in samples
    ]
    return ResultTable((label_heading, *ODDS_HEADINGS), rows)


def build_tuning_table(tuning: Tuning, samples: list[TuningSample]) -> ResultTable:
    rows = []
    for sample in samples:
        note = "as written" if sample.shown == tuning.as_written else ""
        detail = "the answer, " * (sample.value == tuning.value) + pluralize(sample.fights, "fight")
        label_cell = TableCell(sample.shown, note, detail=detail)
        rows.append([label_cell, *create_odds_cells(sample), TableCell(f"{sample.rounds:.1f}")])
    return ResultTable((tuning.vary, *ODDS_HEADINGS, "Rounds"), rows)


def get_difference_format(metric: str) -> tuple[int, int]:
    """Return the scale and decimal places that show a difference in rounds or percentage points."""
    return (1, 2) if metric == "rounds" else (100, 1)


def build_day_outcome_table(results: DayResults) -> ResultTable:
    cells = {
        "They get through": create_rate_cell(results.through, "good", results.through_interval)
    }
    if results.death:
        interval = results.unscathed_interval
        cells["... with all alive"] = create_rate_cell(results.unscathed, "good", interval)
    cells["Someone dies"] = create_rate_cell(results.death, "bad", results.death_interval)
    if results.lost != results.death:
        lost_cell = create_rate_cell(results.lost, "bad", results.lost_interval)
        cells["... or is left down in a defeat"] = lost_cell
    rows = [[TableCell(label), cell] for label, cell in cells.items()]
    return ResultTable(("Outcome", "Chance"), rows)


def create_stage_label_cell(number: int, stage: StageResult) -> TableCell:
    detail = f"after a rest: {', '.join(stage.rests)}" if stage.rests else ""
    return TableCell(f"{number}. {stage.title}", detail=detail)


def build_stage_table(stages: list[StageResult], *, include_party_hp: bool) -> ResultTable:
    """Return a row per fight of a day, with its odds beside those of a fully rested party."""
    rows = []
    for number, stage in enumerate(stages, 1):
        party, baseline = stage.entering, stage.fresh
        hp_cell = create_rate_cell(party.health, "good") if party else EMPTY_CELL
        win_cell, death_cell = create_odds_cells(stage.odds) if stage.odds else [EMPTY_CELL] * 2
        cells = [
            create_stage_label_cell(number, stage),
            create_rate_cell(stage.reached, "neutral"),
            *([hp_cell] if include_party_hp else []),
            win_cell,
            create_rate_cell(baseline.win, "neutral") if baseline else EMPTY_CELL,
            death_cell,
            create_rate_cell(baseline.lost, "neutral") if baseline else EMPTY_CELL,
        ]
        rows.append(cells)
    hp_headings = ["Party HP"] if include_party_hp else []
    headings = ("Fight", "Reached", *hp_headings, "Wins", "If fresh", "Hero lost", "If fresh")
    return ResultTable(headings, rows)


def has_reportable_change(resource: ResourceLevel) -> bool:
    """Return whether `resource` differs from its initial amount by enough to display."""
    return abs(resource.mean - (resource.full or 0)) >= MIN_REPORTED_AMOUNT


def format_mean_amount(mean: float) -> str:
    return f"{mean:,.1f}".removesuffix(".0")
