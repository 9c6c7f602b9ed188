"""Points and qualitative values that a person enters, and faces that a person marks or removes."""

import os
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from sqlalchemy import Connection, select

from facefolio.arrays import Floats
from facefolio.errors import WrongCall
from facefolio.faces.alignment import CROP, POINT_NAMES, invert, transform
from facefolio.faces.entered import face_from_points
from facefolio.gallery.add.left_out import is_among, leave_out_faces
from facefolio.gallery.add.names import claim_boxes
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.face_writer import FaceWriter
from facefolio.gallery.db.faces import packed_face
from facefolio.gallery.db.files import find_photo, open_photo
from facefolio.gallery.db.packing import NewFace, PackedFace, describe
from facefolio.gallery.db.tables import POINT_COLUMNS, changes, entered_points, entered_traits, faces, photos
from facefolio.gallery.records.journal import Step
from facefolio.matchers import computed_at_add
from facefolio.matchers.geometry import check_traits
from facefolio.matchers.geometry_1993 import check_points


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


def enter_points(step: Step, face_id: int, seven: Floats | None) -> None:
    if seven is None:
        step.remove(entered_points, face_id=face_id)
    else:
        coordinates = dict(zip(POINT_COLUMNS, seven.ravel().tolist(), strict=True))
        step.put(entered_points, face_id=face_id, **coordinates)


def enter_traits(step: Step, face_id: int, traits: Mapping[str, str]) -> None:
    """Make these all the values that were entered for the face."""
    entered = select(entered_traits.c.trait).where(entered_traits.c.face_id == face_id)
    for trait in set(step.connection.scalars(entered)).difference(traits):
        step.remove(entered_traits, face_id=face_id, trait=trait)
    for trait, value in traits.items():
        step.put(entered_traits, face_id=face_id, trait=trait, value=value)


def faces_reshaped(connection: Connection, step_id: int) -> list[int]:
    """The faces whose points or values a step changed, and whose descriptors therefore hang on it."""
    own = select(changes.c.face_id).where(
        changes.c.step_id == step_id, changes.c.table_name.in_((entered_points.name, entered_traits.name))
    )
    return list(connection.scalars(own.distinct()))
