"""Exact forecasts of a hero's action, or of a monster's attack on a hero who only defends."""

from collections import defaultdict

from fracas.contract.distributions import (
    STEPS_PER_RULE_CALL,
    ZERO_DISTRIBUTION,
    FloatDistribution,
    build_die_distribution,
    compute_advantage_distribution,
    compute_mean,
    consume_work_budget,
    convolve_distributions,
    map_distribution,
)
from fracas.contract.forecast import (
    Forecast,
    forecast_damage_bonus,
    forecast_extra_damage,
    forecast_main_damage,
    forecast_roll_additions,
    forecast_total_damage,
    get_attack_roll_masks,
)
from fracas.engine.effect import CHECK, SAVE
from fracas.engine.effects import defense_change
from fracas.engine.rolls import edges
from fracas.rules.macchiato import checks, damage, risk, threats, turns
from fracas.rules.macchiato.combatant import (
    CRITICAL,
    FAILURE,
    FUMBLE,
    SUCCESS,
    UNROLLED_POOL,
    MacchiatoAbility,
    MacchiatoCombatant,
)
from fracas.rules.macchiato.game import Macchiato

PUBLIC_ATTRIBUTES = ("declared_abilities", "declared_targets", "formation", "is_retreating")


def forecast_ability(
    game: Macchiato, user: MacchiatoCombatant, ability: MacchiatoAbility, target: MacchiatoCombatant
) -> Forecast | None:
    if user.is_hero:
        advantages, disadvantages = checks.count_threat_advantages(game, user)
        roll_mask, opponent = CHECK, None
        if ability.is_attack:
            roll_mask, opponent = get_attack_roll_masks(ability)[0], target
            attack_advantages, attack_disadvantages = checks.count_attack_advantages(
                game, user, ability, target
            )
            advantages += attack_advantages
            disadvantages += attack_disadvantages
        outcome_probabilities = compute_outcome_probabilities(
            game, user, ability.stat, roll_mask, advantages, disadvantages, opponent
        )
        hit_probability = outcome_probabilities[SUCCESS]
        critical_probability = outcome_probabilities[CRITICAL]
    elif target.is_hero:
        advantage_counts = checks.count_defense_advantages(game, target, user, ability)
        outcome_probabilities = compute_outcome_probabilities(
            game, target, threats.get_defense_stat(ability), SAVE, *advantage_counts
        )
        hit_probability, critical_probability = (
            (outcome_probabilities[FAILURE], outcome_probabilities[FUMBLE])
            if target.can_act()
            else (1, 0)
        )
    else:
        return None
    attack_count = (
        turns.count_attacks_per_round(user) if user.is_hero and not ability.is_spell else 1
    )
    # If one roll affects the next, as a risk die's step-down does, the mean has no closed form.
    uses_risk_die = ability.adds_ammo or (
        ability.damage is not None and ability.damage.risk_die_sides
    )
    has_dependent_rolls = (
        game.roll_for_each_attack
        or uses_risk_die
        or any(other_ability.is_attack_addon for other_ability in user.list_abilities())
    )
    if (
        not sum(outcome_probabilities.values())
        or (attack_count > 1 and has_dependent_rolls)
        or (ability.save and not ability.is_attack)
    ):
        return None
    normal_damage, critical_damage = (
        compute_mean_damage(
            game, user, ability, target, is_critical and ability.is_attack, attack_count
        )
        for is_critical in (False, True)
    )
    return Forecast(
        hit_probability + critical_probability,
        critical_probability,
        hit_probability * normal_damage + critical_probability * critical_damage,
    )


def compute_outcome_probabilities(
    game: Macchiato,
    fighter: MacchiatoCombatant,
    stat: str,
    roll_mask: int,
    advantages: int,
    disadvantages: int,
    other: MacchiatoCombatant | None = None,
) -> dict[int, float]:
    """Return each outcome's probability. All are 0 if the sheet lacks `stat`."""
    effect_advantages, effect_disadvantages = edges(game.fight, fighter, roll_mask, other, stat)
    net_advantage = game.net_edge(
        advantages + effect_advantages, disadvantages + effect_disadvantages
    )
    score = fighter.modifiers.get(stat, 0)
    face_distribution = (
        compute_advantage_distribution(build_die_distribution(20), -net_advantage) if score else {}
    )
    if fighter.is_henchling:
        face_distribution = compute_advantage_distribution(
            build_die_distribution(risk.get_die_size(fighter, risk.HENCHLING_DIE)), net_advantage
        )
    probabilities: dict[int, float] = defaultdict(float)
    bonus_distribution = convolve_distributions(
        *forecast_roll_additions(fighter, roll_mask, other, stat)
    )
    for bonus, bonus_probability in bonus_distribution.items():
        consume_work_budget(len(face_distribution) * STEPS_PER_RULE_CALL)
        for face, face_probability in face_distribution.items():
            outcome = game.outcome(face, score + bonus)
            if fighter.is_henchling:
                outcome = SUCCESS if face + bonus > checks.MAX_HENCHLING_FAILURE_ROLL else FAILURE
            probabilities[outcome] += bonus_probability * face_probability
    return probabilities


def compute_mean_damage(
    game: Macchiato,
    user: MacchiatoCombatant,
    ability: MacchiatoAbility,
    target: MacchiatoCombatant,
    is_critical: bool,
    attack_count: int,
) -> float:
    if ability.damage is None:
        return 0
    damage_type, dice, flat = forecast_main_damage(game.fight, user, ability, target)
    if ability.damage.risk_die_sides and ability.is_attack:
        bonus_dice, flat = forecast_damage_bonus(user, target)
        dice = convolve_distributions(
            build_die_distribution(risk.get_die_size(user, ability.name)), bonus_dice
        )
    if ability.adds_ammo:
        dice = convolve_distributions(
            dice, build_die_distribution(risk.get_die_size(user, ability.name + risk.AMMO_SUFFIX))
        )
    extra_parts = forecast_extra_damage(game.fight, user, ability, target, is_critical)
    hit_damage = forecast_total_damage(game.fight, target, (damage_type, dice, flat), extra_parts)
    hit_damage = map_distribution(
        hit_damage, lambda amount: max(0, amount * (1 + is_critical) - defense_change(target))
    )
    pool: FloatDistribution = ZERO_DISTRIBUTION
    if damage.is_reduced_by_armor(game, ability, target):
        is_rolled = target.armor_pool != UNROLLED_POOL
        pool = (
            {target.armor_pool: 1.0}
            if is_rolled
            else build_die_distribution(risk.get_die_size(target, risk.ARMOR_DIE))
        )
    net_damage = convolve_distributions(
        *[hit_damage] * attack_count, map_distribution(pool, lambda absorbed: -absorbed)
    )
    return compute_mean(map_distribution(net_damage, lambda amount: max(0, amount)))
