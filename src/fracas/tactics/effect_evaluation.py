"""The value of applying effects: their impact on damage, and the abilities that they enable."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from fracas.engine.fighter import STATUS_UP, ActiveEffect
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.candidate_actions import CandidateAction, EffectProfile
from fracas.tactics.estimates import VALUE_SCALE
from fracas.tactics.evaluation import (
    clamp_value,
    estimate_effect_duration,
    evaluate_default_benefit,
    evaluate_effect,
    has_effect_immunity,
)
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo
from fracas.tactics.lookahead import (
    evaluate_abilities_per_round,
    evaluate_damage_bonus,
    evaluate_dependents,
)

if TYPE_CHECKING:
    from fracas.tactics.ability_evaluation import AbilityEvaluator


def evaluate_effects(
    evaluator: AbilityEvaluator, user: FighterInfo, candidate: CandidateAction, owner: FighterInfo
) -> i64:
    belief, fighter = evaluator.belief, owner.fighter
    if fighter.status != STATUS_UP:
        return 0
    value: i64 = 0
    for profile in candidate.effect_profiles:
        effect = profile.effect
        is_present = fighter.find_effect(effect.name) is not None
        if is_present and not (effect.stacks or (effect.is_supplement and value)):
            continue
        if belief.are_defenses_known(owner) and has_effect_immunity(fighter, effect.name):
            continue
        if effect.is_unique and is_applied_by(evaluator, effect.name, user):
            continue
        for replaced in fighter.effects if effect.group and not is_present else ():
            if replaced.effect.group == effect.group:
                value -= evaluate_effect(belief, belief.get_effect_profile(replaced.effect), owner)
        effect_value = evaluate_effect(belief, profile, owner)
        if not effect_value and profile.has_unforecast_part:
            effect_value = evaluate_unforecast_effect(belief, candidate, profile, owner)
        value += effect_value
        if not evaluator.is_lookahead_disabled:
            value += evaluate_enabled_abilities(evaluator, user, profile, owner)
    is_breakable = candidate.ability.concentration
    return clamp_value(value // 100 * belief.weights.concentration if is_breakable else value)


def evaluate_unforecast_effect(
    belief: BeliefState, candidate: CandidateAction, profile: EffectProfile, owner: FighterInfo
) -> i64:
    """Return a small value for each round, for an effect on whom its ability is meant for."""
    is_harmful = candidate.ability.is_harmful or profile.effect.is_harmful()
    rounds = estimate_effect_duration(belief, profile, owner)
    value = evaluate_default_benefit(belief) // (4 * VALUE_SCALE) * rounds
    return value if is_harmful == (owner.role == ROLE_ENEMY) else -value


def is_applied_by(evaluator: AbilityEvaluator, effect_name: str, source: FighterInfo) -> bool:
    for info in evaluator.belief.fighter_infos:
        if info.fighter.effects and info.fighter.status == STATUS_UP:
            active_effect = info.fighter.find_effect(effect_name)
            if active_effect is not None and active_effect.source is source.fighter:
                return True
    return False


def evaluate_enabled_abilities(
    evaluator: AbilityEvaluator, user: FighterInfo, profile: EffectProfile, owner: FighterInfo
) -> i64:
    """Return the value of what an effect grants, and of all on a sheet that reads it."""
    belief, effect = evaluator.belief, profile.effect
    is_on_enemy = owner.role == ROLE_ENEMY
    reader = user if is_on_enemy else owner
    enemy = owner if is_on_enemy else belief.primary_enemy
    name = effect.group if effect.group in reader.profile.dependents else effect.name
    is_read = name in reader.profile.dependents or name in reader.profile.damage_bonus_dependencies
    if enemy is None or not (is_read or profile.needs_lookahead):
        return 0
    attack = owner.profile.default_attack
    needs_attack = profile.ends_with_turn and not (is_on_enemy or evaluator.event_kind)
    if needs_attack and not (
        attack is not None and belief.policy.is_ability_available(owner.fighter, attack.ability)
    ):
        return 0
    # On an enemy, the value per round is assumed to be the same for each.
    if not is_on_enemy or profile.lookahead_epoch != evaluator.epoch:
        profile.lookahead_epoch = evaluator.epoch if is_on_enemy else i64(-1)
        profile.lookahead_value = measure_effect_gain(evaluator, user, profile, owner, enemy, name)
    rounds = estimate_effect_duration(belief, profile, owner)
    return clamp_value(profile.lookahead_value // VALUE_SCALE * rounds // 100 * belief.weights.buff)


def measure_effect_gain(
    evaluator: AbilityEvaluator,
    user: FighterInfo,
    profile: EffectProfile,
    owner: FighterInfo,
    enemy: FighterInfo,
    name: str,
) -> i64:
    """Assume that `owner` has the effect, which is read as `name`. Return the gain per round."""
    belief, effect, is_on_enemy = evaluator.belief, profile.effect, owner is enemy
    reader = user if is_on_enemy else owner
    adds_variable_damage = profile.adds_variable_damage and not is_on_enemy
    adds_variable_damage &= name not in reader.profile.damage_bonus_dependencies
    value = -evaluate_dependents(evaluator, reader, name, enemy)
    if adds_variable_damage:
        value -= evaluate_damage_bonus(evaluator, reader, enemy, None)
    evaluator.state.add_effects(owner.fighter, (ActiveEffect(effect, user.fighter),))
    value += evaluate_dependents(evaluator, reader, name, enemy, effect)
    if adds_variable_damage:
        value += evaluate_damage_bonus(evaluator, reader, enemy, effect)
    if effect.abilities and not is_on_enemy:
        granted = [belief.get_candidate(owner, ability) for ability in effect.abilities]
        value += evaluate_abilities_per_round(evaluator, owner, granted, enemy)
    elif effect.abilities:
        value += evaluate_default_benefit(belief)
    return value
