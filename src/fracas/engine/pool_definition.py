"""The pools that a sheet declares, and their refills. `engine.pools` spends and fills them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

if TYPE_CHECKING:
    from fracas.engine.fighter import Fighter

# Values of `PoolDefinition.refill_period`. Each refill includes the shorter ones.
REFILL_TURN: Final = 0
REFILL_ROUND: Final = 1
REFILL_FIGHT: Final = 2
REFILL_SHORT_REST: Final = 3
REFILL_LONG_REST: Final = 4
REFILL_NEVER: Final = 5

NO_POOL: Final = -1


@final
class PoolDefinition:
    """A named counter or, if `die_sides` is nonzero, a bank of rolled dice."""

    def __init__(self, name: str, max_count: i64, starting_count: i64) -> None:
        self.name = name
        self.max_count = max_count
        # The count at the start, and after each refill.
        self.starting_count = starting_count
        self.refill_period: i64 = REFILL_LONG_REST
        self.die_sides: i64 = 0
        self.min_face: i64 = 1
        # The number of further dice that each gain rolls, dropping as many of the lowest.
        self.advantage: i64 = 0
        # A hidden pool is bookkeeping, and is neither shown nor logged.
        self.is_hidden = False


def find_pool_index(owner: Fighter, name: str) -> i64:
    """Return the index of the pool `name` in `owner.pool_definitions`, or NO_POOL."""
    for index, definition in enumerate(owner.pool_definitions):
        if definition.name == name:
            return index
    return NO_POOL


def store_pool_count(owner: Fighter, index: i64, count: i64) -> None:
    counts = list(owner.pool_counts)
    counts[index] = count
    owner.pool_counts = tuple(counts)


def store_pool_faces(owner: Fighter, index: i64, faces: list[int]) -> None:
    """Replace the banked dice of a pool. They are kept in ascending order."""
    faces.sort()
    banks = list(owner.pool_faces)
    banks[index] = tuple(faces)
    owner.pool_faces = tuple(banks)
    store_pool_count(owner, index, len(faces))


def refill_pools(owner: Fighter, period: i64) -> None:
    """Reset each pool of `owner` that refills once per `period`, or more often."""
    for index, definition in enumerate(owner.pool_definitions):
        if definition.refill_period <= period:
            if definition.die_sides and owner.pool_counts[index]:
                store_pool_faces(owner, index, [])
            elif owner.pool_counts[index] != definition.starting_count:
                store_pool_count(owner, index, definition.starting_count)
