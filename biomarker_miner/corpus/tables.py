"""Tables as people save them: CSV with any usual separator and encoding, or a spreadsheet."""

import csv
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from biomarker_miner.corpus import spreadsheets
from biomarker_miner.errors import InputError

MAX_BYTES = 500_000_000
_HEADER_WITHIN = 100  # rows from the top
SEPARATORS = [",", ";", "\t", "|"]
# What spreadsheets and editors write. A short table has too little text to tell more code pages apart.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SPREADSHEET_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# As in #NAME?, #DIV/0! and #N/A, in Excel's other languages too.
_ERROR_VALUE = re.compile(r"#(?:[¡¿]?[A-ZÀ-Þ]{2,12}(?:/0)?[!?]|N/[ADB]|NV)")
ERROR_REMEDY = "holds an error, or a formula without a result. Format the cell as text and type the value itself."

Columns = Mapping[str, Collection[str]]
"""Each wanted column's name, with the other headings that it may have."""

_Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class TableRow:
    """A row's text under each wanted column, empty where it has none."""

    cells: dict[str, str]
    line: int
    sheet: str | None
    positions: Mapping[str, int]  # of the columns that the file has, from 0

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def place(self, column: str) -> str:
        """Where a user finds a cell: "line 7", or "sheet Terms, cell B7"."""
        return place_of(self.sheet, self.line, self.positions.get(column, 0))


def place_of(sheet: str | None, line: int, position: int) -> str:
    if sheet is None:
        return f"line {line}"
    from openpyxl.utils import get_column_letter

    return f"sheet {sheet}, cell {get_column_letter(position + 1)}{line}"


def read_rows(path: Path) -> list[tuple[str | None, int, list[str]]]:
    """The sheet, line number and cells of each row, header or not. Text is split at tabs only."""
    content = _content(path)
    if content.startswith(_SPREADSHEET_SIGNATURES):
        rows = [(sheet, line, cells) for sheet, lines in _spreadsheet(path, content) for line, cells in lines]
        return [row for row in rows if any(row[2]) and not _is_comment(row[2])]
    split = enumerate(([_cell_text(cell) for cell in text.split("\t")] for text in _text_lines(path, content)), 1)
    return [(None, line, cells) for line, cells in split if any(cells) and not _is_comment(cells)]


def read_table(path: Path, required: Columns, optional: Columns | None = None) -> list[TableRow]:
    """The rows below the first that names all required columns, from every sheet that has such a header.

    Headings match whatever their case, spacing and punctuation. Empty rows, `#` comments and repeats of the header
    are left out. A date in a spreadsheet comes as ISO text, and a whole number without decimals. An error value
    such as #N/A is refused in a required column, and empty in another.
    """
    return _table(_content(path), _Header(path, required, optional or {}))


def document_rows(stream: IO[bytes], text: Columns, others: Columns) -> list[TableRow]:
    """Like `read_table`, for a table of documents: any one of the `text` columns makes a header, and cells keep their
    paragraphs. The message of an `InputError` lacks the file's name.
    """
    content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"is a table of over {MAX_BYTES // 10**6} MB. Export it in several parts.")
    return _table(content, _Header("", text, others, of_documents=True))


def decoded(content: bytes) -> str | None:
    """The text in any encoding that spreadsheets and editors write, or None if it is no text."""
    import charset_normalizer

    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS)
    # In a short list, "β" in UTF-8 scores no better than the "Î²" that cp1252 makes of it.
    reading = next((reading for reading in readings if "utf_8" in reading.could_be_from_charset), readings.best())
    return None if reading is None else str(reading)


def spelling_key(text: str) -> str:
    """What is left of a heading or keyword when case, spacing and punctuation are ignored. #NAME? is not "name"."""
    return "" if is_error(text) else re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


@dataclass(frozen=True)
class _Header:
    path: Path | str
    required: Columns
    optional: Columns
    of_documents: bool = False

    @property
    def wanted(self) -> Columns:
        return {**self.required, **self.optional}

    def positions(self, cells: list[str]) -> dict[str, int] | None:
        """Where each column stands, if this row is the header. A column's own name outranks its other headings."""
        keys = [spelling_key(cell) for cell in cells]
        headings = {
            column: found[0]
            for column, others in self.wanted.items()
            if (found := [key for key in map(spelling_key, [column, *others]) if key in keys])
        }
        has_required = any if self.of_documents else all
        if not has_required(column in headings for column in self.required):
            return None
        for column, key in headings.items():
            if keys.count(key) > 1 and (column in self.required or not self.of_documents):
                raise InputError(f'{self.path} has more than one "{column}" column. Remove or rename all but one.')
        return {column: keys.index(key) for column, key in headings.items()}


def _table(content: bytes, header: _Header) -> list[TableRow]:
    path = header.path
    is_spreadsheet = content.startswith(_SPREADSHEET_SIGNATURES)
    sheets = (
        _spreadsheet(path, content, header.of_documents) if is_spreadsheet else _separated_text(path, content, header)
    )
    tables = [rows for sheet, lines in sheets if (rows := _rows_under(header, sheet, lines)) is not None]
    if not tables:
        columns = (" or " if header.of_documents else ", ").join(header.required)
        raise InputError(
            f"{path} has no header row with the columns {columns}. Add one, and save the table as CSV, TSV or xlsx."
        )
    return [row for rows in tables for row in rows]


