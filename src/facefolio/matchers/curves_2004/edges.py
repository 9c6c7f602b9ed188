"""From a face to a binary edge map: align, mask, Sobel, equalise, binarise."""

import cv2
import numpy as np

from facefolio.arrays import Bools, Floats, Pixels
from facefolio.faces.alignment import CORNERS, similarity
from facefolio.faces.face import Face

WIDTH, HEIGHT = 224, 256
EYE_CENTRES = np.array([(71.5, 64), (151.5, 64)])
ELLIPSE = 118, 102, 110  # The mask's middle row, half width and half height.


def to_frame(face: Face) -> Floats:
    """The similarity from the crop to a frame with the eye centres level and 80 pixels apart."""
    # Midway between its corners, an eye's centre does not move in a blink.
    return similarity(face.mesh[CORNERS[:4], :2].reshape(2, 2, 2).mean(axis=1), EYE_CENTRES)


def align(face: Face) -> Pixels:
    """The grey face in that frame."""
    aligned = cv2.warpAffine(face.grey, to_frame(face), (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(aligned, np.uint8)


def mask() -> Bools:
    """An ellipse from above the brows to below the chin. It is the same for every face."""
    middle, half_width, half_height = ELLIPSE
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    return np.asarray(np.hypot((x - (WIDTH - 1) / 2) / half_width, (y - middle) / half_height) <= 1)


def sobel(grey: Pixels, inside: Bools) -> Floats:
    """Gradient magnitude inside the mask. Masking comes last, so the mask's rim makes no edge."""
    gx, gy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    return np.asarray(np.sqrt(gx**2 + gy**2) * inside, np.float32)


def equalise(gradient: Floats, inside: Bools) -> Floats:
    """Histogram equalisation: each pixel becomes the share of the masked pixels that are weaker."""
    levels = np.rint(gradient).astype(np.intp)
    counts = np.bincount(levels[inside], minlength=levels.max() + 1)
    return np.asarray(((counts.cumsum() - counts) / max(counts.sum(), 1))[levels] * inside, np.float32)


def binarise(equalised: Floats, keep: float = 0.1) -> Bools:
    """The strongest share of the edges. After equalisation, a threshold is a percentile."""
    return equalised >= 1 - keep


def distances_to(edges: Bools, most: float) -> Floats:
    """From each pixel to the nearest edge pixel, but no more than `most`."""
    distances = cv2.distanceTransform((edges == 0).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.asarray(np.minimum(distances, most), np.float32)
