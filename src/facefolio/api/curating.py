"""Naming faces and keeping records. Each call is one step of the history, and `undo` takes it back."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from facefolio.api.browsing import Browsing
from facefolio.errors import WrongCall
from facefolio.records import claims, history, naming, people
from facefolio.records.conflicts import Conflict, open_conflicts
from facefolio.records.entered import faces_reshaped
from facefolio.records.fields import doubts, set_fields
from facefolio.records.history import Decision
from facefolio.records.journal import Step
from facefolio.records.listing import PersonRecord, PhotoRecord
from facefolio.records.naming import Grounds
from facefolio.store.files import find_photo
from facefolio.store.tables.entered import appearances, person_fields, photo_fields

log = logging.getLogger("facefolio")


class Curating(Browsing):
    """A person is given by name, alias or id. `by` says who decided, and is your login name by default."""

    def name(
        self,
        faces: int | Iterable[int],
        person: str | int,
        *,
        new: bool = False,
        source: str | None = None,
        certainty: str | None = None,
        by: str | None = None,
    ) -> PersonRecord:
        """Name or confirm faces. An unknown name makes a new person; with `new`, so does a known one."""
        with self._step("name", by) as step:
            known = None if new else people.find_person(step.connection, person)
            person_id = known or people.create_person(step, str(person))
            naming.name_faces(step, _ids(faces), person_id, _grounds(step, source, certainty))
        return self.person(person_id)

    def confirm(
        self,
        faces: int | Iterable[int],
        *,
        source: str | None = None,
        certainty: str | None = None,
        by: str | None = None,
    ) -> int:
        """Confirm the provisional names among these faces. Returns how many there were."""
        with self._step("confirm", by) as step:
            return naming.confirm_faces(step, _ids(faces), source, certainty)

    def unname(self, faces: int | Iterable[int], *, by: str | None = None) -> None:
        """Take the name off faces. The faces, the person and their record all stay."""
        with self._step("unname", by) as step:
            naming.unname_faces(step, _ids(faces))

    def rule_out(
        self,
        faces: int | Iterable[int],
        person: str | int,
        *,
        source: str | None = None,
        certainty: str | None = None,
        by: str | None = None,
    ) -> PersonRecord:
        """Record that these faces are not this person. Searches and groups respect it."""
        with self._step("rule out", by) as step:
            person_id = people.resolve_person(step.connection, person)
            naming.rule_out_faces(step, _ids(faces), person_id, _grounds(step, source, certainty))
        return self.person(person_id)

    def not_ruled_out(self, faces: Iterable[int], person: str | int) -> list[int]:
        """Those of these faces that may still be this person: the ones to name when naming in bulk."""
        with self.database.reading() as connection:
            person_id = people.find_person(connection, person)
            return [
                face for face in faces if not (person_id and naming.is_ruled_out(connection, face, person_id))
            ]

    def merge(self, person: str | int, into: str | int, *, by: str | None = None) -> PersonRecord:
        """Make two people one. The first one's name becomes an alias, and their id leads to the other."""
        with self._step("merge", by) as step:
            kept = people.resolve_person(step.connection, into)
            naming.merge_people(step, people.resolve_person(step.connection, person), kept)
        return self.person(kept)

    def split(
        self,
        faces: int | Iterable[int],
        name: str | None = None,
        *,
        source: str | None = None,
        certainty: str | None = None,
        by: str | None = None,
    ) -> PersonRecord:
        """Move some of one person's faces to a new person, by default a namesake, and return that one."""
        with self._step("split", by) as step:
            person_id = naming.split_person(step, _ids(faces), name, _grounds(step, source, certainty))
        return self.person(person_id)

    def edit_person(
        self,
        person: str | int,
        *,
        name: str | None = None,
        aliases: Iterable[str] | None = None,
        fields: Mapping[str, str | None] | None = None,
        by: str | None = None,
    ) -> PersonRecord:
        """Rename a person, replace their aliases, or set some fields. An empty value removes its field."""
        with self._step("edit", by) as step:
            person_id = people.resolve_person(step.connection, person)
            if name is not None:
                people.rename_person(step, person_id, name)
            if aliases is not None:
                people.set_aliases(step, person_id, aliases)
            naming.settle_claims(step, person_id)
            set_fields(step, person_fields, {"person_id": person_id}, fields or {})
        for doubt in doubts(fields or {}):
            log.warning(doubt)
        return self.person(person_id)

    def edit_photo(
        self,
        photo: int | str | os.PathLike[str],
        *,
        fields: Mapping[str, str | None] | None = None,
        absent: Iterable[str | int] = (),
        by: str | None = None,
    ) -> PhotoRecord:
        """Set some of a photo's fields, or take people off its "appears in this photo"."""
        with self._step("edit", by) as step:
            photo_id = find_photo(step.connection, photo)
            set_fields(step, photo_fields, {"photo_id": photo_id}, fields or {})
            for person in absent:
                step.remove(
                    appearances, photo_id=photo_id, person_id=people.resolve_person(step.connection, person)
                )
        for doubt in doubts(fields or {}):
            log.warning(doubt)
        return self.photo(photo_id)

    def conflicts(self) -> list[Conflict]:
        """The faces that a file names otherwise than the gallery does."""
        with self.database.reading() as connection:
            return open_conflicts(connection)

    def resolve_conflict(self, faces: int | Iterable[int], keep: str, *, by: str | None = None) -> None:
        """Settle conflicts: `keep` is "gallery" or "file"."""
        with self._step("resolve", by) as step:
            for face_id in _ids(faces):
                claims.resolve_conflict(step, face_id, keep)

    def history(
        self, limit: int | None = 20, before: int | None = None, face_id: int | None = None
    ) -> list[Decision]:
        """The steps, newest first: those before a step, or those that concern one face."""
        with self.database.reading() as connection:
            return history.decisions(connection, limit, before, face_id)

    def undo(self, step: int | None = None) -> Decision:
        """Take back a step, by default the last. Whatever was decided again since then stays."""
        with self.database.writing() as connection:
            undone, left = history.undo(connection, step)
            for face_id in faces_reshaped(connection, undone.step):
                from facefolio.enrolment.face_writer import FaceWriter  # Few steps need the matchers.

                FaceWriter(connection).describe_again(face_id)
        if left:
            log.warning(f"{left} of that step's changes stay, since later decisions rest on them.")
        return undone

    @contextmanager
    def _step(self, action: str, by: str | None) -> Iterator[Step]:
        with self.database.writing() as connection:
            yield Step(connection, action, by)


def _grounds(step: Step, source: str | None, certainty: str | None) -> Grounds:
    return Grounds(source or "typed", step.by, certainty)


def _ids(faces: int | Iterable[int]) -> list[int]:
    ids = [faces] if isinstance(faces, int) else list(dict.fromkeys(map(int, faces)))
    if not ids:
        raise WrongCall("No face was given.")
    return ids
