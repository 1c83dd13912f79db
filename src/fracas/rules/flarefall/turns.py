"""Turn order: the next turn goes to the highest initiative that has not acted this round."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from fracas.engine import turns
from fracas.engine.ability import TURN_START
from fracas.engine.effects import action_change, clear_prone_without_grid
from fracas.engine.fighter import Fighter
from fracas.engine.limits import refresh_round_limits
from fracas.rules.flarefall.combatant import FlareFallCombatant
from fracas.rules.flarefall.costs import apply_ap_conditions, refill_ap

if TYPE_CHECKING:
    from fracas.rules.flarefall.game import FlareFall


def compute_turn_rank(fighter: FlareFallCombatant) -> i64:
    """Return the sort key of the turn order, highest first. Players win ties against the GM."""
    is_player_controlled = fighter.is_hero or len(fighter.get_controller()) > 0
    rank = fighter.compute_initiative() * 2 + fighter.rank_offset
    return rank + 1 if is_player_controlled else rank


def is_turn_pending(game: FlareFall, fighter: FlareFallCombatant) -> bool:
    """Return whether `fighter` has a turn left this round.

    A fighter that left the fight stays in the order while effect durations depend on its turn.
    """
    is_in_order = (fighter.is_in_fight() or fighter.is_anchor) and not fighter.is_commanded
    return is_in_order and fighter.last_turn_round != game.fight.round


def find_next_fighter(game: FlareFall) -> FlareFallCombatant | None:
    next_fighter: FlareFallCombatant | None = None
    max_rank: i64 = 0
    for fighter in game.fighters:
        if is_turn_pending(game, fighter):
            rank = compute_turn_rank(fighter)
            if next_fighter is None or rank > max_rank:
                next_fighter = fighter
                max_rank = rank
    return next_fighter


def list_tied_allies(game: FlareFall, leader: FlareFallCombatant) -> tuple[Fighter, ...]:
    """Return `leader` and its allies of equal rank, who choose their own order."""
    rank = compute_turn_rank(leader)
    tied_fighters: list[Fighter] = [leader]
    for fighter in game.fighters:
        is_ally = fighter.id > leader.id and fighter.side == leader.side and fighter.is_in_fight()
        if is_ally and is_turn_pending(game, fighter) and compute_turn_rank(fighter) == rank:
            tied_fighters.append(fighter)
    return tuple(tied_fighters)


def advance_turn(game: FlareFall) -> None:
    """Advance until a fighter has the turn, or tied allies must choose who acts."""
    fight = game.fight
    game.tied_fighters = ()
    while not fight.over:
        fighter = find_next_fighter(game)
        if fighter is None:
            for combatant in game.fighters:
                combatant.rank_offset = 0
            turns.end_round(fight)
            turns.start_round(fight)
        elif not fighter.is_in_fight() or is_turn_lost_to_surprise(game, fighter):
            fighter.last_turn_round = fight.round
            fighter.turn_count += 1
            turns.pass_empty_turn(fight, fighter)
        else:
            game.tied_fighters = list_tied_allies(game, fighter)
            if len(game.tied_fighters) > 1:
                return
            start_turn(game, fighter)
            if fighter.is_in_fight() or fight.over:
                return
            end_turn(game, fighter)


def is_turn_lost_to_surprise(game: FlareFall, fighter: FlareFallCombatant) -> bool:
    return game.surprise_costs_the_turn and fighter.surprised and fighter.turn_count == 0


def start_turn(game: FlareFall, fighter: FlareFallCombatant) -> None:
    fight = game.fight
    game.tied_fighters = ()
    game.current_fighter = fighter
    fighter.last_turn_round = fight.round
    fighter.can_change_loadout = not (fighter.surprised and fighter.turn_count == 0)
    if fighter.can_change_loadout:
        fighter.holding = fighter.loadout
    if fight.watched:
        fight.log.tell(f"{fighter.name}'s turn", fighter, heading=True)
    refresh_round_limits(fighter)
    turns.prepare_turn(fight, fighter)
    allotted_count = fighter.actions = count_monster_actions(fighter)
    fight.fire(TURN_START, fighter, other=None)
    if fighter.effects:
        clear_prone_without_grid(fight, fighter)
    if fighter.actions == allotted_count:
        # A trigger may have added or removed a condition that limits actions.
        fighter.actions = count_monster_actions(fighter)


def count_monster_actions(fighter: FlareFallCombatant) -> i64:
    if fighter.is_hero:
        return 0
    return apply_ap_conditions(fighter, fighter.actions_per_turn + action_change(fighter))


def end_turn(game: FlareFall, fighter: FlareFallCombatant) -> None:
    turns.end_turn(game.fight, fighter)
    if game.announcer is fighter and fighter.turn_count > game.announcement_turn_count:
        game.announcer = None
    fighter.turn_count += 1
    fighter.can_change_loadout = False
    fighter.actions = 0
    fighter.remaining_movement = 0
    if fighter.is_hero:
        refill_ap(game, fighter)
    game.current_fighter = None
    # Start a new damage period now, because a tie can delay the start of the next turn.
    game.fight.turn += 1


def swap_turns(
    game: FlareFall, first: FlareFallCombatant, second: FlareFallCombatant
) -> str | None:
    current_fighter = game.current_fighter
    if not all(
        fighter is current_fighter or is_turn_pending(game, fighter) for fighter in (first, second)
    ):
        return "one of them has already acted this round"
    rank_difference = compute_turn_rank(first) - compute_turn_rank(second)
    first.rank_offset -= rank_difference
    second.rank_offset += rank_difference
    if current_fighter is not None and current_fighter in (first, second):
        current_fighter.last_turn_round = 0
        current_fighter.can_change_loadout = False
        current_fighter.actions = 0
        game.current_fighter = None
        game.fight.turn += 1
        start_turn(game, second if current_fighter is first else first)
    return None
