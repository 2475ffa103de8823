"""Reading documents, with what the lexicon knows of retractions and the campaign of dates."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.corpus import Corpus, Counts, Input, read_corpus
from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.tables import BUILT

Inputs = Iterable[Input | Path | str] | Input | Path | str


def read_documents(
    inputs: Inputs,
    *,
    keep_duplicates: bool = False,
    public_sources: Iterable[str] = (),
    workers: int = 1,
    progress: Progress = no_progress,
) -> Corpus:
    """Read files and folders. A string may carry a label, as in "internal=notes"."""
    corpus = read_corpus(
        [inputs] if isinstance(inputs, Input | Path | str) else inputs,
        workers=workers,
        keep_duplicates=keep_duplicates,
        public_sources=public_sources,
        progress=progress,
    )
    return flag_retracted(corpus)


def flag_retracted(corpus: Corpus) -> Corpus:
    table = corpus.documents
    listed = pc.is_in(table["id"], pa.array(np.load(BUILT / "retracted.npy")).cast(pa.string()))
    listed = pc.and_(listed, pc.equal(table["registry"], "pubmed").fill_null(False))
    place = table.column_names.index("retracted")
    return replace(corpus, documents=table.set_column(place, "retracted", pc.or_(table["retracted"], listed)))


def describe_counts(counts: Counts) -> str:
    return (
        f"Read {counts.read:,} records: {counts.kept:,} kept, {counts.merged:,} merged, {counts.rejected:,} rejected."
    )


def published_until(corpus: Corpus, year: int) -> tuple[Corpus, str]:
    """The corpus without later and undated documents, which count as rejected, and a notice that says how many."""
    table = corpus.documents
    kept = pc.less_equal(table["year"], year).fill_null(False)
    left_out = table.select(["id", "year", "origins"]).filter(pc.invert(kept))
    origins = pc.list_element(left_out["origins"], 0)
    reasons = pc.if_else(left_out["year"].is_null(), f"It has no year, and `until` is {year}.", f"It is after {year}.")
    columns = [pc.struct_field(origins, "file"), pc.struct_field(origins, "record"), left_out["id"], reasons]
    rejections = pa.concat_tables([corpus.rejections, pa.table(columns, schema=corpus.rejections.schema)])
    size, undated = len(left_out), left_out["year"].null_count
    counts = replace(corpus.counts, kept=corpus.counts.kept - size, rejected=corpus.counts.rejected + size)
    notice = f"Left out {size - undated:,} documents from after {year}, and {undated:,} with no year."
    if size == len(table):
        raise InputError(f"{notice} That leaves none. Choose a later year for `until`.")
    return replace(corpus, documents=table.filter(kept), counts=counts, rejections=rejections), notice
