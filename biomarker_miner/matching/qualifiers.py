"""Names that qualify a longer one, as dopamine does in "dopamine receptor". They are mentions, but no evidence."""

import numpy as np

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.store import entry_ranges
from biomarker_miner.matching.rewording import whole_names
from biomarker_miner.matching.spans import Rule, expand, make_spans, without_overlaps
from biomarker_miner.records import CATEGORIES, Array
from biomarker_miner.text.keys import describe_phrases
from biomarker_miner.text.tokens import JOINED, Tokens

_CHEMICAL, _PROTEIN, _DISEASE, _OTHER = map(CATEGORIES.index, ("chemical", "protein", "disease", "other"))
_SHORTEST = 4


def demote_denied(tokens: Tokens, spans: Array, lexicon: Lexicon) -> None:
    """In "non-obese" a condition only qualifies those who lack it. Changes the spans in place."""
    denied = tokens.among(("non",))[tokens.columns.word[spans["first"] - 1]] & (spans["rule"] == Rule.NAME)
    denied &= (spans["stop"] - spans["first"] == 1) & (lexicon.categories[spans["term"].clip(0)] == _DISEASE)
    spans["rule"][denied] = Rule.QUALIFIER


def find_qualifiers(tokens: Tokens, spans: Array, lexicon: Lexicon) -> Array:
    """Chemicals within the name of anything else, and diseases and proteins within a name of the category `other`."""
    spans = spans.compress((spans["stop"] - spans["first"] > 1) & (spans["term"] >= 0) & (spans["rule"] == Rule.NAME))
    spans = spans.compress(lexicon.categories[spans["term"]] != _CHEMICAL)
    first, stop, outer = map(
        np.concatenate, zip(*(_inner_phrases(tokens, spans, size) for size in (1, 2)), strict=True)
    )
    terms = _whole_names_at(tokens, first, stop, lexicon)
    inner, around = lexicon.categories[terms], lexicon.categories[spans["term"][outer]]
    wanted = (terms >= 0) & ((inner == _CHEMICAL) | (inner == _DISEASE) & (around == _OTHER))
    wanted[wanted] = ~lexicon.concepts["is_class"].take(terms[wanted]).to_numpy()
    wanted |= (terms >= 0) & (inner == _PROTEIN) & (around == _OTHER)
    return without_overlaps(make_spans(first[wanted], stop[wanted], terms[wanted], Rule.QUALIFIER))


def _inner_phrases(tokens: Tokens, spans: Array, size: int) -> tuple[Array, Array, Array]:
    """The first and stop tokens of whole words that stand before the end of a span, and the row of that span."""
    first, outer = expand(spans["first"], spans["stop"] - size)
    whole_words = (tokens.columns.gap[first] != JOINED) & (tokens.columns.gap[first + size] != JOINED)
    whole_words &= tokens.words.letters["length"][tokens.columns.word[first]] >= _SHORTEST
    return first[whole_words], first[whole_words] + size, outer[whole_words]


def _whole_names_at(tokens: Tokens, first: Array, stop: Array, lexicon: Lexicon) -> Array:
    """Only a phrase with a key that the lexicon has is worth matching, and that only once."""
    phrases = describe_phrases(tokens, first, stop)
    spelling = phrases["cased"] ^ (stop - first).astype(np.uint64) << np.uint64(62)
    _, examples, same = np.unique(spelling, return_index=True, return_inverse=True)
    listed = entry_ranges(lexicon.index, phrases["key"][examples])[:, 0] >= 0
    texts = tokens.strings(first[examples[listed]], stop[examples[listed]])
    terms = np.full(len(examples), -1)
    terms[listed] = whole_names(texts, np.zeros(len(texts), np.uint8), lexicon)
    return terms[same]
