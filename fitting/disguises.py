"""What changes about a person between photos and is rare in the fit sets: spectacles, a glance, a grimace."""

from dataclasses import replace

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.faces.alignment import CROP, EYES
from facefolio.faces.face import Face
from fitting.expressions import grimacing

_ROWS, _COLUMNS = np.mgrid[:CROP, :CROP].astype(np.float32)
_ROUND = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_TEMPLES = 127, 356  # Mesh points.


def disguised(face: Face, random: np.random.Generator) -> Face:
    """The face with another crop. Its mesh is still the old one, to be read anew."""
    crop = face.crop
    if random.random() < 0.1:
        crop = np.dstack([grimacing(face, random)] * 3)
    if random.random() < 0.3:
        crop = glancing(crop, face.mesh, random)
    if random.random() < 0.25:
        crop = bespectacled(crop, face.mesh, random)
    return replace(face, crop=crop)


def glancing(crop: Pixels, mesh: Floats, random: np.random.Generator) -> Pixels:
    """The irises pushed aside, between eye corners that stay."""
    irises = np.zeros((CROP, CROP), np.float32)
    for x, y in mesh[EYES, :2].mean(axis=1).tolist():
        irises += np.outer(np.exp(-(((_ROWS[:, 0] - y) / 5) ** 4)), np.exp(-(((_COLUMNS[0] - x) / 11) ** 4)))
    return cv2.remap(crop, _COLUMNS + random.uniform(-6, 6) * irises, _ROWS, cv2.INTER_LINEAR)


def bespectacled(crop: Pixels, mesh: Floats, random: np.random.Generator) -> Pixels:
    """Rims of any size between round and square, mostly dark, with glints on the lenses."""
    size, drop = random.uniform((24, 13), (32, 25)), random.uniform(0, 7)
    circle = np.column_stack([np.cos(_ROUND), np.sin(_ROUND)])
    rim = size * np.sign(circle) * np.abs(circle) ** random.uniform(0.5, 1)
    centres = mesh[EYES, :2].mean(axis=1) + np.array([(-2, drop), (2, drop)])
    left, right = centres[:, None] + rim
    bridge_and_arms = (
        (left[30], right[18]),
        (left[18], mesh[_TEMPLES[0], :2]),
        (right[30], mesh[_TEMPLES[1], :2]),
    )

    drawn, shade = crop.copy(), (255 * random.random() ** 2,) * 3
    lines = [np.round(line).astype(np.int32) for line in (left, right, *bridge_and_arms)]
    cv2.polylines(drawn, lines, True, shade, int(random.integers(1, 4)), cv2.LINE_AA)
    for centre in centres[random.random(2) < 0.4]:
        glint = np.round(centre + random.normal(0, size / 2.5)).astype(int).tolist()
        cv2.ellipse(
            drawn, glint, random.integers(2, 7, 2).tolist(), 0, 0, 360, (240, 240, 240), -1, cv2.LINE_AA
        )
    opacity = random.uniform(0.5, 1)
    return cv2.addWeighted(drawn, opacity, crop, 1 - opacity, 0)
