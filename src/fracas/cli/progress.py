"""The progress bar of a long run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from fracas.formatting import pluralize

DISPLAY_DELAY_SECONDS = 0.7


@contextmanager
def open_progress_bar(
    total_count: int, qualifier: str = "", noun: str = "fight"
) -> Iterator[Callable[[int], None] | None]:
    """Yield a progress callback, or None if stderr is not a terminal.

    The bar appears only after `DISPLAY_DELAY_SECONDS`.
    """
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task(f"Playing {qualifier}{pluralize(total_count, noun)}", total=total_count)
    start_time = monotonic()
    with ExitStack() as exit_stack:

        def update_progress(completed_count: int) -> None:
            bar.update(task, completed=completed_count)
            if not bar.live.is_started and monotonic() - start_time > DISPLAY_DELAY_SECONDS:
                exit_stack.enter_context(bar)

        yield update_progress
