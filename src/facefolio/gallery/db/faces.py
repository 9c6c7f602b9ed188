"""Reading stored faces."""

from collections.abc import Iterable
from operator import itemgetter

from sqlalchemy import Connection, bindparam, func, select

from facefolio.arrays import Ints
from facefolio.errors import BadInput, NotFound
from facefolio.faces.face import Face
from facefolio.gallery.db.packing import CROP_COLUMNS, FACE_COLUMNS, PackedFace
from facefolio.gallery.db.rows import ids_in, is_id, rows_among
from facefolio.gallery.db.tables import (
    POINT_COLUMNS,
    crops,
    entered_points,
    entered_traits,
    faces,
    points,
)
from facefolio.pictures import decode_jpeg

_FOUND = select(faces, crops, *(points.c[name] for name in POINT_COLUMNS)).select_from(
    faces.join(crops).join(points)
)
_ENTERED, _TRAITS = select(entered_points), select(entered_traits)
_CROPS = select(crops.c.face_id, crops.c.jpeg)
_COUNT = select(func.count()).where(faces.c.photo_id == bindparam("photo_id"), ~faces.c.gone)
_points_in = itemgetter(*POINT_COLUMNS)


def load_packed(connection: Connection, ids: Iterable[int]) -> dict[int, PackedFace]:
    wanted = [int(face_id) for face_id in ids if is_id(face_id)]
    entered = {
        row.face_id: _points_in(row._mapping)
        for row in rows_among(connection, _ENTERED, entered_points.c.face_id, wanted)
    }
    traits: dict[int, dict[str, str]] = {}
    for row in rows_among(connection, _TRAITS, entered_traits.c.face_id, wanted):
        traits.setdefault(row.face_id, {})[row.trait] = row.value
    return {
        row.id: PackedFace(
            face={name: row._mapping[name] for name in FACE_COLUMNS},
            crop={name: row._mapping[name] for name in CROP_COLUMNS},
            points=_points_in(row._mapping),
            entered=entered.get(row.id),
            traits=traits.get(row.id, {}),
        )
        for row in rows_among(connection, _FOUND, faces.c.id, wanted)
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
