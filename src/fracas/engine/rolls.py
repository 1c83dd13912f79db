"""Effect modifiers on rolls, and the logging of checks and saves.

`edges` does not change the saved state; `roll_additions` and `consume_one_shot_effects` do.
"""

from __future__ import annotations

from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.context import create_effect_context
from fracas.engine.effect import Modifier
from fracas.engine.effects import remove_effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import ActiveEffect, Fighter
from fracas.engine.formula import get_formula_term


def is_modifier_applicable(
    owner: Fighter,
    active_effect: ActiveEffect,
    modifier: Modifier,
    roll_mask: i64,
    stat: str,
    other: Fighter | None,
) -> bool:
    """Return whether `modifier` applies to a roll. `stat` may include a skill: "dex/stealth"."""
    return (
        modifier.roll_mask & roll_mask != 0
        and (not modifier.stat or modifier.stat in stat.split("/"))
        and (active_effect.limited_to is None or active_effect.limited_to is other)
        and not (modifier.except_against_source and active_effect.source is other)
        and active_effect.applies(owner, other)
    )


def edges(
    fight: Fight, owner: Fighter, roll_mask: i64, other: Fighter | None = None, stat: str = ""
) -> tuple[i64, i64]:
    """Count the advantages and disadvantages that the effects on `owner` give a roll.

    `roll_mask` holds the roll's type bits, `other` is the opposing fighter, and `stat` is the stat
    rolled. Return (advantage count, disadvantage count), which `Ruleset.net_edge` combines.
    """
    advantages: i64 = 0
    disadvantages: i64 = 0
    for active_effect in owner.effects:
        for modifier in active_effect.effect.modifiers:
            if modifier.advantage and is_modifier_applicable(
                owner, active_effect, modifier, roll_mask, stat, other
            ):
                advantages += max(modifier.advantage, 0)
                disadvantages += max(-modifier.advantage, 0)
                if fight.watched:
                    is_secret = is_effect_secret(owner, active_effect)
                    log_advantage(fight, modifier.advantage, active_effect.effect.name, is_secret)
    return advantages, disadvantages


def is_effect_secret(owner: Fighter, active_effect: ActiveEffect) -> bool:
    """Return whether `active_effect` is part of a sheet that players cannot read."""
    return active_effect.effect.is_passive and not owner.get_controller()


def log_advantage(fight: Fight, net_advantage: i64, reason: str, is_secret: bool = False) -> i64:
    """Add `reason` for an advantage or disadvantage to the log details. Return `net_advantage`."""
    if fight.watched and net_advantage:
        label = "advantage" if net_advantage > 0 else "disadvantage"
        amount_text = f" {abs(net_advantage)}" if abs(net_advantage) > 1 else ""
        fight.log.add_detail(f"{label}{amount_text}: {reason}", is_secret)
    return net_advantage


def log_modifier(fight: Fight, modifier: i64, reason: str) -> i64:
    """Add a nonzero `modifier` and its `reason` to the log details. Return `modifier`."""
    if fight.watched and modifier:
        fight.log.add_detail(f"{modifier:+} {reason}")
    return modifier


def roll_additions(
    fight: Fight,
    owner: Fighter,
    roll_mask: i64,
    other: Fighter | None = None,
    stat: str = "",
    is_doubled: bool = False,
) -> tuple[i64, i64]:
    """Roll the `Modifier.add` bonuses that the effects on `owner` give a roll.

    Return their (dice, flat) totals, and remove the `once` effects that apply. `roll_mask`, `other`
    and `stat` are as in `edges`.
    """
    dice_total: i64 = 0
    flat_total: i64 = 0
    for active_effect in owner.effects:
        for modifier in active_effect.effect.modifiers:
            addition = modifier.add
            if addition is not None and is_modifier_applicable(
                owner, active_effect, modifier, roll_mask, stat, other
            ):
                name, constant = active_effect.effect.name, addition.constant
                public_count = len(fight.log.public_details) if fight.watched else 0
                term = get_formula_term(addition)
                if term is not None:
                    context = create_effect_context(fight, owner, active_effect.source, other)
                    dice_total += fight.evaluate_term(context, term, is_doubled, name)
                    addition = term.fixed_dice
                if addition.has_dice:
                    dice_total += fight.roll(owner, name, addition, is_doubled) - constant
                    flat_total += constant
                else:
                    flat_total += log_modifier(fight, constant, name)
                if fight.watched and is_effect_secret(owner, active_effect):
                    fight.log.public_details = fight.log.public_details[:public_count]
    consume_one_shot_effects(fight, owner, roll_mask, other, stat)
    return dice_total, flat_total


def sum_dice_and_flat_totals(additions: tuple[i64, i64]) -> i64:
    return additions[0] + additions[1]


def consume_one_shot_effects(
    fight: Fight, owner: Fighter, roll_mask: i64, other: Fighter | None = None, stat: str = ""
) -> None:
    """Remove the `once` effects on `owner` that apply to this roll."""
    for active_effect in owner.effects:
        if active_effect.effect.once:
            for modifier in active_effect.effect.modifiers:
                if is_modifier_applicable(owner, active_effect, modifier, roll_mask, stat, other):
                    remove_effect(fight, owner, active_effect, is_silent=True)
                    break


def d20(fight: Fight, fighter: Fighter, name: str, net_advantage: i64, bonus: i64 = 0) -> i64:
    """Roll a d20 with `net_advantage`, and return the face, without `bonus`: see `Fight.die`."""
    return fight.die(fighter, name, sides=20, net_advantage=net_advantage, bonus=bonus)


def reroll_with_advantage(
    fight: Fight,
    fighter: Fighter,
    name: str,
    dice: DiceExpression,
    total: i64,
    net_advantage: i64,
    is_doubled: bool = False,
    bonus: i64 = 0,
) -> i64:
    """Reroll `dice` per point of `net_advantage`. Return the best or worst, `total` included."""
    for _ in range(abs(net_advantage)):
        reroll = fight.roll(fighter, name, dice, is_doubled, bonus)
        total = max(total, reroll) if net_advantage > 0 else min(total, reroll)
    return total


def tell_result(
    fight: Fight, fighter: Fighter, stat: str, roll_name: str, total: i64, dc: i64, is_success: bool
) -> bool:
    """Log the result of a check or save, and return `is_success`.

    `roll_name` is the type of roll, such as "save". If `dc` is 0, only `total` is logged.
    """
    fight.last_margin = total - dc
    if fight.watched:
        outcome_text = ""
        if dc:
            fight.log.add_detail(f"DC {dc}", is_secret=True)
            outcome_text = ": success" if is_success else ": failure"
        fight.log.tell(f"{fighter.name}'s {stat} {roll_name} is {total}{outcome_text}", fighter)
    return is_success
