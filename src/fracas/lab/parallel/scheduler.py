"""`BatchScheduler`, which splits jobs into short batches and distributes them to a worker pool.

Short batches keep the progress bar responsive, and lose little work when a run is cancelled.
"""

import signal
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from time import perf_counter
from typing import Any, Generic, Self

from fracas.cancellation import cancel_on_condition, raise_if_cancelled
from fracas.errors import BadInput
from fracas.lab.parallel.interrupts import override_sigint_handler
from fracas.lab.parallel.jobs import (
    BatchJob,
    BatchTask,
    T,
    TaskOutcome,
    WorkerPool,
    can_fork,
)

BATCH_SECONDS = 0.04
# A shorter run finishes on one core before the worker processes have started.
MIN_PARALLEL_SECONDS = 0.6
# Forked workers start faster, so `MIN_PARALLEL_SECONDS` is divided by this.
FORK_SPEEDUP = 3


@dataclass(frozen=True)
class CompletedBatch(Generic[T]):
    job: BatchJob[T]
    seeds: range
    result: T
    elapsed_seconds: float


class BatchScheduler:
    """A context manager that runs jobs on this machine's cores or on a Dask cluster.

    Worker processes start only once the run proves long enough, and the parent keeps running
    batches meanwhile. Inside the block, Ctrl-C raises `KeyboardInterrupt` at the next checkpoint,
    so a caller's totals stay consistent. A second Ctrl-C raises it immediately.
    """

    def __init__(self, jobs: int | None = None, cluster: str | None = None) -> None:
        if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
            raise BadInput(f"jobs must be an integer of at least 1, got {jobs!r}")
        self.max_process_count, self.cluster_address = jobs, cluster
        # Wall-clock time spent in `run_jobs`.
        self.elapsed_seconds = 0.0
        self.pool: WorkerPool | None = None
        self.can_start_workers = jobs != 1 and cluster is None
        self.min_parallel_seconds = MIN_PARALLEL_SECONDS / (FORK_SPEEDUP if can_fork() else 1)
        self.is_interrupted = False
        self.sequence_numbers = count()
        self.last_batch_size = 1
        self.exit_stack = ExitStack()

    def __enter__(self) -> Self:
        if self.cluster_address is not None:
            from fracas.lab.parallel.dask_pool import DaskPool

            self.attach_pool(DaskPool(self.cluster_address))
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            self.exit_stack.enter_context(override_sigint_handler(self.handle_sigint))
        self.exit_stack.enter_context(
            cancel_on_condition(lambda: self.is_interrupted, KeyboardInterrupt)
        )
        return self

    def __exit__(self, *_: object) -> None:
        self.exit_stack.close()

    def handle_sigint(self, *_: object) -> None:
        if self.is_interrupted:
            raise KeyboardInterrupt
        self.is_interrupted = True

    def attach_pool(self, pool: WorkerPool) -> None:
        self.pool = pool
        self.exit_stack.callback(pool.release_workers)

    def start_workers(self, job: BatchJob[Any]) -> None:
        from loky import cpu_count

        from fracas.lab.parallel.process_pool import ProcessPool

        self.can_start_workers = False
        if worker_count := min(self.max_process_count or cpu_count(), cpu_count()) - 1:
            self.attach_pool(ProcessPool(worker_count, job))

    def run_job(
        self, job: BatchJob[T], seeds: range, checkpoint_interval: int | None = None
    ) -> Iterator[CompletedBatch[T]]:
        """Yield the batches of `job` in seed order. Stop iterating to end the run early.

        Batch sizes depend on timing, but a batch ends at every multiple of `checkpoint_interval`
        seeds. A stopping rule that checks only there gives the same result on any pool.
        A cancelled run has yielded a prefix of `seeds`, so short fights never overtake a long one.
        """
        return self.run_jobs([(job, seeds)], checkpoint_interval)

    def run_jobs(
        self, workload: Iterable[tuple[BatchJob[T], range]], checkpoint_interval: int | None = None
    ) -> Iterator[CompletedBatch[T]]:
        """Like `run_job`, for each job of `workload` in turn, with no idle time between jobs."""
        backlog = SeedBacklog(workload, checkpoint_interval)
        pending_tasks: deque[BatchTask] = deque()
        completed_batches: dict[int, CompletedBatch[T]] = {}
        retry_tasks: deque[BatchTask] = deque()
        start_time = perf_counter() - self.elapsed_seconds

        def dequeue_next_task() -> BatchTask:
            if retry_tasks:
                return retry_tasks.popleft()
            job, seeds = backlog.dequeue_batch(self.choose_batch_size(backlog))
            pending_tasks.append(BatchTask(next(self.sequence_numbers), job, seeds))
            return pending_tasks[-1]

        while backlog.remaining_count or pending_tasks:
            pool = self.pool
            while pool and (backlog.remaining_count or retry_tasks) and pool.has_capacity():
                pool.submit_task(dequeue_next_task())
            outcomes: list[TaskOutcome] = []
            is_parent_a_worker = pool is None or pool.is_parent_a_worker
            if is_parent_a_worker and (backlog.remaining_count or retry_tasks):
                task = dequeue_next_task()
                outcomes.append((task, *task.job.run_batch_locally(task.seeds)))
            if pool:
                outcomes += pool.collect_outcomes(timeout=0 if outcomes else BATCH_SECONDS)
            for task, result, elapsed_seconds in outcomes:
                # Discard a task left over from an iteration that ended early.
                if not pending_tasks or task.sequence_number < pending_tasks[0].sequence_number:
                    continue
                if elapsed_seconds is None:
                    retry_tasks.append(task)
                else:
                    batch = CompletedBatch(task.job, task.seeds, result, elapsed_seconds)
                    completed_batches[task.sequence_number] = batch
                    self.adjust_batch_size_and_workers(batch, backlog.remaining_count)
            self.elapsed_seconds = perf_counter() - start_time
            while pending_tasks and pending_tasks[0].sequence_number in completed_batches:
                yield completed_batches.pop(pending_tasks.popleft().sequence_number)
            raise_if_cancelled()

    def choose_batch_size(self, backlog: "SeedBacklog[Any]") -> int:
        size = backlog.current_job.batch_size or self.last_batch_size // 8
        if self.pool and self.pool.count_workers():
            # Shrink batches near the end, so that all workers finish together.
            process_count = self.pool.count_workers() + 1
            size = min(size, max(size // 8, backlog.remaining_count // (4 * process_count)))
        return max(1, size)

    def adjust_batch_size_and_workers(
        self, batch: CompletedBatch[Any], remaining_count: int
    ) -> None:
        job, seconds_per_seed = batch.job, max(batch.elapsed_seconds, 1e-9) / len(batch.seeds)
        target_seconds = self.pool.batch_seconds if self.pool else BATCH_SECONDS
        max_size = max(job.batch_size, 4 * len(batch.seeds))
        job.batch_size = self.last_batch_size = max(
            1, min(max_size, int(target_seconds / seconds_per_seed))
        )
        # The first fights are slow, so their timing would overestimate the run.
        is_warmed_up = self.elapsed_seconds >= self.min_parallel_seconds / 6
        projected_seconds = self.elapsed_seconds + remaining_count * seconds_per_seed
        is_long_run = remaining_count > 0 and projected_seconds > self.min_parallel_seconds
        if self.can_start_workers and is_warmed_up and is_long_run:
            self.start_workers(job)


class SeedBacklog(Generic[T]):
    """The seeds that have not been assigned to a task."""

    def __init__(
        self, workload: Iterable[tuple[BatchJob[T], range]], checkpoint_interval: int | None
    ) -> None:
        self.workload = deque((job, seeds) for job, seeds in workload if seeds)
        self.checkpoint_interval = checkpoint_interval
        self.remaining_count = sum(len(seeds) for _, seeds in self.workload)
        # The number of seeds already taken from `current_job`.
        self.seed_offset = 0

    @property
    def current_job(self) -> BatchJob[T]:
        return self.workload[0][0]

    def dequeue_batch(self, size: int) -> tuple[BatchJob[T], range]:
        job, seeds = self.workload[0]
        if self.checkpoint_interval:
            size = min(size, self.checkpoint_interval - self.seed_offset % self.checkpoint_interval)
        batch_seeds = seeds[self.seed_offset : self.seed_offset + size]
        self.seed_offset += len(batch_seeds)
        self.remaining_count -= len(batch_seeds)
        if self.seed_offset == len(seeds):
            self.workload.popleft()
            self.seed_offset = 0
        return job, batch_seeds
