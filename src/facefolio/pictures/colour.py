"""Any colour mode to eight-bit RGB, as it would look on white paper."""

import cv2
import numpy as np
from PIL import Image

from facefolio.arrays import Pixels

_STRIP = 4_000_000  # Pixels converted at a time, so that a huge scan is held only twice.
_WHITE_LEVELS = (1, 255, 1023, 4095, 16383, 65535)  # Scanners put 10, 12 or 14 bits into 16.
_PHOTOMETRIC = 262


def to_rgb(image: Image.Image) -> Pixels:
    convert = _DeepGrey(image) if image.mode[0] in "IF" else _on_white
    width, height = image.size
    if width * height <= _STRIP:
        return convert(image)
    pixels = np.empty((height, width, 3), np.uint8)
    rows = max(1, _STRIP // width)
    for top in range(0, height, rows):
        pixels[top : top + rows] = convert(image.crop((0, top, width, min(top + rows, height))))
    return pixels


def _on_white(image: Image.Image) -> Pixels:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


class _DeepGrey:
    """Scales grey of more than eight bits, which Pillow would clip."""

    def __init__(self, image: Image.Image) -> None:
        rows = range(0, image.height, max(1, image.height // 256))
        peak = max(float(np.nanmax(np.asarray(image.crop((0, y, image.width, y + 1))))) for y in rows)
        self.white = next((level for level in _WHITE_LEVELS if peak <= level), peak)
        self.inverted = getattr(image, "tag_v2", {}).get(_PHOTOMETRIC) == 0

    def __call__(self, image: Image.Image) -> Pixels:
        grey = cv2.convertScaleAbs(np.asarray(image).astype(np.float32), alpha=255 / self.white)
        return np.asarray(cv2.cvtColor(~grey if self.inverted else grey, cv2.COLOR_GRAY2RGB), np.uint8)
