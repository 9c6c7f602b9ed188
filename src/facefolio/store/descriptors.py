"""Descriptors, kept with the method and version that made them."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from facefolio.arrays import Floats
from facefolio.errors import NotFound
from facefolio.matchers import Matcher
from facefolio.store.chunks import rows_among
from facefolio.store.tables.computed import descriptor_kinds as kinds
from facefolio.store.tables.computed import descriptors, faces


def to_blob(array: Floats) -> bytes:
    return np.asarray(array, "<f4").tobytes()


def from_blobs(blobs: Sequence[bytes]) -> Floats:
    """(n, d), from n blobs of one length."""
    return np.frombuffer(bytearray().join(blobs), "<f4").reshape(len(blobs), -1 if blobs else 0)


def kind_id(connection: Connection, matcher: Matcher) -> int | None:
    """The id under which this version of a method is stored, if the gallery has met it."""
    same = select(kinds.c.id).where(kinds.c.method == matcher.name, kinds.c.version == matcher.version)
    return connection.execute(same).scalar()


def register_kind(connection: Connection, matcher: Matcher) -> int:
    """`kind_id`, made if need be. Needs a writing transaction."""
    new = insert(kinds).values(method=matcher.name, version=matcher.version).returning(kinds.c.id)
    return kind_id(connection, matcher) or connection.execute(new).scalar_one()


def load_vectors(connection: Connection, kind: int, face_ids: Iterable[int]) -> Floats:
    """(n, d), in the order of `face_ids`."""
    wanted = [int(face_id) for face_id in face_ids]
    query = select(descriptors.c.face_id, descriptors.c.vector).where(descriptors.c.kind_id == kind)
    blobs = {face_id: blob for face_id, blob in rows_among(connection, query, descriptors.c.face_id, wanted)}
    try:
        return from_blobs([blobs[face_id] for face_id in wanted])
    except KeyError as error:
        raise NotFound(f"Face {error} has no such descriptor. `facefolio rebuild` makes it.") from None


def complete_to(connection: Connection, kind: int | None) -> int:
    """No face up to this id lacks the descriptor, so that only newer ones need a look."""
    return connection.execute(select(kinds.c.complete_to).where(kinds.c.id == kind)).scalar() or 0


def faces_lacking(connection: Connection, kind: int | None) -> list[int]:
    has_it = exists().where(descriptors.c.face_id == faces.c.id, descriptors.c.kind_id == kind)
    query = select(faces.c.id).where(faces.c.id > complete_to(connection, kind), ~has_it)
    return list(connection.execute(query.order_by(faces.c.id)).scalars())


def last_face(connection: Connection) -> int:
    return connection.execute(select(func.max(faces.c.id))).scalar() or 0


def mark_complete(connection: Connection, kind: int) -> None:
    """Move `complete_to` as far as is true."""
    lacking = faces_lacking(connection, kind)
    reached = lacking[0] - 1 if lacking else last_face(connection)
    connection.execute(update(kinds).where(kinds.c.id == kind).values(complete_to=reached))


def drop_descriptors(connection: Connection, face_ids: Sequence[int], renewed: Iterable[int]) -> None:
    """Delete all descriptors of some faces, of which the caller is about to store the `renewed` kinds."""
    connection.execute(delete(descriptors).where(descriptors.c.face_id.in_(face_ids)))
    now_lacking = kinds.c.id.not_in(list(renewed)) & (kinds.c.complete_to >= min(face_ids))
    connection.execute(update(kinds).where(now_lacking).values(complete_to=min(face_ids) - 1))
