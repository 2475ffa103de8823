"""Looking up and summing a table of pairs, which has a row per term and document, in that order."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from biomarker_miner.content.blocks import row_blocks
from biomarker_miner.records import Array

_ITEMS_AT_ONCE = 500_000


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    return np.flatnonzero(opens_run(values))


def opens_run(values: Array) -> Array:
    opens = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=opens[1:])
    return opens


def sum_by_term(pairs: pd.DataFrame, columns: Mapping[str, Array | pd.Series]) -> pd.DataFrame:
    """A row per term: its number of `documents`, and the sum of each of these columns of the pairs."""
    term = pairs["term"].to_numpy()
    starts = run_starts(term)
    sums = {name: np.add.reduceat(np.asarray(column), starts) for name, column in columns.items()}
    return pd.DataFrame({"documents": np.diff(starts, append=len(term)), **sums}, pd.Index(term[starts], name="term"))


def locate_items(pairs: pd.DataFrame, items: pd.DataFrame) -> Array:
    """The row of the pair that each item of evidence belongs to, or -1."""
    keys, found = _keys(pairs), np.full(len(items), -1, np.int32)
    for block in row_blocks(len(items), _ITEMS_AT_ONCE) if len(keys) else ():
        wanted = _keys(items.iloc[block])
        rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        found[block] = np.where(keys[rows] == wanted, rows, -1)
    return found


def having(pairs: pd.DataFrame, located: Array, is_chosen: Array | pd.Series) -> Array:
    """Whether each pair has one of the chosen items. `located` is what `locate_items` gives."""
    has = np.zeros(len(pairs) + 1, bool)
    has[located[np.asarray(is_chosen)]] = True
    return has[:-1]


def _keys(table: pd.DataFrame) -> Array:
    return table["term"].to_numpy(np.int64) << 32 | table["document"].to_numpy()
