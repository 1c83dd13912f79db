"""Success probability and expected damage of Flare Fall's abilities, before the threshold."""

from fracas.contract.distributions import (
    build_die_distribution,
    compute_advantage_distribution,
    compute_joint_probability,
    compute_mean,
    convolve_distributions,
    map_distribution,
)
from fracas.contract.forecast import (
    DamagePart,
    Forecast,
    forecast_attack_bonus,
    forecast_damage_bonus,
    forecast_dice,
    forecast_extra_damage,
    forecast_main_damage,
    forecast_roll_additions,
    forecast_save_ability,
    forecast_total_damage,
)
from fracas.engine.effect import CHECK, SAVE
from fracas.engine.reach import compute_cover
from fracas.engine.rolls import edges
from fracas.grid.sight import COVER_NONE
from fracas.rules.flarefall import attacks, wounds
from fracas.rules.flarefall.checks import CHECK_DIE_SIDES
from fracas.rules.flarefall.combatant import FlareFallAbility, FlareFallCombatant
from fracas.rules.flarefall.game import FlareFall

PUBLIC_ATTRIBUTES = ("cover_absorbed", "damage_period")


def forecast_ability(
    game: FlareFall, user: FlareFallCombatant, ability: FlareFallAbility, target: FlareFallCombatant
) -> Forecast | None:
    fight = game.fight

    def apply_damage_type_advantage(part: DamagePart) -> DamagePart:
        damage_type, dice_distribution, flat_bonus = part
        net_advantage = attacks.compute_damage_type_advantage(game, target, damage_type)
        return (
            damage_type,
            compute_advantage_distribution(dice_distribution, net_advantage),
            flat_bonus,
        )

    def compute_mean_damage(main_part: DamagePart, is_halved: bool) -> float:
        other_parts = [
            apply_damage_type_advantage(part)
            for part in forecast_extra_damage(fight, user, ability, target)
        ]
        grid_cover = COVER_NONE if ability.is_area else compute_cover(fight, user, target)
        cover = (
            0 if ability.is_melee else wounds.get_remaining_cover_capacity(game, target, grid_cover)
        )
        damage_distribution = forecast_total_damage(
            fight, target, main_part, other_parts, is_halved
        )
        return compute_mean(
            map_distribution(damage_distribution, lambda amount: max(0, amount - cover))
        )

    if not ability.is_attack:
        type_advantage = attacks.compute_damage_type_advantage(game, target, ability.damage_type)
        main_part = forecast_main_damage(
            fight, user, ability, target, type_advantage=type_advantage
        )
        save_probability = (
            compute_check_probability(game, target, ability.save, ability.dc, SAVE)
            if ability.save
            else 0
        )
        return forecast_save_ability(
            ability, save_probability, lambda is_halved: compute_mean_damage(main_part, is_halved)
        )
    hit_probability = 1.0
    if ability.called_shot_location:
        disadvantage_count = int(
            user.get_attribute_score("technique") < attacks.MIN_CALLED_SHOT_TECHNIQUE
        )
        dc = attacks.CALLED_SHOT_DCS[ability.called_shot_location]
        hit_probability = compute_check_probability(
            game, user, "technique", dc, CHECK, disadvantage_count
        )
    if ability.damage is None:
        return Forecast(hit_probability, critical=0, damage=0)
    weapon_distribution = compute_advantage_distribution(
        forecast_dice(fight.context, ability.damage),
        attacks.compute_attack_advantage(game, user, ability, target, is_sidestepped=False),
    )
    dice_distribution = convolve_distributions(
        weapon_distribution,
        forecast_attack_bonus(user, ability, target),
        *forecast_damage_bonus(user, target),
    )
    flat_bonus = ability.damage.constant + get_damage_bonus(game, user, ability)
    main_part = (ability.damage_type, dice_distribution, flat_bonus)
    mean_damage = hit_probability * compute_mean_damage(main_part, is_halved=False)
    return Forecast(hit_probability, critical=0, damage=mean_damage)


def get_damage_bonus(game: FlareFall, user: FlareFallCombatant, ability: FlareFallAbility) -> int:
    head_shot_bonus = ability.max_die_sides if ability.called_shot_location == "head" else 0
    return ability.vigor_bonus + head_shot_bonus if ability.is_attack else 0


def compute_check_probability(
    game: FlareFall,
    fighter: FlareFallCombatant,
    stat: str,
    dc: int,
    roll_mask: int,
    extra_disadvantage_count: int = 0,
) -> float:
    advantage_count, disadvantage_count = edges(game.fight, fighter, roll_mask, stat=stat)
    face_distribution = compute_advantage_distribution(
        build_die_distribution(CHECK_DIE_SIDES),
        game.net_edge(advantage_count, disadvantage_count + extra_disadvantage_count),
    )
    bonus_distribution = convolve_distributions(
        *forecast_roll_additions(fighter, roll_mask, other=None, stat=stat),
        fighter.get_attribute_score(stat),
    )
    return compute_joint_probability(
        lambda face, bonus: face + bonus >= dc, face_distribution, bonus_distribution
    )
