"""Words and phrases that the lexicon lacks."""

from typing import NamedTuple

import numpy as np

from biomarker_miner.matching.spans import Rule, make_spans, owners, unknown_terms, without_overlaps
from biomarker_miner.records import Array
from biomarker_miner.text.compiled import borrowing
from biomarker_miner.text.keys import describe_phrases
from biomarker_miner.text.tokens import HYPHEN, JOINED, SPACE, Columns, Tokens

_HEADS = (
    "acid antibody antigen channel disease enzyme factor hormone index kinase ligand peptide protein ratio receptor "
    "score syndrome transporter"
).split()
_INDICES = ("index", "ratio")
_MOLECULES = ("antigen", "enzyme", "factor", "hormone", "kinase", "peptide", "protein", "receptor")
_LINKS = (
    "activating associated binding containing converting derived inducible interacting like regulated related".split()
)
_MOST_PHRASE_TOKENS = 8


class _Kinds(NamedTuple):
    """Tables of the vocabulary."""

    is_alphanumeric: Array
    is_word: Array  # not just digits
    is_suffix: Array
    is_head: Array


def find_phrases(tokens: Tokens, owner: Array, phrases: Array, is_word: Array) -> Array:
    """Terms made of known parts, such as "triglyceride glucose index" and "zorb-binding protein 3".

    `owner` has each token's span of a concept, `phrases` are the unknown long forms, and `is_word` marks known names.
    """
    word, gap = tokens.columns.word, tokens.columns.gap
    length = tokens.words.cased["length"]
    is_link, is_index = tokens.among(_LINKS), tokens.among(_INDICES)
    head = tokens.places(is_index | tokens.among(_MOLECULES))
    head = head[(head > 1) & (is_index[word[head]] | is_link[word[head - 1]])]
    joins = is_link | tokens.written("to", "/")

    first, parts, running = head.copy(), np.zeros(len(head), int), np.ones(len(head), bool)
    for step in range(1, _MOST_PHRASE_TOKENS + 1):
        token = np.maximum(head - step, 0)
        is_part = (owner[token] >= 0) | ~is_word[token] & (length[word[token]] > 0)
        is_joint = joins[word[token]] & (is_link[word[token]] | (gap[token] <= HYPHEN))
        running &= (is_part | is_joint) & (gap[token + 1] <= SPACE) & (head >= step)
        opens = running & is_part & ~is_joint & ((owner[token] < 0) | (owner[token] != owner[token - 1]))
        opens &= (gap[token] >= SPACE) | (length[word[token - 1]] == 0)
        first[opens] = token[opens]
        parts += opens | running & is_joint
    after = np.minimum(head + 1, len(word) - 1)
    number = tokens.words.cased[word[after]]
    numbered = ~is_index[word[head]] & number["is_number"] & (number["length"] <= 2) & (gap[after] <= SPACE)
    stop = head + 1 + numbered

    is_named = (owner[first] >= 0) & (owner[first] == owner[head]) | (owner[stop] >= 0) & (owner[stop] == owner[head])
    wanted = (parts >= 2) & ~running & ~is_named & (owners(phrases, len(tokens))[head] < 0)
    first, stop = first[wanted], stop[wanted]
    terms = unknown_terms(describe_phrases(tokens, first, stop)["key"])
    return without_overlaps(make_spans(first, stop, terms, Rule.UNKNOWN))


def find_unknown(tokens: Tokens, covered: Array) -> Array:
    """A span for each stretch of words that no name covers, with the numbers tied to it and a head noun after it."""
    word, length = tokens.columns.word, tokens.words.cased["length"]
    is_digits = np.fromiter(map(str.isdigit, tokens.vocabulary), bool, len(length))
    is_suffix = (length == 1) | is_digits | tokens.among(("alpha", "beta", "gamma", "delta"))
    kinds = _Kinds(length > 0, (length > 0) & ~is_digits, is_suffix, tokens.among(_HEADS))
    stretches = np.empty((len(tokens), 2), np.int32)
    first, stop = stretches[: _find_stretches(tokens.columns, kinds, covered, stretches)].T

    phrases = describe_phrases(tokens, first, stop)
    quantity = is_digits[word[first]] & (phrases["capitals"] < 2) & (phrases["length"] - phrases["digits"] < 6)
    wanted = (phrases["length"] >= 3) & (phrases["length"] <= 60) & ~quantity
    short = phrases["cased"] * (phrases["capitals"] >= 2)
    return make_spans(first, stop, unknown_terms(phrases["key"]), Rule.UNKNOWN, short).compress(wanted)


@borrowing
def _find_stretches(columns: Columns, kinds: _Kinds, covered: Array, stretches: Array) -> int:
    count = stop = 0
    for token in range(len(columns.word)):
        if (token >= stop) & kinds.is_word[columns.word[token]] & ~covered[token]:
            first, stop = token, token + 1
            while first > 0 and _follows(columns, kinds, covered, first):
                first -= 1
            while stop < len(columns.word) and _follows(columns, kinds, covered, stop):
                stop += 1
            stretches[count, 0], stretches[count, 1] = first, stop
            count += 1
    return count


@borrowing
def _follows(columns: Columns, kinds: _Kinds, covered: Array, token: int) -> bool:
    """Whether a token continues the term of the one before."""
    before, word, gap = columns.word[token - 1], columns.word[token], columns.gap[token]
    if gap == SPACE:
        return kinds.is_head[word] and kinds.is_word[before] and not covered[token - 1]
    loose = (not covered[token] or kinds.is_suffix[word]) and (not covered[token - 1] or kinds.is_suffix[before])
    tied = gap == JOINED or (gap == HYPHEN and loose)
    return tied and kinds.is_alphanumeric[before] and kinds.is_alphanumeric[word]
