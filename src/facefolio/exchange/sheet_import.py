"""A spreadsheet's names and fields into the gallery, as one step of the history."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select

from facefolio.errors import WrongCall
from facefolio.exchange.entries import Entry, Sitter, entry_of, personal_columns
from facefolio.exchange.locating import Locator
from facefolio.exchange.outcomes import Imported, ImportStatus
from facefolio.exchange.sheets import SheetRow
from facefolio.exchange.sitters import Sitters
from facefolio.progress import Progress
from facefolio.records.claims import claim_name
from facefolio.records.fields import doubts, set_fields
from facefolio.records.journal import Step
from facefolio.records.naming import Grounds, name_row
from facefolio.records.people import add_aliases, names_of
from facefolio.records.places import Place, face_places, is_forgotten, note_appearance, pair_up, people_in
from facefolio.records.text import is_name, listed
from facefolio.store.tables.computed import photos
from facefolio.store.tables.entered import names, person_fields, photo_fields

_GROUNDS = {"name_source": "source", "named_by": "decided_by", "certainty": "certainty"}


def import_rows(step: Step, rows: list[SheetRow], source: str, progress: Progress) -> list[Imported]:
    """What became of each row. `source` is what the names are credited to, unless a row says otherwise."""
    locator = Locator(step.connection, (row.cells.get("file", "") for row in rows))
    read = [_locate(step, locator, row) for row in rows]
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


def _locate(step: Step, locator: Locator, row: SheetRow) -> Entry | Imported:
    file = row.cells.get("file", "")
    if row.fault or not file:
        return Imported(row.number, file, "failed", row.fault or "the row names no file")
    found = locator.photos_for(file)
    if len(found) != 1 and (sha256 := row.cells.get("sha256", "")).isalnum():
        by_content = step.connection.scalar(select(photos.c.id).where(photos.c.sha256 == sha256))
        found = {by_content: file} if by_content else found
    if not found:
        return Imported(row.number, file, "unmatched", "no file in the gallery has this name")
    if len(found) > 1:
        return Imported(
            row.number,
            file,
            "ambiguous",
            f"it matches several files: {', '.join(sorted(found.values())[:5])}",
        )
    try:
        return entry_of(row, *found)
    except WrongCall as error:
        return Imported(row.number, file, "failed", str(error))


class _Writer:
    def __init__(self, step: Step, entries: list[Entry], source: str) -> None:
        self.step, self.source = step, source
        self.sitters = Sitters(step, (sitter for entry in entries for sitter in entry.sitters))
        self.personal = personal_columns(entries)
        self.given: dict[
            tuple[str, int, str], tuple[int, str]
        ] = {}  # The row and value that each field has had.

    def write_photo(self, entries: list[Entry]) -> Iterator[Imported]:
        found = face_places(self.step.connection, entries[0].photo_id)
        faces = _faces_meant(entries, found)
        for entry in entries:
            before, status, notes = self.step.changed, None, []
            try:
                if not (entry.place and entry not in faces and is_forgotten(entry.place, found)):
                    status = self._write_people(entry, faces.get(entry), notes)
            except WrongCall as error:
                status, notes = "failed", [str(error)]
            self._write_fields("photo", entry.photo_id, entry, notes)
            if status is None or (self.step.changed == before and status in ("named", "appears")):
                status = "unchanged" if self.step.changed == before else "updated"
            yield Imported(entry.number, entry.cells["file"], status, "; ".join(notes) or None)

    def _write_people(self, entry: Entry, face_id: int | None, notes: list[str]) -> ImportStatus | None:
        connection, known = self.step.connection, [sitter for sitter in entry.sitters if sitter.known]
        status: ImportStatus | None = None
        if (len(known) != 1) and (entry.fields_of("person", self.personal) or "aliases" in entry.cells):
            notes.append(
                "the row does not name exactly one person, so its columns about people were left out"
            )
        if not known:
            return None
        current = name_row(connection, face_id) if face_id else None
        present = (
            [current["person_id"]] if current else [] if face_id else people_in(connection, entry.photo_id)
        )
        person_ids: list[int | None] = [self.sitters.find(sitter, present) for sitter in known]
        if face_id:
            status = self._name_face(entry, face_id, known[0], person_ids[0], notes)
            if status == "conflict" or (current := name_row(connection, face_id)) is None:
                return status
            person_ids = [current["person_id"]]
        for sitter, found in zip(known, person_ids, strict=True):
            person_id = self.sitters.settle(sitter, found)
            if not face_id and note_appearance(
                self.step, entry.photo_id, person_id, entry.cells.get("name_source", self.source), entry.place
            ):
                status = "appears"
        if status == "appears":
            notes.append(
                f"{'no one face fits the box and the name' if entry.place else 'it is not clear which face is meant'}, so it is kept as appearing in this photo"
            )
        if len(known) == 1:
            add_aliases(self.step, person_id, filter(is_name, listed(entry.cells.get("aliases", ""))))
            self._write_fields("person", person_id, entry, notes)
        return status

    def _name_face(
        self, entry: Entry, face_id: int, sitter: Sitter, person_id: int | None, notes: list[str]
    ) -> ImportStatus | None:
        step = self.step
        stated = {"certainty": "uncertain"} if sitter.doubted else {}
        stated |= {
            column: entry.cells[header] for header, column in _GROUNDS.items() if header in entry.cells
        }
        grounds = Grounds(**{"source": self.source, "decided_by": step.by} | stated)
        name = sitter.name or names_of(step.connection, person_id or 0)[0]
        outcome = claim_name(
            step, entry.photo_id, face_id, name, [person_id] if person_id else [], "sheet", grounds
        )
        if outcome == "agreed":
            step.put(names, face_id=face_id, **stated)
            return None
        if outcome == "named":
            return "named"
        notes.append(
            f"the gallery says otherwise of face {face_id}; see `facefolio name --conflicts`"
            if outcome == "conflict"
            else f"this name for face {face_id} was overruled before"
        )
        return "conflict"

    def _write_fields(self, owner: str, owner_id: int, entry: Entry, notes: list[str]) -> None:
        """Where rows disagree the first one holds, so that importing again changes nothing."""
        fields = entry.fields_of(owner, self.personal)
        for field, value in list(fields.items()):
            number, first = self.given.setdefault((owner, owner_id, field), (entry.number, value))
            if number != entry.number:
                del fields[field]
            if first != value:
                notes.append(
                    f"{field} {value[:40]!r} was left out, since row {number} gives this {owner} {first[:40]!r}"
                )
        set_fields(
            self.step, person_fields if owner == "person" else photo_fields, {f"{owner}_id": owner_id}, fields
        )
        notes += doubts(fields)


def _faces_meant(entries: list[Entry], found: dict[int, Place]) -> dict[Entry, int]:
    """The rows about one photo that clearly mean one face: by a box, or as the only name for the only face."""
    pairs = pair_up({entry.place: entry.place for entry in entries if entry.place}, found)
    if len(found) == 1 and not any(entry.place for entry in entries):
        faces = dict.fromkeys(entries, *found)
    else:
        faces = {entry: pairs[entry.place] for entry in entries if entry.place in pairs}
    called: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for entry, face_id in faces.items():
        called[face_id].update(sitter.key for sitter in entry.sitters)
    return {entry: face_id for entry, face_id in faces.items() if face_id > 0 and len(called[face_id]) == 1}
