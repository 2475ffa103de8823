"""Writing a workbook in which text stays text and no limit of Excel's loses anything unannounced."""

from __future__ import annotations

import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high
from typing import Any

import openpyxl
from lxml.etree import LxmlError, SerialisationError
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from biomarker_miner.errors import BiomarkerMinerError
from biomarker_miner.export.citations import Link
from biomarker_miner.export.cleaning import printable

MAX_ROWS = 1_048_576
MAX_LINKS = 65_530  # per sheet
MAX_CELL = 32_767  # UTF-16 code units
MAX_SHEET_NAME = 31

_MAX_ROW_HEIGHT = 409
_MAX_TABLE_LINES = 12
_CUT_MARK = " … [cut at Excel's limit]"
_NOT_IN_SHEET_NAMES = re.compile(r"[\\/*?:\[\]\s]+")
_READ_AS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as "A".

_NAVY, _RED = "FF1F3A5F", "FFB3261E"
_FONT = {"name": "Calibri", "size": 11}
_BANNER = {"font": Font(**_FONT, bold=True, color="FFFFFFFF"), "fill": PatternFill("solid", fgColor=_NAVY)}
_WRAPPED = Alignment(horizontal="left", vertical="top", wrap_text=True)
_TOP = Alignment(vertical="top")
_RULE = Side("thin", "FFD9D2BC")
_ENTRY = {"fill": PatternFill("solid", fgColor="FFFFF8E1"), "border": Border(_RULE, _RULE, _RULE, _RULE)}
STYLES: dict[str, dict[str, Any]] = {
    "text": {},
    "wrapped": {"alignment": _WRAPPED},
    "name": {"font": Font(**_FONT, bold=True), "number_format": "@", "alignment": _WRAPPED},
    "symbol": {"number_format": "@"},  # Retyping SEPT2 in such a cell does not make it a date.
    "count": {"number_format": "#,##0_W"},  # _W leaves a gap before the next column.
    "year": {"number_format": "0_W"},
    "score": {"number_format": "0.0_W"},
    "entry": {**_ENTRY, "alignment": Alignment(horizontal="center", vertical="top")},
    "remark": {**_ENTRY, "number_format": "@", "alignment": _WRAPPED},
    "link": {"font": Font(**_FONT, color="FF0B5CAD", underline="single"), "alignment": _WRAPPED},
    "header": {**_BANNER, "alignment": Alignment(vertical="top", wrap_text=True)},
    "warning": {**_BANNER, "fill": PatternFill("solid", fgColor=_RED), "alignment": _TOP},
    "mark": {"font": Font(**_FONT, bold=True, color=_RED)},
    "title": {"font": Font(name="Calibri", size=16, bold=True, color=_NAVY)},
    "section": _BANNER,
    "label": {"font": Font(**_FONT, bold=True, color=_NAVY), "alignment": _WRAPPED},
    "paragraph": {"alignment": _WRAPPED},
}
_SHOWN_WHEN_EMPTY = {name for name, style in STYLES.items() if "fill" in style}


@dataclass(frozen=True)
class Column:
    """A column of a table sheet. `key` names the DataFrame's column, and `style` is a key of `STYLES`."""

    key: str
    header: str
    width: int
    style: str = "text"
    meaning: str = ""
    choices: Sequence[str] = ()  # those of its drop-down list
    prompt: str = ""  # shown beside a selected cell; Excel allows 255 characters


CONFIDENTIAL = "CONFIDENTIAL"
CONFIDENTIAL_COLUMN = Column("confidential", CONFIDENTIAL, 15, "mark")


