"""Other photos that might have been taken of a face: turned, lit from elsewhere, grey, small, cut close."""

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.faces.alignment import CORNERS, CROP
from facefolio.faces.cutting import cut_face
from facefolio.faces.entered import face_from_points
from facefolio.faces.face import Face
from facefolio.faces.landmarks import find_landmarks, square_around
from facefolio.pictures import Picture

_CLICK = 1.0  # The standard deviation of a click, in crop pixels.
_GRID = 64  # The warp is smooth, so it is worked out on a coarse grid.
_ROWS, _COLUMNS = np.mgrid[:CROP, :CROP].astype(np.float32)


def turned(crop: Pixels, mesh: Floats, yaw: float, pitch: float) -> tuple[Pixels, Floats]:
    """The crop and its mesh after a turn in degrees, by draping the picture over the mesh."""
    rotation = cv2.Rodrigues(np.radians([pitch, yaw, 0]))[0]
    centre = mesh.mean(axis=0)
    target = (mesh - centre) @ rotation.T + centre
    # Each grid cell looks back along its neighbours' paths, the nearer to the camera the more.
    nearness = np.exp((target[:, 2].min() - target[:, 2]) / 25)
    paths = np.column_stack([mesh[:, :2] - target[:, :2], np.ones(len(mesh))]) * nearness[:, None]
    columns, rows = np.clip(target[:, :2] * _GRID / CROP, 0, _GRID - 1).astype(int).T
    field = np.zeros((_GRID, _GRID, 3), np.float32)
    np.add.at(field, (rows, columns), paths)
    field = cv2.GaussianBlur(field, (0, 0), 1.2) + 1e-3 * cv2.GaussianBlur(field, (0, 0), 6) + (0, 0, 1e-12)
    across, down = cv2.split(cv2.resize((field[..., :2] / field[..., 2:]).astype(np.float32), (CROP, CROP)))
    warped = cv2.remap(crop, _COLUMNS + across, _ROWS + down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return warped, target


def relit(crop: Pixels, random: np.random.Generator) -> Pixels:
    """Under a lamp from one side, on another film."""
    across, down = random.normal(0, (0.45, 0.25))
    light = np.exp(across * np.tanh((_COLUMNS - CROP / 2) / 40) / 2 + down * (_ROWS - CROP / 2) / 128)
    lit = cv2.multiply(crop, cv2.merge([light.astype(np.float32)] * 3), dtype=cv2.CV_8U)
    levels = 255 * np.linspace(0, 1, 256) ** np.exp(random.normal(0, 0.3)) * random.uniform(0.7, 1.1)
    return cv2.LUT(lit, np.clip(levels, 0, 255).astype(np.uint8))


def worn(crop: Pixels, random: np.random.Generator) -> Pixels:
    """Perhaps grey, perhaps small, perhaps cut close to the cheeks and chin."""
    if random.random() < 0.5:
        crop = cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if random.random() < 0.5:
        side = int(random.integers(72, 160))
        crop = cv2.resize(cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA), (CROP, CROP))
    if random.random() < 0.3:
        left, right, bottom = random.integers((20, 20, 1), (56, 56, 30)).tolist()
        crop = cv2.copyMakeBorder(crop[:-bottom, left:-right], 0, bottom, left, right, cv2.BORDER_REPLICATE)
    return crop


def retake(face: Face, random: np.random.Generator, entered: bool = False) -> tuple[Face, Floats]:
    """The face as read from a random retake of its crop, and the (7, 2) moves that the turn gave A to G.

    If `entered`, the points are placed by a simulated hand, and the mesh follows them.
    """
    crop, mesh = face.crop, face.mesh
    if random.random() < 0.6:
        yaw, pitch = np.clip(random.normal(0, (14, 8)), -25, 25)
        crop, mesh = turned(crop, mesh, yaw, pitch)
    picture, moves = Picture.of(worn(relit(crop, random), random)), (mesh - face.mesh)[CORNERS, :2]
    if entered:
        return face_from_points(picture, random.normal(face.corners + moves, _CLICK)), moves
    return cut_face(picture, face.box, find_landmarks(picture, square_around(mesh))), moves
