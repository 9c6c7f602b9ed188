"""The three methods that the 2004 paper compares itself with. All see the face as `curves-2004` aligns it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facefolio.arrays import Bools, Floats, unit
from facefolio.faces.alignment import transform
from facefolio.faces.face import Face
from facefolio.matchers import Evidence
from facefolio.matchers.curves_2004 import edges
from facefolio.matchers.curves_2004.distance import lengths
from facefolio.matchers.curves_2004.edges import align
from facefolio.matchers.curves_2004.thinning import thin

_FURTHEST = float(np.hypot(edges.WIDTH, edges.HEIGHT))  # The distance to a face with no edges.
_MOST_LINES = 400
_STRAIGHT = 1.0  # Pixels by which an edge may leave its line.
_DEGREES_SQUARED_PER_PIXEL = 30
_CHEEKS_AND_CHIN = [234, 454, 152]  # Mesh indices.


def edge_map(face: Face) -> Bools:
    """The thinned edges in an oval round the whole face, from above the brows to below the chin."""
    (left, _), (right, _), (_, chin) = transform(edges.to_frame(face), face.mesh[_CHEEKS_AND_CHIN, :2])
    y, x = np.ogrid[: edges.HEIGHT, : edges.WIDTH]
    across = (x - (left + right) / 2) / (abs(right - left) / 2 + 6)
    down = np.maximum(y - 104, (104 - y) * 0.7) / (abs(chin - 104) + 8)
    oval = (np.hypot(across, down) <= 1) & (y >= 22)
    return thin(edges.binarise(edges.equalise(edges.sobel(edges.align(face), oval), oval), keep=0.15))


class _Hausdorff(ABC):
    """The greater of the two directed distances, negated."""

    name: str
    version = "1"

    @abstractmethod
    def describe(self, face: Face) -> Floats: ...

    @abstractmethod
    def directed(self, source: Floats, target: Floats) -> float: ...

    def score(self, query: Floats, stored: Floats) -> Floats:
        return -np.array([max(self.directed(query, row), self.directed(row, query)) for row in stored])

    def explain(self, query: Face, stored: Face) -> Evidence:
        score = self.score(self.describe(query), self.describe(stored)[None]).item()
        return Evidence(self.name, score, f"The edges lie {-score:.1f} pixels apart.")


class EdgeMap(_Hausdorff):
    """The mean distance from each edge pixel to the other face's nearest."""

    name = "edge-map"

    def describe(self, face: Face) -> Floats:
        return edges.distances_to(edge_map(face), _FURTHEST).ravel()

    def directed(self, source: Floats, target: Floats) -> float:
        gaps = target[source == 0]
        return float(gaps.mean()) if len(gaps) else _FURTHEST


class LineEdgeMap(_Hausdorff):
    """The mean distance, by length, from each straight piece of edge to the other face's nearest."""

    name = "line-edge-map"

    def describe(self, face: Face) -> Floats:
        lines = straight_lines(edge_map(face))
        longest = lines[np.argsort(-lengths(lines))[:_MOST_LINES]]
        return np.pad(longest, ((0, _MOST_LINES - len(longest)), (0, 0))).ravel()

    def directed(self, source: Floats, target: Floats) -> float:
        a, b = (lines[lengths(lines) > 0] for lines in (source.reshape(-1, 4), target.reshape(-1, 4)))
        if not len(a) or not len(b):
            return _FURTHEST
        return float(np.average(line_distances(a, b).min(axis=1), weights=lengths(a)))


def straight_lines(thinned: Bools) -> Floats:
    """Polygons along the edges, as rows of x1, y1, x2, y2. The outline of a thin edge is that edge twice."""
    outlines = cv2.findContours(thinned.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    polygons = [cv2.approxPolyDP(outline, _STRAIGHT, closed=True).reshape(-1, 2) for outline in outlines]
    sides = [np.hstack([corners, np.roll(corners, -1, axis=0)]) for corners in polygons]
    return np.concatenate([np.empty((0, 4)), *sides], dtype=np.float32)


def line_distances(a: Floats, b: Floats) -> Floats:
    """(len(a), len(b)). The shorter line of a pair is turned about its middle until they are parallel.

    The turn costs its square. The shift along the lines is the least that brings two like ends together,
    or nothing if the shorter line lies within the longer one's span.
    """
    (a1, a2), (b1, b2) = ((lines[:, ::2] + 1j * lines[:, 1::2]).T for lines in (a, b))
    u, v = (a2 - a1)[:, None], b2 - b1
    longer = np.where(np.abs(u) >= np.abs(v), u, v)
    gap = ((b1 + b2) - (a1 + a2)[:, None]) / 2 * np.abs(longer) / longer
    along = np.maximum(np.abs(gap.real) - np.abs(np.abs(u) - np.abs(v)) / 2, 0)
    turn = np.angle((v / u) ** 2, deg=True) / 2
    return np.asarray(np.sqrt((turn**2 / _DEGREES_SQUARED_PER_PIXEL) ** 2 + along**2 + gap.imag**2))


_BROWS_TO_CHIN = np.s_[22:214, 32:192]


@dataclass(frozen=True, eq=False)
class Eigenfaces:
    components: Floats  # One in each row, the strongest first.
    version = "1"

    @classmethod
    def trained_on(cls, faces: Sequence[Face]) -> "Eigenfaces":
        pictures = np.array([_pixels(face) for face in faces])
        return cls(np.linalg.svd(pictures - pictures.mean(axis=0), full_matrices=False)[2])

    def first(self, count: int) -> "Eigenfaces":
        return replace(self, components=self.components[:count])

    @property
    def name(self) -> str:
        return f"eigenfaces-{len(self.components)}"

    def describe(self, face: Face) -> Floats:
        return self.components @ _pixels(face)

    def score(self, query: Floats, stored: Floats) -> Floats:
        return -np.asarray(np.linalg.norm(stored - query, axis=1))

    def explain(self, query: Face, stored: Face) -> Evidence:
        score = self.score(self.describe(query), self.describe(stored)[None]).item()
        return Evidence(self.name, score, f"The faces are {-score:.2f} apart in the space of eigenfaces.")


def _pixels(face: Face) -> Floats:
    """At half size, without overall brightness and contrast."""
    small = cv2.resize(align(face)[_BROWS_TO_CHIN], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    pixels = np.asarray(small, np.float32).ravel()
    return unit(pixels - pixels.mean())
