"""The faces about which a file and the gallery disagree."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, select

from facefolio.faces.face import Box
from facefolio.records.listing import face_records
from facefolio.store.tables.entered import claims


@dataclass(frozen=True)
class Conflict:
    id: int  # The face.
    path: Path
    page: int
    box: Box
    person: str | None  # What the gallery says.
    person_id: int | None
    claimed: str | None  # What the file says; None if it no longer names the face.
    source: str  # xmp, sheet, or add for `add --person`


def open_conflicts(connection: Connection) -> list[Conflict]:
    rows = connection.execute(
        select(claims).where(claims.c.state == "open").order_by(claims.c.face_id, claims.c.source)
    ).all()
    records = face_records(connection, {row.face_id for row in rows})
    return [
        Conflict(face.id, face.path, face.page, face.box, face.person, face.person_id, row.name, row.source)
        for row in rows
        for face in [records[row.face_id]]
    ]
