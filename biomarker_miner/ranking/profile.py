"""What the whole corpus says of each term, whatever the disease."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from biomarker_miner.content.analysis import Content
from biomarker_miner.content.blocks import stack_blocks, unit_rows
from biomarker_miner.matching.spans import Rule
from biomarker_miner.records import Array, Mentions

_GUESSED = (Rule.CORPUS, Rule.UNCONTESTED, Rule.COORDINATION, Rule.REWORDED)
_GENETICS = r"(?i)mutation|allele|genotype|haplotype|polymorphism|genome-wide|\bloci$|heterozyg|homozyg|^genetic|^rs\d"
_MENTIONS_AT_ONCE = 250_000


@dataclass(frozen=True)
class CorpusProfile:
    documents: pa.Table
    terms: pd.DataFrame  # with their inferred categories and background counts
    all_mentions: Mentions
    content: Content
    usable: Array  # the documents that count
    studies: Array  # as in `Evidence`

    @cached_property
    def mentions(self) -> Mentions:
        """A copy of all that count. A campaign does without it."""
        return self.all_mentions[self._counting(self.all_mentions)]

    def mentions_beside(self, is_wanted: Array) -> Iterator[Mentions]:
        """The mentions that count in the documents that name a wanted term, some whole documents at a time."""
        for block in self._blocks():
            counting = self._counting(block)
            named = block.document[counting & is_wanted[block.term]]
            yield block[np.flatnonzero(counting & np.isin(block.document, named, kind="table"))]

    @cached_property
    def is_candidate(self) -> Array:
        return (self.terms["category"] != "other").to_numpy()

    @cached_property
    def is_genetic(self) -> Array:
        return np.asarray(pc.match_substring_regex(pa.array(self.terms["name"]), _GENETICS))

    @cached_property
    def study_kinds(self) -> pd.Categorical:
        return pd.Categorical(self.studies)

    @cached_property
    def presence(self) -> sparse.csr_array:
        """Terms by documents: 1 where a document names a term that is not of the category `other`."""
        safe = self._safe_names
        return sparse.csr_array((np.ones(safe.nnz, np.float32), safe.indices, safe.indptr), shape=safe.shape)

    @cached_property
    def frequency(self) -> Array:
        return np.diff(self.presence.indptr)

    @cached_property
    def safely_named(self) -> Array:
        """The share of each term's documents in which its name needed no guess."""
        safe = self._safe_names.sum(axis=1)
        return np.minimum((safe + 0.5) / (self.frequency + 1), 1)

    def contexts(self, rows: Array) -> Array:
        """These terms' directions in the content space, away from the corpus's centre."""
        places, directions = self._directions
        return directions[places[rows]]

    @cached_property
    def _directions(self) -> tuple[Array, Array]:
        """Most terms are no candidates. They share the first row, which is 0."""
        vectors, present = self.content.space.vectors, self.frequency > 0
        centre = vectors.mean(axis=0, dtype=np.float64, where=self.usable[:, None]).astype(np.float32)
        terms = np.append(0, np.flatnonzero(present))

        def direct(block: slice) -> Array:
            rows = terms[block]
            return unit_rows(self.presence[rows] @ vectors - self.frequency[rows, None].astype(np.float32) * centre)

        directions = stack_blocks(direct, len(terms))
        directions[0] = 0
        return np.cumsum(present) * present, directions

    @cached_property
    def categories(self) -> Array:
        """A number per term, the same for genes and proteins, and for diseases and phenotypes."""
        return pd.factorize(self.terms["category"].replace({"protein": "gene", "phenotype": "disease"}))[0]

    @cached_property
    def branches(self) -> Array:
        """Each term's taxon one level below its category, or -1."""
        taxa = self.terms["taxon"].to_numpy()
        return np.where(taxa >= 0, self.content.taxonomy.lineages()[taxa, 2], -1)

    @cached_property
    def _safe_names(self) -> sparse.csr_array:
        """The cells of `presence`, true where any of the mentions needed no guess."""
        parts = []
        for block in self._blocks():
            rows = np.flatnonzero(self._counting(block) & self.is_candidate[block.term])
            parts.append((~np.isin(block.rule[rows], _GUESSED), block.term[rows], block.document[rows]))
        safe, term, document = map(np.concatenate, zip(*parts, strict=True))
        return sparse.csr_array((safe, (term, document)), shape=(len(self.terms), len(self.documents)))

    def _blocks(self) -> Iterator[Mentions]:
        document = self.all_mentions.document
        cuts = np.searchsorted(document, document[_MENTIONS_AT_ONCE::_MENTIONS_AT_ONCE])
        return (self.all_mentions[start:stop] for start, stop in pairwise([0, *cuts, len(document)]))

    def _counting(self, found: Mentions) -> Array:
        return self.usable[found.document] & (found.rule != Rule.QUALIFIER)


def profile_corpus(
    documents: pa.Table, terms: pd.DataFrame, mentions: Mentions, content: Content, studies: Array
) -> CorpusProfile:
    return CorpusProfile(documents, terms, mentions, content, usable_documents(documents), studies)


def usable_documents(documents: pa.Table) -> Array:
    """A retracted paper counts for nothing, nor does the notice of it."""
    return ~(documents["retracted"].to_numpy() | documents["notice"].to_numpy())
