"""SemMedDB's PREDICATION table as NLM distributes it: a MySQL dump as CSV, without a header."""

import csv
import re
from pathlib import Path

from biomarker_miner.corpus.tables import TableRow, read_rows
from biomarker_miner.errors import InputError

# Of the others, the first two number the predication and its sentence, and those after the twelfth are empty.
_POSITIONS = {
    "document": 2,
    "predicate": 3,
    "subject_id": 4,
    "subject": 5,
    "subject_category": 6,
    "subject_novelty": 7,
    "object_id": 8,
    "object": 9,
    "object_category": 10,
    "object_novelty": 11,
}
_WIDTH = 12
_SEPARATORS = ",;\t"
_IDENTIFIER = re.compile(r"C\d{7}|\d+")  # of UMLS, or of a gene
_TITLE_ROWS = 10
_NULL = "\\N"


def read_dump(path: Path) -> list[TableRow]:
    """No rows if the file is not such a dump."""
    lines = read_rows(path)
    for separator in _SEPARATORS:
        opening = [_cells(sheet, cells, separator) for sheet, _, cells in lines[:_TITLE_ROWS]]
        if any(map(_is_predication, opening)):
            first = next(place for place, cells in enumerate(opening) if sum(map(bool, cells)) > _WIDTH // 2)
            split = ((sheet, line, _cells(sheet, cells, separator)) for sheet, line, cells in lines[first:])
            return [_row(path, sheet, line, cells) for sheet, line, cells in split if any(cells)]
    return []


def _cells(sheet: str | None, cells: list[str], separator: str) -> list[str]:
    if sheet is not None:
        return cells
    text = "\t".join(cells).replace(_NULL, "")
    try:
        split = next(csv.reader([text], delimiter=separator, escapechar="\\", skipinitialspace=True))
    except csv.Error:
        return [text]
    return [cell.strip() for cell in split]


def _is_predication(cells: list[str]) -> bool:
    return (
        len(cells) >= _WIDTH
        and cells[_POSITIONS["predicate"]].replace("_", "").isalpha()
        and all(_IDENTIFIER.match(cells[_POSITIONS[end]]) for end in ("subject_id", "object_id"))
        and all(len(cells[_POSITIONS[end]]) == len("dsyn") for end in ("subject_category", "object_category"))
    )


def _row(path: Path, sheet: str | None, line: int, cells: list[str]) -> TableRow:
    if len(cells) < _WIDTH:
        raise InputError(
            f"{path}, line {line}, has {len(cells)} of the {_WIDTH} columns of SemMedDB's PREDICATION table. "
            "Remove the row, or export the table again."
        )
    return TableRow({name: cells[place] for name, place in _POSITIONS.items()}, line, sheet, _POSITIONS)
