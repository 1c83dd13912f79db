"""Entry point of a worker process: reads pickled jobs from stdin and writes results to stdout."""

import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread

import psutil

from fracas.cancellation import JobCancelledError, cancel_on_condition

# A pickled function and its arguments, and an event that is set to cancel the call.
QueuedJob = tuple[bytes, Event]


def receive_requests(request_descriptor: int, jobs: SimpleQueue[QueuedJob]) -> None:
    """Queue or cancel jobs until the server's end of the pipe closes, and then end the process."""
    cancel_event = Event()
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        request_stream = os.fdopen(request_descriptor, "rb")
        while True:
            if (pickled_call := pickle.load(request_stream)) is None:
                cancel_event.set()
            else:
                cancel_event = Event()
                jobs.put((pickled_call, cancel_event))
    os._exit(0)


def run_job(pickled_call: bytes, cancel_event: Event) -> bytes:
    """Return the pickled result or exception of the call; the result is None if it is cancelled."""
    try:
        function, arguments = pickle.loads(pickled_call)
        with cancel_on_condition(cancel_event.is_set):
            return pickle.dumps(function(*arguments))
    except JobCancelledError:
        return pickle.dumps(None)
    except Exception as error:
        error.add_note(traceback.format_exc())
        return pickle.dumps(error)


def run_worker_loop(priority: str, *readable_directories: str) -> None:
    """An empty `priority` keeps the inherited one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    process = psutil.Process()
    if priority:
        process.nice(int(priority))
        if sys.platform == "linux":
            # Unlike the lowest nice value, this yields the core as soon as the server wakes.
            with suppress(PermissionError):
                os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    jobs: SimpleQueue[QueuedJob] = SimpleQueue()
    # Move the pipe off stdin: on Windows, a pending read of stdin can block the loading of a DLL.
    request_descriptor = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    Thread(target=receive_requests, args=(request_descriptor, jobs), daemon=True).start()
    # Imported late, so that it loads at `priority`.
    from fracas.encounters.yaml_reader import ALLOWED_DIRECTORIES

    ALLOWED_DIRECTORIES.set(tuple(map(Path, readable_directories)))
    with suppress(OSError), os.fdopen(sys.stdout.fileno(), "wb") as result_stream:
        sys.stdout = sys.stderr
        while True:
            result_stream.write(run_job(*jobs.get()))
            pickle.dump(process.memory_info().rss, result_stream)
            result_stream.flush()


if __name__ == "__main__":
    run_worker_loop(*sys.argv[1:])
