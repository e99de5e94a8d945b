"""Reads the rows of CSV or xlsx as people save them: any separator, a title above the header, empty rows."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import decode_text
from seedb.common.quoting import cut

_SEPARATORS = ",;\t|"
# How far down the header may be.
_HEADER_LINES = 20
_SHEET_COLUMNS = 1000
csv.field_size_limit(limits.INPUT_CHARACTERS)

# The cells of a row, after the number of its line.
_Cells = tuple[int, list[str]]


class SheetHeader(Struct):
    line: int
    cells: list[str]
    # How many of the cells are names that were looked for.
    matches: int
    separator: str = ""


class SheetRow(Struct):
    line: int
    cells: dict[str, str]
    # Why it cannot be used.
    problem: str = ""


def column_key(name: str) -> str:
    """A key that is equal for `First Name`, `first_name` and `firstName`."""
    return re.sub(r"[\W_]+", "", name).casefold()


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheet(data: bytes, names: Collection[str], source: str) -> list[SheetRow]:
    """The rows below the line that has most of `names`. A column that has one of them is spelled as it."""
    if is_workbook(data):
        sheets = [(_header(lines, names), lines) for lines in _worksheets(data, source)]
        header, lines = max(sheets, key=lambda sheet: sheet[0].matches)
    else:
        text = text_of(data, source)
        header = csv_header(text, names)
        lines = list(_csv_lines(text, header, source))
    spelled = {column_key(name): name for name in names}
    columns = [
        cell if cell in names else spelled.get(column_key(cell), cell)
        for cell in map(str.strip, header.cells)
    ]
    if twice := next((name for name in names if columns.count(name) > 1), None):
        raise Error(Code.BAD_VALUE, f"{source} has two columns named {twice!r}", "rename or remove one")
    rows = []
    for number, cells in lines:
        # A Markdown fence comes along when rows are pasted.
        if number <= header.line or cells in (header.cells, ["```"]) or not any(map(str.strip, cells)):
            continue
        if len(columns) == 1 and header.separator:
            # With one column there is no separator, so a comma belongs to the value.
            cells = [header.separator.join(cells)]
        cells = [cell.strip() for cell in cells] + [""] * (len(columns) - len(cells))
        problem = f"it has {len(cells)} cells, and the header {len(columns)}" * any(cells[len(columns) :])
        rows.append(SheetRow(number, {k: v for k, v in zip(columns, cells, strict=False) if k}, problem))
    return rows


def csv_header(text: str, names: Collection[str]) -> SheetHeader:
    """The header of CSV text, under the separator that finds most of `names`, and then most columns."""
    found = []
    for separator in _SEPARATORS:
        lines = enumerate(islice(io.StringIO(text, newline=None), _HEADER_LINES), 1)
        header = _header([(n, next(csv.reader([line], **_dialect(separator)))) for n, line in lines], names)
        found.append(SheetHeader(header.line, header.cells, header.matches, separator))
    return max(found, key=lambda header: (header.matches, len(header.cells)))


def _dialect(separator: str) -> dict[str, Any]:
    return {"delimiter": separator, "skipinitialspace": True}


def _header(lines: list[_Cells], names: Collection[str]) -> SheetHeader:
    keys = set(map(column_key, names))
    headers = [
        SheetHeader(number, cells, len(keys & set(map(column_key, cells))))
        for number, cells in lines[:_HEADER_LINES]
    ]

    def rank(header: SheetHeader) -> tuple[int, int]:
        # Where no name is found, the first full line is the header: a title has fewer cells.
        return header.matches, 0 if header.matches else sum(bool(cell.strip()) for cell in header.cells)

    return max(headers, key=rank, default=SheetHeader(0, [], 0))


def text_of(data: bytes, source: str) -> str:
    try:
        if "\0" not in (text := decode_text(data)):
            return text
    except UnicodeError:
        pass
    raise Error(Code.BAD_VALUE, f"{source} is not UTF-8 text", "save it as CSV UTF-8, or as xlsx")


def _csv_lines(text: str, header: SheetHeader, source: str) -> Iterator[_Cells]:
    # The title is not parsed, since a lone quote in it would swallow the rows.
    below = islice(io.StringIO(text, newline=None), header.line, None)
    reader = csv.reader(below, strict=True, **_dialect(header.separator))
    number = header.line + 1
    try:
        for cells in reader:
            yield number, cells
            number = header.line + reader.line_num + 1
    except csv.Error as fault:
        message = f"line {number} of {source} is not CSV: {fault}"
        raise Error(Code.BAD_VALUE, message, 'close its quotes, and write a quote in a cell as ""') from None


def _worksheets(data: bytes, source: str) -> list[list[_Cells]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in archive.infolist()) > limits.ROWS_BYTES:
                message = f"{source} is over {limits.ROWS_BYTES >> 20} MiB unpacked"
                raise Error(Code.TOO_LARGE, message, "split it, or save it as CSV")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in shown:
                # Some programs write a wrong size, which would cut the rows short.
                sheet.reset_dimensions()
            return [_filled_lines(sheet.iter_rows(values_only=True)) for sheet in shown] or [[]]
    except Error:
        raise
    except Exception as fault:
        # openpyxl passes on whatever its zip and XML parsers raise.
        message = f"{source} cannot be read as xlsx: {cut(str(fault), 100)}"
        raise Error(Code.BAD_VALUE, message, "save it as xlsx with no password, or as CSV") from None


def _filled_lines(rows: Iterable[tuple[object, ...]]) -> list[_Cells]:
    lines = ((number, list(map(cell_text, row[:_SHEET_COLUMNS]))) for number, row in enumerate(rows, 1))
    return [line for line in lines if any(line[1])]


def cell_text(value: object) -> str:
    """A cell's value as it would be typed."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return str(int(value)) if value.is_integer() else f"{value:.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case datetime.datetime() | datetime.time():
            return value.isoformat(timespec="seconds" if value.second else "minutes")
    return str(value)
