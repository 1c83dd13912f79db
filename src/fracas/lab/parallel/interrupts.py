"""SIGINT handling that preserves partial results."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class SimulationInterrupt(KeyboardInterrupt):
    """A `KeyboardInterrupt` with the results of the completed fights in `so_far`."""

    def __init__(self, partial_results: Any) -> None:
        super().__init__()
        self.so_far = partial_results


@contextmanager
def override_sigint_handler(handler: Callable[..., None] | signal.Handlers) -> Iterator[None]:
    # Only the main thread can set a signal handler.
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous_handler = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)
