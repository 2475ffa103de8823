"""A spreadsheet's cells, for every reader of one."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from biomarker_miner.errors import InputError

MAX_UNPACKED = 500_000_000
_FREELY_SPANNED = 5_000_000  # cells, nearly all of which may be empty
_FILLED_CELL = re.compile(rb'<c (?:[^>]* )??r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_VALUELESS = re.compile(rb' t="e"|(?:</f>|<f\b[^>]*/>)(?!<v>[^<])')

Grid = list[list[Any]]


class _NoValue:
    """Stands for any error, and for a formula without a result."""

    def __str__(self) -> str:
        return "#VALUE!"


NO_VALUE = _NoValue()


def sheets(content: bytes, name: Path | str, *, hidden_too: bool = False) -> Iterator[tuple[str, Grid]]:
    """Each sheet's title and values, from A1 on. A cell that is merged downwards stands in each row that it spans."""
    try:
        yield from _sheets(content, name, hidden_too)
    except InputError:
        raise
    except BaseException as error:
        # Zip, XML and workbook libraries raise all kinds on damage, and a panic in calamine is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{name} is a damaged or password-protected spreadsheet, or none ({error!s:.200}). Save it again as xlsx."
        ) from error


def _sheets(content: bytes, name: Path | str, hidden_too: bool) -> Iterator[tuple[str, Grid]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    rows_to_search = 0
    for xml in _worksheet_xml(content, name):
        last_row = _last_row(xml, name)
        rows_to_search = max(rows_to_search, last_row if _VALUELESS.search(xml) else 0)
    valueless = _valueless_cells(content, rows_to_search) if rows_to_search else {}
    can_load_merged = b"opendocument" not in content[:100]
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for about in workbook.sheets_metadata:
        if not hidden_too and about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=can_load_merged)
        grid: Grid = sheet.to_python(skip_empty_area=False)
        for row, column in valueless.get(about.name, ()):
            if row < len(grid) and column < len(grid[row]):
                grid[row][column] = NO_VALUE
        for (top, left), (bottom, _) in (sheet.merged_cell_ranges if can_load_merged else None) or []:
            for below in grid[top + 1 : bottom + 1]:
                below[left : left + 1] = grid[top][left : left + 1]
        yield about.name, grid


def _worksheet_xml(content: bytes, name: Path | str) -> Iterator[bytes]:
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > MAX_UNPACKED:
            raise InputError(f"{name} unpacks to over {MAX_UNPACKED // 10**6} MB. Keep only the rows that you need.")
        yield from (archive.read(part) for part in archive.namelist() if re.fullmatch(r"xl/worksheets/.*\.xml", part))


def _last_row(xml: bytes, name: Path | str) -> int:
    """Refuses a vast sheet: calamine allocates the whole rectangle, and ends the process if that fails."""
    letters, rows = {b"A"}, 0
    for cell in _FILLED_CELL.finditer(xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(letters, key=lambda column: (len(column), column))
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))
    if rows * columns > max(_FREELY_SPANNED, len(xml)):
        raise InputError(
            f"{name} has a sheet that is nearly empty but reaches to column {last.decode():.9} and row {rows:,}. "
            "Delete the stray cells far from the table."
        )
    return rows or xml.count(b"<row")  # addresses are optional


def _valueless_cells(content: bytes, rows: int) -> dict[str, list[tuple[int, int]]]:
    """The errors and the formulas without a result, which calamine cannot tell from empty cells."""
    import openpyxl

    typed, shown = (openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=on) for on in (False, True))
    for sheet in (*typed.worksheets, *shown.worksheets):
        sheet.reset_dimensions()  # the size that a file declares includes cells that are only formatted
    return {
        sheet.title: [
            (cell.row - 1, cell.column - 1)
            for cells, values in zip(sheet.iter_rows(1, rows), shown[sheet.title].iter_rows(1, rows), strict=True)
            for cell, value in zip(cells, values, strict=True)
            if value.data_type == "e" or (cell.data_type == "f" and value.data_type == "n" and value.value is None)
        ]
        for sheet in typed.worksheets
    }
