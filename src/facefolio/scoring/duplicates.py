"""Telling a copy of a picture from another picture of the same person.

A copy is its original moved, blurred, toned and overlaid with even noise. So one crop is fitted to the
other by those means. In a second shot the eyes, nose and mouth have shifted against each other, and
what is left over gathers there.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from facefolio.arrays import Bools, Floats, Pixels
from facefolio.faces.alignment import CROP, transform
from facefolio.faces.face import PROFILE, Face
from facefolio.parameters import load_parameters
from facefolio.scoring.fusion import Probe

_SIDE = 128
_LEFT, _TOP, _BLOCK, _BLOCKS = 28, 35, 12, 6
_WINDOW = np.s_[_TOP : _TOP + _BLOCK * _BLOCKS, _LEFT : _LEFT + _BLOCK * _BLOCKS]  # Brows to mouth.
_AFFINE_TERMS = 1, *(np.indices((_SIDE, _SIDE), np.float32) / _SIDE - 0.5)
_BLACK = 3  # Grey levels, after JPEG.
_SCRATCH, _MOST_SCRATCHED = 12, 0.2  # Grey levels, and a share of the window.
LIMITS = Path(__file__).with_name("duplicates.npz")  # Made by fitting/duplicates.py.


class Misfit(NamedTuple):
    """How badly one crop fits another. The last two are shares of the detail that the fit explains."""

    uncorrelated: float  # 1 less the correlation, before any fitting.
    left_over: float
    beyond_noise: float


def may_be_copy(probe: Probe, score: float) -> bool:
    """A free test that spares `same_picture` the strangers. The shape of a poor copy can score anything."""
    return score >= float(load_parameters(LIMITS)["least_score"]) or {"embedding", "edges"}.isdisjoint(
        probe.methods
    )


def same_picture(a: Face, b: Face) -> bool:
    """Whether two faces come from one picture, also if resized, trimmed, grey, faded, grainy or mirrored."""
    return copy_misfit(a, b) is not None


def copy_misfit(a: Face, b: Face, *, scratched: bool = False) -> float | None:
    """`Misfit.beyond_noise`, if they are one picture. With `scratched`, light lines on `a` do not count."""
    most = Misfit(*load_parameters(LIMITS)["most_misfit"].tolist())
    found = misfits(a, b, most.uncorrelated, scratched=scratched)
    return min((misfit.beyond_noise for misfit in found if np.less_equal(misfit, most).all()), default=None)


def misfits(a: Face, b: Face, most_uncorrelated: float = 1, *, scratched: bool = False) -> Iterator[Misfit]:
    """With each face as the original in turn. Nothing if they are too unlike to be laid on each other."""
    first, second = _reduced(a), _reduced(b)
    inside = _inside_box(b)
    pattern, detail = _detail(first)[_WINDOW], _detail(second)
    plain, mirrored = (_correlation(pattern, side) for side in (detail, detail[:, ::-1]))
    if (uncorrelated := 1 - max(plain, mirrored)) >= most_uncorrelated:
        return
    if mirrored > plain:
        second, detail, inside = second[:, ::-1], detail[:, ::-1], inside[:, ::-1]
    inside = inside & _inside_box(a)
    if not inside.any() or (aligned := _aligned(second, detail, pattern)) is None:
        return
    if scratched:
        if not 0 < (lines := _scratches(first, aligned))[_WINDOW].mean() <= _MOST_SCRATCHED:
            return
        # The scratches have pulled at the alignment, so it is made again.
        if (aligned := _aligned(second, detail, _detail(_painted_over(first, lines))[_WINDOW])) is None:
            return
        lines = _scratches(first, aligned)
        first, aligned = _painted_over(first, lines), _painted_over(aligned, lines)
    yield Misfit(uncorrelated, *_unexplained(first, aligned, inside))
    yield Misfit(uncorrelated, *_unexplained(aligned, first, inside))


def _reduced(face: Face) -> Floats:
    """A profile's crop is black where the picture ends. It is filled in, or its edge outweighs the face."""
    grey = cv2.resize(face.grey, (_SIDE, _SIDE)).astype(np.float32)
    if abs(face.pose.yaw) <= PROFILE:
        return grey
    picture = cv2.erode(cv2.dilate(grey, np.ones((5, 5))), np.ones((9, 9))) > _BLACK
    around = _blur(grey * picture, 8) / (_blur(picture.astype(np.float32), 8) + 1e-9)
    return np.where(picture, grey, around)


