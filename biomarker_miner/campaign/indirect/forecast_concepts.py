"""A run's documents as the literature that a forecast reads."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.campaign.runs import Run
from biomarker_miner.content.blocks import sample_rows
from biomarker_miner.indirect.forecasting.signals import Literature
from biomarker_miner.indirect.forecasting.timeline import oldest_first
from biomarker_miner.indirect.predications.extraction import extract_predications
from biomarker_miner.ranking.eligibility import eligible
from biomarker_miner.records import Array

_READ_DOCUMENTS = 20_000  # reading all would double the time of a forecast, and foresees no better


def sample_predications(run: Run, chosen: Array) -> pd.DataFrame:
    """`subject`, `predicate`, `object` and `document`, by the run's rows, from a sample of the chosen documents."""
    rows = sample_rows(np.flatnonzero(chosen), _READ_DOCUMENTS, run.settings["seed"])
    sampled = np.isin(np.arange(len(chosen)), rows)
    mentions = run.index.mentions[sampled[run.index.mentions.document]]
    mentions = replace(mentions, document=np.searchsorted(rows, mentions.document).astype(mentions.document.dtype))
    found = extract_predications(run.corpus.documents["text"].filter(sampled), mentions, run.terms, sampled[rows])
    return found[["subject", "predicate", "object"]].assign(document=rows[found["document"]])


class Concepts:
    """A run's known terms with their forms joined, since a paper on p-tau has named tau."""

    def __init__(self, run: Run, chosen: Array, predications: pd.DataFrame) -> None:
        terms, mentions = run.terms, run.index.mentions
        kept = terms[terms["known"] & (terms["category"] != "other")]
        self.table = kept.sort_values("form", kind="stable").drop_duplicates("concept_id").reset_index(names="term")
        self.of_term = pd.Index(self.table["concept_id"]).get_indexer(terms["concept_id"])
        named = mentions[self.of_term[mentions.term] >= 0]
        cells = np.ones(len(named), bool), (self.of_term[named.term], named.document)
        presence = sparse.csr_array(cells, shape=(len(self.table), len(run.metadata))).astype(np.float32)
        stated = predications.assign(**{end: self.of_term[predications[end]] for end in ("subject", "object")})
        stated = stated[(stated["subject"] >= 0) & (stated["object"] >= 0)]
        everything = Literature(presence, self.table, stated, run.lexicon.taxonomy, run.settings["seed"])
        order = oldest_first(run.metadata)
        self.literature = everything.part(order[chosen[order]])
        self.kinds = {name: mask[self.table["term"]] for name, mask in eligible(run.profile).items()}

    def rows(self, terms: Array) -> Array:
        return np.setdiff1d(self.of_term[terms], [-1])
