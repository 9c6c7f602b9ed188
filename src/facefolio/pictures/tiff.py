"""What only looks like a TIFF, and the kinds of TIFF that Pillow reads slowly or not at all."""

import math
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags
from PIL.TiffImagePlugin import ImageFileDirectory_v2, TiffImageFile

from facefolio.arrays import Pixels, spans
from facefolio.errors import BadInput
from facefolio.pictures.colour import STRIP, eight_bit, white_level
from facefolio.pictures.size_limit import lifted_limit

_SENSOR_DATA = 32803, 34892  # As photometric interpretations: a mosaic of colours, and linear raw.
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_PREMULTIPLIED, _ALPHA = 1, 2
_LOSSLESS = "raw", "tiff_lzw", "tiff_adobe_deflate", "tiff_deflate", "packbits"
_USUAL = {(kind, (bits,) * count) for kind, count in ((_BLACK_IS_ZERO, 1), (_RGB, 3)) for bits in (8, 16)}


class AnyTiff(TiffImageFile):
    """Gives the size, tags and pages of any TIFF. A page that `is_rare` is decoded by `rare_pixels`."""

    def _setup(self) -> None:
        self.is_rare = False
        try:
            with lifted_limit():  # Each page has a header of its own.
                super()._setup()
        except SyntaxError as error:
            if str(error) != "unknown pixel mode":
                raise
            self.is_rare, self._mode, self.tile = True, "RGB", []

    @property
    def is_usual(self) -> bool:
        """Whether the page is as scanners write it: lossless grey or RGB, of 8 or 16 bits."""
        tags, names = self.tag_v2, ExifTags.Base
        layout = names.PlanarConfiguration, names.FillOrder, names.SampleFormat
        return (
            (tags.get(names.PhotometricInterpretation), tags.get(names.BitsPerSample)) in _USUAL
            and tags.get(names.SamplesPerPixel, 1) == len(tags[names.BitsPerSample])
            and self.info.get("compression") in _LOSSLESS
            and all(np.all(np.equal(tags.get(name, 1), 1)) for name in layout)
        )


def is_camera_raw(file: IO[bytes]) -> bool:
    """Most cameras write a TIFF whose first picture is a mere preview."""
    names = ExifTags.Base
    return any(
        names.DNGVersion in tags or tags.get(names.PhotometricInterpretation) in _SENSOR_DATA
        for tags in _first_directories(file)
    )


def _first_directories(file: IO[bytes]) -> Iterator[ImageFileDirectory_v2]:
    """The tags of the first picture, and of those that hang on it."""
    file.seek(0)
    header = file.read(16)
    header = header if header[2] == 43 else header[:8]  # That of a BigTIFF is longer.

    def at(offset: int | None) -> ImageFileDirectory_v2:
        tags = ImageFileDirectory_v2(header)
        file.seek(tags.next if offset is None else offset)
        tags.load(file)
        return tags

    yield (first := at(None))
    yield from map(at, np.ravel(first.get(ExifTags.Base.SubIFDs, ()))[:8].tolist())


def usual_pixels(content: bytes, page: AnyTiff) -> Pixels:
    """The pixels that Pillow would give, without its copies. Not yet turned."""
    if (samples := _as_stored(content, page.tag_v2)) is None:
        import imagecodecs

        samples = imagecodecs.tiff_decode(content, index=page.tell())
    pixels = eight_bit(samples)
    return pixels if pixels.ndim == 3 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB), np.uint8)


def _as_stored(content: bytes, tags: ImageFileDirectory_v2) -> NDArray[Any] | None:
    """A view of the file, if its strips are uncompressed and follow each other."""
    names = ExifTags.Base
    starts, lengths, bits = (
        tags.get(names.StripOffsets),
        tags.get(names.StripByteCounts),
        tags[names.BitsPerSample],
    )
    shape = tags[names.ImageLength], tags[names.ImageWidth], len(bits)
    if tags.get(names.Compression, 1) != 1 or not starts or not lengths:
        return None
    if sum(lengths) != math.prod(shape) * bits[0] // 8 or tuple(np.diff(starts)) != lengths[:-1]:
        return None
    kind = f"{'<' if tags.prefix == b'II' else '>'}u{bits[0] // 8}"
    samples = np.frombuffer(content, kind, math.prod(shape), starts[0]).reshape(shape)
    samples = samples.astype(samples.dtype.newbyteorder("="), copy=False)
    return samples if len(bits) > 1 else samples[..., 0]


def rare_pixels(content: bytes, image: AnyTiff) -> Pixels:
    """Grey or RGB of any depth, packed or floating, as it would look on white paper. Not yet turned."""
    import tifffile

    # Closing the stream lets go of the content, which tifffile's cycles would keep.
    with BytesIO(content) as stream, tifffile.TiffFile(stream) as file:
        page: Any = file.pages[image.tell()]
        if page.photometric not in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB) or page.samplesperpixel > 8:
            raise BadInput("a rare kind of TIFF that cannot be read: save it as plain grey or RGB")
        # The samples of a pixel lie together, or each in a plane of its own.
        planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    samples = planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
    colours, is_float = 3 if page.photometric == _RGB else 1, samples.dtype.kind == "f"
    if is_float:
        np.nan_to_num(samples, copy=False, posinf=1, neginf=0)
    peak, full = float(samples[..., :colours].max()), 1 if is_float else 2**page.bitspersample - 1
    white = max(peak, 1) if is_float else min(white_level(peak), full)
    extra = page.extrasamples[0] if page.extrasamples else None
    pixels = np.empty((*samples.shape[:2], 3), np.uint8)
    for rows in spans(len(samples), STRIP // samples.shape[1] + 1):
        strip = samples[rows].astype(np.float32)
        tones = strip[..., :colours] / white
        tones = 1 - tones if page.photometric == _WHITE_IS_ZERO else tones
        if extra in (_PREMULTIPLIED, _ALPHA):
            cover = strip[..., colours, None] / full
            tones = (tones * cover if extra == _ALPHA else tones) + 1 - cover
        pixels[rows] = np.clip(255 * tones + 0.5, 0, 255)
    return pixels
