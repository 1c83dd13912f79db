"""The events that trigger abilities, and the mutable record that a trigger reads and changes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64, mypyc_attr

if TYPE_CHECKING:
    from fracas.engine.ability import Ability
    from fracas.engine.fighter import Fighter

# Values of `TriggerEvent.outcome`. For a save, a failure is a miss and a success is a hit.
OUTCOME_NONE: Final = 0
OUTCOME_MISS: Final = 1
OUTCOME_HIT: Final = 2
OUTCOME_CRIT: Final = 3

# Values of the `keep` parameter of `TriggerEvent.reroll`.
KEEP_NEW: Final = 0
KEEP_HIGHER: Final = 1
KEEP_LOWER: Final = -1


@mypyc_attr(allow_interpreted_subclasses=True)
class TriggerEvent:
    """Something that `actor` does to `recipient`. One event can pass through several stages.

    A rule dispatches it with `Fight.dispatch`, and then reads back what the triggers changed. A
    game subclasses it for a roll, so that a changed die gives a new outcome.
    """

    def __init__(
        self,
        actor: Fighter | None,
        recipient: Fighter | None,
        ability: Ability | None,
        amount: i64 = 0,
    ) -> None:
        self.actor = actor
        self.recipient = recipient
        self.ability = ability
        # The damage, healing, points or distance, or the total of a roll.
        self.amount = amount
        self.outcome: i64 = OUTCOME_NONE
        # The die that decides a roll, and the total that the roll needs.
        self.face: i64 = 0
        self.sides: i64 = 0
        self.dc: i64 = 0
        # What the event is about: its damage types, effect, pool or stat.
        self.topics: tuple[str, ...] = ()
        self.is_cancelled = False

    def set_amount(self, amount: i64) -> None:
        self.amount = max(0, amount)

    def set_face(self, face: i64) -> None:
        """Change the deciding die, and update `amount` and `outcome`."""
        raise NotImplementedError

    def list_faces(self) -> list[int]:
        """Return the faces of the roll, the deciding die first."""
        return [self.face]

    def reroll_die(self, index: i64, keep: i64) -> None:
        """Reroll the die at `index` of `list_faces`, and keep the face that `keep` selects."""
        self.reroll(keep)

    def reroll(self, keep: i64) -> None:
        """Roll again, keep the result that `keep` selects, and update `amount` and `outcome`."""
        raise NotImplementedError
