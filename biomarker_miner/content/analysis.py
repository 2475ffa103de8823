"""The content stages in their order, and what they tell of the unknown terms."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from biomarker_miner.callbacks import Progress, no_progress
from biomarker_miner.content.blocks import one_blas_thread
from biomarker_miner.content.features import document_features
from biomarker_miner.content.hypernyms import infer_hypernyms
from biomarker_miner.content.information_map import InformationMap, fit_map
from biomarker_miner.content.meanings import decide_meanings, observe_terms
from biomarker_miner.content.space import ContentSpace, fit_space
from biomarker_miner.content.term_model import read_model
from biomarker_miner.records import Array, Index, Taxonomy

_STAGE = "Mapping"


@dataclass(frozen=True)
class Content:
    taxonomy: Taxonomy
    space: ContentSpace
    map: InformationMap
    hypernyms: pd.DataFrame  # by the paper's method
    meanings: pd.DataFrame
    features: Array


def analyse(index: Index, taxonomy: Taxonomy, seed: int, workers: int = 1, progress: Progress = no_progress) -> Content:
    progress(_STAGE, 0, 3)
    # Finding the space's axes takes one core, so the unknown terms are looked at meanwhile.
    with one_blas_thread(), ThreadPoolExecutor(1) as beside:
        observing = beside.submit(lambda: observe_terms(index, taxonomy, read_model()))
        if workers <= 1:
            observing.result()
        space = fit_space(index, taxonomy, seed, workers)
    progress(_STAGE, 1, 3)
    information_map = fit_map(space.vectors, index, seed, workers)
    progress(_STAGE, 2, 3)
    hypernyms = infer_hypernyms(index, taxonomy, space, information_map, workers)
    meanings = decide_meanings(index, taxonomy, hypernyms, observing.result(), workers)
    features = document_features(index, taxonomy, space, information_map, workers)
    progress(_STAGE, 3, 3)
    return Content(taxonomy, space, information_map, hypernyms, meanings, features)


def classify_terms(index: Index, content: Content) -> pd.DataFrame:
    """The index's terms, the unknown ones with their inferred taxon, category and traits, and all with `hypernym`."""
    columns = {name: index.terms[name].to_numpy().copy() for name in ("taxon", "is_drug", "is_class")}
    for name, column in columns.items():
        column[content.meanings["term"]] = content.meanings[name]
    taxon = columns["taxon"]
    taxonomy, placed = content.taxonomy, taxon >= 0
    return index.terms.assign(
        **columns,
        category=np.where(placed, taxonomy.category[taxon], index.terms["category"]),
        hypernym=np.where(placed, taxonomy.names[taxon], ""),
    )
