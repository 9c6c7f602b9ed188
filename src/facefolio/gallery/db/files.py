"""Where the photos are: the folders that were added, and the files under them."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any
from unicodedata import normalize

from sqlalchemy import Column, ColumnElement, Connection, Row, and_, select

from facefolio.errors import BadInput, NotFound
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.rows import is_id, rows_among
from facefolio.gallery.db.tables import files, folders, photos, versions
from facefolio.pictures import Picture, read_picture
from facefolio.pictures.folders import as_typed, real_place

located = select(files, folders.c.path.label("folder")).join(folders)
# Joins a file to its version, if it has its photo's present pixels.
IS_PRESENT = and_(
    versions.c.sha256 == files.c.sha256,
    versions.c.photo_id == files.c.photo_id,
    versions.c.to_present.is_(None),
)


def is_shown_file(photo_id: Column[int]) -> ColumnElement[bool]:
    """Joins a photo to the file whose path its record gives."""
    copies = files.alias()
    theirs = select(copies.c.id).where(copies.c.photo_id == photo_id).correlate(photo_id.table)
    return files.c.id == theirs.order_by(copies.c.missing, copies.c.id).limit(1).scalar_subquery()


_PATHS = (
    select(photos.c.id, folders.c.path, files.c.path, files.c.missing)
    .join_from(photos, files, is_shown_file(photos.c.id))
    .join(folders)
)


def paths_of(connection: Connection, photo_ids: Iterable[int]) -> dict[int, tuple[Path, bool]]:
    """For each photo the oldest path that was there at the last `add`, and whether none was."""
    rows = rows_among(connection, _PATHS, photos.c.id, set(photo_ids))
    return {photo_id: (Path(folder, path), missing) for photo_id, folder, path, missing in rows}


def copies_of(connection: Connection, photo_ids: Iterable[int]) -> dict[int, list[Path]]:
    """Every path of each photo, the missing ones last."""
    copies: dict[int, list[Path]] = {}
    query = located.order_by(files.c.missing, files.c.id)
    for row in rows_among(connection, query, files.c.photo_id, set(photo_ids)):
        copies.setdefault(row.photo_id, []).append(Path(row.folder, row.path))
    return copies


def path_of(file: Row[Any]) -> str:
    """For a row of `located`. A string, which is far quicker to make than a Path."""
    return as_folder(file.folder) + str(file.path).replace("/", os.sep)


def as_folder(path: str) -> str:
    return path.removesuffix(os.sep) + os.sep


def relative(path: str, folder: str) -> str:
    """A path under a folder, as `files.path` holds it."""
    return path[len(folder) :].lstrip(os.sep).replace(os.sep, "/")


def folders_holding(connection: Connection, path: PurePath) -> list[Row[Any]]:
    """The added folders that are this path or lie above it, outermost first."""
    above = [str(folder) for folder in (path, *path.parents)]
    return list(connection.execute(select(folders).where(folders.c.path.in_(above)).order_by(folders.c.path)))


def find_photo(connection: Connection, photo: int | str | os.PathLike[str], *, former: bool = False) -> int:
    """By its id, by a path that it was added under, or by the content of a copy.

    A path means the picture that is there now, or else the last one that was. `former` prefers the latter.
    """
    if isinstance(photo, int):
        found = connection.scalar(select(photos.c.id).filter_by(id=photo)) if is_id(photo) else None
    else:
        path = real_place(as_typed(photo))
        file = _file_at(connection, path, former)
        is_stale = file is not None and not former and has_changed(file)
        found = file.photo_id if file and not is_stale else _photo_like(connection, path)
        if is_stale and found is None:
            raise NotFound(f"{photo} has changed. Run `facefolio add` on it first, or give the photo's id.")
    if found is None:
        raise NotFound(f"The gallery has no photo {photo}.")
    return int(found)


def _file_at(connection: Connection, path: Path, former: bool) -> Row[Any] | None:
    order = files.c.replaced == 0 if former else files.c.replaced > 0, files.c.id.desc()
    for form in dict.fromkeys((str(path), normalize("NFC", str(path)), normalize("NFD", str(path)))):
        for folder in folders_holding(connection, Path(form)):
            query = located.where(files.c.folder_id == folder.id, files.c.path == relative(form, folder.path))
            if file := connection.execute(query.order_by(*order)).first():
                return file
    return None


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_changed(file: Row[Any]) -> bool:
    """Whether a file, given as a row of `located`, is there with other bytes than at the last `add`."""
    with suppress(OSError):
        status = (path := Path(path_of(file))).stat()
        is_touched = (status.st_size, status.st_mtime_ns) != (file.size, file.mtime_ns)
        return is_touched and not file.replaced and sha256_of(path) != file.sha256
    return False


def _photo_like(connection: Connection, path: Path) -> int | None:
    try:
        sha256 = sha256_of(path)
    except OSError:
        return None
    return connection.execute(select(versions.c.photo_id).filter_by(sha256=sha256)).scalar()


def photo_content(database: Database, photo_id: int) -> bytes:
    """From the first copy that still has the photo's present pixels."""
    with database.reading() as connection:
        paths = copies_of(connection, [find_photo(connection, photo_id)])[photo_id]
        own = select(versions.c.sha256).where(
            versions.c.photo_id == photo_id, versions.c.to_present.is_(None)
        )
        present = set(connection.scalars(own))
    for path in paths:
        with suppress(OSError):
            if hashlib.sha256(content := path.read_bytes()).hexdigest() in present:
                return content
    raise BadInput(f"{paths[0]} is missing or has changed. Plug in its disk, or `add` its folder again.")


def open_photo(database: Database, photo_id: int, page: int) -> Picture:
    return read_picture(photo_content(database, photo_id), page)
