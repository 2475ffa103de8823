"""Hash codes of phrases, by which names are compared. Spaces, hyphens and punctuation leave no trace in a key."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from biomarker_miner.records import Array
from biomarker_miner.text.compiled import BASE, allocating, borrowing
from biomarker_miner.text.tokens import JOINED, SPACE, Columns, Tokens, tokenise
from biomarker_miner.text.words import Words

_INVERSE_BASE = np.uint64(pow(int(BASE), -1, 2**64))
_BETWEEN_NUMBERS = np.uint64(ord("#"))

# The three masks have a bit per character of the key, set where a token starts after such a gap.
PHRASE = np.dtype(
    [
        ("key", "u8"),
        ("letters", "u8"),
        ("cased", "u8"),
        ("breaks", "u8"),  # any
        ("spaces", "u8"),  # white space
        ("marks", "u8"),  # punctuation
        ("length", "i2"),
        ("capitals", "i2"),
        ("digits", "i2"),
    ],
    align=True,
)


def name_keys(names: Sequence[str]) -> Array:
    """Equal for names that differ only in case, spacing, accents, number, British spelling or Greek letters."""
    return np.ascontiguousarray(describe_names(names)["key"])


def describe_names(names: Sequence[str]) -> Array:
    tokens = tokenise(names)
    return describe_phrases(tokens, tokens.bounds[:-1], tokens.bounds[1:])


def describe_phrases(tokens: Tokens, first: Array, stop: Array) -> Array:
    """A PHRASE for each range of tokens."""
    phrases = np.zeros(len(first), PHRASE)
    _describe_all(tokens.columns, tokens.words, first.astype(np.int64), stop.astype(np.int64), phrases)
    return phrases


@borrowing
def extend(prefix: np.uint64, word: Any, after_number: bool) -> np.uint64:
    """The hash of a phrase with one more word. "IL-1-2" stays apart from "IL-12"."""
    if after_number & word.is_number:
        prefix = prefix * BASE + _BETWEEN_NUMBERS
    return prefix * word.shift + word.hash


@borrowing
def finish(prefix: np.uint64, length: int, last_word: Any) -> np.uint64:
    """A phrase's key. A final s goes here, so that "K-ras" still equals "KRAS"; that of "protein S" stays."""
    plural = (length >= 4) & (last_word.length > 2) & (last_word.last == ord("s")) & (last_word.before_last != ord("s"))
    return (prefix - np.uint64(ord("s"))) * _INVERSE_BASE if plural else prefix


@borrowing
def describe_phrase(columns: Columns, words: Words, first: int, stop: int, phrase: Any) -> None:
    folded = letters = cased = breaks = spaces = marks = np.uint64(0)
    length = capitals = digits = 0
    last, after_number = -1, False
    for token in range(first, stop):
        word = columns.word[token]
        bit = np.uint64(1) << np.uint64(length & 63)
        # Authors space Greek letters as they please, as in "I kappa B".
        by_greek = last >= 0 and (words.folded[word].is_greek or words.folded[last].is_greek)
        if length and columns.gap[token] >= SPACE and not (by_greek and words.folded[word].length and not marks & bit):
            spaces |= bit
        if words.folded[word].length == 0:
            marks |= bit
            continue
        breaks |= bit
        folded = extend(folded, words.folded[word], after_number)
        letters = extend(letters, words.letters[word], after_number)
        cased = extend(cased, words.cased[word], after_number)
        after_number = words.folded[word].is_number
        length += words.folded[word].length
        capitals += words.cased[word].capitals
        digits += words.folded[word].length * after_number
        last = word
    phrase.key = finish(folded, length, words.folded[last]) if length else folded
    phrase.letters, phrase.cased, phrase.breaks, phrase.spaces, phrase.marks = letters, cased, breaks, spaces, marks
    phrase.length, phrase.capitals, phrase.digits = min(length, 9999), min(capitals, 9999), min(digits, 9999)


@borrowing
def _describe_all(columns: Columns, words: Words, first: Array, stop: Array, phrases: Array) -> None:
    for row in range(len(first)):
        describe_phrase(columns, words, first[row], stop[row], phrases[row])


@borrowing
def is_glued(columns: Columns, words: Words, token: int) -> bool:
    """Whether this token continues the one before it with nothing between, as the 1 of "BRCA1" does."""
    return (
        token < len(columns.gap)
        and columns.gap[token] == JOINED
        and words.folded[columns.word[token]].length > 0
        and words.folded[columns.word[token - 1]].length > 0
    )


@allocating
def prefix_hashes(columns: Columns, words: Words, bounds: Array) -> Array:
    """The hashes of all that a name starts with, word by word. A search stops where a text leaves this set."""
    hashes, count = np.empty(len(columns.word), np.uint64), 0
    for name in range(len(bounds) - 1):
        prefix, after_number = np.uint64(0), False
        for token in range(bounds[name], bounds[name + 1]):
            word = words.folded[columns.word[token]]
            if word.length:
                if prefix:
                    hashes[count] = prefix
                    count += 1
                prefix, after_number = extend(prefix, word, after_number), word.is_number
    return hashes[:count]
