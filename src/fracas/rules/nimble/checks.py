"""Skill checks and saving throws."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from fracas.engine.ability import SAVE_ROLLED, Ability
from fracas.engine.d20_roll import D20Roll
from fracas.engine.effect import CHECK, SAVE
from fracas.engine.effects import remove_effects_by_name
from fracas.engine.fighter import Fighter
from fracas.engine.rolls import (
    d20,
    edges,
    log_advantage,
    log_modifier,
    roll_additions,
    tell_result,
)
from fracas.engine.trigger_event import OUTCOME_HIT, OUTCOME_MISS
from fracas.rules.nimble.combatant import NimbleCombatant
from fracas.rules.nimble.conditions import YIELDING
from fracas.rules.nimble.triggers import CHECK_ROLLED, SAVED

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble

STATS: Final = ("str", "dex", "int", "wil")
STATS_BY_SKILL: Final = {
    "arcana": "int",
    "examination": "int",
    "finesse": "dex",
    "influence": "wil",
    "insight": "wil",
    "lore": "int",
    "might": "str",
    "naturecraft": "wil",
    "perception": "wil",
    "stealth": "dex",
}


def roll_d20(
    game: Nimble,
    fighter: NimbleCombatant,
    roll_name: str,
    roll_mask: i64,
    stat: str,
    net_advantage: i64,
    bonus: i64,
) -> tuple[i64, i64]:
    """Return the kept d20 face, and the sum that active effects add to it."""
    fight = game.fight
    if not fighter.effects:
        return d20(fight, fighter, roll_name, net_advantage, bonus), 0
    advantage_count, disadvantage_count = edges(fight, fighter, roll_mask, stat=stat)
    net_advantage += game.net_edge(advantage_count, disadvantage_count)
    natural_roll = d20(fight, fighter, roll_name, net_advantage, bonus)
    dice_total, flat_bonus = roll_additions(fight, fighter, roll_mask, stat=stat)
    return natural_roll, dice_total + flat_bonus


def roll_check_total(game: Nimble, fighter: NimbleCombatant, skill: str, dc: i64) -> i64:
    stat = STATS_BY_SKILL.get(skill, skill)
    game.fight.request_stat_if_missing(fighter, skill, stat)
    modifier: i64 = fighter.modifiers.get(skill, fighter.modifiers[stat])
    natural_roll, effect_bonus = roll_d20(
        game, fighter, "check", CHECK, f"{stat}/{skill}", net_advantage=0, bonus=modifier
    )
    total = natural_roll + effect_bonus + log_modifier(game.fight, modifier, skill)
    if not game.fight.has_listener(CHECK_ROLLED, fighter):
        return total
    roll = D20Roll(game.fight, fighter, None, None)
    roll.topics = (stat, skill)
    roll.set_result(natural_roll, total, dc)
    game.fight.dispatch(roll, CHECK_ROLLED, fighter)
    return roll.amount


def roll_check(
    game: Nimble, fighter: NimbleCombatant, skill: str, dc: i64, is_dc_secret: bool = False
) -> bool:
    """`is_dc_secret` omits `dc` from the log, since it can reveal a monster's numbers."""
    fight, total = game.fight, roll_check_total(game, fighter, skill, dc)
    if not is_dc_secret:
        return tell_result(fight, fighter, skill, "check", total, dc, total >= dc)
    fight.last_margin = total - dc
    if fight.watched:
        verb = "passes" if total >= dc else "fails"
        fight.log.tell(f"{fighter.name} {verb} the {skill} check with {total}", fighter)
    return total >= dc


def roll_contest_dc(game: Nimble, opponent: NimbleCombatant, skill: str) -> i64:
    """Roll the check of `opponent`, and return the lowest total that beats it."""
    total = roll_check_total(game, opponent, skill, dc=0)
    if game.fight.watched:
        game.fight.log.tell(f"{opponent.name} contests with {total}", opponent)
    return total + 1


@final
class NimbleSaveRoll(D20Roll):
    def compute_outcome(self) -> i64:
        return OUTCOME_HIT if is_save_successful(self.face, self.amount, self.dc) else OUTCOME_MISS


def roll_saving_throw(
    game: Nimble,
    fighter: NimbleCombatant,
    stat: str,
    dc: i64,
    rush_count: i64,
    source: Fighter | None,
    ability: Ability | None,
) -> bool:
    """Roll a save with `rush_count` extra advantages. Monsters add no stat modifier."""
    fight = game.fight
    if fighter.effects and fighter.find_effect(YIELDING.name) is not None:
        remove_effects_by_name(fight, fighter, YIELDING.name, is_silent=True)
        if fight.watched:
            fight.log.tell(f"{fighter.name} fails the {stat} save on purpose", fighter)
        return False
    fight.request_stat_if_missing(fighter, stat)
    net_advantage = log_advantage(fight, fighter.saves.get(stat, 0), "its sheet")
    net_advantage += log_advantage(fight, rush_count, "a rushed attack")
    modifier: i64 = fighter.modifiers[stat] if fighter.is_hero else 0
    natural_roll, effect_bonus = roll_d20(
        game, fighter, "save", SAVE, stat, net_advantage, modifier
    )
    total = natural_roll + effect_bonus + log_modifier(fight, modifier, stat)
    is_success = is_save_successful(natural_roll, total, dc)
    if fight.has_listener(SAVE_ROLLED, fighter):
        roll = NimbleSaveRoll(fight, fighter, source, ability)
        roll.topics, roll.net_advantage = (stat,), net_advantage
        roll.set_result(natural_roll, total, dc)
        fight.dispatch(roll, SAVE_ROLLED, fighter)
        natural_roll, total, is_success = roll.face, roll.amount, roll.outcome != OUTCOME_MISS
        context = fight.context
        if roll.recipient is not source and context is not None and context.ability is ability:
            context.target = roll.recipient
    tell_result(fight, fighter, stat, "save", total, dc, is_success)
    if is_success and fight.has_listener(SAVED, fighter):
        result = NimbleSaveRoll(fight, fighter, source, ability)
        result.topics = (stat,)
        result.set_result(natural_roll, total, dc)
        result.outcome = OUTCOME_HIT
        fight.dispatch(result, SAVED, fighter)
        # The triggers may have rolled saves of their own.
        fight.last_margin = total - dc
    return is_success


def is_save_successful(natural_roll: i64, total: i64, dc: i64) -> bool:
    return natural_roll == 20 or (natural_roll > 1 and total >= dc)
