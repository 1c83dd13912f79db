"""Whether an ability may be used now, and on whom. A violation is a message for the user."""

from __future__ import annotations

from fracas.engine.ability import Ability
from fracas.engine.adjustments import find_forbidding_effect, sum_adjustments
from fracas.engine.context import get_context
from fracas.engine.effect import CANNOT_BE_TARGETED, CHARMED, SILENCED, UNTARGETABLE
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, STATUS_OUT, Fighter
from fracas.engine.limits import find_limit_violation
from fracas.engine.reach import OBSTRUCTED_MESSAGE, find_reach_violation


def find_use_violation(fight: Fight, user: Fighter, ability: Ability) -> str | None:
    """Return a message for the rule that prevents `user` from using `ability` now, or None."""
    if not user.can_act():
        return "it cannot act" if user.is_in_fight() else "it is out of the fight"
    if ability.is_spell and user.flags & SILENCED:
        return "casting a spell needs speech"
    if fight.adjustment_mask:
        effect = find_forbidding_effect(fight, user, ability)
        if effect is not None:
            return f"{effect.name} forbids it"
    return find_limit_violation(fight, user, ability) or fight.rules.objection(user, ability)


def find_target_violation(
    fight: Fight, user: Fighter, ability: Ability, target: Fighter
) -> str | None:
    """Return a message for the rule that prevents targeting `target`, range included, or None."""
    violation = find_eligibility_violation(fight, user, ability, target)
    if violation is not None or not fight.uses_grid or ability.ignores_distance:
        return violation
    violation = find_reach_violation(fight, user, ability, target)
    return None if ability.ignores_obstacles and violation == OBSTRUCTED_MESSAGE else violation


def find_eligibility_violation(
    fight: Fight, user: Fighter, ability: Ability, target: Fighter
) -> str | None:
    """Return a message for the rule that prevents targeting `target` at any range, or None."""
    if target.status >= STATUS_DEAD or (target.status == STATUS_OUT and ability.is_harmful):
        return "the target is out of the fight"
    if fight.enforces_hiding and user.side != target.side:
        fog = fight.fog
        is_limited = fog is not None and fog.limited_side == user.side and not ability.is_area
        if target.is_hidden or (is_limited and target.is_out_of_sight()):
            return "it does not know that the target is there"
    violation = fight.rules.find_target_violation(user, ability, target)
    if violation is not None or not (fight.has_effects or ability.is_limited):
        return violation
    return find_conditional_violation(fight, user, ability, target)


def find_conditional_violation(
    fight: Fight, user: Fighter, ability: Ability, target: Fighter
) -> str | None:
    """Return a message for the effect or predicate that prevents targeting `target`, or None."""
    violation = fight.rules.find_effect_target_violation(user, ability, target)
    if violation is not None:
        return violation
    predicate = ability.target_predicate
    if predicate is not None:
        context = get_context(fight, user, ability)
        outer_target, context.target = context.target, target
        is_allowed = predicate.evaluate(context) != 0
        context.target = outer_target
        if not is_allowed:
            return predicate.get_requirement("its target must be")
    if target.flags & UNTARGETABLE and ability.is_harmful and not ability.ignores_obstacles:
        return "the target cannot be reached"
    is_aimed = fight.adjustment_mask != 0 and ability.is_harmful and not ability.is_area
    if is_aimed and sum_adjustments(fight, target, CANNOT_BE_TARGETED, user) > 0:
        return "the target cannot be singled out"
    if user.flags & CHARMED and ability.is_harmful:
        for active_effect in user.effects:
            if active_effect.effect.flags & CHARMED and active_effect.source is target:
                return "a charmed creature will not harm its charmer"
    return None


def find_weakest_target(fight: Fight, user: Fighter, ability: Ability) -> Fighter | None:
    """Return the enemy with the lowest HP that `ability` can target, or None."""
    weakest = fight.find_weakest_enemy(user)
    if weakest is None or find_target_violation(fight, user, ability, weakest) is None:
        return weakest
    weakest = None
    for enemy in fight.list_enemies(user):
        is_allowed = find_target_violation(fight, user, ability, enemy) is None
        if is_allowed and (weakest is None or enemy.hp < weakest.hp):
            weakest = enemy
    return weakest
