"""The result types of `simulate`, and their statistics. Field names are documented JSON keys."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import accumulate
from math import inf, sqrt
from statistics import NormalDist, fmean
from typing import Any

# Added to the numbers of fights that follow a plan, so that a seed and a number identify a fight
# whatever the size of its run.
PLANNED_FIGHT_NUMBER_OFFSET = 1_000_000_000
Z_95 = NormalDist().inv_cdf(0.975)
# By count: the one-sided 95% lower bound of the mean of a Poisson variable.
POISSON_LOWER_BOUNDS = {1: 0.0513, 2: 0.3554, 3: 0.8177}


@dataclass(frozen=True)
class ResourceUsage:
    """The use of mana, spell slots or a limited ability. `spent` is the mean per fight."""

    name: str
    had: int
    spent: float


@dataclass(frozen=True)
class CombatantResult:
    """`down`, `dead` and `falls_first` are fractions of the fights; damage and HP are means."""

    name: str
    kind: str
    side: str
    # Whether `Results.risks` counts this combatant.
    in_party: bool
    down: float
    dead: float
    # Goes down before any other hero.
    falls_first: float
    damage_dealt: float
    damage_taken: float
    hp_left: float
    max_hp: float
    resources: list[ResourceUsage]
    # Game-specific measures: means such as wounds, and fractions of fights such as fleeing.
    means: dict[str, float]
    shares: dict[str, float]


@dataclass(frozen=True)
class FoeDamage:
    """The mean damage dealt by all foes of one kind, and its fraction of all foes' damage."""

    kind: str
    side: str
    count: int
    damage: float
    share: float


@dataclass(frozen=True)
class OddsSample:
    """The party's odds from a secondary sample. `name` is a style of play or an answer."""

    name: str
    fights: int
    win: float
    win_interval: tuple[float, float]
    death: float
    death_interval: tuple[float, float]
    # As `Results.risks["lost"]`.
    lost: float
    lost_interval: tuple[float, float]


@dataclass(frozen=True)
class UnplayedRule:
    """A combat rule that is on a sheet, but that the simulation does not play."""

    name: str
    # Whether its owner opposes the party.
    is_foe: bool


@dataclass(frozen=True)
class Results:
    # The main result, with its qualifications.
    summary: str
    title: str
    rules: str
    # Only the options that differ from their defaults.
    options: dict[str, Any]
    # The name of the house rules file.
    house_rules: str | None
    # One preset name, or each side's if they differ.
    tactics: str
    # The monsters' targeting styles; empty under `plain`.
    targeting: str
    # The plan that a pilot selected for the party, such as "kills every Archer first"; or empty.
    plan: str
    seed: int
    fights: int
    # The number of fights that plain counting would need for the interval of the party's win rate.
    effective_fights: int
    # For a live fight, the round at which the simulation started. All statistics count from it.
    from_round: int | None
    # The party's side.
    side: str
    wins: dict[str, float]
    # Per side, the 95% confidence interval of its win rate.
    intervals: dict[str, tuple[float, float]]
    # Half the width of the widest of `intervals`.
    margin: float
    draws: float
    # The fraction of all fights that were drawn because no side could reach another.
    stalemates: float
    # Per side, the fraction of all fights that it won by each game-specific ending.
    endings: dict[str, dict[str, float]]
    # The fractions of fights in which any party member goes "down", any is "dead", and "all_dead";
    # and in which any is "lost": dead, or down when the party is defeated.
    risks: dict[str, float]
    risk_intervals: dict[str, tuple[float, float]]
    # Element n is the fraction of fights with n party deaths; n members down; n rounds.
    deaths: list[float]
    downs: list[float]
    lengths: list[float]
    # The party's final HP as a fraction of its maximum.
    hp_left: float
    # mean, min, p10, median, p90 and max.
    rounds: dict[str, float]
    combatants: list[CombatantResult]
    # In descending order of damage.
    harm: list[FoeDamage]
    # The 1-based numbers of a "typical" fight, and of the party's "worst" and "best".
    notable: dict[str, int]
    # The rulebook's assessment of the encounter, such as its difficulty.
    remarks: list[str]
    # The names of sheet content that is not simulated, by category.
    left_out: dict[str, list[str]]
    # The same content, worst first; and whether there is none.
    unplayed: list[UnplayedRule]
    complete: bool
    # The attacks and abilities that the tactics never choose.
    unused: list[str]
    # Where the results depend on Fracas's defaults rather than on the rulebook.
    caveats: list[str]
    attacks_per_fight: float
    compiled: bool
    fights_per_second: float
    # The stop reason: "count", "precision", "time" or "interrupted".
    stopped: str = "count"
    # The party's odds under each tactics preset.
    by_tactics: list[OddsSample] = field(default_factory=list)
    # The party's odds under each targeting style of the monsters.
    by_monster_tactics: list[OddsSample] = field(default_factory=list)
    # The party's odds after each possible answer to a live fight's open questions.
    by_answer: list[OddsSample] = field(default_factory=list)

    @property
    def interrupted(self) -> bool:
        return self.stopped == "interrupted"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def compute_wilson_interval(
    success_count: float, trial_count: float, z_score: float = Z_95
) -> tuple[float, float]:
    """Return the Wilson score interval, as modified by Brown, Cai and DasGupta (2001).

    At 95%, a count within 3 of either end gets a Poisson bound. Without it, the coverage of a
    rate that is expected less than once falls to 84%.
    """
    adjusted_count = trial_count + z_score**2
    center = (success_count + z_score**2 / 2) / adjusted_count
    count_variance = success_count * (trial_count - success_count) / trial_count
    half_width = z_score * sqrt(count_variance + z_score**2 / 4) / adjusted_count
    low = center - half_width if success_count else 0.0
    high = center + half_width if success_count < trial_count else 1.0
    bounds = POISSON_LOWER_BOUNDS if z_score == Z_95 else {}
    return (
        min(low, bounds.get(round(success_count), inf) / trial_count),
        max(high, 1 - bounds.get(round(trial_count - success_count), inf) / trial_count),
    )


