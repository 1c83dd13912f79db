"""The values of damage, healing, effects, moves and summons, and the cost of a limited use."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.engine.ability import HIT, Ability, SummonDefinition
from fracas.engine.context import AbilityContext
from fracas.engine.damage import get_type_defenses, includes_damage_type
from fracas.engine.effects import is_immune_to_effect
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.movement import get_max_speed
from fracas.engine.occupancy import compute_distance
from fracas.engine.triggers import create_attack_addon_context
from fracas.grid.paths import STEP_COST
from fracas.tactics.belief_state import STRENGTH_SCALE, BeliefState
from fracas.tactics.candidate_actions import CandidateAction, EffectProfile
from fracas.tactics.estimate_lookup import get_effect_impact, get_outcome_estimate
from fracas.tactics.estimates import (
    MAX_ESTIMATE,
    PROBABILITY_SCALE,
    TURN_SCALE,
    VALUE_SCALE,
    OutcomeEstimate,
)
from fracas.tactics.fighter_info import ROLE_ALLY, ROLE_ENEMY, FighterInfo
from fracas.tactics.retreat import is_melee_enemy
from fracas.tactics.valuation import (
    discount_overkill,
    estimate_incoming_damage,
    evaluate_damage_avoided,
    evaluate_damage_dealt,
    evaluate_damage_to_ally,
    evaluate_damage_to_enemy,
    evaluate_death_risk,
    evaluate_restored_hp,
)

# Bots do not summon once the fight has this many fighters.
SUMMON_FIGHTER_LIMIT: Final = 200
# Thresholds on `BeliefState.survival_ratio`, in percent.
WINNING_SURVIVAL_RATIO: Final = 500
DANGER_SURVIVAL_RATIO: Final = 150
# Below 100, so that attacking such an enemy still beats a worthless action.
MAX_PERIODIC_DEFEAT_PERCENT: Final = 95
# Small enough that its product with a percentage or a count cannot overflow.
MAX_VALUE: Final = 64 * STRENGTH_SCALE


def clamp_value(value: i64) -> i64:
    return max(-MAX_VALUE, min(MAX_VALUE, value))


def evaluate_default_benefit(belief: BeliefState) -> i64:
    """Return the value of a benefit that no estimate covers: a quarter of the viewer's attack."""
    viewer = belief.viewer
    damage = i64(0) if viewer is None else viewer.profile.damage_per_use
    return evaluate_damage_dealt(belief, max(VALUE_SCALE, damage) // 4)


def get_current_estimate(
    belief: BeliefState, user: FighterInfo, candidate: CandidateAction, target: FighterInfo
) -> OutcomeEstimate:
    fight, policy, ability = belief.fight, belief.policy, candidate.ability
    net_advantage: i64 = 0
    has_effects = len(user.fighter.effects) + len(target.fighter.effects) > 0
    if ability.is_attack and (has_effects or policy.has_custom_advantage or fight.uses_grid):
        net_advantage = policy.estimate_advantage(user.fighter, ability, target.fighter)
    return get_outcome_estimate(belief, user, candidate, target, net_advantage)


def evaluate_direct_damage(
    belief: BeliefState,
    user: FighterInfo,
    ability: Ability,
    target: FighterInfo,
    estimate: OutcomeEstimate,
) -> i64:
    """Return the value of the damage of `ability` to `target`; negative for an ally."""
    fighter = target.fighter
    known_target = fighter if belief.are_defenses_known(target) else None
    damage = belief.policy.estimate_hp_loss(user.fighter, ability, known_target, estimate)
    if fighter.effects:
        damage = apply_effect_defenses(fighter, ability.damage_type, damage)
    if target.role != ROLE_ENEMY:
        if not fighter.hp:
            damage = target.effective_hp + VALUE_SCALE
        return -evaluate_damage_to_ally(belief, target, damage)
    if fighter.status != STATUS_UP and not target.threat:
        return 0
    is_all_or_nothing = ability.is_attack or not ability.is_halved_on_save
    chance = estimate.chance if is_all_or_nothing else i64(PROBABILITY_SCALE)
    damage = discount_overkill(belief, target, damage, chance)
    if fighter.effects and user.is_player_controlled:
        damage = discount_periodic_defeat(belief, target, damage)
    # Add 1 so that an attack with no expected damage still beats doing nothing.
    return evaluate_damage_to_enemy(belief, target, damage) + 1


def discount_periodic_defeat(belief: BeliefState, enemy: FighterInfo, damage: i64) -> i64:
    """Reduce `damage` by the chance that periodic damage is about to defeat `enemy` anyway."""
    tick_damage: i64 = 0
    for active_effect in enemy.fighter.effects:
        if active_effect.effect.damage_each_round is not None:
            profile = belief.get_effect_profile(active_effect.effect)
            tick_damage += estimate_periodic_damage(profile, enemy)
    # The damage is taken to be uniform, from 1 to twice its mean.
    max_damage = 2 * min(MAX_ESTIMATE, tick_damage) * belief.weights.periodic_defeat // 100
    # At 0 HP, what defeats it is up to the game.
    if max_damage <= enemy.apparent_hp or not enemy.fighter.hp:
        return damage
    percent = (max_damage - enemy.apparent_hp) * 100 // max(1, max_damage - VALUE_SCALE)
    return damage - damage * min(MAX_PERIODIC_DEFEAT_PERCENT, percent) // 100


def estimate_granted_damage(
    belief: BeliefState, user: Fighter, weapon: Ability, target: Fighter
) -> i64:
    """Return the mean damage that the automatic on-hit abilities from effects add to a hit."""
    damage: i64 = 0
    for active_effect in user.effects:
        if active_effect.effect.is_passive or not active_effect.effect.trigger_mask & HIT:
            continue
        for ability in active_effect.effect.abilities:
            dice = ability.damage
            if (
                dice is not None
                and not ability.requires_confirmation
                and create_attack_addon_context(
                    belief.fight, user, ability, weapon, target, is_critical=False
                )
            ):
                damage += belief.get_dice_mean(dice)
    return damage


def evaluate_hp_change(belief: BeliefState, target: FighterInfo, change: i64) -> i64:
    """Return the value of `target` gaining `change` HP for certain, or losing them if negative."""
    if change > 0:
        return evaluate_healing(belief, target, change, ignores_threshold=True)
    if target.role == ROLE_ENEMY:
        return evaluate_damage_to_enemy(belief, target, -change)
    return -belief.policy.estimate_damage_cost(target, -change, belief)


def discount_secondary_target_value(
    belief: BeliefState, candidate: CandidateAction, total: i64, max_value: i64
) -> i64:
    """Discount the value of damage to secondary targets, which pays off only later."""
    is_spread_damage = candidate.ability.damage is not None and total > max_value
    weight = belief.weights.secondary_target if is_spread_damage else i64(100)
    return max_value + (total - max_value) * weight // 100


def apply_effect_defenses(fighter: Fighter, damage_type: str, damage: i64) -> i64:
    for active_effect in fighter.effects:
        if active_effect.effect.predicate is not None:
            continue
        if includes_damage_type(active_effect.effect.immune, damage_type):
            return 0
        if includes_damage_type(active_effect.effect.resist, damage_type):
            return damage // 2
    return damage


def evaluate_free_move(belief: BeliefState, mover: FighterInfo, distance: i64) -> i64:
    """Return the value of moving `mover` by `distance`, in game units, at no cost in actions."""
    fight, fighter, attack = belief.fight, mover.fighter, mover.profile.default_attack
    if mover.role == ROLE_ENEMY:
        return evaluate_push(belief, mover, distance)
    enemy = belief.find_nearest_enemy(fighter) if fight.uses_grid else None
    square_count = distance // fight.movement_rules.square_size
    if enemy is None or attack is None or not square_count:
        return 0
    enemy_distance = compute_distance(fighter, fighter.x, fighter.y, enemy)
    gap = enemy_distance - attack.reach
    if gap <= 0:
        is_engaged_shooter = enemy_distance <= 1 and not attack.ability.is_melee
        return evaluate_default_benefit(belief) if is_engaged_shooter else i64(0)
    policy = belief.policy
    if gap * STEP_COST <= policy.get_free_movement(fighter):
        return 0
    # It saves the part of a turn that walking would take, or else a share of a lost turn.
    turn_fraction = policy.get_movement_turn_cost(fighter, gap * STEP_COST) or i64(TURN_SCALE // 2)
    turn_fraction = min(TURN_SCALE, turn_fraction) * min(square_count, gap) // gap
    return evaluate_damage_dealt(belief, mover.threat * turn_fraction // TURN_SCALE)


def evaluate_push(belief: BeliefState, enemy: FighterInfo, distance: i64) -> i64:
    """Return the value of the attacks that a melee `enemy` loses by walking `distance` back."""
    if not (belief.fight.uses_grid and is_melee_enemy(enemy)):
        return 0
    speed = max(1, get_max_speed(enemy.fighter))
    lost_percent = min(100, distance * 100 // speed)
    # A short push rarely costs an attack, since most games grant some free movement.
    return evaluate_damage_avoided(belief, enemy.threat * lost_percent * lost_percent // 20_000)


def has_effect_immunity(fighter: Fighter, effect_name: str) -> bool:
    can_be_immune = fighter.has_type_defenses or len(fighter.effects) > 0
    return can_be_immune and is_immune_to_effect(fighter, effect_name)


def evaluate_healing(
    belief: BeliefState, target: FighterInfo, healing: i64, ignores_threshold: bool
) -> i64:
    fighter, weights = target.fighter, belief.weights
    healing = min(healing, (fighter.max_hp - fighter.hp) * VALUE_SCALE)
    if healing <= 0:
        return 0
    if target.role == ROLE_ENEMY:
        return -evaluate_damage_to_enemy(belief, target, healing)
    if not (ignores_threshold or needs_healing(belief, fighter)):
        return 0
    value = evaluate_restored_hp(belief, target, healing) // 100
    if fighter.hp:
        return value * weights.healing
    return value * weights.revival + evaluate_death_risk(belief, fighter)


def needs_healing(belief: BeliefState, fighter: Fighter) -> bool:
    heal_threshold = belief.preset.heal_threshold * belief.weights.heal_threshold
    return fighter.hp * 10_000 <= fighter.max_hp * heal_threshold


def should_consider_protecting(protector: Fighter, ally: Fighter, damage: i64) -> bool:
    """Return whether `damage` leaves `ally` below both `protector` and a third of its max HP."""
    return ally.hp < protector.hp and ally.hp - damage < ally.max_hp // 3


def is_needless_healing(belief: BeliefState, candidate: CandidateAction) -> bool:
    """Return whether `candidate` only heals, while no ally of the viewer needs that."""
    if not candidate.is_only_healing or candidate.preference_rank:
        return False
    for target in belief.fighter_infos:
        if target.role == ROLE_ALLY and needs_healing(belief, target.fighter):
            return False
    return True


def evaluate_temp_hp(
    belief: BeliefState, ally: FighterInfo, temp_hp: i64, is_hit_pending: bool
) -> i64:
    fighter = ally.fighter
    is_worthwhile = temp_hp > fighter.temp_hp * VALUE_SCALE * 2
    if ally.role == ROLE_ENEMY or fighter.status != STATUS_UP or not is_worthwhile:
        return 0
    rounds = belief.remaining_rounds
    incoming_damage = estimate_incoming_damage(belief, ally) * rounds // VALUE_SCALE
    weight = belief.weights.temp_hp
    if is_hit_pending:
        incoming_damage, weight = incoming_damage + belief.enemy_hit_damage, 100
    absorbed_damage = min(incoming_damage, temp_hp - fighter.temp_hp * VALUE_SCALE)
    return evaluate_damage_to_ally(belief, ally, absorbed_damage) // 100 * weight


def estimate_effect_duration(
    belief: BeliefState, effect_profile: EffectProfile, owner: FighterInfo
) -> i64:
    """Return the rounds until the effect or the fight ends, or an enemy `owner` is defeated."""
    remaining_rounds = max(VALUE_SCALE // 2, belief.remaining_rounds - VALUE_SCALE // 4)
    rounds = min(effect_profile.expected_rounds, remaining_rounds)
    if owner.role != ROLE_ENEMY:
        return rounds
    survival_rounds = 2 * owner.effective_hp * VALUE_SCALE // belief.ally_threat
    return min(rounds, VALUE_SCALE // 4 + min(MAX_ESTIMATE, survival_rounds))


def evaluate_effect(belief: BeliefState, effect_profile: EffectProfile, owner: FighterInfo) -> i64:
    impact = get_effect_impact(belief, effect_profile, owner)
    rounds = estimate_effect_duration(belief, effect_profile, owner)
    damage_dealt: i64 = 0
    if not effect_profile.expires_before_acting:
        damage_dealt = owner.threat * impact.dealt_change // PROBABILITY_SCALE
    periodic_damage = estimate_periodic_damage(effect_profile, owner)
    damage_taken = periodic_damage - effect_profile.healing_per_round
    if owner.role == ROLE_ENEMY:
        focused_damage = belief.ally_threat // min(2, max(1, belief.enemy_count))
        damage_taken += min(MAX_ESTIMATE, focused_damage) * impact.taken_change // PROBABILITY_SCALE
        damage_taken = damage_taken * rounds // VALUE_SCALE
        damage_value = (
            evaluate_damage_to_enemy(belief, owner, damage_taken)
            if damage_taken > 0
            else evaluate_damage_dealt(belief, damage_taken)
        )
        value = damage_value - evaluate_damage_avoided(belief, damage_dealt * rounds // VALUE_SCALE)
        # Periodic damage is as certain as any other, and is not weighted.
        return value if periodic_damage else value // 100 * belief.weights.debuff
    incoming_damage = estimate_incoming_damage(belief, owner)
    damage_taken += incoming_damage * impact.taken_change // PROBABILITY_SCALE
    dealt_value = evaluate_damage_dealt(belief, damage_dealt * rounds // VALUE_SCALE)
    value = dealt_value - evaluate_damage_avoided(belief, damage_taken * rounds // VALUE_SCALE)
    return value // 100 * belief.weights.buff


def estimate_periodic_damage(effect_profile: EffectProfile, owner: FighterInfo) -> i64:
    damage_type = effect_profile.effect.damage_type
    if not (effect_profile.damage_per_round and owner.has_known_type_defense(damage_type)):
        return effect_profile.damage_per_round
    is_immune, is_resistant, is_vulnerable = get_type_defenses(owner.fighter, damage_type)
    if is_immune or includes_damage_type(owner.fighter.absorb, damage_type):
        return 0
    damage = effect_profile.damage_per_round * (2 if is_vulnerable else 1)
    return damage // 2 if is_resistant else damage


def evaluate_summon(belief: BeliefState, creature: Fighter) -> i64:
    profile = belief.get_profile(creature)
    # A commanded summon can attack at once, while any other waits for its turn.
    delay: i64 = 0 if creature.is_commanded else VALUE_SCALE // 2
    rounds = max(0, belief.remaining_rounds - delay)
    damage_value = evaluate_damage_dealt(belief, profile.threat * rounds // VALUE_SCALE)
    return (damage_value + evaluate_damage_avoided(belief, profile.hp)) // 2


def evaluate_summons(
    belief: BeliefState, context: AbilityContext, summons: tuple[SummonDefinition, ...]
) -> i64:
    if len(belief.fighter_infos) >= SUMMON_FIGHTER_LIMIT:
        return 0
    value: i64 = 0
    for summon in summons:
        mean_count = min(20 * VALUE_SCALE, belief.get_dice_mean(summon.count_dice))
        if summon.max_count is not None:
            room = summon.max_count.evaluate(context)
            for existing in context.user.list_summons():
                room -= i64(existing.creature_type == summon.creature.creature_type)
            mean_count = min(mean_count, max(0, room) * VALUE_SCALE)
        value_per_creature = evaluate_summon(belief, summon.creature)
        value += min(STRENGTH_SCALE, value_per_creature // VALUE_SCALE * mean_count)
    return value


def compute_resource_cost(
    belief: BeliefState, user: FighterInfo, candidate: CandidateAction
) -> i64:
    """Return the cost of the mana, slot and uses of `candidate`."""
    ability = candidate.ability
    if candidate.preference_rank:
        return 0
    is_restored_per_encounter = ability.is_per_encounter and not (ability.mana or ability.level)
    fraction: i64 = PROBABILITY_SCALE
    if belief.remaining_fight_count:
        fraction = belief.policy.get_remaining_resource_fraction(user.fighter, ability)
    price = compute_unit_price(belief, user, is_restored_per_encounter, fraction)
    return price // VALUE_SCALE * candidate.resource_units


def compute_unit_price(
    belief: BeliefState, user: FighterInfo, is_restored_per_encounter: bool, remaining_fraction: i64
) -> i64:
    """Return the value that a limited use must gain over a free one.

    The price is higher for players' fighters that can afford to conserve resources.
    """
    if belief.preset.is_reckless:
        return 0
    cost_weight = belief.preset.resource_cost_weight * belief.weights.resource_cost // 100
    if user.is_player_controlled and not is_restored_per_encounter:
        survival_ratio = belief.survival_ratio
        remaining_fight_count = belief.remaining_fight_count
        reserve_fraction = PROBABILITY_SCALE * remaining_fight_count // (remaining_fight_count + 1)
        is_conserving = remaining_fraction < reserve_fraction
        is_won = survival_ratio > WINNING_SURVIVAL_RATIO and belief.rounds_to_win < VALUE_SCALE
        if is_won or (is_conserving and survival_ratio > DANGER_SURVIVAL_RATIO):
            cost_weight += 300
        elif survival_ratio <= DANGER_SURVIVAL_RATIO:
            cost_weight = cost_weight * belief.weights.hard_fight_cost // 100
    return evaluate_damage_dealt(belief, user.profile.damage_per_use) // 100 * cost_weight
