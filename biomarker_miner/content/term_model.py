"""A linear model from a term's clues to its class. `benchmarks/fit_term_classes.py` fits the shipped one."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from scipy import sparse

from biomarker_miner.content.clues import Clues
from biomarker_miner.lexicon.tables import BUILT
from biomarker_miner.records import Array

Vocabulary = dict[str, pa.Array]  # each slot's values; a clue's column counts on through the slots

_HEADER_LINES = 2


@dataclass(frozen=True)
class TermModel:
    classes: pd.DataFrame  # category, branch (a taxon of level 3, or a kind of `other`), is_drug
    vocabulary: Vocabulary
    weights: Array  # clues by classes

    def probabilities(self, clues: sparse.csr_array) -> Array:
        """Terms by classes, from a `clue_matrix`."""
        scores = clues @ self.weights
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def clue_matrix(clues: Iterable[Clues], vocabulary: Vocabulary, size: int) -> sparse.csr_array:
    """Terms by the vocabulary's clues."""
    offsets = np.cumsum([0, *map(len, vocabulary.values())])
    offset = dict(zip(vocabulary, offsets[:-1].tolist(), strict=True))
    parts = [
        (np.zeros(0, np.float32), np.zeros(0, np.int32), np.zeros(0, np.int32))
    ]  # a corpus may have no unknown term
    for clue in clues:
        if clue.slot in vocabulary and len(clue.rows):
            columns = pc.index_in(clue.values, vocabulary[clue.slot]).fill_null(-1).to_numpy()[clue.codes]
            kept = columns >= 0
            rows, strengths = clue.rows[kept].astype(np.int32), clue.strengths[kept].astype(np.float32)
            parts.append((strengths, rows, columns[kept] + offset[clue.slot]))
    strengths, rows, columns = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((strengths, (rows, columns)), shape=(size, offsets[-1]))


def read_model(folder: Path = BUILT) -> TermModel:
    """A clue's weights are pairs such as `gene:4` and `12:-7`: a category or a class, and tenths of log odds."""
    classes = pd.read_csv(folder / "term-classes.tsv", sep="\t", index_col="class")
    table = csv.read_csv(
        folder / "term-clues.tsv",
        csv.ReadOptions(skip_rows=_HEADER_LINES),
        csv.ParseOptions(delimiter="\t", quote_char=False),
        csv.ConvertOptions(column_types=dict.fromkeys(("slot", "value", "weights"), pa.string())),
    ).combine_chunks()
    targets, members = weight_targets(classes)
    pairs = pc.split_pattern(table["weights"], " ")
    halves = pc.split_pattern(pc.list_flatten(pairs), ":")
    cells = pc.list_parent_indices(pairs), pc.index_in(pc.list_element(halves, 0), pa.array(targets))
    tenths = pc.list_element(halves, 1).cast(pa.float32()).to_numpy()
    stored = sparse.csr_array((tenths / 10, tuple(map(np.asarray, cells))), shape=(len(table), len(targets)))
    slots = table["slot"].unique().to_pylist()
    vocabulary = {slot: table["value"].filter(pc.equal(table["slot"], slot)).combine_chunks() for slot in slots}
    return TermModel(classes, vocabulary, stored @ members)


def weight_targets(classes: pd.DataFrame) -> tuple[list[str], Array]:
    """The names of all that a weight can apply to, and a table of these by the classes that each one covers."""
    codes, categories = pd.factorize(classes["category"])
    members = np.vstack([np.eye(len(classes)), codes == np.arange(len(categories))[:, None]])
    return [*map(str, classes.index), *categories], members.astype(np.float32)
