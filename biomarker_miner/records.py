"""The values that pass between stages."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from scipy import sparse

Array = NDArray[Any]

BIOMARKER = "BiomarkerFor"
PHENOTYPE = "PhenoTypeOf"
RELATIONSHIPS = (BIOMARKER, PHENOTYPE)
SPECIES = (None, "human", "mouse", "rat", "other animal", "yeast", "plant", "microbe")
CATEGORIES = ("gene", "protein", "chemical", "disease", "phenotype", "measurement", "other")


@dataclass(slots=True)
class Document:
    """A paper, a trial or one of the user's own texts."""

    id: str
    title: str
    abstract: str = ""
    year: int | None = None
    source: str = ""  # empty until the record, the user's label or the identifier settles it
    outcomes: list[str] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    mesh: list[str] = field(default_factory=list)
    publication_types: list[str] = field(default_factory=list)
    doi: str | None = None
    retracted: bool = False
    notice: bool = False  # announces a retraction, and reports no finding of its own
    retracts: list[str] = field(default_factory=list)  # PMIDs
    language: str | None = None  # ISO 639-1, of the text here rather than of the full paper
    sections: list[tuple[str, int, int]] = field(default_factory=list)  # label, start and end within the abstract
    registry: str | None = None  # the public database that issued `id`, such as "pubmed" or "trials"
    version: int = 1
    body: list[tuple[str, str]] = field(default_factory=list)  # passages of a long text, each after its place


@dataclass(frozen=True)
class Mentions:
    """Columns with a row per mention, ordered by document and offset."""

    document: Array
    sentence: Array
    start: Array
    end: Array
    term: Array
    rule: Array
    species: Array  # a place in SPECIES

    def __len__(self) -> int:
        return len(self.term)

    def __getitem__(self, rows: Array | slice) -> Mentions:
        return Mentions(**{name: column[rows] for name, column in self.columns().items()})

    def columns(self) -> dict[str, Array]:
        return {column.name: getattr(self, column.name) for column in fields(self)}


@dataclass(frozen=True)
class Taxonomy:
    """One tree of at most seven levels, as columns with a row per taxon. Parents come before their children."""

    ids: Array
    names: Array
    parent: Array  # -1 at level 1
    level: Array
    category: Array

    def __len__(self) -> int:
        return len(self.parent)

    def lineages(self) -> Array:
        """A row per taxon and a column per level: its ancestor there (itself at its own level), or -1 below it."""
        table = np.full((len(self), 7), -1, dtype=np.int32)
        for level in range(1, 8):
            taxa = np.flatnonzero(self.level == level)
            if level > 1:
                table[taxa] = table[self.parent[taxa]]
            table[taxa, level - 1] = taxa
        return table


@dataclass(frozen=True)
class Index:
    """What matching found in a corpus. All later stages work on this and read no text.

    `terms` has a row per concept or unknown term that occurs: `concept` (its row in the lexicon, -1 if unknown),
    `concept_id`, `form`, `name`, `symbol`, `category`, `taxon` (-1 if unknown), `significance`, `is_drug`,
    `is_class` and `known`. `counts` is documents by terms. General words are counted, but have no `mentions`.

    `contexts` has the surroundings of up to twelve mentions of each unknown `term`. `resemblances` has a row per
    unknown term: the taxa of the known names at its `ending` and `opening`, and what it is a `variant` of.
    """

    terms: pd.DataFrame
    counts: sparse.csr_array
    mentions: Mentions
    contexts: pa.Table | None = None
    resemblances: pd.DataFrame | None = None
