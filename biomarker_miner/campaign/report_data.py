"""Each candidate's sentences, years and places on the map, looked up in a campaign's stages."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from biomarker_miner.campaign.study import Study
from biomarker_miner.evaluation.overlap import source_overlap
from biomarker_miner.export.report_data import Dossier
from biomarker_miner.ranking.counting import counted_stances
from biomarker_miner.ranking.tallies import agreement
from biomarker_miner.records import Array

_REACH = 700  # characters shown on each side of the term, since a table or a list can pass for one sentence
_LABELS = ("stance", "role", "direction", "specimen", "species", "place")


class StudyDossiers:
    """Works on plain arrays, since a report asks for thousands of candidates."""

    def __init__(self, study: Study) -> None:
        self._study = study
        documents = study.corpus.documents
        self._ids, self._public = documents["id"].combine_chunks(), documents["public"].to_numpy()
        self._sources, self._source_names = pd.factorize(documents["source"].to_pandas(), sort=True)
        self._source_names = self._source_names.to_numpy()
        self._years = documents["year"].fill_null(0).to_numpy()
        self._neurons = np.asarray(study.content.map.neurons)

    def of(self, key: Sequence[str], sentences: int) -> Dossier | None:
        """With up to `sentences` for and as many against, the plainest first and each from another document."""
        if tuple(key) not in self._candidates:
            return None
        term, disease, documents = self._candidates[tuple(key)]
        items, (starts, by_term) = self._items, self._by_term
        rows = by_term[starts[term] : starts[term + 1]]
        rows = rows[items["disease"][rows] == disease]
        rows = rows[np.argsort(-self._strength[rows], kind="stable")]
        cited = set(documents.tolist())
        first: dict[str, dict[int, int]] = {"supports": {}, "contradicts": {}, "mentions": {}}
        stances, codes = self._labels["stance"]
        for row, document, code in zip(
            rows.tolist(), items["document"][rows].tolist(), codes[rows].tolist(), strict=True
        ):
            if document in cited:
                first[stances[code]].setdefault(document, row)
        shown = [row for stance in ("supports", "contradicts") for row in list(first[stance].values())[:sentences]]
        shown += list(first["mentions"].values())[: max(0, min(sentences, 3) - len(shown))]

        neurons, years = _tally(self._neurons[documents], 0), _tally(self._years[documents], 1)
        supporting = dict(zip(*_tally(self._years[list(first["supports"])], 1), strict=True))
        years.append([supporting.get(year, 0) for year in years[0]])
        return Dossier([self._sentence(row) for row in shown], neurons, years)

    def overlap(self) -> pd.DataFrame:
        """Empty if there is only one source."""
        candidates = self._study.discovery.candidates
        if len(self._source_names) < 2:
            return pd.DataFrame()
        table = source_overlap(candidates[candidates["listed"]], self._source_names[self._sources])
        return table.sort_values("candidates", ascending=False, kind="stable")

    def _sentence(self, row: int) -> dict[str, Any]:
        items, (texts, codes) = self._items, self._texts
        document, text = int(items["document"][row]), texts[codes[row]].as_py()
        start, end = (int(items[name][row] - items["sentence_start"][row]) for name in ("start", "end"))
        before, after = text[:start], text[end:]
        before = before if len(before) <= _REACH else "…" + before[-_REACH:]
        after = after if len(after) <= _REACH else after[:_REACH] + "…"
        return {name: label for name, (labels, codes) in self._labels.items() if (label := labels[codes[row]])} | {
            "text": [before, text[start:end], after],
            "id": self._ids[document].as_py(),
            "year": int(self._years[document]),
            "source": self._source_names[self._sources[document]],
            "study": self._study.evidence.studies[document],
            "internal": not self._public[document],
        }

    @cached_property
    def _candidates(self) -> dict[tuple[str, ...], tuple[int, int, Array]]:
        study, table = self._study, self._study.discovery.candidates
        about = study.terms.iloc[table["term"]]
        numbers = {brief.summary.name: number for number, brief in enumerate(study.briefing.briefs)}
        keys = (about["concept_id"], about["form"], table["relationship"], table["object"])
        values = (table["term"], table["object"].map(numbers), table["document_rows"])
        by_row = (zip(*(column.tolist() for column in columns), strict=True) for columns in (keys, values))
        return dict(zip(*by_row, strict=True))

    @cached_property
    def _items(self) -> dict[str, Array]:
        items = self._study.evidence.items
        return {name: items[name].to_numpy() for name in ("disease", "document", "start", "end", "sentence_start")}

    @cached_property
    def _labels(self) -> dict[str, tuple[list[str], Array]]:
        """Each column's values, and the items' places among them. A missing one has -1, and so gets ""."""
        items = self._study.evidence.items
        items = items.assign(stance=counted_stances(items))
        columns = {name: items[name].astype("category").array for name in _LABELS}
        return {name: ([*column.categories.tolist(), ""], column.codes) for name, column in columns.items()}

    @cached_property
    def _texts(self) -> tuple[pa.Array, Array]:
        column = self._study.evidence.items["text"].astype("category").array
        return pa.array(column.categories.array), column.codes

    @cached_property
    def _by_term(self) -> tuple[Array, Array]:
        """The items' rows in the order of their terms, and where each term's begin."""
        terms = self._study.evidence.items["term"].to_numpy()
        cells = np.ones(len(terms), bool), (terms, np.arange(len(terms), dtype=np.int32))
        table = sparse.csr_array(cells, shape=(len(self._study.terms), len(terms)))
        return table.indptr, table.indices

    @cached_property
    def _strength(self) -> Array:
        """That by which the workbook's best sentence is chosen."""
        items, candidates = self._study.evidence.items, self._study.discovery.candidates
        strength = items["strength"].to_numpy(float, copy=True)
        for number, brief in enumerate(self._study.briefing.briefs):
            own = candidates[candidates["object"] == brief.summary.name].drop_duplicates("term").set_index("term")
            supports = ((items["disease"] == number) & (items["stance"] == "supports")).to_numpy()
            strength[supports] *= agreement(items.loc[supports, ["term", "direction"]], own["direction"])
        return strength


def _tally(values: Array, least: int) -> list[list[int]]:
    """The distinct values from `least` up, and how often each occurs."""
    counts = np.bincount(values[values >= least])
    found = counts.nonzero()[0]
    return [found.tolist(), counts[found].tolist()]
