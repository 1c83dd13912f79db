"""Outcome probabilities and expected damage of Nimble's attacks and save-based abilities."""

from collections import Counter, defaultdict
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from fracas.contract.distributions import (
    STEPS_PER_RULE_CALL,
    ZERO_DISTRIBUTION,
    FloatDistribution,
    build_die_distribution,
    compute_advantage_distribution,
    compute_joint_probability,
    consume_work_budget,
    convolve_distributions,
    memoize_with_budget,
    mix_distributions,
)
from fracas.contract.forecast import (
    DamagePart,
    Forecast,
    compute_damage_after_defenses,
    forecast_attack_bonus,
    forecast_damage_bonus,
    forecast_extra_damage,
    forecast_main_damage,
    forecast_roll_additions,
    forecast_save_ability,
    forecast_variable_term,
    list_adjusting_effect_names,
    merge_same_type_damage_parts,
)
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.effect import SAVE
from fracas.engine.rolls import edges
from fracas.rules.nimble import attacks, checks, damage
from fracas.rules.nimble.attack_roll import determine_attack_outcome
from fracas.rules.nimble.combatant import NimbleAbility, NimbleCombatant
from fracas.rules.nimble.conditions import ANTICIPATING, OPENING
from fracas.rules.nimble.game import Nimble
from fracas.rules.nimble.primary_die import CRIT, HIT, MISS
from fracas.rules.nimble.triggers import ANY_DIE_CRITS, CRIT_DAMAGE, DIE_INCREASE

MIN_PROBABILITY = 1e-12


@memoize_with_budget
def compute_pool_distributions(
    dice_count: int, sides: int, net_advantage: int
) -> dict[int, FloatDistribution]:
    """Map each Primary Die face to its joint distribution with the sum of the other kept dice."""
    if net_advantage == 0:
        other_dice = convolve_distributions(*[build_die_distribution(sides)] * (dice_count - 1))
        return {face: mix_distributions([(1 / sides, other_dice)]) for face in range(1, sides + 1)}
    rolled_count = dice_count + abs(net_advantage)
    consume_work_budget(rolled_count * sides)
    consume_work_budget(
        comb(rolled_count + sides - 1, rolled_count) * max(rolled_count, STEPS_PER_RULE_CALL)
    )
    distributions: dict[int, FloatDistribution] = defaultdict(lambda: defaultdict(float))
    faces_worst_first = range(1, sides + 1) if net_advantage > 0 else range(sides, 0, -1)
    for faces in combinations_with_replacement(faces_worst_first, rolled_count):
        ordering_count = factorial(rolled_count) / prod(map(factorial, Counter(faces).values()))
        probability = ordering_count / sides**rolled_count
        kept_faces, last_dropped = faces[abs(net_advantage) :], faces[abs(net_advantage) - 1]
        untied_faces = [face for face in kept_faces if face != last_dropped]
        # Ties drop the leftmost dice. A tied die is therefore the Primary Die only if it and the
        # dropped ones precede every other kept die.
        tied_count = faces.count(last_dropped)
        leading_count = faces[: abs(net_advantage)].count(last_dropped) + 1
        selection_count = comb(tied_count + len(untied_faces), leading_count)
        tied_primary_probability = comb(tied_count, leading_count) / selection_count
        distributions[last_dropped][sum(kept_faces) - last_dropped] += (
            probability * tied_primary_probability
        )
        for face in untied_faces:
            distributions[face][sum(kept_faces) - face] += (
                probability * (1 - tied_primary_probability) / len(untied_faces)
            )
    return distributions


@memoize_with_budget
def compute_explosion_distribution(sides: int, is_vicious: bool) -> FloatDistribution:
    vicious_die = build_die_distribution(sides if is_vicious else 0)
    final_roll = convolve_distributions(build_die_distribution(sides - 1), vicious_die)
    weighted_cases, previous_rolls, probability = [], ZERO_DISTRIBUTION, 1.0
    while probability > MIN_PROBABILITY:
        weighted_cases.append(
            (probability * (1 - 1 / sides), convolve_distributions(previous_rolls, final_roll))
        )
        previous_rolls = convolve_distributions(previous_rolls, sides, vicious_die)
        probability /= sides
    return mix_distributions(weighted_cases)


