"""What a file is and what it says about itself: format, size limit, orientation and XMP packet."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from mmap import mmap
from pathlib import PurePath
from typing import IO, Any

from PIL import ExifTags, Image, PngImagePlugin

from facefolio.errors import BadInput, NotAPicture
from facefolio.pictures.size_limit import MAX_PIXELS, lifted_limit
from facefolio.pictures.tiff import AnyTiff, is_camera_raw

ONLY_TEXT = "a PDF file of text or drawings, with no scan or photo in it"
UNKNOWN_RAW = "a camera raw file that is damaged, or of a kind that cannot be read: save it as DNG or TIFF"

# Pillow's name for each format, and the plugin that reads it. The last two have signatures
# so short that a text file can begin with one.
_PLUGINS = {
    "JPEG": "Jpeg",
    "PNG": "Png",
    "TIFF": "Tiff",
    "WEBP": "WebP",
    "GIF": "Gif",
    "JPEG2000": "Jpeg2K",
    "HEIF": None,
    "AVIF": "Avif",
    "BMP": "Bmp",
    "PPM": "Ppm",
}
_WEAK_SIGNATURES = {"BMP", "PPM"}
_READABLE = re.compile(
    r"\.(jpe?g|jpe|jfif|png|tiff?|webp|gif|jp2|j2k|jpx|jpf|hei[cf]|hif|avif|bmp|p[bgpn]m|pdf)"
)
_RAW = re.compile(r"\.(cr[23w]|nef|nrw|arw|sr[2fw]|dng|orf|rw2|raf|pef|raw|rwl|3fr|iiq|x3f|mrw|dcr|kdc|erf)")
_OTHER_PICTURES = re.compile(r"\.(psd|psb|jxl|xcf|pcd|tga)")
# Canon's CR3, CR2 and CRW, then Phase One, Fujifilm, Olympus, Panasonic, Sigma and Minolta.
_RAW_SIGNATURE = re.compile(
    rb".{4}ftypcrx |II\*\0.{4}CR\x02|II.{4}HEAPCCDR|(II\*\0|MM\0\*).{4}(IIII|MMMM)|FUJIFILMCCD-RAW"
    rb"|IIR[OS]\x08\0|MMOR\0|IIU\0|FOVb.\0|\0MRM",
    re.DOTALL,
)


def format_of(file: IO[bytes], name: str | None) -> str:
    """PDF, RAW, or Pillow's name for it. A name adds nothing but whether the file claims to be a picture."""
    file.seek(0)
    signature, suffix = file.read(16), _suffix(name)
    if signature.lstrip(b"\xef\xbb\xbf\r\n ").startswith(b"%PDF-"):
        return "PDF"
    if _RAW_SIGNATURE.match(signature):
        return "RAW"
    kind = next((kind for kind in _PLUGINS if _accepts(kind, signature)), None)
    if kind == "TIFF":
        with decoding(kind):
            if is_camera_raw(file):
                return "RAW"
    if _RAW.fullmatch(suffix) and kind in (None, "TIFF"):
        raise BadInput(UNKNOWN_RAW)
    if kind is None:
        if _OTHER_PICTURES.fullmatch(suffix):
            raise BadInput(f"{suffix} pictures cannot be read: save it as TIFF or JPEG")
        error = BadInput if _READABLE.fullmatch(suffix) else NotAPicture
        raise error("not a picture: its content is in no known format" if signature else "an empty file")
    return kind


def open_image(file: IO[bytes], kind: str, name: str | None) -> Image.Image:
    """Read the header of a file in one of Pillow's formats."""
    file.seek(0)
    opener = AnyTiff if kind == "TIFF" else Image.OPEN[kind][0]
    try:
        with decoding(kind), lifted_limit():
            image: Image.Image = opener(file, "")
    except BadInput:
        if kind in _WEAK_SIGNATURES and not _READABLE.fullmatch(_suffix(name)):
            raise NotAPicture("not a picture: its content is in no known format") from None
        raise
    check_size(image.size)
    return image


def whole(file: "io.BufferedReader[Any]") -> bytes:
    """From its start, and past the buffer, which would copy it all once more."""
    file.raw.seek(0)
    return bytes(file.raw.readall())


def _suffix(name: str | None) -> str:
    return PurePath(name or "").suffix.lower()


def check_size(size: tuple[int, int]) -> None:
    width, height = size
    if not 0 < width * height <= MAX_PIXELS:
        raise BadInput(f"{width}x{height} pixels is outside the limit of {MAX_PIXELS // 10**6} megapixels")


@contextmanager
def decoding(kind: str | None) -> Iterator[None]:
    """Turn a decoder's complaint, which may be of any type, into ours."""
    try:
        yield
    except BadInput:
        raise
    except MemoryError as error:
        raise BadInput("there is not enough memory to decode it") from error
    except Exception as error:
        cause = " ".join(str(error).split())
        raise BadInput(
            f"a damaged or cut-off {kind or 'picture'} file" + f" ({cause})" * bool(cause)
        ) from error


def _accepts(kind: str, signature: bytes) -> bool:
    _register(kind)
    accept = Image.OPEN[kind][1]
    return accept is not None and accept(signature) is True


@cache
def _register(kind: str) -> None:
    if plugin := _PLUGINS[kind]:
        import_module(f"PIL.{plugin}ImagePlugin")
    else:
        import_module("pillow_heif").register_heif_opener(
            thumbnails=False, depth_images=False, aux_images=False
        )


_CONTAINER_TURN = re.compile(rb"\0\0\0\x09(irot[\x01-\x03]|imir)")
_PNG_TAGS = b"eXIf", b"iTXt", b"tEXt", b"zTXt"


def orientation_of(image: Image.Image) -> int:
    """From 1 to 8. Damaged tags count as none, since the pixels are as good without them."""
    with suppress(Exception):
        # A PNG's own getexif would decode the whole picture, to look for tags after the pixels.
        return _one_to_eight(Image.Image.getexif(image).get(ExifTags.Base.Orientation))
    return 1


def read_tags(image: Image.Image, content: bytes | mmap) -> tuple[int, int, bytes | None]:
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


def _note_png_tags(image: Image.Image, content: bytes | mmap) -> None:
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
