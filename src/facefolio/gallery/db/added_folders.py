"""The folders that were added, and among them those that hold the gallery's uploads."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, exists, select, update

from facefolio.gallery.db.rows import insert_row
from facefolio.gallery.db.tables import files, folders

UPLOADS = "uploads"
_UPLOAD_FOLDER = re.compile(r"(-files|servers[\\/][0-9a-f]{16})[\\/]uploads$")


def folder_id(connection: Connection, path: str) -> int:
    """Made if need be."""
    known: int | None = connection.scalar(select(folders.c.id).filter_by(path=path))
    return known or insert_row(connection, folders, {"path": path})


def upload_folders(connection: Connection) -> list[Row[Any]]:
    """The folders in which this gallery has kept uploads, wherever it lay at the time."""
    rows = connection.execute(select(folders).where(folders.c.path.endswith(UPLOADS)))
    return [row for row in rows if _UPLOAD_FOLDER.search(row.path)]


def move_files(connection: Connection, moved: Sequence[Row[Any]], folder: int) -> None:
    """Put these rows of `files` under another folder, unless it lists them already."""
    for file in moved:
        there = select(files.c.photo_id).filter_by(folder_id=folder, path=file.path, replaced=file.replaced)
        if (photo_id := connection.scalar(there)) is None:
            connection.execute(update(files).filter_by(id=file.id).values(folder_id=folder, missing=False))
        elif photo_id == file.photo_id and file.folder_id != folder:
            connection.execute(files.delete().filter_by(id=file.id))
    drop_empty_folders(connection, {file.folder_id for file in moved})


def drop_empty_folders(connection: Connection, among: Iterable[int]) -> None:
    is_empty = ~exists().where(files.c.folder_id == folders.c.id)
    connection.execute(folders.delete().where(folders.c.id.in_(list(among)), is_empty))
