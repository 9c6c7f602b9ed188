"""Faces as rows, and back."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, Table, select

from facefolio.arrays import Floats
from facefolio.errors import NotFound
from facefolio.faces.alignment import invert, transform
from facefolio.faces.face import Box, Face, Pose, Quality
from facefolio.pictures import decode_jpeg, encode_jpeg
from facefolio.store.chunks import rows_among
from facefolio.store.descriptors import to_blob
from facefolio.store.tables.columns import POINT_COLUMNS
from facefolio.store.tables.computed import crops, faces, points
from facefolio.store.tables.entered import entered_points, entered_traits

Values = dict[str, Any]  # One row, by column name.


def face_values(face: Face) -> Values:
    """The columns of `faces` that the face itself decides."""
    return {
        "page": face.page,
        **{side: int(value) for side, value in face.box._asdict().items()},
        **{angle: float(value) for angle, value in vars(face.pose).items()},
        "eye_distance": float(face.quality.eye_distance),
        "sharpness": float(face.quality.sharpness),
        "presence": float(face.quality.presence),
        "marks": " ".join(face.quality.marks),
    }


def crop_values(face: Face) -> Values:
    return {"jpeg": encode_jpeg(face.crop), "mesh": to_blob(face.mesh), "to_picture": to_blob(face.to_picture)}


def point_values(seven: Floats) -> Values:
    return dict(zip(POINT_COLUMNS, seven.ravel().tolist(), strict=True))


def box_of(values: Mapping[Any, Any]) -> Box:
    return Box(*(values[side] for side in Box._fields))


def found_face(values: Mapping[Any, Any]) -> Face:
    """The face that the three functions above took apart."""
    to_picture = np.frombuffer(values["to_picture"], "<f4").reshape(2, 3).astype(float)
    marks = tuple(values["marks"].split())
    return Face(
        box=box_of(values),
        page=values["page"],
        crop=decode_jpeg(values["jpeg"]),
        mesh=np.frombuffer(values["mesh"], "<f4").reshape(-1, 3).copy(),
        corners=transform(invert(to_picture), points_in(values)),
        to_picture=to_picture,
        pose=Pose(values["yaw"], values["pitch"], values["roll"]),
        quality=Quality(marks, values["eye_distance"], values["sharpness"], values["presence"]),
    )


def points_in(values: Mapping[Any, Any]) -> Floats:
    return np.array([values[name] for name in POINT_COLUMNS]).reshape(7, 2)


def stored_values(connection: Connection, ids: Iterable[int]) -> dict[int, Values]:
    """All that is stored of some faces, still packed: small enough to send to a worker for `restore`."""
    wanted = [int(face_id) for face_id in ids]

    def rows(table: Table) -> Iterable[Row[Any]]:
        return rows_among(connection, select(table), table.c.face_id, wanted)

    query = select(faces, crops, *(points.c[name] for name in POINT_COLUMNS))
    query = query.select_from(faces.join(crops).join(points))
    stored = {
        row.id: {**row._asdict(), "entered": None, "traits": {}}
        for row in rows_among(connection, query, faces.c.id, wanted)
    }
    for row in rows(entered_points):
        stored[row.face_id]["entered"] = points_in(row._mapping)
    for row in rows(entered_traits):
        stored[row.face_id]["traits"][row.trait] = row.value
    return stored


def restore(values: Values) -> Face:
    """A stored face, with the points and qualitative values that a person entered."""
    face = replace(found_face(values), traits=values["traits"])
    if values["entered"] is None:
        return face
    if values["marked"] and np.allclose(values["entered"], points_in(values)):
        return replace(face, entered=True)  # It was cut out by these very points.
    from facefolio.faces.entered import with_points

    return with_points(face, values["entered"])


def load_faces(connection: Connection, ids: Iterable[int]) -> dict[int, Face]:
    """Those of the faces that exist, by id."""
    return {face_id: restore(values) for face_id, values in stored_values(connection, ids).items()}


def load_face(connection: Connection, face_id: int) -> Face:
    if not is_id(face_id) or not (loaded := load_faces(connection, [face_id])):
        raise NotFound(f"There is no face {face_id}.")
    return loaded[face_id]


def thumbnail(connection: Connection, face_id: int) -> bytes:
    """The face's crop as a JPEG file."""
    query = select(crops.c.jpeg).where(crops.c.face_id == face_id)
    jpeg: bytes | None = connection.execute(query).scalar() if is_id(face_id) else None
    if jpeg is None:
        raise NotFound(f"There is no face {face_id}.")
    return jpeg


def is_id(number: int) -> bool:
    """Whether both databases can hold this number in an id column."""
    return 0 < number < 2**31
