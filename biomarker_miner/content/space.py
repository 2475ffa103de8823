"""The content space: latent semantic vectors over concepts and their taxa."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from biomarker_miner.content.blocks import one_blas_thread, sample_rows, stack_blocks, unit_rows
from biomarker_miner.content.kernels import top_columns
from biomarker_miner.content.weighting import (
    damped,
    damped_product,
    entropies,
    entropy_weights,
    scale_columns,
    significances,
    taxon_links,
)
from biomarker_miner.records import Array, Index, Taxonomy

DIMENSIONS = 100
DESCRIPTORS = 5
SAMPLE_DOCUMENTS = 20_000
MAX_FEATURES = 12_000
POWER_ITERATIONS = 3


@dataclass(frozen=True)
class ContentSpace:
    """The weights and axes of a corpus, and its documents' places."""

    entropy: Array  # per term, in nats
    term_weights: Array  # per term: entropy weight × significance
    term_vectors: Array  # terms × dimensions, with the term's weight and its taxa folded in
    vectors: Array  # documents × dimensions, of length 1, or 0 for a document with nothing significant
    descriptors: Array  # documents × DESCRIPTORS term rows, best first, padded with -1

    def project(self, counts: sparse.csr_array) -> Array:
        """Unit vectors for texts whose counts have the corpus's term columns."""
        return damped_product(sparse.csr_array(counts), self.term_vectors, unit_rows)


def fit_space(index: Index, taxonomy: Taxonomy, seed: int, workers: int = 1) -> ContentSpace:
    """Weigh the terms on the whole corpus, find the axes on a sample of it, and project every document."""
    counts, documents = index.counts, index.counts.shape[0]
    entropy = entropies(counts)
    significance = significances(index.terms)
    weights = entropy_weights(entropy, documents) * significance

    sample = counts[sample_rows(np.arange(documents), SAMPLE_DOCUMENTS, seed)]
    features = _term_features(sample, weights, significance, taxon_links(index.terms, taxonomy))
    term_vectors = features @ _principal_axes(damped(sample) @ features, seed)

    descriptor_weights = weights * index.terms["known"].to_numpy()
    descriptors = stack_blocks(
        lambda rows: top_columns(scale_columns(damped(counts[rows]), descriptor_weights), DESCRIPTORS),
        documents,
        workers,
    )
    vectors = damped_product(counts, term_vectors, unit_rows, workers)
    return ContentSpace(entropy, weights, term_vectors, vectors, descriptors)


def _term_features(
    sample: sparse.csr_array, weights: Array, significance: Array, links: sparse.csr_array
) -> sparse.csr_array:
    """Terms by features: what a mention adds to the term itself and to its taxa, for those that weigh most."""
    taxon_counts = scale_columns(sample, significance > 0) @ (links > 0).astype(np.float32)
    taxon_weights = entropy_weights(entropies(taxon_counts), sample.shape[0])
    taxa = sparse.diags_array(significance) @ scale_columns(links, taxon_weights)
    features = sparse.hstack([sparse.diags_array(weights, format="csr"), taxa], format="csr")
    mass = np.bincount(sample.indices, minlength=len(weights)) @ features.power(2)
    heaviest = np.argsort(-mass, kind="stable")[:MAX_FEATURES]
    return features[:, heaviest[mass[heaviest] > 0]]


def _principal_axes(weighted: sparse.csr_array, seed: int) -> Array:
    """Features by dimensions: the leading singular vectors, with each document counting the same."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    if weighted.nnz == 0:
        return np.zeros((weighted.shape[1], 1), np.float32)
    with one_blas_thread():
        _, strengths, axes = randomized_svd(
            normalize(weighted, copy=False),
            min(DIMENSIONS, *weighted.shape),
            n_iter=POWER_ITERATIONS,
            random_state=seed,
        )
    # Axes past the rank of a small corpus are rounding noise.
    return np.ascontiguousarray(axes[strengths > 1e-4 * strengths[0]].T, dtype=np.float32)
