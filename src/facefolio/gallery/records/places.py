"""Which face of a photo a box from outside means, and people who appear in a photo without one."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Row, bindparam, select

from facefolio.faces.face import Box
from facefolio.gallery.db.tables import appearances, faces, left_out, names, photos
from facefolio.gallery.records.journal import Step, read_row
from facefolio.gallery.records.text import is_name
from facefolio.pictures.regions import Region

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
    return {sign * row.id: place_of(row) for sign, row in rows}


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


def place_of(row: Row[Any]) -> Place:
    return Place(row.page, Box(row.x, row.y, row.w, row.h))


def region_places(regions: Iterable[Region], size: tuple[int, int]) -> dict[Region, Place]:
    """Where the regions that bear a real name lie. XMP knows only a file's first page."""
    return {region: Place(1, Box(*region.box(size))) for region in regions if is_name(region.name)}


def is_forgotten(place: Place, found: Mapping[int, Place]) -> bool:
    """Whether a box lies on a face that was forgotten, which must not get its name back."""
    return any(
        i < 0 and page == place.page and box.overlap(place.box) > 0.3 for i, (page, box) in found.items()
    )


def people_in(connection: Connection, photo_id: int) -> list[int]:
    """Everyone with a confirmed face in this photo, or said to appear in it."""
    appearing = select(appearances.c.person_id).where(appearances.c.photo_id == photo_id)
    return [*connection.scalars(_NAMED, {"id": photo_id}), *connection.scalars(appearing)]


def note_appearance(
    step: Step, photo_id: int, person_id: int, source: str, place: Place | None = None
) -> None:
    """Keep a name whose face is not clear, to be offered while naming, unless a face has it already."""
    if person_id in step.connection.scalars(_NAMED, {"id": photo_id}).all():
        return
    key = {"photo_id": photo_id, "person_id": person_id}
    known = read_row(step.connection, appearances, key) or key | {"source": source}
    step.put(appearances, **known | ({"page": place.page, **place.box._asdict()} if place else {}))


def _likeness(a: Box, b: Box) -> float:
    """Shared area as a share of the area that the two cover."""
    shared = a.overlap(b) * min(a.w * a.h, b.w * b.h)
    return shared / max(a.w * a.h + b.w * b.h - shared, 1)
