"""Made-up photos of a real face: blinking, frowning or gaping, in grey, smaller and lit otherwise.

No set that may be used for fitting shows people both ways at one sitting.
"""

import cv2
import numpy as np
from scipy.interpolate import LinearNDInterpolator

from facefolio.arrays import Floats, Pixels
from facefolio.faces.alignment import CROP
from facefolio.faces.face import Face
from facefolio.faces.finder import find
from facefolio.matchers.curves import CONTOURS
from facefolio.pictures import read_picture

_LINES = [contour.mesh for contour in CONTOURS]
_MOUTH_CORNERS, _INNER_BROWS, _LIP_LINE, _CHIN = (61, 291), (107, 336), 13, 152
_INNER_LOWER_LIP = [95, 88, 178, 87, 14, 317, 402, 318, 324]


def grimacing(face: Face, rng: np.random.Generator) -> Pixels:
    return _warp(face.grey, face.mesh[:, :2], _grimace(face.mesh[:, :2], rng))


def rephotographed(grey: Pixels, rng: np.random.Generator) -> list[Face]:
    """The face as it is found anew in a poorer copy of its crop, unless it is missed there."""
    return find(read_picture(np.dstack([_degrade(grey, rng)] * 3)))[:1]


def _grimace(mesh: Floats, rng: np.random.Generator) -> Floats:
    """The mesh after a few muscle actions, each present by chance and by a chance amount."""

    def action(chance: float, least: float, most: float) -> float:
        return rng.uniform(least, most) * (rng.random() < chance)

    def near(indices: tuple[int, ...], across: float, down: float) -> Floats:
        gaps = (mesh[:, None] - mesh[list(indices)]) / (across, down)
        return np.exp(-(gaps**2).sum(axis=2).min(axis=1) / 2)

    moved = mesh.copy()
    x, y = moved.T
    side = np.tanh((mesh[:, 0] - mesh[_LIP_LINE, 0]) / 15)
    brows = near(_LINES[0] + _LINES[1], 12, 11)
    y -= brows * action(0.35, 2, 8)
    frown = near(_INNER_BROWS, 16, 11) * action(0.3, -3, 4)
    x -= side * np.abs(frown) / 2
    y += frown
    corners = near(_MOUTH_CORNERS, 12, 12)
    y += corners * action(0.4, -3, 5)
    x += corners * side * action(0.4, -4, 2)

    lip_line = np.interp(mesh[:, 0], *mesh[list(_LINES[11])].T)
    on_jaw = mesh[:, 1] > lip_line + 1
    on_jaw[_INNER_LOWER_LIP] = True
    y += on_jaw * near((_CHIN,), 40, 200) * action(0.35, 2, 20)

    both = action(0.3, 0.4, 0.95)
    for eye in (0, 1):
        upper, lower = list(_LINES[2 + 2 * eye]), list(_LINES[3 + 2 * eye])
        wink = action(0.15, 0.6, 0.95)
        y += wink * 4 * (near(_LINES[eye], 12, 11) - near(_LINES[6 + eye], 20, 25) / 2)
        y[upper] += (max(both, wink) or action(0.3, -0.3, 0)) * (y[lower] - y[upper])
    return moved


def _warp(grey: Pixels, before: Floats, after: Floats) -> Pixels:
    rim = np.array([(x, y) for x in (-40, CROP / 2, CROP + 40) for y in (-40, CROP + 40)])
    source_of = LinearNDInterpolator(np.vstack([after, rim]), np.vstack([before, rim]))
    sources = source_of(*np.meshgrid(np.arange(CROP), np.arange(CROP))).astype(np.float32)
    return cv2.remap(grey, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _degrade(grey: Pixels, rng: np.random.Generator) -> Pixels:
    side = round(CROP * rng.uniform(0.5, 0.9))
    small = cv2.resize(grey, (side, side), interpolation=cv2.INTER_AREA)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.normal(0, 3), 1)
    turn[:, 2] += side / 4
    size = (side * 3 // 2,) * 2
    shot = cv2.warpAffine(small, turn, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE) / 255
    light = rng.uniform(0.85, 1.3) + rng.normal(0, 0.15) * np.linspace(-1, 1, len(shot))
    exposed = 255 * light * shot ** rng.lognormal(0, 0.2) + rng.normal(0, 2, shot.shape)
    return exposed.clip(0, 255).astype(np.uint8)
