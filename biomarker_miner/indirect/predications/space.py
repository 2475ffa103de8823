"""Predications, and the semantic vectors that encode them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from biomarker_miner.errors import InputError
from biomarker_miner.indirect.predications.bits import bundle, elemental
from biomarker_miner.records import Array

UNDIRECTED = ("associated_with", "associates", "coexists_with", "compared_with", "interacts_with", "resembles")
MAX_CONCEPTS = 300_000  # building takes 12 kB for each
MAX_PREDICATES = 100  # pairs of them are searched
_INVERSE = "~"


class Profiles(NamedTuple):
    """What the vectors encode, without their noise. A trait is a role with the concept at its other end."""

    weights: sparse.csr_array  # concepts × traits, in rows of length 1
    has: sparse.csr_array  # the same with ones
    others: Array  # per trait
    ties: sparse.csr_array  # concepts × concepts: the weight of their links in any role


@dataclass(frozen=True)
class PredicationSpace:
    """`concepts` has `concept_id`, `name` and `category`, and `vectors` has a row for each.

    `statements` has a row each time a `document` states a `subject`, `predicate` and `object`.
    `links` has each distinct predication from both ends: `concept`, `role`, `other` and `weight`, ordered by concept.
    A role is a predicate or its inverse.
    """

    concepts: pd.DataFrame
    statements: pd.DataFrame
    links: pd.DataFrame
    roles: list[str]
    vectors: Array

    @cached_property
    def role_vectors(self) -> Array:
        return _role_vectors(self.roles)

    @cached_property
    def profiles(self) -> Profiles:
        concept, role, other, weight = (self.links[name].to_numpy() for name in ("concept", "role", "other", "weight"))
        count = len(self.concepts)
        traits, columns = np.unique(role.astype(np.int64) * count + other, return_inverse=True)
        lengths = np.sqrt(np.bincount(concept, weight**2, count))
        unit = weight / np.where(lengths > 0, lengths, 1)[concept]
        weights = sparse.csr_array((unit, (concept, columns)), (count, len(traits)))
        has = sparse.csr_array((np.ones(len(concept)), (concept, columns)), weights.shape)
        return Profiles(weights, has, traits % count, sparse.csr_array((weight, (concept, other)), (count, count)))

    @cached_property
    def _statements_by_subject(self) -> dict[Any, Any]:
        return self.statements.groupby(["subject", "predicate"], sort=False).indices

    @cached_property
    def _objects(self) -> Array:
        return self.statements["object"].to_numpy()

    def links_of(self, concept: int) -> pd.DataFrame:
        first, stop = np.searchsorted(self.links["concept"].to_numpy(), [concept, concept + 1])
        return self.links.iloc[first:stop]

    def predication(self, concept: int, role: int, other: int) -> tuple[int, str, int]:
        """A link as subject, predicate and object."""
        name = self.roles[role]
        return (other, name.removeprefix(_INVERSE), concept) if name.startswith(_INVERSE) else (concept, name, other)

    def stating(self, subject: int, predicate: str, target: int) -> Array:
        """The rows of `statements` that say so."""
        found = []
        for first, second in {(subject, target), (target, subject) if predicate in UNDIRECTED else (subject, target)}:
            rows = self._statements_by_subject.get((first, predicate), np.empty(0, int))
            found.append(rows[self._objects[rows] == second])
        return np.sort(np.concatenate(found))


def inverse(role: str) -> str:
    if role in UNDIRECTED:
        return role
    return role.removeprefix(_INVERSE) if role.startswith(_INVERSE) else _INVERSE + role


def build_space(concepts: pd.DataFrame, statements: pd.DataFrame) -> PredicationSpace:
    """S(a) += E(predicate) ⊗ E(b) · log(1 + frequency) · (idf(predicate) + idf(b)), and the same from b's end."""
    predicates = sorted(statements["predicate"].unique())
    if len(concepts) > MAX_CONCEPTS or len(predicates) > MAX_PREDICATES:
        raise InputError(
            f"There are {len(concepts):,} concepts and {len(predicates):,} predicates, and the limits are "
            f"{MAX_CONCEPTS:,} and {MAX_PREDICATES}. Leave out the rare ones."
        )
    roles = sorted({*predicates, *map(inverse, predicates)})
    forward = pd.Index(roles).get_indexer(statements["predicate"])
    backward = pd.Index(roles).get_indexer(pd.Index([inverse(role) for role in roles]))[forward]
    ends = pd.DataFrame(
        {
            "concept": np.concatenate([statements["subject"], statements["object"]]),
            "role": np.concatenate([forward, backward]),
            "other": np.concatenate([statements["object"], statements["subject"]]),
            "document": np.tile(statements["document"], 2),
        }
    )
    documents = statements["document"].nunique()
    role_idf, other_idf = (np.log(documents / ends.groupby(key)["document"].nunique()) for key in ("role", "other"))
    links = ends.groupby(["concept", "role", "other"]).size().reset_index(name="count")
    links["weight"] = np.log1p(links.pop("count")) * (links["role"].map(role_idf) + links["other"].map(other_idf))
    role, other, weight = (links[column].to_numpy() for column in ("role", "other", "weight"))
    bounds = np.searchsorted(links["concept"], np.arange(len(concepts) + 1))
    vectors = bundle(bounds, _role_vectors(roles), role, elemental(concepts["concept_id"]), other, weight)
    return PredicationSpace(concepts, statements, links, roles, vectors)


def _role_vectors(roles: list[str]) -> Array:
    return elemental(f"predicate {role}" for role in roles)
