"""Where the photos are: the folders that were added, and the files under them."""

from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import Connection, select

from facefolio.store.chunks import rows_among
from facefolio.store.tables.computed import files, folders

located = select(files, folders.c.path.label("folder")).join(folders)


def paths_of(connection: Connection, photo_ids: Iterable[int]) -> dict[int, Path]:
    """One path per photo: of its copies, the oldest that was there at the last `add`."""
    return {photo_id: paths[0] for photo_id, paths in copies_of(connection, photo_ids).items()}


def copies_of(connection: Connection, photo_ids: Iterable[int]) -> dict[int, list[Path]]:
    """Every path of each photo, the missing ones last."""
    copies: dict[int, list[Path]] = {}
    query = located.order_by(files.c.missing, files.c.id)
    for row in rows_among(connection, query, files.c.photo_id, set(photo_ids)):
        copies.setdefault(row.photo_id, []).append(Path(row.folder, row.path))
    return copies
