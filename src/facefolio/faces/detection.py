"""Where the faces are: a scan of the whole picture, then a close look at each hint, from four sides."""

from collections.abc import Iterable, Iterator

import numpy as np

from facefolio.faces.blazeface import BlazeFace
from facefolio.faces.sighting import Detector, Sighting, as_matrix
from facefolio.faces.yunet import YuNet
from facefolio.models.catalogue import YUNET
from facefolio.models.packs import has
from facefolio.pictures import Picture

_TILE = 1280  # Larger scans are cut up, which bounds the detector's memory.
_ROUGH = 0.1  # Most hints are nothing, and not worth decoding the file again.


def installed_detector() -> Detector:
    return YuNet() if has(YUNET) else BlazeFace()


def scan(picture: Picture, detector: Detector, smallest: float, largest: float, turns: int) -> list[Sighting]:
    """Hints of faces in a range of sizes, which lie `turns` quarter turns clockwise."""
    hints: list[Sighting] = []
    while smallest < min(largest, *picture.size):
        hints += _scan_at(picture, detector, detector.smallest / smallest, turns)
        smallest *= detector.largest / detector.smallest
    return hints


def whole_frame(picture: Picture) -> Sighting:
    """The hint that a face fills the frame, or spills over it."""
    width, height = picture.size
    return Sighting(complex(width - 1, height - 1) / 2, width, height, 1, 0)


def _scan_at(picture: Picture, detector: Detector, scale: float, turns: int) -> Iterator[Sighting]:
    pixels = picture.scaled(scale)
    step = _TILE - detector.largest
    for top in range(0, max(pixels.shape[0] - detector.largest, 1), step):
        for left in range(0, max(pixels.shape[1] - detector.largest, 1), step):
            tile = pixels[top : top + _TILE, left : left + _TILE]
            upright = np.rot90(tile, turns)
            middle, upright_middle = (complex(a.shape[1] - 1, a.shape[0] - 1) / 2 for a in (tile, upright))
            shift = middle + complex(left + 0.5, top + 0.5) - 1j**turns * upright_middle
            for hint in detector.scan(np.ascontiguousarray(upright)):
                yield hint.moved(1j**turns / scale, shift / scale - (0.5 + 0.5j))


def look_closely(picture: Picture, detector: Detector, hint: Sighting) -> Sighting | None:
    """The face behind a hint, seen from the side on which it is most like one."""
    rough = _look(picture, detector, hint, _ROUGH)
    if rough is None or rough.score < detector.plain:
        sides = [_look(picture, detector, hint.turned(turns), _ROUGH) for turns in (1, 2, 3)]
        rough = _surest([rough, *sides])
    if rough is None or rough.score < detector.doubtful:
        return None
    sharp = rough if rough.score >= detector.plain else _surest([rough, _look(picture, detector, rough, 1)])
    return sharp if sharp and sharp.score >= detector.likely else None


def _look(picture: Picture, detector: Detector, hint: Sighting, detail: float) -> Sighting | None:
    side = detector.patch_side
    factor, shift = hint.frame(side, detector.patch_context)
    patch = picture.patch(as_matrix(factor, shift), side, detail)
    views = (view.moved(factor, shift) for view in detector.close_up(patch))
    return _surest(view for view in views if view.meets(hint))


def _surest(views: Iterable[Sighting | None]) -> Sighting | None:
    return max(filter(None, views), key=lambda view: view.score, default=None)
