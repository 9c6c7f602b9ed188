"""Points A to G, to a fraction of a pixel: the mesh's own, each moved by what the picture shows round it."""

import math
from pathlib import Path

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.faces.alignment import CORNERS
from facefolio.parameters import load_parameters

PARAMETERS = Path(__file__).with_name("corners.npz")

# C, D and G are looked at in a mirror, so that each shares its regression with its twin.
FACING = np.array([(1, 1), (1, 1), (-1, 1), (-1, 1), (1, 1), (1, 1), (-1, 1)], np.float32)
_STEPS = 1.5 * (np.arange(12, dtype=np.float32) - 5.5)
_OFFSETS = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2) * FACING[:, None]
_NOISE = 3  # Grey levels. A patch with no more contrast than this has little say.
_CONSTANT = np.full((7, 1), 10, np.float32)  # Large, so that the fit's ridge leaves the constant term free.
_CHEEKS = 234, 454
_FADE = 0.5  # The sine of the yaw at which a patch keeps 1/e of its say.


def surroundings(crop: Pixels, mesh: Floats) -> Floats:
    """(7, 145): round each point, a 12 x 12 patch of green less brightness and contrast, and a constant.

    The regression knows corners from the front only, so all of it fades as the head turns.
    """
    places = mesh[CORNERS, None, :2].astype(np.float32) + _OFFSETS
    patches = cv2.remap(crop, places[..., 0], places[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[
        ..., 1
    ]
    centred = patches - patches.sum(axis=1, keepdims=True, dtype=np.float32) / patches.shape[1]
    contrast = np.sqrt(np.vecdot(centred, centred) / patches.shape[1])
    across, down, back = (mesh[_CHEEKS[1]] - mesh[_CHEEKS[0]]).tolist()
    say = math.exp(-((back / math.hypot(across, down, back) / _FADE) ** 2))
    return say * np.hstack([centred / (contrast[:, None] + _NOISE), _CONSTANT])


def shifts(patches: Floats, weights: Floats) -> Floats:
    """(..., 7, 2): the move that each patch asks for, by (7, 2, 145) weights."""
    return np.asarray(np.vecdot(weights, patches[..., None, :]) * FACING)


def find_corners(crop: Pixels, mesh: Floats) -> Floats:
    """(7, 2) in crop pixels."""
    return mesh[CORNERS, :2] + shifts(surroundings(crop, mesh), load_parameters(PARAMETERS)["weights"])
