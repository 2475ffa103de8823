"""CSV files that are the same bytes on every system, and hold no formulas."""

from __future__ import annotations

import csv
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from biomarker_miner.export.cleaning import printable

# A signed number, or a sign alone, is not a formula.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?!(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?%?)?\s*\Z))")
_NOT_PLAIN = r"^[ =@+-]|[^ -~]"  # All other text is written as it is.


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write every column. A list is joined by `;`, and text that a spreadsheet would run gets a leading `'`."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_field, table.columns))
        writer.writerows(zip(*(_fields(column) for _, column in table.items()), strict=True))


def _fields(column: pd.Series) -> list[Any]:
    if pd.api.types.is_integer_dtype(column):
        return column.to_numpy(dtype=object, na_value="").tolist()
    if pd.api.types.is_numeric_dtype(column):
        # As text, a float32 keeps its short spelling.
        return column.astype(str).where(column.notna(), "").tolist()
    values = column.to_numpy(dtype=object, na_value="").tolist()
    is_text = isinstance(column.dtype, pd.StringDtype)
    for row in np.flatnonzero(column.str.contains(_NOT_PLAIN, na=False)).tolist() if is_text else range(len(values)):
        values[row] = _field(values[row])
    return values


def _field(value: Any) -> str:
    text = printable(_joined(value) if isinstance(value, list | tuple | np.ndarray) else str(value))
    return "'" + text if _FORMULA.match(text) else text


def _joined(items: Any) -> str:
    text = ";".join(map(str, items))
    if text.count(";") < len(items):
        return text
    return ";".join(str(item).replace(";", "%3B") for item in items)
