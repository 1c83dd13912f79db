"""Exact attack probabilities, computed from the modifiers and outcome functions that play uses."""

from collections.abc import Callable
from dataclasses import dataclass

from fracas.contract.distributions import (
    STEPS_PER_RULE_CALL,
    ZERO_DISTRIBUTION,
    FloatDistribution,
    build_die_distribution,
    compute_advantage_distribution,
    compute_dice_distribution,
    consume_work_budget,
    convolve_distributions,
    map_distribution,
    mix_distributions,
)
from fracas.contract.forecast_context import assume_context
from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext, create_effect_context
from fracas.engine.damage import compute_damage_advantage, includes_damage_type
from fracas.engine.effect import (
    DAMAGE,
    DAMAGE_AGAINST,
    MELEE,
    MELEE_AGAINST,
    RANGED,
    RANGED_AGAINST,
)
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import (
    MAX_VARIABLE_DIE_COUNT,
    BinaryOperation,
    FixedDiceRoll,
    Formula,
    VariableDiceRoll,
    apply_operator,
    get_formula_term,
)
from fracas.engine.rolls import is_modifier_applicable
from fracas.engine.triggers import create_attack_addon_context
from fracas.errors import BadInput
from fracas.sheets.formula_parser import has_dice

# (damage type, distribution of the dice, flat modifier).
DamagePart = tuple[str, FloatDistribution, int]


@dataclass(frozen=True)
class Forecast:
    """The odds of one use on a target that takes no optional reaction. `damage` includes misses."""

    # The probability of a hit or, for an ability with a save, of a failed save.
    chance: float
    critical: float
    damage: float
    # The names of the abilities and effects that can change the result, and are not included.
    omitted: tuple[str, ...] = ()


def forecast_formula(context: AbilityContext, formula: Formula) -> FloatDistribution:
    """Return the distribution of `formula.evaluate(context)`."""
    if not has_dice(formula):
        return {formula.evaluate(context): 1.0}
    if isinstance(formula, FixedDiceRoll):
        dice = formula.dice
        return convolve_distributions(
            compute_dice_distribution(dice, context.is_doubled), dice.constant
        )
    if not isinstance(formula, BinaryOperation | VariableDiceRoll):
        raise BadInput(f"no forecast exists for the formula '{formula.text}'")
    left, right = (forecast_formula(context, operand) for operand in formula.list_operands())
    consume_work_budget(len(left) * len(right) * STEPS_PER_RULE_CALL)

    def combine_operands(first: int, second: int) -> FloatDistribution:
        if isinstance(formula, BinaryOperation):
            return {apply_operator(formula.operator, first, second): 1.0}
        count = max(0, min(MAX_VARIABLE_DIE_COUNT, first)) * (1 + context.is_doubled)
        sides = max(1, min(MAX_VARIABLE_DIE_COUNT, second))
        return convolve_distributions(*[build_die_distribution(sides)] * count)

    return mix_distributions(
        (left[first] * right[second], combine_operands(first, second))
        for first in left
        for second in right
    )


def forecast_variable_term(
    context: AbilityContext | None, dice: DiceExpression | None, is_doubled: bool = False
) -> FloatDistribution:
    """Return the distribution of the part of `dice` that reads the fight; 0 with no `context`."""
    term = None if dice is None else get_formula_term(dice)
    if term is None or context is None:
        return ZERO_DISTRIBUTION
    context.is_doubled = is_doubled
    try:
        return forecast_formula(context, term.formula)
    finally:
        context.is_doubled = False


def forecast_dice(
    context: AbilityContext | None, dice: DiceExpression, is_doubled: bool = False
) -> FloatDistribution:
    """Return the distribution of `Fight.roll` in `context`, excluding `dice.constant`."""
    term = get_formula_term(dice)
    if term is None:
        return compute_dice_distribution(dice, is_doubled)
    return convolve_distributions(
        compute_dice_distribution(term.fixed_dice, is_doubled),
        forecast_variable_term(context, dice, is_doubled),
    )


def forecast_roll_additions(
    owner: Fighter, roll_mask: int, other: Fighter | None, stat: str = "", is_doubled: bool = False
) -> tuple[FloatDistribution, int]:
    """Return the dice distribution and the flat sum that `rolls.roll_additions` would add."""
    fight = owner.fight

    def create_context(source: Fighter | None) -> AbilityContext | None:
        if fight is None or fight.context is None:
            return None
        return create_effect_context(fight, owner, source, other)

    bonuses = [
        (modifier.add, active_effect.source)
        for active_effect in owner.effects
        for modifier in active_effect.effect.modifiers
        if modifier.add is not None
        and is_modifier_applicable(owner, active_effect, modifier, roll_mask, stat, other)
    ]
    dice = convolve_distributions(
        *(forecast_dice(create_context(source), bonus, is_doubled) for bonus, source in bonuses)
    )
    return dice, sum(bonus.constant for bonus, _ in bonuses)


def list_adjusting_effect_names(owner: Fighter, mask: int, other: Fighter) -> tuple[str, ...]:
    """Return the names of the effects that give `owner` an adjustment in `mask` against `other`."""
    return tuple(
        active_effect.effect.name
        for active_effect in owner.effects
        if active_effect.effect.adjustment_mask & mask and active_effect.applies(owner, other)
    )


