"""Rolls against a number, and pending hits, as events that triggers can change."""

from __future__ import annotations

from mypy_extensions import i64, mypyc_attr

from fracas.engine.ability import ABOUT_TO_BE_HIT, ATTACK_ROLLED, ATTACK_ROLLED_AGAINST, Ability
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.trigger_event import KEEP_NEW, OUTCOME_HIT, OUTCOME_MISS, TriggerEvent


@mypyc_attr(allow_interpreted_subclasses=True)
class D20Roll(TriggerEvent):
    """`amount` is the total. A game overrides `compute_outcome` if natural faces matter."""

    def __init__(
        self, fight: Fight, roller: Fighter, opponent: Fighter | None, ability: Ability | None
    ) -> None:
        super().__init__(roller, opponent, ability)
        self.fight = fight
        self.roller = roller
        self.sides = 20
        self.net_advantage: i64 = 0

    def set_result(self, face: i64, total: i64, dc: i64) -> None:
        self.face, self.amount, self.dc = face, total, dc
        self.outcome = self.compute_outcome()

    def compute_outcome(self) -> i64:
        return OUTCOME_HIT if self.amount >= self.dc else OUTCOME_MISS

    def set_amount(self, amount: i64) -> None:
        self.set_result(self.face, amount, self.dc)

    def set_face(self, face: i64) -> None:
        self.set_result(face, self.amount + face - self.face, self.dc)

    def dispatch(self, kind: i64) -> None:
        """Offer the roll to triggers. ATTACK_ROLLED is followed by the stage of its target."""
        fight, opponent = self.fight, self.recipient
        fight.dispatch(self, kind, self.roller)
        if kind == ATTACK_ROLLED and opponent is not None:
            fight.dispatch(self, ATTACK_ROLLED_AGAINST, opponent)

    def reroll(self, keep: i64) -> None:
        bonus = self.amount - self.face
        face = self.fight.die(self.roller, "reroll", self.sides, self.net_advantage, bonus)
        if keep == KEEP_NEW or (face - self.face) * keep > 0:
            self.set_face(face)


def has_attack_roll_listener(fight: Fight) -> bool:
    return fight.trigger_mask & (ATTACK_ROLLED | ATTACK_ROLLED_AGAINST) != 0


def dispatch_pending_hit(
    fight: Fight,
    attacker: Fighter,
    weapon: Ability,
    target: Fighter,
    outcome: i64 = OUTCOME_HIT,
    margin: i64 = 0,
) -> Fighter | None:
    """Dispatch ABOUT_TO_BE_HIT before damage is rolled. Return the recipient, or None if cancelled.

    `margin` is the attack's total less the number that it needed.
    """
    if not fight.has_listener(ABOUT_TO_BE_HIT, target):
        return target
    event = TriggerEvent(attacker, target, weapon)
    # Formulas read the margin as `amount - dc`, and `amount` is 0 until damage is rolled.
    event.outcome, event.dc = outcome, -margin
    fight.dispatch(event, ABOUT_TO_BE_HIT, target)
    return None if event.is_cancelled else event.recipient
