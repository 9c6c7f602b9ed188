"""Points A to G, to a fraction of a pixel: the mesh's own, each moved by what the picture shows round it."""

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


def surroundings(crop: Pixels, points: Floats) -> Floats:
    """(7, 144): a 12 x 12 patch of the green channel round each point, less brightness and contrast."""
    places = points.astype(np.float32)[:, None] + _OFFSETS
    patches = cv2.remap(crop, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[..., 1]
    centred = patches - patches.sum(axis=1, keepdims=True, dtype=np.float32) / patches.shape[1]
    contrast = np.sqrt(np.vecdot(centred, centred) / patches.shape[1])
    return np.asarray(centred / (contrast[:, None] + _NOISE))


def shifts(patches: Floats, weights: Floats, bias: Floats) -> Floats:
    """(..., 7, 2): the move that each patch asks for, by (7, 2, 144) weights and a (7, 2) bias."""
    return np.asarray((np.vecdot(weights, patches[..., None, :]) + bias) * FACING)


def find_corners(crop: Pixels, mesh: Floats) -> Floats:
    """(7, 2) in crop pixels."""
    fitted, start = load_parameters(PARAMETERS), mesh[CORNERS, :2]
    return start + shifts(surroundings(crop, start), fitted["weights"], fitted["bias"])
