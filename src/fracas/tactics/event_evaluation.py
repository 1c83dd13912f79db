"""The value of a change to a pending event: the difference between its values after and before."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import (
    ABOUT_TO_GAIN_EFFECT,
    ABOUT_TO_HEAL,
    ABOUT_TO_USE,
    ATTACK_ROLLED,
    ATTACK_ROLLED_AGAINST,
    ATTACKED,
    ATTACKING,
    INITIATIVE_ROLLED,
    SAVE_ROLLED,
)
from fracas.engine.context import AbilityContext
from fracas.engine.event_operations import (
    CancelOperation,
    EventOperation,
    RedirectOperation,
    RerollDiceOperation,
    RerollOperation,
    SetAmountOperation,
    SetDieOperation,
    SetOutcomeOperation,
)
from fracas.engine.fighter import Fighter
from fracas.engine.trigger_event import (
    KEEP_HIGHER,
    KEEP_NEW,
    OUTCOME_CRIT,
    OUTCOME_HIT,
    OUTCOME_MISS,
    TriggerEvent,
)
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.estimates import VALUE_SCALE, clamp_estimate
from fracas.tactics.evaluation import (
    evaluate_default_benefit,
    evaluate_effect,
    evaluate_hp_change,
)
from fracas.tactics.fighter_info import ROLE_ABSENT, ROLE_ENEMY, FighterInfo
from fracas.tactics.valuation import evaluate_damage_avoided, evaluate_damage_dealt

ATTACK_ROLL_EVENTS: Final = ATTACK_ROLLED | ATTACK_ROLLED_AGAINST
CRIT_DAMAGE_PERCENT: Final = 170
# The distance assumed between a roll's total and a DC that the bot does not know.
ASSUMED_MARGIN: Final = 4
MAX_SAMPLED_FACE_COUNT: Final = 20


@final
class EventEvaluator:
    """Evaluates changes to `event`, at the stage `kind`, for the viewer of `belief`."""

    def __init__(self, belief: BeliefState, event: TriggerEvent, kind: i64) -> None:
        self.belief: Final = belief
        self.event = event
        self.kind = kind
        self.original_amount = event.amount
        self.is_roll = event.sides > 0

    def evaluate_operation(
        self, context: AbilityContext, operation: EventOperation, target: Fighter
    ) -> i64:
        event = self.event
        face, amount, outcome, dc = event.face, event.amount, event.outcome, event.dc
        if self.is_roll and dc and not self.is_dc_known():
            event.dc = amount + (ASSUMED_MARGIN if outcome == OUTCOME_MISS else -ASSUMED_MARGIN)
        value = -self.evaluate_current_result()
        value += self.evaluate_changed_result(context, operation, target)
        event.face, event.amount, event.outcome, event.dc = face, amount, outcome, dc
        return value

    def is_dc_known(self) -> bool:
        opponent = self.event.recipient
        belief = self.belief
        return opponent is None or belief.are_defenses_known(belief.get_fighter_info(opponent))

    def evaluate_changed_result(
        self, context: AbilityContext, operation: EventOperation, target: Fighter
    ) -> i64:
        event = self.event
        if isinstance(operation, CancelOperation):
            return 0
        if isinstance(operation, RedirectOperation):
            return self.evaluate_result(target, event.amount, event.outcome)
        if isinstance(operation, SetOutcomeOperation):
            event.outcome = operation.outcome
        elif isinstance(operation, SetAmountOperation):
            amount = max(0, operation.amount.evaluate(context))
            if self.is_roll:
                event.set_amount(amount)
            elif amount or not event.amount:
                event.amount = amount
            else:
                return 0
        elif isinstance(operation, SetDieOperation) and self.is_roll:
            event.set_face(max(1, min(event.sides, operation.face.evaluate(context))))
        elif isinstance(operation, RerollOperation):
            return self.evaluate_reroll(operation.keep)
        elif isinstance(operation, RerollDiceOperation):
            return self.evaluate_single_die_reroll(operation.keep)
        else:
            return self.evaluate_current_result() + evaluate_default_benefit(self.belief)
        return self.evaluate_current_result()

    def evaluate_reroll(self, keep: i64) -> i64:
        event = self.event
        if not self.is_roll:
            return self.evaluate_damage_reroll(keep)
        face, amount, outcome = event.face, event.amount, event.outcome
        sample_count = min(event.sides, MAX_SAMPLED_FACE_COUNT)
        total: i64 = 0
        for index in range(sample_count):
            new_face = (index + 1) * event.sides // sample_count
            if keep == KEEP_NEW or (new_face - face) * keep > 0:
                event.set_face(new_face)
            total += self.evaluate_current_result()
            event.face, event.amount, event.outcome = face, amount, outcome
        return total // sample_count

    def evaluate_damage_reroll(self, keep: i64) -> i64:
        """The new damage is assumed to be half, or one and a half times, the attacker's mean."""
        event = self.event
        mean_amount = self.estimate_hit_damage() // VALUE_SCALE
        total: i64 = 0
        for half_count in range(1, 4, 2):
            amount = max(1, mean_amount * half_count // 2)
            is_kept = keep == KEEP_NEW or (amount - event.amount) * keep > 0
            amount = amount if is_kept else event.amount
            total += self.evaluate_result(event.recipient, amount, event.outcome)
        return total // 2

    def evaluate_single_die_reroll(self, keep: i64) -> i64:
        event = self.event
        faces = event.list_faces()
        min_face: i64 = min(faces)
        if not self.is_roll or min_face == faces[0]:
            return self.evaluate_reroll(keep)
        gap = event.sides - min_face
        gain = gap * (gap + 1) // (2 * event.sides)
        if keep != KEEP_HIGHER:
            gain = (event.sides + 1) // 2 - min_face
        return self.evaluate_result(event.recipient, event.amount + gain, event.outcome)

    def evaluate_current_result(self) -> i64:
        event = self.event
        subject = event.actor if self.kind & SAVE_ROLLED else event.recipient
        return self.evaluate_result(subject, event.amount, event.outcome)

    def evaluate_result(self, subject: Fighter | None, amount: i64, outcome: i64) -> i64:
        """Return the value of the event if it happens to `subject` with `amount` and `outcome`."""
        belief, kind, actor = self.belief, self.kind, self.event.actor
        if kind & (INITIATIVE_ROLLED | ABOUT_TO_USE) and actor is not None:
            return self.evaluate_actor_result(belief.get_fighter_info(actor), amount)
        if subject is None and belief.primary_enemy is not None:
            subject = belief.primary_enemy.fighter
        if subject is None:
            return 0
        info = belief.get_fighter_info(subject)
        if info.role == ROLE_ABSENT:
            return 0
        if kind & SAVE_ROLLED:
            return self.evaluate_failed_save(info) if outcome == OUTCOME_MISS else i64(0)
        if kind & ABOUT_TO_GAIN_EFFECT:
            return self.evaluate_pending_effect(info)
        damage = clamp_estimate(amount * VALUE_SCALE)
        if kind & ABOUT_TO_HEAL:
            return evaluate_hp_change(belief, info, damage)
        if self.is_roll:
            damage = self.estimate_rolled_damage(amount, outcome)
        elif kind & (ATTACKING | ATTACKED):
            damage = self.estimate_hit_damage() * 2 // 3
        elif not damage:
            damage = self.estimate_hit_damage()
        # The cost of harm is capped, so this keeps a free trigger from adding to a lethal amount.
        tie_break = i64(0) if info.role == ROLE_ENEMY else damage // VALUE_SCALE
        return belief.policy.evaluate_pending_harm(info, kind, damage, belief) - tie_break

    def evaluate_actor_result(self, actor: FighterInfo, amount: i64) -> i64:
        """A use is worth a turn of its actor, and a point of initiative a twentieth of one."""
        belief = self.belief
        damage = actor.threat
        if self.kind & INITIATIVE_ROLLED:
            damage = clamp_estimate(damage * min(amount, 100) // 20)
        if actor.role == ROLE_ENEMY:
            return -evaluate_damage_avoided(belief, damage)
        return evaluate_damage_dealt(belief, damage)

    def estimate_hit_damage(self) -> i64:
        belief, actor = self.belief, self.event.actor
        if actor is None:
            return belief.enemy_hit_damage
        info = belief.get_fighter_info(actor)
        is_known = info.is_sheet_known or actor.last_turn_start_round > 0
        return info.profile.damage_per_hit if is_known else info.profile.approximate_hit_damage

    def estimate_rolled_damage(self, amount: i64, outcome: i64) -> i64:
        """In a roll with no DC, the total is also the damage."""
        if outcome < OUTCOME_HIT:
            return 0
        damage = self.estimate_hit_damage()
        if outcome == OUTCOME_CRIT:
            damage = damage * CRIT_DAMAGE_PERCENT // 100
        if not self.event.dc:
            damage += clamp_estimate((amount - self.original_amount) * VALUE_SCALE)
        return max(VALUE_SCALE, damage)

    def evaluate_failed_save(self, roller: FighterInfo) -> i64:
        belief, ability = self.belief, self.event.ability
        value: i64 = 0
        if ability is not None:
            if ability.damage is not None and not ability.is_attack:
                damage = belief.get_dice_mean(ability.damage)
                damage = damage // 2 if ability.is_halved_on_save else damage
                value = evaluate_hp_change(belief, roller, -damage)
            for effect in ability.effects:
                value += evaluate_effect(belief, belief.get_effect_profile(effect, ability), roller)
        return value or self.evaluate_unknown_harm(roller)

    def evaluate_pending_effect(self, owner: FighterInfo) -> i64:
        belief, ability = self.belief, self.event.ability
        for effect in () if ability is None else ability.effects:
            if effect.name in self.event.topics:
                return evaluate_effect(belief, belief.get_effect_profile(effect, ability), owner)
        return self.evaluate_unknown_harm(owner)

    def evaluate_unknown_harm(self, victim: FighterInfo) -> i64:
        """Assume that `victim` loses half of a turn."""
        if victim.role == ROLE_ENEMY:
            return evaluate_damage_avoided(self.belief, victim.threat // 2)
        return -evaluate_damage_dealt(self.belief, victim.threat // 2)
