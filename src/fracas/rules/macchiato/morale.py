"""Morale and fleeing. The book's morale table was unavailable, so Fracas defines its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fracas.engine.effects import set_status
from fracas.engine.fighter import STATUS_OUT
from fracas.rules.macchiato.combatant import MacchiatoCombatant
from fracas.rules.macchiato.risk import (
    HENCHLING_DIE,
    MORALE_DIE,
    get_die_size,
    roll_risk_die,
    set_die_size,
)

if TYPE_CHECKING:
    from fracas.rules.macchiato.game import Macchiato


def roll_morale(game: Macchiato, foe: MacchiatoCombatant) -> None:
    """Roll the morale of `foe`. No morale die means immunity; an exhausted one, flight."""
    fight = game.fight
    is_exempt = foe.is_doubling_down or foe.is_retreating or not foe.is_in_fight()
    if is_exempt or MORALE_DIE not in foe.risk_dice:
        return
    foe.last_morale_round = fight.round
    foe.last_morale_turn = fight.turn
    sides = get_die_size(foe, MORALE_DIE)
    face = roll_risk_die(game, foe, MORALE_DIE)
    if game.shared_morale:
        for fighter in game.fighters:
            if fighter.key == foe.key:
                set_die_size(fighter, MORALE_DIE, get_die_size(foe, MORALE_DIE))
    if face <= 1:
        remove_fleeing_fighter(game, foe, "flees in panic")
        return
    foe.is_retreating = face <= game.retreats_on
    foe.is_doubling_down = face == sides and not foe.is_retreating
    if foe.is_retreating:
        foe.declared_abilities = ()
        foe.declared_targets = ()
        foe.remaining_declaration_count = 0
    if fight.watched:
        result_text = (
            "doubles down" if foe.is_doubling_down else "fights on, and may change its tactics"
        )
        fight.log.tell(
            f"{foe.name} {'starts to retreat' if foe.is_retreating else result_text}", foe
        )


def remove_fleeing_fighter(game: Macchiato, fighter: MacchiatoCombatant, action_text: str) -> None:
    fighter.has_fled = True
    fighter.is_retreating = False
    if game.fight.watched:
        game.fight.log.tell(f"{fighter.name} {action_text}", fighter)
    set_status(game.fight, fighter, STATUS_OUT)


def dismiss_exhausted_henchling(game: Macchiato, fighter: MacchiatoCombatant) -> None:
    """Ruling: a henchling whose risk die is exhausted leaves the fight."""
    if fighter.is_henchling and fighter.is_in_fight() and get_die_size(fighter, HENCHLING_DIE) == 0:
        remove_fleeing_fighter(game, fighter, "has had enough, and leaves")
