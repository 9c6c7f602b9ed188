"""Telling a copy of a picture from another picture of the same person."""

import numpy as np

from facefolio.faces.face import Face
from facefolio.scoring.probe import Probe


def may_be_copy(probe: Probe, score: float) -> bool:
    return score > 0.6


def same_picture(a: Face, b: Face) -> bool:
    return any(np.corrcoef(a.grey.ravel(), c.grey.ravel())[0, 1] > 0.98 for c in (b, b.mirrored()))
