"""Reading all inputs into one corpus."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pyarrow as pa

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.corpus import merging
from biomarker_miner.corpus.collection import Corpus, Counts, FileSummary
from biomarker_miner.corpus.columns import DOCUMENTS, REJECTIONS
from biomarker_miner.corpus.file_tasks import FileRecords, file_tasks, see_file
from biomarker_miner.corpus.files import FileContents
from biomarker_miner.corpus.inputs import Input, InputFile, list_files
from biomarker_miner.corpus.sources import source_label
from biomarker_miner.errors import InputError
from biomarker_miner.parallel import Workers
from biomarker_miner.records import Array

_STAGE = "Reading"


def read_corpus(
    inputs: Iterable[Input | Path | str],
    *,
    workers: int = 1,
    keep_duplicates: bool = False,
    public_sources: Iterable[str] = (),
    progress: Progress = no_progress,
) -> Corpus:
    """Read files and folders into distinct documents. A string is taken as `[SOURCE=]PATH`.

    Raises `InputError` for a named file that cannot be read, and for a folder in which none can.
    """
    with Workers(workers) as pool:
        return Reading(inputs, public_sources).corpus(pool, progress, keep_duplicates=keep_duplicates)


class Reading:
    """The files that some inputs come to, before they are read."""

    def __init__(
        self, inputs: Iterable[Input | Path | str], public_sources: Iterable[str], *, cached: bool = False
    ) -> None:
        self._inputs, self._public = list(map(_as_input, inputs)), frozenset(map(source_label, public_sources))
        self._files = [see_file(file, cached=cached) for file in list_files(self._inputs, self._public)]
        self.is_lasting = True  # whether `identity` stands for what was read

    @property
    def identity(self) -> str:
        """With `cached`, all that the corpus depends on."""
        folders = [Path(given.path) for given in self._inputs]
        files = [
            (seen.digest, seen.file.name, seen.file.source, seen.file.named, [*map(folders.index, seen.file.folders)])
            for seen in self._files
        ]
        return repr([sorted(self._public), files])

    def corpus(self, workers: Workers, progress: Progress, *, keep_duplicates: bool = False) -> Corpus:
        table, files = self._read(workers, progress)
        starts = np.cumsum([0, *(file.documents for file in files)]).tolist()

        deleted = _apply_deletions(table, files, starts)
        kept = ~deleted
        if not keep_duplicates:
            table, kept = merging.merge_duplicates(table, kept)
        if not kept.all():
            table = table.filter(kept)
        table = merging.with_retractions(table)
        if not keep_duplicates:
            table = merging.with_distinct_ids(table)

        summaries = tuple(
            _summary(file, kept[start:end], deleted[start:end])
            for file, start, end in zip(files, starts, starts[1:], strict=False)
        )
        counts = Counts(*map(sum, zip(*(astuple(summary.counts) for summary in summaries), strict=True)))
        rejections = pa.Table.from_pylist([row for file in files for row in file.rejections], REJECTIONS)
        return Corpus(table, counts, rejections, summaries)

    def _read(self, workers: Workers, progress: Progress) -> tuple[pa.Table, list[FileContents]]:
        batches: list[pa.RecordBatch] = []
        read: list[list[FileContents]] = []
        by_folder: defaultdict[Path, list[FileContents]] = defaultdict(list)
        progress(_STAGE, 0, len(self._files))
        for records in workers.results(file_tasks(self._files, self._public), FileRecords):
            batches += records.documents.to_batches()
            for parts in records.parts:
                seen = self._files[len(read)]
                self.is_lasting &= seen.always_gives(parts)
                _reject_faults(seen.file, parts)
                for folder in seen.file.folders:
                    by_folder[folder] += parts
                read.append(parts)
            progress(_STAGE, len(read), len(self._files))
        for folder, parts in by_folder.items():
            if all(part.fault for part in parts):
                raise InputError(f"No file in the folder {folder} can be read. {parts[0].name} {parts[0].fault}")
        return pa.Table.from_batches(batches, DOCUMENTS), [part for parts in read for part in parts]


def _reject_faults(file: InputFile, parts: list[FileContents]) -> None:
    for part in parts:
        if part.fault and file.named and part.name == file.name:
            raise InputError(f"{file.path} {part.fault}")
        if part.fault:
            part.rejections.append({"file": part.name, "reason": f"The file {part.fault}"})


def _as_input(given: Input | Path | str) -> Input:
    if isinstance(given, str):
        return Input.parse(given)
    return given if isinstance(given, Input) else Input(given)


def _apply_deletions(table: pa.Table, files: list[FileContents], starts: list[int]) -> Array:
    """Mark the rows that PubMed withdrew, and add each to the rejections of its file."""
    deletions = {
        (deletion.id, deletion.version, public): (start + documents_before, contents.name)
        for contents, start in zip(files, starts, strict=False)
        for deletion, documents_before, public in contents.deletions
    }
    by_name = {contents.name: contents for contents in files}
    deleted = np.zeros(len(table), dtype=bool)
    for row, deleting_file in merging.deleted_rows(table, deletions).items():
        deleted[row] = True
        origin = table["origins"][row][0].as_py()
        rejection = origin | {"id": table["id"][row].as_py(), "reason": f"Deleted from PubMed by {deleting_file}."}
        by_name[origin["file"]].rejections.append(rejection)
    return deleted


def _summary(contents: FileContents, kept: Array, deleted: Array) -> FileSummary:
    counts = Counts(
        read=contents.documents + len(contents.rejections) - int(deleted.sum()),
        kept=int(kept.sum()),
        merged=int((~kept & ~deleted).sum()),
        rejected=len(contents.rejections),
        deleted=int(deleted.sum()),
        unreadable_files=int(contents.fault is not None),
    )
    source, deletions = contents.source or None, len(contents.deletions)
    return FileSummary(contents.name, contents.format, contents.size, contents.sha256, source, counts, deletions)
