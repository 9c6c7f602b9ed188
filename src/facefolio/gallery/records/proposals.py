"""Proposals: what other people answered about a face. None is a statement until someone accepts it."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select, tuple_

from facefolio.errors import NotFound, WrongCall
from facefolio.gallery.db.rows import checked_number, is_id, rows_among
from facefolio.gallery.db.tables import earlier_faces, faces, names, proposals
from facefolio.gallery.names.directory import Directory
from facefolio.gallery.names.identities import WrittenName
from facefolio.gallery.names.lexicon import kind_of
from facefolio.gallery.names.name_lists import read_list
from facefolio.gallery.records.filters import matching_faces
from facefolio.gallery.records.journal import Row, Step, read_row, rows_with
from facefolio.gallery.records.listing import FaceRecord, Mention, face_records
from facefolio.gallery.records.naming import Grounds, is_ruled_out, name_faces
from facefolio.gallery.records.people import (
    create_person,
    find_person,
    name_of,
    only_one,
    people_called,
)
from facefolio.gallery.records.text import clean_name, clean_value, is_name, plain, without_doubt, words_of

QUESTIONNAIRE = "questionnaire"  # The source of a proposal, and of the name that it becomes.
STATUSES = "open", "accepted", "declined"
UNSTATED = "certainty not stated"  # A name of which nobody said how sure it is must not pass for a sure one.
_NO_PART_OF_A_NAME = re.compile(r"\d|\bsome(?:thing|body)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Proposal:
    """Someone's answer to the question who a face is."""

    id: int
    face: FaceRecord
    name: str | None  # As they wrote it. None if they only made a remark.
    certainty: str | None
    remark: str | None
    answered_by: str | None
    received_at: str
    status: str  # open, accepted or declined
    people: tuple[Mention, ...]  # Those in the gallery who go by that name.
    shown_with: tuple[FaceRecord, ...]  # The question's further faces, if they have no confirmed name yet.


def answer_row(name: str | None, certainty: str | None, remark: str | None, by: str | None) -> Row | None:
    """An answer as `proposals` holds it, or None if it says nothing. "Unknown" is no name."""
    name, doubt = without_doubt(clean_name(name or ""))
    said = {
        "name": name if is_name(name) else None,
        "certainty": (doubt or clean_name(certainty or "") or UNSTATED) if is_name(name) else None,
        "remark": clean_value(remark or "") or None,
        "decided_by": clean_name(by or "") or None,
    }
    digest = hashlib.sha256(json.dumps([plain(text or "") for text in said.values()]).encode()).hexdigest()
    return said | {"digest": digest} if said["name"] or said["remark"] else None


def propose(step: Step, face_id: int, answer: Row, shown_with: Sequence[int]) -> tuple[int, bool]:
    """Store an `answer_row`. Returns the proposal's id, and whether it is new."""
    waiting = {"status": "open", "source": QUESTIONNAIRE, "decided_at": step.at}
    return keep_proposal(step, answer | waiting | {"face_id": face_id, "shown_with": list(shown_with)})


def keep_proposal(step: Step, row: Row) -> tuple[int, bool]:
    """Store a whole row, unless its face has that answer already."""
    if same := rows_with(step.connection, proposals, face_id=row["face_id"], digest=row["digest"]):
        return same[0]["id"], False
    return step.insert(proposals, **row), True


def find_proposals(
    connection: Connection,
    face_id: int | None,
    status: str | None,
    where: Sequence[str],
    text: str | None,
    limit: int | None,
    offset: int,
) -> list[Proposal]:
    if status not in (None, *STATUSES):
        raise WrongCall(f"A proposal is {', '.join(STATUSES)}; not {status!r}.")
    ids = select(proposals.c.id).where(proposals.c.status.in_([status] if status else STATUSES))
    if face_id is not None:
        ids = ids.filter_by(face_id=checked_number(face_id))
    if where or text:
        ids = ids.where(proposals.c.face_id.in_(matching_faces(connection, where, text)))
    ids = ids.order_by(*proposals.c["face_id", "id"]).offset(checked_number(offset))
    return proposal_records(connection, connection.scalars(ids.limit(limit and checked_number(limit))).all())


