"""Cooperative cancellation: conditions that abort the current thread's work at a checkpoint.

This module must stay interpreted. Python runs signal handlers and switches threads only in
interpreted code, so a call from compiled code to `raise_if_cancelled` also allows both.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

ACTIVE_CHECKS: ContextVar[tuple[Callable[[], None], ...]] = ContextVar("ACTIVE_CHECKS", default=())


class JobCancelledError(BaseException):
    """The caller no longer needs the result. Not an `Exception`, so rules cannot swallow it."""


def raise_if_cancelled() -> None:
    """Raise the error of the first enclosing `cancel_on_condition` block that is triggered."""
    for run_check in ACTIVE_CHECKS.get():
        run_check()


@contextmanager
def cancel_on_condition(
    is_cancelled: Callable[[], bool], error_type: type[BaseException] = JobCancelledError
) -> Iterator[None]:
    """Raise `error_type` at the block's first checkpoint at which `is_cancelled()` is true.

    It is raised only once, so that a handler inside the block can build partial results.
    """
    has_raised = False

    def raise_once_if_cancelled() -> None:
        nonlocal has_raised
        if not has_raised and is_cancelled():
            has_raised = True
            raise error_type

    with override_cancellation_callbacks((*ACTIVE_CHECKS.get(), raise_once_if_cancelled)):
        yield


def defer_cancellation() -> AbstractContextManager[None]:
    """Suspend the enclosing `cancel_on_condition` blocks until this block ends."""
    return override_cancellation_callbacks(())


@contextmanager
def override_cancellation_callbacks(checks: tuple[Callable[[], None], ...]) -> Iterator[None]:
    token = ACTIVE_CHECKS.set(checks)
    try:
        yield
    finally:
        ACTIVE_CHECKS.reset(token)
