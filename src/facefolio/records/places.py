"""Which face of a photo a box from outside means, and people who appear in a photo without one."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection, bindparam, select

from facefolio.faces.face import Box
from facefolio.records.journal import Step, read_row
from facefolio.store.tables.computed import faces, photos
from facefolio.store.tables.entered import appearances, left_out, names

Key = TypeVar("Key")


class Place(NamedTuple):
    page: int
    box: Box


_FACES = select(faces).where(faces.c.photo_id == bindparam("id")).order_by(faces.c.id)
_FORGOTTEN = (
    select(left_out)
    .join(photos, photos.c.sha256 == left_out.c.sha256)
    .where(photos.c.id == bindparam("id"), left_out.c.forgotten)
)
_NAMED = select(names.c.person_id).join(faces).where(faces.c.photo_id == bindparam("id"), names.c.confirmed)


def face_places(connection: Connection, photo_id: int) -> dict[int, Place]:
    """The photo's faces by id. Those that were forgotten are there too, with ids below zero."""
    rows = [
        (sign, row)
        for sign, query in ((1, _FACES), (-1, _FORGOTTEN))
        for row in connection.execute(query, {"id": photo_id})
    ]
    return {sign * row.id: Place(row.page, Box(row.x, row.y, row.w, row.h)) for sign, row in rows}


def pair_up(given: Mapping[Key, Place], found: Mapping[int, Place]) -> dict[Key, int]:
    """The face that each given box means, best fits first. A box round several faces means none."""
    fits = []
    for key, (page, box) in given.items():
        near = sorted(
            (
                (_likeness(box, place.box), face_id)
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


def named_in(connection: Connection, photo_id: int) -> list[int]:
    """The people whose faces in this photo have confirmed names."""
    return list(connection.scalars(_NAMED, {"id": photo_id}))


def note_appearance(
    step: Step, photo_id: int, person_id: int, source: str, place: Place | None = None
) -> None:
    """Keep a name whose face is not clear, to be offered while naming."""
    key = {"photo_id": photo_id, "person_id": person_id}
    if person_id in named_in(step.connection, photo_id):
        return
    if place:
        step.put(appearances, **key, source=source, page=place.page, **place.box._asdict())
    elif read_row(step.connection, appearances, key) is None:
        step.put(appearances, **key, source=source)


def _likeness(a: Box, b: Box) -> float:
    """Shared area as a share of the area that the two cover."""
    shared = a.overlap(b) * min(a.w * a.h, b.w * b.h)
    return shared / max(a.w * a.h + b.w * b.h - shared, 1)
