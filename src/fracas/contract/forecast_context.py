"""Puts a fight in the state in which an ability resolves, without events, for a forecast."""

from collections.abc import Iterator
from contextlib import contextmanager

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.limits import compute_mana_cost
from fracas.engine.pools import DeclaredPool, PoolCost


@contextmanager
def assume_least_payment(context: AbilityContext, ability: Ability) -> Iterator[None]:
    """Within the block, the user has paid the mana and the least pool costs of `ability`."""
    fight, user = context.fight, context.user
    user_state = user.mana, user.pool_counts, user.pool_faces
    payment = context.spent_count, context.spent_total
    was_logging, fight.watched = fight.watched, False
    try:
        user.mana = max(0, user.mana - compute_mana_cost(fight, user, ability))
        for cost in ability.costs:
            count = total = max(0, min(cost.compute_payable_range(context)))
            if count and isinstance(cost, PoolCost) and isinstance(cost.pool, DeclaredPool):
                total = cost.pool.withdraw(fight, user, count, cost.takes_highest)
            if cost is ability.costs[0]:
                context.spent_count, context.spent_total = count, total
        yield
    finally:
        fight.watched = was_logging
        user.mana, user.pool_counts, user.pool_faces = user_state
        context.spent_count, context.spent_total = payment


@contextmanager
def assume_context(context: AbilityContext, ability: Ability) -> Iterator[None]:
    """Within the block, `context` is the current one, and `ability` is paid for."""
    fight = context.fight
    outer_context, fight.context = fight.context, context
    try:
        with assume_least_payment(context, ability):
            yield
    finally:
        fight.context = outer_context


@contextmanager
def assume_ability_use(
    fight: Fight, user: Fighter, ability: Ability, target: Fighter
) -> Iterator[AbilityContext]:
    """Within the block, the fight is as `using.resolve_ability` has it when the dice are rolled."""
    context = AbilityContext(fight, user, ability)
    context.target = target
    user_effects, target_effects, had_effects = user.effects, target.effects, fight.has_effects
    with assume_context(context, ability):
        try:
            user.effects += ability.temporary_effects
            fight.has_effects = True
            target.effects += tuple(
                effect
                for predicate, effect in ability.save_modifiers
                if predicate.evaluate(context)
            )
            yield context
        finally:
            user.effects, target.effects = user_effects, target_effects
            fight.has_effects = had_effects
