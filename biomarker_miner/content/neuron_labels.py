"""Naming each neuron of the map by the descriptors of its documents."""

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.content.kernels import top_columns
from biomarker_miner.records import Array

_LABEL_TERMS = 3


def label_neurons(neurons: Array, descriptors: Array, count: int, terms: pd.DataFrame) -> list[str]:
    """A label for each of `count` neurons, given each document's neuron and descriptors."""
    listed = descriptors >= 0
    cells = np.repeat(neurons, listed.sum(axis=1)), descriptors[listed]
    votes = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=(count, len(terms)))
    names = terms["name"].array
    return ["; ".join(names[term] for term in best if term >= 0) for best in top_columns(votes, _LABEL_TERMS).tolist()]
