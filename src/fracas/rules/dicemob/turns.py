"""The four steps of a round.

Steps Three and Four run once per phase. A phase is the whole turn order or, in an ambush, first the
ambushers and then the other fighters.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from librt.vecs import vec
from mypy_extensions import i64

from fracas.engine import turns
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.engine.limits import refresh_round_limits
from fracas.rules.dicemob import costs, initiative
from fracas.rules.dicemob.combatant import FREE_INDEX, DiceMobCombatant
from fracas.rules.dicemob.deferred_actions import clear_deferred_actions
from fracas.rules.dicemob.residuals import run_residual_step

if TYPE_CHECKING:
    from fracas.rules.dicemob.game import DiceMob


def advance_turn(game: DiceMob) -> None:
    """Advance until a fighter can act, or tied players must choose who acts."""
    fight = game.fight
    game.current_fighter = None
    game.tied_fighters = ()
    while not fight.over:
        if game.turn_index == game.phase_end_index:
            advance_step(game)
            continue
        fighter = game.turn_order[game.turn_index]
        if not can_act_in_step(game, fighter):
            game.turn_index += 1
            if not game.is_free_step:
                fighter.last_turn_round = fight.round
                turns.pass_empty_turn(fight, fighter)
        elif game.is_free_step:
            game.turn_index += 1
            game.current_fighter = fighter
            if fight.watched:
                fight.log.tell(f"{fighter.name}'s free actions", fighter, heading=True)
            return
        else:
            game.tied_fighters = list_tied_fighters(game, fighter)
            if len(game.tied_fighters) > 1:
                return
            start_turn(game, fighter)
            if fighter.is_in_fight() or fight.over:
                return
            end_turn(game, fighter)


def can_act_in_step(game: DiceMob, fighter: DiceMobCombatant) -> bool:
    if not fighter.is_in_fight() or fighter.knockout_round == game.fight.round:
        return False
    if game.ambush_is_a_free_round:
        is_free_round = initiative.is_ambushing(game, game.turn_order[0])
        if is_free_round and not initiative.is_ambushing(game, fighter):
            return False
    return not game.is_free_step or (
        fighter.remaining_actions[FREE_INDEX] > 0 and fighter.can_act()
    )


def list_tied_fighters(game: DiceMob, leader: DiceMobCombatant) -> tuple[Fighter, ...]:
    """Return `leader`, and the next fighter of each other player with the same initiative."""
    tied_fighters = leader.alone
    roll_leader_id = leader.roll_leader_id
    if (
        game.turn_index > 0
        and game.turn_order[game.turn_index - 1].roll_leader_id == roll_leader_id
    ):
        return tied_fighters
    for index in range(game.turn_index + 1, game.phase_end_index):
        fighter = game.turn_order[index]
        if not initiative.is_player_initiative_tie(game, leader, fighter):
            break
        if fighter.roll_leader_id != roll_leader_id and can_act_in_step(game, fighter):
            roll_leader_id = fighter.roll_leader_id
            tied_fighters = tied_fighters + fighter.alone
    return tied_fighters


def claim_tied_turn(game: DiceMob, fighter: DiceMobCombatant) -> None:
    """Start the turn of `fighter`, moving the rest of its roll group up behind it in order."""
    insert_index = game.turn_index
    for index in range(game.turn_index, game.phase_end_index):
        candidate = game.turn_order[index]
        is_same_roll = (
            candidate.roll_leader_id == fighter.roll_leader_id
            and candidate.initiative_score == fighter.initiative_score
        )
        if is_same_roll and candidate.id >= fighter.id:
            for shift_index in range(index, insert_index, -1):
                game.turn_order[shift_index] = game.turn_order[shift_index - 1]
            game.turn_order[insert_index] = candidate
            insert_index += 1
    start_turn(game, fighter)


def advance_step(game: DiceMob) -> None:
    if game.is_free_step:
        game.is_free_step = False
        game.turn_index = game.phase_start_index
        return
    if game.phase_end_index == len(game.turn_order):
        advance_round(game)
        if game.fight.over:
            return
    game.is_free_step = True
    game.phase_start_index = game.turn_index
    game.phase_end_index = find_phase_end_index(game)


def find_phase_end_index(game: DiceMob) -> i64:
    order = game.turn_order
    end_index = game.turn_index
    while end_index < len(order) and initiative.is_ambushing(game, order[end_index]):
        end_index += 1
    if end_index > game.turn_index and game.ambushed_wait_for_turns:
        return end_index
    return len(order)


def advance_round(game: DiceMob) -> None:
    fight = game.fight
    for fighter in game.fighters:
        clear_deferred_actions(game, fighter)
    turns.end_round(fight)
    turns.start_round(fight)
    for fighter in game.fighters:
        if fighter.status < STATUS_DEAD:
            refresh_round_limits(fighter)
            costs.refresh_actions(game, fighter)
    game.turn_order = vec[DiceMobCombatant]()
    game.turn_index = 0
    game.phase_end_index = 0
    run_residual_step(game)
    if not fight.over:
        game.turn_order = initiative.roll_turn_order(game)


def start_turn(game: DiceMob, fighter: DiceMobCombatant) -> None:
    game.turn_index += 1
    game.tied_fighters = ()
    game.current_fighter = fighter
    if game.fight.watched:
        game.fight.log.tell(f"{fighter.name}'s turn", fighter, heading=True)
    turns.start_turn(game.fight, fighter)


def end_turn(game: DiceMob, fighter: DiceMobCombatant) -> None:
    game.current_fighter = None
    if game.is_free_step:
        game.fight.turn += 1
        return
    turns.end_turn(game.fight, fighter)
    fighter.last_turn_round = game.fight.round
    costs.clear_remaining_actions(fighter, keeps_defense=True)


def swap_turns(game: DiceMob, first: DiceMobCombatant, second: DiceMobCombatant) -> str | None:
    order = list(game.turn_order)
    current_fighter = game.current_fighter
    start_index = (
        game.phase_start_index
        if game.is_free_step
        else game.turn_index - (0 if current_fighter is None else 1)
    )
    pending_fighters = order[start_index : game.phase_end_index]
    if first not in pending_fighters or second not in pending_fighters:
        return "one of them has no turn to come in this step"
    game.turn_order[order.index(first)], game.turn_order[order.index(second)] = second, first
    first_score = first.initiative_score
    first.initiative_score, second.initiative_score = second.initiative_score, first_score
    if not game.is_free_step and current_fighter in (first, second):
        game.turn_index -= 1
        advance_turn(game)
    return None
