"""Operations that move their target: a free move, and a swap of positions."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.context import ROLE_NONE, AbilityContext, find_other_creature
from fracas.engine.fighter import Fighter
from fracas.engine.forced_movement import resists_forced_movement, swap_positions
from fracas.engine.formula import Formula
from fracas.engine.free_movement import ANY_DIRECTION, FreeMove
from fracas.engine.movement_events import MODE_FORCED, MODE_TELEPORT, MODE_WALK
from fracas.engine.occupancy import is_unknown_to_mover
from fracas.engine.operation import Operation


@final
class MoveOperation(Operation):
    def __init__(self, distance: Formula, mode: str) -> None:
        self.distance = distance
        self.mode = mode
        self.ignores_terrain = False
        self.ignores_walls = False
        self.provokes = True
        # If True, the user selects the square. It always does for an enemy.
        self.is_steered = False
        # The move must end nearer to, or further from, the creature in `anchor_role` or one for
        # which `anchor_predicate` holds.
        self.direction: i64 = ANY_DIRECTION
        self.anchor_role: i64 = ROLE_NONE
        self.anchor_predicate: Formula | None = None

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, user = context.fight, context.user
        if not fight.uses_grid or fight.over or not target.is_in_fight():
            return
        is_forced = target.side != user.side
        if is_forced and resists_forced_movement(fight, target, user):
            return
        if self.mode != MODE_TELEPORT and not fight.movement_rules.can_move(target):
            return
        mode = MODE_FORCED if is_forced and self.mode == MODE_WALK else self.mode
        move = FreeMove(fight, target, max(0, self.distance.evaluate(context)), mode)
        move.ignores_walls = self.ignores_walls
        move.allowance.ignores_terrain = self.ignores_terrain
        move.allowance.provokes = self.provokes and not is_forced and mode != MODE_TELEPORT
        chooser = move.chooser = user if is_forced or self.is_steered else target
        if self.direction == ANY_DIRECTION:
            move.set_default_range()
        else:
            move.set_direction(self.direction, self.list_anchors(context, target, chooser))
        move.move_to_square(move.prompt_for_square(ability))

    def list_anchors(
        self, context: AbilityContext, mover: Fighter, chooser: Fighter
    ) -> list[Fighter]:
        fight, predicate = context.fight, self.anchor_predicate
        anchors: list[Fighter] = []
        if predicate is None:
            anchor = find_other_creature(context, self.anchor_role, mover)
            anchors = [] if anchor is None else [anchor]
        else:
            for fighter in fight.fighters:
                context.counted = fighter
                if fighter is not mover and fighter.is_in_fight() and predicate.evaluate(context):
                    anchors.append(fighter)
            context.counted = None
        return [anchor for anchor in anchors if not is_unknown_to_mover(chooser, anchor, fight)]


@final
class SwapOperation(Operation):
    """Exchanges the positions of the target and the creature in `role`."""

    def __init__(self, role: i64) -> None:
        self.role = role

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, user = context.fight, context.user
        other = find_other_creature(context, self.role, target)
        if not fight.uses_grid or other is None or not other.is_in_fight():
            return
        for fighter in (target, other):
            if fighter.side != user.side and resists_forced_movement(fight, fighter, user):
                return
        swap_positions(fight, target, other)
