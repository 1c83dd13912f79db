"""`TargetShortlist`: the members of a crowd that represent the rest as single targets."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec

from fracas.engine.fighter import STATUS_UP
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.fighter_info import ROLE_ALLY, ROLE_ENEMY, FighterInfo

# With fewer fighters than this, a shortlist costs more than it saves.
MIN_CROWD_SIZE: Final = 16


@final
class TargetShortlist:
    """Builds each list at most once for all the candidates of a selection without a grid."""

    def __init__(self, belief: BeliefState) -> None:
        self.belief: Final = belief
        self.enemies = vec[FighterInfo]()
        self.allies = vec[FighterInfo]()
        self.are_enemies_current = False
        self.are_allies_current = False

    def invalidate_lists(self) -> None:
        self.are_enemies_current = self.are_allies_current = False

    def get_enemies(self) -> vec[FighterInfo]:
        """Return the first of each run of enemies that any ability ranks equally."""
        if not self.are_enemies_current:
            belief, enemies = self.belief, vec[FighterInfo](capacity=MIN_CROWD_SIZE)
            for info in belief.fighter_infos:
                if info.role == ROLE_ENEMY and not (
                    len(enemies) > 0 and is_ranked_equally(belief, enemies[-1], info)
                ):
                    enemies = append(enemies, info)
            self.enemies, self.are_enemies_current = enemies, True
        return self.enemies

    def get_allies(self, actor: FighterInfo) -> vec[FighterInfo]:
        """Return `actor`, the allies at 0 HP, and two of each run of others with one sheet.

        Those are the one with the fewest HP, which gains most from protection, and the one with the
        fewest effects and then the most HP, which gains most from a lasting benefit.
        """
        if self.are_allies_current:
            return self.allies
        self.allies, self.are_allies_current = vec[FighterInfo](capacity=MIN_CROWD_SIZE), True
        weakest = strongest = actor
        for info in self.belief.fighter_infos:
            if info.role != ROLE_ALLY:
                continue
            if info is actor or info.fighter.hp == 0 or info.fighter.status != STATUS_UP:
                self.allies = append(self.allies, info)
            elif weakest is actor or info.profile is not weakest.profile:
                self.add_allies(actor, weakest, strongest)
                weakest = strongest = info
            else:
                weakest = info if info.effective_hp < weakest.effective_hp else weakest
                strongest = info if is_better_recipient(info, strongest) else strongest
        self.add_allies(actor, weakest, strongest)
        return self.allies

    def add_allies(self, actor: FighterInfo, weakest: FighterInfo, strongest: FighterInfo) -> None:
        if weakest is not actor:
            self.allies = append(self.allies, weakest)
        if strongest is not weakest:
            self.allies = append(self.allies, strongest)


def is_ranked_equally(belief: BeliefState, first: FighterInfo, second: FighterInfo) -> bool:
    has_same_attackers = first.attacker_count == second.attacker_count
    return has_same_attackers and belief.are_interchangeable(first, second)


def is_better_recipient(first: FighterInfo, second: FighterInfo) -> bool:
    extra_effect_count = len(first.fighter.effects) - len(second.fighter.effects)
    return extra_effect_count < 0 or (
        extra_effect_count == 0 and first.effective_hp > second.effective_hp
    )
