"""CSV files and workbooks, as people save them, to tables of text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from facefolio.errors import BadInput, WrongCall
from facefolio.gallery.exchange.encoding_choice import encoding_of
from facefolio.gallery.exchange.sheet_cells import Cell, Merged, Run, as_shown

LARGEST = 500 * 2**20  # Bytes, unpacked.

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_VARYING = re.compile(r"^\S.*(?=\.[A-Za-z]{3,4}$)|\d+")  # From row to row: a file's stem, and numbers.
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ADVICE = "Save it as xlsx or as CSV UTF-8, or give its encoding"

Rows: TypeAlias = Iterator[list[str]]


class Worksheet(NamedTuple):
    title: str | None  # Of a worksheet.
    rows: Rows


def tables_in(path: Path, encoding: str | None, sheet: str | None) -> Iterator[Worksheet]:
    """A workbook's sheets, or a text as each common separator would cut it, the likeliest first."""
    _check_size(path, path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix in (".xlsb", ".numbers"):
        raise BadInput(f"{suffix} files are not read. Save {path.name} as xlsx or as CSV UTF-8.")
    if zipfile.is_zipfile(path):
        with _reading(path), zipfile.ZipFile(path) as package:
            _check_size(path, sum(member.file_size for member in package.infolist()))
            is_ods = "content.xml" in package.namelist()
        return _ods_sheets(path, sheet) if is_ods else _xlsx_sheets(path, sheet)
    with path.open("rb") as stream:  # Some catalogue programs give their text the name of a workbook.
        is_xls = stream.read(len(_XLS_SIGNATURE)) == _XLS_SIGNATURE
    if is_xls:
        return _xls_sheets(path, sheet)
    return _ods_sheets(path, sheet) if suffix == ".ods" else _delimited(path, encoding)


def _check_size(path: Path, size: int) -> None:
    if size > LARGEST:
        raise BadInput(f"{path.name} holds more than {LARGEST // 2**20} MiB. Import it in parts.")


def _delimited(path: Path, encoding: str | None) -> Iterator[Worksheet]:
    encoding = encoding or encoding_of(path, _ADVICE)
    try:
        text = path.read_text(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise WrongCall(f"There is no text encoding {encoding!r}.") from error
    except UnicodeError as error:
        raise BadInput(f"{path.name} is not {encoding} text. {_ADVICE} with --encoding.") from error
    for separator in sorted(",;\t|", key=text[:4000].count, reverse=True):
        yield Worksheet(None, _cut(path, text, separator))


def _cut(path: Path, text: str, separator: str) -> Rows:
    lines = io.StringIO(text, newline=None).readlines()
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader = read(lines)
    start = 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:  # A quote that is never closed would swallow the rows below.
                next(read(lines[start : reader.line_num], strict=True))
                if _are_rows(lines[start : reader.line_num], separator, len(cells)):
                    raise csv.Error(f"one of its cells runs on to line {reader.line_num}")
            start = reader.line_num
            yield cells
    except csv.Error as error:
        raise BadInput(
            f"Line {start + 1} of {path.name} cannot be read ({error}). Is a quote left open?"
        ) from error


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Two stray quotes, such as ditto or inch marks, make one cell of all that lies between them."""
    rows = [line.rstrip("\n").split(separator) for line in lines]
    if width < 2 or min(map(len, rows)) < width:
        return False
    first, second = ([_VARYING.sub("0", cell) for cell in row] for row in rows[:2])
    return any(above.strip() and above == below for above, below in zip(first, second, strict=False))


def _xlsx_sheets(path: Path, wanted: str | None) -> Iterator[Worksheet]:
    from openpyxl import load_workbook

    with _reading(path):
        content = io.BytesIO(path.read_bytes())
        book = load_workbook(content, read_only=True, data_only=True, keep_links=False, rich_text=True)
    visible = {sheet.title: sheet.sheet_state == "visible" for sheet in book.worksheets}
    for title in _chosen(path, visible, wanted):
        yield Worksheet(title, _xlsx_rows(path, book[title]))


def _xlsx_rows(path: Path, sheet: Any) -> Rows:
    from openpyxl.utils import column_index_from_string

    with _reading(path):
        with sheet._get_source() as source:  # While streaming, openpyxl does not tell what is merged.
            merged = [
                Merged(column_index_from_string(column.decode()) - 1, int(top) - 1, int(bottom) - 1)
                for column, top, bottom in _MERGED.findall(source.read())
            ]
        sheet.reset_dimensions()  # Or one formatted cell far away would pad every row up to it.
        yield from as_shown(sheet.title, ([*map(_xlsx_cell, row)] for row in sheet.iter_rows()), merged)


def _xlsx_cell(cell: Any) -> Cell:
    if cell.value is None:
        return Cell()
    parts = cell.value if isinstance(cell.value, list) else [cell.value]
    runs = (Run(part, bool(getattr(part, "font", cell.font).strike)) for part in parts)
    return Cell(tuple(runs), cell.number_format or "")


def _xls_sheets(path: Path, wanted: str | None) -> Iterator[Worksheet]:
    from xlrd import open_workbook

    with _reading(path):
        book = open_workbook(
            file_contents=path.read_bytes(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    for title in _chosen(path, {sheet.name: not sheet.visibility for sheet in book.sheets()}, wanted):
        yield Worksheet(title, _xls_rows(path, book.sheet_by_name(title)))


def _xls_rows(path: Path, sheet: Any) -> Rows:
    merged = [Merged(column, top, end - 1) for top, end, column, _ in sheet.merged_cells]
    rows = ([_xls_cell(sheet, row, at) for at in range(sheet.row_len(row))] for row in range(sheet.nrows))
    with _reading(path):
        yield from as_shown(sheet.name, rows, merged)


def _xls_cell(sheet: Any, row: int, column: int) -> Cell:
    import xlrd
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    book, cell = sheet.book, sheet.cell(row, column)
    if (value := cell.value) == "":
        return Cell()
    if cell.ctype == xlrd.XL_CELL_DATE:
        with suppress(OverflowError):  # Such as 19210301 in a column of dates.
            value = from_excel(value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH)  # Also before 1900.
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code[value]
    style = book.xf_list[cell.xf_index]
    starts = {0: style.font_index} | dict(sheet.rich_text_runlist_map.get((row, column), ()))
    runs = (
        Run(value[start:end] if len(starts) > 1 else value, bool(book.font_list[starts[start]].struck_out))
        for start, end in zip(starts, [*starts, None][1:], strict=True)
    )
    return Cell(tuple(runs), book.format_map[style.format_key].format_str or "d")


def _ods_sheets(path: Path, wanted: str | None) -> Iterator[Worksheet]:
    from facefolio.gallery.exchange.sheet_ods import OdsBook

    with _reading(path), zipfile.ZipFile(path) as package:
        book = OdsBook(package)
    for title in _chosen(path, book.visible(), wanted):
        with _reading(path):
            rows, merged = book.cells(title)
        yield Worksheet(title, as_shown(title, rows, merged))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions that it passes over.
    try:
        yield
    except BadInput:
        raise
    except Exception as error:  # The readers raise whatever their parsers do.
        raise BadInput(f"{path.name} is not a workbook, or is damaged ({error}).") from error


def _chosen(path: Path, visible: dict[str, bool], wanted: str | None) -> list[str]:
    if not wanted:
        return [title for title, is_visible in visible.items() if is_visible]
    if titles := [title for title in visible if title.casefold() == wanted.casefold()]:
        return titles
    raise WrongCall(f"{path.name} has no sheet {wanted!r}. It has: {', '.join(visible)}.")
