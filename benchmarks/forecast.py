"""Foresee newer abstracts' links from older ones, with signals added and left out, and write reports/forecast.md."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from curated_genes import read_gold
from reporting import table, write_report
from sklearn.metrics import average_precision_score

from biomarker_miner import Run
from biomarker_miner.campaign.indirect.common import with_subtypes
from biomarker_miner.campaign.indirect.forecast_concepts import Concepts, sample_predications
from biomarker_miner.indirect.forecasting.model import (
    fit_weights,
    is_specific,
    open_terms,
    practice_cases,
    score,
)
from biomarker_miner.records import BIOMARKER

CUTS = (20_000_000, 25_000_000, 32_000_000)
SHOWN = 25
METHODS = {
    "`neighbours`: reflective indexing": ["reflective"],
    "`query`: conditional probabilities": ["through_conditions", "through_molecules", "kindred_documents"],
    "`connect`: walks between documents": ["walks", "walk_share"],
    "`analogy`: predications": ["predication_paths", "like_tied_terms"],
    "Recency": ["recent_documents", "recency"],
}


class Trial:
    """The abstracts below a PMID foresee those from it on."""

    def __init__(self, run: Run, diseases: pd.Series, cut: int) -> None:
        pmids = pd.to_numeric(run.metadata["id"].to_pandas(), errors="coerce").to_numpy()
        before, after = run.usable & (pmids < cut), run.usable & (pmids >= cut)
        predications = sample_predications(run, before)
        concepts = Concepts(run, before, predications)
        older, newer, kind = (
            concepts.literature,
            Concepts(run, after, predications).literature,
            concepts.kinds[BIOMARKER],
        )
        self.cut, self.cases = cut, []
        for term in concepts.table["term"][concepts.table["concept_id"].isin(diseases) & (older.frequency > 100)]:
            disease = concepts.rows(with_subtypes(run, np.array([term])))
            unlinked = open_terms(older, disease) & kind
            if (hits := newer.shared(disease)[unlinked] >= 2).sum() >= 10:
                self.cases.append((older.signals(disease)[unlinked], hits, is_specific(older.terms)[unlinked]))
        (self.practice,) = practice_cases(older, [kind])
        self.columns = self.practice[0][0].columns
        self.swanson = [score(signals, None) for signals, _, _ in self.cases]

    def foresee(self, columns: Sequence[str]) -> list[np.ndarray]:
        weights = fit_weights([(signals[columns], linked) for signals, linked in self.practice])
        return [score(signals, weights) for signals, _, _ in self.cases]

    def judge(self, scores: list[np.ndarray]) -> np.ndarray:
        """Means of: average precision on all terms, the same on the specific ones, and hits in their first rows."""
        figures = []
        for values, (_, hits, allowed) in zip(scores, self.cases, strict=True):
            first = hits[allowed][np.argsort(-values[allowed], kind="stable")[:SHOWN]]
            specific = average_precision_score(hits[allowed], values[allowed])
            figures.append((average_precision_score(hits, values), specific, first.sum()))
        return np.mean(figures, axis=0)

    def lists(self) -> tuple[object, ...]:
        pairs = zip(self.judge(self.foresee(self.columns)), self.judge(self.swanson), (3, 3, 1), strict=True)
        cells = (f"{ours:.{digits}f} / {his:.{digits}f} = {ours / his:.2f}×" for ours, his, digits in pairs)
        return f"{self.cut:,}", len(self.cases), *cells

    def ratio(self, columns: Sequence[str]) -> float:
        return self.judge(self.foresee(columns))[0] / self.judge(self.swanson)[0]


def contribution(trials: list[Trial], columns: list[str]) -> tuple[str, str]:
    added = (trial.ratio(trial.columns) - trial.ratio(trial.columns.drop(columns)) for trial in trials)
    return ", ".join(f"{gain:+z.2f}" for gain in added), ", ".join(f"{trial.ratio(columns):.2f}×" for trial in trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/gold, which only names the diseases")
    parser.add_argument("run", type=Path, help="any run on its abstracts")
    options = parser.parse_args()
    run, named = Run(options.run), "MESH:" + read_gold(options.shared, "more-disease-genes.tsv")["mesh"]
    trials = [Trial(run, named, cut) for cut in CUTS]
    write_report(
        "forecast",
        "Forecast",
        "RUN is any run on the abstracts. Those below a PMID rank the molecules that they never name with "
        "a disease or its subtypes; a hit shares two later abstracts with it. The method was chosen with these "
        "diseases and cuts in view. Names were matched on the whole corpus.",
        "Each cell sets the forecast against Swanson's count of linking terms on the same candidates. The whole list "
        "is that of `--top 0`. Any other `--top` lists only the specific terms: no class words, drugs or materials. "
        "MAP is mean average precision.",
        table(
            ("Cut", "Diseases", "Whole list, MAP", "Specific terms, MAP", f"Default list, hits in {SHOWN}"),
            [trial.lists() for trial in trials],
        ),
        "What each method gives at the three cuts, in the whole list's ratio to Swanson's count. It adds what is lost "
        "when the weights are fitted without its signals. Alone, they are fitted on its signals only.",
        table(("Method", "Adds", "Alone"), [(name, *contribution(trials, own)) for name, own in METHODS.items()]),
    )


if __name__ == "__main__":
    main()
