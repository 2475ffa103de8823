"""The paper's 30 features of a document: 15 topic probabilities and its scores for 15 main concepts."""

import numpy as np
from scipy import sparse

from biomarker_miner.content.information_map import InformationMap
from biomarker_miner.content.space import ContentSpace
from biomarker_miner.content.topics import TOPICS
from biomarker_miner.content.weighting import column_sums, damped_product, taxon_links
from biomarker_miner.records import Array, Index, Taxonomy

CONCEPTS = 15
# The main branches of the categories. Nodes of one level never contain each other.
CONCEPT_LEVEL = 3


def document_features(
    index: Index, taxonomy: Taxonomy, space: ContentSpace, information_map: InformationMap, workers: int = 1
) -> Array:
    """Documents × 30. Each half sums to 1, or the second to 0 for a document that has no main concept.

    A corpus with fewer topics or concepts has columns of zeros in their place.
    """
    counts = index.counts
    # Branches of general language weigh most in any corpus, and would tell no two documents apart.
    biomedical = np.flatnonzero((taxonomy.level == CONCEPT_LEVEL) & (taxonomy.category != "other"))
    branches = sparse.diags_array(space.term_weights) @ (taxon_links(index.terms, taxonomy)[:, biomedical] > 0)
    mass = column_sums(counts, np.log1p) @ branches
    concepts = branches[:, np.argsort(-mass, kind="stable")[:CONCEPTS]].toarray()
    scores = damped_product(counts, concepts, _shares, workers)

    features = np.zeros((counts.shape[0], TOPICS + CONCEPTS), np.float32)
    features[:, : len(information_map.topic_labels)] = information_map.topic_probabilities
    features[:, TOPICS : TOPICS + scores.shape[1]] = scores
    return features


def _shares(scores: Array) -> Array:
    totals = scores.sum(axis=1, keepdims=True)
    return scores / np.where(totals > 0, totals, 1)
