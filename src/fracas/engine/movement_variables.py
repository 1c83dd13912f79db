"""Formula nodes that read how creatures have moved."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from fracas.engine.context import AbilityContext
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Formula
from fracas.engine.movement_events import RangeEntryEvent, compute_approach_without_grid
from fracas.engine.occupancy import compute_distance
from fracas.engine.variables import CreatureProperty


@final
class MovedDistanceProperty(CreatureProperty):
    """The distance that a creature has moved this turn, other than by force."""

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        return creature.moved_distance if creature.last_move_turn == context.fight.turn else i64(0)


@final
class ClosedDistanceProperty(CreatureProperty):
    """How much nearer to a creature the user has moved this turn."""

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        fight, user = context.fight, context.user
        distance = user.moved_distance if user.last_move_turn == fight.turn else i64(0)
        if not fight.uses_grid:
            if user.melee_opponent_id == creature.id:
                return distance
            cause = context.get_cause()
            is_ranged = cause is not None and not cause.is_melee
            return i64(0) if is_ranged else compute_approach_without_grid(fight, user, creature)
        if not distance:
            return 0
        origin_gap = compute_distance(user, user.move_origin_x, user.move_origin_y, creature)
        square_count = origin_gap - compute_distance(user, user.x, user.y, creature)
        return max(0, min(distance, square_count * fight.movement_rules.square_size))


@final
class RangeEntryTest(Formula):
    """For a MOVED_WITHIN event: whether the mover began further than `distance` from the user."""

    def __init__(self, distance: i64) -> None:
        super().__init__()
        self.distance = distance

    def evaluate(self, context: AbilityContext) -> i64:
        event, mover, fight = context.event, context.subject, context.fight
        if not isinstance(event, RangeEntryEvent) or mover is None:
            return 1
        max_squares = max(1, self.distance // fight.movement_rules.square_size)
        if not fight.uses_grid:
            return i64(max_squares > 1 or event.recipient is context.user)
        origin_gap = compute_distance(mover, event.origin_x, event.origin_y, context.user)
        return i64(origin_gap > max_squares)
