"""One page, upright, decoded no finer than it is looked at."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels


@dataclass(eq=False)
class Picture:
    size: tuple[int, int]  # Width and height as displayed.
    decode: Callable[[int], tuple[int, Pixels]]  # Asked to reduce by a power of two; says by how much it did.
    page: int = 1
    pages: int = 1
    orientation: int = 1  # The EXIF turn from stored to displayed pixels.
    xmp: bytes | None = None
    _levels: dict[int, Pixels] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, pixels: Pixels) -> "Picture":
        return cls((pixels.shape[1], pixels.shape[0]), lambda _: (1, pixels))

    def pixels(self, scale: float = 1.0) -> Pixels:
        """RGB at `scale` times the full size, or finer."""
        return self._level(_reduction_for(scale))

    def scaled(self, scale: float) -> Pixels:
        width, height = (max(1, round(side * scale)) for side in self.size)
        return np.asarray(cv2.resize(self.pixels(scale), (width, height)), np.uint8)

    def resized(self, long_side: int) -> Pixels:
        """For showing: at most this large, and never enlarged."""
        scale = min(1.0, long_side / max(self.size))
        size = [max(1, round(side * scale)) for side in self.size]
        return np.asarray(cv2.resize(self.pixels(scale), size, interpolation=cv2.INTER_AREA), np.uint8)

    def patch(self, to_picture: Floats, side: int, detail: float = 1.0, black_beyond: bool = False) -> Pixels:
        """A square cut out by a (2, 3) similarity.

        Rather than decode the file again, it makes do with as little as `detail` of its resolution.
        Beyond the picture, its border pixels go on.
        """
        scale = 1 / math.hypot(to_picture[0, 0], to_picture[1, 0])
        at_hand = 1 / min(self._levels, default=math.inf)
        pixels = self.pixels(min(scale, max(at_hand, scale * detail)))
        shrink = np.array([[pixels.shape[1] / self.size[0]], [pixels.shape[0] / self.size[1]]])
        matrix = to_picture * shrink
        matrix[:, 2:] += (shrink - 1) / 2  # Pixel centres, not corners, lie on whole numbers.
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        border = cv2.BORDER_CONSTANT if black_beyond else cv2.BORDER_REPLICATE
        patch = cv2.warpAffine(pixels, matrix, (side, side), flags=flags, borderMode=border)
        return np.asarray(patch, np.uint8)

    def _level(self, reduction: int) -> Pixels:
        if reduction not in self._levels:
            if not any(known < reduction for known in self._levels):
                reduced, pixels = self.decode(reduction)
                self._levels[reduced] = pixels
            if reduction not in self._levels:
                self._levels[reduction] = _halve(self._level(reduction // 2))
        return self._levels[reduction]


def _reduction_for(scale: float) -> int:
    return 1 << max(0, math.floor(-math.log2(scale)))


def _halve(pixels: Pixels) -> Pixels:
    """Sampling midway between pixels averages them, and is quick also for odd sizes."""
    height, width = pixels.shape[:2]
    return np.asarray(cv2.resize(pixels, ((width + 1) // 2, (height + 1) // 2)), np.uint8)
