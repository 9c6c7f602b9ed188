"""Running a detector: a scan of the whole picture for candidates, then close-ups of each candidate."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from facefolio.arrays import Pixels
from facefolio.faces.contrast import cleaned
from facefolio.faces.detectors import BlazeFace, Detection, Detector, YuNet, as_matrix
from facefolio.faces.landmarks import Landmarks, find_landmarks, moved, square_around
from facefolio.models.catalogue import YUNET
from facefolio.models.packs import has
from facefolio.pictures import Picture

_SCAN_PENALTY = 0.02  # A scan's score counts this much less than a close-up's.
# Each row: the score with which a candidate earns these turned close-ups, how far below `upright_score` an
# upright view makes them needless, and their quarter turns.
_OTHER_SIDES = ((0.4, 0, [2]), (0.35, 0.07, [1, 3]), (0.6, 0.04, [0.5, 1.5, 2.5, 3.5]))
_ROUGH, _SHARP = 0.1, 0.5  # Shares of a patch's resolution. Most candidates are not worth decoding again for.

# A cleaned patch is three face sizes across, and is smoothed by about a 30th and a 50th of the face.
_CLEANED_SIDE, _CLEANED_CONTEXT, _CLEANED_BLURS = 192, 3, (2.3, 1.3)
_AGREES = 0.55  # Of the faces that leave BlazeFace in doubt, 19 in 20 reach this.
_WORTH_LANDMARKS, _PRESENCE_WEIGHT = 0.4, 1 / 3


def installed_detector() -> Detector:
    return YuNet() if has(YUNET) else BlazeFace()


def scan(
    picture: Picture, detector: Detector, smallest: float, largest: float, turns: int, blur: float = 0
) -> list[Detection]:
    """Candidates in a range of sizes, which lie `turns` quarter turns clockwise. `blur` is in pixels."""
    found: list[Detection] = []
    while smallest < min(largest, *picture.size):
        found += _scan_at(picture, detector, detector.smallest / smallest, turns, blur)
        smallest *= detector.largest / detector.smallest
    return [candidate for candidate in found if not turns or candidate.score >= detector.doubtful_score]


def whole_frame(picture: Picture) -> Detection:
    """The candidate for a face that fills the picture."""
    width, height = picture.size
    return Detection(complex(width - 1, height - 1) / 2, 0.85 * width, 0.85 * height, 1, 0.5)


def _scan_at(
    picture: Picture, detector: Detector, scale: float, turns: int, blur: float
) -> Iterator[Detection]:
    pixels = picture.scaled(scale, cv2.INTER_AREA if blur else cv2.INTER_LINEAR)
    if blur:
        pixels = np.asarray(cv2.GaussianBlur(pixels, (0, 0), blur), np.uint8)
    height, width = pixels.shape[:2]
    for rows, columns in product(_spans(height, detector), _spans(width, detector)):
        tile = pixels[rows, columns]
        upright = np.ascontiguousarray(np.rot90(tile, turns))
        middle, upright_middle = (complex(a.shape[1] - 1, a.shape[0] - 1) / 2 for a in (tile, upright))
        shift = middle + complex(columns.start + 0.5, rows.start + 0.5) - 1j**turns * upright_middle
        for in_tile in detector.scan(upright):
            found = in_tile.moved(1j**turns, shift)
            x, y, reach = found.centre.real, found.centre.imag, 0.6 * found.size
            if _crosses(x, reach, columns, width) or _crosses(y, reach, rows, height):
                # It may be cut short.
                found = replace(found, score=min(found.score, detector.doubtful_score))
            yield found.moved(1 / scale, -0.5 - 0.5j)


def _crosses(centre: float, reach: float, span: slice, length: int) -> bool:
    """Whether something reaches an edge of its tile that is not the picture's own."""
    return bool(max(centre - reach, 0) < span.start or min(centre + reach, length) > span.stop)


def _spans(length: int, detector: Detector) -> list[slice]:
    """Overlapping tiles of equal size along one side of the picture."""
    overlap = detector.overlap
    count = max(1, math.ceil((length - overlap) / (detector.tile - overlap)))
    span = math.ceil((length - overlap) / count) + overlap
    return [slice(start, start + span) for start in np.linspace(0, length - span, count, dtype=int).tolist()]


