"""Exact probabilities and mean damage of an attack, or of an ability with a saving throw."""

from collections import defaultdict

from fracas.contract.distributions import (
    STEPS_PER_RULE_CALL,
    build_die_distribution,
    compute_advantage_distribution,
    compute_joint_probability,
    compute_mean,
    consume_work_budget,
    convolve_distributions,
)
from fracas.contract.forecast import (
    DamagePart,
    Forecast,
    forecast_dice,
    forecast_extra_damage,
    forecast_main_damage,
    forecast_roll_additions,
    forecast_save_ability,
    forecast_total_damage,
    get_attack_roll_masks,
)
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.effect import SAVE
from fracas.engine.trigger_event import OUTCOME_MISS
from fracas.rules.passes import attacks, checks
from fracas.rules.passes.combatant import UNKNOWN_AC, PassesAbility, PassesCombatant
from fracas.rules.passes.conditions import CRITICAL_DICE, EVASION
from fracas.rules.passes.game import Passes

PUBLIC_ATTRIBUTES = ("hidden_from", "exhaustion_level")


def forecast_ability(
    game: Passes, user: PassesCombatant, ability: PassesAbility, target: PassesCombatant
) -> Forecast | None:
    def compute_mean_damage(
        bonus: int, is_critical: bool = False, is_halved: bool = False
    ) -> float:
        if ability.damage is None:
            return 0
        fight = game.fight
        damage_type, dice, flat = forecast_main_damage(fight, user, ability, target, is_critical)
        main_part = (damage_type, dice, flat + bonus)
        extra_parts = forecast_extra_damage(
            fight, user, ability, target, is_critical, is_doubled=is_critical
        )
        if is_critical:
            extra_parts += forecast_further_critical_dice(game, user, ability, target)
        return compute_mean(forecast_total_damage(fight, target, main_part, extra_parts, is_halved))

    if not ability.is_attack:
        save_probability = compute_save_probability(game, target, ability)
        is_evadable = ability.is_halved_on_save and ability.save == "dex"
        evades = is_evadable and sum_adjustments(game.fight, target, EVASION, user) > 0
        return forecast_save_ability(
            ability,
            save_probability,
            lambda is_halved: (
                0 if evades and is_halved else compute_mean_damage(0, is_halved=is_halved or evades)
            ),
        )
    if target.ac == UNKNOWN_AC:
        return None
    attacker_mask, target_mask = get_attack_roll_masks(ability)
    dice, flat = forecast_roll_additions(user, attacker_mask, target)
    bonus = attacks.get_attack_bonus(user, ability) + flat
    hit_bonus = bonus if attacks.adds_bonus_to_hit(game, ability) else 0
    addition_distribution = convolve_distributions(
        dice, *forecast_roll_additions(target, target_mask, user), hit_bonus
    )
    consume_work_budget(20 * len(addition_distribution) * STEPS_PER_RULE_CALL)
    outcome_probabilities: dict[int, float] = defaultdict(float)
    net_advantage = attacks.compute_attack_advantage(game, user, ability, target)
    roll_distribution = compute_advantage_distribution(build_die_distribution(20), net_advantage)
    roll = attacks.AttackRoll(game, user, ability, target)
    for natural, roll_probability in roll_distribution.items():
        for addition, addition_probability in addition_distribution.items():
            roll.set_result(natural, natural + addition, dc=0)
            outcome = roll.outcome - OUTCOME_MISS
            outcome = attacks.apply_critical_rules(game, ability, target, outcome)
            outcome_probabilities[outcome] += roll_probability * addition_probability
    bonus = bonus if attacks.adds_bonus_to_damage(game, ability) else 0
    hit_probability = outcome_probabilities[attacks.HIT]
    critical_probability = outcome_probabilities[attacks.CRITICAL]
    # Formulas read it as `advantage`.
    outer_advantage, user.attack_advantage = user.attack_advantage, net_advantage
    try:
        mean_damage = hit_probability * compute_mean_damage(bonus)
        mean_damage += critical_probability * compute_mean_damage(bonus, is_critical=True)
    finally:
        user.attack_advantage = outer_advantage
    return Forecast(hit_probability + critical_probability, critical_probability, mean_damage)


def forecast_further_critical_dice(
    game: Passes, user: PassesCombatant, weapon: PassesAbility, target: PassesCombatant
) -> list[DamagePart]:
    """Return the distributions of each `attacks.roll_dice_again` on a critical hit."""
    roll_count = sum_adjustments(game.fight, user, CRITICAL_DICE, target)
    typed_dice = [(extra.damage_type, extra.dice) for extra in weapon.extra_damage]
    typed_dice += [] if weapon.damage is None else [(weapon.damage_type, weapon.damage)]
    return [
        (damage_type, forecast_dice(game.fight.context, dice), 0)
        for _ in range(min(roll_count, attacks.MAX_CRITICAL_ROLL_COUNT))
        for damage_type, dice in typed_dice
    ]


def get_damage_bonus(game: Passes, user: PassesCombatant, ability: PassesAbility) -> int:
    adds_bonus = ability.is_attack and attacks.adds_bonus_to_damage(game, ability)
    return attacks.get_attack_bonus(user, ability) if adds_bonus else 0


def compute_save_probability(
    game: Passes, fighter: PassesCombatant, ability: PassesAbility
) -> float:
    stat = ability.save
    if not stat or checks.fails_save_automatically(fighter, stat):
        return 0
    net_advantage = checks.compute_net_advantage(
        game, fighter, SAVE, stat, checks.compute_dodge_advantage(game, fighter, stat, ability)
    )
    addition_distribution = convolve_distributions(
        *forecast_roll_additions(fighter, SAVE, other=None, stat=stat),
        checks.get_save_modifier(fighter, stat),
    )
    return compute_joint_probability(
        lambda face, addition: face + addition >= ability.dc,
        compute_advantage_distribution(build_die_distribution(20), net_advantage),
        addition_distribution,
    )
