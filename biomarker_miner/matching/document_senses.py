"""Settling risky names by their own document: the words beside them, and what else it names."""

import numpy as np

from biomarker_miner.matching.senses import ALIAS, GENE, SYMBOL, Choice
from biomarker_miner.matching.spans import NO_TERM, Rule, first_of_each, is_in, joined, pair_keys
from biomarker_miner.records import Array
from biomarker_miner.text.tokens import SPACE, Tokens

_AFTER_A_GENE = (
    "allele amplification deficiency deletion expression gene genotype haplotype knockdown knockout locus methylation "
    "mutant mutation overexpression phosphorylation polymorphism promoter protein transcript variant"
).split()
_AFTER_NO_GENE = "criteria questionnaire scale scan score study trial".split()
_AFTER_NO_ALIAS = "cell xenograft".split()
_LABELS = "aim arm class day group part phase set step type".split()  # as in "Aim 2"
_GENES_IN_A_TEXT_ON_GENES = 2


def decide_by_document(tokens: Tokens, choice: Choice, certain: Array) -> None:
    """Change the chosen spans in place. `certain` has the mentions that are beyond doubt."""
    spans, senses, best, plausible = choice
    texts = tokens.owners(spans["first"])
    is_gene = (spans["rule"] <= Rule.SYMBOL) & (best.category == GENE)
    gene_texts = np.unique(pair_keys(texts[is_gene], spans["term"][is_gene])) >> 32
    on_genes = np.bincount(gene_texts, minlength=len(tokens.bounds))[texts] >= _GENES_IN_A_TEXT_ON_GENES
    likely = plausible & on_genes
    spans["term"][likely], spans["rule"][likely] = best.concept[likely], Rule.UNCONTESTED
    ruled_out = _rule_out(tokens, choice, texts)

    risky = (spans["rule"] >= Rule.UNCONTESTED)[senses.span] & ~senses.blocked & ~np.isin(senses.span, ruled_out)
    written_as_symbol = (spans["short"] != 0)[senses.span]
    approved = risky & written_as_symbol & (senses.category == GENE) & (senses.standing <= SYMBOL)
    following = tokens.columns.word.take(spans["stop"], mode="clip")
    cued = tokens.among(_AFTER_A_GENE)[following] | _listed_with_gene(tokens, choice)
    _settle(choice, approved & cued[senses.span], Rule.CONTEXT)

    named = joined(certain, spans.compress(spans["rule"] == Rule.CONTEXT))
    named_keys = pair_keys(tokens.owners(named["first"]), named["term"])
    # "was" stays a verb even in a paper on the gene WAS.
    fitting = ~senses.recased | written_as_symbol & (spans["rule"] != Rule.UNDECIDED)[senses.span]
    rows = np.flatnonzero(risky & fitting & (spans["rule"] != Rule.CONTEXT)[senses.span])
    supported = np.zeros(len(senses.span), bool)
    supported[rows] = is_in(pair_keys(texts[senses.span[rows]], senses.concept[rows]), named_keys)
    _settle(choice, supported, Rule.SUPPORTED)


def _rule_out(tokens: Tokens, choice: Choice, texts: Array) -> Array:
    """An alias after a number is a unit. One before "cells", or a symbol before "scale", is no gene in its text.

    Returns the spans that are labels, which nothing can make genes.
    """
    spans, word = choice.spans, tokens.columns.word
    is_gene = choice.best.category == GENE
    is_label = is_gene & tokens.among(_LABELS)[word[spans["first"]]] & (spans["stop"] - spans["first"] == 2)
    is_label &= tokens.columns.gap[spans["stop"] - 1] == SPACE
    is_label &= tokens.words.letters["is_number"][word[spans["stop"] - 1]]
    rows = np.flatnonzero(is_gene & (spans["rule"] >= Rule.UNCONTESTED))
    alias = (spans["rule"][rows] == Rule.UNCONTESTED) & (choice.best.standing[rows] == ALIAS)
    first, stop = spans["first"][rows], spans["stop"][rows]
    excludes, joins = tokens.among(_AFTER_NO_ALIAS), tokens.among(("and", "or"))
    after = [word.take(stop + step, mode="clip") for step in range(3)]
    something_else = tokens.among(_AFTER_NO_GENE)[after[0]] | alias & (
        excludes[after[0]] | joins[after[0]] & excludes[after[2]]
    )
    is_unit = alias & tokens.words.letters["is_number"][word[first - 1]] & (tokens.columns.gap[first] == SPACE)
    is_unit &= (stop - first <= 2) & (tokens.columns.end[stop - 1] - tokens.columns.start[first] <= 3)
    keys = pair_keys(texts[rows], choice.best.concept[rows])
    doubted = np.append(rows[is_in(keys, keys[something_else]) | is_unit], np.flatnonzero(is_label))
    spans["term"][doubted], spans["rule"][doubted], spans["short"][doubted] = NO_TERM, Rule.UNDECIDED, 0
    return np.flatnonzero(is_label)


def _listed_with_gene(tokens: Tokens, choice: Choice) -> Array:
    """Whether each span stands beside a safe gene symbol in a list, as KIT does in "KIT, KRAS"."""
    spans = choice.spans
    separates = tokens.among(("and", "or")) | tokens.written(",", "/")
    adjacent = (spans["first"][1:] == spans["stop"][:-1] + 1) & separates[tokens.columns.word[spans["stop"][:-1]]]
    gene = (spans["rule"] == Rule.SYMBOL) & (choice.best.category == GENE) & (choice.best.standing == SYMBOL)
    listed = np.zeros(len(spans), bool)
    listed[1:] = adjacent & gene[:-1]
    listed[:-1] |= adjacent & gene[1:]
    return listed


def _settle(choice: Choice, chosen: Array, rule: Rule) -> None:
    spans, senses = choice.spans, choice.senses
    rows = np.flatnonzero(chosen)
    rows = rows[first_of_each(senses.span[rows])]
    settled = senses.span[rows]
    spans["term"][settled], spans["rule"][settled], spans["short"][settled] = senses.concept[rows], rule, 0
