"""Links to cited documents. Only a document that is known to be public is ever linked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from biomarker_miner.corpus.sources import PUBMED, TRIALS

_RECORD_PAGES = {
    PUBMED: (re.compile(r"[0-9]{1,10}"), "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    TRIALS: (re.compile(r"NCT[0-9]{8}"), "https://clinicaltrials.gov/study/{}"),
}
_CONCEPT_PAGES = {
    re.compile(r"(HGNC:[0-9]+)"): "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/{}",
    re.compile(r"MESH:([CD][0-9]+)"): "https://meshb.nlm.nih.gov/record/ui?ui={}",
    re.compile(r"((?:HP|MONDO|DOID|CHEBI|GO|EFO):[0-9]+)"): "https://bioregistry.io/{}",
}
IDS_SHOWN = 3
PMIDS_LINKED = 20


@dataclass(frozen=True)
class Link:
    text: str
    url: str | None = None


def concept_link(concept_id: str) -> Link:
    """An unknown term, or a concept of the user's own, has no page."""
    pages = (page.format(found[1]) for shape, page in _CONCEPT_PAGES.items() if (found := shape.fullmatch(concept_id)))
    return Link(concept_id, next(pages, None))


class Citations:
    """Tells where each document can be read."""

    def __init__(self, links: Mapping[str, str]) -> None:
        self._pmids = {id_ for id_, kind in links.items() if kind == PUBMED and _has_page(id_, kind)}
        self._trials = {id_ for id_, kind in links.items() if kind == TRIALS and _has_page(id_, kind)}

    def link(self, id_: str) -> Link:
        kind = PUBMED if id_ in self._pmids else TRIALS if id_ in self._trials else None
        return Link(id_, _RECORD_PAGES[kind][1].format(id_) if kind else None)

    def best(self, ids: Iterable[str]) -> Link | None:
        return next(map(self.link, ids), None)

    def best_trial(self, ids: Sequence[str]) -> Link | None:
        return self.best(filter(self._trials.__contains__, ids))

    def pmids(self, ids: Sequence[str]) -> Link | None:
        """The first PMIDs, as one link to a PubMed page that lists them."""
        pmids = list(filter(self._pmids.__contains__, ids))
        if len(pmids) < 2:
            return self.best(pmids)
        return Link(_first_of(pmids), "https://pubmed.ncbi.nlm.nih.gov/?term=" + ",".join(pmids[:PMIDS_LINKED]))

    def others(self, ids: Sequence[str]) -> str:
        """The first documents that are not PubMed records."""
        return _first_of(list(filterfalse(self._pmids.__contains__, ids)))


def _first_of(items: Sequence[str]) -> str:
    shown = ", ".join(items[:IDS_SHOWN])
    return f"{shown} and {len(items) - IDS_SHOWN:,} more" if len(items) > IDS_SHOWN else shown


def _has_page(id_: str, kind: str) -> bool:
    return _RECORD_PAGES[kind][0].fullmatch(id_) is not None
