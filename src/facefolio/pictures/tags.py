"""What a file says about its picture: which way up it is, and its XMP packet."""

import io
import re
from contextlib import suppress

from PIL import ExifTags, Image, PngImagePlugin

_CONTAINER_TURN = re.compile(rb"\0\0\0\x09(irot[\x01-\x03]|imir)")
_PNG_TAGS = b"eXIf", b"iTXt", b"tEXt", b"zTXt"


def orientation_of(image: Image.Image) -> int:
    """From 1 to 8. Damaged tags count as none, since the pixels are as good without them."""
    with suppress(Exception):
        # A PNG's own getexif would decode the whole picture, to look for tags after the pixels.
        return _one_to_eight(Image.Image.getexif(image).get(ExifTags.Base.Orientation))
    return 1


def read_tags(image: Image.Image, content: bytes) -> tuple[int, int, bytes | None]:
    """The file's EXIF orientation, the turn that its decoder leaves to us, and its XMP."""
    if image.format == "PNG":
        _note_png_tags(image, content)
    if image.format == "HEIF":
        orientation = _one_to_eight(image.info.get("original_orientation"))
        turned = bool(_CONTAINER_TURN.search(content, 0, 1 << 16))
    else:
        orientation, turned = orientation_of(image), image.format == "TIFF"
    xmp = image.info.get("xmp")
    packet = xmp.encode() if isinstance(xmp, str) else xmp if isinstance(xmp, bytes) else None
    return orientation, 1 if turned else orientation, packet


def _one_to_eight(tagged: object) -> int:
    return next((orientation for orientation in range(1, 9) if orientation == tagged), 1)


def _note_png_tags(image: Image.Image, content: bytes) -> None:
    """ImageMagick, among others, writes them after the pixels, where reading the header does not get."""
    file = io.BytesIO(content)
    file.seek(image.tile[0].offset - 8 if image.tile else len(content))  # type: ignore[attr-defined]
    chunks = PngImagePlugin.PngStream(file)
    with suppress(Exception):  # Where the file ends, or is damaged.
        while True:
            kind, start, length = chunks.read()
            if kind in _PNG_TAGS:
                chunks.call(kind, start, length)
            file.seek(start + length + 4)
    image.info.update(chunks.im_info)
