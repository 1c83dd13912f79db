"""`TimeLimit`, which aborts a run at its deadline, even in the middle of a fight."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter

from fracas.cancellation import cancel_on_condition
from fracas.checkpoints import reset_work_counter
from fracas.errors import Refusal

# A batch in progress at the time limit may finish within this period. Always discarding it would
# favour short fights, since a long fight is the likelier to be in progress.
GRACE_SECONDS = 0.5


class DeadlineInterrupt(BaseException):
    """Raised at a checkpoint. Not an `Exception`, so rules cannot swallow it."""


class TimeLimitError(Refusal):
    """No fight finished within the time limit."""


class TimeLimit:
    """Expires `seconds` after its creation, or never if that is None. `noun` is what is counted."""

    def __init__(
        self, seconds: float | None, noun: str = "fight", grace_seconds: float = GRACE_SECONDS
    ) -> None:
        self.seconds = inf if seconds is None else seconds
        self.noun, self.grace_seconds = noun, grace_seconds
        self.start_time = perf_counter()

    def get_elapsed_seconds(self) -> float:
        return perf_counter() - self.start_time

    def get_remaining_seconds(self) -> float:
        return self.seconds - self.get_elapsed_seconds()

    @contextmanager
    def enforce_deadline(self) -> Iterator[None]:
        """Raise `DeadlineInterrupt` in the block once the grace period is over.

        If the block does not handle it, it becomes a `TimeLimitError`.
        """
        # A small fight then finishes before the first checkpoint, even on an overloaded machine.
        reset_work_counter()
        try:
            with cancel_on_condition(
                lambda: self.get_remaining_seconds() < -self.grace_seconds, DeadlineInterrupt
            ):
                yield
        except DeadlineInterrupt:
            raise TimeLimitError(
                f"no {self.noun} finished within the time limit of {self.seconds:g} s; raise it "
                f"with --seconds, give a number of {self.noun}s with -n to run without a limit, "
                "or use fewer creatures or a smaller map"
            ) from None
