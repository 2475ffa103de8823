"""Hidden pairs in Hetionet and in a run, and predications in ChemDisGene.

Usage: python benchmarks/analogy.py SHARED RUN
"""

import gzip
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from reporting import table, write_report
from scipy import sparse

from biomarker_miner.campaign.indirect.analogy import relation_for, stated_answers, usual_answers
from biomarker_miner.campaign.indirect.analogy_sources import RunPredications
from biomarker_miner.campaign.runs import Run
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.predications.extraction import extract_predications
from biomarker_miner.indirect.predications.search import SEARCHES, SIGNALS, Relation, search, signals
from biomarker_miner.indirect.predications.space import PredicationSpace, build_space
from biomarker_miner.indirect.predications.triples import read_triples
from biomarker_miner.indirect.random_indexing.space import index_reflectively
from biomarker_miner.indirect.random_indexing.weights import weigh_terms
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.index import index_texts
from biomarker_miner.matching.terms import cross_references

SEEDS = (1, 2, 3)  # the weights were chosen on seed 0
FIRST = 100
GRAPH = "data/graph/hetionet-open.tsv.gz"
MARKING = ("causes", "predisposes", "marks", "associated_with")
# The beginning of each of ChemDisGene's labels, with the predicates that stand for it.
LABELS = {
    "chem^disease:therapeutic": ("treats",),
    "chem^disease:marker": MARKING,
    "gene^disease:marker": MARKING,
    "gene^disease:therapeutic": ("disrupts",),
    "chem^gene:decreases": ("inhibits",),
    "chem^gene:increases": ("stimulates",),
    "chem^gene:affects-binding": ("interacts_with",),
}
KINDS = {"chemical": "chem", "gene": "gene", "disease": "disease", "phenotype": "disease"}


def reflective_scorer(space: PredicationSpace) -> Callable[[int], np.ndarray]:
    """A concept with its neighbours is a document.

    With a triple as a document, a term's vector is half its own index vector, and two terms meet mainly if linked.
    """
    count = len(space.concepts)
    counts = ((space.profiles.ties + sparse.eye_array(count)) > 0).astype(np.int32).tocsr()
    weights = weigh_terms(counts, np.ones(count, bool)).matrix
    index = index_reflectively(weights, np.ones(count, bool), 0)
    return lambda cue: index.similarities(weights, index.vectors(weights, np.array([cue])))


class Recall:
    """Each method's share of the wanted answers that it ranks among the first, over all cues."""

    def __init__(self, space: PredicationSpace) -> None:
        self.space, self.reflective = space, reflective_scorer(space)
        self.found, self.wanted, self.cues = defaultdict(int), 0, 0

    def add(self, relation: Relation, cue: int, candidates: np.ndarray, wanted: np.ndarray) -> None:
        scores = {method: search(self.space, relation, cue, candidates, method) for method in SEARCHES}
        columns = signals(self.space, relation, cue, candidates).T
        scores |= {f"{name} alone": column for name, column in list(zip(SIGNALS, columns, strict=True))[1:-1]}
        scores["number of links"] = np.diff(self.space.profiles.has.indptr)[candidates]
        scores["reflective random indexing"] = self.reflective(cue)[candidates]
        ties = np.random.default_rng(cue).random(len(candidates))
        for method, score in scores.items():
            self.found[method] += np.isin(candidates[np.lexsort((ties, -score))[:FIRST]], wanted).sum()
        self.wanted, self.cues = self.wanted + len(wanted), self.cues + 1

    def of(self, method: str) -> float:
        return self.found[method] / self.wanted


def hidden_edges(concepts: pd.DataFrame, statements: pd.DataFrame, seed: int) -> Recall:
    treats = np.flatnonzero(statements["predicate"] == "treats")
    hidden = np.random.default_rng(seed).permutation(treats)[: round(0.3 * len(treats))]
    return recall_of(build_space(concepts, statements.drop(index=hidden)), "treats", statements.loc[hidden])


