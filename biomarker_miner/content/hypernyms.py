"""The meaning of unknown terms, from the known terms of their documents (the paper's step 3)."""

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.content.blocks import map_blocks
from biomarker_miner.content.information_map import InformationMap
from biomarker_miner.content.kernels import cross_tabulate, csr_arrays, mark_neurons, top_columns
from biomarker_miner.content.space import ContentSpace
from biomarker_miner.records import Array, Index, Taxonomy

MIN_OCCURRENCES = 3
CROSS_TERMS = 24
PARENT_OR_CHILD_SHARE = 0.5
SIBLING_SHARE = 0.25
# The winner's part of its own and its best rival's scores together: 0.6 is a lead of one half.
MIN_DOMINANCE = 0.6
# A term of one document has no entropy. It counts as if it were spread over two.
MIN_ENTROPY = np.log(2)


def infer_hypernyms(
    index: Index, taxonomy: Taxonomy, space: ContentSpace, information_map: InformationMap, workers: int = 1
) -> pd.DataFrame:
    """A row per unknown term, in the order of `index.terms`.

    `term` is its row there and `documents` the number that contain it. `taxon` is the constructed hypernym, or -1
    where none dominates; `score` and `dominance` (0.5 for a tie, 1 without a rival) are those of the `best` one
    either way. `descriptor` is the row of the known term that best describes its documents, or -1.
    """
    terms = index.terms
    unknown = np.flatnonzero(~terms["known"].to_numpy())
    taxa = terms["taxon"].to_numpy()
    weights = ((taxa >= 0) * terms["significance"].to_numpy() / np.maximum(space.entropy, MIN_ENTROPY)).astype("f4")
    holders = index.counts[:, unknown].T.tocsr()
    counts = csr_arrays(index.counts)
    neuron_sets = _neuron_sets(index.counts, information_map)
    neuron_counts = np.bitwise_count(neuron_sets).sum(axis=1, dtype=np.int32)
    votes = _descriptor_votes(space.descriptors, space.term_weights)

    def infer(rows: slice) -> pd.DataFrame:
        held = holders[rows]
        cross_terms, relevance = cross_tabulate(
            unknown[rows], csr_arrays(held), counts, weights, neuron_sets, neuron_counts, CROSS_TERMS
        )
        best, score, dominance = choose_hypernyms(
            np.where(cross_terms >= 0, taxa[cross_terms], -1), relevance, taxonomy
        )
        accepted = (dominance >= MIN_DOMINANCE) & (held.sum(axis=1) >= MIN_OCCURRENCES)
        return pd.DataFrame(
            {
                "term": unknown[rows],
                "documents": np.diff(held.indptr),
                "taxon": np.where(accepted, best, -1),
                "best": best,
                "score": score,
                "dominance": dominance,
                "descriptor": top_columns((held > 0) @ votes, 1)[:, 0],
            }
        )

    return pd.concat(map_blocks(infer, len(unknown), workers), ignore_index=True)


def choose_hypernyms(taxa: Array, relevance: Array, taxonomy: Taxonomy) -> tuple[Array, Array, Array]:
    """Each row's best taxon, its score and its dominance, from the taxa and the relevance of its cross-terms.

    A taxon's neighbours add to its score, so its rival is the best taxon that is not one of them.
    """
    parents = np.where(taxa >= 0, taxonomy.parent[taxa], -1)
    taxon, other, parent, other_parent = taxa[:, :, None], taxa[:, None, :], parents[:, :, None], parents[:, None, :]
    # These exclude each other, except among the empty places, which score nothing.
    is_same = taxon == other
    is_sibling = (parent == other_parent) & (parent >= 0) & ~is_same
    is_next = ((parent == other) | (taxon == other_parent)) & ~is_same
    shares = is_same + np.float32(PARENT_OR_CHILD_SHARE) * is_next + np.float32(SIBLING_SHARE) * is_sibling
    scores = np.einsum("uij,uj->ui", shares, relevance) * (taxa >= 0)
    winners = np.arange(len(taxa)), scores.argmax(axis=1)
    score, rival = scores[winners], (scores * (shares[winners] == 0)).max(axis=1)
    return taxa[winners], score, score / np.where(score > 0, score + rival, 1)


def _neuron_sets(counts: sparse.csr_array, information_map: InformationMap) -> Array:
    words = -(-len(information_map.neuron_topics) // 64)
    neuron_sets = np.zeros((counts.shape[1], words), np.uint64)
    starts, terms, _ = csr_arrays(counts)
    mark_neurons(starts, terms, information_map.neurons.astype(np.int32), neuron_sets)
    return neuron_sets


def _descriptor_votes(descriptors: Array, term_weights: Array) -> sparse.csr_array:
    """Documents by terms: a document's first descriptor gets its whole weight, the second a half, and so on."""
    listed = descriptors >= 0
    votes = term_weights[descriptors[listed]] / listed.cumsum(axis=1, dtype=np.float32)[listed]
    starts = np.append(0, listed.sum(axis=1).cumsum()).astype(np.int32)
    return sparse.csr_array((votes, descriptors[listed], starts), shape=(len(descriptors), len(term_weights)))
