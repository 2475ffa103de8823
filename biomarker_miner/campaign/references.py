"""Finding each disease's reference terms among the terms of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.diseases import CONDITIONS, Disease, did_you_mean
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.reference_sets import ReferenceTerm, read_reference_set, shipped_reference_terms
from biomarker_miner.lexicon.specimens import resolve_marker
from biomarker_miner.records import BIOMARKER, RELATIONSHIPS, Array
from biomarker_miner.text.keys import name_keys

ADD_A_NAME = "To have it found in the documents, list it in a table of your own names (--names)."
_MOST_SUGGESTIONS = 10
_MEANT = {BIOMARKER: ("gene", "protein", "chemical", "measurement")}


@dataclass(frozen=True)
class ReferenceSet:
    origin: str
    shipped: bool
    by_disease: dict[str, list[ReferenceTerm]]  # by the campaign's disease names
    notices: tuple[str, ...] = ()


def choose_reference_set(
    path: Path | None, diseases: Sequence[Disease], lexicon: Lexicon, until: int | None = None
) -> ReferenceSet:
    """The terms for each disease, without those established after `until`."""
    chosen = _by_disease(path, diseases, lexicon)
    if until is None:
        return chosen
    terms = {term for listed in chosen.by_disease.values() for term in listed}
    later = {term for term in terms if term.year and term.year > until}
    undated = sum(term.year is None for term in terms)
    notices = [f"Left out {len(later)} reference terms from after {until}."] * bool(later)
    if undated:
        notices.append(f"{undated} undated reference terms were used. They may hold knowledge from after {until}.")
    by_disease = {name: [t for t in listed if t not in later] for name, listed in chosen.by_disease.items()}
    return replace(chosen, by_disease=by_disease, notices=(*chosen.notices, *notices))


def _by_disease(path: Path | None, diseases: Sequence[Disease], lexicon: Lexicon) -> ReferenceSet:
    """A disease takes the terms listed for it and for broader diseases, and the user's terms for its subtypes."""
    listed = read_reference_set(path) if path else shipped_reference_terms()
    meanings = {name: lexicon.resolve(name, CONDITIONS) for name in dict.fromkeys(term.disease for term in listed)}
    by_disease = {}
    for disease in diseases:
        kin = np.append(disease.broader, disease.members) if path else disease.broader
        wanted = {name for name, concepts in meanings.items() if np.isin(concepts, kin).any()}
        by_disease[disease.name] = [term for term in listed if term.disease in wanted]
    if path is None:
        return ReferenceSet("the shipped, model-labelled reference set", True, by_disease)
    for name in (name for name, concepts in meanings.items() if not concepts):
        near = lexicon.suggest(name, CONDITIONS)
        if any(disease.concept in lexicon.resolve(other, CONDITIONS) for other in near for disease in diseases):
            raise InputError(f"{path} names an unknown disease, {name!r}. {did_you_mean(near)}")
    if listed and not any(by_disease.values()):
        raise InputError(
            f"{path} has no term for this campaign's diseases. Its `disease` column names: {', '.join(meanings)}."
        )
    used = {term.disease for terms in by_disease.values() for term in terms}
    unused = ", ".join(name for name in meanings if name not in used)
    notices = (f"The reference terms for {unused} belong to none of this campaign's diseases.",) if unused else ()
    return ReferenceSet(path.name, False, by_disease, notices)


def locate_references(
    listed: Sequence[ReferenceTerm], terms: pd.DataFrame, lexicon: Lexicon
) -> tuple[dict[str, Array], list[str]]:
    """The rows of `terms` for each relationship, and a notice for each term that means nothing or several things."""
    concept, forms = terms["concept"].to_numpy(), terms["form"].array

    @cache
    def unknown() -> dict[int, int]:
        unlisted = terms["name"][(concept < 0) | (terms["form"] != "")]  # unknown and coined terms go by their spelling
        return dict(zip(name_keys(unlisted.tolist()).tolist(), unlisted.index, strict=True))

    as_unknown = name_keys([term.term for term in listed]).tolist()
    rows: dict[str, list[int]] = {relationship: [] for relationship in RELATIONSHIPS}
    notices: list[str] = []
    for term, key in zip(listed, as_unknown, strict=True):
        meant = _MEANT.get(term.relationship, (*CONDITIONS, "measurement"))
        concepts = resolve_marker(term.term, lexicon, meant) or resolve_marker(term.term, lexicon)
        if len(concepts) == 1:
            form = lexicon.concept(concepts[0])["form"]
            rows[term.relationship] += [
                int(row) for row in np.flatnonzero(concept == concepts[0]) if forms[row] == form
            ]
        elif concepts:
            meanings = "; ".join("{name} ({concept_id})".format(**lexicon.concept(row)) for row in concepts)
            notices.append(f"The reference term {term.term!r} was left out, since it can mean: {meanings}.")
        elif key in unknown():
            rows[term.relationship].append(unknown()[key])
        else:
            near = lexicon.suggest(term.term) if len(notices) < _MOST_SUGGESTIONS else []
            remedy = f"{did_you_mean(near)} {ADD_A_NAME}".strip()
            notices.append(f"The reference term {term.term!r} was left out, since the lexicon lacks it. {remedy}")
    return {name: np.unique(np.array(found, dtype=int)) for name, found in rows.items()}, notices
