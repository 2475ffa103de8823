"""Discovery patterns inferred from known pairs, the searches along them, and the terms that bridge an answer."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from biomarker_miner.indirect.predications.bits import NOISE, bundle, similarities
from biomarker_miner.indirect.predications.space import PredicationSpace
from biomarker_miner.records import Array

SEARCHES = ("combined", "subspace", "maximum")
SIGNALS = (
    "subspace",
    "like known answers",
    "answers of like concepts",
    "popularity",
    "shared bridges",
    "telling traits",
    "usual category",
)
WEIGHTS = (0.6, 1.1, 0.9, 0.5, 1.4, 4.0, 2.0)  # of SIGNALS; docs/analogy.md says how they were chosen
_CLEAR = 4 * NOISE
_STRAY = 0.02  # of all votes: among many paths, a few clear the noise by chance
_MOST_PAIRS = 5_000
_MOST_EXAMPLES = 12
_IMAGINED_ANSWERS = 3  # that have each trait at the usual rate, so that a rare trait tells little
_HALF_TRUSTED = 200  # known answers of a cue, at which its telling traits get half of their weight


@dataclass(frozen=True)
class Relation:
    """A relation's known pairs and its patterns: two roles that reach one bridge, with their number of `pairs`.

    `support` is how often each pair is stated, by default once.
    """

    answers: Array
    cues: Array
    patterns: pd.DataFrame
    support: Array | None = None


def learn_relation(
    space: PredicationSpace, answers: Array, cues: Array, patterns: int = 5, support: Array | None = None
) -> Relation:
    """Each known pair votes for the two roles whose product is nearest to S(answer) ⊘ S(cue), if above chance."""
    first, second = np.triu_indices(len(space.roles), 1)  # exclusive or commutes, so their order is lost
    paths = space.role_vectors[first] ^ space.role_vectors[second]
    votes = np.zeros(len(paths), int)
    if len(paths):
        step = max(1, -(-len(answers) // _MOST_PAIRS))
        products = space.vectors[answers[::step]] ^ space.vectors[cues[::step]]
        near = similarities(products, np.arange(len(products)), paths)
        votes = np.bincount(near.argmax(axis=1)[near.max(axis=1) > _CLEAR], minlength=len(paths))
    table = pd.DataFrame({"first": first, "second": second, "pairs": votes})[votes > _STRAY * votes.sum()]
    return Relation(answers, cues, table.sort_values("pairs", ascending=False, kind="stable").head(patterns), support)


def search(space: PredicationSpace, relation: Relation, cue: int, candidates: Array, method: str) -> Array:
    """A score for each candidate as an answer to the cue."""
    if method == "combined":
        return (signals(space, relation, cue, candidates) * WEIGHTS).sum(axis=1)
    if relation.patterns.empty:
        return np.zeros(len(candidates))
    roles, patterns = space.role_vectors, relation.patterns
    probes = space.vectors[cue] ^ roles[patterns["first"].to_numpy()] ^ roles[patterns["second"].to_numpy()]
    near = similarities(space.vectors, candidates, probes)
    if method == "maximum":
        return near.max(axis=1)
    # The Cholesky factor of the probes' own similarities is their Gram-Schmidt orthogonalisation.
    overlap = np.linalg.cholesky(similarities(probes, np.arange(len(probes)), probes))
    return (near * np.linalg.inv(overlap).sum(axis=0)).sum(axis=1)


def signals(space: PredicationSpace, relation: Relation, cue: int, candidates: Array) -> Array:
    """A row per candidate and a column for each of SIGNALS, all without unit."""
    vectors, count = space.vectors, len(space.concepts)
    examples = _examples(vectors, relation.answers[relation.cues == cue])
    like_known = similarities(vectors, candidates, examples).max(axis=1, initial=0)
    cues, places = np.unique(relation.cues, return_inverse=True)
    likeness = np.maximum(similarities(vectors, cues, vectors[[cue]])[:, 0], 0) * (cues != cue)
    of_like = np.bincount(relation.answers, likeness[places] ** 2, count)[candidates] ** 0.5
    along = np.maximum(search(space, relation, cue, candidates, "subspace"), 0)
    pairs = np.bincount(relation.answers, minlength=count)
    strengths = [along / _CLEAR, like_known / _CLEAR, of_like / _CLEAR, pairs[candidates]]
    strengths.append(_shared_bridges(space, cue)[candidates])
    telling = _telling_traits(space, relation, cue)[candidates]
    return np.column_stack([*np.log1p(strengths), telling, _usual_category(space, pairs > 0)[candidates]])


def _shared_bridges(space: PredicationSpace, cue: int) -> Array:
    """Each concept's ties to the cue's neighbours, which count by the share of their own ties that is the cue's."""
    ties = space.profiles.ties
    totals = ties.sum(axis=1)
    return ties @ (ties[[cue]].toarray()[0] / np.where(totals > 0, totals, 1))


