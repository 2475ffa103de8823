"""How two concepts may be connected: a path through the literature, and the topics round it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.campaign.indirect.common import (
    cite,
    internal_ids,
    kept_index,
    mark_internal,
    resolve_term,
    with_subtypes,
)
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.connections.network import Network, build_network
from biomarker_miner.indirect.connections.paths import Step, document_cloud, shortest_path
from biomarker_miner.indirect.connections.topics import Topics, bridging_concepts, fit_topics
from biomarker_miner.matching.index import LEAST_OCCURRENCES, index_texts
from biomarker_miner.records import Array

MOST_TOPICS = 100
BRIDGES = 10
BRIDGES_IN_HYPOTHESIS = 3
TERMS_PER_TOPIC = 8
CITED = 3


@dataclass(frozen=True)
class Connection:
    """docs/connect.md describes the tables."""

    source: str
    target: str
    until: int | None
    hypothesis: str
    searched: int  # documents in the network
    undated: int  # documents that `until` left out for want of a year
    shared: list[str]  # identifiers of the documents that name both
    shared_internal: list[str]  # those of them that are internal
    confidential: bool  # the run has internal documents
    path: pd.DataFrame
    bridges: pd.DataFrame
    topics: pd.DataFrame
    cloud: pd.DataFrame


def connect(
    run: Run | Path | str,
    source: str,
    target: str,
    *,
    until: int | None = None,
    topics: int = 20,
    progress: Progress = no_progress,
) -> Connection:
    """A hypothesis on how two terms are linked. With `until`, from the documents of that year and earlier alone."""
    if not 1 <= topics <= MOST_TOPICS:
        raise InputError(f"Ask for 1 to {MOST_TOPICS} topics, not {topics}.")
    run = as_run(run)
    until = None if until is None else int(until)  # a year read from a DataFrame is often a float
    named = resolve_term(run, source), resolve_term(run, target)
    if len(np.intersect1d(*named)):
        raise InputError(f"{source!r} and {target!r} name the same concept. Give two different ones.")
    name = "connect" if until is None else f"connect-until-{until}"
    network = kept_index(run, name, Network, lambda: _build(run, until, progress))

    ends = _ends(run, network, named)
    sides = network.naming(ends[0]), network.naming(ends[1])
    for term, rows, side in zip((source, target), named, sides, strict=True):
        if not len(side):
            if until is not None and not run.terms["known"].iloc[rows].any():
                raise InputError(
                    f"The lexicon lacks {term!r}, and up to {until} it occurs fewer than {LEAST_OCCURRENCES} times as "
                    "an unknown term. Choose another term or a later year."
                )
            scope = "that still stands" if until is None else f"of {until} or earlier"
            raise InputError(f"No document {scope} names {term!r}. Choose another term or a later year.")
    path = shortest_path(network, *ends)
    if not path:
        raise InputError(f"No path joins {source!r} to {target!r}. Add literature that lies between them.")

    cloud = document_cloud(network, path, sides)
    model = fit_topics(network, cloud, sides, topics, run.settings["seed"])
    ids = run.metadata["id"].to_numpy()[network.documents]
    # A document that names both ends would otherwise make a bridge of every concept in it.
    apart = np.setdiff1d(sides[0], sides[1]), np.setdiff1d(sides[1], sides[0])
    bridges = _bridge_table(network, bridging_concepts(network, model, np.concatenate(ends), apart), apart, cloud, ids)
    shared = ids[np.intersect1d(*sides)].tolist()
    internal = internal_ids(run)
    cited = np.union1d(cloud, np.array([step.row for step in path if step.is_document], int))
    citations = cite(run, network.documents[cited]).set_axis(cited)
    return Connection(
        source=source,
        target=target,
        until=until,
        hypothesis=_hypothesis(source, target, until, bridges["name"].tolist(), len(shared)),
        searched=len(ids),
        undated=0 if until is None else int((run.usable & np.isnan(_years(run))).sum()),
        shared=shared,
        shared_internal=[identifier for identifier in shared if identifier in internal],
        confidential=bool(internal),
        path=_path_table(citations, network, path),
        bridges=mark_internal(bridges, internal, "source_documents", "target_documents"),
        topics=mark_internal(_topic_table(network, model, ids[cloud]), internal, "documents"),
        cloud=citations.loc[cloud]
        .reset_index(drop=True)
        .assign(topic=model.mixtures.argmax(axis=1) + 1 if len(model.ties) else None),
    )


def _years(run: Run) -> Array:
    return np.asarray(run.metadata["year"].to_numpy(), float)


def _build(run: Run, until: int | None, progress: Progress) -> Network:
    chosen = run.usable if until is None else run.usable & (_years(run) <= until)
    if not chosen.any():
        raise InputError(f"No document of this run is dated {until} or earlier. Choose a later year, or none.")
    if until is None:
        index = replace(run.index, counts=run.index.counts[chosen], mentions=run.index.mentions[:0])
    else:
        # The run's own index has learnt phrases and the senses of abbreviations from later documents too.
        texts = run.corpus.documents["text"].filter(chosen)
        index = index_texts(texts, run.lexicon, progress=progress)
    progress("Building the network", 0, 1)
    network = build_network(index, np.flatnonzero(chosen), run.lexicon, run.settings["seed"])
    progress("Building the network", 1, 1)
    return network


def _ends(run: Run, network: Network, named: tuple[Array, Array]) -> list[Array]:
    """The network's terms for each end. A disease includes its subtypes, but for those that the other end has too."""
    families = [with_subtypes(run, rows) for rows in named]
    common = np.intersect1d(families[0], families[1])
    ends = []
    for rows, family in zip(named, families, strict=True):
        keys = run.terms.iloc[np.union1d(rows, np.setdiff1d(family, common))][["concept_id", "form"]]
        alike = network.terms[network.terms["concept_id"].isin(keys["concept_id"])]
        ends.append(alike.reset_index(names="row").merge(keys)["row"].to_numpy())
    return ends


