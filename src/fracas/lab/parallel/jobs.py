"""Picklable jobs, their tasks, and the protocol of the worker pools that run them."""

import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from time import perf_counter
from typing import Any, Generic, Protocol, TypeVar

T = TypeVar("T")
# Called with the first seed and the number of seeds.
BatchRunner = Callable[[int, int], T]

# The number of runners that each worker caches.
MAX_CACHED_JOB_COUNT = 250
# Per worker. Enough that its queue does not empty while the parent runs a batch.
MAX_PENDING_TASK_COUNT = 3
# A Dask worker may have several threads, and a runner reuses its fight's state.
RUNNER_LOCK = Lock()


class BatchJob(Generic[T]):
    """A picklable runner factory: each process calls `create_runner(*arguments)` once.

    `create_runner` must be a module-level function, and `arguments` and the runner's results must
    be picklable. `local_runner` is an existing runner for this process, if there is one.
    """

    def __init__(
        self,
        create_runner: Callable[..., BatchRunner[T]],
        *arguments: Any,
        local_runner: BatchRunner[T] | None = None,
    ) -> None:
        self.create_runner = create_runner
        self.arguments = arguments
        self.local_runner = local_runner
        # Seeds per batch; 0 until a batch has been timed.
        self.batch_size = 0

    @cached_property
    def serialized_factory(self) -> bytes:
        return pickle.dumps((self.create_runner, self.arguments))

    def run_batch_locally(self, seeds: range) -> tuple[T, float]:
        if self.local_runner is None:
            self.local_runner = self.create_runner(*self.arguments)
        return run_timed_batch(self.local_runner, seeds)


@dataclass(frozen=True)
class BatchTask:
    # Increases with each task of one `BatchScheduler`.
    sequence_number: int
    job: BatchJob[Any]
    seeds: range


# A task, its result and its elapsed seconds. The seconds are None if its worker died.
TaskOutcome = tuple[BatchTask, Any, float | None]


class WorkerPool(Protocol):
    """Worker processes, on this machine or on a cluster."""

    # Whether the parent process also runs tasks.
    is_parent_a_worker: bool
    batch_seconds: float

    def count_workers(self) -> int: ...

    def has_capacity(self) -> bool: ...

    def submit_task(self, task: BatchTask) -> None: ...

    def collect_outcomes(self, timeout: float) -> list[TaskOutcome]:
        """Return the completed tasks. If there are none, wait for at most `timeout` seconds."""

    def release_workers(self) -> None: ...


def can_fork() -> bool:
    """Forking avoids imports, but is safe only on Linux and in a single-threaded process."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


def run_timed_batch(runner: BatchRunner[T], seeds: range) -> tuple[T, float]:
    start_time = perf_counter()
    return runner(seeds.start, len(seeds)), perf_counter() - start_time


@lru_cache(maxsize=MAX_CACHED_JOB_COUNT)
def load_runner(serialized_job: bytes) -> BatchRunner[Any]:
    create_runner, arguments = pickle.loads(serialized_job)
    runner: BatchRunner[Any] = create_runner(*arguments)
    return runner


def run_serialized_job(serialized_job: bytes, seeds: range) -> tuple[Any, float]:
    with RUNNER_LOCK:
        runner = load_runner(serialized_job)
        try:
            return run_timed_batch(runner, seeds) if seeds else (None, 0.0)
        except BaseException:
            # A runner that was aborted in mid-fight has inconsistent state.
            load_runner.cache_clear()
            raise
