"""Random indexing against clinicians' ratings of relatedness (UMNSRS), and its speed.

Usage: python benchmarks/neighbours.py SHARED RUN
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from reporting import table, write_report
from scipy.stats import spearmanr

from biomarker_miner.campaign.indirect.neighbours import telling_terms
from biomarker_miner.campaign.runs import Run
from biomarker_miner.campaign.term_names import terms_named
from biomarker_miner.content.blocks import unit_rows
from biomarker_miner.indirect.random_indexing.space import index_documents, index_reflectively
from biomarker_miner.indirect.random_indexing.weights import weigh_terms
from biomarker_miner.records import Array

LEAST_OCCURRENCES = 10
RESAMPLES = 500


def correlation(cosines: Array, ratings: Array) -> str:
    samples = np.random.default_rng(0).integers(len(ratings), size=(RESAMPLES, len(ratings)))
    low, high = np.quantile([spearmanr(cosines[rows], ratings[rows])[0] for rows in samples], [0.025, 0.975])
    return f"{spearmanr(cosines, ratings)[0]:.2f} ({low:.2f} to {high:.2f})"


def main(shared: Path, run: Run) -> None:
    counts, usable, seed = run.index.counts, run.usable, run.settings["seed"]
    started = time.process_time()
    weights = weigh_terms(counts, usable)
    weighing = time.process_time() - started
    matrix, telling = weights.matrix, telling_terms(run, weights)

    rated = pd.read_csv(shared / "data/annotated/umnsrs-relatedness.txt", sep="\t", names=["a", "b", "rating"])
    rows = terms_named(run, sorted({*rated["a"], *rated["b"]}))
    rows = {name: found for name, found in rows.items() if weights.occurrences[found].sum() >= LEAST_OCCURRENCES}
    pairs = rated[rated["a"].isin(rows) & rated["b"].isin(rows)]
    first, second = (pd.Index(list(rows)).get_indexer(pairs[side]) for side in "ab")
    terms = np.concatenate(list(rows.values()))
    starts = np.cumsum([0, *map(len, rows.values())])[:-1]

    def score(vectors: Array) -> str:
        units = unit_rows(np.add.reduceat(vectors, starts))
        return correlation((units[first] * units[second]).sum(axis=1), pairs["rating"].to_numpy())

    lines = []
    for name, build in {
        "Random indexing": lambda: index_documents(matrix, seed),
        "Reflective random indexing": lambda: index_reflectively(matrix, telling, seed),
    }.items():
        started = time.process_time()
        space = build()
        seconds = weighing + time.process_time() - started
        speed = f"{seconds:.1f}", f"{usable.sum() / seconds:,.0f}"
        lines.append([name, len(space.common), score(space.vectors(matrix, terms)), *speed])
    content = run.content.space
    for name, vectors in {
        "Content vectors of the terms": content.term_vectors[terms],
        "Content vectors of their documents, summed": matrix[terms] @ content.vectors,
    }.items():
        lines.append([name, vectors.shape[1], score(vectors), "", ""])
    write_report(
        "neighbours",
        "Neighbours",
        f"A second argument names the run: here {usable.sum():,} usable documents on "
        f"{' and '.join(disease.name for disease in run.checked_settings.diseases)}. Of the {len(rated)} pairs that "
        f"clinicians rated for relatedness (UMNSRS, Pakhomov et al. 2010), {len(pairs)} have both terms at least "
        f"{LEAST_OCCURRENCES} times in it. Intervals are from {RESAMPLES} resamples of the pairs.",
        table(["Vectors", "Dimensions", "Spearman (95% interval)", "CPU seconds", "Documents a second"], lines),
        "Indexing uses one thread. Its time runs from the run's term counts to the finished space, weighting included. "
        "The paper's 4,800 abstracts a second also start from counted terms.",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Run(sys.argv[2]))
