"""What a fighter's effects change: the rules' adjustments, its speed, and what it may use."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext, create_effect_context
from fracas.engine.effect import (
    CANNOT_MOVE,
    FORBIDS_ABILITIES,
    GRANTED_FLIGHT_ONLY,
    HALF_SPEED,
    IGNORES_SLOWING,
    Effect,
)
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Constant


def sum_extra_attacks(fighter: Fighter) -> i64:
    total: i64 = 0
    for active_effect in fighter.effects:
        if active_effect.effect.extra_attacks and active_effect.applies(fighter):
            total += active_effect.effect.extra_attacks
    return total


def sum_adjustments(fight: Fight, owner: Fighter, bit: i64, other: Fighter | None = None) -> i64:
    """Return the sum of the adjustments `bit` on `owner`. `other` is the opposing fighter."""
    if not fight.adjustment_mask & bit:
        return 0
    return combine_adjustments(fight, owner, bit, other, keeps_max=False)


def get_max_adjustment(fight: Fight, owner: Fighter, bit: i64) -> i64:
    """Return the greatest of the adjustments `bit` on `owner`, or 0."""
    if not fight.adjustment_mask & bit:
        return 0
    return combine_adjustments(fight, owner, bit, other=None, keeps_max=True)


def combine_adjustments(
    fight: Fight, owner: Fighter, bit: i64, other: Fighter | None, keeps_max: bool
) -> i64:
    total: i64 = 0
    for active_effect in owner.effects:
        effect, limited_to = active_effect.effect, active_effect.limited_to
        if not effect.adjustment_mask & bit or (limited_to is not None and limited_to is not other):
            continue
        if active_effect.applies(owner, other):
            for adjustment in effect.adjustments:
                if adjustment.bit != bit:
                    continue
                formula = adjustment.amount
                if isinstance(formula, Constant):
                    amount = formula.value
                else:
                    context = create_effect_context(fight, owner, active_effect.source, other)
                    amount = formula.evaluate(context)
                total = max(total, amount) if keeps_max else total + amount
    return total


def has_adjustment(owner: Fighter, bit: i64) -> bool:
    """Return whether an effect on `owner` has the adjustment `bit`, whatever its predicate."""
    return any(active_effect.effect.adjustment_mask & bit != 0 for active_effect in owner.effects)


def sum_ability_adjustments(fight: Fight, user: Fighter, ability: Ability, bit: i64) -> i64:
    """Return the sum of the adjustments `bit` on `user`, with `using` referring to `ability`."""
    if not (fight.adjustment_mask & bit and has_adjustment(user, bit)):
        return 0
    context = fight.context = AbilityContext(fight, user, ability)
    total = sum_adjustments(fight, user, bit)
    fight.context = context.outer
    return total


def find_forbidding_effect(fight: Fight, user: Fighter, ability: Ability) -> Effect | None:
    """Return an effect on `user` whose `forbidden_filter` matches `ability`, or None."""
    if not fight.adjustment_mask & FORBIDS_ABILITIES or ability.is_step:
        return None
    for active_effect in user.effects:
        forbidden_filter = active_effect.effect.forbidden_filter
        if (
            forbidden_filter is not None
            and active_effect.applies(user)
            and forbidden_filter.evaluate(AbilityContext(fight, user, ability))
        ):
            return active_effect.effect
    return None


def get_effective_speed(fighter: Fighter, speed: i64) -> i64:
    """Return the base `speed` as modified by the effects on `fighter`."""
    if fighter.flags & CANNOT_MOVE or speed == 0:
        return 0
    if fighter.flags & GRANTED_FLIGHT_ONLY:
        for active_effect in fighter.effects:
            if active_effect.effect.fly_speed > 0:
                speed = min(speed, active_effect.effect.fly_speed)
    multiplier: i64 = 1
    for active_effect in fighter.effects:
        effect = active_effect.effect
        if (effect.speed or effect.speed_multiplier > 1) and active_effect.applies(fighter):
            is_ignored = fighter.flags & IGNORES_SLOWING and active_effect.spell_name != ""
            speed += max(0, effect.speed) if is_ignored else effect.speed
            multiplier = max(multiplier, effect.speed_multiplier)
    speed *= multiplier
    is_halved = fighter.flags & (HALF_SPEED | IGNORES_SLOWING) == HALF_SPEED
    return max(0, speed // 2 if is_halved else speed)
