"""The work for one photo, as it runs in this process, in a worker or on a cluster."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from facefolio.arrays import Floats
from facefolio.errors import WrongCall
from facefolio.faces.entered import face_from_points
from facefolio.faces.face import Face
from facefolio.faces.finder import find, main_face
from facefolio.gallery.db.packing import (
    NewFace,
    PackedFace,
    Values,
    describe,
)
from facefolio.matchers import computed_at_add
from facefolio.pictures import Picture, read_pages


class Spot(NamedTuple):
    """Where a face was before its photo was changed."""

    page: int
    points: Floats  # A to G, as shares of the picture's width and height.


@dataclass(frozen=True)
class Analysis:
    photo: Values  # The columns of `photos`, but for the hash.
    xmp: bytes | None
    faces: list[NewFace]


def analyse(content: bytes, name: str, min_face: int | None, spots: Sequence[Spot]) -> Analysis:
    """Find and describe the faces of a file. Any of the `spots` where none is found is cut out too."""
    matchers = computed_at_add()
    faces: list[NewFace] = []
    for picture in read_pages(content, name):
        if picture.page == 1:
            (width, height), xmp = picture.size, picture.xmp
            photo = {
                "width": width,
                "height": height,
                "pages": picture.pages,
                "orientation": picture.orientation,
            }
        found = find(picture, min_face)
        main = main_face(found, picture.size)
        on_page = [*found, *_cut_out(picture, spots, found)]
        faces += [
            NewFace(PackedFace.of(face), described, face is main, detected=face in found)
            for face, described in zip(on_page, describe(on_page, matchers), strict=True)
        ]
    return Analysis(photo, xmp, faces)


def _cut_out(picture: Picture, spots: Sequence[Spot], found: Sequence[Face]) -> list[Face]:
    def is_found(x: float, y: float) -> bool:
        return any(0 <= x - face.box.x <= face.box.w and 0 <= y - face.box.y <= face.box.h for face in found)

    places = [spot.points * picture.size for spot in spots if spot.page == picture.page]
    cut = []
    for points in places:
        if not is_found(*points.mean(axis=0)):
            with suppress(WrongCall):  # The new picture has another shape, and squeezes the points.
                cut.append(face_from_points(picture, points))
    return cut
