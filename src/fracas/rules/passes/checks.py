"""Ability checks and saving throws."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from fracas.engine.ability import SAVE_ROLLED, Ability
from fracas.engine.d20_roll import D20Roll
from fracas.engine.effect import CHECK, SAVE
from fracas.engine.fighter import Fighter
from fracas.engine.rolls import (
    d20,
    edges,
    log_advantage,
    log_modifier,
    roll_additions,
    tell_result,
)
from fracas.engine.trigger_event import OUTCOME_MISS
from fracas.rules.passes.combatant import PassesAbility, PassesCombatant
from fracas.rules.passes.conditions import DODGING_FLAG, FAILS_PHYSICAL_SAVES, SKILL_CHECK

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes

STATS: Final = ("str", "dex", "con", "int", "wis", "cha")
# The game's text puts Perception and Search under Intelligence; the rest follow the 5e SRD.
STATS_BY_SKILL: Final = {
    "acrobatics": "dex",
    "animal handling": "wis",
    "arcana": "int",
    "athletics": "str",
    "deception": "cha",
    "history": "int",
    "insight": "wis",
    "intimidation": "cha",
    "investigation": "int",
    "medicine": "wis",
    "nature": "int",
    "perception": "int",
    "performance": "cha",
    "persuasion": "cha",
    "religion": "int",
    "search": "int",
    "sleight of hand": "dex",
    "stealth": "dex",
    "survival": "wis",
}


def roll_d20_with_effects(
    game: Passes,
    fighter: PassesCombatant,
    name: str,
    roll_mask: i64,
    stat: str,
    net_advantage: i64,
    bonus: i64,
) -> tuple[i64, i64]:
    """Return (natural roll, sum of effect additions). `net_advantage` excludes that of effects."""
    fight = game.fight
    if not fighter.effects:
        return d20(fight, fighter, name, net_advantage, bonus), 0
    net_advantage = compute_net_advantage(game, fighter, roll_mask, stat, net_advantage)
    natural = d20(fight, fighter, name, net_advantage, bonus)
    dice, flat = roll_additions(fight, fighter, roll_mask, stat=stat)
    return natural, dice + flat


def compute_net_advantage(
    game: Passes, fighter: PassesCombatant, roll_mask: i64, stat: str, base_advantage: i64
) -> i64:
    advantages, disadvantages = edges(game.fight, fighter, roll_mask, stat=stat)
    if fighter.exhaustion_level >= (3 if roll_mask == SAVE else 1):
        disadvantages -= log_advantage(game.fight, -1, "exhaustion")
    return game.net_edge(advantages + base_advantage, disadvantages)


def roll_check(game: Passes, fighter: PassesCombatant, skill: str, dc: i64) -> i64:
    """Roll and log a check with `skill`, which may also be a stat, and return the total."""
    stat = STATS_BY_SKILL.get(skill, skill)
    game.fight.request_stat_if_missing(fighter, skill, stat)
    modifier: i64 = fighter.modifiers.get(skill, fighter.modifiers.get(stat, 0))
    natural, addition = roll_d20_with_effects(
        game,
        fighter,
        "check",
        CHECK | SKILL_CHECK,
        f"{stat}/{skill}",
        net_advantage=0,
        bonus=modifier,
    )
    total = natural + addition + log_modifier(game.fight, modifier, skill)
    tell_result(game.fight, fighter, skill, "check", total, dc, total >= dc)
    return total


def roll_saving_throw(
    game: Passes,
    fighter: PassesCombatant,
    stat: str,
    dc: i64,
    source: Fighter | None,
    ability: Ability | None,
) -> bool:
    fight = game.fight
    if isinstance(ability, PassesAbility) and stat == ability.save:
        if ability.contested and source is not None:
            dc = roll_check(game, game.fighters[source.id], stat, dc=0)
        if ability.contested or ability.save_as:
            return roll_check(game, fighter, ability.save_as or stat, dc) >= dc
        other_stat = ability.save_or
        if other_stat and get_save_modifier(fighter, other_stat) > get_save_modifier(fighter, stat):
            stat = other_stat
    if fails_save_automatically(fighter, stat):
        if fight.watched:
            fight.log.tell(f"{fighter.name} cannot move, and fails the {stat} save", fighter)
        if not fight.has_listener(SAVE_ROLLED, fighter):
            return False
        failed_roll = AutomaticFailure(fight, fighter, source, ability)
        failed_roll.topics = (stat,)
        failed_roll.set_result(0, 0, dc)
        failed_roll.dispatch(SAVE_ROLLED)
        return failed_roll.outcome != OUTCOME_MISS
    if fight.is_live:
        fight.request_stat_if_missing(fighter, f"{stat} save", stat)
    modifier = get_save_modifier(fighter, stat)
    net_advantage = compute_dodge_advantage(game, fighter, stat, ability)
    natural, addition = roll_d20_with_effects(
        game, fighter, "save", SAVE, stat, net_advantage, modifier
    )
    total = natural + addition + log_modifier(fight, modifier, stat)
    is_success = total >= dc
    if fight.has_listener(SAVE_ROLLED, fighter):
        roll = D20Roll(fight, fighter, source, ability)
        roll.topics = (stat,)
        roll.set_result(natural, total, dc)
        roll.dispatch(SAVE_ROLLED)
        total, is_success = roll.amount, roll.outcome != OUTCOME_MISS
    return tell_result(fight, fighter, stat, "save", total, dc, is_success)


@final
class AutomaticFailure(D20Roll):
    """A save that only `set_outcome` can pass."""

    def compute_outcome(self) -> i64:
        return OUTCOME_MISS


def fails_save_automatically(fighter: PassesCombatant, stat: str) -> bool:
    return fighter.flags & FAILS_PHYSICAL_SAVES != 0 and stat in ("str", "dex")


def get_save_modifier(fighter: PassesCombatant, stat: str) -> i64:
    return fighter.saves.get(stat, fighter.modifiers.get(stat, 0))


def compute_dodge_advantage(
    game: Passes, fighter: PassesCombatant, stat: str, ability: Ability | None
) -> i64:
    if (
        fighter.flags & DODGING_FLAG
        and stat == "dex"
        and ability is not None
        and ability.damage is not None
    ):
        return log_advantage(game.fight, 1, "dodging")
    return 0
