"""Worker processes on this machine."""

import atexit
import gc
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from biomarker_miner.errors import BiomarkerMinerError

Result = TypeVar("Result")

_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # glibc would hand each shard's arrays back to the system, and fault them in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(512 << 20),
}


def collect_seldom() -> None:
    """For a process of our own, never a user's. Walking the libraries' objects takes a tenth of a short command."""
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)


class Processes:
    """loky's processes start afresh on every platform, and need no `__main__` guard in a user's script."""

    def __init__(self, count: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self._pool = ProcessPoolExecutor(count, initializer=_serve, initargs=(os.getpid(),), env=_ENVIRONMENT)

    def submit(self, compute: Callable[[], Result]) -> Callable[[], Result]:
        with _explained(), _interrupts_held():
            future = self._pool.submit(compute)
        return _explained()(future.result)

    def end(self) -> None:
        # loky would drop the tasks that wait, then look them up, and print the KeyError from its thread.
        with suppress(queue.Empty, AttributeError):
            while True:
                self._pool._work_ids.get_nowait()
        self._pool.shutdown(kill_workers=True)


@contextmanager
def _explained() -> Iterator[None]:
    from joblib.externals.loky import BrokenProcessPool

    try:
        yield
    except BrokenProcessPool as error:
        raise BiomarkerMinerError(
            "A worker process was killed, perhaps for want of memory. Run the command again with fewer --workers."
        ) from error


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts now inherits this, so Ctrl-C during its imports prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # loky would start it within the block, and its start lifts the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that was killed."""
    import psutil
    from joblib.externals.loky import process_executor

    def end_with_parent() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    # loky would take the lexicon, which a worker maps after it has read some files, for a leak, and replace it.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
