"""What only the whole corpus decides: the senses of short forms, which unknown terms to keep, and the terms' rows."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import fields, replace
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.contexts import number_contexts
from biomarker_miner.matching.corpus_senses import CorpusSenses
from biomarker_miner.matching.resemblances import KnownNames, find_resemblances
from biomarker_miner.matching.shard import ShardMatches
from biomarker_miner.matching.terms import describe_terms
from biomarker_miner.parallel import release_memory
from biomarker_miner.records import Array, Index, Mentions

Part = TypeVar("Part")

_SHARDS_PER_RELEASE = 32


class _Numbering:
    """The terms that are kept, in the order of their rows: concepts, coined terms, unknown ones."""

    def __init__(self, shards: list[ShardMatches], coinages: Array, lexicon: Lexicon, least_occurrences: int) -> None:
        occurs, outside = np.zeros(len(lexicon.concepts), bool), []
        for shard in shards:
            term = shard.mentions.term
            occurs[term[term >= 0]] = occurs[shard.words["concept"].to_numpy()] = True
            outside.append(term[term < 0])
        terms, occurrences = np.unique(np.concatenate(outside), return_counts=True)
        is_coined = np.isin(terms, coinages)
        self.concepts, self.coined = np.flatnonzero(occurs), terms[is_coined]
        self.unknown = terms[~is_coined & (occurrences >= least_occurrences)]
        self.terms = pd.Index(np.concatenate([self.concepts, self.coined, self.unknown]))
        self.terms.get_indexer([0])  # builds its hash table before threads share it
        self._concept_rows = np.cumsum(occurs, dtype=np.int32) - 1
        self._has_mentions = np.ones(len(self.terms), bool)
        self._has_mentions[: len(self.concepts)] = ~lexicon.column("general")[self.concepts]

    def number(self, shard: ShardMatches) -> tuple[sparse.csr_array, Mentions]:
        found = shard.mentions
        term, outside = self._concept_rows[np.maximum(found.term, 0)], np.flatnonzero(found.term < 0)
        term[outside] = self.terms.get_indexer(found.term[outside])
        kept = np.flatnonzero(term >= 0)
        document, concept, count = (column.to_numpy() for column in shard.words.columns)
        cells = np.append(found.document[kept], document), np.append(term[kept], self._concept_rows[concept])
        values = np.append(np.ones(len(kept), np.int32), count)
        counts = sparse.csr_array((values, cells), shape=(shard.size, len(self.terms)))
        return counts, replace(found, term=term)[kept[self._has_mentions[term[kept]]]]


def combine_shards(shards: list[ShardMatches], lexicon: Lexicon, least_occurrences: int, threads: int = 1) -> Index:
    """Empties `shards` as it goes, since they are larger than the index."""
    definitions = pa.concat_tables(shard.definitions for shard in shards).to_pandas()
    coinages = pa.concat_tables(shard.coinages for shard in shards).to_pandas().drop_duplicates("term")
    senses = CorpusSenses(definitions, lexicon)

    def decide(shard: ShardMatches) -> ShardMatches:
        return replace(shard, mentions=senses.decide(shard.mentions, shard.shorts), shorts=np.zeros(0))

    def describe(spellings: pa.Table) -> tuple[pd.DataFrame, pd.DataFrame]:
        coined = coinages.set_index("term").loc[kept.coined]
        terms = describe_terms(kept.concepts, coined, kept.unknown, spellings, lexicon)
        return terms, find_resemblances(terms, definitions, KnownNames(lexicon))

    with ThreadPoolExecutor(threads) as pool:
        shards = list(_draining(pool, decide, shards))
        kept = _Numbering(shards, coinages["term"].to_numpy(), lexicon, least_occurrences)
        described = pool.submit(describe, pa.concat_tables(shard.spellings for shard in shards))
        contexts = pool.submit(number_contexts, [shard.contexts for shard in shards], kept.terms)
        counts, mentions = _join(_draining(pool, kept.number, shards))
        terms, resemblances = described.result()
        return Index(terms, counts, mentions, contexts.result(), resemblances)


def _draining(pool: Executor, function: Callable[[ShardMatches], Part], shards: list[ShardMatches]) -> Iterator[Part]:
    """Each shard is freed once its part is made."""
    parts = pool.map(function, shards)
    shards.clear()
    for done, part in enumerate(parts, 1):
        if done % _SHARDS_PER_RELEASE == 0:
            release_memory()
        yield part


def _join(parts: Iterator[tuple[sparse.csr_array, Mentions]]) -> tuple[sparse.csr_array, Mentions]:
    counts: list[sparse.csr_array] = []
    pieces: dict[str, list[Array]] = {column.name: [] for column in fields(Mentions)}
    first_document = 0
    for shard_counts, mentions in parts:
        counts.append(shard_counts)
        for name, column in replace(mentions, document=mentions.document + first_document).columns().items():
            pieces[name].append(column)
        first_document += shard_counts.shape[0]
    release_memory()
    columns = {}
    for name in list(pieces):
        columns[name] = np.concatenate(pieces.pop(name))
        release_memory()
    return sparse.vstack(counts, format="csr"), Mentions(**columns)
