"""Kronecker substitution: weights packed into one big integer, whose product is a convolution."""


def compute_slot_bytes(max_weight: int) -> int:
    """Return the byte count of a slot that holds any weight up to `max_weight`."""
    return max_weight.bit_length() // 8 + 1


def pack_weights(weights: dict[int, int], slot_bytes: int) -> int:
    totals = range(min(weights), max(weights) + 1)
    slots = [weights.get(total, 0).to_bytes(slot_bytes, "little") for total in totals]
    return int.from_bytes(b"".join(slots), "little")


def unpack_weights(packed: int, slot_bytes: int) -> list[int]:
    """Return the weights in `packed`, in ascending order of total."""
    buffer = packed.to_bytes(compute_slot_bytes(packed), "little")
    return [
        int.from_bytes(buffer[offset : offset + slot_bytes], "little")
        for offset in range(0, len(buffer), slot_bytes)
    ]


def estimate_packed_cost(slot_count: int, other_slot_count: int, slot_bytes: int) -> int:
    """Estimate the cost to pack, multiply and unpack, in small-integer multiplications."""
    longer_bytes = max(slot_count, other_slot_count) * slot_bytes
    shorter_bytes = min(slot_count, other_slot_count) * slot_bytes
    # CPython multiplies big integers with the Karatsuba algorithm.
    return (
        4 * (slot_count + other_slot_count)
        + int(longer_bytes * float(shorter_bytes) ** 0.585) // 130
    )
