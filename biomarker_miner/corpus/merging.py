"""From all records read to distinct documents: deletions, duplicates, retractions and identifiers that clash."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.corpus import combining, sameness
from biomarker_miner.corpus.sameness import Row
from biomarker_miner.corpus.sources import PUBLIC_SOURCES, PUBMED
from biomarker_miner.records import Array


def deleted_rows(table: pa.Table, deletions: Mapping[tuple[str, int, bool], tuple[int, str]]) -> dict[int, str]:
    """The rows that a later deletion withdraws, each with the file that did so.

    `deletions` maps a PMID, its version and whether it is public to the number of rows before, and the file.
    """
    pmids = pa.array([pmid for pmid, _, _ in deletions], pa.string())
    named = np.flatnonzero(pc.is_in(table["id"], pmids).to_numpy())
    deleted = {}
    for number, row in _rows(table.select(["id", "version", "public", "registry"]), named).items():
        rows_before, file = deletions.get((row["id"], row["version"] or 1, row["public"]), (0, ""))
        if row["registry"] == PUBMED and number < rows_before:
            deleted[number] = file
    return deleted


def merge_duplicates(table: pa.Table, kept: Array) -> tuple[pa.Table, Array]:
    """Choose one row for each document among those that `kept` marks, and give it what its copies knew."""
    kept = kept.copy()
    table = _merge(table, kept, table["id"], lambda row: row["registry"] or row["text"], sameness.same_by_id)
    table = _merge(table, kept, table["doi"], sameness.title_key, sameness.same_by_doi)
    # Records of PubMed and of trials all have identifiers, which have already told them apart.
    if not pc.all(pc.is_in(table["registry"], pa.array(PUBLIC_SOURCES))).as_py():
        table = _merge(table, kept, _openings(table["text"]), sameness.title_and_ending, sameness.same_by_content)
    # Last, so that the public documents have merged just as they would alone.
    if not pc.all(table["public"]).as_py():
        same, learn = sameness.supplies_private_abstract, combining.from_private_abstract
        table = _merge(table, kept, table["doi"], sameness.title_key, same, learn)
    return table, kept


def _merge(
    table: pa.Table,
    kept: Array,
    keys: pa.ChunkedArray,
    likeness: Callable[[Row], str],
    same: Callable[[Row, Row], bool],
    learn: Callable[[Row, Row], Row] = combining.from_copy,
) -> pa.Table:
    """Merge rows with one key, and clear `kept` for the copies. `likeness` spares comparing all with all."""
    groups: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    repeated = _repeated(keys, kept)
    rows = _rows(table, repeated)
    for (number, row), key in zip(rows.items(), keys.take(repeated).to_pylist(), strict=True):
        groups[key, likeness(row)].append(number)
    changes: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    for group in groups.values():
        winners: list[int] = []
        for number in sorted(group, key=lambda n: (*_preference(rows[n]), n), reverse=True):
            winner = next((w for w in winners if same(rows[w], rows[number])), None)
            if winner is None:
                winners.append(number)
                continue
            kept[number] = False
            for column, value in learn(rows[winner], rows[number]).items():
                rows[winner][column] = changes[column][winner] = value
    for column, values in changes.items():
        table = _replaced(table, column, values)
    return table


def _openings(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    letters = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_slice_codeunits(texts, 0, 80)), r"[^\pL\pN]+", "")
    for letter, name in sameness.SPELT_OUT.items():
        letters = pc.replace_substring(letters, chr(letter), name)
    return pc.utf8_slice_codeunits(letters, 0, 30)


def without_private_abstracts(table: pa.Table) -> pa.Table:
    """Each public title that took a private copy's abstract, as it was before."""
    rows = _rows(table, np.flatnonzero(table["title_source"].is_valid().to_numpy()))
    restored = {number: combining.public_title(row) for number, row in rows.items()}
    for column in next(iter(restored.values()), {}):
        table = _replaced(table, column, {number: values[column] for number, values in restored.items()})
    return table


def with_retractions(table: pa.Table) -> pa.Table:
    """Flag papers that a notice in the corpus retracts: their own records may be older than the notice."""
    retracted = pc.list_flatten(table["retracts"]).combine_chunks()
    named = pc.and_(pc.is_in(table["id"], retracted), pc.equal(table["registry"].fill_null(""), PUBMED))
    return _with_column(table, "retracted", pc.or_(table["retracted"], named))


def with_distinct_ids(table: pa.Table) -> pa.Table:
    """Of different documents with one id, a public one or else the first keeps it. The others get `id~2`, `id~3`."""
    repeated = _repeated(table["id"], np.ones(len(table), dtype=bool))
    rows = _rows(table.select(["id", "public", "title_source", "registry"]), repeated)
    taken = set(table["id"].to_pylist()) if rows else set()
    last_suffix: dict[str, int] = {}
    renamed = {}
    for number in sorted(
        rows, key=lambda n: (not (rows[n]["public"] or rows[n]["title_source"]), not rows[n]["registry"], n)
    ):
        shared = rows[number]["id"]
        suffix = last_suffix.get(shared, 0) + 1
        while suffix > 1 and f"{shared}~{suffix}" in taken:
            suffix += 1
        last_suffix[shared] = suffix
        if suffix > 1:
            renamed[number] = f"{shared}~{suffix}"
    table = _replaced(table, "registry", dict.fromkeys(renamed))
    return _replaced(table, "id", renamed)


def _preference(row: Row) -> tuple[bool, bool, bool, int, bool]:
    """Among copies that tie on this, the one read last is the revision."""
    registry = row["registry"]
    return row["public"], registry == PUBMED, bool(registry), row["version"], row["abstract_end"] > row["title_end"]


def _repeated(column: pa.ChunkedArray, among: Array) -> Array:
    """The numbers of the rows whose value another row has too."""
    codes = column.combine_chunks().dictionary_encode().indices.fill_null(-1).to_numpy()
    rows = np.flatnonzero(among & (codes >= 0))
    return rows[np.bincount(codes[rows])[codes[rows]] > 1]


def _rows(table: pa.Table, numbers: Iterable[int]) -> dict[int, Row]:
    chosen = np.zeros(len(table), dtype=bool)
    chosen[np.fromiter(numbers, dtype=np.int64)] = True
    return dict(zip(np.flatnonzero(chosen).tolist(), table.filter(chosen).to_pylist(), strict=True))


def _replaced(table: pa.Table, name: str, values: Mapping[int, Any]) -> pa.Table:
    if not values:
        return table
    chunks, rows, first = table[name].chunks, np.array(sorted(values)), 0
    for number, chunk in enumerate(chunks):  # one by one, or the whole column would be copied twice
        within = rows[slice(*rows.searchsorted([first, first + len(chunk)]))]
        if len(within):
            order = np.arange(len(chunk))
            order[within - first] = len(chunk) + np.arange(len(within))
            new = pa.array([values[row] for row in within.tolist()], chunk.type)
            chunks[number] = pa.concat_arrays([chunk, new]).take(order)
        first += len(chunk)
    return _with_column(table, name, pa.chunked_array(chunks))


def _with_column(table: pa.Table, name: str, column: pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, column)
