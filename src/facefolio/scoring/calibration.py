"""How strangers score with each method: the shipped figures, and how a gallery's own scores update them."""

import math
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from facefolio.arrays import Floats
from facefolio.matchers import METHODS
from facefolio.parameters import load_parameters
from facefolio.scoring.face_types import FaceTypes

_OUTLIER = 3.3  # Standard deviations. A face that scores higher may well be the person sought.
_ROUNDS = 3


@dataclass(frozen=True)
class Strangers:
    """A normal distribution of strangers' scores, whose mean and spread are themselves uncertain."""

    mean: float
    spread: float
    mean_weight: float  # How many observed scores the mean is worth ...
    spread_weight: float  # ... and the spread.

    def deviations(self, scores: Floats) -> Floats:
        """Standard deviations above the mean, less what the doubt about both could explain."""
        t, freedom = (scores - self.mean) / self._scale, self.spread_weight
        # From Student's t to the normal deviate with the same tail (Wallace, 1959).
        return np.asarray(np.copysign(np.sqrt(freedom * np.log1p(t * t / freedom)) * self._wallace, t))

    def scores_at(self, deviations: Floats) -> Floats:
        """The inverse of `deviations`, above the mean."""
        t = np.sqrt(self.spread_weight * np.expm1((deviations / self._wallace) ** 2 / self.spread_weight))
        return np.asarray(self.mean + t * self._scale)

    @property
    def _scale(self) -> float:
        return self.spread * math.sqrt(1 + 1 / self.mean_weight)

    @property
    def _wallace(self) -> float:
        return (8 * self.spread_weight + 1) / (8 * self.spread_weight + 3)

    def at_least(self, mean: float, spread: float) -> "Strangers":
        return replace(self, mean=max(self.mean, mean), spread=max(self.spread, spread))

    def after(self, scores: Floats) -> "Strangers":
        """The estimate, updated with these scores of strangers."""
        if not (count := len(scores)):
            return self
        gaps = scores - self.mean
        total, weight = float(gaps.sum()), self.mean_weight + count
        squares = self.spread_weight * self.spread**2 + float(gaps @ gaps) - total**2 / weight
        freedom = self.spread_weight + count
        return Strangers(self.mean + total / weight, math.sqrt(squares / freedom), weight, freedom)

    def among(self, scores: Floats) -> "Strangers":
        """`after`, for scores of which any number may belong to the person sought. Those are left out."""
        estimate = self
        for _ in range(_ROUNDS):
            estimate = self.after(scores[estimate.deviations(scores) < _OUTLIER])
        return estimate


def bulk_of(scores: Floats) -> tuple[float, float]:
    """Mean and spread without the outliers, such as one person filed under two names."""
    middle = np.median(scores)
    gaps = np.abs(scores - middle)
    usual = scores[gaps <= _OUTLIER * 1.4826 * np.median(gaps)]
    return float(usual.mean()), max(float(usual.std()), 1e-6)


PARAMETERS = Path(__file__).with_name("calibration.npz")
FUSED = "embedding", "edges", "geometry", "curves"
DEVIATES = np.arange(-4, 12.1, 0.25)  # Standard normal deviates, at which a calibration's tail is tabulated.


@dataclass(frozen=True, eq=False)
class Calibration:
    strangers: Strangers  # In a collection of which nothing is known.
    tail: Floats  # For each of DEVIATES, the deviation that real strangers exceed as rarely.
    measured_to: int  # The most faces searched for which a chance of 1 in 100 was observed.
    types: FaceTypes | None  # None for the methods whose score is a distance.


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
    types = None
    if f"{key}.spreads" in fitted.arrays:
        types = FaceTypes(
            averages={name: fitted[f"averages.{name}"] for name in FUSED},
            member_scores=fitted[f"{key}.member_scores"],
            spreads=fitted[f"{key}.spreads"],
            poor_spread=float(fitted[f"{key}.poor_spread"]),
            usual_gain=float(fitted[f"{key}.usual_gain"]),
        )
    strangers = Strangers(*fitted[f"{key}.strangers"].tolist())
    return Calibration(strangers, fitted[f"{key}.tail"], int(fitted[f"{key}.measured_to"]), types)


def borrowed_calibration(method: str) -> Calibration:
    """For a variant or a user's own method: the heavy tail of `edges`, and a mean that soon gives way."""
    cautious = calibration_of(key_of("edges", sketch=False))
    nearest = calibration_of(key_of(method, sketch=False)) if method in METHODS else cautious
    strangers = replace(nearest.strangers, mean_weight=1.0, spread_weight=15.0)
    return Calibration(strangers, np.maximum(nearest.tail, cautious.tail), nearest.measured_to, None)
