"""Ties each row of a spreadsheet to its photos, or says why it cannot be imported."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, select

from facefolio.errors import BadInput, WrongCall
from facefolio.gallery.db.files import located
from facefolio.gallery.db.tables import files, versions
from facefolio.gallery.exchange.outcomes import Imported, ImportStatus
from facefolio.gallery.exchange.sheet_headers import RESERVED
from facefolio.gallery.exchange.sheet_matching import PhotoFinder, Scan, scan_of
from facefolio.gallery.exchange.sheet_names import SheetPerson
from facefolio.gallery.exchange.sheet_rows import Entry, SheetRow, entry_of
from facefolio.gallery.records.people import is_called
from facefolio.gallery.records.places import present_place
from facefolio.gallery.records.text import as_id, is_name

_SHA256 = re.compile("[0-9a-f]{64}")
_PHOTO_HEADER = re.compile(r"^(box|date)$|\b(file|scan|image|photo(graph)?|picture|negative|caption)s?\b")
_PICTURE_FILE = re.compile(r"\.(jpe?g|tiff?|png|gif|bmp|webp|heic|jp2|dng)$", re.IGNORECASE)
_SAMPLE = 100  # Rows that are looked at to tell what a sheet is about.


class Located(NamedTuple):
    """A row's files, and an entry for each."""

    scans: list[Scan]
    entries: list[Entry]


def locate(connection: Connection, finder: PhotoFinder, row: SheetRow) -> Located | Imported:
    file, sha256 = row.cells.get("file", ""), row.cells.get("sha256", "").strip().lower()
    if row.fault or not file:
        return _refused(row, "failed", row.fault or "the row names no file")
    try:
        if _SHA256.fullmatch(sha256):
            return _by_content(connection, row, sha256, bool(finder.scans_for(file).scans))
        return _by_name(finder, row, file)
    except WrongCall as error:
        return _refused(row, "failed", str(error))


def person_entry(row: SheetRow) -> Entry | Imported:
    """A row of a sheet of people. All of its columns are about that person."""
    cells = {
        column if column in RESERVED or column.startswith("person.") else f"person.{column}": cell
        for column, cell in row.cells.items()
    }
    try:
        entry = entry_of(replace(row, cells=cells), 0)
    except WrongCall as error:
        return _refused(row, "failed", row.fault or str(error))
    if row.fault or len(entry.people) != 1 or not entry.people[0].known:
        return _refused(row, "failed", row.fault or "the row must name one person")
    return entry


def refuse_if_about_photos(connection: Connection, rows: list[SheetRow], name: str) -> None:
    """A catalogue whose `file` column has another header must not be taken for a sheet of people."""
    columns: dict[str, set[str]] = defaultdict(set)
    for row in rows[:_SAMPLE]:
        for column, cell in row.cells.items():
            if column == "box" or (column not in RESERVED and not column.startswith("person.")):
                columns[column].add(cell)
    finder = PhotoFinder(connection, (cell for cells in columns.values() for cell in cells))
    with_files = [
        column
        for column, cells in columns.items()
        if any(_PICTURE_FILE.search(cell) or finder.scans_for(cell).scans for cell in cells)
    ]
    if found := with_files or [column for column in columns if _PHOTO_HEADER.search(column)]:
        header = found[0].removeprefix("photo.")
        raise BadInput(
            f"{name} has no `file` column, but `{header}` seems to be about photos. Say which column names "
            f"the photos, as in --column '{header if with_files else 'Image'}=file'. "
            f"If the sheet is about people alone: --column '{header}=person.{header}'."
        )


def _by_name(finder: PhotoFinder, row: SheetRow, file: str) -> Located | Imported:
    scans, is_one_print = finder.scans_for(file)
    if not scans:
        hint = f"; the nearest is {nearest}" if (nearest := finder.nearest(file)) else ""
        return _refused(row, "unmatched", f"no file in the gallery fits{hint}")
    several = ", ".join(scan.label for scan in scans[:5])
    if not is_one_print:
        return _refused(row, "ambiguous", f"it matches several files: {several}")
    fronts = [scan for scan in scans if not scan.is_back] or scans
    entry = entry_of(row, 0)
    if entry.place and len(fronts) > 1:
        return _refused(row, "ambiguous", f"a box is in one file's pixels, and it matches {several}")
    back = replace(entry, place=None, people=(), is_back=True)
    return Located(
        scans, [replace(entry if scan in fronts else back, photo_id=scan.photo_id) for scan in scans]
    )


def _by_content(connection: Connection, row: SheetRow, sha256: str, has_file: bool) -> Located | Imported:
    """The hash decides, since files get renamed. A box moves as the picture has since."""
    version = connection.execute(select(versions).filter_by(sha256=sha256)).first()
    if version is None:
        reason = (
            "the gallery's file of that name is not the one that sha256 means. "
            "To go by the name all the same: --column sha256=-"
        )
        return _refused(row, "unmatched", reason if has_file else "no file in the gallery fits")
    entry = entry_of(row, version.photo_id)
    name, person_id = entry.cells.get("person", ""), as_id(entry.cells.get("person_id", ""))
    if person_id and is_name(name) and is_called(connection, person_id, name):
        # A tree may call someone "Mary ?", and that is no doubt about the face.
        entry = replace(entry, people=(SheetPerson(name, str(person_id)),))
    place = entry.place and present_place(connection, version, entry.place)
    if entry.place and not place:
        return _refused(row, "unmatched", "the photo no longer shows what was in that box")
    first_file = located.where(files.c.photo_id == version.photo_id).order_by(files.c.missing, files.c.id)
    return Located(list(map(scan_of, connection.execute(first_file.limit(1)))), [replace(entry, place=place)])


def _refused(row: SheetRow, status: ImportStatus, reason: str) -> Imported:
    person = row.cells.get("person") if row.about_people else None
    return Imported(row.number, row.cells.get("file", ""), status, reason, person)
