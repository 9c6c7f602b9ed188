"""The names that `add` finds on its way: in XMP regions, in folder and file names, or given with --person."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, bindparam, select

from facefolio.errors import WrongCall
from facefolio.gallery.db.tables import appearances, changes, faces, names, steps
from facefolio.gallery.records.conflicts import Outcome, claim_name, withdraw_claim
from facefolio.gallery.records.journal import Step
from facefolio.gallery.records.naming import Grounds, is_ruled_out, name_row, put_name
from facefolio.gallery.records.people import (
    checked_name,
    create_person,
    find_person,
    former_names,
    formerly_called,
    names_of,
    people_called,
)
from facefolio.gallery.records.places import (
    face_places,
    note_appearance,
    people_in,
)
from facefolio.gallery.records.regions import Placed
from facefolio.gallery.records.text import clean_name, is_name, same_name, without_doubt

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
        self._step: Step | None = None

    def check(self, connection: Connection) -> None:
        """Refuse a person who could be two, before any work is done."""
        if self.person is not None:
            find_person(connection, self.person)

    def step_for(self, connection: Connection) -> Step:
        step = self._step = self._step or Step(connection, "add")
        step.connection = connection
        return step

    def attach(
        self,
        connection: Connection,
        photo_id: int,
        path: Path,
        regions: Sequence[Placed] | None,
        is_copy: bool,
    ) -> Attached:
        """Name the stored faces of one photo. `regions` is None if its XMP lists none, or was not read."""
        step = self.step_for(connection)
        outcomes: list[Outcome] = []
        notes = []
        if self.person is not None:
            outcomes += _name_main_face(step, photo_id, self.person)
        if self.source == "xmp" and regions is not None:
            outcomes += _name_regions(step, photo_id, regions)
            if any(placed.fit in ("other", "unknown") for placed in regions):
                notes.append("its XMP has names that were placed on another picture, and were not taken over")
            elif not is_copy:  # A copy that lacks a name says nothing against the file that has it.
                outcomes += _withdraw_unlisted(step, photo_id, regions)
        elif self.source in ("folder", "file"):
            # "Ann Lee (2)" is how a file manager names a second file.
            name = path.parent.name if self.source == "folder" else re.sub(r" \(\d+\)$", "", path.stem)
            outcomes += _name_provisionally(step, photo_id, name, self.source)
        if conflicts := outcomes.count("conflict"):
            notes.append("a name conflicts with the gallery; see `facefolio name --conflicts`")
        return Attached(len(outcomes), conflicts, "; ".join(notes) or None)


def _name_regions(step: Step, photo_id: int, regions: Sequence[Placed]) -> Iterator[Outcome]:
    connection = step.connection
    for region, fit, place, face_id in regions:
        name, certainty = without_doubt(clean_name(region.name))
        grounds, is_own = Grounds("xmp", None, certainty), fit in ("present", "moved")
        # The names of another photo of the gallery are safe there. They matter only to an unnamed face.
        if face_id and (fit != "other" or not name_row(connection, face_id)):
            yield claim_name(
                step, face_id, name, people_called(connection, name), "xmp", grounds, sure=is_own
            )
        elif is_own:
            fitting = formerly_called(connection, name, people_in(connection, photo_id))
            if (
                len(fitting := fitting or people_called(connection, name)) < 2
            ):  # Namesakes cannot be told apart.
                note_appearance(
                    step, photo_id, fitting[0] if fitting else create_person(step, name), grounds, place
                )
                yield "named"


def _withdraw_unlisted(step: Step, photo_id: int, regions: Sequence[Placed]) -> Iterator[Outcome]:
    """Whom the XMP no longer names: a face is a conflict, and a mere appearance on its word goes."""
    connection = step.connection
    listed = [without_doubt(clean_name(placed.region.name))[0] for placed in regions]
    for person_id in connection.scalars(_APPEARING, {"id": photo_id}).all():
        called = [*names_of(connection, person_id), *former_names(connection, person_id)]
        if not any(same_name(name, known) for name in listed for known in called):
            step.remove(appearances, photo_id=photo_id, person_id=person_id)
    for face_id in face_places(connection, photo_id).keys() - {placed.face_id for placed in regions}:
        if face_id > 0 and withdraw_claim(step, face_id):
            yield "conflict"


def _name_main_face(step: Step, photo_id: int, person: str | int) -> list[Outcome]:
    connection = step.connection
    places, main = face_places(connection, photo_id), connection.scalar(_MAIN, {"id": photo_id})
    if main is None and any(face_id < 0 for face_id in places):
        return []
    person_id = find_person(connection, person)
    name = names_of(connection, person_id)[0] if person_id else str(person)
    if main is None:
        note_appearance(step, photo_id, person_id or create_person(step, name), Grounds("typed", step.by))
        return ["named"]
    fitting = [person_id] if person_id else []
    return [claim_name(step, main, name, fitting, "add", Grounds("typed", step.by))]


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
    put_name(step, face_id, person_id, Grounds(source), confirmed=False)
    return ["named"]
