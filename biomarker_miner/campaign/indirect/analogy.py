"""What may treat or mark a concept, by analogy with the pairs that are known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.callbacks import Notify, no_notices
from biomarker_miner.campaign.indirect.analogy_explanations import explain
from biomarker_miner.campaign.indirect.analogy_sources import Predications, RunPredications, open_predications
from biomarker_miner.campaign.runs import Run
from biomarker_miner.campaign.sharing import CONFIDENTIAL_NOTICE
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.predications.search import SEARCHES, Relation, learn_relation
from biomarker_miner.indirect.predications.search import search as score_candidates
from biomarker_miner.indirect.predications.space import PredicationSpace, inverse
from biomarker_miner.indirect.predications.triples import predicate_key
from biomarker_miner.records import Array

# The first of these that the predications have stands for the question.
_QUESTIONS = {"treat": ("treats",), "mark": ("marks", "biomarkerfor", "associated_with", "associates")}
_USUAL_SHARE = 0.1  # of the known answers, for a category to be searched
_MEASURED_PER_TREATING = 3  # statements, above which a chemical is a readout


@dataclass(frozen=True)
class Analogy:
    """The `answers`, best first, and the discovery `patterns` that the `known_pairs` of the `predicate` gave."""

    term: str
    predicate: str
    known_pairs: int
    patterns: pd.DataFrame
    answers: pd.DataFrame


def analogy(
    source: Predications | Run | Path | str,
    term: str,
    *,
    triples: Path | str | None = None,
    may: str = "treat",
    search: str = "combined",
    category: str | None = None,
    known: bool = False,
    patterns: int = 5,
    top: int = 20,
    notify: Notify = no_notices,
) -> Analogy:
    """What may "treat" or "mark" a term, or have any other predicate to it, by a run or by a table of triples.

    Answers that the source already states are left out, unless `known`. A `top` of 0 gives all.
    With `triples`, that table answers, and the run keeps its index.
    """
    if search not in SEARCHES:
        raise InputError(f"There is no search called {search!r}. Choose from {', '.join(SEARCHES)}.")
    if top < 0 or patterns < 1:
        raise InputError("`top` must be 0 or more, and `patterns` 1 or more.")
    opened = open_predications(source, triples)
    space, (named, family) = opened.space, opened.find(term)
    cue = int(max(named, key=lambda concept: len(space.links_of(concept))))
    predicate = _predicate(space, may)
    relation = relation_for(space, predicate, cue, patterns)
    if relation.patterns.empty and search != "combined":
        raise InputError(f"The known pairs of {predicate!r} share no discovery pattern. Use the combined search.")
    stated = stated_answers(space, predicate, family)
    searched = usual_answers(space, predicate, relation, category)
    candidates = np.setdiff1d(searched, family if known else np.union1d(family, stated))
    scores = score_candidates(space, relation, cue, candidates, search)
    order = np.argsort(-scores, kind="stable")[: top or None]
    best = candidates[order]
    answers = space.concepts.iloc[best][["name", "concept_id", "category"]].reset_index(drop=True)
    answers = answers.rename(columns={"name": "term"}).assign(score=scores[order].round(4), known=np.isin(best, stated))
    answers.insert(0, "rank", np.arange(1, len(best) + 1))
    if isinstance(opened, RunPredications):
        # Sentences state more than is extracted, so an answer that is not `known` need not be new.
        answers["documents_with_both"] = opened.documents_with(family, best)
        if is_confidential(opened.run.metadata):
            notify(CONFIDENTIAL_NOTICE)
    explained, direct = explain(opened, relation, cue, best)
    answers["via"] = pd.Series([[bridge["term"] for bridge in found] for found in explained], dtype=object)
    answers["bridges"] = pd.Series(explained, dtype=object)
    answers["direct"] = pd.Series(direct, dtype=object)
    names = np.array(space.roles, object)
    learned = relation.patterns.assign(**{end: names[relation.patterns[end]] for end in ("first", "second")})
    name = space.concepts["name"].iloc[cue]
    return Analogy(name, predicate, len(relation.answers), learned.reset_index(drop=True), answers)


def _predicate(space: PredicationSpace, may: str) -> str:
    present, asked = sorted(space.statements["predicate"].unique()), predicate_key(may)
    for predicate in (*_QUESTIONS.get(asked, ()), asked, f"{asked}s"):
        if predicate in present:
            return predicate
    raise InputError(f"No predication says what may {may!r} anything. Ask for one of: {', '.join(present)}.")


def relation_for(space: PredicationSpace, predicate: str, cue: int, patterns: int = 5) -> Relation:
    """Learnt from the predicate's pairs whose object is of the cue's category, or else from all."""
    pairs = space.statements.loc[space.statements["predicate"] == predicate, ["subject", "object"]].to_numpy()
    if inverse(predicate) == predicate:
        pairs = np.concatenate([pairs, pairs[:, ::-1]])
    categories = _categories(space)
    alike = categories[pairs[:, 1]] == categories[cue]
    pairs, support = np.unique(pairs[alike] if alike.any() else pairs, axis=0, return_counts=True)
    return learn_relation(space, pairs[:, 0], pairs[:, 1], patterns, support)


def stated_answers(space: PredicationSpace, predicate: str, family: Array) -> Array:
    wordings = _QUESTIONS["mark"] if predicate in _QUESTIONS["mark"] else (predicate,)
    links = space.links[space.links["role"].isin(np.flatnonzero(np.isin(space.roles, list(map(inverse, wordings)))))]
    return links.loc[links["concept"].isin(family), "other"].to_numpy()


def _categories(space: PredicationSpace) -> Array:
    return space.concepts["category"].to_numpy(object)


def usual_answers(space: PredicationSpace, predicate: str, relation: Relation, category: str | None = None) -> Array:
    categories = _categories(space)
    if category is None:
        counts = pd.Series(categories[relation.answers]).value_counts()
        usual = counts.index[counts >= min(_USUAL_SHARE * counts.sum(), counts.max())]
        searched = np.isin(categories, usual)
        return np.flatnonzero(searched & ~_is_readout(space) if predicate == "treats" else searched)
    asked = category.strip().casefold()
    if not len(rows := np.flatnonzero(categories == (asked if asked in categories else asked.removesuffix("s")))):
        present = ", ".join(sorted(set(categories) - {""})) or "none"
        raise InputError(f"No concept has the category {category!r}. The categories here: {present}.")
    return rows


def _is_readout(space: PredicationSpace) -> Array:
    """The chemicals, drugs apart, that are measured rather than given.

    "The drug raised HDL and reduced atherosclerosis" yields a false `treats`, so a few of those prove nothing.
    """

    def stated(end: str, *predicates: str) -> Array:
        concepts = space.statements.loc[space.statements["predicate"].isin(predicates), end]
        return np.bincount(concepts, minlength=len(space.concepts))

    measured = stated("object", "inhibits", "stimulates") + stated("subject", "marks")
    return (_categories(space) == "chemical") & (measured > _MEASURED_PER_TREATING * (stated("subject", "treats") + 1))
