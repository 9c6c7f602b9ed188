"""The 2004 system as a method: its stages in order, and 45 segments compared by the Hausdorff distance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from facefolio.arrays import Bools, Floats, Ints, Pixels
from facefolio.faces.face import Face
from facefolio.matchers.curves_2004 import bezier, contours, edges, projections
from facefolio.matchers.curves_2004.bezier import CURVE_NAMES
from facefolio.matchers.curves_2004.distance import lengths, segment_distances
from facefolio.matchers.protocol import Evidence


class Trace:
    """Each stage is computed when it is first read. To change one, override it in a subclass.

    Only `aligned` sees the face, and of its landmarks only the eyes' corners.
    """

    def __init__(self, face: Face) -> None:
        self.face = face

    @cached_property
    def aligned(self) -> Pixels:
        return edges.align(self.face)

    @cached_property
    def mask(self) -> Bools:
        return edges.mask()

    @cached_property
    def gradient(self) -> Floats:
        return edges.sobel(self.aligned, self.mask)

    @cached_property
    def equalised(self) -> Floats:
        return edges.equalise(self.gradient, self.mask)

    @cached_property
    def binary(self) -> Bools:
        return edges.binarise(self.equalised)

    @cached_property
    def thinned(self) -> Bools:
        from facefolio.matchers.curves_2004.thinning import thin  # Numba is slow to import.

        return thin(self.binary)

    @cached_property
    def layout(self) -> projections.Layout:
        return projections.locate(self.thinned)

    @cached_property
    def templates(self) -> Floats:
        return contours.starting_arcs(self.layout)

    @cached_property
    def contours(self) -> Floats:
        return contours.fit_arcs(self.thinned, self.templates)

    @cached_property
    def confidence(self) -> Floats:
        return contours.confidence(self.thinned, self.contours)

    @cached_property
    def controls(self) -> Floats:
        return bezier.control_points(self.contours)

    @cached_property
    def segments(self) -> Floats:
        return bezier.segments(self.controls)


_SEGMENTS = 3 * len(CURVE_NAMES)


@dataclass(frozen=True)
class Curves2004:
    """The score is the distance, negated. `continuous` picks the form that has no jump at parallel.

    A variant of the method is a subclass of `Trace`, passed as `trace`.
    """

    continuous: bool = False
    trace: type[Trace] = Trace
    name: str = "curves-2004"

    @property
    def version(self) -> str:
        """Both forms of the distance read the same descriptors."""
        return "4" if self.trace is Trace else f"4+{self.trace.__qualname__}"

    def describe(self, face: Face) -> Floats:
        return self.trace(face).segments.astype(np.float32).ravel()

    def score(self, query: Floats, stored: Floats) -> Floats:
        from facefolio.matchers.curves_2004.fast_distance import distances  # Numba is slow to import.

        return -distances(stored.reshape(-1, _SEGMENTS, 4), query.reshape(-1, 4), self.continuous)

    def best(self, query: Floats, stored: Floats, k: int) -> tuple[Ints, Floats]:
        """The rows and scores of the k best, exactly as sorting `score` would give them, but sooner."""
        from facefolio.matchers.curves_2004.fast_distance import nearest

        rows, found = nearest(stored.reshape(-1, _SEGMENTS, 4), query.reshape(-1, 4), k, self.continuous)
        return rows, -found

    def explain(self, query: Face, stored: Face) -> Evidence:
        test, model = self.trace(query), self.trace(stored)
        score = self.score(test.segments.astype(np.float32), model.segments.astype(np.float32)).item()
        gaps = segment_distances(model.segments, test.segments, self.continuous).min(axis=0)
        by_curve = np.average(gaps.reshape(-1, 3), axis=1, weights=lengths(test.segments).reshape(-1, 3))
        worst = CURVE_NAMES[by_curve.argmax()]
        return Evidence(
            self.name,
            score,
            f"The segments lie {abs(score):.1f} pixels apart, furthest at the {worst}; "
            f"confidence that the curves follow edges is {test.confidence.mean():.2f} "
            f"and {model.confidence.mean():.2f} out of 1.",
            dict(zip(CURVE_NAMES, by_curve.round(2).tolist(), strict=True)),
            "pixels to the other face's nearest segments, with the eyes 80 apart",
        )
