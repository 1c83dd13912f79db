"""`FighterInfo`: what a bot estimates about one fighter."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.damage import contains_string
from fracas.engine.fighter import Fighter
from fracas.tactics.estimates import (
    VALUE_SCALE,
)
from fracas.tactics.fighter_profile import FighterProfile
from fracas.tactics.presets import (
    TacticsPreset,
    TargetingStyle,
)
from fracas.tactics.weights import EvaluationWeights

# Values of `FighterInfo.role`, relative to the viewer.
ROLE_ABSENT: Final = 0
ROLE_ENEMY: Final = 1
ROLE_ALLY: Final = 2


@final
class FighterInfo:
    """The estimates for one fighter, as of the last belief update."""

    def __init__(
        self,
        fighter: Fighter,
        profile: FighterProfile,
        preset: TacticsPreset,
        targeting: TargetingStyle,
        weights: EvaluationWeights,
    ) -> None:
        self.fighter: Final = fighter
        self.profile: Final = profile
        self.preset = preset
        self.targeting = targeting
        self.weights = weights
        self.is_player_controlled = len(fighter.get_controller()) > 0
        self.role: i64 = ROLE_ABSENT
        self.is_sheet_known = True
        # The damage needed to defeat it, including the expected overkill of the last hit.
        self.effective_hp: i64 = 0
        self.apparent_hp: i64 = 0
        self.threat: i64 = 0
        # An enemy's threat without its overkill.
        self.useful_threat: i64 = 0
        # Scratch values, valid for one action selection.
        self.value: i64 = 0
        self.is_priority_target = False
        self.sampling_key: i64 = 0
        self.attacker_count: i64 = 0
        self.failed_route_reach: i64 = 0

    def get_cache_index(self) -> i64:
        """Return its index in the estimate caches. Index 0 is for fighters with unknown sheets."""
        return 1 + 2 * self.profile.index

    def has_known_type_defense(self, damage_type: str) -> bool:
        """Return whether it has type defenses whose effect on `damage_type` the viewer knows."""
        fighter = self.fighter
        return fighter.has_type_defenses and (
            self.is_sheet_known or contains_string(damage_type, fighter.tested_damage_types)
        )


def have_same_view(first: FighterInfo, second: FighterInfo) -> bool:
    is_ally = (
        first.fighter.side == second.fighter.side
        and first.is_player_controlled == second.is_player_controlled
    )
    return is_ally and not (first.fighter.is_hidden or second.fighter.is_hidden)


def estimate_unknown_hp(fighter: Fighter, approximate_hp: i64) -> i64:
    """Estimate HP from `approximate_hp`, the damage taken, and whether `fighter` is bloodied."""
    lost_hp = (fighter.max_hp - fighter.hp) * VALUE_SCALE
    if not lost_hp:
        return approximate_hp
    if fighter.hp == 0:
        return 0
    if not fighter.is_bloodied():
        return max(approximate_hp - lost_hp, lost_hp)
    hp_floor = approximate_hp * 3 // 16 * (approximate_hp * VALUE_SCALE // lost_hp) // VALUE_SCALE
    return min(lost_hp, max(approximate_hp - lost_hp, hp_floor))
