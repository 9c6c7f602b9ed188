"""The 2004 idea at its best: 15 Bezier curves on real edges, with the pose undone."""

import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers.curves.contours import contours, fit_curves, mean_curves
from facefolio.matchers.curves_2004.bezier import CURVE_NAMES, control_points
from facefolio.matchers.protocol import CosineMatcher, Evidence

__all__ = ["CURVE_NAMES", "Curves", "fit_curves"]


def frontal_curves(face: Face) -> Floats:
    return control_points(face.placement.undo(contours(face))[..., :2])


class Curves(CosineMatcher):
    name = "curves"
    version = "0"

    def describe(self, face: Face) -> Floats:
        return unit((frontal_curves(face) - mean_curves()).ravel())

    def explain(self, query: Face, stored: Face) -> Evidence:
        gaps = np.linalg.norm(frontal_curves(query) - frontal_curves(stored), axis=2).mean(axis=1)
        score = float(self.describe(query) @ self.describe(stored))
        summary = f"The curves differ most at the {CURVE_NAMES[gaps.argmax()]}."
        return Evidence(
            self.name, score, summary, dict(zip(CURVE_NAMES, gaps.tolist(), strict=True)), "pixels"
        )
