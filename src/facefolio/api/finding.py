"""What is seen in one picture. No gallery is involved."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from facefolio.drawing.construction import XY, Figure, figure_of
from facefolio.faces.alignment import POINT_NAMES, transform
from facefolio.faces.entered import face_from_points
from facefolio.faces.face import Box, Face, Pose, Quality
from facefolio.faces.finder import find
from facefolio.matchers.curves import CURVE_NAMES, fit_curves
from facefolio.matchers.geometry import Reading, readings, traits_of
from facefolio.matchers.geometry_1993 import check_points, lengths_of
from facefolio.pictures import ImageLike, read_pages


@dataclass(frozen=True)
class FoundFace:
    """Coordinates are pixels of the full-size picture as displayed."""

    box: Box
    page: int
    points: Mapping[str, XY]  # A to G.
    entered: bool  # A person placed the points.
    pose: Pose
    quality: Quality
    measurements: Mapping[str, Reading]
    lengths_1993: Mapping[str, float]  # The five-vector in pixels, and the cross ratio.
    traits: Mapping[str, str | None]  # None is unknown.
    curves: Mapping[str, tuple[XY, ...]]  # The four control points of each cubic Bezier curve.


def find_faces(
    image: ImageLike, *, min_face: int | None = None, points: ArrayLike | None = None
) -> list[FoundFace]:
    """The faces in a picture, page by page, the main face first.

    `min_face` is the smallest size to look for, in pixels. Given (7, 2) `points` A to G, the one face at
    those points is measured instead, whether or not a detector sees it.
    """
    _, faces = read_faces(image, min_face, points)
    return [found_face(face) for face in faces]


def read_faces(
    image: ImageLike, min_face: int | None, points: ArrayLike | None
) -> tuple[tuple[int, int], list[Face]]:
    """The size of the first page, and the faces behind `find_faces`."""
    sizes, faces = [], []
    for picture in read_pages(image):
        if points is not None:
            check_points(points, picture.size)
            return picture.size, [face_from_points(picture, np.reshape(points, (7, 2)))]
        sizes.append(picture.size)
        faces += find(picture, min_face)
    return sizes[0], faces


def found_face(face: Face) -> FoundFace:
    """Measure any face, found just now or stored."""
    curves = transform(face.to_picture, fit_curves(face))
    return FoundFace(
        box=face.box,
        page=face.page,
        points=dict(zip(POINT_NAMES, _pairs(face.points), strict=True)),
        entered=face.entered,
        pose=face.pose,
        quality=face.quality,
        measurements=readings(face),
        lengths_1993={name: round(length, 4) for name, length in lengths_of(face).items()},
        traits=traits_of(face),
        curves=dict(zip(CURVE_NAMES, map(_pairs, curves), strict=True)),
    )


def construction_of(points: ArrayLike) -> Figure:
    """The 1993 lines, derived points and measurements for (7, 2) points A to G."""
    check_points(points)
    return figure_of(np.reshape(points, (7, 2)))


def _pairs(points: ArrayLike) -> tuple[XY, ...]:
    return tuple((round(x, 2), round(y, 2)) for x, y in np.asarray(points).tolist())