class Book:
    """A workbook that is written row by row. `notices` tells of each limit that was met."""

    def __init__(self, reserved_names: Iterable[str] = (), *, confidential: bool = False) -> None:
        self._confidential = confidential
        self._workbook = openpyxl.Workbook(write_only=True)
        self._workbook.properties.creator = "biomarker-miner"
        # Excel keeps "History" for itself.
        self._taken = {name.upper() for name in ("History", *reserved_names)}
        self._notices: dict[str, None] = {}

    def __enter__(self) -> Book:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            return
        # openpyxl streams each sheet to a temporary file. Left open, the streams print tracebacks when collected.
        for worksheet in self._workbook.worksheets:
            for stream in filter(None, (worksheet._rows, worksheet._writer)):
                with suppress(LxmlError, OSError):
                    stream.close()
        if isinstance(error, SerialisationError):
            raise BiomarkerMinerError(
                f"Cannot write the workbook's temporary files in {tempfile.gettempdir()} ({error}). "
                "Free some space on that disk, or set TMPDIR to a folder on another."
            ) from error

    @property
    def notices(self) -> list[str]:
        return list(self._notices)

    def notice(self, text: str) -> None:
        self._notices[text] = None

    def free_name(self, wanted: str) -> str:
        """A valid sheet name that is like `wanted`, and unlike any other whatever the letter case."""
        stem = _NOT_IN_SHEET_NAMES.sub(" ", _READ_AS_ESCAPE.sub(" ", printable(wanted))).strip(" '") or "Sheet"
        number = 1
        while True:
            suffix = f" ({number})" if number > 1 else ""
            name = _cut(stem, MAX_SHEET_NAME - len(suffix)).rstrip(" '") + suffix
            if name.upper() not in self._taken:
                self._taken.add(name.upper())
                return name
            number += 1

    def add_sheet(self, name: str, widths: Sequence[int]) -> Sheet:
        worksheet = self._workbook.create_sheet(name)
        for position, width in enumerate(widths, 1):
            worksheet.column_dimensions[get_column_letter(position)].width = width
        worksheet.page_setup.orientation = "landscape"
        worksheet.page_setup.fitToHeight = 0
        worksheet.sheet_properties.pageSetUpPr.fitToPage = True
        if self._confidential:
            worksheet.oddHeader.center.text = CONFIDENTIAL
            worksheet.sheet_properties.tabColor = _RED
        return Sheet(self, worksheet, widths)

    def add_table(self, name: str, columns: Sequence[Column], rows: Sequence[Sequence[Any]], frozen: int = 1) -> None:
        """Add a sheet with a filter, keeping the header and `frozen` columns in view. Excess rows get more sheets."""
        if self._confidential and CONFIDENTIAL_COLUMN not in columns:
            columns, rows = [*columns, CONFIDENTIAL_COLUMN], [[*row, None] for row in rows]
        styles = [column.style for column in columns]
        headings = ["warning" if column == CONFIDENTIAL_COLUMN else "header" for column in columns]
        for start in range(0, max(len(rows), 1), MAX_ROWS - 1):
            part = rows[start : start + MAX_ROWS - 1]
            sheet = self.add_sheet(self.free_name(name) if start else name, [column.width for column in columns])
            if start:
                self.notice(f"Sheet '{name}' has more rows than Excel allows, and goes on in '{sheet.name}'.")
            sheet.worksheet.freeze_panes = f"{get_column_letter(frozen + 1)}2"
            sheet.worksheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(part) + 1}"
            sheet.worksheet.row_dimensions[1].height = 32
            for position, column in enumerate(columns, 1):
                if column.choices and part:
                    letter = get_column_letter(position)
                    sheet.worksheet.data_validations.append(_drop_down(column, f"{letter}2:{letter}{len(part) + 1}"))
            sheet.append([column.header for column in columns], headings)
            for row, lines in zip(part, _lines_needed(columns, part), strict=True):
                sheet.append(row, styles, lines)

    def save(self, path: Path) -> None:
        archive = io.BytesIO()  # On a full disk, openpyxl would leave its zip file open.
        self._workbook.save(archive)
        path.write_bytes(archive.getbuffer())


