"""CSV files and xlsx workbooks, as people save them, to numbered rows of text."""

import csv
import io
import logging
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from functools import partial
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any, TypeAlias

from charset_normalizer import from_bytes

from facefolio.errors import BadInput, WrongCall
from facefolio.gallery.exchange.sheet_rows import IGNORED, SheetRow, meaning_of, meanings_of, unescape_formula
from facefolio.gallery.records.text import LONGEST_NAME, field_name

log = logging.getLogger("facefolio")

LARGEST = 500 * 2**20  # Bytes, unpacked.
HEADER_WITHIN = 50  # Rows; titles and notes may stand above the header.

_OTHER_BOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_NO_VALUE = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}  # A formula that failed.
_USUAL = ["utf_16", "utf_8", "cp1252"]  # The strictest first. UTF-16 needs its byte order mark.
_ADVICE = "Save it as xlsx or as CSV UTF-8, or give its encoding, as in --encoding cp1250."

Cells: TypeAlias = Iterator[list[str]]


def read_sheet(
    path: Path, columns: Mapping[str, str], encoding: str | None, sheet: str | None
) -> list[SheetRow]:
    """The rows under the header that has a `file` column. `columns` says what other headers mean."""
    _check_size(path, path.stat().st_size)
    mapping = {field_name(header): meaning_of(meaning) or IGNORED for header, meaning in columns.items()}
    if path.suffix.lower() in _OTHER_BOOKS:
        raise BadInput(f"{path.suffix} files are not read. Save {path.name} as xlsx or as CSV UTF-8.")
    is_workbook = zipfile.is_zipfile(path)
    tables = _worksheets(path, sheet) if is_workbook else _delimited(path, encoding)
    seen: list[str] = []
    headed = ((title, rows, header) for title, rows in tables if (header := _header(rows, mapping, seen)))
    for title, rows, (number, labels) in headed:
        meanings = _checked(path, labels, mapping)
        if is_workbook and (others := [other for other, _, _ in headed]):
            log.warning(f"Only the sheet {title!r} is read. --sheet chooses another: {', '.join(others)}.")
        read = (_row(at, meanings, cells) for at, cells in enumerate(rows, number + 1))
        return [row for row in read if (row.cells or row.fault) and not _repeats(row, labels, meanings)]
    if not seen:
        raise BadInput(f"{path.name} is empty.")
    found = f"Its headers seem to be: {', '.join(seen[:12])[:200]}."
    raise BadInput(
        f"{path.name} has no `file` column. {found} Say which names the photos, as in --column Image=file."
    )


def _header(rows: Cells, mapping: Mapping[str, str], seen: list[str]) -> tuple[int, list[str]] | None:
    """Read up to the header, and give its number and labels. `seen` keeps the fullest row that was none."""
    for number, cells in enumerate(islice(rows, HEADER_WITHIN), 1):
        labels = [field_name(unescape_formula(cell.strip())[:LONGEST_NAME]) for cell in cells]
        if "file" in meanings_of(labels, mapping):
            return number, labels
        if len(filled := [label for label in labels if label]) > len(seen):
            seen[:] = filled
    return None


def _repeats(row: SheetRow, labels: list[str], meanings: list[str]) -> bool:
    """Joined files and printed lists have their header again further down."""
    return row.cells.get("file", "").lower() == labels[meanings.index("file")]


def _checked(path: Path, labels: list[str], mapping: Mapping[str, str]) -> list[str]:
    meanings = meanings_of(labels, mapping)
    if absent := [header for header in mapping if header not in labels]:
        raise WrongCall(
            f"{path.name} has no column {absent[0]!r}. It has: {', '.join(filter(None, labels))}."
        )
    for meaning in set(meanings) - {"", IGNORED, "person", "aliases"}:
        if len(same := [at for at, other in enumerate(meanings) if other == meaning]) > 1:
            which = " and ".join(f"{at + 1} ({labels[at]})" for at in same)
            raise BadInput(
                f"Columns {which} of {path.name} both mean {meaning!r}. Rename one, or map it with --column."
            )
    if "person" not in meanings and "name" in meanings:
        log.warning(
            "The column `name` is kept as a field. If it names people, undo and add --column name=person."
        )
    return meanings


