"""What is known of each distinct word of a batch, as numbers that compiled code can use."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from biomarker_miner.records import Array
from biomarker_miner.text.compiled import BASE, borrowing
from biomarker_miner.text.normalise import GREEK_NAMES, normalise

# A spelling's hash is a polynomial of its characters, so a phrase's hash follows from those of its words:
# hash(a + b) = hash(a) * shift(b) + hash(b). That is how "IFN-γ", "IFN gamma" and "IFNgamma" meet.
SPELLING = np.dtype(
    [
        ("hash", "u8"),
        ("shift", "u8"),
        ("length", "i4"),
        ("capitals", "i4"),
        ("first", "u4"),
        ("last", "u4"),
        ("before_last", "u4"),
        ("is_number", "?"),
        ("is_greek", "?"),
    ],
    align=True,
)


class Words(NamedTuple):
    """A SPELLING per word for each of the normaliser's three spellings."""

    cased: Array
    letters: Array
    folded: Array


def code_points(text: str) -> Array:
    # Unlike `str.encode`, NumPy asks for large pages, which spares thousands of page faults.
    return np.array([text]).view(np.uint32)[: len(text)]


def describe(words: Sequence[str]) -> Words:
    described = Words(*(np.zeros(len(words), SPELLING) for _ in Words._fields))
    for spelling, table in zip(normalise(words), described, strict=True):
        _describe(code_points(spelling), table)
    described.folded["is_greek"] = np.isin(described.folded["hash"], _greek_hashes())
    return described


@cache
def _greek_hashes() -> Array:
    table = np.zeros(len(GREEK_NAMES), SPELLING)
    _describe(code_points(normalise(GREEK_NAMES).folded), table)
    return np.array(table["hash"])


@borrowing
def _describe(lines: Array, table: Array) -> None:
    position = 0
    for row in range(len(table)):
        word = table[row]
        word.shift = 1
        while lines[position] != 10:
            code = lines[position]
            if word.length == 0:
                word.first = code
                word.is_number = 48 <= code <= 57
            word.hash = word.hash * BASE + np.uint64(code)
            word.shift *= BASE
            word.length += 1
            word.capitals += 65 <= code <= 90
            word.before_last = word.last
            word.last = code
            position += 1
        position += 1
