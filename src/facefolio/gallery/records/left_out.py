"""What `add` must not bring back: forgotten faces and photos, and detections that were no face.

A face is noted by its place in its photo. A whole photo is noted by hashes, on page 0.
"""

import hashlib
import os
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from facefolio.faces.face import Box
from facefolio.gallery.db.files import located, path_of
from facefolio.gallery.db.packing import PackedFace, Place, Values, place_of
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import crops, faces, files, left_out, photos, thumbnails, versions
from facefolio.gallery.records.journal import rows_with
from facefolio.gallery.records.text import plain
from facefolio.pictures.thumbnails import Thumbnail, same_outline

WHOLE_PHOTO = Place(0, Box(0, 0, 0, 0))

_ROWS = select(left_out)
_NOTE = insert(left_out).values(forgotten=True, **WHOLE_PHOTO.columns)


def left_out_face(connection: Connection, photo_id: int, place: Place, *, forgotten: bool) -> Values:
    """The row for it. The hash finds it again should the photo be erased, and added anew."""
    photo = connection.execute(select(photos).filter_by(id=photo_id)).one()
    return {
        "photo_id": photo_id,
        "sha256": photo.pixels or photo.sha256,
        "forgotten": forgotten,
        **place.columns,
    }


def left_out_places(connection: Connection, photo_id: int) -> list[Place]:
    return list(map(place_of, rows_with(connection, left_out, photo_id=photo_id)))


def leave_out_photo(connection: Connection, photo_id: int, names: Sequence[str] = ()) -> None:
    """By its content; by its paths, for a resized copy; and by those with `names`, for its sidecars."""
    known = rows_with(connection, versions, photo_id=photo_id)
    hashes = {version[kind] for version in known for kind in ("sha256", "pixels") if version[kind]}
    if not any(version["pixels"] for version in known):  # Of format 1. New tags leave its crops the same.
        hashes.update(
            map(
                _hash,
                connection.scalars(select(crops.c.jpeg).join(faces).where(faces.c.photo_id == photo_id)),
            )
        )
    connection.execute(_NOTE, [{"sha256": key} for key in hashes])
    pages = stored_thumbnails(connection, photo_id)
    leave_out_names(connection, photo_id, names, pages[0].outline if pages else "")


def leave_out_names(connection: Connection, photo_id: int, names: Sequence[str], outline: str = "") -> None:
    """So that these names are not read from the photo's tags again, and are taken out of its sidecars."""
    for path in map(path_of, connection.execute(located.where(files.c.photo_id == photo_id)).all()):
        rows = [{"sha256": path_hash(path, name), "outline": None} for name in names]
        connection.execute(_NOTE, [{"sha256": path_hash(path), "outline": outline}, *rows])


def forgotten_names(connection: Connection, path: str, names: Iterable[str]) -> set[str]:
    """Those of these names that were forgotten while the file at this path had them."""
    if not are_noted(connection, [path_hash(path)]):
        return set()
    by_hash = {path_hash(path, name): name for name in names}
    return {by_hash[key] for key in are_noted(connection, by_hash)}


def stored_thumbnails(connection: Connection, photo_id: int) -> list[Thumbnail]:
    rows = select(*thumbnails.c[Thumbnail._fields]).filter_by(photo_id=photo_id).order_by(thumbnails.c.page)
    return [Thumbnail(*row) for row in connection.execute(rows)]


def keep_by_hash(connection: Connection, photo_id: int) -> None:
    """Before a photo is deleted whose file may turn up again."""
    key = left_out_face(connection, photo_id, WHOLE_PHOTO, forgotten=False)["sha256"]
    connection.execute(update(left_out).filter_by(photo_id=photo_id).values(sha256=key))


def noted_for(
    connection: Connection, path: str, hashes: Iterable[str], found: Sequence[PackedFace], outline: str | None
) -> list[Any]:
    """Of erased photos, the rows that fit a file's hashes or crops, or its path and outline."""
    keys = {*hashes, *(_hash(face.crop["jpeg"]) for face in found), path_hash(path)}
    return [
        row
        for row in rows_among(connection, _ROWS, left_out.c.sha256, keys)
        if row.photo_id is None
        and (row.outline is None or (row.outline and outline and same_outline(row.outline, outline)))
    ]


def are_noted(connection: Connection, hashes: Iterable[str]) -> set[str]:
    """Those of these hashes that stand for a forgotten photo, its path, or a name in its sidecar."""
    return {row.sha256 for row in rows_among(connection, _ROWS, left_out.c.sha256, hashes) if row.page == 0}


def take_back(connection: Connection, path: str, rows: Iterable[Any]) -> None:
    noted = left_out.c.id.in_([row.id for row in rows]) | (left_out.c.sha256 == path_hash(path))
    connection.execute(delete(left_out).where(noted))


def path_hash(path: str, name: str = "") -> str:
    return _hash(os.fsencode(path) + b"\0" + plain(name).encode(errors="replace"))


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
