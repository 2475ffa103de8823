"""A run's evidence, with all that ranking and reading it need of the documents' text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.corpus.shards import cut_shards
from biomarker_miner.evidence import find_evidence, study_kinds
from biomarker_miner.matching.spans import expand
from biomarker_miner.parallel import Task, Workers
from biomarker_miner.records import Array, Mentions

JUDGED_COLUMNS = (
    *("text", "title_end", "abstract_end", "outcomes_end", "body_start", "sections", "passages"),
    *("registry", "source", "language", "publication_types", "public"),
)
_SHARD_BYTES = 3_000_000
_WORTH_WORKERS = 40_000_000  # bytes of text
_WORDING = pa.dictionary(pa.int32(), pa.large_string())


@dataclass(frozen=True)
class Evidence:
    items: pd.DataFrame  # those of `find_evidence`, each with its sentence's `text`
    studies: Array  # each document's kind of study, or "" if it names none of the diseases


@dataclass(frozen=True)
class _Judged:
    rows: Array  # the shard's documents, as rows of the corpus
    studies: Array
    items: pa.Table


def record_evidence(
    batches: Iterable[pa.RecordBatch],
    size: int,
    mentions: Mentions,
    terms: pd.DataFrame,
    diseases: Sequence[Array],
    broader: Sequence[Array],
    workers: Workers,
    progress: Progress = no_progress,
) -> Evidence:
    """Judge those of a stream of `size` documents, with the `JUDGED_COLUMNS`, that name one of the diseases."""
    wanted = np.zeros(size, bool)
    wanted[mentions.document[np.any(diseases, axis=0)[mentions.term]]] = True
    wanted[0] |= not wanted.any()  # for an empty table that has all its columns
    bounds = np.searchsorted(mentions.document, np.arange(size + 1, dtype=mentions.document.dtype))
    traits = terms[["category", "is_drug", "is_class"]]

    def task(shard: pa.Table) -> Task[_Judged]:
        rows = shard["row"].to_numpy()
        places, documents = expand(bounds[rows], bounds[rows + 1])
        used, term = np.unique(mentions.term[places], return_inverse=True)
        own = replace(mentions[places], document=documents.astype(np.int32), term=term.astype(np.int32))
        masks = ([mask[used] for mask in some] for some in (diseases, broader))
        compute = partial(_judge, shard, own, traits.iloc[used], *masks)
        return Task(compute, shard.nbytes / _WORTH_WORKERS, public=not is_confidential(shard))

    studies, parts, done = np.full(size, "", object), [], 0
    for judged in workers.results(map(task, cut_shards(_chosen(batches, wanted), _SHARD_BYTES)), _Judged):
        studies[judged.rows] = judged.studies
        parts.append(judged.items)
        done += len(judged.rows)
        progress("Evidence", done, int(wanted.sum()))
    workers.dismiss()
    items = pa.concat_tables(parts).unify_dictionaries()
    parts.clear()
    items = items.take(np.argsort(items["disease"].to_numpy(), kind="stable"))
    return Evidence(items.to_pandas(split_blocks=True, self_destruct=True), studies)


def _chosen(batches: Iterable[pa.RecordBatch], wanted: Array) -> Iterator[pa.RecordBatch]:
    first = 0
    for batch in batches:
        rows = np.flatnonzero(wanted[first : first + len(batch)])
        yield batch.take(rows).append_column("row", pa.array(rows + first))
        first += len(batch)


def _judge(
    documents: pa.Table, mentions: Mentions, terms: pd.DataFrame, diseases: list[Array], broader: list[Array]
) -> _Judged:
    """`terms` has only those of these mentions, under their rows in the corpus's."""
    items = find_evidence(documents, mentions, terms, diseases, broader=broader)
    texts, rows = documents["text"].to_pylist(), documents["row"].to_numpy()
    places = items[["document", "sentence_start", "sentence_end"]].to_numpy().tolist()
    sentences = pa.array([texts[document][start:end] for document, start, end in places], pa.large_string())
    items["document"] = rows.astype(np.int32)[items["document"]]
    items["term"] = terms.index.to_numpy(np.int32)[items["term"]]
    table = pa.Table.from_pandas(items, preserve_index=False).replace_schema_metadata()
    table = table.set_column(table.column_names.index("place"), "place", table["place"].cast(_WORDING))
    return _Judged(rows, study_kinds(documents), table.append_column("text", sentences.dictionary_encode()))
