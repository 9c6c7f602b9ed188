"""The names that `add` finds on its way: in XMP regions, in folder and file names, or given with --person."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, bindparam, select

from facefolio.errors import WrongCall
from facefolio.gallery.db.tables import appearances, changes, faces, names, photos, steps
from facefolio.gallery.records.conflicts import Outcome, claim_name, withdraw_claim
from facefolio.gallery.records.journal import Step, read_row
from facefolio.gallery.records.naming import Grounds, is_ruled_out, name_row, put_name
from facefolio.gallery.records.people import (
    checked_name,
    create_person,
    find_person,
    is_called,
    names_of,
    people_called,
)
from facefolio.gallery.records.places import (
    face_places,
    is_forgotten,
    note_appearance,
    pair_up,
    place_of,
    region_places,
)
from facefolio.gallery.records.text import clean_name, is_name
from facefolio.pictures.regions import Region

SOURCES = ("xmp", "folder", "file", "none")

_MAIN = select(faces.c.id).where(faces.c.photo_id == bindparam("id"), faces.c.main).order_by(faces.c.page)
_APPEARING = select(appearances.c.person_id).where(
    appearances.c.photo_id == bindparam("id"), appearances.c.source == "xmp"
)
_EVER_NAMED = (
    select(changes.c.id)
    .join(steps)
    .where(changes.c.face_id == bindparam("id"), changes.c.table_name == names.name, ~steps.c.undone)
    .limit(1)
)


@dataclass(frozen=True)
class Attached:
    names: int = 0
    conflicts: int = 0
    note: str | None = None


class NamesFromFiles:
    """Names the faces of one `add`, as one step of the history."""

    def __init__(self, names: str = "xmp", person: str | int | None = None) -> None:
        if names not in SOURCES:
            raise WrongCall(f"Names come from {', '.join(SOURCES)}; not from {names!r}.")
        self.source = names
        self.person = (
            checked_name(person) if isinstance(person, str) and not person.startswith("#") else person
        )
        self.read = self.conflicts = 0
        self._step: Step | None = None

    def check(self, connection: Connection) -> None:
        """Refuse a person who could be two, before any work is done."""
        if self.person is not None:
            find_person(connection, self.person)

    def attach(
        self, connection: Connection, photo_id: int, path: Path, regions: Sequence[Region] | None = None
    ) -> Attached:
        """Name the stored faces of one photo. `regions` is None if its XMP lists none, or was not read."""
        step = self._step = self._step or Step(connection, "add")
        step.connection = connection
        outcomes: list[Outcome] = []
        if self.person is not None:
            outcomes += _name_sitter(step, photo_id, self.person)
        if self.source == "xmp" and regions is not None:
            outcomes += _name_regions(step, photo_id, regions)
        elif self.source in ("folder", "file"):
            # "Ann Lee (2)" is how a file manager names a second file.
            name = path.parent.name if self.source == "folder" else re.sub(r" \(\d+\)$", "", path.stem)
            outcomes += _name_provisionally(step, photo_id, name, self.source)
        conflicts = outcomes.count("conflict")
        self.read += len(outcomes)
        self.conflicts += conflicts
        note = "a name conflicts with the gallery; see `facefolio name --conflicts`" if conflicts else None
        return Attached(len(outcomes), conflicts, note)


def claim_boxes(connection: Connection, photo_id: int) -> None:
    """Give new faces of a photo the names that were waiting at their places."""
    boxed = select(appearances).where(appearances.c.photo_id == photo_id, appearances.c.page.is_not(None))
    waiting = {(row.person_id, row.source): place_of(row) for row in connection.execute(boxed)}
    step = Step(connection, "name")
    for (person_id, source), face_id in pair_up(waiting, face_places(connection, photo_id)).items():
        if (
            face_id > 0
            and not name_row(connection, face_id)
            and not is_ruled_out(connection, face_id, person_id)
        ):
            put_name(step, photo_id, face_id, person_id, Grounds(source))


def _name_regions(step: Step, photo_id: int, regions: Sequence[Region]) -> list[Outcome]:
    connection = step.connection
    photo = read_row(connection, photos, {"id": photo_id}) or {}
    given = region_places(regions, (photo["width"], photo["height"]))
    found = face_places(connection, photo_id)
    pairs = pair_up(given, found)
    outcomes: list[Outcome] = []
    for region, place in given.items():
        name = clean_name(region.name)
        fitting = people_called(connection, name)
        if region not in pairs:
            if len(fitting) < 2 and not is_forgotten(place, found):  # Namesakes cannot be told apart here.
                note_appearance(
                    step, photo_id, fitting[0] if fitting else create_person(step, name), "xmp", place
                )
                outcomes.append("named")
        elif pairs[region] > 0:
            outcomes.append(claim_name(step, photo_id, pairs[region], name, fitting, "xmp", Grounds("xmp")))
    _drop_unlisted(step, photo_id, [region.name for region in given])
    for face_id in found.keys() - pairs.values():
        if face_id > 0 and withdraw_claim(step, face_id):
            outcomes.append("conflict")
    return outcomes


def _drop_unlisted(step: Step, photo_id: int, listed: list[str]) -> None:
    """Someone who was in the photo on its XMP's word alone goes when that no longer names them."""
    for person_id in step.connection.scalars(_APPEARING, {"id": photo_id}).all():
        if not any(is_called(step.connection, person_id, name) for name in listed):
            step.remove(appearances, photo_id=photo_id, person_id=person_id)


def _name_sitter(step: Step, photo_id: int, person: str | int) -> list[Outcome]:
    connection = step.connection
    places, main = face_places(connection, photo_id), connection.scalar(_MAIN, {"id": photo_id})
    if main is None and any(face_id < 0 for face_id in places):
        return []
    person_id = find_person(connection, person)
    name = names_of(connection, person_id)[0] if person_id else str(person)
    if main is None:
        note_appearance(step, photo_id, person_id or create_person(step, name), "typed")
        return ["named"]
    fitting = [person_id] if person_id else []
    return [claim_name(step, photo_id, main, name, fitting, "add", Grounds("typed", step.by))]


def _name_provisionally(step: Step, photo_id: int, name: str, source: str) -> list[Outcome]:
    """Only a face that nobody has decided about takes its folder's or file's name."""
    connection = step.connection
    face_id = connection.scalar(_MAIN, {"id": photo_id})
    if (
        face_id is None
        or not is_name(name)
        or name_row(connection, face_id)
        or connection.scalar(_EVER_NAMED, {"id": face_id})
    ):
        return []
    fitting = people_called(connection, name)
    if len(fitting) > 1:
        # Of two namesakes, the folder means the one that was named after it before.
        before = select(names.c.person_id).where(names.c.person_id.in_(fitting), names.c.source == source)
        fitting = list(connection.scalars(before.distinct()))
        if len(fitting) != 1:
            return []
    if fitting and is_ruled_out(connection, face_id, fitting[0]):
        return []
    person_id = fitting[0] if fitting else create_person(step, name)
    put_name(step, photo_id, face_id, person_id, Grounds(source), confirmed=False)
    return ["named"]
