"""Eigenfaces: the distance between faces along the principal components of other people's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers import Evidence
from facefolio.matchers.curves_2004.edges import align

_BROWS_TO_CHIN = np.s_[22:214, 32:192]


@dataclass(frozen=True, eq=False)
class Eigenfaces:
    components: Floats  # One in each row, the strongest first.
    version = "1"

    @classmethod
    def trained_on(cls, faces: Sequence[Face]) -> "Eigenfaces":
        pictures = np.array([_pixels(face) for face in faces])
        return cls(np.linalg.svd(pictures - pictures.mean(axis=0), full_matrices=False)[2])

    def first(self, count: int) -> "Eigenfaces":
        return replace(self, components=self.components[:count])

    @property
    def name(self) -> str:
        return f"eigenfaces-{len(self.components)}"

    def describe(self, face: Face) -> Floats:
        return self.components @ _pixels(face)

    def score(self, query: Floats, stored: Floats) -> Floats:
        return -np.asarray(np.linalg.norm(stored - query, axis=1))

    def explain(self, query: Face, stored: Face) -> Evidence:
        score = self.score(self.describe(query), self.describe(stored)[None]).item()
        return Evidence(self.name, score, f"The faces are {-score:.2f} apart in the space of eigenfaces.")


def _pixels(face: Face) -> Floats:
    """At half size, without overall brightness and contrast."""
    small = cv2.resize(align(face)[_BROWS_TO_CHIN], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    pixels = np.asarray(small, np.float32).ravel()
    return unit(pixels - pixels.mean())
