"""What a campaign hands over to be written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from biomarker_miner.corpus import Counts
    from biomarker_miner.export.report_data import Dossiers


@dataclass(frozen=True)
class DiseaseSummary:
    """What a disease resolved to, and what its reference models were built from."""

    name: str  # as typed, and as in the candidates' `object`
    concept_id: str
    preferred_name: str
    synonyms: Sequence[str] = ()
    subtypes: Sequence[str] = ()  # those that occur in the corpus
    excluded_subtypes: Sequence[str] = ()
    documents: int = 0
    reference_terms: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by relationship
    reference_note: str = ""  # where the reference set came from


@dataclass(frozen=True)
class MapSummary:
    """The information map.

    `neurons` has a row for every neuron of the rectangular grid: `row` and `column` (from 0), `documents`, `topic`
    (a position in `topics`, or -1 for none) and `label` (its top terms as one string).
    """

    neurons: pd.DataFrame
    topics: Sequence[str]  # labels, such as "insulin, glucose, beta cell"
    quantization_error: float
    topographic_error: float


@dataclass(frozen=True)
class Results:
    """All that the output files show. The CSV files take whatever columns the tables have.

    `candidates` is best first within each disease and relationship: `rank`, `term`, `concept_id`, `form`, `symbol`,
    `category`, `hypernym`, `relationship`, `object`, `confidence` and `infocodex_confidence` (0 to 100), `status`,
    `documents`, `sentences`, `document_ids` (a list of all of them, most relevant first) and `verdict`.

    `unknown_terms` is most important first: `term`, `documents`, `occurrences`, `category`, `hypernym`, `descriptor`.

    `rejections` has `file`, `record` and `reason`.

    `links` maps a document's id to `PUBMED` or `TRIALS`. A document that it lacks is never linked, whatever its id
    looks like, so leave out an id that an internal document also has.
    """

    candidates: pd.DataFrame
    needles: pd.DataFrame  # the same columns, with `overall_rank` and `needle_score`
    bands: Sequence[Mapping[str, float]]  # `from` and `to` confidence, and the share of `curated` genes
    unknown_terms: pd.DataFrame
    rejections: pd.DataFrame
    diseases: Sequence[DiseaseSummary]
    counts: Counts
    sources: Mapping[str, int]  # the documents that were kept of each
    map: MapSummary
    settings: Mapping[str, Any]  # may be nested
    notices: Sequence[str]
    links: Mapping[str, str]
    novelty_note: str  # a sentence on what novelty was checked against
    source_views: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # candidates of one kind of source, by title
    downloads: Sequence[Mapping[str, Any]] = ()  # each query, with its dates and counts
    confidential: bool = False  # then the tables mark their rows in a column `confidential`
    quoted_evidence: pd.DataFrame | None = None  # the workbook's sentences, in the order of the candidates
    unquoted_findings: int = 0  # how many more there are, at one for each document and stance
    dossiers: Dossiers | None = None  # what the report shows of a chosen candidate
    forecast: pd.DataFrame | None = None  # once published: `FORECAST_COLUMNS`, and each step's `from` and `to`

    def candidates_for(self, disease: DiseaseSummary) -> pd.DataFrame:
        return self.candidates[self.candidates["object"] == disease.name]
