"""What `add` must not bring back: forgotten faces and photos, and detections that were no face.

Each is noted under the hash of its file, and under the hash of its crop, which new tags leave the same.
"""

import hashlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, insert, literal, select, update

from facefolio.faces.face import Box
from facefolio.gallery.db.files import folder_id, located, path_of
from facefolio.gallery.db.packing import PackedFace
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import (
    appearances,
    crops,
    faces,
    files,
    folders,
    left_out,
    names,
    people,
    photos,
)
from facefolio.gallery.records.people import names_of, people_called
from facefolio.gallery.records.text import words_of

WHOLE_PHOTO = 0  # As the page of a row in `left_out`.

_PLACE = "page", *Box._fields
_COLUMNS = "sha256", *_PLACE, "forgotten"
_PLACES = select(*left_out.c[_COLUMNS[1:]])


def leave_out_faces(connection: Connection, which: ColumnElement[bool], *, forgotten: bool) -> None:
    rows = select(photos.c.sha256, *faces.c[_PLACE], literal(forgotten)).join_from(faces, photos)
    connection.execute(insert(left_out).from_select(_COLUMNS, rows.where(which)))
    _note_crops(connection, which, forgotten=forgotten)
    connection.execute(faces.delete().where(which))


def leave_out_appearances(connection: Connection, person_id: int) -> None:
    """The places where a photo's tags put a forgotten person, although no face was found there."""
    rows = select(photos.c.sha256, *appearances.c[_PLACE], literal(True)).join_from(photos, appearances)
    boxed = rows.where(appearances.c.person_id == person_id, appearances.c.page.is_not(None))
    connection.execute(insert(left_out).from_select(_COLUMNS, boxed))


def leave_out_photos(connection: Connection, which: ColumnElement[bool]) -> None:
    rows = select(
        photos.c.sha256,
        literal(WHOLE_PHOTO),
        literal(0),
        literal(0),
        *photos.c["width", "height"],
        literal(True),
    )
    connection.execute(insert(left_out).from_select(_COLUMNS, rows.where(which)))
    _note_crops(connection, which, forgotten=True, page=WHOLE_PHOTO)
    connection.execute(photos.delete().where(which))


def is_among(face: PackedFace, places: Iterable[Row[Any]], closer_than: float = 0.4) -> bool:
    """Whether one of these rows, each with a page and a box, is this face."""
    return any(row.page == face.page and _sameness(face.box, row) > closer_than for row in places)


def left_out_by_crop(connection: Connection, new_hash: str, found: Sequence[PackedFace]) -> list[Row[Any]]:
    """For a file whose tags have changed, wherever it lies now."""
    places = set(rows_among(connection, _PLACES, left_out.c.sha256, _crop_hashes(found)))
    return _note_again(connection, new_hash, list(places))


def left_out_by_box(
    connection: Connection, old_hash: str, new_hash: str, found: Sequence[PackedFace]
) -> list[Row[Any]]:
    """For a file that was retouched. Nothing but its box then tells a face, so that must fit very closely."""
    places = connection.execute(_PLACES.where(left_out.c.sha256 == old_hash))
    still_there = [row for row in places if any(is_among(face, [row], 0.9) for face in found)]
    return _note_again(connection, new_hash, still_there)


def take_back(connection: Connection, content_hash: str, found: Sequence[PackedFace]) -> None:
    hashes = [content_hash, *_crop_hashes(found)]
    connection.execute(delete(left_out).where(left_out.c.sha256.in_(hashes)))


def _crop_hashes(found: Sequence[PackedFace]) -> list[str]:
    return [hashlib.sha256(face.crop["jpeg"]).hexdigest() for face in found]


def _note_again(connection: Connection, new_hash: str, places: list[Row[Any]]) -> list[Row[Any]]:
    for row in places:
        connection.execute(insert(left_out), {**row._mapping, "sha256": new_hash})
    return places


def _note_crops(connection: Connection, which: ColumnElement[bool], **values: object) -> None:
    query = select(crops.c.jpeg, *faces.c[_PLACE]).select_from(photos.join(faces).join(crops)).where(which)
    rows = [
        {"sha256": hashlib.sha256(jpeg).hexdigest(), **dict(zip(_PLACE, place, strict=True)), **values}
        for jpeg, *place in connection.execute(query)
    ]
    if rows:
        connection.execute(insert(left_out), rows)


def _sameness(box: Box, row: Row[Any]) -> float:
    """The shared area as a share of the larger box."""
    smaller, larger = sorted((box.w * box.h, row.w * row.h))
    return float(box.overlap(Box(row.x, row.y, row.w, row.h)) * smaller / max(larger, 1))


ERASED_FOLDER = "(erased)"
_ERASED = select(files.c.path).join(folders).where(folders.c.path == ERASED_FOLDER)


def files_spelling(connection: Connection, person_id: int, own_photos: Iterable[int]) -> list[Row[Any]]:
    """A lone "May", or a name that a namesake has too, surely means this person only on their own photos."""
    own_files = list(rows_among(connection, located, files.c.photo_id, own_photos))
    added = connection.execute(select(folders)).all()
    found: dict[int, Row[Any]] = {}
    for name in names_of(connection, person_id):
        words = words_of(name)
        found |= {row.id: row for row in own_files if _spells(path_of(row), words)}
        if len(words.split()) > 1 and people_called(connection, name) == [person_id]:
            named = [folder.id for folder in added if _spells(Path(folder.path).name, words)]
            spelt = files.c.words.contains(words) | files.c.words.contains(_run_together(words))
            rows = connection.execute(located.where(spelt | files.c.folder_id.in_(named))).all()
            longer = _longer_names(connection, person_id, words)
            found |= {row.id: row for row in rows if _spells(path_of(row), words, longer)}
    return list(found.values())


def erase_paths(connection: Connection, spelling: Iterable[Row[Any]]) -> None:
    for row in spelling:
        place = {"folder_id": folder_id(connection, ERASED_FOLDER), "path": _stand_in_for(path_of(row))}
        connection.execute(update(files).filter_by(id=row.id).values(**place, words="", missing=True))


def erased_among(connection: Connection, paths: Iterable[str]) -> set[str]:
    by_stand_in = {_stand_in_for(path): path for path in paths}
    return {by_stand_in[row.path] for row in rows_among(connection, _ERASED, files.c.path, by_stand_in)}


def _stand_in_for(path: str) -> str:
    """Tells `add` that it has met this path before, and does not spell it."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def _longer_names(connection: Connection, person_id: int, words: str) -> list[str]:
    """Of other people, as Mary Ann Lee is to Ann Lee. A provisional name may be no more than her file's."""
    confirmed = exists().where(names.c.person_id == people.c.id, names.c.confirmed)
    others = select(people.c.words).where(people.c.id != person_id, people.c.words.contains(words), confirmed)
    return list(connection.scalars(others))


def _spells(text: str, words: str, unless_within: Iterable[str] = ()) -> bool:
    """Word by word, or run together as in JaneDoe.jpg."""
    spelt = words_of(text)
    for longer in unless_within:
        spelt = spelt.replace(longer, " | ")
    return words in spelt or _run_together(words) in spelt


def _run_together(words: str) -> str:
    return f" {''.join(words.split())} "
