"""The one sentence splitter. A line break always ends a sentence."""

from dataclasses import dataclass

import numpy as np

from biomarker_miner.records import Array
from biomarker_miner.text.compiled import allocating, borrowing
from biomarker_miner.text.tokens import JOINED, LINE, SPACE, Columns, Tokens
from biomarker_miner.text.words import Words

_ABBREVIATED = "al approx ca cf dr fig inc ltd no prof ref resp sp spp st viz vs".split()


@dataclass(frozen=True)
class Sentences:
    bounds: Array  # sentence i has the tokens from bounds[i] up to bounds[i + 1]
    of_token: Array
    first_of_text: Array
    in_capitals: Array  # such a sentence's letter case says nothing

    def numbers(self, tokens: Array, texts: Array) -> Array:
        """The sentence of each token, counted from 0 within its text."""
        return (self.of_token[tokens] - self.first_of_text[texts]).astype(np.int32)


def split_sentences(tokens: Tokens) -> Sentences:
    # "NO." and "Ca." are nitric oxide and calcium at the end of a sentence.
    abbreviated = tokens.among(_ABBREVIATED) & (tokens.words.cased["capitals"] < 2)
    abbreviated &= ~tokens.written("Ca")
    stops = tokens.places(tokens.written(".", "?", "!"))
    candidates = np.add.outer(stops, (1, 2)).ravel()  # a bracket or quotation mark may come between
    candidates = candidates[(candidates >= 2) & (candidates < len(tokens))]
    starts = _find_starts(tokens.codes, tokens.columns, tokens.words, abbreviated, candidates)
    bounds = np.append(np.flatnonzero(starts), len(tokens))
    of_token = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
    # A row of symbols ("CRP, IL-6, TNF") has no long word.
    is_long = (tokens.words.cased["capitals"] >= 6) & ~tokens.words.cased["is_number"]
    in_capitals = _in_capitals(tokens.columns, tokens.words, bounds, np.unique(of_token[tokens.places(is_long)]))
    return Sentences(bounds, of_token, np.searchsorted(bounds, tokens.bounds[:-1]), in_capitals)


@allocating
def _find_starts(codes: Array, columns: Columns, words: Words, abbreviated: Array, candidates: Array) -> Array:
    starts = columns.gap == LINE
    for token in candidates:
        if columns.gap[token] != SPACE:
            starts[token] |= codes[columns.start[token] - 1] == ord(".") and _lacks_a_space(columns, words, token)
            continue
        stop = token - 1
        code = codes[columns.start[stop]]
        if code == ord(")") or code == ord('"') or code == ord("]") or code == ord("”"):
            stop -= 1
            code = codes[columns.start[stop]]
        if stop == 0 or not (code == ord(".") or code == ord("?") or code == ord("!")):
            continue
        before = columns.word[stop - 1]
        dotted = (  # as in "e.g." and "U.S."
            columns.gap[stop - 1] == JOINED
            and codes[columns.start[stop - 1] - 1] == ord(".")
            and words.letters[before].length == 1
            and not ord("0") <= codes[columns.start[stop - 1]] <= ord("9")
        )
        if code != ord(".") or not (abbreviated[before] or dotted):
            starts[token] = _may_open(codes, columns, words, token)
    return starts


@borrowing
def _lacks_a_space(columns: Columns, words: Words, token: int) -> bool:
    """As in "was measured.Leptin rose", where an export has dropped a section's label."""
    before, word = words.cased[columns.word[token - 2]], words.cased[columns.word[token]]
    ends_sentence = before.length == 0 or (before.length >= 4 and before.capitals == 0)
    return ends_sentence and word.length >= 2 and word.capitals == 1 and ord("A") <= word.first <= ord("Z")


@borrowing
def _may_open(codes: Array, columns: Columns, words: Words, token: int) -> bool:
    """Anything but a plain lower-case word, so "mRNA", "p53" and "miR-21" too."""
    if not ord("a") <= codes[columns.start[token]] <= ord("z"):
        return True
    if token + 1 == len(columns.word) or columns.gap[token + 1] != JOINED:
        return False
    return words.letters[columns.word[token + 1]].length > 0


@allocating
def _in_capitals(columns: Columns, words: Words, bounds: Array, candidates: Array) -> Array:
    flags = np.zeros(len(bounds) - 1, np.bool_)
    for sentence in candidates:
        capitals = letters = 0
        for token in range(bounds[sentence], bounds[sentence + 1]):
            word = words.cased[columns.word[token]]
            if not word.is_number:
                capitals += word.capitals
                letters += word.length
        flags[sentence] = letters >= 12 and capitals >= 0.9 * letters
    return flags
