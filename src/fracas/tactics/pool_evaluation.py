"""The price of spending from a pool, and the value of a change to one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.ability import POOL_GAINED, Cost
from fracas.engine.companions import SummonPool
from fracas.engine.context import AbilityContext
from fracas.engine.pool_definition import (
    NO_POOL,
    REFILL_FIGHT,
    REFILL_SHORT_REST,
    find_pool_index,
)
from fracas.engine.pool_operations import ASSIGN, LOSE, PoolChangeOperation
from fracas.engine.pools import (
    DeclaredPool,
    HitPointPool,
    ManaPool,
    Pool,
    PoolCost,
    TemporaryHitPointPool,
)
from fracas.engine.trigger_event import TriggerEvent
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimates import PROBABILITY_SCALE, VALUE_SCALE, clamp_estimate
from fracas.tactics.evaluation import (
    clamp_value,
    compute_unit_price,
    evaluate_hp_change,
    evaluate_summon,
)
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo
from fracas.tactics.lookahead import evaluate_command, evaluate_damage_bonus, evaluate_dependents
from fracas.tactics.valuation import evaluate_damage_avoided

if TYPE_CHECKING:
    from fracas.tactics.ability_evaluation import AbilityEvaluator

# The rounds for which a change to a pool is assumed to last, in hundredths.
MAX_GAIN_ROUNDS: Final = 250
MAX_PAYMENT_ROUNDS: Final = 125
MAX_EVALUATED_POINT_COUNT: Final = 1000


def assume_payment(context: AbilityContext, cost: Cost, count: i64) -> None:
    """Set what formulas read as `spent` and `spent total`."""
    context.spent_count = context.spent_total = count
    if isinstance(cost, PoolCost) and isinstance(cost.pool, DeclaredPool):
        faces = cost.pool.get_faces(context.user)
        if faces:
            total: i64 = 0
            for index in range(min(count, len(faces))):
                total += faces[len(faces) - 1 - index if cost.takes_highest else index]
            context.spent_total = total


def compute_pool_price(
    evaluator: AbilityEvaluator, user: FighterInfo, buyer: CandidateAction, cost: Cost, count: i64
) -> i64:
    """Return what `user` gives up by paying `count` of the pool of `cost` for `buyer`."""
    if count <= 0 or not isinstance(cost, PoolCost) or buyer.preference_rank:
        return 0
    belief, pool, fighter = evaluator.belief, cost.pool, user.fighter
    count = min(count, MAX_EVALUATED_POINT_COUNT)
    if not isinstance(pool, DeclaredPool):
        return -evaluate_built_in_change(evaluator, user, pool, -count, is_payment=True)
    index, enemy = find_pool_index(fighter, pool.name), belief.primary_enemy
    if index == NO_POOL:
        return 0
    price = compute_reserve_value(evaluator, user, index, count)
    if enemy is None or evaluator.is_lookahead_disabled:
        return price
    remaining_count = max(0, fighter.pool_counts[index] - count)
    rounds = belief.remaining_rounds
    # Commands compete with each other directly, when an action is selected.
    if buyer.ability.when and remaining_count * VALUE_SCALE < rounds:
        price = max(price, evaluate_other_purchases(evaluator, user, pool, enemy) // 2)
    if pool.name in user.profile.damage_bonus_dependencies:
        checkpoint = evaluator.state.top
        loss = evaluate_damage_bonus(evaluator, user, enemy, None)
        evaluator.state.set_pool_count(fighter, index, remaining_count)
        loss -= evaluate_damage_bonus(evaluator, user, enemy, None)
        evaluator.state.revert_to(checkpoint)
        price += loss // VALUE_SCALE * min(rounds, MAX_PAYMENT_ROUNDS)
    return price


def evaluate_other_purchases(
    evaluator: AbilityEvaluator, user: FighterInfo, pool: Pool, enemy: FighterInfo
) -> i64:
    """Return the gain of the best command that spends from `pool`."""
    best_value: i64 = 0
    dependents = user.profile.dependents.get(pool.name)
    if dependents is not None:
        evaluator.is_lookahead_disabled = True
        for candidate in dependents:
            if candidate.ability.costs and not candidate.ability.when:
                best_value = max(best_value, evaluate_command(evaluator, user, candidate, enemy))
        evaluator.is_lookahead_disabled = False
    return best_value


def compute_reserve_value(
    evaluator: AbilityEvaluator, owner: FighterInfo, index: i64, count: i64
) -> i64:
    """Return the value of keeping `count` points for later, which grows with the refill period."""
    definition = owner.fighter.pool_definitions[index]
    period, points_per_use = definition.refill_period, owner.profile.pool_points_per_use[index]
    if period < REFILL_FIGHT or not points_per_use:
        return 0
    remaining_count = max(0, owner.fighter.pool_counts[index] - count)
    fraction = remaining_count * PROBABILITY_SCALE // max(1, definition.max_count)
    price = compute_unit_price(evaluator.belief, owner, period == REFILL_FIGHT, fraction)
    percent: i64 = 50 if period == REFILL_FIGHT else 75 if period == REFILL_SHORT_REST else 100
    return clamp_value(price // 100 * percent // points_per_use * count)


def evaluate_built_in_change(
    evaluator: AbilityEvaluator, owner: FighterInfo, pool: Pool, change: i64, is_payment: bool
) -> i64:
    """Return the value of `change` to a pool that the engine or the game defines."""
    belief = evaluator.belief
    if isinstance(pool, HitPointPool):
        return evaluate_hp_change(belief, owner, clamp_estimate(change * VALUE_SCALE))
    value: i64 = 0
    if isinstance(pool, TemporaryHitPointPool):
        value = evaluate_damage_avoided(belief, clamp_estimate(change * belief.weights.temp_hp))
    elif isinstance(pool, ManaPool):
        price = compute_unit_price(belief, owner, False, PROBABILITY_SCALE)
        value = price * change if owner.profile.is_caster or owner.fighter.max_mana else i64(0)
    elif isinstance(pool, SummonPool):
        summons = owner.fighter.list_summons()
        if summons and change < 0:
            value = evaluate_summon(belief, summons[-1]) * max(change, -len(summons))
    else:
        value = belief.policy.evaluate_pool_change(owner, pool, change, is_payment, belief)
    return clamp_value(-value if owner.role == ROLE_ENEMY else value)


def evaluate_pool_operation(
    evaluator: AbilityEvaluator,
    context: AbilityContext,
    operation: PoolChangeOperation,
    owner: FighterInfo,
) -> i64:
    pool, fighter = operation.pool, owner.fighter
    count, change = pool.get_count(fighter), max(0, operation.amount.evaluate(context))
    if operation.mode == LOSE:
        change = -min(change, count)
    elif operation.mode == ASSIGN:
        change -= count
    is_declared = isinstance(pool, DeclaredPool)
    if change > 0 and (is_declared or not operation.exceeds_max):
        change = max(0, min(change, pool.get_max_count(fighter) - count))
    change = max(-MAX_EVALUATED_POINT_COUNT, min(MAX_EVALUATED_POINT_COUNT, change))
    if not change:
        return 0
    if not is_declared:
        return evaluate_built_in_change(evaluator, owner, pool, change, is_payment=False)
    if owner.role == ROLE_ENEMY:
        return 0
    return evaluate_declared_change(evaluator, owner, pool.name, change)


def evaluate_declared_change(
    evaluator: AbilityEvaluator, owner: FighterInfo, name: str, change: i64
) -> i64:
    """Points are worth keeping, and also what they add to attacks, enable, or trigger."""
    belief, fighter = evaluator.belief, owner.fighter
    index, enemy = find_pool_index(fighter, name), belief.primary_enemy
    new_count = fighter.pool_counts[index] + change
    value = compute_reserve_value(evaluator, owner, index, abs(change))
    value = value if change > 0 else -value
    if enemy is None or evaluator.is_lookahead_disabled:
        evaluator.state.set_pool_count(fighter, index, new_count)
        return value
    gain = -evaluate_dependents(evaluator, owner, name, enemy)
    evaluator.state.set_pool_count(fighter, index, new_count)
    gain += evaluate_dependents(evaluator, owner, name, enemy)
    rounds = min(MAX_GAIN_ROUNDS, belief.remaining_rounds)
    if (
        owner.profile.pool_points_per_use[index]
        and name not in owner.profile.damage_bonus_dependencies
    ):
        rounds = min(rounds, abs(change) * VALUE_SCALE)
    value += gain // VALUE_SCALE * rounds
    if change > 0 and fighter.trigger_mask & POOL_GAINED:
        event = TriggerEvent(fighter, None, None, change)
        event.topics = (name,)
        for trigger in owner.profile.triggers:
            if trigger.ability.own_events & POOL_GAINED:
                value += evaluator.evaluate_trigger(owner, trigger, event, POOL_GAINED)
    return clamp_value(value)
