"""The headline of every kind of result: the outcome, the rules left out, and the tactics range."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from operator import attrgetter
from statistics import fmean
from typing import Any

from fracas.encounters.encounter import ROSTER_FIELDS
from fracas.formatting import pluralize
from fracas.lab.results import (
    OddsSample,
    Results,
    UnplayedRule,
    compute_critical_z,
    compute_wilson_interval,
    merge_odds_samples,
)
from fracas.lab.summaries import format_frequency, format_rounded_percent, format_truncated_list

# A range of rates wider than this is part of the headline.
MAX_UNREPORTED_SPREAD = 0.10
# A smaller sample is too noisy to suggest a range, unless the difference is significant.
MIN_SUGGESTIVE_FIGHT_COUNT = 100
MIN_REPORTED_DRAW_RATE = 0.005
# Lower confidence bounds of the defeat rate.
DEFEAT_PREFIXES = ((0.95, "Defeat is all but certain: "), (0.5, "Defeat is likely: "))
STYLE_DESCRIPTIONS = {"plain": "basic attacks only"}


@dataclass(frozen=True)
class OutcomeRates:
    """The party's outcomes, as fractions of `trial_count` fights or days."""

    side: str
    trial_count: int
    win: float
    defeat: float
    lost: float
    dead: float
    # None if it was not measured.
    down: float | None = None
    # The name of the party's only member, or empty for a larger party.
    solo_name: str = ""
    # The win rate of each other side, if there are several.
    rival_wins: Mapping[str, float] = field(default_factory=dict)
    is_day: bool = False


def format_outcome(rates: OutcomeRates, *, is_sentence_start: bool = False) -> str:
    """Describe `rates` without a final period, starting with defeat if it is the likelier."""
    draw_rate = round(1 - rates.win - rates.defeat, 12)
    has_draws = draw_rate >= MIN_REPORTED_DRAW_RATE
    parts = [
        format_win_or_defeat(rates),
        f"{format_rounded_percent(draw_rate)} are draws" if has_draws else "",
        format_casualty_risk(rates),
    ]
    text = "; ".join(filter(None, parts))
    if not is_sentence_start:
        return text
    lower_bound, _ = compute_wilson_interval(
        round(rates.defeat * rates.trial_count), rates.trial_count
    )
    prefixes = (prefix for threshold, prefix in DEFEAT_PREFIXES if lower_bound > threshold)
    text = next(prefixes, "") + text
    return text[0].upper() + text[1:]


def format_trial_share(rate: float, rates: OutcomeRates) -> str:
    noun = "day" if rates.is_day else "fight"
    if 0 < rate < 1:
        return f"{format_rounded_percent(rate)} of {noun}s"
    if rates.trial_count == 1:
        return f"the one {noun}" if rate else f"no {noun}, out of one"
    return f"{'all' if rate else 'none of'} {rates.trial_count:,} {noun}s"


def format_win_or_defeat(rates: OutcomeRates) -> str:
    is_plural = rates.side in ROSTER_FIELDS
    subject = f"the {rates.side}" if is_plural else f"the side '{rates.side}'"
    win_verb, defeat_verb = ("win", "lose") if is_plural else ("wins", "loses")
    if rates.is_day:
        win_verb, defeat_verb = "get through", "are beaten on"
    if rates.defeat > rates.win and rates.defeat >= 0.5:
        text = f"{subject} {defeat_verb} {format_trial_share(rates.defeat, rates)}"
        if rates.win:
            text += f" and {win_verb} {format_rounded_percent(rates.win)}"
    else:
        text = f"{subject} {win_verb} {format_trial_share(rates.win, rates)}"
    rival_texts = [
        f"{side} {format_rounded_percent(rate)}"
        for side, rate in sorted(rates.rival_wins.items(), key=lambda pair: -pair[1])
        if rate
    ]
    if rival_texts:
        text += f" (other winners: {format_truncated_list(rival_texts, max_count=4)})"
    return text


def format_casualty_risk(rates: OutcomeRates) -> str:
    solo_name = rates.solo_name
    subject = solo_name or ("someone" if rates.side == ROSTER_FIELDS[0] else "one of them")
    if rates.lost:
        frequency = format_frequency(rates.lost)
        if rates.dead and format_frequency(rates.dead) == frequency:
            return f"in {frequency} {subject} dies"
        return f"in {frequency} {subject} {'dies or ' * bool(rates.dead)}is left down in a defeat"
    survival_text = f"{solo_name} never dies" if solo_name else "none of them dies"
    if rates.down is None:
        return survival_text
    if rates.down:
        survival_text = "never dies" if solo_name else survival_text
        return f"in {format_frequency(rates.down)} {subject} goes down, but {survival_text}"
    return f"{solo_name} never goes down" if solo_name else "none of them goes down"


def describe_unplayed_rules(rules: Sequence[UnplayedRule]) -> str:
    """`rules` is sorted, worst first."""
    if not rules:
        return ""
    others_text = f" and {pluralize(len(rules) - 1, 'other rule')}" if len(rules) > 1 else ""
    consequence = "be much harder" if rules[0].is_foe else "go differently"
    return (
        f"But these odds leave out {rules[0].name}{others_text}, "
        f"so the real fight may {consequence}."
    )


