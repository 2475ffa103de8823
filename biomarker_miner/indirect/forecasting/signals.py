"""What a body of documents says about terms that it never names with a disease."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.indirect.forecasting.methods import Analogies, DocumentGraph, ReflectiveIndex, unit_profiles
from biomarker_miner.records import Array, Taxonomy

_RECENT = 0.3  # of the documents


def association(shared: Array, expected: Array) -> Array:
    """High where two terms share many documents, and more than chance would have it."""
    return np.log1p(shared) * np.log((shared + 1) / (expected + 1)).clip(0)


@dataclass(frozen=True, eq=False)
class Literature:
    presence: sparse.csr_array  # terms by documents, the oldest document first
    terms: pd.DataFrame
    predications: pd.DataFrame  # `subject`, `predicate`, `object`, and the `document` that states it
    taxonomy: Taxonomy
    seed: int

    def part(self, documents: Array | slice) -> Self:
        """These documents alone: nothing that was fitted on the others carries over."""
        places = pd.Index(np.arange(self.presence.shape[1])[documents]).get_indexer(self.predications["document"])
        stated = self.predications.assign(document=places)[places >= 0]
        return replace(self, presence=self.presence[:, documents], predications=stated)

    @cached_property
    def frequency(self) -> Array:
        return np.diff(self.presence.indptr)

    @cached_property
    def together(self) -> sparse.csr_array:
        """Terms by terms: the documents that name both."""
        counts = (self.presence @ self.presence.T).tocsr()
        counts.setdiag(0)
        counts.eliminate_zeros()
        return counts

    def naming(self, disease: Array) -> Array:
        """A mask of the documents that name any of these terms."""
        return self.presence[disease].sum(axis=0) > 0

    def shared(self, disease: Array) -> Array:
        """Each term's documents that name the disease too."""
        return self.presence @ self.naming(disease).astype(np.float32)

    def bridge_weights(self, disease: Array) -> Array:
        """High for terms that the disease's documents name often, and other documents seldom."""
        return association(self.shared(disease), self.frequency * self.naming(disease).mean())

    def signals(self, disease: Array) -> pd.DataFrame:
        """A row per term."""
        shared, about, frequency = self.shared(disease), self.naming(disease), self.frequency + 1
        lean = (shared + about.mean()) / frequency  # the chance that a document on a term is about the disease
        weights, sizes = self.bridge_weights(disease), self._document_sizes
        linking = self._linked @ (shared > 0)
        paths = {
            "linking_terms": linking,
            "linking_share": 10 * linking / (self._partners + 1),
            "specific_bridges": self._linked @ weights,
            "through_conditions": self._linked @ (lean * self._is_condition) / about.mean(),
            "through_molecules": self._linked @ (lean * ~self._is_condition) / about.mean(),
            "kindred_documents": self.presence @ ((self.presence.T @ (lean * (shared > 0))) / sizes) / about.mean(),
        }
        table = pd.DataFrame({name: np.log1p(values) for name, values in paths.items()})
        table["profile"] = self._profiles @ (weights / max(np.linalg.norm(weights), 1e-9))
        for method in self._methods:
            table = table.assign(**method.signals(disease))
        return table.join(self._own_signals)

    @cached_property
    def _methods(self) -> tuple[ReflectiveIndex, DocumentGraph, Analogies]:
        return (
            ReflectiveIndex(self.presence, self.seed),
            DocumentGraph(self.presence, self.terms, self.taxonomy, self.seed),
            Analogies(self.predications, len(self.terms)),
        )

    @cached_property
    def _is_condition(self) -> Array:
        return self.terms["category"].isin(("disease", "phenotype")).to_numpy()

    @cached_property
    def _linked(self) -> sparse.csr_array:
        return (self.together > 0).astype(np.float32)

    @cached_property
    def _partners(self) -> Array:
        return np.diff(self.together.indptr)

    @cached_property
    def _document_sizes(self) -> Array:
        return self.presence.sum(axis=0).clip(1)

    @cached_property
    def _profiles(self) -> sparse.csr_array:
        return unit_profiles(self.together.log1p(), np.log(self.presence.shape[1] / self.frequency.clip(1)))

    @cached_property
    def _own_signals(self) -> pd.DataFrame:
        size = self.presence.shape[1]
        age = np.linspace(0, 1, size)
        counts = {
            "documents": self.frequency,
            "recent_documents": self.presence @ (age > 1 - _RECENT),
            "clinical_documents": self.presence @ self.naming(np.flatnonzero(self._is_condition)),
            "conditions": self._linked @ self._is_condition,
            "partners": self._partners,
        }
        return pd.DataFrame({name: np.log1p(values) for name, values in counts.items()}).assign(
            recency=(self.presence @ age + 0.5) / (self.frequency + 1),
            is_condition=self._is_condition.astype(float),
            is_gene=self.terms["category"].isin(("gene", "protein")).to_numpy(float),
            is_drug=self.terms["is_drug"].to_numpy(float),
        )
