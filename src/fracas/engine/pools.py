"""Pools: the counters and banked dice that abilities read, fill and spend."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.checkpoints import record_work
from fracas.engine.ability import POOL_GAINED, POOL_SPENT, Cost
from fracas.engine.context import AbilityContext
from fracas.engine.damage import heal, lose_hp
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import MAX_FORMULA_VALUE, Formula
from fracas.engine.pool_definition import (
    NO_POOL,
    PoolDefinition,
    find_pool_index,
    store_pool_count,
    store_pool_faces,
)
from fracas.engine.trigger_event import TriggerEvent
from fracas.engine.variables import CreatureProperty

MAX_BANKED_DIE_COUNT: Final = 100


@mypyc_attr(allow_interpreted_subclasses=True)
class Pool(CreatureProperty):
    """Access by name to one counter of any creature. A game registers its own, such as actions."""

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        return self.get_count(creature)

    def get_count(self, owner: Fighter) -> i64:
        raise NotImplementedError

    def get_max_count(self, owner: Fighter) -> i64:
        return MAX_FORMULA_VALUE

    def set_count(self, fight: Fight, owner: Fighter, count: i64) -> None:
        """Change the count to `count`, which is at least 0 and differs from it, and log that."""
        raise NotImplementedError

    def get_spendable_count(self, owner: Fighter) -> i64:
        return self.get_count(owner)

    def withdraw(self, fight: Fight, owner: Fighter, count: i64, takes_highest: bool) -> i64:
        """Pay `count`. Return the sum of the banked dice that were removed, or else `count`."""
        self.set_count(fight, owner, self.get_count(owner) - count)
        return count

    @final
    def log_count(self, fight: Fight, owner: Fighter) -> None:
        if fight.watched:
            text = f"{owner.name}'s {self.name}: {self.get_count(owner)}"
            fight.log.tell(text, owner, is_secret=not owner.get_controller())


@final
class ManaPool(Pool):
    def get_count(self, owner: Fighter) -> i64:
        return owner.mana

    def get_max_count(self, owner: Fighter) -> i64:
        return owner.max_mana

    def set_count(self, fight: Fight, owner: Fighter, count: i64) -> None:
        owner.mana = count
        self.log_count(fight, owner)


@final
class HitPointPool(Pool):
    def get_count(self, owner: Fighter) -> i64:
        return owner.hp

    def get_max_count(self, owner: Fighter) -> i64:
        return owner.max_hp

    def set_count(self, fight: Fight, owner: Fighter, count: i64) -> None:
        if count > owner.hp:
            heal(fight, owner, count - owner.hp)
        else:
            lose_hp(fight, owner, owner.hp - count)


@final
class TemporaryHitPointPool(Pool):
    def get_count(self, owner: Fighter) -> i64:
        return owner.temp_hp

    def set_count(self, fight: Fight, owner: Fighter, count: i64) -> None:
        owner.temp_hp = count
        self.log_count(fight, owner)


@final
class AttributePool(Pool):
    """A game's counter or flag, which is stored in the attribute `attribute_name` of a fighter."""

    def __init__(self, name: str, attribute_name: str, max_count: i64 = MAX_FORMULA_VALUE) -> None:
        super().__init__(name)
        self.attribute_name = attribute_name
        self.max_count = max_count

    def get_count(self, owner: Fighter) -> i64:
        return max(0, int(getattr(owner, self.attribute_name)))

    def get_max_count(self, owner: Fighter) -> i64:
        return self.max_count

    def set_count(self, fight: Fight, owner: Fighter, count: i64) -> None:
        # mypyc would compile a conditional expression to an int, which a bool attribute rejects.
        if isinstance(getattr(owner, self.attribute_name), bool):
            setattr(owner, self.attribute_name, count > 0)
        else:
            setattr(owner, self.attribute_name, int(count))
        self.log_count(fight, owner)


