"""Longest match of the lexicon's names over normalised tokens.

A text repeats its phrases, so the candidates are listed first, and each distinct one is looked up once.
"""

from typing import NamedTuple

import numpy as np

from biomarker_miner.lexicon.mapped import NameIndex
from biomarker_miner.matching.candidates import Candidates, find_candidates
from biomarker_miner.matching.readings import read_wordings
from biomarker_miner.records import Array
from biomarker_miner.text.compiled import borrowing
from biomarker_miner.text.sentences import Sentences
from biomarker_miner.text.tokens import Columns, Tokens

_MATCH = np.dtype([("first", "i4"), ("stop", "i4"), ("word", "i4"), ("reading", "i4")])


class Names(NamedTuple):
    """`matches` are token ranges that do not overlap. Each has its concept as a general `word`, or -1, and its row
    in `phrases` and `readings`, which leads to its `senses`: the biomedical entries that fit it."""

    matches: Array
    phrases: Array
    readings: Array
    senses: Array
    of_token: Array  # the match that covers each token, or -1


def find_names(tokens: Tokens, sentences: Sentences, languages: Array, index: NameIndex) -> Names:
    """`languages` has each text's place in LANGUAGES."""
    candidates = find_candidates(tokens, sentences, languages, index)
    phrases, readings, senses = read_wordings(tokens, candidates.wordings, index)
    matches, of_token = np.empty(len(tokens), _MATCH), np.full(len(tokens) + 1, -1, np.int32)
    count = _match(tokens.codes, tokens.columns, candidates, readings, matches, of_token)
    return Names(matches[:count], phrases, readings, senses, of_token)


@borrowing
def _match(
    codes: Array, columns: Columns, candidates: Candidates, readings: Array, matches: Array, of_token: Array
) -> int:
    count, first, size = 0, 0, len(columns.word)
    while first < size:
        stop, row = _longest(candidates, readings, first, size)
        if stop > first + 1:
            rival = _better_start(columns, candidates, readings, first, stop, readings[row].biomedical)
            if rival:
                stop, row = _longest(candidates, readings, first, rival)
        if stop < 0:
            first += 1
            continue
        if readings[row].has_marks:
            stop = _close_bracket(codes, columns, first, stop)
        match = matches[count]
        match.first, match.stop, match.word, match.reading = first, stop, readings[row].word, row
        while first < stop:
            of_token[first] = count
            first += 1
        count += 1
    return count


@borrowing
def _longest(candidates: Candidates, readings: Array, first: int, reach: int) -> tuple[int, int]:
    """The stop token and the reading of the longest name from `first` up to `reach`, or -1."""
    for place in range(candidates.bounds[first + 1] - 1, candidates.bounds[first] - 1, -1):
        stop, row = candidates.ranges[place].stop, candidates.ranges[place].wording
        if (stop <= reach) & ((readings[row].word >= 0) | readings[row].biomedical):
            return stop, row
    return -1, -1


@borrowing
def _better_start(
    columns: Columns, candidates: Candidates, readings: Array, first: int, stop: int, biomedical: bool
) -> int:
    """Where a name starts that overlaps this one's end and should win, or 0.

    In "fasting insulin-like growth factor", the growth factor wins over fasting insulin.
    """
    start, end = columns.start, columns.end
    for inner in range(first + 1, stop):
        rival_stop, row = _longest(candidates, readings, inner, len(start))
        overlaps = rival_stop > stop and readings[row].biomedical
        if overlaps and (not biomedical or end[rival_stop - 1] - start[inner] >= end[stop - 1] - start[first]):
            return inner
    return 0


@borrowing
def _close_bracket(codes: Array, columns: Columns, first: int, stop: int) -> int:
    """Take in the last bracket of "lipoprotein(a)"."""
    if codes[columns.end[stop - 1]] == ord(")"):
        depth = 0
        for token in range(first, stop):
            code = codes[columns.start[token]]
            depth += (code == ord("(")) - (code == ord(")"))
        return stop + (depth > 0)
    return stop
