"""The work for one photo, as it runs in this process, in a worker or on a cluster."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facefolio.arrays import Floats
from facefolio.errors import WrongCall
from facefolio.faces.entered import face_from_points
from facefolio.faces.face import Face
from facefolio.faces.finder import find, main_face
from facefolio.matchers import Matcher, computed_at_add, geometry, geometry_1993, matcher_named
from facefolio.pictures import Picture, read_pages
from facefolio.profiles import codes
from facefolio.store.packing import PackedFace, Values, to_blob

_ESTIMATED_TRAITS = "nostrils", "chin", "nose", "eyes"


class Descriptors(NamedTuple):
    vectors: dict[tuple[str, str], bytes]  # By method and version.
    measurements: Values | None


class NewFace(NamedTuple):
    packed: PackedFace
    descriptors: Descriptors
    main: bool = False
    detected: bool = True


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


def describe(faces: Sequence[Face], matchers: Sequence[Matcher]) -> list[Descriptors]:
    """One method at a time, so that its weights stay in the processor's cache."""
    vectors = {(m.name, m.version): [to_blob(m.describe(face)) for face in faces] for m in matchers}
    # The measurements go with the `geometry` descriptor, since they rest on the same fitted parameters.
    measured = any(matcher.name == "geometry" for matcher in matchers)
    return [
        Descriptors({kind: each[at] for kind, each in vectors.items()}, _measure(face) if measured else None)
        for at, face in enumerate(faces)
    ]


def describe_stored(faces: Sequence[PackedFace], methods: Sequence[str | Matcher]) -> list[Descriptors]:
    matchers = [matcher_named(method) if isinstance(method, str) else method for method in methods]
    return describe([packed.unpack() for packed in faces], matchers)


def _measure(face: Face) -> Values:
    values, estimates = geometry.measure(face), geometry.estimate_traits(face)
    return {
        **geometry_1993.lengths_of(face),
        **{trait: estimates[trait] for trait in _ESTIMATED_TRAITS},
        "named": dict(zip(geometry.MEASUREMENTS, np.round(values.astype(float), 4).tolist(), strict=True)),
        "code": codes.pack(
            values, geometry.traits_of(face) if face.traits else estimates, face.quality.marks
        ),
    }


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
