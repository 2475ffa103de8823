"""Reading files as tasks, whose results are cached by the files' content."""

import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from biomarker_miner.corpus.columns import DOCUMENTS
from biomarker_miner.corpus.files import SYSTEM_FAULT, FileContents, read_file
from biomarker_miner.corpus.inputs import InputFile
from biomarker_miner.corpus.readers.limits import MAX_FILE_BYTES
from biomarker_miner.errors import InputError
from biomarker_miner.fingerprint import checksum
from biomarker_miner.parallel import Task

_WORTH_WORKERS = 4_000_000  # bytes on disk
_BYTES_PER_OPENING = 2_000  # that could be read in the time
_SMALL = 0.025  # the effort below which a task and a cache entry cost more than the file
_FILES_PER_BUNDLE = 128  # on average


@dataclass(frozen=True)
class FileRecords:
    documents: pa.Table
    parts: list[list[FileContents]]  # for each file, itself or an archive's members; their batches are now `documents`


@dataclass(frozen=True)
class SeenFile:
    """A file as it was before it was read."""

    file: InputFile
    stamp: tuple[int, int] | None
    digest: str  # empty if the file would not open, or if nothing is cached

    @property
    def effort(self) -> float:
        return ((self.stamp[0] if self.stamp else 0) + _BYTES_PER_OPENING) / _WORTH_WORKERS

    def always_gives(self, parts: list[FileContents]) -> bool:
        """Whether `digest` stands for these. A lock, a network drive or a full disk may fail one reading alone."""
        if not self.digest:
            return all(part.fault for part in parts)
        return not any(SYSTEM_FAULT in (part.fault or "") for part in parts)


def see_file(file: InputFile, *, cached: bool) -> SeenFile:
    stamp = _stamp(file.path)
    if not (cached and stamp):
        return SeenFile(file, stamp, "")
    return SeenFile(file, stamp, _digest(file.path) if stamp[0] <= MAX_FILE_BYTES else f"{stamp[0]} bytes")


def file_tasks(files: Iterable[SeenFile], public_sources: Collection[str]) -> Iterator[Task[FileRecords]]:
    for bundle in _bundles(files):
        contents = repr([(seen.digest, seen.file.name, seen.file.source) for seen in bundle])
        yield Task(
            partial(_read, bundle, public_sources),
            effort=sum(seen.effort for seen in bundle),
            inputs=(contents, repr(sorted(public_sources))) if any(seen.digest for seen in bundle) else (),
            is_lasting=partial(_is_lasting, bundle),
        )


def _bundles(files: Iterable[SeenFile]) -> Iterator[list[SeenFile]]:
    """A folder's small files go together. Their names choose the cuts, so a new file changes one bundle alone."""
    bundle: list[SeenFile] = []
    for seen in files:
        is_alone = seen.file.named or seen.effort > _SMALL
        if bundle and (is_alone or zlib.crc32(seen.file.name.encode()) % _FILES_PER_BUNDLE == 0):
            yield bundle
            bundle = []
        if is_alone:
            yield [seen]
        else:
            bundle.append(seen)
    if bundle:
        yield bundle


def _read(bundle: list[SeenFile], public_sources: Collection[str]) -> FileRecords:
    read = []
    for seen in bundle:
        read.append(read_file(seen.file, public_sources))
        if _stamp(seen.file.path) != seen.stamp:
            raise InputError(
                f"{seen.file.path} changed while it was being read. Run the command again once it is saved."
            )
    documents = pa.Table.from_batches([batch for parts in read for part in parts for batch in part.batches], DOCUMENTS)
    if len(bundle) > 1:
        documents = documents.combine_chunks()
    return FileRecords(documents, [[replace(part, batches=[]) for part in parts] for parts in read])


def _is_lasting(bundle: list[SeenFile], records: FileRecords) -> bool:
    return all(map(SeenFile.always_gives, bundle, records.parts))


def _stamp(path: Path) -> tuple[int, int] | None:
    """The size and time of a regular file."""
    with suppress(OSError):
        return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
    return None


def _digest(path: Path) -> str:
    with suppress(OSError):
        return checksum(path)
    return ""
