"""Rules for 0 HP: Dying and Wounds for heroes, and Last Stand for legendary monsters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.adjustments import sum_adjustments
from fracas.engine.effects import break_concentration, set_status
from fracas.engine.fighter import STATUS_FALLEN, STATUS_UP
from fracas.engine.trigger_event import TriggerEvent
from fracas.rules.nimble.combatant import NimbleCombatant
from fracas.rules.nimble.triggers import ABOUT_TO_BE_WOUNDED, DYING_ACTIONS, LAST_STAND, WOUNDED

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble

EXERTION_DC: Final = 10


def handle_zero_hp(game: Nimble, fighter: NimbleCombatant) -> None:
    fight = game.fight
    if fighter.is_hero:
        limit_dying_actions(game, fighter)
        if fight.watched:
            fight.log.tell(f"{fighter.name} is Dying", fighter)
        break_concentration(fight, fighter)
        if not game.dying_heroes_hold_out:
            set_status(fight, fighter, STATUS_FALLEN)
        add_wounds(game, fighter, wound_count=1)
    elif fighter.last_stand_hp > 0:
        # Ruling: overflow damage does not reduce `last_stand_hp`.
        fighter.is_in_last_stand = True
        break_concentration(fight, fighter)
        if fight.watched:
            fight.log.tell(f"{fighter.name} makes a Last Stand", fighter)
        fight.fire(LAST_STAND, fighter, other=None)
    else:
        game.kill_fighter(fighter)


def limit_dying_actions(game: Nimble, hero: NimbleCombatant) -> None:
    hero.actions = min(hero.actions, 1 + sum_adjustments(game.fight, hero, DYING_ACTIONS))


def apply_damage_at_zero_hp(
    game: Nimble, fighter: NimbleCombatant, amount: i64, is_critical: bool
) -> None:
    if fighter.is_hero:
        add_wounds(game, fighter, wound_count=3 if is_critical else 2, topic="dying")
        return
    fighter.last_stand_hp = max(0, fighter.last_stand_hp - amount)
    if fighter.last_stand_hp == 0:
        game.kill_fighter(fighter)


def add_wounds(game: Nimble, hero: NimbleCombatant, wound_count: i64, topic: str = "") -> None:
    """Add Wounds, which triggers can change. `topic` is "dying" for damage taken while Dying."""
    fight = game.fight
    event: TriggerEvent | None = None
    if wound_count and fight.trigger_mask & (ABOUT_TO_BE_WOUNDED | WOUNDED):
        event = TriggerEvent(None, hero, None, wound_count)
        event.topics = (topic,)
        fight.dispatch(event, ABOUT_TO_BE_WOUNDED, hero)
        if event.is_cancelled:
            return
        recipient = event.recipient
        if isinstance(recipient, NimbleCombatant) and recipient.is_hero:
            hero = recipient
        # WOUNDED still sees the original amount if a trigger reduced it.
        wound_count, event.amount = event.amount, wound_count
    hero.wounds = min(hero.max_wounds, hero.wounds + wound_count)
    if game.fight.watched:
        game.fight.log.tell(f"{hero.name} has {hero.wounds} of {hero.max_wounds} Wounds", hero)
    if hero.wounds == hero.max_wounds:
        game.kill_fighter(hero)
    elif event is not None:
        fight.dispatch(event, WOUNDED, hero)


def roll_exertion_save(game: Nimble, hero: NimbleCombatant) -> None:
    """Roll the STR save of a Dying `hero` that attacked or cast. A failure adds a Wound.

    Ruling: the save is rolled even if that attack or spell ended the fight.
    """
    if not game.saving_throw(hero, "str", EXERTION_DC, None, None):
        add_wounds(game, hero, wound_count=1)


def revive_fighter(game: Nimble, fighter: NimbleCombatant) -> None:
    # A dead hero, which only the GM can heal, returns with `max_wounds - 1` Wounds.
    fighter.wounds = min(fighter.wounds, max(0, fighter.max_wounds - 1))
    set_status(game.fight, fighter, STATUS_UP)
