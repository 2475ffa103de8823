"""Running tasks here, in worker processes or on a cluster."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeVar

from biomarker_miner.processes import Processes

Result = TypeVar("Result")

_AHEAD = 3  # tasks under way for each worker


def default_workers() -> int:
    return min(os.cpu_count() or 1, 8)


def release_memory() -> None:
    """Hand back what a finished step freed. Arrow and NumPy allocate apart, and neither can reuse the other's."""
    import ctypes

    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc keeps what lies between blocks that are still in use


@dataclass(frozen=True)
class Task(Generic[Result]):
    compute: Callable[[], Result]  # must survive pickling
    effort: float  # tasks whose efforts add up to 1 repay the start of worker processes
    inputs: tuple[Any, ...] = ()  # all that the result depends on, if it may be cached
    public: bool = False  # whether it may leave the machine
    is_lasting: Callable[[Result], bool] | None = None  # if only some results may be cached


class Cache(Protocol):
    def key(self, *inputs: Any) -> str: ...
    def load(self, key: str, kind: type[Result]) -> Result | None: ...
    def save(self, key: str, value: object) -> None: ...


class Cluster(Protocol):
    size: int

    def submit(self, compute: Callable[[], Result]) -> Callable[[], Result]: ...


@dataclass
class _Job(Generic[Result]):
    task: Task[Result]
    key: str = ""  # to save the result under
    wait: Callable[[], Result] | None = None  # None while nobody has taken it on


class Workers:
    """Where a stage's shards are computed. Processes start when there is enough to do, and end with the block."""

    def __init__(self, count: int = 1, cache: Cache | None = None, cluster: Cluster | None = None) -> None:
        self.count, self._cache, self._cluster = count, cache, cluster
        self._pool: Processes | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.dismiss()

    def dismiss(self) -> None:
        if self._pool:
            self._pool.end()
            self._pool = None

    def results(self, tasks: Iterable[Task[Result]], kind: type[Result]) -> Iterator[Result]:
        """In the order of the tasks, so that neither workers nor the cache ever change a result."""
        ahead = _AHEAD * max(self.count, self._cluster.size if self._cluster else 0)
        jobs: deque[_Job[Result]] = deque()
        effort = 0.0
        for task in tasks:
            jobs.append(self._hand_out(task, kind))
            effort += 0 if jobs[-1].wait else task.effort
            untaken = [job for job in jobs if not job.wait]
            if self._pool or (self.count > 1 and effort >= 1 and len(untaken) > 1):
                self._pool = self._pool or Processes(self.count)
                for job in untaken:
                    job.wait = self._pool.submit(job.task.compute)
            if len(jobs) > ahead:
                yield self._finish(jobs.popleft())
        while jobs:
            yield self._finish(jobs.popleft())

    def _hand_out(self, task: Task[Result], kind: type[Result]) -> _Job[Result]:
        key = self._cache.key(kind.__name__, *task.inputs) if self._cache and task.inputs else ""
        if self._cache and key and (cached := self._cache.load(key, kind)) is not None:
            return _Job(task, wait=lambda: cached)
        return _Job(task, key, self._cluster.submit(task.compute) if self._cluster and task.public else None)

    def _finish(self, job: _Job[Result]) -> Result:
        result = (job.wait or job.task.compute)()
        if self._cache and job.key and (job.task.is_lasting is None or job.task.is_lasting(result)):
            self._cache.save(job.key, result)
        return result
