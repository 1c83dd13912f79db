"""Shared timing functions, table output and target checks for the benchmarks."""

import subprocess
import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter, process_time
from typing import NamedTuple

FRACAS_COMMAND = [sys.executable, "-m", "fracas"]


class ProcessResult(NamedTuple):
    wall_seconds: float
    # Includes worker processes. Equals `wall_seconds` where child CPU time is unavailable.
    cpu_seconds: float
    output: bytes


def get_child_cpu_seconds() -> float:
    if sys.platform == "win32":
        return 0
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_timed_process(*command: object) -> ProcessResult:
    initial_cpu_seconds, start_time = get_child_cpu_seconds(), perf_counter()
    output = subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout
    wall_seconds = perf_counter() - start_time
    return ProcessResult(
        wall_seconds, get_child_cpu_seconds() - initial_cpu_seconds or wall_seconds, output
    )


def measure_process_ms(*command: object, run_count: int = 3) -> float:
    """Return the minimum CPU milliseconds of `command` over `run_count` runs."""
    return min(run_timed_process(*command).cpu_seconds for _ in range(run_count)) * 1000


def measure_call_ms(action: Callable[[], object], run_count: int = 7) -> float:
    """Return the median CPU milliseconds of `action`, which excludes waiting for I/O."""
    durations = []
    for _ in range(run_count):
        start_time = process_time()
        action()
        durations.append(process_time() - start_time)
    return median(durations) * 1000


def print_row(title: str, *cells: str, warning: str = "") -> None:
    print(f"{title:<30}{''.join(f'{cell:>13}' for cell in cells)}{warning}", flush=True)


def format_minimum_warning(value: float, target: float) -> str:
    return "" if value >= target else f"  MISSES the target of {target}"


def format_maximum_warning(value: float, target: float) -> str:
    return "" if value <= target else f"  MISSES the target of {target}"