def _path_table(citations: pd.DataFrame, network: Network, path: list[Step]) -> pd.DataFrame:
    rows = []
    for step in path:
        if step.is_document:
            cited = citations.loc[step.row]
            rows.append(("document", cited["id"], cited["title"], cited["year"], cited["internal"], step.distance))
        else:
            term = network.terms.iloc[step.row]
            rows.append(("concept", term["concept_id"], term["name"], None, False, step.distance))
    table = pd.DataFrame(rows, columns=["kind", "id", "name", "year", "internal", "distance"])
    return table.astype({"year": "Int64"}).round({"distance": 2})


def _bridge_table(
    network: Network, bridges: pd.DataFrame, sides: tuple[Array, Array], cloud: Array, ids: Array
) -> pd.DataFrame:
    bridges = bridges.head(BRIDGES)
    terms = bridges["term"].to_numpy()
    table = network.terms.iloc[terms][["name", "concept_id", "category"]].reset_index(drop=True)
    table = table.join(bridges.drop(columns="term").round({"score": 6}))
    for column, side in zip(("source_documents", "target_documents"), sides, strict=True):
        cited = []
        for counts in network.counts[side][:, terms].toarray().T:
            # Documents of the cloud come first, then those that name the bridge most often.
            order = np.lexsort((-counts, ~np.isin(side, cloud)))
            cited.append(ids[side[order[counts[order] > 0][:CITED]]].tolist())
        table[column] = pd.Series(cited, dtype=object)
    return table


def _topic_table(network: Network, model: Topics, ids: Array) -> pd.DataFrame:
    names = network.terms["name"].to_numpy()[model.terms]
    rows = []
    for number, (weights, shares) in enumerate(zip(model.weights, model.mixtures.T, strict=True)):
        best = np.argsort(-weights, kind="stable")[:TERMS_PER_TOPIC]
        documents = ids[np.argsort(-shares, kind="stable")[:CITED]].tolist()
        terms = names[best[weights[best] >= 0.5]].tolist()
        rows.append((number + 1, model.ties[number], shares.mean(), terms, documents))
    return pd.DataFrame(rows, columns=["topic", "tie", "share", "terms", "documents"]).round(3)


def _hypothesis(source: str, target: str, until: int | None, bridges: list[str], shared: int) -> str:
    if bridges:
        # Names such as "Diabetes Mellitus, Type 2" hold commas of their own.
        claim = f"{source} may be linked to {target} through: {'; '.join(bridges[:BRIDGES_IN_HYPOTHESIS])}."
    else:
        claim = f"No concept near the path bridges the separate literatures of {source} and {target}."
    period = "" if until is None else f" up to {until}"
    if shared > 1:
        return f"{claim} {shared:,} documents{period} already name both."
    return f"{claim} {'One' if shared else 'No'} document{period} names both."
