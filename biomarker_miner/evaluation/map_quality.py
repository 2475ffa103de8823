"""How well the map's topics agree with the MeSH headings that indexers gave the documents, beside k-means on TF-IDF."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from biomarker_miner.content.blocks import sample_rows
from biomarker_miner.records import Array

_SAMPLE = 10_000
_LEAST_DOCUMENTS = 30
_COMMONEST_SHARE = 0.1  # "Humans", "Female" and the like say nothing of a topic
_COLUMNS = ["method", "documents", "topics", "heading_information", "shared_heading"]


def map_agreement(documents: pa.Table, counts: sparse.csr_array, topics: Array, seed: int) -> pd.DataFrame:
    """A row per method, or none if few documents have headings. Both group the same documents into as many topics."""
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfTransformer
    from threadpoolctl import threadpool_limits

    indexed = np.flatnonzero(pc.list_value_length(documents["mesh"]).fill_null(0).to_numpy() > 0)
    if len(indexed) < _LEAST_DOCUMENTS:
        return pd.DataFrame(columns=_COLUMNS)
    rows = sample_rows(indexed, _SAMPLE, seed)
    lists = documents["mesh"].take(rows).combine_chunks()
    cells = pc.list_parent_indices(lists).to_numpy(), pc.dictionary_encode(lists.flatten()).indices.to_numpy()
    headings = sparse.csr_array((np.ones(len(cells[0]), bool), cells)).astype(float)
    frequency = headings.sum(axis=0)
    topical = (frequency >= 2) & (frequency <= _COMMONEST_SHARE * len(rows))
    headings = headings[:, topical if topical.any() else frequency > 0]

    count, sample = len(np.unique(topics[rows])), counts[rows]
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(sample[:, np.unique(sample.indices)])
    with threadpool_limits(1):
        baseline = KMeans(count, n_init=3, max_iter=30, random_state=seed).fit_predict(weights)
    groupings = {"information map": topics[rows], "k-means on TF-IDF": baseline}
    return pd.DataFrame(
        [(name, len(rows), count, *agreement(groups, headings)) for name, groups in groupings.items()], columns=_COLUMNS
    )


def agreement(groups: Array, headings: sparse.csr_array) -> tuple[float, float]:
    """The share of the headings' entropy that a document's group removes, and how many times more headings two
    documents of a group share than any two."""
    from scipy.special import entr

    members = np.eye(groups.max() + 1)[groups]
    members = members[:, members.any(axis=0)]
    sizes, together = members.sum(axis=0)[:, None], (headings.T @ members).T

    def entropy(found: Array, size: Array) -> float:
        return float((size * (entr(found / size) + entr(1 - found / size))).sum())

    def shared(found: Array, size: Array) -> float:
        return float((found * (found - 1)).sum() / max((size * (size - 1)).sum(), 1))

    everything = together.sum(axis=0), sizes.sum(axis=0)
    return 1 - entropy(together, sizes) / max(entropy(*everything), 1e-9), shared(together, sizes) / max(
        shared(*everything), 1e-9
    )
