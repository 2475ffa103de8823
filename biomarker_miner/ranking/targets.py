"""Tying phenotypes to the user's own genes."""

import pandas as pd

from biomarker_miner.ranking.profile import CorpusProfile
from biomarker_miner.records import Array


def tied_targets(profile: CorpusProfile, targets: Array) -> pd.Series:
    """For each term that shares a sentence with targets, their symbols, those of most documents first."""
    symbols = profile.terms["symbol"].iloc[targets].fillna(profile.terms["name"].iloc[targets])
    blocks = []
    for found in profile.mentions_beside(profile.terms.index.isin(targets)):
        places = pd.DataFrame({"document": found.document, "sentence": found.sentence, "term": found.term})
        named = places[places["term"].isin(targets)]
        named = named.assign(target=named.pop("term").map(symbols).astype("str"))
        tied = places.merge(named, on=["document", "sentence"]).drop_duplicates(["term", "target", "document"])
        blocks.append(tied.groupby(["term", "target"]).size())
    counts = pd.concat(blocks).groupby(["term", "target"]).sum().sort_values(ascending=False, kind="stable")
    return counts.reset_index().groupby("term")["target"].agg("; ".join)
