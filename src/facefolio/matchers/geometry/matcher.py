"""The method `geometry`: the cosine of two faces' codes of landmark coordinates."""

from dataclasses import dataclass

import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers.geometry.measurements import MEASUREMENTS, measure, norms
from facefolio.matchers.geometry.shape import ShapeModel, code_of, parameters, shipped_model
from facefolio.matchers.protocol import CosineMatcher, Evidence


@dataclass(frozen=True)
class Geometry(CosineMatcher):
    """Computed from landmark coordinates. A network places those, so appearance influences them too."""

    model: ShapeModel | None = None  # Another fit than the shipped one, for cross-validation.
    name = "geometry"

    @property
    def version(self) -> str:
        return "refitted" if self.model else f"1-{parameters().digest}"

    def describe(self, face: Face) -> Floats:
        return unit(code_of(face, self.model or shipped_model()))

    def explain(self, query: Face, stored: Face) -> Evidence:
        gaps = np.abs(measure(query) - measure(stored)) / (np.sqrt(2) * norms().noise)
        summary = (
            f"The measurements differ most in {MEASUREMENTS[gaps.argmax()]}. "
            "Small differences say little, since strangers show them too."
        )
        score = float(self.describe(query) @ self.describe(stored))
        parts = dict(zip(MEASUREMENTS, gaps.tolist(), strict=True))
        return Evidence(
            self.name, score, summary, parts, "times one person's usual difference between photos"
        )
