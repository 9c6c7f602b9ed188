"""How alike faces must be to be joined: as alike as a strong candidate is."""

from dataclasses import replace

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.face import Face, Quality
from facefolio.scoring import COHORT_SIZE, STRONG, UNNAMED, Cohort, Probe, chances
from facefolio.search.reading import evenly

FEWEST = 1_000  # A smaller gallery is treated as this large: one wrong pair would weigh too much in it.
_SCORES = np.linspace(0.005, 1, 200)


def joining_scores(method: str, vectors: Floats, any_face: Face, qualities: list[Quality]) -> Floats:
    """For faces of each quality, the score to reach. Infinite where the calibration trusts no score."""
    sample = vectors[evenly(np.arange(len(vectors)), COHORT_SIZE)]
    cohort = Cohort({method: sample}, np.full(len(sample), UNNAMED))

    def needed(vector: Floats, quality: Quality) -> float:
        probe = Probe(replace(any_face, quality=quality), method)
        probe.vectors = {method: vector}
        odds = np.array(
            [chance.value for chance in chances(probe, _SCORES, max(len(vectors), FEWEST), cohort)]
        )
        return float(_SCORES[odds <= STRONG].min(initial=np.inf))

    typical = sample[evenly(np.arange(len(sample)), 15)]
    return np.array([np.median([needed(vector, quality) for vector in typical]) for quality in qualities])
