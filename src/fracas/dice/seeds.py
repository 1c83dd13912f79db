"""Validation and derivation of random seeds."""

import secrets
from decimal import Decimal
from hashlib import blake2b

from fracas.dice.scanner import truncate_text
from fracas.errors import BadInput


def resolve_seed(seed: int | None, bit_count: int) -> int:
    """Return `seed` after validation, or a random seed of `bit_count` bits if it is None."""
    if seed is None:
        return secrets.randbits(bit_count)
    if not isinstance(seed, int) or not -(2**63) <= seed < 2**64:
        # `repr` raises ValueError for an int of over 4,300 digits; `Decimal` has no such limit.
        text = str(Decimal(seed)) if isinstance(seed, int) else repr(seed)
        raise BadInput(f"seed must be an integer of at most 19 digits, got {truncate_text(text)}")
    return seed


def derive_stream_seed(seed: int, stream_index: int) -> int:
    """Hash `seed` and `stream_index` so that adjacent seeds give independent streams.

    The result has 62 bits, so adding a fight index cannot overflow an i64.
    """
    digest = blake2b(f"{seed}/{stream_index}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 2
