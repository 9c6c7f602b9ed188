"""A workbook's cells as text, the way that their formats show them."""

import logging
import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from typing import NamedTuple

log = logging.getLogger("facefolio")

_DAY_ZERO = date(1899, 12, 30).toordinal()
_YEARS = range(1800, 2031)


class Run(NamedTuple):
    """A cell's value, or a part of its text that has its own font."""

    value: object
    is_struck: bool = False


class Cell(NamedTuple):
    runs: tuple[Run, ...] = ()
    form: str = "d"  # Its number format, as Excel writes one.


class Merged(NamedTuple):
    """Cells of one column that are merged into one. All count from 0."""

    column: int
    top: int
    bottom: int


def as_shown(title: str, rows: Iterable[list[Cell]], merged: Iterable[Merged]) -> Iterator[list[str]]:
    """Without what is struck through. A cell that is merged down several rows counts for each of them."""
    from openpyxl.utils import get_column_letter

    waiting = sorted(merged, key=lambda cells: -cells.top)
    running: dict[Merged, str] = {}
    struck: list[str] = []
    like_years: list[str] = []
    for at, cells in enumerate(rows):
        row = []
        for column, (runs, form) in enumerate(cells, 1):
            standing = [_text(run.value, form) for run in runs if not run.is_struck]
            row.append("".join(standing))
            if len(standing) < len(runs):
                struck.append(f"{get_column_letter(column)}{at + 1}")
            if runs and (year := _typed_year(runs[0].value)):
                like_years.append(f"{get_column_letter(column)}{at + 1} ({year})")
        while waiting and waiting[-1].top <= at:
            span = waiting.pop()
            running[span] = row[span.column] if span.column < len(row) else ""
        running = {span: text for span, text in running.items() if span.bottom >= at}
        for span, text in running.items():
            row += [""] * (span.column + 1 - len(row))
            row[span.column] = text
        yield row
    if struck:
        log.warning(f"What is struck through in the sheet {title!r} is left out: {_some(struck)}.")
    if like_years:
        log.warning(
            f"Dates in the sheet {title!r} are read as shown, but may be years that were typed into a date's "
            f"cell: {_some(like_years)}. If so, give those cells the format General, and import it again."
        )


def _some(cells: list[str]) -> str:
    return ", ".join(cells[:10] + ["and more"] * (len(cells) > 10))


def _typed_year(value: object) -> int | None:
    """A spreadsheet takes 1921 in a date's cell for that many days, and shows 4 April 1905."""
    days = value.toordinal() - _DAY_ZERO if isinstance(value, date) else 0
    return days if days in _YEARS else None


def _text(value: object, form: str) -> str:
    """Dates take a form that cannot be misread."""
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
