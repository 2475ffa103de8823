"""Reading a file as a task, whose result is cached by the file's content."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from biomarker_miner.corpus.columns import DOCUMENTS
from biomarker_miner.corpus.files import FileContents, read_file
from biomarker_miner.corpus.inputs import InputFile
from biomarker_miner.corpus.readers.limits import MAX_FILE_BYTES
from biomarker_miner.errors import InputError
from biomarker_miner.parallel import Task

_WORTH_WORKERS = 4_000_000  # bytes on disk


@dataclass(frozen=True)
class FileRecords:
    documents: pa.Table
    parts: list[FileContents]  # the file or an archive's members, whose batches are now `documents`


def file_task(file: InputFile, public_sources: Collection[str], *, cached: bool) -> Task[FileRecords]:
    stamp = _stamp(file.path)
    digest = _digest(file.path) if cached and stamp and stamp[0] <= MAX_FILE_BYTES else ""
    inputs = (digest, file.name, file.source, repr(sorted(public_sources))) if digest else ()
    return Task(partial(_read, file, public_sources, stamp), (stamp[0] if stamp else 0) / _WORTH_WORKERS, inputs)


def _read(file: InputFile, public_sources: Collection[str], stamp: tuple[int, int] | None) -> FileRecords:
    parts = read_file(file, public_sources)
    if _stamp(file.path) != stamp:
        raise InputError(f"{file.path} changed while it was being read. Run the command again once it is saved.")
    documents = pa.Table.from_batches([batch for part in parts for batch in part.batches], DOCUMENTS)
    return FileRecords(documents, [replace(part, batches=[]) for part in parts])


def _stamp(path: Path) -> tuple[int, int] | None:
    """The size and time of a regular file."""
    with suppress(OSError):
        return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
    return None


def _digest(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
