"""Any colour mode to eight-bit RGB, as it would look on white paper."""

from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

from facefolio.arrays import Floats, Pixels

_STRIP = 4_000_000  # Pixels converted at a time, so that a huge scan is held only twice.
_WHITE_LEVELS = (1, 255, 1023, 4095, 16383, 65535)  # Scanners put 10, 12 or 14 bits into 16.
_PHOTOMETRIC, _SAMPLE_FORMAT = 262, 339


def to_rgb(image: Image.Image) -> Pixels:
    convert = _DeepGrey(image) if image.mode[0] in "IF" else _on_white
    width, height = image.size
    if width * height <= _STRIP:
        return convert(image)
    pixels = np.empty((height, width, 3), np.uint8)
    for rows, strip in _strips(image):
        pixels[rows] = convert(strip)
    return pixels


def _strips(image: Image.Image) -> Iterator[tuple[slice, Image.Image]]:
    step = max(1, _STRIP // image.width)
    for top in range(0, image.height, step):
        yield slice(top, top + step), image.crop((0, top, image.width, min(top + step, image.height)))


def _on_white(image: Image.Image) -> Pixels:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


class _DeepGrey:
    """Scales grey of more than eight bits, which Pillow would clip."""

    def __init__(self, image: Image.Image) -> None:
        tags = getattr(image, "tag_v2", {})
        self.unsigned = image.mode == "I" and tags.get(_SAMPLE_FORMAT, (1,)) == (1,)
        peak = max(float(np.nanmax(self._values(strip))) for _, strip in _strips(image))
        levels = _WHITE_LEVELS[:1] if image.mode == "F" else _WHITE_LEVELS
        self.white = next((level for level in levels if peak <= level), peak)
        self.inverted = tags.get(_PHOTOMETRIC) == 0

    def _values(self, image: Image.Image) -> Floats:
        values = np.asarray(image)
        return (values.view(np.uint32) if self.unsigned else values).astype(np.float32)

    def __call__(self, image: Image.Image) -> Pixels:
        grey = cv2.convertScaleAbs(self._values(image), alpha=255 / self.white)
        return np.asarray(cv2.cvtColor(255 - grey if self.inverted else grey, cv2.COLOR_GRAY2RGB), np.uint8)
