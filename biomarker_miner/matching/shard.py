"""Matching one shard of texts: all that can be decided without the rest of the corpus."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.matching.coined import find_coined
from biomarker_miner.matching.contexts import unknown_contexts
from biomarker_miner.matching.definitions import Defined, apply_definitions
from biomarker_miner.matching.document_senses import decide_by_document
from biomarker_miner.matching.languages import detect_languages
from biomarker_miner.matching.names import Names, find_names
from biomarker_miner.matching.qualifiers import demote_denied, find_qualifiers
from biomarker_miner.matching.rewording import find_reworded
from biomarker_miner.matching.senses import USER, Choice, choose_senses
from biomarker_miner.matching.spans import Rule, in_order, joined, overlay, owners, pair_keys, without_overlaps
from biomarker_miner.matching.species import sentence_species
from biomarker_miner.matching.unknown import find_phrases, find_unknown
from biomarker_miner.records import Array, Mentions
from biomarker_miner.text.abbreviations import Definitions, find_definitions
from biomarker_miner.text.compiled import borrowing
from biomarker_miner.text.keys import describe_phrases
from biomarker_miner.text.sentences import Sentences, split_sentences
from biomarker_miner.text.tokens import Tokens, tokenise


@dataclass(frozen=True)
class ShardMatches:
    size: int
    mentions: Mentions  # with terms as in a SPAN
    shorts: Array  # for each mention, as in a SPAN
    words: pa.Table  # document, concept, count: the general words
    definitions: pa.Table  # short, term, written: once per document
    spellings: pa.Table  # term, name, count: how the unknown terms are written
    coinages: pa.Table  # as COINED
    contexts: pa.Table  # of the unknown terms


def match_shard(texts: list[str], lexicon: Lexicon) -> ShardMatches:
    tokens = tokenise(texts)
    sentences = split_sentences(tokens)
    languages = detect_languages(tokens, lexicon)
    names = find_names(tokens, sentences, languages, lexicon.index)
    definitions = find_definitions(tokens, sentences)

    choice = choose_senses(names, lexicon)
    spans = choice.spans
    reworded = find_reworded(tokens, spans, choice.best.category, languages, lexicon)
    defined = apply_definitions(tokens, definitions, spans, choice.senses, names, lexicon)
    variants = without_overlaps(defined.long_forms[defined.long_forms["rule"] == Rule.LONG_FORM])
    certain = joined(spans.compress(spans["rule"] <= Rule.SYMBOL), variants, reworded)
    decide_by_document(tokens, choice, certain)
    spans = overlay(overlay(spans, variants), defined.uses)
    spans = overlay(spans, _beyond(reworded, spans))
    coined, coinages = find_coined(tokens, spans, lexicon)
    spans = _without_blocked(overlay(spans, _beyond(coined, spans)), choice)
    demote_denied(tokens, spans, lexicon)

    phrases = defined.long_forms[defined.long_forms["rule"] == Rule.UNKNOWN]
    decided = spans["rule"] != Rule.UNDECIDED
    owner, is_word = owners(spans.compress(decided), len(tokens)), names.of_token >= 0
    mentioned = owner >= 0
    phrases = joined(phrases, find_phrases(tokens, owner, phrases, is_word))
    unknown = joined(find_unknown(tokens, mentioned | is_word | (owners(phrases, len(tokens)) >= 0)), phrases)
    unknown = unknown.compress(languages[tokens.owners(unknown["first"])] == 0)  # no general words in other languages
    spans = in_order(spans.compress(decided | (spans["short"] != 0)), unknown, find_qualifiers(tokens, spans, lexicon))
    return ShardMatches(
        len(texts),
        _mentions(tokens, sentences, spans),
        spans["short"].copy(),
        _count_words(tokens, names, mentioned, lexicon),
        _count_definitions(tokens, definitions, defined),
        _count_spellings(tokens, unknown),
        coinages,
        unknown_contexts(tokens, spans, lexicon),
    )


def _beyond(new: Array, spans: Array) -> Array:
    """The new spans that reach beyond any decided span that they touch. A list's members always do."""
    decided = spans.compress(spans["rule"] != Rule.UNDECIDED)
    if not len(decided):
        return new
    around = decided.take(np.searchsorted(decided["first"], new["first"], "right") - 1)
    inside = (around["first"] <= new["first"]) & (around["stop"] >= new["stop"])
    same = (around["first"] == new["first"]) & (around["stop"] == new["stop"])
    return new.compress(~inside | (new["rule"] == Rule.COORDINATION) | same & (new["rule"] == Rule.PATTERN))


def _without_blocked(spans: Array, choice: Choice) -> Array:
    """The user's block holds even against a definition."""
    senses = choice.senses
    blocked = senses.blocked & (senses.standing == USER)
    keys = pair_keys(choice.spans["first"][senses.span[blocked]], senses.concept[blocked])
    return spans.compress(~np.isin(pair_keys(spans["first"], spans["term"]), keys)) if len(keys) else spans


def _mentions(tokens: Tokens, sentences: Sentences, spans: Array) -> Mentions:
    first = spans["first"]
    document = tokens.owners(first)
    offset = tokens.text_starts.astype(np.int32)[document]
    return Mentions(
        document,
        sentences.numbers(first, document),
        tokens.columns.start[first] - offset,
        tokens.columns.end[spans["stop"] - 1] - offset,
        spans["term"].copy(),
        spans["rule"].copy(),
        sentence_species(tokens, sentences)[sentences.of_token[first]],
    )


def _count_words(tokens: Tokens, names: Names, mentioned: Array, lexicon: Lexicon) -> pa.Table:
    pairs = np.empty(len(names.matches), np.int64)
    count = _list_words(names.matches, tokens.bounds, lexicon.column("significance"), mentioned, pairs)
    pairs, counts = np.unique(pairs[:count], return_counts=True)
    columns = {"document": pairs >> 32, "concept": pairs & 0xFFFFFFFF, "count": counts}
    return pa.table({name: column.astype(np.int32) for name, column in columns.items()})


@borrowing
def _list_words(matches: Array, bounds: Array, significance: Array, mentioned: Array, pairs: Array) -> int:
    """The `pair_keys` of the significant general words that are no part of a mention, and their number."""
    count = text = 0
    for match in matches:
        while match.first >= bounds[text + 1]:
            text += 1
        pairs[count] = text << 32 | match.word
        count += (match.word >= 0) & (significance[match.word] > 0) & ~mentioned[match.first]
    return count


def _count_definitions(tokens: Tokens, definitions: Definitions, defined: Defined) -> pa.Table:
    table = pa.table(
        {
            "document": tokens.owners(definitions.short_first),
            "short": defined.shorts,
            "term": defined.long_forms["term"],
            "written": pa.array(tokens.strings(definitions.short_first, definitions.short_stop), pa.string()),
        }
    )
    once = table.group_by(["document", "short", "term"], use_threads=False).aggregate([("written", "first")])
    return pa.table({"short": once["short"], "term": once["term"], "written": once["written_first"]})


def _count_spellings(tokens: Tokens, unknown: Array) -> pa.Table:
    phrases = describe_phrases(tokens, unknown["first"], unknown["stop"])
    spelling = phrases["cased"] ^ phrases["spaces"] ^ phrases["key"] << np.uint64(1)
    _, rows, counts = np.unique(spelling, return_index=True, return_counts=True)
    names = pa.array(tokens.strings(unknown["first"][rows], unknown["stop"][rows]), pa.string())
    return pa.table({"term": unknown["term"][rows], "name": names, "count": counts})
