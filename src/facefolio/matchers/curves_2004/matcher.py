"""The 2004 system as a method: 45 segments, compared by the line-segment Hausdorff distance."""

from dataclasses import dataclass

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.faces.face import Face
from facefolio.matchers.curves_2004.bezier import CURVE_NAMES
from facefolio.matchers.curves_2004.distance import lengths, segment_distances
from facefolio.matchers.curves_2004.trace import Trace
from facefolio.matchers.protocol import Evidence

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
        return "3" if self.trace is Trace else f"3+{self.trace.__qualname__}"

    def describe(self, face: Face) -> Floats:
        return self.trace(face).segments.astype(np.float32).ravel()

    def score(self, query: Floats, stored: Floats) -> Floats:
        from facefolio.matchers.curves_2004.search import distances  # Numba is slow to import.

        return -distances(stored.reshape(-1, _SEGMENTS, 4), query.reshape(-1, 4), self.continuous)

    def best(self, query: Floats, stored: Floats, k: int) -> tuple[Ints, Floats]:
        """The rows and scores of the k best, exactly as sorting `score` would give them, but sooner."""
        from facefolio.matchers.curves_2004.search import nearest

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
