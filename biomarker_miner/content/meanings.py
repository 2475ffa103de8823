"""What each unknown term is, from its name, its near context and the paper's hypernym."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from biomarker_miner.content.blocks import map_blocks
from biomarker_miner.content.clues import Clues, branch_clues, context_clues, name_clues
from biomarker_miner.content.kinds import has_word, kinds_by_rule, names_a_class
from biomarker_miner.content.term_model import TermModel, clue_matrix, weight_targets
from biomarker_miner.content.weighting import column_sums
from biomarker_miner.records import Array, Index, Taxonomy

LEAST_PROBABILITY = 0.5  # of being a molecule, of being a condition, or of being a measurement
_LEAST_FOR_LONE_LABEL = 0.9  # authors label samples, devices and groups much as genes and drugs are labelled
_MOST_SLIP_DOCUMENTS = 10
_SLIP_RARITY = 5  # the right name has this many times the documents of a slip
_FAMILIES = {"gene": 0, "protein": 0, "chemical": 0, "disease": 1, "phenotype": 1, "measurement": 2, "other": 3}


@dataclass(frozen=True)
class Observations:
    """All that is known of the unknown terms before there is a map. The arrays have a row for each."""

    model: TermModel
    clues: sparse.csr_array
    ruled: Array
    variant: Array
    least_probability: Array
    is_class: Array


def infer_meanings(index: Index, taxonomy: Taxonomy, hypernyms: pd.DataFrame, model: TermModel) -> pd.DataFrame:
    """A row per row of `hypernyms`.

    `kind` is "new" for a molecule, measurement or condition, which has a `taxon` of level 3; all other kinds have -1.
    `probability` is that of the likeliest of these three, and 0 where a rule decided.
    """
    return decide_meanings(index, taxonomy, hypernyms, observe_terms(index, taxonomy, model))


def observe_terms(index: Index, taxonomy: Taxonomy, model: TermModel) -> Observations:
    assert index.contexts is not None and index.resemblances is not None
    terms = np.flatnonzero(~index.terms["known"].to_numpy())
    names = index.terms["name"].iloc[terms]
    written, rows = names.tolist(), np.searchsorted(terms, index.contexts["term"].to_numpy())
    clues = term_clues(written, index.resemblances, index.contexts, rows, np.full(len(terms), -1), taxonomy)
    documents = column_sums(index.counts, np.ones_like)
    return Observations(
        model,
        clue_matrix(clues, model.vocabulary, len(terms)),
        kinds_by_rule(written, index.contexts, rows),
        _settle_lookalikes(index.resemblances, index.terms["name"], documents, terms),
        np.where((documents[terms] == 1) & ~has_word(names), _LEAST_FOR_LONE_LABEL, LEAST_PROBABILITY),
        names_a_class(names) | index.resemblances["is_family"].to_numpy(),
    )


def decide_meanings(
    index: Index, taxonomy: Taxonomy, hypernyms: pd.DataFrame, seen: Observations, workers: int = 1
) -> pd.DataFrame:
    """The rest of `infer_meanings`, which needs the paper's hypernyms."""
    assert index.resemblances is not None
    terms, model, ruled, variant = hypernyms["term"].to_numpy(), seen.model, seen.ruled, seen.variant
    crossed = _cross_clues(hypernyms["best"].to_numpy(), taxonomy)
    clues = seen.clues + clue_matrix([crossed], model.vocabulary, len(terms))
    choose = _chooser(model.classes)
    blocks = map_blocks(lambda rows: choose(model.probabilities(clues[rows])), len(terms), workers)
    chosen, probability, other = map(np.concatenate, zip(*blocks, strict=True))

    is_free, is_sure = (ruled == "") & (variant == ""), probability >= seen.least_probability
    # A word that is one letter from a name, as "homologue" is, need not be a slip.
    is_variant = (ruled == "") & (variant != "") & ((variant != "misspelling") | (other != "word"))
    is_new = is_free & is_sure
    kind = np.select([is_new, is_variant, ruled != ""], ["new", variant, ruled], other)
    branches = {taxonomy.names[taxon]: taxon for taxon in np.flatnonzero(taxonomy.level == 3)}
    taxa = np.array([branches.get(branch, -1) for branch in model.classes["branch"]])
    return pd.DataFrame(
        {
            "term": terms,
            "kind": kind,
            "taxon": np.where(is_new, taxa[chosen], -1),
            "probability": probability * is_free,
            "is_drug": is_new & model.classes["is_drug"].to_numpy()[chosen],
            "is_class": is_new & seen.is_class,
            "variant_of": np.where(is_variant, index.resemblances["variant_of"], ""),
        }
    )


def term_clues(
    names: list[str], parts: pd.DataFrame, contexts: pa.Table, rows: Array, cross_taxa: Array, taxonomy: Taxonomy
) -> Iterator[Clues]:
    yield from name_clues(names, parts, taxonomy)
    yield from context_clues(contexts, rows)
    yield _cross_clues(cross_taxa, taxonomy)


def _cross_clues(cross_taxa: Array, taxonomy: Taxonomy) -> Clues:
    return branch_clues("cross-tabulation", cross_taxa, taxonomy)


def _settle_lookalikes(resemblances: pd.DataFrame, names: pd.Series, documents: Array, terms: Array) -> Array:
    """Each term's `variant`. A lookalike is a slip if it is rare beside the right name."""
    variant, own = resemblances["variant"].to_numpy(), documents[terms]
    meant = names.isin(resemblances["variant_of"][variant == "lookalike"]).to_numpy()
    by_name = pd.Series(documents[meant]).groupby(names[meant].to_numpy()).max()
    right = by_name.reindex(resemblances["variant_of"], fill_value=0).to_numpy()
    is_slip = (own <= _MOST_SLIP_DOCUMENTS) & (right >= _SLIP_RARITY * own)
    return np.where(variant == "lookalike", np.where(is_slip, "misspelling", ""), variant)


def _chooser(classes: pd.DataFrame) -> Callable[[Array], tuple[Array, Array, Array]]:
    family, branches = classes["category"].map(_FAMILIES).to_numpy(), classes["branch"].to_numpy()
    categories = weight_targets(classes)[1][len(classes) :] > 0

    def choose(probabilities: Array) -> tuple[Array, Array, Array]:
        """Each term's best class in its best category, that family's probability, and its kind if it is in none."""
        families = np.column_stack([probabilities[:, family == number].sum(axis=1) for number in range(4)])
        best = families[:, :3].argmax(axis=1)
        sums = np.column_stack([probabilities[:, members].sum(axis=1) for members in categories])
        category = (sums * (family[categories.argmax(axis=1)] == best[:, None])).argmax(axis=1)
        other = branches[(probabilities * (family == 3)).argmax(axis=1)]
        chosen = (probabilities * categories[category]).argmax(axis=1)
        return chosen, families[:, :3].max(axis=1), np.where(families[:, 3] >= 0.5, other, "unsure")

    return choose
