"""Reading stored faces."""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, bindparam, exists, func, or_, select

from facefolio.arrays import Bools, Ints
from facefolio.errors import BadInput, NotFound
from facefolio.faces.face import Face
from facefolio.gallery.db.packing import CROP_COLUMNS, FACE_COLUMNS, PackedFace
from facefolio.gallery.db.rows import ids_in, is_id, rows_among
from facefolio.gallery.db.tables import (
    POINT_COLUMNS,
    changes,
    crops,
    descriptors,
    entered_points,
    entered_traits,
    faces,
    points,
)
from facefolio.pictures import decode_jpeg

_IS_EDITED = or_(
    *(exists().where(table.c.face_id == faces.c.id) for table in (entered_points, entered_traits))
)
_FOUND = select(faces, crops, *points.c[*POINT_COLUMNS], _IS_EDITED.label("edited")).select_from(
    faces.join(crops).join(points)
)
_ENTERED, _TRAITS = select(entered_points), select(entered_traits)
_CROPS = select(crops.c.face_id, crops.c.jpeg)
_COUNT = select(func.count()).where(faces.c.photo_id == bindparam("photo_id"), ~faces.c.gone)
_LATELY_REMOVED = select(changes.c.face_id).where(
    changes.c.id > select(func.max(changes.c.id) - 1000).correlate(None).scalar_subquery(),
    changes.c.table_name == faces.name,
    ~exists().where(faces.c.id == changes.c.face_id),
)
_points_in = itemgetter(*POINT_COLUMNS)


def load_packed(connection: Connection, ids: Iterable[int]) -> dict[int, PackedFace]:
    rows = list(rows_among(connection, _FOUND, faces.c.id, map(int, filter(is_id, ids))))
    edited = [row.id for row in rows if row.edited]
    entered = {
        row.face_id: _points_in(row._mapping)
        for row in rows_among(connection, _ENTERED, entered_points.c.face_id, edited)
    }
    traits: dict[int, dict[str, str]] = {}
    for row in rows_among(connection, _TRAITS, entered_traits.c.face_id, edited):
        traits.setdefault(row.face_id, {})[row.trait] = row.value
    return {
        row.id: PackedFace(
            face={name: row._mapping[name] for name in FACE_COLUMNS},
            crop={name: row._mapping[name] for name in CROP_COLUMNS},
            points=_points_in(row._mapping),
            entered=entered.get(row.id),
            traits=traits.get(row.id, {}),
        )
        for row in rows
    }


def load_faces(connection: Connection, ids: Iterable[int]) -> dict[int, Face]:
    """Those of the faces that exist, with the points and qualitative values that a person entered."""
    return {face_id: packed.unpack() for face_id, packed in load_packed(connection, ids).items()}


def packed_face(connection: Connection, face_id: int) -> PackedFace:
    if not (loaded := load_packed(connection, [face_id])):
        raise NotFound(f"There is no face {face_id}.")
    return loaded[face_id]


def load_face(connection: Connection, face_id: int) -> Face:
    return packed_face(connection, face_id).unpack()


def thumbnail(connection: Connection, face_id: int) -> bytes:
    """The face's crop as a JPEG file."""
    query = select(crops.c.jpeg).where(crops.c.face_id == face_id)
    jpeg: bytes | None = connection.execute(query).scalar() if is_id(face_id) else None
    if jpeg is None:
        raise NotFound(f"There is no face {face_id}.")
    return jpeg


def count_faces(connection: Connection, photo_id: int) -> int:
    return connection.execute(_COUNT, {"photo_id": photo_id}).scalar_one()


def damaged_crops(connection: Connection, ids: Iterable[int]) -> list[int]:
    damaged = []
    for face_id, jpeg in rows_among(connection, _CROPS, crops.c.face_id, ids):
        try:
            decode_jpeg(jpeg)
        except BadInput:
            damaged.append(face_id)
    return damaged


def all_face_ids(connection: Connection) -> Ints:
    return ids_in(connection, select(faces.c.id))


def first_face(connection: Connection) -> int | None:
    first: int | None = connection.scalar(select(func.min(faces.c.id)))
    return first


def count_all_faces(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(faces)).scalar_one()


class Stamp(NamedTuple):
    """Differs once any face was added, removed or described anew."""

    size: int
    newest: int  # The last descriptor id.


def stamp_of(connection: Connection) -> Stamp:
    return Stamp(count_all_faces(connection), connection.scalar(select(func.max(descriptors.c.id))) or 0)


def differences(connection: Connection, known: Ints, renewed: Ints, size: int) -> tuple[Bools, Ints]:
    """Which of a copy's `known` faces are outdated, as any 0 is, and the ids that it then lacks.

    `renewed` are the faces that were described since. Every id is read only if the count does not add up.
    """
    outdated = np.isin(known, np.r_[0, renewed, ids_in(connection, _LATELY_REMOVED)])
    if np.count_nonzero(~outdated) + len(renewed) == size:
        return outdated, renewed
    existing = all_face_ids(connection)
    outdated |= ~np.isin(known, existing)
    return outdated, existing[~np.isin(existing, known[~outdated])]
