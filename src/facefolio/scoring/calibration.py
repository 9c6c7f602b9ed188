"""What was fitted about scores: the weights of `best`, and how strangers score with each method."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from facefolio.arrays import Floats
from facefolio.matchers import METHODS, CosineMatcher, Matcher
from facefolio.parameters import load_parameters
from facefolio.scoring.strangers import Strangers

PARAMETERS = Path(__file__).with_name("calibration.npz")
FUSED = "embedding", "edges", "geometry", "curves"
DEVIATES = np.arange(-4, 12.1, 0.25)  # Of a normal tail; a calibration holds the surprise that equals each.


@dataclass(frozen=True, eq=False)
class Calibration:
    strangers: Strangers  # In a collection of which nothing is known.
    surprises: Floats
    poor_faces: float  # How much further the tail reaches if a face is small, blurred or hidden.
    measured_to: int  # The most faces searched for which a chance of 1 in 100 was observed.


def key_of(method: str, sketch: bool) -> str:
    """`method` is a single method, or the fusion of a pack: "best-hub" or "best-base"."""
    return f"{'sketch' if sketch else 'photo'}.{method}"


def fusion_weights(key: str) -> dict[str, float]:
    weights = load_parameters(PARAMETERS)[f"{key}.weights"].tolist()
    return {name: weight for name, weight in zip(FUSED, weights, strict=True) if weight}


def mean_embedding() -> Floats:
    """What SFace's descriptors of all faces have in common."""
    return load_parameters(PARAMETERS)["mean_embedding"]


@cache
def calibration_of(key: str) -> Calibration:
    fitted = load_parameters(PARAMETERS)
    return Calibration(
        Strangers(*fitted[f"{key}.strangers"].tolist()),
        fitted[f"{key}.surprises"],
        float(fitted[f"{key}.poor_faces"]),
        int(fitted[f"{key}.measured_to"]),
    )


def unbounded(matcher: Matcher, scores: Floats) -> Floats:
    """Scores on a scale without a ceiling, where their spread does not depend on their level."""
    scores = np.asarray(scores, np.float64)
    if isinstance(matcher, CosineMatcher):
        return np.asarray(np.arctanh(np.clip(scores, -0.9999, 0.9999)))
    if matcher.name in METHODS:  # The published methods score a distance, negated.
        return np.asarray(-np.log(np.maximum(-scores, 1e-9)))
    return scores
