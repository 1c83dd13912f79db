"""The damage that depends on the state of the fight, which the cached estimates omit."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext, create_effect_context
from fracas.engine.effect import DAMAGE, DAMAGE_AGAINST, Effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import get_formula_term
from fracas.engine.rolls import is_modifier_applicable
from fracas.tactics.estimates import MAX_ESTIMATE, VALUE_SCALE, clamp_estimate


def adds_damage(effect: Effect) -> bool:
    return any(
        modifier.add is not None and modifier.roll_mask & DAMAGE for modifier in effect.modifiers
    )


def estimate_variable_term(context: AbilityContext, dice: DiceExpression | None) -> i64:
    """Return the mean of the part of `dice` that reads the fight. `context` is an estimate."""
    term = None if dice is None else get_formula_term(dice)
    return i64(0) if term is None else clamp_estimate(term.formula.evaluate(context) * VALUE_SCALE)


def estimate_variable_damage(context: AbilityContext, ability: Ability) -> i64:
    damage = estimate_variable_term(context, ability.damage)
    for component in ability.extra_damage:
        damage += estimate_variable_term(context, component.dice)
    return damage


def estimate_effect_damage(
    fight: Fight, user: Fighter, target: Fighter, forecast_effect: Effect | None = None
) -> i64:
    """Return the mean damage that effects add to a hit of the ability in `fight.context`.

    Of `forecast_effect`, only the variable terms count, since its impact covers the rest.
    """
    damage = sum_additions(fight, user, DAMAGE, target, forecast_effect)
    return damage + sum_additions(fight, target, DAMAGE_AGAINST, user, forecast_effect, True)


def sum_additions(
    fight: Fight,
    owner: Fighter,
    roll_mask: i64,
    other: Fighter,
    forecast_effect: Effect | None,
    skips_passive_effects: bool = False,
) -> i64:
    total: i64 = 0
    for active_effect in owner.effects:
        effect = active_effect.effect
        if skips_passive_effects and effect.is_passive:
            continue
        for modifier in effect.modifiers:
            dice = modifier.add
            if dice is None or not is_modifier_applicable(
                owner, active_effect, modifier, roll_mask, "", other
            ):
                continue
            if effect is not forecast_effect:
                total += clamp_estimate((dice.min_total + dice.max_total) // 2 * VALUE_SCALE)
            if dice.variable_term is not None:
                context = create_effect_context(fight, owner, active_effect.source, other)
                context.is_estimate = True
                total += estimate_variable_term(context, dice)
    return min(MAX_ESTIMATE, total)
