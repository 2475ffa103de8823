"""How like the reference terms each candidate is. A reference term is compared with the others, never with itself."""

import numpy as np
import pandas as pd

from biomarker_miner.content.blocks import map_blocks, one_blas_thread, stack_blocks
from biomarker_miner.ranking.profile import CorpusProfile
from biomarker_miner.ranking.signals import neuron_shares
from biomarker_miner.records import Array

_RIDGE = 30
_MOST_DEVIATIONS = 6
# A few obscure reference terms say little, and their signals stay small. Many famous ones do not drown all else.
_LEAST_SPREAD = {
    "reference_model": 0.01,
    "joint_entropy": 0.01,
    "named_together": 0.21,
    "like_context": 0.0015,
    "like_kind": 0.55,
}


def likeness_signals(
    profile: CorpusProfile, pairs: pd.DataFrame, candidates: pd.Index, reference: Array, deviation: Array
) -> pd.DataFrame:
    """A row per candidate, in standard deviations among the candidates of its category.

    `reference` has the reference terms that occur anywhere in the corpus, and `deviation` is the paper's.
    """
    is_reference = np.zeros(len(profile.terms))
    is_reference[reference] = 1
    rows = candidates.to_numpy()
    signals = pd.DataFrame(
        {
            "reference_model": -deviation,
            "joint_entropy": _joint_entropy(profile, pairs, candidates, is_reference[rows]),
            "named_together": _named_together(profile, is_reference)[rows],
            "like_context": _like_context(profile, is_reference, rows) / np.sqrt(len(reference)),
            "like_kind": _like_kind(profile, is_reference)[rows],
        },
        index=candidates,
    )
    groups = signals.groupby(profile.categories[rows])
    spread = groups.transform("std").fillna(0).clip(lower=pd.Series(_LEAST_SPREAD), axis=1)
    return ((signals - groups.transform("mean")) / spread).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


def _joint_entropy(profile: CorpusProfile, pairs: pd.DataFrame, candidates: pd.Index, is_reference: Array) -> Array:
    """How much shorter a code for a candidate's neurons is when made for the reference terms than for all."""
    shares = neuron_shares(profile, pairs, candidates).tocoo()
    of_all = np.bincount(shares.col, shares.data) / len(candidates)
    own = shares.data * is_reference[shares.row]
    others = np.bincount(shares.col, own)[shares.col] - own
    count = is_reference.sum() - is_reference[shares.row]
    of_reference = (others + 5 * of_all[shares.col]) / (count + 5)
    return np.bincount(shares.row, shares.data * np.log(of_reference / of_all[shares.col]), len(candidates))


def _named_together(profile: CorpusProfile, is_reference: Array) -> Array:
    """The root of the summed cosines between a term's documents and those of each reference term."""
    scale = 1 / np.sqrt(profile.frequency + 1)
    weights = is_reference * scale
    together = profile.presence @ (profile.presence.T @ weights) - profile.frequency * weights
    return np.sqrt(np.maximum(together, 0) * scale)


def _like_context(profile: CorpusProfile, is_reference: Array, rows: Array) -> Array:
    """A ridge regression of being a reference term on the context, beyond what a term's frequency foretells."""
    categories = profile.categories
    peers = np.flatnonzero(np.isin(categories, categories[is_reference > 0]) & (profile.frequency > 0))
    fame = np.log1p(profile.frequency[peers]) ** 1.5
    expected = (
        fame
        * (np.bincount(categories[peers], is_reference[peers]) / np.bincount(categories[peers], fame).clip(1e-9))[
            categories[peers]
        ]
    )
    surprise = np.zeros(len(categories))
    surprise[peers] = is_reference[peers] - expected

    def moments(block: slice) -> Array:
        columns = np.column_stack([np.ones(len(peers[block])), surprise[peers[block]], profile.contexts(peers[block])])
        return columns.T @ columns

    sums = np.sum(map_blocks(moments, len(peers)), axis=0)
    means = sums[0] / len(peers)
    scatter, centre = sums - np.outer(sums[0], means), means[2:]
    with one_blas_thread():
        inverse = np.linalg.inv(scatter[2:, 2:] + _RIDGE * np.eye(len(centre)))
        slopes = inverse @ scatter[2:, 1]
    is_peer = np.isin(rows, peers)

    def predict(block: slice) -> Array:
        contexts = profile.contexts(rows[block]) - centre
        leverage = ((contexts @ inverse) * contexts).sum(axis=1) * is_peer[block]
        return (contexts @ slopes - leverage * surprise[rows[block]]) / (1 - leverage)

    return stack_blocks(predict, len(rows))


def _like_kind(profile: CorpusProfile, is_reference: Array) -> Array:
    """How many more reference terms a term's branch of the taxonomy has than its share of its category."""
    branch, category, occurs = profile.branches + 1, profile.categories, profile.frequency > 0
    rate = np.bincount(category, is_reference) / np.maximum(np.bincount(category, occurs), 1)
    expected = np.bincount(branch, occurs)[branch] * rate[category]
    return np.log((np.bincount(branch, is_reference)[branch] - is_reference + 2) / (expected + 2))
