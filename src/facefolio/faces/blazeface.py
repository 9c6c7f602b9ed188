"""The base pack's detector: one network for close-ups, and one that is slid over the picture in tiles."""

import math

import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.faces.sighting import Sighting, direction
from facefolio.models.catalogue import BLAZEFACE_FAR, BLAZEFACE_NEAR, ModelFile
from facefolio.models.runtime import network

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
