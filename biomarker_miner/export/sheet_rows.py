"""The rows and links of sheets, as SpreadsheetML (ECMA-376, part 1, 18.3.1).

openpyxl makes the workbook, with its styles, layout, filters and drop-down lists. Its objects for cells and links
would take five times as long as writing these few elements, so they are put into the file that it saved.
"""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from math import isfinite
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from lxml.etree import SerialisationError
from openpyxl.xml.constants import PKG_REL_NS, REL_NS

_NO_ROWS = re.compile(r"<sheetData\s*/>|<sheetData></sheetData>")
_AFTER_LINKS = re.compile(r"<printOptions|<pageMargins")  # Excel insists on the schema's order.


@dataclass
class SheetRows:
    rows: list[str] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)  # a cell's place, such as B2, and its address

    def add(self, cells: list[str], height: int | None) -> None:
        size = f' ht="{height}" customHeight="1"' if height else ""
        self.rows.append(f'<row r="{len(self.rows) + 1}"{size}>{"".join(cells)}</row>')


def text_cell(place: str, style: int, text: str) -> str:
    """Never a formula, whatever it starts with. `text` has no character that XML forbids."""
    return f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{escape(text, False)}</t></is></c>'


def number_cell(place: str, style: int, number: Any) -> str:
    """Empty for None, and for what Excel has no number for."""
    if number is None or not isfinite(number):
        return f'<c r="{place}" s="{style}"/>'
    kind = "b" if isinstance(number, (bool, np.bool_)) else "n"
    return f'<c r="{place}" s="{style}" t="{kind}"><v>{float(number):.16g}</v></c>'


def fill_sheets(empty_workbook: io.BytesIO, sheets: Mapping[str, SheetRows]) -> bytes:
    """The workbook with the rows of each sheet, which is named by its path in the archive."""
    filled = io.BytesIO()
    with ZipFile(empty_workbook) as source, ZipFile(filled, "w", ZIP_DEFLATED, compresslevel=3) as target:
        for name in source.namelist():
            target.writestr(
                name, _filled(source.read(name).decode(), sheets[name]) if name in sheets else source.read(name)
            )
            if name in sheets and sheets[name].links:
                folder, _, file = name.rpartition("/")
                target.writestr(f"{folder}/_rels/{file}.rels", _addresses(sheets[name]))
    return filled.getvalue()


def _filled(empty: str, sheet: SheetRows) -> str:
    if not empty.endswith("</worksheet>"):  # lxml says nothing if the last write to openpyxl's temporary file fails.
        raise SerialisationError("a sheet was cut short")
    head, tail = _NO_ROWS.split(empty)
    if sheet.links:
        links = "".join(f'<hyperlink ref="{place}" r:id="rId{at}"/>' for at, (place, _) in enumerate(sheet.links, 1))
        tail = _AFTER_LINKS.sub(
            lambda found: f'<hyperlinks xmlns:r="{REL_NS}">{links}</hyperlinks>{found[0]}', tail, count=1
        )
    return "".join([head, "<sheetData>", *sheet.rows, "</sheetData>", tail])


def _addresses(sheet: SheetRows) -> str:
    links = (
        f'<Relationship Id="rId{at}" Type="{REL_NS}/hyperlink" Target="{escape(url)}" TargetMode="External"/>'
        for at, (_, url) in enumerate(sheet.links, 1)
    )
    return f'<Relationships xmlns="{PKG_REL_NS}">{"".join(links)}</Relationships>'
