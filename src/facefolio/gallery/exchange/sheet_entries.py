"""Ties each row of a spreadsheet to its photos, or says why it cannot be imported."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from facefolio.errors import BadInput, NotFound, WrongCall
from facefolio.gallery.db.files import has_changed
from facefolio.gallery.db.moves import Move
from facefolio.gallery.db.tables import versions
from facefolio.gallery.exchange.outcomes import Imported, ImportStatus
from facefolio.gallery.exchange.sheet_headers import RESERVED
from facefolio.gallery.exchange.sheet_matching import PhotoFile, PhotoFinder, first_scan, present_name
from facefolio.gallery.exchange.sheet_rows import Entry, SheetRow, entry_of
from facefolio.gallery.names.cells import SheetPerson
from facefolio.gallery.records.bindings import Link, Links, Meant
from facefolio.gallery.records.fields import page_count
from facefolio.gallery.records.people import is_called
from facefolio.gallery.records.places import present_place
from facefolio.gallery.records.text import as_id, is_name

_SHA256 = re.compile("[0-9a-f]{64}")
_PHOTO_HEADER = re.compile(r"^(box|date)$|\b(file|scan|image|photo(graph)?|picture|negative|caption)s?\b")
_PICTURE_FILE = re.compile(r"\.(jpe?g|tiff?|png|gif|bmp|webp|heic|jp2|dng)$", re.IGNORECASE)
_SAMPLE = 100  # Rows that are looked at to tell what a sheet is about.


class Located(NamedTuple):
    """A row's files, and an entry for each."""

    read: Entry  # Before it has a photo.
    scans: list[PhotoFile]
    entries: list[Entry]
    was_renamed: bool = False  # Its `file` is the name of another picture by now.


def locate_all(
    connection: Connection, rows: list[SheetRow], source: str
) -> tuple[dict[int, Located | Imported], Links]:
    """By row number. A row that was imported before keeps its picture, however the files have changed."""
    finder = PhotoFinder(connection, (row.cells.get("file", "") for row in rows))
    located = {row.number: _locate(connection, finder, row) for row in rows}
    by_name = [
        (row, found, _link_of(found))
        for row in rows
        if isinstance(found := located[row.number], Located) and not _SHA256.fullmatch(_sha256_in(row))
    ]
    links = Links(connection, [link for *_, link in by_name], source)
    return located | {
        row.number: _as_before(connection, row, found, links.meant(link)) for row, found, link in by_name
    }, links


def _sha256_in(row: SheetRow) -> str:
    return row.cells.get("sha256", "").strip().lower()


def _locate(connection: Connection, finder: PhotoFinder, row: SheetRow) -> Located | Imported:
    file, sha256 = row.cells.get("file", ""), _sha256_in(row)
    if row.fault or not file:
        return _refused(row, "failed", row.fault or "the row names no file")
    try:
        if _SHA256.fullmatch(sha256):
            return _by_content(connection, row, sha256, bool(finder.scans_for(file).scans))
        return _by_name(connection, finder, row, file)
    except NotFound as error:
        return _refused(row, "unmatched", str(error))
    except WrongCall as error:
        return _refused(row, "failed", str(error))


def person_entry(row: SheetRow) -> Entry | Imported:
    """A row of a sheet of people. All of its columns are about that person."""
    cells = {
        column if column in RESERVED or column.startswith("person.") else f"person.{column}": cell
        for column, cell in row.cells.items()
    }
    try:
        entry = entry_of(replace(row, cells=cells))
    except WrongCall as error:
        return _refused(row, "failed", row.fault or str(error))
    if row.fault or len(entry.people) != 1 or not entry.people[0].known:
        reason = "the row must name one person; beside a person_id, any text is taken for the name"
        return _refused(row, "failed", row.fault or reason)
    return entry


def refuse_if_about_photos(connection: Connection, rows: list[SheetRow], name: str) -> None:
    """A catalogue whose `file` column has another header must not be taken for a sheet of people."""
    columns: dict[str, set[str]] = defaultdict(set)
    for row in rows[:_SAMPLE]:
        for column, cell in row.cells.items():
            if column == "box" or (column not in RESERVED and not column.startswith("person.")):
                columns[column].add(cell)
            elif column == "person" and (_PICTURE_FILE.search(cell) or re.search(r"\d", cell)):
                columns["name"].add(cell)  # A folder's listing, unless files are named after their sitters.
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


