"""`DaskPool`, a worker pool on a Dask cluster."""

from __future__ import annotations

import warnings
from concurrent.futures import CancelledError
from contextlib import suppress
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from fracas.cancellation import JobCancelledError, cancel_on_condition
from fracas.errors import BadInput
from fracas.lab.parallel.jobs import (
    MAX_PENDING_TASK_COUNT,
    BatchTask,
    TaskOutcome,
    run_serialized_job,
)
from fracas.version import VERSION

CONNECT_TIMEOUT_SECONDS = 5
# How long to wait for a replacement after the cluster loses its last worker.
RECOVERY_TIMEOUT_SECONDS = 30
ADDRESS_EXAMPLE = "like tcp://HOST:8786"


def connect_client(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise BadInput(
            'cluster requires Dask; run pip install ".[cluster]" in the cloned repository'
        ) from None

    class TimeoutDaskClient(distributed.Client):  # type: ignore[misc]
        def start(self, **options: Any) -> None:
            # Dask's `timeout` does not cover an open port that is not a scheduler's, such as the
            # dashboard's.
            super().start(callback_timeout=CONNECT_TIMEOUT_SECONDS, **options)

        def __del__(self) -> None:
            """Do nothing: closing an unstarted client hangs, and `DaskPool` closes the rest."""

    # With an empty address, Dask would start a local cluster.
    if not address:
        raise BadInput(f"cluster must be an address {ADDRESS_EXAMPLE}, got an empty string")
    try:
        with warnings.catch_warnings(action="ignore"):
            return TimeoutDaskClient(
                address, timeout=2 * CONNECT_TIMEOUT_SECONDS, set_as_default=False
            )
    except (ValueError, TypeError, RuntimeError) as error:
        raise BadInput(
            f"invalid cluster address '{address}': {error}; use one {ADDRESS_EXAMPLE}"
        ) from None
    except OSError:
        raise BadInput(
            f"no Dask scheduler responded at {address} within {CONNECT_TIMEOUT_SECONDS} seconds"
        ) from None


class DaskPool:
    # Running fights in this process would starve the thread that talks to the scheduler.
    is_parent_a_worker = False
    # Long enough to amortize Dask's overhead of several milliseconds per task.
    batch_seconds = 0.25

    def __init__(self, address: str) -> None:
        self.address = address
        self.tasks: dict[Any, BatchTask] = {}
        self.completed_futures: SimpleQueue[Any] = SimpleQueue()
        self.client = connect_client(address.strip())
        try:
            self.client.wait_for_workers(1, timeout=CONNECT_TIMEOUT_SECONDS)
            self.validate_cluster_versions()
        except BaseException as error:
            self.release_workers()
            if isinstance(error, TimeoutError):
                raise BadInput(f"the cluster at {address} has no workers") from None
            raise
        self.worker_count = len(self.client.nthreads())
        self.last_count_time = self.last_nonempty_time = monotonic()

    def validate_cluster_versions(self) -> None:
        # `resolve_name` is in the standard library, so it also runs on a node without Fracas.
        version_path = "fracas:__version__"
        worker_versions = self.client.run(resolve_name, version_path, on_error="return")
        versions = {
            f"the worker at {worker}": version for worker, version in worker_versions.items()
        }
        try:
            versions["the scheduler"] = self.client.run_on_scheduler(resolve_name, version_path)
        except (ImportError, AttributeError):
            versions["the scheduler"] = None
        for node, version in versions.items():
            if version != VERSION:
                raise BadInput(format_version_mismatch(node, version, VERSION))

    def count_workers(self) -> int:
        return max(1, self.worker_count)

    def has_capacity(self) -> bool:
        return len(self.tasks) < MAX_PENDING_TASK_COUNT * self.count_workers()

    def submit_task(self, task: BatchTask) -> None:
        if self.client.status != "running":
            raise self.create_disconnect_error()
        arguments = VERSION, task.job.serialized_factory, task.seeds
        future = self.client.submit(run_dask_worker_task, *arguments, pure=False)
        self.tasks[future] = task
        future.add_done_callback(self.completed_futures.put)

    def collect_outcomes(self, timeout: float) -> list[TaskOutcome]:
        """Return the completed tasks. Dask itself reschedules the tasks of a dead worker."""
        from distributed import KilledWorker

        futures = []
        with suppress(Empty):
            futures.append(self.completed_futures.get(timeout=timeout))
            while True:
                futures.append(self.completed_futures.get_nowait())
        try:
            self.refresh_worker_count()
            results: list[tuple[Any, float]] = self.client.gather(futures)
        except (CancelledError, OSError):
            raise self.create_disconnect_error() from None
        except KilledWorker:
            raise BadInput(f"one batch crashed several workers at {self.address}") from None
        except ModuleNotFoundError as error:
            raise BadInput(f"a cluster worker cannot import the module {error.name}") from None
        return [
            (self.tasks.pop(future), *result)
            for future, result in zip(futures, results, strict=True)
        ]

    def refresh_worker_count(self) -> None:
        if self.client.status != "running":
            raise self.create_disconnect_error()
        if monotonic() - self.last_count_time < 1:
            return
        self.worker_count = len(self.client.nthreads(callback_timeout=RECOVERY_TIMEOUT_SECONDS))
        self.last_count_time = monotonic()
        if self.worker_count:
            self.last_nonempty_time = self.last_count_time
        elif self.last_count_time - self.last_nonempty_time > RECOVERY_TIMEOUT_SECONDS:
            raise BadInput(f"the cluster at {self.address} has no workers left")

    def create_disconnect_error(self) -> BadInput:
        return BadInput(f"the cluster at {self.address} stopped responding")

    def release_workers(self) -> None:
        self.client.close()


def format_version_mismatch(node: str, actual_version: object, expected_version: str) -> str:
    status = (
        f"has Fracas {actual_version}"
        if isinstance(actual_version, str)
        else "does not have Fracas"
    )
    return f"{node} {status}; install Fracas {expected_version} on every machine of the cluster"


def run_dask_worker_task(version: str, serialized_job: bytes, seeds: range) -> tuple[Any, float]:
    """Check `version` on every task: a worker may join after `validate_cluster_versions`."""
    from distributed import Reschedule, get_worker

    if version != VERSION:
        raise BadInput(format_version_mismatch("a worker", VERSION, version))
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    # When its client exits, Dask marks a running task as cancelled, but cannot stop its thread.
    try:
        with cancel_on_condition(lambda: task is None or task.state == "cancelled"):
            return run_serialized_job(serialized_job, seeds)
    except JobCancelledError:
        # Unlike an error, this is neither logged nor final if the scheduler resumes the task.
        raise Reschedule from None
