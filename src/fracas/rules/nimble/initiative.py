"""Initiative, which determines a hero's starting actions, and the base turn order."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from fracas.engine.ability import INITIATIVE_ROLLED
from fracas.engine.d20_roll import D20Roll
from fracas.engine.effect import INITIATIVE
from fracas.engine.effects import action_change
from fracas.engine.rolls import log_advantage, log_modifier
from fracas.rules.nimble.checks import roll_d20
from fracas.rules.nimble.combatant import (
    ACTS_FIRST,
    ACTS_LAST,
    HERO_ACTION_COUNT,
    NO_SEAT,
    NimbleCombatant,
)
from fracas.rules.nimble.wounds import limit_dying_actions

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble


def count_starting_actions(natural_roll: i64, total: i64) -> i64:
    if natural_roll == 20 or total >= 20:
        return HERO_ACTION_COUNT
    return 2 if total >= 10 else 1


def roll_initiative(game: Nimble, hero: NimbleCombatant) -> None:
    fight = game.fight
    net_advantage: i64 = -1 if hero.surprised else 0
    for fighter in game.fighters:
        if fighter.surprised and fighter.side != hero.side:
            net_advantage += 1
            break
    if net_advantage and game.surprise == "actions":
        action_count: i64 = HERO_ACTION_COUNT if net_advantage > 0 else 1
    else:
        if game.surprise == "monsters first":
            net_advantage = max(net_advantage, 0)
        fight.request_stat_if_missing(hero, "initiative", "dex")
        log_advantage(fight, net_advantage, "surprise")
        bonus = hero.initiative_bonus
        natural_roll, effect_bonus = roll_d20(
            game, hero, "initiative", INITIATIVE, "", net_advantage, bonus
        )
        total = natural_roll + effect_bonus + log_modifier(fight, bonus, "bonus")
        if fight.has_listener(INITIATIVE_ROLLED, hero):
            roll = D20Roll(fight, hero, None, None)
            roll.net_advantage = net_advantage
            roll.set_result(natural_roll, total, dc=0)
            fight.dispatch(roll, INITIATIVE_ROLLED, hero)
            natural_roll, total = roll.face, roll.amount
        action_count = game.actions_bought(natural_roll, total)
    hero.actions = max(0, action_count + action_change(hero))
    if hero.is_dying():
        limit_dying_actions(game, hero)
    if fight.watched:
        plural_suffix = "" if hero.actions == 1 else "s"
        fight.log.tell(f"{hero.name} starts with {hero.actions} action{plural_suffix}", hero)


def build_turn_order(game: Nimble) -> tuple[NimbleCombatant, ...]:
    """Return the leader of each turn of a round: every hero, and each group's first monster."""
    heroes: list[NimbleCombatant] = []
    leaders: list[NimbleCombatant] = []
    seen_groups: set[str] = set()
    for fighter in game.fighters:
        if fighter.is_hero:
            heroes.append(fighter)
        elif fighter.group not in seen_groups and not fighter.is_commanded:
            seen_groups.add(fighter.group)
            leaders.append(fighter)
    if any(hero.seat != NO_SEAT for hero in heroes):
        heroes.sort(key=lambda hero: hero.seat)
    first_hero = game.first_hero
    if first_hero is not None:
        first_index = heroes.index(first_hero)
        heroes = heroes[first_index:] + heroes[:first_index]
    is_ambush = game.surprise == "monsters first" and any(hero.surprised for hero in heroes)
    order = [leader for leader in leaders if get_turn_position(leader, is_ambush) == ACTS_FIRST]
    for hero in heroes:
        order.append(hero)
        order += [leader for leader in leaders if get_turn_position(leader, is_ambush) == hero.name]
    order += [leader for leader in leaders if leader not in order]
    return tuple(order)


def get_turn_position(leader: NimbleCombatant, is_ambush: bool) -> str:
    """Return `ACTS_FIRST`, `ACTS_LAST` or the name of the hero that `leader` acts after.

    A creature that a hero summoned acts after that hero.
    """
    summoner = leader.summoner
    if summoner is not None:
        return summoner.name if summoner.is_hero else ACTS_LAST
    return ACTS_FIRST if is_ambush else leader.acts_after
