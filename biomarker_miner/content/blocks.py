"""Arithmetic in blocks of rows, whose results do not depend on the number of threads.

A BLAS library splits a sum by its thread count, which changes the last bits and now and then a winning neuron.
So BLAS gets one thread, and the parallel work is over blocks of a fixed size, which are combined in order.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from biomarker_miner.records import Array

Result = TypeVar("Result")

BLOCK_ROWS = 2048


class _BlasLimit:
    """The limit is the whole process's, so the first thread to need it sets it, and the last one lifts it."""

    def __init__(self) -> None:
        self._lock, self._users, self._limit = Lock(), 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._limit.enter_context(_blas_libraries().limit(limits=1))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.close()


one_blas_thread = _BlasLimit()


@cache
def _blas_libraries() -> ThreadpoolController:
    # Finding the loaded libraries takes longer than a small block's work.
    import scipy.linalg  # noqa: F401  It brings a BLAS of its own.

    return ThreadpoolController().select(user_api="blas")


def row_blocks(rows: int, size: int = BLOCK_ROWS) -> list[slice]:
    """No rows give one empty block."""
    return [slice(start, min(start + size, rows)) for start in range(0, max(rows, 1), size)]


def map_blocks(function: Callable[[slice], Result], rows: int, workers: int = 1) -> list[Result]:
    """Call `function` on each block of rows, or once on an empty block. It should release the GIL to gain."""
    with one_blas_thread():
        if workers <= 1:
            return [function(block) for block in row_blocks(rows)]
        with ThreadPoolExecutor(workers) as pool:
            return list(pool.map(function, row_blocks(rows)))


def stack_blocks(function: Callable[[slice], Array], rows: int, workers: int = 1) -> Array:
    """The blocks' results, which have a row for each of theirs, one below the other."""
    empty = function(slice(0, 0))
    stacked = np.empty((rows, *empty.shape[1:]), empty.dtype)
    map_blocks(lambda block: np.copyto(stacked[block], function(block)), rows, workers)
    return stacked


def product(left: Array, right: Array) -> Array:
    """`left @ right`, with the same bits on any number of threads."""
    return stack_blocks(lambda rows: left[rows] @ right, len(left))


def sample_rows(rows: Array, limit: int, seed: int) -> Array:
    """At most `limit` of the rows, in ascending order."""
    if len(rows) > limit:
        rows = np.random.default_rng(seed).choice(rows, limit, replace=False)
    return np.sort(rows)


def unit_rows(vectors: Array) -> Array:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)