def proposal_records(connection: Connection, ids: Sequence[int]) -> list[Proposal]:
    rows = {row.id: row for row in rows_among(connection, select(proposals), proposals.c.id, ids)}
    records = face_records(connection, {row.face_id for row in rows.values()})
    return [
        Proposal(
            id=row.id,
            face=records[row.face_id],
            name=row.name,
            certainty=row.certainty,
            remark=row.remark,
            answered_by=row.decided_by,
            received_at=row.decided_at,
            status=row.status,
            people=tuple(
                Mention(name_of(connection, person_id), person_id)
                for person_id in _people_meant(connection, row.name or "")
            ),
            shown_with=_still_unnamed(connection, row.shown_with or []),
        )
        for row in map(rows.__getitem__, ids)
    ]


def _people_meant(connection: Connection, name: str) -> list[int]:
    """An answer of "Lee, Ann" means Ann Lee too."""
    surname, _, given = name.partition(",")
    return people_called(connection, name) or people_called(connection, f"{given} {surname}".strip())


def _still_unnamed(connection: Connection, face_ids: list[int]) -> tuple[FaceRecord, ...]:
    """Of these faces, or of those that took their place in a rescan."""
    rescanned = rows_among(connection, select(earlier_faces), earlier_faces.c.earlier_id, face_ids)
    records = face_records(connection, {*face_ids, *(row.face_id for row in rescanned)})
    return tuple(face for _, face in sorted(records.items()) if face.provisional or not face.person)


def accept_proposal(
    step: Step, proposal_id: int, person: str | int | None, new: bool, face_ids: Iterable[int]
) -> int:
    """Name its face, on the word of whoever answered and as surely as they did. Returns the person's id."""
    said = _unaccepted(step.connection, proposal_id)
    meant = _people_meant(step.connection, said["name"] or "")
    if not (person or meant) and said["name"] and not _is_one_name(said["name"]):
        raise WrongCall(f"Proposal {proposal_id} is not one name: {said['name']!r}. Say which person it is.")
    if (person := person or said["name"]) is None:
        raise WrongCall(f"Proposal {proposal_id} is only a remark. Say which person it is.")
    certainty = said["certainty"]
    if isinstance(person, str) and not people_called(step.connection, person):
        person, doubt = without_doubt(person)
        certainty = doubt or certainty
    if new:
        known = None
    elif person == said["name"]:  # What someone else wrote is a name, even if it looks like an id.
        known = only_one(step.connection, said["name"], meant)
    else:
        known = find_person(step.connection, person)
    person_id = known or create_person(step, str(person))
    if not known:  # Tom Reed may be the tree's Thomas Reed.
        WrittenName(Directory(step.connection), str(person)).introduce(person_id)
    grounds = Grounds(QUESTIONNAIRE, said["decided_by"], certainty)
    further = [
        face_id
        for face_id in face_ids
        if not is_ruled_out(step.connection, face_id, person_id)
        and not (
            face_id in (said["shown_with"] or ()) and _stands_beside(step.connection, face_id, person_id)
        )
    ]
    name_faces(step, dict.fromkeys([said["face_id"], *further]), person_id, grounds)
    step.put(proposals, id=proposal_id, status="accepted")
    return person_id


def _stands_beside(connection: Connection, face_id: int, person_id: int) -> bool:
    """Whether another face of its page has that name confirmed."""
    page = select(*faces.c["photo_id", "page"]).where(faces.c.id == face_id)
    theirs = select(faces.c.id).join_from(faces, names).filter_by(person_id=person_id, confirmed=True)
    beside = theirs.where(tuple_(*faces.c["photo_id", "page"]).in_(page.correlate(None)), ~faces.c.gone)
    return any(other != face_id for other in connection.scalars(beside).all())


def _is_one_name(text: str) -> bool:
    """Unlike "Mum", "not Ann Lee", "Ann or her sister", "Ann b. 1901" and "Sorry"."""
    if _NO_PART_OF_A_NAME.search(text) or all(
        kind_of(w) in ("links", "titles") for w in words_of(text).split()
    ):
        return False
    listed = read_list(text, alone=True, caseless=text.islower())
    return [one.name for some in listed for one in some] == [text]


def decline_proposal(step: Step, proposal_id: int) -> None:
    _unaccepted(step.connection, proposal_id)
    step.put(proposals, id=proposal_id, status="declined")


def _unaccepted(connection: Connection, proposal_id: int) -> Row:
    row = read_row(connection, proposals, {"id": proposal_id}) if is_id(proposal_id) else None
    if row is None or row["status"] not in STATUSES:
        raise NotFound(f"There is no proposal {proposal_id}.")
    if row["status"] == "accepted":
        raise WrongCall(f"Proposal {proposal_id} was accepted already. Undo that, or name its face anew.")
    return row
