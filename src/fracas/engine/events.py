"""The event log of a fight. Each event's visibility is fixed when it is logged."""

from __future__ import annotations

from typing import final

from fracas.engine.fighter import Fighter
from fracas.engine.fog_hooks import FogHooks

# The pending details as the GM sees them, and as the players do.
DetailLists = tuple[list[str], list[str]]


@final
class LogEvent:
    """A log entry as the GM and the players see it. `player_text` is empty if it is secret."""

    def __init__(self, gm_text: str, player_text: str, is_heading: bool) -> None:
        self.gm_text = gm_text
        self.player_text = player_text
        self.is_heading = is_heading
        # The one player who sees `gm_text`, if any.
        self.recipient = ""


@final
class EventLog:
    """The logged events, and the roll details that are pending for the next one."""

    def __init__(self) -> None:
        self.events: list[LogEvent] = []
        self.pending_details: list[str] = []
        self.public_details: list[str] = []
        # Appended to the next detail.
        self.detail_suffix = ""
        # For each turn or round that ended, the index of the first event after its last action.
        self.turn_boundary_indices: list[int] = []
        # Set while a live command runs with fog of war.
        self.fog: FogHooks | None = None

    def add_turn_boundary(self) -> None:
        self.turn_boundary_indices.append(len(self.events))

    def add_detail(self, detail: str, is_secret: bool = False) -> None:
        """Queue a roll or modifier `detail` to be shown with the next event."""
        detail, self.detail_suffix = detail + self.detail_suffix, ""
        self.pending_details.append(detail)
        if not is_secret:
            self.public_details.append(detail)

    def hide_pending_details(self) -> None:
        self.public_details = []

    def pop_pending_details(self) -> DetailLists:
        """Remove and return the pending details, to pass to `restore_details` for a later event."""
        details = self.pending_details, self.public_details
        self.pending_details = []
        self.public_details = []
        return details

    def restore_details(self, details: DetailLists) -> None:
        self.pending_details += details[0]
        self.public_details += details[1]

    def conceal_events(self, start_index: int) -> None:
        """Keep the events from `start_index` on from the players."""
        for event in self.events[start_index:]:
            event.player_text = ""

    def log_standalone_event(self, text: str, is_secret: bool) -> None:
        """Log an event without consuming the pending details."""
        self.events.append(LogEvent(text, "" if is_secret else text, is_heading=False))

    def log_private_event(self, text: str, recipient: str) -> None:
        """Log a standalone event for only the GM and the player `recipient`."""
        self.log_standalone_event(text, is_secret=True)
        self.events[-1].recipient = recipient

    def tell(
        self, text: str, *subjects: Fighter | None, heading: bool = False, is_secret: bool = False
    ) -> None:
        """Append an event to the log: `text`, followed by the pending details in parentheses.

        Players see the event unless `is_secret` is set or one of `subjects` is hidden. Under
        fog of war they see it if the last subject, its target, is in sight, and the subjects that
        are not go unnamed. `heading` formats it as a heading. Call this only if `Fight.watched` is
        True.
        """
        is_secret = is_secret or any(
            subject is not None and subject.is_hidden for subject in subjects
        )
        fog = self.fog
        if fog is None:
            self.append_event(text, "" if is_secret else text, heading)
        else:
            fighters = [subject for subject in subjects if subject is not None]
            fog.log_event(text, fighters, heading, is_secret)

    def append_event(self, gm_text: str, player_text: str, is_heading: bool) -> None:
        """Append an event with the pending details. `player_text` is empty if it is secret."""
        gm_text = append_details(gm_text, self.pending_details)
        player_text = player_text and append_details(player_text, self.public_details)
        self.events.append(LogEvent(gm_text, player_text, is_heading))
        self.pending_details = []
        self.public_details = []


def append_details(text: str, details: list[str]) -> str:
    return f"{text} ({'; '.join(details)})" if details else text
