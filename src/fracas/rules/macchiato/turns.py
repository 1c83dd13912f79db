"""The round: monsters declare, heroes act in any order, and the remaining actions resolve."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine import turns
from fracas.engine.adjustments import sum_extra_attacks
from fracas.engine.effects import action_change
from fracas.engine.fighter import Fighter
from fracas.engine.limits import refresh_round_limits
from fracas.rules.macchiato import threats
from fracas.rules.macchiato.combatant import MacchiatoAbility, MacchiatoCombatant
from fracas.rules.macchiato.morale import dismiss_exhausted_henchling, remove_fleeing_fighter

if TYPE_CHECKING:
    from fracas.rules.macchiato.game import Macchiato

# The steps of a round that wait for input.
DECLARATION_STEP: Final = 1
HERO_STEP: Final = 2
CLEANUP_STEP: Final = 4
# Their display names.
DECLARATION_PHASE: Final = "the GM declares"
HERO_PHASE: Final = "the heroes act"
CLEANUP_PHASE: Final = "what is left"


def count_attacks_per_round(fighter: MacchiatoCombatant) -> i64:
    return max(0, fighter.attacks_per_round + action_change(fighter) + sum_extra_attacks(fighter))


def find_turn_violation(
    game: Macchiato, user: MacchiatoCombatant, ability: MacchiatoAbility
) -> str | None:
    if user.is_hero:
        if game.round_step == DECLARATION_STEP:
            return "the GM declares first; 'declare' accepts the proposals, and 'end' moves on"
        if user.has_acted or game.round_step != HERO_STEP:
            return "it has had its turn this round"
        return None
    if user not in game.pending_fighters:
        return "the GM's creatures declare at the top of the round, or in step 4"
    if ability.cost and not user.remaining_declaration_count:
        return "it has declared all that it can"
    return None


def advance_turn(game: Macchiato) -> None:
    """Advance until a fighter has a decision to make, or the fight is over."""
    fight = game.fight
    game.current_fighter = None
    fight.turn += 1
    while not fight.over:
        if game.round_step == HERO_STEP:
            game.pending_fighters = list_pending_heroes(game)
        elif any(foe.can_act() for foe in game.pending_fighters) or has_active_hero(game):
            game.pending_fighters = tuple([foe for foe in game.pending_fighters if foe.can_act()])
        else:
            # If no fighter can act, still stop for the GM, or this loop would not end.
            game.pending_fighters = tuple(
                [foe for foe in game.pending_fighters if foe.is_in_fight()]
            )
        if game.pending_fighters:
            return
        if game.round_step == DECLARATION_STEP:
            game.round_step = HERO_STEP
        elif game.round_step == HERO_STEP:
            start_cleanup_step(game)
        else:
            end_round(game)
            start_round(game)


def has_active_hero(game: Macchiato) -> bool:
    return any(fighter.is_hero and fighter.is_in_fight() for fighter in game.fighters)


def list_pending_heroes(game: Macchiato) -> tuple[Fighter, ...]:
    heroes: list[Fighter] = [
        hero for hero in game.fighters if hero.is_hero and hero.is_in_fight() and not hero.has_acted
    ]
    return tuple(heroes)


def start_round(game: Macchiato) -> None:
    fight = game.fight
    if fight.over:
        return
    turns.start_round(fight)
    game.round_step = DECLARATION_STEP
    foes: list[Fighter] = []
    for fighter in game.fighters:
        fighter.has_acted = False
        fighter.melee_target = None
        refresh_round_limits(fighter)
        if not fighter.is_hero and fighter.takes_turns():
            foes.append(fighter)
    game.pending_fighters = tuple(foes)
    for foe in foes:
        start_foe_turn(game, game.fighters[foe.id])


def start_foe_turn(game: Macchiato, foe: MacchiatoCombatant) -> None:
    foe.has_started_turn = True
    turns.start_turn(game.fight, foe)
    foe.remaining_declaration_count = count_attacks_per_round(foe)


def have_all_foes_declared(game: Macchiato) -> bool:
    for fighter in game.pending_fighters:
        foe = game.fighters[fighter.id]
        if foe.can_act() and not (foe.declared_abilities or foe.intent or foe.is_hidden):
            return False
    return True


def end_round_step(game: Macchiato) -> None:
    game.pending_fighters = ()
    advance_turn(game)


def start_hero_turn(game: Macchiato, hero: MacchiatoCombatant) -> None:
    game.current_fighter = hero
    if not hero.has_started_turn:
        hero.has_started_turn = True
        if game.fight.watched:
            game.fight.log.tell(f"{hero.name}'s turn", hero, heading=True)
        turns.start_turn(game.fight, hero)


def end_hero_turn(game: Macchiato, hero: MacchiatoCombatant) -> None:
    hero.has_acted = True
    if hero.has_started_turn:
        hero.has_started_turn = False
        turns.end_turn(game.fight, hero)
    dismiss_exhausted_henchling(game, hero)
    advance_turn(game)


def start_cleanup_step(game: Macchiato) -> None:
    """Step 4: let idle monsters, and those whose targets left the fight, declare."""
    game.round_step = CLEANUP_STEP
    idle_foes: list[Fighter] = []
    for foe in game.fighters:
        if not (foe.is_hero or foe.is_commanded or foe.is_retreating) and foe.can_act():
            is_idle = (
                foe.remaining_declaration_count >= count_attacks_per_round(foe)
                or not foe.has_started_turn
            )
            retarget_count = threats.remove_threats_on_absent_targets(foe)
            foe.remaining_declaration_count = (
                count_attacks_per_round(foe) if is_idle else retarget_count
            )
            if foe.remaining_declaration_count and game.idle_monsters_act:
                idle_foes.append(foe)
    game.pending_fighters = tuple(idle_foes)
    if game.fight.watched and not all(foe.is_secret() for foe in idle_foes):
        game.fight.log.tell("Those who have done nothing may act now", heading=True)


def end_round(game: Macchiato) -> None:
    fight = game.fight
    if fight.watched:
        fight.log.add_turn_boundary()
    for hero in game.fighters:
        if hero.is_hero and hero.is_in_fight():
            threats.resolve_defense_check(game, hero)
            dismiss_exhausted_henchling(game, hero)
    threats.resolve_remaining_declarations(game)
    was_over = fight.over
    for fighter in game.fighters:
        fighter.remaining_declaration_count = 0
        if fighter.is_retreating and fighter.is_in_fight() and not was_over:
            remove_fleeing_fighter(game, fighter, "retreats from the fight")
        if fighter.has_started_turn:
            fighter.has_started_turn = False
            turns.end_turn(fight, fighter)
        elif fighter.last_turn_start_round != fight.round:
            turns.pass_empty_turn(fight, fighter)
    turns.end_round(fight)
