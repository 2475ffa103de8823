"""Mentions in the making: token ranges with a term and the rule that chose it."""

from enum import IntEnum

import numpy as np

from biomarker_miner.records import Array
from biomarker_miner.text.compiled import borrowing


class Rule(IntEnum):
    """Why a mention has its concept. Stored runs hold these numbers: add, and never renumber."""

    NAME = 0  # a full name
    SYMBOL = 1  # a symbol that is safe by itself
    DEFINED = 2  # a short form that the document defines
    LONG_FORM = 3  # a variant of a name, recognised by its short form
    SUPPORTED = 4  # a risky name whose concept the document also names safely
    CONTEXT = 5  # a risky name beside words that fit its concept
    CORPUS = 6  # a short form as other documents define it
    UNCONTESTED = 7  # a symbol that no definition speaks against
    UNKNOWN = 8  # a term that the lexicon lacks
    COORDINATION = 9  # a member of a list that shares part of its name with the others
    REWORDED = 10  # a name with a prefix, a bracket or another word order
    PATTERN = 11  # a code or a modified form that no lexicon can list in full
    QUALIFIER = 12  # a name within a longer one
    UNDECIDED = 255  # dropped, unless the corpus decides


# A term is a concept's row in the lexicon, or the key of an unknown term with the sign bit set.
# `short` is the hash of a short form that the corpus's definitions may still decide, else 0.
SPAN = np.dtype([("first", "i4"), ("stop", "i4"), ("term", "i8"), ("short", "u8"), ("rule", "u1")], align=True)
NO_TERM = -1


def make_spans(first: Array, stop: Array, term: Array | int, rule: Array | Rule, short: Array | int = 0) -> Array:
    spans = np.zeros(len(first), SPAN)
    spans["first"], spans["stop"], spans["term"], spans["rule"], spans["short"] = first, stop, term, rule, short
    return spans


def unknown_terms(keys: Array) -> Array:
    return (keys | np.uint64(1 << 63)).view(np.int64)


def unknown_identifiers(terms: Array) -> list[str]:
    """CURIEs made of the hash of the normalised text, and so the same in every run."""
    return [f"TERM:{key:016x}" for key in terms.view(np.uint64).tolist()]


def pair_keys(texts: Array, terms: Array) -> Array:
    """One number for each pair of a text and a concept, to ask `is_in` which texts name which concepts."""
    return texts.astype(np.int64) << 32 | terms


def is_in(values: Array, wanted: Array) -> Array:
    """As `np.isin`, which is several times slower for large numbers."""
    if not len(wanted):
        return np.zeros(len(values), bool)
    ordered = np.sort(wanted)
    return ordered.take(ordered.searchsorted(values), mode="clip") == values


def expand(first: Array, stop: Array) -> tuple[Array, Array]:
    """Every number in each of these ranges, and the row of its range."""
    sizes = stop - first
    rows = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(rows)) + (first - np.cumsum(sizes) + sizes)[rows], rows


def owners(spans: Array, size: int) -> Array:
    """For each of `size` tokens and one more, the row of the span that covers it, or -1."""
    owner = np.full(size + 1, -1, np.int32)
    _mark(spans, owner)
    return owner


@borrowing
def _mark(spans: Array, owner: Array) -> None:
    for row in range(len(spans)):
        for token in range(spans[row].first, spans[row].stop):
            owner[token] = row


def overlay(spans: Array, winners: Array) -> Array:
    """The winners, which must not overlap each other, and those of the ordered spans that they do not touch."""
    merged = np.empty(len(spans) + len(winners), SPAN)
    return merged[: _merge(spans, in_order(winners), merged)]


@borrowing
def _merge(spans: Array, winners: Array, merged: Array) -> int:
    count = passed = 0
    for span in spans:
        while passed < len(winners) and winners[passed].stop <= span.first:
            merged[count] = winners[passed]
            count, passed = count + 1, passed + 1
        if passed == len(winners) or winners[passed].first >= span.stop:
            merged[count] = span
            count += 1
    for row in range(passed, len(winners)):
        merged[count + row - passed] = winners[row]
    return count + len(winners) - passed


def joined(*parts: Array) -> Array:
    """These spans in one array. They are copied as bytes, since NumPy copies records field by field."""
    return np.concatenate([part.view(f"V{SPAN.itemsize}") for part in parts]).view(SPAN)


def in_order(*parts: Array) -> Array:
    merged = joined(*parts)
    return merged.take(np.argsort(merged["first"], kind="stable"))


def without_overlaps(spans: Array) -> Array:
    """Of spans that overlap, the one that starts first, then the longest, then the first given."""
    spans = spans.take(np.lexsort((-spans["stop"], spans["first"])))
    clear = np.ones(len(spans), bool)
    clear[1:] = spans["first"][1:] >= np.maximum.accumulate(spans["stop"])[:-1]
    return spans.compress(clear)


def first_of_each(groups: Array) -> Array:
    """A mask of the rows that start a run of equal values."""
    starts = np.ones(len(groups), bool)
    starts[1:] = groups[1:] != groups[:-1]
    return starts
