"""Reference models, and the candidates' confidence against them (the paper's steps 2, 4 and 5)."""

from dataclasses import dataclass
from math import isqrt

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.content.blocks import map_blocks, sample_rows
from biomarker_miner.content.som import membership
from biomarker_miner.errors import InputError
from biomarker_miner.records import Array

MAX_SUB_CLUSTERS = 6
# Agglomerative clustering takes quadratic time and memory.
SAMPLE_DOCUMENTS = 1000
THRESHOLD_QUANTILE = 0.75
# One reference document, or several alike, would give a threshold of 0 that nothing could pass.
MIN_THRESHOLD = 0.1


@dataclass(frozen=True)
class ReferenceModel:
    """The meanings of, say, "biomarker for diabetes": one feature vector for each sub-cluster, the largest first."""

    centres: Array  # sub-clusters × features
    sizes: Array  # the reference documents that lie closest to each centre
    threshold: float  # the deviation that three quarters of the reference documents stay within


def fit_reference_model(features: Array, documents: Array, seed: int) -> ReferenceModel:
    """Cluster the rows `documents` of `features`, which name both a reference term and the disease."""
    from sklearn.cluster import AgglomerativeClustering

    documents = np.unique(documents)
    if len(documents) == 0:
        raise InputError(
            "No document names both a reference term and the disease, so there is nothing to build a reference "
            "model from. Add reference terms or documents."
        )
    sample = features[sample_rows(documents, SAMPLE_DOCUMENTS, seed)]
    count = min(MAX_SUB_CLUSTERS, isqrt(len(documents)))
    groups = AgglomerativeClustering(count).fit_predict(sample) if count > 1 else np.zeros(len(sample), int)
    centres = (membership(groups, count) @ sample) / np.bincount(groups)[:, None]
    closest, deviations = _closest(features, documents, centres)
    sizes = np.bincount(closest, minlength=count)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    threshold = max(float(np.quantile(deviations, THRESHOLD_QUANTILE)), MIN_THRESHOLD)
    return ReferenceModel(centres[order], sizes[order], threshold)


def infocodex_scores(
    model: ReferenceModel, features: Array, occurrence: sparse.sparray, is_reference: Array | None = None
) -> pd.DataFrame:
    """A row per column of `occurrence`, which has the rows of `features` and entries in the disease's alone.

    `documents` counts the candidate's documents. `deviation` is their mean distance from the closest sub-cluster,
    `sub_cluster` the one that most are closest to, and `qualifies` whether most are within the threshold.
    `confidence` is 100 for a reference term and lower for any other. A candidate without documents has
    deviation NaN, sub-cluster -1 and confidence 0.
    """
    present = sparse.csr_array(occurrence > 0)
    rows = np.flatnonzero(np.diff(present.indptr))
    closest, deviations = _closest(features, rows, model.centres)
    per_document = np.column_stack([deviations, deviations <= model.threshold, np.eye(len(model.centres))[closest]])
    sums = present[rows].T @ per_document
    documents = sums[:, 2:].sum(axis=1).astype(np.int64)
    named = documents > 0

    deviation = sums[:, 0] / np.where(named, documents, np.nan)
    closeness = 1 / (1 + (deviation / model.threshold) ** 2)
    support = np.log1p(documents) / np.log(2 + documents.max(initial=0))
    confidence = 100 * closeness * support
    if is_reference is not None:
        confidence[np.asarray(is_reference, bool)] = 100
    return pd.DataFrame(
        {
            "documents": documents,
            "deviation": deviation,
            "sub_cluster": np.where(named, sums[:, 2:].argmax(axis=1), -1),
            "qualifies": sums[:, 1] > documents / 2,
            "confidence": np.where(named, confidence, 0),
        }
    )


def _closest(features: Array, rows: Array, centres: Array) -> tuple[Array, Array]:
    from scipy.spatial.distance import cdist

    distances = np.concatenate(map_blocks(lambda block: cdist(features[rows[block]], centres), len(rows)))
    return distances.argmin(axis=1), distances.min(axis=1)
