"""Reading a million ids without making a Python object of each."""

from typing import Any

import numpy as np
from sqlalchemy import CompoundSelect, Connection, Select, Text, cast, func, select

from facefolio.arrays import Ints
from facefolio.store.database import Database
from facefolio.store.tables.computed import faces, settings

_SETTINGS = select(settings.c.key, settings.c.value)


def ids_in(connection: Connection, query: Select[Any] | CompoundSelect[Any]) -> Ints:
    """The numbers in a query's first column, ascending."""
    joined = select(func.aggregate_strings(cast(query.subquery().c[0], Text), ","))
    return np.sort(np.fromstring(connection.execute(joined).scalar() or "", np.int32, sep=","))


def all_face_ids(connection: Connection) -> Ints:
    return ids_in(connection, select(faces.c.id))


def first_face(connection: Connection) -> int | None:
    first: int | None = connection.scalar(select(func.min(faces.c.id)))
    return first


def count_faces(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(faces)).scalar_one()


def evenly(values: Ints, count: int) -> Ints:
    """At most `count` of the values, spread from the first to the last."""
    return values.take(np.linspace(0, len(values) - 1, min(count, len(values))).round().astype(np.intp))


def state_of(database: Database) -> tuple[str, str]:
    """The lineage, which changes when nothing derived may be kept, and the revision."""
    with database.reading() as connection:
        values = dict(connection.execute(_SETTINGS).all())
    return f"{values['gallery_id']}/{values['erasures']}", values["revision"]


def lineage(database: Database) -> str:
    return state_of(database)[0]
