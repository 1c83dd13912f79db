"""An attack's roll and its pending hit, as events that triggers can change."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64, mypyc_attr

from fracas.engine.adjustments import sum_adjustments
from fracas.engine.effect import HELPLESS
from fracas.engine.formula import get_formula_term
from fracas.engine.rolls import log_modifier
from fracas.engine.trigger_event import (
    KEEP_NEW,
    OUTCOME_CRIT,
    OUTCOME_HIT,
    OUTCOME_MISS,
    TriggerEvent,
)
from fracas.rules.nimble.combatant import NimbleAbility, NimbleCombatant
from fracas.rules.nimble.primary_die import (
    CRIT,
    HIT,
    MISS,
    roll_attack_pool,
    roll_bonus_dice,
    roll_explosions,
)
from fracas.rules.nimble.triggers import (
    ANY_DIE_CRITS,
    CANNOT_MISS,
    CRIT_DAMAGE,
    CRIT_RANGE,
    DIE_INCREASE,
    EVERY_DIE_EXPLODES,
    HIGHEST_DIE_PRIMARY,
)

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble


def determine_attack_outcome(
    game: Nimble,
    attacker: NimbleCombatant,
    weapon: NimbleAbility,
    target: NimbleCombatant,
    primary_face: i64,
) -> i64:
    """Return MISS, HIT or CRIT."""
    fight = game.fight
    can_crit = weapon.proficient and not (attacker.minion or attacker.flunky)
    max_miss_face: i64 = 2 if target.parry else 1
    if fight.adjustment_mask:
        if sum_adjustments(fight, attacker, CANNOT_MISS, target) > 0:
            max_miss_face = 0
        crit_range = sum_adjustments(fight, attacker, CRIT_RANGE, target)
        if primary_face > max_miss_face and primary_face + crit_range >= weapon.dice_sides:
            primary_face = weapon.dice_sides if crit_range > 0 else primary_face
    outcome = game.outcome(primary_face, weapon.dice_sides, max_miss_face, can_crit)
    is_automatic_crit = can_crit and target.flags & HELPLESS and weapon.is_melee
    return i64(CRIT) if outcome == HIT and is_automatic_crit else outcome


def roll_variable_damage(game: Nimble, weapon: NimbleAbility) -> i64:
    """Return the terms of the weapon's damage that depend on the fight. They count as dice."""
    damage, context = weapon.damage, game.fight.context
    term = None if damage is None else get_formula_term(damage)
    if term is None or context is None:
        return 0
    return game.fight.evaluate_term(context, term, is_doubled=False, source_name=weapon.name)


