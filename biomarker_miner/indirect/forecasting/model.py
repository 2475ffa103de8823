"""Learning from a corpus's own past which signals foresee a link."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.indirect.forecasting.signals import Literature, association
from biomarker_miner.records import Array

LEAST_DOCUMENTS = 2
_PRACTICE_DISEASES = 40
_LEAST_LINKS = 100
_BRIDGES = 3
_OLDER = 0.75  # of the documents; a half is too unlike the whole for its weights to carry over

Case = tuple[pd.DataFrame, Array]  # a disease's open terms: their signals, and whether a link followed


def open_terms(literature: Literature, disease: Array) -> Array:
    """A mask of the terms that no document names with the disease."""
    return (literature.frequency >= LEAST_DOCUMENTS) & (literature.shared(disease) == 0)


def standardised(signals: pd.DataFrame) -> pd.DataFrame:
    """So that diseases, and periods, of different sizes compare."""
    return (signals - signals.mean()) / signals.std(ddof=0).clip(1e-6)


def practice_cases(literature: Literature, kinds: Sequence[Array]) -> list[list[Case]]:
    """For each mask of terms, what older documents knew of their commonest diseases, and what the newest linked."""
    cut, terms = int(literature.presence.shape[1] * _OLDER), literature.terms
    older, newer = literature.part(slice(cut)), literature.part(slice(cut, None))
    usable = np.flatnonzero((terms["category"] == "disease") & ~terms["is_class"] & (older.frequency > 0))
    cases: list[list[Case]] = [[] for _ in kinds]
    for disease in usable[np.argsort(-older.frequency[usable], kind="stable")][:_PRACTICE_DISEASES, None]:
        signals = older.signals(disease)
        unlinked, linked_later = open_terms(older, disease), newer.shared(disease) > 0
        for kind, found in zip(kinds, cases, strict=True):
            if (chosen := unlinked & kind).any():
                found.append((standardised(signals[chosen]), linked_later[chosen]))
    return cases


def fit_weights(cases: Sequence[Case]) -> pd.Series | None:
    """None where new links are too few to learn from."""
    from sklearn.linear_model import LogisticRegression  # slow to load, and a run keeps its weights

    linked = np.concatenate([np.zeros(0, bool), *(labels for _, labels in cases)])
    if min(linked.sum(), (~linked).sum()) < _LEAST_LINKS:
        return None
    signals = pd.concat([signals for signals, _ in cases])
    # Light cases act as a strong penalty, whose own parameter differs between releases of scikit-learn.
    model = LogisticRegression(max_iter=500).fit(signals, linked, sample_weight=np.full(len(linked), 0.05))
    return pd.Series(model.coef_[0], signals.columns)


def score(signals: pd.DataFrame, weights: pd.Series | None) -> Array:
    """With nothing learned, Swanson's count of linking terms stands alone."""
    weights = pd.Series({"linking_terms": 1.0}) if weights is None else weights
    return (standardised(signals)[weights.index] @ weights).to_numpy()


def is_specific(terms: pd.DataFrame) -> Array:
    """Class words, drugs and materials are often named with a disease later, but are no markers of it."""
    return ~(terms["is_class"] | terms["is_drug"]).to_numpy(bool)


def bridges(literature: Literature, disease: Array, rows: Array, telling: Array) -> list[list[int]]:
    """For each of `rows`, the terms that best join it to the disease. Those that are not `telling` come last."""
    weights = (literature.bridge_weights(disease) + 1e-3) * (literature.shared(disease) > 0)
    pairs, frequency = literature.together[rows].tocoo(), literature.frequency.astype(float)
    expected = frequency[rows][pairs.row] * frequency[pairs.col] / literature.presence.shape[1]
    closeness = association(pairs.data, expected) + 1e-3
    strengths = closeness * (weights * np.where(telling, 1, 1e-4))[pairs.col]
    paths = sparse.csr_array((strengths, pairs.coords), shape=pairs.shape)
    paths.eliminate_zeros()
    paths.sort_indices()
    spans = map(slice, paths.indptr[:-1], paths.indptr[1:])
    return [paths.indices[span][np.argsort(-paths.data[span], kind="stable")[:_BRIDGES]].tolist() for span in spans]
