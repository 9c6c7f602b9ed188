"""Whether a region in XMP was made for the picture that it now lies beside, and where it belongs on it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, select

from facefolio.faces.face import Box
from facefolio.gallery.db.files import copies_of
from facefolio.gallery.db.packing import Place
from facefolio.gallery.db.tables import photo_links, photos, versions
from facefolio.gallery.records.bindings import Saying, bind, bound_version
from facefolio.gallery.records.journal import rows_with
from facefolio.gallery.records.left_out import are_noted, forgotten_names, photo_key, stored_thumbnails
from facefolio.gallery.records.naming import name_row
from facefolio.gallery.records.people import is_called
from facefolio.gallery.records.places import face_places, is_forgotten, pair_up, people_in, present_place
from facefolio.gallery.records.text import is_name
from facefolio.pictures.regions import Region, Source, picture_of, read_origins

UNKNOWN = ("unknown",)
_TURN = "orientation-"
_ONE_PICTURE = 0.9


class Placed(NamedTuple):
    """A region, whose `picture` is filled in, with its place in the photo and the face there."""

    region: Region
    # present: made for this picture. moved: for an earlier version, and placed accordingly.
    # other: for another photo of the gallery. unknown: for a picture that the gallery has not seen.
    # void: for something that is forgotten, or no longer in the picture.
    fit: Literal["present", "moved", "other", "unknown", "void"]
    place: Place
    face_id: int | None = None


class TaggedFile(NamedTuple):
    """A file of a photo, as far as it decides what its regions mean."""

    photo_id: int
    path: str
    sha256: str
    orientation: int
    origins: str  # As noted when its XMP was last read.
    former: str | None = None  # The hash of what its path held until now, if that was another picture.
    sidecars: str = ""  # Their sizes and times.

    @property
    def keys(self) -> tuple[str, ...]:
        """What `forget` may have noted names under."""
        return photo_key(self.photo_id), self.path, self.sha256


def place_regions(connection: Connection, file: TaggedFile, source: Source) -> list[Placed]:
    """Those of a source's regions that bear a real name."""
    photo = connection.execute(select(photos).filter_by(id=file.photo_id)).one()
    found, noted = face_places(connection, photo.id), read_origins(file.origins)
    named = [
        replace(region, picture=region.picture or picture_of(region.as_stored(file.orientation), noted))
        for region in source.regions or ()
        if is_name(region.name)
    ]
    keys = {*file.keys, *(key for region in named for key in region.picture)}
    erased = erased_names(connection, photo.id, keys, [region.name for region in named])

    def placed_as(picture: tuple[str, ...]) -> list[Placed]:
        """With this picture for the regions whose own is not known."""
        regions = (replace(region, picture=region.picture or picture) for region in named)
        placed = (_by_origin(connection, photo, region, file.orientation) for region in regions)
        return _with_faces([p._replace(fit="void") if p.region.name in erased else p for p in placed], found)

    unread = {region: _as_given(region, photo) for region in named if not region.picture}
    now = placed_as(present_picture(photo.pixels, file) if _fit_frame(unread, photo, found) else UNKNOWN)
    if not unread or file.former is None or source.is_newer_than_the_photo:
        return now
    # The picture has changed, and nothing says whether these regions were made before or after.
    former = connection.execute(select(versions).filter_by(sha256=file.former)).first()
    if former and former.photo_id == photo.id:
        return _likelier(connection, now, placed_as((file.former,))) or placed_as(UNKNOWN)
    is_a_version = former and rows_with(connection, photo_links, photo_id=photo.id, other_id=former.photo_id)
    return now if source.is_in_the_photo and not is_a_version else placed_as(UNKNOWN)


