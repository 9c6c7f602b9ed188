"""From a path, bytes, a Pillow image or an array to upright pages."""

import io
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facefolio.arrays import Pixels
from facefolio.errors import BadInput, WrongCall
from facefolio.pictures.colour import load_rgb, to_rgb
from facefolio.pictures.formats import (
    check_size,
    decoding,
    format_of,
    open_image,
    orientation_of,
    read_tags,
    whole,
)
from facefolio.pictures.jpeg import decode_whole_jpeg
from facefolio.pictures.picture import Level, Picture
from facefolio.pictures.size_limit import lifted_limit
from facefolio.pictures.tiff import AnyTiff, rare_pixels, usual_pixels

ImageLike: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any]

_WORTH_REDUCING = 4_000_000  # Pixels. A smaller JPEG would mostly have to be decoded twice.
_SUBFILE_TYPE = 254
_PREVIEW_OR_MASK = 0b101
# For each EXIF orientation above 4 the axes swap; this is the flip that follows, in OpenCV's code.
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}


def read_pages(image: ImageLike, name: str | None = None, *, first: int = 1) -> Iterator[Picture]:
    """The pages of a TIFF or PDF, or the one picture of anything else. Pixels are decoded when asked for.

    The pages of a PDF before the `first` are left out, which saves laying them out.
    """
    if isinstance(image, np.ndarray):
        image = _from_array(image)
    if isinstance(image, Image.Image):
        with decoding(image.format), lifted_limit():
            image.load()
            pixels = _upright(to_rgb(image), orientation_of(image))
        yield Picture.of(pixels)
        return
    if isinstance(image, str | os.PathLike):
        name, image = Path(image).name, _content_of(Path(image))
    if not isinstance(image, bytes):
        raise WrongCall(f"An image is a path, bytes, a Pillow image or an array, not {type(image).__name__}.")
    kind = format_of(io.BytesIO(image), name)
    if kind == "PDF":
        from facefolio.pictures.pdf import pdf_pages

        yield from pdf_pages(image, max(first, 1))
    elif kind == "RAW":
        from facefolio.pictures.raw import raw_picture

        yield raw_picture(image)
    else:
        yield from _pages_of(image, kind, name)


def read_picture(image: ImageLike, page: int = 1) -> Picture:
    for picture in read_pages(image, first=page):
        if picture.page == page:
            return picture
    raise WrongCall(f"The picture has no page {page}.")


def _content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            format_of(file, path.name)  # A video is refused before it is read whole.
            return whole(file)
    except OSError as error:
        raise BadInput(f"cannot be read ({error.strerror})") from error


def _from_array(array: NDArray[Any]) -> Image.Image:
    if (
        array.dtype != np.uint8
        or array.size == 0
        or array.ndim < 2
        or array.shape[2:] not in ((), (3,), (4,))
    ):
        raise WrongCall(
            f"An image array is uint8 of shape (height, width, 3), not {array.dtype} {array.shape}."
        )
    return Image.fromarray(array)


def _pages_of(content: bytes, kind: str, name: str | None) -> Iterator[Picture]:
    def reopen(frame: int) -> Image.Image:
        image = open_image(io.BytesIO(content), kind, name)
        if image.format == "TIFF":
            image.seek(frame)
        return image

    if content.startswith(b"\xff\xd8") and not content.endswith(b"\xff\xd9"):
        content += bytes(8)  # The decoder reads a little ahead, also where only the end marker is lost.
    header = reopen(0)
    with decoding(header.format):
        frames = _page_frames(header)
    for page, frame in enumerate(frames, start=1):
        with decoding(header.format):
            if header.format == "TIFF":
                header.seek(frame)
            check_size(header.size)
            orientation, turn, xmp = read_tags(header, content)
        size = header.size if turn < 5 else header.size[::-1]
        decode = partial(_decode, content, partial(reopen, frame), turn)
        yield Picture(size, decode, page, len(frames), orientation, xmp)


def _page_frames(image: Any) -> list[int]:
    """Further frames are pages only in a TIFF. Elsewhere they are animation, depth maps or previews."""
    if image.format != "TIFF":
        return [0]
    frames = []
    for frame in range(image.n_frames):
        image.seek(frame)
        if not image.tag_v2.get(_SUBFILE_TYPE, 0) & _PREVIEW_OR_MASK:
            frames.append(frame)
    return frames or [0]


def _decode(content: bytes, reopen: Callable[[], Image.Image], turn: int, reduction: int) -> Level:
    image = reopen()
    if isinstance(image, AnyTiff) and (image.is_rare or image.is_usual):
        read = rare_pixels if image.is_rare else usual_pixels
        with decoding(image.format):
            return Level(_upright(read(content, image), orientation_of(image)))
    width, height = image.size
    is_jpeg = image.format in ("JPEG", "MPO")
    reduction = min(reduction, 8) if is_jpeg and width * height > _WORTH_REDUCING else 1
    with decoding(image.format), lifted_limit():
        pixels = decode_whole_jpeg(content, reduction) if is_jpeg and image.mode != "CMYK" else None
        if pixels is None:
            if is_jpeg:
                image.draft(None, (max(width // reduction, 1), max(height // reduction, 1)))
                reduction = round(max(width, height) / max(image.size))
            pixels = load_rgb(image, reopen)
    del image
    # A reduced JPEG ends in part of a pixel, which a flip brings to the front.
    x, y = (-side % reduction for side in ((width, height) if turn < 5 else (height, width)))
    overhang = (x * (_FLIPS.get(turn) in (1, -1)), y * (_FLIPS.get(turn) in (0, -1)))
    return Level(_upright(pixels, turn), reduction, overhang)


def _upright(pixels: Any, orientation: int) -> Pixels:
    if orientation in (5, 6, 7, 8):
        pixels = cv2.transpose(pixels)
    return np.asarray(cv2.flip(pixels, _FLIPS[orientation]) if orientation in _FLIPS else pixels)
