"""The attack rules that Fracas supplies for Dice Mob: a to-hit roll opposed by a defense roll."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import ATTACK_ROLLED
from fracas.engine.d20_roll import dispatch_pending_hit, has_attack_roll_listener
from fracas.engine.damage import hurt, roll_damage, weigh_blow
from fracas.engine.effect import MELEE, MELEE_AGAINST, RANGED, RANGED_AGAINST, SAVE
from fracas.engine.effects import defense_change
from fracas.engine.questions import NO, Question
from fracas.engine.rolls import (
    consume_one_shot_effects,
    edges,
    log_modifier,
    reroll_with_advantage,
    roll_additions,
)
from fracas.engine.trigger_event import OUTCOME_MISS
from fracas.engine.triggers import roll_joining_damage
from fracas.engine.using import after_hit, after_miss
from fracas.rules.dicemob import costs
from fracas.rules.dicemob.combatant import DEFENSE_INDEX, DiceMobAbility, DiceMobCombatant
from fracas.rules.dicemob.rolls import PoolRoll, roll_pool_with_effects

if TYPE_CHECKING:
    from fracas.rules.dicemob.game import DiceMob

DEFEND_OPTIONS: Final = ("defend", NO)


def resolve_attack(
    game: DiceMob, attacker: DiceMobCombatant, weapon: DiceMobAbility, target: DiceMobCombatant
) -> None:
    fight = game.fight
    recipient = dispatch_pending_hit(fight, attacker, weapon, target)
    if recipient is not None and recipient is not target:
        target = game.fighters[recipient.id]
    is_blocked = recipient is None or resolve_defense(game, attacker, weapon, target)
    if attacker.effects:
        consume_one_shot_effects(fight, attacker, MELEE if weapon.is_melee else RANGED, target)
    if not (attacker.is_in_fight() and target.is_in_fight()):
        return
    if fight.watched:
        text = f"{attacker.name} hits {target.name} with {weapon.name}"
        if is_blocked:
            text = f"{target.name} stops {attacker.name}'s {weapon.name}"
        fight.log.tell(text, attacker, target)
    if is_blocked:
        after_miss(fight, attacker, weapon, target)
        return
    if weapon.damage is not None:
        dice_total, flat_bonus = roll_damage(fight, attacker, weapon, target, is_doubled=False)
        extra_damage = roll_joining_damage(
            fight, attacker, weapon, target, is_critical=False, is_doubled=False
        )
        amount = dice_total + flat_bonus
        amount = weigh_blow(fight, target, amount, weapon.damage_type, extra_damage)
        hurt(fight, attacker, target, amount)
    after_hit(fight, attacker, weapon, target, is_critical=False)


def can_defend(game: DiceMob, target: DiceMobCombatant) -> bool:
    if not target.can_act():
        return False
    return costs.find_use_violation(game, target, DEFENSE_INDEX, cost=1, is_triggered=True) is None


def resolve_defense(
    game: DiceMob, attacker: DiceMobCombatant, weapon: DiceMobAbility, target: DiceMobCombatant
) -> bool:
    """Return whether `target` spends a defense action and blocks the attack."""
    fight = game.fight
    if weapon.to_hit is not None:
        fight.request_stat_if_missing(target, "defense")
    to_hit_dice, defense_dice = weapon.to_hit, target.defense
    if to_hit_dice is None or defense_dice is None or not can_defend(game, target):
        return False
    question = Question(target, "defend", DEFEND_OPTIONS, default_answer="defend")
    if fight.watched:
        question.text = f"{attacker.name} attacks with {weapon.name}. Does {target.name} defend?"
    if fight.ask(question) == NO or not can_defend(game, target):
        return False
    costs.spend_actions(target, DEFENSE_INDEX, action_count=1)
    _, defense_total = roll_pool_with_effects(game, target, "defense", defense_dice, SAVE)
    defense_total += log_modifier(fight, defense_change(target), "defense")
    dice_total, total = roll_to_hit(game, attacker, weapon, to_hit_dice, target)
    if not has_attack_roll_listener(fight):
        return game.stops(defense_total, total)
    roll = PoolRoll(fight, attacker, target, weapon, to_hit_dice)
    # `stops` decides who wins a tie.
    dc = defense_total + 1 if game.stops(defense_total, defense_total) else defense_total
    roll.set_result(dice_total, total, dc)
    roll.dispatch(ATTACK_ROLLED)
    return roll.outcome == OUTCOME_MISS


def roll_to_hit(
    game: DiceMob,
    attacker: DiceMobCombatant,
    weapon: DiceMobAbility,
    dice: DiceExpression,
    target: DiceMobCombatant,
) -> tuple[i64, i64]:
    """Return (the sum of the dice, that sum with the additions of effects)."""
    fight = game.fight
    total = fight.roll(attacker, "to hit", dice)
    if not (attacker.effects or target.effects):
        return total, total
    attacker_mask: i64 = MELEE if weapon.is_melee else RANGED
    target_mask: i64 = MELEE_AGAINST if weapon.is_melee else RANGED_AGAINST
    net_advantage = compute_attack_advantage(game, attacker, attacker_mask, target, target_mask)
    total = reroll_with_advantage(fight, attacker, "to hit", dice, total, net_advantage)
    attacker_dice, attacker_bonus = roll_additions(fight, attacker, attacker_mask, target)
    target_dice, target_bonus = roll_additions(fight, target, target_mask, attacker)
    return total, total + attacker_dice + attacker_bonus + target_dice + target_bonus


def compute_attack_advantage(
    game: DiceMob,
    attacker: DiceMobCombatant,
    attacker_mask: i64,
    target: DiceMobCombatant,
    target_mask: i64,
) -> i64:
    attacker_advantages, attacker_disadvantages = edges(game.fight, attacker, attacker_mask, target)
    target_advantages, target_disadvantages = edges(game.fight, target, target_mask, attacker)
    return game.net_edge(
        attacker_advantages + target_advantages, attacker_disadvantages + target_disadvantages
    )