@final
class DeclaredPool(Pool):
    """A pool from a sheet's `pools`. A creature that does not declare it has 0 and gains none."""

    def get_count(self, owner: Fighter) -> i64:
        index = find_pool_index(owner, self.name)
        return i64(0) if index == NO_POOL else i64(owner.pool_counts[index])

    def get_max_count(self, owner: Fighter) -> i64:
        index = find_pool_index(owner, self.name)
        return i64(0) if index == NO_POOL else owner.pool_definitions[index].max_count

    def get_faces(self, owner: Fighter) -> tuple[int, ...]:
        index = find_pool_index(owner, self.name)
        return () if index == NO_POOL else owner.pool_faces[index]

    def set_count(self, fight: Fight, owner: Fighter, count: i64) -> None:
        index = find_pool_index(owner, self.name)
        if index == NO_POOL:
            return
        definition = owner.pool_definitions[index]
        if definition.die_sides:
            faces = list(owner.pool_faces[index])
            added_count = min(count, MAX_BANKED_DIE_COUNT) - len(faces)
            if added_count > 0:
                faces += roll_banked_dice(fight, owner, definition, added_count)
            else:
                faces = faces[-added_count:]
            self.set_faces(fight, owner, faces)
        else:
            store_pool_count(owner, index, count)
            if not definition.is_hidden:
                self.log_count(fight, owner)

    def set_faces(self, fight: Fight, owner: Fighter, faces: list[int]) -> None:
        index = find_pool_index(owner, self.name)
        store_pool_faces(owner, index, faces)
        if fight.watched and not owner.pool_definitions[index].is_hidden:
            text = f"{owner.name}'s {self.name}: {faces if faces else 'no dice'}"
            fight.log.tell(text, owner, is_secret=not owner.get_controller())

    def withdraw(self, fight: Fight, owner: Fighter, count: i64, takes_highest: bool) -> i64:
        faces = list(self.get_faces(owner))
        if not faces:
            return super().withdraw(fight, owner, count, takes_highest)
        total: i64 = 0
        for _ in range(count):
            total += faces.pop(-1 if takes_highest else 0)
        self.set_faces(fight, owner, faces)
        return total


def roll_banked_dice(
    fight: Fight, owner: Fighter, definition: PoolDefinition, count: i64
) -> list[int]:
    record_work(count)
    faces: list[int] = [
        max(definition.min_face, fight.die(owner, definition.name, definition.die_sides))
        for _ in range(count + definition.advantage)
    ]
    faces.sort()
    return faces[definition.advantage :]


@final
class BankedTotalProperty(CreatureProperty):
    """The sum of the dice in a pool."""

    def __init__(self, name: str, pool: DeclaredPool) -> None:
        super().__init__(name)
        self.pool: Final = pool

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        total: i64 = 0
        for face in self.pool.get_faces(creature):
            total += face
        return total


@final
class PoolMaximumProperty(CreatureProperty):
    def __init__(self, name: str, pool: Pool) -> None:
        super().__init__(name)
        self.pool: Final = pool

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        return self.pool.get_max_count(creature)


def fill_pool(fight: Fight, owner: Fighter, pool: Pool, amount: i64, max_count: i64) -> None:
    """Add `amount` to `pool`, up to `max_count`, and fire POOL_GAINED."""
    previous_count = pool.get_count(owner)
    count = min(previous_count + amount, max_count)
    if count > previous_count:
        pool.set_count(fight, owner, count)
        fire_pool_event(fight, POOL_GAINED, owner, pool, count - previous_count)


def fire_pool_event(fight: Fight, kind: i64, owner: Fighter, pool: Pool, amount: i64) -> None:
    if fight.has_listener(kind, owner):
        event = TriggerEvent(owner, None, None, amount)
        event.topics = (pool.name,)
        fight.dispatch(event, kind, owner)


@final
class PoolCost(Cost):
    """From `min_count` to `max_count` of `pool`. With no `max_count` the cost is fixed."""

    def __init__(
        self, pool: Pool, min_count: Formula, max_count: Formula | None, takes_highest: bool
    ) -> None:
        super().__init__(pool.name, is_variable=max_count is not None)
        self.pool: Final = pool
        self.min_count: Final = min_count
        self.max_count = max_count
        self.takes_highest = takes_highest

    def compute_payable_range(self, context: AbilityContext) -> tuple[i64, i64]:
        min_count, max_formula = max(0, self.min_count.evaluate(context)), self.max_count
        max_count = min_count if max_formula is None else max_formula.evaluate(context)
        return min_count, min(max_count, self.pool.get_spendable_count(context.user))

    def pay(self, context: AbilityContext, count: i64) -> i64:
        fight, user = context.fight, context.user
        count = min(count, self.pool.get_spendable_count(user))
        if count <= 0:
            return 0
        total = self.pool.withdraw(fight, user, count, self.takes_highest)
        fire_pool_event(fight, POOL_SPENT, user, self.pool, count)
        return total
