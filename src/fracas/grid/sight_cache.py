"""`SightCache`: which squares of a tile have a line of sight to a target square."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

# The offsets of a slot's fields. A square whose bit is in neither mask has not been tested.
SIGHT_KEY_OFFSET: Final = 0
DOOR_KEY_OFFSET: Final = 1
VISIBLE_MASK_OFFSET: Final = 2
HIDDEN_MASK_OFFSET: Final = 3
SLOT_SIZE: Final = 4

MAX_SLOT_COUNT: Final = 1 << 19
GROWTH_FACTOR: Final = 8
DOOR_HASH_MASK: Final = (1 << 31) - 1
DOOR_HASH_MULTIPLIER: Final = 0x45D9F3B


@final
class SightCache:
    """A direct-mapped cache. A collision overwrites the old slot."""

    def __init__(self) -> None:
        # A power of two.
        self.slot_count: i64 = 2
        self.fields = vec[i64]([0] * (2 * SLOT_SIZE))
        self.miss_count: i64 = 0

    def reserve_slot(self, sight_key: i64, door_key: i64) -> i64:
        """Return the index in `fields` of the slot for the keys. A new slot has empty masks."""
        index = self.get_slot_index(sight_key, door_key)
        if (
            self.fields[index + SIGHT_KEY_OFFSET] == sight_key
            and self.fields[index + DOOR_KEY_OFFSET] == door_key
        ):
            return index
        self.miss_count += 1
        if 2 * self.miss_count > self.slot_count and self.slot_count < MAX_SLOT_COUNT:
            self.grow_table()
            index = self.get_slot_index(sight_key, door_key)
        fields = self.fields
        fields[index + SIGHT_KEY_OFFSET], fields[index + DOOR_KEY_OFFSET] = sight_key, door_key
        fields[index + VISIBLE_MASK_OFFSET] = fields[index + HIDDEN_MASK_OFFSET] = 0
        return index

    def get_slot_index(self, sight_key: i64, door_key: i64) -> i64:
        key_hash = sight_key + (door_key & DOOR_HASH_MASK) * DOOR_HASH_MULTIPLIER
        return (key_hash & self.slot_count - 1) * SLOT_SIZE

    def grow_table(self) -> None:
        old_fields = self.fields
        self.slot_count *= GROWTH_FACTOR
        fields = self.fields = vec[i64]([0] * (self.slot_count * SLOT_SIZE))
        for old_index in range(0, len(old_fields), SLOT_SIZE):
            if (
                old_fields[old_index + VISIBLE_MASK_OFFSET]
                | old_fields[old_index + HIDDEN_MASK_OFFSET]
            ):
                index = self.get_slot_index(
                    old_fields[old_index + SIGHT_KEY_OFFSET],
                    old_fields[old_index + DOOR_KEY_OFFSET],
                )
                for offset in range(i64(SLOT_SIZE)):
                    fields[index + offset] = old_fields[old_index + offset]
