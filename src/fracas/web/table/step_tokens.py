"""Opaque tokens for the step that a client last saw. They hide its number, and never repeat."""

import hmac
import secrets

from fracas.errors import StaleCommandError
from fracas.live.storage.save_file import SaveTransaction

MAX_TOKEN_AGE_STEPS = 200


def create_step_token(secret: str, seed: str, step_digest: str, nonce: str = "") -> str:
    nonce = nonce or secrets.token_hex(6)
    digest = hmac.digest(secret.encode(), f"{nonce} {seed} {step_digest}".encode(), "sha256")
    return f"{nonce}.{digest[:9].hex()}"


def resolve_step_token(secret: str, seed: str, token: str, transaction: SaveTransaction) -> int:
    """Return the number of the step that `token` identifies."""
    nonce = token.partition(".")[0]
    for step_number in transaction.read_serials_by_step_number(MAX_TOKEN_AGE_STEPS):
        if create_step_token(secret, seed, transaction.hash_step(step_number), nonce) == token:
            return step_number
    raise StaleCommandError("the fight has changed since it was last displayed")
