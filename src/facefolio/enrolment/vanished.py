"""Files that are no longer where they were. They are marked, never deleted: their disk may be unplugged."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select, update

from facefolio.enrolment.analysis import Analysis
from facefolio.store.chunks import chunks, rows_among
from facefolio.store.tables.computed import faces, files, photos

# Equal only where the pixels are.
_LOOKS = "page", "x", "y", "w", "h", "yaw", "pitch", "roll", "sharpness", "presence"


def mark_missing(connection: Connection, file_ids: Sequence[int], missing: bool) -> None:
    for some in chunks(file_ids):
        connection.execute(update(files).where(files.c.id.in_(some)).values(missing=missing))


def count_missing(connection: Connection, file_ids: Sequence[int]) -> int:
    return sum(
        1 for _ in rows_among(connection, select(files.c.id).where(files.c.missing), files.c.id, file_ids)
    )


class Vanished:
    """Finds a file again that was both moved and re-tagged, so that its path and its hash are new."""

    def __init__(self, file_ids: Sequence[int]) -> None:
        self._file_ids = file_ids
        self._by_looks: dict[tuple[Any, ...], int] | None = None

    def with_the_pixels_of(self, connection: Connection, analysis: Analysis) -> Row[Any] | None:
        if self._by_looks is None:
            query = select(files.c.id, faces.c[_LOOKS]).join_from(
                files, faces, faces.c.photo_id == files.c.photo_id
            )
            rows = rows_among(connection, query, files.c.id, self._file_ids)
            self._by_looks = {tuple(looks): file_id for file_id, *looks in rows}
        for new in analysis.faces:
            if file_id := self._by_looks.get(tuple(new.packed.face[name] for name in _LOOKS)):
                still_missing = (
                    select(files, photos.c.sha256).join(photos).where(files.c.id == file_id, files.c.missing)
                )
                return connection.execute(still_missing).first()
        return None
