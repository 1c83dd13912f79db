"""The `fracas roll` and `fracas odds` commands."""

import json
from typing import TYPE_CHECKING, NamedTuple

import click

from fracas.dice.expression import DiceExpression, step_down_risk_die
from fracas.dice.notation import parse_dice
from fracas.dice.roll_trace import PoolRoll
from fracas.dice.roller import Roller

if TYPE_CHECKING:
    from fracas.dice.odds import ExpressionOdds

# Makes click treat `-1d4+5` as an argument rather than an option.
_CONTEXT_SETTINGS = {"ignore_unknown_options": True}
_MAX_ROW_COUNT = 40
# In a long chart, a tail with a probability below one in this many is merged into one row.
_TAIL_PROBABILITY_DENOMINATOR = 2_000


def _parse_dice_arguments(arguments: tuple[str, ...]) -> DiceExpression:
    for argument in arguments:
        # Otherwise a mistyped option would be parsed as arithmetic.
        if argument.startswith("--") and argument[2:3].isalpha():
            context = click.get_current_context()
            option_names = [name for option in context.command.params for name in option.opts]
            long_options = [name for name in option_names if name.startswith("--")]
            raise click.NoSuchOption(argument, possibilities=long_options, ctx=context)
    return parse_dice(" ".join(arguments))


@click.command("roll", context_settings=_CONTEXT_SETTINGS)
@click.argument("arguments", metavar="DICE", nargs=-1, required=True)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    help="Roll the same faces every time.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
def roll_dice(arguments: tuple[str, ...], seed: int | None, as_json: bool) -> None:
    """Roll dice and show each die: fracas roll 4d6kh3."""
    dice = _parse_dice_arguments(arguments)
    total, roll_trace = dice.roll_with_trace(Roller(seed))
    if as_json:
        result = {
            "dice": dice.text,
            "total": total,
            "working": roll_trace.to_text(),
            "comment": dice.comment,
            "pools": [_serialize_pool(pool) for pool in roll_trace.pools],
        }
        click.echo(json.dumps(result))
        return
    click.echo(f"{dice.comment}{': ' if dice.comment else ''}{roll_trace.to_text()} = {total}")
    for pool in roll_trace.pools:
        if pool.is_risk_die:
            click.echo(_format_risk_die_step_down(pool))


def _serialize_pool(pool: PoolRoll) -> dict[str, object]:
    dice = [
        {
            "face": die.face,
            "value": die.value,
            "dropped": die.is_dropped,
            "rerolled": die.is_rerolled,
            "exploded": die.is_exploded,
            "compounded": die.is_compounded,
            "success": die.is_success,
            "failure": die.is_failure,
        }
        for die in pool.dice
    ]
    result: dict[str, object] = {"pool": pool.text, "sides": pool.sides, "dice": dice}
    if pool.is_risk_die:
        result["risk_after"] = step_down_risk_die(pool.sides, pool.dice[0].face)
    return result


def _format_risk_die_step_down(pool: PoolRoll) -> str:
    new_sides = step_down_risk_die(pool.sides, pool.dice[0].face)
    if new_sides == pool.sides:
        return f"Δ{pool.sides} holds."
    return f"Δ{pool.sides} steps down {f'to Δ{new_sides}' if new_sides else 'and is gone'}."


