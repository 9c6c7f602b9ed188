"""Tone corrections for old prints: faint faces, flat pictures, negatives and grain."""

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.pictures import Picture

FEATURES = np.s_[80:208, 64:192]  # From the brows to the mouth, in the crop.
# Standard deviations of grey over the features. News photos have 37, and one family print in 100 is below 14.
FAINT, _USUAL = 12, 36
GRAINY, _USUAL_SHARPNESS = 2.0, 0.35  # By `sharpness`. One old portrait in 100 is above 1.4.
_GRAIN = 1.5  # Crop pixels. Stretching amplifies grain, so it is smoothed first.
REVERSED = np.arange(255, -1, -1).astype(np.uint8).repeat(3).reshape(256, 1, 3)  # For `Picture.with_tones`.
_THUMBNAIL, _FINER = 64, 1024
_FLAT = 128  # A picture whose grey levels span less than this is searched with its levels stretched.
_DARKEST, _LIGHTEST = 15, 240  # A thumbnail understates the extremes, so they are given room.
_ONE_TINT = 6  # How far, in grey levels, the colours of a toned or yellowed print stray from one line.


def contrast(crop: Pixels) -> float:
    return float(cv2.meanStdDev(cv2.cvtColor(crop[FEATURES], cv2.COLOR_RGB2GRAY))[1].item())


def sharpness(crop: Pixels) -> float:
    """Fine detail, relative to the contrast."""
    grey = cv2.resize(cv2.cvtColor(crop[FEATURES], cv2.COLOR_RGB2GRAY), (64, 64))
    detail = cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1].item()
    return float(detail / (cv2.meanStdDev(grey)[1].item() + 1))


def descreened(crop: Pixels) -> Pixels:
    """Smoothed until halftone dots have merged. Otherwise any two faces with the same screen look alike."""
    for blur in (1.5, 2, 2.5, 3, 4, 5):
        smooth = np.asarray(cv2.GaussianBlur(crop, (0, 0), blur), np.uint8)
        if sharpness(smooth) < _USUAL_SHARPNESS:
            break
    return smooth


def is_toneless(crop: Pixels) -> bool:
    """Whether the face is mostly bare paper or solid ink, as in a sketch, a photocopy or a bleached print."""
    small = crop[::4, ::4]
    if np.ptp(cv2.split(small), axis=0).std() > 2 * _ONE_TINT:
        return False
    ink, paper = np.percentile(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), [1, 99])
    features, margin = cv2.cvtColor(crop[FEATURES], cv2.COLOR_RGB2GRAY), 0.12 * (paper - ink)
    return bool(((features > ink + margin) & (features < paper - margin)).mean() < 0.5)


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
    # Small faces on a wide, plain ground vanish in a thumbnail, and stretching would clip them.
    finer = picture.scaled(min(1, _FINER / max(picture.size)))
    if np.ptp(cv2.blur(cv2.cvtColor(finer, cv2.COLOR_RGB2GRAY), (5, 5))) >= _FLAT + 2 * _DARKEST:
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
