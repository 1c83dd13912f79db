"""The result types of `tune` and `compare`.

Field names are the documented JSON keys. Every interval is a 95% confidence interval.
"""

from dataclasses import asdict, dataclass, field
from typing import Any

from fracas.lab.results import OddsSample, UnplayedRule


@dataclass(frozen=True)
class TuningSample:
    """The party's odds at one value. `death` is `Results.risks["lost"]`, which `tune` targets."""

    # None for the unmodified encounter, if no value reproduces it exactly.
    value: int | None
    # The value as displayed, with its sign or percent mark.
    shown: str
    fights: int
    win: float
    win_interval: tuple[float, float]
    death: float
    death_interval: tuple[float, float]
    rounds: float
    # The fractions of fights that another side wins, and in which a party member actually dies.
    defeat: float
    dead: float

    @property
    def lost(self) -> float:
        return self.death

    @property
    def lost_interval(self) -> tuple[float, float]:
        return self.death_interval


@dataclass(frozen=True)
class Tuning:
    """The result of `tune`. `value` is the nearest value, even if the target is not `reached`."""

    # The main result, as a sentence.
    summary: str
    title: str
    rules: str
    # The party's side.
    side: str
    vary: str
    # "win" or "death".
    goal: str
    target: float
    reached: bool
    # "reached", "jumps", "out of range", "no effect", "near" or "interrupted".
    outcome: str
    value: int
    # The odds at `value`, from fights independent of the search (unless it was interrupted).
    win: float
    win_interval: tuple[float, float]
    death: float
    death_interval: tuple[float, float]
    fights: int
    # Samples at `value`, at its neighbour across the target or the range's ends, and of the
    # unmodified encounter.
    readings: list[TuningSample]
    # The `shown` text of the unmodified encounter in `readings`.
    as_written: str
    # The search's small samples, sorted by value.
    tried: list[TuningSample]
    # The minimum and maximum of the values searched.
    between: tuple[int, int]
    # The resulting sheet edits, if `value` alone does not state them.
    edits: list[str]
    seed: int
    total_fights: int
    # As in `Results`.
    tactics: str
    targeting: str
    plan: str
    house_rules: str | None
    left_out: dict[str, list[str]]
    unplayed: list[UnplayedRule]
    complete: bool
    caveats: list[str]
    # The range at `value`.
    by_tactics: list[OddsSample] = field(default_factory=list)
    by_monster_tactics: list[OddsSample] = field(default_factory=list)

    @property
    def interrupted(self) -> bool:
        return self.outcome == "interrupted"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class MetricDifference:
    """A difference from the first row. It is `clear` if `interval` excludes 0."""

    mean: float
    interval: tuple[float, float]
    clear: bool


@dataclass(frozen=True)
class ComparisonRow:
    name: str
    # What distinguishes the row: "encounter", "house_rules", and the value of each setting.
    settings: dict[str, str]
    side: str
    win: float
    win_interval: tuple[float, float]
    death: float
    death_interval: tuple[float, float]
    # As `Results.risks["lost"]`.
    lost: float
    lost_interval: tuple[float, float]
    # The fraction of fights that another side wins.
    defeat: float
    rounds: float
    # Keyed by "win", "death", "lost" and "rounds". Empty for the first row.
    differences: dict[str, MetricDifference]
    # The number of fights that differ from the first row's fight with the same seed.
    fights_changed: int
    # The index of the first earlier row whose fights are all identical to this row's.
    same_as: int | None
    # "first", "differs", "no clear difference" or "never came up".
    verdict: str
    # As in `Results`.
    plan: str
    # Why the differences may be noise or an artefact of the bots; empty if no test suggests it.
    warning: str = ""


@dataclass(frozen=True)
class Comparison:
    # The main results, one sentence per line.
    summary: str
    # The title and game id if all rows share them, else empty.
    title: str
    rules: str
    rows: list[ComparisonRow]
    seed: int
    # The fight count per row.
    fights: int
    interrupted: bool
    # As in `Results`, combined over all rows.
    tactics: str
    targeting: str
    left_out: dict[str, list[str]]
    unplayed: list[UnplayedRule]
    complete: bool
    caveats: list[str]
    # The range of the first row.
    by_tactics: list[OddsSample] = field(default_factory=list)
    by_monster_tactics: list[OddsSample] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
