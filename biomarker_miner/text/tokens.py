"""The one tokeniser: many texts in, a column per property out.

A token is a run of letters, a run of digits, a Greek letter or a punctuation mark. Letters also part where lower case
turns to upper ("hsCRP"). Spaces and hyphens are no tokens: they are the `gap` before one.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from biomarker_miner.records import Array
from biomarker_miner.text.compiled import BASE, allocating, borrowing, scatter
from biomarker_miner.text.words import Words, code_points, describe

JOINED, HYPHEN, SPACE, LINE = range(4)
_UPPER, _LOWER, _DIGIT, _SUPERSCRIPT, _SINGLE, _APOSTROPHE, _INVISIBLE = range(4, 11)
_LAST_CLASSIFIED = 0x3000
_CHARACTERS_PER_CHAIN = 32

# A distinct token: the hash of its characters, its first token, and the next word of its hash chain or -1.
_WORD = np.dtype([("fingerprint", "u8"), ("example", "i4"), ("next", "i4")])


class Columns(NamedTuple):
    """A row per token. Offsets count from the start of the batch's joined text."""

    start: Array
    end: Array
    word: Array
    gap: Array


@dataclass(frozen=True)
class Tokens:
    text: str  # all texts, joined by line feeds
    codes: Array  # the same as code points
    text_starts: Array  # where each text starts in `text`
    bounds: Array  # text i has the tokens from bounds[i] up to bounds[i + 1]
    columns: Columns
    vocabulary: list[str]  # the distinct tokens as written
    words: Words

    def __len__(self) -> int:
        return len(self.columns.word)

    def owners(self, tokens: Array) -> Array:
        """The number of the text that holds each of these tokens."""
        return _owners(self.bounds, np.array(tokens, np.int64))

    def places(self, words: Array) -> Array:
        """The tokens whose word is marked in this table of the vocabulary."""
        places = np.empty(len(self), np.int64)
        return places[: _find_places(self.columns.word, words, places)]

    def among(self, words: Iterable[str]) -> Array:
        """For each word of the vocabulary, whether it is one of these, whatever its case, spelling or number."""
        (order, hashes), wanted = self._folded, _folded_hashes(tuple(words))
        found = np.zeros(len(order), bool)
        for first, stop in zip(hashes.searchsorted(wanted), hashes.searchsorted(wanted, "right"), strict=True):
            found[order[first:stop]] = True
        return found

    def written(self, *words: str) -> Array:
        """For each word of the vocabulary, whether it is exactly one of these."""
        found = self.among(words)
        found[[word for word in np.flatnonzero(found).tolist() if self.vocabulary[word] not in words]] = False
        return found

    @cached_property
    def _folded(self) -> tuple[Array, Array]:
        order = np.argsort(self.words.folded["hash"])
        return order, self.words.folded["hash"][order]

    def strings(self, first: Array, stop: Array) -> list[str]:
        """The text from each first token up to, and without, each stop token."""
        starts, ends = self.columns.start[first].tolist(), self.columns.end[stop - 1].tolist()
        return [self.text[start:end] for start, end in zip(starts, ends, strict=True)]


