"""What speaks for each candidate, apart from the reference set. Each signal is a column, and more is better."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import entr

from biomarker_miner.ranking.pairs import sum_by_term
from biomarker_miner.ranking.profile import CorpusProfile
from biomarker_miner.records import Array

MEANINGS = {
    "documents": "documents that name it with the disease, null results apart; long lists count for little",
    "support": "supporting findings; reviews and animal or cell studies count for half",
    "agreement": "how few of the findings are null results",
    "titles": "titles that name it",
    "sentences": "the share of its documents that name it in one sentence with the disease",
    "genetics": "the share of its documents that name it beside variants or mutations",
    "focus": "how far its documents are about this disease rather than others",
    "attention": "how few other candidates its documents name",
    "specificity": "how much more often it is named with the disease than in other literature",
    "established": "whether other literature knows it at all",
    "spread": "its entropy over the map's neurons: independent lines of research",
    "safe_name": "how seldom its name had to be guessed",
    "coding": "not being a non-coding RNA or pseudogene, which screens list by the dozen",
    "small_field": "how small the disease's literature is, so that one document means more",
    "in_trials": "trials that use it as an outcome measure",
    "not_given": "how seldom it is given as a treatment",
    "not_drug": "not being a drug or reagent",
    "not_class": "not being a class word",
    "not_family": "not being a family of molecules",
    "not_common": "not being as common in other literature, for what is no gene",
    "in_lexicon": "being in the lexicon, rather than of inferred meaning",
    "reference_model": "closeness of its documents to the nearest reference sub-model",
    "joint_entropy": "how well the reference terms' spread over the neurons predicts its own",
    "named_together": "documents that it shares with reference terms",
    "like_context": "being discussed in contexts like those of the reference terms",
    "like_kind": "being of a kind that is common among the reference terms",
}
_NOT_CODING = ("microRNAs", "pseudogenes", "non-coding RNAs")
_PLURAL = r"[a-hj-rtv-z]s$|RNA$"
_UNCROWDED = 4  # candidates of one kind in a document; more share its weight
_ESTABLISHED = 30  # documents; fame beyond this earns nothing
_COMMON_BELOW = np.log(4)


def disease_signals(profile: CorpusProfile, pairs: pd.DataFrame, is_disease: Array) -> pd.DataFrame:
    """A row per term of `pairs`."""
    null_only = pairs["contradicts"] & ~pairs["supports"]
    crowded = np.minimum(1, _UNCROWDED / pairs["crowd"])
    weight = crowded * np.where(
        (pairs["study"] == "review") | (pairs["animal"] | pairs["cell"]) & ~pairs["human"], 0.5, 1
    )
    columns = {
        "counted": crowded * ~null_only,
        "support": weight * pairs["supports"],
        "for": pairs["supports"],
        "against": null_only,
        "stating": pairs["sentences"] > 0,
        "log_crowd": np.log(pairs["crowd"]),
        "genetic": pairs["genetic"] & ~null_only,
        "title": pairs["in_title"] & ~null_only,
        "given": pairs["given"] & ~pairs["supports"],
        **{name: pairs[name] for name in ("focus", "outcome")},
    }
    sums = sum_by_term(pairs, columns)
    rows, documents = sums.index.to_numpy(), sums["documents"]
    about, size = profile.terms.iloc[rows], pairs["document"].nunique()
    elsewhere = _rate_elsewhere(profile, rows, documents.to_numpy(), is_disease, size)
    # Half a document of the rate elsewhere keeps a term of one document from looking specific.
    specificity = np.log((documents + 0.5) / (size * elsewhere + 0.5))
    shares = neuron_shares(profile, pairs, sums.index)
    shares.data = entr(shares.data)
    is_molecule = about["category"].isin(("gene", "protein", "chemical"))
    branch = profile.content.taxonomy.names[profile.branches[rows]]
    return pd.DataFrame(
        {
            "documents": np.log1p(sums["counted"]),
            "support": np.log1p(sums["support"]),
            "agreement": -sums["against"] / (sums["against"] + sums["for"] + 2),
            "titles": np.log1p(sums["title"]),
            "sentences": (sums["stating"] + 0.3) / (documents + 1),
            "genetics": (sums["genetic"] + 0.1) / (documents + 1),
            "focus": (sums["focus"] + 0.3) / (documents + 1),
            "attention": -sums["log_crowd"] / documents,
            "specificity": specificity,
            "established": np.log1p(np.minimum(elsewhere * profile.terms["background_size"].max(), _ESTABLISHED)),
            "spread": shares.sum(axis=1),
            "safe_name": profile.safely_named[rows],
            "coding": -1.0 * np.isin(branch, _NOT_CODING),
            "small_field": -np.log(size),
            "in_trials": np.log1p(sums["outcome"]),
            "not_given": -sums["given"] / (sums["given"] + sums["for"] + sums["outcome"] + 2),
            "not_drug": -1.0 * about["is_drug"].to_numpy(),
            "not_class": -1.0 * about["is_class"].to_numpy(),
            "not_family": -1.0
            * (about["symbol"].isna() & is_molecule & about["name"].str.contains(_PLURAL)).to_numpy(),
            "not_common": np.minimum(specificity - _COMMON_BELOW, 0) * about["symbol"].isna().to_numpy(),
            "in_lexicon": about["known"].to_numpy() - 1.0,
        }
    )


def neuron_shares(profile: CorpusProfile, pairs: pd.DataFrame, terms: pd.Index) -> sparse.csr_array:
    """For each of these terms, the share of its documents on each neuron. `pairs` has no other terms."""
    information_map, row = profile.content.map, terms.get_indexer(pairs["term"]).astype(np.int32)
    cells = row, information_map.neurons[pairs["document"]]
    return sparse.csr_array(
        ((1 / np.bincount(row))[row], cells), shape=(len(terms), len(information_map.neuron_topics))
    )


def _rate_elsewhere(profile: CorpusProfile, rows: Array, documents: Array, is_disease: Array, size: int) -> Array:
    """The share of documents not on the disease that name each term, in this corpus and the shipped background."""
    in_background = profile.terms["background"].to_numpy()
    # The background has documents on the disease too. They are taken to name the term as often as ours do.
    overlap = in_background[is_disease].sum() / profile.frequency[is_disease].sum()
    shipped = np.maximum(in_background[rows] - overlap * documents, 0)
    shipped_size = np.maximum(profile.terms["background_size"].to_numpy()[rows] - overlap * size, 0)
    return (shipped + profile.frequency[rows] - documents) / np.maximum(shipped_size + profile.usable.sum() - size, 1)
