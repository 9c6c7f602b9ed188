"""The hub pack's detector."""

import math

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.faces.sighting import Sighting, direction
from facefolio.models.catalogue import YUNET
from facefolio.models.runtime import network

_STRIDES = (8, 16, 32)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class YuNet:
    smallest, largest = 16, 80
    tile, overlap = 416, 24  # Small tiles come in few shapes, and each shape takes time to set up.
    patch_side, patch_context = 96, 1.8
    hint, doubtful, likely, sure, plain = 0.24, 0.5, 0.68, 0.83, 0.9

    def scan(self, pixels: Pixels) -> list[Sighting]:
        height, width = pixels.shape[:2]
        padded = cv2.copyMakeBorder(pixels, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT)
        return self._decode(network(YUNET)(cv2.cvtColor(padded, cv2.COLOR_RGB2BGR)))

    def close_up(self, patch: Pixels) -> list[Sighting]:
        return self.scan(patch)

    def _decode(self, grids: list[Floats]) -> list[Sighting]:
        sightings = []
        for level, stride in enumerate(_STRIDES):
            kind, presence, boxes, points = grids[level::3]
            squares = (kind * presence)[..., 0]
            if squares.max() < self.hint**2:
                continue
            peaks = squares >= np.maximum(cv2.dilate(squares, _NEIGHBOURS), self.hint**2)
            for row, column in np.argwhere(peaks).tolist():
                x, y, width, height = boxes[row, column].tolist()
                left, right, _, mouth_left, mouth_right = points[row, column].view(np.complex64).tolist()
                sightings.append(
                    Sighting(
                        complex(column + x, row + y) * stride - (0.5 + 0.5j),
                        math.exp(width) * stride,
                        math.exp(height) * stride,
                        direction(right - left, (mouth_left + mouth_right - left - right) / 2),
                        float(squares[row, column]) ** 0.5,
                    )
                )
        return sightings
