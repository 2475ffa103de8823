"""Reading the rows of a workbook that a reviewer hands back. Columns are known by their headers alone."""

from __future__ import annotations

import io
import re
import zipfile
from dataclasses import dataclass
from typing import Any

from openpyxl.utils import get_column_letter

from biomarker_miner.corpus.spreadsheets import NO_VALUE, sheets
from biomarker_miner.errors import InputError
from biomarker_miner.export.cleaning import printable
from biomarker_miner.export.columns import CANDIDATE_COLUMNS, ENTRY_COLUMNS, REVIEWS, SAMPLE_ITEM

ENTRIES = [column.key for column in ENTRY_COLUMNS]
_NAMING = ("term", "concept_id", "form", "relationship", "object")
_KEYS = {
    column.header.casefold(): column.key
    for column in (*CANDIDATE_COLUMNS, SAMPLE_ITEM)
    if column.key in (*_NAMING, *ENTRIES, REVIEWS.key, SAMPLE_ITEM.key)
}
_HEADER_WITHIN = 20  # rows
_DAY_AND_MONTH = re.compile(r"\d{1,2}[-/. ]+(feb|mar|apr|sep|oct|nov|dec)[a-z]*", re.IGNORECASE)


@dataclass(frozen=True)
class Cell:
    address: str
    text: str
    fault: str = ""  # why it cannot be read


Row = dict[str, Cell]  # by the column's key


def returned_rows(content: bytes, name: str) -> list[Row]:
    """The rows of every sheet that has a column to fill in, and one that names the term."""
    grids = list(sheets(content, name, hidden_too=True))
    _refuse_errors_in_ods(content, name)
    tables = [table for sheet, grid in grids if (table := _table(sheet, grid)) is not None]
    if not tables:
        raise InputError(f"No sheet of {name} has the headers Concept ID and Verdict. Hand back the run's workbook.")
    return [row for table in tables for row in table]


def cell_text(value: Any) -> str:
    """A value as it reads, whichever program stored it."""
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else printable(str(value)).strip()


def _refuse_errors_in_ods(content: bytes, name: str) -> None:
    """They read as empty cells, which would withdraw a verdict."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        try:
            cells = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
        except zipfile.BadZipFile as error:
            raise InputError(f"{name} is damaged ({error}). Save it again.") from error
    if b'value-type="error"' in cells:
        raise InputError("A cell of this ods file holds an error. Mend it, or save as xlsx to learn its address.")


def _table(sheet: str, grid: list[list[Any]]) -> list[Row] | None:
    for number, header in enumerate(grid[:_HEADER_WITHIN], 1):
        keys = [_KEYS.get(" ".join(str(value).replace("_", " ").casefold().split())) for value in header]
        if not ({"concept_id", "term"} & set(keys) and set(ENTRIES) & set(keys)):
            continue
        places = [(key, place, f"'{sheet}'!{get_column_letter(place + 1)}") for place, key in enumerate(keys) if key]
        for key, place, column in places:
            if keys.index(key) != place:
                raise InputError(f"{column}{number} repeats the header {header[place]!r}. Rename one of the two.")
        return [
            {key: _cell(f"{column}{line}", row[place]) for key, place, column in places}
            for line, row in enumerate(grid[number:], number + 1)
            if row != header
        ]
    return None


def _cell(address: str, value: Any) -> Cell:
    if value is NO_VALUE:
        return Cell(address, "#", "holds an error, or a formula without a result. Type the value itself.")
    text = cell_text(value)
    if not isinstance(value, str | int | float) or _DAY_AND_MONTH.fullmatch(text):
        return Cell(address, text, f"holds the date {text}, as a spreadsheet makes of SEPT2. Type it again after a '.")
    return Cell(address, text)
