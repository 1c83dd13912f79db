"""`ScoreMemory`: bounds on candidates' scores, from the earlier selections of one turn.

A hero has dozens of candidates, and one action seldom changes their order. A candidate is skipped
while its last score, with a margin, is below the best one.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.fighter import Fighter
from fracas.tactics.belief_state import STRENGTH_SCALE, BeliefState
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimates import VALUE_SCALE
from fracas.tactics.fighter_info import ROLE_ABSENT, FighterInfo

RATIO_SCALE: Final = 64
# Caps on the ratio and its unit, so that their product cannot overflow.
MAX_RATIO: Final = 1 << 20
MAX_UNIT: Final = 1 << 41
# A skipped candidate's ratio is assumed to have grown to at most this percentage.
MAX_GROWTH_PERCENT: Final = 115
KEY_MASK: Final = (1 << 40) - 1
NO_KEY: Final = -1


def extend_key(key: i64, value: i64) -> i64:
    return (key * 1_000_003 + (value & KEY_MASK)) & KEY_MASK


@final
class ScoreMemory:
    """A score bounds the later ones of its turn for as long as the candidate's key is unchanged."""

    def __init__(self, belief: BeliefState) -> None:
        self.belief: Final = belief
        self.turn_count: i64 = 0
        # What a score depends on: for a candidate with none of the others, with damage, and with
        # `reads_state`. The last is computed on demand.
        self.support_key: i64 = 0
        self.damage_key: i64 = 0
        self.state_key: i64 = 0
        self.pool_counts: tuple[int, ...] = ()
        # The value of one HP on each side. Scores are kept as multiples of it, since it grows.
        self.unit: i64 = 1

    def update_keys(self, actor: FighterInfo, turn_count: i64) -> None:
        """Prepare for a selection by `actor`, which must be the belief's viewer."""
        belief, fighter = self.belief, actor.fighter
        self.turn_count = turn_count
        key = extend_key(fighter.x * 1024 + fighter.y, fighter.height)
        key = extend_key(key, i64(belief.fight.rules.has_pending_ability(fighter)))
        self.support_key = key
        self.damage_key = extend_key(key, compute_effect_key(fighter))
        self.state_key, self.pool_counts = NO_KEY, fighter.pool_counts
        ally_hp_value = STRENGTH_SCALE // belief.ally_hp * belief.ally_hp_weight // 100
        self.unit = min(MAX_UNIT, 1 + VALUE_SCALE * (belief.value_per_hp + ally_hp_value))

    def get_key(self, candidate: CandidateAction) -> i64:
        if candidate.reads_state:
            if self.state_key == NO_KEY:
                self.state_key = self.compute_state_key()
            return self.state_key
        return self.support_key if candidate.ability.damage is None else self.damage_key

    def compute_state_key(self) -> i64:
        state_key = self.damage_key
        for info in self.belief.fighter_infos:
            other = info.fighter
            if info.role != ROLE_ABSENT and other.effects is not other.passive_effects:
                state_key += compute_effect_key(other)
        for count in self.pool_counts:
            state_key = extend_key(state_key, count)
        return state_key

    def record_score(self, candidate: CandidateAction, score: i64) -> None:
        candidate.score_turn, candidate.score_key = self.turn_count, self.get_key(candidate)
        candidate.score_ratio = min(MAX_RATIO, score * RATIO_SCALE // self.unit + i64(score > 0))

    def can_beat_score(self, candidate: CandidateAction, best_score: i64) -> bool:
        if candidate.score_turn != self.turn_count or candidate.preference_rank:
            return True
        if candidate.score_key != self.get_key(candidate) or candidate.score_ratio == MAX_RATIO:
            return True
        bound = candidate.score_ratio * self.unit // RATIO_SCALE
        return bound * MAX_GROWTH_PERCENT >= best_score * 100


def compute_effect_key(fighter: Fighter) -> i64:
    """Return a number that changes with the visible effects on `fighter`."""
    key: i64 = 0
    for active_effect in fighter.effects:
        effect = active_effect.effect
        if not (effect.is_passive or effect.is_hidden):
            key += (fighter.id + 1) * 1009 + len(effect.name)
    return key
