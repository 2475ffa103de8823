"""The one abbreviation finder: "long form (SF)", "SF (long form)" and "(long form, SF)".

Candidates are chosen as by Schwartz and Hearst (2003). Their greedy letter match is replaced by the best-scoring
alignment, which prefers initials and tolerates a letter or digit that the long form lacks, as in
"estradiol (E2)". Definitions without brackets are not found.
"""

from typing import NamedTuple

import numpy as np

from biomarker_miner.records import Array
from biomarker_miner.text.compiled import allocating, borrowing
from biomarker_miner.text.keys import is_glued
from biomarker_miner.text.normalise import GREEK_NAMES
from biomarker_miner.text.sentences import Sentences
from biomarker_miner.text.tokens import SPACE, Columns, Tokens
from biomarker_miner.text.words import Words

_SMALL_WORDS = "a an and at by for from in of on or the to with".split()
_NEVER_INSIDE = "is are was were be been has have had we that which than whereas while".split()
_GREEK_INITIALS = np.array([ord(name[0]) for name in GREEK_NAMES])
_LONGEST_SHORT_FORM, _LONGEST_LONG_FORM = 12, 160

# What each letter of the short form earns, by where it is found, and what leaving things out costs.
_INITIAL, _FOLLOWING, _INNER, _STRAY = 2.0, 1.0, 0.6, -0.6
_SKIPPED_WORD, _SKIPPED_PART, _SKIPPED_SMALL_WORD, _MISSING_LETTER, _MISSING_DIGIT = 1.1, 0.4, 0.15, 2.4, 0.3
_LEAST_PER_LETTER = 0.45
_IMPOSSIBLE = -1e6

# `score` is that of the best alignment of the short form so far whose last letter found is this one, and `opening`
# the token where it starts.
_LETTER = np.dtype(
    [("code", "i8"), ("token", "i8"), ("place", "i8"), ("opening", "i8"), ("score", "f8"), ("is_initial", "?")],
    align=True,
)
_ALL_LETTERS = -1


class Definitions(NamedTuple):
    """Token ranges, a row per definition, in the order of the text."""

    short_first: Array
    short_stop: Array
    long_first: Array
    long_stop: Array


class _Text(NamedTuple):
    codes: Array
    columns: Columns
    words: Words
    is_small: Array
    never_inside: Array
    short: Array  # room for the _LETTERs of a short form,
    long: Array  # for those of a long form,
    skipped: Array  # and for the cost of passing over all its tokens before each


def find_definitions(tokens: Tokens, sentences: Sentences) -> Definitions:
    lower = tokens.words.cased["capitals"] < tokens.words.cased["length"]
    small, never_inside = tokens.among(_SMALL_WORDS) & lower, tokens.among(_NEVER_INSIDE) & lower
    brackets = tokens.places(tokens.written("(", "["))
    first, stop = (sentences.bounds[sentences.of_token[brackets] + step] for step in (0, 1))
    longest = (tokens.columns.end[stop - 1] - tokens.columns.start[first]).max(initial=_LONGEST_LONG_FORM)
    room = np.empty(longest, _LETTER), np.empty(longest, _LETTER), np.zeros(longest + 1)
    text = _Text(tokens.codes, tokens.columns, tokens.words, small, never_inside, *room)
    found = np.full((len(brackets), 4), -1, np.int64)
    _define(text, brackets, first, stop, found)
    return Definitions(*np.ascontiguousarray(found[found[:, 0] >= 0].T))


def find_uses(tokens: Tokens, definitions: Definitions) -> tuple[Array, Array]:
    """Where each short form stands in its text: the definition's row and the first token of every use."""
    texts = tokens.owners(definitions.short_first)
    spelling = np.unique(tokens.words.cased["hash"], return_inverse=True)[1].astype(np.int32)
    ranges = np.stack([definitions.short_first, definitions.short_stop, tokens.bounds[texts], tokens.bounds[texts + 1]])
    uses = _find_uses(tokens.columns, tokens.words, spelling, np.ascontiguousarray(ranges.T))
    return uses[:, 0], uses[:, 1]


@allocating
def _find_uses(columns: Columns, words: Words, spelling: Array, ranges: Array) -> Array:
    # Tokens of one spelling are chained, since a book has too many short forms to search it for each.
    following, earliest = np.empty(len(columns.word), np.int32), np.empty(len(spelling), np.int32)
    uses = []
    for row in range(len(ranges)):
        first, stop, text_first, text_stop = ranges[row]
        if row == 0 or text_first != ranges[row - 1, 2]:
            for token in range(text_first, text_stop):
                earliest[spelling[columns.word[token]]] = text_stop
            for token in range(text_stop - 1, text_first - 1, -1):
                spelt = spelling[columns.word[token]]
                following[token], earliest[spelt] = earliest[spelt], token
        size, token = stop - first, earliest[spelling[columns.word[first]]]
        while token <= text_stop - size:
            same = 0
            while same < size and spelling[columns.word[token + same]] == spelling[columns.word[first + same]]:
                same += 1
            if same == size and not is_glued(columns, words, token) and not is_glued(columns, words, token + size):
                uses.append((row, np.int64(token)))
            token = following[token]
    table = np.empty((len(uses), 2), np.int64)
    for row, use in enumerate(uses):
        table[row, 0], table[row, 1] = use
    return table


