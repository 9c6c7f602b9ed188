"""Faces in drawings. The networks know photos, so strokes are first smudged into something like one."""

from dataclasses import replace

import cv2
import numpy as np

from facefolio.arrays import Pixels
from facefolio.faces.alignment import CROP
from facefolio.faces.contrast import inverted
from facefolio.faces.cutting import box_of, cut_face
from facefolio.faces.detectors import Detection
from facefolio.faces.face import Face
from facefolio.faces.finder import find
from facefolio.faces.landmarks import Landmarks, find_landmarks, moved, square_around
from facefolio.pictures import Picture

_SMUDGE = 0.01  # Of the drawing's size.
_SKIN = np.array([225, 180, 155])
_WORKING_SIDE = 640


def find_drawn(picture: Picture) -> list[Face]:
    """The faces in a sketch, line art or a few strokes, the most prominent first."""
    faces = find(picture) or _in_bare_strokes(picture)
    return [replace(_read_again(picture, face), sketch=True) for face in faces]


def smudged(drawing: Pixels, size: float) -> Pixels:
    """Soft dark strokes on the colour of skin, for a drawing `size` pixels across."""
    ink = cv2.GaussianBlur(_ink(drawing).astype(np.float32), (0, 0), _SMUDGE * size)
    darkest = np.percentile(ink[ink >= ink.max() / 50], 97)
    return np.asarray((1 - 0.85 * np.minimum(ink / max(darkest, 1), 1))[..., None] * _SKIN, np.uint8)


def _ink(drawing: Pixels) -> Pixels:
    """How much darker each pixel is than the paper."""
    grey = cv2.cvtColor(drawing, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.subtract(np.full_like(grey, np.percentile(grey, 80)), grey), np.uint8)


def _in_bare_strokes(picture: Picture) -> list[Face]:
    """For strokes too thin or too few for the detector. They are taken to show one face."""
    drawing = picture.resized(_WORKING_SIDE)
    ink = _ink(drawing)
    x, y, width, height = cv2.boundingRect((ink > max(ink.max() / 2, 10)).astype(np.uint8))
    if min(width, height) < 20:
        return []
    soft = Picture.of(smudged(drawing, max(width, height)))
    readings = [Landmarks(moved(face.mesh, face.to_picture), face.quality.presence) for face in find(soft)]
    # Failing that, the landmark network tries the strokes as a whole head, and as its features alone.
    strokes = (
        Detection(complex(x + width / 2, y + height / 2), width * k, height * k, 1, 0)
        for k in (0.8, 1.1, 1.5)
    )
    best = max(
        readings or [find_landmarks(soft, frame) for frame in strokes], key=lambda found: found.presence
    )
    if best.presence < 0.5:
        return []
    mesh = best.mesh * picture.size[0] / drawing.shape[1]
    return [cut_face(picture, box_of(square_around(mesh), picture.size), replace(best, mesh=mesh))]


def _read_again(picture: Picture, face: Face) -> Face:
    """Landmarks on smudged strokes are about a third closer to the truth than on bare ones."""
    read = find_landmarks(Picture.of(smudged(face.crop, CROP)), square_around(face.mesh))
    if read.presence < 0.5:
        return face
    negative = "negative" in face.quality.marks
    landmarks = replace(read, mesh=moved(read.mesh, face.to_picture))
    return cut_face(inverted(picture) if negative else picture, face.box, landmarks, negative=negative)
