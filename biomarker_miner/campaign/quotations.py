"""Choosing the sentences of the workbook's evidence sheet."""

import numpy as np
import pandas as pd

from biomarker_miner.campaign.judgements import KEYS
from biomarker_miner.campaign.study import Study
from biomarker_miner.campaign.tables import INTERNAL_MARK, evidence_table
from biomarker_miner.ranking.counting import counted_stances
from biomarker_miner.ranking.profile import usable_documents
from biomarker_miner.ranking.tallies import agreement
from biomarker_miner.records import Array

SENTENCES_PER_STANCE = 3
SENTENCES_SHOWN = 3_000  # in all: a row costs more to write than to find
_ITEMS_AT_ONCE, _MOST_SHARES = 500_000, 32


def quote_evidence(shown: pd.DataFrame, study: Study) -> tuple[pd.DataFrame, int]:
    """The best sentences for and against these candidates, and how many findings are left out.

    If they are too many, candidates near the top of a sheet keep more. `row` is the place on its sheet's list.
    """
    documents, items = study.corpus.documents, study.evidence.items
    shown = shown.assign(row=shown.groupby(KEYS)["row"].transform("min"))
    shown = shown.drop_duplicates(KEYS).reset_index(drop=True)
    is_finding = (counted_stances(items) != "mentions").to_numpy() & usable_documents(documents)[items["document"]]

    diseases = {disease.name: number for number, disease in enumerate(study.discovery.diseases)}
    owners = shown[["term", "row"]].assign(
        stated=shown["direction"], disease=shown["object"].map(diseases).astype(int), candidate=shown.index
    )
    # A share of the terms at a time, since sorting copies.
    shares = min(len(items) // _ITEMS_AT_ONCE + 1, _MOST_SHARES)
    share = (items["term"].to_numpy() % shares).astype(np.int8)
    parts, findings = zip(
        *(_plainest(items, np.flatnonzero(is_finding & (share == number)), owners) for number in range(shares)),
        strict=True,
    )
    chosen = pd.concat(parts).assign(turn=lambda best: best["row"] * (best["depth"] + 1))
    chosen = chosen.sort_values(
        ["turn", "depth", "strength", "item", "candidate"], ascending=[True, True, False, True, True]
    )
    chosen = chosen.head(SENTENCES_SHOWN).sort_values("strength", ascending=False, kind="stable", ignore_index=True)

    about = shown.loc[chosen["candidate"], ["rank", "relationship", "object"]].reset_index(drop=True)
    quoted = items.iloc[chosen["item"]].assign(strength=chosen["strength"].to_numpy())
    table = evidence_table(quoted, documents, study.evidence).rename(columns={"place": "sentence_place"}).join(about)
    table["term"] = study.terms["name"].to_numpy()[chosen["term"]]
    if not (public := documents["public"].to_numpy()).all():
        table["confidential"] = np.where(public[chosen["document"]], "", INTERNAL_MARK)
    return table.loc[chosen.sort_values(["candidate", "against", "depth"]).index], sum(findings) - len(chosen)


def _plainest(items: pd.DataFrame, rows: Array, owners: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Each candidate's first few of these rows for and against it, and the number of its documents' findings."""
    items = items[["disease", "term", "document", "stance", "direction", "strength"]].iloc[rows].assign(item=rows)
    items = items.merge(owners.drop(columns="stated"), on=["term", "disease"])
    items["against"] = items["stance"] == "contradicts"
    agrees = agreement(items.assign(term=items["candidate"]), owners["stated"])
    items["strength"] = items["strength"] * np.where(items["against"], 1, agrees)
    items = items.sort_values("strength", ascending=False, kind="stable")
    items = items.drop_duplicates(["candidate", "against", "document"])
    items["depth"] = items.groupby(["candidate", "against"]).cumcount()
    return items[items["depth"] < SENTENCES_PER_STANCE], len(items)
