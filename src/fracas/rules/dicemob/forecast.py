"""Hit probability and expected damage in Dice Mob, assuming that the target defends if it can."""

from fracas.contract.distributions import (
    ZERO_DISTRIBUTION,
    FloatDistribution,
    compute_advantage_distribution,
    compute_dice_distribution,
    compute_joint_probability,
    compute_mean,
    convolve_distributions,
)
from fracas.contract.forecast import (
    Forecast,
    forecast_attack_bonus,
    forecast_extra_damage,
    forecast_main_damage,
    forecast_roll_additions,
    forecast_save_ability,
    forecast_total_damage,
    get_attack_roll_masks,
)
from fracas.dice.expression import DiceExpression
from fracas.engine.effect import SAVE
from fracas.engine.effects import defense_change
from fracas.engine.rolls import edges
from fracas.rules.dicemob import attacks
from fracas.rules.dicemob.combatant import DiceMobAbility, DiceMobCombatant
from fracas.rules.dicemob.game import DiceMob


def forecast_ability(
    game: DiceMob, user: DiceMobCombatant, ability: DiceMobAbility, target: DiceMobCombatant
) -> Forecast | None:
    def compute_mean_damage(is_halved: bool) -> float:
        main_part = forecast_main_damage(game.fight, user, ability, target)
        other_parts = (
            forecast_extra_damage(game.fight, user, ability, target) if ability.damage else []
        )
        return compute_mean(
            forecast_total_damage(game.fight, target, main_part, other_parts, is_halved)
        )

    if not ability.is_attack:
        dice = target.defense if ability.save == "defense" else target.initiative
        save_distribution = (
            compute_save_distribution(game, target, ability.save, dice)
            if dice
            else ZERO_DISTRIBUTION
        )
        return forecast_save_ability(
            ability,
            sum(save_distribution[total] for total in save_distribution if total >= ability.dc),
            compute_mean_damage,
        )
    hit_probability = 1.0
    if ability.to_hit and target.defense and attacks.can_defend(game, target):
        attacker_mask, target_mask = get_attack_roll_masks(ability)
        net_advantage = attacks.compute_attack_advantage(
            game, user, attacker_mask, target, target_mask
        )
        bonus_distribution = forecast_attack_bonus(user, ability, target)
        to_hit_distribution = convolve_distributions(
            compute_advantage_distribution(
                compute_dice_distribution(ability.to_hit), net_advantage
            ),
            ability.to_hit.constant,
            bonus_distribution,
        )
        defense_distribution = convolve_distributions(
            compute_save_distribution(game, target, "defense", target.defense),
            defense_change(target),
        )
        hit_probability -= compute_joint_probability(
            game.stops, defense_distribution, to_hit_distribution
        )
    mean_damage = hit_probability * compute_mean_damage(is_halved=False)
    return Forecast(hit_probability, critical=0, damage=mean_damage)


def compute_save_distribution(
    game: DiceMob, fighter: DiceMobCombatant, roll_name: str, dice: DiceExpression
) -> FloatDistribution:
    net_advantage = game.net_edge(*edges(game.fight, fighter, SAVE, stat=roll_name))
    return convolve_distributions(
        compute_advantage_distribution(compute_dice_distribution(dice), net_advantage),
        dice.constant,
        *forecast_roll_additions(fighter, SAVE, other=None, stat=roll_name),
    )
