"""Attack rolls and their damage."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from fracas.engine.ability import ABOUT_TO_BE_HIT, ATTACK_ROLLED, ATTACK_ROLLED_AGAINST
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.d20_roll import D20Roll, dispatch_pending_hit
from fracas.engine.damage import TypedDamage, hurt, roll_damage, roll_extra_damage, weigh_blow
from fracas.engine.effect import (
    HELPLESS,
    INVISIBLE,
    MELEE,
    MELEE_AGAINST,
    RANGED,
    RANGED_AGAINST,
    UNTIL_ESCAPED,
)
from fracas.engine.effects import apply_effect
from fracas.engine.fight import Fight
from fracas.engine.lighting import compute_fighter_light_level
from fracas.engine.movement import drop_thrown_weapon
from fracas.engine.occupancy import is_unknown_to_mover
from fracas.engine.questions import Question
from fracas.engine.reach import is_in_range, is_visible_from_target_square
from fracas.engine.rolls import d20, edges, log_advantage, log_modifier, roll_additions
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_MISS
from fracas.engine.triggers import roll_joining_damage
from fracas.engine.using import after_hit, after_miss, reveal_fighter
from fracas.grid.lighting import DARK
from fracas.grid.squares import NO_SQUARE
from fracas.rules.passes.combatant import UNKNOWN_AC, PassesAbility, PassesCombatant
from fracas.rules.passes.conditions import (
    CANNOT_MISS,
    CRIT_RANGE,
    CRITICAL_DICE,
    DODGING_FLAG,
    GRAPPLED,
)

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes

# Each is its OUTCOME_* value less OUTCOME_MISS.
MISS: Final = 0
HIT: Final = 1
CRITICAL: Final = 2
CRITICAL_HIT_MARGIN: Final = 1_000_000
MAX_CRITICAL_ROLL_COUNT: Final = 10
ROLL_EVENTS: Final = ATTACK_ROLLED | ATTACK_ROLLED_AGAINST | ABOUT_TO_BE_HIT


def compute_attack_outcome(natural: i64, total: i64, ac: i64) -> i64:
    if natural == 20:
        return CRITICAL
    return HIT if natural > 1 and total >= ac else MISS


def resolve_attack(
    game: Passes, attacker: PassesCombatant, weapon: PassesAbility, target: PassesCombatant
) -> None:
    fight = game.fight
    bonus = get_attack_bonus(attacker, weapon)
    net_advantage = compute_attack_advantage(game, attacker, weapon, target)
    attacker.attack_advantage = net_advantage
    hit_bonus = bonus if adds_bonus_to_hit(game, weapon) else i64(0)
    natural = d20(fight, attacker, "attack", net_advantage, hit_bonus)
    total = natural
    if fight.has_effects:
        dice, flat = roll_attack_additions(game, attacker, weapon, target)
        total += dice
        bonus += flat
    if adds_bonus_to_hit(game, weapon):
        total += bonus
    if attacker.hidden_from:
        game.end_hiding(attacker)
    if weapon.is_thrown:
        record_and_drop_thrown_weapon(game, attacker, weapon, target)
    if fight.trigger_mask & ROLL_EVENTS or fight.adjustment_mask & (CRIT_RANGE | CANNOT_MISS):
        roll = AttackRoll(game, attacker, weapon, target)
        roll.net_advantage = net_advantage
        roll.resolve_triggers(natural, total)
        target, total, outcome = roll.target, roll.amount, roll.outcome - OUTCOME_MISS
    else:
        outcome = resolve_roll_against_ac(game, attacker, weapon, target, natural, total)
    outcome = apply_critical_rules(game, weapon, target, outcome)
    if (
        outcome != MISS
        and target.is_hidden
        and not attacker.is_hidden
        and attacker.target_square != NO_SQUARE
    ):
        reveal_fighter(fight, target)
    if fight.watched:
        log_attack(game, attacker, weapon, target, total, outcome)
    if outcome == MISS:
        after_miss(fight, attacker, weapon, target)
        return
    if weapon.is_grapple:
        apply_effect(fight, target, GRAPPLED, attacker)
    else:
        bonus = bonus if adds_bonus_to_damage(game, weapon) else i64(0)
        roll_and_apply_damage(game, attacker, weapon, target, bonus, outcome == CRITICAL)
        after_hit(fight, attacker, weapon, target, outcome == CRITICAL)
    for active_effect in target.effects:
        # A restraint without a DC uses the attack total as its escape DC.
        if (
            active_effect.until == UNTIL_ESCAPED
            and active_effect.source is attacker
            and not active_effect.dc
        ):
            active_effect.dc = max(1, total)


def adds_bonus_to_hit(game: Passes, weapon: PassesAbility) -> bool:
    return not weapon.is_off_hand or game.off_hand_bonus_to_hit


def adds_bonus_to_damage(game: Passes, weapon: PassesAbility) -> bool:
    return weapon.adds_bonus and not weapon.is_off_hand and game.bonus_to_damage


def record_and_drop_thrown_weapon(
    game: Passes, attacker: PassesCombatant, weapon: PassesAbility, target: PassesCombatant | None
) -> None:
    attacker.thrown_weapons = (*attacker.thrown_weapons, weapon)
    drop_thrown_weapon(game.fight, weapon, attacker, target)


def attack_empty_square(game: Passes, attacker: PassesCombatant, weapon: PassesAbility) -> None:
    """Roll as if against an unseen target, so that the log does not reveal an empty square."""
    fight = game.fight
    advantages, disadvantages = edges(fight, attacker, MELEE if weapon.is_melee else RANGED)
    is_hiding = attacker.flags & INVISIBLE or attacker.hidden_from
    is_unlit = fight.has_darkness() and compute_fighter_light_level(fight, attacker) == DARK
    if is_hiding or is_unlit or not is_visible_from_target_square(fight, attacker):
        advantages += log_advantage(fight, 1, "unseen attacker")
    disadvantages -= log_advantage(fight, -1, "unseen target")
    d20(fight, attacker, "attack", game.net_edge(advantages, disadvantages), weapon.bonus)
    game.end_hiding(attacker)
    if weapon.is_thrown:
        record_and_drop_thrown_weapon(game, attacker, weapon, target=None)
    if fight.watched:
        log_miss_without_target(game, attacker, weapon)


def log_miss_without_target(game: Passes, attacker: PassesCombatant, weapon: PassesAbility) -> None:
    """Log a miss. The roll trace is GM-only, because it could reveal whether a target was there."""
    game.fight.log.hide_pending_details()
    game.fight.log.tell(f"{attacker.name} hits nothing with {weapon.name}", attacker)


def get_attack_bonus(attacker: PassesCombatant, weapon: PassesAbility) -> i64:
    """Return the bonus of `weapon`, or the melee bonus of `attacker` if it was picked up."""
    for picked_up_weapon in attacker.picked_up_weapons:
        if picked_up_weapon is weapon or weapon in picked_up_weapon.variants.values():
            return attacker.melee_bonus
    return weapon.bonus


def compute_attack_advantage(
    game: Passes, attacker: PassesCombatant, weapon: PassesAbility, target: PassesCombatant
) -> i64:
    fight = game.fight
    advantages: i64 = 0
    disadvantages: i64 = 0
    if is_at_long_range(game, attacker, weapon, target):
        disadvantages -= log_advantage(fight, -1, "long range")
    is_unobstructed = not fight.uses_grid or (
        fight.is_unobstructed and not (target.is_hidden or fight.has_darkness())
    )
    if is_unobstructed and not (fight.has_effects or attacker.hidden_from or target.hidden_from):
        return -disadvantages
    is_melee = weapon.is_melee
    added_advantages, added_disadvantages = edges(
        fight, attacker, MELEE if is_melee else RANGED, target
    )
    advantages += added_advantages
    disadvantages += added_disadvantages
    added_advantages, added_disadvantages = edges(
        fight, target, MELEE_AGAINST if is_melee else RANGED_AGAINST, attacker
    )
    advantages += added_advantages
    disadvantages += added_disadvantages
    if not target.can_see(fight, attacker):
        advantages += log_advantage(fight, 1, "unseen attacker")
    elif target.flags & DODGING_FLAG:
        disadvantages -= log_advantage(fight, -1, "dodging")
    if not attacker.can_see(fight, target) or (
        target.is_hidden and attacker.target_square != NO_SQUARE
    ):
        disadvantages -= log_advantage(fight, -1, "unseen target")
    if attacker.exhaustion_level >= 3:
        disadvantages -= log_advantage(fight, -1, "exhaustion")
    return game.net_edge(advantages, disadvantages)


def is_at_long_range(
    game: Passes, attacker: PassesCombatant, weapon: PassesAbility, target: PassesCombatant
) -> bool:
    if not (game.fight.uses_grid and weapon.long_range):
        return weapon.is_long_range
    return not is_in_range(game.fight, attacker, target, weapon.range)


def roll_attack_additions(
    game: Passes, attacker: PassesCombatant, weapon: PassesAbility, target: PassesCombatant
) -> tuple[i64, i64]:
    """Return (added to the roll only, added to the attack bonus).

    Ruling: only the attacker's flat additions count as attack bonus, and therefore as damage.
    """
    is_melee = weapon.is_melee
    dice, flat = roll_additions(game.fight, attacker, MELEE if is_melee else RANGED, target)
    target_mask: i64 = MELEE_AGAINST if is_melee else RANGED_AGAINST
    target_dice, target_flat = roll_additions(game.fight, target, target_mask, attacker)
    return dice + target_dice + target_flat, flat


@final
class AttackRoll(D20Roll):
    """`dc` is the target's AC. Triggers can change the roll, and then who is hit."""

    def __init__(
        self,
        game: Passes,
        attacker: PassesCombatant,
        weapon: PassesAbility,
        target: PassesCombatant,
    ) -> None:
        super().__init__(game.fight, attacker, target, weapon)
        self.game = game
        self.attacker = attacker
        self.weapon = weapon
        self.target = target

    def compute_outcome(self) -> i64:
        game, attacker, target = self.game, self.attacker, self.target
        crit_range = sum_adjustments(game.fight, attacker, CRIT_RANGE, target)
        natural = i64(20) if self.face > 1 and self.face + crit_range >= 20 else self.face
        outcome = resolve_roll_against_ac(game, attacker, self.weapon, target, natural, self.amount)
        if outcome == MISS and sum_adjustments(game.fight, attacker, CANNOT_MISS, target) > 0:
            outcome = HIT
        return outcome + OUTCOME_MISS

    def resolve_triggers(self, natural: i64, total: i64) -> None:
        game, fight, attacker, target = self.game, self.fight, self.attacker, self.target
        defense = target.compute_ac_change(game.fight)
        self.set_result(natural, total, max(0, target.ac) + defense)
        self.dispatch(ATTACK_ROLLED)
        if self.outcome != OUTCOME_MISS and fight.has_listener(ABOUT_TO_BE_HIT, target):
            if fight.watched:
                text = f"{attacker.name} rolls {self.amount} against {target.name}"
                fight.log.tell(text, attacker, target)
            margin = self.amount - target.ac - defense
            margin = i64(CRITICAL_HIT_MARGIN) if self.outcome == OUTCOME_CRIT else margin
            game.last_hit_margin = margin
            recipient = dispatch_pending_hit(
                fight, attacker, self.weapon, target, self.outcome, margin
            )
            if recipient is None or not (attacker.is_in_fight() and recipient.is_in_fight()):
                self.outcome = OUTCOME_MISS
                return
            self.target = game.fighters[recipient.id]
        if self.target is target and target.compute_ac_change(game.fight) != defense:
            self.outcome = self.compute_outcome()


