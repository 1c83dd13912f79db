"""The result types of a simulated day. Field names are the documented JSON keys."""

from dataclasses import asdict, dataclass, field
from typing import Any

from fracas.lab.results import OddsSample, UnplayedRule


@dataclass(frozen=True)
class ResourceLevel:
    """`mean` is over living heroes. `full` is the initial amount, or None if it accumulates."""

    name: str
    mean: float
    full: int | None


@dataclass(frozen=True)
class HeroState:
    """`alive` and `standing` are fractions of the days; `hp` is the mean while alive."""

    name: str
    alive: float
    standing: float
    hp: float
    full_hp: float
    supplies: list[ResourceLevel]


@dataclass(frozen=True)
class PartyState:
    # The fraction of the party's maximum HP. Dead heroes count as 0.
    health: float
    heroes: list[HeroState]


@dataclass(frozen=True)
class StageOdds:
    """The statistics of one fight, over the days on which it ran."""

    fights: int
    win: float
    win_interval: tuple[float, float]
    draws: float
    # The fraction of fights in which any party member dies.
    death: float
    death_interval: tuple[float, float]
    # The fraction in which any dies, or is down when the party is defeated.
    lost: float
    lost_interval: tuple[float, float]
    rounds: float
    # Per hero, the fractions of fights in which it goes down, and dies.
    down: dict[str, float]
    dead: dict[str, float]


@dataclass(frozen=True)
class StageResult:
    """The results of one encounter. Optional fields are None if no day got that far."""

    title: str
    # The rests that precede it.
    rests: list[str]
    # The fractions of all days that reach it, and that end in it.
    reached: float
    ends_day: float
    odds: StageOdds | None
    # The baseline: a fully rested party that saves no resources for later fights.
    fresh: StageOdds | None
    # After the preceding rests; and after a win, before the next rests.
    entering: PartyState | None
    leaving: PartyState | None
    # As in `Results`.
    plan: str
    options: dict[str, Any]
    remarks: list[str]


@dataclass(frozen=True)
class DayResults:
    # The main result, as a sentence.
    summary: str
    title: str
    rules: str
    house_rules: str | None
    tactics: str
    targeting: str
    seed: int
    days: int
    # The fractions of days on which every fight is won; any hero dies; all are won and none dies.
    through: float
    through_interval: tuple[float, float]
    death: float
    death_interval: tuple[float, float]
    unscathed: float
    unscathed_interval: tuple[float, float]
    # The fraction of days on which any hero dies, or is down when the party is defeated.
    lost: float
    lost_interval: tuple[float, float]
    margin: float
    # The 1-based number of the encounter in which most days end.
    breaking: int | None
    encounters: list[StageResult]
    # The description of each rest, by name.
    rests: dict[str, str]
    left_out: dict[str, list[str]]
    unplayed: list[UnplayedRule]
    complete: bool
    caveats: list[str]
    compiled: bool
    days_per_second: float
    stopped: str
    # As in `Results`. In these samples, `fights` counts days and `win` is `through`.
    by_tactics: list[OddsSample] = field(default_factory=list)
    by_monster_tactics: list[OddsSample] = field(default_factory=list)

    @property
    def interrupted(self) -> bool:
        return self.stopped == "interrupted"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
