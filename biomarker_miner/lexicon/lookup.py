"""The opened lexicon: from names and identifiers to concepts, and from a concept to its names and subtypes."""

from __future__ import annotations

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.errors import BiomarkerMinerError
from biomarker_miner.lexicon.mapped import read_array, read_index, read_table
from biomarker_miner.lexicon.tables import BUILT, STANDINGS
from biomarker_miner.records import CATEGORIES, Array, Taxonomy

_SHIPPED = BUILT / "lexicon"


class Lexicon:
    """A compiled lexicon. A concept is known by its row in `concepts`, and a name by its row in `names`."""

    def __init__(self, folder: Path = _SHIPPED) -> None:
        if not (folder / "lexicon.json").is_file():
            raise BiomarkerMinerError(f"{folder} holds no compiled lexicon. Install the package again to build it.")
        self.folder = folder
        try:
            self.index = read_index(folder)
            self._alphabetical = read_array(folder, "alphabetical")  # the rows of `names`
            self.concepts = read_table(folder, "concepts")
            self.names = read_table(folder, "names")
            self._taxa = read_table(folder, "taxa")
        except FileNotFoundError as error:
            raise BiomarkerMinerError(
                f"The lexicon in {folder} is incomplete, or from another version. Build it again."
            ) from error
        self._genes: dict[str, int] = {}
        about = json.loads((folder / "lexicon.json").read_text(encoding="utf-8"))
        self.version: str = about["version"]
        self.sources: list[dict[str, str]] = about["sources"]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker maps the same files instead of receiving a copy. On a cluster it has its own shipped lexicon."""
        return _reopened, (None if self.folder == _SHIPPED else str(self.folder), self.version)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        columns = ("taxon_id", "name", "parent", "level", "category")
        return Taxonomy(*(self._taxa[name].to_numpy() for name in columns))

    @cached_property
    def categories(self) -> Array:
        """Each concept's place in CATEGORIES."""
        return pc.index_in(self.concepts["category"], pa.array(CATEGORIES)).to_numpy()

    def column(self, name: str) -> Array:
        return self.concepts[name].to_numpy()

    def concept(self, row: int) -> dict[str, Any]:
        return self.concepts.slice(row, 1).to_pylist()[0]

    def entries_named(self, name: str) -> Array:
        """The rows of all names that read the same as this one, the likeliest meaning first."""
        phrase = self._spelling(name)
        entries = self.index.entries
        keys: Any = entries["key"]  # np.searchsorted would first copy this column out of the mapped file
        rows = np.arange(bisect_left(keys, phrase["key"]), bisect_right(keys, phrase["key"]))
        found = entries[rows]
        kept = ~found["is_symbol"] | (found["letters"] == phrase["letters"])
        recased = found["is_symbol"] & (found["cased"] != phrase["cased"])
        order = np.lexsort((recased, found["standing"], found["language"] > 0, found["is_blocked"]))
        return rows[order][kept[order]]

    def resolve(self, term: str, categories: Sequence[str] = CATEGORIES) -> list[int]:
        """The concepts that a user can mean by a name or an identifier: none, one, or several that tie."""
        entries = self.index.entries[self.entries_named(term)]
        entries = entries[np.isin(entries["category"], [CATEGORIES.index(category) for category in categories])]
        if not len(entries):
            rows = self.identified([term]).values() if ":" in term else ()
            return [row for row in rows if self.concept(row)["category"] in categories]
        own = entries["concept"][(entries["standing"] == STANDINGS.index("user")) & ~entries["is_blocked"]]
        if len(own):
            return list(dict.fromkeys(own.tolist()))
        # Someone who types an approved symbol as HGNC spells it means that gene.
        approved = [row for row in entries["concept"].tolist() if self.concept(row)["symbol"] == term.strip()]
        whole_gene = [row for row in approved if not self.concept(row)["form"]]
        best = (entries["standing"] == entries["standing"][0]) & (entries["is_blocked"] == entries["is_blocked"][0])
        best &= (entries["language"] > 0) == (entries["language"][0] > 0)
        return whole_gene[:1] or list(dict.fromkeys(entries["concept"][best].tolist()))

    def gene(self, symbol: str) -> int:
        if symbol not in self._genes:
            self._genes[symbol] = self.resolve(symbol, ("gene",))[0]
        return self._genes[symbol]

    def rows_of(self, concept_ids: Iterable[str], forms: Iterable[str]) -> Array:
        """The row of each concept and form, or -1."""
        identifiers = self.concepts["concept_id"]
        wanted = list(zip(concept_ids, forms, strict=True))
        rows = pc.indices_nonzero(pc.is_in(identifiers, pa.array([pair[0] for pair in wanted], identifiers.type)))
        pairs = zip(identifiers.take(rows).to_pylist(), self.concepts["form"].take(rows).to_pylist(), strict=True)
        found = dict(zip(pairs, rows.to_pylist(), strict=True))
        if merged := [pair[0] for pair in wanted if pair not in found and ":" in str(pair[0]) and not pair[1]]:
            found |= {(identifier, ""): row for identifier, row in self.identified(merged).items()}
        return np.array([found.get(pair, -1) for pair in wanted], dtype=np.int64)

    def identified(self, identifiers: Iterable[str]) -> dict[str, int]:
        """The concept behind each of these CURIEs that the lexicon has. A gene's CURIE means the gene, not a form."""
        wanted = {identifier.strip().upper(): identifier for identifier in identifiers}
        xrefs = self.concepts["xrefs"].combine_chunks()
        curies = pc.ascii_upper(xrefs.flatten())
        hits = pc.is_in(curies, pa.array(list(wanted), curies.type))
        rows = pc.list_parent_indices(xrefs).filter(hits)
        forms = self.concepts["form"].take(rows).to_pylist()
        found = sorted(zip(forms, rows.to_pylist(), curies.filter(hits).to_pylist(), strict=True), reverse=True)
        return {wanted[curie]: row for _, row, curie in found}

    def entries_of(self, concept: int) -> Array:
        """The rows of a concept's English names, best first, without blocked ones and mere respellings."""
        entries = self.index.entries
        rows = np.flatnonzero(entries["concept"] == concept)
        rows = rows[~entries["is_blocked"][rows] & (entries["language"][rows] == 0)]
        rows = rows[np.argsort(entries["standing"][rows], kind="stable")]
        _, distinct = np.unique(entries["key"][rows], return_index=True)
        return rows[np.sort(distinct)]

    def names_of(self, concept: int) -> list[str]:
        return self.names["name"].take(self.entries_of(concept)).to_pylist()

    def with_subtypes(self, concepts: Iterable[int]) -> Array:
        """These concepts and all that descend from them."""
        children, parents = self._is_a
        return self._reach(concepts, parents, children)

    def with_supertypes(self, concepts: Iterable[int]) -> Array:
        children, parents = self._is_a
        return self._reach(concepts, children, parents)

    def suggest(self, term: str, categories: Sequence[str] = CATEGORIES, limit: int = 3) -> list[str]:
        """Names that are spelt nearly like this term, each of another concept."""
        from rapidfuzz import fuzz, process, utils

        entries = self.index.entries
        similar_length = np.abs(self._name_lengths - len(term)) <= 2 + len(term) // 3
        wanted = np.isin(entries["category"], [CATEGORIES.index(category) for category in categories])
        rows = np.flatnonzero(wanted & similar_length & ~entries["is_blocked"] & (entries["language"] == 0))
        rows = rows[np.argsort(entries["standing"][rows], kind="stable")]
        names = self.names["name"].take(rows).to_pylist()
        near = process.extract(term, names, scorer=fuzz.ratio, processor=utils.default_process, limit=20 * limit)
        by_concept: dict[int, str] = {}
        for name, score, place in near:
            if score >= max(70, near[0][1] - 10):
                by_concept.setdefault(entries["concept"][rows[place]], name)
        return list(dict.fromkeys(by_concept.values()))[:limit]

    def _spelling(self, name: str) -> Any:
        """A name's `key`, `letters` and `cased`. Those of a listed name are stored, and need no compiled code."""
        names, rows = self.names["name"], self._alphabetical
        place = bisect_left(rows, name, key=lambda row: names[row].as_py())
        if place < len(rows) and names[rows[place]].as_py() == name:
            return self.index.entries[rows[place]]
        from biomarker_miner.text.keys import describe_names

        return describe_names([name])[0]

    def _reach(self, concepts: Iterable[int], sources: Array, targets: Array) -> Array:
        reached = np.zeros(len(self.concepts), bool)
        reached[list(concepts)] = True
        while len(new := targets[reached[sources] & ~reached[targets]]):
            reached[new] = True
        return np.flatnonzero(reached)

    @cached_property
    def _name_lengths(self) -> Array:
        return pc.utf8_length(self.names["name"]).to_numpy()

    @cached_property
    def _is_a(self) -> tuple[Array, Array]:
        parents = self.concepts["parents"].combine_chunks()
        return pc.list_parent_indices(parents).to_numpy(), parents.flatten().to_numpy()


@lru_cache(maxsize=1)
def _reopened(place: str | None, version: str) -> Lexicon:
    folder = Path(place or _SHIPPED)
    if (folder / "lexicon.json").is_file() and (lexicon := Lexicon(folder)).version == version:
        return lexicon
    raise BiomarkerMinerError(
        f"A worker does not find this campaign's lexicon in {folder}. If it changed while it was in use, run the "
        "command again. A cluster's workers need the same installation, and must share the folder of your own names."
    )