class Sheet:
    def __init__(self, book: Book, worksheet: Any, widths: Sequence[int]) -> None:
        self._widths = widths
        self.worksheet = worksheet
        self.name: str = worksheet.title
        self._book = book
        self._rows = 0
        self._links = 0
        # Setting a font or fill costs more than writing the cell, so each style is registered once.
        self._styles = {name: self._registered(style) for name, style in STYLES.items()}

    def append(self, values: Sequence[Any], styles: Sequence[str], lines: int = 1) -> None:
        """Add a row of numbers, strings, `Link`s and None. Not every program fits a row to its wrapped text."""
        self._rows += 1
        if "paragraph" in styles:
            lines = max(len(str(value)) // width + 1 for value, width in zip(values, self._widths, strict=True))
        if lines > 1:
            self.worksheet.row_dimensions[self._rows].height = min(15 * lines + 2, _MAX_ROW_HEIGHT)
        cells = zip(values, styles, strict=True)
        self.worksheet.append([self._cell(value, style, column) for column, (value, style) in enumerate(cells, 1)])

    def _registered(self, style: dict[str, Any]) -> Any:
        cell = Cell(self.worksheet)
        for attribute, value in ({"alignment": _TOP} | style).items():
            setattr(cell, attribute, value)
        return copy(cell._style)

    def _cell(self, value: Any, style: str, column: int) -> Cell | None:
        url = None
        if isinstance(value, Link):
            value, url = value.text, self._allowed(value.url)
        if value is None or value == "":
            if style not in _SHOWN_WHEN_EMPTY:
                return None
            value = None
        is_text = isinstance(value, str)
        if is_text:
            value = self._text(value)
        cell = Cell(self.worksheet, self._rows, column, value, self._styles["link" if url else style])
        if is_text and cell.data_type != "s":  # openpyxl took "=2+3" for a formula, or "#N/A" for an error.
            cell.data_type = "s"
            cell.quotePrefix = True
        if url:
            cell.hyperlink = url
        return cell

    def _allowed(self, url: str | None) -> str | None:
        self._links += url is not None
        if self._links <= MAX_LINKS:
            return url
        self._book.notice(f"Excel allows {MAX_LINKS:,} links on a sheet: later ones on '{self.name}' are plain text.")
        return None

    def _text(self, original: str) -> str:
        text = printable(original)
        if text != original.replace("\r\n", "\n"):
            self._book.notice(f"Characters that Excel forbids were replaced on sheet '{self.name}'.")
        if "_x" in text:
            text = _READ_AS_ESCAPE.sub("_x005F_", text)
        if len(text) > MAX_CELL // 2 and _cut(text, MAX_CELL) != text:
            self._book.notice(
                f"Text longer than Excel's {MAX_CELL:,} characters was cut and marked on sheet '{self.name}'. "
                "The CSV files have all of it."
            )
            text = _cut(text, MAX_CELL - len(_CUT_MARK)) + _CUT_MARK
        return text


def _lines_needed(columns: Sequence[Column], rows: Sequence[Sequence[Any]]) -> list[int]:
    """Each row's height. Sorting moves text but not heights, so no row is lower than the usual one."""
    wrapped = [(at, column.width) for at, column in enumerate(columns) if column.style in ("wrapped", "name", "remark")]
    lines = [
        max(
            (len(row[at].text if isinstance(row[at], Link) else str(row[at] or "")) // width for at, width in wrapped),
            default=0,
        )
        + 1
        for row in rows
    ]
    usual = median_high(lines or [1])
    return [min(max(needed, usual), _MAX_TABLE_LINES) for needed in lines]


def _drop_down(column: Column, cells: str) -> DataValidation:
    return DataValidation(
        type="list",
        formula1=f'"{",".join(column.choices)}"',
        sqref=cells,
        allow_blank=True,
        showErrorMessage=True,
        errorStyle="warning",
        error=f"{column.header} is one of: {', '.join(column.choices)}.",
        showInputMessage=bool(column.prompt),
        prompt=column.prompt or None,
    )


def _cut(text: str, units: int) -> str:
    """Excel counts UTF-16 code units, of which a rare character takes two."""
    return text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", errors="ignore")
