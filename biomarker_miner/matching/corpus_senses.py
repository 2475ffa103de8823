"""Deciding the short forms that their own document left open, by what the other documents define them as."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from biomarker_miner.lexicon.background import read_counts
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.tables import BUILT
from biomarker_miner.matching.spans import NO_TERM, Rule, expand, first_of_each, pair_keys
from biomarker_miner.records import Array, Mentions
from biomarker_miner.text.keys import describe_names

_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")
_DOMINANT_SHARE = 0.8
_LEAST_DOCUMENTS = 2
_MOST_SHIPPED_DOCUMENTS = 30
# The lexicon's own reading counts as this many definitions, and needs this share of all.
_SAFE_SYMBOL_WEIGHT, _OTHER_SYMBOL_WEIGHT, _LEAST_SHARE_TO_KEEP = 8, 0.8, 0.3


class CorpusSenses:
    """How often each short form is defined as each term."""

    def __init__(self, definitions: pd.DataFrame, lexicon: Lexicon) -> None:
        """`definitions` has a row per document and definition. They soon outweigh the shipped counts."""
        both = pd.concat([definitions[["short", "term"]].assign(documents=1.0), _usual_senses(lexicon)])
        senses = both.groupby(["short", "term"], as_index=False)["documents"].sum()
        senses["total"] = senses.groupby("short")["documents"].transform("sum")
        senses = senses.sort_values(["short", "documents", "term"], ascending=[True, False, False])
        self._senses = {name: column.to_numpy() for name, column in senses.items()}

    def decide(self, mentions: Mentions, shorts: Array) -> Mentions:
        """The mentions without those that nothing decides."""
        term, rule = mentions.term.copy(), mentions.rule.copy()
        rows = np.flatnonzero(shorts)
        places, owners = expand(*(self._senses["short"].searchsorted(shorts[rows], side) for side in _SIDES))
        row = rows[owners]
        sense, documents, total = (self._senses[name][places] for name in ("term", "documents", "total"))

        certain = ((shorts == 0) | (rule == Rule.SYMBOL)) & (term >= 0)
        named = pd.Index(pair_keys(mentions.document[row], sense)).isin(pair_keys(mentions.document, term)[certain])
        is_unknown, is_safe = rule[row] == Rule.UNKNOWN, rule[row] == Rule.SYMBOL
        own = np.where(is_safe, _SAFE_SYMBOL_WEIGHT, _OTHER_SYMBOL_WEIGHT)
        agreeing = np.bincount(row, documents * (sense == term[row]), len(term))[row] + own
        contested = agreeing < _LEAST_SHARE_TO_KEEP * (total + own)
        rule[row[contested]] = Rule.UNDECIDED
        # One definition is enough to tie an unknown short form to a concept, but not to rename it.
        enough = (documents >= _LEAST_DOCUMENTS) | is_unknown & (sense >= 0)
        dominant = enough & (contested | ~is_safe) & (documents >= _DOMINANT_SHARE * total)
        for chosen, reason in (
            (dominant, Rule.CORPUS),
            (named & (sense >= 0) & (contested | ~is_safe), Rule.SUPPORTED),
        ):
            best = np.flatnonzero(chosen)
            best = best[first_of_each(row[best])]
            term[row[best]], rule[row[best]] = sense[best], reason
        return replace(mentions, term=term, rule=rule)[(rule != Rule.UNDECIDED) & (term != NO_TERM)]


def _usual_senses(lexicon: Lexicon) -> pd.DataFrame:
    """How PubMed abstracts define short forms. A meaning that the lexicon lacks is NO_TERM."""
    usual = read_counts(BUILT / "short-forms.tsv", lexicon).to_pandas().rename(columns={"concept": "term"})
    usual["short"] = describe_names(usual["short_form"].tolist())["cased"]
    total = usual.groupby("short")["documents"].transform("sum")
    usual["documents"] = usual["documents"] * np.minimum(1, _MOST_SHIPPED_DOCUMENTS / total)
    return usual[["short", "term", "documents"]]
