"""Omits from a post the creatures that the GM hid before any post showed them."""

import re
from collections.abc import Sequence

from fracas.engine.fighter import Fighter
from fracas.live.views.fight import Event

NOTE_PREFIX = "Note: "


class NameMatcher:
    """Finds the fighters that a text names, by label or by creature type. The longest name wins."""

    def __init__(self, fighters: Sequence[Fighter]) -> None:
        self.fighters_by_name: dict[str, set[Fighter]] = {}
        for fighter in fighters:
            type_name = fighter.creature_type or fighter.name
            self.fighters_by_name.setdefault(type_name, set()).add(fighter)
        self.fighters_by_name |= {fighter.name: {fighter} for fighter in fighters}
        names = sorted(self.fighters_by_name, key=len, reverse=True)
        self.pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")

    def list_mentions(self, event: Event) -> list[set[Fighter]]:
        """Return the fighters that each name in `event` stands for. A note is not searched."""
        names = [] if event.text.startswith(NOTE_PREFIX) else self.pattern.findall(event.text)
        return [self.fighters_by_name[name] for name in names]


def omit_concealed_events(
    events_by_serial: dict[int, list[Event]],
    fighters: Sequence[Fighter],
    posted_fighter_count: int,
    opening_serial: int | None,
) -> dict[int, list[Event]]:
    """Return `events_by_serial` without the events that name a concealed fighter.

    A fighter is concealed if it was hidden after it joined, is not among the first
    `posted_fighter_count` of `fighters`, and shares no event with a player's fighter. The step
    `opening_serial` does not count as shared, since initiative can name everyone.
    """
    concealed_fighters = {
        fighter
        for fighter in fighters[posted_fighter_count:]
        if fighter.is_hidden and not fighter.starts_hidden
    }
    if not concealed_fighters:
        return events_by_serial
    matcher = NameMatcher(fighters)
    for serial, events in events_by_serial.items():
        for event in events if serial != opening_serial else ():
            named_fighters = set[Fighter]().union(*matcher.list_mentions(event))
            if any(fighter.get_controller() for fighter in named_fighters - concealed_fighters):
                concealed_fighters -= named_fighters

    def mentions_concealed_fighter(event: Event) -> bool:
        return any(
            not concealed_fighters.isdisjoint(mention)
            and all(fighter.is_hidden for fighter in mention)
            for mention in matcher.list_mentions(event)
        )

    return {
        serial: [event for event in events if not mentions_concealed_fighter(event)]
        for serial, events in events_by_serial.items()
    }