def compute_outcome_distributions(
    game: Nimble, user: NimbleCombatant, ability: NimbleAbility, target: NimbleCombatant
) -> dict[int, FloatDistribution]:
    """Map each outcome other than a miss to its joint distribution with the sum of the dice."""
    fight = game.fight
    variable_dice = forecast_variable_term(fight.context, ability.damage)
    if not ability.dice_count:
        flat_damage = ability.damage.constant if ability.damage else 0
        return {HIT: convolve_distributions(flat_damage, variable_dice)}
    is_single_target = ability.max_target_count == 1
    net_advantage = attacks.compute_attack_advantage(
        game, user, ability, target if is_single_target else None
    )
    bonus_sides = [sides for dice_count, sides in ability.bonus_dice for _ in range(dice_count)]
    bonus_dice = convolve_distributions(*map(build_die_distribution, bonus_sides), variable_dice)
    opening_count = sum(
        active_effect.effect is OPENING and active_effect.limited_to is target
        for active_effect in user.effects
    )
    anticipation_count = sum(
        active_effect.effect is ANTICIPATING for active_effect in target.effects
    )
    shifts = convolve_distributions(
        forecast_attack_bonus(user, ability, target), opening_count - anticipation_count
    )
    # With several dice, the points go where they help most, which the forecast omits.
    is_single_die = ability.dice_count == 1
    increase = max(0, sum_adjustments(fight, user, DIE_INCREASE, target)) * is_single_die
    weighted_cases: dict[int, list[tuple[float, FloatDistribution]]] = defaultdict(list)
    pools = compute_pool_distributions(ability.dice_count, ability.dice_sides, net_advantage)
    for face, other_dice in pools.items():
        if ability.is_tens_and_ones or not is_single_target:
            primary_value = (
                face * 10 if ability.is_tens_and_ones else min(ability.dice_sides, face + increase)
            )
            weighted_cases[HIT].append(
                (1, convolve_distributions(primary_value, other_dice, bonus_dice))
            )
            continue
        for shift, probability in shifts.items():
            primary_face = min(ability.dice_sides, max(1, face + shift) + increase)
            outcome = determine_attack_outcome(game, user, ability, target, primary_face)
            dice_distribution = convolve_distributions(primary_face, other_dice, bonus_dice)
            weighted_cases[outcome].append((probability, dice_distribution))
    distributions = {
        outcome: mix_distributions(outcome_cases)
        for outcome, outcome_cases in weighted_cases.items()
        if outcome != MISS
    }
    if CRIT in distributions:
        distributions[CRIT] = convolve_distributions(
            distributions[CRIT],
            compute_explosion_distribution(ability.dice_sides, ability.vicious),
            sum_adjustments(fight, user, CRIT_DAMAGE, target),
        )
    return distributions


def compute_mean_damage(
    game: Nimble,
    user: NimbleCombatant,
    ability: NimbleAbility,
    target: NimbleCombatant,
    parts: list[DamagePart],
    is_critical: bool = False,
    is_halved: bool = False,
) -> float:
    """Return the mean damage of `parts`, weighted by the total probability of `parts[0]`."""
    total, outcome_probability = 0.0, sum(parts[0][1].values())
    ignored_count = damage.count_ignored_armor_grades(game, user, ability, target, is_critical)
    merged_parts = merge_same_type_damage_parts(parts[0], parts[1:])
    for index, (damage_type, dice_distribution, flat_bonus) in enumerate(merged_parts):
        armor_grade = damage.get_effective_armor_grade(target, damage_type, ignored_count)
        consume_work_budget(len(dice_distribution) * STEPS_PER_RULE_CALL)
        for dice_total, probability in dice_distribution.items():
            dice_and_bonus = (
                (flat_bonus, 0) if index and not dice_total else (dice_total, flat_bonus)
            )
            after_armor = game.through_armor(*dice_and_bonus, armor_grade, is_halved)
            amount = compute_damage_after_defenses(game.fight, target, after_armor, damage_type)
            total += amount * probability * (outcome_probability if index else 1)
    return total


def forecast_ability(
    game: Nimble, user: NimbleCombatant, ability: NimbleAbility, target: NimbleCombatant
) -> Forecast | None:
    fight = game.fight
    if not ability.is_attack:
        damage_type, dice_distribution, flat_bonus = forecast_main_damage(
            fight, user, ability, target
        )
        fixed_damage = (
            ability.damage.constant
            if ability.damage is not None and not ability.damage.has_dice
            else 0
        )
        parts = [
            (
                damage_type,
                convolve_distributions(dice_distribution, fixed_damage),
                flat_bonus - fixed_damage,
            ),
            *forecast_extra_damage(fight, user, ability, target),
        ]
        save_probability = compute_save_probability(game, user, ability, target)
        return forecast_save_ability(
            ability,
            save_probability,
            lambda is_halved: compute_mean_damage(
                game, user, ability, target, parts, is_halved=is_halved
            ),
        )
    distributions = compute_outcome_distributions(game, user, ability, target)
    added_dice, flat_bonus = forecast_damage_bonus(user, target)
    expected_damage = 0.0
    for outcome, dice_distribution in distributions.items() if ability.damage is not None else ():
        main_part = (
            ability.damage_type,
            convolve_distributions(dice_distribution, added_dice),
            attacks.get_damage_modifier(ability) + flat_bonus,
        )
        other_parts = forecast_extra_damage(fight, user, ability, target, outcome == CRIT)
        if ability.max_target_count != 1:
            other_parts = other_parts[: len(ability.extra_damage)]
        expected_damage += compute_mean_damage(
            game, user, ability, target, [main_part, *other_parts], is_critical=outcome == CRIT
        )
    probabilities = {
        outcome: sum(dice_distribution.values())
        for outcome, dice_distribution in distributions.items()
    }
    omitted_mask = DIE_INCREASE | ANY_DIE_CRITS if ability.dice_count > 1 else 0
    omitted = list_adjusting_effect_names(user, omitted_mask, target)
    return Forecast(
        sum(probabilities.values()), probabilities.get(CRIT, 0), expected_damage, omitted
    )


def compute_save_probability(
    game: Nimble, user: NimbleCombatant, ability: NimbleAbility, target: NimbleCombatant
) -> float:
    stat = ability.save
    if not stat:
        return 0
    net_advantage = target.saves.get(stat, 0) + attacks.compute_rush_penalty(game, user)
    net_advantage += game.net_edge(*edges(game.fight, target, SAVE, stat=stat))
    bonus_distribution = convolve_distributions(
        *forecast_roll_additions(target, SAVE, other=None, stat=stat),
        target.modifiers[stat] if target.is_hero else 0,
    )
    return compute_joint_probability(
        lambda face, bonus: checks.is_save_successful(face, face + bonus, ability.dc),
        compute_advantage_distribution(build_die_distribution(20), net_advantage),
        bonus_distribution,
    )
