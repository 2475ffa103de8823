"""Finding the cues in tokens: phrases with spaCy's matcher, single words by vocabulary, and statistics."""

import re
from collections import defaultdict
from functools import cache
from itertools import pairwise

import numpy as np

from biomarker_miner.evidence import flags as f
from biomarker_miner.evidence.wording import CUES, PUNCTUATION
from biomarker_miner.matching.spans import expand
from biomarker_miner.records import Array
from biomarker_miner.text.tokens import JOINED, LINE, Tokens

_LEVEL = 0.05
_REACH = 90  # characters from the name of a ratio to its interval
_INNERMOST = re.compile(r"\(([^()]*)\)")
_P_VALUE = re.compile(
    r"[Pp]s?[\s(-]*(?:values?|for trend|trend)?\)?\s*(?P<sign>[=<>≤≥])(?:\s*or\s*=|/?=)?\s*"
    r"(?P<value>0?[.·]\d+|0,\d+|1\.0)"
    r"(?P<exponent>\s*[xX×*eE]\s*[-−\d])?"
)
_INTERVAL = re.compile(r"(?:CI|intervals?)[\])]?[\s:=,\[(]*([-−]?\d*\.\d+)\s*(?:-|–|to|,)\s*([-−]?\d*\.\d+)")
_RATIO = re.compile(r"(?:OR|HR|RR)\b|(?:odds|hazard|risk) ratio|relative risk")


def _spell_out(pattern: str) -> set[str]:
    """Groups are set aside from the inside out and filled from the outside in, so only chosen ones multiply."""
    groups: dict[str, list[str]] = {}
    while group := _INNERMOST.search(pattern):
        mark = f"\0{len(groups)}\1"
        groups[mark] = group[1].split("|")
        pattern = pattern[: group.start()] + mark + pattern[group.end() :]
    spelled = {pattern}
    for mark, choices in reversed(groups.items()):
        spelled = {text.replace(mark, choice) for text in spelled for choice in choices}
    return spelled


class CueMatcher:
    def __init__(self) -> None:
        import spacy
        from spacy.matcher import PhraseMatcher
        from spacy.tokens import Doc

        meanings: dict[tuple[str, ...], int] = defaultdict(int, {(mark,): bit for mark, bit in PUNCTUATION.items()})
        for bits, phrases in CUES:
            for pattern in phrases.split(", "):
                for spelled in sorted(_spell_out(pattern)):
                    meanings[tuple(spelled.split())] |= bits
        self._words = ["_", *sorted({word for phrase in meanings for word in phrase})]
        self._numbers = {word: number for number, word in enumerate(self._words)}
        self._alone = np.array([meanings.get((word,), 0) for word in self._words], np.int64)
        self._adjacent = np.zeros((len(self._words), len(self._words)), bool)
        self._vocab = spacy.blank("xx").vocab
        self._matcher = PhraseMatcher(self._vocab)
        self._bits: dict[int, int] = {}
        by_meaning = defaultdict(list)
        for phrase, bits in meanings.items():
            if len(phrase) > 1:
                by_meaning[bits].append(Doc(self._vocab, words=list(phrase)))
                for left, right in pairwise(phrase):
                    self._adjacent[self._numbers[left], self._numbers[right]] = True
        for bits, patterns in by_meaning.items():
            self._matcher.add(str(bits), patterns)
            self._bits[self._vocab.strings[str(bits)]] = bits

    def __call__(self, tokens: Tokens, masked: Array) -> tuple[Array, Array]:
        """Each token's bits, and whether it continues a phrase. Masked tokens are part of no cue."""
        keys = (word if len(word) in (2, 3) and word.isupper() else word.lower() for word in tokens.vocabulary)
        known = np.array([self._numbers.get(key.replace("’", "'"), 0) for key in keys], np.int32)
        known[tokens.written("NOT")] = self._numbers["not"]
        words = known[tokens.columns.word]
        bits = self._alone[words]
        bits[masked] &= np.where(bits[masked] & f.SPECIMEN, -1, 0)  # "serum albumin" still names its specimen
        words[masked] = 0
        first, stop, meaning = self._phrases(words, tokens.columns.gap)
        continues = np.zeros(len(tokens), bool)
        continues[expand(first + 1, stop)[0]] = True
        bits[first] = meaning
        bits[_unspaced_stops(tokens)] = f.BREAK
        _mark_statistics(tokens, bits)
        return bits, continues

    def _phrases(self, words: Array, gaps: Array) -> tuple[Array, Array, Array]:
        from spacy.tokens import Doc

        # Only runs of words that follow each other in some phrase go to spaCy, each ended by a blank.
        joined = np.append(self._adjacent[words[:-1], words[1:]] & (gaps[1:] != LINE), False)
        places = np.flatnonzero(joined | np.roll(joined, 1))
        places = np.insert(places, np.flatnonzero(~joined[places]) + 1, -1)
        spelled = np.array(self._words, object)[np.where(places < 0, 0, words[places])]
        matches = self._matcher(Doc(self._vocab, words=spelled.tolist()))
        kept, reached = [], 0
        for key, first, stop in sorted(matches, key=lambda match: (match[1], -match[2])):
            if first >= reached:
                kept.append((first, stop - 1, self._bits[key]))
                reached = stop
        firsts, lasts, meanings = np.array(kept, np.int64).reshape(-1, 3).T
        return places[firsts], places[lasts] + 1, meanings


@cache
def cue_matcher() -> CueMatcher:
    return CueMatcher()


def _unspaced_stops(tokens: Tokens) -> Array:
    """Full stops where an abstract's sections were joined with no space, as in "were measured.Leptin was"."""
    stops = np.flatnonzero(tokens.written(".")[tokens.columns.word[:-1]] & (tokens.columns.gap[1:] == JOINED))
    opening = tokens.words.cased[tokens.columns.word[stops + 1]]
    return stops[(opening["capitals"] > 0) & (opening["length"] > 1)]


def _mark_statistics(tokens: Tokens, bits: Array) -> None:
    """Mark P values and confidence intervals by whether they reject the null."""
    places = np.flatnonzero(tokens.written("p", "P", "ps", "Ps", "CI", "interval", "intervals")[tokens.columns.word])
    for place, start in zip(places.tolist(), tokens.columns.start[places].tolist(), strict=True):
        if found := _P_VALUE.match(tokens.text, start):
            value = float(found["value"].replace("·", ".").replace(",", "."))
            null = not found["exponent"] and (value > _LEVEL or (value == _LEVEL and found["sign"] in ">≥"))
        elif found := _INTERVAL.match(tokens.text, start):
            low, high = (float(bound.replace("−", "-")) for bound in found.groups())
            sentence = max(tokens.text.rfind(". ", max(start - _REACH, 0), start), start - _REACH, 0)
            null = low < (1 if low > 0 and _RATIO.search(tokens.text, sentence, start) else 0) < high
        else:
            continue
        bits[place] = f.INSIGNIFICANT if null else f.SIGNIFICANT
