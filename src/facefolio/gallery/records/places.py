"""Which face of a photo a box from outside means, and people who appear in a photo without one."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, bindparam, select

from facefolio.faces.face import Box
from facefolio.gallery.db.moves import Move
from facefolio.gallery.db.packing import Place, place_of
from facefolio.gallery.db.tables import appearances, faces, left_out, names, photos, thumbnails
from facefolio.gallery.records.journal import Step, read_row, rows_with
from facefolio.gallery.records.naming import Grounds, name_row, put_name
from facefolio.gallery.records.text import sureness

Key = TypeVar("Key")


_FACES = select(faces).where(faces.c.photo_id == bindparam("id"), ~faces.c.gone).order_by(faces.c.id)
_FORGOTTEN = select(left_out).where(left_out.c.photo_id == bindparam("id"), left_out.c.forgotten)
_NAMED = select(names.c.person_id).join(faces).where(faces.c.photo_id == bindparam("id"), names.c.confirmed)
_APPEARING = select(appearances.c.person_id).where(appearances.c.photo_id == bindparam("id"))


def face_places(connection: Connection, photo_id: int) -> dict[int, Place]:
    """The photo's faces by id. Those that were forgotten are there too, with ids below zero."""
    rows = [
        (sign, row)
        for sign, query in ((1, _FACES), (-1, _FORGOTTEN))
        for row in connection.execute(query, {"id": photo_id})
    ]
    return {sign * row.id: place_of(row) for sign, row in rows}


def present_place(connection: Connection, version: Row[Any], place: Place) -> Place | None:
    """Where a box in some version of a photo lies now. None if what it showed is no longer there."""
    if version.to_present is None:
        return place
    page, box = moved = Move.from_json(version.to_present).place(place)
    sizes = rows_with(connection, thumbnails, photo_id=version.photo_id, page=page)
    gone = map(place_of, rows_with(connection, faces, photo_id=version.photo_id, page=page, gone=True))
    is_inside = page > 0 and any(
        Box(0, 0, size["width"], size["height"]).overlap(box) > 0.5 for size in sizes
    )
    return moved if is_inside and not any(box.overlap(other.box) > 0.5 for other in gone) else None


def sole_face(connection: Connection, photo_id: int, found: Mapping[int, Place]) -> int | None:
    """The face that a name without a box must mean. A group that was cropped to one face has none."""
    is_sole = len(found) == 1 and not rows_with(connection, photos, id=photo_id, lost_faces=True)
    return next(iter(found)) if is_sole else None


def pair_up(given: Mapping[Key, Place], found: Mapping[int, Place]) -> dict[Key, int]:
    """The face that each given box means, best fits first. A box round several faces means none."""
    fits = []
    for key, (page, box) in given.items():
        near = sorted(
            (
                (_intersection_over_union(box, place.box), face_id)
                for face_id, place in found.items()
                if place.page == page and place.box.overlap(box) > 0.5
            ),
            reverse=True,
        )
        if near and near[0][0] > 0.03 and (len(near) == 1 or near[0][0] > max(0.25, 1.5 * near[1][0])):
            fits.append((*near[0], key))
    pairs: dict[Key, int] = {}
    for _, face_id, key in sorted(fits, key=lambda fit: -fit[0]):
        if face_id not in pairs.values():
            pairs[key] = face_id
    return pairs


def is_forgotten(place: Place, found: Mapping[int, Place]) -> bool:
    """Whether a box lies on a face that was forgotten, which must not get its name back."""
    return any(
        i < 0 and page == place.page and box.overlap(place.box) > 0.3 for i, (page, box) in found.items()
    )


def people_in(connection: Connection, photo_id: int) -> list[int]:
    """Everyone with a confirmed face in this photo, or said to appear in it."""
    return [one for query in (_NAMED, _APPEARING) for one in connection.scalars(query, {"id": photo_id})]


def note_appearance(
    step: Step, photo_id: int, person_id: int, grounds: Grounds, place: Place | None = None
) -> None:
    """State that someone is in a photo. It is offered while naming, and outlasts any naming of a face."""
    key = {"photo_id": photo_id, "person_id": person_id}
    known = before = read_row(step.connection, appearances, key)
    if known is None or sureness(grounds.certainty) > sureness(known["certainty"]):
        known = key | grounds.columns() | {"decided_at": step.at}
    sources = [
        source for row in (before, grounds.columns()) if row for source in (row["source"] or "").split("; ")
    ]
    known = known | {"source": "; ".join(dict.fromkeys(filter(None, sources)))}
    step.put(appearances, **known | (place.columns if place else {}))


def claim_boxes(step: Step, photo_id: int, new_faces: Collection[int]) -> None:
    """Give new faces of a photo the names that were waiting at their places."""
    connection = step.connection
    waiting = [row for row in rows_with(connection, appearances, photo_id=photo_id) if row["page"]]
    pairs = pair_up(dict(enumerate(map(place_of, waiting))), face_places(connection, photo_id))
    for index, face_id in pairs.items():
        if face_id in new_faces and not name_row(connection, face_id):
            said = waiting[index]
            put_name(
                step,
                face_id,
                said["person_id"],
                Grounds(said["source"], said["decided_by"], said["certainty"]),
            )


def _intersection_over_union(a: Box, b: Box) -> float:
    shared = a.overlap(b) * min(a.w * a.h, b.w * b.h)
    return shared / max(a.w * a.h + b.w * b.h - shared, 1)
