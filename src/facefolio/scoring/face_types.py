"""How strangers score when they look broadly like the query: small children, one origin, faded prints.

A few average faces ship, each the mean descriptor of many people of one type. A score is linear in the
stored descriptor, so a face's score against an average is its mean score against those people. The types
serve this estimate only. They have no names here, and are neither stored nor shown.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from facefolio.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class FaceTypes:
    averages: Mapping[str, Floats]  # Method to (types, d).
    member_scores: Floats  # (types,): the mean score of a type's own faces against its average.
    spreads: Floats  # (types,): the standard deviation of scores between strangers of that type.
    poor_spread: float  # The widest among faces with a quality mark, whose descriptors tell their type badly.
    usual_gain: float  # What taking the highest of all averages adds to the mean score of any news photo.

    def strangers_like(self, vectors: Mapping[str, Floats], poor: Bools) -> tuple[Floats, Floats]:
        """For (n, d) query vectors: the mean and spread of each one's scores against its look-alikes."""
        scores = sum(rows @ self.averages[name].T for name, rows in vectors.items())
        nearest = np.argmax(scores - self.member_scores / 2, axis=1)  # By Euclidean distance.
        means = np.arctanh(np.max(scores, axis=1).clip(-0.99, 0.99)) - self.usual_gain
        return means, np.maximum(self.spreads[nearest], self.poor_spread * poor)