def _by_name(connection: Connection, finder: PhotoFinder, row: SheetRow, file: str) -> Located | Imported:
    scans, is_one_print = finder.scans_for(file)
    if not scans:
        hint = f"; the nearest is {nearest}" if (nearest := finder.nearest(file)) else ""
        return _refused(row, "unmatched", f"no file in the gallery fits{hint}")
    if changed := next((scan for scan in scans if has_changed(scan.row)), None):
        return _refused(row, "unmatched", f"{changed.label} has changed; run `facefolio add` on it first")
    several = ", ".join(scan.label for scan in scans[:5])
    if not is_one_print:
        return _refused(row, "ambiguous", f"it matches several files: {several}")
    entry = entry_of(row)
    if entry.place and len(_fronts(scans)) > 1:
        return _refused(row, "ambiguous", f"a box is in one file's pixels, and it matches {several}")
    return Located(entry, scans, _entries(connection, entry, scans))


def _fronts(scans: list[PhotoFile]) -> list[PhotoFile]:
    return [scan for scan in scans if not scan.is_back] or scans


def _entries(connection: Connection, entry: Entry, scans: list[PhotoFile]) -> list[Entry]:
    back, fronts = replace(entry, place=None, people=(), is_back=True), _fronts(scans)
    return [_in_photo(connection, entry if scan in fronts else back, scan.photo_id) for scan in scans]


def _in_photo(connection: Connection, entry: Entry, photo_id: int) -> Entry:
    return entry.in_photo(photo_id, page_count(connection, photo_id) if "page" in entry.cells else 1)


def _link_of(found: Located) -> Link:
    entry, photo_ids = found.read, tuple(scan.photo_id for scan in found.scans)
    named, caption = [given.key for given in entry.people if given.known], entry.cells.get("caption")
    whole = sorted(item for item in entry.cells.items() if item[0] != "file")
    return Link(entry.cells["file"], photo_ids, whole, (named, caption), entry.place or found.entries[0].page)


def _as_before(connection: Connection, row: SheetRow, now: Located, meant: Meant) -> Located | Imported:
    if meant.which == "gone":
        reason = (
            "this name meant a picture that has left the gallery since an earlier import. "
            "If the row is for today's, write its `file` in another way, such as with its folder"
        )
        return _refused(row, "ambiguous", reason)
    if meant.which != "today":
        scans = [first_scan(connection, photo_id) for photo_id in meant.photo_ids]
        if meant.which == "unclear":
            reason = (
                f"this name meant {present_name(scans[0])}, at an earlier import. If the row "
                "is for that one, correct its `file`; "
                "if for today's, write it in another way, such as with its folder"
            )
            return _refused(row, "ambiguous", reason)
    try:
        if meant.which != "today":
            now = Located(now.read, scans, _entries(connection, now.read, scans), was_renamed=True)
        then = meant.boxed_in
        return now._replace(entries=[_moved(connection, e, then) for e in now.entries]) if then else now
    except NotFound as error:
        return _refused(row, "unmatched", str(error))
    except WrongCall as error:
        return _refused(row, "failed", str(error))


def _moved(connection: Connection, entry: Entry, version: Row[Any]) -> Entry:
    """With its box and page moved as the picture has since that version."""
    place = entry.place and present_place(connection, version, entry.place)
    if entry.place and not place:
        raise NotFound("the photo no longer shows what was in that box")
    page = entry.page
    if (
        page
        and version.to_present is not None
        and (page := Move.from_json(version.to_present).page(page)) < 0
    ):
        raise NotFound("the photo no longer has that page")
    return replace(entry, place=place, page=page)


def _by_content(connection: Connection, row: SheetRow, sha256: str, has_file: bool) -> Located | Imported:
    """The hash decides, since files get renamed. A box moves as the picture has since."""
    version = connection.execute(select(versions).filter_by(sha256=sha256)).first()
    if version is None:
        reason = (
            "the gallery's file of that name is not the one that sha256 means. "
            "To go by the name all the same: --column sha256=-"
        )
        return _refused(row, "unmatched", reason if has_file else "no file in the gallery fits")
    entry = _in_photo(connection, entry_of(row), version.photo_id)
    name, person_id = entry.cells.get("person", ""), as_id(entry.cells.get("person_id", ""))
    if person_id and is_name(name) and is_called(connection, person_id, name):
        # A tree may call someone "Mary ?", and that is no doubt about the face.
        entry = replace(entry, people=(SheetPerson(name, str(person_id)),))
    return Located(entry, [first_scan(connection, version.photo_id)], [_moved(connection, entry, version)])


def _refused(row: SheetRow, status: ImportStatus, reason: str) -> Imported:
    person = row.cells.get("person") if row.about_people else None
    return Imported(row.number, row.cells.get("file", ""), status, reason, person)
