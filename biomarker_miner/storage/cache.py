"""The stage cache: results under a digest of everything that they depend on.

An entry is a saved stage with the checksums of its files. It appears by one rename, and one that is damaged or cannot
be read is a miss. A run's own stages enter it as hard links, which take neither time nor space. Two runs never share a
file, because whatever wrote over the file in one would change the other.
"""

import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from biomarker_miner.callbacks import Notify, no_notices
from biomarker_miner.errors import InputError
from biomarker_miner.fingerprint import code_digest, library_versions
from biomarker_miner.storage.manifest import checksums
from biomarker_miner.storage.stages import Stage, load_stage, save_stage

SPARE_BYTES = 5 << 30  # beyond what the last run used
SPARE_DAYS = 30
_LISTING = "checksums.json"
_BUILDING = "partial-"
_DAY = 24 * 3600


class StageCache:
    def __init__(self, folder: Path, notify: Notify = no_notices) -> None:
        self._folder, self._notify = folder / "stages", notify
        self._used: set[str] = set()
        self._whole: set[str] = set()  # of those, the run's own stages
        self._is_writable = self._takes_parts = True

    def key(self, *inputs: Any) -> str:
        """Each input is a string, or anything with a contiguous buffer."""
        digest = hashlib.sha256()
        for part in (code_digest(), library_versions(), *inputs):
            data = memoryview(part.encode(errors="surrogatepass") if isinstance(part, str) else part)
            digest.update(data.nbytes.to_bytes(8))
            digest.update(data)
        self._used.add(key := digest.hexdigest()[:32])
        return key

    def load(self, key: str, kind: type[Stage]) -> Stage | None:
        with suppress(InputError):
            return load_stage(self._folder / key, kind) if self._verified(key) else None
        return None

    def save(self, key: str, value: object) -> None:
        if self._takes_parts:
            self._add(key, lambda entry: save_stage(entry, value))

    def restore(self, key: str, destination: Path) -> dict[str, str] | None:
        """Put the entry's files in a new folder, and return their checksums."""
        self._whole.add(key)
        if not (listed := self._verified(key)):
            return None
        try:
            _link(self._folder / key, destination, listed)
        except FileNotFoundError:  # another run has just pruned it
            shutil.rmtree(destination)
            return None
        return listed

    def keep(self, key: str, source: Path, listed: dict[str, str]) -> None:
        """Enter a folder whose files have these checksums."""
        self._whole.add(key)
        self._add(key, lambda entry: _link(source, entry, listed), listed)

    def prune(self) -> None:
        """Drop the entries that were used longest ago. Those of this run stay."""
        with suppress(OSError):
            others = [(path.stat().st_mtime, path) for path in self._folder.iterdir() if path.name not in self._used]
            size = 0
            for used, path in sorted(others, reverse=True):
                days = (time.time() - used) / _DAY
                size += sum(file.stat().st_size for file in path.rglob("*"))
                if days > 1 if path.name.startswith(_BUILDING) else days > SPARE_DAYS or size > SPARE_BYTES:
                    shutil.rmtree(path, ignore_errors=True)

    def give_way(self) -> bool:
        """On a full disk: from now on, hold only this run's own stages. Returns whether anything was dropped."""
        others = [path for path in self._folder.glob("*") if path.name not in self._whole]
        for path in others:
            shutil.rmtree(path, ignore_errors=True)
        self._is_writable, self._takes_parts = True, False
        return not all(map(Path.exists, others))

    def _verified(self, key: str) -> dict[str, str] | None:
        entry = self._folder / key
        with suppress(OSError, ValueError):
            listed = json.loads((entry / _LISTING).read_bytes())
            if listed == checksums(entry, without=[_LISTING]):
                with suppress(OSError):
                    os.utime(entry)
                return dict(listed)
        return None

    def _add(self, key: str, write: Callable[[Path], None], listed: dict[str, str] | None = None) -> None:
        if not self._is_writable:
            return
        try:
            with self._building() as entry:
                write(entry)
                (entry / _LISTING).write_text(json.dumps(listed or checksums(entry)), encoding="utf-8")
                shutil.rmtree(self._folder / key, ignore_errors=True)  # a damaged one
                with suppress(OSError):  # another run may have been first
                    entry.rename(self._folder / key)
        except OSError as error:
            self._is_writable = False
            self._notify(f"Going on without adding to the cache in {self._folder.parent} ({error.strerror}).")

    @contextmanager
    def _building(self) -> Iterator[Path]:
        if not self._folder.exists():
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)  # it holds the text of internal documents
            (self._folder.parent / ".gitignore").write_text("*\n", encoding="utf-8")
        with tempfile.TemporaryDirectory(prefix=_BUILDING, dir=self._folder, ignore_cleanup_errors=True) as scratch:
            yield Path(scratch, "entry")


def _link(source: Path, destination: Path, names: dict[str, str]) -> None:
    for name in names:
        path = destination / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):  # FAT and many network drives have no links
            path.hardlink_to(source / name)
            if path.stat().st_nlink > 2:  # another run has it too
                path.unlink()
        if not path.exists():
            shutil.copyfile(source / name, path)
