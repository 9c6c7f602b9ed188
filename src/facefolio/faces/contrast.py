"""Tone corrections for old prints: faint faces, flat pictures, negatives and grain."""

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.pictures import Picture

FEATURES = np.s_[80:208, 64:192]  # From the brows to the mouth, in the crop.
# Standard deviations of grey over the features. News photos have 37, and one family print in 100 is below 14.
FAINT, _USUAL = 12, 36
_GRAIN = 1.5  # Crop pixels. Stretching amplifies grain, so it is smoothed first.
REVERSED = np.arange(255, -1, -1).astype(np.uint8).repeat(3).reshape(256, 1, 3)  # For `Picture.with_tones`.
_THUMBNAIL = 64
_FLAT = 128  # A picture whose grey levels span less than this is searched with its levels stretched.
_DARKEST, _LIGHTEST = 15, 240  # A thumbnail understates the extremes, so they are given room.
_ONE_TINT = 6  # How far, in grey levels, the colours of a toned or yellowed print stray from one line.


def contrast(crop: Pixels) -> float:
    return float(cv2.meanStdDev(cv2.cvtColor(crop[FEATURES], cv2.COLOR_RGB2GRAY))[1].item())


def stretch_if_faint(crop: Pixels) -> Pixels:
    """A faint crop at the usual contrast and brightness, with its tint kept. Any other, unchanged."""
    if (measured := contrast(crop)) >= FAINT:
        return crop
    smooth = cv2.GaussianBlur(crop.astype(np.float32), (0, 0), _GRAIN)
    colour = smooth[FEATURES].mean(axis=(0, 1))
    return _as_pixels((smooth - colour) * (_USUAL / max(measured, 1)) + (colour - colour.mean() + 128))


def cleaned(patch: Pixels, blur: float) -> Pixels:
    """A patch with a face in its middle: grey, smoothed and at a fixed contrast.

    Grain, halftone dots and an engraver's hatching all turn into the even tones of a photograph.
    """
    grey = cv2.GaussianBlur(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY).astype(np.float32), (0, 0), blur)
    margin = round(0.3 * len(grey))
    middle = grey[margin:-margin, margin:-margin]
    levels = _as_pixels((grey - middle.mean()) * (48 / (middle.std() + 2)) + 128)
    return np.asarray(cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB), np.uint8)


def colours_of(picture: Picture) -> Floats:
    """(n, 3): the pixels of a thumbnail."""
    return picture.scaled(_THUMBNAIL / max(picture.size)).reshape(-1, 3).astype(np.float32)


def is_monochrome(picture: Picture) -> bool:
    """Whether it is grey, sepia or of any other single tint."""
    colours = colours_of(picture)
    colours -= colours.mean(axis=0)
    return bool(np.linalg.eigvalsh(colours.T @ colours / len(colours))[1] < _ONE_TINT**2)


def stretched_if_flat(picture: Picture) -> Picture:
    colours = colours_of(picture)
    if np.ptp(colours @ np.full(3, 1 / 3, np.float32)) >= _FLAT:
        return picture
    return _with_levels(picture, colours.min(axis=0), colours.max(axis=0))


def inverted(picture: Picture) -> Picture:
    """The positive of a negative. Each channel is stretched alone, which removes colour film's orange."""
    darkest, lightest = np.percentile(colours_of(picture), [1, 99], axis=0)
    return _with_levels(picture, black=lightest + 1, white=darkest - 1)


def _with_levels(picture: Picture, black: Floats, white: Floats) -> Picture:
    span = np.copysign(np.maximum(np.abs(white - black), 12), white - black)  # Blank paper stays blank.
    return picture.with_tones(
        _as_pixels(_DARKEST + (np.arange(256)[:, None, None] - black) * (_LIGHTEST - _DARKEST) / span)
    )


def _as_pixels(levels: Floats | cv2.typing.MatLike) -> Pixels:
    return np.asarray(np.clip(levels, 0, 255).round(), np.uint8)
