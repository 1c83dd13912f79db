"""`Footwork`: the base class for a game's movement and distance rules."""

from __future__ import annotations

from typing import Generic, TypeVar

from mypy_extensions import i64, mypyc_attr

from fracas.engine import flight
from fracas.engine.ability import Ability
from fracas.engine.adjustments import get_effective_speed, get_max_adjustment
from fracas.engine.effect import BLIND, CANNOT_MOVE, DARKVISION, HOVERS, INVISIBLE
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.reach import UNLIMITED_REACH, is_visible_on_map
from fracas.grid.board import BLOCKED, EMPTY, SHARED
from fracas.grid.paths import STEP_COST, UNLIMITED_BUDGET, MovementCosts

FighterT = TypeVar("FighterT", bound=Fighter)


@mypyc_attr(allow_interpreted_subclasses=True)
class Footwork(Generic[FighterT]):
    """A game's movement rules, which `Ruleset.footwork` creates. They hold no saved state.

    Speeds and ranges are in game units; costs are in half squares.
    """

    fight: Fight

    def __init__(self) -> None:
        # Whether the map is enforced: movement budgets, range and line of sight. If False, it only
        # displays positions.
        self.binds = False
        self.square_size: i64 = 1
        self.distance_unit = "squares"
        self.diagonal_cost: i64 = STEP_COST
        # True if range is Euclidean distance; False if it is a count of squares.
        self.uses_euclidean_range = False
        self.sphere_size_is_radius = False
        # Whether leaving a square adjacent to an enemy can provoke an opportunity attack.
        self.has_opportunity_attacks = False
        # The stat checked on entering a square that has a DC.
        self.climbing_stat = ""
        self.movement_costs = MovementCosts()

    def configure_movement_costs(self, mover: FighterT, movement_costs: MovementCosts) -> None:
        """Set the terrain costs of `mover`. The caller then clears ground costs for a flier."""

    def get_occupancy_state(self, mover: FighterT, other: FighterT) -> i64:
        """Return the `grid.board` mark that the squares of `other` have for `mover`."""
        if not other.is_in_fight():
            return EMPTY
        return BLOCKED if self.binds and other.side != mover.side else SHARED

    def find_move_violation(self, mover: FighterT) -> str | None:
        """Return a message for the rule that prevents `mover` from moving at all now, or None."""
        if mover not in self.fight.rules.acting():
            return "it is not its turn"
        return None if self.can_move(mover) else "it cannot move"

    def can_move(self, mover: FighterT) -> bool:
        return mover.is_in_fight() and not mover.flags & CANNOT_MOVE

    def has_nonzero_speed(self, fighter: FighterT) -> bool:
        """Return whether the sheet of `fighter` gives it any nonzero speed."""
        return fighter.speed + fighter.get_fly_speed() + fighter.swim + fighter.climb > 0

    def get_movement_budget(
        self, mover: FighterT, speed: i64, reserved_ability: Ability | None
    ) -> i64:
        """Return the half squares that `mover` can move at `speed`.

        If `reserved_ability` is given, `mover` must still be able to afford it afterwards.
        """
        return UNLIMITED_BUDGET

    def spend_movement(self, mover: FighterT, cost: i64, speed: i64) -> None:
        """Deduct `cost`, in half squares moved at `speed`, from the budgets of `mover`."""

    def get_stand_up_cost(self, mover: FighterT) -> i64:
        return STEP_COST

    def offer_opportunity_attack(self, enemy: FighterT, mover: FighterT) -> None:
        """Called before `mover` leaves the squares adjacent to `enemy`."""

    def handle_square_entered(self, mover: FighterT) -> None:
        """Called after `mover` enters a square by any means."""

    def handle_move_finished(self, mover: FighterT) -> None:
        """Called after `mover` completes a voluntary move."""

    def handle_forced_move(self, target: FighterT) -> None:
        """Called after `target` is moved by force."""

    def handle_door_toggled(self) -> None:
        """Called after a door opens or closes, or the lighting changes."""

    def get_interaction_action(self) -> Ability | None:
        """Return the action needed to use a door or pick up an item, or None if that is free."""
        return None

    def get_max_range(self, ability: Ability) -> i64:
        return max(ability.range, ability.long_range)

    def is_hidden_from_observer(self, observer: FighterT, fighter: FighterT) -> bool:
        """Return whether the game's hiding rules conceal `fighter` from `observer`."""
        return False

    def can_see(self, viewer: FighterT, target: FighterT) -> bool:
        """Return whether `viewer` sees `target`."""
        if viewer.flags & BLIND or target.flags & INVISIBLE:
            return False
        return is_visible_on_map(self.fight, viewer, target)

    def get_darkvision_range(self, viewer: FighterT, target: FighterT | None) -> i64:
        """Return how far `viewer` perceives `target`, or the ground if None, without light."""
        return max(viewer.darkvision, get_max_adjustment(self.fight, viewer, DARKVISION))

    def get_max_sight_range(self, viewer: FighterT) -> i64:
        """Return how far `viewer` perceives the ground in any light."""
        return i64(0) if viewer.flags & BLIND else i64(UNLIMITED_REACH)

    def handle_collision(
        self,
        target: FighterT,
        obstacle: FighterT | None,
        remaining_squares: i64,
        source: Fighter | None,
    ) -> None:
        """Called when `obstacle` (terrain if None) blocks the forced movement of `target`."""

    def handle_fall(self, fighter: FighterT, distance: i64) -> None:
        """Called after `fighter` falls `distance` game units."""

    def apply_fall_if_unable_to_fly(self, flier: FighterT) -> None:
        """Make the airborne `flier` fall if it can neither fly nor hover."""
        can_fly = (
            flier.status == STATUS_UP and get_effective_speed(flier, flier.get_fly_speed()) > 0
        )
        is_flying = can_fly and flier.find_effect("prone") is None
        can_hover = flier.hover or flier.flags & HOVERS != 0
        if not (is_flying or (can_hover and flier.is_in_fight())):
            flight.fall_to_ground(self.fight, flier)
