"""The 468-point mesh of one face, and points A to G refined to a fraction of a pixel."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.faces.alignment import CORNERS, flip, scale_of, transform
from facefolio.faces.detectors import Detection, as_matrix
from facefolio.faces.head import mean_head, mirror_order
from facefolio.models.catalogue import LANDMARKS
from facefolio.models.runtime import network
from facefolio.parameters import load_parameters
from facefolio.pictures import Picture

SIDE = 192
CONTEXT = 1.5  # The network was trained on squares this many times the mesh's own extent.
DETAIL = 0.7  # The share of a patch's resolution that the networks need.
_ROUNDS = 3
_BELOW_BOX = 0.055  # The mesh leaves out the hairline, so its middle is lower than a detector's.
_WORTH_TWO_READINGS = 72  # Pixels. In a smaller face the picture, not the network, is the limit.


@dataclass(frozen=True, eq=False)
class Landmarks:
    mesh: Floats  # (468, 3) in picture pixels
    presence: float


def moved(mesh: Floats, matrix: Floats) -> Floats:
    """A mesh under a similarity of the plane. Depth is scaled along."""
    result = np.empty(mesh.shape, np.float32)
    result[:, :2], result[:, 2] = transform(matrix, mesh[:, :2]), mesh[:, 2] * scale_of(matrix)
    return result


def find_landmarks(picture: Picture, detection: Detection) -> Landmarks:
    """The mean of a plain and a mirrored reading, which halves the noise and favours neither side."""
    frame = replace(detection, centre=detection.centre + 1j * detection.across * detection.size * _BELOW_BOX)
    for _ in range(_ROUNDS):
        first = read_landmarks(picture, frame)
        found = square_around(first.mesh)
        if _agree(found, frame):
            if frame.size < _WORTH_TWO_READINGS:
                break
            second = read_landmarks(picture, frame := found, mirrored=True)
            second = Landmarks(second.mesh[mirror_order()], second.presence)
            if _agree(found := square_around(second.mesh), frame):
                return Landmarks((first.mesh + second.mesh) / 2, (first.presence + second.presence) / 2)
        if not found.coincides(frame):
            break
        frame = found  # A mesh that leaves its frame is on its way to where the face lies.
    return first


def _agree(found: Detection, frame: Detection) -> bool:
    centred = abs(found.centre - frame.centre) < 0.1 * frame.size
    return centred and abs(found.size / frame.size - 1) < 0.15 and abs(found.across - frame.across) < 0.25


def read_landmarks(picture: Picture, frame: Detection, mirrored: bool = False) -> Landmarks:
    to_picture = as_matrix(*frame.frame(SIDE, CONTEXT))
    if mirrored:
        to_picture = to_picture @ flip(SIDE)
    patch = picture.patch(to_picture, SIDE, DETAIL)
    mesh, logit = network(LANDMARKS)(np.multiply(patch, 1 / 255, dtype=np.float32))
    return Landmarks(moved(mesh.reshape(-1, 3), to_picture), (1 + math.tanh(logit.item() / 2)) / 2)


def square_around(mesh: Floats) -> Detection:
    """The square that holds a mesh, with its eyes level."""
    points = mesh[:, 0] + 1j * mesh[:, 1]
    across = complex(points[263] - points[33])
    across /= abs(across)
    level = points / across
    low, high = complex(level.real.min(), level.imag.min()), complex(level.real.max(), level.imag.max())
    side = max((high - low).real, (high - low).imag)
    return Detection((low + high) / 2 * across, side, side, across, 1)


def mean_mesh_in(detection: Detection) -> Floats:
    """The mean head in a detector's box, for a face whose own landmarks cannot be read."""
    own = square_around(mean_head())
    factor = detection.across * detection.size / own.size
    return moved(mean_head(), as_matrix(factor, detection.centre - factor * own.centre))


PARAMETERS = Path(__file__).with_name("corners.npz")

# C, D and G are looked at in a mirror, so that each shares its regression with its twin.
FACING = np.array([(1, 1), (1, 1), (-1, 1), (-1, 1), (1, 1), (1, 1), (-1, 1)], np.float32)
_STEPS = 1.5 * (np.arange(12, dtype=np.float32) - 5.5)
_OFFSETS = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2) * FACING[:, None]
_NOISE = 3  # Grey levels. A patch with no more contrast than this counts little.
_CONSTANT = np.full((7, 1), 10, np.float32)  # Large, so that the fit's ridge leaves the constant term free.
_CHEEKS = 234, 454
_FADE = 0.5  # The sine of the yaw at which a patch keeps 1/e of its weight.


def corner_patches(crop: Pixels, mesh: Floats) -> Floats:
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
    weight = math.exp(-((back / math.hypot(across, down, back) / _FADE) ** 2))
    return weight * np.hstack([centred / (contrast[:, None] + _NOISE), _CONSTANT])


def shifts(patches: Floats, weights: Floats) -> Floats:
    """(..., 7, 2): the move that each patch asks for, by (7, 2, 145) weights."""
    return np.asarray(np.vecdot(weights, patches[..., None, :]) * FACING)


def find_corners(crop: Pixels, mesh: Floats) -> Floats:
    """(7, 2) in crop pixels."""
    return mesh[CORNERS, :2] + shifts(corner_patches(crop, mesh), load_parameters(PARAMETERS)["weights"])
