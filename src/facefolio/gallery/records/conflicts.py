"""Names that come from outside: from XMP, a spreadsheet or `add --person`. They never overrule a person."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from sqlalchemy import Connection, bindparam, select

from facefolio.errors import NotFound, WrongCall
from facefolio.faces.face import Box
from facefolio.gallery.db.tables import changes, claims, names, steps
from facefolio.gallery.records.journal import Row, Step, read_row, rows_with, write_row
from facefolio.gallery.records.listing import face_records
from facefolio.gallery.records.naming import (
    Grounds,
    is_ruled_out,
    name_faces,
    name_row,
    overrule_claims,
    photo_of,
    put_name,
    take_name_off,
)
from facefolio.gallery.records.people import create_person, find_person, formerly_called, is_called

Outcome: TypeAlias = Literal["named", "agreed", "conflict", "overruled"]
NOT_FROM_FILES = "sheet", "tree", "add"  # The other origins of a claim are the kinds of `regions.Source`.
_TAKEN_OFF = (
    select(changes.c.before)
    .join(steps)
    .where(changes.c.face_id == bindparam("id"), changes.c.table_name == names.name)
    .where(changes.c.after.is_(None), ~steps.c.undone)
)


def claim_name(
    step: Step,
    face_id: int,
    name: str,
    fitting: list[int],
    origin: str,
    grounds: Grounds,
    *,
    sure: bool = True,
) -> Outcome:
    """Give a face a name from outside, or note the conflict. `fitting` holds everyone the name may mean.

    Unless it is `sure` that the name was meant for this face, it can only agree or conflict.
    """
    connection, key = step.connection, {"face_id": face_id, "source": origin}
    current, earlier = name_row(connection, face_id), read_row(connection, claims, key)
    claim = {**key, "name": name, "certainty": grounds.certainty}
    if current and (
        current["person_id"] in fitting or formerly_called(connection, name, [current["person_id"]])
    ):
        if current["confirmed"]:
            note_claim(connection, face_id, origin, name, "agreed")
            return "agreed"
        if sure:
            put_name(step, face_id, current["person_id"], grounds)
            step.put(claims, **claim, state="agreed")
            return "named"
    # A file that says the same again is no news. `add --person` is typed anew each time.
    repeated = earlier is not None and earlier["name"] == name and origin != "add"
    if earlier and repeated and earlier["state"] != "open":
        return "overruled"
    if origin not in NOT_FROM_FILES and not repeated and _another_file_said(connection, face_id, name):
        # It is settled, or up for review, already.
        note_claim(connection, face_id, origin, name, "overruled")
        return "overruled"
    contested = (
        repeated
        or (origin != "add" and _was_taken_off(connection, face_id, name, fitting))
        or (current and current["confirmed"])
        or any(is_ruled_out(connection, face_id, p) for p in fitting)
    )
    if contested or len(fitting) > 1 or not sure:
        step.put(claims, **claim, state="open")
        return "conflict"
    put_name(step, face_id, fitting[0] if fitting else create_person(step, name), grounds)
    step.put(claims, **claim, state="agreed")
    return "named"


def _was_taken_off(connection: Connection, face_id: int, name: str, fitting: list[int]) -> bool:
    """Whether a person has taken this name off the face before. The file may well date from then."""
    once = [row["person_id"] for row in connection.scalars(_TAKEN_OFF, {"id": face_id}) if row["confirmed"]]
    return not set(once).isdisjoint(fitting) or bool(formerly_called(connection, name, once))


def _another_file_said(connection: Connection, face_id: int, name: str) -> bool:
    said = rows_with(connection, claims, face_id=face_id, name=name)
    return any(claim["source"] not in NOT_FROM_FILES for claim in said)


def note_claim(connection: Connection, face_id: int, origin: str, name: str | None, state: str) -> None:
    """Note what a file says. That is nobody's decision, so it stays out of the history."""
    claim: Row = {"face_id": face_id, "source": origin, "name": name, "state": state}
    if not claim.items() <= ((earlier := read_row(connection, claims, claim)) or {}).items():
        write_row(connection, claims, earlier, claim | {"certainty": None})


def withdraw_claim(step: Step, face_id: int, origin: str) -> bool:
    """A file no longer names this face. Returns whether that is a conflict."""
    key = {"face_id": face_id, "source": origin}
    earlier = read_row(step.connection, claims, key)
    if earlier is None or earlier["name"] is None:
        return False
    current = name_row(step.connection, face_id)
    if current and is_called(step.connection, current["person_id"], earlier["name"]):
        return step.put(claims, **key, name=None, state="open")
    step.remove(claims, **key)
    return False


def resolve_conflict(step: Step, face_id: int, keep: str) -> None:
    """Settle a face's conflict for the `gallery` or for the `file`."""
    if keep not in ("gallery", "file"):
        raise WrongCall(f"A conflict is settled for 'gallery' or for 'file', not for {keep!r}.")
    photo_of(step.connection, face_id)
    disputed = step.connection.execute(
        select(claims).where(claims.c.face_id == face_id, claims.c.state == "open")
    ).all()
    if not disputed:
        raise NotFound(f"Face {face_id} has no conflict.")
    if keep == "gallery":
        return overrule_claims(step, face_id)
    if len({claim.name for claim in disputed}) > 1:
        raise WrongCall(f"The files disagree among themselves about face {face_id}. Name it yourself.")
    first = disputed[0]
    take_name_off(step, face_id)  # The person has chosen, so even a doubtful name takes its place.
    if first.name is not None:
        person_id = find_person(step.connection, first.name) or create_person(step, first.name)
        name_faces(step, [face_id], person_id, Grounds(first.source.split()[0], step.by, first.certainty))
    for claim in disputed:
        step.put(claims, face_id=face_id, source=claim.source, state="agreed")
    return None


@dataclass(frozen=True)
class Conflict:
    id: int  # The face.
    path: Path
    page: int
    box: Box
    person: str | None  # What the gallery says.
    person_id: int | None
    claimed: str | None  # What the file says; None if it no longer names the face.
    source: str  # xmp, picasa, sheet, tree, or add for `add --person`


def open_conflicts(connection: Connection) -> list[Conflict]:
    rows = connection.execute(
        select(claims).where(claims.c.state == "open").order_by(claims.c.face_id, claims.c.source)
    ).all()
    records = face_records(connection, {row.face_id for row in rows})
    return [
        Conflict(
            face.id,
            face.path,
            face.page,
            face.box,
            face.person,
            face.person_id,
            row.name,
            row.source.split()[0],
        )
        for row in rows
        for face in [records[row.face_id]]
    ]
