"""Descriptors, kept with the method and version that made them."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import Connection, bindparam, delete, exists, func, select, update

from facefolio.arrays import Floats
from facefolio.errors import NotFound
from facefolio.gallery.db.rows import insert_row, rows_among
from facefolio.gallery.db.tables import descriptor_kinds as kinds
from facefolio.gallery.db.tables import descriptors, faces
from facefolio.matchers import Matcher

_KIND = select(kinds.c.id).where(
    kinds.c.method == bindparam("method"), kinds.c.version == bindparam("version")
)
_VECTORS = select(descriptors.c.face_id, descriptors.c.vector).filter_by(kind_id=bindparam("kind"))
_LAST_FACE = select(func.max(faces.c.id))
_MARKS = select(kinds.c.method, kinds.c.version, kinds.c.complete_to, _LAST_FACE.scalar_subquery())
_kind = kinds.alias()
_LACKING = (
    select(faces.c.id)
    .where(
        faces.c.id
        > func.coalesce(select(_kind.c.complete_to).filter_by(id=bindparam("kind")).scalar_subquery(), 0),
        ~exists().where(descriptors.c.face_id == faces.c.id, descriptors.c.kind_id == bindparam("kind")),
    )
    .order_by(faces.c.id)
)
_ADVANCE = (
    update(kinds)
    .filter_by(id=bindparam("kind"))
    .values(
        complete_to=func.coalesce(_LACKING.limit(1).scalar_subquery() - 1, _LAST_FACE.scalar_subquery(), 0)
    )
)


def from_blobs(blobs: Sequence[bytes]) -> Floats:
    """(n, d), from n blobs of one length."""
    return np.frombuffer(bytearray().join(blobs), "<f4").reshape(len(blobs), -1 if blobs else 0)


def kind_id(connection: Connection, matcher: Matcher) -> int | None:
    """The id under which this version of a method is stored, if the gallery has met it."""
    return connection.execute(_KIND, {"method": matcher.name, "version": matcher.version}).scalar()


def register_kind(connection: Connection, method: str, version: str) -> int:
    """The id of a method's version, made if need be. Needs a writing transaction."""
    kind = {"method": method, "version": version}
    known: int | None = connection.scalar(_KIND, kind)
    return known or insert_row(connection, kinds, kind)


def load_vectors(connection: Connection, kind: int, face_ids: Iterable[int]) -> Floats:
    """(n, d), in the order of `face_ids`."""
    wanted = [int(face_id) for face_id in face_ids]
    blobs = dict(rows_among(connection, _VECTORS, descriptors.c.face_id, wanted, kind=kind))
    try:
        return from_blobs([blobs[face_id] for face_id in wanted])
    except KeyError as error:
        raise NotFound(f"Face {error} has no such descriptor. `facefolio rebuild` makes it.") from None


def incomplete(connection: Connection, matchers: Iterable[Matcher]) -> list[Matcher]:
    """The methods that some face may lack. One small query, however large the gallery."""
    complete = {
        (method, version) for method, version, to, last in connection.execute(_MARKS) if to >= (last or 0)
    }
    return [matcher for matcher in matchers if (matcher.name, matcher.version) not in complete]


def faces_lacking(connection: Connection, kind: int | None) -> list[int]:
    return list(connection.scalars(_LACKING, {"kind": kind}))


def mark_complete(connection: Connection, kind: int) -> None:
    """Move `complete_to` as far as is true."""
    connection.execute(_ADVANCE, {"kind": kind})


def drop_descriptors(connection: Connection, face_id: int, renewed: Iterable[int]) -> None:
    """Delete all descriptors of a face, of which the caller is about to store the `renewed` kinds."""
    connection.execute(delete(descriptors).where(descriptors.c.face_id == face_id))
    now_lacking = kinds.c.id.not_in(list(renewed)) & (kinds.c.complete_to >= face_id)
    connection.execute(update(kinds).where(now_lacking).values(complete_to=face_id - 1))