def apply_critical_rules(
    game: Passes, weapon: PassesAbility, target: PassesCombatant, outcome: i64
) -> i64:
    """Return `outcome`, upgraded for a helpless `target` or downgraded if criticals are off."""
    if outcome == HIT and target.flags & HELPLESS and weapon.is_melee:
        outcome = CRITICAL
    return (
        i64(HIT) if outcome == CRITICAL and (weapon.is_grapple or not game.criticals) else outcome
    )


def resolve_roll_against_ac(
    game: Passes,
    attacker: PassesCombatant,
    weapon: PassesAbility,
    target: PassesCombatant,
    natural: i64,
    total: i64,
) -> i64:
    penalty: i64 = 2 if weapon.is_thrown and not weapon.light else 0
    if target.ac != UNKNOWN_AC or natural == 1 or natural == 20:
        return game.outcome(
            natural, total, target.ac + target.compute_ac_change(game.fight) + penalty
        )
    question = Question(target, "armor class", ("hit", "miss"), "hit")
    question.text = f"{target.name}'s sheet has no ac. Give it, or say if {total - penalty} hits."
    question.stat = "ac"
    answer = game.fight.ask(question)
    if target.ac != UNKNOWN_AC:
        return resolve_roll_against_ac(game, attacker, weapon, target, natural, total)
    return HIT if answer == "hit" else MISS


