"""The few thousand edge features of a face, before the fitted projection shortens them."""

from functools import cache

import numpy as np

from facefolio.arrays import Bools, Floats
from facefolio.faces.face import Face
from facefolio.matchers.edges.orientations import CHANNELS, lines, pooled, slopes
from facefolio.matchers.edges.views import View

FEATURES = View(top=62, step=1.5, size=(96, 108), follows_landmarks=True)  # Fine: from brows to chin.
OUTLINE = View(top=8, step=4, size=(56, 64), follows_landmarks=False)  # Coarse: with hair, ears and jaw.
CELLS = {FEATURES: 6, OUTLINE: 4}

# One place for each part, in the left half of the mean head. A cell belongs to the nearest.
_PARTS = {
    "hair and forehead": (95, 35),
    "eyebrows": (90, 83),
    "eyes": (90, 112),
    "nose": (120, 146),
    "cheeks": (76, 152),
    "mouth": (112, 184),
    "chin and jaw": (92, 226),
    "ears and outline": (28, 140),
}


def features(face: Face) -> Floats:
    return folded(half_features(face), face.placement.angles[0])


def half_features(face: Face) -> Floats:
    """(2, d): the picture's left half, and its right half mirrored."""
    halves: tuple[list[Floats], list[Floats]] = [], []
    for view, cell in CELLS.items():
        grey = view.of(face)
        for found, side in zip(halves, (grey, grey[:, ::-1]), strict=True):
            half = np.ascontiguousarray(side[:, : view.size[0] // 2])
            found += pooled(slopes(half), cell), pooled(lines(half), cell)
    return np.array([np.concatenate(half) for half in halves])


def folded(halves: Floats, yaw: float) -> Floats:
    """Both halves as one, so that a mirror changes nothing. The half that faces the camera counts more."""
    left = float(np.clip(0.5 - yaw / 120, 0, 1))
    return np.asarray(left * halves[0] + (1 - left) * halves[1])


@cache
def part_masks() -> dict[str, Bools]:
    """Which features lie on which part of the face."""
    nearest = []
    for view, cell in CELLS.items():
        centres = view.centres(cell)
        left_half = centres[:, : centres.shape[1] // 2].reshape(-1, 1, 2)
        distances = np.linalg.norm(left_half - list(_PARTS.values()), axis=2)
        nearest.append(np.tile(distances.argmin(axis=1), 2 * CHANNELS))
    return {name: np.concatenate(nearest) == number for number, name in enumerate(_PARTS)}
