"""Opening a compiled lexicon's files. They are memory-mapped and need no compiled code, so this takes no time."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from biomarker_miner.records import Array


class NameIndex(NamedTuple):
    """`entries` has a row per name, sorted by key. `slots` leads from a key to its first row, or holds -1."""

    entries: Array
    slots: Array
    keys: Array  # a bit set of the keys, small enough to stay in the processor's cache
    prefixes: Array  # a bit set of the hashes that some longer name starts with
    concept_words: Array  # sorted `concept_word_keys`


def read_table(folder: Path, name: str) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(folder / f"{name}.arrow"))).read_all()


def read_array(folder: Path, name: str) -> Array:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def read_index(folder: Path) -> NameIndex:
    return NameIndex(*(read_array(folder, name) for name in NameIndex._fields))
