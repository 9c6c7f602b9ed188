"""Compare frontal control points, with weights under which expressions count least."""

from pathlib import Path

import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers.curves.tracing import frontal_curves
from facefolio.matchers.curves_2004.bezier import CURVE_NAMES, bezier
from facefolio.matchers.curves_2004.templates import ALONG
from facefolio.matchers.protocol import CosineMatcher, Evidence
from facefolio.parameters import Parameters, load_parameters

PARAMETERS = Path(__file__).with_name("weights.npz")


def gaps(difference: Floats) -> Floats:
    """How far apart two versions of each curve run, from the (..., 4, 2) difference of their controls."""
    return np.asarray(np.linalg.norm(bezier(difference, ALONG), axis=-1).mean(axis=-1))


class Curves(CosineMatcher):
    """`parameters` are the shipped ones by default. `fitting/curves.py` makes them."""

    name = "curves"

    def __init__(self, parameters: Parameters | None = None) -> None:
        self.parameters = parameters or load_parameters(PARAMETERS)

    @property
    def version(self) -> str:
        return f"1-{self.parameters.digest}"

    def describe(self, face: Face) -> Floats:
        return self.weigh(frontal_curves(face))

    def weigh(self, controls: Floats) -> Floats:
        centred = (controls - self.parameters["mean"]).ravel()
        return unit(centred.astype(np.float32) @ self.parameters["weights"])

    def explain(self, query: Face, stored: Face) -> Evidence:
        a, b = frontal_curves(query), frontal_curves(stored)
        apart = gaps(a - b) / self.parameters["usual_gaps"]
        return Evidence(
            self.name,
            float(self.weigh(a) @ self.weigh(b)),
            f"The curves are most alike at the {CURVE_NAMES[apart.argmin()]}, "
            f"and least alike at the {CURVE_NAMES[apart.argmax()]}.",
            dict(zip(CURVE_NAMES, apart.round(2).tolist(), strict=True)),
            "times the usual gap between two photos of one person",
        )
