"""The terms nearest to one or several, with their documents and their Pathfinder network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.campaign.indirect.common import (
    cite,
    internal_ids,
    kept_index,
    mark_internal,
    resolve_term,
    with_subtypes,
)
from biomarker_miner.campaign.results import document_links
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.campaign.sharing import SHAREABLE
from biomarker_miner.content.blocks import product, unit_rows
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.errors import InputError
from biomarker_miner.export.citations import Citations
from biomarker_miner.export.network import Neighbourhood, network_graphml, network_page
from biomarker_miner.indirect.random_indexing.pathfinder import pathfinder
from biomarker_miner.indirect.random_indexing.space import RandomSpace, index_documents, index_reflectively
from biomarker_miner.indirect.random_indexing.weights import TermWeights, best_shared, bridges, weigh_terms
from biomarker_miner.records import CATEGORIES, Array

LEAST_DOCUMENTS = 5
MOST_TERMS = 20
MOST_NEIGHBOURS = 500
DOCUMENTS_SHOWN = 3
BRIDGES_SHOWN = 3

_GENERIC = 2  # the significance of names such as "proteins", which would bridge anything
_NAMING = {"name": "term", "concept_id": "concept_id", "symbol": "symbol", "category": "category"}


def neighbours(
    run: Run | Path | str,
    terms: str | Sequence[str],
    *,
    top: int = 20,
    categories: str | Sequence[str] = (),
    reflective: bool = False,
    never_together: bool = False,
    least_documents: int = LEAST_DOCUMENTS,
    html: Path | str | None = None,
    graphml: Path | str | None = None,
) -> Neighbourhood:
    """The nearest terms to any of `terms`, of all categories but `other` unless some are given.

    `never_together` keeps those that share no document with `terms` or their subtypes. It implies `reflective`, since
    their plain cosine is noise. `html` and `graphml` name new files for the network.
    """
    run = as_run(run)
    names = [terms] if isinstance(terms, str) else list(terms)
    categories = [categories] if isinstance(categories, str) else categories
    _check_request(names, top, categories)
    confidential = is_confidential(run.metadata)
    _check_files(run, [Path(path) for path in (html, graphml) if path], confidential)
    cues = list({tuple(rows): rows for rows in (resolve_term(run, name) for name in names)}.values())
    asked = np.unique(np.concatenate(cues))

    reflective = reflective or never_together
    weights = kept_index(run, "term-weights", TermWeights, lambda: weigh_terms(run.index.counts, run.usable))
    space = _space(run, weights, reflective)
    cue_vectors = np.array([space.vectors(weights.matrix, rows).sum(axis=0) for rows in cues])
    for rows in cues:
        _check_placed(run.terms["name"].iloc[rows[0]], weights.occurrences[rows], space.lengths[rows])
    similarity = space.similarities(weights.matrix, cue_vectors)

    frequent, biomedical = weights.documents() >= least_documents, _biomedical(run)
    wanted = frequent & (run.terms["category"].isin(categories).to_numpy() if categories else biomedical)
    wanted[asked] = False
    if never_together:
        wanted &= weights.matrix @ weights.of(with_subtypes(run, asked)) == 0
    found = np.flatnonzero(wanted & (similarity > 0))
    found = found[np.argsort(-similarity[found], kind="stable")[:top]]

    nodes = run.terms.iloc[[*(rows[0] for rows in cues), *found]][list(_NAMING)].rename(columns=_NAMING)
    nodes = nodes.reset_index(drop=True).assign(
        asked=np.arange(len(nodes)) < len(cues),
        similarity=np.r_[np.ones(len(cues)), similarity[found]].round(4),
        documents=[*(np.count_nonzero(weights.of(rows)) for rows in cues), *weights.documents()[found]],
    )
    specific = (run.terms["significance"] > _GENERIC).to_numpy()
    support, documents = _support(run, weights, asked, found, frequent & biomedical & specific)
    table = nodes[len(cues) :].drop(columns="asked").reset_index(drop=True).join(support)
    table = mark_internal(table, internal_ids(run), "document_ids")
    table.insert(0, "rank", table.index + 1)
    links = _links(np.vstack([cue_vectors, space.vectors(weights.matrix, found)]))
    result = Neighbourhood(table, documents, nodes, links, reflective, never_together, confidential)
    if html:
        _write(Path(html), network_page(result, Citations(document_links(run.metadata))).encode())
    if graphml:
        _write(Path(graphml), network_graphml(result))
    return result


def telling_terms(run: Run, weights: TermWeights) -> Array:
    """The terms through which reflective indexing joins documents: those that are no general words, and recur."""
    return _biomedical(run) & (weights.documents() > 1)


def _biomedical(run: Run) -> Array:
    return (run.terms["category"] != "other").to_numpy()


def _space(run: Run, weights: TermWeights, reflective: bool) -> RandomSpace:
    def build() -> RandomSpace:
        if reflective:
            return index_reflectively(weights.matrix, telling_terms(run, weights), run.settings["seed"])
        return index_documents(weights.matrix, run.settings["seed"])

    return kept_index(run, "reflective-indexing" if reflective else "random-indexing", RandomSpace, build)


def _support(
    run: Run, weights: TermWeights, asked: Array, found: Array, may_bridge: Array
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Columns for the neighbours, and their documents: shared ones, or else one for each step over each bridge."""
    names, start = run.terms["name"].to_numpy(), weights.of(asked)
    shared = weights.matrix[found].sign() @ (start > 0).astype(np.int64)
    apart = found[shared == 0]
    via = dict(zip(apart, bridges(weights, start, apart, may_bridge, BRIDGES_SHOWN), strict=True)) if len(apart) else {}
    cue, cited = " or ".join(dict.fromkeys(names[asked])), []
    for rank, term in enumerate(found, 1):
        end = weights.of(np.array([term]))
        steps = [(cue, names[term], best_shared(start, end, DOCUMENTS_SHOWN))]
        for bridge in via.get(term, ()):
            middle = weights.of(np.array([bridge]))
            steps.append((cue, names[bridge], best_shared(start, middle, 1)))
            steps.append((names[bridge], names[term], best_shared(middle, end, 1)))
        cited += [(rank, first, second, row) for first, second, rows in steps for row in rows]
    documents = pd.DataFrame(cited, columns=["rank", "first", "second", "row"])
    documents = documents.join(cite(run, documents.pop("row").to_numpy()))
    ids = documents.drop_duplicates(["rank", "id"]).groupby("rank")["id"].agg(list)
    columns = {
        "shared_documents": shared.astype(np.int64),
        "via": [names[via[term]].tolist() if term in via else [] for term in found],
        "document_ids": [ids.get(rank, []) for rank in range(1, len(found) + 1)],
    }
    return pd.DataFrame(columns), documents