def _row(number: int, meanings: list[str], cells: list[str]) -> SheetRow:
    values: dict[str, str] = {}
    fault = None
    for at, cell in enumerate(unescape_formula(cell.strip()) for cell in cells):
        meaning = meanings[at] if at < len(meanings) else None
        if cell and meaning is None:
            fault = (
                f"column {at + 1} ({cell[:30]!r}) lies beyond the header; is there a comma outside quotes?"
            )
        elif cell and meaning != IGNORED and cell not in _NO_VALUE:
            meaning = meaning or f"column {at + 1}"
            values[meaning] = f"{values[meaning]}; {cell}" if meaning in values else cell
    return SheetRow(number, values, fault)


def _as_saved(path: Path) -> str:
    """Text in one of the forms that Excel saves. A few accented names are too little to guess any other."""
    readings = from_bytes(path.read_bytes(), cp_isolation=_USUAL, threshold=inf, preemptive_behaviour=False)
    # The library's own favourite is a matter of taste, and on short files it can be wrong about UTF-8.
    found = min(readings, key=lambda reading: _USUAL.index(reading.encoding), default=None)
    if found is None:
        raise BadInput(f"{path.name} is neither an xlsx workbook nor text in a usual encoding. {_ADVICE}")
    if found.encoding == "cp1252" and (word := re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", str(found))):
        log.warning(
            f"{path.name} is read as Windows-1252, which gives {word[0]!r}. "
            "If that is wrong, undo this and import it with --encoding."
        )
    return str(found)


def _decoded(path: Path, encoding: str) -> str:
    try:
        return path.read_text(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise WrongCall(f"There is no text encoding {encoding!r}.") from error
    except UnicodeError as error:
        raise BadInput(f"{path.name} is not {encoding} text. {_ADVICE}") from error


def _delimited(path: Path, encoding: str | None) -> Iterator[tuple[str, Cells]]:
    """The text as each common separator would cut it, the likeliest first."""
    text = _decoded(path, encoding) if encoding else _as_saved(path)
    for separator in sorted(",;\t|", key=text[:4000].count, reverse=True):
        yield separator, _cut(path, text, separator)


def _cut(path: Path, text: str, separator: str) -> Cells:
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


def _worksheets(path: Path, wanted: str | None) -> Iterator[tuple[str, Cells]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as package:
            _check_size(path, sum(member.file_size for member in package.infolist()))
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            book = load_workbook(stream, data_only=True, keep_links=False)
    except BadInput:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do.
        raise BadInput(f"{path.name} is not an xlsx workbook, or is damaged ({error}).") from error
    sheets = [
        s
        for s in book.worksheets
        if (s.title.casefold() == wanted.casefold() if wanted else s.sheet_state == "visible")
    ]
    if not sheets:
        raise WrongCall(f"{path.name} has no sheet {wanted!r}. It has: {', '.join(book.sheetnames)}.")
    for sheet in sheets:
        yield sheet.title, _worksheet_rows(sheet)


def _worksheet_rows(sheet: Any) -> Cells:
    """A cell that is merged down several rows counts for each of them."""
    above = {
        (row, merged.min_col): merged.start_cell
        for merged in sheet.merged_cells.ranges
        for row in range(merged.min_row, merged.max_row + 1)
    }
    for row in sheet.iter_rows():
        yield [_text(above.get((cell.row, cell.column), cell)) for cell in row]


def _text(cell: Any) -> str:
    """A cell as it shows, with dates in a form that cannot be misread."""
    value, form = cell.value, cell.number_format.lower()
    if value is None:
        return ""
    if isinstance(value, date):
        if isinstance(value, datetime) and value.time() != time():
            return value.isoformat(" ", "seconds")
        return value.isoformat()[: 10 if "d" in form else 7 if "m" in form else 4]
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return f"{value:.15g}".zfill(len(form) if re.fullmatch("0+", form) else 0)
    return str(value)


def _check_size(path: Path, size: int) -> None:
    if size > LARGEST:
        raise BadInput(f"{path.name} holds more than {LARGEST // 2**20} MiB. Import it in parts.")
