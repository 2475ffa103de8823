"""Which of the lexicon's entries fit a phrase as it is written: the case rules."""

from typing import Any

import numpy as np

from biomarker_miner.lexicon.mapped import NameIndex
from biomarker_miner.lexicon.store import entry_ranges
from biomarker_miner.lexicon.tables import STANDINGS
from biomarker_miner.records import Array
from biomarker_miner.text.compiled import borrowing
from biomarker_miner.text.keys import describe_phrases
from biomarker_miner.text.tokens import Tokens

_SYMBOL, _GENERAL = STANDINGS.index("symbol"), STANDINGS.index("general")
_NO_FIT, _RECASED, _FITS = range(3)

_READING = np.dtype(
    [
        ("word", "i4"),  # the concept as a general word, or -1
        ("first_sense", "i4"),
        ("senses", "i4"),  # the number of biomedical entries that fit
        ("biomedical", "?"),
        ("has_marks", "?"),
    ],
    align=True,
)
_SENSE = np.dtype([("entry", "i4"), ("recased", "?")], align=True)


def read_wordings(tokens: Tokens, wordings: Array, index: NameIndex) -> tuple[Array, Array, Array]:
    """The PHRASE and the reading of each wording, and the senses of all."""
    phrases = describe_phrases(tokens, wordings["first"], wordings["stop"])
    rows = entry_ranges(index, phrases["key"].copy())
    readings, senses = np.empty(len(wordings), _READING), np.empty((rows[:, 1] - rows[:, 0]).sum(), _SENSE)
    is_mark = (tokens.words.folded["length"] == 0) & ~tokens.written("(", ")")
    count = _read_all(index.entries, rows, tokens.columns.word, is_mark, wordings, phrases, readings, senses)
    return phrases, readings, senses[:count]


@borrowing
def _read_all(
    entries: Array,
    rows: Array,
    word: Array,
    is_mark: Array,
    wordings: Array,
    phrases: Array,
    readings: Array,
    senses: Array,
) -> int:
    count = 0
    for row in range(len(wordings)):
        wording, phrase, reading = wordings[row], phrases[row], readings[row]
        first, stop, punctuated = rows[row, 0], rows[row, 1], False
        for token in range(wording.first, wording.stop if phrase.marks else 0):
            punctuated |= is_mark[word[token]]
        reading.first_sense, reading.has_marks = count, phrase.marks != 0
        fully_fitting = _read(entries, first, stop, phrase, wording, punctuated, wording.clipped, reading, senses)
        reading.biomedical = reading.senses > 0
        if wording.clipped and reading.word >= 0 and not reading.biomedical:  # a word is whole, even as a symbol
            fully_fitting = _read(entries, first, stop, phrase, wording, punctuated, False, reading, senses)
        # "was" and "Was" are the verb, whatever the gene WAS may be.
        if reading.word >= 0 and not fully_fitting and phrase.capitals < 2:
            reading.senses = 0
        count += reading.senses
    return count


@borrowing
def _read(
    entries: Array,
    first: int,
    stop: int,
    phrase: Any,
    wording: Any,
    punctuated: bool,
    clipped: bool,
    reading: Any,
    senses: Array,
) -> bool:
    """Fill in a reading's general word and senses. Returns whether a sense fits without a change of case."""
    reading.word, reading.senses, fully_fitting = -1, 0, False
    for row in range(first, stop):
        fit = _fit(entries[row], phrase, wording, punctuated, clipped)
        if fit and entries[row].standing == _GENERAL:
            if reading.word < 0 or entries[row].letters == phrase.letters:
                reading.word = entries[row].concept
        elif fit:
            sense = senses[reading.first_sense + reading.senses]
            sense.entry, sense.recased = row, fit == _RECASED
            reading.senses += 1
            fully_fitting |= fit == _FITS
    return fully_fitting


@borrowing
def _fit(entry: Any, phrase: Any, wording: Any, punctuated: bool, clipped: bool) -> int:
    # English names of molecules and diseases are used in every language; English words are not.
    if entry.language != wording.language and (entry.language != 0 or entry.standing == _GENERAL):
        return _NO_FIT
    # A bracket that touches its neighbours is a subscript, as in "HbA(1c)".
    marks = phrase.marks if punctuated else phrase.marks & phrase.spaces
    if phrase.spaces & ~entry.breaks or marks & ~entry.marks:
        return _NO_FIT
    if entry.standing == _GENERAL and phrase.length <= 5 and phrase.breaks & ~entry.breaks:
        return _NO_FIT  # "c-fos" is no plural of CFO
    same_case, shouted = phrase.cased == entry.cased, wording.in_capitals
    if not entry.is_symbol:
        acronym = phrase.length <= 5 and phrase.capitals >= 2 and not phrase.spaces and not shouted
        return _RECASED if acronym and not same_case else _FITS
    if clipped or phrase.letters != entry.letters:
        return _NO_FIT
    if same_case:
        loosely_spaced = (
            phrase.spaces & ~entry.spaces and phrase.length - phrase.digits < 3 and entry.standing > _SYMBOL
        )
        return _RECASED if shouted or loosely_spaced else _FITS
    return _NO_FIT if phrase.length <= 2 or phrase.spaces & ~entry.spaces else _RECASED
