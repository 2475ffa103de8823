"""The nearest-neighbour graph of the documents, searched within k-means cells.

Cells have a fixed mean size and lie in regions, so that the work for a document hardly grows with the corpus.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from biomarker_miner.content.blocks import BLOCK_ROWS, sample_rows, stack_blocks, unit_rows
from biomarker_miner.content.som import group_centres, membership
from biomarker_miner.records import Array

NEIGHBOURS = 10
EXACT_DOCUMENTS = 4000
CELL_DOCUMENTS, PROBED_CELLS = 350, 8
REGION_DOCUMENTS, PROBED_REGIONS = 40_000, 4
SAMPLE_PER_GROUP = 60


def nearest_graph(vectors: Array, seed: int) -> sparse.coo_array:
    """Each unit vector's L2 distance to its nearest others. A vector of zeros has no neighbours and is none."""
    placed = np.flatnonzero(vectors.any(axis=1))
    filled = vectors[placed]
    with threadpool_limits(1):
        neighbours, cosines = _search(filled, filled, *_probe_cells(filled, seed), NEIGHBOURS + 1)
    found = np.isfinite(cosines) & (neighbours != np.arange(len(filled))[:, None])
    rows, places = np.nonzero(found & (found.cumsum(axis=1) <= NEIGHBOURS))
    distances = np.sqrt(np.maximum(2 - 2 * cosines[rows, places], 0))
    return sparse.coo_array((distances, (placed[rows], placed[neighbours[rows, places]])), shape=(len(vectors),) * 2)


def _probe_cells(vectors: Array, seed: int) -> tuple[Array, Array]:
    """For each vector the cells to search, and its own."""
    if len(vectors) <= EXACT_DOCUMENTS:
        return np.zeros((len(vectors), 1), np.int32), np.zeros(len(vectors), np.int32)
    regions = _centres(vectors, np.arange(len(vectors)), REGION_DOCUMENTS, seed)
    near = stack_blocks(lambda rows: np.argsort(-vectors[rows] @ regions.T, axis=1)[:, :PROBED_REGIONS], len(vectors))
    cells = {region: _centres(vectors, rows, CELL_DOCUMENTS, seed) for region, rows in _groups(near[:, 0])}
    homes = np.repeat(list(cells), [len(centres) for centres in cells.values()])
    probes, cosines = _search(vectors, np.concatenate(list(cells.values())), near, homes, PROBED_CELLS)
    return np.where(np.isfinite(cosines), probes, -1), probes[:, 0]


def _centres(vectors: Array, rows: Array, size: int, seed: int) -> Array:
    groups = -(-len(rows) // size)
    return unit_rows(group_centres(vectors[sample_rows(rows, groups * SAMPLE_PER_GROUP, seed)], groups, seed))


def _search(vectors: Array, targets: Array, probes: Array, homes: Array, count: int) -> tuple[Array, Array]:
    """Each vector's nearest targets and their cosines, best first, among those whose home it probes."""
    nearest = np.zeros((len(vectors), count), np.int64)
    cosines = np.full(nearest.shape, -np.inf, np.float32)
    visits = dict(_groups(probes.ravel()))
    for home, members in _groups(homes):
        visitors = visits[home] // probes.shape[1]
        for start in range(0, len(visitors), BLOCK_ROWS):
            rows = visitors[start : start + BLOCK_ROWS]
            scores = np.hstack([cosines[rows], vectors[rows] @ targets[members].T])
            best = np.argpartition(-scores, count - 1, axis=1)[:, :count]
            earlier = np.take_along_axis(nearest[rows], np.minimum(best, count - 1), axis=1)
            nearest[rows] = np.where(best < count, earlier, members[np.maximum(best - count, 0)])
            cosines[rows] = np.take_along_axis(scores, best, axis=1)
    order = np.argsort(-cosines, axis=1, kind="stable")
    return np.take_along_axis(nearest, order, axis=1), np.take_along_axis(cosines, order, axis=1)


def _groups(labels: Array) -> Iterator[tuple[int, Array]]:
    """Each label that occurs, with its rows. Labels start at -1."""
    rows = membership(labels + 1, labels.max(initial=0) + 2)
    for label in np.flatnonzero(np.diff(rows.indptr)).tolist():
        yield label - 1, rows.indices[rows.indptr[label] : rows.indptr[label + 1]]
