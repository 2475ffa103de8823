"""The changes that can be made to a lexicon, whatever asks for them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.mapped import read_table
from biomarker_miner.lexicon.tables import LexiconTables
from biomarker_miner.text.keys import name_keys

LANGUAGE_CODES = {
    spelling: spellings.split()[0]
    for spellings in (
        "en eng english",
        "de ger deu german deutsch",
        "fr fre fra french français",
        "it ita italian italiano",
        "es spa spanish español",
    )
    for spelling in spellings.split()
}
_BRANCHES = {
    "gene": "TAXON:genes",
    "protein": "TAXON:proteins",
    "chemical": "TAXON:chemicals",
    "disease": "TAXON:diseases",
    "phenotype": "TAXON:phenotypes",
    "measurement": "TAXON:measurements",
    "other": "TAXON:health-and-society",
}


class Name(NamedTuple):
    name: str
    concept: int
    language: str = "en"
    standing: str = "user"
    source: str = "user"
    blocked: str = ""


class Extension:
    """Changes to a base lexicon. Its concepts keep their rows, and new ones follow them."""

    def __init__(self, base: Lexicon) -> None:
        self.base = base
        self.sources = list(base.sources)
        self._size = len(base.concepts)
        self._concepts: dict[int, dict[str, Any]] = {}  # new and revised
        self._names: list[Name] = []
        self._revised_names: dict[int, dict[str, str]] = {}
        self._blocks: list[tuple[str, int | None, str]] = []
        self._merged: dict[int, int] = {}
        taxa = base.taxonomy.ids.tolist()
        self._branches = {category: taxa.index(branch) for category, branch in _BRANCHES.items()}

    def concept(self, row: int) -> dict[str, Any]:
        return self._concepts.get(row) or self.base.concept(row)

    def add_concept(self, concept_id: str, name: str, category: str) -> int:
        """A concept with no names yet."""
        row = self._size
        self._size += 1
        self._concepts[row] = {"concept_id": concept_id, "form": "", "name": name, "xrefs": [concept_id], "parents": []}
        self.revise(row, symbol=None, is_drug=False, is_class=False, general=False)
        self.classify(row, category)
        return row

    def revise(self, row: int, **columns: Any) -> None:
        self._concepts[row] = self.concept(row) | columns

    def classify(self, row: int, category: str, like: int | None = None) -> None:
        """File a concept beside another of its category, or else at the top of that category."""
        self.revise(row, category=category, taxon=self._branches[category], significance=4 - 2 * (category == "other"))
        if like is not None and (model := self.concept(like))["category"] == category:
            self.revise(row, taxon=model["taxon"], is_drug=model["is_drug"])

    def add_names(self, names: Iterable[Name]) -> None:
        self._names += names

    def set_parent(self, row: int, parent: int) -> bool:
        """Add an is-a link, unless it would close a circle."""
        seen, waiting = {parent}, [parent]
        while waiting:
            found = set(self.concept(waiting.pop())["parents"]) - seen
            seen |= found
            waiting += found
        if row not in seen:
            self.revise(row, parents=list(dict.fromkeys([*self.concept(row)["parents"], parent])))
        return row not in seen

    def set_symbol(self, gene: int, symbol: str) -> None:
        """Give a gene and its forms another approved symbol. The former one stays as an alias."""
        about, entries = self.concept(gene), self.base.index.entries
        for entry in self.base.entries_named(about["symbol"] or "").tolist():
            if entries["concept"][entry] == gene and self.base.names["standing"][entry].as_py() == "symbol":
                self._revised_names[entry] = {"standing": "alias"}
        for row in pc.indices_nonzero(pc.equal(self.base.concepts["concept_id"], about["concept_id"])).to_pylist():
            self.revise(row, symbol=symbol)

    def block(self, name: str, concept: int | None = None, reason: str = "your names file") -> None:
        """Stop a name from meaning one concept, or any. The entries take the standing `user`."""
        self._blocks.append((name, concept, reason))

    def merge(self, row: int, into: int) -> None:
        """Hand a concept's names, identifiers, parents and subtypes to another."""
        row, into = self._merged.get(row, row), self._merged.get(into, into)
        if row == into:
            return
        gone = self.concept(row)
        for parent in gone["parents"]:
            self.set_parent(into, parent)
        if not gone["form"]:  # a form's identifiers are its gene's
            self.revise(into, xrefs=list(dict.fromkeys(self.concept(into)["xrefs"] + gone["xrefs"])))
        self.revise(row, concept_id=f"MERGED:{gone['concept_id']}", xrefs=[], parents=[], symbol=None)
        self._merged = {old: into if new == row else new for old, new in self._merged.items()} | {row: into}

    def tables(self) -> LexiconTables:
        self._apply_blocks()
        kept = np.arange(self._size)
        kept[list(self._merged)] = list(self._merged.values())
        concepts = self._concept_table(kept)
        names = self._name_table()
        names["concept"] = kept[names["concept"]]
        names["significance"] = names["significance"].fillna(names["concept"].map(concepts["significance"])).astype(int)
        return LexiconTables(concepts, names, read_table(self.base.folder, "taxa").to_pandas(), self.sources)

    def _apply_blocks(self) -> None:
        keys = name_keys([name.name for name in self._names]) if self._blocks and self._names else np.zeros(0)
        for text, concept, reason in self._blocks:
            rows = self.base.entries_named(text)
            found = dict(zip(rows.tolist(), self.base.names.take(rows).to_pylist(), strict=True))
            meant = [r for r, n in found.items() if n["standing"] != "general" and concept in (None, n["concept"])]
            # Blocking FISH leaves fish alone.
            meant = [r for r in meant if not (text.isupper() and found[r]["name"].islower())] or meant
            self._revised_names |= {row: {"standing": "user", "blocked": reason} for row in meant}
            for place in np.flatnonzero(keys == name_keys([text])[0]):
                if concept == self._names[place].concept:
                    self._names[place] = self._names[place]._replace(blocked=reason)
            if not meant:  # so that it can come back neither as an unknown term nor as a short form
                owner = self.add_concept(f"USER:blocked-{self._size}", text, "other") if concept is None else concept
                self._names.append(Name(text, owner, blocked=reason))
        self._blocks = []

    def _concept_table(self, kept: np.ndarray) -> pd.DataFrame:
        base = self.base.concepts
        order = np.arange(self._size)
        order[list(self._concepts)] = len(base) + np.arange(len(self._concepts))
        table = pa.concat_tables([base, pa.Table.from_pylist(list(self._concepts.values()), base.schema)]).take(order)
        parents = table["parents"].combine_chunks()
        children, targets = pc.list_parent_indices(parents).to_numpy(), kept[parents.flatten().to_numpy()]
        proper = children != targets
        offsets = np.searchsorted(children[proper], np.arange(self._size + 1)).astype(np.int32)
        place = table.column_names.index("parents")
        table = table.set_column(place, "parents", pa.ListArray.from_arrays(offsets, targets[proper]))
        # Lists stay in Arrow: making Python objects of them would take longer than all the rest.
        return table.to_pandas(types_mapper=lambda kind: pd.ArrowDtype(kind) if pa.types.is_list(kind) else None)

    def _name_table(self) -> pd.DataFrame:
        base = self.base.names
        plain = [f.with_type(f.type.value_type) if pa.types.is_dictionary(f.type) else f for f in base.schema]
        names = base.cast(pa.schema(plain)).to_pandas()
        for column in ("standing", "blocked"):
            revised = {row: cells[column] for row, cells in self._revised_names.items() if column in cells}
            if revised:
                names.loc[list(revised), column] = list(revised.values())
        if not self._names:
            return names
        return pd.concat([names, pd.DataFrame(self._names).assign(word_type="noun")], ignore_index=True)
