"""Where predications come from: a run's sentences, or the user's table."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from biomarker_miner.campaign.indirect.common import kept_index, read_rows, resolve_term, with_subtypes
from biomarker_miner.campaign.runs import Run
from biomarker_miner.errors import InputError
from biomarker_miner.indirect.predications.extraction import extract_predications, term_categories
from biomarker_miner.indirect.predications.space import PredicationSpace, build_space
from biomarker_miner.indirect.predications.triples import read_triples
from biomarker_miner.lexicon.diseases import did_you_mean
from biomarker_miner.lexicon.extend.folders import file_digest, open_lexicon
from biomarker_miner.records import Array
from biomarker_miner.text.keys import name_keys


class RunPredications:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.space = kept_index(run, "predications", PredicationSpace, self._build)

    def _build(self) -> PredicationSpace:
        run = self.run
        found = extract_predications(run.corpus.documents["text"], run.index.mentions, run.terms, run.usable)
        if found.empty:
            raise InputError("No sentence of this run relates two concepts. Add documents, or give a table of triples.")
        rows, codes = np.unique(np.concatenate([found["subject"], found["object"]]), return_inverse=True)
        terms = run.terms.iloc[rows].reset_index(drop=True)
        concepts = terms[["concept_id", "form", "name"]].assign(category=term_categories(terms), term=rows)
        return build_space(concepts, found.assign(subject=codes[: len(found)], object=codes[len(found) :]))

    def find(self, name: str) -> tuple[Array, Array]:
        """The concepts that a name means, and those with their subtypes."""
        rows, terms = resolve_term(self.run, name), self.space.concepts["term"]
        if not len(named := np.flatnonzero(terms.isin(rows))):
            raise InputError(f"This run names {name!r}, but no sentence relates it to another concept. Add documents.")
        return named, np.flatnonzero(terms.isin(with_subtypes(self.run, rows)))

    def documents_with(self, family: Array, concepts: Array) -> Array:
        """For each concept, how many documents name it together with any of the family."""
        counts, terms = self.run.index.counts, self.space.concepts["term"].to_numpy()
        naming = np.flatnonzero((counts[:, terms[family]].sum(axis=1) > 0) & self.run.usable)
        return (counts[naming][:, terms[concepts]] > 0).sum(axis=0)

    def quote(self, statements: pd.DataFrame) -> list[dict[str, Any]]:
        rows = read_rows(self.run, statements["document"].to_numpy(), ["id", "public", "text"])
        return [
            {"id": row["id"], "internal": not row["public"], "sentence": row["text"][start:end].strip()}
            for row, (start, end) in zip(rows, statements[["start", "end"]].to_numpy().tolist(), strict=True)
        ]


class TablePredications:
    """A `run` keeps the index for as long as the table's content is the same, and lends its synonyms."""

    def __init__(self, path: Path | str, run: Run | None = None) -> None:
        self.path, self.run = Path(path), run
        if run is None:
            self.space = self._build()
        else:
            name = f"triples-{version('biomarker-miner')}-{file_digest(self.path)}"
            self.space = kept_index(run, name, PredicationSpace, self._build)

    def _build(self) -> PredicationSpace:
        return build_space(*read_triples(self.path))

    def find(self, name: str) -> tuple[Array, Array]:
        """The concepts with this name or identifier, or else with one of its synonyms."""
        concepts = self.space.concepts
        keys = name_keys(concepts["name"].tolist())
        identified = concepts["concept_id"].str.casefold() == name.strip().casefold()
        named = np.flatnonzero(identified | (keys == name_keys([name])[0]))
        if not len(named):
            lexicon = self.run.lexicon if self.run else open_lexicon(None, None)
            synonyms = [synonym for concept in lexicon.resolve(name) for synonym in lexicon.names_of(concept)]
            named = np.flatnonzero(np.isin(keys, name_keys([name, *synonyms])))
        if not len(named):
            from rapidfuzz import process, utils

            near = process.extract(name, concepts["name"].tolist(), processor=utils.default_process, limit=3)
            remedy = did_you_mean([found for found, _, _ in near])
            raise InputError(f"{self.path} has no concept called {name!r}. {remedy}".strip())
        return named, named

    def quote(self, statements: pd.DataFrame) -> list[dict[str, Any]]:
        rows = zip(statements["id"], statements["sentence"], strict=True)
        return [{"id": identifier, "internal": None, "sentence": sentence or None} for identifier, sentence in rows]


Predications = RunPredications | TablePredications


def open_predications(source: Predications | Run | Path | str, triples: Path | str | None = None) -> Predications:
    if isinstance(source, Path | str) and Path(source).is_dir():
        source = Run(source)
    if isinstance(source, Run):
        return RunPredications(source) if triples is None else TablePredications(triples, source)
    if triples is not None:
        raise InputError("With a table of triples, the source must be the run folder that is to keep its index.")
    return source if isinstance(source, Predications) else TablePredications(source)
