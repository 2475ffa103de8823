"""The stages of a run that is being built: each comes from the cache, or is computed and saved."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from biomarker_miner.parallel import release_memory
from biomarker_miner.storage import load_stage, save_stage
from biomarker_miner.storage.cache import StageCache
from biomarker_miner.storage.manifest import checksums
from biomarker_miner.storage.stages import Stage


class Stages:
    """A stage is named by its folder in the run. It is saved in the background, while the next is computed."""

    def __init__(self, folder: Path, cache: StageCache | None) -> None:
        self.folder, self._cache = folder, cache
        self._checksums: dict[str, str] = {}
        self._writer = ThreadPoolExecutor(1)
        self._writes: list[Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        # Finished stages still reach the cache, for the next attempt. A second Ctrl-C must not cut this short: the
        # folder would be removed while it is being saved, and what is left of a stage would be cached as whole.
        while not all(write.done() for write in self._writes):
            with suppress(KeyboardInterrupt):
                wait(self._writes)
        self._writer.shutdown()

    def obtain(self, name: str, kind: type[Stage], compute: Callable[[], Stage], *inputs: Any) -> Stage:
        """`inputs` must hold all that the result depends on."""
        if self.restore(name, kind.__name__, *inputs):
            return load_stage(self.folder / name, kind)
        stage = compute()
        self.save(name, stage, kind.__name__, *inputs)
        release_memory()
        return stage

    def restore(self, name: str, *inputs: Any) -> bool:
        listed = self._cache.restore(self._cache.key(*inputs), self.folder / name) if self._cache else None
        self._note(name, listed or {})
        return listed is not None

    def save(self, name: str, stage: object, *inputs: Any) -> None:
        """Without `inputs` it is not cached."""

        def write() -> None:
            save_stage(self.folder / name, stage)
            self.keep(name, *inputs)

        self._writes.append(self._writer.submit(write))

    def keep(self, name: str, *inputs: Any) -> None:
        """Take over a folder that is written."""
        listed = checksums(self.folder / name)
        self._note(name, listed)
        if self._cache and inputs:
            self._cache.keep(self._cache.key(*inputs), self.folder / name, listed)

    def checksum(self, file: str) -> str:
        return self._checksums[file]

    def finish(self) -> dict[str, str]:
        """Wait until all are saved, and return their files' checksums."""
        for write in self._writes:
            write.result()
        return self._checksums

    def _note(self, name: str, listed: dict[str, str]) -> None:
        self._checksums.update({f"{name}/{file}": digest for file, digest in listed.items()})
