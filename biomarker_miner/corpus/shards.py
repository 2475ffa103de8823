"""Cutting a stream of documents into shards of about equal text."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.records import Array

BATCH_DOCUMENTS = 1024
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


def cut_shards(batches: Iterable[pa.RecordBatch], size: int) -> Iterator[pa.Table]:
    """Each has half to one and a half times `size` bytes of `text`, but for the last and for huge documents.

    The documents choose the cuts, not their places. So new documents move only the cuts near them, and the other
    shards are found in the cache.
    """
    pending: list[pa.RecordBatch] = []
    lengths = np.zeros(0, np.int64)
    for batch in batches:
        pending.append(batch)
        lengths = np.append(lengths, pc.binary_length(batch["text"]))
        while lengths.sum() >= 1.5 * size:
            table, cut = pa.Table.from_batches(pending), _cut(lengths, size)
            yield _own_copy(table[:cut])
            pending, lengths = table[cut:].to_batches(), lengths[cut:]
    if len(lengths):
        yield _own_copy(pa.Table.from_batches(pending))


def text_bytes(shard: pa.Table) -> tuple[Array, pa.Buffer]:
    """The lengths of a shard's texts, and the texts end to end."""
    lengths = pc.binary_length(shard["text"]).to_numpy().astype(np.int64)
    return lengths, shard["text"].chunk(0).buffers()[2][: lengths.sum()]


def _cut(lengths: Array, size: int) -> int:
    first, last = np.searchsorted(lengths.cumsum(), [0.5 * size, 1.5 * size])
    own, before = lengths.astype(np.uint64), np.roll(lengths, 1).astype(np.uint64)
    marks = (own * _MIXERS[0] ^ before * _MIXERS[1]) * _MIXERS[0]
    return int(first + marks[first : last + 1].argmin()) + 1


def _own_copy(table: pa.Table) -> pa.Table:
    """A slice would take all of its parent's memory along to a worker."""
    return table.take(np.arange(len(table)))
