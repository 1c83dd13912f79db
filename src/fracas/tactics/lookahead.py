"""What an effect or a pool enables: the bonuses, triggers and abilities that depend on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.ability import (
    ABOUT_TO_DEAL_DAMAGE,
    ABOUT_TO_TAKE_DAMAGE,
    ATTACK_ROLLED,
    ATTACK_ROLLED_AGAINST,
    ATTACKED,
    ATTACKING,
    BLOODIED,
    CRIT,
    DEALT_DAMAGE,
    DIED,
    DOWN,
    DROPPED,
    FIGHT_START,
    HIT,
    INITIATIVE_ROLLED,
    KILL,
    MISS,
    RECEIVED_EVENTS,
    ROUND_START,
    TURN_END,
    TURN_START,
    USED,
    WAS_CRIT,
)
from fracas.engine.effect import Effect
from fracas.engine.trigger_event import OUTCOME_HIT, TriggerEvent
from fracas.tactics.bonus_damage import estimate_effect_damage
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimate_lookup import get_unknown_target_estimate
from fracas.tactics.estimates import PROBABILITY_SCALE, TURN_SCALE, VALUE_SCALE, clamp_estimate
from fracas.tactics.evaluation import clamp_value
from fracas.tactics.fighter_info import FighterInfo
from fracas.tactics.valuation import estimate_incoming_damage, evaluate_damage_dealt

if TYPE_CHECKING:
    from fracas.tactics.ability_evaluation import AbilityEvaluator

OWN_ATTACK_EVENTS: Final = (
    HIT | ATTACKING | ATTACK_ROLLED | ABOUT_TO_DEAL_DAMAGE | DEALT_DAMAGE | USED
)
RARE_EVENTS: Final = CRIT | MISS | KILL | WAS_CRIT | BLOODIED | DOWN | DROPPED | DIED
INCOMING_EVENTS: Final = RECEIVED_EVENTS | ATTACKED | ATTACK_ROLLED_AGAINST | ABOUT_TO_TAKE_DAMAGE


def evaluate_damage_bonus(
    evaluator: AbilityEvaluator, user: FighterInfo, enemy: FighterInfo, new_effect: Effect | None
) -> i64:
    """Return the value of what effects add to a round of the default attacks of `user`."""
    attack, fight, belief = user.profile.default_attack, evaluator.fight, evaluator.belief
    if attack is None:
        return 0
    outer_context, checkpoint = fight.context, evaluator.state.top
    evaluator.enter_context(user.fighter, attack.ability, None).target = enemy.fighter
    bonus = estimate_effect_damage(fight, user.fighter, enemy.fighter, new_effect)
    fight.context = outer_context
    evaluator.state.revert_to(checkpoint)
    chance = get_unknown_target_estimate(belief, user, attack).chance
    damage = bonus * user.profile.attacks_per_round // VALUE_SCALE * chance // PROBABILITY_SCALE
    return evaluate_damage_dealt(belief, clamp_estimate(damage))


def evaluate_abilities_per_round(
    evaluator: AbilityEvaluator,
    user: FighterInfo,
    candidates: list[CandidateAction],
    enemy: FighterInfo,
) -> i64:
    """Return the value in one round of all triggers in `candidates`, and of the best command."""
    was_disabled, evaluator.is_lookahead_disabled = evaluator.is_lookahead_disabled, True
    trigger_value: i64 = 0
    command_value: i64 = 0
    for candidate in candidates:
        if candidate.ability.when:
            trigger_value += evaluate_trigger_per_round(evaluator, user, candidate, enemy)
        else:
            command_value = max(command_value, evaluate_command(evaluator, user, candidate, enemy))
    evaluator.is_lookahead_disabled = was_disabled
    return clamp_value(trigger_value + command_value)


def evaluate_command(
    evaluator: AbilityEvaluator, user: FighterInfo, candidate: CandidateAction, enemy: FighterInfo
) -> i64:
    """Return what one use gains over the default attacks that it displaces."""
    belief = evaluator.belief
    value = evaluator.evaluate_free_use(user, candidate, enemy)
    if value <= 0:
        return 0
    turn_cost = min(TURN_SCALE, belief.policy.get_turn_cost(user.fighter, candidate.ability))
    return value - evaluate_damage_dealt(belief, user.threat * turn_cost // TURN_SCALE)


def evaluate_trigger_per_round(
    evaluator: AbilityEvaluator, user: FighterInfo, trigger: CandidateAction, enemy: FighterInfo
) -> i64:
    """Evaluate `trigger` on a typical hit by `user` or on it. A loss counts as 0."""
    belief, ability = evaluator.belief, trigger.ability
    kind = ability.when
    is_incoming = kind & INCOMING_EVENTS != 0
    if kind & (FIGHT_START | INITIATIVE_ROLLED):
        return 0
    # Occurrences in a round, in hundredths.
    frequency: i64 = VALUE_SCALE // 2
    if kind & (TURN_START | TURN_END | ROUND_START):
        frequency = VALUE_SCALE
    elif kind & OWN_ATTACK_EVENTS:
        frequency = user.profile.attacks_per_round * 3 // 4
    elif not kind & ~RARE_EVENTS:
        frequency = VALUE_SCALE // 6
    elif is_incoming:
        frequency = estimate_incoming_damage(belief, user) * VALUE_SCALE // belief.enemy_hit_damage
    is_limited = ability.per_round or ability.per_turn or ability.uses or ability.costs
    frequency = min(frequency, i64(VALUE_SCALE) if is_limited else i64(4 * VALUE_SCALE))
    attacker, defender = (enemy, user) if is_incoming else (user, enemy)
    damage = belief.enemy_hit_damage if is_incoming else user.profile.damage_per_hit
    # An enemy's attacks may be unknown, so the user's own stands in for them.
    attack = user.profile.default_attack
    cause = None if attack is None else attack.ability
    event = TriggerEvent(attacker.fighter, defender.fighter, cause, damage // VALUE_SCALE)
    event.outcome = OUTCOME_HIT
    value = evaluator.evaluate_trigger(user, trigger, event, kind)
    return max(0, value) // VALUE_SCALE * frequency


def evaluate_dependents(
    evaluator: AbilityEvaluator,
    user: FighterInfo,
    name: str,
    enemy: FighterInfo,
    new_effect: Effect | None = None,
) -> i64:
    """Return the value in one round of all that reads the effect or pool `name` on a sheet."""
    value: i64 = 0
    if name in user.profile.damage_bonus_dependencies:
        value = evaluate_damage_bonus(evaluator, user, enemy, new_effect)
    dependents = user.profile.dependents.get(name)
    if dependents is not None:
        value += evaluate_abilities_per_round(evaluator, user, dependents, enemy)
    return value
