"""Points and qualitative values that a person enters, and faces that a person marks or removes."""

import os
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from sqlalchemy import Connection, select

from facefolio.arrays import Floats
from facefolio.enrolment.analysis import NewFace, describe
from facefolio.enrolment.erasure.leaving_out import is_among, leave_out_faces
from facefolio.enrolment.face_writer import FaceWriter
from facefolio.enrolment.originals import open_photo
from facefolio.errors import WrongCall
from facefolio.faces.alignment import CROP, POINT_NAMES, invert, transform
from facefolio.faces.entered import face_from_points
from facefolio.matchers import computed_at_add
from facefolio.matchers.geometry import check_traits
from facefolio.matchers.geometry_1993 import check_points
from facefolio.records.entered import enter_points, enter_traits
from facefolio.records.from_files import claim_boxes
from facefolio.records.journal import Step
from facefolio.store.database import Database
from facefolio.store.faces import packed_face
from facefolio.store.files import find_photo
from facefolio.store.packing import PackedFace
from facefolio.store.tables.computed import faces, photos


def set_points(connection: Connection, face_id: int, points: ArrayLike | None) -> None:
    packed = packed_face(connection, face_id)
    if points is None and packed.face["marked"]:
        raise WrongCall(
            f"Face {face_id} was marked by hand, so it has no found points. Remove the face instead."
        )
    seven = None
    if points is not None:
        width, height = connection.execute(
            select(photos.c.width, photos.c.height).join(faces).where(faces.c.id == face_id)
        ).one()
        seven = _checked(points, (width, height))
        for name, point in zip(POINT_NAMES, transform(invert(packed.to_picture), seven), strict=True):
            if point.min() < 0 or point.max() > CROP:
                raise WrongCall(
                    f"Point {name} lies outside face {face_id}. To add another face, mark it on the photo."
                )
    enter_points(Step(connection, "points"), face_id, seven)
    FaceWriter(connection).describe_again(face_id)


def set_traits(connection: Connection, face_id: int, traits: Mapping[str, str | None]) -> None:
    merged = {**packed_face(connection, face_id).traits, **traits}
    entered = check_traits({trait: value for trait, value in merged.items() if value is not None})
    enter_traits(Step(connection, "values"), face_id, entered)
    FaceWriter(connection).describe_again(face_id)


def mark_face(database: Database, photo: int | str | os.PathLike[str], points: ArrayLike, page: int) -> int:
    with database.reading() as connection:
        photo_id = find_photo(connection, photo)
    picture = open_photo(database, photo_id, page)
    face = face_from_points(picture, _checked(points, picture.size))
    packed, (described,) = PackedFace.of(face), describe([face], computed_at_add())
    with database.writing() as connection:
        stored = connection.execute(select(faces).where(faces.c.photo_id == photo_id)).all()
        for row in stored:
            if is_among(packed, [row]):
                raise WrongCall(f"Face {row.id} is already there. Set its points instead.")
        writer = FaceWriter(connection)
        face_id = writer.add(photo_id, NewFace(packed, described, main=not stored))
        writer.enter_points(face_id, face.points)
        writer.flush()
        claim_boxes(connection, photo_id)
    return face_id


def remove_face(connection: Connection, face_id: int) -> None:
    packed_face(connection, face_id)
    leave_out_faces(connection, faces.c.id == face_id, forgotten=False)


def _checked(points: ArrayLike, size: tuple[int, int]) -> Floats:
    check_points(points, size)
    return np.asarray(points, float).reshape(7, 2)
