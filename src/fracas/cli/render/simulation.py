"""Terminal output of `Results`: the summary first, and about one page in total."""

from shutil import get_terminal_size

import click

from fracas.cli.output import wrap_text
from fracas.cli.render.tables import MAX_ROW_COUNT, print_omitted_count, print_result_table
from fracas.formatting import pluralize
from fracas.lab.caveats import list_result_notes
from fracas.lab.day.results import DayResults
from fracas.lab.result_groups import (
    compute_group_mean,
    group_party_members,
    list_resource_usage,
)
from fracas.lab.result_tables import (
    ResultTable,
    build_foe_table,
    build_odds_sample_table,
    build_outcome_table,
    build_party_table,
)
from fracas.lab.results import OddsSample, Results
from fracas.lab.summaries import (
    format_precision_summary,
    format_rounded_percent,
    format_truncated_list,
)

MAX_NAME_COUNT = 6


def print_simulation_results(results: Results) -> None:
    round_suffix = f", from round {results.from_round}" if results.from_round else ""
    click.secho(f"{results.title or 'Encounter'} ({results.rules}){round_suffix}\n", dim=True)
    print_simulation_summary(results)
    print_outcome_statistics(results)
    print_party_results(results)
    print_combatant_table(build_foe_table(results))
    print_odds_samples("If they play", results.by_tactics)
    print_odds_samples("If the GM is", results.by_monster_tactics)
    click.echo()
    print_run_notes_and_statistics(results, results.fights, "fight", results.fights_per_second)


def print_simulation_summary(results: Results) -> None:
    click.secho(click.wrap_text(results.summary, get_terminal_size().columns - 1), bold=True)
    for remark in results.remarks:
        print_wrapped_text(remark)
    print_odds_samples("After the answer", results.by_answer)


def print_wrapped_text(text: str) -> None:
    click.echo(wrap_text(text))


def print_outcome_statistics(results: Results) -> None:
    click.echo()
    print_result_table(build_outcome_table(results, max_side_count=MAX_ROW_COUNT))
    print_omitted_count(len(results.wins), "side")
    low, high = int(results.rounds["p10"]), int(results.rounds["p90"])
    length_text = f"{low} to {high} rounds" if low < high else pluralize(low, "round")
    hp_text = format_rounded_percent(results.hp_left)
    click.echo()
    print_wrapped_text(f"Most fights take {length_text}, and leave {hp_text} of the party's HP.")


def print_combatant_table(table: ResultTable) -> None:
    if table.rows:
        click.echo()
        print_result_table(table, MAX_ROW_COUNT)
        print_omitted_count(len(table.rows), "kind")


def print_party_results(results: Results) -> None:
    groups = group_party_members(results, MAX_ROW_COUNT)
    if len(groups) > MAX_ROW_COUNT:
        groups.sort(key=lambda group: -compute_group_mean(group, "down"))
    print_combatant_table(build_party_table(groups))
    usage_by_group = [
        (group, usages)
        for group in groups[:MAX_ROW_COUNT]
        if (usages := list_resource_usage(group))
    ]
    if usage_by_group:
        click.echo()
    for group, usages in usage_by_group:
        subject = f"Each {group[0].kind}" if len(group) > 1 else group[0].name
        texts = [
            f"{amount:.1f} of {initial_amount:.0f} {name}"
            for name, amount, initial_amount in usages
        ]
        print_wrapped_text(f"{subject} spends {format_truncated_list(texts, MAX_NAME_COUNT)}.")


def print_odds_samples(heading: str, samples: list[OddsSample]) -> None:
    if samples:
        click.echo()
        print_result_table(build_odds_sample_table(heading, samples))


def print_run_notes_and_statistics(
    results: Results | DayResults, count: int, noun: str, runs_per_second: float
) -> None:
    for note in list_result_notes(results, MAX_NAME_COUNT):
        print_wrapped_text(note)
    engine = "compiled" if results.compiled else "interpreted"
    click.secho(
        f"{format_precision_summary(results.margin, count, noun, results.stopped)}\n"
        f"Seed {results.seed}; {runs_per_second:,.0f} {noun}s a second ({engine} engine).",
        dim=True,
    )