def compute_critical_z(test_count: int) -> float:
    """Return the two-sided 5% threshold, Bonferroni-corrected for `test_count` tests."""
    return NormalDist().inv_cdf(1 - 0.025 / test_count)


def pool_rates(
    rates: Sequence[float], margins: Sequence[float], fight_counts: Sequence[int]
) -> tuple[float, float]:
    """Return the rate over independent runs, and the trial count of its Wilson interval."""
    fight_count = sum(fight_counts)
    rate = fmean(rates, fight_counts)
    variance_share = sum(
        count**2 / max(count, infer_trial_count(run_rate, margin))
        for run_rate, margin, count in zip(rates, margins, fight_counts, strict=True)
    )
    return rate, fight_count**2 / variance_share


def infer_trial_count(rate: float, margin: float) -> float:
    """Return the trial count at which Wilson's interval of `rate` has the half-width `margin`."""
    spread = rate * (1 - rate)
    root = sqrt(spread**2 + margin**2 * (1 - 4 * spread))
    return Z_95**2 * ((spread + root) / (2 * margin**2) - 1)


def merge_odds_samples(samples: Sequence[OddsSample]) -> OddsSample:
    fight_counts = [sample.fights for sample in samples]
    fields: dict[str, Any] = {}
    for metric in ("win", "death", "lost"):
        intervals = [getattr(sample, f"{metric}_interval") for sample in samples]
        rate, trial_count = pool_rates(
            [getattr(sample, metric) for sample in samples],
            [(high - low) / 2 for low, high in intervals],
            fight_counts,
        )
        fields[metric] = rate
        fields[f"{metric}_interval"] = compute_wilson_interval(rate * trial_count, trial_count)
    return OddsSample(samples[0].name, sum(fight_counts), **fields)


def compute_margin_of_error(success_count: float, trial_count: float) -> float:
    low, high = compute_wilson_interval(success_count, trial_count)
    return (high - low) / 2


def compute_round_statistics(histogram: list[int]) -> dict[str, float]:
    """Return the mean and quantiles. `histogram[n]` counts the fights that lasted n rounds."""
    cumulative_counts = list(accumulate(histogram))
    fight_count = cumulative_counts[-1]
    quantile_levels = {"min": 0.0, "p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1.0}
    mean = sum(round_count * count for round_count, count in enumerate(histogram)) / fight_count
    quantiles = {
        name: bisect_left(cumulative_counts, max(1, level * fight_count))
        for name, level in quantile_levels.items()
    }
    return {"mean": mean, **quantiles}
