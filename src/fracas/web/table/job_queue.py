"""`JobQueue`, which starts the jobs of all fights in their order of arrival."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

# About one command. A longer wait would add one fight's slow job or disk sync to all others.
MAX_WAIT_SECONDS = 0.01

Result = TypeVar("Result")


class JobQueue:
    """Two threads that share the GIL both finish late. In sequence, only the second does."""

    def __init__(self) -> None:
        self.latest_job: asyncio.Future[None] | None = None

    async def run_in_thread(self, function: Callable[[], Result]) -> Result:
        """Call `function` once the previous job has finished, or after MAX_WAIT_SECONDS."""
        previous_job = self.latest_job
        job = self.latest_job = asyncio.get_running_loop().create_future()
        try:
            if previous_job is not None and not previous_job.done():
                await asyncio.wait([previous_job], timeout=MAX_WAIT_SECONDS)
            return await asyncio.to_thread(function)
        finally:
            job.set_result(None)
