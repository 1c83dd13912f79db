"""Changes of height: flying and falling."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.engine.adjustments import get_effective_speed
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_GONE, Fighter
from fracas.engine.movement import (
    log_position,
    release_out_of_reach_grapples,
    resolve_opportunity_attacks,
)
from fracas.engine.movement_events import MODE_WALK, add_moved_distance, dispatch_moved_event
from fracas.engine.occupancy import find_occupant, move_to_free_square
from fracas.grid.paths import STEP_COST


def can_change_height(fight: Fight, mover: Fighter, delta_height: i64) -> bool:
    """Return whether `mover` can afford to fly `delta_height` (1 or -1) into a free square."""
    mover.height += delta_height
    is_unoccupied = find_occupant(fight, mover, mover.x, mover.y) is None
    mover.height -= delta_height
    speed = get_effective_speed(mover, mover.get_fly_speed())
    movement_rules = fight.movement_rules
    can_fly = speed > 0 and mover.find_effect("prone") is None and movement_rules.can_move(mover)
    if not (is_unoccupied and can_fly):
        return False
    return movement_rules.get_movement_budget(mover, speed, reserved_ability=None) >= STEP_COST


def fly_to_height(fight: Fight, mover: Fighter, height: i64) -> None:
    """Fly `mover` vertically towards `height`, stopping early if it must."""
    start_height = current_height = mover.height
    delta_height: i64 = 1 if height > start_height else -1
    while current_height != height and can_change_height(fight, mover, delta_height):
        resolve_opportunity_attacks(fight, mover, mover.x, mover.y, current_height + delta_height)
        if (
            fight.over
            or mover.height != current_height
            or not can_change_height(fight, mover, delta_height)
        ):
            break
        fight.movement_rules.spend_movement(
            mover, STEP_COST, get_effective_speed(mover, mover.get_fly_speed())
        )
        current_height += delta_height
        mover.height = current_height
        add_moved_distance(fight, mover, mover.x, mover.y, fight.movement_rules.square_size)
        fight.movement_rules.handle_square_entered(mover)
    if current_height != start_height:
        if fight.watched and mover.height == current_height:
            log_position(fight, mover, "flies over" if current_height else "lands on")
        release_out_of_reach_grapples(fight, mover)
        fight.movement_rules.handle_move_finished(mover)
        distance = abs(current_height - start_height) * fight.movement_rules.square_size
        dispatch_moved_event(fight, mover, distance, MODE_WALK)


def fall_to_ground(fight: Fight, flier: Fighter) -> None:
    distance = flier.height * fight.movement_rules.square_size
    flier.height = 0
    if flier.status == STATUS_GONE:
        return
    move_to_free_square(fight, flier)
    if fight.watched:
        log_position(fight, flier, f"falls {distance} {fight.movement_rules.distance_unit} onto")
    if flier.is_in_fight():
        fight.movement_rules.handle_square_entered(flier)
        release_out_of_reach_grapples(fight, flier)
        fight.movement_rules.handle_fall(flier, distance)
