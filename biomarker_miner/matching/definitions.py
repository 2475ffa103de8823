"""What the short forms that a document defines stand for. A definition outranks the lexicon."""

from typing import NamedTuple

import numpy as np

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.mapped import NameIndex
from biomarker_miner.lexicon.specimens import MOLECULES, SPECIMEN_WORDS
from biomarker_miner.lexicon.store import concept_word_keys
from biomarker_miner.matching.names import Names
from biomarker_miner.matching.senses import Senses
from biomarker_miner.matching.spans import (
    Rule,
    expand,
    first_of_each,
    make_spans,
    owners,
    unknown_terms,
    without_overlaps,
)
from biomarker_miner.records import CATEGORIES, Array
from biomarker_miner.text.abbreviations import Definitions, find_uses
from biomarker_miner.text.keys import describe_phrases
from biomarker_miner.text.tokens import Tokens

_LEAST_COVER = 0.75  # of a long form, by the name that ends it
_LEAST_LIKENESS = 0.55  # of a long form's letters, in words from the names of the short form's concept


class Defined(NamedTuple):
    long_forms: Array  # a span per definition; its rule is LONG_FORM or UNKNOWN if no matched name stands for it
    uses: Array  # a span per use of a short form
    shorts: Array  # the hash of each definition's short form


def apply_definitions(
    tokens: Tokens, definitions: Definitions, spans: Array, senses: Senses, names: Names, lexicon: Lexicon
) -> Defined:
    """Each reading of a long form outranks the one before it here."""
    owner = owners(spans, len(tokens))
    first, stop = definitions.long_first, definitions.long_stop
    long_forms = make_spans(first, stop, unknown_terms(describe_phrases(tokens, first, stop)["key"]), Rule.UNKNOWN)

    def read_as(rows: Array, terms: Array, rule: Rule) -> None:
        long_forms["term"][rows], long_forms["rule"][rows] = terms, rule

    # A long form of everyday words ("odds ratio") is no candidate, and only silences its short form.
    rows = np.flatnonzero(names.of_token[stop - 1] >= 0)
    last = names.matches.take(names.of_token[stop[rows] - 1])
    everyday = (last["first"] <= first[rows]) & (last["word"] >= 0)
    read_as(rows[everyday], last["word"][everyday], Rule.NAME)

    rows = np.flatnonzero(owner[stop - 1] >= 0)
    last = spans.take(owner[stop[rows] - 1])
    start, end = tokens.columns.start, tokens.columns.end[stop[rows] - 1]
    cover = (last["term"] >= 0) * (end - start[last["first"]]) / (end - start[first[rows]])
    covers = (cover >= _LEAST_COVER) | _follows_its_specimen(tokens, first[rows], last, lexicon)
    read_as(rows[covers], last["term"][covers], Rule.NAME)
    read_as(*_described_by_long_form(tokens, definitions, spans, owner, senses, lexicon.index), Rule.LONG_FORM)
    read_as(rows[cover >= 1], last["term"][cover >= 1], Rule.NAME)

    shorts = describe_phrases(tokens, definitions.short_first, definitions.short_stop)["cased"]
    return Defined(long_forms, _uses(tokens, definitions, long_forms["term"], spans, owner), shorts)


def _follows_its_specimen(tokens: Tokens, first: Array, last: Array, lexicon: Lexicon) -> Array:
    """Whether each long form is a specimen and then a molecule, as in "fecal calprotectin (FC)"."""
    category = lexicon.categories[np.maximum(last["term"], 0)]
    is_molecule = (last["term"] >= 0) & np.isin(category, [CATEGORIES.index(name) for name in MOLECULES])
    return is_molecule & (last["first"] == first + 1) & tokens.among(SPECIMEN_WORDS)[tokens.columns.word[first]]


def _described_by_long_form(
    tokens: Tokens, definitions: Definitions, spans: Array, owner: Array, senses: Senses, index: NameIndex
) -> tuple[Array, Array]:
    """The definitions whose long form is a variant of a name of what the short form means, and those concepts."""
    span = owner[definitions.short_first]
    rows = np.flatnonzero(span >= 0)
    rows = rows[spans["stop"][span[rows]] == definitions.short_stop[rows]]
    sense, pair_row = expand(*(np.searchsorted(senses.span, span[rows], side) for side in ("left", "right")))
    definition, concept = rows[pair_row], senses.concept[sense]

    likeness = likeness_to(
        tokens, definitions.long_first[definition], definitions.long_stop[definition], concept, index
    )

    # Few other things are abbreviated like a long approved symbol by chance.
    size = tokens.columns.end[definitions.short_stop - 1] - tokens.columns.start[definitions.short_first]
    is_safe = (spans["rule"][span[definition]] == Rule.SYMBOL) & (spans["term"][span[definition]] == concept)
    likeness = likeness + is_safe * np.where(size[definition] >= 5, _LEAST_LIKENESS, _LEAST_LIKENESS / 2)

    best = np.lexsort((-likeness, definition))
    best = best[first_of_each(definition[best])]
    best = best[likeness[best] >= _LEAST_LIKENESS]
    return definition[best], concept[best]


def likeness_to(tokens: Tokens, first: Array, stop: Array, concept: Array, index: NameIndex) -> Array:
    """The share of each long form's letters that lie in words from the names of a concept that has a symbol."""
    token, row = expand(first, stop)
    word = tokens.words.folded[tokens.columns.word[token]]
    keys = concept_word_keys(concept[row], word["hash"])
    shared = index.concept_words.take(np.searchsorted(index.concept_words, keys), mode="clip") == keys
    weight = np.minimum(word["length"], 6)
    return np.bincount(row, weight * shared, len(first)) / np.maximum(np.bincount(row, weight, len(first)), 1)


def _uses(tokens: Tokens, definitions: Definitions, terms: Array, spans: Array, owner: Array) -> Array:
    definition, first = find_uses(tokens, definitions)
    stop = first + (definitions.short_stop - definitions.short_first)[definition]
    # Of two definitions of one short form, the latest so far holds.
    distance = first - definitions.short_first[definition]
    order = np.lexsort((np.abs(distance), distance < 0))
    uses = without_overlaps(make_spans(first, stop, terms[definition], Rule.DEFINED).take(order))

    # A longer name wins over a short form inside it, as "LDL cholesterol" does over "LDL".
    inside = np.zeros(len(uses), bool)
    for edge in (uses["first"], uses["stop"] - 1):
        rows = np.flatnonzero(owner[edge] >= 0)
        around, use = spans[owner[edge[rows]]], uses[rows]
        inside[rows] |= (around["term"] >= 0) & ((around["first"] < use["first"]) | (around["stop"] > use["stop"]))
    return uses[~inside]
