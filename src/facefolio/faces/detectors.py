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
class Detection:
    """A box round a possible face. Positions are complex numbers, x + iy, so that a turn is a product."""

    centre: complex
    width: float  # Across the face, whichever way it lies.
    height: float
    across: complex  # Length 1, from one eye to the other: 1 for an upright face.
    score: float
    points: tuple[
        complex, ...
    ] = ()  # From YuNet: the eyes, the tip of the nose and the corners of the mouth.

    @cached_property
    def size(self) -> float:
        return (self.width + self.height) / 2

    @property
    def quarter_turns(self) -> int:
        return round(cmath.phase(self.across) / (cmath.pi / 2)) % 4

    def moved(self, factor: complex, shift: complex) -> "Detection":
        """As seen in a frame whose positions are factor · position + shift."""
        scale = abs(factor)
        centre, *points = (point * factor + shift for point in (self.centre, *self.points))
        across = self.across * factor / scale
        return Detection(centre, self.width * scale, self.height * scale, across, self.score, tuple(points))

    def turned(self, quarter_turns: float) -> "Detection":
        return replace(self, across=self.across * 1j**quarter_turns)

    def frame(self, side: int, context: float) -> tuple[complex, complex]:
        """Factor and shift from an upright square patch, `context` face sizes wide, to the picture."""
        factor = self.across * self.size * context / side
        return factor, self.centre - factor * (side - 1) * (0.5 + 0.5j)

    def coincides(self, other: "Detection") -> bool:
        """Whether both are the same face, or one is a part of the other."""
        return abs(self.centre - other.centre) < 0.42 * max(self.size, other.size)

    def is_about_as_large(self, other: "Detection") -> bool:
        return 0.5 < self.size / other.size < 2

    def is_on_head_of(self, other: "Detection") -> bool:
        """Whether it is small and lies at the edge of another face, as an ear does."""
        return self.size < other.size / 2 and abs(self.centre - other.centre) < 0.8 * other.size


def as_matrix(factor: complex, shift: complex) -> Floats:
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])


def direction(eyes: complex, eyes_to_mouth: complex) -> complex:
    """The unit vector across a face. The line to the mouth steadies it in profile."""
    across = eyes + eyes_to_mouth * -1j * 0.5
    return across / abs(across) if across else 1


def distinct(detections: Iterable[Detection]) -> list[Detection]:
    """Non-maximum suppression: the best detection at each place and size, best first."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda s: -s.score):
        if not any(detection.coincides(other) and detection.is_about_as_large(other) for other in kept):
            kept.append(detection)
    return kept


class Detector(Protocol):
    """A network with the sizes at which it works and the thresholds for its scores."""

    smallest: int  # It finds faces from this size ...
    largest: int  # ... to this one, in the pixels that it is given.
    tile: int  # The largest side that it is given at once.
    overlap: int  # Between tiles. It sees what is left of a larger face at a tile's edge.
    patch_side: int  # The size of a close-up ...
    patch_context: float  # ... and how many face sizes that spans.
    cleaned_side: int  # The same for the two looks at a cleaned patch.
    cleaned_contexts: tuple[float, float]
    candidate_score: float  # The score in a scan that is worth a close-up.
    doubtful_score: float  # The score in a rough close-up that is worth a sharp one.
    likely_score: float  # The close-up score that counts, if the landmarks agree.
    sure_score: float  # The close-up score that counts alone.
    upright_score: float  # The close-up score that no face reaches upside down.
    cleaned_score: float  # The score from `recheck` that counts.

    def scan(self, pixels: Pixels) -> list[Detection]:
        """Whatever scores `candidate_score` or more in one tile."""

    def close_up(self, patch: Pixels) -> list[Detection]:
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
    """The base pack's detector: the full-range network for scans, and the short-range one for close-ups."""

    smallest, largest = 13, 48
    tile, overlap = _TILE, 40
    patch_side, patch_context = 128, 2.0
    cleaned_side, cleaned_contexts = _TILE, (4.0, 6.0)
    candidate_score, doubtful_score, likely_score, sure_score, upright_score = 0.4, 0.5, 0.68, 1.0, 0.92
    cleaned_score = 0.7

    def scan(self, pixels: Pixels) -> list[Detection]:
        height, width = pixels.shape[:2]
        top, left = (_TILE - height) // 2, (_TILE - width) // 2
        padded = np.zeros((_TILE, _TILE, 3), np.uint8)
        padded[top : top + height, left : left + width] = pixels
        return [detection.moved(1, -complex(left, top)) for detection in self._run(BLAZEFACE_FAR, padded)]

    def close_up(self, patch: Pixels) -> list[Detection]:
        return self._run(BLAZEFACE_NEAR, patch)

    def _run(self, model: ModelFile, pixels: Pixels) -> list[Detection]:
        offsets, logits = network(model)(pixels.astype(np.float32) / 127.5 - 1)
        detections = []
        for anchor in np.flatnonzero(logits > math.log(self.candidate_score / (1 - self.candidate_score))):
            centre, size, left, right, _, mouth, *_ = offsets[anchor].view(np.complex64).tolist()
            across = direction(right - left, mouth - (left + right) / 2)
            centre += complex(*_ANCHORS[model][anchor] - 0.5) - 1j * across * _RISE * size.real
            score = 1 / (1 + math.exp(-logits[anchor, 0]))
            detections.append(Detection(centre, size.real * _WIDTH, size.real * _HEIGHT, across, score))
        return detections


_STRIDES = (8, 16, 32)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class YuNet:
    """The hub pack's detector."""

    smallest, largest = 16, 80
    tile, overlap = 416, 24  # Small tiles come in few shapes, and each shape takes time to set up.
    patch_side, patch_context = 96, 1.8
    cleaned_side, cleaned_contexts = 96, (1.8, 3.0)
    candidate_score, doubtful_score, likely_score, sure_score, upright_score = 0.24, 0.5, 0.68, 0.83, 0.9
    cleaned_score = 0.58

    def scan(self, pixels: Pixels) -> list[Detection]:
        height, width = pixels.shape[:2]
        padded = cv2.copyMakeBorder(pixels, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT)
        return self._decode(network(YUNET)(cv2.cvtColor(padded, cv2.COLOR_RGB2BGR)))

    def close_up(self, patch: Pixels) -> list[Detection]:
        return self.scan(patch)

    def _decode(self, grids: list[Floats]) -> list[Detection]:
        detections = []
        for level, stride in enumerate(_STRIDES):
            kind, presence, boxes, points = grids[level::3]
            squares = (kind * presence)[..., 0]
            if squares.max() < self.candidate_score**2:
                continue
            peaks = squares >= np.maximum(cv2.dilate(squares, _NEIGHBOURS), self.candidate_score**2)
            for row, column in np.argwhere(peaks).tolist():
                x, y, width, height = boxes[row, column].tolist()
                left, right, _, mouth_left, mouth_right = five = (
                    points[row, column].view(np.complex64).tolist()
                )
                detections.append(
                    Detection(
                        complex(column + x, row + y) * stride - (0.5 + 0.5j),
                        math.exp(width) * stride,
                        math.exp(height) * stride,
                        direction(right - left, (mouth_left + mouth_right - left - right) / 2),
                        float(squares[row, column]) ** 0.5,
                        tuple((complex(column, row) + point) * stride - (0.5 + 0.5j) for point in five),
                    )
                )
        return detections
