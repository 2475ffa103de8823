"""How much a term or a taxon says about the documents that contain it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.content.blocks import stack_blocks
from biomarker_miner.content.kernels import csr_arrays, multiply, rows_of, sum_columns
from biomarker_miner.records import Array, Taxonomy

TOP_SIGNIFICANCE = 4
UNKNOWN_SIGNIFICANCE = 2
# The share of a term's weight that reaches its hypernym, and that each further step up the tree passes on.
TAXON_DECAY = 0.5


def column_sums(
    counts: sparse.csr_array, worth: Callable[[Array], Array] = np.positive, counted: Array | None = None
) -> Array:
    """Each column's sum of what its counts are worth, in the rows that are `counted`. SciPy would copy the counts."""
    counted = np.ones(counts.shape[0], bool) if counted is None else np.array(counted, bool)
    return sum_columns(csr_arrays(counts), worth(_possible(counts, np.float64)), counted, counts.shape[1])


def _possible(counts: sparse.csr_array, kind: type) -> Array:
    return np.arange(int(counts.data.max(initial=0)) + 1, dtype=kind)


def entropies(counts: sparse.csr_array) -> Array:
    """Each column's entropy over the documents, in nats: -Σ p ln p, where p is a document's share of its count."""
    # With p = c / total this is ln(total) - Σ c ln c / total.
    sums = column_sums(counts, lambda count: count * np.log(np.maximum(count, 1)))
    totals = np.maximum(column_sums(counts), 1)
    return np.maximum(np.log(totals) - sums / totals, 0)


def entropy_weights(entropy: Array, documents: int) -> Array:
    """1 for what a single document contains, and 0 for what is spread evenly over all of them."""
    weights = 1 - entropy / np.log(max(documents, 2))
    return np.where(weights > 1e-9, weights, 0).astype(np.float32)


def significances(terms: pd.DataFrame) -> Array:
    """The lexicon's significance on a scale from 0 to 1. Unknown terms stand in the middle."""
    ranks = np.where(terms["known"], terms["significance"], UNKNOWN_SIGNIFICANCE)
    return (ranks / TOP_SIGNIFICANCE).astype(np.float32)


def damped(counts: sparse.csr_array) -> sparse.csr_array:
    """ln(1 + count), since a term's tenth mention says less than its first."""
    values = np.log1p(counts.data.astype(np.float32))
    return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


def damped_product(counts: sparse.csr_array, right: Array, finish: Callable[[Array], Array], workers: int = 1) -> Array:
    """`finish(damped(counts) @ right)`, a block of rows at a time."""
    arrays, worth = csr_arrays(counts), np.log1p(_possible(counts, np.float32))
    right = np.ascontiguousarray(right, np.float32)
    return stack_blocks(lambda rows: finish(multiply(rows_of(arrays, rows), worth, right)), counts.shape[0], workers)


def scale_columns(matrix: sparse.csr_array, weights: Array) -> sparse.csr_array:
    """Multiply each column by its weight, and drop the entries that become 0."""
    values = np.multiply(matrix.data, weights[matrix.indices], dtype=np.float32)
    scaled = sparse.csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    scaled.eliminate_zeros()
    return scaled


def taxon_links(terms: pd.DataFrame, taxonomy: Taxonomy) -> sparse.csr_array:
    """Terms by taxa: 1/2 for a term's hypernym, 1/4 for the node above that, and so on up to level 1."""
    taxa = terms["taxon"].to_numpy()
    placed = np.flatnonzero(taxa >= 0)
    lineages = taxonomy.lineages()[taxa[placed]]
    rows, levels = np.nonzero(lineages >= 0)
    steps = taxonomy.level[taxa[placed]][rows] - levels
    shares = (TAXON_DECAY**steps).astype(np.float32)
    cells = (placed[rows].astype(np.int32), lineages[rows, levels])
    return sparse.csr_array((shares, cells), shape=(len(terms), len(taxonomy)))
