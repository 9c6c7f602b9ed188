"""How one query scores against strangers: a belief, and what the faces searched teach about it.

The scores are taken as normal, with an unknown mean and spread (the conjugate model in Gelman et al.,
Bayesian Data Analysis, 3.3). The calibration then corrects the shape of the tail.
"""

import math
from dataclasses import dataclass

import numpy as np

from facefolio.arrays import Floats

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
