"""The few thousand edge orientation features of a face, before the fitted projection shortens them."""

from functools import cache

import cv2
import numpy as np

from facefolio.arrays import Bools, Floats
from facefolio.faces.face import Face
from facefolio.matchers.edges.frontal import View

CHANNELS = 8

# Less a share of the steepness, each direction answers only as far round as its two neighbours.
_ANGLES = np.linspace(0, 2 * np.pi, CHANNELS, endpoint=False, dtype=np.float32)
_SLOPE_TUNING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), np.full(CHANNELS, -np.cos(_ANGLES[1]))])
_DARK_LINES = np.array([(1, 0, 0), (0.5, 1, 0.5), (0, 0, 1), (0.5, -1, 0.5)], np.float32)
_LINE_TUNING = np.vstack([_DARK_LINES, -_DARK_LINES])


def slopes(grey: Floats) -> Floats:
    """(8, h, w): how steeply the picture brightens in each direction."""
    across, down = cv2.Sobel(grey, -1, 1, 0, ksize=1), cv2.Sobel(grey, -1, 0, 1, ksize=1)
    return _rectified(_SLOPE_TUNING, [across, down, np.sqrt(across * across + down * down)])


def lines(grey: Floats) -> Floats:
    """(8, h, w): dark lines and light ones, in four orientations."""
    smooth = cv2.GaussianBlur(grey, (5, 5), 0.9)
    bends = [cv2.Sobel(smooth, -1, across, 2 - across) for across in (2, 1, 0)]
    return _rectified(_LINE_TUNING, bends)


def pooled(channels: Floats, cell: int) -> Floats:
    """Sums over overlapping cells, flat. Each is relative to its surroundings, so contrast drops out."""
    _, height, width = channels.shape
    strength = channels.sum(axis=0)
    surroundings = _blur(height) @ strength @ _blur(width).T + 0.15 * strength.mean() + 1e-3
    cells = _tents(height, cell) @ (channels / surroundings) @ _tents(width, cell).T
    return np.ravel(np.sqrt(cells))


def _rectified(tuning: Floats, maps: list[cv2.typing.MatLike]) -> Floats:
    answers = tuning @ np.reshape(maps, (len(maps), -1))
    cv2.threshold(answers, 0, 0, cv2.THRESH_TOZERO, dst=answers)
    return np.reshape(answers, (-1, *maps[0].shape))


@cache
def _tents(length: int, cell: int) -> Floats:
    centres = np.arange(cell / 2, length, cell) - 0.5
    return _averaging(np.maximum(cell - np.abs(np.arange(length) - centres[:, None]), 0))


@cache
def _blur(length: int) -> Floats:
    gaps = np.subtract.outer(np.arange(length), np.arange(length))
    return _averaging(np.maximum(12 - np.abs(gaps), 0))


def _averaging(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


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
