"""Which targets a candidate action may have, and its value on each."""

from __future__ import annotations

from librt.vecs import vec
from mypy_extensions import i64

from fracas.engine.ability import TARGET_ALLY, TARGET_ENEMY
from fracas.engine.reach import find_reach_violation
from fracas.engine.sort_keys import (
    MAX_SORT_KEY,
    build_sort_key,
    extract_fighter_id,
    insert_sort_key,
    shellsort_keys,
)
from fracas.engine.violations import find_eligibility_violation
from fracas.tactics.ability_evaluation import AbilityEvaluator
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimates import PROBABILITY_SCALE, OutcomeEstimate
from fracas.tactics.evaluation import (
    get_current_estimate,
)
from fracas.tactics.fighter_info import ROLE_ABSENT, ROLE_ALLY, ROLE_ENEMY, FighterInfo
from fracas.tactics.target_priority import TargetRanker
from fracas.tactics.valuation import evaluate_damage_dealt


def is_intended_target(candidate: CandidateAction, target: FighterInfo) -> bool:
    ability = candidate.ability
    target_type = ability.target_type
    if target_type == TARGET_ENEMY or (target_type != TARGET_ALLY and ability.is_harmful):
        return target.role == ROLE_ENEMY
    return target.role == ROLE_ALLY


def is_eligible_target(
    belief: BeliefState, actor: FighterInfo, candidate: CandidateAction, target: FighterInfo
) -> bool:
    fight, ability = belief.fight, candidate.ability
    if ability.damage is None and not belief.policy.should_consider_target(
        actor.fighter, ability, target, belief
    ):
        return False
    return find_eligibility_violation(fight, actor.fighter, ability, target.fighter) is None


def evaluate_target(
    evaluator: AbilityEvaluator,
    actor: FighterInfo,
    candidate: CandidateAction,
    target: FighterInfo,
    estimate: OutcomeEstimate,
) -> i64:
    """Return the value of `candidate` on `target`, adjusted for the `goes_for` of `actor`."""
    value = evaluator.evaluate_on_target(actor, candidate, target, estimate)
    if not actor.fighter.goes_for or target.role != ROLE_ENEMY:
        return value
    if target.is_priority_target:
        min_value = evaluate_damage_dealt(evaluator.belief, actor.profile.damage_per_use) // 2
        return max(value, min_value) if candidate.ability.damage is not None or value > 0 else value
    return min(value, 1 + value // 1000)


def assign_target_values(
    evaluator: AbilityEvaluator,
    actor: FighterInfo,
    candidate: CandidateAction,
    includes_bystanders: bool,
) -> i64:
    """Set every `FighterInfo.value` for `candidate`, and return its chance of success."""
    belief, user, ability = evaluator.belief, actor.fighter, candidate.ability
    checks_reach = belief.fight.uses_grid and not includes_bystanders
    chance: i64 = PROBABILITY_SCALE
    previous: FighterInfo | None = None
    for target in belief.fighter_infos:
        target.value = 0
        if target.role == ROLE_ABSENT or not (
            includes_bystanders or is_intended_target(candidate, target)
        ):
            continue
        if previous is not None and belief.are_interchangeable(previous, target):
            target.value = previous.value
            continue
        previous = target
        estimate = get_current_estimate(belief, actor, candidate, target)
        value = evaluator.evaluate_on_target(actor, candidate, target, estimate)
        if value <= 0 or is_eligible_target(belief, actor, candidate, target):
            is_in_reach = not checks_reach or not find_reach_violation(
                belief.fight, user, ability, target.fighter
            )
            target.value, chance = value if is_in_reach else i64(0), estimate.chance
    return chance


def compute_max_target_count(candidate: CandidateAction, eligible_count: i64) -> i64:
    """Return how many targets `candidate` takes. Without a grid, an area hits 2/3 of 3 or more."""
    if candidate.ability.is_area and candidate.ability.is_harmful:
        return min(candidate.target_count, max(2, (2 * eligible_count + 2) // 3))
    return candidate.target_count


def select_top_targets(
    ranker: TargetRanker, actor: FighterInfo, candidate: CandidateAction
) -> list[FighterInfo]:
    """Return the highest-ranked targets."""
    infos = ranker.belief.fighter_infos
    eligible_count: i64 = 0
    for target in infos:
        eligible_count += i64(target.value > 0)
    max_count = compute_max_target_count(candidate, eligible_count)
    if eligible_count <= max_count:
        return [target for target in infos if target.value > 0]
    sort_keys = vec[i64]([MAX_SORT_KEY] * max_count)
    for target in infos:
        if target.value > 0:
            rank = ranker.compute_rank(actor, candidate, target, target.value)
            insert_sort_key(sort_keys, build_sort_key(target.fighter, rank))
    for index in range(max_count):
        sort_keys[index] = extract_fighter_id(sort_keys[index])
    shellsort_keys(sort_keys, 0, max_count)
    return [infos[fighter_id] for fighter_id in sort_keys]
