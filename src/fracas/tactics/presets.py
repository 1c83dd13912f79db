"""The tactics presets and the target priority rules that a sheet can name."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter

# `Fighter.tactics` is a 1-based index into this tuple, or 0 for the encounter's default.
TACTICS_NAMES: Final = ("sensible", "reckless", "cautious", "plain")
PLAIN_TACTICS_ID: Final = 4

TARGETING_NAMES: Final = ("gentle", "natural", "ruthless")
LINE_NAMES: Final = ("front", "back")

TARGET_RULES: Final = (
    *("weakest", "toughest", "deadliest", "nearest", "farthest"),
    *("casters", "healers", "fallen", "random"),
)


@final
class TacticsPreset:
    """Parameters of the sensible bot. All values are percentages."""

    def __init__(
        self,
        *,
        ally_hp_weight: i64,
        heal_threshold: i64,
        resource_cost_weight: i64,
        flee_threshold: i64,
    ) -> None:
        # The value of its own side's HP relative to the enemy's.
        self.ally_hp_weight = ally_hp_weight
        self.heal_threshold = heal_threshold
        # The gain required of a limited use over a free one, relative to its default attack.
        self.resource_cost_weight = resource_cost_weight
        # It flees if its side's time to lose, relative to its time to win, is below this.
        self.flee_threshold = flee_threshold
        self.is_reckless = ally_hp_weight < 100
        self.is_cautious = ally_hp_weight > 100


TACTICS_PRESETS: Final = (
    TacticsPreset(ally_hp_weight=100, heal_threshold=50, resource_cost_weight=15, flee_threshold=5),
    TacticsPreset(ally_hp_weight=35, heal_threshold=0, resource_cost_weight=0, flee_threshold=0),
    TacticsPreset(
        ally_hp_weight=200, heal_threshold=70, resource_cost_weight=50, flee_threshold=25
    ),
)


@final
class TargetingStyle:
    """How a bot selects among enemies. Percentages scale a target's weight, or else its value."""

    def __init__(
        self,
        *,
        is_sampled: bool,
        back_line_percent: i64,
        zero_hp_percent: i64 = 100,
        last_target_percent: i64 = 100,
        last_attacker_percent: i64 = 100,
        injury_percent: i64 = 0,
        crowding_percent: i64 = 0,
    ) -> None:
        # Whether the target is a weighted random sample, rather than the one of highest value.
        self.is_sampled = is_sampled
        # For a melee attack on an enemy that is in the back line by default.
        self.back_line_percent = back_line_percent
        self.zero_hp_percent = zero_hp_percent
        self.last_target_percent = last_target_percent
        self.last_attacker_percent = last_attacker_percent
        # The weight lost by an enemy that has lost nearly all of its HP.
        self.injury_percent = injury_percent
        # Added to the weight's divisor for each ally that already targets the enemy.
        self.crowding_percent = crowding_percent


TARGETING_STYLES: Final = {
    "gentle": TargetingStyle(
        is_sampled=True,
        back_line_percent=15,
        zero_hp_percent=1,
        last_attacker_percent=150,
        injury_percent=95,
        crowding_percent=100,
    ),
    "natural": TargetingStyle(
        is_sampled=True,
        back_line_percent=10,
        zero_hp_percent=15,
        last_target_percent=400,
        last_attacker_percent=200,
        crowding_percent=20,
    ),
    "ruthless": TargetingStyle(is_sampled=False, back_line_percent=65),
}


def get_tactics_id(tactics_name: str | None) -> int:
    return TACTICS_NAMES.index(tactics_name) + 1 if tactics_name else 0


def resolve_tactics_id(fight: Fight, fighter: Fighter) -> i64:
    """Return the tactics id of `fighter`, else of its summoner, else the fight's default."""
    summoner = fighter.summoner
    if fighter.tactics or summoner is None:
        return fighter.tactics or fight.default_tactics
    return summoner.tactics or fight.default_tactics


def get_preset(fight: Fight, fighter: Fighter) -> TacticsPreset:
    tactics_id = resolve_tactics_id(fight, fighter)
    return TACTICS_PRESETS[i64(0) if tactics_id == PLAIN_TACTICS_ID else tactics_id - 1]


def get_targeting_style(fighter: Fighter, default_name: str) -> TargetingStyle:
    """Return the style on the sheet of `fighter`, else of its summoner, else `default_name`."""
    return TARGETING_STYLES[
        fighter.targeting or (fighter.summoner or fighter).targeting or default_name
    ]
