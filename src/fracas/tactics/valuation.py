"""The value of HP and damage to the viewer's side, as a share of `STRENGTH_SCALE`."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.tactics.belief_state import STRENGTH_SCALE, BeliefState
from fracas.tactics.estimates import MAX_ESTIMATE, PROBABILITY_SCALE
from fracas.tactics.fighter_info import FighterInfo


def evaluate_damage_to_enemy(belief: BeliefState, enemy: FighterInfo, damage: i64) -> i64:
    """Value `damage` by the HP that it removes and by how much sooner it defeats `enemy`."""
    damage = min(damage, enemy.effective_hp)
    is_up = enemy.fighter.status == STATUS_UP
    attrition_value = damage * belief.value_per_hp if is_up else i64(0)
    threat_value = enemy.useful_threat * belief.value_per_threat // enemy.effective_hp * damage
    threat_gain = (threat_value - attrition_value) * belief.weights.enemy_threat // 100
    # A harmless enemy must be defeated too.
    return max(attrition_value + threat_gain, attrition_value // 64)


def discount_overkill(belief: BeliefState, enemy: FighterInfo, damage: i64, chance: i64) -> i64:
    """Return the `effective_hp` of `enemy` that mean `damage` with hit `chance` removes."""
    hit_damage = min(MAX_ESTIMATE, damage * PROBABILITY_SCALE // max(1, chance))
    hp = enemy.apparent_hp
    required_damage = max(hp + hit_damage * belief.weights.overkill // 100, hit_damage + hp // 8)
    return (
        damage * min(MAX_ESTIMATE, enemy.effective_hp) // max(1, min(MAX_ESTIMATE, required_damage))
    )


def evaluate_damage_to_ally(belief: BeliefState, ally: FighterInfo, damage: i64) -> i64:
    """Return the value of preventing `damage` to `ally`."""
    hp = ally.effective_hp + belief.enemy_hit_damage // 2 + 1
    return evaluate_ally_hp(belief, min(damage, hp), hp, ally.threat)


def evaluate_restored_hp(belief: BeliefState, ally: FighterInfo, healing: i64) -> i64:
    hp = ally.effective_hp if ally.fighter.hp else i64(0)
    healed_hp = hp + healing + belief.enemy_hit_damage // 2
    return evaluate_ally_hp(belief, healing, healed_hp, ally.profile.threat)


def evaluate_ally_hp(belief: BeliefState, amount: i64, hp: i64, threat: i64) -> i64:
    threat_value = threat * (STRENGTH_SCALE // max(threat, belief.ally_threat))
    attrition_value = amount * (STRENGTH_SCALE // max(amount, belief.ally_hp))
    threat_value = threat_value // max(1, hp) * amount
    value = attrition_value + (threat_value - attrition_value) * belief.weights.ally_threat // 100
    return value * belief.ally_hp_weight // 100


def evaluate_death_risk(belief: BeliefState, ally: Fighter) -> i64:
    """Return the value of saving `ally`, at 0 HP, from death. It grows with safety."""
    if not ally.is_hero or belief.preset.is_reckless:
        return 0
    weight = belief.weights.death * (100 + 4 * belief.safety_percent) * belief.preset.ally_hp_weight
    risk = belief.policy.estimate_death_risk(ally)
    return STRENGTH_SCALE // (PROBABILITY_SCALE * 1_000_000) * risk * weight


def evaluate_damage_dealt(belief: BeliefState, damage: i64) -> i64:
    """Return the value of `damage`, which may be negative, to an unspecified enemy."""
    return max(-belief.enemy_hp, min(damage, belief.enemy_hp)) * belief.value_per_hp


def evaluate_damage_avoided(belief: BeliefState, damage: i64) -> i64:
    """Return the value of preventing `damage` to an unspecified ally."""
    damage = max(-belief.ally_hp, min(damage, belief.ally_hp))
    return damage * (STRENGTH_SCALE // belief.ally_hp) * belief.ally_hp_weight // 100


def estimate_incoming_damage(belief: BeliefState, ally: FighterInfo) -> i64:
    """Return the damage per round expected on `ally`: an even share, doubled if it is weak."""
    even_share = belief.enemy_threat // max(1, belief.ally_count)
    is_weak = ally.effective_hp * belief.ally_count < belief.ally_hp * 2 // 3
    return min(MAX_ESTIMATE, min(belief.enemy_threat, even_share * 2 if is_weak else even_share))
