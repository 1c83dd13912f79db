"""Operations that change a pool of their target."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.fighter import Fighter
from fracas.engine.formula import MAX_FORMULA_VALUE, Formula
from fracas.engine.operation import Operation
from fracas.engine.pool_definition import find_pool_index
from fracas.engine.pools import DeclaredPool, Pool, fill_pool

# Values of `PoolChangeOperation.mode`.
GAIN: Final = 0
LOSE: Final = 1
ASSIGN: Final = 2


@final
class PoolChangeOperation(Operation):
    def __init__(self, mode: i64, pool: Pool, amount: Formula) -> None:
        self.mode = mode
        self.pool = pool
        self.amount = amount
        self.exceeds_max = False
        # If True, what is gained and not spent is lost when the fight ends.
        self.expires = False

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, pool = context.fight, self.pool
        amount, count = max(0, self.amount.evaluate(context)), pool.get_count(target)
        if self.mode == LOSE:
            amount = -min(amount, count)
        elif self.mode == ASSIGN:
            amount -= count
        if amount < 0:
            pool.set_count(fight, target, count + amount)
        elif amount > 0:
            if self.expires and all(name != pool.name for name, _ in target.post_fight_caps):
                target.post_fight_caps = (*target.post_fight_caps, (pool.name, count))
            max_count = i64(MAX_FORMULA_VALUE) if self.exceeds_max else pool.get_max_count(target)
            fill_pool(fight, target, pool, amount, max_count)


@final
class MaximizeDiceOperation(Operation):
    """Turns the lowest `count` banked dice to their highest face."""

    def __init__(self, pool: DeclaredPool, count: Formula) -> None:
        self.pool = pool
        self.count = count

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        faces = list(self.pool.get_faces(target))
        if faces:
            sides = target.pool_definitions[find_pool_index(target, self.pool.name)].die_sides
            for index in range(min(len(faces), self.count.evaluate(context))):
                faces[index] = sides
            self.pool.set_faces(context.fight, target, faces)
