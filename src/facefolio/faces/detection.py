"""Where the faces are: a scan of the whole picture, then a close look at each hint, from four sides."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from facefolio.faces.detectors import BlazeFace, Detector, Sighting, YuNet, as_matrix
from facefolio.models.catalogue import YUNET
from facefolio.models.packs import has
from facefolio.pictures import Picture

_FROM_AFAR = 0.02  # A scan's score counts this much less than a close-up's.
# Each row: the score with which a hint earns these looks, how far below `plain` an upright view
# makes them needless, and their quarter turns.
_OTHER_SIDES = ((0.4, 0, [2]), (0.35, 0.07, [1, 3]), (0.6, 0.04, [0.5, 1.5, 2.5, 3.5]))
_ROUGH, _SHARP = 0.1, 0.5  # Most hints are nothing, and not worth decoding the file again.


def installed_detector() -> Detector:
    return YuNet() if has(YUNET) else BlazeFace()


def scan(picture: Picture, detector: Detector, smallest: float, largest: float, turns: int) -> list[Sighting]:
    """Hints of faces in a range of sizes, which lie `turns` quarter turns clockwise."""
    hints: list[Sighting] = []
    while smallest < min(largest, *picture.size):
        hints += _scan_at(picture, detector, detector.smallest / smallest, turns)
        smallest *= detector.largest / detector.smallest
    return [hint for hint in hints if not turns or hint.score >= detector.doubtful]


def whole_frame(picture: Picture) -> Sighting:
    """The hint that a face fills the frame."""
    width, height = picture.size
    return Sighting(complex(width - 1, height - 1) / 2, 0.85 * width, 0.85 * height, 1, 0.5)


def _scan_at(picture: Picture, detector: Detector, scale: float, turns: int) -> Iterator[Sighting]:
    pixels = picture.scaled(scale)
    height, width = pixels.shape[:2]
    for rows, columns in product(_spans(height, detector), _spans(width, detector)):
        tile = pixels[rows, columns]
        upright = np.ascontiguousarray(np.rot90(tile, turns))
        middle, upright_middle = (complex(a.shape[1] - 1, a.shape[0] - 1) / 2 for a in (tile, upright))
        shift = middle + complex(columns.start + 0.5, rows.start + 0.5) - 1j**turns * upright_middle
        for seen in detector.scan(upright):
            hint = seen.moved(1j**turns, shift)
            x, y, reach = hint.centre.real, hint.centre.imag, 0.6 * hint.size
            if _crosses(x, reach, columns, width) or _crosses(y, reach, rows, height):
                hint = replace(hint, score=min(hint.score, detector.doubtful))  # Its box may be cut short.
            yield hint.moved(1 / scale, -0.5 - 0.5j)


def _crosses(centre: float, reach: float, span: slice, length: int) -> bool:
    """Whether something reaches an edge of its tile that is not the picture's own."""
    return bool(max(centre - reach, 0) < span.start or min(centre + reach, length) > span.stop)


def _spans(length: int, detector: Detector) -> list[slice]:
    """Equal stretches that overlap."""
    overlap = detector.overlap
    count = max(1, math.ceil((length - overlap) / (detector.tile - overlap)))
    span = math.ceil((length - overlap) / count) + overlap
    return [slice(start, start + span) for start in np.linspace(0, length - span, count, dtype=int).tolist()]


def look_closely(picture: Picture, detector: Detector, hint: Sighting) -> Sighting:
    """The face behind a hint, seen from the side on which it is most like one."""
    if hint.score >= detector.plain + _FROM_AFAR:
        return hint

    def from_sides(*quarter_turns: float) -> list[Sighting | None]:
        return [_look(picture, detector, hint.turned(turns), _ROUGH) for turns in quarter_turns]

    def is_settled(view: Sighting | None, margin: float) -> bool:
        return view is not None and view.score >= detector.plain - margin * (view.quarter_turns == 0)

    best = _surest(from_sides(0))
    for worth, margin, sides in _OTHER_SIDES:
        if hint.score >= worth and not is_settled(best, margin):
            best = _surest([best, *from_sides(*sides)])
    if best and detector.doubtful <= best.score < min(detector.sure, detector.plain):
        best = _surest([best, _look(picture, detector, best, _SHARP)])
    return best if best and best.score > hint.score - _FROM_AFAR else hint


def turned_otherwise(picture: Picture, detector: Detector, sighting: Sighting) -> Sighting | None:
    """The best view of the same face from any other of the eight sides."""
    return _surest(_look(picture, detector, sighting.turned(side / 2), _SHARP) for side in range(1, 8))


def second_opinion(picture: Picture, sighting: Sighting) -> bool:
    """Whether BlazeFace sees anything there. It misses tiny faces, but animals fool it less than YuNet."""
    return sighting.size < BlazeFace.largest or _look(picture, BlazeFace(), sighting, _SHARP) is not None


def _look(picture: Picture, detector: Detector, hint: Sighting, detail: float) -> Sighting | None:
    side = detector.patch_side
    factor, shift = hint.frame(side, detector.patch_context)
    patch = picture.patch(as_matrix(factor, shift), side, detail, black_beyond=True)
    views = (view.moved(factor, shift) for view in detector.close_up(patch))
    return _surest(view for view in views if view.meets(hint))


def _surest(views: Iterable[Sighting | None]) -> Sighting | None:
    return max(filter(None, views), key=lambda view: view.score, default=None)
