"""From a corpus's texts to its index: shards are matched apart, then combined."""

from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.corpus.shards import BATCH_DOCUMENTS, cut_shards, text_bytes
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.combining import combine_shards
from biomarker_miner.matching.shard import ShardMatches, match_shard
from biomarker_miner.parallel import Task, Workers
from biomarker_miner.records import Index

LEAST_OCCURRENCES = 3
MATCHED_COLUMNS = ("text", "public")
_SHARD_BYTES = 5_000_000
_WORTH_WORKERS = 20_000_000  # bytes of text


def index_texts(
    texts: pa.ChunkedArray,
    lexicon: Lexicon,
    *,
    workers: Workers | None = None,
    least_occurrences: int = LEAST_OCCURRENCES,
    progress: Progress = no_progress,
) -> Index:
    """Match texts that are in memory. An unknown term is kept if it occurs `least_occurrences` times in all."""
    documents = pa.table({"text": texts, "public": pa.repeat(False, len(texts))})
    batches = documents.to_batches(BATCH_DOCUMENTS)
    return index_documents(batches, len(texts), lexicon, workers or Workers(), progress, least_occurrences)


def index_documents(
    batches: Iterable[pa.RecordBatch],
    size: int,
    lexicon: Lexicon,
    workers: Workers,
    progress: Progress = no_progress,
    least_occurrences: int = LEAST_OCCURRENCES,
) -> Index:
    """Match a stream of `size` documents with the `MATCHED_COLUMNS`."""
    shards, done = [], 0
    progress("Matching", 0, size)
    for shard in match_documents(batches, lexicon, workers):
        shards.append(shard)
        done += shard.size
        progress("Matching", done, size)
    workers.dismiss()  # their memory is needed
    shards = shards or [match_shard([], lexicon)]
    return combine_shards(shards, lexicon, least_occurrences, workers.count)


def match_documents(batches: Iterable[pa.RecordBatch], lexicon: Lexicon, workers: Workers) -> Iterator[ShardMatches]:
    tasks = (
        Task(
            partial(_match, shard["text"], lexicon),
            effort=shard.nbytes / _WORTH_WORKERS,
            inputs=(lexicon.version, *text_bytes(shard)),
            public=not is_confidential(shard),
        )
        for shard in cut_shards(batches, _SHARD_BYTES)
    )
    return workers.results(tasks, ShardMatches)


def _match(texts: pa.ChunkedArray, lexicon: Lexicon) -> ShardMatches:
    return match_shard(texts.to_pylist(), lexicon)
