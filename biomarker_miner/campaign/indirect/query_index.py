"""What `query` keeps at hand for an open run: the documents of each term, and the terms behind each name."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary, proxy

import numpy as np

from biomarker_miner.campaign.indirect.common import Subtypes, internal_ids, kept_index, resolve_term
from biomarker_miner.campaign.runs import Run
from biomarker_miner.indirect.probabilities.counting import Postings, Variable
from biomarker_miner.indirect.probabilities.networks import Network
from biomarker_miner.records import Array


class QueryIndex:
    def __init__(self, run: Run, subtypes: bool) -> None:
        self.run = run
        self.postings = kept_index(run, "probabilities", Postings, lambda: Postings.of(run.index.counts, run.usable))
        self.candidates: Network | None = None
        self._subtypes = Subtypes(run) if subtypes else None
        self._named: dict[str, Variable] = {}
        self._widened: dict[Variable, Variable] = {}
        self.internal = internal_ids(run)
        self._ids = run.metadata["id"].to_numpy()
        self._newest_first = np.argsort(-run.metadata["year"].fill_null(0).to_numpy(), kind="stable")

    def resolve(self, name: str) -> Variable:
        if name not in self._named:
            self._named[name] = tuple(resolve_term(self.run, name).tolist())
        return self._named[name]

    def widened(self, variable: Variable) -> Variable:
        """With the subtypes of a disease, where those count."""
        if self._subtypes is None:
            return variable
        if variable not in self._widened:
            self._widened[variable] = tuple(self._subtypes.added_to(np.array(variable, int)).tolist())
        return self._widened[variable]

    def present(self, variable: Variable) -> Array:
        return self.postings.present(self.widened(variable))

    def joint(self, variables: Iterable[Variable]) -> Array:
        return self.postings.joint([self.widened(variable) for variable in variables])

    def cells(self, variables: Iterable[Variable]) -> Array:
        return self.postings.cells([self.widened(variable) for variable in variables])

    def newest(self, masks: Iterable[Array], most: int) -> list[list[str]]:
        """The identifiers of the newest documents of each mask; all of them if `most` is 0."""
        order = self._newest_first
        return [self._ids[order[mask[order]][: most or None]].tolist() for mask in masks]

    def newest_by_cell(self, cells: Array, size: int, most: int) -> list[list[str]]:
        order = self._newest_first
        ordered = cells[order]
        return [self._ids[order[np.flatnonzero(ordered == cell)[: most or None]]].tolist() for cell in range(size)]


_OPEN: WeakKeyDictionary[Run, dict[bool, QueryIndex]] = WeakKeyDictionary()


def query_index(run: Run, subtypes: bool) -> QueryIndex:
    """It lives as long as the run's object does."""
    indexes = _OPEN.setdefault(run, {})
    if subtypes not in indexes:
        indexes[subtypes] = QueryIndex(proxy(run), subtypes)
    return indexes[subtypes]
