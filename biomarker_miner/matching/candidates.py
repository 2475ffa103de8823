"""The phrases that may be names, from every token on. Those that are written alike share a number."""

from typing import Any, NamedTuple

import numpy as np

from biomarker_miner.lexicon.mapped import NameIndex
from biomarker_miner.lexicon.store import may_be_name, may_continue
from biomarker_miner.records import Array
from biomarker_miner.text.compiled import BASE, borrowing, scatter
from biomarker_miner.text.keys import extend, finish, is_glued
from biomarker_miner.text.sentences import Sentences
from biomarker_miner.text.tokens import HYPHEN, JOINED, SPACE, Columns, Tokens
from biomarker_miner.text.words import Words

_MOST_TOKENS = 32
_MOST_REMEMBERED = 2**17

_SENTENCE = np.dtype([("first", "i4"), ("stop", "i4"), ("language", "u1"), ("in_capitals", "?")], align=True)
_RANGE = np.dtype([("stop", "i4"), ("wording", "i4")])
# A phrase where it was first met, with all of its surroundings that the case rules ask about.
_WORDING = np.dtype(
    [("hash", "u8"), ("first", "i4"), ("stop", "i4"), ("language", "u1"), ("in_capitals", "?"), ("clipped", "?")],
    align=True,
)


class Candidates(NamedTuple):
    bounds: Array  # token i starts the ranges from bounds[i] up to bounds[i + 1], the shortest first
    ranges: Array
    wordings: Array


class _Search(NamedTuple):
    codes: Array
    columns: Columns
    words: Words
    names: NameIndex
    is_comma: Array
    of_word: Array  # the wording of each word by itself in ordinary English, or -1
    of_hash: Array  # the latest of the other wordings with each hash, or -1


def find_candidates(tokens: Tokens, sentences: Sentences, languages: Array, index: NameIndex) -> Candidates:
    table = np.zeros(len(sentences.in_capitals), _SENTENCE)
    table["first"], table["stop"] = sentences.bounds[:-1], sentences.bounds[1:]
    table["language"], table["in_capitals"] = languages[tokens.owners(table["first"])], sentences.in_capitals
    sizes = len(tokens.vocabulary), min(2 ** len(tokens).bit_length(), _MOST_REMEMBERED)
    room, count = 2 * len(tokens) + _MOST_TOKENS, -1
    while count < 0:  # a second round only for texts in which most words start several names
        memory = (np.full(size, -1, np.int32) for size in sizes)
        search = _Search(tokens.codes, tokens.columns, tokens.words, index, tokens.written(","), *memory)
        found = Candidates(np.zeros(len(tokens) + 1, np.int32), np.empty(room, _RANGE), np.empty(room, _WORDING))
        count, room = _list_all(search, table, found), 4 * room
    return found._replace(wordings=found.wordings[:count])


@borrowing
def _list_all(search: _Search, sentences: Array, found: Candidates) -> int:
    """Returns the number of wordings, or -1 if room runs out."""
    ranges = wordings = 0
    for sentence in sentences:
        for first in range(sentence.first, sentence.stop):
            if ranges + _MOST_TOKENS > len(found.ranges):
                return -1
            if search.words.folded[search.columns.word[first]].length and not is_glued(
                search.columns, search.words, first
            ):
                ranges, wordings = _list_from(search, sentence, first, found, ranges, wordings)
            found.bounds[first + 1] = ranges
    return wordings


@borrowing
def _list_from(
    search: _Search, sentence: Any, first: int, found: Candidates, ranges: int, wordings: int
) -> tuple[int, int]:
    columns, words = search.columns, search.words
    prefix, written, length = np.uint64(0), np.uint64(0), 0
    after_number = listed = numbered = False
    reach = min(sentence.stop, first + _MOST_TOKENS)
    for token in range(first, reach):
        word = words.folded[columns.word[token]]
        written = (written + np.uint64(4 * columns.word[token] + (columns.gap[token] if length else 1))) * BASE
        if word.length == 0:
            listed |= search.is_comma[columns.word[token]] and search.codes[columns.end[token]] == ord(" ")
            continue
        prefix, after_number = extend(prefix, word, after_number), word.is_number
        length += word.length
        numbered |= after_number
        if token == first:
            possible = not (word.is_number and search.codes[columns.start[token]] <= ord("9"))
        else:  # "Hypertension, Renal" is a name, but in "hypertension, renal failure" the comma lists
            possible = (numbered or not listed) and may_be_name(search.names, finish(prefix, length, word))
        if possible and not is_glued(columns, words, token + 1):
            wording = _number(search, sentence, first, token + 1, written, found.wordings, wordings)
            found.ranges[ranges].stop, found.ranges[ranges].wording = token + 1, wording
            ranges, wordings = ranges + 1, wordings + (wording == wordings)
        if token + 1 < reach and columns.gap[token + 1] >= SPACE and not may_continue(search.names, prefix):
            break
    return ranges, wordings


@borrowing
def _number(
    search: _Search, sentence: Any, first: int, stop: int, written: np.uint64, wordings: Array, unused: int
) -> int:
    """The row of a range's wording; a new one takes the `unused` row. `written` is a hash of its words and gaps."""
    clipped = _is_clipped(search, first, stop, sentence.stop)
    setting = 4 * sentence.language + 2 * sentence.in_capitals + clipped
    written += np.uint64(setting)
    if setting == 0 and stop == first + 1:
        word = search.columns.word[first]
        if search.of_word[word] >= 0:
            return search.of_word[word]
        search.of_word[word] = unused
    else:
        place = scatter(written, len(search.of_hash))
        if search.of_hash[place] >= 0 and wordings[search.of_hash[place]].hash == written:
            return search.of_hash[place]
        search.of_hash[place] = unused
    new = wordings[unused]
    new.hash, new.first, new.stop = written, first, stop
    new.language, new.in_capitals, new.clipped = sentence.language, sentence.in_capitals, clipped
    return unused


@borrowing
def _is_clipped(search: _Search, first: int, stop: int, limit: int) -> bool:
    """Whether this is only part of a longer code or number, as "SPC" is of "SPC-A1" and "HR 1" of "HR 1.4"."""
    codes, columns, cased = search.codes, search.columns, search.words.cased
    if stop < limit and (columns.gap[stop] == HYPHEN or search.words.folded[columns.word[stop - 1]].is_number):
        following, code = cased[columns.word[stop]], codes[columns.start[stop]]
        ends_in_number = ord("0") <= codes[columns.start[stop - 1]] <= ord("9")
        suffix = following.is_number or following.length == following.capitals == 1 or ord("α") <= code <= ord("ω")
        if suffix and columns.gap[stop] == HYPHEN and not ends_in_number and codes[columns.start[stop] - 1] != ord("'"):
            return True
        if columns.gap[stop] == JOINED and ends_in_number:
            decimal = code == ord(".") and ord("0") <= codes[columns.end[stop]] <= ord("9")
            if decimal or code == ord("%"):
                return True
    if columns.gap[first] != HYPHEN:
        return False
    size = columns.end[stop - 1] - columns.start[first]
    before = cased[columns.word[first - 1]]
    initial = before.capitals == before.length == 1 and size <= 3 and cased[columns.word[stop - 1]].is_number  # "T-DM1"
    return initial or (size <= 2 and before.capitals > 1)
