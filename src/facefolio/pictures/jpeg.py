"""JPEG by OpenCV, which decodes straight into an array where Pillow needs two more copies."""

import cv2
import numpy as np

from facefolio.arrays import Pixels
from facefolio.errors import BadInput

_REDUCTIONS = {
    1: 0,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}


def encode_jpeg(pixels: Pixels, quality: int = 90) -> bytes:
    ordered = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR) if pixels.ndim == 3 else pixels
    return cv2.imencode(".jpg", ordered, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def decode_whole_jpeg(content: bytes, reduction: int = 1) -> Pixels | None:
    """The stored pixels as RGB, or None if the file may be cut off or damaged."""
    if not content.endswith(b"\xff\xd9"):
        return None
    flags = _REDUCTIONS[reduction] | cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
    pixels = cv2.imdecode(np.frombuffer(content, np.uint8), flags)
    return None if pixels is None else np.asarray(pixels, np.uint8)


def decode_jpeg(content: bytes) -> Pixels:
    """A crop that the gallery stored."""
    if (pixels := decode_whole_jpeg(content)) is None:
        raise BadInput("a crop in the gallery is damaged; run `facefolio check`")
    return pixels
