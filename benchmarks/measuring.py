"""The time and memory of a command, with all the processes that it starts."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

COMMAND = [sys.executable, "-m", "biomarker_miner"]


class Cost(NamedTuple):
    seconds: float
    gibibytes: float  # the peak of all processes together, shared pages counted once where the system can tell


def measure(*arguments: object, expected_status: int = 0) -> Cost:
    peak, start = 0, time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors)
        while True:
            try:
                status = process.wait(0.5)
                break
            except psutil.TimeoutExpired:
                with suppress(psutil.Error):
                    memories = [part.memory_full_info() for part in (process, *process.children(recursive=True))]
                    peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in memories))
        if status != expected_status:
            errors.seek(0)
            sys.exit(errors.read().decode() or f"The exit status was {status}.")
    return Cost(time.perf_counter() - start, peak / 2**30)


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start
