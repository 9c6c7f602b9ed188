"""Which regions carry a score: cover each in turn, and see how far it falls (Zeiler and Fergus, 2014)."""

from dataclasses import replace

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.alignment import CROP
from facefolio.faces.face import Face
from facefolio.matchers import Matcher

GRID = 8
_REACH = 0.8 * CROP / GRID  # The covers overlap, and have soft rims: a hard one is an edge of its own.


def score_falls(matcher: Matcher, face: Face, other: Face) -> Floats:
    """(GRID, GRID) over the crop of `face`: the score that is lost when that region is covered."""
    target = matcher.describe(other)
    centres = (np.arange(GRID) + 0.5) * CROP / GRID
    bands = np.exp(-(((np.arange(CROP) - centres[:, None]) / _REACH) ** 4)).astype(np.float32)
    pixels = face.crop.astype(np.float32)
    to_plain = pixels.mean(axis=(0, 1)) - pixels
    covered = (pixels + np.outer(down, across)[..., None] * to_plain for down in bands for across in bands)
    descriptors = [matcher.describe(replace(face, crop=crop.astype(np.uint8))) for crop in covered]
    whole, *scores = matcher.score(target, np.array([matcher.describe(face), *descriptors]))
    return np.reshape(whole - np.array(scores), (GRID, GRID))
