"""The calls that the rules make to a live fight's fog of war, which `live.fog` implements."""

from __future__ import annotations

from contextlib import AbstractContextManager

from mypy_extensions import i64, mypyc_attr

from fracas.engine.fighter import Fighter


@mypyc_attr(allow_interpreted_subclasses=True)
class FogHooks:
    """Fog changes what players are told and offered, and never the result of a rule."""

    def __init__(self) -> None:
        # The ids of the fighters that the players' side does not see now.
        self.unseen_ids: set[int] = set()
        # The side whose bot is acting, if it must ignore the enemies in `unseen_ids`; else -1.
        self.limited_side: int = -1

    def log_event(
        self, text: str, subjects: list[Fighter], is_heading: bool, is_secret: bool
    ) -> None:
        """Append an event to the log, in place of `EventLog.tell`."""
        raise NotImplementedError

    def log_position(self, mover: Fighter, text: str, is_secret: bool) -> None:
        """Log `text`, which names the square of `mover` and possibly the one that it left."""
        raise NotImplementedError

    def refresh_sight(self) -> None:
        """Recompute what the players' side sees, if anything that it depends on has changed."""
        raise NotImplementedError

    def is_door_visible(self, door_index: i64) -> bool:
        raise NotImplementedError

    def stop_on_new_enemy(self, mover: Fighter) -> AbstractContextManager[list[Fighter]]:
        """Return a context in which new enemies stop the walk of `mover`. It collects them."""
        raise NotImplementedError

    def handle_step(self, mover: Fighter) -> bool:
        """Update the sight after one step of `mover`, and return whether its move should stop."""
        raise NotImplementedError

    def is_square_explored(self, square: i64) -> bool:
        raise NotImplementedError

    def is_square_visible(self, square: i64) -> bool:
        raise NotImplementedError

    def restrict_to_known_map(self) -> AbstractContextManager[None]:
        """Return a context in which the fight holds only what the players know of the map."""
        raise NotImplementedError
