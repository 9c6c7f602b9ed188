"""The cells of an OpenDocument spreadsheet. The libraries for it drop formats, or are under the GPL."""

import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import TypeAlias

from lxml import etree

from facefolio.gallery.exchange.sheet_cells import Cell, Merged, Run

Element: TypeAlias = etree._Element

_OFFICE, _STYLE, _TABLE, _TEXT, _NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text", "datastyle")
)
_LINE = f"{_STYLE}text-line-through"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
_MOST_ROWS, _MOST_COLUMNS = 2**20, 2**14  # As in Calc.
_MOST_SPACES = 100
_MOST_CELLS = 50_000_000  # A few bytes can repeat a cell without end.


class OdsBook:
    def __init__(self, package: zipfile.ZipFile) -> None:
        parser = etree.XMLParser(resolve_entities=False)
        names = ["styles.xml"] * ("styles.xml" in package.namelist()) + ["content.xml"]
        parts = [etree.fromstring(package.read(name), parser) for name in names]
        self._styles = {
            style.get(f"{_STYLE}name"): style
            for part in parts
            for style in part.iter(f"{_STYLE}style", f"{_NUMBER}date-style")
        }
        self._tables = {t.get(f"{_TABLE}name", ""): t for t in parts[-1].iterfind(f"*/*/{_TABLE}table")}

    def visible(self) -> dict[str, bool]:
        return {
            title: self._setting(table.get(f"{_TABLE}style-name"), f"{_TABLE}display") != "false"
            for title, table in self._tables.items()
        }

    def cells(self, title: str) -> tuple[list[list[Cell]], list[Merged]]:
        table = self._tables[title]
        styles: list[str | None] = []
        for column in table.iter(f"{_TABLE}table-column"):
            times = min(_count(column, "columns-repeated"), _MOST_COLUMNS - len(styles))
            styles += [column.get(f"{_TABLE}default-cell-style-name")] * times
        rows: list[list[Cell]] = []
        merged: list[Merged] = []
        top = size = 0
        for row in table.iter(f"{_TABLE}table-row"):
            cells: list[Cell] = []
            at, height = 0, _count(row, "rows-repeated")
            for element in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
                width = _count(element, "columns-repeated")
                style = element.get(f"{_TABLE}style-name") or (styles[at] if at < len(styles) else None)
                if (cell := self._cell(element, style)).runs:
                    size += (at + width - len(cells)) * height
                    if size > _MOST_CELLS or top + height > _MOST_ROWS or at + width > _MOST_COLUMNS:
                        raise ValueError("it has too many cells")
                    cells += [Cell()] * (at - len(cells)) + [cell] * width
                    if (span := _count(element, "rows-spanned")) > 1:
                        merged.append(Merged(at, top, top + span - 1))
                at += width
            if cells:  # The empty rows at the end may be a million.
                rows += [[]] * (top - len(rows)) + [cells] * height
            top += height
        return rows, merged

    def _cell(self, element: Element, style: str | None) -> Cell:
        is_struck = self._is_struck(style, False)
        if day := element.get(f"{_OFFICE}date-value"):
            shown = self._styles.get(self._setting(style, f"{_STYLE}data-style-name") or "")
            parts = [p for p in ("day", "month", "year") if shown is None or shown.findall(f"{_NUMBER}{p}")]
            return Cell((Run(datetime.fromisoformat(day), is_struck),), "".join(p[0] for p in parts) or "d")
        if truth := element.get(f"{_OFFICE}boolean-value"):  # Its text is in the user's language.
            return Cell((Run(truth == "true", is_struck),))
        lines = [[*self._runs(line, is_struck)] for line in element.iterchildren(f"{_TEXT}p")]
        runs = [run for line in lines for run in (Run("\n"), *line)][1:]
        if number := element.get(f"{_OFFICE}value"):
            # Only the text has the zeros of 0012 and 1987.10, but it may be rounded or have a unit.
            text = "".join(str(run.value) for run in runs).replace(",", ".")
            is_exact = text.replace(".", "", 1).isdecimal() and float(text) == float(number)
            return Cell((Run(text if is_exact else float(number), is_struck),))
        if not runs and (string := element.get(f"{_OFFICE}string-value")):
            runs = [Run(string, is_struck)]
        return Cell(tuple(runs))

    def _runs(self, element: Element, is_struck: bool) -> Iterator[Run]:
        is_struck = self._is_struck(element.get(f"{_TEXT}style-name"), is_struck)
        if text := _SPACES.get(str(element.tag), element.text):
            yield Run(text * min(int(element.get(f"{_TEXT}c", "1")), _MOST_SPACES), is_struck)
        for child in element:
            yield from self._runs(child, is_struck)
            if child.tail:
                yield Run(child.tail, is_struck)

    def _is_struck(self, style: str | None, otherwise: bool) -> bool:
        # Calc gives only the type of a line through a part of a cell.
        line = self._setting(style, f"{_LINE}-style") or self._setting(style, f"{_LINE}-type")
        return line != "none" if line else otherwise

    def _setting(self, name: str | None, attribute: str) -> str | None:
        """Of a style, or else of those that it is based on."""
        seen = set()
        while name and name not in seen and (style := self._styles.get(name)) is not None:
            for element in style.iter():
                if value := element.get(attribute):
                    return value
            seen.add(name)
            name = style.get(f"{_STYLE}parent-style-name")
        return None


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", "1")), 1)
