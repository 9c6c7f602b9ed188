"""Files that are no longer where they were. They are marked, never deleted: their disk may be unplugged."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select, update

from facefolio.enrolment.adding.survey import Errand
from facefolio.enrolment.analysis import Analysis
from facefolio.store.chunks import chunks, rows_among
from facefolio.store.files import hashed
from facefolio.store.tables.computed import faces, files

# Equal only where the pixels are.
_LOOKS = "page", "x", "y", "w", "h", "yaw", "pitch", "roll", "sharpness", "presence"
_FACES_OF_FILES = select(files.c.id, files.c.size, *faces.c[_LOOKS]).join_from(
    files, faces, faces.c.photo_id == files.c.photo_id
)


def mark_missing(connection: Connection, file_ids: Sequence[int], missing: bool) -> None:
    for some in chunks(file_ids):
        connection.execute(update(files).where(files.c.id.in_(some)).values(missing=missing))


def count_missing(connection: Connection, file_ids: Sequence[int]) -> int:
    return sum(
        1 for _ in rows_among(connection, select(files.c.id).where(files.c.missing), files.c.id, file_ids)
    )


class Vanished:
    """Finds a file again that was both moved and re-tagged, so that its path and its hash are new."""

    def __init__(self, file_ids: Sequence[int], errands: Sequence[Errand]) -> None:
        self._file_ids, self._errands = file_ids, errands
        self._by_looks: dict[tuple[float, ...], int] | None = None

    def with_the_pixels_of(self, connection: Connection, analysis: Analysis) -> Row[Any] | None:
        if self._by_looks is None:
            sizes = {errand.size for errand in self._errands}  # A file of such a size may simply have moved.
            rows = rows_among(connection, _FACES_OF_FILES, files.c.id, self._file_ids)
            self._by_looks = {tuple(looks): file_id for file_id, size, *looks in rows if size not in sizes}
        for new in analysis.faces:
            if file_id := self._by_looks.get(tuple(new.packed.face[name] for name in _LOOKS)):
                return connection.execute(hashed.where(files.c.id == file_id, files.c.missing)).first()
        return None
