"""Pictures as archives hold them and as people draw them, made from clean ones."""

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.pictures import decode_jpeg, encode_jpeg

SEPIA = np.array([1.0, 0.88, 0.7], np.float32)


def grey(pixels: Pixels) -> Pixels:
    return _as_rgb(_levels(pixels))


def faded_print(pixels: Pixels, rng: np.random.Generator, grain_size: float = 1.0) -> Pixels:
    """Sepia, soft and grainy, with a quarter to a half of its contrast left."""
    levels = cv2.GaussianBlur(_levels(pixels), (0, 0), rng.uniform(0.5, 1.5) * grain_size)
    contrast = rng.uniform(0.25, 0.5)
    grain = rng.standard_normal([round(side / grain_size) for side in levels.shape], np.float32)
    levels = 235 - (255 - levels) * contrast + cv2.resize(grain, levels.shape[::-1]) * rng.uniform(2, 9)
    return decode_jpeg(encode_jpeg(np.clip(levels[..., None] * SEPIA, 0, 255).astype(np.uint8), quality=80))


def faint_print(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Grey and grainy, with a tenth of its contrast left."""
    levels = _levels(pixels)
    grain = rng.standard_normal(levels.shape, np.float32) * rng.uniform(1.5, 5)
    return _as_rgb(rng.uniform(130, 210) + (levels - levels.mean()) / 10 + grain)


def thumbnail(pixels: Pixels) -> Pixels:
    """A quarter as wide, and coarsely compressed."""
    small = cv2.resize(pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return decode_jpeg(encode_jpeg(small, quality=60))


def halftone(pixels: Pixels) -> Pixels:
    """Twice the size, in a newspaper's coarse dots."""
    levels = cv2.resize(_levels(pixels), None, fx=2, fy=2)
    return _as_rgb(255.0 * (levels > 127 + 63 * np.sin(1.1 * np.indices(levels.shape)).sum(axis=0)))


def photocopy(pixels: Pixels) -> Pixels:
    levels = _levels(pixels)
    return _as_rgb(255.0 * (levels > 0.9 * cv2.medianBlur(levels.astype(np.uint8), 151)))


def pencil_sketch(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Whatever is darker than its surroundings, on white, with the darkest parts shaded."""
    levels = cv2.GaussianBlur(_levels(pixels), (0, 0), 1.2) + 8
    strokes = np.minimum(levels / cv2.GaussianBlur(levels, (0, 0), rng.uniform(3, 8)), 1) ** rng.uniform(
        1.5, 4
    )
    shade = np.minimum(levels / np.percentile(levels, 40), 1) ** rng.uniform(0, 0.8)
    return _as_rgb(255 * strokes * shade)


def line_art(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Black lines of one width on white, along the strongest edges."""
    smooth = cv2.GaussianBlur(_levels(pixels), (0, 0), rng.uniform(1.2, 2.2))
    across, down = cv2.spatialGradient(smooth.astype(np.uint8))
    strong = np.percentile(np.hypot(across, down), rng.uniform(78, 88))
    edges = cv2.Canny(across, down, strong / 2, strong, L2gradient=True)
    return _as_rgb(255 - cv2.dilate(edges, np.ones((rng.integers(1, 4),) * 2, np.uint8)))


def inked(sketch: Pixels) -> Pixels:
    """A pencil sketch in pure black and white, as a copier leaves it."""
    levels = _levels(sketch)
    return _as_rgb(255.0 * (levels > 0.92 * cv2.GaussianBlur(levels, (0, 0), 6)))


def _levels(pixels: Pixels) -> Floats:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)


def _as_rgb(levels: Floats) -> Pixels:
    return cv2.cvtColor(np.clip(levels, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)