def tokenise(texts: Sequence[str]) -> Tokens:
    text = "\n".join([*texts, ""])
    codes = code_points(text)
    text_starts = np.append(0, np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1))
    # Pages that are never written cost no memory, so the worst case can be allocated.
    room = Columns(*(np.empty(len(codes), kind) for kind in (np.int32, np.int32, np.int32, np.uint8)))
    distinct = np.empty(len(codes), _WORD)
    chains = np.full(2 ** (len(codes) // _CHARACTERS_PER_CHAIN).bit_length(), -1, np.int32)
    count, word_count = _split(codes, _character_classes(), room, distinct, chains)
    start, end, word, gap = (column[:count] for column in room)
    examples = distinct["example"][:word_count]
    vocabulary = [text[a:b] for a, b in zip(start[examples].tolist(), end[examples].tolist(), strict=True)]
    bounds = np.searchsorted(start, text_starts.astype(start.dtype))
    return Tokens(text, codes, text_starts, bounds, Columns(start, end, word, gap), vocabulary, describe(vocabulary))


@cache
def _folded_hashes(words: tuple[str, ...]) -> Array:
    return np.array(describe(words).folded["hash"])


def _classify(character: str) -> int:
    category = unicodedata.category(character)
    if character in "\n\r\u2028\u2029":
        return LINE
    if character in "\u2013\u2212_" or (category == "Pd" and character not in "\u2014\u2015"):
        return HYPHEN
    if character in "'’´`′":
        return _APOSTROPHE
    if category in ("Zs", "Cc"):
        return SPACE
    if category in ("Cf", "Mn"):
        return _INVISIBLE
    if character in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        return _SUPERSCRIPT
    if character.isdigit():
        return _DIGIT
    if category[0] != "L" or character == "µ" or "\u0370" <= character <= "\u03ff":
        return _SINGLE
    return _UPPER if category == "Lu" else _LOWER


@cache
def _character_classes() -> Array:
    classes = np.full(0x10000, _SINGLE, dtype=np.uint8)
    for code in (*range(_LAST_CLASSIFIED + 1), *range(0xFB00, 0xFB07), *range(0xFE50, 0xFF5F)):
        classes[code] = _classify(chr(code))
    return classes


@borrowing
def _split(codes: Array, classes: Array, columns: Columns, distinct: Array, chains: Array) -> tuple[int, int]:
    """Fill in the tokens and the distinct words, which are numbered in order of appearance. Returns both counts."""
    size = len(codes)
    count, word_count, position, gap = 0, 0, 0, LINE
    while position < size:
        kind = classes[min(codes[position], 0xFFFF)]
        if kind <= LINE or kind >= _APOSTROPHE:
            if kind != _INVISIBLE:
                gap = max(gap, HYPHEN if kind == _APOSTROPHE else kind)
            position += 1
            continue
        first = position
        fingerprint = np.uint64(codes[position])
        position += 1
        while kind != _SINGLE:  # the joined text ends in a line feed, which ends every token
            following = classes[min(codes[position], 0xFFFF)]
            if following == _LOWER and kind == _UPPER:
                kind = _LOWER
            elif following == _APOSTROPHE and kind <= _LOWER and _is_clitic(codes, classes, position + 1):
                fingerprint = fingerprint * BASE + np.uint64(39)
                position += 1
                kind = _SINGLE
            elif following != kind and following != _INVISIBLE:
                break
            fingerprint = fingerprint * BASE + np.uint64(codes[position])
            position += 1
        word = _number(fingerprint, distinct, chains, word_count)
        if word == word_count:
            distinct[word].example = count
            word_count += 1
        columns.start[count], columns.end[count], columns.word[count], columns.gap[count] = first, position, word, gap
        count += 1
        gap = JOINED
    return count, word_count


@borrowing
def _number(fingerprint: np.uint64, distinct: Array, chains: Array, unused: int) -> int:
    """A word's number. A new word takes the `unused` one, and goes behind the earlier and so commoner words."""
    chain = scatter(fingerprint, len(chains))
    before, word = -1, chains[chain]
    while word >= 0:
        if distinct[word].fingerprint == fingerprint:
            return word
        before, word = word, distinct[word].next
    distinct[unused].fingerprint, distinct[unused].next = fingerprint, -1
    if before < 0:
        chains[chain] = unused
    else:
        distinct[before].next = unused
    return unused


@borrowing
def _is_clitic(codes: Array, classes: Array, position: int) -> bool:
    """Whether the s of "Crohn's" or the t of "didn't" stands here."""
    if codes[position] | 32 != ord("s") and codes[position] != ord("t"):
        return False
    return not _UPPER <= classes[min(codes[position + 1], 0xFFFF)] <= _LOWER


@borrowing
def _find_places(word: Array, marked: Array, places: Array) -> int:
    count = 0
    for token in range(len(word)):
        places[count] = token
        count += marked[word[token]]
    return count


@allocating
def _owners(bounds: Array, tokens: Array) -> Array:
    owners = np.empty(len(tokens), np.int32)
    text = first = stop = 0
    for row, token in enumerate(tokens):
        if not first <= token < stop:  # tokens mostly come in order
            text = int(np.searchsorted(bounds, token, side="right")) - 1
            first, stop = bounds[text], bounds[min(text + 1, len(bounds) - 1)]
        owners[row] = text
    return owners
