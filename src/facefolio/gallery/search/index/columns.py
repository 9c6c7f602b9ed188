"""Copies of single columns as arrays, since reading a million rows takes longer than a search.

Each is saved beside the index of a large gallery, and then needs only the rows that changed since.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Select, Table, bindparam, func, select, true, union_all

from facefolio.arrays import Bools, Ints, evenly
from facefolio.description import codes
from facefolio.gallery.db.faces import Stamp, differences
from facefolio.gallery.db.rows import ids_in, is_among, joined, number_columns, numbers_in
from facefolio.gallery.db.tables import (
    changes,
    descriptors,
    faces,
    measurements,
    names,
    photo_fields,
    photos,
    steps,
)
from facefolio.scoring.keys import among_ids

MOST_LISTED = 5_000  # Ids in one statement. Beyond that, all rows are read.

Reader: TypeAlias = Callable[[Connection, Ints | None], tuple[Ints, NDArray[Any]]]  # None reads every face.


class FaceColumn(NamedTuple):
    """Something that changes only when its face is described anew."""

    face_ids: Ints  # Ascending.
    values: NDArray[Any]
    newest: int  # The last descriptor id that it has seen.


def read_photo_ids(connection: Connection, face_ids: Ints | None) -> tuple[Ints, Ints]:
    query = select(faces.c.id, faces.c.photo_id).where(_among(faces.c.id, face_ids))
    found, photo_ids = number_columns(connection, query)
    return found, photo_ids.astype(np.int32)


def read_codes(connection: Connection, face_ids: Ints | None) -> tuple[Ints, codes.Codes]:
    face_id, code = measurements.c["face_id", "code"]
    digits = func.hex(code) if connection.dialect.name == "sqlite" else func.encode(code, "hex")
    query = select(joined(face_id), joined(digits, "")).where(_among(face_id, face_ids))
    found, packed = connection.execute(query).one()
    return numbers_in(found), np.frombuffer(bytes.fromhex(packed), np.uint8).reshape(-1, codes.size())


def _among(column: ColumnElement[int], ids: Ints | None) -> ColumnElement[bool]:
    return true() if ids is None else is_among(column, ids=ids.tolist())


def current_column(
    connection: Connection, read: Reader, known: FaceColumn | None, stamp: Stamp
) -> tuple[FaceColumn, bool]:
    """As the gallery is now, and whether it all had to be read."""
    if known and 0 <= stamp.newest - known.newest <= 4 * MOST_LISTED:
        since = select(descriptors.c.face_id).where(descriptors.c.id > known.newest)
        outdated, fresh = differences(
            connection, known.face_ids, np.unique(ids_in(connection, since)), stamp.size
        )
        face_ids, values = known.face_ids, known.values
        if outdated.any():
            face_ids, values = face_ids[~outdated], values.compress(~outdated, axis=0)
        # A spot check, which catches a gallery that was restored from a backup and changed since.
        spots = evenly(np.arange(len(face_ids)), 8)
        agrees = np.array_equal(_in_order(*read(connection, face_ids[spots]))[1], values[spots])
        if agrees and len(fresh) <= MOST_LISTED:
            if len(fresh):
                fresh, theirs = _in_order(*read(connection, fresh))
                places = face_ids.searchsorted(fresh)
                face_ids, values = (
                    np.insert(face_ids, places, fresh),
                    np.insert(values, places, theirs, axis=0),
                )
            return FaceColumn(face_ids, values, stamp.newest), False
    return FaceColumn(*_in_order(*read(connection, None)), stamp.newest), True


def _in_order(face_ids: Ints, values: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    order = np.argsort(face_ids, kind="stable")
    return face_ids[order].astype(np.int32), values.take(order, axis=0)


class FieldColumn(NamedTuple):
    """Which photos had the same value in one field, at one point of the history. It holds no value itself."""

    field: str
    kinds: Ints  # By photo id, a number for its value, or 0 if it had none.
    examples: Ints  # One photo for each value.
    last_change: int
    digest: str  # Of that change. It differs in a gallery that was restored from a backup.
    undone: Ints  # The steps that were undone then.

    @classmethod
    def read(cls, connection: Connection, field: str) -> "FieldColumn":
        kinds = np.zeros((connection.scalar(select(func.max(photos.c.id))) or 0) + 1, np.int32)
        alike = select(joined(photo_fields.c.photo_id).label("ids"), func.count()).filter_by(field=field)
        by_value = alike.group_by(*photo_fields.c["value", "first_day", "last_day"]).subquery()
        photo_ids, sizes = map(numbers_in, connection.execute(select(*map(joined, by_value.c))).one())
        kinds[photo_ids] = np.repeat(np.arange(1, len(sizes) + 1), sizes)
        return cls(field, kinds, photo_ids[np.cumsum(sizes) - 1], *_history_now(connection))

    def changed(self, connection: Connection) -> Ints | None:
        """The photos whose fields may differ by now. None if they are too many, or unknown."""
        return _changed(connection, self, len(self.kinds), photo_fields, photos)

    def fitting(self, connection: Connection, changed: Ints, query: Select[Any]) -> Bools | None:
        """By photo id, whether a query on this field finds it. It is asked about one photo for each value.

        None if that would save nothing, or one of those photos is gone.
        """
        kinds, examples = self.kinds, self.examples
        if len(examples) > 2 * MOST_LISTED:
            return None
        if len(stale := np.intersect1d(examples, changed)):
            others = np.flatnonzero(among_ids(kinds, kinds[stale]))
            others = others[~among_ids(others, changed)]
            instead = others[np.unique(kinds[others], return_index=True)[1]]
            examples = np.r_[np.setdiff1d(examples, stale), instead]
        still_there = select(func.count()).where(photo_fields.c.field == self.field)
        if connection.scalar(still_there.where(_among(photo_fields.c.photo_id, examples))) != len(examples):
            return None
        found = ids_in(connection, query.where(_among(photo_fields.c.photo_id, np.r_[examples, changed])))
        fits = np.zeros(max(len(kinds), changed.max(initial=0) + 1), bool)
        fits[: len(kinds)] = among_ids(kinds, kinds[np.intersect1d(found, examples)])
        fits[changed] = False
        fits[found] = True
        return fits


class NamedColumn(NamedTuple):
    """Which faces had a name, at one point of the history, which is given as in `FieldColumn`."""

    named: Bools  # By face id.
    last_change: int
    digest: str
    undone: Ints

    @classmethod
    def read(cls, connection: Connection) -> "NamedColumn":
        named = np.zeros((connection.scalar(select(func.max(faces.c.id))) or 0) + 1, bool)
        named[ids_in(connection, select(names.c.face_id))] = True
        return cls(named, *_history_now(connection))

    def changed(self, connection: Connection) -> Ints | None:
        """The faces whose names may differ by now. None if they are too many, or unknown."""
        return _changed(connection, self, len(self.named), names, faces)

    def fitting(self, connection: Connection, changed: Ints) -> Bools:
        """By face id, whether it has a name now."""
        named = np.pad(self.named, (0, max(changed.max(initial=0) + 1 - len(self.named), 0)))
        named[changed] = False
        named[ids_in(connection, select(names.c.face_id).where(_among(names.c.face_id, changed)))] = True
        return named


_UNDONE = select(steps.c.id).where(steps.c.undone)
_LAST_CHANGE = select(func.coalesce(func.max(changes.c.id), 0))
_CHANGE = select(steps.c.decided_at, changes).join(steps).where(changes.c.id == bindparam("id"))


def _history_now(connection: Connection) -> tuple[int, str, Ints]:
    last = connection.execute(_LAST_CHANGE).scalar_one()
    return last, _digest(connection, last), ids_in(connection, _UNDONE)


def _changed(
    connection: Connection, then: FieldColumn | NamedColumn, first_new: int, table: Table, owners: Table
) -> Ints | None:
    """The `owners` that are new, or whose rows in `table` the history has changed since."""
    last, flipped = (
        connection.execute(_LAST_CHANGE).scalar_one(),
        np.setxor1d(then.undone, ids_in(connection, _UNDONE)),
    )
    is_far = len(flipped) > MOST_LISTED or last - then.last_change > 10 * MOST_LISTED
    if is_far or _digest(connection, then.last_change) != then.digest:
        return None
    since = {"last": then.last_change, "ids": flipped.tolist(), "first_new": first_new}
    changed = np.unique(numbers_in(connection.execute(_since(table, owners), since).scalar_one()))
    return changed if len(changed) <= MOST_LISTED else None


@cache
def _since(table: Table, owners: Table) -> Select[Any]:
    of_table = select(changes.c[table.c[0].name]).where(changes.c.table_name == table.name)
    found = union_all(
        of_table.where(changes.c.id > bindparam("last")),
        of_table.where(is_among(changes.c.step_id)),
        select(owners.c.id).where(owners.c.id >= bindparam("first_new")),
    )
    return select(joined(found.subquery().c[0]))


def _digest(connection: Connection, change_id: int) -> str:
    return hashlib.sha256(repr(connection.execute(_CHANGE, {"id": change_id}).first()).encode()).hexdigest()


def file_of_field(field: str) -> str:
    return f"field-{hashlib.sha256(field.encode()).hexdigest()[:16]}.npz"
