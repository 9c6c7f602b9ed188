"""Score normalisation: how a query scores against strangers, estimated from a cohort of stored faces."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from facefolio.arrays import Floats
from facefolio.parameters import load_parameters

_OUTLIER = 3.3  # Standard deviations. A face that scores higher may well be the person sought.
_ROUNDS = 3


@dataclass(frozen=True)
class Strangers:
    mean: float
    spread: float
    mean_weight: float  # How many observed scores the mean is worth ...
    spread_weight: float  # ... and the spread.

    def surprise(self, scores: Floats) -> Floats:
        """Standard deviations above the mean, less what the doubt about both could explain."""
        t = (scores - self.mean) / (self.spread * math.sqrt(1 + 1 / self.mean_weight))
        freedom = self.spread_weight
        # From Student's t to the normal deviate with the same tail (Wallace, 1959).
        deviate = np.sqrt(freedom * np.log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)
        return np.asarray(np.copysign(deviate, t))

    def after(self, scores: Floats) -> "Strangers":
        """The belief after seeing these scores of strangers."""
        if not (count := len(scores)):
            return self
        gaps = scores - self.mean
        total, weight = float(gaps.sum()), self.mean_weight + count
        squares = self.spread_weight * self.spread**2 + float(gaps @ gaps) - total**2 / weight
        freedom = self.spread_weight + count
        return Strangers(self.mean + total / weight, math.sqrt(squares / freedom), weight, freedom)

    def among(self, scores: Floats) -> "Strangers":
        """The same for faces of which any number may be the person sought."""
        belief = self
        for _ in range(_ROUNDS):
            belief = self.after(scores[belief.surprise(scores) < _OUTLIER])
        return belief


def bulk_of(scores: Floats) -> tuple[float, float]:
    """Mean and spread without the outliers, such as one person filed under two names."""
    middle = np.median(scores)
    gaps = np.abs(scores - middle)
    usual = scores[gaps <= _OUTLIER * 1.4826 * np.median(gaps)]
    return float(usual.mean()), max(float(usual.std()), 1e-6)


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
