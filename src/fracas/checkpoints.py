"""`record_work`, which makes a long computation cancellable at the cost of one subtraction."""

from typing import Final, final

from mypy_extensions import i64

from fracas import cancellation

# A unit is about one iteration of a simple loop: 20 ns compiled, and 1 µs interpreted.
WORK_UNITS_PER_CHECKPOINT: Final = 30_000


@final
class WorkCounter:
    """mypyc boxes a module's variables, but not an instance's attributes."""

    def __init__(self) -> None:
        self.remaining_units: i64 = WORK_UNITS_PER_CHECKPOINT


WORK_COUNTER: Final = WorkCounter()


def record_work(unit_count: i64) -> None:
    """Count `unit_count` units, and periodically call `raise_if_cancelled`, which may raise.

    The caller must therefore leave no partly filled cache in an object that fights share.
    """
    WORK_COUNTER.remaining_units -= unit_count
    if WORK_COUNTER.remaining_units < 0:
        run_checkpoint()


def run_checkpoint() -> None:
    reset_work_counter()
    cancellation.raise_if_cancelled()


def reset_work_counter() -> None:
    WORK_COUNTER.remaining_units = WORK_UNITS_PER_CHECKPOINT
