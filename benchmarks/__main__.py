"""Runs all benchmarks, or the named ones, each in a separate process."""

import os
import platform
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from timing import FRACAS_COMMAND, run_timed_process

BENCHMARK_NAMES = ("speed", "tactics", "intervals", "lab", "table", "maps", "dice", "imports")
BENCHMARK_NAMES += ("builder", "web", "cancellation", "coach", "luck", "interfaces")


def main(names: list[str]) -> int:
    for name in names:
        if name not in BENCHMARK_NAMES:
            sys.exit(f"There is no benchmark '{name}'; choose from {', '.join(BENCHMARK_NAMES)}.")
    version = run_timed_process(*FRACAS_COMMAND, "--version").output.decode().strip()
    machine = f"{os.cpu_count()} cores of {platform.machine()}, {platform.system()}"
    print(f"{version}, Python {platform.python_version()}, {machine}")
    failed_names = []
    for name in names or BENCHMARK_NAMES:
        print(f"\n## {name}\n", flush=True)
        start_time = perf_counter()
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py")]):
            failed_names.append(name)
        print(f"\n({perf_counter() - start_time:.0f} s)")
    if failed_names:
        print(f"\nThese failed: {', '.join(failed_names)}")
    return 1 if failed_names else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
