"""What `add` must not bring back: forgotten faces and photos, and detections that were no face."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, insert, literal, select

from facefolio.faces.face import Box
from facefolio.store.packing import PackedFace
from facefolio.store.tables.computed import faces, photos
from facefolio.store.tables.entered import appearances, left_out

WHOLE_PHOTO = 0  # As the page of a row in `left_out`.
FORGOTTEN = "forgotten earlier; `add --bring-back` adds it again"

_COLUMNS = "sha256", "page", *Box._fields, "forgotten"


def leave_out_faces(connection: Connection, which: ColumnElement[bool], *, forgotten: bool) -> None:
    rows = select(photos.c.sha256, *faces.c["page", "x", "y", "w", "h"], literal(forgotten)).join_from(
        faces, photos
    )
    connection.execute(insert(left_out).from_select(_COLUMNS, rows.where(which)))
    connection.execute(faces.delete().where(which))


def leave_out_appearances(connection: Connection, person_id: int) -> None:
    """The places where a photo's tags put a forgotten person, although no face was found there."""
    rows = select(photos.c.sha256, *appearances.c["page", "x", "y", "w", "h"], literal(True)).join_from(
        photos, appearances
    )
    boxed = rows.where(appearances.c.person_id == person_id, appearances.c.page.is_not(None))
    connection.execute(insert(left_out).from_select(_COLUMNS, boxed))


def leave_out_photos(connection: Connection, which: ColumnElement[bool]) -> None:
    rows = select(
        photos.c.sha256,
        literal(WHOLE_PHOTO),
        literal(0),
        literal(0),
        *photos.c["width", "height"],
        literal(True),
    )
    connection.execute(insert(left_out).from_select(_COLUMNS, rows.where(which)))
    connection.execute(photos.delete().where(which))


def is_among(face: PackedFace, places: Iterable[Row[Any]], closer_than: float = 0.4) -> bool:
    """Whether one of these rows, each with a page and a box, is this face."""
    return any(row.page == face.page and _sameness(face.box, row) > closer_than for row in places)


def keep_leaving_out(
    connection: Connection, old_hash: str, new_hash: str, found: Sequence[PackedFace]
) -> list[Row[Any]]:
    """After a file has changed. Nothing but its box is left of such a face, so that must fit very closely."""
    places = connection.execute(select(left_out).filter_by(sha256=old_hash))
    still_there = [row for row in places if any(is_among(face, [row], 0.9) for face in found)]
    for row in still_there:
        connection.execute(
            insert(left_out), {name: row._mapping[name] for name in _COLUMNS} | {"sha256": new_hash}
        )
    return still_there


def _sameness(box: Box, row: Row[Any]) -> float:
    """The shared area as a share of the larger box."""
    smaller, larger = sorted((box.w * box.h, row.w * row.h))
    return float(box.overlap(Box(row.x, row.y, row.w, row.h)) * smaller / max(larger, 1))
