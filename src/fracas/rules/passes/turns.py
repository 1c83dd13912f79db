"""The turn loop: rounds, passes and turns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fracas.engine import turns
from fracas.engine.ability import TURN_START
from fracas.engine.effects import action_change, clear_prone_without_grid
from fracas.engine.fighter import STATUS_FALLEN, STATUS_UP
from fracas.engine.limits import refresh_round_limits
from fracas.rules.passes.combatant import PassesCombatant
from fracas.rules.passes.dying import roll_death_save
from fracas.rules.passes.initiative import roll_turn_order
from fracas.rules.passes.ready_action import expire_readied_action
from fracas.rules.passes.spells import resolve_pending_spell_if_due

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes


def advance_turn(game: Passes) -> None:
    """Advance to the next turn of a conscious fighter, or until the fight is over."""
    fight = game.fight
    while not fight.over:
        game.current_fighter = None
        if game.turn_index == len(game.turn_order):
            advance_pass(game)
            continue
        fighter = game.turn_order[game.turn_index]
        game.turn_index += 1
        # Ruling: everyone gets the first pass, whatever their score.
        if game.pass_number > 1 and fighter.initiative <= 0:
            continue
        if not try_claim_scheduled_turn(game, fighter):
            turns.pass_empty_turn(fight, fighter)
            continue
        start_turn(game, fighter)
        if fighter.status == STATUS_UP or fight.over:
            return
        end_turn(game, fighter)


def try_claim_scheduled_turn(game: Passes, fighter: PassesCombatant) -> bool:
    """Return whether `fighter` takes its turn. A turn lost to Dash still restores the reaction."""
    if not fighter.is_in_fight() or (fighter.surprised and game.fight.round == 1):
        return False
    if fighter.last_dash_round == game.fight.round and not game.dash_leaves_movement_turns:
        fighter.has_reaction = True
        return False
    return True


def advance_pass(game: Passes) -> None:
    game.turn_index = 0
    if game.pass_number > 0:
        cost = game.pass_cost()
        has_next_pass = False
        for fighter in game.turn_order:
            fighter.initiative -= cost
            has_next_pass = has_next_pass or fighter.initiative > 0
        if has_next_pass:
            game.pass_number += 1
            return
        end_round(game)
    turns.start_round(game.fight)
    game.pass_number = 1
    game.turn_order = roll_turn_order(game)


def end_round(game: Passes) -> None:
    for fighter in game.fighters:
        if game.has_anyone_readied and fighter.ready_trigger_text:
            expire_readied_action(game, fighter)
        if fighter.spells_cast_this_round:
            fighter.spells_cast_this_round = ()
        fighter.movement_used = 0
        if fighter.ability_usages or fighter.pool_definitions:
            refresh_round_limits(fighter)
    turns.end_round(game.fight)


def start_turn(game: Passes, fighter: PassesCombatant) -> None:
    fight = game.fight
    game.current_fighter = fighter
    if fight.watched:
        pass_suffix = f" (pass {game.pass_number})" if game.pass_number > 1 else ""
        fight.log.tell(f"{fighter.name}'s turn{pass_suffix}", fighter, heading=True)
    if game.has_anyone_readied and fighter.ready_trigger_text:
        expire_readied_action(game, fighter)
    fighter.started_turn_count += 1
    fighter.has_reaction = True
    # Ruling: after a Dash, the round's later turns are for moving only.
    is_full_turn = fighter.last_dash_round != fight.round
    if is_full_turn and game.movement_per_turn:
        fighter.movement_used = 0
    fighter.has_bonus_action = is_full_turn
    fighter.has_interaction = is_full_turn
    turns.prepare_turn(fight, fighter)
    fighter.action_count = max(0, 1 + action_change(fighter))
    fight.fire(TURN_START, fighter, other=None)
    if not is_full_turn:
        fighter.action_count = 0
    if fighter.status == STATUS_FALLEN:
        roll_death_save(game, fighter)
    if fighter.effects:
        clear_prone_without_grid(fight, fighter)
    if fighter.pending_spell is not None:
        resolve_pending_spell_if_due(game, fighter)


def end_turn(game: Passes, fighter: PassesCombatant) -> None:
    turns.end_turn(game.fight, fighter)
    clear_turn_budget(fighter)


def clear_turn_budget(fighter: PassesCombatant) -> None:
    fighter.action_count = 0
    fighter.remaining_attack_count = 0
    if fighter.routines:
        fighter.routine_uses = ()
    fighter.has_bonus_action = False
    fighter.has_interaction = False
    fighter.main_hand_weapon = None


def swap_turns(game: Passes, first: PassesCombatant, second: PassesCombatant) -> str | None:
    """Swap two fighters in this pass. Each keeps its initiative, and therefore its turn count."""
    order = list(game.turn_order)
    if first not in order[game.turn_index - 1 :] or second not in order[game.turn_index - 1 :]:
        return "one of them has no turn to come in this pass"
    game.turn_order[order.index(first)], game.turn_order[order.index(second)] = second, first
    current = game.current_fighter
    if current is not None and current in (first, second):
        clear_turn_budget(current)
        game.turn_index -= 1
        advance_turn(game)
    return None


def sort_remaining_turns(game: Passes) -> None:
    """Sort the fighters that have not yet had this pass's turn, after an initiative change."""
    remaining_fighters = sorted(
        list(game.turn_order)[game.turn_index :], key=lambda fighter: -fighter.initiative
    )
    for offset, fighter in enumerate(remaining_fighters):
        game.turn_order[game.turn_index + offset] = fighter
