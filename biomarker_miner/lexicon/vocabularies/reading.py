"""Recognising each vocabulary file by its content, and reading those together that belong together."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pandas as pd

from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.extend import formats
from biomarker_miner.lexicon.vocabularies import downloads, ontologies, own_files
from biomarker_miner.lexicon.vocabularies.entries import complete, entries_of

SIGNATURES = {
    "Parquet": r"\APAR1[\x00-\x08\x15]",
    "GAF": r"(?m)^!gaf-version|^([^\t\n]*\t){4}GO:\d{7}(\t[^\t\n]*){10}",
    **{kind: formats.SIGNATURES[kind] for kind in ("OBO", "MRCONSO", "MRREL")},
}
# zipfile raises RuntimeError for a password or an unknown method.
_DAMAGE = (OSError, EOFError, ValueError, SyntaxError, StopIteration, RuntimeError, zlib.error, zipfile.BadZipFile)


def read_vocabularies(paths: Iterable[Path | str]) -> pd.DataFrame:
    """A row per assertion of these files. docs/vocabularies.md describes the formats and the columns."""
    starts = {path: _start(path) for path in map(Path, paths)}
    kinds = {path: _kind(start) for path, start in starts.items()}
    frames: dict[Path, pd.DataFrame] = {}
    named: dict[str, dict[Path, pd.DataFrame]] = {"GAF": {}, "MRREL": {}}
    for path in sorted(kinds, key=lambda path: kinds[path] in named):
        with _faults_of(path):
            frame = _read(path, kinds[path], starts[path], [*named.get(kinds[path], {}).values()])
        # GO and MRCONSO only lend their names when a file of relations comes with them.
        is_go = kinds[path] == "OBO" and frame.index.astype(str).str.startswith("GO:").any()
        borrower = "GAF" if is_go else "MRREL" if kinds[path] == "MRCONSO" else None
        if borrower and borrower in kinds.values():
            named[borrower][path] = frame
            continue
        frames[path] = entries_of(path, frame.reset_index(drop=True))
        if frames[path].empty:
            raise InputError(f"The vocabulary {path} has no usable entries. Check that it is the whole file.")
    return complete([frames[path] for path in kinds if path in frames])


def _kind(start: str) -> str:
    return next((kind for kind, signature in SIGNATURES.items() if re.search(signature, start)), "table")


def _read(path: Path, kind: str, start: str, names: list[pd.DataFrame]) -> pd.DataFrame:
    if kind == "Parquet":
        return downloads.read_parquet(path)
    if kind == "OBO":
        return ontologies.read_ontology(path)
    with _opened(path) as file:
        if kind == "GAF":
            return ontologies.read_annotations(file, start, names)
        if kind == "MRCONSO":
            return ontologies.read_umls_concepts(file)
        if kind == "MRREL":
            return ontologies.read_umls_relations(path, file, names)
        download = downloads.read_download(path, file, start)
    return own_files.read_own(path) if download is None else download


def _start(path: Path) -> str:
    first = min(path.rglob("*.parquet"), default=None) if path.is_dir() else path
    if first is None:
        raise InputError(f"{path} is a folder without Parquet files. Name the vocabulary files themselves.")
    with _faults_of(path), _opened(first) as file:
        return file.read(100_000).decode("utf-8-sig", "replace")


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """A workbook is a zip too, but of several files."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX|(?i:readme)", name)]
            if len(members) == 1:
                with archive.open(members[0]) as member:
                    yield member
                return
    with formats.open_vocabulary(path) as file:
        yield file


@contextmanager
def _faults_of(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check the name of the file.") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged or cut short ({error}). Download or save it again.") from error
