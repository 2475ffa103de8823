"""Writing the compiled lexicon, as Arrow tables and a hash table of names, and probing that table."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from biomarker_miner.lexicon.mapped import NameIndex
from biomarker_miner.lexicon.tables import LANGUAGES, STANDINGS, LexiconTables
from biomarker_miner.records import CATEGORIES, Array
from biomarker_miner.text.compiled import BASE, allocating, borrowing, scatter
from biomarker_miner.text.keys import PHRASE, describe_phrases, prefix_hashes
from biomarker_miner.text.tokens import Tokens, tokenise

LONGEST_SYMBOL = 8

ENTRY = np.dtype(
    [
        *((field, PHRASE[field]) for field in ("key", "letters", "cased", "breaks", "spaces", "marks")),
        ("concept", "i4"),
        ("standing", "u1"),
        ("category", "u1"),
        ("language", "u1"),
        ("is_symbol", "?"),
        ("is_blocked", "?"),
    ],
    align=True,
)


@allocating
def entry_ranges(index: NameIndex, keys: Array) -> Array:
    """The first and the stop row of each key's entries. The loops are apart so that many reads run at once."""
    entries, slots = index.entries, index.slots
    ranges, found = np.empty((len(keys), 2), np.int64), np.empty(len(keys), np.uint64)
    for row, key in enumerate(keys):
        ranges[row, 0] = slots[scatter(key, len(slots))]
    for row in range(len(keys) if len(entries) else 0):
        found[row] = entries[max(ranges[row, 0], 0)].key
    for row, key in enumerate(keys):
        first, slot, other = ranges[row, 0], scatter(key, len(slots)), found[row]
        while first >= 0 and other != key:
            slot = (slot + 1) & (len(slots) - 1)
            first = slots[slot]
            other = entries[first].key
        stop = first
        while 0 <= stop < len(entries) and entries[stop].key == key:
            stop += 1
        ranges[row, 0], ranges[row, 1] = first, stop
    return ranges


@borrowing
def may_be_name(index: NameIndex, key: np.uint64) -> bool:
    return _has_bits(index.keys, key)


@borrowing
def may_continue(index: NameIndex, prefix: np.uint64) -> bool:
    return _has_bits(index.prefixes, prefix)


@borrowing
def _bits_of(key: np.uint64, size: int) -> tuple[int, int]:
    """A key's byte in a bit set, and its two bits there: fewer false hits than with one, for the same memory read."""
    place = scatter(key, 64 * size)
    return place >> 6, 1 << (place & 7) | 1 << (place >> 3 & 7)


@borrowing
def _has_bits(bits: Array, key: np.uint64) -> bool:
    byte, mask = _bits_of(key, len(bits))
    return bits[byte] & mask == mask


@borrowing
def _set_bits(bits: Array, key: np.uint64) -> None:
    byte, mask = _bits_of(key, len(bits))
    bits[byte] |= mask


@borrowing
def _fill(index: NameIndex, prefixes: Array) -> None:
    for row in range(len(index.entries)):
        key = index.entries[row].key
        if row == 0 or key != index.entries[row - 1].key:
            slot = scatter(key, len(index.slots))
            while index.slots[slot] >= 0:
                slot = (slot + 1) & (len(index.slots) - 1)
            index.slots[slot] = row
            _set_bits(index.keys, key)
    for prefix in prefixes:
        _set_bits(index.prefixes, prefix)


def looks_like_symbol(phrases: Array) -> Array:
    """Short names such as "CRP", "ApoE" and "p53", whose letter case matters."""
    letters = phrases["length"] - phrases["digits"]
    capitalised = (phrases["capitals"] >= 2) & (2 * phrases["capitals"] >= letters)
    numbered = (phrases["digits"] > 0) & (letters <= 4)
    return (phrases["length"] <= 2) | (capitalised | numbered) & (phrases["length"] <= LONGEST_SYMBOL)


def concept_word_keys(concepts: Array, word_hashes: Array) -> Array:
    return (word_hashes * BASE + concepts.astype(np.uint64)) * BASE


def _concept_words(tokens: Tokens, entries: Array) -> Array:
    """The words in the names of each concept that has a symbol, to tell whether a long form describes it."""
    names = tokens.owners(np.arange(len(tokens)))
    concepts = entries["concept"][names]
    wanted = np.isin(concepts, entries["concept"][entries["is_symbol"]])
    return np.unique(concept_word_keys(concepts[wanted], tokens.words.folded["hash"][tokens.columns.word[wanted]]))


def _index_names(tables: LexiconTables) -> tuple[NameIndex, Array]:
    """The index, and the order that the names take in it."""
    names = tables.names
    tokens = tokenise(names["name"].tolist())
    phrases = describe_phrases(tokens, tokens.bounds[:-1], tokens.bounds[1:])
    entries = np.zeros(len(names), ENTRY)
    for field in set(ENTRY.names or ()) & set(PHRASE.names or ()):
        entries[field] = phrases[field]
    entries["concept"] = names["concept"]
    entries["standing"] = names["standing"].map(STANDINGS.index)
    entries["category"] = tables.concepts["category"].map(CATEGORIES.index).to_numpy()[entries["concept"]]
    entries["language"] = names["language"].map(LANGUAGES.index)
    entries["is_blocked"] = names["blocked"] != ""
    entries["is_symbol"] = looks_like_symbol(phrases) & (names["standing"] != "general")
    order = np.lexsort((entries["concept"], entries["standing"], entries["key"]))
    order = order[phrases["length"][order] > 0]
    size = 2 ** max(int(2 * len(order)).bit_length(), 4)
    slots, keys, prefixes = np.full(size, -1, np.int32), np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    index = NameIndex(entries[order], slots, keys, prefixes, _concept_words(tokens, entries))
    _fill(index, prefix_hashes(tokens.columns, tokens.words, tokens.bounds))
    return index, order


def write_lexicon(tables: LexiconTables, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    index, order = _index_names(tables)
    for name, array in index._asdict().items():
        np.save(folder / f"{name}.npy", array)
    repeated = ["word_type", "language", "standing", "source", "blocked"]
    names = tables.names.iloc[order].astype(dict.fromkeys(repeated, "category"))
    np.save(folder / "alphabetical.npy", pc.sort_indices(pa.array(names["name"])).to_numpy().astype(np.int32))
    for name, frame in {"concepts": tables.concepts, "names": names, "taxa": tables.taxa}.items():
        table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata().combine_chunks()
        with pa.ipc.new_file(folder / f"{name}.arrow", table.schema) as file:
            file.write_table(table)
    digest = hashlib.sha256()
    for path in sorted([*folder.glob("*.arrow"), *folder.glob("*.npy")]):
        digest.update(path.read_bytes())
    about = {"version": digest.hexdigest()[:12], "sources": tables.sources}
    (folder / "lexicon.json").write_text(json.dumps(about, indent=1), encoding="utf-8")