def refine(picture: Picture, detector: Detector, candidate: Detection) -> Detection:
    """A candidate's box and score from close-ups, at the rotation that scores best."""
    if candidate.score >= detector.upright_score + _SCAN_PENALTY:
        return candidate

    def from_sides(*quarter_turns: float) -> list[Detection | None]:
        return [close_up(picture, detector, candidate.turned(turns), _ROUGH) for turns in quarter_turns]

    def is_settled(view: Detection | None, margin: float) -> bool:
        return view is not None and view.score >= detector.upright_score - margin * (view.quarter_turns == 0)

    best = _best(from_sides(0))
    for worth, margin, sides in _OTHER_SIDES:
        if candidate.score >= worth and not is_settled(best, margin):
            best = _best([best, *from_sides(*sides)])
    if best and detector.doubtful_score <= best.score < min(detector.sure_score, detector.upright_score):
        best = _best([best, close_up(picture, detector, best)])
    return best if best and best.score > candidate.score - _SCAN_PENALTY else candidate


def best_other_rotation(picture: Picture, detector: Detector, detection: Detection) -> Detection | None:
    """The best close-up of the same face when turned by any other multiple of 45 degrees."""
    return _best(close_up(picture, detector, detection.turned(side / 2)) for side in range(1, 8))


def short_range_agrees(picture: Picture, detection: Detection) -> bool:
    """Whether BlazeFace sees anything there. It misses tiny faces, but animals fool it less than YuNet."""
    return detection.size < BlazeFace.largest or close_up(picture, BlazeFace(), detection) is not None


def long_range_agrees(picture: Picture, detection: Detection) -> bool:
    """Whether BlazeFace's other network sees the same face, set upright in the middle of a tile."""
    detector = BlazeFace()
    views = _views(picture, detector.scan, detection, detector.tile, detector.cleaned_contexts[0], _SHARP)
    return any(view.score >= _AGREES and view.is_about_as_large(detection) for view in views)


def recheck(picture: Picture, detector: Detector, candidate: Detection) -> tuple[float, Landmarks | None]:
    """A doubtful candidate's score once grain and hatching are cleaned away, and landmarks if any fit it.

    The score is the mean of the scan's, a near view's and a wide, mirrored view's, plus a share of the
    landmark network's belief. A face scores in all of them, and a chance pattern seldom in more than one.
    """
    factor, shift = candidate.frame(_CLEANED_SIDE, _CLEANED_CONTEXT)
    patch = picture.patch(as_matrix(factor, shift), _CLEANED_SIDE, _SHARP)
    in_patch = candidate.moved(1 / factor, -shift / factor)
    soft, finer = (cleaned(patch, blur) for blur in _CLEANED_BLURS)
    scores = [candidate.score]
    for pixels, context in zip((soft, np.fliplr(finer).copy()), detector.cleaned_contexts, strict=True):
        views = _views(Picture.of(pixels), detector.scan, in_patch, detector.cleaned_side, context, 1)
        scores.append(max((view.score for view in views if view.is_about_as_large(in_patch)), default=0))
    score = sum(scores) / len(scores)
    if score < _WORTH_LANDMARKS:
        return score, None
    read = find_landmarks(Picture.of(finer), in_patch)
    if not square_around(read.mesh).coincides(in_patch):
        return score, None
    mesh = moved(read.mesh, as_matrix(factor, shift))
    return score + _PRESENCE_WEIGHT * read.presence, Landmarks(mesh, read.presence)


def close_up(
    picture: Picture, detector: Detector, candidate: Detection, detail: float = _SHARP
) -> Detection | None:
    """The best detection of a candidate in an upright patch round it."""
    side, context = detector.patch_side, detector.patch_context
    return _best(_views(picture, detector.close_up, candidate, side, context, detail))


def _views(
    picture: Picture,
    detect: Callable[[Pixels], list[Detection]],
    candidate: Detection,
    side: int,
    context: float,
    detail: float,
) -> list[Detection]:
    factor, shift = candidate.frame(side, context)
    patch = picture.patch(as_matrix(factor, shift), side, detail, black_beyond=True)
    views = (view.moved(factor, shift) for view in detect(patch))
    return [view for view in views if view.coincides(candidate)]


def _best(views: Iterable[Detection | None]) -> Detection | None:
    return max(filter(None, views), key=lambda view: view.score, default=None)
