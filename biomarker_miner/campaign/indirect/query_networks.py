"""A run's named networks: made from a file of relations, from tables or from its candidates, and kept in its folder."""

import itertools
import json
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.callbacks import Notify
from biomarker_miner.campaign.indirect.query_index import QueryIndex
from biomarker_miner.campaign.runs import Run
from biomarker_miner.campaign.tables import best_candidates
from biomarker_miner.campaign.term_names import terms_named
from biomarker_miner.corpus.inputs import in_home
from biomarker_miner.corpus.tables import read_table, spelling_key
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.probabilities.counting import Variable
from biomarker_miner.indirect.probabilities.language import Create
from biomarker_miner.indirect.probabilities.networks import Network, guided_network
from biomarker_miner.records import Array
from biomarker_miner.storage import load_stage
from biomarker_miner.storage.revising import revise_run
from biomarker_miner.storage.stages import save_stage

_ENDS = {
    "subject": ("Entity1_name", "entity1", "term", "from", "head", "source"),
    "object": ("Entity2_name", "entity2", "disease", "to", "tail", "target"),
}
_DEFINITIONS = "networks"
_VERDICT = {"association": ("relationship", "relation", "predicate")}
_DENIALS = {"notassociated", "notrelated", "unrelated", "no", "false"}


def create_network(index: QueryIndex, statement: Create, notify: Notify) -> Network:
    """It replaces a network of the same name."""
    if statement.name in ("documents", "candidates"):
        raise InputError(f"Every run has `{statement.name}` already. Give the network another name.")
    if any(condition.negated for table in statement.tables for condition in table.conditions):
        raise InputError("A network's tables cover presence and absence alike. Leave out NOT.")
    tables = [[name.text for name in (table.target, *table.conditions)] for table in statement.tables]
    path = in_home(statement.file) if statement.file else None
    relations = [row.cells for row in read_table(path, _ENDS, _VERDICT)] if path else []
    network = _from_relations(index, relations, str(path), notify) if path else _from_tables(index, tables)
    _keep(index.run, statement.name, network)
    # By names, and outside the manifest like any file of the user's, so that it moves to a run that replaces this one.
    definition = index.run.folder / _DEFINITIONS / f"{statement.name}.json"
    definition.parent.mkdir(exist_ok=True)
    definition.write_text(json.dumps({"tables": tables, "relations": relations}), encoding="utf-8")
    return network


def open_network(index: QueryIndex, name: str, notify: Notify) -> Network:
    if name == "candidates":
        index.candidates = index.candidates or _from_candidates(index)
        return index.candidates
    shelf = _shelf(index.run)
    if (shelf / name).is_dir():
        return load_stage(shelf / name, Network)
    definitions = {path.stem: path for path in (index.run.folder / _DEFINITIONS).glob("*.json")}
    if name in definitions:
        return _keep(index.run, name, _from_definition(index, definitions[name], notify))
    names = ", ".join(["candidates", *sorted(definitions)])
    raise InputError(
        f"This run has no network called {name!r}. Select FROM documents or a network that it has ({names}), "
        "or make one with CREATE NETWORK name FROM 'relations.tsv'."
    )


def describe_network(network: Network) -> pd.DataFrame:
    """A row per table."""
    given = [[network.names[parent] for parent in parents] for parents in network.parents]
    return pd.DataFrame({"target": network.names, "conditions": given})


def _shelf(run: Run) -> Path:
    return run.stages / "indirect" / "networks"


def _keep(run: Run, name: str, network: Network) -> Network:
    with revise_run(run.folder) as revision:
        save_stage(revision.folder / _shelf(run).relative_to(run.folder) / name, network)
    return network


def _from_definition(index: QueryIndex, path: Path, notify: Notify) -> Network:
    try:
        definition = json.loads(path.read_text(encoding="utf-8"))
        tables, relations = definition["tables"], definition["relations"]
        return _from_tables(index, tables) if tables else _from_relations(index, relations, str(path), notify)
    except (InputError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"The network in {path} does not fit this run, so create it again. {error}") from error


def _from_tables(index: QueryIndex, tables: list[list[str]]) -> Network:
    names: dict[Variable, str] = {}
    parents: dict[Variable, list[Variable]] = {}
    for table in tables:
        if (target := index.resolve(table[0])) in parents:
            raise InputError(f"{table[0]!r} is the target of two tables. Join their conditions in one.")
        parents[target] = [index.resolve(condition) for condition in table[1:]]
        names |= {index.resolve(name): name for name in table}
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        circle = " → ".join(names[variable] for variable in error.args[1])
        raise InputError(f"The tables go round in a circle ({circle}). Leave out one condition.") from error
    relations = [(parent, target) for target, given in parents.items() for parent in given]
    return guided_network({variable: names[variable] for variable in order}, relations, lambda *_: 0)


def _from_relations(index: QueryIndex, rows: list[dict[str, str]], path: str, notify: Notify) -> Network:
    affirmed = [(row["subject"], row["object"]) for row in rows if not _denies(row.get("association", ""))]
    named = terms_named(index.run, (name for pair in affirmed for name in pair if name))
    meant = {name: tuple(terms) for name, terms in named.items()}
    pairs = [pair for pair in affirmed if all(meant.get(name) for name in pair)]
    if not pairs:
        raise InputError(f"No relation in {path} joins two terms of this run. Check the names with `lexicon lookup`.")
    if lacking := [name for name, variable in meant.items() if not variable]:
        notify(f"This run lacks {len(lacking):,} of the names, such as {', '.join(map(repr, lacking[:5]))}.")
    notify(
        f"Used {len(pairs):,} of {len(rows):,} rows: {len(rows) - len(affirmed):,} deny a relation, "
        f"and {len(affirmed) - len(pairs):,} lack a term of this run."
    )
    names = {meant[name]: name for pair in reversed(pairs) for name in pair}
    # Diseases condition genes, and both condition drugs. Within a kind, the commoner term conditions the rarer.
    terms, frequency = index.run.terms, np.diff(index.postings.named.indptr)
    kind = np.select([terms["category"] == "disease", terms["is_drug"]], [0, 2], 1)
    order = sorted(names, key=lambda variable: (kind[variable[0]], -frequency[variable[0]], variable))
    return _guided(index, {variable: names[variable] for variable in order}, [(meant[a], meant[b]) for a, b in pairs])


def _denies(association: str) -> bool:
    return spelling_key(association) in _DENIALS or association.upper().startswith("NEG_")


def _from_candidates(index: QueryIndex) -> Network:
    """Each listed candidate depends on its diseases, and each disease on those before it."""
    run = index.run
    named = terms_named(run, (disease["name"] for disease in run.settings["diseases"]))
    diseases = {
        disease["name"]: tuple(named[disease["name"]] or brief.members.tolist())
        for disease, brief in zip(run.settings["diseases"], run.briefing.briefs, strict=True)
    }
    names = {variable: name for name, variable in diseases.items() if variable}
    relations = list(itertools.combinations(names, 2))
    listed = best_candidates(run.discovery.candidates, run.settings["top"])
    for term, name, disease in zip(
        listed["term"], run.terms["name"].iloc[listed["term"]], listed["object"], strict=True
    ):
        names.setdefault((term,), name)
        relations.append((diseases[disease], (term,)))
    return _guided(index, names, relations)


def _guided(index: QueryIndex, names: dict[Variable, str], relations: list[tuple[Variable, Variable]]) -> Network:
    @cache
    def documents(variable: Variable) -> Array:
        return np.flatnonzero(index.present(variable))

    return guided_network(names, relations, lambda a, b: int(np.isin(documents(a), documents(b)).sum()))