@click.command("odds", context_settings=_CONTEXT_SETTINGS)
@click.argument("arguments", metavar="DICE", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
def show_odds(arguments: tuple[str, ...], as_json: bool) -> None:
    """Chart the exact chance of each total: fracas odds 2d20kh1+5."""
    from fracas.dice.odds import compute_odds

    dice = _parse_dice_arguments(arguments)
    dice_odds = compute_odds(dice)
    if as_json:
        result = {
            "dice": dice.text,
            "min": dice_odds.min,
            "max": dice_odds.max,
            "mean": float(dice_odds.mean),
            "mean_is_exact": dice_odds.is_mean_exact,
            "tail": float(dice_odds.tail_probability),
            "distribution": {
                total: weight / dice_odds.denominator for total, weight in dice_odds.weights.items()
            },
        }
        click.echo(json.dumps(result))
        return
    min_text = "no minimum" if dice_odds.min is None else f"min {dice_odds.min}"
    max_text = "no maximum" if dice_odds.max is None else f"max {dice_odds.max}"
    click.echo(f"{dice.text}: {min_text}, {max_text}, mean {_format_mean(dice_odds)}")
    _print_histogram(dice_odds)
    if dice_odds.tail_probability:
        tail_probability = float(dice_odds.tail_probability)
        click.echo(f"Left out: very long explosions, with a chance of {tail_probability:.0e}.")


def _format_mean(odds: "ExpressionOdds") -> str:
    mean = odds.mean
    decimal = f"{float(mean):z.4f}".rstrip("0").rstrip(".")
    if not odds.is_mean_exact:
        return f"about {decimal}"
    is_fraction_useful = 10_000 % mean.denominator != 0 and mean.denominator < 1_000_000
    return f"{decimal} ({mean})" if is_fraction_useful else decimal


class _HistogramRow(NamedTuple):
    label: str
    weight: int


def _build_histogram_rows(odds: "ExpressionOdds") -> list[_HistogramRow]:
    """Return one row per total or, if there are too many, equal bins and a row per tail."""
    weights = odds.weights
    totals = list(weights)
    if len(totals) <= _MAX_ROW_COUNT and not odds.tail_probability:
        return [_HistogramRow(str(total), weight) for total, weight in weights.items()]
    lower_tail = _find_tail_totals(totals, odds)
    upper_tail = _find_tail_totals(totals[::-1], odds)[::-1]
    central_totals = totals[len(lower_tail) : len(totals) - len(upper_tail)]
    bin_width = (
        1
        if len(central_totals) <= _MAX_ROW_COUNT
        else _choose_bin_width(central_totals[-1] - central_totals[0] + 1)
    )
    bins: dict[int, list[int]] = {}
    for total in central_totals:
        bins.setdefault((total - 1) // bin_width, []).append(total)
    rows = [
        _create_histogram_row(bin_totals, weights)
        for bin_totals in (lower_tail, *bins.values(), upper_tail)
        if bin_totals
    ]
    if lower_tail and odds.min != lower_tail[0]:
        rows[0] = _HistogramRow(f"{lower_tail[-1]} or less", rows[0].weight)
    if upper_tail and odds.max != upper_tail[-1]:
        rows[-1] = _HistogramRow(f"{upper_tail[0]} or more", rows[-1].weight)
    return rows


def _create_histogram_row(totals: list[int], weights: dict[int, int]) -> _HistogramRow:
    label = str(totals[0]) if len(totals) == 1 else f"{totals[0]} to {totals[-1]}"
    return _HistogramRow(label, sum(weights[total] for total in totals))


def _find_tail_totals(totals: list[int], odds: "ExpressionOdds") -> list[int]:
    weight = 0
    for index, total in enumerate(totals):
        weight += odds.weights[total]
        if weight * _TAIL_PROBABILITY_DENOMINATOR > odds.denominator:
            return totals[:index]
    return []


def _choose_bin_width(range_size: int) -> int:
    widths: list[int] = [step * 10**power for power in range(10) for step in (1, 2, 5)]
    return next(width for width in widths if range_size <= width * _MAX_ROW_COUNT)


def _format_probability(weight: int, total_weight: int) -> str:
    """Format `weight / total_weight`, never rounding it to 0% or 100%."""
    if weight == total_weight:
        return "100%"
    if weight * 10_000 < total_weight:
        return "<0.01%"
    return (
        ">99.99%"
        if (total_weight - weight) * 10_000 < total_weight
        else f"{weight / total_weight:.2%}"
    )


def _print_histogram(odds: "ExpressionOdds") -> None:
    from rich.bar import Bar
    from rich.console import Console
    from rich.table import Table

    rows = _build_histogram_rows(odds)
    table = Table(box=None, pad_edge=False)
    for heading in ("total", "exactly", "at least"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(max_width=50)
    max_weight = max(row.weight for row in rows)
    # The truncated tail lies above every row, unless the totals have no minimum.
    remaining_weight = odds.denominator if odds.min is not None else sum(row.weight for row in rows)
    for row in rows:
        percent_texts = (
            _format_probability(row.weight, odds.denominator),
            _format_probability(remaining_weight, odds.denominator),
        )
        table.add_row(row.label, *percent_texts, Bar(1, 0, row.weight / max_weight, color="cyan"))
        remaining_weight -= row.weight
    Console(markup=False, highlight=False, emoji=False).print(table)
