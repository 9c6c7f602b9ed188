"""Whether a region in XMP was made for the picture that it now lies beside, and where it belongs on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, select

from facefolio.faces.face import Box
from facefolio.gallery.db.packing import Place
from facefolio.gallery.db.tables import photos, versions
from facefolio.gallery.records.left_out import are_noted, forgotten_names
from facefolio.gallery.records.places import face_places, is_forgotten, pair_up, present_place
from facefolio.gallery.records.text import is_name
from facefolio.pictures.regions import Region, picture_of, read_origins

UNKNOWN = ("unknown",)


class Placed(NamedTuple):
    """A region, whose `picture` is filled in, with its place in the photo and the face there."""

    region: Region
    # present: made for this picture. moved: for an earlier version, and placed accordingly.
    # other: for another photo of the gallery. unknown: for a picture that the gallery has not seen.
    # void: for something that is forgotten, or no longer in the picture.
    fit: Literal["present", "moved", "other", "unknown", "void"]
    place: Place
    face_id: int | None = None


def place_regions(
    connection: Connection, photo_id: int, path: str, regions: Iterable[Region], origins: str
) -> list[Placed]:
    """The regions that bear a real name. `origins` is what was noted when the file's XMP was last read."""
    photo = connection.execute(select(photos).filter_by(id=photo_id)).one()
    found, noted = face_places(connection, photo_id), read_origins(origins)
    named = [replace(r, picture=r.picture or picture_of(r, noted)) for r in regions if is_name(r.name)]
    size = photo.width, photo.height
    # XMP knows only a file's first page.
    given = {region: Place(1, Box(*region.box(size))) for region in named}
    fits_frame = _fit_frame({r: place for r, place in given.items() if not r.picture}, photo, found)
    erased = forgotten_names(connection, path, (region.name for region in named))
    placed = []
    for region, place in given.items():
        if region.name in erased:
            placed.append(Placed(region, "void", place))
        elif region.picture:
            placed.append(_by_origin(connection, photo, region, place))
        elif fits_frame:
            placed.append(Placed(replace(region, picture=hashes_of(photo)), "present", place))
        else:
            placed.append(Placed(replace(region, picture=UNKNOWN), "unknown", place))
    return _with_faces(placed, found)


def is_for_another_picture(connection: Connection, photo_id: int, picture: tuple[str, ...]) -> bool:
    """Whether these hashes are not those of any version of the photo."""
    own = select(versions).filter_by(photo_id=photo_id).where(_has(picture))
    return connection.execute(own.limit(1)).first() is None


def _has(picture: tuple[str, ...]) -> ColumnElement[bool]:
    return versions.c.pixels.in_(picture) | versions.c.sha256.in_(picture)


def hashes_of(photo: Row[Any]) -> tuple[str, ...]:
    """Both, since another release may decode the same bytes to slightly other pixels."""
    return tuple(filter(None, (photo.pixels, photo.sha256)))


def _by_origin(connection: Connection, photo: Row[Any], region: Region, place: Place) -> Placed:
    if not set(hashes_of(photo)).isdisjoint(region.picture):
        return Placed(region, "present", place)
    known = select(versions).where(_has(region.picture))
    version = connection.execute(known.order_by(versions.c.photo_id != photo.id)).first()
    if version is None:
        return Placed(region, "void" if are_noted(connection, region.picture) else "unknown", place)
    if version.photo_id != photo.id:
        return Placed(region, "other", place)
    moved = present_place(connection, version, Place(1, Box(*region.box((version.width, version.height)))))
    if moved is None or moved.page != 1:
        return Placed(region, "void", place)
    return Placed(region, "present" if version.to_present is None else "moved", moved)


def _fit_frame(given: Mapping[Region, Place], photo: Row[Any], found: Mapping[int, Place]) -> bool:
    """Whether another program's regions suit the picture, by the size that they say they apply to."""
    sizes = [(photo.width, photo.height), *[(photo.height, photo.width)] * (photo.orientation >= 5)]
    applied_to = next((region.applied_to for region in given), None)
    if applied_to is None or applied_to in sizes:
        return True
    width, height = applied_to
    if not any(abs(w * height / (h * width) - 1) < 0.01 for w, h in sizes):
        return False
    # The picture was resized, or cropped to the same shape. Only after resizing do all sit on their faces.
    pairs = pair_up(given, found)
    return all(
        region in pairs and _sits_on(place.box, found[pairs[region]].box) for region, place in given.items()
    )


def _sits_on(region: Box, face: Box) -> bool:
    across, down = (region[i] + region[i + 2] / 2 - face[i] - face[i + 2] / 2 for i in (0, 1))
    return abs(across) < 0.2 * face.w and abs(down) < 0.3 * face.h and 0.7 < region.w / face.w < 2.2


def _with_faces(placed: Sequence[Placed], found: Mapping[int, Place]) -> list[Placed]:
    """A region that is surely this picture's has the first choice of a face."""
    own = {p.region: p.place for p in placed if p.fit in ("present", "moved")}
    pairs = pair_up(own, found)
    rest = {face_id: place for face_id, place in found.items() if face_id not in pairs.values()}
    pairs |= pair_up({p.region: p.place for p in placed if p.fit in ("other", "unknown")}, rest)
    result = []
    for each in placed:
        face_id = pairs.get(each.region)
        forgotten = face_id < 0 if face_id else is_forgotten(each.place, found)
        if forgotten and each.region in own:
            result.append(each._replace(fit="void"))
        else:
            result.append(each._replace(face_id=None if forgotten else face_id))
    return result