def _scratches(grey: Floats, other: Floats) -> Pixels:
    """A mask of the thin light lines that the first has and the other lacks."""
    own, theirs = (cv2.morphologyEx(each, cv2.MORPH_TOPHAT, np.ones((5, 5))) for each in (grey, other))
    contrast = grey[_WINDOW].std() / (other[_WINDOW].std() + 1e-3)
    lines = own - 2 * contrast * cv2.dilate(theirs, np.ones((3, 3))) > _SCRATCH
    return np.asarray(cv2.dilate(lines.astype(np.uint8), np.ones((4, 4))), np.uint8)


def _painted_over(grey: Floats, mask: Pixels) -> Floats:
    return np.asarray(cv2.inpaint(grey, mask, 2, cv2.INPAINT_NS), np.float32)


def _blur(grey: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), sigma), np.float32)


def _detail(grey: Floats) -> Floats:
    return _blur(grey, 1) - _blur(grey, 3)


def _correlation(pattern: Floats, detail: Floats) -> float:
    """At the best of a few small shifts. A blank correlates with nothing."""
    near = cv2.getRectSubPix(
        detail, (len(pattern) + 6,) * 2, (_LEFT + len(pattern) / 2, _TOP + len(pattern) / 2)
    )
    return float(cv2.matchTemplate(near, pattern, cv2.TM_CCOEFF_NORMED).max()) if pattern.std() > 0.01 else 0


def _inside_box(face: Face) -> Bools:
    """The blocks that surely hold picture: a trimmed copy may end at the face's box."""
    steps = np.arange(_BLOCKS + 1) * _BLOCK
    corners = np.stack(np.meshgrid(_LEFT + steps, _TOP + steps), axis=-1) * CROP / _SIDE
    in_box = (transform(face.to_picture, corners) - face.box[:2]) / face.box[2:]
    inside = (np.abs(in_box - 0.5) < 0.46).all(axis=-1)
    return np.asarray(inside[1:, 1:] & inside[1:, :-1] & inside[:-1, 1:] & inside[:-1, :-1])


def _aligned(grey: Floats, detail: Floats, pattern: Floats) -> Floats | None:
    """Takes out the pixel or so by which two readings of a mesh differ (Evangelidis and Psarakis, 2008)."""
    start = np.array([[1, 0, _LEFT], [0, 1, _TOP]], np.float32)
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3
    try:
        _, warp = cv2.findTransformECC(pattern, detail, start, cv2.MOTION_AFFINE, until)
    except cv2.error:  # OpenCV's way of saying that the two do not fit.
        return None
    warp = warp @ np.array([[1, 0, -_LEFT], [0, 1, -_TOP], [0, 0, 1.0]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return np.asarray(
        cv2.warpAffine(grey, warp, (_SIDE, _SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE), np.float32
    )


def _unexplained(original: Floats, copy: Floats, inside: Bools) -> tuple[float, float]:
    tones = (original - original[_WINDOW].mean()) / (original[_WINDOW].std() + 1e-3)
    detail = _detail(tones)
    toned = (
        detail,
        _blur(detail, 1),
        _blur(detail, 2.5),
        _detail(tones * tones),
        _detail(tones * tones * tones),
    )
    # The last hundredths of a pixel of the alignment, to first order.
    moved = (np.gradient(detail, axis=axis) * place for axis in (0, 1) for place in _AFFINE_TERMS)
    versions = [*toned, *moved]
    basis, target = np.stack([_blocks(v)[inside] for v in versions], axis=-1), _blocks(_detail(copy))[inside]
    flat = basis.reshape(-1, len(versions))
    fitted = basis @ np.linalg.lstsq(flat.T @ flat, flat.T @ target.ravel())[0]
    explained, left_over = np.square(fitted).sum(), np.sort(np.square(target - fitted).sum(axis=1))
    noise = 2.5 * left_over[len(left_over) // 7]  # The calmest blocks show it.
    beyond_noise = np.maximum(left_over - noise, 0).sum()
    return float(left_over.sum() / (explained + 1e-9)), float(beyond_noise / (explained + 1e-9))


def _blocks(grey: Floats) -> Floats:
    """(rows, columns, pixels) of the window."""
    return (
        grey[_WINDOW].reshape(_BLOCKS, _BLOCK, _BLOCKS, _BLOCK).swapaxes(1, 2).reshape(_BLOCKS, _BLOCKS, -1)
    )
