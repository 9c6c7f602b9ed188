"""Which picture a file name meant when something was first said of it.

Catalogues, trees and sidecars name a photo by its file. They are read again after files are renumbered.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, insert, select

from facefolio.gallery.db.tables import bindings, photos, steps, versions
from facefolio.gallery.records.left_out import keyed_hash
from facefolio.gallery.records.text import plain

_IN_FORCE = (
    select(versions)
    .select_from(versions.join(bindings).outerjoin(steps))
    .where(steps.c.undone.is_not(True), bindings.c.said == bindparam("said"))
    .order_by(bindings.c.id)
)
_OF_FILE = _IN_FORCE.where(bindings.c.file == bindparam("file"))
_OF_PHOTO = _IN_FORCE.where(versions.c.photo_id == bindparam("photo_id"))
_BIND = insert(bindings).values(
    sha256=select(photos.c.sha256).filter_by(id=bindparam("photo_id")).scalar_subquery()
)


class Saying(NamedTuple):
    """One thing that is said of a file, such as a name with its box, or a caption."""

    file: str
    said: str

    @classmethod
    def of(cls, file: str, *parts: object) -> "Saying":
        return cls(keyed_hash(plain(file)), keyed_hash(repr(parts)))


def bound_versions(connection: Connection, saying: Saying) -> list[Row[Any]]:
    """Several where one row covers a print's master and its copies."""
    return list(connection.execute(_OF_FILE, saying._asdict()))


def was_said_of(connection: Connection, saying: Saying, photo_id: int) -> bool:
    """Under whichever file name."""
    return connection.execute(_OF_PHOTO, {"said": saying.said, "photo_id": photo_id}).first() is not None


def bind(connection: Connection, new: Iterable[tuple[Saying, int]], step_id: int | None = None) -> None:
    """Each saying to the present picture of a photo. Undoing the step lifts it."""
    rows = [
        saying._asdict() | {"photo_id": photo_id, "step_id": step_id}
        for saying, photo_id in dict.fromkeys(new)
    ]
    if rows:
        connection.execute(_BIND, rows)
