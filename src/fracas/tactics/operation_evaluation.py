"""The value of each kind of operation on one target. An unknown kind gets a modest default."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.ability import ABOUT_TO_BE_HIT, TARGET_ALLY, TARGET_ANY, Ability
from fracas.engine.adjustments import find_forbidding_effect, sum_adjustments
from fracas.engine.companions import CommandOperation, DismissOperation, list_commandable_summons
from fracas.engine.context import AbilityContext
from fracas.engine.creature_operations import (
    ANY_HARM,
    CureOperation,
    HealOperation,
    PushOperation,
    SummonOperation,
    TemporaryHitPointOperation,
)
from fracas.engine.effect import MAXIMUM_HEALING
from fracas.engine.event_operations import EventOperation
from fracas.engine.fighter import STATUS_UP
from fracas.engine.movement_operations import MoveOperation, SwapOperation
from fracas.engine.occupancy import compute_distance
from fracas.engine.pool_operations import MaximizeDiceOperation, PoolChangeOperation
from fracas.engine.recasting import RecastOperation
from fracas.engine.steps import ChooseStepOperation, GrantUseOperation, RunStepsOperation
from fracas.engine.violations import find_target_violation
from fracas.engine.zones import ZoneOperation
from fracas.tactics.bonus_damage import estimate_variable_term
from fracas.tactics.candidate_actions import CandidateAction, OperationProfile
from fracas.tactics.estimate_lookup import get_unknown_target_estimate
from fracas.tactics.estimates import VALUE_SCALE, clamp_estimate
from fracas.tactics.evaluation import (
    estimate_effect_duration,
    evaluate_default_benefit,
    evaluate_effect,
    evaluate_free_move,
    evaluate_healing,
    evaluate_hp_change,
    evaluate_push,
    evaluate_summon,
    evaluate_summons,
    evaluate_temp_hp,
)
from fracas.tactics.event_evaluation import EventEvaluator
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo
from fracas.tactics.pool_evaluation import evaluate_pool_operation
from fracas.tactics.valuation import evaluate_damage_avoided, evaluate_damage_dealt

if TYPE_CHECKING:
    from fracas.tactics.ability_evaluation import AbilityEvaluator

# The rounds for which a creature is assumed to stay in a zone, in hundredths.
MAX_ZONE_ROUNDS: Final = 200
MAX_GRID_ZONE_ROUNDS: Final = 125


def evaluate_operation(
    evaluator: AbilityEvaluator,
    context: AbilityContext,
    user: FighterInfo,
    candidate: CandidateAction,
    profile: OperationProfile,
    target: FighterInfo,
) -> i64:
    belief, operation = evaluator.belief, profile.operation
    if isinstance(operation, RunStepsOperation):
        return evaluator.evaluate_steps(context, user, profile, target)
    if isinstance(operation, HealOperation):
        healing = profile.mean_amount + estimate_variable_term(context, operation.dice)
        if sum_adjustments(belief.fight, user.fighter, MAXIMUM_HEALING, target.fighter) > 0:
            healing = healing * 3 // 2
        return evaluate_healing(belief, target, healing, candidate.preference_rank > 0)
    if isinstance(operation, TemporaryHitPointOperation):
        temp_hp = profile.mean_amount + estimate_variable_term(context, operation.dice)
        return evaluate_temp_hp(
            belief, target, temp_hp, evaluator.event_kind & ABOUT_TO_BE_HIT != 0
        )
    if isinstance(operation, CureOperation):
        return evaluate_cure(evaluator, operation, target)
    if isinstance(operation, PoolChangeOperation):
        return evaluate_pool_operation(evaluator, context, operation, target)
    if isinstance(operation, GrantUseOperation):
        return evaluate_grant(evaluator, context, operation, target)
    if isinstance(operation, ChooseStepOperation):
        return evaluate_choice(evaluator, context, user, profile, operation, target)
    if isinstance(operation, EventOperation):
        if context.event is None:
            return 0
        event_evaluator = EventEvaluator(belief, context.event, evaluator.event_kind)
        return event_evaluator.evaluate_operation(context, operation, target.fighter)
    if isinstance(operation, SummonOperation):
        return evaluate_summons(belief, context, operation.summons)
    if isinstance(operation, CommandOperation):
        damage: i64 = 0
        for summon in list_commandable_summons(user.fighter):
            damage += belief.get_fighter_info(summon).profile.damage_per_use
        return evaluate_hp_change(belief, target, -clamp_estimate(damage))
    if isinstance(operation, DismissOperation):
        value = evaluate_summon(belief, target.fighter) if target.fighter.summoner else i64(0)
        return value if target.role == ROLE_ENEMY else -value
    if isinstance(operation, ZoneOperation):
        return evaluate_zone(evaluator, context, user, profile, operation, target)
    if isinstance(operation, MaximizeDiceOperation):
        return evaluate_maximized_dice(evaluator, context, operation, target)
    if isinstance(operation, RecastOperation):
        cause = context.get_cause() if context.event else candidate.ability.get_root()
        return evaluate_recast(evaluator, user, cause)
    if isinstance(operation, PushOperation):
        distance = profile.mean_amount + estimate_variable_term(context, operation.distance)
        is_pushed_enemy = target.role == ROLE_ENEMY and not operation.is_pull
        return evaluate_push(belief, target, distance // VALUE_SCALE) if is_pushed_enemy else i64(0)
    if isinstance(operation, MoveOperation):
        evaluator.has_moved = True
        return evaluate_free_move(belief, target, max(0, operation.distance.evaluate(context)))
    if isinstance(operation, SwapOperation):
        mover = user.fighter
        square_count = compute_distance(mover, mover.x, mover.y, target.fighter)
        distance = square_count * belief.fight.movement_rules.square_size
        # The new square is as likely as not to be a better one.
        return evaluate_free_move(belief, user, distance) // 2
    return belief.policy.evaluate_game_operation(context, operation, target, belief)


def evaluate_choice(
    evaluator: AbilityEvaluator,
    context: AbilityContext,
    user: FighterInfo,
    profile: OperationProfile,
    operation: ChooseStepOperation,
    target: FighterInfo,
) -> i64:
    checkpoint = evaluator.state.top
    total: i64 = 0
    best_value: i64 = 0
    for step in profile.steps:
        value = evaluator.evaluate_step(context, user, step, target)
        evaluator.state.revert_to(checkpoint)
        total, best_value = total + value, max(best_value, value)
    return total // max(1, len(profile.steps)) if operation.is_random else best_value


def evaluate_zone(
    evaluator: AbilityEvaluator,
    context: AbilityContext,
    user: FighterInfo,
    profile: OperationProfile,
    operation: ZoneOperation,
    target: FighterInfo,
) -> i64:
    belief = evaluator.belief
    is_ally, affected_type = target.role != ROLE_ENEMY, operation.affected_type
    if affected_type != TARGET_ANY and is_ally != (affected_type == TARGET_ALLY):
        return 0
    max_rounds: i64 = MAX_GRID_ZONE_ROUNDS if belief.fight.uses_grid else MAX_ZONE_ROUNDS
    effect_profile = belief.get_effect_profile(operation.effect)
    rounds = min(max_rounds, estimate_effect_duration(belief, effect_profile, target))
    value = evaluator.evaluate_steps(context, user, profile, target)
    if operation.entry_operation is not None:
        # Entering usually repeats the steps of the turn, and happens less often.
        value //= 2
    if operation.is_difficult and target.role == ROLE_ENEMY:
        value += evaluate_push(belief, target, target.fighter.speed // 2)
    return value // VALUE_SCALE * rounds


def evaluate_maximized_dice(
    evaluator: AbilityEvaluator,
    context: AbilityContext,
    operation: MaximizeDiceOperation,
    owner: FighterInfo,
) -> i64:
    """Each point that the dice gain counts as a point of damage."""
    faces = operation.pool.get_faces(owner.fighter)
    gain: i64 = 0
    for definition in owner.fighter.pool_definitions:
        if definition.name == operation.pool.name:
            for index in range(min(len(faces), operation.count.evaluate(context))):
                gain += definition.die_sides - faces[index]
    return evaluate_damage_dealt(evaluator.belief, gain * VALUE_SCALE)


def evaluate_recast(evaluator: AbilityEvaluator, user: FighterInfo, spell: Ability | None) -> i64:
    belief = evaluator.belief
    damage: i64 = 0
    if spell is not None and spell.damage is not None:
        damage = get_unknown_target_estimate(belief, user, belief.get_candidate(user, spell)).damage
    return max(evaluate_damage_dealt(belief, damage), evaluate_default_benefit(belief))


def evaluate_cure(evaluator: AbilityEvaluator, operation: CureOperation, owner: FighterInfo) -> i64:
    belief = evaluator.belief
    value: i64 = 0
    best_choice_value: i64 = 0
    for active_effect in owner.fighter.effects:
        effect = active_effect.effect
        if effect.is_passive or not active_effect.is_in_force:
            continue
        if effect.name in operation.names or effect.group in operation.names:
            value -= evaluate_effect(belief, belief.get_effect_profile(effect), owner)
            evaluator.state.remove_effect(owner.fighter, active_effect)
        elif ANY_HARM in operation.names:
            gain = -evaluate_effect(belief, belief.get_effect_profile(effect), owner)
            best_choice_value = max(best_choice_value, gain)
    return value + best_choice_value


def evaluate_grant(
    evaluator: AbilityEvaluator,
    context: AbilityContext,
    operation: GrantUseOperation,
    grantee: FighterInfo,
) -> i64:
    """Return the value of the best ability that `grantee` could use."""
    belief, fighter = evaluator.belief, grantee.fighter
    if not fighter.can_act():
        return 0
    if grantee.role == ROLE_ENEMY:
        victim = context.find_creature(operation.victim_role) if operation.victim_role else None
        damage = grantee.threat // 2
        if operation.is_compelled:
            return evaluate_damage_dealt(belief, damage)
        if victim is None:
            return -evaluate_damage_avoided(belief, damage)
        return evaluate_hp_change(belief, belief.get_fighter_info(victim), -damage)
    best_value: i64 = 0
    for candidate in belief.list_grantable_candidates(grantee, operation):
        value = evaluate_granted_use(evaluator, context, grantee, candidate)
        best_value = max(best_value, value)
    ability_filter = operation.ability_filter
    if fighter.effects and ability_filter is not None:
        for candidate in belief.list_granted_candidates(grantee):
            if ability_filter.evaluate(AbilityContext(belief.fight, fighter, candidate.ability)):
                value = evaluate_granted_use(evaluator, context, grantee, candidate)
                best_value = max(best_value, value)
    return best_value


def evaluate_granted_use(
    evaluator: AbilityEvaluator,
    context: AbilityContext | None,
    user: FighterInfo,
    candidate: CandidateAction,
) -> i64:
    belief, ability = evaluator.belief, candidate.ability
    if ability.action_id:
        event = None if context is None else context.event
        return belief.policy.evaluate_granted_action(user, ability, event, belief)
    if find_forbidding_effect(belief.fight, user.fighter, ability) is not None:
        return 0
    enemy = belief.primary_enemy
    if ability.is_harmful and belief.fight.uses_grid and not evaluator.has_moved:
        enemy = None
        for target in belief.fighter_infos:
            is_enemy = target.role == ROLE_ENEMY and target.fighter.status == STATUS_UP
            if is_enemy and not find_target_violation(
                belief.fight, user.fighter, ability, target.fighter
            ):
                enemy = target
                break
    return evaluator.evaluate_free_use(user, candidate, enemy)