def hidden_pairs(space: PredicationSpace, predicate: str) -> Recall:
    """Every statement between a hidden pair goes, whatever its predicate and direction."""
    ends, diseases = space.statements[["subject", "object"]], np.flatnonzero(space.concepts["category"] == "disease")
    pairs = ends[(space.statements["predicate"] == predicate) & ends["object"].isin(diseases)].drop_duplicates()
    hidden = pairs.sample(frac=0.3, random_state=SEEDS[0])
    gone = pd.MultiIndex.from_arrays(np.sort(ends, axis=1).T).isin(pd.MultiIndex.from_arrays(np.sort(hidden, axis=1).T))
    return recall_of(build_space(space.concepts, space.statements[~gone]), predicate, hidden)


def recall_of(space: PredicationSpace, predicate: str, hidden: pd.DataFrame) -> Recall:
    recall, relation = Recall(space), relation_for(space, predicate, hidden["object"].iloc[0])
    usual = usual_answers(space, predicate, relation)
    for cue, pairs in hidden.groupby("object"):
        recall.add(relation, cue, np.setdiff1d(usual, relation.answers[relation.cues == cue]), pairs["subject"])
    return recall


def listed_pairs(
    source: RunPredications, predicate: str, listed: pd.DataFrame, names: pd.Series, category: str | None
) -> Recall:
    """`listed` has a disease and an answer's name in each row. Only answers that `analogy` could list are wanted."""
    space, recall, names = source.space, Recall(source.space), names.str.lower()
    for disease, answers in listed.iloc[:, 1].str.lower().groupby(listed.iloc[:, 0].to_numpy()):
        try:
            named, family = source.find(disease)
        except InputError:
            continue
        cue = int(max(named, key=lambda concept: len(space.links_of(concept))))
        relation = relation_for(space, predicate, cue)
        unwanted = np.union1d(family, stated_answers(space, predicate, family))
        candidates = np.setdiff1d(usual_answers(space, predicate, relation, category), unwanted)
        if len(wanted := np.intersect1d(candidates, np.flatnonzero(names.isin(answers)))):
            recall.add(relation, cue, candidates, wanted)
    return recall


def search_times(space: PredicationSpace) -> str:
    cues = space.statements.loc[space.statements["predicate"] == "treats", "object"].unique()
    relation, rows = relation_for(space, "treats", cues[0]), []
    for method in SEARCHES:
        took = []
        for cue in cues:
            start = time.thread_time()
            search(space, relation, cue, np.arange(16_000), method)
            took.append((time.thread_time() - start) * 1000)
        rows.append([method, f"{np.median(took):.1f}", f"{max(took):.1f}"])
    return table(["Search of 16,000 concepts", "Median CPU ms", "Slowest"], rows)


def hetionet(shared: Path) -> tuple[str, ...]:
    graph = read_triples(shared / GRAPH)
    splits = [hidden_edges(*graph, seed) for seed in SEEDS]
    recalls = {method: [split.of(method) for split in splits] for method in splits[0].found}
    rows = [[name, *(f"{value:.3f}" for value in (*values, np.mean(values)))] for name, values in recalls.items()]
    return (
        "## Hetionet (Himmelstein et al. 2017)",
        "The share of hidden `treats` edges (30%) among the first 100 compounds for their disease, not counting its "
        "known treatments. Ties are broken at random. All splits, and the one that the weights were chosen on, are "
        "draws from the same 755 edges. Reflective indexing takes each concept with its neighbours as a document.",
        table(["Search", *(f"Seed {seed}" for seed in SEEDS), "Mean"], rows),
        search_times(splits[0].space),
    )


