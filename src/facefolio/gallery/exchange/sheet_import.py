"""A spreadsheet's names and fields into the gallery, as one step of the history."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import select

from facefolio.errors import WrongCall
from facefolio.gallery.db.packing import Place
from facefolio.gallery.db.tables import person_fields, photo_fields, versions
from facefolio.gallery.exchange.outcomes import Imported, ImportStatus
from facefolio.gallery.exchange.sheet_matching import PersonFinder, PhotoFinder
from facefolio.gallery.exchange.sheet_rows import Entry, SheetPerson, SheetRow, entry_of, personal_columns
from facefolio.gallery.records.conflicts import claim_name
from facefolio.gallery.records.fields import doubts, set_fields
from facefolio.gallery.records.journal import Step
from facefolio.gallery.records.naming import Grounds, name_row, put_name
from facefolio.gallery.records.people import add_aliases, names_of
from facefolio.gallery.records.places import (
    face_places,
    is_forgotten,
    note_appearance,
    pair_up,
    people_in,
    present_place,
)
from facefolio.gallery.records.text import is_name, listed
from facefolio.progress import Progress

_SHA256 = re.compile("[0-9a-f]{64}")
_GROUNDS = {"name_source": "source", "named_by": "decided_by", "certainty": "certainty"}


def import_rows(step: Step, rows: list[SheetRow], source: str, progress: Progress) -> list[Imported]:
    """What became of each row. `source` is what the names are credited to, unless a row says otherwise."""
    finder = PhotoFinder(step.connection, (row.cells.get("file", "") for row in rows))
    read = [_locate(step, finder, row) for row in rows]
    outcomes = [outcome for outcome in read if isinstance(outcome, Imported)]
    entries = [entry for entry in read if isinstance(entry, Entry)]
    by_photo: dict[int, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_photo[entry.photo_id].append(entry)
    writer = _Writer(step, entries, source)
    for done, same_photo in enumerate(by_photo.values(), 1):
        outcomes += writer.write_photo(same_photo)
        progress("Importing", done, len(by_photo))
    return sorted(outcomes, key=lambda outcome: outcome.row or 0)


def _locate(step: Step, finder: PhotoFinder, row: SheetRow) -> Entry | Imported:
    try:
        return _entry(step, finder, row)
    except WrongCall as error:
        return Imported(row.number, row.cells.get("file", ""), "failed", str(error))


def _entry(step: Step, finder: PhotoFinder, row: SheetRow) -> Entry | Imported:
    file = row.cells.get("file", "")
    if row.fault or not file:
        return Imported(row.number, file, "failed", row.fault or "the row names no file")
    sha256 = row.cells.get("sha256", "").strip().lower()
    if _SHA256.fullmatch(sha256):
        return _by_content(step, row, sha256, bool(finder.photos_for(file)))
    found = finder.photos_for(file)
    if not found:
        hint = f"; the nearest is {nearest}" if (nearest := finder.nearest(file)) else ""
        return Imported(row.number, file, "unmatched", f"no file in the gallery fits{hint}")
    if len(found) > 1:
        several = ", ".join(sorted(found.values())[:5])
        return Imported(row.number, file, "ambiguous", f"it matches several files: {several}")
    return entry_of(row, *found)


def _by_content(step: Step, row: SheetRow, sha256: str, has_file: bool) -> Entry | Imported:
    """The hash decides, since files get renamed. A box moves as the picture has since."""
    version = step.connection.execute(select(versions).filter_by(sha256=sha256)).first()
    if version is None:
        reason = (
            "the gallery's file of that name is not the one that sha256 means. "
            "To go by the name all the same: --column sha256=-"
        )
        return Imported(
            row.number, row.cells["file"], "unmatched", reason if has_file else "no file in the gallery fits"
        )
    entry = entry_of(row, version.photo_id)
    if entry.place is None:
        return entry
    if (place := present_place(step.connection, version, entry.place)) is None:
        return Imported(
            row.number, row.cells["file"], "unmatched", "the photo no longer shows what was in that box"
        )
    return replace(entry, place=place)


class _Writer:
    def __init__(self, step: Step, entries: list[Entry], source: str) -> None:
        self.step, self.source = step, source
        self.finder = PersonFinder(step, (given for entry in entries for given in entry.people))
        self.personal = personal_columns(entries)
        # The first row and value that each field of each person or photo had.
        self.given: dict[tuple[str, int, str], tuple[int, str]] = {}
        self.notes: list[str] = []  # About the row in hand.

    def write_photo(self, entries: list[Entry]) -> Iterator[Imported]:
        found = face_places(self.step.connection, entries[0].photo_id)
        faces = _faces_meant(entries, found)
        for entry in entries:
            before, self.notes = self.step.changed, []
            forgotten = entry.place and entry not in faces and is_forgotten(entry.place, found)
            try:
                status = "updated" if forgotten else self._write_people(entry, faces.get(entry))
                self._write_fields("photo", entry.photo_id, entry)
            except WrongCall as error:
                status, self.notes = "failed", [str(error)]
            if self.step.changed == before and status not in ("conflict", "failed"):
                status = "unchanged"
            yield Imported(entry.number, entry.cells["file"], status, "; ".join(self.notes) or None)

    def _write_people(self, entry: Entry, face_id: int | None) -> ImportStatus:
        known = [given for given in entry.people if given.known]
        if len(known) == 1:
            self.finder.check_birth(known[0], entry)
        elif not known and " " in (said := entry.cells.get("person", "")):
            self.notes.append(f"{said[:60]!r} is not a name, and was left out")
        status, people = (
            self._name_face(entry, face_id, *known)
            if face_id and known
            else self._note_appearances(entry, known)
        )
        if len(people) == 1:
            add_aliases(self.step, people[0], filter(is_name, listed(entry.cells.get("aliases", ""))))
            self._write_fields("person", people[0], entry)
        elif entry.fields_of("person", self.personal) or "aliases" in entry.cells:
            self.notes.append("the columns about a person were left out, since it is not clear who is meant")
        return status

    def _name_face(self, entry: Entry, face_id: int, given: SheetPerson) -> tuple[ImportStatus, list[int]]:
        step = self.step
        current = name_row(step.connection, face_id)
        person_id = self._find(entry, given, [current["person_id"]] if current else [])
        stated = _stated(entry, given)
        grounds = replace(Grounds(self.source, step.by), **stated)
        name = given.name or names_of(step.connection, person_id or 0)[0]
        outcome = claim_name(step, face_id, name, [person_id] if person_id else [], "sheet", grounds)
        if outcome in ("conflict", "overruled"):
            hint = "see `facefolio name --conflicts`" if outcome == "conflict" else "that was settled before"
            self.notes.append(f"the gallery says otherwise of face {face_id}; {hint}")
            return "conflict", []
        named = name_row(step.connection, face_id) or {}
        person_id = self.finder.settle(given, named["person_id"])
        standing = Grounds(named["source"], named["decided_by"], named["certainty"])
        if not put_name(step, face_id, person_id, replace(standing, **stated)):
            self.notes.append(f"face {face_id} has this name more surely, so the row is kept beside that")
        if not entry.place:  # The row says who is in the photo, which holds whatever becomes of the face.
            note_appearance(step, entry.photo_id, person_id, grounds)
        return "named" if outcome == "named" else "updated", [person_id]

    def _find(self, entry: Entry, given: SheetPerson, present: list[int]) -> int | None:
        # Only a sheet that `export` wrote has hashes, and the gallery's own ids.
        if "sha256" in entry.cells and (old := self.finder.correct_name(given, present)):
            self.notes.append(f"the name was {old[:40]!r} before")
        return self.finder.find(given, present)

    def _note_appearances(self, entry: Entry, known: list[SheetPerson]) -> tuple[ImportStatus, list[int]]:
        present = people_in(self.step.connection, entry.photo_id) if known else []
        found = [self._find(entry, given, present) for given in known]  # All of them, or none.
        people = list(map(self.finder.settle, known, found))
        before = self.step.changed
        for given, person in zip(known, people, strict=True):
            grounds = replace(Grounds(self.source, self.step.by), **_stated(entry, given))
            note_appearance(self.step, entry.photo_id, person, grounds, entry.place)
        if self.step.changed == before:
            return "updated", people
        doubt = (
            "no one face fits the box and the name" if entry.place else "it is not clear which face is meant"
        )
        self.notes.append(f"{doubt}, so it is kept as appearing in this photo")
        return "appears", people

    def _write_fields(self, owner: str, owner_id: int, entry: Entry) -> None:
        """Where rows disagree the first one holds, so that importing again changes nothing."""
        fields = entry.fields_of(owner, self.personal)
        for field, value in list(fields.items()):
            number, first = self.given.setdefault((owner, owner_id, field), (entry.number, value))
            if number != entry.number:
                del fields[field]
            if first != value:
                self.notes.append(f"{field} {value[:40]!r} was left out: row {number} says {first[:40]!r}")
        table = person_fields if owner == "person" else photo_fields
        replaced = set_fields(self.step, table, {f"{owner}_id": owner_id}, fields, self.source)
        self.notes += [f"{field} was {old[:40]!r} before" for field, old in replaced.items()]
        self.notes += doubts(fields)


def _stated(entry: Entry, given: SheetPerson) -> dict[str, str]:
    """The grounds that a row gives for a name."""
    stated = {"certainty": given.certainty} if given.certainty else {}
    return stated | {column: entry.cells[key] for key, column in _GROUNDS.items() if key in entry.cells}


def _faces_meant(entries: list[Entry], found: dict[int, Place]) -> dict[Entry, int]:
    """The rows that clearly mean one face of their photo: by a box, or as its one name and one face."""
    pairs = pair_up({entry.place: entry.place for entry in entries if entry.place}, found)
    if len(found) == 1 and not any(entry.place for entry in entries):
        faces = dict.fromkeys(entries, *found)
    else:
        faces = {entry: pairs[entry.place] for entry in entries if entry.place in pairs}
    called: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for entry, face_id in faces.items():
        called[face_id].update(given.key for given in entry.people)
    return {entry: face_id for entry, face_id in faces.items() if face_id > 0 and len(called[face_id]) == 1}
