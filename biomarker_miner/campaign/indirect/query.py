"""Conditional probability tables over a finished run: `SELECT a | b, c FROM documents`."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.callbacks import Notify, no_notices
from biomarker_miner.campaign.indirect.common import cite, mark_internal
from biomarker_miner.campaign.indirect.query_index import QueryIndex, query_index
from biomarker_miner.campaign.indirect.query_networks import create_network, describe_network, open_network
from biomarker_miner.campaign.runs import Run, as_run
from biomarker_miner.campaign.sharing import CONFIDENTIAL_NOTICE
from biomarker_miner.corpus.columns import is_confidential
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.probabilities.counting import Variable, share, wilson_interval
from biomarker_miner.indirect.probabilities.language import Create, Name, Select, Show, parse
from biomarker_miner.indirect.probabilities.networks import Network, infer
from biomarker_miner.records import CATEGORIES, Array

_KINDS = {word: kind for kind in (*CATEGORIES, "drug") if kind != "other" for word in (kind, f"{kind}s")}
_LISTED = 20


def query(
    run: Run | Path | str, sql: str, *, documents: int = 5, subtypes: bool = True, notify: Notify = no_notices
) -> pd.DataFrame:
    """Answer a SELECT with a row per cell, and CREATE NETWORK or SHOW NETWORK with a row per table.

    A cell's `probability` is its `documents` out of `given_documents`, and NaN where there are none. `document_ids`
    holds the newest `documents` of them, or all for 0. With `subtypes`, a disease is also named by any of its subtypes.
    Pass the same `Run` again for quick answers.
    """
    statement = parse(sql)
    if documents < 0:
        raise InputError("The number of documents to cite cannot be negative. Pass 0 for all of them.")
    run = as_run(run)
    index = query_index(run, subtypes)
    if is_confidential(run.metadata):
        notify(CONFIDENTIAL_NOTICE)
    if isinstance(statement, Create):
        return describe_network(create_network(index, statement, notify))
    if isinstance(statement, Show):
        return describe_network(open_network(index, statement.name, notify))
    if statement.infer and statement.source == "documents":
        raise InputError("FROM documents counts any table exactly. Leave out COMPUTE INFERENCE, or name a network.")
    network = None if statement.source == "documents" else open_network(index, statement.source, notify)
    target, conditions = statement.table.target, statement.table.conditions
    kind = None if target.quoted else _KINDS.get(target.text.lower())
    variables = _variables(index, conditions if kind else [*conditions, target], notify)
    if unusable := int((~index.postings.usable).sum()):
        notify(f"Retracted papers and retraction notices, which are not counted: {unusable:,}.")
    if kind:
        return _marked(index, _likeliest(index, statement, kind, variables, network, documents, notify))
    if statement.infer:
        notify("The probability assumes no ties but the network's. `counted` and the documents are what papers show.")
    return _marked(index, _table(index, statement, variables, network, documents))


def query_documents(run: Run | Path | str, cells: pd.DataFrame) -> pd.DataFrame:
    """`id`, `year`, `source`, `internal` and `title` of the documents that these rows of an answer cite."""
    run = as_run(run)
    wanted = list(dict.fromkeys(itertools.chain.from_iterable(cells.get("document_ids", []))))
    rows = pd.Index(run.metadata["id"].to_pandas()).get_indexer_for(wanted)
    if (rows < 0).any():
        raise InputError("These cells cite documents that the run lacks. Pass the run that gave the answer.")
    return cite(run, rows)


def _marked(index: QueryIndex, table: pd.DataFrame) -> pd.DataFrame:
    return mark_internal(table, index.internal, "document_ids")


def _variables(index: QueryIndex, names: list[Name], notify: Notify) -> list[Variable]:
    typed: dict[Variable, str] = {}
    for name in names:
        variable = index.resolve(name.text)
        if variable in typed:
            raise InputError(f"{typed[variable]!r} and {name.text!r} are the same term. Leave one out.")
        typed[variable] = name.text
        meaning = " or ".join(index.run.terms["name"].iloc[list(variable)])
        if below := len(index.widened(variable)) - len(variable):
            meaning += f", with its subtypes ({below} in this run)"
        if meaning.casefold() != name.text.casefold():
            notify(f"{name.text}: counted as {meaning}.")
    return list(typed)


def _table(
    index: QueryIndex, statement: Select, variables: list[Variable], network: Network | None, cited: int
) -> pd.DataFrame:
    conditions = statement.table.conditions
    counts = index.joint(variables).reshape(-1, 2)
    states = list(itertools.product((False, True), repeat=len(variables)))
    table = _cells(
        [statement.table.target.text] * len(states),
        [state[-1] for state in states],
        [{name.text: value for name, value in zip(conditions, state[:-1], strict=True)} for state in states],
        counts.ravel(),
        counts.sum(axis=1).repeat(2),
    )
    if network is not None:
        nodes = _nodes(network, statement, variables)
        *given, target = nodes
        if statement.infer:
            table["counted"] = table["probability"]
            # A node's own table needs no inference, and its empty cells stay undefined.
            if set(given) != set(network.parents[target]):
                joint = infer(network, nodes, index.joint).reshape(-1, 2)
                inferred = share(joint, joint.sum(axis=1, keepdims=True)).ravel()
                table = table.assign(probability=inferred, low=np.nan, high=np.nan)
        elif unrelated := [network.names[node] for node in given if node not in network.related[target]]:
            raise InputError(
                f"The network {statement.source} does not relate {network.names[target]} to {', '.join(unrelated)}. "
                "Add COMPUTE INFERENCE, or select FROM documents."
            )
    table["document_ids"] = index.newest_by_cell(index.cells(variables), len(states), cited)
    shown = [not any(given[name.text] for name in conditions if name.negated) for given in table["given"]]
    return table[shown][::-1][: statement.limit or None].reset_index(drop=True)


def _nodes(network: Network, statement: Select, variables: list[Variable]) -> list[int]:
    nodes = []
    for name, variable in zip([*statement.table.conditions, statement.table.target], variables, strict=False):
        if variable not in network.variables:
            raise InputError(
                f"{name.text!r} is not in the network {statement.source}. "
                f"SHOW NETWORK {statement.source} lists its terms, and FROM documents takes any."
            )
        nodes.append(network.variables.index(variable))
    return nodes


def _likeliest(
    index: QueryIndex,
    statement: Select,
    kind: str,
    variables: list[Variable],
    network: Network | None,
    cited: int,
    notify: Notify,
) -> pd.DataFrame:
    """The terms of a category that most documents name, among those that meet all the conditions."""
    if statement.infer:
        raise InputError("COMPUTE INFERENCE needs one term as its target. Leave it out to list a category.")
    terms, postings, conditions = index.run.terms, index.postings, statement.table.conditions
    eligible = terms["is_drug"] & (terms["category"] == "chemical") if kind == "drug" else terms["category"] == kind
    rows = np.flatnonzero(eligible & ~terms["is_class"])
    meeting = postings.usable.copy()
    for name, variable in zip(conditions, variables, strict=True):
        meeting &= index.present(variable) != name.negated
        rows = rows[~np.isin(rows, index.widened(variable))]
    if network is not None:
        nodes = _nodes(network, statement, variables)
        related = [other for node in nodes for other in network.related[node]] if nodes else range(len(network.names))
        rows = np.intersect1d(rows, [row for node in related for row in network.variables[node]]).astype(int)
    counts, total = postings.within(rows, meeting), int(meeting.sum())
    limit = _LISTED if statement.limit is None else statement.limit
    best = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][: limit or None]
    rows, counts = rows[best], counts[best]
    if not len(rows):
        notify(f"{total:,} documents meet the conditions, and none of them names such a {kind}.")
    given = {name.text: not name.negated for name in conditions}
    found = terms.iloc[rows]
    table = _cells(
        found["name"].tolist(), [True] * len(rows), [dict(given) for _ in rows], counts, np.full(len(rows), total)
    )
    overall = share(np.diff(postings.named.indptr)[rows], np.asarray(postings.usable.sum()))
    return table.assign(
        lift=table["probability"] / overall,
        concept_id=found["concept_id"].to_numpy(),
        symbol=found["symbol"].to_numpy(),
        document_ids=index.newest((meeting & postings.present((row,)) for row in rows.tolist()), cited),
    )


def _cells(
    targets: list[str], values: list[bool], given: list[dict[str, bool]], part: Array, whole: Array
) -> pd.DataFrame:
    low, high = wilson_interval(part, whole)
    cells = {"target": targets, "value": np.array(values, bool), "given": given, "probability": share(part, whole)}
    return pd.DataFrame(cells | {"documents": part, "given_documents": whole, "low": low, "high": high})
