"""The distance that a fighter has moved this turn, and the trigger events that moves raise."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import APPROACHED, MOVED, MOVED_WITHIN
from fracas.engine.adjustments import get_effective_speed
from fracas.engine.effect import CREATES_ZONE
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import compute_distance
from fracas.engine.reach import is_near_and_unobstructed
from fracas.engine.trigger_event import TriggerEvent
from fracas.engine.zones import trigger_entered_zones
from fracas.grid.squares import NO_SQUARE

# The topics of a MOVED event.
MODE_WALK: Final = "walk"
MODE_LEAP: Final = "leap"
MODE_TELEPORT: Final = "teleport"
MODE_FORCED: Final = "forced"
MOVE_MODES: Final = (MODE_WALK, MODE_LEAP, MODE_TELEPORT, MODE_FORCED)


@final
class RangeEntryEvent(TriggerEvent):
    """A MOVED_WITHIN event. Without a grid, the origin is NO_SQUARE."""

    def __init__(
        self, mover: Fighter, approached: Fighter | None, origin_x: i64, origin_y: i64
    ) -> None:
        super().__init__(mover, approached, None)
        self.origin_x = origin_x
        self.origin_y = origin_y


def has_step_listener(fight: Fight) -> bool:
    """Return whether a trigger or a zone may respond to a single step."""
    has_trigger = fight.trigger_mask & (APPROACHED | MOVED_WITHIN) != 0
    return fight.uses_grid and (has_trigger or fight.adjustment_mask & CREATES_ZONE != 0)


def add_moved_distance(
    fight: Fight, mover: Fighter, origin_x: i64, origin_y: i64, distance: i64
) -> None:
    """Add `distance`, in game units, to the total of `mover` for this turn."""
    if mover.last_move_turn != fight.turn:
        mover.last_move_turn, mover.moved_distance = fight.turn, 0
        mover.move_origin_x, mover.move_origin_y = origin_x, origin_y
    mover.moved_distance += distance


def dispatch_step_events(
    fight: Fight, mover: Fighter, origin_x: i64, origin_y: i64, is_voluntary: bool
) -> None:
    """Run the zones and triggers that respond to `mover` arriving from the origin square."""
    trigger_entered_zones(fight, mover, origin_x, origin_y)
    if not is_voluntary or mover.is_hidden or not mover.is_in_fight():
        return
    if fight.trigger_mask & MOVED_WITHIN:
        fight.dispatch(RangeEntryEvent(mover, None, origin_x, origin_y), MOVED_WITHIN, mover)
    if fight.trigger_mask & APPROACHED:
        for enemy in fight.list_enemies(mover):
            was_adjacent = compute_distance(mover, origin_x, origin_y, enemy) <= 1
            if not was_adjacent and is_near_and_unobstructed(fight, mover, enemy):
                fight.fire(APPROACHED, enemy, mover)


def dispatch_moved_event(fight: Fight, mover: Fighter, distance: i64, mode: str) -> None:
    if distance and fight.has_listener(MOVED, mover):
        event = TriggerEvent(mover, None, None, distance)
        event.topics = (mode,)
        fight.dispatch(event, MOVED, mover)


def compute_approach_without_grid(fight: Fight, mover: Fighter, target: Fighter) -> i64:
    """Return the distance that a melee attack on `target` implies that `mover` first moves.

    That is its speed, unless the latest melee attack of either one was on the other.
    """
    is_engaged = mover.melee_opponent_id == target.id or target.melee_opponent_id == mover.id
    if is_engaged or mover.side == target.side or mover not in fight.rules.acting():
        return 0
    return get_effective_speed(mover, max(mover.speed, mover.get_fly_speed()))


def approach_without_grid(fight: Fight, attacker: Fighter, target: Fighter) -> None:
    """Record the move that a melee attack on `target` implies, and dispatch its events."""
    distance = compute_approach_without_grid(fight, attacker, target)
    attacker.melee_opponent_id = target.id
    if not distance:
        return
    add_moved_distance(fight, attacker, NO_SQUARE, NO_SQUARE, distance)
    attacker.moved_distance = distance
    if fight.trigger_mask & MOVED_WITHIN:
        event = RangeEntryEvent(attacker, target, NO_SQUARE, NO_SQUARE)
        fight.dispatch(event, MOVED_WITHIN, attacker)
    fight.fire(APPROACHED, target, attacker)
    dispatch_moved_event(fight, attacker, distance, MODE_WALK)