def sentences(shared: Path, run: Run) -> tuple[str, ...]:
    source = RunPredications(run)
    concepts = source.space.concepts
    drugs = pd.read_csv(shared / GRAPH, sep="\t").query("predicate == 'treats'")[["object", "subject"]]
    genes = pd.read_csv(shared / "data/gold/more-disease-genes.tsv", sep="\t")[["disease", "symbol"]]
    recalls = {
        "Treat, hidden": hidden_pairs(source.space, "treats"),
        "Mark, hidden": hidden_pairs(source.space, "marks"),
        "Treat, Hetionet": listed_pairs(source, "treats", drugs, concepts["name"], None),
        "Mark, DisGeNET": listed_pairs(source, "marks", genes, run.terms["symbol"].iloc[concepts["term"]], "gene"),
    }
    columns = recalls.values()
    rows = [[method, *(f"{recall.of(method):.2f}" for recall in columns)] for method in recalls["Mark, hidden"].found]
    sizes = ["pairs / diseases", *(f"{recall.wanted:,} / {recall.cues:,}" for recall in columns)]
    return (
        "## A run's sentences",
        f"Recall in the first 100 on {len(run.metadata):,} documents, whose predications relate {len(concepts):,} "
        "concepts. The hidden pairs are 30% of those extracted for diseases, errors included, with all statements "
        "between the two taken out. The other columns want Hetionet's treatments and DisGeNET's genes (Piñero et al. "
        "2015; searched with `--category gene`) that the run has but does not state of the disease. A disease gene "
        "need not be a marker. The weights were chosen in view of these two lists and of another draw of hidden pairs.",
        table(["Search", *recalls], [*rows, sizes]),
    )


def annotated(shared: Path, name: str) -> list[str]:
    with gzip.open(shared / f"data/annotated/chemdisgene-{name}.gz", "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def chemdisgene(shared: Path) -> tuple[str, ...]:
    texts, gold, lexicon = defaultdict(str), defaultdict(set), Lexicon()
    for line in annotated(shared, "abstracts.txt"):
        if len(parts := line.split("|", 2)) == 3 and parts[1] in ("t", "a"):
            texts[parts[0]] += parts[2] + "\n"
    for line in annotated(shared, "relations-ctd.tsv") + annotated(shared, "relations-new.tsv"):
        if len(cells := line.split("\t")) == 4:
            for label in filter(cells[1].startswith, LABELS):
                gold[label].add((cells[0], *(f"NCBIGene:{end}" if end.isdigit() else end for end in cells[2:])))
    column, pmids = pa.chunked_array([list(texts.values())]), list(texts)
    index = index_texts(column, lexicon)
    found = extract_predications(column, index.mentions, index.terms, np.ones(len(texts), bool))
    xrefs, kinds = cross_references(index.terms, lexicon), index.terms["category"].map(KINDS).tolist()
    claims = defaultdict(dict)
    for row in found.itertuples():
        either_way = row.predicate in ("associated_with", "interacts_with")
        for first, second in [(row.subject, row.object), (row.object, row.subject)][: 1 + either_way]:
            for label, predicates in LABELS.items():
                if row.predicate in predicates and label.startswith(f"{kinds[first]}^{kinds[second]}:"):
                    meant = {(pmids[row.document], one, other) for one in xrefs[first] for other in xrefs[second]}
                    claims[label][row.document, first, second] = meant & gold[label]
    counts = {
        label: (len(hits := claims[label].values()), sum(map(bool, hits)), len(gold[label]), len(set().union(*hits)))
        for label in LABELS
    }
    counts["all"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    rows = [
        [label, made, wanted, f"{right / max(made, 1):.2f}", f"{met / wanted:.2f}"]
        for label, (made, right, wanted, met) in counts.items()
    ]
    return (
        "## ChemDisGene (Zhang et al. 2022)",
        f"From the plain text of {len(texts)} abstracts, with our own matching. A predication is right if its document "
        "has that relation between the same identifiers. The wordings were not tuned on this corpus.",
        table(["Relation", "Extracted", "Annotated", "Precision", "Recall"], rows),
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write_report("analogy", "Analogy", *hetionet(folder), *sentences(folder, Run(sys.argv[2])), *chemdisgene(folder))
