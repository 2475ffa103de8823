"""A Dask cluster as a place for tasks."""

import logging
import pickle
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from biomarker_miner.errors import BiomarkerMinerError, InputError
from biomarker_miner.fingerprint import code_digest
from biomarker_miner.parallel import Result

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_WORKERS = 60


class DaskCluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._await_workers()
        self._check_installed()
        self.size: int = sum(client.nthreads().values())

    def submit(self, compute: Callable[[], Result]) -> Callable[[], Result]:
        """The shard travels within its task, so the scheduler can give it to another worker when one is lost."""
        with self._explained():
            future = self._client.submit(_compute, code_digest(), pickle.dumps(compute), pure=False)
        return lambda: self._result(future)

    def _result(self, future: Any) -> Any:
        while True:
            with self._explained():
                try:
                    return future.result(timeout=_SECONDS_TO_CONNECT)
                except TimeoutError:
                    self._await_workers()

    def _check_installed(self) -> None:
        """By a function that every Python has. A worker that cannot import a task's function ends itself."""
        probe = (pkgutil.resolve_name, f"{__name__}:_compute")
        try:
            with self._explained():
                self._client.run_on_scheduler(*probe)
                for answer in self._client.run(*probe, on_error="return").values():
                    if isinstance(answer, ImportError):
                        raise answer
        except ImportError as error:
            raise BiomarkerMinerError(
                f"The scheduler at {self._address} or one of its workers cannot load biomarker-miner ({error}). "
                "Install the same version on all, and start them again."
            ) from error

    def _await_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_FOR_WORKERS)
        except TimeoutError:
            raise BiomarkerMinerError(
                f"The scheduler at {self._address} has no workers. Start some with `dask worker {self._address}`."
            ) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise BiomarkerMinerError(
                "One shard ended several of the cluster's workers. Give each thread of a worker 1 GB of memory."
            ) from error
        except Exception as error:
            if self._client.status == "running" and self._client.scheduler_comm and not _is_lost_connection(error):
                raise
            raise BiomarkerMinerError(
                f"Lost the scheduler at {self._address}. Start it again, and run the same command."
            ) from error


@contextmanager
def connect_cluster(address: str | None) -> Iterator[DaskCluster | None]:
    if address is None:
        yield None
        return
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. Install biomarker-miner with its `cluster` extra.") from None
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}), _quiet_client():
        try:
            client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address} ({error}). Give the address that `dask scheduler` "
                "printed, such as tcp://HOST:8786."
            ) from error
        with client:
            yield DaskCluster(client, address)


@contextmanager
def _quiet_client() -> Iterator[None]:
    """Dask's client logs tracebacks for the faults that it recovers from, and for those that we explain."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def _is_lost_connection(error: Exception) -> bool:
    from concurrent.futures import CancelledError

    from distributed.comm import CommClosedError

    return isinstance(error, CancelledError | CommClosedError)


def _compute(expected_code: str, task: bytes) -> Any:
    """The task stays bytes up to here, so the scheduler never opens a lexicon, and other code never runs it."""
    if code_digest() != expected_code:
        raise BiomarkerMinerError("A worker of the cluster has another biomarker-miner. Install the same on all.")
    return pickle.loads(task)()
