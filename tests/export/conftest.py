from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from biomarker_miner.corpus import Counts
from biomarker_miner.corpus.sources import PUBMED, TRIALS
from biomarker_miner.export import DiseaseSummary, MapSummary, Results

CANDIDATE = {
    "rank": 1,
    "term": "leptin",
    "concept_id": "HGNC:6553",
    "symbol": None,
    "category": "gene",
    "relationship": "BiomarkerFor",
    "object": "obesity",
    "confidence": 91.5,
    "status": "novel",
    "documents": 4,
    "document_ids": ["777", "111", "NCT00000001", "222"],  # 777 is an internal document.
    "verdict": "",
}


@pytest.fixture
def make_results():
    """Results with a candidate for each dict of changes to `CANDIDATE`."""

    def make(*rows, **changes):
        row, column = np.divmod(np.arange(6), 3)
        neurons = {"row": row, "column": column, "documents": [4, 1, 0, 2, 2, 1], "topic": [0, 1, -1, 0, 0, 1]}
        names = dict.fromkeys((CANDIDATE | row)["object"] for row in rows or [{}])
        results = Results(
            candidates=pd.DataFrame([CANDIDATE | row for row in rows], columns=list(CANDIDATE)),
            needles=pd.DataFrame(columns=list(CANDIDATE)),
            bands=[{"from": 0, "to": 50, "curated": 0.1}, {"from": 50, "to": 100, "curated": 0.6}],
            unknown_terms=pd.DataFrame({"term": ["zorbin"], "documents": [3], "hypernym": [None]}),
            rejections=pd.DataFrame(columns=["file", "record", "reason"]),
            diseases=[DiseaseSummary(name, "MESH:D009765", "Obesity", excluded_subtypes=["Morbid"]) for name in names],
            counts=Counts(13, 10, 2, 1),
            sources={"pubmed": 10},
            map=MapSummary(pd.DataFrame(neurons | {"label": "fat"}), ["diet, weight", "genes", "unused"], 0.7, 0.1),
            settings={"seed": 0, "map": {"rows": 2}},
            notices=[],
            links={"111": PUBMED, "222": PUBMED, "NCT00000001": TRIALS},
            novelty_note="Novelty was checked against the reference set.",
        )
        return replace(results, **changes)

    return make
