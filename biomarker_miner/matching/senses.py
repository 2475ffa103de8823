"""Choosing among the concepts that a matched name can mean, by the name alone."""

from typing import NamedTuple

import numpy as np

from biomarker_miner.lexicon.background import background
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.tables import STANDINGS
from biomarker_miner.matching.names import Names
from biomarker_miner.matching.spans import NO_TERM, Rule, expand, first_of_each, make_spans
from biomarker_miner.records import CATEGORIES, Array

USER, ADDED, SYMBOL, ALIAS = (STANDINGS.index(standing) for standing in ("user", "added", "symbol", "alias"))
GENE, PROTEIN = CATEGORIES.index("gene"), CATEGORIES.index("protein")
_DECISIVE_RATIO = 4  # of two concepts' documents in PubMed


class Senses(NamedTuple):
    """A row per concept that a span can mean, ordered by span and then best first."""

    span: Array
    concept: Array
    standing: Array
    category: Array
    recased: Array
    blocked: Array


class Choice(NamedTuple):
    spans: Array
    senses: Senses
    best: Senses  # a row per span
    plausible: Array  # the undecided spans that would be their best sense in a text on genes


def choose_senses(names: Names, lexicon: Lexicon) -> Choice:
    """A span for each match with a biomedical sense."""
    has_senses = names.readings["senses"] > 0
    matches = names.matches.compress(has_senses.take(names.matches["reading"]))
    readings = names.readings.compress(has_senses)
    once = _choose_for_readings(names.phrases.compress(has_senses), readings, names.senses, lexicon)

    reading = (np.cumsum(has_senses) - 1).take(matches["reading"])
    spans = once.spans.take(reading)
    spans["first"], spans["stop"] = matches["first"], matches["stop"]
    first_sense = readings["first_sense"].take(reading)
    sense, span = expand(first_sense, first_sense + readings["senses"].take(reading))
    senses = Senses(span, *(column.take(sense) for column in once.senses[1:]))
    best = Senses(np.arange(len(spans)), *(column.take(reading) for column in once.best[1:]))
    return Choice(spans, senses, best, once.plausible.take(reading))


def _choose_for_readings(phrases: Array, readings: Array, fitting: Array, lexicon: Lexicon) -> Choice:
    """A span for each reading, without a place in the text."""
    entries, recased = lexicon.index.entries.take(fitting["entry"]), fitting["recased"]
    span = np.repeat(np.arange(len(readings)), readings["senses"])
    # A name in the text's own language outranks an English one.
    rank = 2 * entries["standing"] + 7 * recased + 6 * (entries["language"] == 0) + 40 * entries["is_blocked"]
    documents = background(lexicon).documents[entries["concept"]] + 1
    # Within a rank, a gene comes before a record of its protein, and then the better known concept.
    order = np.argsort(((span * 128 + rank) * 2 + (entries["category"] == PROTEIN) << 24) - documents, kind="stable")
    columns = (entries["concept"], entries["standing"], entries["category"], recased, entries["is_blocked"])
    senses = Senses(span, *(column[order] for column in columns))
    first = np.flatnonzero(first_of_each(span))
    best, rank, documents = Senses(*(column[first] for column in senses)), rank[order], documents[order]

    is_symbol = entries["is_symbol"][order]
    rival = (rank == rank[first][span]) & (senses.concept != best.concept[span]) & (senses.category != PROTEIN)
    # Concepts that share a full name are nearly the same thing, unless they are two genes.
    rival &= (is_symbol | (senses.category == GENE)) & (_DECISIVE_RATIO * documents > documents[first][span])
    barred = best.blocked | (np.bincount(span[rival], minlength=len(first)) > 0)

    short = (is_symbol[first] | best.recased) & (best.standing != USER)
    rule, plausible = _judge(phrases, best, short, readings["word"] >= 0)
    rule[barred] = Rule.UNDECIDED
    beyond_doubt = (rule == Rule.SYMBOL) & (phrases["digits"] > 0)
    open_to_corpus = short & ~beyond_doubt & (phrases["capitals"] > 0) & (phrases["spaces"] == 0)
    open_to_corpus[span[senses.blocked & (senses.standing == USER)]] = False
    term = np.where(rule == Rule.UNDECIDED, NO_TERM, best.concept)
    nowhere = np.zeros(len(readings), np.int32)
    spans = make_spans(nowhere, nowhere, term, rule, phrases["cased"] * open_to_corpus)
    return Choice(spans, senses, best, plausible & ~barred & (rule == Rule.UNDECIDED))


def _judge(phrases: Array, best: Senses, short: Array, also_a_word: Array) -> tuple[Array, Array]:
    """The longer a symbol is, and the closer its spelling and the better its standing, the safer it is."""
    size, numbered, unspaced = phrases["length"], phrases["digits"] > 0, phrases["spaces"] == 0
    letters, as_written = size - phrases["digits"], ~best.recased
    chosen_by_hand = as_written & (best.standing <= ADDED) | (best.standing == USER)
    approved = best.standing <= SYMBOL
    safe = as_written & approved & (letters >= 2) & (size >= 4)
    distinctive = np.where(
        as_written,
        (letters >= 2) & (size >= np.where(best.standing < ALIAS, 3, 4)),
        numbered & unspaced & (letters >= 2) & (size >= 4) & (approved | (phrases["capitals"] > 0))  # not "min-1"
        | (letters >= np.where(approved, 4, 5)) & (phrases["capitals"] > 0),
    )
    rule = np.select(
        [also_a_word & ~chosen_by_hand, ~short, safe, distinctive | chosen_by_hand],
        [Rule.UNDECIDED, Rule.NAME, Rule.SYMBOL, Rule.UNCONTESTED],
        Rule.UNDECIDED,
    )
    spelt_as_gene = np.where(also_a_word, as_written & approved, as_written | approved & (phrases["capitals"] > 0))
    return rule, (best.category == GENE) & short & unspaced & (size >= 3) & spelt_as_gene
