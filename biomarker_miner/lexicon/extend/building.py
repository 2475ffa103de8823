"""Building a lexicon from current vocabulary files, on top of a compiled one."""

from __future__ import annotations

import csv
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from biomarker_miner.callbacks import Progress
from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.extend import formats
from biomarker_miner.lexicon.extend.changes import Extension
from biomarker_miner.lexicon.extend.folders import check_replaceable, file_digest, publish
from biomarker_miner.lexicon.extend.joining import Joiner, Tally
from biomarker_miner.lexicon.lookup import Lexicon

# The first to have a thing gives its identifier, and translations come after what they translate.
_ORDER = ("HGNC", "MeSH", "OBO", "MRCONSO", "MRSTY", "MRREL", "babelon")
_READERS = {
    "HGNC": formats.read_hgnc,
    "MeSH": formats.read_mesh,
    "OBO": formats.read_obo,
    "babelon": formats.read_babelon,
}


def build_from_files(paths: Sequence[Path], out: Path, base: Lexicon, progress: Progress) -> pd.DataFrame:
    """Write the lexicon, and return a row per file that says what it added, joined and skipped."""
    check_replaceable(out)
    digests = {path: file_digest(path) for path in paths}
    kinds = {}
    for path in digests:
        with _reading(path):
            kinds[path] = formats.recognise(path)
    types, relations = ([path for path in kinds if kinds[path] == kind] for kind in ("MRSTY", "MRREL"))
    if (types or relations) and "MRCONSO" not in kinds.values():
        raise InputError(f"{(types + relations)[0]} holds no names. Give MRCONSO.RRF with it.")
    extension = Extension(base)
    joiner, report = Joiner(extension), []
    for path in sorted(kinds, key=lambda path: _ORDER.index(kinds[path])):
        kind, tally = kinds[path], Tally()
        progress(f"Reading {path.name}", 0, 1)
        with _reading(path):
            if kind == "MRCONSO":
                tally = joiner.add(formats.read_umls(path, types, relations), "umls")
            elif kind in _READERS:
                tally = joiner.add(_READERS[kind](path), kind.lower())
        progress(f"Reading {path.name}", 1, 1)
        source = {"name": f"{kind} ({path.name})", "version": f"sha256:{digests[path]}", "licence": "", "credit": ""}
        extension.sources.append(source)
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in tally.skipped.most_common())
        report.append(
            {"file": path.name, "format": kind, **vars(tally), "skipped": tally.skipped.total(), "why": reasons}
        )
    progress("Writing", 0, 1)
    joiner.place_new_concepts()
    check_replaceable(out)
    publish(extension, out)
    progress("Writing", 1, 1)
    return pd.DataFrame(report)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (SyntaxError, ValueError, KeyError, EOFError, OSError, csv.Error, zlib.error) as error:
        cause = f"it has no column {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged or incomplete ({cause}). Download it again.") from error