def _links(vectors: Array) -> pd.DataFrame:
    units = unit_rows(vectors)
    cosines = product(units, units.T).round(9)
    source, target = pathfinder(1 - np.maximum(cosines, cosines.T)).T
    return pd.DataFrame({"source": source, "target": target, "similarity": cosines[source, target].round(4)})


def _check_request(names: Sequence[str], top: int, categories: Sequence[str]) -> None:
    if not 1 <= len(names) <= MOST_TERMS:
        raise InputError(f"Name from 1 to {MOST_TERMS} terms, not {len(names)}.")
    if not 1 <= top <= MOST_NEIGHBOURS:
        raise InputError(f"Ask for 1 to {MOST_NEIGHBOURS} neighbours, not {top}.")
    if unknown := [category for category in categories if category not in CATEGORIES]:
        raise InputError(f"There is no category {unknown[0]!r}. Choose from {', '.join(CATEGORIES)}.")


def _check_placed(name: str, occurrences: Array, lengths: Array) -> None:
    if not occurrences.any():
        raise InputError(f"Only documents that do not count, such as retracted ones, name {name!r}. Try another term.")
    if not lengths.any():
        raise InputError(
            f"Nothing sets the documents that name {name!r} apart from the rest. Add documents to the run."
        )


def _check_files(run: Run, paths: Sequence[Path], confidential: bool) -> None:
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("The picture and the GraphML need a file each. Give them different names.")
    for path in paths:
        if path.exists():
            raise InputError(f"{path} exists already. Remove it, or choose another name.")
        if confidential and path.resolve().is_relative_to((run.folder / SHAREABLE).resolve()):
            raise InputError(f"The network is confidential, so write it outside `{SHAREABLE}`.")


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}). Choose another place.") from error
