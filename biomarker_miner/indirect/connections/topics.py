"""The topics of a cloud of documents, and the concepts in them that bridge two ends."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import gammaincinv

from biomarker_miner.indirect.connections.network import Network
from biomarker_miner.records import Array

LEAST_SIGNIFICANCE = 3
DOCUMENTS_PER_TOPIC = 10
SWEEPS = 150
LOWER_BOUND = 0.05


@dataclass(frozen=True)
class Topics:
    """Ordered by `ties`, strongest first."""

    terms: Array  # the network's rows for the vocabulary
    weights: Array  # topics × vocabulary: expected mentions
    mixtures: Array  # the cloud's documents × topics
    ties: Array  # the geometric mean of a topic's shares in the documents of either end


def fit_topics(network: Network, cloud: Array, sides: tuple[Array, Array], topics: int, seed: int) -> Topics:
    """Latent Dirichlet allocation over the specific terms and phrases that two of the cloud's documents share."""
    counts = network.counts[cloud]
    shared = np.bincount(counts.indices, minlength=counts.shape[1]) >= 2
    terms = np.flatnonzero(shared & (network.terms["significance"] >= LEAST_SIGNIFICANCE))
    if not len(terms):
        return Topics(terms, np.zeros((0, 0)), np.zeros((len(cloud), 0)), np.zeros(0))
    topics = min(topics, max(len(cloud) // DOCUMENTS_PER_TOPIC, 1))
    weights, mixtures = _sample_topics(counts[:, terms], topics, seed)
    first, second = (mixtures[np.isin(cloud, side)].mean(axis=0) for side in sides)
    ties = np.sqrt(first * second)
    order = np.argsort(-ties, kind="stable")
    return Topics(terms, weights[order], mixtures[:, order], ties[order])


def _sample_topics(counts: sparse.csr_array, topics: int, seed: int) -> tuple[Array, Array]:
    """Each topic's mentions of each term, and each document's mixture, by Gibbs sampling."""
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=1 / topics, seed=seed)
    words = np.split(np.repeat(counts.indices, counts.data), np.cumsum(counts.sum(axis=1))[:-1])
    filled = [row for row, terms in enumerate(words) if len(terms)]
    for row in filled:
        model.add_doc(list(map(str, words[row].tolist())))
    model.train(SWEEPS, workers=1)  # more workers give other results each time
    weights, mixtures = np.zeros((topics, counts.shape[1])), np.full((len(words), topics), 1 / topics)
    mentions = np.array([model.get_topic_word_dist(topic, normalize=False) for topic in range(topics)])
    weights[:, np.array(list(model.used_vocabs), int)] = np.round(mentions - model.eta)
    mixtures[filled] = [document.get_topic_dist() for document in model.docs]
    return weights, mixtures


def bridging_concepts(network: Network, topics: Topics, ends: Array, sides: tuple[Array, Array]) -> pd.DataFrame:
    """Concepts of the topics that occur with each end more often than by chance, best first.

    The score is a concept's probability in the topics, weighted by their ties, times the log of its weaker lift.
    """
    terms = network.terms.iloc[topics.terms]
    first, second = ((network.counts[side][:, topics.terms] > 0).sum(axis=0) for side in sides)
    # The lower Poisson bound of each count, so that one chance meeting does not make a bridge.
    share = np.minimum(_at_least(first) / max(len(sides[0]), 1), _at_least(second) / max(len(sides[1]), 1))
    lift = share * len(network.documents) / terms["documents"].to_numpy()
    probabilities = topics.weights / np.maximum(topics.weights.sum(axis=1, keepdims=True), 1)
    score = (topics.ties[:, None] * probabilities).sum(axis=0) * np.log(np.maximum(lift, 1))
    table = pd.DataFrame({"term": topics.terms, "score": score, "with_source": first, "with_target": second})
    bridging = terms["is_concept"].to_numpy() & (score > 0) & ~np.isin(topics.terms, ends)
    return table[bridging].sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _at_least(counts: Array) -> Array:
    return np.where(counts > 0, gammaincinv(np.maximum(counts, 1), LOWER_BOUND), 0)
