"""Zones: areas that persist. Each is an effect on its creator, which gives it its duration."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine.ability import TARGET_ALLY, TARGET_ANY, Ability
from fracas.engine.context import AbilityContext
from fracas.engine.effect import CREATES_ZONE, UNTIL_FIGHT_END, Duration, Effect
from fracas.engine.effects import (
    apply_effect,
    is_immune_to_effect,
    link_effect_to_ability,
    remove_effect,
)
from fracas.engine.fight import Fight
from fracas.engine.fighter import ActiveEffect, Fighter
from fracas.engine.operation import Operation
from fracas.engine.reach import get_area_squares, is_within_area_height, occupies_any_square
from fracas.grid.barriers import list_barrier_squares
from fracas.grid.squares import NO_SQUARE

# Bits of `ZoneOperation.obscurement`.
OBSCURED_BY_FOG: Final = 1
OBSCURED_BY_DARKNESS: Final = 2
OBSCURED_BY_ILLUSION: Final = 4


@final
class ZoneOperation(Operation):
    """Creates a zone in the area of `ability`, and defines what that zone does."""

    def __init__(self, ability: Ability, effect: Effect) -> None:
        self.ability = ability
        self.effect = effect
        self.is_difficult = False
        self.follows_user = False
        # If True, it replaces the user's earlier zone of the same name.
        self.is_unique = False
        self.obscurement: i64 = 0
        # If set, it obscures only for a creature that has the owner's effect of this name.
        self.deception_name = ""
        # The `depth` of `list_barrier_squares`, in game units, for `turn_end_operation`.
        self.fringe_depth: i64 = 0
        # What a creature has while it is inside.
        self.occupant_effects: tuple[Effect, ...] = ()
        # The TARGET_* type of the creatures that it affects.
        self.affected_type: i64 = TARGET_ANY
        # If False, `entry_operation` applies to each creature at most once in a turn.
        self.triggers_on_each_square = False
        self.entry_operation: Operation | None = None
        self.turn_start_operation: Operation | None = None
        self.turn_end_operation: Operation | None = None

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, user, root = context.fight, context.user, ability.get_root()
        if root.concentration and user.concentration_ability is not root:
            return
        for active_effect in user.effects if self.is_unique else ():
            if active_effect.effect.name == self.effect.name:
                # Clearing the flag keeps the concentration, which now belongs to the new zone.
                active_effect.requires_concentration = False
                remove_effect(fight, user, active_effect, is_silent=True)
        zone = apply_effect(fight, user, self.effect, user)
        if zone is None:
            return
        link_effect_to_ability(zone, root)
        if not fight.uses_grid:
            zone.zone_members = context.area_targets
        elif not self.follows_user:
            squares = get_area_squares(fight, user, user.x, user.y, ability, context.aim_square)
            zone.zone_squares = tuple(sorted(squares))
            zone.zone_aim_square = context.aim_square
            if self.fringe_depth and squares:
                zone.zone_fringe_squares = self.compute_fringe_squares(context)
        update_occupant_effects(fight)

    def compute_fringe_squares(self, context: AbilityContext) -> tuple[int, ...]:
        fight, user, shape = context.fight, context.user, self.ability.area_shape
        square_size = fight.movement_rules.square_size
        size, depth = self.ability.area_size // square_size, self.fringe_depth // square_size
        board, aim_square = fight.get_board(), context.aim_square
        return tuple(list_barrier_squares(board, shape, size, user.x, user.y, aim_square, depth))

    def list_steps(self) -> tuple[Ability, ...]:
        steps: tuple[Ability, ...] = ()
        for operation in (self.entry_operation, self.turn_start_operation, self.turn_end_operation):
            if operation is not None:
                steps += operation.list_steps()
        return steps


@final
class Zone:
    """A view of one zone in a fight. Its state is in `active_effect`, which is on `owner`."""

    def __init__(
        self, fight: Fight, owner: Fighter, active_effect: ActiveEffect, definition: ZoneOperation
    ) -> None:
        self.fight = fight
        self.owner = owner
        self.active_effect = active_effect
        self.definition = definition

    def get_squares(self) -> set[int]:
        owner, definition = self.owner, self.definition
        if not definition.follows_user:
            return set(self.active_effect.zone_squares)
        return get_area_squares(self.fight, owner, owner.x, owner.y, definition.ability, NO_SQUARE)

    def affects_fighter(self, fighter: Fighter) -> bool:
        """Return whether it applies to `fighter` at all, wherever that is."""
        definition, owner = self.definition, self.owner
        if definition.affected_type == TARGET_ANY:
            return not (definition.follows_user and fighter is owner)
        return (fighter.side == owner.side) == (definition.affected_type == TARGET_ALLY)

    def can_harm_fighter(self, fighter: Fighter) -> bool:
        steps = self.definition.list_steps()
        return self.affects_fighter(fighter) and any(step.is_harmful for step in steps)

    def contains_fighter(self, fighter: Fighter, x: i64, y: i64) -> bool:
        """Return whether `fighter`, placed at (`x`, `y`), is in it."""
        fight, definition = self.fight, self.definition
        if not fight.uses_grid:
            return fighter in self.active_effect.zone_members
        height = self.owner.height if definition.follows_user else i64(0)
        if not is_within_area_height(fight, definition.ability, height, fighter):
            return False
        squares = self.get_squares()
        width, size = fight.get_board().layout.width, fighter.size_in_squares
        record_work(len(squares))
        for index in range(size * size):
            if (y + index // size) * width + x + index % size in squares:
                return True
        return False

    def is_in_fringe(self, fighter: Fighter) -> bool:
        fight, squares = self.fight, self.active_effect.zone_fringe_squares
        if not (squares and is_within_area_height(fight, self.definition.ability, 0, fighter)):
            return False
        return occupies_any_square(fight, fighter, set(squares))

    def is_opaque_to(self, viewer: Fighter) -> bool:
        name = self.definition.deception_name
        for active_effect in viewer.effects if name else ():
            if active_effect.effect.name == name and active_effect.source is self.owner:
                return True
        return self.definition.obscurement != 0 and not name

    def blocks_sight(self, viewer: Fighter, target: Fighter) -> bool:
        """Return whether it contains either creature, or a square on the line between them."""
        for fighter in (viewer, target):
            if self.contains_fighter(fighter, fighter.x, fighter.y):
                return True
        if not self.fight.uses_grid:
            return False
        squares, width = self.get_squares(), self.fight.get_board().layout.width
        delta_x, delta_y = target.x - viewer.x, target.y - viewer.y
        length: i64 = max(max(delta_x, -delta_x), max(delta_y, -delta_y))
        for index in range(1, length):
            x = viewer.x + (2 * delta_x * index + length) // (2 * length)
            y = viewer.y + (2 * delta_y * index + length) // (2 * length)
            if y * width + x in squares:
                return True
        return False

    def apply_occupant_effect(self, fighter: Fighter, effect: Effect) -> None:
        fight, ability = self.fight, self.definition.ability
        context = fight.context = AbilityContext(fight, self.owner, ability)
        active_effect = apply_effect(fight, fighter, effect, self.owner, Duration(UNTIL_FIGHT_END))
        fight.context = context.outer
        if active_effect is not None:
            active_effect.is_from_zone = True
            active_effect.requires_concentration = self.active_effect.requires_concentration

    def run_operation(self, operation: Operation, fighter: Fighter) -> None:
        fight = self.fight
        if fighter.is_in_fight() and self.active_effect in self.owner.effects and not fight.over:
            context = AbilityContext(fight, self.owner, self.definition.ability)
            context.target = fighter
            fight.context = context
            operation.apply(context, self.definition.ability, fighter)
            fight.context = context.outer

    def try_record_first_entry(self, fighter: Fighter) -> bool:
        """Record that `fighter` entered it this turn. Return False if it already had."""
        active_effect = self.active_effect
        if active_effect.zone_entry_turn != self.fight.turn:
            active_effect.zone_entry_turn, active_effect.zone_members = self.fight.turn, ()
        if fighter in active_effect.zone_members:
            return False
        active_effect.zone_members += fighter.alone
        return True


def list_zones(fight: Fight) -> list[Zone]:
    zones: list[Zone] = []
    if fight.adjustment_mask & CREATES_ZONE:
        for owner in fight.fighters:
            for active_effect in owner.effects:
                definition = active_effect.effect.zone_operation
                if isinstance(definition, ZoneOperation) and (
                    owner.is_in_fight() or not definition.follows_user
                ):
                    zones.append(Zone(fight, owner, active_effect, definition))
    return zones


def compute_obscurement(fight: Fight, viewer: Fighter, target: Fighter) -> i64:
    """Return the OBSCURED_BY_* bits of the zones that hide `target` from `viewer`."""
    mask: i64 = 0
    for zone in list_zones(fight):
        if zone.is_opaque_to(viewer) and zone.blocks_sight(viewer, target):
            mask |= zone.definition.obscurement
    return mask


def update_occupant_effects(fight: Fight) -> None:
    """Give each creature the effects of the zones that it is in, and remove those of others."""
    zones = [zone for zone in list_zones(fight) if zone.definition.occupant_effects]
    for fighter in fight.fighters:
        missing_effects: dict[Effect, Zone] = {}
        for zone in zones:
            is_affected = fighter.is_in_fight() and zone.affects_fighter(fighter)
            if is_affected and zone.contains_fighter(fighter, fighter.x, fighter.y):
                for effect in zone.definition.occupant_effects:
                    missing_effects[effect] = zone
        for active_effect in fighter.effects:
            if active_effect.is_from_zone and not missing_effects.pop(active_effect.effect, None):
                remove_effect(fight, fighter, active_effect)
        for effect, zone in missing_effects.items():
            if not is_immune_to_effect(fighter, effect.name):
                zone.apply_occupant_effect(fighter, effect)


def compute_difficult_squares(fight: Fight, mover: Fighter) -> set[int] | None:
    """Return the top-left squares at which a zone is difficult terrain for `mover`, or None."""
    squares: set[int] = set()
    width, size = fight.get_board().layout.width, mover.size_in_squares
    for zone in list_zones(fight):
        if zone.definition.is_difficult and zone.affects_fighter(mover):
            for square in zone.get_squares():
                for index in range(size * size):
                    squares.add(square - index // size * width - index % size)
    return squares or None


def trigger_entered_zones(fight: Fight, mover: Fighter, origin_x: i64, origin_y: i64) -> None:
    update_occupant_effects(fight)
    for zone in list_zones(fight):
        operation = zone.definition.entry_operation
        if (
            operation is None
            or not zone.affects_fighter(mover)
            or (zone.definition.follows_user and mover is zone.owner)
            or not zone.contains_fighter(mover, mover.x, mover.y)
        ):
            continue
        if zone.definition.triggers_on_each_square or (
            not zone.contains_fighter(mover, origin_x, origin_y)
            and zone.try_record_first_entry(mover)
        ):
            zone.run_operation(operation, mover)


def trigger_zones_at_turn_boundary(fight: Fight, fighter: Fighter, is_turn_start: bool) -> None:
    update_occupant_effects(fight)
    for zone in list_zones(fight):
        definition = zone.definition
        operation = (
            definition.turn_start_operation if is_turn_start else definition.turn_end_operation
        )
        if (
            operation is not None
            and zone.affects_fighter(fighter)
            and (
                zone.contains_fighter(fighter, fighter.x, fighter.y)
                or (not is_turn_start and zone.is_in_fringe(fighter))
            )
        ):
            zone.run_operation(operation, fighter)