def is_spread_significant(low: OddsSample, high: OddsSample, metric: str, count: int) -> bool:
    """Test the extremes of `count` samples, corrected for the number of pairs among them."""
    low_rate, high_rate = getattr(low, metric), getattr(high, metric)
    pooled_rate = fmean([low_rate, high_rate], [low.fights, high.fights])
    error = sqrt(pooled_rate * (1 - pooled_rate) * (1 / low.fights + 1 / high.fights))
    return bool(high_rate - low_rate > compute_critical_z(count * (count - 1) // 2) * error)


def describe_range(subject: str, samples: Sequence[OddsSample], win_label: str) -> str:
    """Describe the range of wins over `samples`, and of losses if that tells more."""
    if len(samples) < 2:
        return ""
    texts_by_significance: dict[bool, list[str]] = {True: [], False: []}
    reported_spread = 0.0
    for metric, label in (("win", win_label), ("lost", "the risk of losing a hero")):
        low, *_, high = sorted(samples, key=attrgetter(metric))
        spread = getattr(high, metric) - getattr(low, metric)
        if round(spread - reported_spread, 12) <= MAX_UNREPORTED_SPREAD:
            continue
        is_significant = is_spread_significant(low, high, metric, len(samples))
        if is_significant or min(low.fights, high.fights) >= MIN_SUGGESTIVE_FIGHT_COUNT:
            bounds = (
                f"{format_rounded_percent(getattr(sample, metric))} "
                f"({STYLE_DESCRIPTIONS.get(sample.name, sample.name)})"
                for sample in (low, high)
            )
            texts_by_significance[is_significant].append(f"{label} runs from {' to '.join(bounds)}")
        if is_significant:
            reported_spread = spread
    if texts := texts_by_significance[True]:
        return f"{subject} matters: {', and '.join(texts)}."
    if texts := texts_by_significance[False]:
        return f"{subject} may matter: {texts[0]}, on too few trials to be sure."
    return ""


def format_plan_sentence(plan: str) -> str:
    return f"This is for a party that {plan}."


def list_qualifications(
    unplayed: Sequence[UnplayedRule],
    by_monster_tactics: Sequence[OddsSample],
    by_tactics: Sequence[OddsSample],
    *,
    is_day: bool = False,
    plan: str = "",
) -> list[str]:
    """Return the sentences that follow the outcome in a headline."""
    win_label = "the chance to get through" if is_day else "the chance to win"
    sentences = [
        describe_unplayed_rules(unplayed),
        plan and format_plan_sentence(plan),
        describe_range("How the GM picks targets", by_monster_tactics, win_label),
        describe_range("How the party plays", by_tactics, win_label),
    ]
    return list(filter(None, sentences))


def qualify_summary(summary: str, results: Any, *, is_day: bool = False) -> str:
    """Append to `summary` the qualifications of `results`, of any result type."""
    qualifications = list_qualifications(
        results.unplayed,
        results.by_monster_tactics,
        results.by_tactics,
        is_day=is_day,
        plan="" if is_day else results.plan,
    )
    return " ".join([summary, *qualifications])


def pool_odds_samples(sample_lists: Iterable[list[OddsSample]]) -> list[OddsSample]:
    samples_by_name = defaultdict(list)
    for sample in (sample for samples in sample_lists for sample in samples):
        samples_by_name[sample.name].append(sample)
    return [merge_odds_samples(samples) for samples in samples_by_name.values()]


def format_pooled_summary(runs: Sequence[Results]) -> str:
    """Return the headline of one or more independent `runs` of the same fight or position."""
    first_run, weights = runs[0], [run.fights for run in runs]

    def pool_rates(rates_by_run: list[dict[str, float]]) -> dict[str, float]:
        return {
            key: round(fmean([rates[key] for rates in rates_by_run], weights), 12)
            for key in rates_by_run[0]
        }

    rival_wins = pool_rates([run.wins for run in runs])
    win_rate, risks = rival_wins.pop(first_run.side), pool_rates([run.risks for run in runs])
    names = [combatant.name for combatant in first_run.combatants if combatant.in_party]
    rates = OutcomeRates(
        side=first_run.side,
        trial_count=sum(weights),
        win=win_rate,
        defeat=round(sum(rival_wins.values()), 9),
        lost=risks["lost"],
        dead=risks["dead"],
        down=risks["down"],
        solo_name=names[0] if len(names) == 1 else "",
        rival_wins=rival_wins if len(rival_wins) > 1 else {},
    )
    round_count = max(1, round(fmean([run.rounds["mean"] for run in runs], weights)))
    outcome_text = format_outcome(rates, is_sentence_start=True)
    qualifications = list_qualifications(
        first_run.unplayed,
        pool_odds_samples(run.by_monster_tactics for run in runs),
        pool_odds_samples(run.by_tactics for run in runs),
        plan=first_run.plan,
    )
    return " ".join([f"{outcome_text}; about {pluralize(round_count, 'round')}.", *qualifications])
