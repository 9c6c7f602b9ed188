"""The JPEGs that facefolio makes itself: crops and previews."""

import cv2
import numpy as np

from facefolio.arrays import Pixels
from facefolio.errors import BadInput


def encode_jpeg(pixels: Pixels, quality: int = 90) -> bytes:
    ordered = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR) if pixels.ndim == 3 else pixels
    return cv2.imencode(".jpg", ordered, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def decode_jpeg(content: bytes) -> Pixels:
    pixels = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR_RGB) if content else None
    if pixels is None:
        raise BadInput("a crop in the gallery is damaged; run `facefolio check`")
    return np.asarray(pixels, np.uint8)
