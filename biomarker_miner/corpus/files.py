"""Reading one file into Arrow data. This is what a worker does."""

import hashlib
import io
import re
import textwrap
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

import pyarrow as pa
from isal import igzip
from isal.igzip_lib import IsalError

from biomarker_miner.corpus import archives
from biomarker_miner.corpus.columns import document_batches, document_row
from biomarker_miner.corpus.fields import flag_retraction
from biomarker_miner.corpus.inputs import InputFile, archived_files
from biomarker_miner.corpus.readers import HEAD_BYTES, reader_for
from biomarker_miner.corpus.readers.base import Deletion, Entry, Reader, Rejection, UnreadableFileError, ZipHead
from biomarker_miner.corpus.readers.limits import MAX_FILE_BYTES, MAX_NESTING, Allowance, check_size
from biomarker_miner.corpus.sources import PUBMED, settle_source
from biomarker_miner.records import Document

SYSTEM_FAULT = "cannot be opened"  # also where the fault of an archive quotes that of a member
_BATCH_BYTES = 4_000_000


@dataclass
class FileContents:
    """All that one file gave. With a `fault` it gave nothing, since a part of a damaged file would pass for all."""

    name: str
    source: str
    format: str | None = None
    size: int | None = None
    sha256: str | None = None
    fault: str | None = None
    batches: list[pa.RecordBatch] = field(default_factory=list)
    rejections: list[dict[str, Any]] = field(default_factory=list)
    # Each with the number of the file's documents that precede it, and whether it applies to public ones.
    deletions: list[tuple[Deletion, int, bool]] = field(default_factory=list)
    documents: int = 0


def read_file(file: InputFile, public_sources: Collection[str]) -> list[FileContents]:
    """What a file gave or, for an archive, what each file in it gave."""
    return _read(file, partial(_open_path, file.path), public_sources, None, 0)


def _open_path(path: Path) -> IO[bytes]:
    if path.exists() and not path.is_file() and not path.is_dir():
        raise UnreadableFileError("is a pipe or a device. Save its contents to a file first.")
    check_size(path.stat().st_size, MAX_FILE_BYTES, "any file")
    return path.open("rb")


def _read(
    file: InputFile,
    opener: Callable[[], AbstractContextManager[IO[bytes]]],
    public_sources: Collection[str],
    allowance: Allowance | None,
    depth: int,
) -> list[FileContents]:
    contents = FileContents(file.name, file.source)
    try:
        with opener() as raw:
            raw.seek(0)
            contents.sha256 = hashlib.file_digest(cast(io.BufferedIOBase, raw), "sha256").hexdigest()
            contents.size = raw.seek(0, io.SEEK_END)
            allowance = allowance or Allowance(contents.size)
            stream = archives.without_gzip(raw, allowance)
            head = stream.read(HEAD_BYTES)
            if head.startswith(archives.ZIP):
                archive = archives.open_zip(stream, allowance)
                if not archives.is_package(archive):
                    contents.format = "zip"
                    return _read_members(file, archive, public_sources, allowance, depth + 1)
                head = ZipHead(head)
                head.members = frozenset(archive.namelist())
            elif head.startswith(archives.COMPOUND):
                archives.refuse_closed_office_file(stream)
            stream.seek(0)
            _read_into(contents, reader_for(head), stream, public_sources)
    except MemoryError:
        raise
    except Exception as error:  # libraries raise all kinds on damaged files, and one file must not end a folder's run
        fault = _fault(error, contents.format)
        return [FileContents(file.name, file.source, contents.format, contents.size, contents.sha256, fault)]
    return [contents]


def _fault(error: Exception, format_name: str | None) -> str:
    if isinstance(error, UnreadableFileError):
        return str(error)
    if isinstance(error, EOFError | igzip.BadGzipFile | IsalError):
        return "is a gzip file that is cut short or damaged. Download or compress it again."
    if isinstance(error, zipfile.BadZipFile | zlib.error):
        return "is a zip or Office file that is cut short or damaged. Download or save it again."
    if isinstance(error, UnicodeError):
        return "is text that is cut short or damaged. Export it again as UTF-8."
    if isinstance(error, OSError):
        return f"{SYSTEM_FAULT} ({error.strerror or error}). Check that it is there and that you may read it."
    cause = textwrap.shorten(re.sub(r"<_io\.[^>]*>", "", str(error)), 200) or type(error).__name__
    return f"is damaged, or cannot be read as {format_name or 'any format'} ({cause}). Export or save it again."


def _read_members(
    file: InputFile, archive: zipfile.ZipFile, public_sources: Collection[str], allowance: Allowance, depth: int
) -> list[FileContents]:
    if depth > MAX_NESTING:
        raise UnreadableFileError(f"is past the limit of {MAX_NESTING} archives within one another. Unpack it first.")
    members = archive.infolist()
    read = []
    for number, member in archived_files(file, [member.filename for member in members]):
        opener = partial(archives.open_member, archive, members[number])
        read += _read(member, opener, public_sources, allowance, depth)
        allowance.spend(0)  # once it is used up, the whole archive is refused
    if not read:
        raise UnreadableFileError("is an archive without files. Give one that holds documents.")
    if all(contents.fault for contents in read):
        raise UnreadableFileError(f"holds no file that can be read. {read[0].name} {read[0].fault}")
    return read


def _read_into(contents: FileContents, reader: Reader, stream: IO[bytes], public_sources: Collection[str]) -> None:
    contents.format = reader.name
    _collect(reader.read(stream), contents, public_sources)
    if contents.rejections and not contents.documents:
        first = contents.rejections[0]
        raise UnreadableFileError(f"holds no usable document. Record {first['record']}: {first['reason']}")
    if not contents.documents and not contents.deletions:
        raise UnreadableFileError("holds no documents. Check the search or export that made it.")


def _collect(entries: Iterator[Entry], contents: FileContents, public_sources: Collection[str]) -> None:
    pending = bytearray()
    for record, entry in entries:
        if isinstance(entry, Deletion):
            public = settle_source(Document(entry.id, "", registry=PUBMED), contents.source, public_sources)
            contents.deletions.append((entry, contents.documents, public))
        elif isinstance(entry, Rejection):
            contents.rejections.append({"file": contents.name, "record": record, "reason": entry.reason})
        elif not (entry.title or entry.abstract or entry.outcomes or entry.body):
            reason = "The record has no title and no abstract."
            contents.rejections.append(
                {"file": contents.name, "record": record, "id": entry.id or None, "reason": reason}
            )
        else:
            entry.id = entry.id or entry.doi or f"{contents.name}:{record}"
            flag_retraction(entry)
            public = settle_source(entry, contents.source, public_sources)
            pending += document_row(entry, public, contents.name, record)
            contents.documents += 1
            if len(pending) >= _BATCH_BYTES:
                contents.batches += document_batches(pending)
                pending = bytearray()
    if pending:
        contents.batches += document_batches(pending)
