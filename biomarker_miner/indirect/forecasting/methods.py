"""What random indexing, the documents' graph and predications say of a term. Each is fitted on one slice of time."""

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.content.blocks import sample_rows
from biomarker_miner.content.space import fit_space
from biomarker_miner.indirect.connections.nearest import nearest_graph
from biomarker_miner.indirect.random_indexing.space import index_reflectively
from biomarker_miner.indirect.random_indexing.weights import weigh_terms
from biomarker_miner.records import Array, Index, Mentions, Taxonomy

_GRAPH_DOCUMENTS = 12_000
_WALK_STEPS = 4


class ReflectiveIndex:
    """As in `neighbours`: the cosine of a term's vector with the disease's."""

    def __init__(self, presence: sparse.csr_array, seed: int) -> None:
        self._weights = weigh_terms(presence.T.tocsr(), np.ones(presence.shape[1], bool)).matrix
        self._space = index_reflectively(self._weights, np.diff(presence.indptr) > 1, seed)

    def signals(self, disease: Array) -> dict[str, Array]:
        cue = self._space.vectors(self._weights, disease).sum(axis=0, keepdims=True)
        return {"reflective": self._space.similarities(self._weights, cue)}


class DocumentGraph:
    """As in `connect`, on a sample: how often short walks from a term's documents reach those of the disease."""

    def __init__(self, presence: sparse.csr_array, terms: pd.DataFrame, taxonomy: Taxonomy, seed: int) -> None:
        self._presence = presence[:, sample_rows(np.arange(presence.shape[1]), _GRAPH_DOCUMENTS, seed)]
        no_mentions = Mentions(*np.zeros((7, 0), np.int32))
        nearest = nearest_graph(
            fit_space(Index(terms, self._presence.T.tocsr(), no_mentions), taxonomy, seed).vectors, seed
        )
        edges = sparse.csr_array((np.ones(nearest.nnz), nearest.coords), shape=nearest.shape)
        edges = edges.maximum(edges.T)
        self._step = sparse.diags_array(1 / edges.sum(axis=1).clip(1)) @ edges

    def signals(self, disease: Array) -> dict[str, Array]:
        about = self._presence[disease].sum(axis=0) > 0
        arriving, reach = about * len(about) / max(about.sum(), 1), np.zeros(len(about))
        for _ in range(_WALK_STEPS):
            arriving = self._step @ arriving
            reach += arriving / _WALK_STEPS
        total = self._presence @ reach
        return {"walks": np.log1p(total), "walk_share": np.log1p((total + 0.5) / (np.diff(self._presence.indptr) + 1))}


class Analogies:
    """As in `analogy`: paths of two predications, and likeness to the terms that a predication ties to the disease.

    Likeness is the exact cosine of two terms' roles and partners, which that method's binary vectors estimate.
    """

    def __init__(self, predications: pd.DataFrame, terms: int) -> None:
        subjects, objects = predications["subject"].to_numpy(), predications["object"].to_numpy()
        ends, others = np.concatenate([subjects, objects]), np.concatenate([objects, subjects])
        predicates, names = pd.factorize(predications["predicate"], sort=True)
        roles = np.concatenate([predicates, predicates + len(names)])
        links, distinct = pd.factorize(roles * terms + others, sort=True)
        stated = sparse.csr_array((np.ones(len(ends)), (ends, links)), shape=(terms, len(distinct))).log1p()
        self._profiles = unit_profiles(stated, np.log(terms / np.bincount(stated.indices)))
        self._related = sparse.csr_array((np.ones(len(ends)), (ends, others)), shape=(terms, terms)).log1p()

    def signals(self, disease: Array) -> dict[str, Array]:
        tied = self._related[disease].sum(axis=0)
        return {
            "predication_paths": np.log1p(self._related @ tied),
            "like_tied_terms": np.log1p(self._profiles @ (self._profiles.T @ tied)),
        }


def unit_profiles(values: sparse.csr_array, rarity: Array) -> sparse.csr_array:
    """Rows of length 1, after each column is weighted."""
    weighted = sparse.csr_array((values.data * rarity[values.indices], values.indices, values.indptr), values.shape)
    return sparse.diags_array(1 / np.sqrt(weighted.power(2).sum(axis=1)).clip(1e-9)) @ weighted
