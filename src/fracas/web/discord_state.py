"""What the GM's page shares with the Discord bot: its status, bind codes and channel bindings."""

import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from fracas.atomic_write import write_file_atomically
from fracas.errors import BadInput
from fracas.web.fight_identity import FightReference

BIND_CODE_LIFETIME_SECONDS = 30 * 60
BIND_CODE_LENGTH = 12
# Omits the characters that are easily confused, such as 0 and O.
BIND_CODE_ALPHABET = "ABCDEFGHJKMNPQRSTVWXYZ23456789"


@dataclass
class ChannelBinding:
    """A fight's binding to a Discord channel or thread. The fields are keys in discord.json."""

    channel_id: int
    channel_name: str
    fight: FightReference
    gm_user_id: int
    gm_user_name: str
    # Distinguishes this binding's messages from those of an earlier one in the same channel.
    id: str = field(default_factory=secrets.token_hex)
    # The users who have opted in to mentions and direct messages.
    notified_user_ids: list[int] = field(default_factory=list)
    status_message_id: int = 0
    # The `StatusMessage.digest` of that message, and the keys of its `user_ids_by_turn_key`.
    status_digest: str = ""
    turn_keys: list[str] = field(default_factory=list)
    # Replaced status messages that are yet to be deleted.
    obsolete_message_ids: list[int] = field(default_factory=list)


BINDINGS_ADAPTER = TypeAdapter(list[ChannelBinding])


class DiscordState:
    """Not thread-safe: only the server's event loop modifies it."""

    def __init__(self, file: Path) -> None:
        self.file = file
        try:
            bindings = BINDINGS_ADAPTER.validate_json(file.read_bytes()) if file.exists() else []
        except (OSError, ValueError):
            raise BadInput(f"cannot read {file}; delete it, and bind the fights again") from None
        self.bindings_by_channel_id = {binding.channel_id: binding for binding in bindings}
        # The values are (fight, monotonic expiry time).
        self.bind_codes: dict[str, tuple[FightReference, float]] = {}
        self.bot_name = ""
        self.invite_url = ""
        self.is_connected = False
        self.connection_error = ""
        self.errors_by_channel_id: dict[int, str] = {}

    def find_fight_binding(self, fight: FightReference) -> ChannelBinding | None:
        bindings = self.bindings_by_channel_id.values()
        return next((binding for binding in bindings if binding.fight == fight), None)

    def is_binding_current(self, binding: ChannelBinding) -> bool:
        return self.bindings_by_channel_id.get(binding.channel_id) is binding

    def add_binding(self, binding: ChannelBinding) -> None:
        """Store `binding`, in place of any other of its channel or its fight."""
        self.bindings_by_channel_id = {
            channel_id: other_binding
            for channel_id, other_binding in self.bindings_by_channel_id.items()
            if other_binding.fight != binding.fight
        } | {binding.channel_id: binding}
        self.errors_by_channel_id.pop(binding.channel_id, None)
        self.write_bindings()

    def remove_binding(self, binding: ChannelBinding) -> None:
        self.bindings_by_channel_id.pop(binding.channel_id, None)
        self.write_bindings()

    def write_bindings(self) -> None:
        content = BINDINGS_ADAPTER.dump_json(list(self.bindings_by_channel_id.values()))
        write_file_atomically(self.file, content, replace=True, mode=0o600)

    def issue_bind_code(self, fight: FightReference) -> str:
        """Return the only valid code for `fight`, and restart its lifetime."""
        self.remove_expired_codes()
        code = next(
            (code for code, (code_fight, _) in self.bind_codes.items() if code_fight == fight),
            "".join(secrets.choice(BIND_CODE_ALPHABET) for _ in range(BIND_CODE_LENGTH)),
        )
        self.bind_codes[code] = fight, time.monotonic() + BIND_CODE_LIFETIME_SECONDS
        return code

    def redeem_bind_code(self, code: str) -> FightReference:
        """Return the fight of `code`, which cannot be used again."""
        self.remove_expired_codes()
        # Also accepts the whole command, pasted into the option.
        normalized_code = code.strip()[-BIND_CODE_LENGTH:].upper()
        if normalized_code not in self.bind_codes:
            raise BadInput(
                "that code is wrong, used or expired; the GM gets a new one on the fight's page, "
                "under Invite, then Play on Discord"
            )
        return self.bind_codes.pop(normalized_code)[0]

    def remove_expired_codes(self) -> None:
        now = time.monotonic()
        self.bind_codes = {code: value for code, value in self.bind_codes.items() if value[1] > now}
