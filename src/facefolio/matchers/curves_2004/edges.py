"""From a face to a binary edge map: align, mask, Sobel, equalise, binarise."""

import cv2
import numpy as np

from facefolio.arrays import Bools, Floats, Pixels
from facefolio.faces.alignment import CORNERS, similarity, transform
from facefolio.faces.face import Face

WIDTH, HEIGHT = 224, 256
EYE_CENTRES = np.array([(71.5, 64), (151.5, 64)])

# Mesh points round each brow, each eye, the nose and the lips, and along the jaw.
_PARTS = (
    [70, 63, 105, 66, 107, 55, 46],
    [300, 293, 334, 296, 336, 285, 276],
    [33, 161, 159, 157, 133, 154, 145, 163],
    [263, 388, 386, 384, 362, 381, 374, 390],
    [209, 129, 98, 2, 327, 358, 429],
    [61, 40, 37, 267, 270, 291, 321, 314, 84, 91],
)
_JAW = [234, 93, 132, 58, 172, 136, 150, 149, 176, 152, 400, 378, 379, 365, 397, 288, 361, 323, 454]


def to_frame(face: Face) -> Floats:
    """The similarity from the crop to a frame with the eye centres level and 80 pixels apart."""
    # Midway between its corners, an eye's centre does not move in a blink.
    return similarity(face.mesh[CORNERS[:4], :2].reshape(2, 2, 2).mean(axis=1), EYE_CENTRES)


def align(face: Face) -> Pixels:
    """The grey face in that frame."""
    aligned = cv2.warpAffine(face.grey, to_frame(face), (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(aligned, np.uint8)


def mask(face: Face) -> Bools:
    """The brows, eyes, nose, lips and lower jaw, each with room for its edges to lie off the landmarks."""
    points = np.rint(transform(to_frame(face), face.mesh[:, :2])).astype(np.int32)
    kept = np.zeros((HEIGHT, WIDTH), np.uint8)
    for part in _PARTS:
        outline = cv2.convexHull(points[part])
        cv2.fillConvexPoly(kept, outline, 1)
        cv2.polylines(kept, [outline], True, 1, thickness=10)
    cv2.polylines(kept, [points[_JAW]], False, 1, thickness=14)
    return kept > 0


def sobel(grey: Pixels, inside: Bools) -> Floats:
    """Gradient magnitude inside the mask. Masking comes last, so the mask's rim makes no edge."""
    gx, gy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    return np.asarray(np.sqrt(gx**2 + gy**2) * inside, np.float32)


def equalise(gradient: Floats, inside: Bools) -> Floats:
    """Histogram equalisation: each pixel becomes the share of the masked pixels that are weaker."""
    levels = np.rint(gradient).astype(np.intp)
    counts = np.bincount(levels[inside], minlength=levels.max() + 1)
    return np.asarray(((counts.cumsum() - counts) / max(counts.sum(), 1))[levels] * inside, np.float32)


def binarise(equalised: Floats, keep: float = 0.22) -> Bools:
    """The strongest share of the edges. After equalisation, a threshold is a percentile."""
    return equalised >= 1 - keep


def distances_to(edges: Bools, most: float) -> Floats:
    """From each pixel to the nearest edge pixel, but no more than `most`."""
    distances = cv2.distanceTransform((edges == 0).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.asarray(np.minimum(distances, most), np.float32)
