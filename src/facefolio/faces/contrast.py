"""Measuring the contrast of a face crop, and stretching that of a faint one."""

import cv2
import numpy as np

from facefolio.arrays import Pixels

FEATURES = np.s_[80:208, 64:192]  # From the brows to the mouth, in the crop.
# Standard deviations of grey over the features. News photos have 37, and one family print in 100 is below 14.
FAINT, _USUAL = 12, 36
_GRAIN = 1.5  # Crop pixels. Stretching amplifies grain, so it is smoothed first.


def contrast(crop: Pixels) -> float:
    return float(cv2.meanStdDev(cv2.cvtColor(crop[FEATURES], cv2.COLOR_RGB2GRAY))[1].item())


def stretch_if_faint(crop: Pixels) -> Pixels:
    """A faint crop at the usual contrast and brightness, with its tint kept. Any other, unchanged."""
    if (measured := contrast(crop)) >= FAINT:
        return crop
    smooth = cv2.GaussianBlur(crop.astype(np.float32), (0, 0), _GRAIN)
    colour = smooth[FEATURES].mean(axis=(0, 1))
    stretched = (smooth - colour) * (_USUAL / max(measured, 1)) + (colour - colour.mean() + 128)
    return np.asarray(stretched.clip(0, 255).round(), np.uint8)
