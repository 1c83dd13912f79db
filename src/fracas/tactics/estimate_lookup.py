"""Cached estimates of outcomes and effects, selected by what the viewer knows of the sheets."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine.fighter import Fighter
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.candidate_actions import CandidateAction, EffectProfile
from fracas.tactics.estimates import MAX_ESTIMATE, EffectImpact, OutcomeEstimate
from fracas.tactics.fighter_info import ROLE_ALLY, FighterInfo

MAX_ADVANTAGE: Final = 3
ADVANTAGE_LEVEL_COUNT: Final = 2 * MAX_ADVANTAGE + 1


def get_outcome_estimate(
    belief: BeliefState,
    user: FighterInfo,
    candidate: CandidateAction,
    target: FighterInfo,
    net_advantage: i64,
) -> OutcomeEstimate:
    fighter = target.fighter
    uses_type_defenses = target.has_known_type_defense(candidate.ability.damage_type)
    slot: i64 = 0
    if uses_type_defenses:
        slot = target.get_cache_index() + 1
    elif belief.are_defenses_known(target):
        slot = target.get_cache_index()
    return get_cached_estimate(
        belief, user, candidate, fighter if slot else None, slot, net_advantage, uses_type_defenses
    )


def get_cached_estimate(
    belief: BeliefState,
    user: FighterInfo,
    candidate: CandidateAction,
    known_target: Fighter | None,
    slot: i64,
    net_advantage: i64,
    uses_type_defenses: bool,
) -> OutcomeEstimate:
    net_advantage = max(-MAX_ADVANTAGE, min(MAX_ADVANTAGE, net_advantage))
    index = slot * ADVANTAGE_LEVEL_COUNT + net_advantage + MAX_ADVANTAGE
    while index >= len(candidate.estimate_cache):
        candidate.estimate_cache.append(None)
    estimate = candidate.estimate_cache[index]
    if estimate is None:
        record_work(2_000)
        estimate = belief.estimator.estimate_outcome(
            user.fighter, candidate.ability, known_target, net_advantage, uses_type_defenses
        )
        candidate.estimate_cache[index] = estimate
    return estimate


def get_effect_impact(
    belief: BeliefState, effect_profile: EffectProfile, owner: FighterInfo
) -> EffectImpact:
    """Estimate an effect on an ally against `primary_enemy`, and on an enemy against a hero."""
    is_known = owner.is_sheet_known or owner.fighter.last_turn_start_round > 0
    slot = owner.get_cache_index() if is_known else i64(0)
    enemy = belief.primary_enemy if owner.role == ROLE_ALLY else None
    opponent: Fighter | None = None
    opponent_hp: i64 = MAX_ESTIMATE
    if enemy is not None:
        opponent = enemy.fighter if belief.are_defenses_known(enemy) else None
        opponent_hp = enemy.profile.approximate_hp
        slot += (enemy.get_cache_index() + (0 if opponent is None else 1)) << 20
    impact = effect_profile.latest_impact
    if impact is not None and slot == effect_profile.latest_slot:
        return impact
    impact = effect_profile.impact_cache.get(slot)
    if impact is None:
        known_owner = owner.fighter if is_known else None
        record_work(2_000)
        impact = belief.estimator.estimate_effect_impact(
            known_owner, effect_profile.effect, opponent, opponent_hp
        )
        effect_profile.impact_cache[slot] = impact
    effect_profile.latest_slot, effect_profile.latest_impact = slot, impact
    return impact


def get_unknown_target_estimate(
    belief: BeliefState, user: FighterInfo, candidate: CandidateAction
) -> OutcomeEstimate:
    return get_cached_estimate(
        belief,
        user,
        candidate,
        known_target=None,
        slot=0,
        net_advantage=0,
        uses_type_defenses=False,
    )