@final
@mypyc_attr(free_list_len=1)
class AttackRoll(TriggerEvent):
    """`face` is the Primary Die, and `amount` is the sum of its pool."""

    def __init__(
        self,
        game: Nimble,
        attacker: NimbleCombatant,
        weapon: NimbleAbility,
        target: NimbleCombatant,
        net_advantage: i64,
    ) -> None:
        super().__init__(attacker, target, weapon)
        self.game = game
        self.attacker = attacker
        self.weapon = weapon
        self.target = target
        self.net_advantage = net_advantage
        self.sides = weapon.dice_sides
        # What modifiers add to the Primary Die.
        self.shift: i64 = 0
        # The kept dice besides the Primary Die. None if no rule in the fight reads single dice.
        self.other_faces: list[int] | None = None
        # True for one roll against several targets, which cannot miss or crit.
        self.is_shared = False

    def roll_pool(self) -> tuple[i64, i64]:
        """Roll and return the arguments of `set_dice`."""
        fight = self.game.fight
        self.other_faces = [] if fight.trigger_mask or fight.adjustment_mask else None
        return roll_attack_pool(
            fight, self.attacker, self.weapon, self.net_advantage, self.other_faces
        )

    def list_faces(self) -> list[int]:
        primary_face = self.face // 10 if self.weapon.is_tens_and_ones else self.face
        return [primary_face, *(self.other_faces or [])]

    def set_die(self, index: i64, face: i64) -> None:
        """Change the die at `index` of `list_faces`, and update `amount` and `outcome`."""
        other_faces = self.other_faces
        if index > 0 and other_faces is not None:
            self.amount += face - other_faces[index - 1]
            other_faces[index - 1] = face
        else:
            value = face * 10 if self.weapon.is_tens_and_ones else face
            self.amount += value - self.face
            self.face = value
        self.set_face(self.face)

    def reroll_die(self, index: i64, keep: i64) -> None:
        """Ruling: a reroll after a hit cannot undo the hit."""
        was_hit = self.outcome != OUTCOME_MISS
        face = self.game.fight.die(self.attacker, "reroll", self.sides)
        if keep == KEEP_NEW or (face - self.list_faces()[index]) * keep > 0:
            self.set_die(index, face)
        if was_hit and self.outcome == OUTCOME_MISS:
            self.outcome = OUTCOME_HIT

    def has_any_die_crit(self) -> bool:
        return sum_adjustments(self.game.fight, self.attacker, ANY_DIE_CRITS, self.target) > 0

    def increase_dice(self, point_count: i64) -> None:
        """Add `point_count` to the dice where it helps most: for a crit, else against a miss."""
        if point_count <= 0:
            return
        faces = self.list_faces()
        best_index = faces.index(max(faces)) if self.has_any_die_crit() else 0
        indices = list(range(len(faces)))
        if faces[best_index] + point_count >= self.sides:
            indices.insert(0, indices.pop(best_index))
        for index in indices:
            increase = min(point_count, self.sides - faces[index])
            if increase > 0:
                point_count -= log_modifier(self.game.fight, increase, f"on the {faces[index]}")
                self.set_die(index, faces[index] + increase)

    def set_dice(self, primary_face: i64, other_dice_total: i64) -> None:
        """Set the pool as it was rolled, before `shift`."""
        self.face, self.amount = primary_face, primary_face + other_dice_total
        if self.weapon.is_tens_and_ones:
            self.outcome = OUTCOME_HIT
            return
        if self.game.fight.adjustment_mask & HIGHEST_DIE_PRIMARY:
            self.promote_highest_die()
        self.set_face(max(1, min(self.sides, self.face + self.shift)))
        if self.game.fight.adjustment_mask & DIE_INCREASE:
            self.increase_dice(
                sum_adjustments(self.game.fight, self.attacker, DIE_INCREASE, self.target)
            )

    def promote_highest_die(self) -> None:
        """Swap the Primary Die with the highest kept die, if the attacker has that adjustment."""
        fight, other_faces = self.game.fight, self.other_faces
        if other_faces and sum_adjustments(fight, self.attacker, HIGHEST_DIE_PRIMARY) > 0:
            highest_face = max(other_faces)
            if highest_face > self.face:
                other_faces[other_faces.index(highest_face)] = self.face
                self.face = highest_face

    def set_face(self, face: i64) -> None:
        if self.weapon.is_tens_and_ones:
            self.outcome = OUTCOME_HIT
            return
        self.amount += face - self.face
        self.face = face
        if self.is_shared:
            self.outcome = OUTCOME_HIT
            return
        if self.other_faces and self.sides in self.other_faces and self.has_any_die_crit():
            face = self.sides
        outcome = determine_attack_outcome(self.game, self.attacker, self.weapon, self.target, face)
        self.outcome = (
            OUTCOME_MISS if outcome == MISS else OUTCOME_CRIT if outcome == CRIT else OUTCOME_HIT
        )

    def reroll(self, keep: i64) -> None:
        face, amount, outcome = self.face, self.amount, self.outcome
        other_faces = self.other_faces
        primary_face, other_dice_total = self.roll_pool()
        self.set_dice(primary_face, other_dice_total)
        gain = self.amount - amount if self.outcome == outcome else self.outcome - outcome
        if keep != KEEP_NEW and gain * keep <= 0:
            self.face, self.amount, self.outcome = face, amount, outcome
            self.other_faces = other_faces

    def roll_remaining_dice(self) -> i64:
        """Return the total of all the attack's dice, after rolling bonus dice and explosions."""
        fight, attacker, weapon = self.game.fight, self.attacker, self.weapon
        total = self.amount + roll_bonus_dice(fight, attacker, weapon)
        if weapon.uses_context:
            total += roll_variable_damage(self.game, weapon)
        if self.outcome == OUTCOME_CRIT:
            total += roll_explosions(fight, attacker, weapon)
            if sum_adjustments(fight, attacker, EVERY_DIE_EXPLODES, self.target) > 0:
                for _ in range(self.list_faces().count(self.sides) - 1):
                    total += roll_explosions(fight, attacker, weapon)
            crit_bonus = sum_adjustments(fight, attacker, CRIT_DAMAGE, self.target)
            total += log_modifier(fight, crit_bonus, "on a crit")
        return total


@final
@mypyc_attr(free_list_len=1)
class PendingHit(TriggerEvent):
    """Rolled damage that is about to be dealt. `amount` is its total before any defense."""

    def __init__(
        self, attacker: NimbleCombatant, weapon: NimbleAbility, target: NimbleCombatant
    ) -> None:
        super().__init__(attacker, target, weapon)
        self.attacker = attacker
        self.weapon = weapon
        self.is_halved = False
        self.outcome = OUTCOME_HIT
        self.dice_total: i64 = 0
        self.flat_bonus: i64 = 0
        # What `set_amount` took off. Like Armor, it is subtracted last.
        self.reduction: i64 = 0
        self.has_defended = False
        self.defend_armor: i64 = 0
        # The roll behind it, if that can be made again, and its share of `dice_total`.
        self.roll: AttackRoll | None = None
        self.rolled_total: i64 = 0

    def set_amount(self, amount: i64) -> None:
        self.reduction += self.amount - max(0, amount)
        self.amount = max(0, amount)

    def reroll(self, keep: i64) -> None:
        roll = self.roll
        if roll is None:
            return
        roll.reroll(KEEP_NEW)
        is_miss = roll.outcome == OUTCOME_MISS
        total = i64(0) if is_miss else roll.roll_remaining_dice()
        gain = total - self.rolled_total
        if keep == KEEP_NEW or gain * keep > 0:
            self.dice_total += gain
            self.amount += gain
            self.rolled_total, self.outcome, self.is_cancelled = total, roll.outcome, is_miss
