"""Which language each text is in, by the votes of its words. English wins every doubt."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.tables import LANGUAGES, STANDINGS
from biomarker_miner.records import Array
from biomarker_miner.text.keys import describe_phrases
from biomarker_miner.text.tokens import JOINED, Tokens

_ONLY_ENGLISH = "the The of and with for to is were that by from this We we are or".split()
_PLAINLY_ENGLISH = 0.08  # the share of such words above which no vote is needed
# English borrows these with a glue word before them: "de novo", "et al", "en bloc".
_BORROWED = "novo al bloc face facto se os chat mal".split()
_NAME_PARTICLES = "de la le du del di da von der den y".split()
_ENGLISH_WORD_VOTE = 0.5  # many words of the other languages are English words too


class _Voters(NamedTuple):
    """The sorted spellings of one-word names, with a bit for each language that has each."""

    letters: Array
    known: Array
    glue: Array
    english_keys: Array  # sorted; they find the plurals of English names


def detect_languages(tokens: Tokens, lexicon: Lexicon) -> Array:
    """Each text's place in LANGUAGES."""
    sizes = np.diff(tokens.bounds)
    english = tokens.places(tokens.written(*_ONLY_ENGLISH))
    doubtful = np.diff(np.searchsorted(english, tokens.bounds)) < _PLAINLY_ENGLISH * sizes
    if not doubtful.any():
        return np.zeros(len(sizes), np.uint8)
    voting = np.flatnonzero(np.repeat(doubtful, sizes))
    glue, words = _ballots(tokens, voting, _voters(lexicon))
    texts = tokens.owners(voting)
    scores = np.zeros((len(LANGUAGES), len(sizes)))
    for language in range(len(LANGUAGES)):
        by_glue, by_words = (np.bincount(texts, bits >> language & 1, len(sizes)) for bits in (glue, words))
        if language == 0:
            scores[language] = by_glue + _ENGLISH_WORD_VOTE * by_words
        else:  # one glue word alone may be English, as "die" is
            scores[language] = (by_glue + by_words) * ((by_words > 0) | (by_glue > 1))
    return scores.argmax(axis=0).astype(np.uint8)


def _ballots(tokens: Tokens, voting: Array, voters: _Voters) -> tuple[Array, Array]:
    """For each of these tokens, the languages that it speaks for as a glue word, and as any other word."""
    word, following = tokens.columns.word, np.minimum(voting + 1, len(tokens) - 1)
    phrases = describe_phrases(tokens, voting, voting + 1)
    row, found = _find(voters.letters, phrases["letters"])
    known, glue = voters.known[row] * found, voters.glue[row] * found
    inflected = tokens.words.folded["length"][word[voting]] < tokens.words.cased["length"][word[voting]]
    known |= inflected & _find(voters.english_keys, phrases["key"])[1]

    # A word that several languages share with English speaks for none, and a short one is too often chance.
    words = np.where(known & 1, known == 1, known) * ((glue == 0) & (phrases["length"] > np.where(known & 1, 3, 4)))
    borrowed = tokens.written(*_BORROWED)
    capitalised, particle = tokens.words.cased["capitals"] > 0, tokens.written(*_NAME_PARTICLES)
    next_word, second_word = word[following], word[np.minimum(voting + 2, len(tokens) - 1)]
    before_a_name = capitalised[next_word] | particle[next_word] & capitalised[second_word]  # "de la Tourette"
    silent = borrowed[next_word] | tokens.written("et")[word[voting - 1]] & borrowed[word[voting]]
    silent |= particle[word[voting]] & before_a_name
    opening = np.isin(voting, tokens.bounds) & (phrases["length"] > 1) & ~(before_a_name & (phrases["length"] < 3))
    silent |= (phrases["capitals"] > opening) | (tokens.columns.gap[following] == JOINED)
    return np.where(silent, (glue == 1) & (phrases["length"] > 1), glue), words


def _find(values: Array, wanted: Array) -> tuple[Array, Array]:
    row = np.searchsorted(values, wanted) % len(values)
    return row, values[row] == wanted


@lru_cache(maxsize=1)
def _voters(lexicon: Lexicon) -> _Voters:
    entries = lexicon.index.entries
    rows = np.flatnonzero((entries["spaces"] == 0) & ~entries["is_symbol"])
    english_keys = entries["key"][rows[entries["language"][rows] == 0]]
    rows = rows[np.argsort(entries["letters"][rows])]
    letters, bits = entries["letters"][rows], 1 << entries["language"][rows]
    significance = lexicon.names["significance"].to_numpy()[rows]
    is_glue = (significance == 0) & (entries["standing"][rows] == STANDINGS.index("general"))
    starts = np.flatnonzero(np.append(True, letters[1:] != letters[:-1]))
    known, glue = (np.bitwise_or.reduceat(marks, starts) for marks in (bits, bits * is_glue))
    return _Voters(letters[starts], known, glue, english_keys)