def get_attack_roll_masks(weapon: Ability) -> tuple[int, int]:
    """Return the roll masks for the attacker's effects and for the target's effects."""
    return (MELEE, MELEE_AGAINST) if weapon.is_melee else (RANGED, RANGED_AGAINST)


def forecast_attack_bonus(attacker: Fighter, weapon: Ability, target: Fighter) -> FloatDistribution:
    attacker_mask, target_mask = get_attack_roll_masks(weapon)
    return convolve_distributions(
        *forecast_roll_additions(attacker, attacker_mask, target),
        *forecast_roll_additions(target, target_mask, attacker),
    )


def forecast_damage_bonus(
    user: Fighter, target: Fighter, is_doubled: bool = False
) -> tuple[FloatDistribution, int]:
    dice, flat = forecast_roll_additions(user, DAMAGE, target, is_doubled=is_doubled)
    target_dice, target_flat = forecast_roll_additions(
        target, DAMAGE_AGAINST, user, is_doubled=is_doubled
    )
    return convolve_distributions(dice, target_dice), flat + target_flat


def forecast_main_damage(
    fight: Fight,
    user: Fighter,
    ability: Ability,
    target: Fighter,
    is_doubled: bool = False,
    type_advantage: int = 0,
) -> DamagePart:
    """Return the distribution of `damage.roll_damage`.

    `type_advantage` is the net advantage that `Ruleset.reroll_damage_dice` applies.
    """
    if ability.damage is None:
        return ability.damage_type, ZERO_DISTRIBUTION, 0
    ability_dice = compute_advantage_distribution(
        forecast_dice(fight.context, ability.damage, is_doubled),
        compute_damage_advantage(fight, user, target),
    )
    ability_dice = compute_advantage_distribution(ability_dice, type_advantage)
    dice, flat = forecast_damage_bonus(user, target, is_doubled)
    return (
        ability.damage_type,
        convolve_distributions(ability_dice, dice),
        ability.damage.constant + flat,
    )


def forecast_extra_damage(
    fight: Fight,
    user: Fighter,
    ability: Ability,
    target: Fighter,
    is_critical: bool = False,
    is_doubled: bool = False,
) -> list[DamagePart]:
    """Return the distributions of `triggers.roll_joining_damage`, omitting optional abilities."""

    def forecast_part(damage_type: str, dice: DiceExpression) -> DamagePart:
        return damage_type, forecast_dice(fight.context, dice, is_doubled), dice.constant

    parts = [forecast_part(extra.damage_type, extra.dice) for extra in ability.extra_damage]
    for addon in user.list_abilities() if ability.is_attack else ():
        if addon.damage is None or addon.requires_confirmation:
            continue
        context = create_attack_addon_context(fight, user, addon, ability, target, is_critical)
        if context is not None:
            with assume_context(context, addon):
                parts.append(forecast_part(addon.damage_type or ability.damage_type, addon.damage))
                parts += [
                    forecast_part(extra.damage_type, extra.dice) for extra in addon.extra_damage
                ]
    return parts


def merge_same_type_damage_parts(
    main_part: DamagePart, extra_parts: list[DamagePart]
) -> list[DamagePart]:
    """Merge the `extra_parts` that have the damage type of `main_part` into it."""
    same_type_parts = [part for part in (main_part, *extra_parts) if part[0] == main_part[0]]
    merged_part = (
        main_part[0],
        convolve_distributions(*(dice for _, dice, _ in same_type_parts)),
        sum(flat for _, _, flat in same_type_parts),
    )
    return [merged_part, *(part for part in extra_parts if part[0] != main_part[0])]


def compute_damage_after_defenses(
    fight: Fight, target: Fighter, amount: int, damage_type: str
) -> int:
    """Return `amount` after the type defenses of `target`. Absorbed damage counts as 0."""
    is_negated = amount <= 0 or includes_damage_type(target.absorb, damage_type)
    return 0 if is_negated else fight.rules.resist(target, amount, damage_type)


def forecast_total_damage(
    fight: Fight,
    target: Fighter,
    main_part: DamagePart,
    extra_parts: list[DamagePart],
    is_halved: bool = False,
) -> FloatDistribution:
    """Return the distribution of `damage.weigh_blow`."""

    def apply_defenses(damage_type: str, dice: FloatDistribution, flat: int) -> FloatDistribution:
        return map_distribution(
            dice,
            lambda rolled: compute_damage_after_defenses(
                fight, target, (rolled + flat) // (1 + is_halved), damage_type
            ),
        )

    return convolve_distributions(
        *(apply_defenses(*part) for part in merge_same_type_damage_parts(main_part, extra_parts))
    )


def forecast_save_ability(
    ability: Ability, save_probability: float, compute_mean_damage: Callable[[bool], float]
) -> Forecast:
    """Forecast an `ability` with no attack roll. `compute_mean_damage` takes `is_halved`."""
    save_probability = save_probability if ability.save else 0
    damage_on_save = (
        compute_mean_damage(True) * save_probability if ability.is_halved_on_save else 0
    )
    damage = compute_mean_damage(False) * (1 - save_probability) + damage_on_save
    return Forecast(chance=1 - save_probability, critical=0, damage=damage)
