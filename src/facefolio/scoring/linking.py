"""Linking stored faces to each other: the vectors that are compared, and the score that joins two.

Babies resemble babies, and old prints each other, more than either resembles the same person twenty years on.
So the few directions in which growing up and the kind of picture move SFace's descriptors are taken out
(nuisance attribute projection; Solomonoff, Campbell and Boardman, 2005). Nobody's age is estimated.
"""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import numpy as np

from facefolio.arrays import Bools, Floats, spans, unit
from facefolio.faces.face import SEEN
from facefolio.matchers import Matcher, installed_methods, matcher_named
from facefolio.models import own_embedding
from facefolio.parameters import load_parameters
from facefolio.scoring.chance import POOR, strong_deviation, strong_scores, usual_highest
from facefolio.scoring.fusion import Fusion
from facefolio.scoring.normalisation import ENOUGH_PEOPLE, UNNAMED, Cohort

PARAMETERS = Path(__file__).with_name("linking.npz")
FEWEST = 1_000  # A smaller gallery is treated as this large: one wrong pair would weigh too much in it.
# These were set on the fit sets, for projected descriptors.
SPREAD, POOR_SPREAD = 0.1, 0.11  # Of strangers' scores, which average 0.
SAME_PERSON = 0.33  # Faces of the sample that score higher together count as one person.
CROWD = range(4, 14)  # The ranks of nearest people that show look-alikes. The first may be the face's own.
CROWD_GAIN, USUAL_CROWD = 1.5, 0.01


def linking_matcher(count: int) -> Matcher:
    """For a gallery of so many faces. It takes some to learn how strangers score with one's own network."""
    trusted = "embedding" in installed_methods() and (count >= ENOUGH_PEOPLE or not own_embedding())
    return matcher_named("embedding" if trusted else "edges")


def is_poor(marks: Collection[str]) -> bool:
    return not POOR.isdisjoint(marks)


def can_link(marks: Collection[str], presence: float) -> bool:
    """Drawings and photocopies score by their style, and blank cards all alike."""
    return presence >= SEEN and "drawing" not in marks and "toneless" not in marks


class Linker:
    def __init__(self, fusion: Fusion, sample: Floats, size: int, nuisance: Floats | None = None) -> None:
        """`fusion` is one cosine method. `sample` has descriptors from all over a gallery of `size` faces."""
        self._fusion, self._size = fusion, max(size, FEWEST)
        if nuisance is None and fusion.familiar:
            nuisance = load_parameters(PARAMETERS).arrays.get(fusion.methods[0])
        self._nuisance = nuisance  # Orthonormal rows.
        people = self.vectors(sample)
        self._cohort = Cohort({fusion.methods[0]: people}, np.full(len(people), UNNAMED))
        self._people = people[~np.tril(people @ people.T > SAME_PERSON, -1).any(axis=1)]

    def vectors(self, descriptors: Floats) -> Floats:
        if self._nuisance is None:
            return descriptors
        return unit(descriptors - descriptors @ self._nuisance.T @ self._nuisance)

    def margins(self, descriptors: Floats) -> Floats:
        """The link that each face needs to join a single other, where its type's strangers vary more."""
        if self._nuisance is None or not (types := self._fusion.calibration.types):
            return np.ones(len(descriptors))  # Its threshold allows for that.
        none = np.zeros(len(descriptors), bool)
        _, spreads = types.strangers_like({self._fusion.methods[0]: descriptors}, none)
        return (spreads / SPREAD).clip(1)

    def thresholds(self, vectors: Floats, poor: Bools) -> Floats:
        """For each vector, the score that one stranger in a hundred reaches with some face of the gallery."""
        if self._nuisance is None:
            return strong_scores(self._fusion, vectors, poor, self._cohort, self._size)
        ranks, usual, deviation = self._usual
        levels = np.where(poor, POOR_SPREAD, SPREAD) * deviation
        for span in spans(len(vectors), 4096):
            crowd = np.sort(vectors[span] @ self._people.T)[:, [-rank for rank in ranks]]
            excess = (np.arctanh(crowd.clip(-0.99, 0.99)).sum(axis=1) - usual) / len(CROWD)
            levels[span] += CROWD_GAIN * np.maximum(excess - USUAL_CROWD, 0)
        return np.asarray(np.tanh(levels), np.float32)

    @cached_property
    def _usual(self) -> tuple[range, float, float]:
        """The ranks that show a crowd, the sum of strangers' scores there, and the strong deviation."""
        tail, count = self._fusion.calibration.tail, len(self._people)
        ranks = CROWD[: max(count - CROWD.start + 1, 0)]
        return ranks, SPREAD * usual_highest(ranks, count, tail).sum(), strong_deviation(self._size, tail)
