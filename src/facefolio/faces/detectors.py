"""The two detector networks, YuNet and BlazeFace, and the detections that they report."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.models.catalogue import BLAZEFACE_FAR, BLAZEFACE_NEAR, YUNET, ModelFile
from facefolio.models.runtime import network


@dataclass(frozen=True)
class Sighting:
    """Positions are complex numbers, x + iy, so that a turn is a multiplication."""

    centre: complex
    width: float  # Across the face, whichever way it lies.
    height: float
    across: complex  # Length 1, from one eye to the other: 1 for an upright face.
    score: float

    @cached_property
    def size(self) -> float:
        return (self.width + self.height) / 2

    @property
    def quarter_turns(self) -> int:
        return round(cmath.phase(self.across) / (cmath.pi / 2)) % 4

    def moved(self, factor: complex, shift: complex) -> "Sighting":
        """As seen in a frame whose positions are factor · position + shift."""
        scale = abs(factor)
        across = self.across * factor / scale
        return Sighting(
            self.centre * factor + shift, self.width * scale, self.height * scale, across, self.score
        )

    def turned(self, quarter_turns: float) -> "Sighting":
        return replace(self, across=self.across * 1j**quarter_turns)

    def frame(self, side: int, context: float) -> tuple[complex, complex]:
        """Factor and shift from an upright square patch, `context` face sizes wide, to the picture."""
        factor = self.across * self.size * context / side
        return factor, self.centre - factor * (side - 1) * (0.5 + 0.5j)

    def meets(self, other: "Sighting") -> bool:
        """Whether both are the same face, or one is a part of the other."""
        return abs(self.centre - other.centre) < 0.42 * max(self.size, other.size)

    def is_on_head_of(self, other: "Sighting") -> bool:
        return self.size < other.size / 2 and abs(self.centre - other.centre) < 0.8 * other.size


def as_matrix(factor: complex, shift: complex) -> Floats:
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])


def direction(eyes: complex, eyes_to_mouth: complex) -> complex:
    """Which way is across. The line to the mouth keeps this steady in profile, where the eyes close up."""
    across = eyes + eyes_to_mouth * -1j * 0.5
    return across / abs(across) if across else 1


def distinct(sightings: Iterable[Sighting]) -> list[Sighting]:
    """The surest sighting at each place and size, surest first."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda s: -s.score):
        if not any(sighting.meets(other) and 0.5 < sighting.size / other.size < 2 for other in kept):
            kept.append(sighting)
    return kept


class Detector(Protocol):
    smallest: int  # It finds faces from this size ...
    largest: int  # ... to this one, in the pixels that it is given.
    tile: int  # The largest side that it is given at once.
    overlap: int  # It sees what is left of a larger face at a tile's edge.
    patch_side: int  # The size of a close-up ...
    patch_context: float  # ... and how many face sizes that spans.
    hint: float  # The score that is worth a close look.
    doubtful: float  # The score in a rough close-up that is worth a sharp one.
    likely: float  # The close-up score that counts, if the landmarks agree.
    sure: float  # The close-up score that counts alone.
    plain: float  # The close-up score that no face reaches upside down.

    def scan(self, pixels: Pixels) -> list[Sighting]:
        """Whatever scores at least `hint` in one tile."""

    def close_up(self, patch: Pixels) -> list[Sighting]:
        """The same, for a patch with one face in its middle."""


_TILE = 192
# Its boxes are squares from brow to chin. These shares make them YuNet's, from hairline to chin.
_WIDTH, _HEIGHT, _RISE = 0.92, 1.22, 0.045


def _anchors(side: int, *grids: tuple[int, int]) -> Floats:
    """Cell centres, each as often as the grid has anchors per cell."""
    centres = [(np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) * side / cells for cells, _ in grids]
    return np.concatenate([np.repeat(c, count, axis=0) for c, (_, count) in zip(centres, grids, strict=True)])


_ANCHORS = {BLAZEFACE_NEAR: _anchors(128, (16, 2), (8, 6)), BLAZEFACE_FAR: _anchors(_TILE, (48, 1))}


class BlazeFace:
    smallest, largest = 13, 48
    tile, overlap = _TILE, 40
    patch_side, patch_context = 128, 2.0
    hint, doubtful, likely, sure, plain = 0.4, 0.5, 0.68, 1.0, 0.92

    def scan(self, pixels: Pixels) -> list[Sighting]:
        height, width = pixels.shape[:2]
        top, left = (_TILE - height) // 2, (_TILE - width) // 2
        padded = np.zeros((_TILE, _TILE, 3), np.uint8)
        padded[top : top + height, left : left + width] = pixels
        return [sighting.moved(1, -complex(left, top)) for sighting in self._run(BLAZEFACE_FAR, padded)]

    def close_up(self, patch: Pixels) -> list[Sighting]:
        return self._run(BLAZEFACE_NEAR, patch)

    def _run(self, model: ModelFile, pixels: Pixels) -> list[Sighting]:
        offsets, logits = network(model)(pixels.astype(np.float32) / 127.5 - 1)
        sightings = []
        for anchor in np.flatnonzero(logits > math.log(self.hint / (1 - self.hint))):
            centre, size, left, right, _, mouth, *_ = offsets[anchor].view(np.complex64).tolist()
            across = direction(right - left, mouth - (left + right) / 2)
            centre += complex(*_ANCHORS[model][anchor] - 0.5) - 1j * across * _RISE * size.real
            score = 1 / (1 + math.exp(-logits[anchor, 0]))
            sightings.append(Sighting(centre, size.real * _WIDTH, size.real * _HEIGHT, across, score))
        return sightings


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
