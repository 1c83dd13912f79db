"""Adapts a game's forecasts to the integer estimates that bots use.

Forecasts run on reset copies of the fighters, in a scratch fight.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from heapq import nlargest
from typing import Any, NamedTuple

from mypy_extensions import i64

from fracas.contract.distributions import compute_dice_distribution, compute_mean, run_within_budget
from fracas.contract.forecast import Forecast
from fracas.contract.forecast_context import assume_ability_use
from fracas.contract.game import Game
from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability, DamageComponent
from fracas.engine.adjustments import find_forbidding_effect
from fracas.engine.context import AbilityContext
from fracas.engine.creature_operations import find_healing_dice
from fracas.engine.effect import ATTACK, CANNOT_ACT, CHARMED, DAMAGE, SILENCED, Effect, Modifier
from fracas.engine.fight import Fight
from fracas.engine.fighter import ActiveEffect, Fighter
from fracas.engine.formula import Formula, get_formula_term
from fracas.engine.introspection import copy_sheet_attributes, list_assigned_attributes
from fracas.errors import BadInput
from fracas.tactics.bonus_damage import (
    adds_damage,
    estimate_effect_damage,
    estimate_variable_damage,
)
from fracas.tactics.bot_policy import Advice
from fracas.tactics.estimates import (
    MAX_ESTIMATE,
    PROBABILITY_SCALE,
    VALUE_SCALE,
    EffectImpact,
    Estimator,
    OutcomeEstimate,
)

# An effect is valued at no more than +200% damage.
MAX_DAMAGE_CHANGE = 2 * PROBABILITY_SCALE
# The number of a creature's attacks on which an effect is evaluated.
MAX_WEAPON_COUNT = 4
ALL_ADJUSTMENTS = (1 << 62) - 1


class AttackDamage(NamedTuple):
    """The mean HP loss from one attack, misses included, and its chance to hit."""

    damage: int
    chance: int


class Exchange(NamedTuple):
    """A creature's attacks on an opponent, and the opponent's attacks on it."""

    dealt: list[AttackDamage]
    taken: list[AttackDamage]


class BotForecaster(Estimator):
    """An unknown target is assumed to have the first hero's defenses and no resistances."""

    def __init__(self, game: Game, fight: Fight, create_empty_fight: Callable[[], Fight]) -> None:
        super().__init__()
        self.game = game
        self.fight = fight
        self.create_empty_fight = create_empty_fight
        # The results of `remove_lookahead_parts`.
        self.immediate_effects: dict[Effect, Effect] = {}

    @cached_property
    def scratch_fight(self) -> Fight:
        scratch_fight = self.create_empty_fight()
        scratch_fight.uses_grid, scratch_fight.is_map_fully_bright = False, True
        scratch_fight.reset()
        scratch_fight.rules.reset()
        scratch_fight.round, scratch_fight.has_effects = 2, True
        scratch_fight.adjustment_mask = ALL_ADJUSTMENTS
        return scratch_fight

    @cached_property
    def policy(self) -> Advice[Any, Any]:
        return self.game.advice(self.scratch_fight)

    @cached_property
    def default_target(self) -> Fighter:
        fighters = list(self.fight.fighters)
        return next((fighter for fighter in fighters if fighter.is_hero), fighters[0])

    def create_rested_copy(self, fighter: Fighter) -> Fighter:
        copy = copy_sheet_attributes(fighter)
        copy.reset()
        # Its conditional effects must not read the real fight, since estimates are cached.
        copy.fight = self.scratch_fight
        copy.hp = copy.max_hp = max(1, self.estimate_dice_mean(copy.hp_dice) // VALUE_SCALE)
        self.policy.configure_baseline(copy)
        return copy

    def create_opponent_copy(
        self, user: Fighter, target: Fighter | None, uses_type_defenses: bool
    ) -> Fighter:
        copy = self.create_rested_copy(target or self.default_target)
        copy.side = user.side + 1
        if not uses_type_defenses:
            copy.resist = copy.immune = copy.vulnerable = copy.absorb = ()
        return copy

    def estimate_dice_mean(self, dice: DiceExpression | None) -> i64:
        return 0 if dice is None else scale_estimate(compute_dice_mean(dice))

    def estimate_outcome(
        self,
        user: Fighter,
        ability: Ability,
        target: Fighter | None,
        net_advantage: i64,
        uses_type_defenses: bool,
    ) -> OutcomeEstimate:
        user = self.create_rested_copy(user)
        target = self.create_opponent_copy(user, target, uses_type_defenses)
        user.effects = tuple(remove_damage_bonuses(effect) for effect in user.effects)
        ability = remove_variable_damage(ability)
        if ability.is_attack:
            with assume_ability_use(self.scratch_fight, user, ability, target):
                estimated_advantage = self.policy.estimate_advantage(user, ability, target)
            if missing_advantage := net_advantage - estimated_advantage:
                attach_effect(user, Effect("", Modifier(ATTACK, advantage=missing_advantage)))
        return self.compute_outcome_estimate(user, ability, target)

    def estimate_bonus_damage(self, user: Fighter, ability: Ability) -> i64:
        if not (user.effects or ability.uses_context):
            return 0
        target = self.create_opponent_copy(user, None, uses_type_defenses=False)
        with assume_ability_use(self.scratch_fight, user, ability, target) as context:
            context.is_estimate = True
            bonus = estimate_variable_damage(context, ability)
            return bonus + estimate_effect_damage(self.scratch_fight, user, target)

    def matches_filter(self, user: Fighter, ability: Ability, ability_filter: Formula) -> bool:
        context = AbilityContext(self.scratch_fight, user, ability)
        context.is_estimate = True
        return ability_filter.evaluate(context) != 0

    def compute_outcome_estimate(
        self, user: Fighter, ability: Ability, target: Fighter
    ) -> OutcomeEstimate:
        forecast = self.compute_forecast(user, ability, target)
        rider_probability = forecast.chance
        if ability.is_attack and ability.save:
            save_only_ability = copy_sheet_attributes(ability)
            save_only_ability.is_attack, save_only_ability.damage = False, None
            rider_probability *= self.compute_forecast(user, save_only_ability, target).chance
        return OutcomeEstimate(
            round(forecast.chance * PROBABILITY_SCALE),
            scale_estimate(forecast.damage),
            round(rider_probability * PROBABILITY_SCALE),
        )

    def compute_forecast(self, user: Fighter, ability: Ability, target: Fighter) -> Forecast:
        """Return the game's forecast. Without one, assume 50% for an attack roll or a save."""
        with assume_ability_use(self.scratch_fight, user, ability, target) as context:
            context.is_estimate = True
            forecast = run_within_budget(
                self.game.forecast, self.scratch_fight.rules, user, ability, target
            )
        if forecast is not None:
            return forecast
        probability = 0.5 if ability.is_attack or ability.save else 1.0
        damage = compute_dice_mean(ability.damage) if ability.damage is not None else 0
        return Forecast(chance=probability, critical=0, damage=probability * damage)

    def list_attack_damages(self, user: Fighter, target: Fighter) -> list[AttackDamage]:
        weapons = tuple(
            weapon
            for weapon in (*user.list_weapons(), *filter(is_free_attack, user.abilities))
            if find_forbidding_effect(self.scratch_fight, user, weapon) is None
        )
        if len(weapons) > MAX_WEAPON_COUNT:
            weapons = tuple(
                nlargest(
                    MAX_WEAPON_COUNT, weapons, lambda weapon: self.estimate_dice_mean(weapon.damage)
                )
            )
        estimates = [
            (weapon, self.compute_outcome_estimate(user, weapon, target)) for weapon in weapons
        ]
        return [
            AttackDamage(
                self.policy.estimate_hp_loss(user, weapon, target, estimate), estimate.chance
            )
            for weapon, estimate in estimates
        ]

    def compute_spell_dependence(self, user: Fighter, target: Fighter) -> int:
        """Return the thousandths of its best damage or healing that `user` loses without spells."""
        best_by_is_spell = {True: 0, False: 0}
        for ability in (*user.attacks, *user.abilities):
            estimate = (
                self.compute_outcome_estimate(user, ability, target)
                if ability.damage
                else OutcomeEstimate(0, 0, 0)
            )
            amount = max(
                self.policy.estimate_hp_loss(user, ability, target, estimate),
                self.estimate_dice_mean(find_healing_dice(ability)),
            )
            best_by_is_spell[ability.is_spell] = max(
                best_by_is_spell[ability.is_spell], 0 if ability.when else amount
            )
        return -min(0, compute_relative_change(best_by_is_spell[True], best_by_is_spell[False]))

    def create_undefended_copy(self, fighter: Fighter | None) -> Fighter:
        copy = self.create_rested_copy(fighter or self.default_target)
        copy.resist = copy.immune = copy.vulnerable = copy.absorb = ()
        return copy

    def compute_exchange(
        self, owner: Fighter | None, effect: Effect | None, opponent: Fighter | None
    ) -> Exchange:
        """Forecast the attacks between `opponent` and `owner`, who bears any `effect`."""
        owner = self.create_undefended_copy(owner)
        if effect is not None:
            attach_effect(owner, effect)
        opponent = self.create_opponent_copy(owner, opponent, uses_type_defenses=False)
        return Exchange(
            self.list_attack_damages(owner, opponent), self.list_attack_damages(opponent, owner)
        )

    def estimate_effect_impact(
        self, owner: Fighter | None, effect: Effect, opponent: Fighter | None, opponent_hp: i64
    ) -> EffectImpact:
        if effect not in self.immediate_effects:
            self.immediate_effects[effect] = remove_lookahead_parts(effect)
        before = self.compute_exchange(owner, None, opponent)
        after = self.compute_exchange(owner, self.immediate_effects[effect], opponent)
        dealt_change = compute_relative_change(
            compute_best_damage(before.dealt, opponent_hp),
            compute_best_damage(after.dealt, opponent_hp),
        )
        baseline = self.create_undefended_copy(owner)
        for weapon in baseline.attacks[:1]:
            action_rate = max(
                0, PROBABILITY_SCALE + self.policy.estimate_turn_gain(baseline, weapon, effect)
            )
            damage_rate = PROBABILITY_SCALE + dealt_change
            dealt_change = damage_rate * action_rate // PROBABILITY_SCALE - PROBABILITY_SCALE
        if effect.flags & SILENCED:
            opponent = self.create_opponent_copy(baseline, opponent, uses_type_defenses=False)
            dealt_change -= self.compute_spell_dependence(baseline, opponent)
        if effect.flags & CANNOT_ACT:
            dealt_change -= PROBABILITY_SCALE
        elif effect.flags & CHARMED:
            dealt_change -= PROBABILITY_SCALE // 5
        taken_change = compute_relative_change(
            compute_best_damage(before.taken), compute_best_damage(after.taken)
        )
        return EffectImpact(
            max(-PROBABILITY_SCALE, min(dealt_change, MAX_DAMAGE_CHANGE)), taken_change
        )


def compute_best_damage(attacks: list[AttackDamage], target_hp: int = MAX_ESTIMATE) -> int:
    """Return the best mean damage of `attacks`, less its overkill on `target_hp`."""
    best_damage = 0
    for damage, chance in attacks:
        hit_damage = damage * PROBABILITY_SCALE // max(1, chance)
        required_damage = max(1, target_hp + hit_damage // 2, hit_damage + target_hp // 8)
        useful_damage = (damage * target_hp + required_damage // 2) // required_damage
        best_damage = max(best_damage, useful_damage)
    return best_damage


def is_free_attack(ability: Ability) -> bool:
    return ability.is_attack and not (ability.when or ability.is_limited or ability.level)


def get_fixed_dice(dice: DiceExpression) -> DiceExpression:
    term = get_formula_term(dice)
    return dice if term is None else term.fixed_dice


def remove_variable_damage(ability: Ability) -> Ability:
    """Return `ability`, or a copy without the damage that `bonus_damage` estimates."""
    if not ability.uses_context or ability.damage is None:
        return ability
    copy = copy_sheet_attributes(ability)
    copy.damage = get_fixed_dice(ability.damage)
    copy.extra_damage = tuple(
        DamageComponent(get_fixed_dice(part.dice), part.damage_type)
        for part in ability.extra_damage
    )
    copy.temporary_effects = tuple(map(remove_damage_bonuses, ability.temporary_effects))
    return copy


def remove_damage_bonuses(active_effect: ActiveEffect) -> ActiveEffect:
    if not adds_damage(active_effect.effect):
        return active_effect
    effect = copy_effect(active_effect.effect)
    effect.modifiers = tuple(
        copy_modifier(
            modifier,
            modifier.roll_mask & ~DAMAGE if modifier.add else modifier.roll_mask,
            modifier.add,
        )
        for modifier in effect.modifiers
    )
    return ActiveEffect(effect, source=None)


def remove_lookahead_parts(effect: Effect) -> Effect:
    """Return `effect`, or a copy without the abilities and variable terms that `lookahead` has."""
    if effect.is_portable:
        return effect
    copy = copy_effect(effect)
    copy.abilities = ()
    copy.modifiers = tuple(
        copy_modifier(modifier, modifier.roll_mask, get_fixed_dice(modifier.add))
        if modifier.add is not None and modifier.roll_mask & DAMAGE
        else modifier
        for modifier in effect.modifiers
    )
    return copy


def copy_effect(effect: Effect) -> Effect:
    copy = Effect(effect.name)
    for name in list_assigned_attributes(effect):
        setattr(copy, name, getattr(effect, name))
    return copy


def copy_modifier(modifier: Modifier, roll_mask: int, dice: DiceExpression | None) -> Modifier:
    return Modifier(
        roll_mask,
        advantage=modifier.advantage,
        add=dice,
        stat=modifier.stat,
        except_against_source=modifier.except_against_source,
    )


def attach_effect(fighter: Fighter, effect: Effect) -> Fighter:
    fighter.effects += (ActiveEffect(effect, source=None),)
    fighter.flags |= effect.flags
    return fighter


@lru_cache(maxsize=1024)
def compute_dice_mean(dice: DiceExpression) -> float:
    try:
        return compute_mean(compute_dice_distribution(dice)) + int(dice.constant)
    except BadInput:
        return (dice.min_total + dice.max_total) / 2


def scale_estimate(amount: float) -> int:
    return max(0, min(MAX_ESTIMATE, round(amount * VALUE_SCALE)))


def compute_relative_change(before: int, after: int) -> int:
    return min(MAX_DAMAGE_CHANGE, (after - before) * PROBABILITY_SCALE // before) if before else 0
