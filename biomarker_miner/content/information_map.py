"""The information map: every document on a neuron, and every neuron in a main topic."""

from dataclasses import dataclass

import numpy as np

from biomarker_miner.content.blocks import sample_rows, stack_blocks
from biomarker_miner.content.som import map_side, nearest, train_map
from biomarker_miner.content.topics import group_neurons, label_topics, topic_probabilities
from biomarker_miner.errors import InputError
from biomarker_miner.records import Array, Index

MIN_DOCUMENTS = 20
SAMPLE_DOCUMENTS = 20_000


@dataclass(frozen=True)
class InformationMap:
    """A trained map. Neurons are numbered row by row, and topics from the largest down."""

    weights: Array  # rows × columns × dimensions
    neurons: Array  # per document
    neuron_topics: Array  # per neuron
    topic_labels: Array
    topic_vectors: Array  # topics × dimensions
    topic_probabilities: Array  # documents × topics
    quantization_error: float
    topographic_error: float

    @property
    def shape(self) -> tuple[int, int]:
        return self.weights.shape[0], self.weights.shape[1]

    @property
    def hits(self) -> Array:
        """The number of documents on each neuron."""
        return np.bincount(self.neurons, minlength=len(self.neuron_topics))

    @property
    def document_topics(self) -> Array:
        """The topic of each document's neuron."""
        return self.neuron_topics[self.neurons]


def fit_map(vectors: Array, index: Index, seed: int, workers: int = 1) -> InformationMap:
    """Train a map on a sample of the documents' vectors, and place them all. `index` gives the labels' words."""
    if len(vectors) < MIN_DOCUMENTS:
        raise InputError(
            f"Too few documents to train on: there are {len(vectors)}, and the information map needs at least "
            f"{MIN_DOCUMENTS}. Add more documents to the input."
        )
    # Empty vectors would pull neurons to the origin, so they are placed but neither trained on nor measured.
    filled = np.flatnonzero(vectors.any(axis=1))
    if len(filled) == 0:
        filled = np.arange(len(vectors))
    sample = sample_rows(filled, SAMPLE_DOCUMENTS, seed)
    side = map_side(len(vectors))
    grid = train_map(vectors[sample], side, seed, workers)
    weights = grid.reshape(side * side, -1)

    best_two = nearest(vectors, weights, 2, workers)
    neurons = best_two[:, 0].copy()
    distances = stack_blocks(
        lambda rows: np.linalg.norm(vectors[rows] - weights[neurons[rows]], axis=1), len(vectors), workers
    )
    topic_vectors, neuron_topics = group_neurons(weights, np.bincount(neurons[filled], minlength=len(weights)), seed)
    return InformationMap(
        weights=grid,
        neurons=neurons,
        neuron_topics=neuron_topics,
        topic_labels=label_topics(
            index.counts[sample], neuron_topics[neurons[sample]], len(topic_vectors), index.terms
        ),
        topic_vectors=topic_vectors,
        topic_probabilities=stack_blocks(
            lambda rows: topic_probabilities(vectors[rows], topic_vectors), len(vectors), workers
        ),
        quantization_error=float(distances[filled].mean(dtype=np.float64)),
        topographic_error=_share_apart(best_two[filled], side),
    )


def _share_apart(pairs: Array, side: int) -> float:
    """The share of pairs of neurons that touch neither by a side nor by a corner."""
    rows, columns = np.divmod(pairs, side)
    return float(np.mean((np.ptp(rows, axis=1) > 1) | (np.ptp(columns, axis=1) > 1)))