def _telling_traits(space: PredicationSpace, relation: Relation, cue: int) -> Array:
    """How much more a concept's traits are those of the cue's known answers than of all known answers.

    It is negative for what mostly serves a companion of the cue, as a blood-pressure drug does in diabetes.
    """
    profiles, count = space.profiles, len(space.concepts)
    support = np.ones(len(relation.cues)) if relation.support is None else relation.support
    total, own = (np.bincount(relation.answers, part, count) for part in (support, support * (relation.cues == cue)))
    if not (known := np.count_nonzero(own)):
        return np.zeros(count)
    any_cue = np.log1p(total)
    this_cue = any_cue * own / np.where(total > 0, total, 1)
    usual = this_cue.sum() / any_cue.sum()
    rates = (this_cue @ profiles.has + _IMAGINED_ANSWERS * usual) / (any_cue @ profiles.has + _IMAGINED_ANSWERS)
    telling = np.log(rates / usual) * (profiles.others != cue)
    return np.arcsinh(profiles.weights @ telling) * known / (known + _HALF_TRUSTED)


def _usual_category(space: PredicationSpace, is_answer: Array) -> Array:
    """The logarithm of the share of known answers in each concept's category."""
    categories, _ = pd.factorize(space.concepts["category"], use_na_sentinel=False)
    return np.log((np.bincount(categories, is_answer) + 1) / (np.bincount(categories) + 1))[categories]


def _examples(vectors: Array, known: Array) -> Array:
    """The known answers' vectors. Many are bundled into a few, which bounds the time of a search."""
    bounds = np.linspace(0, len(known), min(len(known), _MOST_EXAMPLES) + 1).astype(int)
    return bundle(bounds, vectors, known, np.zeros_like(vectors[:1]), np.zeros_like(known), np.ones(len(known)))


def bridges(space: PredicationSpace, relation: Relation, cue: int, answers: Array) -> pd.DataFrame:
    """The terms linked to an answer and to the cue, those on a `pattern` first."""
    links = space.links[space.links["concept"].isin(answers)].rename(columns={"concept": "answer"})
    shared = links.merge(space.links_of(cue), on="other", suffixes=("_answer", "_cue"))
    learned = np.zeros((len(space.roles),) * 2, bool)
    learned[relation.patterns["first"], relation.patterns["second"]] = True
    shared["pattern"] = (learned | learned.T)[shared["role_answer"], shared["role_cue"]]
    shared["weight"] = shared["weight_answer"] * shared["weight_cue"]
    # The roles settle ties, so that an answer's bridges do not depend on which others are listed.
    order = ["pattern", "weight", "role_answer", "other", "role_cue"]
    best = shared.sort_values(order, ascending=[False, False, True, True, True]).drop_duplicates(["answer", "other"])
    return best[["answer", "other", "role_answer", "role_cue", "pattern"]]
