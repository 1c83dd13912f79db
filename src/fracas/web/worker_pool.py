"""Low-priority worker processes, which keep simulations from delaying live fights.

They are plain subprocesses: a multiprocessing pool would add two helper processes, 30 MB in total.
"""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import PIPE
from threading import Event, Lock, Thread
from typing import Any, TypeVar

import psutil

from fracas.errors import Refusal

WORKER_COUNT = 2
IDLE_TIMEOUT_SECONDS = 600
# Python rarely releases memory, so a worker is stopped if it grows this much after its first job.
MAX_MEMORY_GROWTH_BYTES = 30_000_000
# A job that reaches no checkpoint this long after its cancellation is killed with its worker. A new
# worker gets longer: killing it during its imports would only make its replacement repeat them.
CANCELLATION_TIMEOUT_SECONDS, STARTUP_CANCELLATION_TIMEOUT_SECONDS = 0.7, 5
if sys.platform == "win32":
    LOW_PRIORITY = psutil.IDLE_PRIORITY_CLASS
else:
    LOW_PRIORITY = 19

Result = TypeVar("Result")


@dataclass
class BackgroundJob:
    pickled_call: bytes
    is_cancelled: bool = False
    finished_event: Event = field(default_factory=Event)


class BackgroundWorker:
    """One lazily started process. `run_job` and `stop_process` run in `executor`."""

    def __init__(self, readable_directories: tuple[Path, ...]) -> None:
        self.readable_directories = readable_directories
        self.executor = ThreadPoolExecutor(1)
        self.process: psutil.Popen | None = None
        self.current_job: BackgroundJob | None = None
        # Guards `current_job` and the process's stdin.
        self.request_lock = Lock()
        self.baseline_rss = 0
        self.pending_job_count = 0
        self.idle_timer: asyncio.TimerHandle | None = None

    def start_process(self, priority: int | None) -> psutil.Popen:
        # In a Windows venv this process is only a launcher, so the worker sets its own priority and
        # reports its own memory.
        arguments = [
            "" if priority is None else str(int(priority)),
            *map(str, self.readable_directories),
        ]
        self.process = psutil.Popen(
            [sys.executable, "-P", "-m", "fracas.web.worker_main", *arguments],
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # A separate process group avoids a traceback on Ctrl-C during startup.
            process_group=0,
        )
        return self.process

    def run_job(self, job: BackgroundJob, priority: int | None) -> Any:
        try:
            with self.request_lock:
                if job.is_cancelled:
                    return None
                process = self.process or self.start_process(priority)
                self.current_job = job
                send_request(process, job.pickled_call)
            result, rss = pickle.load(process.stdout), pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError, psutil.Error):
            self.stop_process()
            raise Refusal("the worker process exited unexpectedly; try again") from None
        finally:
            with self.request_lock:
                self.current_job = None
                job.finished_event.set()
        self.baseline_rss = self.baseline_rss or rss
        if rss > self.baseline_rss + MAX_MEMORY_GROWTH_BYTES:
            self.stop_process()
        if isinstance(result, Exception):
            raise result
        return result

    def cancel_job(self, job: BackgroundJob) -> None:
        """Abort `job` at its next checkpoint, which keeps the process. This method blocks."""
        with self.request_lock:
            job.is_cancelled = True
            if self.current_job is not job or (process := self.process) is None:
                return
            # `ValueError` means that `stop_process` has closed the pipe.
            with suppress(OSError, ValueError):
                send_request(process, None)
        job.finished_event.wait(
            CANCELLATION_TIMEOUT_SECONDS
            if self.baseline_rss
            else STARTUP_CANCELLATION_TIMEOUT_SECONDS
        )
        with self.request_lock:
            if self.current_job is job:
                self.kill_process()

    def kill_process(self) -> None:
        if process := self.process:
            with suppress(psutil.NoSuchProcess):
                # The child of a launcher is the actual worker.
                for member in (*process.children(), process):
                    member.kill()

    def stop_process(self) -> None:
        if self.process:
            # Exiting the context closes the pipes and waits for the process.
            with suppress(OSError), self.process:
                self.kill_process()
        self.process, self.baseline_rss = None, 0


def send_request(process: psutil.Popen, pickled_call: bytes | None) -> None:
    """Start the job `pickled_call` in `process`. None cancels its current job."""
    pickle.dump(pickled_call, process.stdin)
    process.stdin.flush()


class BackgroundWorkerPool:
    """The second process starts only when the first is busy, since each uses 50 MB."""

    def __init__(self, readable_directories: tuple[Path, ...]) -> None:
        self.priority: int | None = LOW_PRIORITY
        self.workers = [BackgroundWorker(readable_directories) for _ in range(WORKER_COUNT)]

    async def run_job(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Return `function(*arguments)`, computed in the least busy worker.

        The module of `function` must import no web framework, and `arguments` must be plain data.
        Cancelling the calling task cancels the job.
        """
        loop = asyncio.get_running_loop()
        worker = min(self.workers, key=lambda candidate: candidate.pending_job_count)
        job = BackgroundJob(pickle.dumps((function, arguments)))
        worker.pending_job_count += 1
        try:
            result: Result = await loop.run_in_executor(
                worker.executor, worker.run_job, job, self.priority
            )
        except asyncio.CancelledError:
            Thread(target=worker.cancel_job, args=(job,), daemon=True).start()
            raise
        finally:
            worker.pending_job_count -= 1
            if worker.idle_timer:
                worker.idle_timer.cancel()
            worker.idle_timer = loop.call_later(
                IDLE_TIMEOUT_SECONDS, worker.executor.submit, worker.stop_process
            )
        return result

    def count_idle_workers(self) -> int:
        return sum(not worker.pending_job_count for worker in self.workers)

    def shut_down_workers(self) -> None:
        for worker in self.workers:
            worker.executor.shutdown(wait=False, cancel_futures=True)
            worker.kill_process()
            worker.executor.shutdown()
            worker.stop_process()