@borrowing
def _define(text: _Text, brackets: Array, sentence_first: Array, sentence_stop: Array, found: Array) -> None:
    for row, bracket in enumerate(brackets):
        stop = _inside_stop(text, bracket, sentence_stop[row])
        if stop <= bracket + 1 or bracket == sentence_first[row] or is_glued(text.columns, text.words, stop + 1):
            continue
        if _is_short_form(text, bracket + 1, stop) and not _starts_a_list(text, stop):
            first = _align(text, bracket + 1, stop, _window(text, sentence_first[row], bracket), bracket)
            if first >= 0:
                found[row, 0], found[row, 1], found[row, 2], found[row, 3] = bracket + 1, stop, first, bracket
                continue
        close = _inside_stop(text, stop, sentence_stop[row]) if text.codes[text.columns.start[stop]] != ord(")") else -1
        is_pair = close > stop + 1 and text.words.cased[text.columns.word[stop + 1]].capitals >= 2
        is_pair = is_pair and _is_short_form(text, stop + 1, close)
        if is_pair and _align(text, stop + 1, close, bracket + 1, stop) == bracket + 1:
            found[row, 0], found[row, 1], found[row, 2], found[row, 3] = stop + 1, close, bracket + 1, stop
            continue
        first = bracket - 1
        while text.columns.gap[first] < SPACE and text.words.letters[text.columns.word[first - 1]].length:
            first -= 1
        capitals = 0
        for token in range(first, bracket):
            capitals += text.words.cased[text.columns.word[token]].capitals
        if capitals < 2 or not _is_short_form(text, first, bracket):
            continue
        if _align(text, first, bracket, max(bracket + 1, _window(text, bracket, stop)), stop) == bracket + 1:
            found[row, 0], found[row, 1], found[row, 2], found[row, 3] = first, bracket, bracket + 1, stop


@borrowing
def _inside_stop(text: _Text, bracket: int, sentence_stop: int) -> int:
    """Where the bracket closes, or where a comma or semicolon ends its first item; -1 if it stays open."""
    depth = 0
    for token in range(bracket + 1, min(sentence_stop, bracket + 40)):
        code = text.codes[text.columns.start[token]]
        depth += (code == ord("(") or code == ord("[")) - (code == ord(")") or code == ord("]"))
        separates = code == ord(";") or code == ord(",") or code == ord(":")
        if depth < 0 or (depth == 0 and separates and text.codes[text.columns.end[token]] == ord(" ")):
            return token
    return -1


@borrowing
def _starts_a_list(text: _Text, stop: int) -> bool:
    """As in "cell cycle control (CCND1, CCND2)"."""
    if text.codes[text.columns.start[stop]] != ord(",") or stop + 1 == len(text.columns.word):
        return False
    return text.words.cased[text.columns.word[stop + 1]].capitals >= 2


@borrowing
def _is_short_form(text: _Text, first: int, stop: int) -> bool:
    letters = capitals = spaces = 0
    initial = text.codes[text.columns.start[first]]
    for token in range(first, stop):
        word, code = text.words.cased[text.columns.word[token]], text.codes[text.columns.start[token]]
        if code == ord("=") or code == ord("<") or code == ord(">") or code == ord("%"):
            return False
        letters += 0 if ord("0") <= code <= ord("9") else word.length
        capitals += word.capitals + (word.is_number and ord("A") <= code <= ord("Z"))
        spaces += token > first and text.columns.gap[token] >= SPACE
    size = text.columns.end[stop - 1] - text.columns.start[first]
    if letters == 0 or size > _LONGEST_SHORT_FORM + 3 or spaces > 2:
        return False
    if spaces and (ord("0") <= initial <= ord("9") or text.codes[text.columns.end[stop - 1] - 2] == ord(".")):
        return False  # a quantity, as in "(66 nM)" and "(pH 7.5)"
    subscript = text.codes[text.columns.start[first] - 2] > ord(" ") and text.columns.gap[first] < SPACE
    return capitals >= 2 or (not subscript and (capitals > 0 or (size <= 8 and not spaces)))


@borrowing
def _window(text: _Text, earliest: int, stop: int) -> int:
    """The first token that a long form ending at `stop` may have."""
    depth = 0
    for token in range(stop - 1, earliest - 1, -1):
        code = text.codes[text.columns.start[token]]
        depth += (code == ord(")") or code == ord("]")) - (code == ord("(") or code == ord("["))
        too_long = text.columns.end[stop - 1] - text.columns.start[token] > _LONGEST_LONG_FORM
        if depth < 0 or too_long or code == ord(";") or text.never_inside[text.columns.word[token]]:
            return token + 1
    return earliest


