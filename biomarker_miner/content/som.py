"""Training a MiniSom map: a coarse start, and a batch step made of matrix products."""

import warnings

import numpy as np
from minisom import MiniSom
from scipy import sparse
from threadpoolctl import threadpool_limits

from biomarker_miner.content.blocks import one_blas_thread, product, stack_blocks
from biomarker_miner.records import Array

MAX_SIDE = 24
COARSE_SIDE = 4
COARSE_DOCUMENTS = 4000
EPOCHS = 14


class BatchSom(MiniSom):
    """A rectangular, Euclidean MiniSom whose batch trainer has no loop over the samples."""

    def train_by_products(self, data: Array, epochs: int, workers: int = 1) -> None:
        """Do what `train_batch_offline` does, with this map's own neighbourhood and decay functions."""
        shape = self.get_weights().shape[:2]
        weights = self.get_weights().reshape(shape[0] * shape[1], -1)
        rows, columns = (abs(axis[:, None] - axis) for axis in np.unravel_index(np.arange(len(weights)), shape))
        for epoch in range(epochs):
            rate = self._learning_rate_decay_function(self._learning_rate, epoch, epochs)
            sigma = self._sigma_decay_function(self._sigma, epoch, epochs)
            # A neighbourhood depends on the offset alone, so the corner's gives every other.
            influence = self.neighborhood((0, 0), sigma)[rows, columns]
            won = membership(nearest(data, weights, workers=workers)[:, 0], len(weights))
            sums = np.column_stack([won @ data, won.sum(axis=1)])
            smoothed = product(influence, sums)
            reached = smoothed[:, -1] > 0
            weights[reached] += rate * (smoothed[reached, :-1] / smoothed[reached, -1:] - weights[reached])


def map_side(documents: int) -> int:
    """The side of a square map of about 5√n neurons, which is MiniSom's rule of thumb."""
    return min(round((5 * documents**0.5) ** 0.5), MAX_SIDE)


def train_map(vectors: Array, side: int, seed: int, workers: int = 1) -> Array:
    """The trained weights, side × side × dimensions."""
    som = BatchSom(
        side,
        side,
        vectors.shape[1],
        sigma=max(side / COARSE_SIDE / 1.5, 1),
        learning_rate=1,
        decay_function=lambda rate, epoch, epochs: rate,
        sigma_decay_function="linear_decay_to_one",
        random_seed=seed,
    )
    som.get_weights()[:] = coarse_start(vectors, side, seed)
    som.train_by_products(vectors, EPOCHS, workers)
    return som.get_weights().astype(np.float32)


def coarse_start(vectors: Array, side: int, seed: int) -> Array:
    """Group the documents coarsely, lay the groups on a small grid with like beside like, and interpolate."""
    from scipy.ndimage import zoom
    from scipy.optimize import linear_sum_assignment

    cells = COARSE_SIDE**2
    groups = group_centres(vectors[:: -(-len(vectors) // COARSE_DOCUMENTS)], cells, seed)
    groups = groups[np.arange(cells) % len(groups)]
    grid = np.indices((COARSE_SIDE, COARSE_SIDE)).reshape(2, -1).T
    with one_blas_thread():
        plane = np.linalg.svd(groups - groups.mean(axis=0))[0][:, :2]
        _, order = linear_sum_assignment(grid @ plane.T, maximize=True)
    coarse = groups[order].reshape(COARSE_SIDE, COARSE_SIDE, -1)
    return zoom(coarse, (side / COARSE_SIDE, side / COARSE_SIDE, 1), order=1, mode="nearest")


def group_centres(vectors: Array, groups: int, seed: int, weights: Array | None = None, starts: int = 1) -> Array:
    """The centres that k-means finds. Where there are fewer distinct vectors than groups, some coincide."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = KMeans(min(groups, len(vectors)), n_init=starts, max_iter=30, random_state=seed)
        return model.fit(vectors, sample_weight=weights).cluster_centers_


def nearest(vectors: Array, weights: Array, count: int = 1, workers: int = 1) -> Array:
    """For each vector, the `count` rows of `weights` that lie nearest, the nearest first."""
    axes = np.ascontiguousarray(weights.T, dtype=vectors.dtype)
    half_squares = (axes**2).sum(axis=0) / 2

    def search(rows: slice) -> Array:
        closeness = vectors[rows] @ axes
        closeness -= half_squares
        found = np.empty((len(closeness), count), np.int32)
        for place in range(count):
            found[:, place] = closeness.argmax(axis=1)
            closeness[np.arange(len(found)), found[:, place]] = -np.inf
        return found

    return stack_blocks(search, len(vectors), workers)


def membership(groups: Array, count: int) -> sparse.csr_array:
    """Groups by members, so that a product with it sums the members' rows."""
    members = np.arange(len(groups), dtype=np.int32)
    cells = (groups.astype(np.int32), members)
    return sparse.csr_array((np.ones(len(groups), np.float32), cells), shape=(count, len(groups)))
