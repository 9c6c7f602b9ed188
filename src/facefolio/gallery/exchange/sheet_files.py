"""CSV files and workbooks, as people save them, to tables of text."""

import csv
import io
import logging
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from facefolio.errors import BadInput, WrongCall
from facefolio.gallery.exchange.encoding_choice import encoding_of

log = logging.getLogger("facefolio")

LARGEST = 500 * 2**20  # Bytes, unpacked.
LOST_DATE = "#DATE!"  # Stands for a date that the workbook's reader cannot give.

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ADVICE = "Save it as xlsx or as CSV UTF-8, or give its encoding"

Rows: TypeAlias = Iterator[list[str]]


class Worksheet(NamedTuple):
    title: str | None  # Of a worksheet.
    rows: Rows


class _Merged(NamedTuple):
    """Cells of one column that are merged into one. All count from 0."""

    column: int
    top: int
    bottom: int


def tables_in(path: Path, encoding: str | None, sheet: str | None) -> Iterator[Worksheet]:
    """A workbook's sheets, or a text as each common separator would cut it, the likeliest first."""
    _check_size(path, path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix in (".xlsb", ".numbers"):
        raise BadInput(f"{suffix} files are not read. Save {path.name} as xlsx or as CSV UTF-8.")
    if zipfile.is_zipfile(path):
        with _reading(path), zipfile.ZipFile(path) as package:
            _check_size(path, sum(member.file_size for member in package.infolist()))
            is_xlsx = "xl/workbook.xml" in package.namelist() or suffix not in (".xls", ".ods")
        return _xlsx_sheets(path, sheet) if is_xlsx else _other_sheets(path, sheet)
    with path.open("rb") as stream:  # Some catalogue programs give their text the name of a workbook.
        is_xls = stream.read(len(_XLS_SIGNATURE)) == _XLS_SIGNATURE
    return _other_sheets(path, sheet) if is_xls or suffix == ".ods" else _delimited(path, encoding)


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
            start = reader.line_num
            yield cells
    except csv.Error as error:
        raise BadInput(
            f"Line {start + 1} of {path.name} cannot be read ({error}). Is a quote left open?"
        ) from error


def _xlsx_sheets(path: Path, wanted: str | None) -> Iterator[Worksheet]:
    """openpyxl streams, and unlike calamine it gives a cell's format, and dates before 1900."""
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
                _Merged(column_index_from_string(column.decode()) - 1, int(top) - 1, int(bottom) - 1)
                for column, top, bottom in _MERGED.findall(source.read())
            ]
        sheet.reset_dimensions()  # Or one formatted cell far away would pad every row up to it.
        struck: list[str] = []
        yield from _unmerged(([_standing(cell, struck) for cell in row] for row in sheet.iter_rows()), merged)
    if struck:
        some = ", ".join(struck[:10] + ["and more"] * (len(struck) > 10))
        log.warning(f"What is struck through in the sheet {sheet.title!r} is left out: {some}.")


def _standing(cell: Any, struck: list[str]) -> str:
    """A cell's text without what is struck through, in which case `struck` gains its address."""
    if cell.value is None:
        return ""
    runs = cell.value if isinstance(cell.value, list) else [cell.value]  # A run may have its own font.
    kept = [run for run in runs if not getattr(run, "font", cell.font).strike]
    if len(kept) < len(runs):
        struck.append(cell.coordinate)
    return "".join(_text(run, cell.number_format or "") for run in kept)


def _other_sheets(path: Path, wanted: str | None) -> Iterator[Worksheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with _reading(path):
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
    visible = {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in book.sheets_metadata}
    tells_merged = not zipfile.is_zipfile(path)  # Not of an ods file.
    for title in _chosen(path, visible, wanted):
        with _reading(path):
            sheet = book.get_sheet_by_name(title, load_merged_cells=tells_merged)
            ranges = sheet.merged_cell_ranges if tells_merged else []
            values = sheet.to_python(skip_empty_area=False)
        if first := next((day for row in values for day in row if type(day) is date and day.day == 1), None):
            log.warning(
                f"The sheet {title!r} has dates such as {first}, which are taken as that very day. "
                "If it shows only their month or year, undo this and save it as xlsx."
            )
        # calamine gives midnight for an xls date before 1900.
        rows = ([LOST_DATE if value == time() else _text(value) for value in row] for row in values)
        merged = [_Merged(column, top, bottom) for (top, column), (bottom, _) in ranges]
        yield Worksheet(title, _unmerged(rows, merged))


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


def _unmerged(rows: Rows, merged: Iterable[_Merged]) -> Rows:
    """A cell that is merged down several rows counts for each of them."""
    waiting = sorted(merged, key=lambda cells: -cells.top)
    running: dict[_Merged, str] = {}
    for at, row in enumerate(rows):
        while waiting and waiting[-1].top <= at:
            cells = waiting.pop()
            running[cells] = row[cells.column] if cells.column < len(row) else ""
        running = {cells: text for cells, text in running.items() if cells.bottom >= at}
        for cells, text in running.items():
            row += [""] * (cells.column + 1 - len(row))
            row[cells.column] = text
        yield row


def _text(value: object, form: str = "d") -> str:
    """A cell as its format shows it, with dates in a form that cannot be misread."""
    if value is None:
        return ""
    if isinstance(value, date):
        if isinstance(value, datetime) and value.time() != time():
            return value.isoformat(" ", "seconds")
        if "d" in form.lower():
            return value.isoformat()[:10]
        return value.strftime("%b %Y" if "m" in form.lower() else "%Y")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if decimals := re.fullmatch(r"0+\.(0+)", form):  # The item 1987.10 is not 1987.1.
            return f"{value:0{len(form)}.{len(decimals[1])}f}"
        return f"{value:.15g}".zfill(len(form) if re.fullmatch("0+", form) else 0)
    return str(value)
