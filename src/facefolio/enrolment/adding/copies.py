"""A picture that the gallery knows, met under a new path: it was moved, or this is a copy."""

import os
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete

from facefolio.enrolment.erasure.paths import ERASED_FOLDER
from facefolio.enrolment.results import Status
from facefolio.store.files import located, path_of
from facefolio.store.tables.computed import files

# A picture may have thousands of copies. If one has gone, the walk has marked it or it is among the last.
_SOME_COPIES = (
    located.where(files.c.photo_id == bindparam("photo_id"))
    .order_by(files.c.missing.desc(), files.c.id.desc())
    .limit(8)
)


class Outcome(NamedTuple):
    status: Status
    photo_id: int
    file_id: int | None = None  # The row of `files` that this path takes over.
    note: str | None = None


def place_copy(
    connection: Connection, path: str, photo_id: int, own_row: int | None, bring_back: bool
) -> Outcome:
    """`own_row` is the path's row, if it held another picture before."""
    intact = None
    for copy in connection.execute(_SOME_COPIES, {"photo_id": photo_id}).all():
        if copy.folder == ERASED_FOLDER and not bring_back:
            continue  # Its file may well be there still.
        if (state := _state_of(copy)) == "gone":
            if own_row:
                connection.execute(delete(files).filter_by(id=copy.id))
            return Outcome("moved", photo_id, own_row or copy.id, f"from {path_of(copy)}")
        if state == "there":
            intact = path_of(copy)
    if intact is None:  # Its former path holds another picture now.
        return Outcome("moved", photo_id, own_row)
    return Outcome("updated" if own_row else "duplicate", photo_id, own_row, f"a copy of {intact}")


def _state_of(copy: Row[Any]) -> Literal["gone", "there", "changed"]:
    try:
        status = os.stat(path_of(copy))  # noqa: PTH116
    except OSError:
        return "gone"
    return "there" if (status.st_size, status.st_mtime_ns) == (copy.size, copy.mtime_ns) else "changed"
