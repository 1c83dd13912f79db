"""Checks, contests and the push-your-luck coin flip."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.ability import SAVE_ROLLED, Ability
from fracas.engine.d20_roll import D20Roll
from fracas.engine.effect import CHECK, SAVE
from fracas.engine.fighter import Fighter
from fracas.engine.questions import NO, Question
from fracas.engine.rolls import edges, log_modifier, roll_additions, tell_result
from fracas.engine.trigger_event import OUTCOME_MISS
from fracas.rules.flarefall.combatant import FlareFallCombatant

if TYPE_CHECKING:
    from fracas.rules.flarefall.game import FlareFall

ATTRIBUTES: Final = ("vigor", "speed", "technique", "presence", "luck")
CHECK_DIE_SIDES: Final = 12
CONTEST_BASE_DC: Final = 6


def roll_check(
    game: FlareFall,
    fighter: FlareFallCombatant,
    stat: str,
    dc: i64,
    roll_mask: i64 = CHECK,
    extra_disadvantage_count: i64 = 0,
    source: Fighter | None = None,
    ability: Ability | None = None,
) -> bool:
    fight = game.fight
    fight.request_stat_if_missing(fighter, stat)
    advantage_count, disadvantage_count = edges(fight, fighter, roll_mask, stat=stat)
    net_advantage = game.net_edge(advantage_count, disadvantage_count + extra_disadvantage_count)
    purpose = "save" if roll_mask == SAVE else ""
    face = fight.die(
        fighter, "check", CHECK_DIE_SIDES, net_advantage, fighter.get_attribute_score(stat), purpose
    )
    dice_total, flat_bonus = roll_additions(fight, fighter, roll_mask, stat=stat)
    attribute_bonus = log_modifier(fight, fighter.get_attribute_score(stat), stat)
    total = face + dice_total + flat_bonus + attribute_bonus
    is_success = total >= dc
    if roll_mask == SAVE and fight.has_listener(SAVE_ROLLED, fighter):
        roll = D20Roll(fight, fighter, source, ability)
        roll.topics, roll.sides, roll.net_advantage = (stat,), CHECK_DIE_SIDES, net_advantage
        roll.set_result(face, total, dc)
        roll.dispatch(SAVE_ROLLED)
        face, total, is_success = roll.face, roll.amount, roll.outcome != OUTCOME_MISS
    tell_result(fight, fighter, stat, "check", total, dc, is_success)
    if fighter.is_hero and face <= fighter.get_attribute_score("luck") and not (is_success and dc):
        return offer_luck_push(game, fighter) or is_success
    return is_success


def offer_luck_push(game: FlareFall, hero: FlareFallCombatant) -> bool:
    """Offer a coin flip that turns a low roll into a bare success (True) or a fumble."""
    fight = game.fight
    question = Question(hero, "luck", ("push", NO), default_answer=NO)
    if fight.watched:
        question.text = f"Does {hero.name} push that roll, for a bare success or a fumble?"
    if fight.ask(question) == NO:
        return False
    is_success = fight.die(hero, "coin", sides=2) == 2
    if fight.watched:
        result_text = "barely succeeds" if is_success else "fumbles"
        fight.log.tell(f"{hero.name} pushes the roll, and {result_text}", hero)
    return is_success


def roll_contest(
    game: FlareFall,
    actor: FlareFallCombatant,
    stat: str,
    opponent: FlareFallCombatant,
    opponent_stat: str,
    extra_disadvantage_count: i64 = 0,
) -> bool:
    """Return whether `actor` wins. Between a hero and a monster, only the hero rolls."""
    if opponent.is_hero and not actor.is_hero:
        dc = CONTEST_BASE_DC + actor.get_attribute_score(stat)
        return not roll_check(game, opponent, opponent_stat, dc)
    dc = CONTEST_BASE_DC + opponent.get_attribute_score(opponent_stat)
    return roll_check(game, actor, stat, dc, CHECK, extra_disadvantage_count)
