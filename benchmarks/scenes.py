"""Small, grainy, grey scenes with faces at known places, made from the fit sets."""

import cv2
import numpy as np

from facefolio.faces.face import Box
from facefolio.pictures import read_picture
from fitting.data import samples

SOURCES = "lfw", "lfw", "fgnet", "congress"
_CONTEXT = 2.2  # A tile is this many face heights across.


def grey_scenes(count, seed=0):
    """Pairs of a scene and its faces' boxes. Faces are 16 to 64 px high, and a scene has 1 to 24."""
    random = np.random.default_rng(seed)
    pools = {name: [s for s in samples(name) if s.face] for name in set(SOURCES)}
    for _ in range(count):
        pool = pools[random.choice(SOURCES)]
        height = 16 * 4 ** random.random()
        columns, rows = [(1, 1), (2, 1), (3, 2), (4, 2), (6, 4)][random.integers(5)]
        side = round(_CONTEXT * height)
        scene, boxes = np.empty((rows * side, columns * side), np.float32), []
        for row, column in np.ndindex(rows, columns):
            tile, box = _tile(pool[random.integers(len(pool))], side, height * random.uniform(0.9, 1.15))
            scene[row * side : (row + 1) * side, column * side : (column + 1) * side] = tile
            boxes.append(box._replace(x=box.x + column * side, y=box.y + row * side))
        yield aged(scene, random), boxes


def _tile(sample, side, height):
    x, y, w, h = sample.face.box
    grey = cv2.cvtColor(read_picture(sample.path).pixels(), cv2.COLOR_RGB2GRAY)
    span = round(side * h / height)
    tile = cv2.getRectSubPix(grey, (span, span), (x + w / 2, y + h / 2))
    width = w * height / h
    box = Box(*map(round, ((side - width) / 2, (side - height) / 2, width, height)))
    return cv2.resize(tile, (side, side), interpolation=cv2.INTER_AREA), box


def aged(grey, random):
    """As a newspaper scan or a television still: soft, too dark or too light, flat and grainy."""
    grey = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), random.uniform(0.3, 0.9))
    contrast = random.uniform(0.35, 1)
    grey = 255 * (contrast * (grey / 255) ** (2 ** random.uniform(-1, 1)) + random.uniform(0, 1 - contrast))
    grey += random.normal(0, contrast * random.uniform(2, 14), grey.shape)
    return cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)
