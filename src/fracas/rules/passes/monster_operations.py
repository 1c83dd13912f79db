"""The operations of `corrodes`, `flings` and `stumbles`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.adjustments import get_effective_speed
from fracas.engine.context import AbilityContext
from fracas.engine.damage import apply_type_defenses, hurt
from fracas.engine.effects import apply_effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.forced_movement import push_along_line
from fracas.engine.movement import get_max_speed
from fracas.engine.occupancy import find_occupant
from fracas.engine.operation import Operation
from fracas.grid.paths import STEP_COST
from fracas.rules.passes.conditions import CORRODED_WEAPON, PRONE

MAX_CORROSION: Final = 5
# Clockwise from north.
DIRECTIONS: Final = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def is_destroyed_by_corrosion(wielder: Fighter, weapon: Ability) -> bool:
    corrosion: i64 = 0
    for active_effect in wielder.effects:
        if active_effect.effect is CORRODED_WEAPON and active_effect.weapon_name == weapon.name:
            corrosion += 1
    return corrosion >= MAX_CORROSION


@final
class CorrodeOperation(Operation):
    """Corrodes the target's weapon that set off the trigger, or else its first of plain metal."""

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, event = context.fight, context.event
        weapon = event.ability if event is not None and event.actor is target else None
        for candidate in target.list_weapons():
            is_plain_metal = "metal" in candidate.keywords and "magical" not in candidate.keywords
            if weapon is None and is_plain_metal:
                weapon = None if is_destroyed_by_corrosion(target, candidate) else candidate
        if weapon is None:
            return
        active_effect = apply_effect(fight, target, CORRODED_WEAPON, context.user)
        if active_effect is not None:
            active_effect.weapon_name = weapon.name
        if fight.watched and is_destroyed_by_corrosion(target, weapon):
            fight.log.tell(f"{target.name}'s {weapon.name} is destroyed", target)


def push_in_random_direction(
    fight: Fight, target: Fighter, distance: i64, source: Fighter
) -> tuple[i64, Fighter | None]:
    """Return (the distance that `target` moved, the creature that stopped it)."""
    delta_x, delta_y = DIRECTIONS[fight.die(source, "direction", len(DIRECTIONS)) - 1]
    square_size, origin_x, origin_y = fight.movement_rules.square_size, target.x, target.y
    push_along_line(fight, target, delta_x, delta_y, distance // square_size, source)
    moved_distance = square_size * max(abs(target.x - origin_x), abs(target.y - origin_y))
    if moved_distance + square_size > distance:
        return moved_distance, None
    return moved_distance, find_occupant(fight, target, target.x + delta_x, target.y + delta_y)


def roll_impact_damage(fight: Fight, roller: Fighter, die_count: i64) -> i64:
    amount: i64 = 0
    for _ in range(die_count):
        amount += fight.die(roller, "impact", sides=6)
    return amount


@final
class FlingOperation(Operation):
    """Throws the target `distance` feet. A creature that it strikes makes a DEX save at `dc`."""

    def __init__(self, distance: i64, dc: i64) -> None:
        self.distance = distance
        self.dc = dc

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, user = context.fight, context.user
        if not target.is_in_fight():
            return
        distance, obstacle = self.distance, None
        if fight.uses_grid:
            distance, obstacle = push_in_random_direction(fight, target, distance, user)
        # Ruling: the floor is a solid surface too, so every throw ends in an impact.
        amount = roll_impact_damage(fight, user, distance // 10)
        victims = [target]
        if (
            obstacle is not None
            and obstacle is not user
            and not fight.rules.saving_throw(obstacle, "dex", self.dc, user, None)
        ):
            apply_effect(fight, obstacle, PRONE, user)
            victims.append(obstacle)
        for victim in victims:
            if amount:
                hurt(fight, user, victim, apply_type_defenses(fight, victim, amount, "bludgeoning"))


@final
class StumbleOperation(Operation):
    """Moves the target in a random direction, by the movement that it has left."""

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight = context.fight
        if fight.uses_grid:
            push_in_random_direction(fight, target, get_remaining_movement(fight, target), target)


def get_remaining_movement(fight: Fight, mover: Fighter) -> i64:
    """Return the feet that `mover` can still move this round, in its fastest mode."""
    rules = fight.movement_rules
    speed = max(get_max_speed(mover), get_effective_speed(mover, mover.get_fly_speed()))
    return rules.get_movement_budget(mover, speed, None) * rules.square_size // STEP_COST