def first_picture(connection: Connection, file: TaggedFile, source: Source) -> tuple[str, ...]:
    """The other picture that a companion file lay beside when it was first read, in whichever folder.

    Boxes are as good as unique. A caption is not, so without boxes the file's size and time must agree too,
    and that picture must have left.
    """
    name = Path(file.path).name
    boxes = [(region.name, region.as_stored(file.orientation).area) for region in source.regions or ()]
    saying = Saying.of(
        name, source.kind, boxes or (source.people, sorted(source.fields.items()), file.sidecars)
    )
    if not (first := bound_version(connection, saying)):
        bind(connection, [(saying, file.photo_id)])
    if (
        not first
        or first.photo_id == file.photo_id
        or _look_the_same(connection, first.photo_id, file.photo_id)
    ):
        return ()
    paths = [] if boxes else copies_of(connection, [first.photo_id])[first.photo_id]
    return (
        () if any(p.name == name and str(p) != file.path and p.exists() for p in paths) else (first.sha256,)
    )


def _look_the_same(connection: Connection, *photo_ids: int) -> bool:
    """As a resized or retouched copy does, on which the same regions are right."""
    a, b = (next(iter(stored_thumbnails(connection, photo_id)), None) for photo_id in photo_ids)
    return bool(a and b and a.likeness(b) > _ONE_PICTURE)


def erased_names(
    connection: Connection, photo_id: int | None, keys: Collection[str], names: Iterable[str]
) -> set[str]:
    """The forgotten ones among these names, unless someone in the photo has been given that name since."""
    erased = forgotten_names(connection, keys, names)
    present = people_in(connection, photo_id) if erased and photo_id else []
    return {name for name in erased if not any(is_called(connection, person, name) for person in present)}


def present_picture(pixels: str | None, file: TaggedFile) -> tuple[str, ...]:
    """Both hashes, since another release may decode to other pixels; and the turn that regions refer to."""
    return (*filter(None, (pixels, file.sha256)), f"{_TURN}{file.orientation}")


def orientation_of(picture: tuple[str, ...]) -> int | None:
    return next((turn for turn in range(1, 9) if f"{_TURN}{turn}" in picture), None)


def is_for_another_picture(connection: Connection, photo_id: int, picture: tuple[str, ...]) -> bool:
    """Whether these hashes are not those of any version of the photo."""
    own = select(versions).filter_by(photo_id=photo_id).where(is_version_of(picture))
    return connection.execute(own.limit(1)).first() is None


def is_version_of(picture: tuple[str, ...]) -> ColumnElement[bool]:
    return versions.c.pixels.in_(picture) | versions.c.sha256.in_(picture)


def _as_given(region: Region, picture: Row[Any]) -> Place:
    """XMP knows only a file's first page."""
    return Place(1, Box(*region.box((picture.width, picture.height))))


def _by_origin(connection: Connection, photo: Row[Any], region: Region, orientation: int) -> Placed:
    place = _as_given(region, photo)
    known = select(versions).where(is_version_of(region.picture))
    version = connection.execute(
        known.order_by(versions.c.photo_id != photo.id, versions.c.sha256.not_in(region.picture))
    ).first()
    if version is None:
        return Placed(region, "void" if are_noted(connection, region.picture) else "unknown", place)
    if version.photo_id != photo.id:
        return Placed(region, "other", place)
    # A region refers to the stored pixels, and the tag that turns those may have changed too.
    turn = orientation_of(region.picture) or version.orientation
    moved = present_place(
        connection, version, _as_given(region.as_stored(orientation).as_displayed(turn), version)
    )
    if moved is None or moved.page != 1:
        return Placed(region, "void", place)
    return Placed(region, "present" if version.to_present is None and turn == orientation else "moved", moved)


def _likelier(connection: Connection, *readings: list[Placed]) -> list[Placed] | None:
    """Of two readings, the one that the gallery's names bear out, or else the only one that meets faces."""

    def support(placed: list[Placed]) -> tuple[int, bool]:
        named = [(name_row(connection, p.face_id), p.region.name) for p in placed if p.face_id]
        agreeing = [is_called(connection, row["person_id"], name) for row, name in named if row]
        return 2 * sum(agreeing) - len(agreeing), bool(named)

    first, second = readings
    if [p.face_id for p in first] == [p.face_id for p in second]:
        return first if first and first[0].fit != "unknown" else second
    worse, better = sorted(readings, key=support)
    is_clear = support(better)[0] > max(support(worse)[0], 0) or (support(worse), support(better)) == (
        (0, False),
        (0, True),
    )
    return better if is_clear else None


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
