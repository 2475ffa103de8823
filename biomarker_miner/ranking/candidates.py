"""The ranked candidates of one disease and relationship."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from biomarker_miner.content.reference_model import fit_reference_model, infocodex_scores
from biomarker_miner.ranking.cooccurrence import pair_with_disease
from biomarker_miner.ranking.feedback import REJECTED, VERDICTS, learned_shift
from biomarker_miner.ranking.likeness import likeness_signals
from biomarker_miner.ranking.profile import CorpusProfile
from biomarker_miner.ranking.ranker import Ranker, general_ranker
from biomarker_miner.ranking.signals import disease_signals
from biomarker_miner.ranking.tallies import tally
from biomarker_miner.records import Array

WIDELY_REPORTED = 10  # supporting documents
WIDELY_NAMED = 20  # documents that name the term and the disease in one sentence
PART = "part_"
_STARTING_TERMS = 10
_SUB_MODEL_TERMS = 3
_RELEVANCE = ("supports", "strength", "sentences", "in_title", "mentions")


@dataclass(frozen=True)
class Findings:
    """What a corpus says of one disease, whatever the reference set. All but `pairs` have a row per term."""

    pairs: pd.DataFrame
    tallies: pd.DataFrame
    signals: pd.DataFrame
    documents: int
    document_rows: pd.Series  # each term's documents, the most relevant first


@dataclass(frozen=True)
class Comparison:
    """Some terms of `Findings`, compared with a reference set."""

    pairs: pd.DataFrame
    signals: pd.DataFrame
    paper: pd.DataFrame  # the InfoCodex scores
    reference: Array  # the reference terms that occur in the corpus
    examples: Array  # the terms that the reference model was built on
    disease_share: float


def gather_findings(profile: CorpusProfile, is_disease: Array, evidence: pd.DataFrame) -> Findings:
    """`evidence` is that of this disease, under its row numbers in the run's."""
    pairs = pair_with_disease(profile, is_disease, evidence)
    signals = disease_signals(profile, pairs, is_disease)
    tallies = tally(pairs, evidence)
    relevance = [-pairs[name].to_numpy(np.float32) for name in reversed(_RELEVANCE)]
    ranked = pairs["document"].to_numpy()[np.lexsort([*relevance, pairs["term"]])]
    document_rows = pd.Series(np.split(ranked, tallies["documents"].cumsum())[:-1], tallies.index, object)
    return Findings(pairs[["term", "document"]], tallies, signals, pairs["document"].nunique(), document_rows)


def compare(profile: CorpusProfile, findings: Findings, rows: Array, reference: Array, seed: int) -> Comparison:
    """Where no reference term occurs with the disease, the model starts from the corpus's clearest statements."""
    signals, features = findings.signals.loc[rows], profile.content.features
    pairs = findings.pairs[findings.pairs["term"].isin(rows)]
    share = findings.documents / profile.usable.sum()
    examples = np.intersect1d(reference, rows)
    if not len(examples):
        examples = general_ranker(share, 0).confidence(signals).nlargest(_STARTING_TERMS).index.to_numpy()
    model = fit_reference_model(features, pairs["document"][pairs["term"].isin(examples)].to_numpy(), seed)
    cells = pairs["document"].to_numpy(), signals.index.get_indexer(pairs["term"]).astype(np.int32)
    occurrence = sparse.csr_array((np.ones(len(pairs), bool), cells), shape=(len(features), len(signals)))
    paper = infocodex_scores(model, features, occurrence).set_index(signals.index)
    if len(reference):
        signals = signals.join(
            likeness_signals(profile, pairs, signals.index, reference, paper["deviation"].to_numpy())
        )
    return Comparison(pairs, signals, paper, reference, examples, share)


def campaign_ranker(
    profile: CorpusProfile, comparison: Comparison, without: Collection[str] = (), model: dict[str, Any] | None = None
) -> Ranker:
    """The general weights, adapted to tell the reference terms from other candidates of their categories."""
    signals, reference = comparison.signals, comparison.reference
    peers = signals[np.isin(profile.categories[signals.index], profile.categories[reference])]
    return general_ranker(comparison.disease_share, len(reference), without, model).adapted(
        peers, peers.index.isin(reference)
    )


def rank_candidates(
    profile: CorpusProfile,
    findings: Findings,
    comparison: Comparison,
    ranker: Ranker,
    method: str,
    known: Array,
    accepted: pd.Series,
) -> pd.DataFrame:
    """Best first, with the tallies, each signal's part, and the documents, most relevant first.

    `accepted` is true or false for each term that the experts agree on.
    """
    signals, paper = comparison.signals, comparison.paper
    parts, accepted = ranker.parts(signals), accepted[accepted.index.isin(signals.index)]
    is_rejected = signals.index.isin(accepted.index[~accepted])
    parts[VERDICTS] = learned_shift(profile, signals, parts.sum(axis=1).to_numpy(), accepted) + REJECTED * is_rejected
    ranked = findings.tallies.loc[signals.index].join(parts.astype(np.float32).add_prefix(PART))
    is_reference = ranked.index.isin(comparison.reference)
    ranked["infocodex_confidence"] = paper["confidence"].mask(is_reference, 100)
    ranked["confidence"] = ranked["infocodex_confidence"] if method == "infocodex" else 100 * expit(parts.sum(axis=1))
    ranked.loc[is_rejected, "confidence"] = 0
    ranked["listed"] = paper["qualifies"] | is_reference | is_rejected | (method != "infocodex")
    ranked["sub_model"] = paper["sub_cluster"].map(_name_sub_models(profile, comparison))
    ranked["specificity"] = signals["specificity"]
    widely = (ranked["supporting"] >= WIDELY_REPORTED) | (ranked["stating"] >= WIDELY_NAMED) & (
        ranked["supporting"] > 0
    )
    ranked["status"] = np.select(
        [is_reference, widely | (ranked["trial_outcomes"] > 0) | ranked.index.isin(known), ranked["supporting"] > 0],
        ["reference", "known", "novel"],
        "unsupported",
    )
    ranked["document_rows"] = findings.document_rows
    return ranked.sort_values(["listed", "confidence", "documents"], ascending=False, kind="stable")


def _name_sub_models(profile: CorpusProfile, comparison: Comparison) -> dict[int, str]:
    """Each sub-model's number, with the best documented of the model's own terms that lie closest to it."""
    examples = comparison.paper.loc[comparison.examples].sort_values("documents", ascending=False, kind="stable")
    labels = {}
    for number in range(comparison.paper["sub_cluster"].max() + 1):
        names = profile.terms["name"].iloc[examples.index[examples["sub_cluster"] == number][:_SUB_MODEL_TERMS]]
        labels[number] = f"{number + 1} ({'; '.join(names)})" if len(names) else str(number + 1)
    return labels
