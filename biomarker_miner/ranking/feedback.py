"""Learning from the experts: a verdict moves the candidates that resemble the judged one."""

import numpy as np
import pandas as pd
from scipy.special import expit

from biomarker_miner.content.blocks import one_blas_thread, stack_blocks
from biomarker_miner.ranking.profile import CorpusProfile
from biomarker_miner.records import Array

VERDICTS = "verdicts"  # the name of this part of the score
REJECTED = -12.0  # log odds
# The variance of the log odds that two candidates share through each kind of likeness.
_CONTEXT, _DOCUMENTS, _BRANCH, _CATEGORY, _SIGNAL, _ALL = 1.0, 1.0, 0.2, 1.0, 0.03, 1.0


def learned_shift(profile: CorpusProfile, signals: pd.DataFrame, log_odds: Array, accepted: pd.Series) -> Array:
    """Each candidate's change in log odds. `accepted` is true or false for each judged term among them.

    This is a Gaussian process classifier around the ranker's own log odds, by Laplace's approximation.
    """
    if accepted.empty:
        return np.zeros(len(signals))
    rows, judged = signals.index.to_numpy(), accepted.index.to_numpy()
    places, wanted = signals.index.get_indexer(judged), accepted.to_numpy(float)
    standard = ((signals - signals.mean()) / (signals.std(ddof=0) + 1e-3)).clip(-6, 6).to_numpy()
    size, category = np.sqrt(profile.frequency + 1.0), pd.factorize(profile.terms["category"])[0]
    judged_in, judged_contexts = profile.presence[judged].T.tocsr(), profile.contexts(judged)

    def likeness(chosen: Array | slice) -> Array:
        terms = rows[chosen]
        shared = (profile.presence[terms] @ judged_in).toarray() / size[terms, None] / size[judged]
        return (
            _ALL
            + _CONTEXT * (profile.contexts(terms) @ judged_contexts.T)
            + _DOCUMENTS * np.sqrt(shared)
            + _BRANCH * (profile.branches[terms, None] == profile.branches[judged])
            + _CATEGORY * (category[terms, None] == category[judged])
            + _SIGNAL * (standard[chosen] @ standard[places].T)
        )

    with one_blas_thread():
        among, pull = likeness(places), np.zeros(len(judged))
        for _ in range(12):
            chance = expit(log_odds[places] + among @ pull)
            curvature = np.eye(len(judged)) + np.maximum(chance * (1 - chance), 0.05)[:, None] * among
            pull += 0.7 * np.linalg.solve(curvature, wanted - chance - pull)
        return stack_blocks(lambda block: likeness(block) @ pull, len(rows))