@borrowing
def _spell(text: _Text, first: int, stop: int, wanted: int, letters: Array) -> tuple[int, int]:
    """Write down those letters and digits of a range, in lower case, whose bit is in `wanted`. Counts these and all."""
    count = place = 0
    for token in range(first, stop):
        if text.words.letters[text.columns.word[token]].length:
            for position in range(text.columns.start[token], text.columns.end[token]):
                code = np.int64(text.codes[position])
                if ord("α") <= code <= ord("ω"):
                    code = _GREEK_INITIALS[code - ord("α")]
                letter = letters[count]
                letter.code, letter.token, letter.place = code | 32 if code < 128 else code, token, place
                letter.is_initial = position == text.columns.start[token]
                letter.score, letter.opening = _IMPOSSIBLE, -1
                count += wanted >> (letter.code & 63) & 1
                place += 1
    return count, place


@borrowing
def _align(text: _Text, short_first: int, short_stop: int, first: int, stop: int) -> int:
    """The first token of the best long form that ends at `stop`, or -1."""
    short, long, skipped = text.short, text.long, text.skipped
    size, _ = _spell(text, short_first, short_stop, _ALL_LETTERS, short)
    if size > 2 and text.codes[text.columns.end[short_stop - 1] - 1] == ord("s"):
        size -= 1
    wanted = 0
    for i in range(size):
        wanted |= 1 << (short[i].code & 63)
    shared, long_size = _spell(text, first, stop, wanted, long)
    if not 0 < size <= _LONGEST_SHORT_FORM or long_size <= size:
        return -1
    for token in range(first, stop):
        word = text.columns.word[token]
        cost = _SKIPPED_WORD if text.columns.gap[token] >= SPACE else _SKIPPED_PART
        cost = _SKIPPED_SMALL_WORD if text.is_small[word] else cost * (text.words.letters[word].length > 0)
        skipped[token - first + 1] = skipped[token - first] + cost

    earliest = shared  # no alignment reaches a letter before this one
    for j in range(shared - 1, -1, -1):
        if long[j].code == short[0].code and long[j].is_initial and not text.is_small[text.columns.word[long[j].token]]:
            long[j].score, long[j].opening, earliest = _INITIAL, long[j].token, j
    for i in range(1, size):
        missing = _MISSING_DIGIT if short[i].code <= ord("9") else _MISSING_LETTER
        for j in range(shared - 1, earliest - 1, -1):
            letter = long[j]
            letter.score -= missing
            for k in range(earliest, j if letter.code == short[i].code else 0):
                if long[k].token == letter.token:
                    gain = _FOLLOWING if long[k].place == letter.place - 1 else _INNER
                else:
                    between = skipped[letter.token - first] - skipped[long[k].token - first + 1]
                    gain = (_INITIAL if letter.is_initial else _STRAY) - between
                if long[k].score + gain > letter.score:
                    letter.score, letter.opening = long[k].score + gain, long[k].opening

    best, start = _LEAST_PER_LETTER * size, -1
    for j in range(earliest, shared):
        total = long[j].score - (skipped[stop - first] - skipped[long[j].token - first + 1])
        if total >= best:
            best, start = total, long[j].opening
    if start < 0:
        return -1
    start = _with_locants(text, first, start)
    longer = text.columns.end[stop - 1] - text.columns.start[start] > size + 2
    return start if longer and _is_long_form(text, start, stop, short_first, short_stop) else -1


@borrowing
def _with_locants(text: _Text, earliest: int, start: int) -> int:
    """Move a long form's start back over the numbers that are tied to it, as in "2,4-dinitrophenyl (DNP)"."""
    while start > earliest and text.columns.gap[start] < SPACE:
        before, code = text.words.folded[text.columns.word[start - 1]], text.codes[text.columns.start[start - 1]]
        inner_mark = before.length == 0 and code != ord("/") and text.columns.gap[start - 1] < SPACE
        if not (
            is_glued(text.columns, text.words, start)
            or before.is_number
            or before.length == 1
            or before.is_greek
            or inner_mark
        ):
            break
        start -= 1
    return start


@borrowing
def _is_long_form(text: _Text, first: int, stop: int, short_first: int, short_stop: int) -> bool:
    """A long form ends in no small word, closes the brackets that it opens, and does not repeat its short form."""
    last = text.columns.word[stop - 1]
    if text.is_small[last] and text.words.letters[last].length > 1:
        return False
    depth = 0
    for token in range(first, stop):
        code = text.codes[text.columns.start[token]]
        depth += (code == ord("(") or code == ord("[")) - (code == ord(")") or code == ord("]"))
        size = short_stop - short_first
        repeats = token + size <= stop and not is_glued(text.columns, text.words, token + size)
        for offset in range(size if repeats else 0):
            repeats &= text.columns.word[token + offset] == text.columns.word[short_first + offset]
        if depth < 0 or (repeats and text.columns.end[short_stop - 1] - text.columns.start[short_first] > 1):
            return False
    return depth == 0
