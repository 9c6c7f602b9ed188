"""Any colour mode to eight-bit RGB, as it would look on white paper."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facefolio.arrays import Floats, Pixels

STRIP = 4_000_000  # Pixels converted at a time, so that a huge scan is held only twice.
_WHITE_LEVELS = (1, 255, 1023, 4095, 16383, 65535)  # Scanners put 10, 12 or 14 bits into 16.
_BITS_PER_SAMPLE, _PHOTOMETRIC, _SAMPLE_FORMAT = 258, 262, 339
_DEEP_FORMATS = "PNG", "TIFF", "PPM"
# Pillow keeps the high byte of 16-bit colour. Told that the bytes lie the other way round, it keeps the low.
_OTHER_ORDER = {";16B": ";16L", ";16L": ";16B", ";16N": ";16B" if sys.byteorder == "little" else ";16L"}


def load_rgb(image: Image.Image, reopen: Callable[[], Image.Image]) -> Pixels:
    """Decode an opened file. Sixteen-bit colour that uses only its lower bits is decoded a second time."""
    _mend_deep_tiles(image)
    low_byte_tiles = _low_byte_tiles(image)
    image.load()
    if not low_byte_tiles or max(band[1] for band in image.getextrema()[:3]) > _WHITE_LEVELS[-2] >> 8:  # type: ignore[index]
        return to_rgb(image)
    low: Any = reopen()
    low.tile = low_byte_tiles
    deep = np.asarray(image)[..., :3].astype(np.uint16)
    deep <<= 8
    deep |= np.asarray(low)[..., :3]
    return eight_bit(deep)


def eight_bit(samples: NDArray[Any]) -> Pixels:
    """Grey or colour of 8 or 16 bits. Colour that uses all 16 keeps its high bytes, as in Pillow."""
    if samples.dtype == np.uint8:
        return samples
    white = white_level(samples.max())
    if samples.ndim == 3 and white == _WHITE_LEVELS[-1]:
        return np.asarray(np.right_shift(samples, 8, np.empty(samples.shape, np.uint8), casting="unsafe"))
    return np.asarray(cv2.convertScaleAbs(samples, alpha=255 / white), np.uint8)


def _mend_deep_tiles(image: Any) -> None:
    """Names the 16-bit layout where Pillow does not: in a PPM, and a TIFF stored plane by plane."""
    if image.format == "PPM" and image.tile[0][::3] == ("ppm", ("RGB", 65535)):
        image.tile = [image.tile[0]._replace(codec_name="raw", args="RGB;16B")]
    if image.format == "TIFF" and image.tag_v2.get(_BITS_PER_SAMPLE, (1,))[0] == 16:
        depth = ";16L" if image.tag_v2.prefix == b"II" else ";16B"
        image.tile = [
            tile._replace(args=(tile.args[0] + depth, *tile.args[1:]))
            if tile.args[0] in image.getbands()
            else tile
            for tile in image.tile
        ]


def _low_byte_tiles(image: Any) -> list[Any]:
    """Pillow's decoding instructions for the low bytes of 16-bit colour; none for any other picture."""
    tiles = []
    for tile in image.tile if image.mode in ("RGB", "RGBA") and image.format in _DEEP_FORMATS else ():
        layout, *rest = (tile.args,) if isinstance(tile.args, str) else tile.args
        if order := _OTHER_ORDER.get(layout[-4:]):
            tiles.append(tile._replace(args=(layout[:-4] + order, *rest)))
    return tiles


def white_level(peak: float) -> float:
    """The value that means white, in a picture whose brightest sample is `peak`."""
    return next((level for level in _WHITE_LEVELS if peak <= level), peak)


def to_rgb(image: Image.Image) -> Pixels:
    convert = _DeepGrey(image) if image.mode[0] in "IF" else _on_white
    width, height = image.size
    if width * height <= STRIP:
        return convert(image)
    pixels = np.empty((height, width, 3), np.uint8)
    for rows, strip in _strips(image):
        pixels[rows] = convert(strip)
    return pixels


def _strips(image: Image.Image) -> Iterator[tuple[slice, Image.Image]]:
    step = max(1, STRIP // image.width)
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
        self.white = max(peak, 1) if image.mode == "F" else white_level(peak)
        self.inverted = tags.get(_PHOTOMETRIC) == 0

    def _values(self, image: Image.Image) -> Floats:
        values = np.asarray(image)
        return (values.view(np.uint32) if self.unsigned else values).astype(np.float32)

    def __call__(self, image: Image.Image) -> Pixels:
        grey = cv2.convertScaleAbs(self._values(image), alpha=255 / self.white)
        return np.asarray(cv2.cvtColor(255 - grey if self.inverted else grey, cv2.COLOR_GRAY2RGB), np.uint8)
