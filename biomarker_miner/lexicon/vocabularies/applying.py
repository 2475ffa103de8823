"""Which entries of a vocabulary apply to a campaign's diseases, and which concepts they are."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from biomarker_miner.errors import InputError
from biomarker_miner.lexicon.diseases import CONDITIONS, Disease
from biomarker_miner.lexicon.lookup import Lexicon
from biomarker_miner.lexicon.specimens import resolve_marker
from biomarker_miner.lexicon.vocabularies.entries import curie
from biomarker_miner.records import Array

_OBJECTS_SHOWN = 20
_COLLECTION = r"^(HP|KEGG|WP|REACTOME|BIOCARTA|HALLMARK|DOID|MONDO)_(?=\D)"
_QUALIFIER = r"(?i),? (susceptibility to|protection against|association with)\b.*|\s*\(\w+:\w+\)$"


def match_vocabulary(
    entries: pd.DataFrame, diseases: Sequence[Disease], lexicon: Lexicon, targets: Sequence[int] = ()
) -> pd.DataFrame:
    """A row per disease and entry that applies to it, with `disease`, `concept` (or -1) and `by_identifier` added."""
    codes, objects = _distinct(entries["object"], entries["object_identifiers"])
    identified = _identify(objects, lexicon)
    conditions, genes = [], []
    for (name, _), row in zip(objects, identified, strict=True):
        conditions.append({row} if row >= 0 else set(_named_conditions(name, lexicon)))
        genes.append({row} if row >= 0 or not len(targets) else set(lexicon.resolve(name, ("gene", "protein"))))
    wanted = set(targets)
    for_all = [not name or (len(rows) == 1 and rows <= wanted) for (name, _), rows in zip(objects, genes, strict=True)]
    chosen = []
    for disease in diseases:
        members = set(disease.members.tolist())
        is_disease = [bool(rows) and rows <= members for rows in conditions]
        chosen.append(np.flatnonzero((np.array(for_all, bool) | np.array(is_disease, bool))[codes]))
    matched = entries.iloc[np.concatenate([np.empty(0, int), *chosen])].reset_index(drop=True)
    _refuse_unrelated(entries, matched, diseases)
    matched["disease"] = np.repeat([disease.name for disease in diseases], [len(rows) for rows in chosen])
    return _with_concepts(matched, lexicon)


def _distinct(names: pd.Series, identifiers: pd.Series) -> tuple[Array, list[tuple[str, tuple[str, ...]]]]:
    pairs = pd.Series(list(zip(names.tolist(), map(tuple, identifiers), strict=True)), dtype=object)
    codes, distinct = pd.factorize(pairs)
    return codes, distinct.tolist()


def _identify(things: Sequence[tuple[str, tuple[str, ...]]], lexicon: Lexicon) -> list[int]:
    """The concept of each one's first known identifier, or -1. A name may itself be an identifier."""
    lists = [(*identifiers, curie(name)) for name, identifiers in things]
    known = lexicon.identified({one for identifiers in lists for one in identifiers if one})
    return [next((known[one] for one in identifiers if one in known), -1) for identifiers in lists]


def _named_conditions(name: str, lexicon: Lexicon) -> list[int]:
    return next((rows for text in _readings(name) if text and (rows := lexicon.resolve(text, CONDITIONS))), [])


def _readings(name: str) -> Iterator[str]:
    """A disease's name as written, then as gene sets and catalogues wrap and invert it."""
    yield name
    plain = re.sub(_QUALIFIER, "", re.sub(_COLLECTION, "", name).replace("_", " "))
    if plain != name:
        yield plain
    if ", " in plain:
        yield " ".join(reversed(plain.split(", ")))
    if plain and len(plain.split()) == 1:
        yield f"{plain} disease"


def _with_concepts(matched: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    codes, terms = _distinct(matched["term"], matched["identifiers"])
    identified = _identify(terms, lexicon)
    concepts, names = [], []
    for (term, identifiers), row in zip(terms, identified, strict=True):
        meanings = [row] if row >= 0 else resolve_marker(term, lexicon)
        concepts.append(meanings[0] if len(meanings) == 1 else -1)
        about = lexicon.concept(row) if row >= 0 and term in identifiers else None  # the file gave no name
        names.append(about["symbol"] or about["name"] if about else term)
    return matched.assign(
        term=np.array(names, object)[codes],
        concept=np.array(concepts, np.int64)[codes],
        by_identifier=np.array(identified, np.int64)[codes] >= 0,
    )


def _refuse_unrelated(entries: pd.DataFrame, matched: pd.DataFrame, diseases: Sequence[Disease]) -> None:
    for file in sorted(set(entries["file"].unique()) - set(matched["file"].unique())):
        named = entries.loc[entries["file"] == file, "object"].value_counts().index
        more = f"; and {len(named) - _OBJECTS_SHOWN:,} more" if len(named) > _OBJECTS_SHOWN else ""
        raise InputError(
            f"The vocabulary {file} names none of the diseases ({'; '.join(one.name for one in diseases)}). "
            f"It names: {'; '.join(named[:_OBJECTS_SHOWN])}{more}. "
            "Use a vocabulary of these diseases, or give targets if it is about genes."
        )