def _rows_under(header: _Header, sheet: str | None, lines: _Lines) -> list[TableRow] | None:
    for line, headings in lines:
        if not _is_comment(headings) and (positions := header.positions(headings)):
            break
        if line > _HEADER_WITHIN:
            return None
    else:
        return None
    rows = []
    # Scopus has a column for each funding text, so exports that were joined differ in width at that place.
    elastic = next((place for place, heading in enumerate(headings) if heading.startswith("Funding Text")), 0)
    absent = dict.fromkeys(header.wanted, "")
    for line, cells in lines:
        if not any(cells) or cells == headings or _is_comment(cells, header.of_documents):
            continue
        if elastic and len(cells) > len(headings):
            del cells[elastic : elastic + len(cells) - len(headings)]
        if any(cells[len(headings) :]):
            raise InputError(
                f"{header.path}, line {line}, has more cells than the header. "
                "Put double quotes around any text that contains the separator."
            )
        found = {column: cells[position] for column, position in positions.items() if position < len(cells)}
        if errors := [column for column, text in found.items() if is_error(text)]:
            if (needed := [column for column in errors if column in header.required]) and not header.of_documents:
                raise InputError(f"{header.path}, {place_of(sheet, line, positions[needed[0]])}, {ERROR_REMEDY}")
            found |= dict.fromkeys(errors, "")
        # Formulas are often filled down past the table's end.
        if header.required.keys().isdisjoint(errors) and all(map(is_error, filter(None, cells))):
            continue
        rows.append(TableRow(absent | found, line, sheet, positions))
    return rows


def is_error(text: str) -> bool:
    return text.startswith("#") and bool(_ERROR_VALUE.fullmatch(text))


def _is_comment(cells: list[str], of_documents: bool = False) -> bool:
    """A column headed "#" starts no comment, nor does a row's number, an error value or a title such as "#MeToo"."""
    if not cells or not cells[0].startswith("#") or is_error(cells[0]):
        return False
    if any(cells[1:]):
        return cells[0].startswith("# ") and not cells[0][2:].isdecimal()
    return not (of_documents and cells[0][1:2].isalnum())


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Keep only the rows that you need.")
        content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise InputError(f"{path} unpacks to over {MAX_BYTES // 10**6} MB. Keep only the rows that you need.")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is damaged or cut short ({error}). Download or save it again.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check the name of the file.") from error
    if not content.strip():
        raise InputError(f"{path} is empty. Save the table again.")
    return content


def _text_lines(path: Path | str, content: bytes) -> list[str]:
    text = decoded(content)
    if text is None:
        raise InputError(f"{path} is neither text nor a spreadsheet. Save the table as CSV, TSV or xlsx.")
    return list(io.StringIO(text, newline=None))


def _separated_text(path: Path | str, content: bytes, header: _Header) -> Iterator[tuple[None, _Lines]]:
    import clevercsv

    lines = _text_lines(path, content)
    # The separator is taken from the header alone, since a title above it or commas in names would mislead.
    for skipped, line in enumerate(lines[:_HEADER_WITHIN]):
        cells = re.split(f"[{''.join(SEPARATORS)}]", line.strip())
        if not _is_comment(cells) and header.positions(cells):
            dialect = clevercsv.Sniffer().sniff(line.replace("\0", ""), delimiters=SEPARATORS)
            separator = dialect.delimiter if dialect and dialect.delimiter else "\t"
            yield None, _split_lines(header, lines[skipped:], skipped, separator)
            return


def _split_lines(header: _Header, lines: list[str], skipped: int, separator: str) -> _Lines:
    path = header.path
    csv.field_size_limit(MAX_BYTES)  # a list of references or authors can pass the default
    # Web of Science quotes nothing, though a title may start with a quotation mark.
    is_quoted = not lines[0].startswith("PT\t")
    width = 0
    # An unclosed quote swallows all that follows, and so shows by swallowing a line added at the end.
    reader = csv.reader(
        [*lines, "\n", "\0"], delimiter=separator, skipinitialspace=True, quotechar='"' if is_quoted else None
    )
    line = skipped + 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\n\0"):
                raise csv.Error
            width = width or len(cells)
            is_unfinished = reader.line_num == len(lines) and not lines[-1].endswith("\n") and len(cells) < width
            if header.of_documents and is_unfinished and not _is_comment(cells):
                raise InputError(f"{path} is cut short in line {line}. Export or download it again.")
            yield line, [_cell_text(cell, header.of_documents) for cell in cells]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}, opens a double quote that is never closed. Close it.") from error


def _spreadsheet(path: Path | str, content: bytes, keep_lines: bool = False) -> Iterator[tuple[str, _Lines]]:
    for title, grid in spreadsheets.sheets(content, path):
        yield title, enumerate(([_cell_text(value, keep_lines) for value in row] for row in grid), 1)


def _cell_text(value: Any, keep_lines: bool = False) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).replace("\ufeff", "").replace("\u200b", "")
    return "\n".join(" ".join(line.split()) for line in (text.split("\n") if keep_lines else [text])).strip()
