"""The main topics: regions of the map, a document's probability of each, and their labels."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax, xlogy

from biomarker_miner.content.blocks import product, unit_rows
from biomarker_miner.content.som import group_centres, membership, nearest
from biomarker_miner.content.weighting import significances
from biomarker_miner.records import Array

TOPICS = 15
DOCUMENTS_PER_TOPIC = 3
# A topic whose cosine with a document is higher by 1/15 is e times as probable.
SHARPNESS = 15
LABEL_TERMS = 3
# General words and names of whole classes label a topic only where nothing specific marks it.
VAGUE_TERM_WEIGHT = 0.05


def group_neurons(weights: Array, hits: Array, seed: int) -> tuple[Array, Array]:
    """The topics' unit vectors, the largest topic first, and each neuron's topic. No topic is without documents."""
    directions, used = unit_rows(weights), hits > 0
    wanted = int(np.clip(hits.sum() // DOCUMENTS_PER_TOPIC, 1, TOPICS))
    centres = group_centres(directions[used], wanted, seed, hits[used], starts=8)
    sizes = np.bincount(nearest(directions, centres)[:, 0], hits, len(centres))
    centres = centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
    return unit_rows(centres), nearest(directions, centres)[:, 0]


def topic_probabilities(vectors: Array, topic_vectors: Array) -> Array:
    """Texts by topics, each row summing to 1. An empty text is equally likely in all."""
    return softmax(SHARPNESS * product(vectors, topic_vectors.T), axis=1)


def label_topics(counts: sparse.csr_array, topics: Array, count: int, terms: pd.DataFrame) -> Array:
    """Name each topic by the terms that are both common in it and rare outside. No name serves twice."""
    found = membership(topics, count) @ (counts > 0)
    present = np.flatnonzero(found.sum(axis=0))
    found, terms = found[:, present].toarray(), terms.iloc[present]
    inside = found / np.maximum(np.bincount(topics, minlength=count), 1)[:, None]
    overall = np.maximum(found.sum(axis=0), 1) / len(topics)
    specific = terms["known"] & (terms["category"] != "other") & ~terms["is_class"]
    contrast = xlogy(inside, inside / overall) if count > 1 else inside
    scores = contrast * significances(terms) * np.where(specific, 1, VAGUE_TERM_WEIGHT)

    labels: list[list[str]] = [[] for _ in range(count)]
    taken: set[str] = set()
    shortlist = np.argsort(-scores, axis=1, kind="stable")[:, : count * LABEL_TERMS]
    pairs = [(topic, term) for topic in range(count) for term in shortlist[topic] if scores[topic, term] > 0]
    for topic, term in sorted(pairs, key=lambda pair: -scores[pair]):
        name = terms["name"].iat[term]
        if len(labels[topic]) < LABEL_TERMS and name.casefold() not in taken:
            labels[topic].append(name)
            taken.add(name.casefold())
    return np.array(["; ".join(names) or f"Topic {topic + 1}" for topic, names in enumerate(labels)])