def log_attack(
    game: Passes,
    attacker: PassesCombatant,
    weapon: PassesAbility,
    target: PassesCombatant,
    total: i64,
    outcome: i64,
) -> None:
    log = game.fight.log
    if (
        outcome == MISS
        and attacker.target_square != NO_SQUARE
        and (is_unknown_to_mover(attacker, target, game.fight) or target.is_out_of_sight())
    ):
        log.add_detail(f"total {total} against {target.name}")
        log_miss_without_target(game, attacker, weapon)
        return
    if adds_bonus_to_hit(game, weapon):
        log_modifier(game.fight, get_attack_bonus(attacker, weapon), "to hit")
    log.add_detail(f"total {total}")
    if target.ac != UNKNOWN_AC:
        throw_note = " + 2 for a throw" if weapon.is_thrown and not weapon.light else ""
        ac = target.ac + target.compute_ac_change(game.fight)
        log.add_detail(f"AC {ac}{throw_note}", is_secret=not target.is_hero)
    verb = "misses" if outcome == MISS else "hits" if outcome == HIT else "critically hits"
    log.tell(f"{attacker.name} {verb} {target.name} with {weapon.name}", attacker, target)


def roll_and_apply_damage(
    game: Passes,
    attacker: PassesCombatant,
    weapon: PassesAbility,
    target: PassesCombatant,
    bonus: i64,
    is_critical: bool,
) -> None:
    if weapon.damage is None:
        return
    fight = game.fight
    dice, flat = roll_damage(fight, attacker, weapon, target, is_critical, bonus)
    amount = dice + flat + log_modifier(fight, bonus, "attack bonus")
    extra_damage = roll_joining_damage(
        fight, attacker, weapon, target, is_critical, is_doubled=is_critical
    )
    if is_critical and fight.adjustment_mask & CRITICAL_DICE:
        for _ in range(
            min(MAX_CRITICAL_ROLL_COUNT, sum_adjustments(fight, attacker, CRITICAL_DICE, target))
        ):
            extra_damage += roll_dice_again(fight, attacker, weapon)
    if weapon.uses_context and weapon.extra_damage:
        part = extra_damage[0]
        part_total = part.dice_total + part.flat_total
        attacker.extra_damage_dealt = game.resist(target, part_total, part.damage_type)
    amount = weigh_blow(fight, target, amount, weapon.damage_type, extra_damage)
    hurt(fight, attacker, target, amount, is_critical)


def roll_dice_again(
    fight: Fight, attacker: PassesCombatant, weapon: PassesAbility
) -> tuple[TypedDamage, ...]:
    """Roll all the damage dice of `weapon` once more, without their constants."""
    parts = list(roll_extra_damage(fight, attacker, weapon, is_doubled=False))
    damage = weapon.damage
    if damage is not None:
        parts.append(
            TypedDamage(damage, fight.roll(attacker, "damage", damage), weapon.damage_type)
        )
    for part in parts:
        part.flat_total = 0
    return tuple(parts)
